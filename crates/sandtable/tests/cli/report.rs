//! The command's report.

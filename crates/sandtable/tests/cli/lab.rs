//! The command's lab.

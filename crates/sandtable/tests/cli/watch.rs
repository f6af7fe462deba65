//! The command's watch.

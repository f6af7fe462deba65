//! The command's ants.

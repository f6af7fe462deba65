//! The command's aim.

//! The command's arena.

//! The command's rts.

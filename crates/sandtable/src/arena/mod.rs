//! The arena as a library.

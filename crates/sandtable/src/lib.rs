//! A combat simulator and balance lab: who beats whom, why, and what to change.
//!
//! The library is [`arena`]. Everything else is reached through the `sandtable` command.

pub mod arena;
#[doc(hidden)]
pub mod cli;
mod games;
mod read;

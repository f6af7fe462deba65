//! A combat simulator and balance lab: who beats whom, why, and what to change.
//!
//! The library is [`arena`] and [`artillery`]. Everything else is reached through the `sandtable` command.

pub mod arena;
pub mod artillery;
mod bench;
#[doc(hidden)]
pub mod cli;
mod games;

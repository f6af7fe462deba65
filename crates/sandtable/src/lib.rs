//! A combat simulator and balance lab: who beats whom, why, and what to change.
//!
//! Load some [`Rules`], and put a question to the [`Lab`]:
//!
//! ```
//! use sandtable::{Lab, Matchups, Rules};
//!
//! let sheet = "Unit,Cost,HP,Attack,Armor\nPikeman,60,55,5,0\nKnight,135,100,10,2";
//! let rules = Rules::from_bytes("units.csv", sheet)?.set("knight.hp", 300)?;
//! let result = Lab::new().matchups(&rules, &Matchups::default())?;
//! assert!(result.metric("duel.knight.pikeman").unwrap().mean > 0.9);
//! println!("{result}");
//! # Ok::<(), sandtable::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Load a sheet, a rule file or a built-in game | [`Rules`], or a [`Loader`] for more control |
//! | Measure many battles | [`Lab`], with [`Matchups`], [`Sweep`], [`Compare`], [`Tune`], [`Train`], [`Test`] or [`Counter`] |
//! | Put the lab's questions to a game of your own | [`simulator`] |
//! | Step through one battle of any game | [`Battle`] |
//! | Check or watch a recorded battle | [`Replay`] |
//! | Add arena units that run your own code | [`arena`] |
//! | Step ants or the dungeon with typed orders and state | [`ants`], [`dungeon`] |
//! | Aim an artillery shot | [`artillery`] |
//!
//! The library prints nothing. A failure is an [`Error`] with an [`ErrorKind`], and each warning is a [`Message`].
//! The same rules and seed give the same result on any machine, with any number of threads.
//!
//! The default feature `cli` builds the `sandtable` command. Turn it off, and the library needs no terminal.
#![warn(missing_docs)]

pub mod ants;
pub mod arena;
pub mod artillery;
mod battle;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod destinations;
pub mod dungeon;
mod error;
mod files;
mod games;
mod lab;
mod message;
mod replay;
mod report;
mod rules;
pub mod simulator;
#[cfg(feature = "cli")]
mod studio;
#[doc(hidden)]
pub mod tasks;
mod unread;

pub use sandtable_core::experiment::Estimate;
/// The values of fields, the states of battles and the JSON of reports are types of this crate.
pub use serde_json;

pub use self::battle::{Battle, Event, Order};
pub use self::error::{Error, ErrorKind, Result};
pub use self::lab::{
    Answer, Battles, Compare, Counter, Engine, Lab, Matchups, Progress, Sweep, Test, Train, Tune, Values,
};
pub use self::message::{Message, Severity};
pub use self::replay::Replay;
pub use self::report::{Page, Report};
pub use self::rules::{Loader, Rules};

/// What each of the [`Lab`]'s questions finds. An [`Answer`] dereferences to one of the `...Result` types here.
pub mod results {
    pub use sandtable_lab::results::*;
}

/// The manual's examples are compiled and run as doc tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
struct Manual;

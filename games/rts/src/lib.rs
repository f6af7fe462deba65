//! Internal to sandtable, with no stable API: a deterministic cut of Brood War, and the Terran bot that plays it.
//!
//! A file is loaded into an [`RtsScenario`], which starts a [`Sim`] to give [`Command`]s to, or a [`Battle`] in which
//! the scenario's controllers give them. The [`bot`] knows the game only as a [`bot::World`].

mod battle;
pub mod bot;
mod catalog;
pub mod damage;
mod drawing;
mod experiment;
mod file;
mod game;
pub mod geometry;
mod ground;
mod map;
mod order;
mod paths;
mod rules;
mod scenario;
mod setting;
mod sim;
pub mod spec;

pub use battle::Battle;
pub use catalog::{Catalog, Kind, KindId};
pub use file::Controller;
pub use order::{Command, Order, Refusal, UnitId};
use sandtable_core::GameType;
pub use scenario::RtsScenario;
pub use sim::{End, Shot, Sim, Unit, View};

pub static GAME: &dyn GameType = &scenario::Rts;

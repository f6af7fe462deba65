//! Internal to sandtable, with no stable API: a deterministic cut of Brood War, and the Terran bot that plays it.
//!
//! A file is loaded into an [`Scenario`], which starts a [`Battle`] to give [`Command`]s to, or a [`Session`] in which
//! the scenario's controllers give them. The [`bot`] knows the game only as a [`bots::World`].

mod bench;
pub mod bots;
mod definition;
mod engine;
mod env;
mod experiment;
mod file;
pub mod geometry;
mod rules;
mod scenario;
mod session;
mod view;

pub use definition::GAME;
pub use engine::damage;
pub use engine::order::{Command, Order, Refusal, UnitId};
pub use engine::{Battle, End, Shot, Unit, View};
pub use file::Controller;
pub use rules::catalog::{Catalog, Kind, KindId};
pub use rules::spec;
pub use scenario::Scenario;
pub use session::Session;

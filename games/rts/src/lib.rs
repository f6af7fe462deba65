//! Internal to sandtable, with no stable API: a deterministic cut of Brood War, and the Terran bot that plays it.
//!
//! A file is loaded into an [`Scenario`], which starts a [`Battle`] to give [`Command`]s to, or a [`Session`] in which
//! the scenario's controllers give them. The [`bot`] knows the game only as a [`bots::World`].

mod battlefield;
mod bench;
pub mod bots;
mod catalog;
pub mod damage;
mod definition;
mod drawing;
mod engine;
mod experiment;
mod file;
pub mod geometry;
mod ground;
mod map;
mod order;
mod paths;
mod rules;
mod scenario;
mod session;
pub mod spec;
mod view;

pub use catalog::{Catalog, Kind, KindId};
pub use definition::GAME;
pub use engine::{Battle, End, Shot, Unit, View};
pub use file::Controller;
pub use order::{Command, Order, Refusal, UnitId};
pub use scenario::Scenario;
pub use session::Session;

//! Internal to sandtable, with no stable API: the artillery duel.
//!
//! [`flight`] moves a shell among [`obstacles`], [`aim`] works out shots, and [`Battle`] is the game on top of both.

mod bench;
mod bots;
mod definition;
mod engine;
mod env;
mod experiment;
mod file;
mod geometry;
mod report;
mod rules;
mod scenario;
mod session;
mod view;

pub use bots::aim;
pub use definition::GAME;
pub use engine::order::{Aim, Order};
pub use engine::terrain::Terrain;
pub use engine::{Battle, Tank};
pub use engine::{flight, obstacles};
pub use geometry::fixed::{Fixed, Vector};
pub use rules::{Gunner, Method, Rules};
pub use scenario::Scenario;

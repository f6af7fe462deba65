//! Internal to sandtable, with no stable API: the artillery duel.
//!
//! [`flight`] moves a shell among [`obstacles`], [`aim`] works out shots, and [`Battle`] is the game on top of both.

pub mod aim;
mod bench;
mod bots;
mod definition;
mod engine;
mod experiment;
mod file;
mod fixed;
pub mod flight;
pub mod obstacles;
mod order;
mod picture;
mod report;
mod rules;
mod scenario;
mod terrain;
mod trigonometry;
mod view;

pub use definition::GAME;
pub use engine::{Battle, Tank};
pub use fixed::{Fixed, Vector};
pub use order::{Aim, Order};
pub use rules::{Gunner, Method, Rules};
pub use scenario::Scenario;
pub use terrain::Terrain;

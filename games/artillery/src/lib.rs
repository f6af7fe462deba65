//! Internal to sandtable, with no stable API: the artillery duel.
//!
//! [`flight`] moves a shell among [`obstacles`], [`aim`] works out shots, and [`Duel`] is the game on top of both.

pub mod aim;
mod duel;
mod experiment;
mod fixed;
pub mod flight;
mod game;
mod gunner;
pub mod obstacles;
mod order;
mod picture;
mod report;
mod rules;
mod scenario;
mod terrain;
mod trigonometry;

pub use duel::{Duel, Tank};
pub use fixed::{Fixed, Vector};
pub use order::{Aim, Order};
pub use rules::{Gunner, Method, Rules};
pub use scenario::{GAME, Setting};
pub use terrain::Terrain;

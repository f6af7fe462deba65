//! Internal to sandtable, with no stable API: the maze game.
//!
//! [`Battle`] is the rules, [`Plan`] is what the solver makes of a stage, and [`Bot`] plays by a plan.

mod bench;
mod bots;
mod definition;
mod engine;
mod env;
mod experiment;
mod file;
mod map;
mod report;
mod rules;
mod scenario;
mod session;
mod view;

pub use bots::Bot;
pub use bots::solver::{Chance, Plan};
pub use definition::GAME;
pub use engine::generate::generate;
pub use engine::key::Key;
pub use engine::maze::{Item, Maze, Spot, Tile};
pub use engine::{Battle, Player, Position};
pub use rules::{Inventory, Rules};
pub use scenario::Scenario;

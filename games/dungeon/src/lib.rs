//! Internal to sandtable, with no stable API: the maze game.
//!
//! [`Battle`] is the rules, [`Plan`] is what the solver makes of a stage, and [`Bot`] plays by a plan.

mod bench;
mod bots;
mod definition;
mod engine;
mod experiment;
mod file;
mod generate;
mod key;
mod map;
mod maze;
mod picture;
mod report;
mod rules;
mod scenario;
mod solver;
mod view;

pub use bots::Bot;
pub use definition::GAME;
pub use engine::{Battle, Player, Position};
pub use generate::generate;
pub use key::Key;
pub use maze::{Item, Maze, Spot, Tile};
pub use rules::{Inventory, Rules};
pub use scenario::Scenario;
pub use solver::{Chance, Plan};

//! Internal to sandtable, with no stable API: the maze game.
//!
//! [`Dungeon`] is the rules, [`Plan`] is what the solver makes of a stage, and [`Bot`] plays by a plan.

mod bot;
mod experiment;
mod game;
mod generate;
mod key;
mod map;
mod maze;
mod picture;
mod play;
mod report;
mod rules;
mod scenario;
mod solver;

pub use bot::Bot;
pub use generate::generate;
pub use key::Key;
pub use maze::{Item, Maze, Spot, Tile};
pub use play::{Dungeon, Player, Position};
pub use rules::{Inventory, Rules};
pub use scenario::{GAME, Setting};
pub use solver::{Chance, Plan};

//! Internal to sandtable, with no stable API: the maze game.
//!
//! | module | job |
//! |---|---|
//! | `definition` | Its name, its starter and what it offers |
//! | `file` | The fields of its files |
//! | `rules` | The numbers of the game |
//! | `scenario` | A file that has passed validation |
//! | `engine` | One game, its mazes and their generator |
//! | `bots` | The solver, and the bot that plays by it |
//! | `session` | A battle that is played by orders in words |
//! | `view` | That battle as a picture, words and keys |
//! | `experiment` | Its studies, metrics and report |
//! | `env` | Its learning environment |
//! | `bench` | Its benchmark |
//! | `map` | A user's own map as a maze |

mod bench;
mod bots;
mod definition;
mod engine;
mod env;
mod experiment;
mod file;
mod map;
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
pub use engine::{Battle, Player, Position, Refusal};
pub use rules::{Inventory, Rules};
pub use scenario::Scenario;

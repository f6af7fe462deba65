//! Internal to sandtable, with no stable API: the arena, a battle royale that plays itself.
//!
//! | module | job |
//! |---|---|
//! | `definition` | Its name, its starter and what it offers |
//! | `file` | The fields of its files |
//! | `rules` | The kinds and their zones, as the engines read them |
//! | `scenario` | A file that has passed validation |
//! | `engine` | One battle on the reference engine, and many on that or the vector engine |
//! | `session` | A battle that is played by orders in words |
//! | `view` | That battle as a picture, words and keys |
//! | `experiment` | Its studies, metrics and report |
//! | `env` | Its learning environment |
//! | `bench` | Its benchmark |
//! | `geometry` | Tiles, distances and directions |
//!
//! What a unit does by itself is a rule, so this game has no `bots`.

mod bench;
mod definition;
pub mod engine;
mod env;
mod experiment;
pub mod file;
pub mod geometry;
mod habits;
pub mod rules;
mod scenario;
mod session;
mod view;

pub use definition::GAME;
pub use scenario::Scenario;

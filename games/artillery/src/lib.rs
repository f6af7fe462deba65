//! Internal to sandtable, with no stable API: the artillery duel.
//!
//! | module | job |
//! |---|---|
//! | `definition` | Its name, its starter and what it offers |
//! | `file` | The fields of its files |
//! | `rules` | The numbers of the duel, and the gunners |
//! | `scenario` | A file that has passed validation |
//! | `engine` | One battle, with its terrain and the flight of a shell |
//! | `bots` | The computer gunner, and its three ways to aim |
//! | `session` | A battle that is played by orders in words |
//! | `view` | That battle as a picture, words and keys |
//! | `experiment` | Its studies, metrics and report |
//! | `env` | Its learning environment |
//! | `bench` | Its benchmark |
//! | `geometry` | Numbers, vectors and angles in fixed point |

mod bench;
mod bots;
mod definition;
mod engine;
mod env;
mod experiment;
mod file;
mod geometry;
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

//! Internal to sandtable, with no stable API: a deterministic cut of Brood War, and the Terran bot that plays it.
//!
//! | module | job |
//! |---|---|
//! | `definition` | Its name, its starter and what it offers |
//! | `file` | The fields of its files |
//! | `rules` | The numbers, the kinds and the map, as the engine reads them |
//! | `scenario` | A file that has passed validation |
//! | `engine` | One battle |
//! | `bots` | The Terran bot, which knows the game only as a [`bots::World`] |
//! | `session` | A battle that is played by orders in words |
//! | `view` | That battle as a picture and words |
//! | `experiment` | Its studies, metrics and report |
//! | `env` | Its learning environment |
//! | `bench` | Its benchmark |
//! | `geometry` | Points and boxes in pixels |

mod bench;
pub mod bots;
mod definition;
mod engine;
mod env;
mod experiment;
mod file;
pub mod geometry;
mod rules;
mod scenario;
mod session;
mod view;

pub use definition::GAME;
pub use engine::damage;
pub use engine::motion::Agility;
pub use engine::order::{Command, Order, Refusal, UnitId};
pub use engine::{Battle, End, Shot, Unit, View};
pub use file::Controller;
pub use rules::catalog::{Catalog, Kind, KindId};
pub use rules::spec;
pub use scenario::Scenario;
pub use session::Session;

//! Internal to sandtable, with no stable API: the tower defence.
//!
//! | module | job |
//! |---|---|
//! | `definition` | Its name, its starter and what it offers |
//! | `file` | The fields of its files |
//! | `rules` | The kinds and the stage, as the engine reads them |
//! | `scenario` | A file that has passed validation |
//! | `engine` | One battle |
//! | `bots` | The defenders, from a script to a planner |
//! | `session` | A battle that is played by orders in words |
//! | `view` | That battle as a picture, words and keys |
//! | `experiment` | Its studies, metrics and report |
//! | `env` | Its learning environment |
//! | `bench` | Its benchmark |

mod bench;
mod bots;
mod definition;
mod engine;
mod env;
mod experiment;
mod file;
mod rules;
mod scenario;
mod session;
mod view;

pub use bots::{Bot, Defender};
pub use definition::GAME;
pub use engine::{Ant, Battle, Bee, Blow, End, Happening, Insect, Log, Place, Refusal};
pub use rules::kind::{Kind, KindId, Side};
pub use rules::stage::{Arrival, Board, Order, Pick, Spot, Stage, Tool};
pub use scenario::Scenario;

//! Internal to sandtable, with no stable API: armies of the user's own units, under their own formulas.
//!
//! | module | job |
//! |---|---|
//! | `definition` | Its name, its starter and what it offers |
//! | `file` | The fields of its files |
//! | `rules` | The tables that its formulas are compiled into |
//! | `scenario` | A file that has passed validation |
//! | `engine` | One battle |
//! | `session` | A battle that is played by orders in words |
//! | `view` | That battle as a picture, words and keys |
//! | `experiment` | Its studies, metrics and report |
//! | `bench` | Its benchmark |
//! | `stats`, `formula` | The kinds as a table of stats, and the user's formulas over them |
//! | `guess` | A model for a sheet that comes with none |
//! | `geometry`, `phrases` | Tiles and steps; lists and numbers in messages |
//!
//! The units choose by their tactics, which are rules, so this game has no `bots`.

mod bench;
mod definition;
mod engine;
mod experiment;
mod file;
mod formula;
mod geometry;
mod guess;
mod habits;
mod phrases;
mod rules;
mod scenario;
mod session;
mod stats;
mod view;

pub use definition::GAME;
pub use engine::{Battle, End, Order, Outcome, Search, Standing};
pub use guess::model_file;
pub use rules::Stance;
pub use sandtable_isa::Isa;
pub use scenario::Scenario;

//! Internal to sandtable, with no stable API: armies of the user's own units, under their own formulas.
//!
//! | module | job |
//! |---|---|
//! | `file`, `stats` | The shape of a file, and its kinds as a table of stats |
//! | `guess` | A model for a sheet that comes with none |
//! | `formula`, `rules` | Formulas, and the tables that they are compiled into |
//! | `scenario` | A roster that has passed validation |
//! | `engine` | One battle. The units choose by their tactics, which are rules, so this game has no `bots` |
//! | `view` | That battle as a picture, words and keys |
//! | `experiment` | Equal-cost pairs, fair prices and fights of given armies, with their report |
//! | `bench` | The benchmark's battles |

mod bench;
mod definition;
mod engine;
mod experiment;
mod file;
mod formula;
mod geometry;
mod guess;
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

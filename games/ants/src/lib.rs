//! Internal to sandtable, with no stable API: the tower defence.
//!
//! A file loads into a [`Scenario`], whose [`Stage`] starts any number of [`Battle`]s. [`Defender`]s make their orders.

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

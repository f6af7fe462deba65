//! Internal to sandtable, with no stable API: the tower defence.
//!
//! A file loads into a [`Scenario`], whose [`Stage`] starts any number of [`Battle`]s. [`Defender`]s make their orders.

mod bench;
mod bots;
mod definition;
mod engine;
mod experiment;
mod file;
mod kind;
mod scenario;
mod stage;
mod view;

pub use bots::{Bot, Defender};
pub use definition::GAME;
pub use engine::{Ant, Battle, Bee, Blow, End, Happening, Insect, Log, Place, Refusal};
pub use kind::{Kind, KindId, Side};
pub use scenario::Scenario;
pub use stage::{Arrival, Board, Order, Pick, Spot, Stage, Tool};

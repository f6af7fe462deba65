//! Internal to sandtable, with no stable API: what every game and tool shares.
//!
//! A file becomes a [`Document`], a document is validated into a [`Scenario`], and a scenario starts one [`Game`] or
//! many battles of an [`Experiment`]. Nothing here touches a file, a clock, a thread or a terminal.

pub mod army;
pub mod bench;
pub mod briefing;
pub mod controls;
mod definition;
pub mod diagnostic;
pub mod document;
mod ending;
pub mod env;
pub mod experiment;
pub mod game;
pub mod grid;
pub mod habit;
pub mod hash;
pub mod limits;
pub mod matches;
pub mod names;
pub mod picture;
pub mod random;
pub mod reads;
pub mod report;
pub mod scenario;
pub mod sheet;
mod sort;
mod step;
mod symbol;
pub mod tally;

pub use definition::Definition;
pub use diagnostic::Diagnostic;
pub use document::{Document, Schema};
pub use ending::Ending;
pub use experiment::Experiment;
pub use game::{Action, Events, Game, GameRules, GameView};
pub use scenario::{GameType, Scenario};
pub use sort::Sort;
pub use step::Step;
pub use symbol::Symbol;

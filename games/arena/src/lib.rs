//! Internal to sandtable, with no stable API: the arena, a battle royale that plays itself.
//!
//! [`battle`] is the reference engine, which is the rules written as code. `docs/scenario.md` states them in words.
//! [`runner`] plays many battles on it or on the vector engine, for `batch` and for the experiment.

mod bench;
mod definition;
pub mod engine;
mod env;
mod experiment;
pub mod file;
pub mod geometry;
pub mod rules;
mod scenario;
mod session;
mod view;

pub use definition::GAME;
pub use scenario::Scenario;

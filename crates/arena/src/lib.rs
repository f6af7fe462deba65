//! Internal to sandtable, with no stable API: the arena, a battle royale that plays itself.
//!
//! [`battle`] is the reference engine, which is the rules written as code. `docs/arena.md` states them in words.

pub mod battle;
pub mod file;
mod game;
pub mod geometry;
pub mod rules;
mod scenario;
mod zone;

pub use scenario::{Arena, GAME};

//! Internal to sandtable, with no stable API: a user's own simulator as a game for the lab.
//!
//! A [`Transport`] carries requests to the simulator, which may be a [`Program`], a Python function or Rust code. A
//! [`Connection`] holds a transport and the simulator's [`Description`] of itself, and makes documents that the lab can
//! change and measure as it does any game's. Battles are played only while a [`Session`] is open.
//!
//! Unlike a built-in game, this crate reads the clock. That decides how many seeds a request has, how many battles the
//! [`Probe`] tries and when to give up waiting. It never decides a figure.

mod answer;
mod connection;
mod description;
mod failure;
mod game;
mod group;
mod memory;
mod pace;
mod parameters;
mod probe;
mod process;
mod program;
mod seeds;
mod session;
mod transport;
mod waiting;

pub use self::connection::Connection;
pub use self::description::{Description, kind_name};
pub use self::failure::Failure;
pub use self::game::{GAME, MOST_BATTLES, needs_a_command};
pub use self::parameters::written_path;
pub use self::probe::Probe;
pub use self::program::Program;
pub use self::session::Session;
pub use self::transport::{Reply, Request, Transport};

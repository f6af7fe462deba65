//! The arena as a library: place units, play frames, give orders, and add kinds that run your own code.
//!
//! ```
//! use sandtable::arena::{End, Registry, Simulation, Spawn};
//!
//! let mut battle = Simulation::new(&Registry::new().set("marine.hp", 40))?;
//! let marine = battle.spawn(Spawn::new("marine", [0, 0]))?;
//! battle.spawn(Spawn::new("turret", [1, 0]))?;
//! assert_eq!(battle.attack_intents()[0].at, [1, 0]);
//!
//! while battle.end().is_none() {
//!     battle.update();
//! }
//! assert_eq!(battle.end(), Some(End::Win));
//! assert_eq!(battle.unit(marine).map(|unit| unit.hp()), Some(40));
//! # Ok::<(), sandtable::arena::Error>(())
//! ```
//!
//! There is no global state: simulations share nothing that changes, and can be cloned and sent between threads.

mod behaviour;
mod event;
mod registry;
mod simulation;
mod unit;

use std::fmt;

pub use behaviour::{Action, Behaviour, Direction, Hit, Start, View};
pub use event::{AttackIntent, End, Event};
pub use registry::{Kind, Registry};
pub use simulation::{Simulation, Spawn};
pub use unit::{Mode, Unit};

/// A tile, as `[x, y]`. `[0, 0]` is the top left, +x is east and +y is south.
pub type Tile = [i32; 2];

/// What is wrong with some rules, a placement or an order. Its text names the cause, and is safe to print.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    fn new(message: impl fmt::Display) -> Self {
        Self(message.to_string())
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Error {}

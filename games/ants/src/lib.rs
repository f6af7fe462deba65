//! Internal to sandtable, with no stable API: the tower defence.
//!
//! A file loads into a [`Colony`], whose [`Stage`] starts any number of [`Battle`]s. [`Defender`]s make their orders.

mod battle;
mod bots;
mod experiment;
mod file;
mod game;
mod kind;
mod scenario;
mod stage;

use std::sync::LazyLock;

pub use battle::{Ant, Battle, Bee, Blow, End, Happening, Insect, Log, Place, Refusal};
pub use bots::{Bot, Defender};
pub use kind::{Kind, KindId, Side};
use sandtable_core::{Fault, GameType, Scenario, Shape};
pub use scenario::Colony;
use serde_json::Value;
pub use stage::{Arrival, Board, Order, Pick, Spot, Stage, Tool};

pub static GAME: &dyn GameType = &Ants;

struct Ants;

impl GameType for Ants {
    fn name(&self) -> &'static str {
        "ants"
    }

    fn about(&self) -> &'static str {
        "A tower defence: spend food on ants to stop the bees"
    }

    fn starter(&self) -> &'static str {
        include_str!("starter.toml")
    }

    fn shape(&self) -> &'static Shape {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<file::File>("ants"));
        &SHAPE
    }

    fn load(&self, document: &Value) -> Result<Box<dyn Scenario>, Fault> {
        Ok(Box::new(Colony::load(document)?))
    }
}

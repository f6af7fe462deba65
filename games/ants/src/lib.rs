//! Internal to sandtable, with no stable API: the tower defence.
//!
//! A file loads into a [`Scenario`], whose [`Stage`] starts any number of [`Battle`]s. [`Defender`]s make their orders.

mod bots;
mod engine;
mod experiment;
mod file;
mod kind;
mod scenario;
mod stage;
mod view;

use std::sync::LazyLock;

pub use bots::{Bot, Defender};
pub use engine::{Ant, Battle, Bee, Blow, End, Happening, Insect, Log, Place, Refusal};
pub use kind::{Kind, KindId, Side};
use sandtable_core::{Diagnostic, GameType, Schema};
pub use scenario::Scenario;
use serde_json::Value;
pub use stage::{Arrival, Board, Order, Pick, Spot, Stage, Tool};

pub static GAME: &dyn GameType = &Definition;

struct Definition;

impl GameType for Definition {
    fn name(&self) -> &'static str {
        "ants"
    }

    fn about(&self) -> &'static str {
        "A tower defence: spend food on ants to stop the bees"
    }

    fn starter(&self) -> &'static str {
        include_str!("starter.toml")
    }

    fn schema(&self) -> &'static Schema {
        static SCHEMA: LazyLock<Schema> = LazyLock::new(|| Schema::of::<file::File>("ants"));
        &SCHEMA
    }

    fn load(&self, document: &Value) -> Result<Box<dyn sandtable_core::Scenario>, Diagnostic> {
        Ok(Box::new(Scenario::load(document)?))
    }
}

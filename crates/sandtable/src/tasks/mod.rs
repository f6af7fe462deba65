//! Internal, with no stable API: the commands' work, which the binary and the Python package share.
//!
//! A task takes typed arguments and a [`Caller`], and gives an [`Output`]. It knows no flag and no standard stream, so
//! each caller only has to parse its own arguments and show the result.
#![allow(missing_docs, reason = "this module is hidden from the public documentation")]

mod aim;
mod batch;
mod bench;
mod caller;
mod check;
mod fields;
mod load;
mod output;
mod questions;
mod recorded;
mod run;
mod simulation;
mod starter;
pub mod values;
mod watch;
mod writing;

pub use self::aim::{Aim, AimMethod, aim};
pub use self::batch::{Batch, batch};
pub use self::bench::{Bench, bench};
pub use self::caller::{Caller, Failure, Streams};
pub use self::check::check;
pub use self::fields::fields;
pub use self::load::{Bare, BattleChoice, Reading, load_battle};
pub use self::output::{Destinations, Output, Status};
pub use self::questions::{Asking, Question, SweepArguments, TuneArguments, ask, lab};
pub use self::recorded::{Recorded, recorded};
pub use self::run::{FrameFormat, Run, run};
pub use self::simulation::{battle_of, document, picture};
pub use self::starter::{model_file, schema, starter};
pub use self::watch::{Replaying, Watched, replay};
#[cfg(feature = "cli")]
pub(crate) use self::{
    watch::open_watched,
    writing::{check_target, save},
};
pub use crate::games::GAMES;
pub use crate::report::BattleCommand;
pub use crate::rules::{Input, ModelHint};

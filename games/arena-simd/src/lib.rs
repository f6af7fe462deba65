//! Internal to sandtable, with no stable API: the arena's vector engine.
//!
//! It knows nothing of files or of the reference engine, and shares no rule logic with it, so that one bug cannot pass
//! in both. It has two kernels. The [`CrowdKernel`] takes any battle, and is explained in `crowd`. The rest of this
//! crate is the [`LaneKernel`], which is faster, and takes small battles with plain rules.
//!
//! The lane kernel plays one battle in each byte lane of a vector.
//! Battles are played in *rounds* of a few frames. Between rounds, a battle is a `record` with its dead units sorted
//! to the back. The `scheduler` gathers records with the same number of units left, a `group` turns them into
//! vectors, and `frame` plays them. So no lane spends long on a dead unit or a finished battle.
//!
//! A *distance* is the Chebyshev distance, `max(|dx|, |dy|)`, unless it is called Manhattan. A *mask* is a vector
//! whose lanes are 255 for true and 0 for false, so subtracting a mask adds 1 wherever it is true.

mod amount;
mod api;
mod crowd;
mod frame;
mod group;
mod record;
mod scheduler;
mod tables;
mod transpose;
mod vector;

pub use api::*;
pub use crowd::{CrowdKernel, Crowds, Outcome, Recruit};
use fearless_simd::dispatch;
pub use sandtable_isa::Isa;
use tables::Tables;

/// A rule set, made ready for one instruction set.
#[derive(Clone, Debug)]
pub struct LaneKernel {
    tables: Box<Tables>,
    isa: Isa,
}

impl LaneKernel {
    /// `None` if the rules do not fit its tables.
    pub fn new(rules: &Rules, isa: Isa) -> Option<Self> {
        Some(Self { tables: Box::new(Tables::new(rules)?), isa })
    }

    /// Plays each battle of the job. Every unit must be on the board, with `steps` and `detect` of 1 or more.
    pub fn play(&self, job: &Job, battles: &mut dyn Battles) {
        if self.tables.wide {
            dispatch!(self.isa.level(), simd => scheduler::play::<_, true>(simd, &self.tables, job, battles));
        } else {
            dispatch!(self.isa.level(), simd => scheduler::play::<_, false>(simd, &self.tables, job, battles));
        }
    }
}

//! Internal to sandtable, with no stable API: experiments and statistics over any game.
//!
//! The lab knows a game only as a [`Document`](sandtable_core::Document) to change and an
//! [`Experiment`](sandtable_core::Experiment) to play. Each question ends in an [`Answer`], which holds one of the
//! typed [`results`] and its report. All battles are cut into [`Job`]s for an [`Executor`], and since tallies are
//! integers, no result depends on who played which job.

mod answer;
mod axis;
mod band;
mod change;
mod compare;
mod counter;
mod crew;
mod expect;
mod goal;
mod job;
mod journal;
mod matchups;
mod measure;
mod memory_cache;
pub mod meta;
mod patch;
mod progress;
mod recorded;
mod request;
pub mod results;
mod runner;
pub mod statistics;
mod sweep;
mod threads;
mod train;
mod tune;

pub use answer::{Answer, Compared, Highlight, Highlights, unmark_partial};
pub use band::{Band, number};
pub use compare::compare;
pub use counter::counter;
pub use expect::{check_expectations, test};
pub use job::{Executor, Job, JobResult, RuleSet};
pub use journal::Journal;
pub use matchups::{AllFigures, matchups};
pub use measure::{MOST_BATTLES, Sampling, needed_studies};
pub use memory_cache::MemoryCache;
pub use progress::{Observer, Progress};
pub use recorded::recorded;
pub use request::{Goal, Values, Vary};
pub use runner::{Cache, Lab};
pub use sweep::{sweep, sweep_all};
pub use threads::Threads;
pub use train::{WORTH, train};
pub use tune::{Aim, Tuning, tune};

//! One question's use of a simulator, and what it has seen of the simulator's behaviour.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use sandtable_core::experiment::MetricKind;
use sandtable_core::names::clipped;
use sandtable_core::report::{at_most, thousands};
use sandtable_core::{Diagnostic, Document};

use crate::answer::Results;
use crate::connection::locked;
use crate::memory::Memory;
use crate::pace::Pace;
use crate::waiting::unless_stopped;
use crate::{Connection, Failure, Probe};

/// With fewer battles than this, it is no surprise if all of them end alike.
const SUSPICIOUSLY_ALIKE: u64 = 16;
/// An amount is recorded to six decimals, so one that stays below this keeps fewer than four digits.
const SMALL_AMOUNT: f64 = 0.001;
const REFUSALS_TOLD: usize = 5;

/// While it lives the simulator can play. To drop it ends the simulator's processes.
pub struct Session<'a> {
    connection: &'a Arc<Connection>,
    _turn: MutexGuard<'a, ()>,
}

#[derive(Default)]
pub(crate) struct Record {
    pub pace: Option<Pace>,
    pub memory: Memory,
    /// The first one. No battle is asked for after it.
    pub failure: Option<Failure>,
    /// Each refused setting, with the simulator's reason.
    pub refusals: BTreeMap<String, String>,
    /// Two battles of one setting have differed.
    has_varied: bool,
    /// The most battles that any setting has had.
    most_battles: u64,
    ignored_keys: BTreeSet<String>,
    /// For each metric that has had a value, the largest size.
    largest: BTreeMap<usize, f64>,
}

impl Record {
    /// `first` is one battle of the same setting, which has had `battles` with these.
    pub(crate) fn observe(&mut self, results: &Results, first: &[Option<f64>], battles: u64) {
        self.has_varied = self.has_varied || results.values.chunks(first.len()).any(|battle| battle != first);
        self.most_battles = self.most_battles.max(battles);
        self.ignored_keys.extend(results.ignored.iter().cloned());
        for metric in 0..first.len() {
            let sizes = results.values[metric..].iter().step_by(first.len()).flatten().map(|value| value.abs());
            if let Some(size) = sizes.reduce(f64::max) {
                self.largest.entry(metric).and_modify(|largest| *largest = largest.max(size)).or_insert(size);
            }
        }
    }
}

impl Connection {
    /// Makes the simulator ready for so many threads. It waits for any other session of this connection to end.
    pub fn open(self: &Arc<Self>, threads: usize) -> Result<Session<'_>, Failure> {
        let session = Session { connection: self, _turn: locked(&self.turn) };
        *locked(&self.record) = Record::default();
        self.transport.open(threads).map_err(|failure| failure.of_simulator(self.name()))?;
        Ok(session)
    }
}

impl Session<'_> {
    /// Plays the first battles of a document twice, for about `budget` each time, and sizes later requests by that.
    /// There is no probe if `is_stopped` first.
    pub fn probe(
        &self,
        document: &Document,
        seed: u64,
        budget: Duration,
        is_stopped: &dyn Fn() -> bool,
    ) -> Result<Option<Probe>, Failure> {
        let (connection, setting) = (Arc::clone(self.connection), self.connection.setting(document.body()));
        unless_stopped(is_stopped, move |stop| Probe::run(&connection, &setting, seed, budget, stop))
    }

    /// Why the run ended, if that was the simulator's doing.
    pub fn failure(&self) -> Option<Failure> {
        locked(&self.connection.record).failure.clone()
    }

    /// Each setting that the simulator refused, with its reason.
    pub fn refusals(&self) -> BTreeMap<String, String> {
        locked(&self.connection.record).refusals.clone()
    }

    /// What is doubtful about all the battles so far.
    pub fn doubts(&self) -> Vec<Diagnostic> {
        let record = locked(&self.connection.record);
        let refusals = record.refusals.iter().take(REFUSALS_TOLD);
        let mut doubts = Vec::from_iter(refusals.map(|(setting, reason)| refusal(setting, reason)));
        if let Some(more @ 1..) = record.refusals.len().checked_sub(REFUSALS_TOLD) {
            doubts.push(Diagnostic::new(format!("the simulator refused {more} more; the JSON has them all")));
        }
        if !record.ignored_keys.is_empty() {
            let keys = at_most(4, &Vec::from_iter(record.ignored_keys.iter().map(|key| format!("`{}`", clipped(key)))));
            let cause = format!("the simulator's results have {keys}, which its description does not");
            doubts.push(Diagnostic::new(cause).advise("add each to `metrics` to have it measured"));
        }
        drop(record);
        doubts.extend(self.doubts_of_figures());
        doubts
    }

    /// Those doubts that a reader of the figures should share.
    pub fn doubts_of_figures(&self) -> Vec<Diagnostic> {
        let (record, mut doubts) = (locked(&self.connection.record), Vec::new());
        if record.most_battles < SUSPICIOUSLY_ALIKE {
            return doubts;
        }
        let battles = thousands(record.most_battles);
        if !record.has_varied {
            let cause =
                format!("{battles} different seeds all gave the same result, so the simulator may ignore its seed");
            doubts.push(Diagnostic::new(cause).advise("if your game has any chance in it, draw that from the seed"));
        }
        for (index, (name, kind)) in self.connection.description.metrics.iter().enumerate() {
            let name = clipped(name);
            doubts.extend(match record.largest.get(&index) {
                None => Some(
                    Diagnostic::new(format!("the simulator gave null for `{name}` in every battle"))
                        .advise("look for a NaN, which JavaScript writes as null"),
                ),
                Some(&size) if *kind == MetricKind::Amount && size > 0.0 && size < SMALL_AMOUNT => Some(
                    Diagnostic::new(format!("`{name}` is never over {size}, and is recorded to only six decimals"))
                        .advise("give it in a smaller unit"),
                ),
                Some(0.0) if *kind == MetricKind::Amount && record.has_varied => Some(
                    Diagnostic::new(format!(
                        "`{name}` was 0 in every battle, so its interval rests on a guess that a rare amount would be about 1"
                    ))
                    .advise("if it can be far larger, play more battles"),
                ),
                Some(_) => None,
            });
        }
        doubts
    }
}

pub(crate) fn refusal(setting: &str, reason: &str) -> Diagnostic {
    Diagnostic::new(format!("the simulator refused {setting}: {reason}"))
}

impl Drop for Session<'_> {
    fn drop(&mut self) {
        self.connection.transport.close();
        locked(&self.connection.record).memory = Memory::default();
    }
}

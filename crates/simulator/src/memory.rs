//! The battles that a session has already had answers for. The lab often wants the same ones again, as when a search
//! gives a setting more battles or a sweep pairs two close points, and each may have taken a minute.

use std::collections::BTreeMap;
use std::sync::Arc;

/// About 64 MiB. Later answers are not kept, which costs only time.
const MOST_VALUES: usize = 4 << 20;

/// The battles of one setting on one run's seeds.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Series {
    pub setting: u64,
    pub seed: u64,
}

/// The answer to one request.
#[derive(Clone)]
pub(crate) struct Stretch {
    pub start: u64,
    pub end: u64,
    /// For each battle, a value for each metric.
    pub values: Arc<[Option<f64>]>,
}

#[derive(Default)]
pub(crate) struct Memory {
    /// By their first battle.
    stretches: BTreeMap<(Series, u64), Stretch>,
    values: usize,
}

impl Memory {
    pub(crate) fn keep(&mut self, series: Series, stretch: Stretch) {
        if self.values < MOST_VALUES {
            self.values += stretch.values.len();
            self.stretches.insert((series, stretch.start), stretch);
        }
    }

    /// The stretch that has this battle.
    pub(crate) fn find(&self, series: Series, battle: u64) -> Option<&Stretch> {
        let (_, latest) = self.stretches.range((series, 0)..=(series, battle)).next_back()?;
        (battle < latest.end).then_some(latest)
    }
}

//! A series of battles, with the metrics and counters that they are recorded in.

use std::ops::Range;

use super::Metric;

/// One numbered series of battles, such as all duels of one pair.
///
/// A game fills in the sizes, and then calls [`Self::add_metric`] and [`Self::add_counter`]. It keeps the ids that they
/// return, to record battles and to read results. Saved tallies depend on the order of those calls.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Study {
    pub name: String,
    pub battles: u64,
    /// Whether those battles are all that there are. If not, they are a sample, and any number can be played.
    pub exact: bool,
    /// How many battles a thread plays at a time: some 10 to 50 ms of work. Progress is counted in such chunks. It
    /// changes no result.
    pub chunk_battles: u64,
    /// The smallest first sample that a search takes of each candidate. It changes what the search finds, so it must
    /// not depend on the engine.
    pub pilot_battles: u64,
    /// Only `matchups` plays a slow study, unless one of its metrics is asked for.
    pub slow: bool,
    pub metrics: Vec<Metric>,
    /// How many plain counters its tally has, for histograms and the like.
    pub counters: usize,
}

/// One metric of a study. It means nothing in another study.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct MetricId(pub(crate) usize);

/// One counter of a study.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CounterId(pub(crate) usize);

/// Adjacent counters of a study, such as the bins of a histogram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CounterBlock {
    start: usize,
    end: usize,
}

impl CounterBlock {
    #[inline]
    pub(crate) fn range(self) -> Range<usize> {
        self.start..self.end
    }
}

impl Study {
    pub fn add_metric(&mut self, metric: Metric) -> MetricId {
        self.metrics.push(metric);
        MetricId(self.metrics.len() - 1)
    }

    pub fn add_counter(&mut self) -> CounterId {
        CounterId(self.add_counters(1).start)
    }

    pub fn add_counters(&mut self, count: usize) -> CounterBlock {
        self.counters += count;
        CounterBlock { start: self.counters - count, end: self.counters }
    }
}

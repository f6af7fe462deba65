//! What the lab measured, as a game's report reads it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{MetricId, Study};
use crate::tally::Tally;

/// A mean with its 95% confidence interval. If every possible battle was played, the three numbers are equal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    /// The mean over the battles that were played.
    pub mean: f64,
    /// The lower end of the interval.
    pub low: f64,
    /// The upper end of the interval.
    pub high: f64,
}

impl Estimate {
    #[doc(hidden)]
    pub const fn exact(mean: f64) -> Self {
        Self { mean, low: mean, high: mean }
    }

    pub(crate) fn is_exact(self) -> bool {
        self.low == self.high
    }
}

/// The results of all the studies of an experiment.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    pub seed: u64,
    /// The run was interrupted.
    pub partial: bool,
    /// One for each of [`Experiment::studies`](super::Experiment::studies).
    pub studies: Vec<Measured>,
    pub rounds: Vec<Round>,
    /// The widest interval that the user will accept.
    pub precision: Option<f64>,
}

/// A later round of `matchups`, which [`Experiment::next_round`](super::Experiment::next_round) asked for.
#[derive(Clone, Debug, PartialEq)]
pub struct Round {
    pub plan: Value,
    pub studies: Vec<Measured>,
}

/// The results of one study.
#[derive(Clone, Debug, PartialEq)]
pub struct Measured {
    pub tally: Tally,
    /// One for each metric of the study.
    pub estimates: Vec<Option<Estimate>>,
}

impl Measured {
    /// `None` if no battle said anything about the metric.
    pub fn estimate(&self, metric: MetricId) -> Option<Estimate> {
        self.estimates[metric.0]
    }

    pub fn mean(&self, metric: MetricId) -> Option<f64> {
        self.estimate(metric).map(|estimate| estimate.mean)
    }

    /// How widely single battles differ in a metric of `study`: their standard deviation. Unlike the interval, it says
    /// nothing of the battles that were not played.
    pub fn spread(&self, study: &Study, metric: MetricId) -> Option<f64> {
        Some(self.tally.sums[metric.0].spread()? / study.metrics[metric.0].scale as f64)
    }

    /// The sum of the values of a metric that counts something, such as wins.
    pub fn count(&self, metric: MetricId) -> u64 {
        u64::try_from(self.tally.sums[metric.0].value).expect("a count is never negative")
    }

    /// The sum of a metric's weights. If a battle counts once, that is how many had a bearing on it.
    pub fn weight(&self, metric: MetricId) -> u64 {
        u64::try_from(self.tally.sums[metric.0].weight).expect("a weight is never negative")
    }

    pub fn battles(&self) -> u64 {
        self.tally.battles
    }
}

/// What one kind of unit should cost.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FairPrice {
    /// The kind's name.
    pub kind: String,
    /// What it costs now.
    pub cost: f64,
    /// The price at which money spent on it helps a mixed army as much as money spent on any other kind. There is none
    /// if the kind adds nothing at any price, or if the battles played say too little.
    pub fair: Option<Estimate>,
}

impl FairPrice {
    #[doc(hidden)]
    pub fn new(kind: &str, cost: f64, fair: Option<Estimate>) -> Self {
        Self { kind: kind.to_owned(), cost, fair }
    }
}

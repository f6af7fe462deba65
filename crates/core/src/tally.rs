//! Sums over battles. They are integers, so they merge exactly, in any order and across machines.

use serde::{Deserialize, Serialize};

use crate::experiment::Study;

/// What one battle adds to one metric: say 2 marines alive (`value`) of 3 (`weight`).
///
/// Both stay within ±2^40, so that sums of their squares fit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sample {
    pub value: i64,
    pub weight: i64,
}

impl Sample {
    /// A battle that says nothing about the metric.
    pub const NONE: Self = Self { value: 0, weight: 0 };

    pub fn once(value: impl Into<i64>) -> Self {
        Self { value: value.into(), weight: 1 }
    }
}

/// Enough to give a ratio its interval, with the battle as the sample.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sums {
    pub value: i128,
    pub weight: i128,
    pub value_squared: i128,
    pub value_weight: i128,
    pub weight_squared: i128,
}

impl Sums {
    #[inline]
    fn add(&mut self, sample: Sample) {
        let (value, weight) = (i128::from(sample.value), i128::from(sample.weight));
        self.value += value;
        self.weight += weight;
        self.value_squared += value * value;
        self.value_weight += value * weight;
        self.weight_squared += weight * weight;
    }

    fn merge(&mut self, other: &Self) {
        self.value += other.value;
        self.weight += other.weight;
        self.value_squared += other.value_squared;
        self.value_weight += other.value_weight;
        self.weight_squared += other.weight_squared;
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub battles: u64,
    /// One for each metric of the study.
    pub sums: Vec<Sums>,
    /// The game's own. They add up, wrapping around, so one can be a checksum.
    pub counters: Vec<u64>,
    /// Each battle's number and samples, where a paired comparison needs them.
    #[serde(skip)]
    pub rows: Option<Vec<(u64, Vec<Sample>)>>,
}

impl Tally {
    pub fn new(study: &Study) -> Self {
        let sums = vec![Sums::default(); study.metrics.len()];
        Self { battles: 0, sums, counters: vec![0; study.counters], rows: None }
    }

    pub fn with_rows(study: &Study) -> Self {
        Self { rows: Some(Vec::new()), ..Self::new(study) }
    }

    /// Adds one battle, with a sample for each metric.
    #[inline]
    pub fn record(&mut self, battle: u64, samples: &[Sample]) {
        debug_assert_eq!(samples.len(), self.sums.len());
        self.battles += 1;
        self.sums.iter_mut().zip(samples).for_each(|(sums, &sample)| sums.add(sample));
        if let Some(rows) = &mut self.rows {
            rows.push((battle, samples.to_vec()));
        }
    }

    /// Adds the sums and counters of other battles of the same study.
    pub fn merge(&mut self, other: &Self) {
        self.battles += other.battles;
        self.sums.iter_mut().zip(&other.sums).for_each(|(mine, theirs)| mine.merge(theirs));
        self.counters.iter_mut().zip(&other.counters).for_each(|(mine, theirs)| *mine = mine.wrapping_add(*theirs));
    }
}

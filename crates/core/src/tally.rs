//! Sums over battles. They are integers, so they merge exactly, in any order and across machines.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::experiment::{CounterBlock, CounterId, MetricId, Stop, Study};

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

    /// A value that counts once, as the length of a battle does.
    #[inline]
    pub fn once(value: impl Into<i64>) -> Self {
        Self { value: value.into(), weight: 1 }
    }

    /// Adds more to the same battle's sample, such as one more unit of the kind.
    #[inline]
    pub fn add(&mut self, value: impl Into<i64>, weight: impl Into<i64>) {
        self.value += value.into();
        self.weight += weight.into();
    }
}

/// One battle's sample for each metric of a study. A metric that is not set has [`Sample::NONE`].
#[derive(Clone, Debug)]
pub struct Samples(Vec<Sample>);

impl Index<MetricId> for Samples {
    type Output = Sample;

    #[inline]
    fn index(&self, metric: MetricId) -> &Sample {
        &self.0[metric.0]
    }
}

impl IndexMut<MetricId> for Samples {
    #[inline]
    fn index_mut(&mut self, metric: MetricId) -> &mut Sample {
        &mut self.0[metric.0]
    }
}

/// The sums over one metric's samples that give its mean and its interval.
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

    /// The standard deviation of the samples' values for each unit of weight. It takes two samples to have one.
    pub(crate) fn spread(&self) -> Option<f64> {
        let [value, weight, value_squared, value_weight, weight_squared] =
            [self.value, self.weight, self.value_squared, self.value_weight, self.weight_squared].map(|sum| sum as f64);
        let (mean, samples) = (value / weight, weight * weight / weight_squared);
        let residual = (value_squared - 2.0 * mean * value_weight + mean * mean * weight_squared).max(0.0);
        (samples > 1.0).then(|| (residual / weight_squared * samples / (samples - 1.0)).sqrt())
    }

    fn merge(&mut self, other: &Self) {
        self.value += other.value;
        self.weight += other.weight;
        self.value_squared += other.value_squared;
        self.value_weight += other.value_weight;
        self.weight_squared += other.weight_squared;
    }
}

/// All that is kept of some battles of one study. Index it with a [`CounterId`] or a [`CounterBlock`] for its counters.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub battles: u64,
    /// One for each metric of the study.
    pub sums: Vec<Sums>,
    /// The game's own counts. They wrap around on overflow, so one can hold a signed sum.
    pub counters: Vec<u64>,
    /// Each battle's number and samples, where a paired comparison needs them.
    #[serde(skip)]
    pub rows: Option<Vec<(u64, Vec<Sample>)>>,
    /// A game whose battles can be long looks at this as it plays them.
    #[serde(skip)]
    pub stop: Stop,
}

impl Tally {
    pub fn new(study: &Study) -> Self {
        let sums = vec![Sums::default(); study.metrics.len()];
        Self { battles: 0, sums, counters: vec![0; study.counters], rows: None, stop: Stop::default() }
    }

    pub fn with_rows(study: &Study) -> Self {
        Self { rows: Some(Vec::new()), ..Self::new(study) }
    }

    /// Blank samples for a battle of this study.
    pub fn samples(&self) -> Samples {
        Samples(vec![Sample::NONE; self.sums.len()])
    }

    /// Adds one battle, and leaves `samples` blank for the next.
    #[inline]
    pub fn record(&mut self, battle: u64, samples: &mut Samples) {
        assert!(samples.0.len() == self.sums.len(), "the samples are of another study");
        self.battles += 1;
        if let Some(rows) = &mut self.rows {
            rows.push((battle, samples.0.clone()));
        }
        self.sums.iter_mut().zip(&mut samples.0).for_each(|(sums, sample)| sums.add(std::mem::take(sample)));
    }

    /// Adds a battle that says nothing about any metric.
    #[inline]
    pub fn record_blank(&mut self, battle: u64) {
        self.battles += 1;
        if let Some(rows) = &mut self.rows {
            rows.push((battle, vec![Sample::NONE; self.sums.len()]));
        }
    }

    /// Adds the sums and counters of other battles of the same study.
    pub fn merge(&mut self, other: &Self) {
        let shape = |tally: &Self| (tally.sums.len(), tally.counters.len());
        assert_eq!(shape(self), shape(other), "the tallies are of different studies");
        self.battles += other.battles;
        self.sums.iter_mut().zip(&other.sums).for_each(|(mine, theirs)| mine.merge(theirs));
        self.counters.iter_mut().zip(&other.counters).for_each(|(mine, theirs)| *mine = mine.wrapping_add(*theirs));
    }
}

impl Index<CounterId> for Tally {
    type Output = u64;

    #[inline]
    fn index(&self, counter: CounterId) -> &u64 {
        &self.counters[counter.0]
    }
}

impl IndexMut<CounterId> for Tally {
    #[inline]
    fn index_mut(&mut self, counter: CounterId) -> &mut u64 {
        &mut self.counters[counter.0]
    }
}

impl Index<CounterBlock> for Tally {
    type Output = [u64];

    #[inline]
    fn index(&self, block: CounterBlock) -> &[u64] {
        &self.counters[block.range()]
    }
}

impl IndexMut<CounterBlock> for Tally {
    #[inline]
    fn index_mut(&mut self, block: CounterBlock) -> &mut [u64] {
        &mut self.counters[block.range()]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::{Metric, MetricKind};

    fn study_of_frames() -> (Study, MetricId) {
        let mut study = Study::default();
        let frames = study.add_metric(Metric::new("frames", MetricKind::Amount, ""));
        (study, frames)
    }

    #[test]
    fn a_sample_does_not_carry_over_to_the_next_battle() {
        let (study, frames) = study_of_frames();
        let mut tally = Tally::with_rows(&study);
        let mut samples = tally.samples();
        samples[frames] = Sample::once(7);
        tally.record(0, &mut samples);
        tally.record(1, &mut samples);
        assert_eq!((tally.battles, tally.sums[0].value, tally.sums[0].weight), (2, 7, 1));
        assert_eq!(tally.rows, Some(vec![(0, vec![Sample::once(7)]), (1, vec![Sample::NONE])]));
    }

    #[test]
    fn the_spread_is_the_standard_deviation_of_two_samples_or_more() {
        let mut sums = Sums::default();
        let spreads = [2, 4, 6].map(|value| {
            sums.add(Sample::once(value));
            sums.spread()
        });
        assert_eq!(spreads, [None, Some(2f64.sqrt()), Some(2.0)]);
    }

    #[test]
    #[should_panic(expected = "the samples are of another study")]
    fn samples_of_another_study_hit_an_assertion() {
        Tally::new(&study_of_frames().0).record(0, &mut Tally::new(&Study::default()).samples());
    }
}

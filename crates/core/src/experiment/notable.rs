//! Choosing the battles that a cell of a report plays.

use std::cmp::Reverse;

use serde_json::Value;

use super::{Experiment, MetricId};
use crate::tally::{Sample, Tally};

/// A search gives up after this many battles, however few of them had a bearing on its cell.
const SEARCHED_MAX: usize = 200;

/// The battles behind a cell: those of one study that are in its tally.
#[derive(Clone, Copy, Debug)]
pub struct CellBattles<'a> {
    pub study: usize,
    pub seed: u64,
    pub tally: &'a Tally,
    /// The cell's [`metric`](crate::report::Cell::metric).
    pub metric: Option<MetricId>,
}

/// A battle worth watching, by its number in its study.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NotableBattle {
    pub label: String,
    pub battle: u64,
    /// A study may play each battle in several variants, such as with and without an item. This is the variant's
    /// scenario file, if it is not the one that [`Experiment::battle`] gives.
    pub variant: Option<Value>,
}

impl NotableBattle {
    pub fn new(label: impl Into<String>, battle: u64) -> Self {
        Self { label: label.into(), battle, variant: None }
    }
}

/// Each outcome with its battles, the most common outcome first. Ties keep the order in which they were given.
pub fn group_by_outcome<O: PartialEq, B>(battles: impl IntoIterator<Item = (O, B)>) -> Vec<(O, Vec<B>)> {
    let mut groups: Vec<(O, Vec<B>)> = Vec::new();
    for (outcome, battle) in battles {
        match groups.iter_mut().find(|(other, _)| *other == outcome) {
            Some((_, group)) => group.push(battle),
            None => groups.push((outcome, vec![battle])),
        }
    }
    groups.sort_by_key(|(_, group)| Reverse(group.len()));
    groups
}

/// What makes a battle typical: it ends as most of the tallied battles do, and its score is near their mean.
#[derive(Clone, Copy, Debug)]
pub struct Typical<'a> {
    /// Each side's share of wins. A battle's outcome is the side that won it, or that none did.
    pub wins: &'a [MetricId],
    /// A battle that has no sample of this metric is never chosen.
    pub score: MetricId,
    /// How many battles are compared. More are played only until one has the usual outcome.
    pub compared: usize,
}

impl Typical<'_> {
    /// A typical battle of the cell, and then one with another outcome if the search met one.
    pub fn find(&self, experiment: &(impl Experiment + ?Sized), cell: &CellBattles) -> Vec<NotableBattle> {
        self.find_among(experiment, cell, 0..cell.tally.battles)
    }

    /// The same, for a cell that only the `candidates` have a bearing on.
    pub fn find_among(
        &self,
        experiment: &(impl Experiment + ?Sized),
        cell: &CellBattles,
        candidates: impl Iterator<Item = u64>,
    ) -> Vec<NotableBattle> {
        let sums = cell.tally.sums[self.score.0];
        if sums.weight == 0 {
            return Vec::new();
        }
        let mean = sums.value as f64 / sums.weight as f64;
        let (mut usual, mut unusual) = (Vec::new(), Vec::new());
        for battle in candidates.take(SEARCHED_MAX) {
            let samples = samples_of(experiment, cell, battle);
            let Sample { value, weight } = samples[self.score.0];
            if weight > 0 {
                let winner = self.wins.iter().position(|wins| samples[wins.0].value > 0);
                let found = if self.is_usual(winner, cell.tally) { &mut usual } else { &mut unusual };
                found.push((battle, (value as f64 / weight as f64 - mean).abs()));
            }
            if !usual.is_empty() && usual.len() + unusual.len() >= self.compared {
                break;
            }
        }
        let nearest = |(label, found): (&str, Vec<(u64, f64)>)| {
            found.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(battle, _)| NotableBattle::new(label, battle))
        };
        [("A typical battle", usual), ("A rarer outcome", unusual)].into_iter().filter_map(nearest).collect()
    }

    /// Whether no outcome is more common in the tally than this one.
    fn is_usual(&self, winner: Option<usize>, tally: &Tally) -> bool {
        let Some(first) = self.wins.first() else { return true };
        let wins = Vec::from_iter(self.wins.iter().map(|wins| tally.sums[wins.0].value));
        let draws = tally.sums[first.0].weight - wins.iter().sum::<i128>();
        let own = winner.map_or(draws, |side| wins[side]);
        own >= draws && wins.iter().all(|&other| own >= other)
    }
}

fn samples_of(experiment: &(impl Experiment + ?Sized), cell: &CellBattles, battle: u64) -> Vec<Sample> {
    let mut tally = Tally::with_rows(&experiment.studies()[cell.study]);
    experiment.play(cell.study, cell.seed, battle..battle + 1, &mut tally);
    let (_, samples) = tally.rows.and_then(|mut rows| rows.pop()).expect("a study records each battle that it plays");
    samples
}

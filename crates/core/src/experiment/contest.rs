//! Studies in which sides fight to win: two kinds, or any number of armies.
//!
//! Each side has two metrics: its share of wins, and its *margin*. That is the share of its health that it has left,
//! minus that of the best other side.

use std::collections::BTreeMap;

use super::{Estimate, Measured, Metric, MetricId, MetricKind, Record, Results, Study};
use crate::army;
use crate::tally::{Sample, Samples};

/// How a game describes and records the wins and margins of one sort of study.
#[derive(Clone, Copy, Debug)]
pub struct Contest {
    pub wins_about: &'static str,
    pub margin_about: &'static str,
    /// The whole number that a margin of 1.0 is recorded as.
    pub margin_scale: u64,
    /// Whether a search for a share of wins follows the margin. See [`Metric::steer_by`].
    pub steers_by_margin: bool,
    pub order: MetricOrder,
}

/// The order of a contest's metrics. It shows in the output and in saved tallies, so a game never changes its own.
#[derive(Clone, Copy, Debug)]
pub enum MetricOrder {
    /// The first side's wins and margin, then the second side's, and so on.
    BySide,
    /// The wins of all sides, then their margins.
    WinsFirst,
}

impl Contest {
    /// One side's wins and margin, in these two families. `name` adds the side to a metric's name.
    pub fn metrics(&self, [wins, margin]: [&'static str; 2], name: impl Fn(Metric) -> Metric) -> [Metric; 2] {
        let wins = name(Metric::new(wins, MetricKind::Share, self.wins_about));
        let margin = name(Metric::new(margin, MetricKind::Margin, self.margin_about)).scaled(self.margin_scale);
        [if self.steers_by_margin { wins.steered_by(&margin) } else { wins }, margin]
    }

    /// `army.N` and `army_margin.N`, for the army of this number. Armies count from 1.
    pub fn army_metrics(&self, number: usize) -> [Metric; 2] {
        self.metrics([army::WINS_FAMILY, army::MARGIN_FAMILY], |metric| metric.part(number))
    }

    /// Adds the metrics of this many armies.
    pub fn add_armies(&self, study: &mut Study, armies: usize) -> Vec<SideMetrics> {
        self.add_sides(study, (1..=armies).map(|number| self.army_metrics(number)))
    }

    /// Adds `duel.a.b` and `margin.a.b`, and the same for `b` against `a` unless the two are one kind.
    pub fn add_pair(&self, study: &mut Study, [a, b]: [&str; 2]) -> PairMetrics {
        let sides = [(a, b), (b, a)].into_iter().take(if a == b { 1 } else { 2 });
        let metrics = sides.map(|(own, other)| self.metrics(["duel", "margin"], |metric| metric.between(own, other)));
        let sides = self.add_sides(study, metrics);
        PairMetrics([sides[0], sides[sides.len() - 1]])
    }

    fn add_sides(&self, study: &mut Study, sides: impl Iterator<Item = [Metric; 2]>) -> Vec<SideMetrics> {
        match self.order {
            MetricOrder::BySide => sides.map(|metrics| SideMetrics::add(study, metrics)).collect(),
            MetricOrder::WinsFirst => {
                let halves = Vec::from_iter(sides.map(|[wins, margin]| (study.add_metric(wins), margin)));
                halves
                    .into_iter()
                    .map(|(wins, margin)| SideMetrics { wins, margin: study.add_metric(margin) })
                    .collect()
            }
        }
    }
}

/// The two metrics of one side.
#[derive(Clone, Copy, Debug)]
pub struct SideMetrics {
    pub wins: MetricId,
    pub margin: MetricId,
}

impl SideMetrics {
    /// Adds what [`Contest::metrics`] made to a study.
    pub fn add(study: &mut Study, [wins, margin]: [Metric; 2]) -> Self {
        Self { wins: study.add_metric(wins), margin: study.add_metric(margin) }
    }

    #[inline]
    pub fn set(self, samples: &mut Samples, won: bool, margin: i64) {
        samples[self.wins] = Sample::once(won);
        samples[self.margin] = Sample::once(margin);
    }

    /// Sets the samples of all sides, from the health that each has left, in the scale of the margins.
    #[inline]
    pub fn set_all(sides: &[Self], samples: &mut Samples, winner: Option<usize>, left: &[i64]) {
        assert_eq!(sides.len(), left.len(), "each side of the battle has its metrics");
        let (best, second) =
            left.iter().fold((0, 0), |(best, second), &own| (own.max(best), own.min(best).max(second)));
        for (index, (side, &own)) in sides.iter().zip(left).enumerate() {
            side.set(samples, winner == Some(index), own - if own == best { second } else { best });
        }
    }

    /// Its share of wins and its margin.
    pub fn estimates(self, measured: &Measured) -> [Option<Estimate>; 2] {
        [self.wins, self.margin].map(|metric| measured.estimate(metric))
    }
}

/// The metrics of two kinds that fight each other. If a kind fights itself, both sides have the same metrics.
#[derive(Clone, Copy, Debug)]
pub struct PairMetrics(pub [SideMetrics; 2]);

impl PairMetrics {
    pub fn wins(self) -> [MetricId; 2] {
        self.0.map(|side| side.wins)
    }

    /// `margin` is the first side's. A kind that fights itself is recorded as the first side.
    #[inline]
    pub fn set(self, samples: &mut Samples, won: [bool; 2], margin: i64) {
        self.0[1].set(samples, won[1], -margin);
        self.0[0].set(samples, won[0], margin);
    }
}

/// Finds the study of any two kinds, and reads its results from either side. Kinds have whatever numbers the game
/// gives them.
#[derive(Clone, Debug, Default)]
pub struct PairStudies(BTreeMap<[usize; 2], (usize, PairMetrics)>);

impl PairStudies {
    /// Notes which study plays `a` against `b`. The lower number comes first.
    pub fn insert(&mut self, [a, b]: [usize; 2], study: usize, metrics: PairMetrics) {
        assert!(a <= b, "the pair {a}, {b} is out of order");
        self.0.insert([a, b], (study, metrics));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each pair with its study, in order.
    pub fn iter(&self) -> impl Iterator<Item = ([usize; 2], usize)> {
        self.0.iter().map(|(&pair, &(study, _))| (pair, study))
    }

    /// The study of the two, and the metrics of `a` in it.
    fn side(&self, a: usize, b: usize) -> Option<(usize, SideMetrics)> {
        let &(study, metrics) = self.0.get(&[a.min(b), a.max(b)])?;
        Some((study, metrics.0[usize::from(a > b)]))
    }

    pub fn study(&self, a: usize, b: usize) -> Option<usize> {
        self.side(a, b).map(|(study, _)| study)
    }

    /// The share of their battles that `a` wins.
    pub fn wins(&self, results: &Results, a: usize, b: usize) -> Option<Estimate> {
        self.side(a, b).and_then(|(study, side)| results.studies[study].estimate(side.wins))
    }

    /// The wins and losses of `a` against `b`.
    pub fn record(&self, results: &Results, a: usize, b: usize) -> Option<Record> {
        Record::of(self.wins(results, a, b), self.wins(results, b, a))
    }

    /// The margin of `a` over `b`.
    pub fn margin(&self, results: &Results, a: usize, b: usize) -> Option<Estimate> {
        self.side(a, b).and_then(|(study, side)| results.studies[study].estimate(side.margin))
    }

    /// How many battles the two played.
    pub fn battles(&self, results: &Results, a: usize, b: usize) -> u64 {
        self.study(a, b).map_or(0, |study| results.studies[study].battles())
    }

    /// How many battles of two different kinds were won by `a`, by `b`, and by neither.
    pub fn outcomes(&self, results: &Results, a: usize, b: usize) -> [u64; 3] {
        let wins = |a, b| self.side(a, b).map_or(0, |(study, side)| results.studies[study].count(side.wins));
        [wins(a, b), wins(b, a), self.battles(results, a, b) - wins(a, b) - wins(b, a)]
    }
}

/// A symmetric contest: `gains[a][b]` is the share of their battles that `a` wins, minus the share that `b` wins.
#[derive(Clone, Debug, PartialEq)]
pub struct Payoffs {
    pub names: Vec<String>,
    pub gains: Vec<Vec<Estimate>>,
    /// Who is missing from `names` although the rules have them, and why: `destroyer, which annihilates`.
    pub left_out: Option<String>,
}

impl Payoffs {
    /// `record` takes two different indices into `names`. There are no payoffs unless it has a value for every pair.
    pub fn new(names: Vec<String>, record: impl Fn(usize, usize) -> Option<Record>) -> Option<Self> {
        let gain = |a, b| if a == b { Some(Estimate::exact(0.0)) } else { record(a, b).map(Record::gain) };
        let row = |a| (0..names.len()).map(|b| gain(a, b)).collect();
        let gains = (0..names.len()).map(row).collect::<Option<_>>()?;
        Some(Self { names, gains, left_out: None })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tally::Tally;

    fn contest(order: MetricOrder) -> Contest {
        Contest { wins_about: "", margin_about: "", margin_scale: 100, steers_by_margin: true, order }
    }

    /// Each metric's name, with its value in one battle.
    fn recorded(study: &Study, set: impl Fn(&mut Samples)) -> Vec<(&str, i128)> {
        let mut tally = Tally::new(study);
        let mut samples = tally.samples();
        set(&mut samples);
        tally.record(0, &mut samples);
        study.metrics.iter().zip(&tally.sums).map(|(metric, sums)| (&*metric.name, sums.value)).collect()
    }

    #[test]
    fn an_army_is_held_against_the_best_of_the_others() {
        let mut study = Study::default();
        let armies = contest(MetricOrder::WinsFirst).add_armies(&mut study, 3);
        let values = recorded(&study, |samples| SideMetrics::set_all(&armies, samples, Some(1), &[10, 70, 30]));
        assert_eq!(values[..3], [("army.1", 0), ("army.2", 1), ("army.3", 0)]);
        assert_eq!(values[3..], [("army_margin.1", -60), ("army_margin.2", 40), ("army_margin.3", -40)]);
    }

    #[test]
    fn a_kind_against_itself_is_recorded_once_as_the_first_side() {
        let mut study = Study::default();
        let pair = contest(MetricOrder::BySide).add_pair(&mut study, ["imp", "imp"]);
        let values = recorded(&study, |samples| pair.set(samples, [true, false], 25));
        assert_eq!(values, [("duel.imp.imp", 1), ("margin.imp.imp", 25)]);
    }
}

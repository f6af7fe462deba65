//! Whether the winner of a pair changes with the size of the armies.

use sandtable_core::document;
use sandtable_core::experiment::{Measured, Results};

use super::studies::pair;
use super::{Experiment, Round};

/// The shares of the budget that are tried.
pub(super) const SCALES: [f64; 2] = [0.25, 3.0];
/// A winner is named only if the interval of its wins is above a half, which takes 15 of these.
pub(super) const BATTLES: u64 = 20;
/// A pair that is won by a wider margin than this is not tried.
const WIDEST_MARGIN: f64 = 0.7;
/// Nor is one with more units than this at the budget, whose larger battles would take most of the run.
const MAX_UNITS: f64 = 150.0;
const MAX_PAIRS: usize = 150;

/// A pair whose winner at another size is the loser at the budget, or at the third size.
pub(super) struct Reversal {
    /// The item that wins with small armies, and the one that wins with large ones.
    pub items: [usize; 2],
    /// The shares of the budget at which each does.
    pub scales: [f64; 2],
}

/// The side that surely wins more than half of a pair's battles.
pub(super) fn winner(measured: &Measured) -> Option<usize> {
    pair::WINS.iter().position(|&metric| {
        measured.estimates.get(metric).and_then(|(_, wins)| *wins).is_some_and(|wins| wins.low > 0.5)
    })
}

/// The closest pairs in which each kind can hurt the other.
pub(super) fn pairs_to_try(experiment: &Experiment, results: &Results) -> Vec<[usize; 2]> {
    let (shop, rules) = (&experiment.shop, &experiment.scenario.rules);
    let items = if experiment.has_pairs() { shop.kinds.len() } else { 0 };
    let mut pairs = Vec::new();
    for (a, b) in (0..items).flat_map(|a| (a + 1..items).map(move |b| (a, b))) {
        let margin = results.studies[experiment.pair_place(a, b).0].estimates[pair::MARGINS[0]].1;
        let is_mutual = rules.can_harm(shop.kinds[a], shop.kinds[b]) && rules.can_harm(shop.kinds[b], shop.kinds[a]);
        let is_tried = is_mutual && shop.count(a) + shop.count(b) <= MAX_UNITS;
        pairs.extend(
            margin
                .filter(|margin| is_tried && margin.mean.abs() < WIDEST_MARGIN)
                .map(|margin| (margin.mean.abs(), [a, b])),
        );
    }
    pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().map(|(_, items)| items).take(MAX_PAIRS).collect()
}

/// How many pairs were tried, and those whose winner changes.
pub(super) fn reversals(experiment: &Experiment, results: &Results) -> (usize, Vec<Reversal>) {
    let Some(round) = results.rounds.first() else { return (0, Vec::new()) };
    let Ok(Round::Sizes(pairs)) = document::typed(&round.plan) else { return (0, Vec::new()) };
    let reversal = |(&[a, b], others): (&[usize; 2], &[Measured])| {
        let at_budget = &results.studies[experiment.pair_place(a, b).0];
        let sizes = [(SCALES[0], &others[0]), (1.0, at_budget), (SCALES[1], &others[1])];
        // With less than one unit, a side often has nobody at all.
        let is_fielded = |scale: f64| experiment.shop.pair_counts([a, b], scale).iter().all(|&count| count >= 1.0);
        let winners = sizes.into_iter().filter(|(scale, _)| is_fielded(*scale));
        let winners = Vec::from_iter(winners.filter_map(|(scale, measured)| Some((scale, [a, b][winner(measured)?]))));
        let [small, large] = *winners.array_windows().find(|[small, large]| small.1 != large.1)?;
        Some(Reversal { items: [small.1, large.1], scales: [small.0, large.0] })
    };
    (pairs.len(), pairs.iter().zip(round.studies.chunks(SCALES.len())).filter_map(reversal).collect())
}

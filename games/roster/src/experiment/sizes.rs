//! Whether the winner of a pair changes with the size of the armies.

use sandtable_core::Sort;
use sandtable_core::document;
use sandtable_core::experiment::{Estimate, Measured, Results, Verdict};

use super::studies::{Experiment, Round, SIZE_SCALES};

/// A pair that is won by a wider margin than this is not tried.
const WIDEST_MARGIN: f64 = 0.7;
/// Nor is one with more units than this at the budget, whose larger battles would take most of the run.
const MAX_UNITS: f64 = 150.0;
const MAX_PAIRS: usize = 150;

/// A pair that one kind wins with smaller armies, and the other with larger ones.
pub(super) struct Reversal {
    /// The item that wins with small armies, and the one that wins with large ones.
    pub items: [usize; 2],
    /// The multiples of the budget at which each wins.
    pub scales: [f64; 2],
}

/// Given each side's share of wins, the side whose whole interval lies above a half.
fn winner(wins: [Option<Estimate>; 2]) -> Option<usize> {
    wins.iter().position(|wins| wins.is_some_and(|wins| Verdict::against(wins, 0.5) == Verdict::Above))
}

/// The closest pairs in which each kind can hurt the other.
pub(super) fn pairs_to_try(experiment: &Experiment, results: &Results) -> Vec<[usize; 2]> {
    let (shop, rules) = (&experiment.shop, &experiment.scenario.rules);
    let items = if experiment.has_pairs() { shop.kinds.len() } else { 0 };
    let mut pairs = Vec::new();
    for (a, b) in (0..items).flat_map(|a| (a + 1..items).map(move |b| (a, b))) {
        let margin = experiment.pairs.margin(results, a, b);
        let is_mutual = rules.can_harm(shop.kinds[a], shop.kinds[b]) && rules.can_harm(shop.kinds[b], shop.kinds[a]);
        let is_tried = is_mutual && shop.count(a) + shop.count(b) <= MAX_UNITS;
        pairs.extend(
            margin
                .filter(|margin| is_tried && margin.mean.abs() < WIDEST_MARGIN)
                .map(|margin| (margin.mean.abs(), [a, b])),
        );
    }
    pairs.order_by(|a, b| a.0.total_cmp(&b.0));
    pairs.into_iter().map(|(_, items)| items).take(MAX_PAIRS).collect()
}

/// How many pairs were tried, and those whose winner changes.
pub(super) fn reversals(experiment: &Experiment, results: &Results) -> (usize, Vec<Reversal>) {
    let Some(round) = results.rounds.first() else { return (0, Vec::new()) };
    let Ok(Round::Sizes(pairs)) = document::typed(&round.plan) else { return (0, Vec::new()) };
    let reversal = |(&[a, b], others): (&[usize; 2], &[Measured])| {
        let studies = experiment.size_studies([a, b]);
        let [small, large] = [0, 1].map(|size| {
            let (_, pair) = &studies[size];
            (pair.scale, pair.metrics.0.map(|side| others[size].estimate(side.wins)))
        });
        let at_budget = [experiment.pairs.wins(results, a, b), experiment.pairs.wins(results, b, a)];
        let sizes = [small, (1.0, at_budget), large];
        // With less than one unit, a side often has nobody at all.
        let is_fielded = |scale: f64| experiment.shop.pair_counts([a, b], scale).iter().all(|&count| count >= 1.0);
        let winners = sizes.into_iter().filter(|(scale, _)| is_fielded(*scale));
        let winners = Vec::from_iter(winners.filter_map(|(scale, wins)| Some((scale, [a, b][winner(wins)?]))));
        let [small, large] = *winners.array_windows().find(|[small, large]| small.1 != large.1)?;
        Some(Reversal { items: [small.1, large.1], scales: [small.0, large.0] })
    };
    (pairs.len(), pairs.iter().zip(round.studies.chunks(SIZE_SCALES.len())).filter_map(reversal).collect())
}

//! The equal-cost pairs: who beats whom, and why.

use sandtable_core::Sort;
use sandtable_core::experiment::{Estimate, MetricKind, Ranking, Record, Results, Verdict};
use sandtable_core::report::{Cell, Section, Shade, counted_each, format_value, thousands};
use serde_json::{Value, json};

use super::Matrix;
use super::kills::Kill;
use crate::experiment::studies::Experiment;
use crate::phrases::rounded;

/// The results of the pairs. Its methods name a kind by its item, which is its index in the experiment's shop.
pub(super) struct Pairs<'a> {
    pub experiment: &'a Experiment,
    pub results: &'a Results,
}

impl Pairs<'_> {
    /// The items that were played against each other.
    pub(super) fn items(&self) -> std::ops::Range<usize> {
        0..if self.experiment.has_pairs() { self.experiment.shop.kinds.len() } else { 0 }
    }

    pub(super) fn label(&self, item: usize) -> &str {
        self.experiment.scenario.label(self.experiment.shop.kinds[item])
    }

    fn wins(&self, a: usize, b: usize) -> Option<Estimate> {
        self.experiment.pairs.wins(self.results, a, b)
    }

    fn margin(&self, a: usize, b: usize) -> f64 {
        self.experiment.pairs.margin(self.results, a, b).map_or(0.0, |margin| margin.mean)
    }

    pub(super) fn battles(&self, a: usize, b: usize) -> u64 {
        self.experiment.pairs.battles(self.results, a, b)
    }

    pub(super) fn record(&self, a: usize, b: usize) -> Option<Record> {
        self.experiment.pairs.record(self.results, a, b).filter(|_| a != b)
    }

    /// The share of battles that neither wins.
    fn draws(&self, a: usize, b: usize) -> Option<f64> {
        self.record(a, b).map(Record::draws)
    }

    /// Whether the intervals show that `a` wins more often than `b`.
    pub(super) fn beats(&self, a: usize, b: usize) -> bool {
        self.record(a, b).is_some_and(|record| record.verdict() == Verdict::Above)
    }

    /// The counter of an item that has the widest margin, followed by those whose margin may be as wide.
    pub(super) fn best_counters(&self, item: usize) -> Vec<usize> {
        let margin = |counter| Some((counter, self.experiment.pairs.margin(self.results, counter, item)?));
        let ranking = Ranking::from_iter(self.counters(item).into_iter().filter_map(margin));
        ranking.best().into_iter().map(|&(counter, _)| counter).collect()
    }

    /// The items that beat an item, the one with the widest margin first.
    pub(super) fn counters(&self, item: usize) -> Vec<usize> {
        let mut counters = Vec::from_iter(self.items().filter(|&other| self.beats(other, item)));
        counters.order_by(|&a, &b| self.margin(b, item).total_cmp(&self.margin(a, item)));
        counters
    }

    fn kill(&self, a: usize, b: usize) -> Option<Kill> {
        let Experiment { scenario, shop, .. } = self.experiment;
        Kill::of(&scenario.rules, 0, shop.kinds[a], shop.kinds[b])
    }

    /// The mean sizes of the two armies: `45 against 20`.
    pub(super) fn sizes(&self, a: usize, b: usize, scale: f64) -> String {
        self.experiment.shop.pair_counts([a, b], scale).map(rounded).join(" against ")
    }

    /// What decides a pair, said of `a`: `kills in 5 hits, dies in 6, and fields 45 against 20`.
    pub(super) fn why(&self, a: usize, b: usize) -> String {
        let mut reasons = Vec::new();
        let Experiment { scenario, shop, .. } = self.experiment;
        let can_harm = |a: usize, b: usize| scenario.rules.can_harm(shop.kinds[a], shop.kinds[b]);
        match (self.kill(a, b), self.kill(b, a)) {
            // A damage that reads `now` may be 0 against a fresh target, and more later.
            (None, _) if can_harm(a, b) => reasons.push("hurts it only as the battle goes on".into()),
            (None, None) if can_harm(b, a) => return "cannot hurt it".into(),
            (Some(kill), None) if can_harm(b, a) => reasons.push(format!("kills in {}", kill.hits_in_words())),
            (None, None) => return "neither can hurt the other".into(),
            (None, Some(_)) => return "cannot hurt it".into(),
            (Some(kill), None) => return format!("kills in {} and cannot be hurt back", kill.hits_in_words()),
            (Some(kill), Some(death)) => {
                reasons.push(format!("kills in {}, dies in {}", kill.hits_in_words(), death.hits_in_words()));
                // Hits alone would mislead where the one that needs more of them is the quicker.
                if kill.hits >= death.hits && kill.seconds < 0.8 * death.seconds {
                    reasons.push("strikes faster".into());
                }
                if scenario.rules.has_field() && kill.range >= death.range + 1.0 {
                    reasons.push(format!("has range {} against {}", rounded(kill.range), rounded(death.range)));
                }
                reasons.extend(kill.splashes.then(|| "hits several at once".into()));
            }
        }
        format!("{}, and the budget buys {}", reasons.join(", "), self.sizes(a, b, 1.0))
    }

    fn cell(&self, a: usize, b: usize) -> Cell {
        let (Some(wins), Some(draws)) = (self.wins(a, b), self.draws(a, b)) else {
            return Cell::text(if a == b { "" } else { "-" });
        };
        let mut text = percent(wins.mean);
        if draws >= 0.005 {
            text += &format!(" ({})", percent(draws));
        }
        let (winner, loser) = if self.margin(a, b) >= 0.0 { (a, b) } else { (b, a) };
        let close = if self.beats(a, b) || self.beats(b, a) || draws == 1.0 { "" } else { " Too close to call." };
        let detail = format!(
            "{} wins {} of {} battles against {}, and {} have no winner.{close} {}: {}.",
            self.label(a),
            Cell::interval(MetricKind::Share, Some(wins)).text,
            thousands(self.battles(a, b)),
            self.label(b),
            format_value(MetricKind::Share, draws),
            self.label(winner),
            self.why(winner, loser),
        );
        let shade = Some(Shade::Balance(2.0 * wins.mean + draws - 1.0));
        Cell {
            shade,
            detail,
            study: self.experiment.pairs.study(a, b),
            ..Cell::measured(MetricKind::Share, wins, text)
        }
    }

    pub(super) fn sections(&self) -> Vec<Section> {
        let row = |a: usize| {
            let count = self.experiment.shop.count(a);
            [Cell::number(count, rounded(count))].into_iter().chain(self.items().map(|b| self.cell(a, b))).collect()
        };
        let contests = || self.items().flat_map(|a| (0..a).map(move |b| (a, b)));
        if contests().next().is_none() {
            return Vec::new();
        }
        let battles = counted_each(contests().map(|(a, b)| self.battles(a, b)), "battle");
        let has_draws = contests().any(|(a, b)| self.draws(a, b).is_some_and(|draws| draws >= 0.005));
        let draws = if has_draws {
            "The share of battles with no winner is in brackets."
        } else {
            "Under 0.5% of any pair's battles have no winner."
        };
        let matrix = Matrix {
            title: "Who beats whom at equal cost",
            note: format!(
                "How often an army of the row's kind beats an army of the column's kind, in {battles} for each \
                 pair. \"army\" is the average number of units that the budget buys. {draws}"
            ),
            extra_columns: vec!["army".into()],
            names: self.items().map(|item| self.label(item).to_owned()).collect(),
            rows: self.items().map(row).collect(),
        };
        matrix.sections()
    }

    /// Each ordered pair of the kinds that were asked for. One with no cost has its hits to kill, and no armies.
    pub(super) fn json(&self) -> Value {
        let Experiment { scenario, shop, kinds, .. } = self.experiment;
        let kinds = if self.experiment.has_pairs() { &kinds[..] } else { &[] };
        let pair = |(a, b): (usize, usize)| {
            let items = shop.kinds.binary_search(&a).ok().zip(shop.kinds.binary_search(&b).ok());
            let counts = items.map(|(a, b)| shop.pair_counts([a, b], 1.0));
            let kill = Kill::of(&scenario.rules, 0, a, b);
            json!({
                "a": scenario.rules.kinds()[a],
                "b": scenario.rules.kinds()[b],
                "a_count": counts.map(|counts| counts[0]),
                "b_count": counts.map(|counts| counts[1]),
                "hits_to_kill": kill.map(|kill| kill.hits),
                "seconds_to_kill": kill.map(|kill| kill.seconds),
                "battles": items.map(|(a, b)| self.battles(a, b)),
                "draws": items.and_then(|(a, b)| self.draws(a, b)),
            })
        };
        kinds.iter().flat_map(|&a| kinds.iter().map(move |&b| (a, b))).map(pair).collect()
    }
}

/// In whole per cent. A share that is nearly all or nothing never reads as exactly so.
fn percent(share: f64) -> String {
    match share {
        0.0 | 1.0 => format!("{:.0}%", share * 100.0),
        ..0.005 => "<1%".into(),
        0.995.. => ">99%".into(),
        _ => format!("{:.0}%", share * 100.0),
    }
}

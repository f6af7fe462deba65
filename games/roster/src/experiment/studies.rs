//! The roster's studies: which battles each plays, and what it measures of them.

use sandtable_core::experiment::{Metric, MetricKind, Study};
use sandtable_core::random::{Stream, battle_seed, mix};
use sandtable_core::tally::{Sample, Tally};

use super::prices::PriceRound;
use super::shop::{Purchase, QUARTERS, whole_units};
use super::{Experiment, Shop};
use crate::engine::{Battle, End, Lineup, Outcome};

/// Shares, costs and seconds are recorded in these parts.
const SHARE_PARTS: u64 = 1_000_000;
const MILLISECONDS: u64 = 1000;

/// The places of a pair's metrics. A mirror match has only the first two.
pub(super) mod pair {
    pub(in crate::experiment) const WINS: [usize; 2] = [0, 2];
    pub(in crate::experiment) const MARGINS: [usize; 2] = [1, 3];
}

#[derive(Clone, Debug)]
pub(super) enum StudyKind {
    /// Two items of the shop at equal cost, at `scale` times the budget. They take turns at being army 1.
    Pair {
        items: [usize; 2],
        scale: f64,
    },
    /// Random mixed armies against each other.
    Worth,
    Prices(Box<(PriceRound, Shop)>),
    Armies(Box<[Lineup; 2]>),
}

/// One battle of a study, before it is played.
pub(super) struct Fight {
    pub armies: [Lineup; 2],
    pub seed: u64,
    /// The army that the study's first side plays as.
    pub first: usize,
    /// What mixed armies spent their budgets on.
    purchases: Option<[[Purchase; QUARTERS]; 2]>,
}

/// A rough cost of one battle with this many units in all, in microseconds. It only sizes studies and their pieces.
pub(super) fn battle_microseconds(units: f64) -> f64 {
    2.0 + units + 0.02 * units * units
}

fn study(name: String, battles: u64, units: f64, metrics: Vec<Metric>) -> Study {
    const PIECE_MICROSECONDS: f64 = 20_000.0;
    let batch = ((PIECE_MICROSECONDS / battle_microseconds(units)) as u64).clamp(1, 1000);
    Study { name, battles, batch, metrics, ..Study::default() }
}

fn share(value: f64) -> Sample {
    Sample::once(libm::round(value * SHARE_PARTS as f64) as i64)
}

impl Experiment {
    pub(super) fn name(&self, item: usize) -> &str {
        &self.scenario.rules.kinds()[self.shop.kinds[item]]
    }

    pub(super) fn pair_study(&self, items: [usize; 2], scale: f64, battles: u64) -> (StudyKind, Study) {
        let [a, b] = items.map(|item| self.name(item));
        let metrics = |(a, b): (&str, &str)| {
            let margin = format!("margin.{a}.{b}");
            let wins = Metric::new(
                format!("duel.{a}.{b}"),
                MetricKind::Share,
                "The first kind's share of wins over the second, at equal cost",
            );
            let about = "The first kind's share of hit points left, minus the second's, at equal cost";
            [
                Metric { steer_by: Some(margin.clone()), ..wins.of(a) },
                Metric::new(margin, MetricKind::Margin, about).of(a).scaled(SHARE_PARTS),
            ]
        };
        let metrics = [(a, b), (b, a)].into_iter().take(if a == b { 1 } else { 2 }).flat_map(metrics).collect();
        let name = if scale == 1.0 { format!("{a} v {b}") } else { format!("{a} v {b} at {scale} budgets") };
        let units = self.shop.pair_counts(items, scale).iter().sum();
        (StudyKind::Pair { items, scale }, study(name, battles, units, metrics))
    }

    pub(super) fn worth_study(&self, battles: u64) -> (StudyKind, Study) {
        let about = "The margin of a random mixed army that spends a quarter of its budget on this kind, against another random mixed army";
        let worth = |item| {
            Metric::new(format!("worth.{}", self.name(item)), MetricKind::Margin, about)
                .of(self.name(item))
                .scaled(SHARE_PARTS)
        };
        let metrics = (0..self.shop.kinds.len()).map(worth).collect();
        (StudyKind::Worth, study("worth".into(), battles, mixed_units(&self.shop), metrics))
    }

    pub(super) fn price_study(&self, round: PriceRound) -> (StudyKind, Study) {
        let shop = round.shop(&self.shop);
        let study = study(format!("prices {}", round.number), round.battles, mixed_units(&shop), Vec::new());
        let counters = PriceRound::counters(&shop);
        (StudyKind::Prices(Box::new((round, shop))), Study { counters, ..study })
    }

    /// Its counters are the units lost by each entry of the two armies.
    pub(super) fn army_study(&self, armies: [Lineup; 2], battles: Option<u64>) -> (StudyKind, Study) {
        const DEFAULT_MICROSECONDS: f64 = 1e6;
        let of_army = |army: usize| {
            let (name, subject) = (|stem: &str| format!("{stem}.{army}"), format!("army {army}"));
            let wins = Metric::new(name("army"), MetricKind::Share, "This army's share of wins");
            [
                Metric { steer_by: Some(name("army_margin")), ..wins },
                Metric::new(name("army_margin"), MetricKind::Margin, "Its share of hit points left, minus the other's")
                    .scaled(SHARE_PARTS),
                Metric::new(name("army_hp"), MetricKind::Share, "Its share of full hit points left")
                    .scaled(SHARE_PARTS),
                Metric::new(name("army_lost"), MetricKind::Amount, "The units that it loses"),
                Metric::new(name("army_cost_lost"), MetricKind::Amount, "The cost of the units that it loses")
                    .scaled(self.cost_parts),
            ]
            .map(|metric| metric.of(&subject))
        };
        let overall = [
            Metric::new("draws", MetricKind::Share, "The share of battles in which both armies fall"),
            Metric::new(
                "stalemates",
                MetricKind::Share,
                "The share of battles in which both stand at the end, the time limit included",
            ),
            Metric::new("seconds", MetricKind::Amount, "How long a battle lasts").scaled(MILLISECONDS),
        ];
        let metrics = [1, 2].into_iter().flat_map(of_army).chain(overall).collect();
        let units = armies.iter().flatten().map(|(_, count)| f64::from(*count)).sum();
        let usual = [10_000, 5000, 2000, 1000, 500, 200, 100, 50].into_iter();
        let affordable = usual.filter(|&count| count as f64 * battle_microseconds(units) <= DEFAULT_MICROSECONDS).max();
        let study = study("armies".into(), battles.or(affordable).unwrap_or(20), units, metrics);
        let counters = armies[0].len() + armies[1].len();
        (StudyKind::Armies(Box::new(armies)), Study { counters, ..study })
    }

    pub(super) fn fight(&self, kind: &StudyKind, seed: u64, battle: u64) -> Fight {
        // Each round of the price search meets battles of its own.
        let seed = if let StudyKind::Prices(plan) = kind {
            mix(seed).wrapping_add(u64::from(plan.0.number) + 1)
        } else {
            seed
        };
        let seed = battle_seed(seed, battle);
        let mut stream = Stream::new(seed, "armies");
        let shop = match kind {
            StudyKind::Armies(armies) => return Fight { armies: (**armies).clone(), seed, first: 0, purchases: None },
            StudyKind::Pair { items, scale } => {
                let counts = self.shop.pair_counts(*items, *scale).map(|count| whole_units(count, &mut stream));
                let first = (battle % 2) as usize;
                let armies = [first, 1 - first].map(|side| vec![(self.shop.kinds[items[side]], counts[side])]);
                return Fight { armies, seed, first, purchases: None };
            }
            StudyKind::Worth => &self.shop,
            StudyKind::Prices(plan) => &plan.1,
        };
        let purchases = shop.mixed_armies(&mut stream);
        Fight { armies: purchases.each_ref().map(|army| shop.lineup(army)), seed, first: 0, purchases: Some(purchases) }
    }

    pub(super) fn play_fight(&self, fight: &Fight) -> (Battle, Outcome) {
        let mut battle = Battle::new(&self.scenario.rules, fight.armies.each_ref(), fight.seed, self.search);
        let outcome = battle.play_out();
        (battle, outcome)
    }

    pub(super) fn record(&self, kind: &StudyKind, number: u64, fight: &Fight, tally: &mut Tally) {
        let (battle, outcome) = self.play_fight(fight);
        let samples = match (kind, &fight.purchases) {
            (StudyKind::Pair { items, .. }, _) => self.pair_samples(*items, fight.first, &outcome),
            (StudyKind::Armies(_), _) => {
                tally.counters.iter_mut().zip(battle.losses()).for_each(|(counter, lost)| *counter += u64::from(lost));
                self.army_samples(&outcome)
            }
            (StudyKind::Prices(plan), Some(purchases)) => {
                plan.0.record(purchases, outcome.margin(0), battle.actions(), &mut tally.counters);
                Vec::new()
            }
            (_, purchases) => {
                // One battle speaks for each quarter of both armies.
                let mut samples = vec![Sample::NONE; self.shop.kinds.len()];
                for (army, quarters) in purchases.iter().flatten().enumerate() {
                    for Purchase { item, .. } in quarters {
                        samples[*item].value += share(outcome.margin(army)).value;
                        samples[*item].weight += 1;
                    }
                }
                samples
            }
        };
        tally.record(number, &samples);
    }

    fn pair_samples(&self, items: [usize; 2], first: usize, outcome: &Outcome) -> Vec<Sample> {
        let (rules, [a, b]) = (&self.scenario.rules, items.map(|item| self.shop.kinds[item]));
        let is_contest = rules.can_harm(a, b) || rules.can_harm(b, a);
        let samples = |army: usize| {
            [if is_contest { Sample::once(outcome.is_won_by(army)) } else { Sample::NONE }, share(outcome.margin(army))]
        };
        [first, 1 - first].into_iter().take(if a == b { 1 } else { 2 }).flat_map(samples).collect()
    }

    fn army_samples(&self, outcome: &Outcome) -> Vec<Sample> {
        const LARGEST_SAMPLE: f64 = (1u64 << 40) as f64;
        let of_army = |army: usize| {
            let standing = outcome.armies[army];
            let cost = libm::round(standing.cost_lost * self.cost_parts as f64).min(LARGEST_SAMPLE) as i64;
            let wins = Sample::once(outcome.is_won_by(army));
            [wins, share(outcome.margin(army)), share(standing.hp), Sample::once(standing.lost), Sample::once(cost)]
        };
        let overall = [
            Sample::once(outcome.end == Some(End::Draw)),
            Sample::once(matches!(outcome.end, Some(End::Stalemate | End::Limit))),
            Sample::once(outcome.milliseconds),
        ];
        [0, 1].into_iter().flat_map(of_army).chain(overall).collect()
    }
}

/// The mean number of units in a battle of two random mixed armies.
pub(super) fn mixed_units(shop: &Shop) -> f64 {
    let counts = (0..shop.kinds.len()).map(|item| shop.count(item).min(shop.room as f64));
    2.0 * counts.sum::<f64>() / shop.items().max(1) as f64
}

//! The roster's studies: which there are, how large, and what they measure.

use std::sync::OnceLock;

use sandtable_core::experiment::{
    Capabilities, Contest, CounterBlock, ExperimentOptions, Metric, MetricId, MetricKind, MetricOrder, PairMetrics,
    PairStudies, Purpose, SideMetrics, Study, Support,
};
use sandtable_core::hash::StateHasher;
use sandtable_core::{Diagnostic, army, document, names};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::price_round::{PriceCounters, PriceRound};
use super::shop::{QUARTERS, Shop};
use crate::engine::Lineup;
use crate::file::File;
use crate::phrases::rounded;
use crate::{Scenario, Search};

const CAPABILITIES: Capabilities =
    Capabilities { units: Support::Instead("set `budget` to size its armies"), ..Capabilities::all("a roster") };
/// The number of pairs grows as the square of the kinds, so with more kinds than this no pairs are played.
pub(super) const MAX_PAIRED_KINDS: usize = 300;
/// The battles of a pair where every pair gets the same number, as in a sweep.
pub(super) const PAIR_BATTLES: u64 = 200;
/// Enough battles to see that a pair is lopsided.
const FIRST_PAIR_BATTLES: u64 = 40;
/// Battles with more units than this are slow, so `matchups` plays fewer of them.
pub(super) const CROWD: f64 = 400.0;
/// If one kind wins every battle of a pair, this many are enough to call it the winner.
const FEWEST_PAIR_BATTLES: u64 = 10;
/// The multiples of the budget at which close pairs are played again.
pub(super) const SIZE_SCALES: [f64; 2] = [0.25, 3.0];
/// The battles at each of those sizes. A kind must win 15 of them for the interval of its wins to lie above a half.
pub(super) const SIZE_BATTLES: u64 = 20;
/// What a share of 1 is recorded as.
pub(super) const SHARE_PARTS: u64 = 1_000_000;
const MILLISECONDS: u64 = 1000;

const PAIRS: Contest = Contest {
    wins_about: "The first kind's share of wins against the second, at equal cost",
    margin_about: "The share of its hit points that the first kind has left, minus the share that the second has, at \
                   equal cost",
    margin_scale: SHARE_PARTS,
    steers_by_margin: true,
    order: MetricOrder::BySide,
};
const ARMIES: Contest = Contest {
    wins_about: "The army's share of wins",
    margin_about: "The share of its hit points that the army has left, minus the share that the other has",
    ..PAIRS
};

pub(crate) struct Experiment {
    pub(super) scenario: Scenario,
    pub(super) search: Search,
    /// The kinds that are studied at equal cost, with their present prices.
    pub(super) shop: Shop,
    /// The kinds that were asked for, including those that have no cost.
    pub(super) kinds: Vec<usize>,
    /// The item that is in training. The study of worth then plays only the battles that it is in.
    pub(super) trainee: Option<usize>,
    /// How many battles the user asked for.
    pub(super) battles: Option<u64>,
    /// Whether a pair is played until its interval is narrow, so that close pairs get more battles.
    pub(super) is_adaptive: bool,
    /// Costs are recorded in thousandths, unless they are so large that a sample would not fit in 40 bits.
    pub(super) cost_parts: u64,
    /// A hash of all but the stats, and one of each kind's stats. They are for the keys of the lab's cache.
    hashes: OnceLock<(u64, Vec<u64>)>,
    /// The studies of the shop's items against each other, at the whole budget.
    pub(super) pairs: PairStudies,
    /// One for each study.
    pub(super) study_kinds: Vec<StudyKind>,
    pub(super) studies: Vec<Study>,
}

/// What a later round of `matchups` plays.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Round {
    /// These pairs of items, each at every one of [`SIZE_SCALES`].
    Sizes(Vec<[usize; 2]>),
    Prices(PriceRound),
}

pub(super) enum StudyKind {
    Pair(PairStudy),
    /// Random mixed armies against each other, with the worth of each item of the shop.
    Worth(Vec<MetricId>),
    Prices(Box<PriceStudy>),
    Armies(Box<ArmyStudy>),
}

/// Two items of the shop at equal cost, on `scale` times the budget. They take turns at being army 1.
pub(super) struct PairStudy {
    pub items: [usize; 2],
    pub scale: f64,
    pub metrics: PairMetrics,
}

/// Random mixed armies from a shop with trial prices.
pub(super) struct PriceStudy {
    pub round: PriceRound,
    pub shop: Shop,
    pub counters: PriceCounters,
}

/// The two armies that the user gave.
pub(super) struct ArmyStudy {
    pub lineups: [Lineup; 2],
    pub armies: [ArmyMetrics; 2],
    pub draws: MetricId,
    pub stalemates: MetricId,
    pub seconds: MetricId,
}

pub(super) struct ArmyMetrics {
    pub side: SideMetrics,
    pub hp: MetricId,
    pub lost: MetricId,
    pub cost_lost: MetricId,
    /// The units lost by each entry of the army's lineup.
    pub lost_by_entry: CounterBlock,
}

impl Experiment {
    pub(crate) fn new(scenario: &Scenario, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        CAPABILITIES.check(options)?;
        let rules = &scenario.rules;
        let find = |name: &String| names::find("kind", name, rules.kinds().iter().map(String::as_str));
        let named = options.kinds.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let is_studied = |kind: &usize| rules.can_stand(*kind) && (named.is_empty() || named.contains(kind));
        let budget = scenario.file.rules.budget.or(options.budget).unwrap_or_else(|| scenario.default_budget());
        let dearest = scenario.priced_kinds().map(|kind| rules.cost(kind)).fold(0.0, f64::max);
        let shop = Shop::new(scenario, scenario.priced_kinds().filter(is_studied).collect(), budget);
        let mut experiment = Self {
            scenario: scenario.clone(),
            search: Search::of(options.engine),
            trainee: shop.kinds.iter().position(|&kind| options.trainee.as_ref() == Some(&rules.kinds()[kind])),
            shop,
            kinds: (0..rules.kinds().len()).filter(is_studied).collect(),
            battles: options.battles,
            is_adaptive: options.purpose == Purpose::Matchups && options.battles.is_none() && options.round.is_none(),
            cost_parts: if dearest < 1e5 { 1000 } else { 1 },
            hashes: Default::default(),
            pairs: PairStudies::default(),
            study_kinds: Vec::new(),
            studies: Vec::new(),
        };
        match (&options.round, &options.armies[..]) {
            (Some(round), _) => experiment.add_round(document::typed(round)?),
            (None, []) => experiment.add_equal_cost_studies()?,
            (None, [first, second]) => experiment.add_armies([scenario.lineup(first)?, scenario.lineup(second)?]),
            (None, armies) => {
                return Err(Diagnostic::new(format!("a roster's battle has two armies, not {}", armies.len())));
            }
        }
        Ok(experiment)
    }

    pub(super) fn name(&self, item: usize) -> &str {
        &self.scenario.rules.kinds()[self.shop.kinds[item]]
    }

    /// The labels of the kinds that were asked for, but have no cost to be studied at.
    pub(super) fn free_kinds(&self) -> Vec<&str> {
        let free = self.kinds.iter().filter(|kind| self.shop.kinds.binary_search(kind).is_err());
        free.map(|&kind| self.scenario.label(kind)).collect()
    }

    pub(super) fn has_pairs(&self) -> bool {
        !self.pairs.is_empty()
    }

    /// The mean number of units in a battle of two items.
    pub(super) fn pair_units(&self, items: [usize; 2]) -> f64 {
        self.shop.pair_counts(items, 1.0).iter().sum()
    }

    fn push(&mut self, study: Study, kind: StudyKind) {
        self.studies.push(study);
        self.study_kinds.push(kind);
    }

    fn add_equal_cost_studies(&mut self) -> Result<(), Diagnostic> {
        let items = self.shop.kinds.len();
        if items == 0 {
            let cause = "no kind to be studied has a cost above 0, so there are no armies of equal cost";
            return Err(Diagnostic::new(cause).advise("give the kinds a cost, or name two armies"));
        }
        let fitting = (0..items).filter(|&item| self.shop.count(item) <= self.shop.room as f64).count();
        if 2 * fitting < items {
            let Shop { budget, room, .. } = self.shop;
            let cause = format!(
                "a budget of {} buys more of most kinds than the {room} units that an army has room for",
                rounded(budget)
            );
            return Err(Diagnostic::new(cause).advise("set a lower `budget`"));
        }
        // Each of its battles has eight quarters, so every kind gets four times a pair's battles.
        let for_worth = self.thinned(self.battles.unwrap_or(PAIR_BATTLES), 2.0 * mixed_units(&self.shop));
        self.add_worth(for_worth.saturating_mul(items as u64).div_ceil(2));
        let battles = self.battles.unwrap_or(if self.is_adaptive { FIRST_PAIR_BATTLES } else { PAIR_BATTLES });
        let paired = if items <= MAX_PAIRED_KINDS && self.trainee.is_none() { items } else { 0 };
        for items in (0..paired).flat_map(|a| (a..paired).map(move |b| [a, b])) {
            let (study, pair) = self.pair_study(items, 1.0, self.thinned(battles, self.pair_units(items)));
            self.pairs.insert(items, self.studies.len(), pair.metrics);
            self.push(study, StudyKind::Pair(pair));
        }
        Ok(())
    }

    /// Cuts the number of battles if they have many units, since their time grows as the square of the units. The
    /// number stays even, so that each side is army 1 equally often.
    fn thinned(&self, battles: u64, units: f64) -> u64 {
        if !self.is_adaptive || units <= CROWD {
            return battles;
        }
        ((battles as f64 * (CROWD / units) * (CROWD / units)) as u64 & !1).max(FEWEST_PAIR_BATTLES)
    }

    fn add_round(&mut self, round: Round) {
        match round {
            Round::Sizes(pairs) => {
                for items in pairs {
                    for (study, pair) in self.size_studies(items) {
                        self.push(study, StudyKind::Pair(pair));
                    }
                }
            }
            Round::Prices(round) => {
                let (study, prices) = self.price_study(round);
                self.push(study, StudyKind::Prices(Box::new(prices)));
            }
        }
    }

    /// The studies that a round plays of one pair, at each of [`SIZE_SCALES`].
    pub(super) fn size_studies(&self, items: [usize; 2]) -> [(Study, PairStudy); 2] {
        SIZE_SCALES.map(|scale| self.pair_study(items, scale, SIZE_BATTLES))
    }

    fn pair_study(&self, items: [usize; 2], scale: f64, battles: u64) -> (Study, PairStudy) {
        let [a, b] = items.map(|item| self.name(item));
        let name = if scale == 1.0 { format!("{a} v {b}") } else { format!("{a} v {b} at {scale} budgets") };
        let mut study = sized_study(name, battles, self.shop.pair_counts(items, scale).iter().sum());
        let metrics = PAIRS.add_pair(&mut study, [a, b]);
        (study, PairStudy { items, scale, metrics })
    }

    fn add_worth(&mut self, battles: u64) {
        let mut study = sized_study("worth".into(), battles, mixed_units(&self.shop));
        if self.trainee.is_some() {
            // The more kinds there are, the fewer battles have this one.
            study.pilot_battles *= self.shop.kinds.len().div_ceil(2 * QUARTERS) as u64;
        }
        let about = "The margin in hit points left of a random mixed army that spends a quarter of its budget on this \
                     kind, against another random mixed army";
        let worth = |item| Metric::new("worth", MetricKind::Margin, about).of(self.name(item)).scaled(SHARE_PARTS);
        let worths = (0..self.shop.kinds.len()).map(|item| study.add_metric(worth(item))).collect();
        self.push(study, StudyKind::Worth(worths));
    }

    /// The one study of a round of the price search.
    pub(super) fn price_study(&self, round: PriceRound) -> (Study, PriceStudy) {
        let shop = round.shop(&self.shop);
        let mut study = sized_study(format!("prices {}", round.number), round.battles, mixed_units(&shop));
        let counters = PriceCounters::add(&mut study, &shop);
        (study, PriceStudy { round, shop, counters })
    }

    fn add_armies(&mut self, lineups: [Lineup; 2]) {
        const DEFAULT_MICROSECONDS: f64 = 1e6;
        let units = lineups.iter().flatten().map(|(_, count)| f64::from(*count)).sum();
        let usual = [10_000, 5000, 2000, 1000, 500, 200, 100, 50].into_iter();
        let affordable = usual.filter(|&count| count as f64 * battle_microseconds(units) <= DEFAULT_MICROSECONDS).max();
        let mut study = sized_study(army::STUDY.into(), self.battles.or(affordable).unwrap_or(20), units);
        let armies = [0, 1].map(|army| self.army_metrics(&mut study, army + 1, &lineups[army]));
        let [draws, stalemates, seconds] = [
            Metric::new("draws", MetricKind::Share, "The share of battles in which both armies are wiped out"),
            Metric::new(
                "stalemates",
                MetricKind::Share,
                "The share of battles that end with both armies alive, including those that reach the time limit",
            ),
            Metric::new("seconds", MetricKind::Amount, "How long a battle lasts").scaled(MILLISECONDS),
        ]
        .map(|metric| study.add_metric(metric));
        self.push(study, StudyKind::Armies(Box::new(ArmyStudy { lineups, armies, draws, stalemates, seconds })));
    }

    fn army_metrics(&self, study: &mut Study, number: usize, lineup: &Lineup) -> ArmyMetrics {
        let about_army = |metric| Metric { subject: Some(format!("army {number}")), ..metric };
        let side = SideMetrics::add(study, ARMIES.army_metrics(number).map(about_army));
        let dearest = lineup.iter().map(|&(kind, _)| self.scenario.rules.cost(kind)).fold(0.0, f64::max);
        let [hp, lost, cost_lost] = [
            Metric::new("army_hp", MetricKind::Share, "The share of its hit points that the army has left")
                .scaled(SHARE_PARTS),
            Metric::new("army_lost", MetricKind::Amount, "How many units the army loses"),
            Metric::new("army_cost_lost", MetricKind::Amount, "The cost of the units that the army loses")
                .scaled(self.cost_parts)
                .in_events_of((dearest * self.cost_parts as f64) as u64),
        ]
        .map(|metric| study.add_metric(about_army(metric.part(number))));
        ArmyMetrics { side, hp, lost, cost_lost, lost_by_entry: study.add_counters(lineup.len()) }
    }

    pub(super) fn hashes(&self) -> &(u64, Vec<u64>) {
        self.hashes.get_or_init(|| {
            let hash = |value: Value| StateHasher::default().text(&value.to_string()).finish();
            let model = File { kinds: Default::default(), ..File::clone(&self.scenario.file) };
            let stats = &self.scenario.rules.stats;
            let row = |kind| hash(stats.row(kind).iter().map(|stat| json!(stat.cell())).collect());
            (
                hash(json!([model, stats.kinds, stats.names, self.shop.budget])),
                (0..stats.kinds.len()).map(row).collect(),
            )
        })
    }
}

/// A rough time for one battle with this many units in all, in microseconds. It only sizes studies.
fn battle_microseconds(units: f64) -> f64 {
    2.0 + units + 0.02 * units * units
}

/// A study of battles with about this many units.
fn sized_study(name: String, battles: u64, units: f64) -> Study {
    const CHUNK_MICROSECONDS: f64 = 20_000.0;
    const PILOT_MICROSECONDS: f64 = 20_000.0;
    let [chunk_battles, pilot_battles] = [CHUNK_MICROSECONDS, PILOT_MICROSECONDS]
        .map(|time| ((time / battle_microseconds(units)) as u64).clamp(1, 1000));
    Study { name, battles, chunk_battles, pilot_battles, ..Study::default() }
}

/// The mean number of units in a battle of two random mixed armies.
fn mixed_units(shop: &Shop) -> f64 {
    let counts = (0..shop.kinds.len()).map(|item| shop.count(item).min(shop.room as f64));
    2.0 * counts.sum::<f64>() / shop.items().max(1) as f64
}

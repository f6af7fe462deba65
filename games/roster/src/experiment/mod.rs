//! Many battles: each pair of kinds at equal cost, each kind's worth and fair price, or two given armies.
//!
//! `matchups` goes on after its first studies, in rounds whose battles depend on the results so far. One round tries
//! the closer pairs with smaller and larger armies, and the others search for the fair prices.

mod prices;
mod report;
mod shop;
mod sizes;
mod studies;

use std::ops::Range;
use std::sync::OnceLock;

use sandtable_core::document::{self, kinds::merge};
use sandtable_core::experiment::{ExperimentOptions, NotableBattle, Payoffs, Purpose, Results, Study};
use sandtable_core::hash::StateHasher;
use sandtable_core::report::Report;
use sandtable_core::tally::Tally;
use sandtable_core::{Diagnostic, names};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::prices::PriceRound;
pub(crate) use self::shop::Shop;
use self::studies::{StudyKind, pair};
use crate::file::File;
use crate::phrases::rounded;
use crate::{Scenario, Search};

/// With more kinds than this, the pairs are played only among those that are named. Their number grows as its square.
const MAX_PAIRED_KINDS: usize = 300;
/// The battles of a pair where they are not spent by need, as in a sweep.
const PAIR_BATTLES: u64 = 200;
/// Enough to see that a pair is lopsided.
const FIRST_PAIR_BATTLES: u64 = 40;
/// Battles with more units than this are slow, so `matchups` plays fewer of them.
const CROWD: f64 = 400.0;
/// A pair that is won every time still shows its winner after this many.
const FEWEST_PAIR_BATTLES: u64 = 10;

pub(crate) struct Experiment {
    scenario: Scenario,
    search: Search,
    /// The kinds that are studied at equal cost, with their present prices.
    shop: Shop,
    /// The kinds that were asked for, those that have no cost included.
    kinds: Vec<usize>,
    /// What `--battles` asked for.
    battles: Option<u64>,
    /// Whether a pair is played until its interval is narrow, so that close pairs get more battles.
    spends_by_need: bool,
    /// Costs are recorded in thousandths, unless they are so large that a sample could pass its 40 bits.
    cost_parts: u64,
    /// A hash of all but the stats, and one of each kind's stats. They are for the keys of the lab's cache.
    hashes: OnceLock<(u64, Vec<u64>)>,
    /// One for each study.
    study_kinds: Vec<StudyKind>,
    studies: Vec<Study>,
}

/// What a round of `matchups` plays.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Round {
    /// These pairs of items, each at every one of [`sizes::SCALES`].
    Sizes(Vec<[usize; 2]>),
    Prices(PriceRound),
}

impl Experiment {
    pub(crate) fn new(scenario: &Scenario, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        if options.units.is_some() {
            return Err(Diagnostic::new("a roster's armies are sized by its budget, not by a number of units")
                .advise("set `budget`"));
        }
        let rules = &scenario.rules;
        let find = |name: &String| names::find("kind", name, rules.kinds().iter().map(String::as_str));
        let named = options.kinds.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let is_studied = |kind: &usize| rules.can_stand(*kind) && (named.is_empty() || named.contains(kind));
        let budget = scenario.file.rules.budget.or(options.budget).unwrap_or_else(|| scenario.default_budget());
        let dearest = scenario.priced_kinds().map(|kind| rules.cost(kind)).fold(0.0, f64::max);
        let mut experiment = Self {
            scenario: scenario.clone(),
            search: Search::of(options.engine),
            shop: Shop::new(scenario, scenario.priced_kinds().filter(is_studied).collect(), budget),
            kinds: (0..rules.kinds().len()).filter(is_studied).collect(),
            battles: options.battles,
            spends_by_need: options.purpose == Purpose::Matchups
                && options.battles.is_none()
                && options.round.is_none(),
            cost_parts: if dearest < 1e5 { 1000 } else { 1 },
            hashes: Default::default(),
            study_kinds: Vec::new(),
            studies: Vec::new(),
        };
        let planned = match (&options.round, &options.armies[..]) {
            (Some(round), _) => experiment.round_studies(document::typed(round)?),
            (None, []) => experiment.equal_cost_studies()?,
            (None, [first, second]) => {
                vec![experiment.army_study([scenario.lineup(first)?, scenario.lineup(second)?], options.battles)]
            }
            (None, armies) => {
                return Err(Diagnostic::new(format!("a roster's battle has two armies, not {}", armies.len())));
            }
        };
        (experiment.study_kinds, experiment.studies) = planned.into_iter().unzip();
        Ok(experiment)
    }

    fn equal_cost_studies(&self) -> Result<Vec<(StudyKind, Study)>, Diagnostic> {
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
        let battles = self.battles.unwrap_or(if self.spends_by_need { FIRST_PAIR_BATTLES } else { PAIR_BATTLES });
        let paired = if items <= MAX_PAIRED_KINDS { items } else { 0 };
        let pairs = (0..paired).flat_map(|a| (a..paired).map(move |b| [a, b]));
        // Each of its battles has eight quarters, so every kind gets four times a pair's battles.
        let for_worth = self.thinned(self.battles.unwrap_or(PAIR_BATTLES), 2.0 * studies::mixed_units(&self.shop));
        let worth = self.worth_study(for_worth.saturating_mul(items as u64).div_ceil(2));
        let pair = |items| self.pair_study(items, 1.0, self.thinned(battles, self.pair_units(items)));
        Ok([worth].into_iter().chain(pairs.map(pair)).collect())
    }

    fn pair_units(&self, items: [usize; 2]) -> f64 {
        self.shop.pair_counts(items, 1.0).iter().sum()
    }

    /// Fewer battles of a crowd, whose time grows as the square of its units. They stay even, for the two sides' turns.
    fn thinned(&self, battles: u64, units: f64) -> u64 {
        if !self.spends_by_need || units <= CROWD {
            return battles;
        }
        ((battles as f64 * (CROWD / units) * (CROWD / units)) as u64 & !1).max(FEWEST_PAIR_BATTLES)
    }

    fn round_studies(&self, round: Round) -> Vec<(StudyKind, Study)> {
        match round {
            Round::Sizes(pairs) => {
                let studies = |items| sizes::SCALES.map(|scale| self.pair_study(items, scale, sizes::BATTLES));
                pairs.into_iter().flat_map(studies).collect()
            }
            Round::Prices(round) => vec![self.price_study(round)],
        }
    }

    fn has_pairs(&self) -> bool {
        self.study_kinds.len() > 1
    }

    /// The study of two items, which follows the one of worth, and the side that `a` has in it.
    fn pair_place(&self, a: usize, b: usize) -> (usize, usize) {
        let (low, high, items) = (a.min(b), a.max(b), self.shop.kinds.len());
        (1 + low * items - low * (low + 1) / 2 + high, usize::from(a > b))
    }

    fn hashes(&self) -> &(u64, Vec<u64>) {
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

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let kind = &self.study_kinds[study];
        for battle in battles {
            self.record(kind, battle, &self.fight(kind, seed, battle), tally);
        }
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let fight = self.fight(&self.study_kinds[study], seed, battle);
        let mut file = json!({"game": "roster", "seed": fight.seed});
        merge(&mut file, &json!(*self.scenario.file));
        file["armies"] = fight.armies.iter().map(|lineup| self.scenario.army(lineup).to_string()).collect();
        file
    }

    fn highlights(&self, study: usize, seed: u64) -> Vec<NotableBattle> {
        const LOOKED_AT: u64 = 15;
        let played = |battle| {
            let fight = self.fight(&self.study_kinds[study], seed, battle);
            let (outcome, first) = (self.play_fight(&fight).1, fight.first);
            (outcome.margin(first), [first, 1 - first].map(|army| outcome.is_won_by(army)), battle)
        };
        let mut battles = Vec::from_iter((0..self.studies[study].battles.min(LOOKED_AT)).map(played));
        battles.sort_by(|a, b| a.0.total_cmp(&b.0));
        let Some(&(_, usual, typical)) = battles.get(battles.len() / 2) else { return Vec::new() };
        let upset = battles.iter().find(|(_, wins, ..)| *wins != usual && wins.contains(&true));
        let upset = upset.map(|&(_, _, battle)| NotableBattle { label: "Another outcome".into(), battle });
        [NotableBattle { label: "A typical battle".into(), battle: typical }].into_iter().chain(upset).collect()
    }

    fn widest_share(&self, study: usize) -> Option<f64> {
        // The battles that a close pair needs grow as the inverse square of this.
        let width = match self.shop.kinds.len() {
            ..=8 => 0.05,
            9..=24 => 0.08,
            _ => 0.12,
        };
        let StudyKind::Pair { items: items @ [a, b], .. } = self.study_kinds[study] else { return None };
        (a != b && self.spends_by_need).then(|| (width * (self.pair_units(items) / CROWD).max(1.0)).min(0.4))
    }

    fn next_round(&self, results: &Results) -> Option<Value> {
        let round = match (&self.study_kinds[0], &results.rounds[..]) {
            (StudyKind::Armies(_), _) => return None,
            (_, []) => Round::Sizes(sizes::pairs_to_try(self, results)),
            _ => Round::Prices(prices::Progress::of(self, results).next_round()?),
        };
        Some(json!(round))
    }

    fn report(&self, results: &Results) -> Report {
        match &self.study_kinds[0] {
            StudyKind::Armies(armies) => report::armies(self, armies, results),
            _ => report::equal_cost(self, results),
        }
    }

    fn payoffs(&self, results: &Results) -> Option<Payoffs> {
        let items = || (0..self.shop.kinds.len()).filter(|_| self.has_pairs());
        let wins = |a, b| {
            let (study, side) = self.pair_place(a, b);
            results.studies[study].estimates[pair::WINS[side]].1.map_or(0.0, |wins| wins.mean)
        };
        let gains = items().map(|a| items().map(|b| wins(a, b) - wins(b, a)).collect()).collect();
        let names = items().map(|item| self.name(item).to_owned()).collect();
        (!results.partial).then_some(Payoffs { names, gains })
    }

    fn shows_meta_in_text(&self) -> bool {
        false
    }

    fn cache_key(&self, study: usize) -> Option<u64> {
        let StudyKind::Pair { items, .. } = self.study_kinds[study] else { return None };
        let ((model, kinds), [a, b]) = (self.hashes(), items.map(|item| self.shop.kinds[item]));
        Some(StateHasher::default().number(*model).number(kinds[a]).number(kinds[b]).finish())
    }

    fn engine(&self) -> &str {
        self.search.name()
    }
}

//! Many battles: each pair of kinds at equal cost, each kind's worth and fair price, or two given armies.
//!
//! `matchups` goes on after its first studies, in rounds whose battles depend on the results so far. One round tries
//! the closer pairs with smaller and larger armies ([`sizes`]), and the others search for the fair [`prices`].
//!
//! [`studies`] chooses the studies and names their metrics, [`play`] plays their battles, and [`report`] says what they
//! show.

mod play;
mod price_round;
mod prices;
pub(crate) mod reads;
mod report;
mod shop;
mod sizes;
mod studies;

use std::ops::Range;

use sandtable_core::experiment::{CellBattles, FairPrice, NotableBattle, Payoffs, Record, Results, Study, battle_file};
use sandtable_core::hash::StateHasher;
use sandtable_core::reads::Reads;
use sandtable_core::report::Report;
use sandtable_core::tally::Tally;
use serde_json::{Value, json};

pub(crate) use self::shop::Shop;
pub(crate) use self::studies::Experiment;
use self::studies::{CROWD, PairStudy, Round, StudyKind};
use crate::phrases::some_of;

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn reads(&self, study: usize) -> Reads {
        reads::of_study(self, study)
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        self.record(&self.study_kinds[study], seed, battles, tally);
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let fight = self.fight(&self.study_kinds[study], seed, battle);
        let mut file = battle_file(crate::GAME, fight.seed, &json!(*self.scenario.file));
        file["armies"] = fight.armies.iter().map(|lineup| self.scenario.army(lineup).to_string()).collect();
        file
    }

    fn highlights(&self, cell: &CellBattles) -> Vec<NotableBattle> {
        self.notable_battles(cell)
    }

    fn widest_share(&self, study: usize) -> Option<f64> {
        // The battles that a close pair needs grow as the inverse square of this.
        let width = match self.shop.kinds.len() {
            ..=8 => 0.05,
            9..=24 => 0.08,
            _ => 0.12,
        };
        let StudyKind::Pair(PairStudy { items: items @ [a, b], .. }) = self.study_kinds[study] else { return None };
        (a != b && self.is_adaptive).then(|| (width * (self.pair_units(items) / CROWD).max(1.0)).min(0.4))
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
            StudyKind::Armies(study) => report::armies(self, study, &results.studies[0]),
            StudyKind::Worth(worths) => report::equal_cost(self, worths, results),
            StudyKind::Pair(_) | StudyKind::Prices(_) => unreachable!("a later round has no report of its own"),
        }
    }

    fn fair_prices(&self, results: &Results) -> Vec<FairPrice> {
        let StudyKind::Worth(_) = self.study_kinds[0] else { return Vec::new() };
        let prices = prices::Progress::of(self, results).fair_prices().into_iter().enumerate();
        prices.map(|(item, fair)| FairPrice::new(self.name(item), self.shop.prices[item], fair.price())).collect()
    }

    fn payoffs(&self, results: &Results) -> Option<Payoffs> {
        let items = if self.has_pairs() { self.shop.kinds.len() } else { 0 };
        let names = (0..items).map(|item| self.name(item).to_owned()).collect();
        let record = |a, b| Some(self.pairs.record(results, a, b).unwrap_or(Record::HARMLESS));
        let free = self.free_kinds();
        let left_out = (!free.is_empty()).then(|| format!("the kinds that cost 0: {}", some_of(&free)));
        Some(Payoffs { left_out, ..Payoffs::new(names, record).filter(|_| !results.partial)? })
    }

    fn shows_meta_in_text(&self) -> bool {
        false
    }

    fn cache_key(&self, study: usize) -> Option<u64> {
        let StudyKind::Pair(PairStudy { items, .. }) = self.study_kinds[study] else { return None };
        let ((model, kinds), [a, b]) = (self.hashes(), items.map(|item| self.shop.kinds[item]));
        Some(StateHasher::default().number(*model).number(kinds[a]).number(kinds[b]).finish())
    }

    fn engine(&self) -> &str {
        self.search.name()
    }
}

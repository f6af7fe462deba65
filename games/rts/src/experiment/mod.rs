//! Many battles: kinds at equal cost, controller against controller, kiting, armies, and the file's own scenario.
//!
//! [`studies`] chooses the studies and names their metrics, [`battles`] sets their battles up, [`play`] plays them, and
//! [`report`] says what they show.

mod battles;
mod duel;
mod play;
pub(crate) mod reads;
mod report;
mod stage;
mod studies;

use std::ops::Range;

use sandtable_core::Scenario as _;
use sandtable_core::experiment::{CellBattles, NotableBattle, Payoffs, Results, Study, battle_file};
use sandtable_core::hash::StateHasher;
use sandtable_core::random::battle_seed;
use sandtable_core::reads::Reads;
use sandtable_core::report::Report;
use sandtable_core::tally::Tally;
use serde_json::{Value, json};

pub(crate) use self::studies::Experiment;
use self::studies::StudyKind;

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn reads(&self, study: usize) -> Reads {
        reads::of_study(self, study)
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        play::record(self, &self.study_kinds[study], seed, battles, tally);
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let kind = &self.study_kinds[study];
        let scenario = self.scenario(kind, self.lineup(kind, seed, battle)).unwrap_or_else(|_| self.base.clone());
        battle_file(crate::GAME, battle_seed(seed, battle), &scenario.document())
    }

    fn highlights(&self, cell: &CellBattles) -> Vec<NotableBattle> {
        play::highlights(self, cell)
    }

    fn report(&self, results: &Results) -> Report {
        report::report(self, results)
    }

    fn payoffs(&self, results: &Results) -> Option<Payoffs> {
        let names = (0..self.kinds.len()).map(|index| self.kind(index).name.clone()).collect();
        Some(Payoffs { left_out: self.left_out(), ..Payoffs::new(names, |a, b| self.record(results, a, b))? })
    }

    fn cache_key(&self, study: usize) -> Option<u64> {
        let kind @ (StudyKind::Duel(..) | StudyKind::Kite(_)) = &self.study_kinds[study] else { return None };
        let scenario = self.largest_scenario(kind).ok()?;
        let (mut hasher, catalog) = (StateHasher::default(), &scenario.battlefield.catalog);
        hasher.text(&json!(scenario.file).to_string());
        for count in self.duel_of(kind, 0).into_iter().flat_map(|(duel, _)| duel.counts) {
            hasher.number(count.to_bits());
        }
        for kind in
            scenario.battlefield.groups.iter().flat_map(|group| [Some(group.kind), catalog[group.kind].lays]).flatten()
        {
            hasher.text(&json!(catalog[kind].spec).to_string());
        }
        Some(hasher.finish())
    }
}

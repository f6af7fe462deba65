//! Many battles: kinds at equal cost, controller against controller, kiting, armies, and the file's own scenario.
//!
//! [`studies`] chooses the studies and names their metrics, [`play`] plays their battles, and [`report`] says what they
//! show.

mod play;
mod report;
mod stage;
mod studies;

use std::ops::Range;

use sandtable_core::Scenario as _;
use sandtable_core::experiment::{NotableBattle, Payoffs, Results, Study, battle_file};
use sandtable_core::hash::StateHasher;
use sandtable_core::random::battle_seed;
use sandtable_core::report::Report;
use sandtable_core::tally::Tally;
use serde_json::{Value, json};

pub(crate) use self::studies::Experiment;
use self::studies::StudyKind;

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        play::record(self, &self.study_kinds[study], seed, battles, tally);
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let scenario = self.scenario(&self.study_kinds[study], battle).unwrap_or_else(|_| self.base.clone());
        battle_file(crate::GAME, battle_seed(seed, battle), &scenario.document())
    }

    fn highlights(&self, study: usize, seed: u64) -> Vec<NotableBattle> {
        play::highlights(self, study, seed)
    }

    fn report(&self, results: &Results) -> Report {
        report::report(self, results)
    }

    fn payoffs(&self, results: &Results) -> Option<Payoffs> {
        let names = (0..self.kinds.len()).map(|index| self.kind(index).name.clone()).collect();
        Payoffs::from_wins(names, |a, b| Some(self.pairs.wins(results, a, b)?.mean)).filter(|_| !self.pairs.is_empty())
    }

    fn cache_key(&self, study: usize) -> Option<u64> {
        let kind @ (StudyKind::Duel(..) | StudyKind::Kite(_)) = &self.study_kinds[study] else { return None };
        let scenario = self.scenario(kind, 0).ok()?;
        let (mut hasher, catalog) = (StateHasher::default(), &scenario.battlefield.catalog);
        hasher.text(&json!(scenario.file).to_string());
        for kind in
            scenario.battlefield.groups.iter().flat_map(|group| [Some(group.kind), catalog[group.kind].lays]).flatten()
        {
            hasher.text(&json!(catalog[kind].spec).to_string());
        }
        Some(hasher.finish())
    }
}

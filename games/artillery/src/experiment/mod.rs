//! Many duels, gunner against gunner: [`studies`] plays them, and [`report`] says what they show.

mod report;
mod studies;

use std::ops::Range;

use sandtable_core::experiment::{Payoffs, Results, Study, battle_file};
use sandtable_core::report::Report;
use sandtable_core::tally::Tally;
use serde_json::Value;

pub(crate) use self::studies::Experiment;

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        self.record(&self.study_kinds[study], seed, battles, tally);
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let (scenario, seed) = self.arrange(&self.study_kinds[study], seed, battle);
        battle_file(crate::GAME, seed, &scenario.to_document())
    }

    fn report(&self, results: &Results) -> Report {
        report::report(self, results)
    }

    fn payoffs(&self, results: &Results) -> Option<Payoffs> {
        let names = self.kinds.iter().map(|&kind| self.name(kind).to_owned()).collect();
        let wins = |a: usize, b: usize| Some(self.pairs.wins(results, self.kinds[a], self.kinds[b])?.mean);
        Payoffs::from_wins(names, wins).filter(|_| !self.pairs.is_empty())
    }
}

//! Many duels, gunner against gunner: [`studies`] plays them, and [`report`] says what they show.

pub(crate) mod reads;
mod report;
mod studies;

use std::ops::Range;

use sandtable_core::experiment::{CellBattles, NotableBattle, Payoffs, Results, Study, Typical, battle_file};
use sandtable_core::reads::Reads;
use sandtable_core::report::Report;
use sandtable_core::tally::Tally;
use serde_json::Value;

pub(crate) use self::studies::Experiment;
use self::studies::StudyKind;

/// How many duels are compared for a typical one.
const HIGHLIGHT_BATTLES: usize = 16;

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
        let (scenario, seed) = self.arrange(&self.study_kinds[study], seed, battle);
        battle_file(crate::GAME, seed, &scenario.to_document())
    }

    fn highlights(&self, cell: &CellBattles) -> Vec<NotableBattle> {
        let typical = |wins, score| Typical { wins, score, compared: HIGHLIGHT_BATTLES };
        match &self.study_kinds[cell.study] {
            StudyKind::Pair(_, metrics) => {
                Typical { wins: &metrics.wins(), ..typical(&[], metrics.0[0].margin) }.find(self, cell)
            }
            StudyKind::Scenario(wins) => typical(wins, wins[0]).find(self, cell),
            StudyKind::Field(field) => {
                let gunner = field.gunners.iter().find(|it| Some(it.hits) == cell.metric).unwrap_or(&field.gunners[0]);
                let own = (0..cell.tally.battles).filter(|&battle| field.pair(battle).contains(&gunner.kind));
                typical(&[], gunner.hits).find_among(self, cell, own)
            }
        }
    }

    fn report(&self, results: &Results) -> Report {
        report::report(self, results)
    }

    fn payoffs(&self, results: &Results) -> Option<Payoffs> {
        let names = self.kinds.iter().map(|&kind| self.name(kind).to_owned()).collect();
        Payoffs::new(names, |a, b| self.pairs.record(results, self.kinds[a], self.kinds[b]))
    }
}

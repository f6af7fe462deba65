//! Many games: [`studies`] measures what each ant is worth and how often each bot wins, and [`report`] shows it.

pub(crate) mod reads;
mod report;
mod studies;
mod trial;

use std::ops::Range;

use sandtable_core::Scenario as _;
use sandtable_core::document::kinds::merge;
use sandtable_core::experiment::{CellBattles, NotableBattle, Results, Study, Typical, battle_file};
use sandtable_core::hash::StateHasher;
use sandtable_core::random::battle_seed;
use sandtable_core::reads::Reads;
use sandtable_core::report::Report;
use sandtable_core::tally::Tally;
use serde_json::{Value, json};

pub(crate) use self::studies::Experiment;
use self::studies::{StudyKind, Worth};

/// How many battles are compared for a typical one.
const HIGHLIGHT_BATTLES: usize = 8;

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn reads(&self, study: usize) -> Reads {
        reads::of_study(self, study)
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        match &self.study_kinds[study] {
            StudyKind::Worth(worth) => worth.record(self.scenario.stage(), seed, battles, tally),
            StudyKind::Defence(defence) => defence.record(seed, battles, tally),
        }
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let seed = battle_seed(seed, battle);
        let changes = match &self.study_kinds[study] {
            StudyKind::Worth(worth) => worth.trial.fields(self.scenario.stage(), seed),
            StudyKind::Defence(defence) => defence.fields(),
        };
        let mut file = battle_file(crate::GAME, seed, &self.scenario.document());
        merge(&mut file, &changes);
        file
    }

    fn highlights(&self, cell: &CellBattles) -> Vec<NotableBattle> {
        let (wins, score) = match &self.study_kinds[cell.study] {
            StudyKind::Worth(worth) => (None, worth.food.unwrap_or(worth.damage)),
            StudyKind::Defence(defence) => (Some(defence.win), defence.turns),
        };
        Typical { wins: wins.as_slice(), score, compared: HIGHLIGHT_BATTLES }.find(self, cell)
    }

    fn cache_key(&self, study: usize) -> Option<u64> {
        let StudyKind::Worth(Worth { trial, .. }) = &self.study_kinds[study] else { return None };
        let stage = self.scenario.stage();
        let kinds = [trial.ant, trial.bee, trial.escort].map(|kind| stage.kind(kind));
        let decisive = json!([kinds, trial.bee_health, stage.board.length, stage.pick]);
        Some(StateHasher::default().text(&decisive.to_string()).finish())
    }

    fn report(&self, results: &Results) -> Report {
        report::report(self, results)
    }
}

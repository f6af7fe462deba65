//! Many games: [`studies`] measures how hard each stage is and what each item is worth, and [`report`] shows it.

mod highlights;
pub(crate) mod reads;
mod report;
mod studies;

use std::ops::Range;

use sandtable_core::experiment::{CellBattles, NotableBattle, Results, Study, battle_file};
use sandtable_core::random::battle_seed;
use sandtable_core::reads::Reads;
use sandtable_core::report::Report;
use sandtable_core::tally::Tally;
use serde_json::Value;

pub(crate) use self::studies::Experiment;
use self::studies::{GAMES, ITEMS};
use crate::{Rules, Scenario};

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn reads(&self, study: usize) -> Reads {
        reads::of_study(self, study)
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let mut samples = tally.samples();
        let stop = tally.stop.clone();
        for battle in battles.take_while(|_| !stop.is_raised()) {
            let seed = battle_seed(seed, battle);
            if study == GAMES {
                self.play_game(seed, &mut samples, &stop);
            } else {
                self.measure_items(seed, self.item_stage(battle), &mut samples);
            }
            tally.record(battle, &mut samples);
        }
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let mut scenario = Scenario::clone(&self.scenario);
        if study == ITEMS {
            scenario.rules = Rules { first_stage: self.item_stage(battle), stages: 1, ..scenario.rules };
        }
        battle_file(crate::GAME, battle_seed(seed, battle), &scenario.to_document())
    }

    fn highlights(&self, cell: &CellBattles) -> Vec<NotableBattle> {
        if cell.study == GAMES { highlights::of_games(self, cell) } else { highlights::of_items(self, cell) }
    }

    fn report(&self, results: &Results) -> Report {
        report::report(self, results)
    }
}

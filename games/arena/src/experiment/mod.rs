//! Many battles of one rule set.
//!
//! A *duel* is one unit against one, played from every pair of tiles. A *royale* is a free-for-all of random units on
//! random tiles. If the user gives armies, their battles take the place of the royales; [`sampled`] plays either.
//! [`studies`] lists what is measured of them, and [`report`] says what it shows.

mod close_look;
mod duel;
mod highlights;
mod hits;
pub(crate) mod lineup;
mod notable;
mod outcomes;
mod placed;
pub(crate) mod reads;
mod report;
mod sampled;
mod slowdown;
mod studies;
mod worth;

use std::ops::Range;

use sandtable_core::document::kinds::merge;
use sandtable_core::experiment::{CellBattles, NotableBattle, Payoffs, Results, Study, battle_file};
use sandtable_core::hash::StateHasher;
use sandtable_core::reads::Reads;
use sandtable_core::report::Report;
use sandtable_core::tally::Tally;
use serde_json::Value;

pub(crate) use self::sampled::SampledBattles;
pub(crate) use self::studies::Experiment;
use self::studies::StudyKind;
use crate::engine::Placement;
use crate::file::{Stats, Team, UnitEntry};
use crate::rules::Kind;

impl Experiment {
    /// A unit as a file lists it. `kinds` are those of its study.
    fn entry(&self, kinds: &[usize], unit: Placement) -> UnitEntry {
        let Kind { name, stats, .. } = &self.rules().kinds[kinds[unit.kind]];
        let steps = if stats.triggered { unit.steps } else { 1 };
        let detect = if stats.detects { unit.detect } else { 1 };
        let team = unit.team.map(|army| Team::Number(i64::from(army) + 1));
        UnitEntry { kind: name.clone(), at: unit.at.into(), hp: unit.hp, steps, detect, team }
    }
}

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn reads(&self, study: usize) -> Reads {
        reads::of_study(self, study)
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        match &self.study_kinds[study] {
            StudyKind::Outcomes(outcomes) => outcomes.record(&self.sampled, seed, battles, tally),
            StudyKind::Worth(worth) => worth.record(&self.sampled, seed, battles, tally),
            StudyKind::Hits(hits) => hits.record(&self.sampled, seed, battles, tally),
            StudyKind::Placed(placed) => placed.record(&self.arena, battles, tally),
            StudyKind::Duel(duel) => duel.record(self.rules(), &self.options, seed, battles, tally),
        }
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let kinds = self.kinds_of(study);
        let entry = |unit: Placement| self.entry(&kinds, unit);
        let units: Vec<UnitEntry> = match &self.study_kinds[study] {
            StudyKind::Duel(_) => lineup::duel(self.rules().board, seed, battle).map(entry).collect(),
            StudyKind::Placed(_) => self.arena.entries(),
            _ => self.sampled.lineup(seed, battle).into_iter().map(entry).collect(),
        };
        let mut file = battle_file(crate::GAME, seed, &self.rules().document());
        file["units"] = units.iter().map(UnitEntry::brief).collect();
        file
    }

    fn highlights(&self, cell: &CellBattles) -> Vec<NotableBattle> {
        match &self.study_kinds[cell.study] {
            StudyKind::Duel(duel) => {
                highlights::of_duel(duel, &self.studies[cell.study], self.rules(), self.options.engine, cell)
            }
            StudyKind::Placed(_) => vec![NotableBattle::new("The scenario", 0)],
            StudyKind::Worth(worth) => highlights::of_worth(self, worth, cell),
            StudyKind::Outcomes(outcomes) if cell.metric.is_some() => {
                highlights::of_merit(&self.sampled, outcomes, cell)
            }
            StudyKind::Outcomes(_) | StudyKind::Hits(_) => highlights::of_sampled(&self.sampled, cell),
        }
    }

    fn report(&self, results: &Results) -> Report {
        report::report(self, results)
    }

    fn complete_json(&self, results: &Results, json: &mut Value) {
        let rest = std::mem::replace(json, report::json(self, results));
        merge(json, &rest);
    }

    fn payoffs(&self, results: &Results) -> Option<Payoffs> {
        // A kind that annihilates would be the whole equilibrium, so only the kinds of the royale are compared.
        let (duels, roster) = (report::Duels::new(self, results), &self.sampled.roster);
        let names = self.sampled.rules().names().map(String::from).collect();
        let payoffs = Payoffs::new(names, |a, b| Some(duels.get(roster[a], roster[b])?.record()))?;
        self.sampled.is_royale().then(|| Payoffs { left_out: self.left_out(), ..payoffs })
    }

    fn cache_key(&self, study: usize) -> Option<u64> {
        let decisive = |kind: usize| {
            let Kind { name, stats, .. } = &self.rules().kinds[kind];
            (name, Stats { cost: 0, ..stats.clone() })
        };
        let kinds = Vec::from_iter(self.kinds_of(study).into_iter().map(decisive));
        let text = serde_json::to_string(&(self.rules().board, kinds)).ok()?;
        let is_placed = matches!(self.study_kinds[study], StudyKind::Placed(_));
        (!is_placed).then(|| StateHasher::default().text(&text).finish())
    }

    fn engine(&self) -> &str {
        self.sampled.runner.name()
    }
}

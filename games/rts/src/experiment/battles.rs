//! The scenario of each battle of a study.

use sandtable_core::Diagnostic;

use super::duel::{Duel, Lineup};
use super::stage::COURSES;
use super::studies::{Experiment, StudyKind};
use crate::file::{Controller, File};
use crate::scenario::Scenario;

impl Experiment {
    /// The duel that a battle belongs to, if any, and the team of its first kind. The two take turns at being team 0.
    pub(super) fn duel_of(&self, kind: &StudyKind, battle: u64) -> Option<(Duel, usize)> {
        let duels = self.duels.len() as u64;
        match kind {
            StudyKind::Field(_) => Some((self.duels[(battle % duels) as usize], (battle / duels % 2) as usize)),
            StudyKind::Duel(duel, _) => Some((*duel, (battle % 2) as usize)),
            _ => None,
        }
    }

    /// All that differs between the scenarios of one study's battles.
    pub(super) fn lineup(&self, kind: &StudyKind, seed: u64, battle: u64) -> Option<Lineup> {
        self.duel_of(kind, battle).map(|(duel, first)| duel.lineup(seed, battle, first))
    }

    pub(super) fn scenario(&self, kind: &StudyKind, lineup: Option<Lineup>) -> Result<Scenario, Diagnostic> {
        let base = &self.base;
        match kind {
            StudyKind::Scenario(_) => Ok(base.clone()),
            StudyKind::Armies { .. } if base.has_units() => base.stage(&self.armies, &[]),
            StudyKind::Armies { .. } => base.stage(&self.armies, &base.file.controllers),
            StudyKind::Field(_) | StudyKind::Duel(..) => {
                let lineup = lineup.expect("a battle at equal cost has a lineup");
                base.stage(&lineup.map(|(kind, count)| vec![(self.kinds[kind], count)]), &[])
            }
            StudyKind::Versus(versus) if base.has_units() => base.played_by(versus.controllers),
            StudyKind::Versus(versus) => base.stage(&[self.mirror.clone(), self.mirror.clone()], &versus.controllers),
            StudyKind::Kite(kite) => {
                let controllers = vec![kite.controller, Controller::Attack];
                base.restaged(File { controllers, ..COURSES[kite.course].1.clone() })
            }
        }
    }

    /// The scenario of a study's battle with the most units.
    pub(super) fn largest_scenario(&self, kind: &StudyKind) -> Result<Scenario, Diagnostic> {
        self.scenario(kind, self.duel_of(kind, 0).map(|(duel, _)| duel.largest_lineup()))
    }

    /// Open ground is made to fit the armies, but the file's own map may be too small for them.
    pub(super) fn check_room(&self) -> Result<(), Diagnostic> {
        let on_own_map = self.base.has_own_map && !self.base.has_units();
        for kind in &self.study_kinds {
            if matches!(
                (kind, on_own_map),
                (StudyKind::Armies { .. }, _) | (StudyKind::Duel(..) | StudyKind::Versus(_), true)
            ) {
                let staged = self.largest_scenario(kind).and_then(|scenario| scenario.battle(0));
                staged.map_err(|diagnostic| Diagnostic { path: Vec::new(), ..diagnostic })?;
            }
        }
        Ok(())
    }
}

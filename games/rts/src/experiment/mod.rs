//! Many battles: kinds at equal cost, controller against controller, kiting, armies, and the file's own scenario.

mod plan;
mod report;
mod stage;

use std::ops::Range;

use sandtable_core::experiment::{NotableBattle, Payoffs, Results, Study};
use sandtable_core::hash::StateHasher;
use sandtable_core::random::battle_seed;
use sandtable_core::report::Report;
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Diagnostic, Scenario as _};
use serde_json::{Value, json};

use self::stage::{COURSES, Force};
use crate::engine::{Battle, End};
use crate::file::{Controller, File};
use crate::rules::catalog::KindId;
use crate::scenario::Scenario;

/// Shares of health are recorded in these.
const PARTS: i64 = 1_000_000;
/// How many battles are looked through for a typical one and an upset.
const HIGHLIGHT_BATTLES: u64 = 16;

pub(crate) struct Experiment {
    base: Scenario,
    /// The kinds of the equal-cost table.
    kinds: Vec<KindId>,
    duels: Vec<Duel>,
    /// What the controllers play against each other, if the file places nothing.
    mirror: Force,
    armies: Vec<Force>,
    /// The kinds that the file places.
    placed: Vec<KindId>,
    /// One for each study.
    trials: Vec<StudyKind>,
    studies: Vec<Study>,
}

/// Two armies of one kind each.
#[derive(Clone, Copy, Debug)]
struct Duel {
    /// Places in the experiment's kinds.
    kinds: [usize; 2],
    counts: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum StudyKind {
    Scenario,
    Armies,
    /// Every duel in turn.
    Field,
    Duel(usize),
    Versus([Controller; 2]),
    Kite {
        course: usize,
        controller: Controller,
    },
}

/// How a battle ended.
struct Score {
    sim: Battle,
    winner: Option<u8>,
    /// By team, in [`PARTS`]: the hit points and shields left of those that it ever had.
    left: Vec<i64>,
}

impl Score {
    fn of(sim: Battle) -> Self {
        let mut sums = vec![(0, 0); sim.teams().into()];
        for (team, unit) in sim.units().iter().filter_map(|unit| Some((unit.team()?, unit))) {
            let (kind, (left, full)) = (&sim.catalog()[unit.kind], &mut sums[usize::from(team)]);
            *left += i64::from(unit.health.total());
            *full += i64::from(kind.hp + kind.shields);
        }
        let winner = if let Some(End::Win(team)) = sim.end() { Some(team) } else { None };
        Self { sim, winner, left: sums.into_iter().map(|(left, full)| left * PARTS / full.max(1)).collect() }
    }

    fn won(&self, team: usize) -> Sample {
        Sample::once(self.winner == Some(team as u8))
    }

    fn margin(&self, team: usize) -> Sample {
        let others = self.left.iter().enumerate().filter(|&(other, _)| other != team);
        Sample::once(self.left[team] - others.map(|(_, &left)| left).max().unwrap_or(0))
    }
}

impl Experiment {
    /// How many scenarios a study goes through, battle by battle.
    fn cycle(&self, trial: StudyKind) -> u64 {
        match trial {
            StudyKind::Field => 2 * self.duels.len() as u64,
            StudyKind::Duel(_) => 2,
            _ => 1,
        }
    }

    /// The duel of a battle, and its first kind's team. The two take turns at being team 0.
    fn duel_of(&self, trial: StudyKind, battle: u64) -> Option<(Duel, usize)> {
        let duels = self.duels.len() as u64;
        match trial {
            StudyKind::Field => Some((self.duels[(battle % duels) as usize], (battle / duels % 2) as usize)),
            StudyKind::Duel(index) => Some((self.duels[index], (battle % 2) as usize)),
            _ => None,
        }
    }

    fn scenario(&self, trial: StudyKind, battle: u64) -> Result<Scenario, Diagnostic> {
        let base = &self.base;
        if let Some((duel, first)) = self.duel_of(trial, battle) {
            let force = |side: usize| vec![(self.kinds[duel.kinds[side]], duel.counts[side])];
            return base.stage(&[force(first), force(1 - first)], &[]);
        }
        match trial {
            StudyKind::Armies if base.has_units() => base.stage(&self.armies, &[]),
            StudyKind::Armies => base.stage(&self.armies, &base.file.controllers),
            StudyKind::Versus(controllers) if base.has_units() => base.played_by(controllers),
            StudyKind::Versus(controllers) => base.stage(&[self.mirror.clone(), self.mirror.clone()], &controllers),
            StudyKind::Kite { course, controller } => {
                base.restaged(File { controllers: vec![controller, Controller::Attack], ..COURSES[course].1.clone() })
            }
            _ => Ok(base.clone()),
        }
    }

    /// One sample for each metric, in the order that `plan` names them.
    fn samples(&self, trial: StudyKind, battle: u64, score: &Score) -> Vec<Sample> {
        let teams = 0..score.left.len();
        let frames = Sample::once(score.sim.frame());
        match (trial, self.duel_of(trial, battle)) {
            (StudyKind::Field, Some((duel, first))) => {
                let mut samples = vec![Sample::NONE; 2 * self.kinds.len()];
                for (kind, team) in duel.kinds.into_iter().zip([first, 1 - first]) {
                    samples[kind] = score.won(team);
                    samples[self.kinds.len() + kind] = Sample::once(PARTS - score.left[1 - team]);
                }
                samples
            }
            (_, Some((_, first))) => {
                vec![score.won(first), score.won(1 - first), score.margin(first), score.margin(1 - first)]
            }
            (StudyKind::Armies, _) => {
                teams.clone().map(|team| score.won(team)).chain(teams.map(|team| score.margin(team))).collect()
            }
            (StudyKind::Scenario, _) => {
                let survival = self.placed.iter().map(|&kind| {
                    let units = score.sim.units().iter().filter(|unit| unit.kind == kind);
                    Sample {
                        value: units.clone().filter(|unit| unit.present).count() as i64,
                        weight: units.count() as i64,
                    }
                });
                let by_team = teams.flat_map(|team| [score.won(team), score.margin(team)]);
                by_team.chain([Sample::once(score.winner.is_none()), frames]).chain(survival).collect()
            }
            (StudyKind::Versus(_), _) => vec![score.won(0), score.won(1)],
            _ => vec![score.won(0), score.margin(0)],
        }
    }
}

/// A battle has no score if its seed finds no room for the units.
fn fight(scenario: &Scenario, seed: u64, battle: u64, ends_matter: bool) -> Option<Score> {
    let mut session = scenario.session(battle_seed(seed, battle)).ok()?;
    // Where nobody can hit anybody, the frames up to the limit change no score.
    if ends_matter || scenario.can_bleed() {
        session.play_out();
    }
    Some(Score::of(session.battle))
}

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let trial = self.trials[study];
        let cycle = self.cycle(trial);
        for first in battles.clone().take(cycle as usize) {
            let scenario = self.scenario(trial, first).ok();
            for battle in (first..battles.end).step_by(cycle as usize) {
                let score =
                    scenario.as_ref().and_then(|scenario| fight(scenario, seed, battle, trial == StudyKind::Scenario));
                let unplayed = || vec![Sample::NONE; self.studies[study].metrics.len()];
                tally.record(battle, &score.map_or_else(unplayed, |score| self.samples(trial, battle, &score)));
            }
        }
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let mut file = json!({"game": "rts", "seed": battle_seed(seed, battle)});
        let scenario = self.scenario(self.trials[study], battle).unwrap_or_else(|_| self.base.clone());
        sandtable_core::document::kinds::merge(&mut file, &scenario.document());
        file
    }

    fn highlights(&self, study: usize, seed: u64) -> Vec<NotableBattle> {
        let trial = self.trials[study];
        let winner = |battle: u64| {
            let score = fight(&self.scenario(trial, battle).ok()?, seed, battle, false)?;
            let first = self.duel_of(trial, battle).map_or(0, |(_, first)| first as u8);
            Some((battle, score.winner.map(|team| team ^ first)))
        };
        let looked_at =
            if trial == StudyKind::Field || self.base.battlefield.has_buildings() { 1 } else { HIGHLIGHT_BATTLES };
        let winners: Vec<_> = (0..self.studies[study].battles.min(looked_at)).filter_map(winner).collect();
        let share = |winner: Option<u8>| winners.iter().filter(|(_, other)| *other == winner).count();
        let Some(&(typical, usual)) = winners.iter().rev().max_by_key(|(_, winner)| share(*winner)) else {
            return Vec::new();
        };
        let upset = winners.iter().find(|(_, winner)| *winner != usual).map(|&(battle, _)| ("An upset", battle));
        let highlights = [("A typical battle", typical)].into_iter().chain(upset);
        highlights.map(|(label, battle)| NotableBattle { label: label.into(), battle }).collect()
    }

    fn report(&self, results: &Results) -> Report {
        report::write(self, results)
    }

    fn payoffs(&self, results: &Results) -> Option<Payoffs> {
        let names: Vec<String> =
            self.kinds.iter().map(|&kind| self.base.battlefield.catalog[kind].name.clone()).collect();
        let mut gains = vec![vec![0.0; names.len()]; names.len()];
        for (trial, measured) in self.trials.iter().zip(&results.studies) {
            if let StudyKind::Duel(duel) = *trial {
                let [a, b] = self.duels[duel].kinds;
                let gain = measured.estimates[0].1?.mean - measured.estimates[1].1?.mean;
                (gains[a][b], gains[b][a]) = (gain, -gain);
            }
        }
        (!self.duels.is_empty()).then_some(Payoffs { names, gains })
    }

    fn cache_key(&self, study: usize) -> Option<u64> {
        let trial = self.trials[study];
        if !matches!(trial, StudyKind::Duel(_) | StudyKind::Kite { .. }) {
            return None;
        }
        let scenario = self.scenario(trial, 0).ok()?;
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

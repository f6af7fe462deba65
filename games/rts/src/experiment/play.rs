//! Playing the battles of a study, and measuring how they end.

use std::ops::Range;

use sandtable_core::experiment::{NotableBattle, SideMetrics, Typical, typical_and_upset};
use sandtable_core::random::battle_seed;
use sandtable_core::tally::{Sample, Samples, Tally};

use super::studies::{Experiment, PARTS, StudyKind};
use crate::engine::{Battle, End};
use crate::scenario::Scenario;

/// How many battles are searched for a typical one and an upset.
const HIGHLIGHT_BATTLES: u64 = 16;

/// How a battle ended.
struct Score {
    battle: Battle,
    winner: Option<usize>,
    /// For each team, the share that is left of all the hit points and shields that it ever had, in [`PARTS`].
    left: Vec<i64>,
}

impl Score {
    fn of(battle: Battle) -> Self {
        let mut sums = vec![(0, 0); battle.teams().into()];
        for (team, unit) in battle.units().iter().filter_map(|unit| Some((unit.team()?, unit))) {
            let (kind, (left, full)) = (&battle.catalog()[unit.kind], &mut sums[usize::from(team)]);
            *left += i64::from(unit.health.total());
            *full += i64::from(kind.hp + kind.shields);
        }
        let winner = if let Some(End::Win(team)) = battle.end() { Some(team.into()) } else { None };
        Self { battle, winner, left: sums.into_iter().map(|(left, full)| left * PARTS / full.max(1)).collect() }
    }

    fn won(&self, team: usize) -> bool {
        self.winner == Some(team)
    }

    /// The margin of one of two teams.
    fn margin(&self, team: usize) -> i64 {
        self.left[team] - self.left[1 - team]
    }
}

/// A battle has no score if its seed finds no room for the units.
fn fight(scenario: &Scenario, seed: u64, battle: u64, length_matters: bool) -> Option<Score> {
    let mut session = scenario.session(battle_seed(seed, battle)).ok()?;
    // If nobody can hit anybody, playing on to the frame limit changes nothing but the length.
    if length_matters || scenario.can_bleed() {
        session.play_out();
    }
    Some(Score::of(session.battle))
}

pub(super) fn record(experiment: &Experiment, kind: &StudyKind, seed: u64, battles: Range<u64>, tally: &mut Tally) {
    let (cycle, length_matters) = (experiment.cycle(kind) as usize, matches!(kind, StudyKind::Scenario(_)));
    let mut samples = tally.samples();
    // Making a scenario is slow, so all battles of one scenario are played together.
    for first in battles.clone().take(cycle) {
        let scenario = experiment.scenario(kind, first).ok();
        for battle in (first..battles.end).step_by(cycle) {
            if let Some(score) = scenario.as_ref().and_then(|scenario| fight(scenario, seed, battle, length_matters)) {
                measure(experiment, kind, battle, &score, &mut samples);
            }
            tally.record(battle, &mut samples);
        }
    }
}

fn measure(experiment: &Experiment, kind: &StudyKind, battle: u64, score: &Score, samples: &mut Samples) {
    let first = experiment.first_team(kind, battle);
    match kind {
        StudyKind::Scenario(metrics) => {
            SideMetrics::set_all(&metrics.teams, samples, score.winner, &score.left);
            samples[metrics.draws] = Sample::once(score.winner.is_none());
            samples[metrics.frames] = Sample::once(score.battle.frame());
            for &(kind, survival) in &metrics.survival {
                for unit in score.battle.units().iter().filter(|unit| unit.kind == kind) {
                    samples[survival].add(unit.present, 1);
                }
            }
        }
        StudyKind::Armies(armies) => SideMetrics::set_all(armies, samples, score.winner, &score.left),
        StudyKind::Field { wins, damage } => {
            for (kind, team) in experiment.field_duel(battle).0.kinds.into_iter().zip([first, 1 - first]) {
                samples[wins[kind]] = Sample::once(score.won(team));
                samples[damage[kind]] = Sample::once(PARTS - score.left[1 - team]);
            }
        }
        StudyKind::Duel(_, metrics) => {
            metrics.set(samples, [score.won(first), score.won(1 - first)], score.margin(first));
        }
        StudyKind::Versus(versus) => {
            samples[versus.wins] = Sample::once(score.won(0));
            samples[versus.losses] = Sample::once(score.won(1));
        }
        StudyKind::Kite(kite) => kite.vulture.set(samples, score.won(0), score.margin(0)),
    }
}

pub(super) fn highlights(experiment: &Experiment, study: usize, seed: u64) -> Vec<NotableBattle> {
    let kind = &experiment.study_kinds[study];
    let outcome = |battle: u64| {
        let score = fight(&experiment.scenario(kind, battle).ok()?, seed, battle, false)?;
        // The sides of a duel take turns at being team 0, so the team is turned back into a side.
        Some((score.winner.map(|team| team ^ experiment.first_team(kind, battle)), battle))
    };
    // The battles of the field are of different kinds, and full games are too slow to search.
    let shows_first = matches!(kind, StudyKind::Field { .. }) || experiment.base.battlefield.has_buildings();
    let searched = experiment.studies[study].battles.min(if shows_first { 1 } else { HIGHLIGHT_BATTLES });
    typical_and_upset(&Vec::from_iter((0..searched).filter_map(outcome)), Typical::MostCommon, "An upset", |_| true)
}

//! Playing the battles of a study, and measuring how they end.

use std::collections::BTreeMap;
use std::ops::Range;

use sandtable_core::experiment::{CellBattles, NotableBattle, SideMetrics, Stop, Typical};
use sandtable_core::random::battle_seed;
use sandtable_core::tally::{Sample, Samples, Tally};

use super::studies::{Experiment, PARTS, StudyKind};
use crate::engine::{Battle, End};
use crate::scenario::Scenario;

/// How many battles are compared for a typical one.
const HIGHLIGHT_BATTLES: usize = 16;
const LARGEST_SAMPLE: i128 = 1 << 40;

/// How a battle ended.
struct Score {
    battle: Battle,
    winner: Option<usize>,
    /// For each team, the share that is left of all the hit points and shields that it ever had, in [`PARTS`].
    left: Vec<i64>,
    /// For each team, all the hit points and shields that it ever had.
    full: Vec<i64>,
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
        let (left, full) = sums.into_iter().map(|(left, full)| (left * PARTS / full.max(1), full)).unzip();
        Self { battle, winner, left, full }
    }

    /// Some damage as a share of a team's full health, in [`PARTS`].
    fn share_of(&self, team: usize, damage: i64) -> i64 {
        (i128::from(damage) * i128::from(PARTS) / i128::from(self.full[team].max(1))).min(LARGEST_SAMPLE) as i64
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
fn fight(scenario: &Scenario, seed: u64, battle: u64, length_matters: bool, stop: &Stop) -> Option<Score> {
    let mut session = scenario.session(battle_seed(seed, battle)).ok()?;
    // If nobody can hit anybody, playing on to the frame limit changes nothing but the length.
    if length_matters || scenario.can_bleed() {
        while session.battle.end().is_none() && !stop.is_raised() {
            session.step();
        }
    }
    Some(Score::of(session.battle))
}

pub(super) fn record(experiment: &Experiment, kind: &StudyKind, seed: u64, battles: Range<u64>, tally: &mut Tally) {
    let (length_matters, mut samples) = (matches!(kind, StudyKind::Scenario(_)), tally.samples());
    let stop = tally.stop.clone();
    // Making a scenario is slow, so all battles of one scenario are played together.
    let mut by_lineup = BTreeMap::<_, Vec<u64>>::new();
    battles.for_each(|battle| by_lineup.entry(experiment.lineup(kind, seed, battle)).or_default().push(battle));
    for (lineup, battles) in by_lineup {
        let scenario = experiment.scenario(kind, lineup).ok();
        for battle in battles.into_iter().take_while(|_| !stop.is_raised()) {
            if let Some(score) =
                scenario.as_ref().and_then(|scenario| fight(scenario, seed, battle, length_matters, &stop))
            {
                measure(experiment, kind, battle, &score, &mut samples);
                if let StudyKind::Kite(kite) = kind {
                    tally[kite.draws] += u64::from(score.winner.is_none());
                }
            }
            tally.record(battle, &mut samples);
        }
    }
}

fn measure(experiment: &Experiment, kind: &StudyKind, battle: u64, score: &Score, samples: &mut Samples) {
    let duel = experiment.duel_of(kind, battle);
    let first = duel.map_or(0, |(_, first)| first);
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
        StudyKind::Armies { sides, draws } => {
            SideMetrics::set_all(sides, samples, score.winner, &score.left);
            samples[*draws] = Sample::once(score.winner.is_none());
        }
        StudyKind::Field(field) => {
            for (kind, team) in duel.into_iter().flat_map(|(duel, _)| duel.kinds).zip([first, 1 - first]) {
                let (metrics, waste) = (field[kind], score.battle.waste(team));
                samples[metrics.wins] = Sample::once(score.won(team));
                samples[metrics.damage] = Sample::once(PARTS - score.left[1 - team]);
                samples[metrics.overkill] = Sample::once(score.share_of(1 - team, waste.overkill));
                samples[metrics.friendly_damage] = Sample::once(score.share_of(team, waste.friendly));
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

pub(super) fn highlights(experiment: &Experiment, cell: &CellBattles) -> Vec<NotableBattle> {
    let of_sides = |sides: &[SideMetrics]| (sides.iter().map(|side| side.wins).collect(), sides[0].margin);
    let (wins, score): (Vec<_>, _) = match &experiment.study_kinds[cell.study] {
        StudyKind::Scenario(metrics) => of_sides(&metrics.teams),
        StudyKind::Armies { sides, .. } => of_sides(sides),
        StudyKind::Duel(_, metrics) => of_sides(&metrics.0),
        StudyKind::Kite(kite) => of_sides(&[kite.vulture]),
        StudyKind::Versus(versus) => (vec![versus.wins, versus.losses], versus.wins),
        StudyKind::Field(_) => return Vec::new(),
    };
    // A full game is slow, so the first one with the usual outcome will do.
    let compared = if experiment.base.battlefield.has_buildings() { 1 } else { HIGHLIGHT_BATTLES };
    Typical { wins: &wins, score, compared }.find(experiment, cell)
}

//! The one battle of a file's own units, so that the lab can find which numbers change its outcome.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use sandtable_core::experiment::{Metric, MetricId, MetricKind, Study};
use sandtable_core::tally::{Sample, Tally};

use crate::Scenario;
use crate::engine::End;

/// The study's metrics.
pub(super) struct Placed {
    frames: MetricId,
    /// The HP left, for each kind that the file places.
    kinds: BTreeMap<usize, MetricId>,
    teams: Vec<TeamMetrics>,
}

struct TeamMetrics {
    win: MetricId,
    hp: MetricId,
}

impl Placed {
    pub(super) fn new(arena: &Scenario) -> (Self, Study) {
        let mut study = Study {
            name: "scenario".into(),
            battles: 1,
            exact: true,
            chunk_battles: 1,
            pilot_battles: 1,
            // A single hit can decide one battle, so its large swings would crowd out the other metrics.
            slow: true,
            ..Study::default()
        };
        let metric = |part, kind, about| Metric::new("scenario", kind, about).part(part);
        let about = "The frame of the last hit in the battle of the file's own units";
        let frames = study.add_metric(metric("frames", MetricKind::Amount, about));
        let kind = |kind: usize| {
            let about = "The share of their HP that the file's own units of the kind have left";
            (kind, study.add_metric(metric("hp", MetricKind::Share, about).of(&arena.rules.kinds[kind].name)))
        };
        let kinds = BTreeSet::from_iter(arena.units.iter().map(|unit| unit.kind)).into_iter().map(kind).collect();
        let mut teams = Vec::new();
        for team in arena.team_names() {
            let about = "The share of its HP that the file's own team has left";
            let hp = metric("team_hp", MetricKind::Share, about).part(&team);
            let win = metric("win", MetricKind::Share, "Whether the file's own team wins").part(&team).steered_by(&hp);
            teams.push(TeamMetrics { win: study.add_metric(win), hp: study.add_metric(hp) });
        }
        (Self { frames, kinds, teams }, study)
    }

    pub(super) fn record(&self, arena: &Scenario, battles: Range<u64>, tally: &mut Tally) {
        let mut battle = arena.battle();
        battle.play(None, &mut |_| {});
        let mut samples = tally.samples();
        samples[self.frames] = Sample::once(battle.last_damage_frame() as i64);
        for (id, unit) in battle.units().iter().enumerate() {
            let team = unit.placed.team.map(|team| self.teams[team as usize].hp);
            for metric in team.into_iter().chain([self.kinds[&unit.placed.kind]]) {
                samples[metric].add(unit.hp, battle.kind_of(id).stats.hp);
            }
        }
        for team in &self.teams {
            samples[team.win] = Sample::once(battle.end() == Some(End::Win) && samples[team.hp].value > 0);
        }
        battles.for_each(|number| tally.record(number, &mut samples.clone()));
    }
}

//! The one battle of a file's own units, so that the lab can ask which numbers turn it.

use std::collections::BTreeSet;
use std::ops::Range;

use sandtable_core::experiment::{Metric, MetricKind, Study};
use sandtable_core::tally::{Sample, Tally};

use crate::Scenario;
use crate::engine::End;

pub(super) fn study(arena: &Scenario) -> Study {
    let mut metrics = vec![Metric::new(
        "scenario.frames",
        MetricKind::Amount,
        "The frame of the last blow among the file's own units",
    )];
    for kind in kinds(arena) {
        let (name, about) =
            (&arena.rules.kinds[kind].name, "The share of their HP that the file's own units of the kind have left");
        metrics.push(Metric::new(format!("scenario.hp.{name}"), MetricKind::Share, about).of(name));
    }
    for team in arena.team_names() {
        let about = "The share of its HP that the file's own team has left";
        let hp = Metric::new(format!("scenario.team_hp.{team}"), MetricKind::Share, about);
        let win = Metric::new(format!("scenario.win.{team}"), MetricKind::Share, "Whether the file's own team wins");
        metrics.extend([Metric { steer_by: Some(hp.name.clone()), ..win }, hp]);
    }
    // One battle turns on a single hit, so it would drown the other metrics unless it is asked for.
    Study { name: "scenario".into(), battles: 1, exact: true, batch: 1, slow: true, metrics, counters: 0 }
}

pub(super) fn tally(arena: &Scenario, battles: Range<u64>, tally: &mut Tally) {
    let mut battle = arena.battle();
    battle.play(None, &mut |_| {});
    let (mut by_kind, mut by_team) =
        (vec![Sample::NONE; arena.rules.kinds.len()], vec![Sample::NONE; arena.teams.len()]);
    for (id, unit) in battle.units().iter().enumerate() {
        let team = unit.placed.team.map(|team| &mut by_team[team as usize]);
        for sample in team.into_iter().chain([&mut by_kind[unit.placed.kind]]) {
            sample.value += i64::from(unit.hp);
            sample.weight += i64::from(battle.kind_of(id).stats.hp);
        }
    }
    let mut samples = vec![Sample::once(battle.last_blow() as i64)];
    samples.extend(kinds(arena).into_iter().map(|kind| by_kind[kind]));
    let won = battle.end() == Some(End::Win);
    samples.extend(by_team.into_iter().flat_map(|hp| [Sample::once(won && hp.value > 0), hp]));
    battles.for_each(|number| tally.record(number, &samples));
}

fn kinds(arena: &Scenario) -> BTreeSet<usize> {
    arena.units.iter().map(|unit| unit.kind).collect()
}

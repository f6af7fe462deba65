//! Which fields and arguments each study reads, and which a scenario's own battle does.

use sandtable_core::reads::{Reads, Unread};
use sandtable_core::scenario::Controller;

use super::studies::{Experiment, StudyKind};
use crate::Scenario;
use crate::rules::Rules;

const OWN_UNITS: &str = "the battle has the file's own units";

fn of_any_battle(rules: &Rules, has_teams: bool) -> Reads {
    Reads::default()
        .except(&["kinds.*.cost"], Unread::Price)
        .except(&["kinds.*.symbol"], Unread::Look)
        .except_if(!has_teams, &["rules.friendly_fire"], "no unit has a team")
        .except_if(!rules.board.has_ring(), &["rules.ring_damage"], "no ring closes without `ring_every`")
}

pub(super) fn of_study(experiment: &Experiment, study: usize) -> Reads {
    let on_random_tiles = |has_teams| {
        let kinds = experiment.kinds_of(study).into_iter().map(|kind| &experiment.rules().kinds[kind].name);
        let reason = "these battles place their own units; `run` plays the file's";
        of_any_battle(experiment.rules(), has_teams).except(&["units"], Unread::Because(reason)).only_kinds(kinds)
    };
    match experiment.study_kinds[study] {
        StudyKind::Placed(_) => {
            of_battle(&experiment.arena, Controller::Bots).except_arguments(&["kinds", "army", "units"], OWN_UNITS)
        }
        StudyKind::Duel(_) => on_random_tiles(false).except_arguments(&["units"], "a duel has two units"),
        _ if experiment.sampled.is_royale() => on_random_tiles(false),
        _ => on_random_tiles(true).except_arguments(&["kinds"], "the armies decide who fights"),
    }
}

pub(crate) fn of_battle(scenario: &Scenario, controller: Controller) -> Reads {
    let reads = match controller {
        // The editor can place any kind, in any team.
        Controller::Person => of_any_battle(&scenario.rules, true),
        Controller::Bots => of_any_battle(&scenario.rules, !scenario.teams.is_empty())
            .only_kinds(scenario.units.iter().map(|unit| &scenario.rules.kinds[unit.kind].name)),
    };
    reads.except_arguments(&["seed"], "a battle of placed units leaves nothing to chance")
}

//! Which fields and arguments each study reads, and which a scenario's own duel does.

use sandtable_core::reads::{Reads, Unread};
use sandtable_core::scenario::Controller;

use super::studies::{Experiment, StudyKind};
use crate::Scenario;

fn of_any_duel(scenario: &Scenario, controller: Controller) -> Reads {
    let hills = ["rules.ground", "rules.hills", "rules.hill_width"];
    Reads::default()
        .with_one_engine()
        .except_if(scenario.drawn_terrain.is_some(), &hills, "the terrain is drawn")
        .except_if(scenario.rules.wind.is_some(), &["rules.max_wind"], "`wind` is set, and blows on every turn")
        .except_if(controller == Controller::Bots, &["rules.people"], "only `play` has people at the controls")
}

pub(super) fn of_study(experiment: &Experiment, study: usize) -> Reads {
    let of_gunners = |kinds: &[usize]| {
        let reason = Unread::Because("each duel is of two given gunners, who take turns at shooting first");
        of_any_duel(&experiment.scenario, Controller::Bots)
            .except(&["rules.players", "rules.first", "rules.gunner"], reason)
            .only_kinds(kinds.iter().map(|&kind| experiment.name(kind)))
    };
    match &experiment.study_kinds[study] {
        StudyKind::Field(_) => of_gunners(&experiment.kinds),
        StudyKind::Pair(pair, ..) => of_gunners(pair),
        StudyKind::Scenario(_) => of_battle(&experiment.scenario, Controller::Bots)
            .except_arguments(&["kinds"], "the duel has the file's own tanks"),
    }
}

pub(crate) fn of_battle(scenario: &Scenario, controller: Controller) -> Reads {
    of_any_duel(scenario, controller)
        .except_if(scenario.lists_tanks, &["rules.players"], "the file lists its tanks")
        .only_kinds(scenario.tanks.iter().map(|&(kind, _)| &scenario.kinds[kind].0))
}

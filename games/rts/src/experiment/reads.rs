//! Which fields and arguments each study reads, and which a scenario's own battle does.

use sandtable_core::reads::{Reads, Unread};

use super::stage::COURSES;
use super::studies::{Experiment, StudyKind};
use crate::file::Controller;
use crate::rules::catalog::KindId;
use crate::rules::spec::Trait;
use crate::scenario::Scenario;

const OF_ECONOMY: [&str; 21] = [
    "rules.research_minerals",
    "rules.research_gas",
    "rules.research_frames",
    "rules.start_minerals",
    "rules.start_gas",
    "rules.load",
    "rules.depleted_load",
    "rules.patch_minerals",
    "rules.geyser_gas",
    "rules.mining_frames",
    "rules.refining_frames",
    "rules.mineral_trip_frames",
    "rules.crowding_frames",
    "rules.gas_trip_frames",
    "rules.builder_takes_gas",
    "rules.supply_cap",
    "kinds.*.build_frames",
    "kinds.*.supply_used",
    "kinds.*.supply_provided",
    "kinds.*.made_by",
    "kinds.*.requires",
];
const OF_MINES: [&str; 5] = [
    "rules.mines_carried",
    "rules.mine_hide_frames",
    "rules.mine_wake_range",
    "rules.mine_blast_range",
    "rules.mine_chase_range",
];
const OF_HEALING: [&str; 6] = [
    "rules.heal_rate",
    "rules.heal_range",
    "rules.heal_seek_range",
    "rules.unrestricted_healing",
    "rules.start_energy",
    "rules.energy_regeneration",
];

/// For a battle that starts with these kinds. `controllers` are all that may play it.
fn of_kinds(scenario: &Scenario, kinds: &[KindId], controllers: &[Controller]) -> Reads {
    let (catalog, rules) = (&scenario.battlefield.catalog, &scenario.battlefield.rules);
    let has = |what| kinds.iter().any(|&kind| catalog[kind].is(what));
    let reads = Reads::default().with_one_engine().except(&["kinds.*.symbol"], Unread::Look).except_if(
        !controllers.contains(&Controller::Classic),
        &["rules.classic_think_frames"],
        "the `classic` bot does not play",
    );
    // Workers and buildings may come to make anything.
    if has(Trait::Worker) || has(Trait::Building) {
        return reads;
    }
    let mines = Vec::from_iter(kinds.iter().filter_map(|&kind| catalog[kind].lays));
    let has_mines = has(Trait::Mine) || (rules.mines && !mines.is_empty());
    let resources = catalog.iter().filter(|(_, kind)| kind.is_resource()).map(|(id, _)| id);
    reads
        .except(&OF_ECONOMY, Unread::Because("nobody gathers or builds in these battles"))
        .except_if(!has_mines, &OF_MINES, "nobody has mines in these battles")
        .except_if(!has(Trait::Healer), &OF_HEALING, "nobody heals in these battles")
        .only_kinds(kinds.iter().copied().chain(mines).chain(resources).map(|kind| &catalog[kind].name))
}

/// For a battle whose armies are given, and not bought at equal cost.
fn of_given_armies(reads: Reads) -> Reads {
    let reason = "only the armies of equal cost are sized by it";
    reads
        .except(&["kinds.*.cost"], Unread::Price)
        .except(&["rules.duel_budget"], Unread::OfOtherBattles(reason))
        .except_arguments(&["units"], reason)
}

fn of_own_units(scenario: &Scenario, controllers: &[Controller]) -> Reads {
    let battlefield = &scenario.battlefield;
    let kinds = battlefield.groups.iter().map(|group| group.kind).chain(battlefield.bases.iter().map(|base| base.kind));
    of_given_armies(of_kinds(scenario, &Vec::from_iter(kinds), controllers))
}

pub(crate) fn of_battle(scenario: &Scenario) -> Reads {
    // Each frame shows the sides' stocks and the units' energy, even where nothing comes of them.
    of_own_units(scenario, &scenario.battlefield.controllers).also(&OF_ECONOMY).also(&OF_HEALING)
}

pub(super) fn of_study(experiment: &Experiment, study: usize) -> Reads {
    let base = &experiment.base;
    let own_controllers = Unread::Because("these battles choose their own controllers");
    let on_open_ground = |reads: Reads| {
        reads.except_if(base.has_units(), &["map"], "the file places units on it, so other armies meet on open ground")
    };
    let at_equal_cost = |kinds: &[KindId]| {
        let reads = on_open_ground(of_kinds(base, kinds, &[])).except(&["controllers"], own_controllers);
        reads.except_if(experiment.is_sized_by_units, &["rules.duel_budget"], "the number of units sizes the armies")
    };
    match &experiment.study_kinds[study] {
        StudyKind::Scenario(_) => of_own_units(base, &base.battlefield.controllers)
            .except_arguments(&["kinds"], "the battle has the file's own units"),
        StudyKind::Armies { .. } => {
            let kinds = Vec::from_iter(experiment.armies.iter().flatten().map(|&(kind, _)| kind));
            on_open_ground(of_given_armies(of_kinds(base, &kinds, &base.file.controllers)))
                .except_if(base.has_units(), &["controllers"], "they are for the file's own units")
                .except_arguments(&["kinds"], "the armies decide who fights")
        }
        StudyKind::Field(_) => at_equal_cost(&experiment.kinds),
        StudyKind::Duel(duel, ..) => at_equal_cost(&duel.kinds.map(|index| experiment.kinds[index])),
        StudyKind::Versus(versus) if base.has_units() => {
            of_own_units(base, &[&versus.controllers[..], &base.battlefield.controllers].concat())
        }
        StudyKind::Versus(versus) => {
            let kinds = Vec::from_iter(experiment.mirror.iter().map(|&(kind, _)| kind));
            of_given_armies(of_kinds(base, &kinds, &versus.controllers)).except(&["controllers"], own_controllers)
        }
        StudyKind::Kite(kite) => {
            let units = COURSES[kite.course].1.units.iter();
            let kinds = Vec::from_iter(units.filter_map(|unit| base.battlefield.catalog.find(&unit.kind).ok()));
            of_given_armies(of_kinds(base, &kinds, &[kite.controller]))
                .except(&["controllers"], own_controllers)
                .except(&["map"], Unread::Because("kiting is tried on maps of its own"))
        }
    }
}

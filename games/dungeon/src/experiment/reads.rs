//! Which fields and arguments each study reads, and which a scenario's own game does.

use sandtable_core::reads::{Reads, Unread};

use super::studies::{Experiment, ITEMS};
use crate::Scenario;

const OF_GENERATED_STAGES: [&str; 8] = [
    "rules.stages",
    "rules.width",
    "rules.height",
    "rules.guards",
    "rules.keepers",
    "rules.potions",
    "rules.shields",
    "rules.boosts",
];

pub(super) fn of_study(experiment: &Experiment, study: usize) -> Reads {
    of_battle(&experiment.scenario)
        .except(&["keys"], Unread::Because("the bot plays these games; `run` presses the file's keys"))
        .except_if(study == ITEMS, &["rules.bot_tries"], "an item's worth is measured over one try")
}

pub(crate) fn of_battle(scenario: &Scenario) -> Reads {
    Reads::default()
        .with_one_engine()
        .except_if(scenario.map.is_some(), &OF_GENERATED_STAGES, "the file has a map, so no stage is generated")
        .except_if(*scenario.stages().end() == 1, &["rules.monster_growth"], "there is only stage 1")
}

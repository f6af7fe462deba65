//! Which fields and arguments each study reads, and which a scenario's own battle does.

use sandtable_core::reads::{Reads, Unread};

use super::studies::{Experiment, StudyKind};
use crate::{Bot, Scenario};

const ESCORT: Unread = Unread::OfOtherBattles("only the studies of an ant's worth have an escort");

fn of_any_battle() -> Reads {
    Reads::default().except(&["kinds.*.symbol"], Unread::Look).with_one_engine()
}

pub(super) fn of_study(experiment: &Experiment, study: usize) -> Reads {
    let reads = of_any_battle().except(&["bot"], Unread::Because("each study chooses its own bot"));
    match &experiment.study_kinds[study] {
        StudyKind::Worth(worth) => {
            let kinds = [worth.trial.ant, worth.trial.bee, worth.trial.escort];
            let own = ["food", "max_turns", "deploy", "layout.tunnels", "layout.water_every"];
            reads
                .except(
                    &own,
                    Unread::Because("an ant's worth is measured in one dry tunnel, with the food that it needs"),
                )
                .only_kinds(kinds.map(|kind| &experiment.scenario.stage().kind(kind).name))
        }
        StudyKind::Defence(defence) => {
            let is_usual = defence.preset.is_some();
            let own = ["waves", "max_turns", "layout.length", "layout.water_every"];
            reads
                .except(&["rules.escort"], ESCORT)
                .except_if(is_usual, &own, "these are the usual games of each plan and layout")
                .except_if(is_usual && defence.bot != Bot::Script, &["deploy"], "these bots follow no script")
                .except_arguments(&["kinds"], "a bot may deploy any ant")
        }
    }
}

pub(crate) fn of_battle(scenario: &Scenario) -> Reads {
    let file = &scenario.file;
    let plans = file.plans.keys().filter(|&name| Some(name) != file.plan.as_ref()).map(|name| format!("plans.{name}"));
    let layouts = file.layouts.keys().filter(|&name| Some(name) != file.layout.like.as_ref());
    let others = Vec::from_iter(plans.chain(layouts.map(|name| format!("layouts.{name}"))));
    let reason = Unread::OfOtherBattles("the battle has one plan and one layout, and this is another");
    of_any_battle().except(&["rules.escort"], ESCORT).except(&Vec::from_iter(others.iter().map(String::as_str)), reason)
}

//! Which fields and arguments each study reads, and which a roster's own battle does.

use sandtable_core::reads::{Reads, Unread};

use super::studies::{Experiment, StudyKind};
use crate::Scenario;
use crate::engine::Lineup;

pub(super) fn of_study(experiment: &Experiment, study: usize) -> Reads {
    let scenario = &experiment.scenario;
    let of_items = |items: &mut dyn Iterator<Item = usize>| match scenario.file.rules.budget {
        Some(_) => Reads::default().only_kinds(items.map(|item| experiment.name(item))),
        // The usual budget comes from the costs of all the kinds.
        None => Reads::default(),
    };
    let reads = match &experiment.study_kinds[study] {
        StudyKind::Armies(study) => {
            of_armies(scenario, &study.lineups).except_arguments(&["kinds"], "the armies decide who fights")
        }
        StudyKind::Pair(pair) => of_items(&mut pair.items.into_iter()),
        StudyKind::Worth(_) | StudyKind::Prices(_) => of_items(&mut (0..experiment.shop.kinds.len())),
    };
    reads.except(&["armies"], Unread::Because("these battles have their own armies; `run` plays the file's"))
}

/// For a battle of two given armies.
pub(crate) fn of_armies(scenario: &Scenario, lineups: &[Lineup; 2]) -> Reads {
    Reads::default()
        .except(&["rules.budget"], Unread::OfOtherBattles("the armies are given, and not bought"))
        .only_kinds(lineups.iter().flatten().map(|&(kind, _)| &scenario.rules.kinds()[kind]))
}

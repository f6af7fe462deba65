//! The battles that the cells of the report play.

use sandtable_core::experiment::{CellBattles, NotableBattle, Typical};
use sandtable_core::{Document, Experiment as _};
use serde_json::json;

use super::studies::{Experiment, LIVES};
use crate::Item;

/// How many battles are compared for a typical one. Each has to be solved, which is slow.
const COMPARED: usize = 5;

/// A whole game. For a stage's cell it is one that reaches the stage, and goes there as most do.
pub(super) fn of_games(experiment: &Experiment, cell: &CellBattles) -> Vec<NotableBattle> {
    let metric = cell.metric.unwrap_or(experiment.games.flawless);
    let Some(stage) = experiment.games.stages.iter().find(|stage| stage.clear == metric) else {
        let found = Typical { wins: &[metric], score: metric, compared: COMPARED }.find(experiment, cell);
        // The game itself has no limit on lives, so it goes on past the death that the cell counts as a loss.
        let limits = experiment.games.lives.into_iter().zip(LIVES).chain([(experiment.games.flawless, 1)]);
        let limit = limits
            .filter(|&(own, _)| own == metric)
            .map(|(_, lives)| format!(", where death {lives} counts as a loss"));
        let limit = String::from_iter(limit);
        return found.into_iter().map(|it| NotableBattle { label: it.label + &limit, ..it }).collect();
    };
    let found = Typical { wins: &[stage.first_try], score: stage.clear, compared: COMPARED }.find(experiment, cell);
    let name = |it: NotableBattle| NotableBattle { label: format!("{} for stage {}", it.label, stage.stage), ..it };
    found.into_iter().map(name).collect()
}

/// One stage on which the cell's item is worth about its mean: first with the item, and then without it.
pub(super) fn of_items(experiment: &Experiment, cell: &CellBattles) -> Vec<NotableBattle> {
    let items = &experiment.items;
    let rows = items.by_stage.iter().map(|(&stage, worths)| (Some(stage), worths)).chain([(None, &items.overall)]);
    let mut cells = rows.flat_map(|(stage, &worths)| Item::ALL.into_iter().zip(worths).map(move |it| (stage, it)));
    let Some((stage, (item, score))) = cells.find(|&(_, (_, worth))| Some(worth) == cell.metric) else {
        return Vec::new();
    };
    let own = (0..cell.tally.battles).filter(|&battle| stage.is_none_or(|it| it == experiment.item_stage(battle)));
    let found = Typical { wins: &[], score, compared: COMPARED }.find_among(experiment, cell, own);
    let Some(&NotableBattle { battle, .. }) = found.first() else { return Vec::new() };
    let (stage, name) = (experiment.item_stage(battle), item.name());
    let mut inventory = experiment.scenario.inventory;
    inventory[item] += 1;
    let mut file = experiment.battle(cell.study, cell.seed, battle);
    file["inventory"] = json!(inventory);
    let with = NotableBattle::new(format!("A typical stage {stage}, with one more {name}"), battle);
    // One more item may be over what a file can hold.
    let loads = Document::new(crate::GAME, file.clone()).and_then(|document| document.load()).is_ok();
    let with = loads.then_some(NotableBattle { variant: Some(file), ..with });
    with.into_iter().chain([NotableBattle::new(format!("Stage {stage} without that {name}"), battle)]).collect()
}

//! What a person is told before the game, after each death, and at the last exit.

use sandtable_core::briefing::{Briefing, Debriefing, Fortune};
use sandtable_core::experiment::MetricKind;
use sandtable_core::report::{counted, format_value};

use crate::{Battle, Item, Rules};

/// The key that uses an item, and what comes of it.
pub(super) fn item_use(item: Item, rules: &Rules) -> String {
    match item {
        Item::Potion => format!("key 1 restores {} HP", rules.heal),
        Item::Shield => format!("key 2 absorbs {}", counted(rules.shield_hits.into(), "hit")),
        Item::Boost => format!("key 3 adds {} damage to your next attack", rules.boost_damage),
    }
}

pub(super) fn before(battle: &Battle) -> Briefing {
    let (rules, scenario) = (battle.rules(), battle.scenario());
    let mazes = match scenario.stages().count() {
        1 => "the maze".to_owned(),
        count => format!("each of {count} mazes"),
    };
    let odds = format_value(MetricKind::Share, rules.attack_chance).replace(".0%", "%");
    let item = |item: Item| (format!("{} {}", item.letter(), item.name()), item_use(item, rules));
    Briefing {
        goal: format!(
            "You are P. Walk to the exit, E, of {mazes}. You have {} HP, and at 0 you lose the stage and start it again.",
            scenario.newcomer().hp
        ),
        rules: vec![
            format!(
                "Monsters, M, stand still and block the way. Your attack takes {} HP from each one on the 8 tiles \
                 around you.",
                rules.player_damage
            ),
            format!(
                "After each of your turns, each monster beside you has a {odds} chance to take {} HP from you.",
                rules.monster_damage
            ),
            match rules.monster_growth {
                growth @ 1.. if scenario.stages().count() > 1 => {
                    format!(
                        "Monsters gain {growth} HP with each stage. Step on an item to pick it up, and keep it for later."
                    )
                }
                _ => "Step on an item to pick it up.".into(),
            },
        ],
        legend: Item::ALL.map(item).into(),
        is_contest: true,
    }
}

pub(super) fn after_death(battle: &Battle) -> Debriefing {
    let words = format!("A monster has killed you. Stage {} starts again.", battle.stage());
    Debriefing { result: Fortune::Lost, words }
}

pub(super) fn after_win(battle: &Battle) -> Debriefing {
    let deaths = match battle.deaths() {
        0 => "without dying".to_owned(),
        deaths => format!("and {}", counted(deaths, "death")),
    };
    Debriefing {
        result: Fortune::Won,
        words: format!("You reach the last exit after {} {deaths}.", counted(battle.turns(), "turn")),
    }
}

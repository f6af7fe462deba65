//! What a person is told before the game, and after it.

use sandtable_core::briefing::{Briefing, Debriefing, Fortune};
use sandtable_core::report::counted;

use super::words;
use crate::{Battle, End, Happening, Side, Stage};

pub(super) fn before(stage: &Stage) -> Briefing {
    let bees = counted(stage.arrivals.len() as u64, "bee");
    let mut rules = vec![
        "Bees come out of the hive, on the right, and fly a step to the left each turn. They stop to sting an ant that \
         is in their way."
            .to_owned(),
        format!(
            "You have {} food. Pick an ant, move the cursor and place it. The number beside each ant is its price in \
             food. Then end the turn, and all the insects act.",
            stage.food
        ),
        "Harvesters make food, so start with a few near the base. Throwers hit the nearest bee ahead, so every tunnel \
         needs some."
            .to_owned(),
    ];
    if (0..stage.board.length).any(|step| stage.board.is_water(step)) {
        rules.push("An ant that does not swim drowns on water.".into());
    }
    let ants = stage.kinds_of(Side::Ant).map(|(_, ant)| (ant, format!("{} food: {}", ant.cost, words::abilities(ant))));
    let coming = stage.kinds_of(Side::Bee).filter(|&(id, _)| stage.arrivals.iter().any(|arrival| arrival.kind == id));
    let kinds = ants.chain(coming.map(|(_, bee)| (bee, bee.effect())));
    Briefing {
        goal: format!(
            "Defend the base, on the left, against {bees}. You win when all are dead, and lose if one gets in."
        ),
        rules,
        legend: kinds.map(|(kind, about)| (format!("{} {}", kind.symbol, kind.name), about)).collect(),
        is_contest: true,
    }
}

/// `happenings` are those of the last step.
pub(super) fn after(battle: &Battle, happenings: &[Happening]) -> Option<Debriefing> {
    let (end, stage, turn) = (battle.end()?, battle.stage(), battle.turn().saturating_sub(1));
    let score = format!("You killed {} of {}.", battle.kills(), counted(stage.arrivals.len() as u64, "bee"));
    let (result, words) = match (end, happenings.last()) {
        (End::Won, _) => (Fortune::Won, format!("The last bee is dead on turn {turn}, and the base is safe.")),
        (End::Lost, Some(Happening::ReachedBase(bee))) => {
            let (name, tunnel) = (&stage.kind(bee.kind).name, bee.at.tunnel);
            (Fortune::Lost, format!("The {name} in tunnel {tunnel} reached the base on turn {turn}. {score}"))
        }
        (End::Lost, _) => (Fortune::Lost, format!("Your queen died on turn {turn}. {score}")),
        (End::Unfinished, _) => (Fortune::Neither, format!("Nobody wins: the turn limit is reached. {score}")),
    };
    Some(Debriefing { result, words })
}

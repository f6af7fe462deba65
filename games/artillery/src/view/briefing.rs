//! What a person is told before the duel, and after it.

use sandtable_core::briefing::{Briefing, Debriefing, Fortune};
use sandtable_core::report::counted;

use super::picture;
use crate::Battle;

pub(super) fn before(battle: &Battle) -> Briefing {
    let (rules, tanks) = (battle.rules(), battle.tanks().len());
    let people = tanks.min(rules.people as usize);
    let goal = match (people, tanks) {
        (0, _) => "The computer drives every tank, and the last one left wins.".to_owned(),
        (1, 2) => "You are tank 0. Destroy tank 1 before it destroys you.".to_owned(),
        (1, _) => "You are tank 0. Be the last tank left.".to_owned(),
        _ => format!("{people} people take turns at these keys, from tank 0 on. The last tank left wins."),
    };
    Briefing {
        goal,
        rules: vec![
            "Tanks take turns. Set an angle and a power, and fire. An angle of 0 points right, 90 up and 180 left."
                .into(),
            format!(
                "The wind, at the top, pushes a shell along its arrows{}. Your last shot stays drawn, so correct from there.",
                if rules.wind.is_none() && rules.max_wind > 0.0 { ", and it changes every turn" } else { "" }
            ),
            format!(
                "A direct hit takes {} HP, a near miss less, and your own blast hurts you too. Before you fire, you may \
                 drive {} pixels.",
                rules.damage, rules.drive
            ),
        ],
        legend: Vec::new(),
        is_contest: people > 0,
    }
}

/// Only a person who plays alone is told that they have won or lost.
pub(super) fn after(battle: &Battle) -> Option<Debriefing> {
    let ending = picture::ending(battle).filter(|_| battle.rules().people == 1)?;
    let own = &battle.tanks()[0];
    let (result, words) = match battle.winner() {
        Some(0) => (Fortune::Won, format!("Yours is the last tank, with {} HP left.", own.hp)),
        Some(_) => (Fortune::Lost, ending.words),
        None => (Fortune::Neither, ending.words),
    };
    Some(Debriefing {
        result,
        words: format!("{words} You hit with {} of {}.", own.hits, counted(own.shots.into(), "shot")),
    })
}

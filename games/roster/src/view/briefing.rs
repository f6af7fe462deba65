//! What a person is told before the battle, and after it.

use sandtable_core::Ending;
use sandtable_core::briefing::{Briefing, Debriefing, Fortune};
use sandtable_core::picture::Ink;
use sandtable_core::report::counted;

use crate::Stance;
use crate::session::Session;

pub(super) fn meaning(stance: Stance) -> &'static str {
    match stance {
        Stance::Advance => "walks to the nearest enemy",
        Stance::Hold => "stays where it is",
        Stance::Kite => "backs away while it reloads",
        Stance::Dive => "walks to its first choice of target",
    }
}

impl Session {
    pub(super) fn before(&self) -> Briefing {
        if self.commander.is_none() {
            let goal = "Watch two armies trade blows. These rules have no field, so there is nothing to command.";
            return Briefing { goal: goal.into(), ..Briefing::default() };
        }
        Briefing {
            goal: "You command army 1, on the left. Destroy army 2.".into(),
            rules: vec![
                "Give each kind of your units a stance, and start the battle. It then plays itself.".into(),
                "After it, you can fight the same battle again with other stances.".into(),
            ],
            legend: Stance::ALL.map(|stance| (stance.name().into(), meaning(stance).into())).into(),
            is_contest: true,
        }
    }

    pub(super) fn after(&self, ending: Ending) -> Debriefing {
        let result = Fortune::of(&ending, Ink::Side(0));
        let left = counted(self.living().count() as u64, "unit");
        let words = match result {
            Fortune::Won => format!("Your army holds the field, with {left} left."),
            Fortune::Lost => format!("Your army has fallen, and the enemy has {left} left."),
            Fortune::Neither => ending.words,
        };
        Debriefing { result, words }
    }
}

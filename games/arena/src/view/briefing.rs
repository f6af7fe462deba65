//! What a person is told before they set a battle up.

use sandtable_core::briefing::Briefing;

use crate::Scenario;
use crate::rules::Kind;

pub(super) fn before(scenario: &Scenario) -> Briefing {
    let kind = |kind: &Kind| (format!("{} {}", kind.stats.symbol, kind.name), about(kind));
    Briefing {
        goal: "Set up a battle royale, and see who is left. You take no side: the units fight by themselves.".into(),
        rules: vec![
            "Each frame, a unit attacks an enemy that is in its reach, or else may move. One with no team fights everyone."
                .into(),
            "Place the units yourself, or take the example or a random battle, and then start it.".into(),
        ],
        legend: scenario.rules.kinds.iter().map(kind).collect(),
        is_contest: false,
    }
}

fn about(Kind { stats, .. }: &Kind) -> String {
    let strength = match stats.annihilates {
        true => format!("{} HP, kills all", stats.hp),
        false => format!("{} HP, hits for {}", stats.hp, stats.ap),
    };
    let traits = [
        (stats.flies, "flies"),
        (stats.hits_air && !stats.hits_ground, "only flyers"),
        (stats.chases, "chases"),
        (stats.patrols, "patrols"),
        (stats.sieges, "sieges"),
        (stats.shield, "has a shield"),
        (stats.triggered && !stats.detects, "explodes when stepped on"),
        (stats.detects, "explodes when it sees units"),
    ];
    traits.iter().filter(|(has, _)| *has).fold(strength, |text, (_, words)| format!("{text}, {words}"))
}

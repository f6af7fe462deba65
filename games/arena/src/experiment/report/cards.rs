//! A card for each kind: its numbers, its zone, and how its duels go.

use sandtable_core::report::{Body, Card, Section};
use serde_json::{Value, json};

use super::Duels;
use crate::experiment::studies::Experiment;
use crate::file::Targeting;
use crate::geometry::Tile;
use crate::rules::Kind;

/// A zone that reaches farther is not drawn.
const DRAWN_REACH_MAX: u32 = 8;

pub(super) fn section(experiment: &Experiment, duels: &Duels<'_>) -> Section {
    let card = |&index: &usize| {
        let kind = &experiment.rules().kinds[index];
        let sentence = |verdict: String| format!("It {verdict}.");
        Card {
            title: kind.name.clone(),
            symbol: kind.stats.symbol.clone(),
            facts: facts(kind),
            drawing: drawing(kind),
            lines: duels.verdicts(index).into_iter().map(sentence).collect(),
        }
    };
    Section::new("The kinds", "", Body::Cards(experiment.duelists.iter().map(card).collect())).page_only()
}

/// The four main numbers, any others that differ from the usual value, and the traits.
fn facts(kind: &Kind) -> Vec<(String, String)> {
    let stats = &kind.stats;
    let ap = if stats.annihilates { "lethal".into() } else { stats.ap.to_string() };
    let aoe = if stats.annihilates { "all".into() } else { stats.aoe.to_string() };
    let main = [("hp", stats.hp.to_string()), ("ap", ap), ("aoe", aoe), ("vision", stats.vision.to_string())];
    let mut facts = Vec::from(main.map(|(name, value)| (name.to_owned(), value)));
    let extras = [
        ("range", stats.range),
        ("min_range", Some(stats.min_range).filter(|&range| range > 0)),
        ("armor", Some(stats.armor.into()).filter(|&armor| armor > 0)),
        ("cooldown", Some(stats.cooldown.into()).filter(|&frames| frames > 0)),
        ("move_every", Some(stats.move_every.into()).filter(|&frames| frames > 1)),
        ("cost", Some(stats.cost).filter(|&cost| cost != 1)),
    ];
    facts.extend(extras.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?.to_string()))));
    let fields = json!(stats);
    let targeting = fields["targeting"].as_str().filter(|_| stats.targeting != Targeting::default());
    facts.extend(targeting.map(|word| ("targeting".to_owned(), word.to_owned())));
    facts.extend((stats.flees_below > 0.0).then(|| ("flees_below".to_owned(), stats.flees_below.to_string())));
    let traits = fields.as_object().into_iter().flatten().filter(|(_, value)| **value == Value::Bool(true));
    let traits: Vec<&str> = traits.map(|(name, _)| name.as_str()).collect();
    facts.extend((!traits.is_empty()).then(|| ("traits".to_owned(), traits.join(", "))));
    facts
}

fn drawing(kind: &Kind) -> Option<String> {
    let reach = kind.zone.reach().filter(|&reach| reach <= DRAWN_REACH_MAX)? as i32;
    let mark = |offset: Tile| match (offset == Tile::default(), kind.zone.contains(offset)) {
        (true, true) => '@',
        (true, false) => '*',
        (false, true) => 'o',
        (false, false) => '.',
    };
    let row = |y| (-reach..=reach).map(|x| mark(Tile::new(x, y))).collect::<String>();
    Some(Vec::from_iter((-reach..=reach).map(row)).join("\n"))
}

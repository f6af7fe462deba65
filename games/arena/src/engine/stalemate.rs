//! Why a battle is a stalemate, found by watching one round of the frames that repeat.

use std::collections::BTreeMap;

use super::{Battle, End, Order, Reason};
use crate::rules::Kind;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stalemate {
    /// Some could hurt each other, but nobody ever sees an enemy in its zone.
    OutOfSight,
    /// No survivor has a weapon for any other, or every shot misses.
    CannotHurt,
    /// A unit chases or flees for ever.
    Circling,
}

impl Stalemate {
    pub(crate) const ALL: [Self; 3] = [Self::OutOfSight, Self::CannotHurt, Self::Circling];

    /// `None` unless the battle has ended in a stalemate.
    pub(crate) fn of(battle: &Battle) -> Option<Self> {
        let period = battle.period().filter(|_| battle.end() == Some(End::Stalemate))?;
        if !has_armed_enemies(battle) {
            return Some(Self::CannotHurt);
        }
        let (mut future, mut any_fires) = (battle.clone(), false);
        for _ in 0..period {
            let is_circling = future.survey(|scene| {
                future.living().any(|(id, _)| {
                    let (kind, intent) = (scene.kind_of(id), scene.intent(id));
                    match (intent.order, intent.reason) {
                        (Order::Step(_), Reason::Chases(other) | Reason::Flees(other)) => {
                            can_hurt(kind, scene.kind_of(other)) || can_hurt(scene.kind_of(other), kind)
                        }
                        (Order::Attack(_), Reason::Targets(other)) => {
                            any_fires |= can_hurt(kind, scene.kind_of(other));
                            false
                        }
                        _ => false,
                    }
                })
            });
            if is_circling {
                return Some(Self::Circling);
            }
            future.step_unchecked(&[], &mut |_| {});
        }
        Some(if any_fires { Self::CannotHurt } else { Self::OutOfSight })
    }

    /// Its key in JSON.
    pub(crate) fn key(self) -> &'static str {
        ["out_of_sight", "cannot_hurt", "circling"][self as usize]
    }

    pub(crate) fn label(self) -> &'static str {
        ["out of sight or range", "cannot hurt each other", "chasing in circles"][self as usize]
    }

    /// What the survivors do, to follow "those left".
    pub(crate) fn predicate(self) -> &'static str {
        ["are out of each other's sight or range", "cannot hurt each other", "are chasing in circles"][self as usize]
    }
}

/// Whether some survivor could hurt one of another side, if the two stood in the right places.
fn has_armed_enemies(battle: &Battle) -> bool {
    // Each kind's one side, or `None` if it is on several.
    let mut sides = BTreeMap::new();
    for (_, unit) in battle.living() {
        sides.entry(unit.placed.kind).or_insert(Some(unit.side)).take_if(|side| *side != unit.side);
    }
    let kinds = &battle.rules().kinds;
    sides.iter().any(|(&a, side)| {
        sides.iter().any(|(&b, other)| (side.is_none() || side != other) && can_hurt(&kinds[a], &kinds[b]))
    })
}

fn can_hurt(attacker: &Kind, victim: &Kind) -> bool {
    let needs_no_aim = attacker.can_explode() || attacker.stats.annihilates;
    attacker.threat_to(victim) > 0 && (needs_no_aim || !victim.stats.hidden)
}

//! Phase 1: what a unit does in a frame, and why.

use std::cmp::Ordering;

use super::Unit;
use super::spatial_index::{Body, SpatialIndex};
use crate::geometry::{Direction, Tile};
use crate::rules::{Kind, Rules};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Wait,
    Step(Direction),
    /// Move along its heading, which reverses at an edge.
    Patrol,
    Attack(Tile),
    ChangeMode,
    Explode,
}

impl Order {
    /// Checks whether the rules let this unit carry out the order. The error says why not.
    #[inline]
    pub fn check(self, rules: &Rules, unit: &Unit) -> Result<(), &'static str> {
        let kind = &rules.kinds[unit.placed.kind];
        let moves = matches!(self, Self::Step(_) | Self::Patrol);
        Err(match self {
            _ if !unit.is_alive() => "it is dead",
            _ if moves && !kind.can_move() => "its kind never moves",
            _ if moves && unit.sieged => "it cannot move in siege mode",
            _ if moves && unit.rest_frames > 0 => "it cannot move again yet",
            Self::Step(way) if !rules.board.contains(unit.at + way.offset()) => "it would leave the board",
            Self::Patrol if !kind.stats.patrols => "its kind does not patrol",
            Self::ChangeMode if !kind.stats.sieges => "its kind has no siege mode",
            Self::Explode if !kind.can_explode() => "its kind does not explode",
            Self::Attack(tile) if !rules.board.contains(tile) => "that tile is off the board",
            Self::Attack(_) if unit.reload_frames > 0 => "its cooldown is not over",
            Self::Attack(_) if kind.stats.annihilates => return Ok(()),
            Self::Attack(_) if kind.stats.sieges && !unit.sieged => "it attacks only in siege mode",
            Self::Attack(tile) if !kind.zone.contains(tile - unit.at) => "that tile is not in its zone",
            _ => return Ok(()),
        })
    }
}

/// The rule that made a unit's decision. `Targets` and `Chases` hold the id of the unit that it picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Detects,
    Annihilates,
    Sieges,
    Targets(usize),
    HoldsSiege,
    Chases(usize),
    Patrols,
    ReturnsHome,
    Idle,
    /// Its kind's own [`Behaviour`].
    Custom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intent {
    /// What it will do. This is [`Order::Wait`] if it may not attack or move again yet.
    pub order: Order,
    pub reason: Reason,
}

/// Code that steers the units of a kind, on top of its traits.
pub trait Behaviour: Send + Sync {
    /// Phase 1: an order in place of what its traits decide. If the rules refuse that order, the unit waits.
    fn think(&self, scene: &Scene<'_>, unit: usize) -> Option<Order>;

    /// Phase 2, if it moves: where it ends up, given where the step leads. A tile off the board is moved to the edge.
    fn travel(&self, scene: &Scene<'_>, unit: usize, to: Tile) -> Tile;

    /// Phase 3, if it shares its tile with `others`: whether it explodes.
    fn collide(&self, scene: &Scene<'_>, unit: usize, others: &[usize]) -> bool;
}

/// The board at one moment.
pub struct Scene<'a> {
    pub rules: &'a Rules,
    pub units: &'a [Unit],
    pub(super) index: &'a SpatialIndex,
}

/// How many units one unit sees, and which of them it prefers.
#[derive(Clone, Copy, Default)]
pub(super) struct Sight {
    seen: u32,
    /// The best target in its zone or, if its zone is empty, the best unit to chase.
    pick: Option<Body>,
    in_zone: bool,
}

impl<'a> Scene<'a> {
    pub fn kind_of(&self, unit: usize) -> &'a Kind {
        &self.rules.kinds[self.units[unit].placed.kind]
    }

    /// The units that it sees, in spawn order.
    pub fn seen_by(&self, unit: usize) -> Vec<usize> {
        let mut seen = Vec::new();
        self.each_seen(unit, |other| seen.push(other));
        seen.sort_unstable();
        seen
    }

    /// Visits the units that it sees, in no set order.
    pub fn each_seen(&self, unit: usize, mut visit: impl FnMut(usize)) {
        self.each_body_seen(&self.body(unit), |other| visit(other.id as usize));
    }

    /// The other living units on its tile, in spawn order.
    pub(super) fn beside(&self, unit: usize) -> Vec<usize> {
        let mut others = Vec::new();
        self.index.each_near(self.units[unit].at, 0, |other| others.push(other.id as usize));
        others.retain(|&other| other != unit);
        others.sort_unstable();
        others
    }

    /// What a living unit will do in the next frame.
    pub fn intent(&self, unit: usize) -> Intent {
        self.intent_given(unit, &self.look(&self.body(unit)))
    }

    pub(super) fn intent_given(&self, unit: usize, sight: &Sight) -> Intent {
        let (order, reason) = match self.kind_of(unit).behaviour.as_ref().and_then(|own| own.think(self, unit)) {
            Some(order) => (order, Reason::Custom),
            None => self.decide(unit, sight),
        };
        let allowed = order.check(self.rules, &self.units[unit]).is_ok();
        Intent { order: if allowed { order } else { Order::Wait }, reason }
    }

    /// The order that the unit's traits give. The first rule that applies decides.
    fn decide(&self, unit: usize, sight: &Sight) -> (Order, Reason) {
        let (me, stats) = (&self.units[unit], &self.kind_of(unit).stats);
        let step_toward = |goal| me.at.toward(goal).map_or(Order::Wait, Order::Step);
        if stats.detects && sight.seen >= me.placed.detect {
            (Order::Explode, Reason::Detects)
        } else if stats.annihilates {
            (Order::Attack(me.at), Reason::Annihilates)
        } else if stats.sieges && (sight.seen > 0) != me.sieged {
            (Order::ChangeMode, Reason::Sieges)
        } else if let Some(target) = sight.pick.filter(|_| sight.in_zone) {
            (Order::Attack(target.at), Reason::Targets(target.id as usize))
        } else if me.sieged {
            (Order::Wait, Reason::HoldsSiege)
        } else if let Some(chased) = sight.pick.filter(|_| stats.chases) {
            (step_toward(chased.at), Reason::Chases(chased.id as usize))
        } else if stats.patrols {
            (Order::Patrol, Reason::Patrols)
        } else if stats.returns_home {
            (step_toward(me.placed.at), Reason::ReturnsHome)
        } else {
            (Order::Wait, Reason::Idle)
        }
    }

    pub(super) fn look(&self, me: &Body) -> Sight {
        let kind = &self.rules.kinds[usize::from(me.kind)];
        let mut sight = Sight::default();
        self.each_body_seen(me, |other| {
            sight.seen += 1;
            let in_zone = kind.zone.contains(other.at - me.at);
            let beats =
                |pick: Body| sight.in_zone.cmp(&in_zone).then_with(|| prefer(kind, me.at, in_zone, other, &pick));
            if sight.pick.is_none_or(|pick| beats(pick).is_lt()) {
                (sight.pick, sight.in_zone) = (Some(*other), in_zone);
            }
        });
        sight
    }

    fn each_body_seen(&self, me: &Body, visit: impl FnMut(&Body)) {
        let kind = &self.rules.kinds[usize::from(me.kind)];
        let hits = [false, true].map(|air| kind.hits_layer(air));
        let is_seen = |other: &Body| (other.side != me.side) & !other.hidden & hits[usize::from(other.flies)];
        self.index.each_near_if(me.at, kind.stats.vision, is_seen, visit);
    }

    fn body(&self, unit: usize) -> Body {
        Body::of(self.rules, unit, &self.units[unit])
    }
}

/// Orders two targets, the better first: air first if the kind prefers air, then the nearest if it is a chase, then the
/// lowest HP, then clockwise. The id breaks ties on one tile, which changes only the name in an explanation.
fn prefer(kind: &Kind, at: Tile, in_zone: bool, a: &Body, b: &Body) -> Ordering {
    let rank = |other: &Body| {
        let distance = if in_zone { 0 } else { (other.at - at).manhattan() };
        (kind.stats.prefers_air && !other.flies, distance, other.hp)
    };
    rank(a).cmp(&rank(b)).then_with(|| (a.at - at).clockwise(b.at - at)).then(a.id.cmp(&b.id))
}

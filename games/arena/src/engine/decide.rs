//! Phase 1: what a unit does in a frame, and why.

use super::sight::Sight;
use super::spatial_index::SpatialIndex;
use super::{OpenArea, Unit};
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

/// The rule that made a unit's decision. A number is the id of the unit that it picked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Detects,
    Annihilates,
    Flees(usize),
    Sieges,
    Targets(usize),
    HoldsSiege,
    LeavesRing,
    Ambushes(usize),
    Chases(usize),
    Patrols,
    ReturnsHome,
    Idle,
    /// Its kind's own [`Behaviour`](super::Behaviour).
    Custom,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intent {
    /// What it will do. This is [`Order::Wait`] if it may not attack or move again yet.
    pub order: Order,
    pub reason: Reason,
}

/// The board at one moment.
pub struct Scene<'a> {
    pub rules: &'a Rules,
    pub units: &'a [Unit],
    /// What the ring leaves open in the frame that is being played, or else in the next.
    pub area: OpenArea,
    pub(super) index: &'a SpatialIndex,
}

impl<'a> Scene<'a> {
    pub fn kind_of(&self, unit: usize) -> &'a Kind {
        &self.rules.kinds[self.units[unit].placed.kind]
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
        let (me, kind) = (&self.units[unit], self.kind_of(unit));
        let stats = &kind.stats;
        let step_toward =
            |goal| me.at.toward(goal).filter(|&way| !self.area.blocks(me.at, way)).map_or(Order::Wait, Order::Step);
        let awaited = sight.pick.filter(|_| stats.ambushes).and_then(|pick| self.arrival(pick.id as usize, unit));
        if stats.detects && sight.seen >= me.placed.detect {
            (Order::Explode, Reason::Detects)
        } else if stats.annihilates {
            (Order::Attack(me.at), Reason::Annihilates)
        } else if let Some((danger, way)) = self.escape(unit) {
            (if me.sieged { Order::ChangeMode } else { Order::Step(way) }, Reason::Flees(danger))
        } else if stats.sieges && (sight.seen > 0) != me.sieged {
            (Order::ChangeMode, Reason::Sieges)
        } else if let Some(target) = sight.pick.filter(|_| sight.in_zone) {
            (Order::Attack(target.at), Reason::Targets(target.id as usize))
        } else if let Some((chaser, tile)) = awaited.filter(|&(_, tile)| kind.zone.contains(tile - me.at)) {
            (Order::Attack(tile), Reason::Ambushes(chaser))
        } else if me.sieged {
            (Order::Wait, Reason::HoldsSiege)
        } else if self.area.nearest(me.at) != me.at && kind.moves_by_itself() {
            (step_toward(self.area.nearest(me.at)), Reason::LeavesRing)
        } else if let Some(chased) = sight.pick.filter(|_| stats.chases) {
            match awaited {
                Some((chaser, _)) => (Order::Wait, Reason::Ambushes(chaser)),
                None => (step_toward(chased.at), Reason::Chases(chased.id as usize)),
            }
        } else if stats.patrols {
            (Order::Patrol, Reason::Patrols)
        } else if stats.returns_home {
            (step_toward(me.placed.at), Reason::ReturnsHome)
        } else {
            (Order::Wait, Reason::Idle)
        }
    }

    /// For a unit that is wounded enough to flee and is not cornered: whom it runs from, and which way.
    fn escape(&self, unit: usize) -> Option<(usize, Direction)> {
        let (me, kind) = (&self.units[unit], self.kind_of(unit));
        if me.hp >= kind.steady_hp || !kind.moves_by_itself() {
            return None;
        }
        let danger = self.nearest_danger(unit)?;
        let from = self.units[danger].at;
        let away = [Tile::new(from.x, me.at.y), Tile::new(me.at.x, from.y)].map(|goal| from.toward(goal));
        Some((danger, away.into_iter().flatten().find(|&way| !self.area.blocks(me.at, way))?))
    }

    /// If an ambusher can count on `chaser` to come: that unit, and the tile that it will step to. Of two ambushers, the
    /// one in the east waits for the other.
    fn arrival(&self, chaser: usize, ambusher: usize) -> Option<(usize, Tile)> {
        let (stats, from, to) = (&self.kind_of(chaser).stats, self.units[chaser].at, self.units[ambusher].at);
        let is_in_the_west = from.x < to.x || (from.x == to.x && from.y > to.y);
        let will_come = stats.chases && self.sees(chaser, ambusher) && (!stats.ambushes || is_in_the_west);
        will_come.then(|| (chaser, from.toward(to).map_or(from, |way| from + way.offset())))
    }
}

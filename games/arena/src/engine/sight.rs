//! Whom a unit sees, and which of them it picks.

use std::cmp::Ordering;

use super::Scene;
use super::spatial_index::Body;
use crate::file::Targeting;
use crate::geometry::Tile;
use crate::rules::Kind;

/// How many units one unit sees, and which of them it prefers.
#[derive(Clone, Copy, Default)]
pub(super) struct Sight {
    pub(super) seen: u32,
    /// The best target in its zone or, if its zone is empty, the best unit to chase. It stands where it is expected.
    pub(super) pick: Option<Body>,
    pub(super) in_zone: bool,
}

impl Scene<'_> {
    /// The units that it sees, in spawn order.
    pub fn seen_by(&self, unit: usize) -> Vec<usize> {
        let mut seen = Vec::new();
        self.each_seen(unit, |other| seen.push(other));
        seen.sort_unstable();
        seen
    }

    /// Visits the units that it sees, in no set order.
    pub fn each_seen(&self, unit: usize, mut visit: impl FnMut(usize)) {
        // A unit that has just been placed has no index to ask.
        if self.index.bodies().is_empty() {
            let living = (0..self.units.len()).filter(|&other| self.units[other].is_alive());
            return living.filter(|&other| self.sees(unit, other)).for_each(visit);
        }
        self.each_body_seen(&self.body(unit), |other| visit(other.id as usize));
    }

    /// Whether one living unit sees another.
    pub fn sees(&self, unit: usize, other: usize) -> bool {
        let (me, other, kind) = (self.body(unit), self.body(other), self.kind_of(unit));
        (other.at - me.at).reach() <= kind.stats.vision && is_visible(kind, &me, &other)
    }

    /// Where a unit of this kind takes `other` to be: on its tile or, if the kind leads, one move further on.
    pub fn expected_tile(&self, kind: &Kind, other: usize) -> Tile {
        let other = &self.units[other];
        if kind.stats.leads { self.rules.board.clamp(other.at + other.last_move) } else { other.at }
    }

    pub(super) fn look(&self, me: &Body) -> Sight {
        let kind = &self.rules.kinds[usize::from(me.kind)];
        let mut sight = Sight::default();
        self.each_body_seen(me, |other| {
            sight.seen += 1;
            let other = Body { at: self.expected_tile(kind, other.id as usize), ..*other };
            let in_zone = kind.zone.contains(other.at - me.at);
            let beats = |pick: Body| {
                sight.in_zone.cmp(&in_zone).then_with(|| self.prefer(kind, me.at, in_zone, [&other, &pick]))
            };
            if sight.pick.is_none_or(|pick| beats(pick).is_lt()) {
                (sight.pick, sight.in_zone) = (Some(other), in_zone);
            }
        });
        sight
    }

    /// The nearest unit in sight that can hurt it. Of equals, it is the first in clockwise order.
    pub(super) fn nearest_danger(&self, unit: usize) -> Option<usize> {
        let offset = |other: usize| self.units[other].at - self.units[unit].at;
        let dangers =
            self.seen_by(unit).into_iter().filter(|&other| self.kind_of(other).threat_to(self.kind_of(unit)) > 0);
        dangers.min_by(|&a, &b| offset(a).manhattan().cmp(&offset(b).manhattan()).then(offset(a).clockwise(offset(b))))
    }

    /// How a kind's `targeting` rates a unit, by its threat and by its HP. Lower is better.
    pub fn appeal(&self, kind: &Kind, other: usize) -> (u32, u16) {
        let (threat, hp) = (|| self.kind_of(other).threat_to(kind), self.units[other].hp);
        match kind.stats.targeting {
            Targeting::Weakest => (0, hp),
            Targeting::Strongest => (0, !hp),
            Targeting::Threat => (!threat(), hp),
            Targeting::Harmless => (threat(), hp),
        }
    }

    /// Orders two targets, the better first: air first if the kind prefers air, then by threat if it minds that, then the
    /// nearest if it is a chase, then by HP, then clockwise.
    /// The id comes last, and changes only the name in an explanation.
    fn prefer(&self, kind: &Kind, at: Tile, in_zone: bool, [a, b]: [&Body; 2]) -> Ordering {
        let rank = |other: &Body| {
            let distance = if in_zone { 0 } else { (other.at - at).manhattan() };
            let (threat, hp) = self.appeal(kind, other.id as usize);
            (kind.stats.prefers_air && !other.flies, threat, distance, hp)
        };
        // An ambusher treats the units of one tile differently, so their numbers must not decide between them.
        let identity = |other: &Body| {
            let Tile { x, y } = self.units[other.id as usize].at - other.at;
            (kind.stats.ambushes.then_some((other.kind, y, x)), other.id)
        };
        rank(a).cmp(&rank(b)).then_with(|| (a.at - at).clockwise(b.at - at)).then_with(|| identity(a).cmp(&identity(b)))
    }

    fn each_body_seen(&self, me: &Body, visit: impl FnMut(&Body)) {
        let kind = &self.rules.kinds[usize::from(me.kind)];
        self.index.each_near_if(me.at, kind.stats.vision, |other| is_visible(kind, me, other), visit);
    }

    pub(super) fn body(&self, unit: usize) -> Body {
        Body::of(self.rules, unit, &self.units[unit])
    }
}

/// Whether `me` sees `other` if that is within its vision.
fn is_visible(kind: &Kind, me: &Body, other: &Body) -> bool {
    (other.side != me.side) & !other.hidden & kind.hits_layer(other.flies)
}

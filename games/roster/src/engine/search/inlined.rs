//! The tuned engine's searches for its main loop, which has already chosen its instruction set.

use fearless_simd::i16x8;
use fearless_simd::prelude::*;

use super::{Goal, GroupId, Index};
use crate::engine::{Battle, UnitId};
use crate::geometry::{ADJACENT, FAR, Steps, Tile};

/// The tuned engine's index. It takes the one field, so that the battle's other fields stay free to borrow.
#[inline(always)]
fn tuned(index: &mut Option<Index>) -> &mut Index {
    index.as_mut().expect("only the tuned engine runs its main loop")
}

impl Battle {
    /// Takes the next of the units that are due now out of the queue.
    #[inline(always)]
    pub(in crate::engine) fn take_due_with<S: Simd>(&mut self, simd: S) -> Option<UnitId> {
        let queue = &mut tuned(&mut self.index).queue;
        if queue.next_time() == self.now { Some(queue.take(simd)) } else { None }
    }

    /// The squared distance to the nearest living member of a group, if it has one.
    #[inline(always)]
    pub(in crate::engine) fn measure_with<S: Simd>(&mut self, simd: S, group: GroupId, from: Tile) -> Option<u16> {
        let group = &self.groups[group.0 as usize];
        let least = tuned(&mut self.index).positions[group.army % 2].measure(simd, &group.outsiders, from, 0);
        (least <= FAR).then_some(least)
    }

    /// One of the members that the last measure found at this distance, as [`Battle::break_tie`] chooses.
    #[inline(always)]
    pub(in crate::engine) fn draw_nearest_with<S: Simd>(
        &mut self,
        simd: S,
        id: UnitId,
        group: GroupId,
        distance: u16,
    ) -> UnitId {
        let positions = &tuned(&mut self.index).positions[self.groups[group.0 as usize].army % 2];
        if let Some(present) = self.units[usize::from(id)].target.filter(|&target| positions.is_at(target, distance)) {
            return present;
        }
        positions.collect(simd, distance, &mut self.found);
        self.break_tie(id).expect("a unit was measured at that distance")
    }

    /// The steps that [`Battle::walk`] chooses among, on the way to a group.
    #[inline(always)]
    pub(in crate::engine) fn steps_toward_with<S: Simd>(
        &mut self,
        simd: S,
        id: UnitId,
        free: Steps,
        group: GroupId,
        heading: Tile,
    ) -> Steps {
        let from = self.unit(id).tile;
        let (nearest, change) = best_toward(simd, free, from, heading);
        // No way is shorter than one step, so the steps that end next to `heading` need no search.
        if from.exact_distance_squared(heading) as i32 + i32::from(change) <= ADJACENT.into() {
            return nearest;
        }
        let tiles = if group.whole_army().is_some() { Vec::new() } else { self.goal_tiles(Goal::Group(group)) };
        let boards = tuned(&mut self.index).boards.as_mut().expect("a routine needs a field");
        match boards.shortest_steps(simd, &self.units[usize::from(id)], free, group.whole_army(), &tiles) {
            Steps::NONE if change >= 0 => Steps::NONE,
            Steps::NONE => nearest,
            shortest if !shortest.and(nearest).is_empty() => shortest.and(nearest),
            shortest => best_toward(simd, shortest, from, heading).0,
        }
    }
}

/// [`Steps::best_toward`], with a step in each lane.
#[inline(always)]
fn best_toward<S: Simd>(simd: S, steps: Steps, from: Tile, to: Tile) -> (Steps, i16) {
    let dx = i16x8::load_array(simd, [-1, -1, -1, 0, 0, 1, 1, 1]);
    let dy = i16x8::load_array(simd, [-1, 0, 1, -1, 1, -1, 0, 1]);
    let bits = i16x8::load_array(simd, [1, 2, 4, 8, 32, 64, 128, 256]);
    let changes = dx * (dx - 2 * (to.x - from.x)) + dy * (dy - 2 * (to.y - from.y));
    let changes = (bits & steps.0 as i16).simd_eq(0).select(i16x8::splat(simd, i16::MAX), changes);
    let least = changes.reduce_min();
    // The set of steps has a bit for staying still, which has no lane, so the upper lanes move up by one bit.
    let lanes = changes.simd_eq(least).to_bitmask() as u16;
    (Steps(lanes & 0x0f | (lanes & 0xf0) << 1), least)
}

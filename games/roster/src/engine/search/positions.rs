//! Who is in range, sixteen units at a time. It is equal to:
//!
//! ```text
//! distance[unit] = min(dx * dx + dy * dy, FAR), or ABSENT if the unit is dead or outside the group
//! within  = [unit for each unit if reach.min <= distance[unit] <= reach.max]
//! nearest = those of them with the least distance
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u16x16};

use super::queue::bits;
use crate::engine::{Unit, UnitId};
use crate::geometry::{FAR, MAX_SIDE, Reach, Tile};

pub(super) const LANES: usize = 16;
/// The distance of a unit that no search may find. It is all ones, so `|` lays it over any other.
pub(super) const ABSENT: u16 = u16::MAX;

// The square of a difference of coordinates must fit a lane.
const _: () = assert!((MAX_SIDE - 1) * (MAX_SIDE - 1) <= u16::MAX as usize);

type Lanes = [u16; LANES];

#[derive(Clone, Copy, Debug)]
struct Block {
    x: Lanes,
    y: Lanes,
    /// 0 for the living, else [`ABSENT`].
    dead: Lanes,
    /// Left by the search in hand.
    distances: Lanes,
}

/// The units of one army.
#[derive(Clone, Debug)]
pub(super) struct Positions {
    level: Level,
    first: UnitId,
    blocks: Vec<Block>,
}

impl Positions {
    pub(super) fn new(level: Level, first: UnitId, units: &[Unit]) -> Self {
        let empty = Block { x: [0; LANES], y: [0; LANES], dead: [0; LANES], distances: [0; LANES] };
        let mut positions = Self { level, first, blocks: vec![empty; units.len().div_ceil(LANES)] };
        units.iter().zip(first..).for_each(|(unit, id)| positions.shift(id, unit.tile));
        positions
    }

    #[inline]
    fn lane(&mut self, id: UnitId) -> (&mut Block, usize) {
        let place = usize::from(id - self.first);
        (&mut self.blocks[place / LANES], place % LANES)
    }

    #[inline]
    pub(super) fn shift(&mut self, id: UnitId, to: Tile) {
        let (block, lane) = self.lane(id);
        (block.x[lane], block.y[lane]) = (to.x as u16, to.y as u16);
    }

    pub(super) fn remove(&mut self, id: UnitId) {
        let (block, lane) = self.lane(id);
        block.dead[lane] = ABSENT;
    }

    #[inline]
    pub(super) fn within(&mut self, outsiders: &[Lanes], from: Tile, reach: Reach, found: &mut Vec<UnitId>) {
        dispatch!(self.level, simd => {
            self.measure(simd, outsiders, from, reach.min);
            self.collect(simd, reach.max, found);
        });
    }

    #[inline]
    pub(super) fn nearest(&mut self, outsiders: &[Lanes], from: Tile, reach: Reach, found: &mut Vec<UnitId>) {
        dispatch!(self.level, simd => {
            match self.measure(simd, outsiders, from, reach.min).reduce_min() {
                least if least <= reach.max => self.collect(simd, least, found),
                _ => found.clear(),
            }
        });
    }

    /// Notes each unit's distance, with those below `min` absent. It returns the least of each lane.
    #[inline(always)]
    fn measure<S: Simd>(&mut self, simd: S, outsiders: &[Lanes], from: Tile, min: u16) -> u16x16<S> {
        let absent = u16x16::splat(simd, ABSENT);
        let mut least = absent;
        for (block, outsiders) in self.blocks.iter_mut().zip(outsiders) {
            // A negative difference wraps round, and its square is still right.
            let dx = u16x16::load_array_ref(simd, &block.x) - from.x as u16;
            let dy = u16x16::load_array_ref(simd, &block.y) - from.y as u16;
            let distances = (dx * dx).saturating_add(dy * dy).min(FAR)
                | u16x16::load_array_ref(simd, &block.dead)
                | u16x16::load_array_ref(simd, outsiders);
            let distances = distances.simd_ge(min).select(distances, absent);
            distances.store_array(&mut block.distances);
            least = least.min(distances);
        }
        least
    }

    #[inline(always)]
    fn collect<S: Simd>(&self, simd: S, max: u16, found: &mut Vec<UnitId>) {
        found.clear();
        // Four blocks make one mask, which saves a branch that is hard to predict for each of the other three.
        for (blocks, first) in self.blocks.chunks(4).zip((self.first..).step_by(4 * LANES)) {
            let mut places = 0;
            for (index, block) in blocks.iter().enumerate() {
                places |= u16x16::load_array_ref(simd, &block.distances).simd_le(max).to_bitmask() << (index * LANES);
            }
            bits(places).for_each(|place| found.push(first + place as UnitId));
        }
    }
}

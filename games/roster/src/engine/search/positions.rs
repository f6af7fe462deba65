//! Who is in range, sixteen units at a time. It is equal to:
//!
//! ```text
//! distance[unit] = min(dx * dx + dy * dy, FAR), or ABSENT if the unit is dead or outside the group
//! within  = [unit for each unit if reach.min <= distance[unit] <= reach.max]
//! nearest = those of them with the least distance
//! ```

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u16x32};

use crate::engine::{Unit, UnitId};
use crate::geometry::{FAR, MAX_SIDE, Tile};

pub(super) const LANES: usize = 16;
/// The distance of a unit that no search may find. It is all ones, so ORing it into any distance replaces that.
pub(super) const ABSENT: u16 = u16::MAX;
/// Two vectors are handled at once, so that 32 units take no loop, whose end would be hard to predict.
pub(super) const BLOCK: usize = 2 * LANES;

// The square of a difference of coordinates must fit a lane.
const _: () = assert!((MAX_SIDE - 1) * (MAX_SIDE - 1) <= u16::MAX as usize);

/// A value for each unit of a block.
pub(super) type Lanes = [[u16; LANES]; 2];

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Block {
    x: Lanes,
    y: Lanes,
    /// 0 for the living, else [`ABSENT`].
    dead: Lanes,
    /// The distances that the last search measured.
    distances: Lanes,
}

/// The units of one army.
#[derive(Clone, Debug)]
pub(super) struct Positions {
    first: UnitId,
    blocks: Vec<Block>,
}

impl Positions {
    pub(super) fn new(first: UnitId, units: &[Unit]) -> Self {
        let mut positions = Self { first, blocks: vec![Block::default(); units.len().div_ceil(BLOCK)] };
        units.iter().zip(first..).for_each(|(unit, id)| positions.shift(id, unit.tile));
        positions
    }

    #[inline(always)]
    fn lane(&mut self, id: UnitId) -> (&mut Block, usize) {
        let place = usize::from(id - self.first);
        (&mut self.blocks[place / BLOCK], place % BLOCK)
    }

    #[inline(always)]
    pub(super) fn shift(&mut self, id: UnitId, to: Tile) {
        let (block, lane) = self.lane(id);
        (block.x.as_flattened_mut()[lane], block.y.as_flattened_mut()[lane]) = (to.x as u16, to.y as u16);
    }

    pub(super) fn remove(&mut self, id: UnitId) {
        let (block, lane) = self.lane(id);
        block.dead.as_flattened_mut()[lane] = ABSENT;
    }

    /// Stores each unit's distance, with [`ABSENT`] for those below `min`, and returns the least.
    #[inline(always)]
    pub(super) fn measure<S: Simd>(&mut self, simd: S, outsiders: &[Lanes], from: Tile, min: u16) -> u16 {
        let absent = u16x16::splat(simd, ABSENT);
        let mut least = absent;
        for (block, outsiders) in self.blocks.iter_mut().zip(outsiders) {
            for (half, outsiders) in outsiders.iter().enumerate() {
                // A negative difference wraps round, and its square is still right.
                let dx = u16x16::load_array_ref(simd, &block.x[half]) - from.x as u16;
                let dy = u16x16::load_array_ref(simd, &block.y[half]) - from.y as u16;
                let mut distances = (dx * dx).saturating_add(dy * dy).min(FAR);
                distances |= u16x16::load_array_ref(simd, &block.dead[half]) | u16x16::load_array_ref(simd, outsiders);
                if min > 0 {
                    distances = distances.simd_ge(min).select(distances, absent);
                }
                distances.store_array(&mut block.distances[half]);
                least = least.min(distances);
            }
        }
        least.reduce_min()
    }

    /// Whether a unit is of this army, and was last measured at this distance.
    #[inline(always)]
    pub(super) fn is_at(&self, id: UnitId, distance: u16) -> bool {
        let place = usize::from(id.wrapping_sub(self.first));
        self.blocks.get(place / BLOCK).is_some_and(|block| block.distances.as_flattened()[place % BLOCK] == distance)
    }

    /// The units that were last measured at `max` or less.
    #[inline(always)]
    pub(super) fn collect<S: Simd>(&self, simd: S, max: u16, found: &mut Vec<UnitId>) {
        found.clear();
        let mut first = self.first;
        for block in &self.blocks {
            let mut places = u16x32::from_slice(simd, block.distances.as_flattened()).simd_le(max).to_bitmask();
            while places != 0 {
                found.push(first + places.trailing_zeros() as UnitId);
                places &= places - 1;
            }
            first += BLOCK as UnitId;
        }
    }
}

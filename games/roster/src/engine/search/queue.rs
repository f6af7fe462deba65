//! Who acts next. It is equal to:
//!
//! ```text
//! time = min(due[unit] for each unit)
//! return time, [unit for each unit if due[unit] == time]
//! ```
//!
//! The times lie in blocks, and each block's earliest time is kept. So an action costs one block, however large the
//! armies are.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use crate::engine::UnitId;
use crate::engine::unit::NEVER;
use crate::rules::MAX_UNITS;

const LANES: usize = 8;
const VECTORS: usize = 8;
/// The units of a block, and the most blocks. Each is the width of a bit mask.
const BLOCK: usize = LANES * VECTORS;

const _: () = assert!(2 * MAX_UNITS <= BLOCK * BLOCK);

type Block = [[u32; LANES]; VECTORS];

#[derive(Clone, Debug)]
pub(in crate::engine) struct Queue {
    level: Level,
    blocks: Vec<Block>,
    /// The earliest time of each block that is not stale.
    earliest: Block,
    /// A bit for each block that has changed.
    stale: u64,
}

impl Queue {
    pub(super) fn new(level: Level, times: impl ExactSizeIterator<Item = u32>) -> Self {
        let never = [[NEVER; LANES]; VECTORS];
        let mut queue =
            Self { level, blocks: vec![never; times.len().div_ceil(BLOCK).max(1)], earliest: never, stale: 0 };
        times.zip(0..).for_each(|(time, id)| queue.set(id, time));
        queue
    }

    #[inline]
    pub(in crate::engine) fn set(&mut self, id: UnitId, time: u32) {
        let (block, place) = (usize::from(id) / BLOCK, usize::from(id) % BLOCK);
        self.blocks[block].as_flattened_mut()[place] = time;
        self.stale |= 1 << block;
    }

    #[inline]
    pub(super) fn next(&mut self, due: &mut Vec<UnitId>) -> u32 {
        dispatch!(self.level, simd => self.search(simd, due))
    }

    #[inline(always)]
    fn search<S: Simd>(&mut self, simd: S, due: &mut Vec<UnitId>) -> u32 {
        if let [only] = &self.blocks[..] {
            let time = least(simd, only);
            bits(places_of(simd, only, time)).for_each(|place| due.push(place as UnitId));
            return time;
        }
        for block in bits(std::mem::take(&mut self.stale)) {
            self.earliest.as_flattened_mut()[block] = least(simd, &self.blocks[block]);
        }
        let earliest = &self.earliest[..self.blocks.len().div_ceil(LANES)];
        let time = least(simd, earliest);
        for block in bits(places_of(simd, earliest, time)).filter(|&block| block < self.blocks.len()) {
            bits(places_of(simd, &self.blocks[block], time))
                .for_each(|place| due.push((block * BLOCK + place) as UnitId));
        }
        time
    }
}

#[inline(always)]
fn least<S: Simd>(simd: S, times: &[[u32; LANES]]) -> u32 {
    let mut least = u32x8::splat(simd, NEVER);
    for vector in times {
        least = least.min(u32x8::load_array_ref(simd, vector));
    }
    least.reduce_min()
}

/// A bit for each of at most 64 times that is `wanted`.
#[inline(always)]
fn places_of<S: Simd>(simd: S, times: &[[u32; LANES]], wanted: u32) -> u64 {
    let mut places = 0;
    for (index, vector) in times.iter().enumerate() {
        places |= u32x8::load_array_ref(simd, vector).simd_eq(wanted).to_bitmask() << (index * LANES);
    }
    places
}

/// The places of a mask's set bits, from the lowest.
#[inline(always)]
pub(super) fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (mask != 0).then(|| mask.trailing_zeros() as usize)?;
        mask &= mask - 1;
        Some(lowest)
    })
}

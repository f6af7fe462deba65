//! Who acts next. It is equal to:
//!
//! ```text
//! time = min(due[unit] for each unit)
//! return time, [unit for each unit if due[unit] == time]
//! ```
//!
//! A *key* is a time with a unit's place in its low bits, so one vector minimum finds both. The keys lie in blocks,
//! and each block's least key is kept, so an action costs one block however large the armies are. The next key is
//! found as soon as a unit is taken, so the processor works on that search while the unit acts.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x8};

use crate::engine::UnitId;
use crate::rules::{MAX_TIME_LIMIT_MS, MAX_UNITS};

const LANES: usize = 8;
const PLACE_BITS: u32 = 6;
/// How many units a block has, which is also the most blocks that there can be.
const BLOCK: usize = 1 << PLACE_BITS;
const PLACE: u32 = BLOCK as u32 - 1;
/// Any later time counts as this one, which no battle reaches.
const LAST_MS: u32 = u32::MAX >> PLACE_BITS;
/// The key of a unit that has been taken, or that does not exist.
const TAKEN: u32 = u32::MAX;

const _: () = assert!(2 * MAX_UNITS <= BLOCK * BLOCK && MAX_TIME_LIMIT_MS < LAST_MS);

#[derive(Clone, Debug)]
struct Block {
    keys: [u32; BLOCK],
    least: u32,
}

#[derive(Clone, Debug)]
pub(in crate::engine) struct Queue {
    level: Level,
    blocks: Vec<Block>,
    /// Its keys are the blocks' earliest times, each with its block's number. If all the units fit one block, it is
    /// that block, and there are no others.
    top: Block,
}

impl Block {
    const EMPTY: Self = Self { keys: [TAKEN; BLOCK], least: TAKEN };

    #[inline(always)]
    fn set(&mut self, level: Level, place: usize, key: u32) {
        let old = std::mem::replace(&mut self.keys[place], key);
        self.least = if old == self.least && old < key { self.search_anew(level) } else { self.least.min(key) };
    }

    #[cold]
    fn search_anew(&self, level: Level) -> u32 {
        dispatch!(level, simd => self.least_from(simd, 0))
    }

    /// Takes the least key out, and finds the next. It returns the place of the one taken.
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S) -> usize {
        // Subtracting this floor makes the taken key wrap round to the largest value. So the search can run before that
        // key is overwritten, and its vector loads need not wait for the store.
        let (place, floor) = ((self.least & PLACE) as usize, self.least + 1);
        self.least = self.least_from(simd, floor);
        self.keys[place] = TAKEN;
        place
    }

    /// The least key from `floor` up.
    #[inline(always)]
    fn least_from<S: Simd>(&self, simd: S, floor: u32) -> u32 {
        let mut least = u32x8::splat(simd, TAKEN - floor);
        for keys in self.keys.as_chunks::<LANES>().0 {
            least = least.min(u32x8::load_array_ref(simd, keys) - floor);
        }
        least.reduce_min() + floor
    }
}

impl Queue {
    pub(super) fn new(level: Level, times: impl ExactSizeIterator<Item = u32>) -> Self {
        let blocks = if times.len() <= BLOCK { 0 } else { times.len().div_ceil(BLOCK) };
        let mut queue = Self { level, blocks: vec![Block::EMPTY; blocks], top: Block::EMPTY };
        times.zip(0..).for_each(|(time, id)| queue.set(id, time));
        queue
    }

    #[inline(always)]
    pub(in crate::engine) fn set(&mut self, id: UnitId, time: u32) {
        let (number, place) = (usize::from(id) / BLOCK, usize::from(id) % BLOCK);
        let key = time.min(LAST_MS) << PLACE_BITS | place as u32;
        if self.blocks.is_empty() {
            return self.top.set(self.level, place, key);
        }
        let block = &mut self.blocks[number];
        block.set(self.level, place, key);
        self.top.set(self.level, number % BLOCK, block.least & !PLACE | number as u32);
    }

    #[inline(always)]
    pub(super) fn next_time(&self) -> u32 {
        self.top.least >> PLACE_BITS
    }

    /// Takes out a unit that is due next. It has to be `set` again.
    #[inline(always)]
    pub(super) fn take<S: Simd>(&mut self, simd: S) -> UnitId {
        let number = self.top.take(simd);
        let Some(block) = self.blocks.get_mut(number) else { return number as UnitId };
        let place = block.take(simd);
        self.top.set(self.level, number, block.least & !PLACE | number as u32);
        (number * BLOCK + place) as UnitId
    }
}

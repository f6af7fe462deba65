//! Spares a search most of a large battle. Its units are kept sorted along the axis on which they are
//! more widely spread, so those of a strip of rows or columns lie in a few blocks.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::block::{Block, LANES, Place, lanes, load, refill};
use super::rules::CrowdRules;

/// A battle of more blocks than this is sorted.
pub(super) const UNSORTED_BLOCKS: usize = 16;
/// The frames between two sorts.
pub(super) const SORT_FRAMES: u64 = 4;

#[derive(Default)]
pub(super) struct Strips {
    /// For each row or column, how many units lay before it at the last sort. It is empty if there was none.
    starts: Vec<u32>,
    axis: usize,
    /// The frames since that sort. A unit moves one tile a frame at most, so a search allows for that many.
    pub age: i16,
    // These keep their memory from one sort to the next.
    spare_blocks: Vec<Block>,
    order: Vec<(u64, Place)>,
}

impl Strips {
    pub(super) fn clear(&mut self) {
        self.starts.clear();
    }

    #[inline(always)]
    pub(super) fn is_sorted(&self) -> bool {
        !self.starts.is_empty()
    }

    /// It drops the dead too. Equal states get equal orders, which the proof of a stalemate needs.
    pub(super) fn sort(&mut self, blocks: &mut Vec<Block>, rules: &CrowdRules) {
        let spread = |axis: usize| {
            let lines = blocks.iter().flat_map(|block| lanes(block.living).map(move |lane| block.at[axis][lane]));
            let (first, last) = lines.fold((i16::MAX, 0), |(first, last), line| (line.min(first), line.max(last)));
            last - first
        };
        (self.axis, self.age) = (usize::from(spread(1) >= spread(0)), 0);
        self.order.clear();
        refill(&mut self.starts, rules.last[self.axis] as usize + 2);
        for (index, block) in blocks.iter().enumerate() {
            for lane in lanes(block.living) {
                let line = block.at[self.axis][lane] as usize;
                self.order.push(((line as u64) << 32 | u64::from(block.id[lane]), Place { block: index, lane }));
                self.starts[line + 1] += 1;
            }
        }
        (1..self.starts.len()).for_each(|line| self.starts[line] += self.starts[line - 1]);
        self.order.sort_by_key(|&(key, _)| key);
        refill(&mut self.spare_blocks, self.order.len().div_ceil(LANES));
        for (rank, (_, from)) in self.order.iter().enumerate() {
            self.spare_blocks[rank / LANES].adopt(rank % LANES, &blocks[from.block], from.lane);
        }
        std::mem::swap(blocks, &mut self.spare_blocks);
    }

    /// Those of the `blocks` that may hold a unit within `reach` of a tile.
    #[inline(always)]
    pub(super) fn near(&self, centre: [i16; 2], reach: i16, blocks: usize) -> Range<usize> {
        if self.is_sorted() {
            self.between(centre[self.axis % 2] - reach, centre[self.axis % 2] + reach)
        } else {
            0..blocks
        }
    }

    /// The same for any tile of a block.
    #[inline(always)]
    pub(super) fn near_block<S: Simd>(&self, simd: S, block: &Block, reach: i16, blocks: usize) -> Range<usize> {
        if !self.is_sorted() {
            return 0..blocks;
        }
        let lines = load(simd, &block.at[self.axis]);
        self.between(lines.reduce_min() - reach, lines.reduce_max() + reach)
    }

    fn between(&self, first: i16, last: i16) -> Range<usize> {
        let [first, end] =
            [(first - self.age).max(0) as usize, ((last + self.age + 1) as usize).min(self.starts.len() - 1)];
        self.starts[first] as usize / LANES..(self.starts[end] as usize).div_ceil(LANES)
    }
}

//! The shortest way, by flooding the free tiles outward from the goals, a ring at a time. It is equal to:
//!
//! ```text
//! reached = the free tiles on or next to a goal
//! until one of the unit's steps ends on a tile in reached:
//!     add each free tile that is one step from reached; if there is none, there is no way
//! return those steps
//! ```

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::bitboard::{LANES, Layout, ROWS, Vector};
use crate::geometry::{Steps, Tile};

/// A field of one strip with this many vectors is flooded in registers.
const SMALL: usize = 4;
const MEDIUM: usize = 6;
const RINGS_BETWEEN_CHECKS: usize = 8;

/// How many vectors a strip with this many columns gets.
pub(super) fn vectors_for(columns: usize) -> usize {
    let needed = columns.div_ceil(LANES);
    [SMALL, MEDIUM].into_iter().find(|&vectors| vectors >= needed).unwrap_or(needed)
}

pub(super) struct Flood<'a> {
    pub layout: &'a Layout,
    /// The goals are on either of these boards.
    pub goals: [&'a [Vector]; 2],
    pub free: &'a [Vector],
    /// The tiles that are not walls, if walls bind the unit.
    pub open: Option<&'a [Vector]>,
    pub from: Tile,
    /// The steps that the unit can take.
    pub steps: Steps,
}

impl Flood<'_> {
    #[inline(always)]
    pub(super) fn run<S: Simd>(&self, simd: S, scratch: &mut [Vec<Vector>; 3]) -> Steps {
        match (self.layout.strips, self.layout.vectors, self.open) {
            (1, SMALL, None) => self.in_registers::<S, SMALL>(simd),
            (1, MEDIUM, None) => self.in_registers::<S, MEDIUM>(simd),
            _ => simd.vectorize(
                #[inline(always)]
                || self.in_memory(simd, scratch),
            ),
        }
    }

    #[inline(always)]
    fn in_registers<S: Simd, const N: usize>(&self, simd: S) -> Steps {
        let zero = u32x8::splat(simd, 0);
        let (mut free, mut reached, mut beside) = ([zero; N], [zero; N], [zero; N]);
        let rows = u32x8::splat(simd, ((0b111_u64 << self.from.y) >> 1) as u32);
        let first_columns = u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7].map(|lane| lane * N as u32));
        let boards = [&self.free[..N], &self.goals[0][..N], &self.goals[1][..N]];
        for index in 0..N {
            free[index] = load(simd, boards[0], index);
            reached[index] = load(simd, boards[1], index) | load(simd, boards[2], index);
            // With no walls, every free tile next to the unit is one of its steps.
            let offsets = first_columns + (index as u32 + 1).wrapping_sub(self.from.x as u32);
            beside[index] = offsets.simd_le(2).select(rows, zero);
        }
        let mut before = reached;
        loop {
            // Whether the flood has stopped growing is asked only now and then, since most ways are short.
            for _ in 0..RINGS_BETWEEN_CHECKS {
                let previous = reached;
                let mut touching = zero;
                for index in 0..N {
                    let left =
                        if index > 0 { previous[index - 1] } else { previous[N - 1].rotate_elements_right::<1>() };
                    let right =
                        if index + 1 < N { previous[index + 1] } else { previous[0].rotate_elements_left::<1>() };
                    let wide = left | previous[index] | right;
                    reached[index] = (wide | wide << 1 | wide >> 1) & free[index];
                    touching |= reached[index] & beside[index];
                }
                if touching.simd_eq(0).any_false() {
                    let mut board = [[0; LANES]; N];
                    for index in 0..N {
                        reached[index].store_array(&mut board[index]);
                    }
                    return self.layout.around_in_strip(&board, self.from.x, self.from.y).and(self.steps);
                }
                before = previous;
            }
            let mut added = zero;
            for index in 0..N {
                added |= reached[index] ^ before[index];
            }
            if added.simd_eq(0).all_true() {
                return Steps::NONE;
            }
        }
    }

    #[inline(always)]
    fn in_memory<S: Simd>(&self, simd: S, [reached, tall, wide]: &mut [Vec<Vector>; 3]) -> Steps {
        [&mut *reached, tall, wide].into_iter().for_each(|board| board.resize(self.free.len(), [0; LANES]));
        for (index, vector) in reached.iter_mut().enumerate() {
            (load(simd, self.goals[0], index) | load(simd, self.goals[1], index)).store_array(vector);
        }
        // Walls stop walking but not attacks, so the first ring ignores them.
        let mut open = None;
        loop {
            let mut added = u32x8::splat(simd, 0);
            // A diagonal step is a straight one and then another, through a tile that may hold a unit but not a wall.
            for (index, vector) in tall.iter_mut().enumerate() {
                let spread = self.up_and_down(simd, reached, index);
                match open {
                    Some(open) => (spread & load(simd, open, index)).store_array(vector),
                    None => spread.store_array(vector),
                }
            }
            let vectors = self.layout.vectors;
            if let Some(open) = open {
                for first in (0..reached.len()).step_by(vectors) {
                    for index in 0..vectors {
                        let spread = sideways(simd, &reached[first..][..vectors], index);
                        (spread & load(simd, open, first + index)).store_array(&mut wide[first + index]);
                    }
                }
            }
            for first in (0..reached.len()).step_by(vectors) {
                for index in 0..vectors {
                    let mut spread = sideways(simd, &tall[first..][..vectors], index);
                    if open.is_some() {
                        spread |= self.up_and_down(simd, wide, first + index);
                    }
                    spread &= load(simd, self.free, first + index);
                    added |= spread ^ load(simd, reached, first + index);
                    spread.store_array(&mut reached[first + index]);
                }
            }
            let steps = self.layout.around(reached, self.from).and(self.steps);
            if !steps.is_empty() || added.simd_eq(0).all_true() {
                return steps;
            }
            open = self.open;
        }
    }

    /// One vector of a board, with the tiles above and below each of its tiles.
    #[inline(always)]
    fn up_and_down<S: Simd>(&self, simd: S, board: &[Vector], index: usize) -> u32x8<S> {
        const LAST_ROW: u32 = ROWS as u32 - 1;
        let own = load(simd, board, index);
        let mut spread = own | own << 1 | own >> 1;
        if let Some(above) = board.get(index.wrapping_sub(self.layout.vectors)) {
            spread |= u32x8::load_array_ref(simd, above) >> LAST_ROW;
        }
        if let Some(below) = board.get(index + self.layout.vectors) {
            spread |= u32x8::load_array_ref(simd, below) << LAST_ROW;
        }
        spread
    }
}

/// One vector of a strip, with the tiles to the left and right of each of its tiles.
#[inline(always)]
fn sideways<S: Simd>(simd: S, strip: &[Vector], index: usize) -> u32x8<S> {
    let last = strip.len() - 1;
    let left =
        if index > 0 { load(simd, strip, index - 1) } else { load(simd, strip, last).rotate_elements_right::<1>() };
    let right =
        if index < last { load(simd, strip, index + 1) } else { load(simd, strip, 0).rotate_elements_left::<1>() };
    left | load(simd, strip, index) | right
}

#[inline(always)]
fn load<S: Simd>(simd: S, board: &[Vector], index: usize) -> u32x8<S> {
    u32x8::load_array_ref(simd, &board[index])
}

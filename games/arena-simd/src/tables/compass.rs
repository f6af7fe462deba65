//! Tables over the offsets between two units: clockwise order, and who can aim where.
//!
//! An offset is *folded*: one that points west or due south is negated, and a `west` flag records that. Both units of
//! a pair then have the same folded offset, and share one look-up. A table covers the north or the south quarter of
//! the east half, and is indexed by `|dx| + side * |dy|`.

use std::collections::BTreeSet;

use super::{ByKind, at_most, by_kind};
use crate::Kind;
use crate::vector::Page;

pub(crate) type Quarter = [Page; 8];

/// A quarter with a greater reach would not fit its pages.
const MAX_REACH: u32 = 10;

#[derive(Clone, Debug)]
pub(crate) struct Compass {
    /// The reach of the farthest zone, or 3 if that is more. With 3, a quarter is 4 × 4 and takes one page.
    pub(crate) reach: u8,
    /// How many pages a quarter takes, and how many the ranks do.
    pub(crate) quarter_pages: usize,
    pub(crate) rank_pages: usize,
    /// For each `|dy|`, the index at which its row starts.
    pub(crate) row_start: Page,
    /// For north and south, each offset's rank in clockwise order. Every rank has the top bit set, except that of the
    /// unit's own tile, which must come first for both units of a pair.
    pub(crate) rank: [Quarter; 2],
    /// For each rank, the folded offset: `dx`, and `|dy|` in the high nibble.
    pub(crate) offset: [Page; 8],
    /// The last rank whose offset does not point south.
    pub(crate) last_northern_rank: u8,
}

impl Compass {
    pub(super) fn new(kinds: &[Kind]) -> Option<Self> {
        let distances =
            kinds.iter().flat_map(|kind| &kind.zone).map(|(dx, dy)| dx.unsigned_abs().max(dy.unsigned_abs()));
        let reach = distances.max().unwrap_or(0).max(3);
        at_most(reach, MAX_REACH)?;
        // Only an offset in some zone needs a rank.
        let fold = |&(dx, dy): &(i32, i32)| if dx > 0 || (dx == 0 && dy < 0) { (dx, dy) } else { (-dx, -dy) };
        let aimed = BTreeSet::from_iter(kinds.iter().flat_map(|kind| &kind.zone).map(fold));
        let mut half = Vec::from_iter(aimed.into_iter().filter(|&offset| offset != (0, 0)));
        at_most(half.len() as u32, 127)?;
        let mut compass = Self {
            reach: reach as u8,
            quarter_pages: (reach as usize + 1).pow(2).div_ceil(16),
            rank_pages: (half.len() + 1).div_ceil(16),
            row_start: std::array::from_fn(|row| (row as u32 * (reach + 1)) as u8),
            rank: Default::default(),
            offset: Default::default(),
            last_northern_rank: half.iter().filter(|(_, dy)| *dy <= 0).count() as u8,
        };
        // Sort by the slope dy / dx, cross-multiplied to stay in integers. On one line, the nearer offset comes first.
        half.sort_by(|a, b| (a.1 * b.0).cmp(&(b.1 * a.0)).then((a.0 + a.1.abs()).cmp(&(b.0 + b.1.abs()))));
        for (rank, (dx, dy)) in [(0, 0)].into_iter().chain(half).enumerate() {
            let index = compass.index(dx, dy);
            let top_bit = if rank == 0 { 0 } else { 0x80 };
            compass.rank[usize::from(dy > 0)].as_flattened_mut()[index] = rank as u8 | top_bit;
            compass.offset.as_flattened_mut()[rank] = (dx | dy.abs() << 4) as u8;
        }
        Some(compass)
    }

    fn index(&self, dx: i32, dy: i32) -> usize {
        (dx.abs() + (i32::from(self.reach) + 1) * dy.abs()) as usize
    }
}

/// Which zones contain each offset. Each distinct zone is one bit, in one of two bytes that are called banks.
#[derive(Clone, Debug)]
pub(crate) struct Zones {
    /// There are at most eight zones, and each is symmetric about both axes, so one quarter serves for all four.
    pub(crate) mirrored: bool,
    pub(crate) banks: usize,
    /// For each bank, each kind's bit.
    pub(crate) bit: [ByKind; 2],
    /// For each bank, east and west, north and south (after folding): the zones that have each offset.
    pub(crate) containing: [[[Quarter; 2]; 2]; 2],
}

impl Zones {
    pub(super) fn new(kinds: &[Kind], compass: &Compass) -> Option<Self> {
        let mut zones: Vec<&[(i32, i32)]> =
            kinds.iter().map(|kind| &kind.zone[..]).filter(|zone| !zone.is_empty()).collect();
        zones.sort_unstable();
        zones.dedup();
        at_most(zones.len() as u32, 16)?;
        let is_mirrored = |zone: &&[(i32, i32)]| {
            zone.iter().all(|&(dx, dy)| [(-dx, dy), (dx, -dy)].iter().all(|image| zone.binary_search(image).is_ok()))
        };
        let mut containing = <[[[Quarter; 2]; 2]; 2]>::default();
        for (number, zone) in zones.iter().enumerate() {
            for &(dx, dy) in *zone {
                for (west, (dx, dy)) in [(dx, dy), (-dx, -dy)].into_iter().enumerate() {
                    if dx > 0 || (dx == 0 && dy <= 0) {
                        let quarter = &mut containing[number / 8][west][usize::from(dy > 0)];
                        quarter.as_flattened_mut()[compass.index(dx, dy)] |= 1 << (number % 8);
                    }
                }
            }
        }
        let bit_in = |bank: usize, kind: &Kind| match zones.binary_search(&&kind.zone[..]) {
            Ok(number) if number / 8 == bank => 1 << (number % 8),
            _ => 0,
        };
        Some(Self {
            mirrored: zones.len() <= 8 && zones.iter().all(is_mirrored),
            banks: zones.len().div_ceil(8),
            bit: [0, 1].map(|bank| by_kind(kinds, |kind| bit_in(bank, kind))),
            containing,
        })
    }
}

//! Tables over the offsets between two units: clockwise order, and who can aim where.
//!
//! An offset is *folded*: one that points west or due south is negated, and a `west` flag records that. Both units of
//! a pair then have the same folded offset, and share one look-up. A table covers the north or the south quarter of
//! the east half, and is indexed by `|dx| + side * |dy|`.

use super::{at_most, by_kind};
use crate::Kind;
use crate::vector::Page;

pub(crate) type Quarter = [Page; 4];

#[derive(Clone, Debug)]
pub(crate) struct Compass {
    /// Some zone reaches beyond 3, so a quarter is 8 × 8 and takes four pages, not 4 × 4 and one.
    pub(crate) far: bool,
    /// For north and south, each offset's rank in clockwise order. Every rank has the top bit set, except that of the
    /// unit's own tile, which must come first for both units of a pair.
    pub(crate) rank: [Quarter; 2],
    /// For each rank, the folded offset: `dx`, and `dy + 8` in the high nibble.
    pub(crate) offset: [Page; 8],
}

impl Compass {
    pub(super) fn new(kinds: &[Kind]) -> Option<Self> {
        let distances =
            kinds.iter().flat_map(|kind| &kind.zone).map(|(dx, dy)| dx.unsigned_abs().max(dy.unsigned_abs()));
        let distance = distances.max().unwrap_or(0);
        at_most(distance, 7)?;
        let mut compass = Self { far: distance > 3, rank: Default::default(), offset: Default::default() };
        let last = compass.side() - 1;
        let square = (0..=last).flat_map(|dx| (-last..=last).map(move |dy| (dx, dy)));
        let mut half: Vec<(i32, i32)> = square.filter(|&(dx, dy)| dx > 0 || dy < 0).collect();
        // Sort by the slope dy / dx, cross-multiplied to stay in integers. On one line, the nearer offset comes first.
        half.sort_by(|a, b| (a.1 * b.0).cmp(&(b.1 * a.0)).then((a.0 + a.1.abs()).cmp(&(b.0 + b.1.abs()))));
        for (rank, (dx, dy)) in [(0, 0)].into_iter().chain(half).enumerate() {
            let index = compass.index(dx, dy);
            let top_bit = if rank == 0 { 0 } else { 0x80 };
            compass.rank[usize::from(dy > 0)].as_flattened_mut()[index] = rank as u8 | top_bit;
            compass.offset.as_flattened_mut()[rank] = (dx | (dy + 8) << 4) as u8;
        }
        Some(compass)
    }

    fn side(&self) -> i32 {
        if self.far { 8 } else { 4 }
    }

    fn index(&self, dx: i32, dy: i32) -> usize {
        (dx.abs() + self.side() * dy.abs()) as usize
    }
}

/// Which zones contain each offset. Each distinct zone is one bit, in one of two bytes that are called banks.
#[derive(Clone, Debug)]
pub(crate) struct Zones {
    /// There are at most eight zones, and each is symmetric about both axes, so one quarter serves for all four.
    pub(crate) mirrored: bool,
    pub(crate) banks: usize,
    /// For each bank, each kind's bit.
    pub(crate) bit: [Page; 2],
    /// For each bank, east and west, north and south (after folding): the zones that have each offset.
    pub(crate) containing: [[[Quarter; 2]; 2]; 2],
}

impl Zones {
    pub(super) fn new(kinds: &[Kind], compass: &Compass) -> Self {
        let mut zones: Vec<&[(i32, i32)]> =
            kinds.iter().map(|kind| &kind.zone[..]).filter(|zone| !zone.is_empty()).collect();
        zones.sort_unstable();
        zones.dedup();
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
        Self {
            mirrored: zones.len() <= 8 && zones.iter().all(is_mirrored),
            banks: zones.len().div_ceil(8),
            bit: [0, 1].map(|bank| by_kind(kinds, |kind| bit_in(bank, kind))),
            containing,
        }
    }
}

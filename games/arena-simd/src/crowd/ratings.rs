//! How a unit rates another as a target: one number, of which the lowest is the best.
//!
//! A rating is `by_offset[offset] ^ (standing & minded)`. The table has what follows from the offset, the *standing*
//! has all that a watcher might mind about the candidate itself, and `minded` picks the parts that this kind does.

use super::rules::Zone;
use crate::{Kind, Targeting};

/// The farthest offset that a table holds.
const REACH: i16 = 15;
/// An offset's place in a table is `dy << ROW_SHIFT + dx`, modulo its length.
pub(super) const ROW_SHIFT: u32 = 5;
const OFFSETS: usize = 1 << (2 * ROW_SHIFT);

// The fields of a rating, from the least weighty. The lowest four bits say how far the candidate is led.
const KIND: u32 = 4;
const CLOCKWISE: u32 = 12;
const HP: u32 = 22;
const DISTANCE: u32 = 38;
/// The rank of its threat to the ground, and in the next byte to the air.
const THREAT: u32 = 43;
const ON_THE_GROUND: u64 = 1 << 59;
const OUT_OF_ZONE: u64 = 1 << 60;

/// One kind's table.
#[derive(Clone, Debug)]
pub(super) struct Ratings {
    minded: u64,
    by_offset: [u64; OFFSETS],
}

/// The offsets that a table can hold, in clockwise order.
pub(super) fn offsets() -> &'static [[i16; 2]; OFFSETS] {
    static SORTED: std::sync::LazyLock<[[i16; 2]; OFFSETS]> = std::sync::LazyLock::new(|| {
        let mut square = Vec::from_iter((-REACH..=REACH).flat_map(|dy| (-REACH..=REACH).map(move |dx| [dx, dy])));
        square.sort_by_key(|&offset| clockwise(offset));
        std::array::from_fn(|rank| square.get(rank).copied().unwrap_or_default())
    });
    &SORTED
}

/// Whether a table holds all that a kind can pick. `span` is the board's greatest distance.
pub(super) fn fits_table(kind: &Kind, span: u32) -> bool {
    (kind.vision + u32::from(kind.leads)).min(span) <= REACH as u32
}

impl Ratings {
    pub(super) fn new(kind: &Kind, zone: &Zone) -> Self {
        let threat = 0xff << (THREAT + 8 * u32::from(kind.flies));
        // Ones in the table turn the order of a field round.
        let (by_threat, reversed) = match kind.targeting {
            Targeting::Weakest => (0, 0),
            Targeting::Strongest => (0, 0xffff << HP),
            Targeting::Threat => (threat, threat),
            Targeting::Harmless => (threat, 0),
        };
        let mut by_offset = [0; OFFSETS];
        for (rank, &[dx, dy]) in offsets().iter().enumerate().take((2 * REACH as usize + 1).pow(2)) {
            let far = if zone.contains([dx, dy]) { 0 } else { OUT_OF_ZONE | manhattan([dx, dy]) << DISTANCE };
            by_offset[((dy << ROW_SHIFT) + dx) as usize % OFFSETS] = far | reversed | (rank as u64) << CLOCKWISE;
        }
        let layer = if kind.prefers_air { ON_THE_GROUND } else { 0 };
        Self { minded: layer | by_threat | 0xffff << HP | 0xff << KIND | if kind.leads { 0xf } else { 0 }, by_offset }
    }

    #[inline(always)]
    pub(super) fn of(&self, place: i16, standing: u64) -> u64 {
        self.by_offset[place as usize % OFFSETS] ^ (standing & self.minded)
    }
}

/// The part of a unit's standing that its kind decides.
pub(super) fn standing_of_kind(index: usize, kinds: &[Kind]) -> u64 {
    let kind = &kinds[index];
    let rank =
        if kind.threat == 0 { 0 } else { 1 + kinds.iter().filter(|other| other.threat < kind.threat).count() as u64 };
    let threats = (rank * u64::from(kind.hits_ground)) | (rank * u64::from(kind.hits_air)) << 8;
    (u64::from(!kind.flies) * ON_THE_GROUND) | threats << THREAT | (index as u64) << KIND
}

#[inline(always)]
pub(super) fn standing(of_kind: u64, hp: u16) -> u64 {
    of_kind | u64::from(hp) << HP
}

/// Of the units that are expected on one tile, an ambusher minds the kind, and then where each of them is now.
#[inline(always)]
pub(super) fn lead_order([x, y]: [i16; 2]) -> u64 {
    ((1 - y) << 2 | (1 - x)) as u64
}

/// A unit's best rating, which tells all that it needs to know of its pick.
#[derive(Clone, Copy)]
pub(super) struct Rating(pub u64);

impl Rating {
    #[inline(always)]
    pub(super) fn is_in_zone(self) -> bool {
        self.0 < OUT_OF_ZONE
    }

    /// Its place in [`offsets`].
    #[inline(always)]
    pub(super) fn rank(self) -> usize {
        (self.0 >> CLOCKWISE) as usize % OFFSETS
    }

    #[inline(always)]
    pub(super) fn kind(self) -> usize {
        usize::from((self.0 >> KIND) as u8)
    }

    #[inline(always)]
    pub(super) fn lead(self) -> [i16; 2] {
        [1 - (self.0 & 3) as i16, 1 - (self.0 >> 2 & 3) as i16]
    }
}

#[inline(always)]
pub(super) fn manhattan([dx, dy]: [i16; 2]) -> u64 {
    (dx.abs() + dy.abs()) as u64
}

/// A number of 36 bits that grows clockwise from north, and at one angle with the distance. The own tile has 0.
#[inline(always)]
pub(super) fn clockwise([dx, dy]: [i16; 2]) -> u64 {
    // This runs from -1 in the north to 1 in the south. Two such fractions of a board differ by over 2^-22, and a
    // division is exact to the last bit on every machine, so equal ones stay equal and others stay apart.
    let southness = f64::from(dy) / f64::from((dx.abs() + dy.abs()).max(1));
    let angle = if dx >= 0 { 1.0 + southness } else { 3.0 - southness };
    let distance = dx.abs().max(dy.abs()) as u64;
    if distance == 0 { 0 } else { u64::from((angle * f64::from(1 << 23)) as u32) << 10 | distance }
}

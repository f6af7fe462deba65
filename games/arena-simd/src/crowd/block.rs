//! Sixteen units of one battle, with an array for each field, and the search through them.

use fearless_simd::i16x16;
use fearless_simd::prelude::*;

pub(super) const LANES: usize = 16;
/// The team of a unit that has none. A search from such a unit passes over [`NOBODY`], and so over no unit.
pub(super) const NO_TEAM: i16 = -1;
pub(super) const NOBODY: i16 = -2;

/// The bits of [`Block::traits`].
pub(super) mod trait_bit {
    pub(crate) const GROUND: i16 = 1;
    pub(crate) const AIR: i16 = 2;
    /// A unit that is not hidden has its layer's bit once more, this far to the left.
    pub(crate) const SEEN_SHIFT: i16 = 2;
    pub(crate) const CHASES: i16 = 0x10;
    pub(crate) const PATROLS: i16 = 0x20;
    pub(crate) const RETURNS_HOME: i16 = 0x40;
    pub(crate) const SIEGES: i16 = 0x80;
    pub(crate) const ANNIHILATES: i16 = 0x100;
    pub(crate) const MOVES: i16 = 0x200;
}

/// The bits of [`Block::modes`]. They are those of the lane kernel, which may take a battle over.
pub(super) mod mode {
    use crate::record;

    pub(crate) const SIEGED: i16 = record::mode::SIEGED as i16;
    pub(crate) const WESTWARD: i16 = record::mode::WESTWARD as i16;
    pub(crate) const SHIELDED: i16 = record::mode::SHIELDED as i16;
}

/// The bits of [`Block::stance`].
pub(super) mod stance {
    pub(crate) const SEES: i16 = 1;
    pub(crate) const IN_ZONE: i16 = 2;
    pub(crate) const AMBUSHES: i16 = 4;
    pub(crate) const FLEES: i16 = 8;
    pub(crate) const DETONATES: i16 = 16;
}

pub(super) type Row = [i16; LANES];

/// A pair of rows holds x and y. A lane with no unit, or with a dead one, has no traits, and so is in no layer.
#[derive(Clone, Copy, Default)]
#[repr(C, align(32))]
pub(super) struct Block {
    pub at: [Row; 2],
    pub traits: Row,
    pub team: Row,
    /// The team that a search from it passes over.
    pub allies: Row,
    pub hp: [u16; LANES],
    pub modes: Row,
    /// The frames until it may attack, and until it may move.
    pub reload: [u16; LANES],
    pub rest: [u16; LANES],
    /// Its last move, unless to repeat that would take it off the board. It is kept only if some kind leads.
    pub lead: [Row; 2],
    /// These three are for `sight`. `sees` is 0 unless it picks its target from a table, and `leads` is a mask.
    pub vision: Row,
    pub sees: Row,
    pub leads: Row,
    pub home: [Row; 2],
    /// What `reload` and `rest` start from.
    pub cooldown: [u16; LANES],
    pub pause: [u16; LANES],

    // These hold only within one frame.
    /// What it has made of the units in sight.
    pub stance: Row,
    /// The offset of its pick, or the step of its flight.
    pub goal: [Row; 2],
    pub aim: [Row; 2],
    pub taken: [u16; LANES],

    /// Its place in the spawn order.
    pub id: [u32; LANES],
    /// The steps that it can still take before it explodes.
    pub fuse: [u32; LANES],
    /// It is `u32::MAX` for a kind that does not detect.
    pub detect: [u32; LANES],
    pub kind: [u8; LANES],

    // These have a bit for each lane.
    pub living: u16,
    pub actors: u16,
    pub visible: u16,
    pub scouts: u16,
    pub triggered: u16,
    pub attackers: u16,
    pub exploding: u16,
}

impl Block {
    #[inline(always)]
    pub(super) fn tile(&self, lane: usize) -> [i16; 2] {
        [self.at[0][lane], self.at[1][lane]]
    }

    #[inline(always)]
    pub(super) fn offset(&self, lane: usize, [x, y]: [i16; 2]) -> [i16; 2] {
        [self.at[0][lane] - x, self.at[1][lane] - y]
    }

    /// Notes what a unit has made of the `seen` units in its sight.
    #[inline(always)]
    pub(super) fn resolve(&mut self, lane: usize, seen: u32, stance: i16, [x, y]: [i16; 2]) {
        (self.stance[lane], self.goal[0][lane], self.goal[1][lane]) = (stance, x, y);
        if seen >= self.detect[lane] {
            self.exploding |= 1 << lane;
            self.stance[lane] = stance::DETONATES;
        }
    }

    /// Copies a living unit into an empty lane, between frames.
    #[inline(always)]
    pub(super) fn adopt(&mut self, lane: usize, other: &Self, from: usize) {
        macro_rules! copy {
            ($($field:ident $([$axis:literal])?),*) => { $(self.$field$([$axis])?[lane] = other.$field$([$axis])?[from];)* };
        }
        copy!(at[0], at[1], lead[0], lead[1], home[0], home[1]);
        copy!(
            traits, vision, sees, leads, team, allies, hp, modes, reload, rest, cooldown, pause, id, fuse, detect, kind
        );
        self.living |= 1 << lane;
        self.actors |= (other.actors >> from & 1) << lane;
        self.visible |= (other.visible >> from & 1) << lane;
        self.scouts |= (other.scouts >> from & 1) << lane;
        self.triggered |= (other.triggered >> from & 1) << lane;
    }
}

/// A unit's block, and its lane there.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Place {
    pub block: usize,
    pub lane: usize,
}

/// A search for the units around a tile.
#[derive(Clone, Copy)]
pub(super) struct Search<S: Simd> {
    centre: [i16x16<S>; 2],
    reach: i16x16<S>,
    layers: i16x16<S>,
    spared_team: i16x16<S>,
    searcher: Place,
}

impl<S: Simd> Search<S> {
    /// `layers` are [`trait_bit`]s.
    #[inline(always)]
    pub(super) fn new(simd: S, searcher: Place, [x, y]: [i16; 2], reach: i16, layers: i16, spared_team: i16) -> Self {
        Self {
            centre: [i16x16::splat(simd, x), i16x16::splat(simd, y)],
            reach: i16x16::splat(simd, reach),
            layers: i16x16::splat(simd, layers),
            spared_team: i16x16::splat(simd, spared_team),
            searcher,
        }
    }

    /// A bit for each unit that it finds in the block with this index.
    ///
    /// ```text
    /// distance(unit, centre) <= reach && unit.traits & layers != 0 && unit.team != spared_team && unit != searcher
    /// ```
    #[inline(always)]
    pub(super) fn finds(&self, index: usize, block: &Block) -> u16 {
        let simd = self.reach.simd;
        let across = (load(simd, &block.at[0]) - self.centre[0]).abs();
        let down = (load(simd, &block.at[1]) - self.centre[1]).abs();
        let is_passed = across.max(down).simd_gt(self.reach)
            | (load(simd, &block.traits) & self.layers).simd_eq(0)
            | load(simd, &block.team).simd_eq(self.spared_team);
        !(is_passed.to_bitmask() as u16 | u16::from(index == self.searcher.block) << self.searcher.lane)
    }
}

#[inline(always)]
pub(super) fn load<S: Simd>(simd: S, row: &Row) -> i16x16<S> {
    i16x16::from_slice(simd, row)
}

/// The lanes whose bits are set.
#[inline(always)]
pub(super) fn lanes(bits: u16) -> impl Iterator<Item = usize> {
    let mut bits = u32::from(bits);
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let lane = (bits != 0).then_some(bits.trailing_zeros() as usize % LANES);
            bits &= bits.wrapping_sub(1);
            lane
        },
    )
}

pub(super) const ROWS_IN_A_WORD: usize = 4;

/// The row and the lane of each bit that is set. One loop over several rows has fewer ends to mispredict.
#[inline(always)]
pub(super) fn pairs(rows: [u16; ROWS_IN_A_WORD]) -> impl Iterator<Item = (usize, usize)> {
    let mut bits = rows.iter().rfold(0, |word, &row| word << LANES | u64::from(row));
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let place = (bits != 0).then_some(bits.trailing_zeros() as usize);
            bits &= bits.wrapping_sub(1);
            place.map(|place| (place / LANES, place % LANES))
        },
    )
}

pub(super) fn refill<T: Clone + Default>(list: &mut Vec<T>, count: usize) {
    list.clear();
    list.resize(count, T::default());
}

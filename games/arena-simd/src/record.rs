//! One battle between rounds: a row of sixteen bytes for each field, a byte for each unit.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x16, u8x16};

use crate::tables::{ByKind, Tables, role};
use crate::vector::Page;
use crate::{Battles, Finished, Job, MAX_UNITS, Unit};

/// The fields of a unit. Those that every battle has come first.
pub(crate) mod row {
    use std::ops::Range;

    /// Its index in the spawn order.
    pub(crate) const ID: usize = 0;
    /// The low nibble of the kind, and the bits of [`super::mode`].
    pub(crate) const KIND: usize = 1;
    pub(crate) const X: usize = 2;
    pub(crate) const Y: usize = 3;
    pub(crate) const HP: usize = 4;
    /// The steps that it can still take before it explodes.
    pub(crate) const FUSE: usize = 5;
    pub(crate) const DETECT: usize = 6;
    pub(crate) const HOME_X: usize = 7;
    pub(crate) const HOME_Y: usize = 8;
    pub(crate) const BASIC: usize = 9;
    /// The basic rows that a round reads, and those that it changes.
    pub(crate) const READ: Range<usize> = KIND..BASIC;
    pub(crate) const WRITTEN: Range<usize> = KIND..DETECT;

    pub(crate) const HP_HIGH: usize = 9;
    pub(crate) const SIDE: usize = 10;
    pub(crate) const RELOAD: usize = 11;
    pub(crate) const REST: usize = 12;
    pub(crate) const KILLS: usize = 13;
    /// Three rows, the low byte first. Hits are capped at their victim's HP, so the sum is under 15 × 65,536.
    pub(crate) const DEALT: usize = 14;
    /// The high nibble of the kind.
    pub(crate) const KIND_PAGE: usize = 17;
    pub(crate) const COUNT: usize = 18;
}

pub(crate) mod mode {
    pub(crate) const SIEGED: u8 = 0x10;
    pub(crate) const WESTWARD: u8 = 0x20;
    pub(crate) const SHIELDED: u8 = 0x40;
}

/// The rows that can change and then change back.
const REVERSIBLE: [usize; 5] = [row::KIND, row::X, row::Y, row::RELOAD, row::REST];

const IN_ORDER: Page = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// The slots that each loop of a frame must visit. A record keeps its units in this order: actors that are not traps,
/// actors that are traps, other living units, dead units.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct SlotRanges {
    pub(crate) first_trap: u8,
    pub(crate) actors: u8,
    pub(crate) living: u8,
}

/// The fields that every round reads come first, so that a round touches as few cache lines as possible.
#[derive(Clone, Default)]
#[repr(C, align(64))]
pub(crate) struct Record {
    pub(crate) ranges: SlotRanges,
    count: u8,
    /// For Brent's cycle search: the landmark's age in rounds, and the age at which it is replaced. A `span` of 0
    /// means that there is no landmark.
    age: u64,
    span: u64,
    pub(crate) frames: u64,
    pub(crate) last_damage_frame: u64,
    battle: u64,
    pub(crate) rows: [Page; row::COUNT],
    units: [Unit; MAX_UNITS],
    /// An earlier state. If the battle comes back to it, the battle is in a cycle.
    landmark: [u128; REVERSIBLE.len()],
}

impl Record {
    /// Returns whether the battle needs playing.
    #[inline(always)]
    pub(crate) fn spawn<S: Simd>(&mut self, simd: S, tables: &Tables, battle: u64, battles: &mut dyn Battles) -> bool {
        let Some(placed) = battles.spawn(battle, &mut self.units) else { return false };
        self.count = placed.min(MAX_UNITS) as u8;
        (self.battle, self.frames, self.last_damage_frame, self.span) = (battle, 0, 0, 0);
        let rows = &mut self.rows;
        *rows = Default::default();
        // Slots beyond the count hold stale values, but get no HP and so count as dead.
        let fields = fields(simd, &self.units);
        for (row, field) in [row::KIND, row::X, row::Y, row::FUSE, row::DETECT, row::SIDE].into_iter().zip(fields) {
            rows[row] = *field;
        }
        (rows[row::ID], rows[row::HOME_X], rows[row::HOME_Y]) = (IN_ORDER, rows[row::X], rows[row::Y]);

        let kind = fields[0];
        rows[row::KIND_PAGE] = *(kind & 0xf0);
        let present = load(simd, &IN_ORDER).simd_lt(self.count);
        let nothing = u8x16::splat(simd, 0);
        let [.., own_low, own_high] = fields;
        let is_unhurt = (own_low | own_high).simd_eq(0);
        rows[row::HP] =
            *present.select(is_unhurt.select(by_kind(&tables.hp[0], tables.kind_pages, kind), own_low), nothing);
        rows[row::HP_HIGH] =
            *present.select(is_unhurt.select(by_kind(&tables.hp[1], tables.kind_pages, kind), own_high), nothing);
        rows[row::KIND] = *((kind & 15) | (by_kind(&tables.shield, tables.kind_pages, kind) & mode::SHIELDED));

        let role = by_kind(&tables.role, tables.kind_pages, kind);
        let plain = present & role.simd_eq(role::ACTOR);
        let both = present & role.simd_eq(role::ACTOR | role::TRAP);
        let (first_trap, actors) = (count(plain), count(plain | both));
        self.ranges = SlotRanges { first_trap, actors, living: self.count };
        let order = sorted(simd, [plain, both, !(plain | both)]);
        if let Some(progress) = battles.progress() {
            let rows = &mut self.rows;
            rows[row::KIND] = *((kind & 15) | load(simd, &progress.modes));
            (rows[row::HOME_X], rows[row::HOME_Y]) = (progress.home_x, progress.home_y);
            (rows[row::RELOAD], rows[row::REST], self.frames) = (progress.reload, progress.rest, progress.frames);
            self.reorder(order, &[row::HP_HIGH, row::KIND_PAGE, row::SIDE, row::RELOAD, row::REST]);
        } else {
            self.reorder(order, &[row::HP_HIGH, row::KIND_PAGE, row::SIDE]);
        }
        true
    }

    /// Moves the dead to the back. `extra_rows` are those in use beyond the basic ones.
    #[inline(always)]
    pub(crate) fn move_dead_to_back<S: Simd>(&mut self, simd: S, extra_rows: &[usize]) {
        let alive = (load(simd, &self.rows[row::HP]) | load(simd, &self.rows[row::HP_HIGH])).simd_ne(0);
        let bits = alive.to_bitmask();
        let alive_before = |end: u8| (bits & ((1 << end) - 1)).count_ones() as u8;
        let SlotRanges { first_trap, actors, .. } = self.ranges;
        self.ranges =
            SlotRanges { first_trap: alive_before(first_trap), actors: alive_before(actors), living: count(alive) };
        self.reorder(sorted(simd, [alive, !alive]), extra_rows);
    }

    #[inline(always)]
    fn reorder<S: Simd>(&mut self, order: u8x16<S>, extra_rows: &[usize]) {
        for row in &mut self.rows[..row::BASIC] {
            *row = *load(order.simd, row).swizzle_dyn_within_blocks(order);
        }
        for &index in extra_rows {
            self.rows[index] = *load(order.simd, &self.rows[index]).swizzle_dyn_within_blocks(order);
        }
    }

    /// Something has happened that cannot be undone, so no earlier state will recur.
    #[inline(always)]
    pub(crate) fn forget_landmark(&mut self) {
        self.span = 0;
    }

    /// Whether the battle is back at its landmark. To be called after a round that changed no HP, shield or fuse.
    #[inline(always)]
    pub(crate) fn recurs(&mut self, first_span: u64) -> bool {
        let state = REVERSIBLE.map(|index| u128::from_ne_bytes(self.rows[index]));
        let differences = state.iter().zip(&self.landmark).fold(0, |bits, (now, then)| bits | (now ^ then));
        if self.span > 0 && differences == 0 {
            return true;
        }
        self.age += 1;
        if self.age >= self.span {
            (self.landmark, self.age, self.span) = (state, 0, first_span.max(2 * self.span));
        }
        false
    }

    #[inline(always)]
    pub(crate) fn finish(&self, job: &Job, unfinished: bool, battles: &mut dyn Battles) {
        let (mut hp, mut dealt, mut kills) = ([0; MAX_UNITS], [0; MAX_UNITS], [0; MAX_UNITS]);
        let (rows, count) = (&self.rows, usize::from(self.count).min(MAX_UNITS));
        for (slot, &id) in rows[row::ID][..count].iter().enumerate() {
            let id = usize::from(id) % MAX_UNITS;
            hp[id] = u16::from_le_bytes([rows[row::HP][slot], rows[row::HP_HIGH][slot]]);
            if job.attribution {
                let [low, middle, high] = [0, 1, 2].map(|byte| rows[row::DEALT + byte][slot]);
                (dealt[id], kills[id]) = (u32::from_le_bytes([low, middle, high, 0]), rows[row::KILLS][slot]);
            }
        }
        battles.finish(&Finished {
            battle: self.battle,
            units: &self.units[..count],
            hp: &hp[..count],
            last_damage_frame: self.last_damage_frame,
            dealt: &dealt[..count],
            kills: &kills[..count],
            unfinished,
        });
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Page) -> u8x16<S> {
    u8x16::from_slice(simd, row)
}

/// A row for each field of the units, in the order of [`Unit`].
///
/// ```text
/// rows[field][slot] = units[slot].field
/// ```
#[inline(always)]
fn fields<S: Simd>(simd: S, units: &[Unit; MAX_UNITS]) -> [u8x16<S>; 8] {
    let mut bytes = [[0; 8]; MAX_UNITS];
    for (bytes, unit) in bytes.iter_mut().zip(units) {
        let [hp_low, hp_high] = unit.hp.to_le_bytes();
        *bytes = [unit.kind, unit.x, unit.y, unit.steps, unit.detect, unit.side, hp_low, hp_high];
    }
    let mut rows = [u8x16::splat(simd, 0); 8];
    for (row, two_units) in rows.iter_mut().zip(bytes.as_flattened().as_chunks().0) {
        *row = load(simd, two_units);
    }
    for _ in 0..4 {
        let before = rows;
        for index in 0..4 {
            (rows[2 * index], rows[2 * index + 1]) = before[index].interleave(before[index + 4]);
        }
    }
    rows
}

#[inline(always)]
fn by_kind<S: Simd>(table: &ByKind, pages: usize, kind: u8x16<S>) -> u8x16<S> {
    let mut found = load(kind.simd, &table[0]).swizzle_dyn_within_blocks(kind & 15);
    for (number, page) in table.iter().enumerate().take(pages).skip(1) {
        let is_on_page = (kind & 0xf0).simd_eq(16 * number as u8);
        found = is_on_page.select(load(kind.simd, page).swizzle_dyn_within_blocks(kind & 15), found);
    }
    found
}

#[inline(always)]
fn count<S: Simd>(mask: mask8x16<S>) -> u8 {
    mask.to_bitmask().count_ones() as u8
}

/// The slots in a stable order by class. Each slot is in exactly one class.
///
/// ```text
/// classes.flat_map(|class| (0..16).filter(|slot| class[slot]))
/// ```
#[inline(always)]
fn sorted<S: Simd, const CLASSES: usize>(simd: S, classes: [mask8x16<S>; CLASSES]) -> u8x16<S> {
    let slots = load(simd, &IN_ORDER);
    let (mut order, mut filled) = (u8x16::splat(simd, 0), 0);
    for class in classes {
        let moved_up = slots.compress(class).swizzle_dyn_within_blocks((slots - filled) & 15);
        order = slots.simd_lt(filled).select(order, moved_up);
        filled += count(class);
    }
    order
}

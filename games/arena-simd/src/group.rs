//! A group is one battle for each lane of a vector, unpacked for one round.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use crate::amount::Amount;
use crate::record::{SlotRanges, mode, row};
use crate::tables::{Tables, layer, trait_bit};
use crate::transpose::Column;
use crate::vector::Lanes;
use crate::{Job, MAX_UNITS};

/// One unit of each battle. In any lane, a slot may hold any kind or a dead unit. The group's [`SlotRanges`] only lets
/// a loop skip the slots that it needs in no lane.
#[derive(Clone, Copy)]
pub(crate) struct Slot<S: Simd, const WIDE: bool> {
    pub(crate) x: Lanes<S>,
    pub(crate) y: Lanes<S>,
    pub(crate) hp: Amount<S, WIDE>,
    pub(crate) alive: Lanes<S>,
    pub(crate) sieged: Lanes<S>,
    pub(crate) westward: Lanes<S>,
    pub(crate) shielded: Lanes<S>,

    // These come from the [`Tables`] of its kind. The three layer fields also change when it dies.
    pub(crate) damage_start: Lanes<S>,
    pub(crate) damage_end: Lanes<S>,
    pub(crate) cooldown: Lanes<S>,
    pub(crate) rest: Lanes<S>,
    pub(crate) trait_bits: Lanes<S>,
    pub(crate) vision: Lanes<S>,
    pub(crate) target_layers: Lanes<S>,
    pub(crate) own_layer: Lanes<S>,
    pub(crate) layer: Lanes<S>,
    /// Like `layer`, but absent if the unit is hidden.
    pub(crate) seen_layer: Lanes<S>,
    pub(crate) spares: Lanes<S>,
    pub(crate) zone_bit: [Lanes<S>; 2],
    pub(crate) armor: Amount<S, WIDE>,
    pub(crate) impervious: Lanes<S>,

    // These hold only within one frame.
    pub(crate) explodes: Lanes<S>,
    pub(crate) attacks: Lanes<S>,
    pub(crate) aim_x: Lanes<S>,
    pub(crate) aim_y: Lanes<S>,
    pub(crate) taken: Amount<S, WIDE>,

    // These are used only for attribution.
    /// The most that one hit on it can add to the attacker's damage dealt.
    pub(crate) at_stake: Amount<S, WIDE>,
    pub(crate) doubles: Lanes<S>,
    pub(crate) dies: Lanes<S>,
}

/// How one unit rates another as a target. `frame::sight` explains the two bytes.
#[derive(Clone, Copy)]
pub(crate) struct Candidate<S: Simd> {
    pub(crate) key: Lanes<S>,
    pub(crate) bearing: Lanes<S>,
}

pub(crate) struct Group<'a, S: Simd, const WIDE: bool> {
    pub(crate) tables: &'a Tables,
    pub(crate) job: &'a Job,
    pub(crate) ranges: SlotRanges,
    /// The records' rows. A field that a [`Slot`] lacks is read and changed here directly.
    pub(crate) columns: [Column<S>; row::COUNT],
    pub(crate) slots: [Slot<S, WIDE>; MAX_UNITS],
    pub(crate) candidates: [[Candidate<S>; MAX_UNITS]; MAX_UNITS],
    /// Each attacker's hit on each victim, kept only for attribution.
    pub(crate) hits: [[Amount<S, WIDE>; MAX_UNITS]; MAX_UNITS],
    /// How many frames of this round count in each battle.
    pub(crate) frames_left: Lanes<S>,
    /// The frame of this round, from 1, with the last loss of HP.
    pub(crate) last_damage_frame: Lanes<S>,
    /// The frame of this round with the last change that cannot be undone: HP, a shield or a trap's fuse.
    pub(crate) last_change: Lanes<S>,
    /// A mask of the battles that the round has shown to be over.
    pub(crate) over: Lanes<S>,
}

impl<'a, S: Simd, const WIDE: bool> Group<'a, S, WIDE> {
    #[inline(always)]
    pub(crate) fn new(simd: S, tables: &'a Tables, job: &'a Job) -> Self {
        let zero = Lanes::splat(simd, 0);
        let nothing = Amount::byte(zero);
        let slot = Slot {
            x: zero,
            y: zero,
            hp: nothing,
            alive: zero,
            sieged: zero,
            westward: zero,
            shielded: zero,
            damage_start: zero,
            damage_end: zero,
            cooldown: zero,
            rest: zero,
            trait_bits: zero,
            vision: zero,
            target_layers: zero,
            own_layer: zero,
            layer: zero,
            seen_layer: zero,
            spares: zero,
            zone_bit: [zero; 2],
            armor: nothing,
            impervious: zero,
            explodes: zero,
            attacks: zero,
            aim_x: zero,
            aim_y: zero,
            taken: nothing,
            at_stake: nothing,
            doubles: zero,
            dies: zero,
        };
        Self {
            tables,
            job,
            ranges: SlotRanges::default(),
            columns: [[zero; MAX_UNITS]; row::COUNT],
            slots: [slot; MAX_UNITS],
            // A unit's rating of itself is never written, so it keeps the key for "unseen".
            candidates: [[Candidate { key: !zero, bearing: zero }; MAX_UNITS]; MAX_UNITS],
            hits: [[nothing; MAX_UNITS]; MAX_UNITS],
            frames_left: zero,
            last_damage_frame: zero,
            last_change: zero,
            over: zero,
        }
    }

    // The `min` tells the compiler that no index is out of bounds.
    #[inline(always)]
    pub(crate) fn living(&self) -> usize {
        usize::from(self.ranges.living).min(MAX_UNITS)
    }

    #[inline(always)]
    pub(crate) fn actors(&self) -> usize {
        usize::from(self.ranges.actors).min(MAX_UNITS)
    }

    #[inline(always)]
    pub(crate) fn traps(&self) -> Range<usize> {
        usize::from(self.ranges.first_trap)..self.living()
    }

    #[inline(always)]
    pub(crate) fn same_side(&self, a: usize, b: usize) -> Lanes<S> {
        self.columns[row::SIDE][a].equals(self.columns[row::SIDE][b])
    }
}

/// Fills the slots from the columns.
#[simd]
pub(crate) fn unpack<S: Simd, const WIDE: bool>(simd: S, group: &mut Group<'_, S, WIDE>) {
    // The usual count is a constant in a copy of its own, which then has no loops over pages.
    match group.tables.kind_pages {
        ..=1 => unpack_paged(simd, group, 1),
        pages => unpack_paged(simd, group, pages),
    }
}

#[inline(always)]
fn unpack_paged<S: Simd, const WIDE: bool>(simd: S, group: &mut Group<'_, S, WIDE>, pages: usize) {
    let (tables, zero) = (group.tables, Lanes::splat(simd, 0));
    for index in 0..group.living() {
        let (slot, columns) = (&mut group.slots[index], &group.columns);
        let packed = columns[row::KIND][index];
        let kind = (packed & 15) | columns[row::KIND_PAGE][index];
        (slot.x, slot.y) = (columns[row::X][index], columns[row::Y][index]);
        slot.hp.set(Amount { low: columns[row::HP][index], high: columns[row::HP_HIGH][index] });
        slot.alive = !slot.hp.is_zero();
        slot.sieged = packed.has(mode::SIEGED);
        slot.westward = packed.has(mode::WESTWARD);
        slot.shielded = packed.has(mode::SHIELDED);
        (slot.damage_start, slot.damage_end) =
            (kind.look_up_paged(&tables.damage.start, pages), kind.look_up_paged(&tables.damage.end, pages));
        if tables.timers {
            (slot.cooldown, slot.rest) =
                (kind.look_up_paged(&tables.cooldown, pages), kind.look_up_paged(&tables.rest, pages));
        }
        slot.trait_bits = kind.look_up_paged(&tables.trait_bits, pages);
        slot.vision = kind.look_up_paged(&tables.vision, pages);
        slot.target_layers = kind.look_up_paged(&tables.target_layers, pages);
        slot.own_layer = kind.look_up_paged(&tables.own_layer, pages) & slot.alive;
        slot.layer = kind.look_up_paged(&tables.layer, pages) | (!slot.alive & layer::ABSENT);
        slot.seen_layer = slot.layer | (slot.own_layer.is(0) & layer::ABSENT);
        slot.spares = kind.look_up_paged(&tables.spares, pages);
        slot.zone_bit =
            [kind.look_up_paged(&tables.zones.bit[0], pages), kind.look_up_paged(&tables.zones.bit[1], pages)];
        slot.armor.set(Amount {
            low: kind.look_up_paged(&tables.armor[0], pages),
            high: kind.look_up_paged(&tables.armor[1], pages),
        });
        slot.impervious = slot.trait_bits.has(trait_bit::IMPERVIOUS);
        (slot.explodes, slot.attacks) = (zero, zero);
    }
    (group.last_damage_frame, group.last_change) = (zero, zero);
}

/// Writes what has changed back to the columns.
#[simd]
pub(crate) fn pack<S: Simd, const WIDE: bool>(_: S, group: &mut Group<'_, S, WIDE>) {
    for index in 0..group.living() {
        let (slot, columns) = (&group.slots[index], &mut group.columns);
        let modes = (slot.sieged & mode::SIEGED) | (slot.westward & mode::WESTWARD) | (slot.shielded & mode::SHIELDED);
        columns[row::KIND][index] = (columns[row::KIND][index] & 15) | modes;
        (columns[row::X][index], columns[row::Y][index]) = (slot.x, slot.y);
        (columns[row::HP][index], columns[row::HP_HIGH][index]) = (slot.hp.low, slot.hp.high);
    }
}

//! A vector's worth of battles, unpacked for one round.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use crate::amount::Amount;
use crate::record::{Roster, mode, row};
use crate::tables::{Tables, habit, layer};
use crate::transpose::Column;
use crate::vector::Lanes;
use crate::{Job, MAX_UNITS};

/// One unit of each battle. A slot may hold any kind, or a dead unit, in any lane: the roster only says which
/// loops can leave it out.
#[derive(Clone, Copy)]
pub(crate) struct Slot<S: Simd, const WIDE: bool> {
    pub(crate) x: Lanes<S>,
    pub(crate) y: Lanes<S>,
    pub(crate) hp: Amount<S, WIDE>,
    pub(crate) alive: Lanes<S>,
    pub(crate) sieged: Lanes<S>,
    pub(crate) westward: Lanes<S>,
    pub(crate) shielded: Lanes<S>,

    // From its kind. `look` and the layers also tell when it is dead.
    pub(crate) kind: Lanes<S>,
    pub(crate) habits: Lanes<S>,
    pub(crate) vision: Lanes<S>,
    pub(crate) taste: Lanes<S>,
    pub(crate) look: Lanes<S>,
    pub(crate) layer: Lanes<S>,
    /// The same, but absent if hidden.
    pub(crate) seen_layer: Lanes<S>,
    pub(crate) spares: Lanes<S>,
    pub(crate) zone_bit: [Lanes<S>; 2],
    pub(crate) armor: Amount<S, WIDE>,
    pub(crate) impervious: Lanes<S>,

    // Within a frame.
    pub(crate) explodes: Lanes<S>,
    pub(crate) attacks: Lanes<S>,
    pub(crate) aim_x: Lanes<S>,
    pub(crate) aim_y: Lanes<S>,
    pub(crate) taken: Amount<S, WIDE>,

    // Only to give credit: the most that a hit on it can earn, and two masks.
    pub(crate) at_stake: Amount<S, WIDE>,
    pub(crate) doubles: Lanes<S>,
    pub(crate) dies: Lanes<S>,
}

/// What a watcher makes of another unit: see `frame::sight`.
#[derive(Clone, Copy)]
pub(crate) struct Glance<S: Simd> {
    pub(crate) key: Lanes<S>,
    pub(crate) bearing: Lanes<S>,
}

pub(crate) struct Group<'a, S: Simd, const WIDE: bool> {
    pub(crate) tables: &'a Tables,
    pub(crate) job: &'a Job,
    pub(crate) roster: Roster,
    /// The records' rows. Fields that a [`Slot`] lacks are played in place here.
    pub(crate) columns: [Column<S>; row::COUNT],
    pub(crate) slots: [Slot<S, WIDE>; MAX_UNITS],
    pub(crate) glances: [[Glance<S>; MAX_UNITS]; MAX_UNITS],
    /// Each attacker's hit on each victim, kept only to give credit.
    pub(crate) hits: [[Amount<S, WIDE>; MAX_UNITS]; MAX_UNITS],
    /// How many frames of this round count in each battle.
    pub(crate) frames_left: Lanes<S>,
    /// The frame of this round, from 1, with the last loss of HP.
    pub(crate) last_blow: Lanes<S>,
    /// The frame of this round with the last change that cannot be undone: HP, a shield or a mine's count.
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
            kind: zero,
            habits: zero,
            vision: zero,
            taste: zero,
            look: zero,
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
            roster: Roster::default(),
            columns: [[zero; MAX_UNITS]; row::COUNT],
            slots: [slot; MAX_UNITS],
            // No pair ever writes a unit's glance at itself, so that stays "unseen".
            glances: [[Glance { key: !zero, bearing: zero }; MAX_UNITS]; MAX_UNITS],
            hits: [[nothing; MAX_UNITS]; MAX_UNITS],
            frames_left: zero,
            last_blow: zero,
            last_change: zero,
            over: zero,
        }
    }

    // The `min` tells the compiler that no index is out of bounds.
    #[inline(always)]
    pub(crate) fn living(&self) -> usize {
        usize::from(self.roster.living).min(MAX_UNITS)
    }

    #[inline(always)]
    pub(crate) fn actors(&self) -> usize {
        usize::from(self.roster.actors).min(MAX_UNITS)
    }

    #[inline(always)]
    pub(crate) fn traps(&self) -> Range<usize> {
        usize::from(self.roster.first_trap)..self.living()
    }

    #[inline(always)]
    pub(crate) fn same_side(&self, a: usize, b: usize) -> Lanes<S> {
        self.columns[row::SIDE][a].equals(self.columns[row::SIDE][b])
    }
}

/// Fills the slots from the columns.
#[simd]
pub(crate) fn unpack<S: Simd, const WIDE: bool>(simd: S, group: &mut Group<'_, S, WIDE>) {
    let (tables, zero) = (group.tables, Lanes::splat(simd, 0));
    for index in 0..group.living() {
        let (slot, columns) = (&mut group.slots[index], &group.columns);
        let packed = columns[row::KIND][index];
        let kind = packed & 15;
        (slot.x, slot.y) = (columns[row::X][index], columns[row::Y][index]);
        slot.hp.set(Amount { low: columns[row::HP][index], high: columns[row::HP_HIGH][index] });
        slot.alive = !slot.hp.is_zero();
        slot.sieged = packed.has(mode::SIEGED);
        slot.westward = packed.has(mode::WESTWARD);
        slot.shielded = packed.has(mode::SHIELDED);
        slot.kind = kind;
        slot.habits = kind.look_up(&tables.habits);
        slot.vision = kind.look_up(&tables.vision);
        slot.taste = kind.look_up(&tables.taste);
        slot.look = kind.look_up(&tables.look) & slot.alive;
        slot.layer = kind.look_up(&tables.layer) | (!slot.alive & layer::ABSENT);
        slot.seen_layer = slot.layer | (slot.look.is(0) & layer::ABSENT);
        slot.spares = kind.look_up(&tables.spares);
        slot.zone_bit = [kind.look_up(&tables.zones.bit[0]), kind.look_up(&tables.zones.bit[1])];
        slot.armor.set(Amount { low: kind.look_up(&tables.armor[0]), high: kind.look_up(&tables.armor[1]) });
        slot.impervious = slot.habits.has(habit::IMPERVIOUS);
        (slot.explodes, slot.attacks) = (zero, zero);
    }
    (group.last_blow, group.last_change) = (zero, zero);
}

/// Writes what has changed back to the columns.
#[simd]
pub(crate) fn pack<S: Simd, const WIDE: bool>(_: S, group: &mut Group<'_, S, WIDE>) {
    for index in 0..group.living() {
        let (slot, columns) = (&group.slots[index], &mut group.columns);
        let modes = (slot.sieged & mode::SIEGED) | (slot.westward & mode::WESTWARD) | (slot.shielded & mode::SHIELDED);
        columns[row::KIND][index] = slot.kind | modes;
        (columns[row::X][index], columns[row::Y][index]) = (slot.x, slot.y);
        (columns[row::HP][index], columns[row::HP_HIGH][index]) = (slot.hp.low, slot.hp.high);
    }
}

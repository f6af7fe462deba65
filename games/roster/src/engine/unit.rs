//! One unit, and the squad of units that were placed together with it.

use std::ops::Range;

use sandtable_core::hash::StateHasher;
use sandtable_core::random::Stream;

use super::routine::Routine;
use super::search::GroupId;
use crate::geometry::Tile;
use crate::rules::Stance;

/// A unit's index among the units of both armies.
pub(crate) type UnitId = u16;

pub(super) const NOBODY: UnitId = UnitId::MAX;
/// The time of a dead unit's next action.
pub(super) const NEVER: u32 = u32::MAX;

/// Hit points and shields are in thousandths, and times in milliseconds.
#[derive(Clone, Debug)]
pub(crate) struct Unit {
    pub(super) kind: u16,
    pub(super) army: u8,
    pub(super) squad: u16,
    pub tile: Tile,
    pub flies: bool,
    /// When it acts next.
    pub(super) due: u32,
    pub loaded_at: u32,
    /// A kiter does not move before this.
    pub(super) still_until: u32,
    /// How long it waits the next time that it is blocked.
    pub(super) wait_ms: u16,
    /// The target that it is waiting on, if it does nothing until it has reloaded or that target dies. Otherwise
    /// [`NOBODY`].
    pub(super) rests_on: UnitId,
    pub target: Option<UnitId>,
    /// The enemies that it can still hurt.
    pub(super) prey: Option<GroupId>,
    pub(super) routine: Option<Routine>,
    /// The battle's count of changes when it last found nothing to do.
    pub(super) idle_at: u64,

    /// Its hit points and shield at `settled_at`. Regeneration since then is added when they are read.
    pub(super) hp: i64,
    pub(super) shield: i64,
    pub(super) settled_at: u32,
    pub(super) shield_returns_at: u32,
    pub full_hp: i64,
    pub full_shield: i64,
    /// Points a second, which is thousandths a millisecond.
    pub(super) regen: f64,
    pub(super) shield_regen: f64,
    pub(super) shield_delay_ms: u32,
    pub(super) speed: f64,
    /// The time of a straight step and of a diagonal one, with no effect on the unit.
    pub(super) step_ms: [u32; 2],
    pub(super) cost: f64,

    /// The seed of its random numbers, made from the battle's seed, the army and the unit's place in it.
    pub(super) key: u64,
    /// The random stream for hits, dice and effects. It is the unit's own, so a change to another unit leaves it alone.
    pub(super) rolls: Stream,
    /// The random stream for ties. It is separate, so that a different walk does not change which strikes hit.
    pub(super) ties: Stream,
    /// What `now` reads, if the unit has changed in this instant.
    pub(super) before: Snapshot,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Snapshot {
    pub at: u32,
    pub hp: i64,
    pub shield: i64,
    pub tile: Tile,
}

impl Unit {
    #[inline]
    pub(crate) fn kind(&self) -> usize {
        self.kind.into()
    }

    #[inline]
    pub(crate) fn army(&self) -> usize {
        // The mask shows the compiler that this is 0 or 1, which removes the bounds check wherever it is an index.
        usize::from(self.army & 1)
    }

    #[inline]
    pub(crate) fn is_alive(&self) -> bool {
        self.hp > 0
    }

    #[inline]
    pub(crate) fn hp_at(&self, now: u32) -> i64 {
        if self.regen == 0.0 || !self.is_alive() {
            return self.hp;
        }
        regained(self.hp, self.regen, now - self.settled_at, self.full_hp)
    }

    #[inline]
    pub(crate) fn shield_at(&self, now: u32) -> i64 {
        if self.shield_regen == 0.0 || !self.is_alive() {
            return self.shield;
        }
        let elapsed_ms = now.saturating_sub(self.settled_at.max(self.shield_returns_at));
        regained(self.shield, self.shield_regen, elapsed_ms, self.full_shield)
    }

    /// Adds what it has regenerated. This comes before any change to its hit points or shield.
    #[inline]
    pub(super) fn settle(&mut self, now: u32) {
        (self.hp, self.shield, self.settled_at) = (self.hp_at(now), self.shield_at(now), now);
    }

    /// Its state when the instant at `now` began.
    #[inline]
    pub(super) fn snapshot(&self, now: u32) -> Snapshot {
        if self.before.at == now {
            return self.before;
        }
        Snapshot { at: now, hp: self.hp_at(now), shield: self.shield_at(now), tile: self.tile }
    }

    pub(super) fn hash(&self, hasher: &mut StateHasher) {
        hasher.number(self.kind).number(self.tile.x).number(self.tile.y).number(self.target.map_or(-1, i32::from));
        hasher.number(self.due).number(self.loaded_at).number(self.still_until).number(self.wait_ms);
        hasher.number(self.hp).number(self.shield).number(self.settled_at).number(self.shield_returns_at);
        hasher.number(self.rests_on != NOBODY).number(self.rolls.state()).number(self.ties.state());
    }
}

fn regained(points: i64, rate: f64, elapsed_ms: u32, full: i64) -> i64 {
    points.saturating_add((rate * f64::from(elapsed_ms) + 0.5) as i64).min(full)
}

/// The units of one entry of an army, such as `20 pikeman`.
#[derive(Clone, Debug)]
pub(super) struct Squad {
    pub army: usize,
    pub kind: usize,
    pub members: Range<UnitId>,
    pub living: u32,
    pub stance: Stance,
    /// For each of the kind's arms: the units of this battle that it can be used on, if there are any.
    pub targets: Vec<Option<GroupId>>,
    /// The enemies that can attack it, but not from as far as it can attack them. It is found when first needed.
    pub outranged: Option<Option<GroupId>>,
}

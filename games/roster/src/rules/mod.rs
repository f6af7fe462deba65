//! A roster as the engine reads it: each formula compiled into a table by pair of kinds.

mod compile;
mod map;
mod model;
mod problems;
mod table;
mod tactics;
mod usage;

pub(crate) use self::map::Map;
pub(crate) use self::model::{FormulaId, Model};
pub(crate) use self::table::Entry;
use self::table::Table;
pub use self::tactics::Stance;
pub(crate) use self::tactics::{Preference, Tactics};
use crate::geometry::Reach;
use crate::stats::Stats;

/// The most units in one army.
pub(crate) const MAX_UNITS: usize = 2000;
/// The most hit points of a unit. In thousandths, those of a whole army still fit 63 bits.
pub(crate) const MAX_HP: f64 = 1e12;
/// Ten hours, which is also the limit in the file's schema.
pub(crate) const MAX_TIME_LIMIT_MS: u32 = 36_000_000;
pub(crate) const MAX_STRIKES: f64 = 1000.0;

#[derive(Debug)]
pub(crate) struct Rules {
    pub stats: Stats,
    pub model: Model,
    /// One for both armies, or one for each if a formula reads `now.army`.
    sides: Vec<Side>,
    /// Each kind's tactics.
    pub tactics: Vec<Tactics>,
    pub space: Space,
    pub time_limit_ms: u32,
    pub friendly_fire: bool,
    /// The stats that decide nothing.
    pub unused: Vec<String>,
}

#[derive(Debug)]
pub(crate) enum Space {
    None,
    Open,
    Map(Map),
}

/// The model as it is for the units of one army.
#[derive(Debug)]
pub(crate) struct Side {
    /// A table for each [`FormulaId`].
    tables: Vec<Table>,
    /// By kind: the weapons that it can use on somebody, in the order of their names.
    pub arms: Vec<Vec<Arm>>,
}

/// One weapon in the hands of one kind.
#[derive(Debug)]
pub(crate) struct Arm {
    pub weapon: usize,
    pub heals: bool,
    /// What it can do to each kind of target.
    pub uses: Box<[Use]>,
    /// Its mean reach, if its range depends on the battle.
    pub reach: Reach,
    /// Whether the battle's state or dice decide its range, or whether it may be used.
    pub is_conditional: bool,
    /// Its reload, unless dice or the battle's state decide it.
    pub reload_ms: Option<u32>,
    /// The strike against each kind of target, if each attack is one strike that lands at once and does only a fixed
    /// damage. Most weapons are like that, and need no formula in battle.
    pub simple_strikes: Option<Box<[SimpleStrike]>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct SimpleStrike {
    pub chance: f64,
    /// In thousandths of a hit point.
    pub damage: i64,
}

/// What a weapon can do to a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Use {
    Never,
    /// It heals, or applies an effect that does no damage.
    Affects,
    Harms,
}

impl Arm {
    #[inline]
    pub(crate) fn suits(&self, target: usize) -> bool {
        self.uses[target] != Use::Never
    }

    /// Whether it can be used on an enemy of this kind.
    #[inline]
    pub(crate) fn attacks(&self, target: usize) -> bool {
        !self.heals && self.suits(target)
    }
}

impl Side {
    #[inline]
    pub(crate) fn entry(&self, formula: FormulaId, kind: usize, target: usize) -> &Entry {
        self.tables[formula.index()].get(kind, target)
    }

    /// The mean of a formula, at full health. Like every amount in the game, it is 0 or more.
    #[inline]
    pub(crate) fn mean(&self, formula: FormulaId, kind: usize, target: usize) -> f64 {
        self.entry(formula, kind, target).mean.max(0.0)
    }

    /// The mean of a formula that does not read the target.
    pub(crate) fn own_mean(&self, formula: FormulaId, kind: usize) -> f64 {
        self.mean(formula, kind, kind)
    }
}

impl Rules {
    #[inline]
    pub(crate) fn side(&self, army: usize) -> &Side {
        if self.sides.len() == 1 { &self.sides[0] } else { &self.sides[army] }
    }

    pub(crate) fn sides_differ(&self) -> bool {
        self.sides.len() > 1
    }

    pub(crate) fn kinds(&self) -> &[String] {
        &self.stats.kinds
    }

    #[inline]
    pub(crate) fn has_field(&self) -> bool {
        !matches!(self.space, Space::None)
    }

    /// The most units that an army has room for.
    pub(crate) fn max_units(&self) -> usize {
        match &self.space {
            Space::Map(map) => map.room().min(MAX_UNITS),
            Space::None | Space::Open => MAX_UNITS,
        }
    }

    /// The mean of a `[unit]` formula over both armies.
    pub(crate) fn unit_mean(&self, formula: FormulaId, kind: usize) -> f64 {
        self.side(0).own_mean(formula, kind).midpoint(self.side(1).own_mean(formula, kind))
    }

    /// A kind with no hit points, such as a spell in a sheet of cards, cannot take the field.
    pub(crate) fn can_stand(&self, kind: usize) -> bool {
        self.sides.iter().all(|side| side.own_mean(self.model.unit.hp, kind) > 0.0)
    }

    pub(crate) fn cost(&self, kind: usize) -> f64 {
        self.unit_mean(self.model.unit.cost, kind)
    }

    /// The mean damage a second of one weapon, misses included.
    pub(crate) fn damage_rate(&self, army: usize, arm: &Arm, kind: usize, target: usize) -> f64 {
        if !arm.attacks(target) {
            return 0.0;
        }
        let (side, weapon) = (self.side(army), &self.model.weapons[arm.weapon]);
        let mean = |formula| side.mean(formula, kind, target);
        mean(weapon.power) * mean(weapon.hit).min(1.0) * mean(weapon.strikes) / mean(weapon.reload).max(0.001)
    }

    /// The weapon that does the most damage a second, with that rate. Of equal ones it is the first by name.
    pub(crate) fn best_arm(&self, army: usize, kind: usize, target: usize) -> Option<(&Arm, f64)> {
        let arms = self.side(army).arms[kind].iter().filter(|arm| arm.attacks(target));
        let rated = arms.map(|arm| (arm, self.damage_rate(army, arm, kind, target)));
        rated.reduce(|best, next| if next.1 > best.1 { next } else { best })
    }

    /// Whether a kind can take hit points from another, on the side of either army.
    pub(crate) fn can_harm(&self, kind: usize, target: usize) -> bool {
        self.sides.iter().flat_map(|side| &side.arms[kind]).any(|arm| arm.uses[target] == Use::Harms)
    }
}

/// Seconds as whole milliseconds. The longest is far beyond any time limit, and two of them still fit 32 bits.
#[inline]
pub(crate) fn milliseconds(seconds: f64) -> u32 {
    const LONGEST_MS: u32 = 1_000_000_000;
    ((seconds * 1000.0 + 0.500_000_1) as u32).min(LONGEST_MS)
}

/// Damage or healing in thousandths of a hit point, rounded up, so that three hits of `100 / 3` kill.
#[inline]
pub(crate) fn thousandths_up(amount: f64) -> i64 {
    // What lies less than this above a whole thousandth is an error of arithmetic, as in `0.1 * 3`.
    const SNAP: f64 = 1e-6;
    let exact = amount.clamp(0.0, 2.0 * MAX_HP) * 1000.0;
    let whole = exact as i64;
    whole + i64::from(exact - whole as f64 > SNAP)
}

/// Hit points in thousandths, to the nearest.
#[inline]
pub(crate) fn thousandths(hp: f64) -> i64 {
    (hp.clamp(0.0, MAX_HP) * 1000.0 + 0.5) as i64
}

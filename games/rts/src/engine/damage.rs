//! What a hit does.

use crate::geometry::ONE;
use crate::rules::catalog::Kind;
use crate::rules::spec::{DamageType, Size, Weapon};

/// Hit points and shields, in 256ths of a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Health {
    pub hp: i32,
    pub shields: i32,
}

impl Health {
    pub fn full(kind: &Kind) -> Self {
        Self { hp: kind.hp, shields: kind.shields }
    }

    #[inline]
    pub fn total(self) -> i32 {
        self.hp + self.shields
    }

    /// After one attack on a `target`.
    #[inline]
    #[must_use]
    pub fn after_attack(self, weapon: &Weapon, target: &Kind) -> Self {
        self.after_hits(weapon, weapon.damage * ONE, target)
    }

    /// After an attack whose hits each have `damage`, in 256ths. Splash and bounces have less than the weapon's own.
    #[inline]
    #[must_use]
    pub(crate) fn after_hits(mut self, weapon: &Weapon, damage: i32, target: &Kind) -> Self {
        let scale = match (weapon.damage_type, target.size()) {
            (DamageType::Concussive, Size::Large) => 1,
            (DamageType::Concussive, Size::Medium) | (DamageType::Explosive, Size::Small) => 2,
            (DamageType::Explosive, Size::Medium) => 3,
            _ => 4,
        };
        for _ in 0..weapon.hits {
            let absorbed = if self.shields >= ONE { self.shields.min(damage) } else { 0 };
            let wound = (damage - absorbed - target.spec.armor as i32 * ONE).max(0) * scale / 4;
            self.shields -= absorbed;
            self.hp = (self.hp - if absorbed == 0 { wound.max(ONE / 2) } else { wound }).max(0);
        }
        self
    }

    /// The hit points that such an attack would take beyond those that are left.
    pub(crate) fn overkill(self, weapon: &Weapon, damage: i32, target: &Kind) -> i32 {
        let wound = i32::MAX - Self { hp: i32::MAX, ..self }.after_hits(weapon, damage, target).hp;
        (wound - self.hp).max(0)
    }
}

/// Lifetime damage (LTD): the damage per frame of the weapon that one kind would use on another. Like the original bot,
/// it ignores `hits`.
pub fn ltd(attacker: &Kind, target: &Kind) -> f64 {
    attacker.weapon_against(target).map_or(0.0, |weapon| f64::from(weapon.damage) / f64::from(weapon.cooldown))
}

/// [`ltd`] with every hit counted.
pub fn ltd_with_hits(attacker: &Kind, target: &Kind) -> f64 {
    ltd(attacker, target) * attacker.weapon_against(target).map_or(0.0, |weapon| f64::from(weapon.hits))
}

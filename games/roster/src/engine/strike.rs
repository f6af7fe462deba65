//! Attacks, and what their strikes do.

use std::cmp::Reverse;

use sandtable_core::hash::StateHasher;

use super::targeting::Choice;
use super::turn::{KITE_STOP_MS, WAIT_MS};
use super::unit::{NEVER, NOBODY};
use super::{Battle, Event, UnitId};
use crate::geometry::Reach;
use crate::rules::{Arm, MAX_STRIKES, Rules, SimpleStrike, Stance, milliseconds, thousandths_up};

/// What happens at a later time without any unit acting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Landing {
    /// `arm` is the weapon's index among the attacker's arms.
    Strike {
        by: UnitId,
        target: UnitId,
        arm: u8,
    },
    Tick {
        bearer: UnitId,
        effect: u8,
    },
}

impl Landing {
    pub(super) fn hash(self, hasher: &mut StateHasher) {
        match self {
            Self::Strike { by, target, arm } => hasher.number(by).number(target).number(arm),
            Self::Tick { bearer, effect } => hasher.number(-1).number(bearer).number(effect),
        };
    }
}

impl Battle {
    #[inline]
    pub(super) fn arms<'r>(&self, rules: &'r Rules, id: UnitId) -> &'r [Arm] {
        let unit = self.unit(id);
        &rules.side(unit.army()).arms[unit.kind()]
    }

    #[inline]
    pub(super) fn has_ammo(&self, rules: &Rules, id: UnitId, arm: &Arm) -> bool {
        !rules.model.has_ammo || self.ammo[ammo_index(rules, id, arm.weapon)] > 0
    }

    #[inline(always)]
    pub(super) fn attack(&mut self, rules: &Rules, id: UnitId, Choice { arm: slot, target }: Choice) {
        let arm = &self.arms(rules, id)[slot];
        self.note_change();
        self.start_reloading(rules, id, arm, target);
        // The plain engine never takes this shortcut, so the tests check it against the general way.
        match arm.simple_strikes.as_ref().filter(|_| self.index.is_some()) {
            Some(strikes) => {
                let SimpleStrike { chance, damage } = strikes[self.unit(target).kind()];
                if self.rolls_a_hit(id, target, chance) {
                    self.damage(rules, id, target, damage);
                }
            }
            None => self.make_strikes(rules, id, slot, target),
        }
        if rules.model.has_ammo && rules.model.weapons[arm.weapon].ammo.is_some() {
            self.spend_ammo(rules, id, arm);
        }
    }

    #[inline(never)]
    fn make_strikes(&mut self, rules: &Rules, id: UnitId, slot: usize, mut target: UnitId) {
        let arm = &self.arms(rules, id)[slot];
        let weapon = &rules.model.weapons[arm.weapon];
        for strike in 0..self.count_strikes(rules, id, arm, target) {
            if strike > 0 {
                let Some(next) = self.choose_target(rules, id, slot) else { break };
                target = next;
                let unit = self.unit_mut(id);
                unit.target = Some(target);
                unit.rests_on = if unit.rests_on == NOBODY { NOBODY } else { target };
            }
            let chance = self.amount(rules, weapon.hit, id, target);
            if self.rolls_a_hit(id, target, chance) {
                match milliseconds(self.amount(rules, weapon.delay, id, target)) {
                    0 => self.land_strike(rules, id, slot, target),
                    delay_ms => self.launch(delay_ms, Landing::Strike { by: id, target, arm: slot as u8 }),
                }
            }
        }
    }

    #[inline(always)]
    fn rolls_a_hit(&mut self, by: UnitId, target: UnitId, chance: f64) -> bool {
        let hits = self.happens(by, chance);
        if !hits {
            self.emit(Event::Missed { by, target });
        }
        hits
    }

    #[inline(always)]
    fn start_reloading(&mut self, rules: &Rules, id: UnitId, arm: &Arm, target: UnitId) {
        let factor = self.reload_factor(rules, id);
        let reload_ms = match arm.reload_ms {
            Some(reload_ms) if factor == 1.0 => reload_ms,
            _ => self.reload_ms(rules, id, arm, factor),
        };
        let loaded_at = self.now + reload_ms;
        let is_kiting = self.squad(id).stance == Stance::Kite && self.can_move(rules, id);
        let (now, unit) = (self.now, self.unit_mut(id));
        (unit.loaded_at, unit.wait_ms, unit.target) = (loaded_at, WAIT_MS, Some(target));
        if is_kiting {
            unit.still_until = now + KITE_STOP_MS;
            self.schedule(id, loaded_at.min(now + KITE_STOP_MS));
        } else {
            self.rest(id, target);
        }
    }

    #[inline(never)]
    fn reload_ms(&mut self, rules: &Rules, id: UnitId, arm: &Arm, factor: f64) -> u32 {
        milliseconds(factor * self.amount(rules, rules.model.weapons[arm.weapon].reload, id, id)).max(1)
    }

    /// 2.5 strikes are two, and half of the time a third, so that a result moves smoothly with the number.
    fn count_strikes(&mut self, rules: &Rules, id: UnitId, arm: &Arm, target: UnitId) -> u32 {
        let strikes = self.amount(rules, rules.model.weapons[arm.weapon].strikes, id, target).clamp(0.0, MAX_STRIKES);
        let whole = crate::formula::floor(strikes);
        whole as u32 + u32::from(self.happens(id, strikes - whole))
    }

    fn spend_ammo(&mut self, rules: &Rules, id: UnitId, arm: &Arm) {
        let left = &mut self.ammo[ammo_index(rules, id, arm.weapon)];
        *left -= 1;
        if *left == 0 {
            self.may_be_harmless = true;
            self.unit_mut(id).prey = self.prey_of(rules, id);
        }
    }

    pub(super) fn launch(&mut self, delay_ms: u32, landing: Landing) {
        self.note_change();
        self.landings.push(Reverse((self.now + delay_ms, self.changes, landing)));
    }

    pub(super) fn land(&mut self, rules: &Rules, landing: Landing) {
        self.note_change();
        match landing {
            Landing::Strike { by, target, arm } if self.unit(target).is_alive() => {
                self.land_strike(rules, by, arm.into(), target)
            }
            Landing::Strike { .. } => {}
            Landing::Tick { bearer, effect } => self.tick(rules, bearer, effect.into()),
        }
    }

    /// A strike that has hit reaches its target, and whoever stands in its splash.
    fn land_strike(&mut self, rules: &Rules, by: UnitId, slot: usize, target: UnitId) {
        let arm = &self.arms(rules, by)[slot];
        let radius = if rules.has_field() {
            self.amount(rules, rules.model.weapons[arm.weapon].splash, by, target)
        } else {
            0.0
        };
        self.hit(rules, by, arm, target);
        if radius <= 0.0 {
            return;
        }
        let (centre, army) = (self.unit(target).tile, self.unit(target).army());
        let armies = if rules.friendly_fire && !arm.heals { 0..2 } else { army..army + 1 };
        for army in armies {
            self.find_within(Self::everyone(army), centre, Reach::around(radius));
            for place in 0..self.found.len() {
                let other = self.found[place];
                if other != target
                    && other != by
                    && arm.suits(self.unit(other).kind())
                    && self.may_use(rules, by, arm, other)
                {
                    self.hit(rules, by, arm, other);
                }
            }
        }
    }

    fn hit(&mut self, rules: &Rules, by: UnitId, arm: &Arm, target: UnitId) {
        let weapon = &rules.model.weapons[arm.weapon];
        let amount = thousandths_up(self.amount(rules, weapon.power, by, target));
        let mut dealt = 0;
        if arm.heals {
            self.heal(rules, by, target, amount);
        } else {
            dealt = self.damage(rules, by, target, amount);
        }
        let drained = thousandths_up(self.amount_after_dealing(dealt, rules, weapon.drain, by, target));
        if drained > 0 && self.unit(by).is_alive() {
            self.heal(rules, by, by, drained);
        }
        for &(effect, chance) in &weapon.applies {
            let chance = self.amount(rules, chance, by, target);
            if self.happens(by, chance) && self.unit(target).is_alive() {
                self.afflict(rules, by, target, effect);
            }
        }
    }

    /// Returns the hit points that the target lost.
    #[inline(always)]
    fn damage(&mut self, rules: &Rules, by: UnitId, target: UnitId, amount: i64) -> i64 {
        self.emit(Event::Hit { by, target, amount });
        self.hurt(rules, target, amount)
    }

    /// Takes from the shield, and then from hit points. Returns the hit points lost.
    #[inline(always)]
    pub(super) fn hurt(&mut self, rules: &Rules, id: UnitId, amount: i64) -> i64 {
        if amount == 0 {
            return 0;
        }
        self.remember(rules, id);
        let (now, unit) = (self.now, self.unit_mut(id));
        unit.settle(now);
        let absorbed = amount.min(unit.shield);
        let lost = (amount - absorbed).min(unit.hp);
        (unit.shield, unit.hp) = (unit.shield - absorbed, unit.hp - lost);
        unit.shield_returns_at = now + unit.shield_delay_ms;
        if !unit.is_alive() {
            self.bury(rules, id);
        }
        lost
    }

    fn heal(&mut self, rules: &Rules, by: UnitId, target: UnitId, amount: i64) {
        self.remember(rules, target);
        let (now, unit) = (self.now, self.unit_mut(target));
        unit.settle(now);
        let amount = amount.min(unit.full_hp - unit.hp);
        unit.hp += amount;
        if amount > 0 {
            self.emit(Event::Healed { by, target, amount });
        }
    }

    /// Saves the state that formulas read through `now`, before the unit changes in this instant.
    #[inline]
    pub(super) fn remember(&mut self, rules: &Rules, id: UnitId) {
        if rules.model.reads_state {
            self.unit_mut(id).before = self.unit(id).snapshot(self.now);
        }
    }

    #[inline(never)]
    fn bury(&mut self, rules: &Rules, id: UnitId) {
        let unit = &self.units[usize::from(id)];
        let army = unit.army();
        self.living[army] -= 1;
        self.squads[usize::from(unit.squad)].living -= 1;
        self.may_be_harmless = true;
        if let Some(index) = &mut self.index {
            index.remove(id, unit);
        }
        self.set_due(id, NEVER);
        self.emit(Event::Died(id));
        if !rules.has_field() {
            return;
        }
        // Enemies that were waiting to strike it again are woken, so that they can walk on while they reload.
        let look_at = self.now + u32::from(WAIT_MS);
        for first in self.army(1 - army).step_by(u64::BITS as usize) {
            // They are gathered in a bit mask first, since a branch for each unit could not be predicted.
            let units = self.units[first.into()..self.army(1 - army).end.into()].iter().take(u64::BITS as usize);
            let mut waiting = units.rev().fold(0, |mask: u64, unit| mask << 1 | u64::from(unit.rests_on == id));
            while waiting != 0 {
                let enemy = first + waiting.trailing_zeros() as UnitId;
                waiting &= waiting - 1;
                if look_at < self.unit(enemy).due {
                    self.schedule(enemy, look_at);
                }
            }
        }
    }
}

pub(super) fn ammo_index(rules: &Rules, id: UnitId, weapon: usize) -> usize {
    usize::from(id) * rules.model.weapons.len() + weapon
}

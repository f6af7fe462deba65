//! Which weapon a unit uses, and on whom.

use sandtable_core::random::mix;

use super::search::GroupId;
use super::{Battle, UnitId};
use crate::geometry::Reach;
use crate::rules::{Arm, Preference, Rules, Stance};

#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    /// The weapon's index among the unit's arms.
    pub arm: usize,
    pub target: UnitId,
}

impl Battle {
    /// Of the weapons that have a target in range: one that heals, else the one with the most damage a second.
    #[inline]
    pub(super) fn choose_attack(&mut self, rules: &Rules, id: UnitId) -> Option<Choice> {
        let arms = self.arms(rules, id);
        if let [_] = arms {
            return self.choose_target(rules, id, 0).map(|target| Choice { arm: 0, target });
        }
        let mut best: Option<(Choice, f64)> = None;
        for (slot, arm) in arms.iter().enumerate() {
            let Some(target) = self.choose_target(rules, id, slot) else { continue };
            let unit = self.unit(id);
            let rate = match arm.heals {
                true => f64::INFINITY,
                false => rules.damage_rate(unit.army(), arm, unit.kind(), self.unit(target).kind()),
            };
            if best.is_none_or(|(_, best_rate)| rate > best_rate) {
                best = Some((Choice { arm: slot, target }, rate));
            }
        }
        best.map(|(choice, _)| choice)
    }

    /// The target of one weapon, if it has one in range.
    pub(super) fn choose_target(&mut self, rules: &Rules, id: UnitId, slot: usize) -> Option<UnitId> {
        let arm = &self.arms(rules, id)[slot];
        let group = self.squad(id).targets[slot].filter(|_| self.has_ammo(rules, id, arm))?;
        let unit = self.unit(id);
        let (from, present) = (unit.tile, unit.target);
        let mut preferences = &rules.tactics[unit.kind()].targeting[..];
        if matches!(preferences[0], Preference::Nearest) && !arm.heals && !arm.is_conditional {
            // With no field everyone is equally near, so the present target stays the best while it lives.
            let stays = |target: &UnitId| self.unit(*target).is_alive() && self.is_in(group, *target);
            if !rules.has_field() && preferences.len() == 1 && present.as_ref().is_some_and(stays) {
                return present;
            }
            self.find_nearest(group, from, arm.reach);
            preferences = &preferences[1..];
        } else {
            let reach = self.reach(rules, id, arm);
            self.find_usable(rules, id, arm, group, reach);
        }
        if arm.heals {
            let now = self.now;
            self.keep_best(|battle, ally| battle.unit(ally).hp_at(now) as f64 / battle.unit(ally).full_hp as f64);
        } else {
            self.narrow(rules, id, preferences);
        }
        self.break_tie(id)
    }

    /// A diver's first choice of target on the whole field.
    pub(super) fn choose_dive_target(&mut self, rules: &Rules, id: UnitId) -> Option<UnitId> {
        let unit = self.unit(id);
        let preferences = &rules.tactics[unit.kind()].targeting;
        self.find_within(unit.prey?, unit.tile, Reach::EVERYWHERE);
        self.narrow(rules, id, preferences);
        self.break_tie(id)
    }

    pub(super) fn reach(&mut self, rules: &Rules, id: UnitId, arm: &Arm) -> Reach {
        if !arm.is_conditional || !rules.has_field() {
            return arm.reach;
        }
        let weapon = &rules.model.weapons[arm.weapon];
        Reach::of_weapon(self.amount(rules, weapon.range, id, id), self.amount(rules, weapon.min_range, id, id))
    }

    /// Whether `when` allows it now, for a target whose kind it suits.
    pub(super) fn may_use(&mut self, rules: &Rules, id: UnitId, arm: &Arm, target: UnitId) -> bool {
        !arm.is_conditional || self.amount(rules, rules.model.weapons[arm.weapon].when, id, target) != 0.0
    }

    /// Finds the units within `reach` that the weapon can be used on now. For a healing weapon, those are wounded
    /// allies.
    pub(super) fn find_usable(&mut self, rules: &Rules, id: UnitId, arm: &Arm, group: GroupId, reach: Reach) {
        self.find_within(group, self.unit(id).tile, reach);
        if !arm.heals && !arm.is_conditional {
            return;
        }
        let mut found = std::mem::take(&mut self.found);
        found.retain(|&other| {
            let is_wounded = self.unit(other).hp_at(self.now) < self.unit(other).full_hp;
            (!arm.heals || (other != id && is_wounded)) && self.may_use(rules, id, arm, other)
        });
        self.found = found;
    }

    /// Narrows the units found by each preference in turn.
    #[inline(always)]
    fn narrow(&mut self, rules: &Rules, id: UnitId, preferences: &[Preference]) {
        for preference in preferences {
            if self.found.len() > 1 {
                self.prefer(rules, id, preference);
            }
        }
    }

    fn prefer(&mut self, rules: &Rules, id: UnitId, preference: &Preference) {
        let (now, from, own_kind) = (self.now, self.unit(id).tile, self.unit(id).kind());
        match preference {
            Preference::Kinds(preferred) => {
                self.keep_best(|battle, it| u8::from(!preferred[battle.unit(it).kind()]).into())
            }
            Preference::Nearest => self.keep_best(|battle, it| battle.unit(it).tile.distance_squared(from).into()),
            Preference::Weakest => self.keep_best(|battle, it| battle.unit(it).hp_at(now) as f64),
            Preference::Cheapest => self.keep_best(|battle, it| battle.unit(it).cost),
            Preference::Dearest => self.keep_best(|battle, it| -battle.unit(it).cost),
            Preference::Threat => self.keep_best(|battle, it| {
                let enemy = battle.unit(it);
                -rules.best_arm(enemy.army(), enemy.kind(), own_kind).map_or(0.0, |(_, rate)| rate)
                    / enemy.hp_at(now) as f64
            }),
            Preference::Random => {
                // A diver keeps one random order of targets, or it would turn round at every step.
                let is_diving = self.squad(id).stance == Stance::Dive && self.can_move(rules, id);
                let draw = if is_diving { self.unit(id).key } else { self.unit_mut(id).ties.next_u64() };
                self.keep_best(|battle, it| (mix(draw.wrapping_add(mix(battle.unit(it).key))) >> 11) as f64);
            }
        }
    }

    /// Keeps those of the units found that have the lowest score.
    #[inline]
    pub(super) fn keep_best(&mut self, score: impl Fn(&Self, UnitId) -> f64) {
        let (mut lowest, mut kept) = (f64::INFINITY, 0);
        for place in 0..self.found.len() {
            let candidate = self.found[place];
            let score = score(self, candidate);
            if score < lowest {
                (lowest, kept) = (score, 0);
            }
            if score == lowest {
                self.found[kept] = candidate;
                kept += 1;
            }
        }
        self.found.truncate(kept);
    }

    /// One of the units found: the present target if it is among them, else one that this unit draws.
    #[inline(always)]
    pub(super) fn break_tie(&mut self, id: UnitId) -> Option<UnitId> {
        let unit = &mut self.units[usize::from(id)];
        match self.found[..] {
            [] => None,
            [only] => Some(only),
            _ if unit.target.is_some_and(|target| self.found.contains(&target)) => unit.target,
            _ => Some(self.found[unit.ties.index(self.found.len())]),
        }
    }
}

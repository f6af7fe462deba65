//! What a unit does when it is due: it attacks, moves or waits.

use super::unit::NOBODY;
use super::{Battle, UnitId};
use crate::rules::{Rules, Stance};

/// How long a unit with nothing to do waits before it looks again.
pub(super) const WAIT_MS: u16 = 250;
/// While a unit stays blocked, its wait doubles up to this.
const LONGEST_WAIT_MS: u16 = 2000;
/// How long an attack keeps a kiter from moving.
pub(super) const KITE_STOP_MS: u32 = 500;

/// How an attempt to move turned out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Move {
    Made,
    Blocked,
    /// The unit is where it wants to be.
    Needless,
    /// An effect or its own attack holds it for now.
    Held,
}

impl Battle {
    #[inline(never)]
    pub(super) fn act(&mut self, rules: &Rules, id: UnitId) {
        if let Some(until) = self.stunned_until(rules, id) {
            return self.schedule(id, until);
        }
        let is_loaded = self.unit(id).loaded_at <= self.now;
        // A unit that was killed in this instant still makes its attack, and does nothing else.
        let is_alive = self.unit(id).is_alive();
        let stance = if is_alive && self.can_move(rules, id) { self.squad(id).stance } else { Stance::Hold };
        let choice = self.choose_attack(rules, id);
        let would_heal = choice.is_some_and(|choice| self.arms(rules, id)[choice.arm].heals);
        let has_moved = match stance {
            Stance::Kite if !is_loaded => self.kite(rules, id) == Move::Made,
            Stance::Dive if !would_heal => self.dive(rules, id) == Move::Made,
            _ => false,
        };
        match choice {
            _ if has_moved => {}
            Some(choice) if is_loaded => self.attack(rules, id, choice),
            _ if !is_alive => {}
            Some(choice) => {
                self.unit_mut(id).target = Some(choice.target);
                if stance == Stance::Kite { self.wait(id, WAIT_MS) } else { self.rest(id, choice.target) }
            }
            None if stance == Stance::Hold => self.stand(rules, id, Move::Needless),
            None => {
                let attempt = self.advance(rules, id);
                self.stand(rules, id, attempt);
            }
        }
    }

    #[inline]
    pub(super) fn can_move(&self, rules: &Rules, id: UnitId) -> bool {
        rules.has_field() && self.unit(id).speed > 0.0
    }

    /// Waits, unless the unit has moved. Once every living unit has found nothing to do, and nothing has changed in
    /// between, nothing ever will: that proves a stalemate.
    #[inline(always)]
    pub(super) fn stand(&mut self, rules: &Rules, id: UnitId, attempt: Move) {
        let wait_ms = match attempt {
            Move::Made => return,
            Move::Blocked => self.unit(id).wait_ms,
            Move::Needless | Move::Held => WAIT_MS,
        };
        self.wait(id, wait_ms);
        let may_yet_act = attempt == Move::Held
            || (self.arms(rules, id).iter().any(|arm| arm.is_conditional) && self.may_become_usable(rules, id));
        let (changes, unit) = (self.changes, self.unit_mut(id));
        unit.wait_ms = if attempt == Move::Blocked { (2 * wait_ms).min(LONGEST_WAIT_MS) } else { WAIT_MS };
        if !may_yet_act && unit.idle_at != changes {
            unit.idle_at = changes;
            self.idle += 1;
        }
    }

    /// Whether dice or the passing of time could let a weapon be used, with nobody moving.
    #[cold]
    fn may_become_usable(&mut self, rules: &Rules, id: UnitId) -> bool {
        let (army, kind, tile) = (self.unit(id).army(), self.unit(id).kind(), self.unit(id).tile);
        self.arms(rules, id).iter().enumerate().filter(|(_, arm)| arm.is_conditional).any(|(slot, arm)| {
            let Some(group) = self.squad(id).targets[slot] else { return false };
            let weapon = &rules.model.weapons[arm.weapon];
            let varies = |formula| rules.side(army).entry(formula, kind, kind).formula.is_some();
            self.find_within(group, tile, arm.reach);
            !self.found.is_empty() || varies(weapon.range) || varies(weapon.min_range)
        })
    }

    /// Looks again after this long, or when it is loaded if that is sooner.
    #[inline(always)]
    fn wait(&mut self, id: UnitId, wait_ms: u16) {
        let (loaded_at, later) = (self.unit(id).loaded_at, self.now + u32::from(wait_ms));
        self.schedule(id, if loaded_at > self.now { later.min(loaded_at) } else { later });
    }

    /// Does nothing until it is loaded, unless its target dies.
    #[inline(always)]
    pub(super) fn rest(&mut self, id: UnitId, target: UnitId) {
        self.schedule(id, self.unit(id).loaded_at);
        self.unit_mut(id).rests_on = target;
    }

    /// Sets a unit's next action, unless it is dead.
    #[inline(always)]
    pub(super) fn schedule(&mut self, id: UnitId, time: u32) {
        if self.unit(id).is_alive() {
            self.set_due(id, time);
        }
    }

    #[inline(always)]
    pub(super) fn set_due(&mut self, id: UnitId, time: u32) {
        let unit = self.unit_mut(id);
        (unit.due, unit.rests_on) = (time, NOBODY);
        if let Some(index) = &mut self.index {
            index.queue.set(id, time);
        }
    }
}

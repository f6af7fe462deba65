//! The tuned engine's main loop, compiled once for each instruction set.
//!
//! Most units have a *routine*: one weapon, the nearest target, and the stance `advance`. For them, [`Battle::act`]
//! comes down to the few lines of [`Battle::follow_routine`], with the searches inlined. The attacks and steps use the
//! same code as any other unit's. The plain engine has no such shortcut, and the tests check that both agree.

use fearless_simd::{Level, Simd, dispatch};

use super::search::GroupId;
use super::targeting::Choice;
use super::turn::Move;
use super::{Battle, UnitId};
use crate::rules::{Preference, Rules, Stance};

#[derive(Clone, Copy, Debug)]
pub(super) struct Routine {
    /// The enemies that its weapon suits.
    targets: GroupId,
    /// Its weapon's range, as a squared distance.
    reach: u16,
}

impl Battle {
    /// Notes which units have a routine. Only an order changes that.
    pub(super) fn find_routines(&mut self, rules: &Rules) {
        for squad in self.squads.iter().filter(|_| rules.has_field()) {
            let is_direct =
                squad.stance == Stance::Advance && rules.tactics[squad.kind].targeting == [Preference::Nearest];
            let routine = match (&rules.side(squad.army).arms[squad.kind][..], &squad.targets[..]) {
                ([arm], &[Some(targets)]) if is_direct && !arm.heals && !arm.is_conditional && arm.reach.min == 0 => {
                    rules.model.weapons[arm.weapon].ammo.is_none().then_some(Routine { targets, reach: arm.reach.max })
                }
                _ => None,
            };
            for unit in &mut self.units[squad.members.start.into()..squad.members.end.into()] {
                unit.routine = routine.filter(|_| unit.speed > 0.0);
            }
        }
    }

    pub(super) fn play_tuned(&mut self, level: Level, rules: &Rules, last_ms: u32) {
        dispatch!(level, simd => self.play_vectorized(simd, rules, last_ms));
    }

    #[inline(always)]
    fn play_vectorized<S: Simd>(&mut self, simd: S, rules: &Rules, last_ms: u32) {
        while self.begin_instant(rules, last_ms) {
            let mut id = self.take_due_with(simd);
            let (mut place, mut count) = (0, 1);
            // In most instants only one unit is due, and then no list is needed.
            if id.is_none() || self.next_instant() == self.now {
                self.due.clear();
                while let Some(due) = id {
                    self.due.push(due);
                    id = self.take_due_with(simd);
                }
                self.land_and_order(rules);
                (id, count) = (self.due.first().copied(), self.due.len());
            }
            self.actions += count as u64;
            while let Some(due) = id {
                if self.follow_routine(simd, rules, due).is_none() {
                    self.act(rules, due);
                }
                place += 1;
                id = (place < count).then(|| self.due[place]);
            }
            self.check_end(rules);
        }
    }

    /// Acts for a unit with a routine. It returns `None`, having changed nothing, if the unit needs the full rules.
    #[inline(always)]
    fn follow_routine<S: Simd>(&mut self, simd: S, rules: &Rules, id: UnitId) -> Option<()> {
        let unit = self.unit(id);
        let Routine { targets, reach } =
            unit.routine.filter(|_| unit.is_alive() && self.stunned_until(rules, id).is_none())?;
        let (from, is_loaded) = (unit.tile, unit.loaded_at <= self.now);
        // Nobody is nearer than the next tile, unless a flyer is overhead, and ties go to the present target.
        let is_nearest = |target: &UnitId| {
            let target = self.unit(*target);
            target.is_alive() & (target.tile.exact_distance_squared(from) == 1) & !self.has_flyers
        };
        let mut target = unit.target.filter(is_nearest);
        let mut distance = 1;
        if target.is_none() {
            distance = self.measure_with(simd, targets, from)?;
            if distance <= reach {
                target = Some(self.draw_nearest_with(simd, id, targets, distance));
            }
        }
        if let Some(target) = target {
            if is_loaded {
                self.attack(rules, id, Choice { arm: 0, target });
            } else {
                self.unit_mut(id).target = Some(target);
                self.rest(id, target);
            }
            return Some(());
        }
        let free = self.free_steps(rules, id);
        let mut attempt = Move::Blocked;
        if !free.is_empty() {
            let nearest = self.draw_nearest_with(simd, id, targets, distance);
            let steps = self.steps_toward_with(simd, id, free, targets, self.unit(nearest).tile);
            attempt = self.take_step(rules, id, steps);
        }
        self.stand(rules, id, attempt);
        Some(())
    }
}

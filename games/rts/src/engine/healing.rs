//! What units regain by themselves, and what healers give them.

use super::Battle;
use super::bodies::{AIR, GROUND};
use super::unit::{Task, Unit};
use crate::engine::order::UnitId;
use crate::geometry::ONE;
use crate::rules::spec::Trait;

/// A healer with less energy than this keeps up with its army, and seeks no patient.
const ENERGY_TO_SEEK: i32 = 10 * ONE;

impl Battle {
    pub(super) fn regenerate(&mut self) {
        let (rules, catalog) = (&self.battlefield.rules, &self.battlefield.catalog);
        let mut has_healers = false;
        for &id in &self.active {
            let unit = &mut self.units[id.index()];
            let (kind, regrows_to) = (&catalog[unit.kind], self.senses[usize::from(unit.kind.0)].regrows_to);
            let health = &mut unit.health;
            health.shields = kind.shields.min(health.shields + rules.shield_regeneration);
            health.hp = health.hp.max(regrows_to.min(health.hp + rules.hp_regeneration));
            unit.energy = kind.energy.min(unit.energy + rules.energy_regeneration);
            has_healers |= kind.is(Trait::Healer);
        }
        if has_healers {
            (0..self.active.len()).for_each(|index| self.heal(self.active[index]));
        }
    }

    /// If this is a healer, it heals the nearest wounded ally that no other has healed in this frame.
    fn heal(&mut self, id: UnitId) {
        let (healer, rules, catalog) = (&self.units[id.index()], &self.battlefield.rules, &self.battlefield.catalog);
        if !catalog[healer.kind].is(Trait::Healer) || matches!(healer.task, Task::Move(_)) {
            return;
        }
        let Some(patient) = self.patient(id, rules.heal_range, |ally| ally.care.received_at != self.frame) else {
            return;
        };
        let wound = catalog[self.units[patient.index()].kind].hp - self.units[patient.index()].health.hp;
        let (needed, affordable) = (rules.heal_rate.min(wound), healer.energy * 2);
        if !rules.unrestricted_healing {
            // A spent healer saves up for a whole treatment, and so leaves its patient to one that has the energy.
            if affordable < needed {
                return;
            }
            self.units[patient.index()].care.received_at = self.frame;
            self.units[id.index()].care.given_at = self.frame;
        }
        let healed = needed.min(affordable);
        self.units[patient.index()].health.hp += healed;
        self.units[id.index()].energy -= (healed + 1) / 2;
    }

    /// Has a healer stay with its patient, or walk to one that nobody treats and that it can reach. Returns whether it has any.
    pub(super) fn tend(&mut self, id: UnitId) -> bool {
        let (healer, rules) = (&self.units[id.index()], &self.battlefield.rules);
        if rules.heal_seek_range == 0 {
            return false;
        }
        let is_recent = |frame: u32| frame != 0 && frame + 1 == self.frame;
        if is_recent(healer.care.given_at) {
            return true;
        }
        if healer.energy < ENERGY_TO_SEEK {
            return false;
        }
        // The paths are only a cache, which is set aside so that the search can read the rest of the battle.
        let mut paths = std::mem::take(&mut self.paths);
        let flies = self.catalog()[healer.kind].is(Trait::Flyer);
        let patient = self.patient(id, rules.heal_seek_range, |ally| {
            !is_recent(ally.care.received_at)
                && (flies || paths.reaches(&self.ground, healer.body, ally.body, rules.heal_range))
        });
        self.paths = paths;
        let Some(patient) = patient else { return false };
        if healer.body.distance(self.units[patient.index()].body) > rules.heal_range {
            self.close_in(id, patient);
        }
        true
    }

    /// The nearest wounded ally within `range` that a healer can treat, and that `is_free`.
    fn patient(&self, id: UnitId, range: i32, mut is_free: impl FnMut(&Unit) -> bool) -> Option<UnitId> {
        let healer = &self.units[id.index()];
        let layers = if self.battlefield.rules.unrestricted_healing { GROUND | AIR } else { GROUND };
        self.bodies.least_in(healer.body.grown(range + 1), layers, |other, body| {
            let ally = &self.units[other.index()];
            let kind = &self.catalog()[ally.kind];
            let treatable = other != id && ally.team == healer.team && kind.is(Trait::Organic) && !kind.is_fixture();
            let distance = (treatable && ally.health.hp < kind.hp && is_free(ally)).then(|| healer.body.distance(body));
            distance.filter(|&distance| distance <= range)
        })
    }
}

//! Finding targets, firing, mines, healing and regeneration.

use sandtable_core::Events;

use super::Battle;
use super::bodies::{AIR, BAIT, GROUND, Quarry, Tags};
use super::unit::Task;
use crate::engine::order::UnitId;
use crate::geometry::{ONE, Rect};
use crate::rules::catalog::Kind;
use crate::rules::spec::Trait;

/// A unit that walks toward an enemy checks this often whether another has come nearer.
const RETHINK_FRAMES: u32 = 8;
const LONGEST_LOOK_GAP_FRAMES: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    pub attacker: UnitId,
    pub target: UnitId,
}

/// What the inner loops need to know of a kind.
#[derive(Clone, Copy, Debug)]
pub(super) struct Senses {
    /// The layers that it can hit.
    layers: Tags,
    /// Whether any of its weapons has a minimum range.
    has_min_range: bool,
    longest_range: i32,
    /// How far it engages: its sight, or its range where that is longer.
    reach: i32,
    /// Whether other ground units walk around it.
    pub(super) solid: bool,
    /// The most that its hit points can regenerate to.
    regrows_to: i32,
}

impl Senses {
    pub(super) fn of(kind: &Kind) -> Self {
        let weapons = || kind.weapons.iter().flatten();
        let longest_range = weapons().map(|weapon| weapon.range).max().unwrap_or(0);
        Self {
            layers: kind.weapons[0].map_or(0, |_| GROUND) | kind.weapons[1].map_or(0, |_| AIR),
            has_min_range: weapons().any(|weapon| weapon.min_range > 0),
            longest_range,
            reach: longest_range.max(kind.spec.sight as i32),
            solid: !(kind.is_fixture() || kind.is(Trait::Flyer) || kind.is(Trait::Mine)),
            regrows_to: if kind.is(Trait::RegeneratesHp) { kind.hp } else { 0 },
        }
    }
}

impl Battle {
    /// The nearest enemy that a unit can hit, however far and whatever the fog, with its distance.
    #[inline]
    pub(crate) fn nearest_foe(&self, id: UnitId) -> Option<(i32, UnitId)> {
        let unit = &self.units[id.index()];
        let senses = &self.senses[usize::from(unit.kind.0)];
        let search = |layers, min_range| self.bodies.nearest(unit.body, Quarry { team: unit.team, layers, min_range });
        if !senses.has_min_range {
            return search(senses.layers, 0);
        }
        let weapons = [GROUND, AIR].into_iter().zip(&self.battlefield.catalog[unit.kind].weapons);
        weapons.filter_map(|(layer, weapon)| search(layer, weapon.as_ref()?.min_range)).min()
    }

    /// Fights the nearest enemy in sight, if there is one.
    #[inline(always)]
    pub(super) fn engage(&mut self, id: UnitId) -> bool {
        let unit = &self.units[id.index()];
        let lost = unit.target.is_some_and(|target| !self.units[target.index()].is_foe_of(unit.team));
        if lost || self.frame >= unit.look_at || self.alarm + 1 >= self.frame {
            self.look(id);
        }
        let Some(target) = self.units[id.index()].target else { return false };
        if !self.strike(id, target) {
            let unit = &mut self.units[id.index()];
            unit.look_at = unit.look_at.min(self.frame + RETHINK_FRAMES);
            self.close_in(id, target);
        }
        true
    }

    /// Picks a target, and works out how many frames the unit can go without looking again and still miss no shot.
    #[inline(never)]
    fn look(&mut self, id: UnitId) {
        let unit = &self.units[id.index()];
        let (senses, kind) = (self.senses[usize::from(unit.kind.0)], &self.battlefield.catalog[unit.kind]);
        if senses.layers == 0 || !unit.is_finished() {
            self.units[id.index()].look_at = self.frame + LONGEST_LOOK_GAP_FRAMES;
            return;
        }
        let nearest = self.nearest_foe(id);
        let in_sight = |&(distance, foe): &(i32, UnitId)| {
            distance <= kind.spec.sight as i32 || (distance <= senses.reach && self.sees(unit.team, foe))
        };
        let target = nearest.filter(in_sight).map(|(_, foe)| foe);
        let frames_to_come_within = |limit: i32| match nearest {
            _ if senses.has_min_range => 0,
            // The margin covers the rounding of positions, and the step in the distance formula.
            Some((distance, _)) => {
                ((distance - distance / 32 - 6 - limit).max(0) * ONE) as u32
                    / (kind.speed + self.top_speed + ONE / 2) as u32
            }
            None => LONGEST_LOOK_GAP_FRAMES,
        };
        let look_at = match target {
            Some(_) => unit.ready_at.max(self.frame + frames_to_come_within(senses.longest_range)),
            None => self.frame + frames_to_come_within(senses.reach).min(LONGEST_LOOK_GAP_FRAMES),
        };
        let unit = &mut self.units[id.index()];
        (unit.target, unit.look_at) = (target, look_at);
    }

    /// Fires if it can. Returns whether the unit should stand still, which it should unless the target is out of range.
    #[inline(always)]
    fn strike(&mut self, id: UnitId, target: UnitId) -> bool {
        let (unit, foe) = (&self.units[id.index()], &self.units[target.index()]);
        let catalog = &self.battlefield.catalog;
        let Some(weapon) = catalog[unit.kind].weapon_against(&catalog[foe.kind]) else { return true };
        let distance = unit.body.distance(foe.body);
        if distance <= weapon.range && self.frame >= unit.ready_at && distance >= weapon.min_range {
            let unit = &mut self.units[id.index()];
            unit.ready_at = self.frame + weapon.cooldown;
            unit.look_at = unit.ready_at;
            self.shots.push(Shot { attacker: id, target });
        }
        distance <= weapon.range
    }

    /// Carries out an order to attack.
    pub(super) fn pursue(&mut self, id: UnitId, target: UnitId) {
        let team = self.units[id.index()].team;
        if !self.units[target.index()].is_foe_of(team) || !self.sees(team, target) {
            self.assign(id, Task::Idle);
            self.engage(id);
            return;
        }
        self.units[id.index()].target = Some(target);
        if !self.strike(id, target) {
            self.close_in(id, target);
        }
    }

    /// Plays one frame of a mine.
    pub(super) fn play_mine(&mut self, id: UnitId) {
        let (mine, rules) = (&self.units[id.index()], &self.battlefield.rules);
        match mine.task {
            Task::Arming { until } if self.frame >= until => self.assign(id, Task::Hidden),
            Task::Hidden => {
                let mut nearest = None;
                self.bodies.each_in(mine.body.grown(rules.mine_wake_range + 1), BAIT, |bait, body| {
                    let found = (mine.body.distance(body), bait);
                    if self.units[bait.index()].is_foe_of(mine.team) && nearest.is_none_or(|best| found < best) {
                        nearest = Some(found);
                    }
                });
                if let Some((_, bait)) = nearest {
                    self.assign(id, Task::Chase(bait));
                    self.play_mine(id);
                }
            }
            Task::Chase(target) => {
                let bait = &self.units[target.index()];
                let distance = mine.body.distance(bait.body);
                if !bait.present || distance > rules.mine_chase_range {
                    self.assign(id, Task::Hidden);
                } else if distance > rules.mine_blast_range {
                    self.close_in(id, target);
                } else if self.frame >= mine.ready_at {
                    let cooldown = self.battlefield.catalog[mine.kind].weapons[0].map_or(0, |weapon| weapon.cooldown);
                    self.units[id.index()].ready_at = self.frame + cooldown;
                    self.shots.push(Shot { attacker: id, target });
                }
            }
            _ => {}
        }
    }

    pub(super) fn land_shots(&mut self, events: &mut Events) {
        for index in 0..self.shots.len() {
            let shot = self.shots[index];
            let (attacker, target) = (&self.units[shot.attacker.index()], &self.units[shot.target.index()]);
            let (kind, target_kind) =
                (&self.battlefield.catalog[attacker.kind], &self.battlefield.catalog[target.kind]);
            let mut splashed = Vec::new();
            if let Some(radii) = kind.weapon_against(target_kind).and_then(|weapon| weapon.splash) {
                let centre = Rect::from(if kind.is(Trait::Suicide) { attacker.at() } else { target.at() });
                let layer = if target_kind.is(Trait::Flyer) { AIR } else { GROUND };
                self.bodies.each_in(centre.grown(radii[2] + 1), layer, |id, body| {
                    let rings = if self.units[id.index()].is_hidden() { &radii[..1] } else { &radii[..] };
                    let ring = rings.iter().position(|&radius| centre.distance(body) <= radius);
                    splashed
                        .extend(ring.filter(|_| id != shot.target && id != shot.attacker).map(|ring| (id, 4 >> ring)));
                });
                splashed.sort_unstable();
            }
            if kind.is(Trait::Suicide) {
                self.dying.push(shot.attacker);
            }
            events.emit("attacked", Some(shot.attacker.0), || {
                format!("{} attacks {}", self.title(shot.attacker), self.title(shot.target))
            });
            self.hurt(shot.attacker, shot.target, 4, events);
            splashed.into_iter().for_each(|(id, quarters)| self.hurt(shot.attacker, id, quarters, events));
        }
    }

    #[inline]
    fn hurt(&mut self, attacker: UnitId, id: UnitId, quarters: i32, events: &mut Events) {
        let catalog = &self.battlefield.catalog;
        let kind = &catalog[self.units[id.index()].kind];
        let Some(weapon) = catalog[self.units[attacker.index()].kind].weapon_against(kind) else { return };
        let before = self.units[id.index()].health;
        let after = before.after_attack(weapon, quarters, kind);
        self.units[id.index()].health = after;
        let team = self.units[attacker.index()].team;
        if self.units[id.index()].team == team {
            self.sides[usize::from(team)].waste.friendly += i64::from(before.total() - after.total());
        } else if after.hp == 0 {
            self.sides[usize::from(team)].waste.overkill += i64::from(before.overkill(weapon, quarters, kind));
        }
        if after.hp == 0 {
            self.dying.push(id);
        }
        let lost = || (f64::from(before.total() - after.total()) / f64::from(ONE) * 100.0).round() / 100.0;
        events
            .emit("damaged", Some(id.0), || format!("{} loses {} to {}", self.title(id), lost(), self.title(attacker)));
    }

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

    /// If this is a healer, it heals the nearest wounded ally.
    fn heal(&mut self, id: UnitId) {
        let (healer, rules, catalog) = (&self.units[id.index()], &self.battlefield.rules, &self.battlefield.catalog);
        if !catalog[healer.kind].is(Trait::Healer) || matches!(healer.task, Task::Move(_)) {
            return;
        }
        let mut nearest = None;
        self.bodies.each_in(healer.body.grown(rules.heal_range + 1), GROUND | AIR, |other, body| {
            let (ally, found) = (&self.units[other.index()], (healer.body.distance(body), other));
            let kind = &catalog[ally.kind];
            let treatable = other != id && ally.team == healer.team && kind.is(Trait::Organic) && !kind.is_fixture();
            if treatable
                && ally.health.hp < kind.hp
                && found.0 <= rules.heal_range
                && nearest.is_none_or(|best| found < best)
            {
                nearest = Some(found);
            }
        });
        let Some((_, patient)) = nearest else { return };
        let wound = catalog[self.units[patient.index()].kind].hp - self.units[patient.index()].health.hp;
        let healed = rules.heal_rate.min(wound).min(healer.energy * 2);
        self.units[patient.index()].health.hp += healed;
        self.units[id.index()].energy -= (healed + 1) / 2;
    }
}

//! Finding targets, firing and mines.

use super::Battle;
use super::bodies::{AIR, BAIT, GROUND, Quarry, Tags};
use super::unit::{Task, Unit};
use crate::engine::order::UnitId;
use crate::geometry::ONE;
use crate::rules::catalog::Kind;
use crate::rules::spec::Trait;

/// A unit that walks toward an enemy checks this often whether another has come nearer.
const RETHINK_FRAMES: u32 = 8;
const LONGEST_LOOK_GAP_FRAMES: u32 = 64;
/// An enemy within this many pixels may be in a unit's way.
const ARMS_LENGTH: i32 = 15;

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
    pub(super) regrows_to: i32,
    heals: bool,
    /// Its rank as a target, for an attacker on the ground and for one in the air.
    ranks: [u8; 2],
    flies: bool,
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
            heals: kind.is(Trait::Healer),
            ranks: kind.weapons.map(|weapon| rank(kind, weapon.is_some())),
            flies: kind.is(Trait::Flyer),
        }
    }
}

/// Brood War's order of targets, from 0 for the first. Rank 1 is left for a threat that is unfinished.
fn rank(kind: &Kind, can_hit_back: bool) -> u8 {
    match () {
        () if can_hit_back && !kind.is(Trait::Worker) => 0,
        () if kind.is_armed() || kind.is(Trait::Worker) => 2,
        () if kind.speed > 0 => 3,
        () if kind.is(Trait::Building) => 4,
        () => 5,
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

    /// Fights an enemy in sight, or else tends the wounded. Returns whether there is either to do.
    #[inline(always)]
    pub(super) fn engage(&mut self, id: UnitId) -> bool {
        let unit = &self.units[id.index()];
        let lost = unit.target.is_some_and(|target| !self.units[target.index()].is_foe_of(unit.team));
        if lost || self.frame >= unit.look_at || self.alarm + 1 >= self.frame {
            self.look(id);
        }
        let unit = &self.units[id.index()];
        let Some(target) = unit.target else { return self.senses[usize::from(unit.kind.0)].heals && self.tend(id) };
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
        let mut target = nearest.filter(|&(distance, foe)| self.notices(unit, foe, distance)).map(|(_, foe)| foe);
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
        if let Some((distance, foe)) = nearest.filter(|_| target.is_some() && self.battlefield.rules.target_priority)
            && let rank @ 1.. = self.rank_for(unit, foe)
        {
            target = self.foe_ranked_before(id, rank, !self.is_held_up(unit, foe, distance)).or(target);
        }
        let unit = &mut self.units[id.index()];
        (unit.target, unit.look_at) = (target, look_at);
    }

    /// Whether an enemy is within a unit's sight, or within its range and seen by its side.
    #[inline]
    fn notices(&self, unit: &Unit, foe: UnitId, distance: i32) -> bool {
        distance <= self.catalog()[unit.kind].spec.sight as i32
            || (distance <= self.senses[usize::from(unit.kind.0)].reach && self.sees(unit.team, foe))
    }

    #[inline]
    fn rank_for(&self, attacker: &Unit, foe: UnitId) -> u8 {
        let (foe, flies) = (&self.units[foe.index()], self.senses[usize::from(attacker.kind.0)].flies);
        self.senses[usize::from(foe.kind.0)].ranks[usize::from(flies)] + u8::from(!foe.is_finished())
    }

    /// Whether a unit stays to fight the enemy beside it, which is armed or has barred its way, rather than walk on.
    fn is_held_up(&self, unit: &Unit, foe: UnitId, distance: i32) -> bool {
        let [kind, foe_kind] = [unit.kind, self.units[foe.index()].kind];
        let [is_solid, is_foe_solid] = [kind, foe_kind].map(|kind| self.senses[usize::from(kind.0)].solid);
        distance <= ARMS_LENGTH
            && is_solid
            && is_foe_solid
            && (unit.is_hemmed_in() || self.catalog()[foe_kind].weapon_against(&self.catalog()[kind]).is_some())
    }

    /// The best target of a rank before `rank`, of those that a unit notices and has in range. If it `may_walk`, also of
    /// those that it can get within range of.
    #[inline(never)]
    fn foe_ranked_before(&mut self, id: UnitId, rank: u8, may_walk: bool) -> Option<UnitId> {
        // The paths are only a cache, which is set aside so that the search can read the rest of the battle.
        let mut paths = std::mem::take(&mut self.paths);
        let unit = &self.units[id.index()];
        let (senses, kind) = (&self.senses[usize::from(unit.kind.0)], &self.catalog()[unit.kind]);
        let best = self.bodies.least_in(unit.body.grown(senses.reach + 1), senses.layers, |foe, body| {
            let its_rank = self.rank_for(unit, foe);
            if its_rank >= rank || !self.units[foe.index()].is_foe_of(unit.team) {
                return None;
            }
            let weapon = kind.weapon_against(&self.catalog()[self.units[foe.index()].kind])?;
            let distance = unit.body.distance(body);
            let mut can_get_there =
                || kind.speed > 0 && (senses.flies || paths.reaches(&self.ground, unit.body, body, weapon.range));
            let counts = distance >= weapon.min_range && self.notices(unit, foe, distance);
            (counts && (distance <= weapon.range || (may_walk && can_get_there()))).then_some((its_rank, distance))
        });
        self.paths = paths;
        best
    }

    /// Fires if it can. Returns whether the unit should stand still, which it should unless the target is out of range.
    #[inline(always)]
    fn strike(&mut self, id: UnitId, target: UnitId) -> bool {
        let (unit, foe) = (&self.units[id.index()], &self.units[target.index()]);
        let catalog = &self.battlefield.catalog;
        let kind = &catalog[unit.kind];
        let Some(weapon) = kind.weapon_against(&catalog[foe.kind]) else { return true };
        let distance = unit.body.distance(foe.body);
        // By the rules, a unit that is reloading starts to aim only once the time left is that of an about-turn.
        if distance <= weapon.range
            && self.frame + kind.agility.about_turn_frames >= unit.ready_at
            && distance >= weapon.min_range
        {
            let offset = foe.at() - unit.at();
            let unit = &mut self.units[id.index()];
            if unit.motion.aim(offset, &kind.agility) && self.frame >= unit.ready_at {
                unit.motion.fire(self.frame, &kind.agility);
                unit.ready_at = self.frame + weapon.cooldown;
                unit.look_at = unit.ready_at;
                self.shots.push(Shot { attacker: id, target });
            }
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
                let nearest = self.bodies.least_in(mine.body.grown(rules.mine_wake_range + 1), BAIT, |bait, body| {
                    self.units[bait.index()].is_foe_of(mine.team).then(|| mine.body.distance(body))
                });
                if let Some(bait) = nearest {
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
}

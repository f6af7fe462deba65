//! Where a unit steps, by its stance.

use super::search::{Goal, GroupId};
use super::turn::{Move, WAIT_MS};
use super::{Battle, UnitId};
use crate::geometry::{ADJACENT, FAR, Reach, Steps, Tile};
use crate::rules::{Rules, milliseconds};

/// A unit that can hurt nobody keeps within this squared distance of a fighter, which is about two tiles.
const FOLLOWING: u16 = 5;

/// The time of a straight step and of a diagonal one.
pub(super) fn step_times(speed: f64) -> [u32; 2] {
    [1.0, 1.414].map(|length| milliseconds(length / speed).max(1))
}

impl Battle {
    /// Walks toward the nearest enemy that it can hurt, for a unit with no target in range.
    pub(super) fn advance(&mut self, rules: &Rules, id: UnitId) -> Move {
        let (from, prey) = (self.unit(id).tile, self.unit(id).prey);
        let Some(prey) = prey else { return self.support(rules, id) };
        self.find_nearest(prey, from, Reach::EVERYWHERE);
        if !self.found.is_empty() && self.free_steps(rules, id).is_empty() {
            return Move::Blocked;
        }
        let Some(nearest) = self.break_tie(id) else { return self.support(rules, id) };
        let (enemy, kind) = (self.unit(nearest).tile, self.unit(nearest).kind());
        let distance = from.distance_squared(enemy);
        for arm in self.arms(rules, id) {
            if arm.attacks(kind) && self.has_ammo(rules, id, arm) && distance < self.reach(rules, id, arm).min {
                return self.back_off(rules, id, enemy, FAR);
            }
        }
        self.walk(rules, id, Goal::Group(prey), enemy)
    }

    /// Steps away from the nearest enemy that it outranges, but not so far that it could no longer hit that enemy.
    pub(super) fn kite(&mut self, rules: &Rules, id: UnitId) -> Move {
        let Some(chaser) = self.outranged_by(rules, id).and_then(|group| self.nearest(id, group, 0)) else {
            return Move::Needless;
        };
        let (unit, chaser) = (self.unit(id), self.unit(chaser));
        let reach = longest_reach(rules, unit.army(), unit.kind(), chaser.kind());
        self.back_off(rules, id, chaser.tile, reach.unwrap_or(0))
    }

    /// Walks toward its first choice of target on the whole field, unless that is in range.
    pub(super) fn dive(&mut self, rules: &Rules, id: UnitId) -> Move {
        let Some(quarry) = self.choose_dive_target(rules, id) else { return Move::Needless };
        let (to, kind) = (self.unit(quarry).tile, self.unit(quarry).kind());
        let distance = self.unit(id).tile.distance_squared(to);
        for arm in self.arms(rules, id) {
            if arm.attacks(kind) && self.has_ammo(rules, id, arm) && distance <= self.reach(rules, id, arm).max {
                return Move::Needless;
            }
        }
        let attempt = self.walk(rules, id, Goal::Unit(quarry), to);
        if attempt == Move::Made {
            self.unit_mut(id).target = Some(quarry);
        }
        attempt
    }

    /// A unit that can hurt nobody walks to a wounded ally that it can heal. Otherwise it follows the nearest of its
    /// army's fighters, and gives way if it stands nearer to the enemy than that fighter does.
    fn support(&mut self, rules: &Rules, id: UnitId) -> Move {
        if let Some(patient) = self.nearest_patient(rules, id) {
            return self.walk(rules, id, Goal::Unit(patient), self.unit(patient).tile);
        }
        let (from, army) = (self.unit(id).tile, self.unit(id).army());
        let leader = self.fighters[army].and_then(|fighters| self.nearest(id, fighters, 1));
        let Some((leader, enemy)) = leader.zip(self.nearest(id, Self::everyone(1 - army), 0)) else {
            return Move::Needless;
        };
        let (behind, enemy) = (self.unit(leader).tile, self.unit(enemy).tile);
        if from.distance_squared(behind) > FOLLOWING {
            return self.walk(rules, id, Goal::Unit(leader), behind);
        } else if from.distance_squared(enemy) >= behind.distance_squared(enemy) {
            return Move::Needless;
        }
        let steps =
            self.free_steps(rules, id).filter(|&step| from.after(step).distance_squared(behind) <= FOLLOWING).collect();
        self.step_away(rules, id, steps, enemy)
    }

    fn nearest_patient(&mut self, rules: &Rules, id: UnitId) -> Option<UnitId> {
        let mut arms = self.arms(rules, id).iter().enumerate();
        let (slot, arm) = arms.find(|(_, arm)| arm.heals && self.has_ammo(rules, id, arm))?;
        let from = self.unit(id).tile;
        self.find_usable(rules, id, arm, self.squad(id).targets[slot]?, Reach::EVERYWHERE);
        self.keep_best(|battle, ally| battle.unit(ally).tile.distance_squared(from).into());
        self.break_tie(id)
    }

    #[inline]
    fn nearest(&mut self, id: UnitId, group: GroupId, min: u16) -> Option<UnitId> {
        self.find_nearest(group, self.unit(id).tile, Reach { min, max: FAR });
        self.break_tie(id)
    }

    /// Takes the first step of a shortest way to the goal. If there is no way, it takes a step toward `heading`. Of
    /// several such steps it takes the one that ends nearest to `heading`.
    fn walk(&mut self, rules: &Rules, id: UnitId, goal: Goal, heading: Tile) -> Move {
        let from = self.unit(id).tile;
        if from.distance_squared(heading) <= ADJACENT {
            return Move::Needless;
        }
        let free = self.free_steps(rules, id);
        if free.is_empty() {
            return Move::Blocked;
        }
        let shortest = self.shortest_steps(rules, id, free, goal);
        let (best, change) = if shortest.is_empty() { free } else { shortest }.best_toward(from, heading, 1);
        self.take_step(rules, id, if shortest.is_empty() && change >= 0 { Steps::NONE } else { best })
    }

    /// Steps away from `threat`, to no more than the squared distance `limit`.
    fn back_off(&mut self, rules: &Rules, id: UnitId, threat: Tile, limit: u16) -> Move {
        let from = self.unit(id).tile;
        let steps =
            self.free_steps(rules, id).filter(|&step| from.after(step).distance_squared(threat) <= limit).collect();
        self.step_away(rules, id, steps, threat)
    }

    fn step_away(&mut self, rules: &Rules, id: UnitId, steps: Steps, threat: Tile) -> Move {
        let (best, change) = steps.best_toward(self.unit(id).tile, threat, -1);
        self.take_step(rules, id, if change < 0 { best } else { Steps::NONE })
    }

    /// Takes one of some equally good steps at random, if there are any.
    #[inline(always)]
    pub(super) fn take_step(&mut self, rules: &Rules, id: UnitId, mut steps: Steps) -> Move {
        if steps.is_empty() {
            return Move::Blocked;
        }
        let factor = self.speed_factor(rules, id);
        if factor == 0.0 || self.now < self.unit(id).still_until {
            return Move::Held;
        }
        self.note_change();
        self.remember(rules, id);
        let unit = &mut self.units[usize::from(id)];
        if !steps.0.is_power_of_two() {
            steps = steps.nth(unit.ties.index(steps.count())).into_iter().collect();
        }
        let step = steps.next().expect("there is a step to take");
        let times = if factor == 1.0 { unit.step_ms } else { step_times(unit.speed * factor) };
        let to = unit.tile.after(step);
        if let Some(index) = &mut self.index {
            index.shift(id, unit, to);
        }
        (unit.tile, unit.wait_ms) = (to, WAIT_MS);
        self.set_due(id, self.now + times[usize::from(step.is_diagonal())]);
        Move::Made
    }

    fn outranged_by(&mut self, rules: &Rules, id: UnitId) -> Option<GroupId> {
        if let Some(known) = self.squad(id).outranged {
            return known;
        }
        let (army, kind, squad) = (self.unit(id).army(), self.unit(id).kind(), self.unit(id).squad);
        let group = self.group_of(1 - army, |enemy| {
            let theirs = longest_reach(rules, 1 - army, enemy.kind, kind);
            theirs.is_some() && theirs < longest_reach(rules, army, kind, enemy.kind)
        });
        *self.squads[usize::from(squad)].outranged.insert(group)
    }
}

/// The farthest squared distance from which one kind can attack another.
fn longest_reach(rules: &Rules, army: usize, kind: usize, target: usize) -> Option<u16> {
    rules.side(army).arms[kind].iter().filter(|arm| arm.attacks(target)).map(|arm| arm.reach.max).max()
}

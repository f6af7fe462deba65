//! Whom to attack.

use std::cmp::Reverse;

use super::scene::{Roster, Scene};
use super::world::{Activity, Seen};
use crate::geometry::Point;
use crate::rules::catalog::{Catalog, Kind, KindId};
use crate::rules::spec::{Trait, Weapon};

/// A unit within this many pixels of our start location is near home.
const NEAR_HOME: i32 = 1120;

/// The priority table. The first row that fits counts.
pub fn priority(catalog: &Catalog, roster: &Roster, home: Point, attacker: KindId, target: &Seen) -> u32 {
    let (ours, theirs) = (&catalog[attacker], &catalog[target.kind]);
    let is = |kind: Option<KindId>| kind == Some(target.kind);
    let is_scourge = roster.scourge == Some(attacker);
    let near_home = || target.body.distance(home.into()) < NEAR_HOME;
    match () {
        () if is_scourge && is(roster.carrier) => 100,
        () if is_scourge && is(roster.corsair) => 90,
        () if is(roster.larva) || is(roster.egg) => 0,
        () if is(roster.carrier) && ours.is(Trait::Flyer) => 101,
        () if theirs.is(Trait::Worker) && matches!(target.activity, Activity::Constructing(_)) && near_home() => 100,
        () if theirs.is(Trait::Building) && near_home() => 90,
        () if is(roster.bunker) || theirs.is(Trait::Worker) || theirs.weapon_against(ours).is_some() => 11,
        () if is(roster.spawning_pool) || is(roster.pylon) => 5,
        () if theirs.spec.gas > 0 => 4,
        () if theirs.spec.minerals > 0 => 3,
        () => 1,
    }
}

impl<'a> Scene<'a> {
    pub(super) fn priority(&self, unit: &Seen, target: &Seen) -> u32 {
        priority(self.catalog, self.roster, self.home, unit.kind, target)
    }

    /// The finished enemy of the highest priority, and then the nearest, even if it is far away or cannot be hit.
    pub(super) fn classic_target(&self, unit: &Seen) -> Option<&'a Seen> {
        let finished = self.enemies.iter().filter(|enemy| enemy.finished);
        finished.min_by_key(|enemy| (Reverse(self.priority(unit, enemy)), unit.body.distance(enemy.body)))
    }

    /// Of the enemies in range, the highest priority, then the most harm for its health. With none in range, the
    /// nearest that the unit can hit. But what can neither move nor hit back waits until no armed enemy is at hand.
    pub(super) fn improved_target(&self, unit: &Seen) -> Option<&'a Seen> {
        let (kind, best) = (self.kind(unit), self.best_target(unit, self.enemies.iter())?);
        if self.kind(best).speed > 0 || self.kind(best).weapon_against(kind).is_some() {
            return Some(best);
        }
        let is_at_hand = |enemy: &&Seen| {
            let (their, distance) = (self.kind(enemy), unit.body.distance(enemy.body));
            let is_in_range = kind.weapon_against(their).is_some_and(|ours| distance <= ours.range);
            let is_a_match = |theirs: &Weapon| is_in_range || (kind.speed > 0 && distance <= theirs.range);
            enemy.finished && their.weapon_against(kind).is_some_and(is_a_match)
        };
        self.best_target(unit, self.enemies.iter().filter(is_at_hand)).or(Some(best))
    }

    #[inline]
    fn best_target(&self, unit: &Seen, enemies: impl Iterator<Item = &'a Seen>) -> Option<&'a Seen> {
        let kind = self.kind(unit);
        let ranked = enemies.filter_map(|enemy| {
            let weapon = kind.weapon_against(self.kind(enemy))?;
            let distance = unit.body.distance(enemy.body);
            let merit = (distance <= weapon.range)
                .then(|| (self.priority(unit, enemy), threat_per_health(self.kind(enemy), enemy, kind)));
            (distance >= weapon.min_range).then_some(((Reverse(merit), distance), enemy))
        });
        ranked.min_by_key(|&(rank, _)| rank).map(|(_, enemy)| enemy)
    }
}

/// An enemy's damage per frame for each point of health that it has left, in fixed point.
fn threat_per_health(kind: &Kind, enemy: &Seen, victim: &Kind) -> i64 {
    kind.weapon_against(victim).map_or(0, |weapon| {
        (i64::from(weapon.damage * weapon.hits) << 40)
            / (i64::from(weapon.cooldown) * i64::from(enemy.health.total().max(1)))
    })
}

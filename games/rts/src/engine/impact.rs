//! Where the shots of a frame land: on their targets, and by splash or bounces on those nearby.

use sandtable_core::Events;

use super::Battle;
use super::bodies::{AIR, GROUND};
use super::combat::Shot;
use crate::engine::order::UnitId;
use crate::geometry::{ONE, Rect};
use crate::rules::spec::{SplashType, Trait, Weapon};

/// A shot bounces to an enemy within this many pixels, on both axes, of the centre of the last one.
const BOUNCE_RANGE: i32 = 96;
/// Each bounce divides the damage by this.
const BOUNCE_FALLOFF: i32 = 3;

/// A victim, and the damage of each hit on it in 256ths.
type Blow = (UnitId, i32);

impl Battle {
    pub(super) fn land_shots(&mut self, events: &mut Events) {
        for index in 0..self.shots.len() {
            let shot = self.shots[index];
            let [kind, target_kind] =
                [shot.attacker, shot.target].map(|id| &self.battlefield.catalog[self.units[id.index()].kind]);
            let weapon = kind.weapon_against(target_kind).copied();
            if kind.is(Trait::Suicide) {
                self.dying.push(shot.attacker);
            }
            events.emit("attacked", Some(shot.attacker.0), || {
                format!("{} attacks {}", self.title(shot.attacker), self.title(shot.target))
            });
            // A mine goes off even if it has no weapon for what tripped it.
            let Some(weapon) = weapon else { continue };
            self.hurt(shot.attacker, &weapon, (shot.target, weapon.damage * ONE), events);
            if weapon.splash.is_some() || weapon.bounces > 0 {
                for blow in [self.splash(shot, &weapon), self.bounces(shot, &weapon)].concat() {
                    self.hurt(shot.attacker, &weapon, blow, events);
                }
            }
        }
    }

    fn splash(&self, shot: Shot, weapon: &Weapon) -> Vec<Blow> {
        let Some(radii) = weapon.splash else { return Vec::new() };
        let (attacker, target) = (&self.units[shot.attacker.index()], &self.units[shot.target.index()]);
        let centre = Rect::from(if self.catalog()[attacker.kind].is(Trait::Suicide) { attacker } else { target }.at());
        let layer = if self.catalog()[target.kind].is(Trait::Flyer) { AIR } else { GROUND };
        let mut blows = Vec::new();
        self.bodies.each_in(centre.grown(radii[2] + 1), layer, |id, body| {
            let unit = &self.units[id.index()];
            let rings = if unit.is_hidden() { &radii[..1] } else { &radii[..] };
            let ring = rings.iter().position(|&radius| centre.distance(body) <= radius);
            let halvings = match weapon.splash_type {
                _ if id == shot.target || id == shot.attacker => None,
                SplashType::Radial => ring,
                SplashType::Air => ring.filter(|_| unit.team != attacker.team).map(|ring| ring.max(1)),
            };
            blows.extend(halvings.map(|halvings| (id, (weapon.damage * ONE) >> halvings)));
        });
        blows.sort_unstable();
        blows
    }

    fn bounces(&self, shot: Shot, weapon: &Weapon) -> Vec<Blow> {
        let attacker = &self.units[shot.attacker.index()];
        let weapons = [GROUND, AIR].into_iter().zip(self.catalog()[attacker.kind].weapons);
        let layers = weapons.filter(|(_, it)| it.is_some_and(|it| it.bounces > 0)).fold(0, |all, (one, _)| all | one);
        let mut blows: Vec<Blow> = Vec::new();
        for _ in 0..weapon.bounces {
            let (last, damage) = blows.last().copied().unwrap_or((shot.target, weapon.damage * ONE));
            let from = Rect::from(self.units[last.index()].at());
            let is_new = |id| id != shot.target && blows.iter().all(|&(struck, _)| struck != id);
            let next = self.bodies.least_in(from.grown(BOUNCE_RANGE), layers, |id, body| {
                (self.units[id.index()].is_foe_of(attacker.team) && is_new(id)).then(|| from.distance(body))
            });
            let Some(next) = next else { break };
            blows.push((next, damage / BOUNCE_FALLOFF));
        }
        blows
    }

    #[inline]
    fn hurt(&mut self, attacker: UnitId, weapon: &Weapon, (id, damage): Blow, events: &mut Events) {
        let kind = &self.battlefield.catalog[self.units[id.index()].kind];
        let before = self.units[id.index()].health;
        let after = before.after_hits(weapon, damage, kind);
        self.units[id.index()].health = after;
        let team = self.units[attacker.index()].team;
        if self.units[id.index()].team == team {
            self.sides[usize::from(team)].waste.friendly += i64::from(before.total() - after.total());
        } else if after.hp == 0 {
            self.sides[usize::from(team)].waste.overkill += i64::from(before.overkill(weapon, damage, kind));
        }
        if after.hp == 0 {
            self.dying.push(id);
        }
        let lost = || (f64::from(before.total() - after.total()) / f64::from(ONE) * 100.0).round() / 100.0;
        events
            .emit("damaged", Some(id.0), || format!("{} loses {} to {}", self.title(id), lost(), self.title(attacker)));
    }
}

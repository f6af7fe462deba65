//! The `improved` bot's troops: defending, attacking, kiting and laying mines.

use super::charge::Charge;
use super::chase::Prey;
use super::flight::{Flight, Threat};
use super::improved::{PLAN_FRAMES, Sweep};
use super::kite;
use super::ledger::{Intent, Ledger};
use super::scene::{Scene, nearest};
use super::world::Seen;
use crate::engine::order::Order;
use crate::geometry::{Point, along};
use crate::rules::spec::Trait;

/// It attacks with this many troops, if `VULTURES_TO_ATTACK` are among them, or else with `TROOPS_TO_ATTACK_ANYWAY`.
const TROOPS_TO_ATTACK: usize = 24;
const VULTURES_TO_ATTACK: usize = 6;
const TROOPS_TO_ATTACK_ANYWAY: usize = 36;
/// From this frame on it attacks with what it has, since it is unlikely ever to get that many.
pub(super) const LATEST_ATTACK_FRAME: u32 = 20_000;
/// Before the attack, troops fight what comes this near to a building of ours, or to the choke point.
const DEFENCE_RANGE: i32 = 320;
/// An enemy farther than this beyond its own range is no threat yet.
const THREAT_RANGE: i32 = 400;
/// Backing off pays only with this many pixels more range than the enemy has.
const RANGE_EDGE: i32 = 24;
/// A goal that has moved by less is not worth a new order.
const SAME_PLACE: i32 = 96;
/// Mines lie at least this far apart, so that one blast does not take the next.
const MINE_SPACING: i32 = 64;
/// A mine is laid this far from the enemy, so that it has hidden and its layer has gone by the time the enemy comes.
const MINE_LEAD: std::ops::Range<i32> = 300..700;

#[derive(Clone)]
pub(super) struct Army {
    attacking: bool,
    flight: Flight,
    charge: Charge,
}

impl Army {
    pub(super) fn new(attacking: bool) -> Self {
        Self { attacking, flight: Flight::new(), charge: Charge::default() }
    }

    pub(super) fn command(&mut self, scene: &Scene, sweep: &mut Sweep, ledger: &mut Ledger) {
        let is_planning = scene.frame.is_multiple_of(PLAN_FRAMES);
        if is_planning && !self.attacking {
            let (troops, vultures) = (scene.troops().count(), scene.count(scene.roster.vulture));
            let needed = if vultures >= VULTURES_TO_ATTACK { TROOPS_TO_ATTACK } else { TROOPS_TO_ATTACK_ANYWAY };
            self.attacking = troops >= needed || scene.frame >= LATEST_ATTACK_FRAME || !scene.has_economy();
        }
        self.charge.refresh(scene);
        if scene.enemies.is_empty() && !is_planning {
            return;
        }
        for unit in scene.troops() {
            let target =
                scene.improved_target(unit).filter(|target| self.attacking || is_intruding(scene, unit, target));
            let intent = target.map(|target| self.fight(scene, unit, target, ledger));
            ledger.intend(unit, intent);
            if intent.is_none() && is_planning && scene.kind(unit).speed > 0 {
                self.march(scene, unit, sweep, ledger);
            }
        }
    }

    fn fight(&mut self, scene: &Scene, unit: &Seen, target: &Seen, ledger: &mut Ledger) -> Intent {
        let kind = scene.kind(unit);
        let weapon = kind.weapon_against(scene.kind(target)).expect("a target can be hit");
        let (distance, range) = (unit.body.distance(target.body), weapon.range);
        let wait = kite::wait(distance, range, kind.speed, scene.world.latency()) + kind.agility.about_turn_frames;
        let mut intent = Intent {
            target: target.id,
            priority: scene.priority(unit, target),
            wait,
            flight: None,
            frame: scene.frame,
        };
        if MINE_LEAD.contains(&distance) && scene.kind(target).trips_mines() && lay_mine(scene, unit, [unit.at], ledger)
        {
            return intent;
        }
        let threats = scene.enemies.iter().filter(|enemy| enemy.finished).filter_map(|enemy| {
            let their = scene.kind(enemy);
            let weapon = their.weapon_against(kind)?;
            let (cooldown, reload) = (enemy.cooldown as i32, weapon.cooldown as i32);
            let threat = Threat { body: enemy.body, speed: their.speed, range: weapon.range, cooldown, reload };
            (threat.margin(unit.body) <= THREAT_RANGE).then_some(threat)
        });
        let closest = self.flight.note(unit.body, threats);
        let kites =
            kind.speed > 0 && closest.is_some_and(|threat| threat.speed > 0 && threat.range + RANGE_EDGE <= range);
        if kites {
            let prey = Prey { unit, agility: &kind.agility, weapon };
            intent.flight = self.flight.kite(scene, prey, ledger.standing(unit), unit.cooldown <= wait);
        } else {
            intent.flight = self.charge.fall_back(scene, unit, target);
        }
        match intent.flight {
            Some(to) => ledger.give(unit, Order::Move(to)),
            None if distance <= range || (kites && distance <= range + SAME_PLACE) => {
                ledger.give(unit, Order::Attack(target.id))
            }
            None if kind.speed > 0 => advance(unit, target.at, ledger),
            None => {}
        }
        intent
    }

    /// Orders a unit that has nobody to fight.
    fn march(&self, scene: &Scene, unit: &Seen, sweep: &mut Sweep, ledger: &mut Ledger) {
        let kind = scene.kind(unit);
        if !kind.is_armed() {
            return escort(scene, unit, ledger);
        }
        if !self.attacking {
            let choke = scene.survey.choke(scene.world);
            let field = (0..8).map(|spoke| choke.outside + along(2 * spoke, MINE_SPACING + 16)).chain([choke.outside]);
            if !lay_mine(scene, unit, field, ledger) && !has_settled(unit, choke.inside, ledger) {
                advance(unit, choke.inside, ledger);
            }
            return;
        }
        let buildings =
            scene.survey.enemy_buildings().filter(|building| kind.weapon_against(scene.kind(building)).is_some());
        if let Some(building) = nearest(unit.body, buildings) {
            advance(unit, building.at, ledger);
        } else if !matches!(ledger.standing(unit), Some(Order::AttackMove(to)) if !scene.world.is_visible(to.tile())) {
            sweep.next(scene, unit.at).into_iter().for_each(|to| ledger.give(unit, Order::AttackMove(to)));
        }
    }
}

fn is_intruding(scene: &Scene, unit: &Seen, enemy: &Seen) -> bool {
    let guarded = scene.own.iter().filter(|own| scene.kind(own).is_fixture()).map(|building| building.body);
    let mut guarded = guarded.chain([scene.survey.choke(scene.world).middle.into()]);
    let fires_on_us = scene
        .kind(enemy)
        .weapon_against(scene.kind(unit))
        .is_some_and(|weapon| enemy.body.distance(unit.body) <= weapon.range);
    fires_on_us || guarded.any(|place| place.distance(enemy.body) <= DEFENCE_RANGE)
}

/// Whether a unit has come as near to a goal as the crowd there lets it.
fn has_settled(unit: &Seen, goal: Point, ledger: &Ledger) -> bool {
    matches!(ledger.last(unit), Some((Order::AttackMove(to), _)) if to == goal)
        && unit.at.distance(goal) <= 2 * SAME_PLACE
}

/// Attack-moves, unless the unit is on its way to about there, or has just been stopped short of it.
fn advance(unit: &Seen, goal: Point, ledger: &mut Ledger) {
    let is_fresh = |age: u32| age < 4 * PLAN_FRAMES || !ledger.is_idle(unit);
    if !matches!(ledger.last(unit), Some((Order::AttackMove(to), age)) if to.distance(goal) <= SAME_PLACE && is_fresh(age))
    {
        ledger.repeat(unit, Order::AttackMove(goal));
    }
}

/// A healer goes to the nearest wounded ally, or else keeps up with the army.
fn escort(scene: &Scene, healer: &Seen, ledger: &mut Ledger) {
    let need = |ally: &&Seen| {
        let is_wounded = ally.health.hp < scene.kind(ally).hp;
        (scene.kind(ally).escort_rank(), (if is_wounded { 0 } else { THREAT_RANGE }) + healer.body.distance(ally.body))
    };
    let patients = scene.troops().filter(|ally| scene.kind(ally).escort_rank().is_some());
    let Some(ally) = patients.min_by_key(need) else { return };
    let slack = if ally.health.hp < scene.kind(ally).hp { 16 } else { SAME_PLACE / 2 };
    if healer.body.distance(ally.body) > slack {
        advance(healer, ally.at, ledger);
    }
}

/// Lays a mine on the first of these places that needs one. Returns whether the unit is busy with that.
fn lay_mine(scene: &Scene, unit: &Seen, places: impl IntoIterator<Item = Point>, ledger: &mut Ledger) -> bool {
    if unit.mines == 0 {
        return false;
    }
    if matches!(ledger.standing(unit), Some(Order::LayMine(_))) {
        return true;
    }
    let is_taken = |at: Point| {
        scene.own.iter().any(|own| match ledger.standing(own) {
            Some(Order::LayMine(ordered)) => ordered.distance(at) < MINE_SPACING - 16,
            _ => scene.kind(own).is(Trait::Mine) && own.at.distance(at) < MINE_SPACING - 16,
        })
    };
    let place =
        places.into_iter().find(|&at| scene.survey.ground.is_free(unit.body.shifted(at - unit.at)) && !is_taken(at));
    place.inspect(|&at| ledger.repeat(unit, Order::LayMine(at))).is_some()
}

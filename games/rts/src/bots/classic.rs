//! The original bot, reproduced step by step with all its flaws.

use sandtable_core::random::Stream;

use super::jobs::{GAS_CREW, Job, Jobs};
use super::ledger::{Intent, Ledger};
use super::scene::{Scene, nearest};
use super::world::{Activity, Seen};
use super::{Options, kite};
use crate::engine::order::{Order, UnitId};
use crate::geometry::{Point, TILE};
use crate::rules::catalog::KindId;
use crate::rules::spec::Trait;

const BUILD_FRAMES: u32 = 48;
const REPEAT_FRAMES: u32 = 120;
const WORKERS: usize = 16;
const MARINES_TO_ATTACK: usize = 26;
/// An enemy this near to the scout marks the enemy base.
const SPOTTING_RANGE: i32 = 256;
/// A vulture with no target stops this near to the enemy base.
const ARRIVED: i32 = 96;

#[derive(Clone)]
pub(super) struct Classic {
    think_frames: u32,
    random: Stream,
    pub(super) jobs: Jobs,
    /// The scout. It is not cleared when the scout dies, which is why no second scout is ever sent.
    scout: Option<UnitId>,
    pub(super) enemy_base: Option<Point>,
    attacking: bool,
    build_at: u32,
    /// In a skirmish, when it next takes note of where the enemy is.
    aim_at: u32,
}

impl Classic {
    pub(super) fn new(think_frames: u32, options: Options) -> Self {
        Self {
            think_frames: think_frames.max(1),
            random: Stream::new(options.seed, "classic builder"),
            jobs: Jobs::default(),
            scout: None,
            enemy_base: None,
            attacking: options.fight_at_once,
            build_at: 0,
            aim_at: 0,
        }
    }

    /// Whether it can skip this frame.
    pub(super) fn rests(&self, frame: u32) -> bool {
        !frame.is_multiple_of(self.think_frames) && (self.scout.is_none() || self.enemy_base.is_some())
    }

    pub(super) fn think(&mut self, scene: &Scene, ledger: &mut Ledger) {
        self.spot_base(scene);
        if !scene.frame.is_multiple_of(self.think_frames) {
            return;
        }
        let has_economy = scene.has_economy();
        if has_economy {
            self.manage_workers(scene, ledger);
            self.build(scene, ledger);
        } else {
            self.aim(scene);
        }
        if self.attacking {
            self.attack(scene, ledger);
        }
        train(scene, ledger);
        if has_economy {
            self.pick_scout(scene, ledger);
        }
        self.rally(scene, ledger);
    }

    fn change_job(&mut self, worker: &Seen, job: Job, ledger: &mut Ledger) {
        self.jobs.set(worker, job);
        ledger.repeat(worker, Order::Stop);
    }

    fn manage_workers(&mut self, scene: &Scene, ledger: &mut Ledger) {
        self.jobs.refresh(scene, ledger);
        let refineries = scene.with(Trait::Refinery);
        for worker in scene.with(Trait::Worker) {
            if self.jobs.is(worker, Job::Idle) {
                self.change_job(worker, Job::Mineral, ledger);
            }
            if refineries.clone().next().is_some()
                && self.jobs.count(Job::Gas) < GAS_CREW
                && self.jobs.is(worker, Job::Mineral)
            {
                self.change_job(worker, Job::Gas, ledger);
            }
            if !ledger.is_idle(worker) && ledger.pending(worker) != Some(Order::Stop) {
                continue;
            }
            let patches = scene.resources.iter().filter(|unit| scene.kind(unit).is(Trait::Minerals));
            let order = match self.jobs.of(worker.id) {
                Some(Job::Scout) if self.enemy_base.is_some() => {
                    self.change_job(worker, Job::Idle, ledger);
                    None
                }
                Some(Job::Scout) => scene.unexplored_start().map(Order::Move),
                Some(Job::Gas) => nearest(worker.body, refineries.clone()).map(|refinery| Order::Gather(refinery.id)),
                _ => nearest(worker.body, patches).map(|patch| Order::Gather(patch.id)),
            };
            order.into_iter().for_each(|order| ledger.repeat(worker, order));
        }
    }

    fn build(&mut self, scene: &Scene, ledger: &mut Ledger) {
        if scene.frame < self.build_at {
            return;
        }
        self.build_at = scene.frame + BUILD_FRAMES;
        let workers = scene.with(Trait::Worker);
        let drawn = workers.clone().nth(self.random.index(workers.count().saturating_sub(1)));
        // A worker that is already building would refuse the order.
        let Some(worker) = drawn.filter(|worker| !self.jobs.is(worker, Job::Scout) && !ledger.is_building(worker))
        else {
            return;
        };
        let (roster, stock) = (scene.roster, scene.world.stock());
        let has = |kind| scene.count(kind) > 0;
        let wishes = [
            (roster.depot, stock.supply_provided + scene.supply_to_come() <= stock.supply_used + 4),
            (roster.barracks, has(roster.depot) && scene.count(roster.barracks) < 2),
            (roster.academy, has(roster.barracks) && !has(roster.academy)),
            (roster.refinery, has(roster.barracks) && !has(roster.refinery)),
            (roster.factory, has(roster.barracks) && !has(roster.factory) && has(roster.refinery)),
        ];
        let mut due = wishes.into_iter().filter_map(|(kind, is_due)| kind.filter(|_| is_due));
        let Some(kind) = due.find(|&kind| can_afford(scene, kind)) else { return };
        if let Some(tile) = scene.site(kind, worker, &[]) {
            ledger.repeat(worker, Order::Build(kind, tile));
        }
    }

    /// A skirmish has no base to scout for, so the oldest enemy's position is taken as the enemy base.
    fn aim(&mut self, scene: &Scene) {
        if self.scout.is_none() && scene.frame >= self.aim_at {
            self.aim_at = scene.frame + REPEAT_FRAMES;
            self.enemy_base =
                scene.enemies.first().map(|enemy| enemy.at).or(scene.unexplored_start()).or(self.enemy_base);
        }
    }

    fn attack(&self, scene: &Scene, ledger: &mut Ledger) {
        for unit in scene.troops().filter(|unit| scene.kind(unit).is_armed()) {
            let is_vulture = Some(unit.kind) == scene.roster.vulture || scene.kind(unit).lays.is_some();
            let target = is_vulture.then(|| scene.classic_target(unit)).flatten();
            let intent = target.map(|target| kite(scene, unit, target, ledger));
            ledger.intend(unit, intent);
            let goal = self
                .enemy_base
                .filter(|&base| target.is_none() && (!is_vulture || unit.body.distance(base.into()) > ARRIVED));
            goal.into_iter().for_each(|base| attack_move(scene, unit, base, ledger));
        }
    }

    fn pick_scout(&mut self, scene: &Scene, ledger: &mut Ledger) {
        if self.scout.is_none() && self.enemy_base.is_none() && scene.has_expanded() {
            let mut workers = scene.with(Trait::Worker);
            if let Some(worker) =
                workers.find(|worker| self.jobs.is(worker, Job::Mineral) && !ledger.is_building(worker))
            {
                self.scout = Some(worker.id);
                self.change_job(worker, Job::Scout, ledger);
            }
        }
    }

    fn spot_base(&mut self, scene: &Scene) {
        let Some(scout) = scene.own.iter().find(|unit| self.enemy_base.is_none() && Some(unit.id) == self.scout) else {
            return;
        };
        let corner = scout.at.tile().times(TILE);
        if scene.enemies.iter().any(|enemy| enemy.body.distance(corner.into()) <= SPOTTING_RANGE) {
            self.enemy_base = Some(scout.at);
        }
    }

    fn rally(&mut self, scene: &Scene, ledger: &mut Ledger) {
        let choke = || scene.survey.choke(scene.world).middle;
        if !self.attacking {
            scene.finished(scene.roster.marine).for_each(|marine| attack_move(scene, marine, choke(), ledger));
            self.attacking = scene.count(scene.roster.marine) >= MARINES_TO_ATTACK;
        }
        for medic in scene.with(Trait::Healer) {
            let Some(goal) = (if self.attacking { self.enemy_base } else { Some(choke()) }) else { continue };
            let is_under_way = medic.activity == Activity::Moving || ledger.pending(medic).is_some();
            if medic.at != goal && !(is_under_way && was_just_given(medic, Order::Move(goal), ledger)) {
                ledger.repeat(medic, Order::Move(goal));
            }
        }
    }
}

fn can_afford(scene: &Scene, kind: KindId) -> bool {
    let (stock, spec) = (scene.world.stock(), &scene.catalog[kind].spec);
    let has_supply = spec.supply_used == 0 || stock.supply_used + spec.supply_used <= stock.supply_provided;
    stock.minerals >= spec.minerals && stock.gas >= spec.gas && has_supply
}

fn train(scene: &Scene, ledger: &mut Ledger) {
    let roster = scene.roster;
    let wants_medic = scene.count(roster.academy) > 0 && scene.count(roster.marine) > 4 * scene.count(roster.medic);
    let worker = roster.scv.filter(|_| scene.count(roster.scv) < WORKERS);
    for kind in [if wants_medic { roster.medic } else { roster.marine }, roster.vulture, worker].into_iter().flatten() {
        for building in scene.finished(scene.catalog[kind].made_by) {
            if ledger.is_idle(building) && can_afford(scene, kind) {
                ledger.repeat(building, Order::Train(kind));
            }
        }
    }
}

fn was_just_given(unit: &Seen, order: Order, ledger: &Ledger) -> bool {
    ledger.last(unit).is_some_and(|(last, age)| last == order && age < REPEAT_FRAMES)
}

fn attack_move(scene: &Scene, unit: &Seen, goal: Point, ledger: &mut Ledger) {
    let kind = scene.kind(unit);
    let full_cooldown = kind.weapons[0].or(kind.weapons[1]).map_or(0, |weapon| weapon.cooldown);
    let has_just_fired = unit.cooldown * 5 > full_cooldown * 4;
    if kind.speed > 0 && !has_just_fired && !was_just_given(unit, Order::AttackMove(goal), ledger) {
        ledger.repeat(unit, Order::AttackMove(goal));
    }
}

fn kite(scene: &Scene, unit: &Seen, target: &Seen, ledger: &mut Ledger) -> Intent {
    let kind = scene.kind(unit);
    let range = kind.weapons[0].map_or(0, |weapon| weapon.range);
    let wait =
        kite::wait(unit.body.distance(target.body), range, kind.speed, kite::latency_rank(scene.world.latency()));
    let flight = (unit.cooldown > wait).then(|| unit.at + kite::flee_vector(unit.at - target.at));
    match flight {
        None => ledger.give(unit, Order::Attack(target.id)),
        Some(to) if scene.is_on_map(to) => ledger.give(unit, Order::Move(to)),
        Some(_) => {}
    }
    Intent { target: target.id, priority: scene.priority(unit, target), wait, flight, frame: scene.frame }
}

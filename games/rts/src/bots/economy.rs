//! The `improved` bot's workers, buildings and training.

use super::improved::Sweep;
use super::jobs::{GAS_CREW, Job, Jobs};
use super::ledger::Ledger;
use super::scene::{Scene, nearest};
use super::sites::Plan;
use super::world::{Activity, Owner, Seen};
use crate::engine::order::{Order, UnitId};
use crate::rules::catalog::KindId;
use crate::rules::spec::Trait;

const WORKERS: usize = 19;
/// A patch belongs to the home base if it is less than this much farther from home than the nearest patch.
const MINERAL_LINE: i32 = 256;
/// An armed enemy this near to one of our buildings is an intruder.
const INTRUDER_RANGE: i32 = 160;
/// Two troops this near to our buildings deal with one intruder.
const GUARD_RANGE: i32 = 480;
/// The workers that fight each intruder whom no troop deals with.
const MILITIA_EACH: usize = 2;
/// A worker that builds this near to a building is taken to build that one.
const AT_WORK_RANGE: i32 = 64;
/// With this many minerals to spare it adds a factory.
const SURPLUS: i64 = 350;
/// After finding no site, it does not search again for this many frames.
const SITE_RETRY_FRAMES: u32 = 240;

#[derive(Clone, Default)]
pub(super) struct Economy {
    pub(super) jobs: Jobs,
    search_at: u32,
}

/// What is left to spend once everything that has been ordered is paid for.
struct Funds {
    minerals: i64,
    gas: i64,
    supply: i64,
}

impl Funds {
    fn covers(&self, [minerals, gas, supply]: [u32; 3]) -> bool {
        let covers = |have: i64, need: u32| need == 0 || have >= i64::from(need);
        covers(self.minerals, minerals) && covers(self.gas, gas) && covers(self.supply, supply)
    }

    fn take(&mut self, [minerals, gas, supply]: [u32; 3]) {
        self.minerals -= i64::from(minerals);
        self.gas -= i64::from(gas);
        self.supply -= i64::from(supply);
    }
}

/// What an order costs in minerals, gas and supply.
fn price(scene: &Scene, order: Order) -> [u32; 3] {
    match order {
        Order::Build(kind, _) | Order::Train(kind) | Order::BuildAddon(kind) => price_of(scene, kind),
        Order::ResearchMines => {
            let [minerals, gas] = scene.world.stock().mines_price;
            [minerals, gas, 0]
        }
        _ => [0; 3],
    }
}

fn price_of(scene: &Scene, kind: KindId) -> [u32; 3] {
    let spec = &scene.catalog[kind].spec;
    [spec.minerals, spec.gas, spec.supply_used]
}

impl Economy {
    pub(super) fn plan(&mut self, scene: &Scene, sweep: &mut Sweep, ledger: &mut Ledger) {
        if !scene.own.iter().any(|unit| scene.kind(unit).is_fixture()) {
            return;
        }
        let stock = scene.world.stock();
        let supply = i64::from(stock.supply_provided) - i64::from(stock.supply_used);
        let mut funds = Funds { minerals: stock.minerals.into(), gas: stock.gas.into(), supply };
        let mut plans = Vec::new();
        for unit in scene.own {
            let unpaid =
                if unit.activity == Activity::GoingToBuild { ledger.standing(unit) } else { ledger.pending(unit) };
            unpaid.into_iter().for_each(|order| funds.take(price(scene, order)));
            if let Some(Order::Build(kind, tile)) = unpaid {
                plans.push(Plan { kind, tile });
            }
        }
        self.jobs.refresh(scene, ledger);
        let worker = scene.roster.scv.filter(|_| scene.count(scene.roster.scv) < WORKERS);
        train(scene, &[worker], &mut funds, ledger);
        if scene.has_economy() {
            self.resume_abandoned_work(scene, ledger);
            self.build(scene, &plans, &mut funds, ledger);
            self.assign_jobs(scene, ledger);
            self.put_to_work(scene, sweep, ledger);
        }
        pursue_mines(scene, &mut funds, ledger);
        let roster = scene.roster;
        let wants_medic = scene.count(roster.academy) > 0 && scene.count(roster.marine) > 4 * scene.count(roster.medic);
        train(scene, &[roster.vulture, roster.medic.filter(|_| wants_medic), roster.marine], &mut funds, ledger);
    }

    /// The miners that are not building, oldest first.
    fn miners<'a>(&self, scene: &Scene<'a>, ledger: &Ledger) -> impl Iterator<Item = &'a Seen> {
        scene
            .with(Trait::Worker)
            .filter(move |worker| self.jobs.is(worker, Job::Mineral) && !ledger.is_building(worker))
    }

    fn resume_abandoned_work(&self, scene: &Scene, ledger: &mut Ledger) {
        for site in scene
            .own
            .iter()
            .filter(|unit| !unit.finished && scene.kind(unit).is_fixture() && !scene.kind(unit).is(Trait::Addon))
        {
            let is_manned = scene.with(Trait::Worker).any(|worker| match worker.activity {
                Activity::Constructing(Some(building)) => building == site.id,
                Activity::Constructing(None) => worker.body.distance(site.body) < AT_WORK_RANGE,
                _ => ledger.standing(worker) == Some(Order::Resume(site.id)),
            });
            if !is_manned && let Some(worker) = nearest(site.body, self.miners(scene, ledger)) {
                ledger.repeat(worker, Order::Resume(site.id));
            }
        }
    }

    /// Begins the first building that is due, or saves up for it.
    fn build(&mut self, scene: &Scene, plans: &[Plan], funds: &mut Funds, ledger: &mut Ledger) {
        let (roster, stock) = (scene.roster, scene.world.stock());
        let ordered = |kind| scene.all(kind).count() + plans.iter().filter(|plan| Some(plan.kind) == kind).count();
        let planned_supply: u32 = plans.iter().map(|plan| scene.catalog[plan.kind].spec.supply_provided).sum();
        let supply = stock.supply_provided + scene.supply_to_come() + planned_supply;
        let margin = 4 + 4 * ordered(roster.barracks) as u32 + 6 * ordered(roster.factory) as u32;
        let has_barracks = scene.count(roster.barracks) > 0;
        let wishes = [
            (roster.depot, supply <= stock.supply_used + margin && supply < stock.supply_cap),
            (roster.barracks, ordered(roster.depot) > 0 && ordered(roster.barracks) == 0),
            (roster.refinery, ordered(roster.barracks) > 0 && ordered(roster.refinery) == 0),
            (roster.factory, has_barracks && ordered(roster.factory) == 0),
            (roster.barracks, has_barracks && ordered(roster.barracks) < 2),
            (roster.academy, has_barracks && ordered(roster.academy) == 0 && ordered(roster.factory) > 0),
            (roster.factory, has_barracks && ordered(roster.factory) < 3 && funds.minerals >= SURPLUS),
        ];
        let Some(anyone) = self.miners(scene, ledger).next().filter(|_| scene.frame >= self.search_at) else { return };
        for kind in wishes.into_iter().filter_map(|(kind, is_due)| kind.filter(|_| is_due)) {
            let price = price_of(scene, kind);
            let lacks_geyser = scene.catalog[kind].is(Trait::Refinery) && scene.site(kind, anyone, plans).is_none();
            if lacks_geyser || scene.catalog[kind].made_by != Some(anyone.kind) || !funds.covers([0, price[1], 0]) {
                continue;
            }
            if funds.covers(price) {
                let Some(tile) = scene.site(kind, anyone, plans) else {
                    self.search_at = scene.frame + SITE_RETRY_FRAMES;
                    continue;
                };
                let builder = nearest(scene.catalog[kind].footprint(tile).pixels(), self.miners(scene, ledger));
                ledger.repeat(builder.unwrap_or(anyone), Order::Build(kind, tile));
            }
            return funds.take(price);
        }
    }

    fn assign_jobs(&mut self, scene: &Scene, ledger: &Ledger) {
        let has_refinery = scene.with(Trait::Refinery).next().is_some();
        let knows_base = scene.survey.enemy_buildings().next().is_some();
        for worker in scene.with(Trait::Worker) {
            let is_redundant = match self.jobs.of(worker.id) {
                Some(Job::Gas) => !has_refinery,
                Some(Job::Scout) => knows_base,
                job => job == Some(Job::Idle),
            };
            if is_redundant {
                self.jobs.set(worker, Job::Mineral);
            }
        }
        let wants_gas = has_refinery && self.jobs.count(Job::Gas) < GAS_CREW;
        let wants_scout = !knows_base && scene.has_expanded() && self.jobs.count(Job::Scout) == 0;
        for (job, is_wanted) in [(Job::Gas, wants_gas), (Job::Scout, wants_scout)] {
            // Someone has to stay on minerals.
            let spare =
                self.miners(scene, ledger).next().filter(|_| is_wanted && self.jobs.count(Job::Mineral) > GAS_CREW);
            spare.into_iter().for_each(|worker| self.jobs.set(worker, job));
        }
    }

    fn put_to_work(&self, scene: &Scene, sweep: &mut Sweep, ledger: &mut Ledger) {
        let refinery =
            nearest(scene.home.into(), scene.with(Trait::Refinery)).map(|refinery| Order::Gather(refinery.id));
        let militia = militia(scene, ledger);
        for worker in scene.with(Trait::Worker) {
            let standing = ledger.standing(worker);
            let fight = militia.iter().find(|(fighter, _)| *fighter == worker.id);
            let order = match self.jobs.of(worker.id) {
                _ if ledger.is_building(worker) => None,
                _ if fight.is_some() => fight.map(|&(_, enemy)| Order::Attack(enemy)),
                Some(Job::Gas) => refinery,
                Some(Job::Scout) if matches!(standing, Some(Order::Move(to)) if !scene.world.is_visible(to.tile())) => {
                    None
                }
                Some(Job::Scout) => sweep.next(scene, worker.at).map(Order::Move),
                _ if matches!(standing, Some(Order::Gather(_))) && standing != refinery => None,
                _ => go_mining(scene, ledger),
            };
            order.into_iter().for_each(|order| ledger.give(worker, order));
        }
    }
}

/// The workers that have to fight, each with its enemy.
fn militia(scene: &Scene, ledger: &Ledger) -> Vec<(UnitId, UnitId)> {
    let workers = scene.with(Trait::Worker).filter(|worker| !ledger.is_building(worker));
    let is_near = |unit: &Seen, range: i32| {
        scene.own.iter().any(|own| scene.kind(own).is_fixture() && own.body.distance(unit.body) <= range)
    };
    let on_foot =
        scene.enemies.iter().filter(|enemy| scene.kind(enemy).is_armed() && !scene.kind(enemy).is(Trait::Flyer));
    let intruders = Vec::from_iter(on_foot.filter(|enemy| is_near(enemy, INTRUDER_RANGE)));
    if intruders.is_empty() {
        return Vec::new();
    }
    let guards = scene.troops().filter(|troop| is_near(troop, GUARD_RANGE)).count();
    let mut fights =
        Vec::from_iter(workers.filter_map(|worker| Some((worker, nearest(worker.body, intruders.iter().copied())?))));
    fights.sort_by_key(|(worker, enemy)| worker.body.distance(enemy.body));
    let needed = MILITIA_EACH * intruders.len().saturating_sub(guards / 2);
    fights.into_iter().take(needed).map(|(worker, enemy)| (worker.id, enemy.id)).collect()
}

/// An order to mine the least crowded of the patches nearest home, or to walk toward it if it is out of sight.
fn go_mining(scene: &Scene, ledger: &Ledger) -> Option<Order> {
    let patches =
        scene.survey.fixtures().filter(|unit| unit.owner == Owner::Neutral && scene.kind(unit).is(Trait::Minerals));
    let remoteness = |patch: &Seen| patch.at.distance(scene.home);
    let limit = patches.clone().map(remoteness).min()? + MINERAL_LINE;
    let crew = |patch: &Seen| {
        scene.with(Trait::Worker).filter(|worker| ledger.standing(worker) == Some(Order::Gather(patch.id))).count()
    };
    let patch =
        patches.filter(|patch| remoteness(patch) <= limit).min_by_key(|patch| (crew(patch), remoteness(patch)))?;
    let is_in_sight = scene.resources.iter().any(|seen| seen.id == patch.id);
    Some(if is_in_sight { Order::Gather(patch.id) } else { Order::Move(patch.at) })
}

fn buy(scene: &Scene, building: &Seen, order: Order, funds: &mut Funds, ledger: &mut Ledger) {
    if ledger.is_idle(building) && funds.covers(price(scene, order)) {
        funds.take(price(scene, order));
        ledger.repeat(building, order);
    }
}

/// Each idle building trains the first of these that it makes and that we can pay for.
fn train(scene: &Scene, kinds: &[Option<KindId>], funds: &mut Funds, ledger: &mut Ledger) {
    for &kind in kinds.iter().flatten() {
        for building in scene.finished(scene.catalog[kind].made_by) {
            buy(scene, building, Order::Train(kind), funds, ledger);
        }
    }
}

/// Works toward mines once there are two vultures: first a machine shop, and then the research.
fn pursue_mines(scene: &Scene, funds: &mut Funds, ledger: &mut Ledger) {
    let roster = scene.roster;
    let Some(shop) =
        roster.machine_shop.filter(|_| scene.count(roster.vulture) >= 2 && !scene.world.stock().mines_ordered)
    else {
        return;
    };
    if let Some(shop) = scene.all(roster.machine_shop).next() {
        if shop.finished {
            buy(scene, shop, Order::ResearchMines, funds, ledger);
        }
    } else if let Some(factory) = scene.finished(roster.factory).next() {
        // A refused add-on must not stop the vultures, so it is tried again only after one has been trained.
        if !matches!(ledger.last_tried(factory), Some(Order::BuildAddon(_))) {
            buy(scene, factory, Order::BuildAddon(shop), funds, ledger);
        }
    }
}

//! A stand-in for Brood War: our simulator, shown to the client in BWAPI's terms. The client plays team 0.

use std::collections::{BTreeMap, BTreeSet};
use std::f64::consts::PI;

use bwapi_wrapper::{BWAPI_EventType_Enum as Event, BWAPI_GameData, BWAPI_UnitData, BWAPIC_Event, TypeFrom};
use rsbwapi::{Order as Doing, Race, TechType, UnitCommand, UnitCommandType as Sent, UnitType};
use sandtable_rts::bots::{Activity, Owner, Seen, World};
use sandtable_rts::geometry::{HALF_TURN, ONE, Point, Rect};
use sandtable_rts::{Command, End, Order, Scenario, Session, UnitId};

use crate::server::{Exit, Server};

const US: usize = 0;
const ENEMY: usize = 1;
const NEUTRAL: usize = 2;
const MINES: usize = TechType::Spider_Mines as usize;

pub(crate) struct Mock {
    /// The controller of team 0 thinks along, but only the client's orders are carried out.
    pub(crate) session: Session,
    pub(crate) server: Server,
    /// By kind.
    types: Vec<UnitType>,
    /// The unit in each of BWAPI's slots.
    slots: BTreeMap<usize, UnitId>,
    on_show: BTreeSet<usize>,
    /// Buildings that are shown as lifted off. The simulator cannot lift them.
    pub(crate) lifted: BTreeSet<UnitId>,
    /// Whether no unit takes orders.
    pub(crate) is_stunned: bool,
}

/// What was ordered in one frame.
pub(crate) struct Turn {
    pub(crate) by_client: Vec<Command>,
    /// By the same bot, reading the simulator directly.
    pub(crate) by_twin: Vec<Command>,
    /// The ends of the lines that the client drew.
    pub(crate) lines: Vec<[Point; 2]>,
}

impl Mock {
    pub(crate) fn new(scenario: &str, bot: &str) -> Self {
        let document = sandtable_core::document::builtin(scenario);
        let mut body = document.as_object().unwrap().clone();
        body.remove("game");
        body["controllers"][0] = bot.into();
        let session = Scenario::load(&body.into()).unwrap().session(1).unwrap();
        let type_named =
            |name: &str| (0..UnitType::None as i32).map(UnitType::new).find(|of| of.name() == name).unwrap();
        let types =
            session.battle.catalog().iter().map(|(_, kind)| type_named(kind.spec.bwapi.as_ref().unwrap())).collect();
        let mut server = Server::start(bot);
        write_map(server.data(), &session.battle.view(0));
        write_players(server.data());
        announce(server.data(), Event::MatchStart, 0);
        Self {
            session,
            server,
            types,
            slots: BTreeMap::new(),
            on_show: BTreeSet::new(),
            lifted: BTreeSet::new(),
            is_stunned: false,
        }
    }

    /// Shows a frame to the client, takes its commands and plays on. `None` once the client has gone.
    pub(crate) fn turn(&mut self) -> Option<Turn> {
        self.write_frame();
        announce(self.server.data(), Event::MatchFrame, 0);
        self.server.pass_turn().then_some(())?;
        let data = self.server.data();
        let sent = data.unitCommands[..data.unitCommandCount as usize].to_vec();
        let shapes = data.shapes[..data.shapeCount as usize].iter();
        let lines = shapes.map(|line| [Point::new(line.x1, line.y1), Point::new(line.x2, line.y2)]).collect();
        (data.eventCount, data.unitCommandCount, data.shapeCount) = (0, 0, 0);
        let by_client: Vec<Command> = sent.into_iter().map(|command| self.decode(command)).collect();
        let (twins, others): (Vec<_>, Vec<_>) = self.session.think().iter().copied().partition(|&(team, _)| team == 0);
        for (team, command) in by_client.iter().map(|&command| (0, command)).chain(others) {
            // Brood War too drops an order that it cannot carry out, and says nothing.
            _ = self.session.battle.order(team, command);
        }
        self.session.battle.step(&mut Default::default());
        Some(Turn { by_client, by_twin: twins.into_iter().map(|(_, command)| command).collect(), lines })
    }

    pub(crate) fn finish(mut self) -> Exit {
        self.write_frame();
        announce(self.server.data(), Event::MatchEnd, usize::from(self.session.battle.end() == Some(End::Win(0))));
        self.server.pass_turn();
        self.server.close()
    }

    pub(crate) fn seen(&self) -> Vec<Seen> {
        let mut seen = Vec::new();
        self.session.battle.view(0).units(&mut seen);
        seen
    }

    fn type_of(&self, unit: &Seen) -> UnitType {
        self.types[usize::from(unit.kind.0)]
    }

    /// A refinery takes over the slot of its geyser.
    fn slot(&self, id: UnitId) -> usize {
        let units = self.session.battle.units();
        let unit = &units[id.0 as usize];
        let is_refinery = self.types[usize::from(unit.kind.0)].is_refinery();
        let under =
            is_refinery.then(|| units.iter().position(|other| other.team().is_none() && other.at() == unit.at()));
        under.flatten().unwrap_or(id.0 as usize)
    }

    fn write_frame(&mut self) {
        let view = self.session.battle.view(0);
        let seen = self.seen();
        let refineries: Vec<Rect> =
            seen.iter().filter(|unit| self.type_of(unit).is_refinery()).map(|unit| unit.body).collect();
        let (mut slots, mut on_show) = (BTreeMap::new(), BTreeSet::new());
        for unit in &seen {
            let (slot, of) = (self.slot(unit.id), self.type_of(unit));
            let site = if let Activity::Constructing(Some(site)) = unit.activity { self.slot(site) as i32 } else { -1 };
            write_unit(&mut self.server.data().units[slot], unit, of, site);
            slots.insert(slot, unit.id);
            let is_inside = unit.activity == Activity::Gathering
                && refineries.iter().any(|&refinery| refinery.distance(unit.body) < 8);
            // A worker takes no orders while it is in a refinery.
            let data = &mut self.server.data().units[slot];
            (data.isInterruptible, data.isLifted) = (!is_inside && !self.is_stunned, self.lifted.contains(&unit.id));
            on_show.extend((!is_inside).then_some(slot));
        }

        let completed = seen.iter().filter(|unit| unit.owner == Owner::Own && unit.finished);
        let completed: Vec<UnitType> = completed.map(|unit| self.type_of(unit)).collect();
        let data = self.server.data();
        self.slots.keys().filter(|slot| !slots.contains_key(slot)).for_each(|&slot| data.units[slot].exists = false);
        self.on_show.difference(&on_show).for_each(|&slot| announce(data, Event::UnitHide, slot));
        on_show.difference(&self.on_show).for_each(|&slot| announce(data, Event::UnitShow, slot));
        data.frameCount = view.frame() as i32;
        data.initialUnitCount = slots.keys().last().map_or(0, |&slot| slot as i32 + 1);
        (self.slots, self.on_show) = (slots, on_show);
        for tile in Rect::sized(Point::ZERO, view.size()).points() {
            data.isVisible[tile.x as usize][tile.y as usize] = view.is_visible(tile);
            data.isExplored[tile.x as usize][tile.y as usize] = view.is_explored(tile);
        }

        let (us, stock) = (&mut data.players[US], view.stock());
        (us.minerals, us.gas) = (stock.minerals as i32, stock.gas as i32);
        us.supplyUsed[Race::Terran as usize] = stock.supply_used as i32;
        us.supplyTotal[Race::Terran as usize] = stock.supply_provided as i32;
        us.hasResearched[MINES] |= seen.iter().any(|unit| unit.mines > 0);
        us.isResearching[MINES] = stock.mines_ordered && !us.hasResearched[MINES];
        us.completedUnitCount.fill(0);
        completed.into_iter().for_each(|of| us.completedUnitCount[of as usize] += 1);
    }

    fn decode(&self, command: UnitCommand) -> Command {
        let at = Point::new(command.x, command.y);
        let target = || self.slots[&(command.targetIndex as usize)];
        let kind =
            || sandtable_rts::KindId(self.types.iter().position(|&of| of as i32 == command.extra).unwrap() as u16);
        let order = match command.get_type() {
            Sent::Stop => Order::Stop,
            Sent::Move => Order::Move(at),
            Sent::Attack_Move => Order::AttackMove(at),
            Sent::Attack_Unit => Order::Attack(target()),
            Sent::Gather => Order::Gather(target()),
            Sent::Build => Order::Build(kind(), at),
            Sent::Right_Click_Unit => Order::Resume(target()),
            Sent::Train => Order::Train(kind()),
            Sent::Build_Addon => Order::BuildAddon(kind()),
            Sent::Research if command.extra == MINES as i32 => Order::ResearchMines,
            Sent::Use_Tech_Position if command.extra == MINES as i32 => Order::LayMine(at),
            _ => panic!("the client sent {command:?}"),
        };
        Command { unit: self.slots[&(command.unitIndex as usize)], order }
    }
}

fn announce(data: &mut BWAPI_GameData, type_: Event, subject: usize) {
    data.events[data.eventCount as usize] = BWAPIC_Event { type_, v1: subject as i32, v2: 0 };
    data.eventCount += 1;
}

fn write_map(data: &mut BWAPI_GameData, world: &impl World) {
    let size = world.size();
    (data.mapWidth, data.mapHeight, data.latencyFrames) = (size.x, size.y, world.latency() as i32);
    (data.isInGame, data.regionCount) = (true, 1);
    for cell in Rect::sized(Point::ZERO, size.times(4)).points() {
        data.isWalkable[cell.x as usize][cell.y as usize] = world.is_walkable(cell);
    }
    for tile in Rect::sized(Point::ZERO, size).points() {
        data.isBuildable[tile.x as usize][tile.y as usize] = world.is_buildable(tile);
    }
    data.startLocationCount = world.start_locations().len() as i32;
    for (corner, centre) in data.startLocations.iter_mut().zip(world.start_locations()) {
        (corner.x, corner.y) = ((centre.x - 64) / 32, (centre.y - 48) / 32);
    }
}

fn write_players(data: &mut BWAPI_GameData) {
    (data.playerCount, data.self_, data.enemy, data.neutral) = (3, US as i32, ENEMY as i32, NEUTRAL as i32);
    data.players[NEUTRAL].isNeutral = true;
    data.players[ENEMY].isEnemy[US] = true;
    let us = &mut data.players[US];
    us.race = Race::Terran as i32;
    us.isEnemy[ENEMY] = true;
    us.isUnitAvailable.fill(true);
    us.isResearchAvailable.fill(true);
}

fn write_unit(data: &mut BWAPI_UnitData, unit: &Seen, of: UnitType, site: i32) {
    let player = match unit.owner {
        Owner::Own => US,
        Owner::Enemy => ENEMY,
        Owner::Neutral => NEUTRAL,
    };
    let order = match unit.activity {
        Activity::Idle | Activity::Producing => Doing::PlayerGuard,
        Activity::Moving => Doing::Move,
        Activity::Attacking => Doing::AttackMove,
        Activity::Gathering => Doing::MoveToMinerals,
        Activity::GoingToBuild => Doing::PlaceBuilding,
        Activity::Constructing(_) => Doing::ConstructingBuilding,
        Activity::LayingMine => Doing::PlaceMine,
    };
    let (angle, speed) =
        (f64::from(unit.heading.0) * PI / f64::from(HALF_TURN), f64::from(unit.speed) / f64::from(ONE));
    let whole = |amount: i32| (amount + ONE - 1) / ONE;
    *data = BWAPI_UnitData {
        player: player as i32,
        type_: of as i32,
        positionX: unit.at.x,
        positionY: unit.at.y,
        angle,
        velocityX: speed * angle.cos(),
        velocityY: speed * angle.sin(),
        hitPoints: whole(unit.health.hp),
        shields: whole(unit.health.shields),
        groundWeaponCooldown: unit.cooldown as i32,
        spiderMineCount: unit.mines as i32,
        order: order as i32,
        buildUnit: site,
        buildType: UnitType::None as i32,
        target: -1,
        orderTarget: -1,
        addon: -1,
        transport: -1,
        powerUp: -1,
        exists: true,
        isCompleted: unit.finished,
        isConstructing: !unit.finished || matches!(unit.activity, Activity::Constructing(_)),
        isIdle: unit.finished && unit.activity == Activity::Idle,
        isTraining: unit.activity == Activity::Producing,
        isGathering: unit.activity == Activity::Gathering,
        isInvincible: unit.owner == Owner::Neutral,
        isDetected: true,
        isPowered: true,
        isVisible: [true; 9],
        ..*data
    };
}

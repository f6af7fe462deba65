//! A frame of Brood War as the bot's [`World`].

use std::collections::BTreeMap;
use std::f64::consts::PI;

use rsbwapi::{Game, Order as Doing, Player, TechType, TilePosition, Unit, UnitType};
use sandtable_rts::bots::{Activity, Owner, Seen, Stock, World};
use sandtable_rts::damage::Health;
use sandtable_rts::geometry::{Angle, HALF_TURN, ONE, Point, Rect, in_256ths};
use sandtable_rts::{Catalog, UnitId};

use crate::kinds::Kinds;

/// In halves.
const SUPPLY_CAP: u32 = 400;

/// One match, from our side.
pub(crate) struct BroodWar {
    game: Game,
    pub(crate) kinds: Kinds,
    us: Player,
    /// rsbwapi lists only what is on show. A worker inside a refinery must not pass for dead, so we keep ours.
    units: BTreeMap<usize, Unit>,
    starts: Vec<Point>,
    home: Point,
    /// The tiles of neutral buildings, which the bot takes for terrain.
    blocked: Vec<Rect>,
}

/// In Brood War a geyser becomes the refinery and keeps its number. To the bot they are two units.
fn id_of(unit: &Unit) -> UnitId {
    UnitId(2 * unit.get_id() as u32 + u32::from(unit.get_type().is_refinery()))
}

pub(crate) fn position(unit: &Unit) -> Point {
    let at = unit.get_position();
    Point::new(at.x, at.y)
}

fn footprint(of: UnitType, corner: TilePosition) -> Rect {
    Rect::sized(Point::new(corner.x, corner.y), Point::new(of.tile_width(), of.tile_height()))
}

impl BroodWar {
    pub(crate) fn new(game: &Game, us: Player) -> Self {
        let centre = |corner| footprint(UnitType::Special_Start_Location, corner).pixels().centre();
        let starts: Vec<Point> = game.get_start_locations().into_iter().map(centre).collect();
        // A map made for practice may give us no base, and then home is where we stand.
        let first = us.get_units().into_iter().min_by_key(|unit| (!unit.get_type().is_resource_depot(), unit.get_id()));
        let home = first.as_ref().map_or(Point::ZERO, position);
        let neutrals =
            game.get_static_neutral_units().into_iter().map(|unit| (unit.get_type(), unit.get_tile_position()));
        let buildings = neutrals.filter(|(of, _)| of.is_building() && !of.is_resource_container());
        let blocked = buildings.map(|(of, corner)| footprint(of, corner)).collect();
        let mut world =
            Self { game: game.clone(), kinds: Kinds::new(), us, units: BTreeMap::new(), starts, home, blocked };
        world.refresh();
        world
    }

    /// Call it at the start of each frame.
    pub(crate) fn refresh(&mut self) {
        self.units.retain(|_, unit| unit.exists() && unit.get_player() == self.us);
        self.units.extend(self.game.get_all_units().into_iter().filter(Unit::exists).map(|unit| (unit.get_id(), unit)));
    }

    pub(crate) fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.units.get(&(id.0 as usize / 2))
    }

    pub(crate) fn has_buildings(&self) -> bool {
        self.units.values().any(|unit| unit.get_player() == self.us && unit.get_type().is_building())
    }

    fn is_blocked(&self, tile: Point) -> bool {
        self.blocked.iter().any(|building| building.overlaps(tile.into()))
    }

    fn seen(&self, unit: &Unit) -> Option<Seen> {
        let (of, player) = (unit.get_type(), unit.get_player());
        let owner = if of.is_mineral_field() || of == UnitType::Resource_Vespene_Geyser {
            Owner::Neutral
        } else if player == self.us && (unit.is_completed() || of.is_building()) {
            // A unit in training is listed too, but the bot knows it as a busy building.
            Owner::Own
        } else if self.us.is_enemy(&player) && unit.is_detected() && !unit.is_invincible() {
            Owner::Enemy
        } else {
            return None;
        };
        let kind = if unit.is_lifted() { self.kinds.lifted_kind_of(of) } else { self.kinds.kind_of(of) }?;
        let (at, velocity) = (position(unit), unit.get_velocity());
        Some(Seen {
            id: id_of(unit),
            kind,
            owner,
            at,
            body: self.kinds.catalog[kind].body_at(at),
            heading: Angle::default().turned((unit.get_angle() / PI * f64::from(HALF_TURN)).round() as i32),
            speed: in_256ths(velocity.x.hypot(velocity.y)),
            health: Health { hp: unit.get_hit_points().saturating_mul(ONE), shields: unit.get_shields() * ONE },
            cooldown: unit.cooldown().max(0) as u32,
            finished: unit.is_completed(),
            mines: unit.get_spider_mine_count().max(0) as u32,
            activity: activity(unit),
        })
    }
}

fn activity(unit: &Unit) -> Activity {
    if unit.get_type().is_building() {
        let busy = unit.is_training() || unit.is_researching() || unit.is_constructing();
        return if busy && unit.is_completed() { Activity::Producing } else { Activity::Idle };
    }
    match unit.get_order() {
        Doing::PlaceBuilding => Activity::GoingToBuild,
        Doing::ConstructingBuilding | Doing::Repair | Doing::MoveToRepair => {
            Activity::Constructing(unit.get_build_unit().or_else(|| unit.get_order_target()).as_ref().map(id_of))
        }
        Doing::PlaceMine => Activity::LayingMine,
        Doing::AttackUnit | Doing::AttackMove => Activity::Attacking,
        Doing::Harvest1 | Doing::Harvest2 | Doing::MoveToGas | Doing::WaitForGas | Doing::HarvestGas => {
            Activity::Gathering
        }
        Doing::MoveToMinerals | Doing::WaitForMinerals | Doing::MiningMinerals => Activity::Gathering,
        Doing::ReturnMinerals | Doing::ReturnGas => Activity::Gathering,
        Doing::ResetCollision if unit.is_gathering_minerals() || unit.is_gathering_gas() => Activity::Gathering,
        _ if unit.is_idle() => Activity::Idle,
        _ => Activity::Moving,
    }
}

impl World for BroodWar {
    fn catalog(&self) -> &Catalog {
        &self.kinds.catalog
    }

    fn frame(&self) -> u32 {
        self.game.get_frame_count() as u32
    }

    fn latency(&self) -> u32 {
        self.game.get_latency_frames() as u32
    }

    fn size(&self) -> Point {
        Point::new(self.game.map_width(), self.game.map_height())
    }

    fn is_walkable(&self, cell: Point) -> bool {
        self.game.is_walkable((cell.x, cell.y)) && !self.is_blocked(Point::new(cell.x / 4, cell.y / 4))
    }

    fn is_buildable(&self, tile: Point) -> bool {
        self.game.is_buildable((tile.x, tile.y)) && !self.game.has_creep((tile.x, tile.y)) && !self.is_blocked(tile)
    }

    fn is_visible(&self, tile: Point) -> bool {
        self.game.is_visible((tile.x, tile.y))
    }

    fn is_explored(&self, tile: Point) -> bool {
        self.game.is_explored((tile.x, tile.y))
    }

    fn home(&self) -> Point {
        self.home
    }

    fn start_locations(&self) -> &[Point] {
        &self.starts
    }

    fn stock(&self) -> Stock {
        let (us, mines) = (&self.us, TechType::Spider_Mines);
        let amount = |value: i32| value.max(0) as u32;
        Stock {
            minerals: amount(us.minerals()),
            gas: amount(us.gas()),
            supply_used: amount(us.supply_used()),
            supply_provided: amount(us.supply_total()).min(SUPPLY_CAP),
            supply_cap: SUPPLY_CAP,
            mines_ordered: us.has_researched(mines) || us.is_researching(mines),
            mines_price: [mines.mineral_price(), mines.gas_price()].map(amount),
        }
    }

    fn units(&self, units: &mut Vec<Seen>) {
        units.extend(self.units.values().filter_map(|unit| self.seen(unit)));
    }
}

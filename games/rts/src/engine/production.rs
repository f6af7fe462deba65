//! Construction, training, research and the laying of mines.

use sandtable_core::{Events, limits};

use super::Battle;
use super::bodies::GROUND;
use super::unit::Task;
use crate::engine::order::{Command, Order, Refusal, UnitId};
use crate::geometry::{Point, Rect, TILE};
use crate::rules::catalog::KindId;
use crate::rules::spec::Trait;

/// A builder this near to its site can begin.
const BUILD_RANGE: i32 = TILE;
/// How long a builder waits for others to leave its site, or its way.
const SITE_WAIT_FRAMES: u16 = 240;
/// How many rings of places around a building a new unit tries.
const SPAWN_RINGS: i32 = 8;

impl Battle {
    /// Advances a unit's building, training, research or mine laying by one frame.
    pub(super) fn produce(&mut self, id: UnitId, task: Task, events: &mut Events) {
        let unit = &self.units[id.index()];
        let team = unit.team;
        match task {
            Task::Build { kind, tile, .. } => {
                if let Err(refusal) = self.begin_building(id, kind, tile, events) {
                    self.report_refusal(Command { unit: id, order: Order::Build(kind, tile) }, refusal, events);
                    self.assign(id, Task::Idle);
                }
            }
            Task::Construct(site) => self.construct(id, site, events),
            Task::Train { kind, until } if self.frame >= until => {
                let Some(at) = self.spawn_point(unit.body, kind) else { return };
                self.abandon_production(id);
                self.assign(id, Task::Idle);
                let born = self.spawn(kind, team, at);
                events.emit("trained", Some(born.0), || format!("{} trains {}", self.title(id), self.title(born)));
            }
            Task::Research { until } if self.frame >= until => {
                self.sides[usize::from(team)].mines_researched = true;
                let layers = self
                    .units
                    .iter_mut()
                    .filter(|unit| unit.team == team && self.battlefield.catalog[unit.kind].lays.is_some());
                layers.for_each(|unit| unit.mines = self.battlefield.rules.mines_carried);
                self.assign(id, Task::Idle);
                events.emit("researched", Some(id.0), || format!("team {team} has researched mines"));
            }
            Task::Lay(at) if unit.at() == at => {
                let fits = |&mine: &KindId| {
                    self.ground.is_free(self.catalog()[mine].body_at(at)) && self.units.len() < limits::UNITS
                };
                if let Some(mine) = self.catalog()[unit.kind].lays.filter(fits) {
                    self.units[id.index()].mines -= 1;
                    let mine = self.spawn(mine, team, at);
                    events.emit("laid", Some(mine.0), || format!("{} lays {}", self.title(id), self.title(mine)));
                }
                self.assign(id, Task::Idle);
            }
            _ => {}
        }
    }

    /// Gives back the supply that a unit in training holds.
    pub(super) fn abandon_production(&mut self, id: UnitId) {
        let unit = &self.units[id.index()];
        if let Task::Train { kind, .. } = unit.task {
            self.sides[usize::from(unit.team)].supply_used -= self.battlefield.catalog[kind].spec.supply_used;
        }
    }

    pub(super) fn check_price(&self, team: u8, kind: KindId) -> Result<(), Refusal> {
        let (side, kind) = (&self.sides[usize::from(team)], &self.catalog()[kind]);
        let has = |needed: &KindId| {
            self.active().any(|(_, unit)| unit.team == team && unit.kind == *needed && unit.is_finished())
        };
        let supply = side.supply_provided.min(self.battlefield.rules.supply_cap);
        if !kind.requires.iter().all(has) {
            Err(Refusal::MissingRequirement)
        } else if side.minerals < kind.spec.minerals || side.gas < kind.spec.gas {
            Err(Refusal::CannotAfford)
        } else if self.units.len() >= limits::UNITS
            || (kind.spec.supply_used > 0 && side.supply_used + kind.spec.supply_used > supply)
        {
            Err(Refusal::NoSupply)
        } else {
            Ok(())
        }
    }

    fn pay(&mut self, team: u8, kind: KindId) -> Result<(), Refusal> {
        self.check_price(team, kind)?;
        let (side, spec) = (&mut self.sides[usize::from(team)], &self.battlefield.catalog[kind].spec);
        side.minerals -= spec.minerals;
        side.gas -= spec.gas;
        Ok(())
    }

    /// The pixels that a building would take, if the ground allows it.
    pub(super) fn check_site(&self, kind: KindId, tile: Point) -> Result<Rect, Refusal> {
        let kind = &self.catalog()[kind];
        let site = kind.footprint(tile).pixels().union(kind.body_at(kind.position_on(tile)));
        let allowed = match kind.is(Trait::Refinery) {
            true => self.ground.bounds().contains(site) && self.geyser_at(kind.position_on(tile)).is_some(),
            false => self.ground.is_free(site),
        };
        if allowed { Ok(site) } else { Err(Refusal::NoRoom) }
    }

    fn begin_building(&mut self, id: UnitId, kind: KindId, tile: Point, events: &mut Events) -> Result<(), Refusal> {
        let site = self.check_site(kind, tile)?;
        let builder = &self.units[id.index()];
        if builder.route.delay > SITE_WAIT_FRAMES {
            return Err(Refusal::NoRoom);
        }
        if builder.body.distance(site) > BUILD_RANGE {
            return Ok(());
        }
        if self.is_occupied(kind, tile) {
            self.units[id.index()].route.delay += 1;
            return Ok(());
        }
        let building = self.found(builder.team, kind, tile, events)?;
        self.assign(id, Task::Construct(building));
        Ok(())
    }

    fn is_occupied(&self, kind: KindId, tile: Point) -> bool {
        let kind = &self.catalog()[kind];
        let mut is_occupied = false;
        self.bodies.each_in(kind.body_at(kind.position_on(tile)).tiles().pixels(), GROUND, |id, _| {
            is_occupied |= !self.catalog()[self.units[id.index()].kind].is_fixture();
        });
        is_occupied
    }

    /// Pays for a building, and starts it on a free site.
    fn found(&mut self, team: u8, kind: KindId, tile: Point, events: &mut Events) -> Result<UnitId, Refusal> {
        self.pay(team, kind)?;
        let id = self.spawn(kind, team, self.catalog()[kind].position_on(tile));
        let (building, kind) = (&mut self.units[id.index()], &self.battlefield.catalog[kind]);
        (building.unbuilt, building.health.hp) = (kind.spec.build_frames, kind.hp / 10);
        self.sides[usize::from(team)].supply_provided -= kind.spec.supply_provided;
        if kind.is(Trait::Refinery) {
            self.cover_geyser(id);
        }
        self.survey();
        events.emit("begun", Some(id.0), || format!("team {team} begins {}", self.title(id)));
        Ok(id)
    }

    fn construct(&mut self, id: UnitId, site: UnitId, events: &mut Events) {
        let at_work = self.units[id.index()].attached == Some(site) || self.is_beside(id, site);
        let building = &mut self.units[site.index()];
        if building.present && !building.is_finished() {
            if !at_work {
                return;
            }
            let kind = &self.battlefield.catalog[building.kind];
            let to_come = |unbuilt: u32| {
                (i64::from(kind.hp - kind.hp / 10) * i64::from(unbuilt) / i64::from(kind.spec.build_frames)) as i32
            };
            building.health.hp =
                kind.hp.min(building.health.hp + to_come(building.unbuilt) - to_come(building.unbuilt - 1));
            building.unbuilt -= 1;
            if !building.is_finished() {
                return;
            }
            building.look_at = 0;
            self.sides[usize::from(building.team)].supply_provided += kind.spec.supply_provided;
            events.emit("built", Some(site.0), || format!("{} is finished", self.title(site)));
            let is_worker = self.catalog()[self.units[id.index()].kind].is(Trait::Worker);
            if kind.is(Trait::Refinery) && is_worker && self.battlefield.rules.builder_takes_gas {
                let task = self.begin_gathering(id, site);
                return self.assign(id, task);
            }
        }
        self.assign(id, Task::Idle);
    }

    pub(super) fn begin_training(&mut self, id: UnitId, kind: KindId) -> Result<Task, Refusal> {
        let team = self.units[id.index()].team;
        self.pay(team, kind)?;
        let spec = &self.battlefield.catalog[kind].spec;
        self.sides[usize::from(team)].supply_used += spec.supply_used;
        Ok(Task::Train { kind, until: self.frame + spec.build_frames })
    }

    pub(super) fn begin_addon(&mut self, id: UnitId, kind: KindId, events: &mut Events) -> Result<Task, Refusal> {
        let parent = &self.units[id.index()];
        let parent_kind = &self.catalog()[parent.kind];
        let tile = parent_kind.addon_tile(parent_kind.tile_at(parent.at()), &self.catalog()[kind]);
        self.check_site(kind, tile)?;
        if self.is_occupied(kind, tile) || parent_kind.is(Trait::Refinery) {
            return Err(Refusal::NoRoom);
        }
        let addon = self.found(parent.team, kind, tile, events)?;
        self.units[id.index()].attached = Some(addon);
        Ok(Task::Construct(addon))
    }

    pub(super) fn begin_research(&mut self, id: UnitId) -> Result<Task, Refusal> {
        let team = self.units[id.index()].team;
        if self.has_ordered_mines(team) {
            return Err(Refusal::Unable);
        }
        let (side, rules) = (&mut self.sides[usize::from(team)], &self.battlefield.rules);
        if side.minerals < rules.research_minerals || side.gas < rules.research_gas {
            return Err(Refusal::CannotAfford);
        }
        side.minerals -= rules.research_minerals;
        side.gas -= rules.research_gas;
        Ok(Task::Research { until: self.frame + rules.research_frames })
    }

    pub(super) fn has_ordered_mines(&self, team: u8) -> bool {
        self.sides[usize::from(team)].mines_researched
            || self.active().any(|(_, unit)| unit.team == team && matches!(unit.task, Task::Research { .. }))
    }

    /// A free place for a new unit beside a building, on empty tiles, as far down as possible and with no wall in
    /// between.
    pub(super) fn spawn_point(&self, building: Rect, kind: KindId) -> Option<Point> {
        let kind = &self.catalog()[kind];
        (1..=SPAWN_RINGS).find_map(|ring| {
            let places = building.tiles().grown(ring).outline().map(Point::tile_centre);
            let free = places.filter(|&at| {
                let body = kind.body_at(at);
                self.ground.are_empty(body.tiles())
                    && self.has_room(kind, at)
                    && self.battlefield.map.walls.is_clear(at.into(), building.centre() - at)
            });
            free.min_by_key(|at| (-at.y, at.x))
        })
    }
}

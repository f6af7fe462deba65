//! Checking orders, and turning them into tasks once they are due.

use sandtable_core::Events;

use super::Battle;
use super::unit::Task;
use crate::engine::order::{Command, Order, Refusal, UnitId};
use crate::geometry::{Point, Rect};
use crate::rules::catalog::KindId;
use crate::rules::spec::Trait;

fn require(holds: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Battle {
    /// Sends an order, which acts after the latency. It is checked now and again then; a refusal changes nothing.
    pub fn order(&mut self, team: u8, command: Command) -> Result<(), Refusal> {
        self.check(team, command)?;
        self.pending.push_back((self.frame + self.battlefield.rules.latency, team, command));
        Ok(())
    }

    /// Whether an order would be accepted now and, as things stand, when it is due. Building sites are not checked.
    pub(crate) fn would_take(&mut self, team: u8, command: Command) -> bool {
        self.check(team, command).is_ok()
            && !self.is_producing(command.unit)
            && !matches!(command.order, Order::Train(kind) if self.check_price(team, kind).is_err())
    }

    /// Whether a building is busy. It finishes what has been paid for before it takes another order.
    fn is_producing(&self, id: UnitId) -> bool {
        let unit = &self.units[id.index()];
        self.catalog()[unit.kind].is_fixture() && !matches!(unit.task, Task::Idle | Task::Attack(_))
    }

    fn check(&mut self, team: u8, Command { unit: id, order }: Command) -> Result<(), Refusal> {
        let unit = self.units.get(id.index()).filter(|unit| unit.present).ok_or(Refusal::NoSuchUnit)?;
        require(unit.team() == Some(team), Refusal::NotYours)?;
        let catalog = &self.battlefield.catalog;
        let kind = &catalog[unit.kind];
        require(unit.is_finished() && !kind.is(Trait::Mine), Refusal::Unable)?;
        let on_map = |at: Point| require(self.ground.bounds().contains(at.into()), Refusal::OffTheMap);
        let known = |target: UnitId| {
            let found = self.units.get(target.index()).filter(|other| other.present && self.sees(team, target));
            found.map(|other| (other, &catalog[other.kind])).ok_or(Refusal::NoSuchTarget)
        };
        let made_here = |made: KindId| {
            let made = catalog.iter().find(|&(id, made_kind)| id == made && made_kind.made_by == Some(unit.kind));
            made.map(|(_, made)| made).ok_or(Refusal::Unable)
        };
        let (goal, range) = match order {
            Order::Stop => return Ok(()),
            Order::Move(to) | Order::AttackMove(to) => return require(kind.speed > 0, Refusal::Unable).and(on_map(to)),
            Order::LayMine(at) => return require(unit.mines > 0, Refusal::Unable).and(on_map(at)),
            Order::ResearchMines => return require(kind.is(Trait::ResearchesMines), Refusal::Unable),
            Order::Train(made) => return require(kind.is_fixture() && !made_here(made)?.is_fixture(), Refusal::Unable),
            Order::BuildAddon(made) => {
                return require(kind.is_fixture() && made_here(made)?.is(Trait::Addon), Refusal::Unable);
            }
            Order::Attack(target) => {
                let (foe, foe_kind) = known(target)?;
                require(foe.is_foe_of(team), Refusal::NoSuchTarget)?;
                (foe.body, kind.weapon_against(foe_kind).ok_or(Refusal::CannotHit)?.range)
            }
            Order::Gather(target) => {
                require(kind.is(Trait::Worker), Refusal::Unable)?;
                let (source, source_kind) = known(target)?;
                let own_refinery = source_kind.is(Trait::Refinery) && source.team == team && source.is_finished();
                require(own_refinery || source_kind.is(Trait::Minerals), Refusal::NoSuchTarget)?;
                (source.body, 0)
            }
            Order::Resume(target) => {
                let (site, _) = known(target)?;
                require(site.team == team && !site.is_finished(), Refusal::NoSuchTarget)?;
                require(kind.is(Trait::Worker) && made_here(site.kind).is_ok(), Refusal::Unable)?;
                (site.body, 0)
            }
            Order::Build(made, tile) => {
                let made = made_here(made)?;
                require(kind.is(Trait::Worker) && made.is(Trait::Building), Refusal::Unable)?;
                let tiles = self.ground.tiles();
                require(tiles.contains(tile.into()) && tiles.contains(made.footprint(tile)), Refusal::OffTheMap)?;
                (made.footprint(tile).pixels(), 0)
            }
        };
        let reaches = match kind.speed {
            0 => unit.body.distance(goal) <= range,
            _ => kind.is(Trait::Flyer) || self.paths.reaches(&self.ground, unit.body, goal, range),
        };
        require(reaches, Refusal::Unreachable)
    }

    pub(super) fn carry_out_due_orders(&mut self, events: &mut Events) {
        while let Some((_, team, command)) = self.pending.pop_front_if(|(due, ..)| *due <= self.frame) {
            // An order that has become invalid on its way is dropped silently, since a unit has merely died or gone out
            // of sight.
            if self.check(team, command).is_ok()
                && let Err(refusal) = self.carry_out(command, events)
            {
                self.report_refusal(command, refusal, events);
            }
        }
    }

    pub(crate) fn report_refusal(&self, command: Command, refusal: Refusal, events: &mut Events) {
        events.refuse(Some(command.unit.0), || format!("`{}`: {refusal}", command.format(self.catalog())));
    }

    fn carry_out(&mut self, Command { unit: id, order }: Command, events: &mut Events) -> Result<(), Refusal> {
        let unit = &self.units[id.index()];
        require(!self.is_producing(id), Refusal::Busy)?;
        let task = match order {
            Order::Stop => Task::Idle,
            Order::Move(to) => Task::Move(self.landing(id, to)),
            Order::AttackMove(to) => Task::AttackMove(self.landing(id, to)),
            Order::LayMine(at) => Task::Lay(self.landing(id, at)),
            Order::Attack(target) => Task::Attack(target),
            Order::Gather(source) if matches!(unit.task, Task::Gather { source: same, .. } if same == source) => {
                return Ok(());
            }
            Order::Gather(source) => self.begin_gathering(id, source),
            Order::Resume(site) => {
                let is_manned = self.active().any(|(other, unit)| other != id && unit.task == Task::Construct(site));
                require(!is_manned, Refusal::Busy)?;
                Task::Construct(site)
            }
            Order::Build(kind, tile) => {
                require(!matches!(unit.task, Task::Build { .. } | Task::Construct(_)), Refusal::Busy)?;
                self.check_price(unit.team, kind)?;
                let site = self.check_site(kind, tile)?;
                Task::Build { kind, tile, stand: self.place_beside(id, site).ok_or(Refusal::Unreachable)? }
            }
            Order::Train(kind) => self.begin_training(id, kind)?,
            Order::BuildAddon(kind) => self.begin_addon(id, kind, events)?,
            Order::ResearchMines => self.begin_research(id)?,
        };
        self.assign(id, task);
        Ok(())
    }

    /// The nearest position to `wish` that a unit can get to.
    fn landing(&mut self, id: UnitId, wish: Point) -> Point {
        let unit = &self.units[id.index()];
        let kind = &self.battlefield.catalog[unit.kind];
        let body = match kind.is(Trait::Flyer) {
            true => kind.body_at(wish).kept_in(self.ground.bounds()),
            false => self.paths.landing(&self.ground, unit.body, kind.body_at(wish)),
        };
        body.corner() - kind.body.corner()
    }

    /// The nearest position that touches a site from outside, and that the unit can get to.
    fn place_beside(&mut self, id: UnitId, site: Rect) -> Option<Point> {
        let (at, own) = (self.units[id.index()].at(), self.catalog()[self.units[id.index()].kind].body);
        let ring = Rect {
            left: site.left - own.right - 1,
            top: site.top - own.bottom - 1,
            right: site.right - own.left + 1,
            bottom: site.bottom - own.top + 1,
        };
        let (near, middle) = (Rect::from(at).kept_in(site).corner(), site.centre());
        let sides =
            |Point { x, y }| [[ring.left, y], [ring.right, y], [x, ring.top], [x, ring.bottom]].map(Point::from);
        let mut places = [sides(near), sides(middle)].concat();
        places.sort_by_key(|&place| (place - at).length_squared());
        places.into_iter().find(|&place| self.landing(id, place) == place)
    }
}

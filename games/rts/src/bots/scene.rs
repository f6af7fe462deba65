//! One frame, as the bot reads it.

use super::survey::Survey;
use super::world::{Owner, Seen, World};
use crate::geometry::{Point, Rect};
use crate::rules::catalog::{Catalog, Kind, KindId};
use crate::rules::spec::Trait;

/// The kinds that the bot knows by name. A catalog may lack any.
#[derive(Clone, Debug)]
pub struct Roster {
    pub(super) scv: Option<KindId>,
    pub(super) marine: Option<KindId>,
    pub(super) medic: Option<KindId>,
    pub(super) vulture: Option<KindId>,
    pub(super) depot: Option<KindId>,
    pub(super) refinery: Option<KindId>,
    pub(super) barracks: Option<KindId>,
    pub(super) academy: Option<KindId>,
    pub(super) factory: Option<KindId>,
    pub(super) machine_shop: Option<KindId>,
    pub(super) bunker: Option<KindId>,
    pub(super) carrier: Option<KindId>,
    pub(super) corsair: Option<KindId>,
    pub(super) pylon: Option<KindId>,
    pub(super) scourge: Option<KindId>,
    pub(super) larva: Option<KindId>,
    pub(super) egg: Option<KindId>,
    pub(super) spawning_pool: Option<KindId>,
}

impl Roster {
    pub fn of(catalog: &Catalog) -> Self {
        let kind = |name| catalog.named(name);
        Self {
            scv: kind("scv"),
            marine: kind("marine"),
            medic: kind("medic"),
            vulture: kind("vulture"),
            depot: kind("supply_depot"),
            refinery: kind("refinery"),
            barracks: kind("barracks"),
            academy: kind("academy"),
            factory: kind("factory"),
            machine_shop: kind("machine_shop"),
            bunker: kind("bunker"),
            carrier: kind("carrier"),
            corsair: kind("corsair"),
            pylon: kind("pylon"),
            scourge: kind("scourge"),
            larva: kind("larva"),
            egg: kind("egg"),
            spawning_pool: kind("spawning_pool"),
        }
    }
}

/// The units of a frame by owner, each list oldest first.
#[derive(Clone, Default)]
pub(super) struct Sightings {
    pub(super) all: Vec<Seen>,
    own: usize,
    enemies: usize,
}

impl Sightings {
    pub(super) fn refresh(&mut self, world: &dyn World) {
        self.all.clear();
        world.units(&mut self.all);
        self.all.sort_unstable_by_key(|unit| (unit.owner as u8, unit.id));
        self.own = self.all.partition_point(|unit| unit.owner == Owner::Own);
        self.enemies = self.all[self.own..].partition_point(|unit| unit.owner == Owner::Enemy);
    }
}

pub(super) struct Scene<'a> {
    pub(super) world: &'a dyn World,
    pub(super) catalog: &'a Catalog,
    pub(super) roster: &'a Roster,
    pub(super) survey: &'a Survey,
    pub(super) frame: u32,
    pub(super) home: Point,
    pub(super) own: &'a [Seen],
    pub(super) enemies: &'a [Seen],
    pub(super) resources: &'a [Seen],
    /// Whether the bot has given up its economy for good.
    pub(super) is_all_in: bool,
}

impl<'a> Scene<'a> {
    pub(super) fn new(world: &'a dyn World, roster: &'a Roster, sightings: &'a Sightings, survey: &'a Survey) -> Self {
        let (own, others) = sightings.all.split_at(sightings.own);
        let (enemies, resources) = others.split_at(sightings.enemies);
        let (catalog, frame, home) = (world.catalog(), world.frame(), world.home());
        Self { world, catalog, roster, survey, frame, home, own, enemies, resources, is_all_in: false }
    }

    #[inline]
    pub(super) fn kind(&self, unit: &Seen) -> &'a Kind {
        &self.catalog[unit.kind]
    }

    /// Our units of a kind, finished or not.
    pub(super) fn all(&self, kind: Option<KindId>) -> impl Iterator<Item = &'a Seen> + use<'a> {
        self.own.iter().filter(move |unit| Some(unit.kind) == kind)
    }

    pub(super) fn finished(&self, kind: Option<KindId>) -> impl Iterator<Item = &'a Seen> + use<'a> {
        self.all(kind).filter(|unit| unit.finished)
    }

    pub(super) fn count(&self, kind: Option<KindId>) -> usize {
        self.finished(kind).count()
    }

    /// Our finished units that have a trait.
    pub(super) fn with(&self, what: Trait) -> impl Iterator<Item = &'a Seen> + Clone + use<'a> {
        let catalog = self.catalog;
        self.own.iter().filter(move |unit| unit.finished && catalog[unit.kind].is(what))
    }

    /// Without a depot there is nothing for workers to do but fight.
    pub(super) fn has_economy(&self) -> bool {
        !self.is_all_in && self.with(Trait::ResourceDepot).next().is_some()
    }

    /// Our units that fight or heal.
    pub(super) fn troops(&self) -> impl Iterator<Item = &'a Seen> + use<'a> {
        let (catalog, has_economy) = (self.catalog, self.has_economy());
        self.own.iter().filter(move |unit| {
            let kind = &catalog[unit.kind];
            let is_exempt = kind.is_fixture() || kind.is(Trait::Mine) || (has_economy && kind.is(Trait::Worker));
            unit.finished && !is_exempt && (kind.is_armed() || kind.is(Trait::Healer))
        })
    }

    /// Whether we have begun any building but a command center, which is the sign to scout.
    pub(super) fn has_expanded(&self) -> bool {
        self.own
            .iter()
            .map(|unit| self.kind(unit))
            .any(|kind| kind.is(Trait::Building) && !kind.is(Trait::ResourceDepot))
    }

    /// The last start location that we have not explored.
    pub(super) fn unexplored_start(&self) -> Option<Point> {
        self.world.start_locations().iter().copied().rfind(|start| !self.world.is_explored(start.tile()))
    }

    pub(super) fn is_on_map(&self, at: Point) -> bool {
        self.survey.ground.bounds().contains(at.into())
    }

    /// The supply that our unfinished buildings will give.
    pub(super) fn supply_to_come(&self) -> u32 {
        self.own.iter().filter(|unit| !unit.finished).map(|unit| self.kind(unit).spec.supply_provided).sum()
    }
}

/// The nearest of the units. Ties go to the first.
pub(super) fn nearest<'a>(to: Rect, units: impl IntoIterator<Item = &'a Seen>) -> Option<&'a Seen> {
    units.into_iter().min_by_key(|unit| to.distance(unit.body))
}

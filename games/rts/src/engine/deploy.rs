//! The start of a game: putting a scenario's units, bases and resources on the map.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use sandtable_core::random::Stream;
use sandtable_core::{Diagnostic, path};

use super::bodies::{Bodies, SOLID};
use super::combat::Senses;
use super::sight::Sight;
use super::unit::NEUTRAL;
use super::{Battle, Side};
use crate::engine::ground::Ground;
use crate::engine::paths::Paths;
use crate::geometry::{ONE, Point, Rect};
use crate::rules::battlefield::{Battlefield, Group};
use crate::rules::catalog::Kind;
use crate::rules::spec::Trait;

/// How many random places a scattered unit tries before it takes the nearest free one.
const DRAWS: usize = 32;
/// The index of bodies is sorted after this many units, or placing a scattered crowd would take quadratic time.
const SORT_UNITS: usize = 2048;
/// How many places may be tried in vain, for all units together, so that a hopeless crowd is refused soon.
const SEARCH_BUDGET: usize = 4_000_000;

impl Battle {
    /// The first frame. Ids go to the file's units in their order, then to the bases, then to the map's resources.
    pub(crate) fn new(battlefield: Arc<Battlefield>, seed: u64) -> Result<Self, Diagnostic> {
        let mut battle = Self::empty(battlefield.clone());
        let mut random = Stream::new(seed, "rts start");
        let homes = draw_homes(&battlefield, &mut random);
        let fixtures =
            battlefield.fixtures().chain(battlefield.bases.iter().zip(&homes).map(|(base, &at)| (base.kind, at)));
        let fixtures: Vec<Rect> = fixtures.map(|(kind, at)| battlefield.catalog[kind].body_at(at)).collect();
        if !fixtures.is_empty() {
            battle.ground = Arc::new(Ground::clone(&battlefield.map.walls).with(fixtures));
        }
        let mut search = Search { rings: BTreeMap::new(), budget: SEARCH_BUDGET };
        for (index, group) in battlefield.groups.iter().enumerate() {
            for _ in 0..group.count {
                let at = battle
                    .find_place(group, &mut random, &mut search)
                    .map_err(|diagnostic| diagnostic.at(path!["units", index]))?;
                let id = battle.spawn(group.kind, group.team.unwrap_or(NEUTRAL), at);
                battle.units[id.index()].health.hp = group.hp;
                if battle.units.len().is_multiple_of(SORT_UNITS) {
                    battle.bodies.sort(|id| battle.units[id.index()].team);
                }
            }
        }
        for (index, (base, &at)) in battlefield.bases.iter().zip(&homes).enumerate() {
            let depot = battle.spawn(base.kind, base.team, at);
            for worker in base.worker.into_iter().flat_map(|worker| std::iter::repeat_n(worker, base.workers as usize))
            {
                let crowded = || {
                    Diagnostic::new("there is no room for the workers")
                        .advise("lower `workers`")
                        .at(path!["bases", index])
                };
                let at = battle.spawn_point(battle.units[depot.index()].body, worker).ok_or_else(crowded)?;
                battle.spawn(worker, base.team, at);
            }
        }
        for &(kind, at) in &battlefield.map.resources {
            battle.spawn(kind, NEUTRAL, at);
        }
        battle.settle_in();
        Ok(battle)
    }

    fn empty(battlefield: Arc<Battlefield>) -> Self {
        let (rules, walls) = (&battlefield.rules, &battlefield.map.walls);
        let side = Side {
            minerals: rules.start_minerals,
            gas: rules.start_gas,
            mines_researched: rules.mines,
            ..Side::default()
        };
        let fastest = battlefield.catalog.iter().map(|(_, kind)| kind.speed).max().unwrap_or(0);
        Self {
            frame: 0,
            end: None,
            units: Vec::with_capacity(battlefield.groups.iter().map(|group| group.count as usize).sum()),
            sides: vec![side; battlefield.controllers.len()],
            pending: VecDeque::new(),
            sight: battlefield.mode.fog.then(|| Sight::new(walls.tiles(), battlefield.controllers.len())),
            top_speed: 0,
            alarm: 0,
            active: Vec::new(),
            mines: Vec::new(),
            detectors: Vec::new(),
            resources: Vec::new(),
            starts: battlefield.map.starts.clone(),
            senses: battlefield.catalog.iter().map(|(_, kind)| Senses::of(kind)).collect(),
            ground: walls.clone(),
            paths: Paths::default(),
            bodies: Bodies::new(walls.bounds(), fastest / ONE + 1),
            strides: Vec::new(),
            shots: Vec::new(),
            dying: Vec::new(),
            busy: Vec::new(),
            neighbours: Vec::new(),
            battlefield,
        }
    }

    fn settle_in(&mut self) {
        let battlefield = self.battlefield.clone();
        let with = |battle: &Self, what: Trait| {
            Vec::from_iter(
                battle.active().filter(|(_, unit)| battlefield.catalog[unit.kind].is(what)).map(|(id, _)| id),
            )
        };
        let refineries = with(self, Trait::Refinery);
        refineries.iter().for_each(|&id| self.cover_geyser(id));
        if !refineries.is_empty() {
            self.survey();
        }
        for team in 0..self.teams() {
            let own = self
                .active()
                .filter(|(_, unit)| unit.team == team)
                .map(|(_, unit)| (&battlefield.catalog[unit.kind], unit.at()));
            let Some((_, home)) = own.min_by_key(|(kind, _)| (!kind.is(Trait::ResourceDepot), !kind.is_fixture()))
            else {
                continue;
            };
            self.sides[usize::from(team)].home = home;
            if !self.starts.contains(&home) {
                self.starts.push(home);
            }
        }
        self.bodies.sort(|id| self.units[id.index()].team);
        self.update_sight();
        self.judge();
    }

    pub(super) fn has_room(&self, kind: &Kind, at: Point) -> bool {
        let body = kind.body_at(at);
        match kind.is(Trait::Flyer) {
            true => self.ground.bounds().contains(body),
            false => self.ground.is_free(body) && (kind.is(Trait::Mine) || !self.bodies.any_in(body, SOLID)),
        }
    }

    /// A seeded place within the group's spread, or else the nearest free one that can be walked to.
    fn find_place(&mut self, group: &Group, random: &mut Stream, search: &mut Search) -> Result<Point, Diagnostic> {
        let battlefield = self.battlefield.clone();
        let kind = &battlefield.catalog[group.kind];
        if kind.is_fixture() {
            return Ok(group.at);
        }
        let origin = kind.body_at(group.at);
        let in_the_open = self.ground.is_free(origin) && !kind.is(Trait::Flyer);
        let mut fits = |at: Point| {
            let body = kind.body_at(at);
            self.has_room(kind, at) && (!in_the_open || self.paths.landing(&self.ground, origin, body) == body)
        };
        let mut offset = |spread: i32| random.between((-spread).into(), spread.into()) as i32;
        let draws = if group.spread == 0 { 0 } else { DRAWS };
        if let Some(at) =
            (0..draws).map(|_| group.at + Point::new(offset(group.spread), offset(group.spread))).find(|&at| fits(at))
        {
            return Ok(at);
        }
        let pitch = kind.body.size();
        let ring = search.rings.entry((group.at, pitch)).or_insert(0);
        while search.budget > 0 && *ring * pitch.x.min(pitch.y) <= battlefield.map.walls.bounds().size().reach() {
            let places = Rect::from(Point::ZERO).grown(*ring).outline();
            let mut places = places.map(|step| group.at + Point::new(step.x * pitch.x, step.y * pitch.y));
            if let Some(at) = places.find(|&at| fits(at)) {
                return Ok(at);
            }
            search.budget = search.budget.saturating_sub(8 * *ring as usize + 1);
            *ring += 1;
        }
        let cause = format!("there is no room for another {} around [{}, {}]", kind.name, group.at.x, group.at.y);
        Err(Diagnostic::new(cause).advise("place fewer units, or draw a larger map"))
    }
}

/// What is known of the crowds placed so far.
struct Search {
    /// For a point and a size of body, the first ring of places around it that is not full.
    rings: BTreeMap<(Point, Point), i32>,
    budget: usize,
}

/// Each base's start location: the one that it names, or a free one drawn by the seed.
fn draw_homes(battlefield: &Battlefield, random: &mut Stream) -> Vec<Point> {
    let is_named = |start: usize| battlefield.bases.iter().any(|base| base.start == Some(start));
    let mut free: Vec<usize> = (0..battlefield.map.starts.len()).filter(|&start| !is_named(start)).collect();
    random.shuffle(&mut free);
    let starts = battlefield.bases.iter().filter_map(|base| base.start.or_else(|| free.pop()));
    starts.map(|start| battlefield.map.starts[start]).collect()
}

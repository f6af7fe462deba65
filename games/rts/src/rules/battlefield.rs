//! A scenario that has passed validation, in the form that a simulation starts from.

use std::sync::Arc;

use sandtable_core::{Diagnostic, limits, path};

use crate::file::{self, Controller, File, Placement, TEAMS};
use crate::geometry::{ONE, Point, Rect, TILE};
use crate::rules::catalog::{Catalog, KindId};
use crate::rules::map::{self, Map};
use crate::rules::spec::Trait;
use crate::rules::{Mode, Rules};

#[derive(Clone, Debug)]
pub(crate) struct Battlefield {
    pub(crate) rules: Rules,
    pub(crate) mode: Mode,
    skirmish: bool,
    pub(crate) catalog: Arc<Catalog>,
    pub(crate) map: Map,
    pub(crate) groups: Vec<Group>,
    pub(crate) bases: Vec<Base>,
    /// One for each team.
    pub(crate) controllers: Vec<Controller>,
}

/// One entry of `units`.
#[derive(Clone, Debug)]
pub(crate) struct Group {
    pub(crate) kind: KindId,
    pub(crate) team: Option<u8>,
    pub(crate) at: Point,
    /// What each starts with, in 256ths.
    pub(crate) hp: i32,
    pub(crate) count: u32,
    pub(crate) spread: i32,
}

#[derive(Clone, Debug)]
pub(crate) struct Base {
    pub(crate) kind: KindId,
    pub(crate) team: u8,
    pub(crate) start: Option<usize>,
    pub(crate) worker: Option<KindId>,
    pub(crate) workers: u32,
}

impl Battlefield {
    /// Validates a file, and writes its defaults out in it.
    pub(crate) fn new(file: &mut File, catalog: Arc<Catalog>) -> Result<Self, Diagnostic> {
        let text = file.map.get_or_insert_with(|| map::open_text(map::DEFAULT_SIDE, map::DEFAULT_SIDE));
        let map = Map::parse(text, &catalog).map_err(|diagnostic| diagnostic.at(path!["map"]));
        let read =
            |(index, unit)| read_group(unit, &catalog).map_err(|diagnostic| diagnostic.at(path!["units", index]));
        let (map, groups) = Diagnostic::both(map, Diagnostic::collect(file.units.iter().enumerate().map(read)))?;
        let read = |index| {
            read_base(&file.bases, index, &catalog, &map).map_err(|diagnostic| diagnostic.at(path!["bases", index]))
        };
        let bases = Diagnostic::collect((0..file.bases.len()).map(read))?;

        let counts = groups.iter().map(|group| group.count).chain(bases.iter().map(|base| base.workers + 1));
        let count = counts.map(u64::from).sum::<u64>() + map.resources.len() as u64;
        if count > limits::UNITS as u64 {
            return Err(Diagnostic::new(format!("{count} units are over the limit of {} units", limits::UNITS))
                .at(path!["units"]));
        }
        if file.controllers.len() > usize::from(TEAMS) {
            let cause = format!("{} controllers are over the limit of {TEAMS} teams", file.controllers.len());
            return Err(Diagnostic::new(cause).at(path!["controllers"]));
        }
        let skirmish = bases.is_empty() && !groups.iter().any(|group| catalog[group.kind].is(Trait::Building));
        let teams = groups.iter().filter_map(|group| group.team).chain(bases.iter().map(|base| base.team));
        let teams = teams.max().map_or(0, |last| usize::from(last) + 1);
        if file.controllers.is_empty() {
            file.controllers = vec![if skirmish { Controller::Attack } else { Controller::Improved }; teams];
        } else if file.controllers.len() < teams {
            let cause = format!("team {} has units but no controller", teams - 1);
            return Err(Diagnostic::new(cause)
                .advise(format!("list {teams} controllers: teams count from 0"))
                .at(path!["controllers"]));
        }
        let mode = file.rules.settle(skirmish);
        let battlefield = Self {
            rules: file.rules.clone(),
            mode,
            skirmish,
            catalog,
            map,
            groups,
            bases,
            controllers: file.controllers.clone(),
        };
        battlefield.check_places()?;
        Ok(battlefield)
    }

    /// Whether it is a full game, and not a skirmish.
    pub(crate) fn has_buildings(&self) -> bool {
        !self.skirmish
    }

    /// The buildings and resources whose places the seed does not decide.
    pub(crate) fn fixtures(&self) -> impl Iterator<Item = (KindId, Point)> {
        let placed = self.groups.iter().map(|group| (group.kind, group.at));
        placed.filter(|&(kind, _)| self.catalog[kind].is_fixture()).chain(self.map.resources.iter().copied())
    }

    fn check_places(&self) -> Result<(), Diagnostic> {
        let (catalog, walls) = (&self.catalog, &self.map.walls);
        let mut taken = Lots::new(walls.tiles().size());
        for &(kind, at) in &self.map.resources {
            if !walls.is_free(catalog[kind].body_at(at)) {
                let cause =
                    format!("the {} at [{}, {}] reaches into a wall or off the map", catalog[kind].name, at.x, at.y);
                return Err(Diagnostic::new(cause).advise("lower its `extent`").at(path!["map"]));
            }
            taken.add(kind, at, catalog);
        }
        for (index, base) in self.bases.iter().enumerate() {
            let starts =
                self.map.starts.iter().enumerate().filter(|&(start, _)| base.start.is_none_or(|own| own == start));
            for (_, &at) in starts {
                if !walls.is_free(catalog[base.kind].body_at(at)) {
                    let cause = format!(
                        "a {} does not fit on the start location at [{}, {}]",
                        catalog[base.kind].name, at.x, at.y
                    );
                    return Err(Diagnostic::new(cause).advise("leave more room around it").at(path!["bases", index]));
                }
                taken.add(base.kind, at, catalog);
            }
        }
        let (fixtures, others): (Vec<_>, Vec<_>) =
            self.groups.iter().enumerate().partition(|(_, group)| catalog[group.kind].is_fixture());
        let check = |(index, group): (usize, &Group)| {
            let kind = &catalog[group.kind];
            let body = kind.body_at(group.at);
            let refuse = |problem: &str, advice: String| {
                let cause = format!("the {} at [{}, {}] {problem}", kind.name, group.at.x, group.at.y);
                Err(Diagnostic::new(cause).advise(advice).at(path!["units", index, "at"]))
            };
            let extent =
                format!("its box runs from [{}, {}] to [{}, {}]", body.left, body.top, body.right, body.bottom);
            let size = walls.bounds().size();
            if !walls.bounds().contains(body) {
                return refuse(
                    "is off the map",
                    format!("`at` is in pixels, the map has {} x {}, and {extent}", size.x, size.y),
                );
            }
            // A scattered unit is not checked, since it will be moved to a free place.
            if kind.is(Trait::Flyer) || group.spread > 0 {
                return Ok(());
            }
            if !walls.is_free(body) {
                return refuse("is in a wall", format!("move it: `at` is in pixels, a tile has {TILE}, and {extent}"));
            }
            let shares = |(other, at): (KindId, Point)| {
                let pair = |a, b| kind.is(a) && catalog[other].is(b);
                at.tile() == group.at.tile()
                    && (pair(Trait::Refinery, Trait::Geyser) || pair(Trait::Geyser, Trait::Refinery))
            };
            if let Some((other, _)) = taken.under(body, catalog).find(|&other| !shares(other)) {
                return refuse(&format!("is in a {}", catalog[other].name), format!("move it: {extent}"));
            }
            if kind.is_fixture() {
                taken.add(group.kind, group.at, catalog);
            }
            Ok(())
        };
        Diagnostic::collect(fixtures.into_iter().chain(others).map(check)).map(drop)
    }
}

/// The fixtures in each square of 8 x 8 tiles.
struct Lots {
    width: i32,
    lots: Vec<Vec<(KindId, Point)>>,
}

impl Lots {
    fn new(tiles: Point) -> Self {
        let width = tiles.x / 8 + 1;
        Self { width, lots: vec![Vec::new(); (width * (tiles.y / 8 + 1)) as usize] }
    }

    fn touched(width: i32, body: Rect) -> impl Iterator<Item = usize> {
        let lots = Rect { left: body.left >> 8, top: body.top >> 8, right: body.right >> 8, bottom: body.bottom >> 8 };
        lots.points().map(move |lot| (lot.y * width + lot.x) as usize)
    }

    fn add(&mut self, kind: KindId, at: Point, catalog: &Catalog) {
        Self::touched(self.width, catalog[kind].body_at(at)).for_each(|lot| self.lots[lot].push((kind, at)));
    }

    fn under(&self, body: Rect, catalog: &Catalog) -> impl Iterator<Item = (KindId, Point)> {
        let near = Self::touched(self.width, body).flat_map(|lot| self.lots[lot].iter().copied());
        near.filter(move |&(kind, at)| catalog[kind].body_at(at).overlaps(body))
    }
}

fn read_group(unit: &Placement, catalog: &Catalog) -> Result<Group, Diagnostic> {
    let id = catalog.find(&unit.kind).map_err(|diagnostic| diagnostic.at(path!["kind"]))?;
    let kind = &catalog[id];
    if unit.team.is_none() && !kind.is_resource() {
        return Err(Diagnostic::new(format!("the {} has no `team`", kind.name)).advise("add one, such as `team = 0`"));
    }
    if kind.is_fixture() && (unit.count > 1 || unit.spread > 0) {
        let cause = format!("a {} takes no `count` or `spread`", kind.name);
        return Err(Diagnostic::new(cause).advise("give each building and resource its own entry"));
    }
    let team = unit.team.filter(|_| !kind.is_resource());
    let hp = unit.hp.map_or(kind.hp, |hp| kind.hp.min(hp as i32 * ONE));
    Ok(Group { kind: id, team, at: unit.at.into(), hp, count: unit.count, spread: unit.spread })
}

fn read_base(bases: &[file::Base], index: usize, catalog: &Catalog, map: &Map) -> Result<Base, Diagnostic> {
    let base = &bases[index];
    let kind = catalog.find(&base.kind).map_err(|diagnostic| diagnostic.at(path!["kind"]))?;
    if !catalog[kind].is(Trait::Building) {
        let diagnostic = Diagnostic::new(format!("`{}` is not a building", catalog[kind].name));
        return Err(diagnostic.advise("write command_center, nexus or hatchery").at(path!["kind"]));
    }
    let starts = map.starts.len();
    if index >= starts || base.start.is_some_and(|start| start as usize >= starts) {
        let cause = format!("the map has {starts} start locations, which is too few for this base");
        return Err(
            Diagnostic::new(cause).advise("they count from 0; draw another as a block of `s`, 4 wide and 3 high")
        );
    }
    if let Some(start) = base.start.filter(|_| bases[..index].iter().any(|other| other.start == base.start)) {
        return Err(Diagnostic::new(format!("start location {start} is taken"))
            .advise("give each base its own")
            .at(path!["start"]));
    }
    let worker = catalog[kind].made_by.filter(|&worker| catalog[worker].is(Trait::Worker));
    Ok(Base { kind, team: base.team, start: base.start.map(|start| start as usize), worker, workers: base.workers })
}

//! Fog of war, and who can see a hidden mine.

use sandtable_core::Events;

use super::Battle;
use super::unit::{Task, Unit};
use crate::engine::order::UnitId;
use crate::geometry::{Point, Rect, TILE};
use crate::rules::catalog::Kind;
use crate::rules::spec::Trait;

/// Set for good once a tile has been seen. The bits below count the units that see it now.
const EXPLORED: u32 = 1 << 31;
/// How often it is checked whether a team has found an enemy's base.
const SCOUT_FRAMES: u32 = 8;

#[derive(Clone, Debug)]
pub(super) struct Sight {
    map: Rect,
    /// A value for each tile, ordered by team and then row by row.
    tiles: Vec<u32>,
}

impl Sight {
    pub(super) fn new(map: Rect, teams: usize) -> Self {
        Self { map, tiles: vec![0; teams * (map.size().x * map.size().y) as usize] }
    }

    fn index(&self, team: u8, tile: Point) -> usize {
        let size = self.map.size();
        ((i32::from(team) * size.y + tile.y) * size.x + tile.x) as usize
    }

    pub(super) fn is_visible(&self, team: u8, tile: Point) -> bool {
        self.tiles[self.index(team, tile)] > EXPLORED
    }

    pub(super) fn is_explored(&self, team: u8, tile: Point) -> bool {
        self.tiles[self.index(team, tile)] != 0
    }

    /// Moves a unit's field of view to another tile, or removes it. Only a unit that changes tile costs any time.
    pub(super) fn move_view(&mut self, unit: &mut Unit, kind: &Kind, from: Option<Point>) {
        let before = std::mem::replace(&mut unit.sees_from, from);
        if before != from {
            let radius = kind.spec.sight as i32;
            before.into_iter().for_each(|tile| self.paint(unit.team, tile, radius, |lights| lights - 1));
            from.into_iter().for_each(|tile| self.paint(unit.team, tile, radius, |lights| (lights + 1) | EXPLORED));
        }
    }

    /// Changes each tile whose centre is within `radius` pixels of the centre of `from`.
    fn paint(&mut self, team: u8, from: Point, radius: i32, change: impl Fn(u32) -> u32) {
        let rows = Rect::from(from).grown(radius / TILE).within(self.map);
        for y in rows.top..=rows.bottom {
            let half = (radius * radius - ((y - from.y) * TILE).pow(2)).isqrt() / TILE;
            let [first, last] = [rows.left.max(from.x - half), rows.right.min(from.x + half)]
                .map(|x| self.index(team, Point::new(x, y)));
            self.tiles[first..=last].iter_mut().for_each(|lights| *lights = change(*lights));
        }
    }

    pub(super) fn explored(&self) -> impl Iterator<Item = u64> {
        self.tiles.chunks(64).map(|tiles| tiles.iter().fold(0, |bits, tile| bits << 1 | u64::from(tile >> 31)))
    }
}

impl Battle {
    /// Whether any of a unit is on a tile that a team sees. It may still be hidden.
    #[inline]
    pub(crate) fn sees(&self, team: u8, id: UnitId) -> bool {
        self.sight
            .as_ref()
            .is_none_or(|sight| self.units[id.index()].body.tiles().points().any(|tile| sight.is_visible(team, tile)))
    }

    pub(super) fn update_sight(&mut self) {
        if let Some(sight) = &mut self.sight {
            for &id in &self.active {
                let unit = &mut self.units[id.index()];
                sight.move_view(unit, &self.battlefield.catalog[unit.kind], Some(unit.at().tile()));
            }
        }
        for index in 0..self.mines.len() {
            self.expose(self.mines[index]);
        }
    }

    /// Reports the first building that a team sees of each enemy, in the name of its unit that is nearest to it.
    pub(super) fn report_bases(&mut self, events: &mut Events) {
        if self.sight.is_none() || !self.frame.is_multiple_of(SCOUT_FRAMES) {
            return;
        }
        for team in 0..self.teams() {
            let mut scouted = self.sides[usize::from(team)].scouted | 1 << team;
            for (id, building) in self.active().filter(|(_, unit)| self.catalog()[unit.kind].is(Trait::Building)) {
                if scouted & 1 << building.team != 0 || !self.sees(team, id) {
                    continue;
                }
                scouted |= 1 << building.team;
                let own = self.active().filter(|(_, unit)| unit.team == team);
                let Some((scout, _)) = own.min_by_key(|(_, unit)| unit.body.distance(building.body)) else { continue };
                events.emit("scouted", Some(scout.0), || {
                    let (enemy, Point { x, y }) = (building.team, building.at());
                    format!("{} finds the base of team {enemy}: {} at [{x}, {y}]", self.title(scout), self.title(id))
                });
            }
            self.sides[usize::from(team)].scouted = scouted;
        }
    }

    /// Works out which teams may attack a mine.
    fn expose(&mut self, id: UnitId) {
        let mine = &self.units[id.index()];
        let mut teams = if mine.task == Task::Hidden { 0 } else { u8::MAX };
        for detector in self.detectors.iter().map(|detector| &self.units[detector.index()]) {
            if detector.is_finished()
                && detector.body.distance(mine.body) <= self.catalog()[detector.kind].spec.sight as i32
            {
                teams |= 1 << detector.team;
            }
        }
        teams &= !(1 << mine.team);
        if teams != mine.exposed_to {
            self.alarm = self.frame;
            self.units[id.index()].exposed_to = teams;
            self.bodies.tag(id, self.tags(id));
        }
    }

    /// Notes a new unit that hides or detects.
    pub(super) fn enlist_for_sight(&mut self, id: UnitId) {
        let kind = &self.battlefield.catalog[self.units[id.index()].kind];
        self.mines.extend(kind.is(Trait::Mine).then_some(id));
        self.detectors.extend(kind.is(Trait::Detector).then_some(id));
    }
}

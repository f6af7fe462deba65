//! What the bot remembers of the map: its walls, and the buildings and resources that it has seen.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use super::scene::Sightings;
use super::world::{Owner, Seen, World};
use crate::engine::ground::Ground;
use crate::engine::order::UnitId;
use crate::engine::paths::Paths;
use crate::geometry::{CELL, Point, Rect, TILE};

/// The stretch of the way out, in tiles from home, where a choke point is looked for.
const CHOKE_TILES: std::ops::Range<usize> = 9..40;
/// Ground wider than this, in tiles, is open.
const OPEN_WIDTH: i32 = 16;
/// How many tiles before and behind the choke point count as inside and outside it.
const APRON_TILES: usize = 4;

#[derive(Clone)]
pub(super) struct Survey {
    walls: Arc<Ground>,
    /// The walls with every fixture that we know of.
    pub(super) ground: Arc<Ground>,
    /// The buildings and resources, as they were last seen.
    fixtures: BTreeMap<UnitId, Seen>,
    choke: OnceLock<Choke>,
}

/// The narrowest place on the way out of home.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choke {
    pub(super) inside: Point,
    pub(super) middle: Point,
    pub(super) outside: Point,
}

impl Survey {
    pub(super) fn new(world: &impl World) -> Self {
        let cells = Rect::sized(Point::ZERO, world.size().times(TILE / CELL)).points();
        let blocked = cells.filter(|&cell| !world.is_walkable(cell));
        let walls = Arc::new(
            Ground::open(world.size()).with(blocked.map(|cell| Rect::sized(cell.times(CELL), Point::new(CELL, CELL)))),
        );
        Self { ground: walls.clone(), walls, fixtures: BTreeMap::new(), choke: OnceLock::new() }
    }

    pub(super) fn refresh(&mut self, world: &dyn World, sightings: &Sightings) {
        let catalog = world.catalog();
        let (mut changed, mut in_view) = (false, 0);
        for unit in sightings.all.iter().filter(|unit| catalog[unit.kind].is_fixture()) {
            changed |= self.fixtures.insert(unit.id, *unit).is_none_or(|old| old.body != unit.body);
            in_view += 1;
        }
        let known = self.fixtures.len();
        if in_view < known {
            self.fixtures.retain(|_, old| {
                let key = |unit: &Seen| (unit.owner as u8, unit.id);
                match sightings.all.binary_search_by_key(&key(old), key) {
                    // In Brood War a building may lift off.
                    Ok(index) => catalog[sightings.all[index].kind].is_fixture(),
                    Err(_) => old.owner != Owner::Own && !world.is_visible(old.at.tile()),
                }
            });
        }
        if changed || known != self.fixtures.len() {
            self.ground = Arc::new(Ground::clone(&self.walls).with(self.fixtures.values().map(|unit| unit.body)));
        }
    }

    pub(super) fn enemy_buildings(&self) -> impl Iterator<Item = &Seen> {
        self.fixtures.values().filter(|unit| unit.owner == Owner::Enemy)
    }

    pub(super) fn fixtures(&self) -> impl Iterator<Item = &Seen> + Clone {
        self.fixtures.values()
    }

    pub(super) fn choke(&self, world: &dyn World) -> Choke {
        *self.choke.get_or_init(|| {
            let home = world.home();
            let away = world
                .start_locations()
                .iter()
                .copied()
                .filter(|&start| start != home)
                .max_by_key(|&start| home.distance(start));
            let goal = away.unwrap_or(self.walls.bounds().centre());
            let route = Paths::default().route(&self.walls, Rect::from(home.tile()).pixels(), goal.into());
            let stretch = CHOKE_TILES.start..CHOKE_TILES.end.min(route.len() / 2);
            let narrowest = stretch.min_by_key(|&step| self.passage(route[step]).size().reach().min(OPEN_WIDTH));
            let narrowest = narrowest.unwrap_or(route.len() / 3);
            let place = |step: usize| route.get(step).or(route.last()).map_or(home, |&tile| tile.tile_centre());
            let passage = self.passage(place(narrowest).tile());
            let middle = if passage.size().reach() < OPEN_WIDTH { passage.pixels().centre() } else { place(narrowest) };
            Choke {
                inside: place(narrowest.saturating_sub(APRON_TILES)),
                middle,
                outside: place(narrowest + APRON_TILES),
            }
        })
    }

    /// The shorter of the row and the column of open tiles through this one.
    fn passage(&self, tile: Point) -> Rect {
        let run = |step: Point| {
            let open = (1..=OPEN_WIDTH)
                .map(|count| tile + step.times(count))
                .take_while(|&next| self.walls.are_empty(next.into()));
            Rect::from(open.last().unwrap_or(tile))
        };
        let [row, column] = [Point::new(1, 0), Point::new(0, 1)].map(|step| run(step).union(run(step.times(-1))));
        if row.size().x <= column.size().y { row } else { column }
    }
}

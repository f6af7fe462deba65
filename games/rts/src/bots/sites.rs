//! Where to build.

use super::scene::{Scene, nearest};
use super::world::{Activity, Owner, Seen};
use crate::engine::paths::Paths;
use crate::geometry::{Point, Rect};
use crate::rules::catalog::{Kind, KindId};
use crate::rules::spec::Trait;

/// How far from home a site may be, in tiles.
const SEARCH_TILES: i32 = 64;
/// A resource this many pixels from a depot is mined from it.
const MINING_RANGE: i32 = 320;

/// A building that is ordered but not begun.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    pub(super) kind: KindId,
    pub(super) tile: Point,
}

impl Scene<'_> {
    /// The top left tile of the site nearest to home that leaves a free tile all round and the mining paths clear. For
    /// a refinery it is a geyser's tile.
    pub(super) fn site(&self, kind: KindId, builder: &Seen, plans: &[Plan]) -> Option<Point> {
        let (building, ground) = (&self.catalog[kind], &self.survey.ground);
        if building.is(Trait::Refinery) {
            let geysers = self.resources.iter().filter(|unit| self.kind(unit).is(Trait::Geyser));
            let geyser =
                nearest(self.home.into(), geysers).filter(|geyser| geyser.at.distance(self.home) <= 2 * MINING_RANGE);
            return geyser.map(|geyser| building.tile_at(geyser.at));
        }
        let reserved = self.reserved_tiles(builder, plans);
        let mut paths = Paths::default();
        let mut fits = |tile: Point| {
            let lot = self.lot(kind, building, tile);
            ground.are_empty(lot.grown(1))
                && !reserved.iter().any(|taken| taken.overlaps(lot))
                && lot.points().all(|tile| self.world.is_buildable(tile) && self.world.is_explored(tile))
                && paths.reaches(ground, builder.body, lot.pixels(), 0)
        };
        let centred = building.tile_at(self.home);
        let mut best: Option<(i64, Point)> = None;
        for ring in 0..=SEARCH_TILES {
            if best.is_some_and(|(least, _)| least <= i64::from(ring * ring)) {
                break;
            }
            for tile in Rect::from(centred).grown(ring).outline() {
                let distance = (tile - centred).length_squared();
                if best.is_none_or(|(least, _)| distance < least) && fits(tile) {
                    best = Some((distance, tile));
                }
            }
        }
        best.map(|(_, tile)| tile)
    }

    /// The tiles of a building, and of the add-on that it may get.
    fn lot(&self, id: KindId, kind: &Kind, tile: Point) -> Rect {
        let addon = self.roster.machine_shop.map(|shop| &self.catalog[shop]).filter(|shop| shop.made_by == Some(id));
        addon.map_or(kind.footprint(tile), |addon| {
            kind.footprint(tile).union(addon.footprint(kind.addon_tile(tile, addon)))
        })
    }

    /// The tiles not to build on: mining paths, other buildings with their margins, and wherever a unit stands.
    fn reserved_tiles(&self, builder: &Seen, plans: &[Plan]) -> Vec<Rect> {
        let mut reserved = Vec::new();
        let sources =
            self.survey.fixtures().filter(|unit| unit.owner == Owner::Neutral || self.kind(unit).is(Trait::Refinery));
        for depot in self.with(Trait::ResourceDepot) {
            let mined = sources.clone().filter(|source| source.body.distance(depot.body) <= MINING_RANGE);
            reserved.extend(mined.map(|source| source.body.union(depot.body).tiles()));
        }
        reserved.extend(plans.iter().map(|plan| self.lot(plan.kind, &self.catalog[plan.kind], plan.tile).grown(1)));
        for unit in self.own.iter().chain(self.enemies).filter(|unit| unit.id != builder.id) {
            let kind = self.kind(unit);
            if kind.is_fixture() {
                reserved.push(self.lot(unit.kind, kind, kind.tile_at(unit.at)).grown(1));
            } else if unit.activity == Activity::Idle && !kind.is(Trait::Flyer) {
                reserved.push(unit.body.tiles());
            }
        }
        reserved
    }
}

//! The original bot with its flaws mended. It fights in every frame, and plans in every eighth.

use super::Options;
use super::army::{Army, LATEST_ATTACK_FRAME};
use super::economy::Economy;
use super::ledger::Ledger;
use super::scene::Scene;
use crate::geometry::{Point, Rect};
use crate::rules::spec::Trait;

pub(super) const PLAN_FRAMES: u32 = 8;
/// The tiles between the places that a sweep visits, which is less than any unit's sight spans.
const SWEEP_TILES: i32 = 6;
/// Places last seen within the same span of this many frames are equally stale.
const STALE_FRAMES: u32 = 1000;

#[derive(Clone)]
pub(super) struct Improved {
    pub(super) economy: Economy,
    army: Army,
    sweep: Sweep,
}

impl Improved {
    pub(super) fn new(options: Options) -> Self {
        Self { economy: Economy::default(), army: Army::new(options.fight_at_once), sweep: Sweep::default() }
    }

    pub(super) fn think(&mut self, scene: &Scene, ledger: &mut Ledger) {
        let scene = &Scene { is_all_in: scene.frame >= LATEST_ATTACK_FRAME && is_mined_out(scene), ..*scene };
        if scene.frame.is_multiple_of(PLAN_FRAMES) {
            self.sweep.refresh(scene);
            self.economy.plan(scene, &mut self.sweep, ledger);
        }
        self.army.command(scene, &mut self.sweep, ledger);
    }
}

/// Whether it knows of no minerals to gather, and has too few for another marine.
fn is_mined_out(scene: &Scene) -> bool {
    let cheapest = scene.roster.marine.map_or(u32::MAX, |marine| scene.catalog[marine].spec.minerals);
    scene.world.stock().minerals < cheapest && !scene.survey.fixtures().any(|unit| scene.kind(unit).is(Trait::Minerals))
}

/// The search of the whole map for an enemy that is not where it should be.
#[derive(Clone, Default)]
pub(super) struct Sweep {
    /// The places to visit, each with the last frame at which it was in view or someone set out for it. The list is
    /// empty until it is needed.
    places: Vec<(Point, u32)>,
}

impl Sweep {
    fn refresh(&mut self, scene: &Scene) {
        let in_view = self.places.iter_mut().filter(|(at, _)| scene.world.is_visible(at.tile()));
        in_view.for_each(|(_, seen)| *seen = scene.frame + STALE_FRAMES);
    }

    /// An unexplored start location, or else the nearest of the places that have been out of view the longest.
    pub(super) fn next(&mut self, scene: &Scene, from: Point) -> Option<Point> {
        let starts = scene.world.start_locations().iter().copied();
        if self.places.is_empty() {
            let (map, size) = (scene.survey.ground.tiles(), scene.world.size());
            let grid =
                Rect::sized(Point::ZERO, Point::new(size.x / SWEEP_TILES + 1, size.y / SWEEP_TILES + 1)).points();
            let tiles = grid.map(|place| Rect::from(place.times(SWEEP_TILES) + Point::new(2, 2)).kept_in(map).corner());
            let places = starts.chain(tiles.map(Point::tile_centre));
            self.places =
                places.map(|at| (at, if scene.world.is_explored(at.tile()) { STALE_FRAMES } else { 0 })).collect();
        }
        let starts = scene.world.start_locations().len();
        let unseen = self.places.iter_mut().enumerate().filter(|(_, (at, _))| !scene.world.is_visible(at.tile()));
        let (_, (at, seen)) =
            unseen.min_by_key(|(index, (at, seen))| (*seen / STALE_FRAMES, *index >= starts, from.distance(*at)))?;
        *seen = scene.frame + STALE_FRAMES;
        Some(*at)
    }
}

//! Timing a charge, so that units that fight hand to hand arrive together and not one by one.

use super::scene::{Scene, nearest};
use super::world::Seen;
use crate::geometry::Point;

/// A unit with no more range than this fights hand to hand.
const MELEE_RANGE: i32 = 32;
/// The charge begins once three in four of them are this near to an enemy.
const CLOSED_UP: i32 = 64;
/// Until then, one that is this near gives ground.
const TOO_NEAR: i32 = 96;
/// It begins anyway after this many frames of that.
const LONGEST_WAIT_FRAMES: u32 = 96;
/// One that is farther than this from any enemy is not waited for.
const STRAGGLING: i32 = 480;
const STEP_BACK: i32 = 64;

#[derive(Clone, Default)]
pub(super) struct Charge {
    has_begun: bool,
    /// The frame at which a unit first gave ground.
    waiting_since: Option<u32>,
}

impl Charge {
    /// Decides whether it is time. With no enemy in view, it gets ready for the next charge.
    pub(super) fn refresh(&mut self, scene: &Scene) {
        if scene.enemies.is_empty() {
            *self = Self::default();
        } else if !self.has_begun {
            let brawlers = scene.troops().filter(|unit| is_brawler(scene, unit));
            let gaps = brawlers.filter_map(|unit| Some(nearest(unit.body, scene.enemies)?.body.distance(unit.body)));
            let gaps = Vec::from_iter(gaps.filter(|&gap| gap <= STRAGGLING));
            let closed_up = gaps.iter().filter(|&&gap| gap <= CLOSED_UP).count();
            let is_overdue = self.waiting_since.is_some_and(|since| scene.frame >= since + LONGEST_WAIT_FRAMES);
            self.has_begun = is_overdue || (closed_up > 0 && 4 * closed_up >= 3 * gaps.len());
        }
    }

    /// Where a unit that is ahead of the rest falls back to. That pays only before a slower enemy with no more range.
    pub(super) fn fall_back(&mut self, scene: &Scene, unit: &Seen, enemy: &Seen) -> Option<Point> {
        let (ours, theirs) = (scene.kind(unit), scene.kind(enemy));
        let can_keep_away = (1..ours.speed).contains(&theirs.speed)
            && theirs.weapon_against(ours).is_some_and(|weapon| weapon.range <= MELEE_RANGE);
        if self.has_begun || !can_keep_away || !is_brawler(scene, unit) || unit.body.distance(enemy.body) > TOO_NEAR {
            return None;
        }
        self.waiting_since.get_or_insert(scene.frame);
        Some(unit.at + (unit.at - enemy.at).with_length(STEP_BACK)).filter(|&to| scene.is_on_map(to))
    }
}

fn is_brawler(scene: &Scene, unit: &Seen) -> bool {
    let kind = scene.kind(unit);
    kind.speed > 0 && kind.weapons[0].is_some_and(|weapon| weapon.range <= MELEE_RANGE)
}

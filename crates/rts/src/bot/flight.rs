//! Wall-aware flight.
//!
//! Each of sixteen directions is scored by how far the unit gets before a wall, a body or an enemy stops it, plus that
//! point's distance to the nearest enemy.

use super::dodge::dodge;
use super::scene::Scene;
use super::world::Seen;
use crate::geometry::{COMPASS, ONE, Point, Rect, along};
use crate::order::Order;
use crate::spec::Trait;

const STEP: i32 = 16;
const FARTHEST: i32 = 320;
/// More distance from the enemy than this is worth nothing, since it is out of range.
const SAFE_DISTANCE: i32 = 170;
/// Bodies farther away than this will have moved by the time that we get there.
const BODY_RANGE: i32 = 48;
/// Only the nearest threats are weighed.
const THREATS: usize = 12;
/// A new direction must score this much more than the one being fled in, so that orders stay few.
const LOYALTY: i32 = 8;
/// A unit that is ready to fire runs on instead only if it gets at least this far.
const WORTH_RUNNING: i32 = 48;
/// While no straight flight is safe all the way, it looks for a way past the enemy this often.
const DODGE_FRAMES: u32 = 6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Threat {
    pub(super) body: Rect,
    /// In 256ths.
    pub(super) speed: i32,
    pub(super) range: i32,
}

impl Threat {
    /// How far it has to come to hit a body.
    pub(super) fn margin(&self, body: Rect) -> i32 {
        self.body.distance(body) - self.range
    }
}

#[derive(Clone, Default)]
pub(super) struct Flight {
    threats: Vec<Threat>,
    bodies: Vec<Rect>,
}

/// One direction, followed to its end.
#[derive(Clone, Copy)]
struct Run {
    score: i32,
    /// The pixels that it covers before an enemy could cut it off.
    safe: i32,
    /// The pixels that it was found free for, which is at least as many.
    free: i32,
}

impl Flight {
    /// Takes note of the threats to a body, and returns the most pressing.
    pub(super) fn note(&mut self, body: Rect, threats: impl Iterator<Item = Threat>) -> Option<Threat> {
        self.threats.clear();
        self.threats.extend(threats);
        self.threats.sort_by_key(|threat| threat.margin(body));
        self.threats.truncate(THREATS);
        self.threats.first().copied()
    }

    /// Where to flee from the noted threats, if anywhere.
    pub(super) fn choose(
        &mut self,
        scene: &Scene,
        unit: &Seen,
        standing: Option<Order>,
        could_fire: bool,
    ) -> Option<Point> {
        let kind = scene.kind(unit);
        let others =
            scene.own.iter().chain(scene.enemies).filter(|other| other.id != unit.id && !kind.is(Trait::Flyer));
        let near =
            others.filter(|other| other.body.overlaps(unit.body.grown(BODY_RANGE)) && !other.body.overlaps(unit.body));
        let solid = near.filter(|other| !scene.kind(other).is(Trait::Flyer) && !scene.kind(other).is(Trait::Mine));
        self.bodies.clear();
        self.bodies.extend(solid.map(|other| other.body));

        let goal = if let Some(Order::Move(goal)) = standing { Some(goal) } else { None };
        let course = goal.map(|goal| goal - unit.at).filter(|&course| course != Point::ZERO);
        let heading = course.and_then(|course| {
            (0..16).max_by_key(|&direction| COMPASS[direction].x * course.x + COMPASS[direction].y * course.y)
        });
        let runs: [Option<Run>; 16] = std::array::from_fn(|direction| self.run(scene, unit, direction));
        let open = (0..16).filter_map(|direction| Some((direction, runs[direction]?)));
        let loyal = |&(direction, run): &(usize, Run)| run.score + if heading == Some(direction) { LOYALTY } else { 0 };
        let (straight, run) = open.clone().max_by_key(loyal)?;
        let is_faster = self.threats.iter().all(|threat| threat.speed < kind.speed);
        let direction = if run.safe < FARTHEST && is_faster && !kind.is(Trait::Flyer) {
            let is_due = (scene.frame + unit.id.0).is_multiple_of(DODGE_FRAMES);
            let under_way = heading.filter(|&heading| runs[heading].is_some() && !is_due);
            let open = open.map(|(direction, _)| direction);
            under_way.or_else(|| dodge(&scene.survey.ground, unit.body, kind.speed, &self.threats, open))?
        } else if could_fire && run.safe < WORTH_RUNNING {
            return None;
        } else {
            straight
        };
        let run = runs[direction]?;
        let needed = kind.speed * (scene.world.latency() as i32 + 2) / ONE;
        match course {
            Some(course) if heading == Some(direction) && course.reach() > needed.min(run.free - STEP) => goal,
            _ => Some(unit.at + along(direction, run.free)),
        }
    }

    fn run(&self, scene: &Scene, unit: &Seen, direction: usize) -> Option<Run> {
        let (kind, ground) = (scene.kind(unit), &scene.survey.ground);
        let mut run = Run { score: 0, safe: 0, free: 0 };
        let mut clearance = 0;
        for length in (STEP..=FARTHEST).step_by(STEP as usize) {
            let body = unit.body.shifted(along(direction, length));
            let is_free = if kind.is(Trait::Flyer) { ground.bounds().contains(body) } else { ground.is_free(body) };
            if !is_free || (length <= BODY_RANGE && self.bodies.iter().any(|other| other.overlaps(body))) {
                break;
            }
            let (mut nearest, mut is_cut_off) = (SAFE_DISTANCE, false);
            for threat in &self.threats {
                let distance = threat.body.distance(body);
                nearest = nearest.min(distance);
                is_cut_off |= (distance - threat.range) * kind.speed <= threat.speed * length;
            }
            run.free = length;
            if !is_cut_off || length == STEP {
                clearance = nearest;
            }
            if is_cut_off {
                break;
            }
            run.safe = length;
        }
        (run.free > 0).then_some(Run { score: run.safe + clearance, ..run })
    }
}

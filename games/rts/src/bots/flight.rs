//! Fleeing, with regard to walls.
//!
//! Each of sixteen directions is scored by how far the unit gets before a wall, a body or an enemy stops it, plus that
//! point's distance to the nearest enemy. Where none is safe all the way, a unit that is the faster looks for a
//! [`Way`].

use std::collections::{BTreeMap, VecDeque};

use sandtable_core::random::Stream;

use super::chase::{Chase, Prey};
use super::dodge::{HORIZON_FRAMES, Way};
use super::scene::Scene;
use super::world::Seen;
use crate::engine::order::{Order, UnitId};
use crate::geometry::{COMPASS, ONE, Point, Rect, along};
use crate::rules::spec::Trait;

const STEP: i32 = 16;
pub(super) const FARTHEST: i32 = 320;
/// More distance from the enemy than this is worth nothing, since it is out of range.
const SAFE_DISTANCE: i32 = 170;
/// Bodies farther away than this will have moved by the time that we get there.
const BODY_RANGE: i32 = 48;
/// Only the nearest threats are weighed.
const THREATS: usize = 12;
/// A new direction must score this much more than the one being fled in, so that orders stay few.
const TURN_THRESHOLD: i32 = 8;
/// A unit that is ready to fire runs on instead only if it gets at least this far.
const WORTH_RUNNING: i32 = 48;
/// The margin that a stop to fire should leave, in pixels.
const SAFETY: i32 = 8;
/// A unit that is ready to fire settles for a pixel less of that margin after this many frames.
const FRAMES_PER_PIXEL: i32 = 8;
/// What a stop to fire may cost a cornered unit, and how much more for each frame that it has put the shot off.
const SHOT_WORTH: i32 = 125;
const IMPATIENCE: i32 = 2;
/// With a margin of this many pixels a unit fires without a second thought.
const AMPLE_MARGIN: i32 = 130;

#[derive(Clone, Copy, Debug)]
pub(super) struct Threat {
    pub(super) body: Rect,
    /// Its speed, in 256ths of a pixel a frame.
    pub(super) speed: i32,
    pub(super) range: i32,
    /// The frames until it can strike, and those between two strikes.
    pub(super) cooldown: i32,
    pub(super) reload: i32,
}

impl Threat {
    /// How far it has to come to hit a body.
    pub(super) fn margin(&self, body: Rect) -> i32 {
        self.body.distance(body) - self.range
    }

    /// Whether it can strike at a place `distance` away by the time that a runner has covered `length` to get there.
    #[inline]
    pub(super) fn cuts_off(&self, distance: i32, length: i32, speed: i32) -> bool {
        (distance - self.range) * speed <= self.speed * length
    }
}

#[derive(Clone)]
pub(super) struct Flight {
    threats: Vec<Threat>,
    bodies: Vec<Rect>,
    kiters: BTreeMap<UnitId, Kiter>,
    random: Stream,
}

/// What is remembered of a unit for as long as it kites in every frame.
#[derive(Clone, Default)]
struct Kiter {
    /// The frame after the last one in which it kited.
    next_frame: u32,
    /// Where it flees to, if it does, in each frame until a new order can act.
    under_way: VecDeque<Option<Point>>,
    /// The frames for which it has fled though it was time to fire.
    overdue: i32,
    way: Way,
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
    pub(super) fn new() -> Self {
        Self { threats: Vec::new(), bodies: Vec::new(), kiters: BTreeMap::new(), random: Stream::new(0, "flight") }
    }

    /// Takes note of the threats to a body, and returns the most pressing.
    pub(super) fn note(&mut self, body: Rect, threats: impl Iterator<Item = Threat>) -> Option<Threat> {
        self.threats.clear();
        self.threats.extend(threats);
        self.threats.sort_by_key(|threat| threat.margin(body));
        self.threats.truncate(THREATS);
        self.threats.first().copied()
    }

    /// Where to flee from the noted threats, or nowhere if it is better to attack.
    pub(super) fn kite(
        &mut self,
        scene: &Scene,
        prey: Prey,
        standing: Option<Order>,
        could_fire: bool,
    ) -> Option<Point> {
        let unit = prey.unit;
        let goal = if let Some(Order::Move(goal)) = standing { Some(goal) } else { None };
        let known = self.kiters.remove(&unit.id).filter(|kiter| kiter.next_frame == scene.frame);
        let mut kiter = known.unwrap_or_default();
        kiter.under_way.resize(scene.world.latency() as usize, goal);
        let flight = self.choose(scene, prey, &mut kiter, goal, could_fire);
        kiter.under_way.push_back(flight);
        kiter.under_way.pop_front();
        kiter.overdue = if could_fire { kiter.overdue + i32::from(flight.is_some()) } else { 0 };
        kiter.next_frame = scene.frame + 1;
        self.kiters.insert(unit.id, kiter);
        flight
    }

    fn choose(
        &mut self,
        scene: &Scene,
        prey: Prey,
        kiter: &mut Kiter,
        goal: Option<Point>,
        could_fire: bool,
    ) -> Option<Point> {
        let (unit, kind) = (prey.unit, scene.kind(prey.unit));
        let (closest, latency) = (*self.threats.first()?, scene.world.latency() as i32);
        // Stopping to fire takes an order to stop and one to go again.
        let stop_frames = prey.agility.frames_lost_to_a_shot(latency as u32 + 1) + 1;
        // It cannot fire from beyond its range, and settles for less of a lead the longer that it has waited.
        let lead = (closest.speed * stop_frames / ONE + SAFETY).min(prey.weapon.range - closest.range - SAFETY)
            - kiter.overdue / FRAMES_PER_PIXEL;
        let is_pressed = closest.speed < kind.speed && closest.margin(unit.body) <= lead;
        let can_dodge = !kind.is(Trait::Flyer) && self.threats.iter().all(|threat| threat.speed < kind.speed);
        let wants_to_fire = could_fire && !is_pressed;
        if wants_to_fire && (!can_dodge || closest.margin(unit.body) >= AMPLE_MARGIN) {
            return None;
        }
        let others =
            scene.own.iter().chain(scene.enemies).filter(|other| other.id != unit.id && !kind.is(Trait::Flyer));
        let near =
            others.filter(|other| other.body.overlaps(unit.body.grown(BODY_RANGE)) && !other.body.overlaps(unit.body));
        let solid = near.filter(|other| !scene.kind(other).is(Trait::Flyer) && !scene.kind(other).is(Trait::Mine));
        self.bodies.clear();
        self.bodies.extend(solid.map(|other| other.body));

        let course = goal.map(|goal| goal - unit.at).filter(|&course| course != Point::ZERO);
        let heading = course.and_then(|course| {
            (0..16).max_by_key(|&direction| COMPASS[direction].x * course.x + COMPASS[direction].y * course.y)
        });
        let runs: [Option<Run>; 16] = std::array::from_fn(|direction| self.run(scene, unit, direction));
        let open = (0..16).filter_map(|direction| Some((direction, runs[direction]?)));
        let loyal =
            |&(direction, run): &(usize, Run)| run.score + if heading == Some(direction) { TURN_THRESHOLD } else { 0 };
        let (direction, run) = open.max_by_key(loyal)?;
        if run.safe < FARTHEST && can_dodge {
            return self.dodge(scene, prey, kiter, could_fire);
        }
        if wants_to_fire || (could_fire && run.safe < WORTH_RUNNING) {
            return None;
        }
        let needed = kind.speed * (latency + 2) / ONE;
        match course {
            Some(course) if heading == Some(direction) && course.reach() > needed.min(run.free - STEP) => goal,
            _ => Some(unit.at + along(direction, run.free)),
        }
    }

    /// The next corner of its way out, unless the way is about as good after a stop to fire.
    fn dodge(&mut self, scene: &Scene, prey: Prey, kiter: &mut Kiter, could_fire: bool) -> Option<Point> {
        let to_corner = prey.unit.body.corner() - prey.unit.at;
        let under_way = kiter.under_way.iter().map(|goal| goal.map(|goal| goal + to_corner));
        let mut chase = Chase::new(&scene.survey.ground, prey, &self.threats, under_way);
        let cost = kiter.way.improve(&chase, &mut self.random);
        if could_fire {
            chase.play_a_shot(HORIZON_FRAMES);
            let mut way = kiter.way.clone();
            if way.improve(&chase, &mut self.random) <= cost + SHOT_WORTH + IMPATIENCE * kiter.overdue {
                kiter.way = way;
                return None;
            }
        }
        kiter.way.first().map(|corner| corner - to_corner)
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
                is_cut_off |= threat.cuts_off(distance, length, kind.speed);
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

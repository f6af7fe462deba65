//! A rough model of a chase, in which the pursuers run straight at their prey, through walls and each other.

use super::flight::{FARTHEST, Threat};
use crate::engine::ground::Ground;
use crate::geometry::{ONE, Point, Rect, along};

/// Only the most pressing threats are played out.
const PURSUERS: usize = 6;
/// The penalty for being hit. Penalties are measured in pixels of room to run in.
const HIT: i32 = 300;
/// A pursuer that is within this many pixels of its range adds a penalty in each frame, since the model is only rough.
const CLOSE: i32 = 22;
const ROOM_STEP: i32 = 40;

#[derive(Clone, Copy, Default)]
struct Runner {
    body: Rect,
    /// The part of its position below a pixel, in 256ths.
    fraction: Point,
}

impl Runner {
    #[inline]
    fn after(self, step: Point) -> Self {
        let Point { x, y } = self.fraction + step;
        Self { body: self.body.shifted(Point::new(x >> 8, y >> 8)), fraction: Point::new(x & (ONE - 1), y & (ONE - 1)) }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Chase<'a> {
    pub(super) ground: &'a Ground,
    threats: &'a [Threat],
    /// The prey's speed, in 256ths of a pixel a frame.
    speed: i32,
    prey: Runner,
    pursuers: [Runner; PURSUERS],
    /// The frame at which each pursuer can strike.
    ready_at: [i32; PURSUERS],
    /// The frame, counted from when a new order can act.
    pub(super) frame: i32,
    penalty: i32,
}

impl<'a> Chase<'a> {
    /// The chase at the frame when a new order can act. Until then the prey has the goals that are `under_way`.
    pub(super) fn new(
        ground: &'a Ground,
        prey: Rect,
        speed: i32,
        threats: &'a [Threat],
        under_way: impl ExactSizeIterator<Item = Option<Point>>,
    ) -> Self {
        let frame = -(under_way.len() as i32);
        let threats = &threats[..threats.len().min(PURSUERS)];
        let runner = |body| Runner { body, fraction: Point::new(ONE / 2, ONE / 2) };
        let pursuers = std::array::from_fn(|index| runner(threats.get(index).map_or(prey, |threat| threat.body)));
        let ready_at = std::array::from_fn(|index| threats.get(index).map_or(0, |threat| frame + threat.cooldown));
        let mut chase = Self { ground, threats, speed, prey: runner(prey), pursuers, ready_at, frame, penalty: 0 };
        under_way.for_each(|goal| chase.play(goal));
        chase
    }

    #[inline]
    pub(super) fn prey(&self) -> Rect {
        self.prey.body
    }

    fn pursuers(&self) -> impl Iterator<Item = Rect> {
        self.pursuers[..self.threats.len()].iter().map(|pursuer| pursuer.body)
    }

    /// The way to the nearest pursuer.
    pub(super) fn danger(&self) -> Point {
        let prey = self.prey();
        self.pursuers().min_by_key(|body| body.distance(prey)).map_or(Point::ZERO, |body| body.centre() - prey.centre())
    }

    /// Plays a frame in which the prey stands, or takes its top left corner toward `goal`.
    pub(super) fn play(&mut self, goal: Option<Point>) {
        let prey = self.prey();
        if let Some(goal) = goal {
            let next = self.prey.after((goal - prey.corner()).times(ONE).at_most(self.speed));
            if !self.pursuers().any(|body| body.overlaps(next.body)) {
                self.prey = next;
            }
        }
        self.frame += 1;
        for index in 0..self.threats.len() {
            let (threat, pursuer) = (&self.threats[index], &mut self.pursuers[index]);
            let margin = pursuer.body.distance(prey) - threat.range;
            self.penalty += (CLOSE - margin).clamp(0, CLOSE);
            if margin > 0 {
                *pursuer = pursuer.after(pursuer.body.approach(prey).with_length(threat.speed));
            } else if self.frame >= self.ready_at[index] {
                self.ready_at[index] = self.frame + threat.reload;
                self.penalty += HIT;
            }
        }
    }

    /// The penalty for the hits and the near misses so far.
    #[inline]
    pub(super) fn penalty(&self) -> i32 {
        self.penalty
    }

    /// The penalty so far, plus the room to keep running that the prey is short of.
    pub(super) fn cost(&self) -> i32 {
        let mut room = 0;
        for direction in (0..16).step_by(2) {
            let is_safe = |&length: &i32| {
                let body = self.prey().shifted(along(direction, length));
                let mut pursuers = self.pursuers().zip(self.threats);
                self.ground.is_free(body)
                    && !pursuers.any(|(at, threat)| threat.cuts_off(at.distance(body), length, self.speed))
            };
            let lengths = (1..=FARTHEST / ROOM_STEP).map(|steps| steps * ROOM_STEP);
            room = room.max(lengths.take_while(is_safe).last().unwrap_or(0));
        }
        self.penalty + FARTHEST - room
    }
}

//! A rough model of a chase. The prey turns, gathers speed and fires as in the game. The pursuers run straight at it at
//! top speed, through walls and each other.

use super::flight::{FARTHEST, Threat};
use super::world::Seen;
use crate::engine::ground::Ground;
use crate::engine::motion::{Agility, Motion};
use crate::geometry::{ONE, Point, Rect, along};
use crate::rules::spec::Weapon;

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

/// The unit that flees.
#[derive(Clone, Copy)]
pub(super) struct Prey<'a> {
    pub(super) unit: &'a Seen,
    pub(super) agility: &'a Agility,
    /// The weapon that it fights its target with.
    pub(super) weapon: &'a Weapon,
}

#[derive(Clone, Copy)]
pub(super) struct Chase<'a> {
    pub(super) ground: &'a Ground,
    threats: &'a [Threat],
    agility: &'a Agility,
    range: i32,
    prey: Runner,
    motion: Motion,
    /// The frame at which the prey can fire, and that at which it did.
    loaded_at: i32,
    fired_at: Option<i32>,
    pursuers: [Runner; PURSUERS],
    /// The frame at which each pursuer can strike.
    ready_at: [i32; PURSUERS],
    /// The frame, counted from when a new order can act.
    pub(super) frame: i32,
    latency: i32,
    penalty: i32,
}

impl<'a> Chase<'a> {
    /// The chase at the frame when a new order can act. Until then the prey has the goals that are `under_way`.
    pub(super) fn new(
        ground: &'a Ground,
        Prey { unit, agility, weapon }: Prey<'a>,
        threats: &'a [Threat],
        under_way: impl ExactSizeIterator<Item = Option<Point>>,
    ) -> Self {
        let (prey, latency) = (unit.body, under_way.len() as i32);
        let frame = -latency;
        // The clock of the prey's motion starts at 0 in the present frame.
        let held_until = (unit.cooldown + agility.attack_frames).saturating_sub(weapon.cooldown);
        let motion = Motion { heading: Some(unit.heading), speed: unit.speed, moved_at: 0, held_until };
        let threats = &threats[..threats.len().min(PURSUERS)];
        let runner = |body| Runner { body, fraction: Point::new(ONE / 2, ONE / 2) };
        let pursuers = std::array::from_fn(|index| runner(threats.get(index).map_or(prey, |threat| threat.body)));
        let ready_at = std::array::from_fn(|index| threats.get(index).map_or(0, |threat| frame + threat.cooldown));
        let mut chase = Self {
            ground,
            threats,
            agility,
            range: weapon.range,
            prey: runner(prey),
            motion,
            loaded_at: frame + unit.cooldown as i32,
            fired_at: None,
            pursuers,
            ready_at,
            frame,
            latency,
            penalty: 0,
        };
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

    fn nearest_pursuer(&self) -> Rect {
        self.pursuers().min_by_key(|body| body.distance(self.prey())).unwrap_or(self.prey())
    }

    /// The way to the nearest pursuer.
    pub(super) fn danger(&self) -> Point {
        self.nearest_pursuer().centre() - self.prey().centre()
    }

    /// Lets the prey attack until an order that is given after its shot can act, or until the frame `horizon`.
    pub(super) fn play_a_shot(&mut self, horizon: i32) {
        while self.frame < self.fired_at.map_or(horizon, |shot| shot + self.latency) {
            self.play(None);
        }
    }

    /// Plays a frame in which the prey takes its top left corner toward `goal`, or else attacks the nearest pursuer.
    pub(super) fn play(&mut self, goal: Option<Point>) {
        let prey = self.prey();
        self.frame += 1;
        match goal {
            Some(goal) => self.drive(goal - prey.corner()),
            None => self.attack(),
        }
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

    fn clock(&self) -> u32 {
        (self.frame + self.latency) as u32
    }

    #[inline]
    fn drive(&mut self, way: Point) {
        let speed = self.motion.drive(self.clock(), way, self.agility);
        let next = self.prey.after(way.times(ONE).at_most(speed));
        if !self.pursuers().any(|body| body.overlaps(next.body)) {
            self.prey = next;
        }
    }

    fn attack(&mut self) {
        let is_in_range = self.prey().distance(self.nearest_pursuer()) <= self.range;
        if !is_in_range {
            self.drive(self.danger());
        } else if self.motion.aim(self.danger(), self.agility)
            && self.frame >= self.loaded_at
            && self.fired_at.is_none()
        {
            self.motion.fire(self.clock(), self.agility);
            self.fired_at = Some(self.frame);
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
                    && !pursuers.any(|(at, threat)| threat.cuts_off(at.distance(body), length, self.agility.top_speed))
            };
            let lengths = (1..=FARTHEST / ROOM_STEP).map(|steps| steps * ROOM_STEP);
            room = room.max(lengths.take_while(is_safe).last().unwrap_or(0));
        }
        self.penalty + FARTHEST - room
    }
}

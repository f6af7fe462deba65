//! What it costs a unit to turn, to get going and to fire. The engine moves by this, and the bot plans with it.

use crate::geometry::{Angle, HALF_TURN, Point, in_256ths};
use crate::rules::spec::{KindSpec, Trait};

/// A unit moves only while it faces less than this far from its way, which is 45 degrees.
const WIDEST_VEER: i32 = HALF_TURN / 4;

/// A kind's limits. Speeds are in 256ths of a pixel a frame, and angles in 256ths of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agility {
    pub top_speed: i32,
    /// The speed that it gains in a frame of moving, and loses in a frame of standing.
    pub acceleration: i32,
    /// How far it turns in a frame toward a target.
    pub aim_rate: i32,
    /// The frames that it loses by turning to a target right behind it.
    pub about_turn_frames: u32,
    /// How far it turns in a frame toward its way.
    pub steer_rate: i32,
    /// The frames for which an attack holds it in place, counting that of the shot.
    pub attack_frames: u32,
}

impl Agility {
    pub(crate) fn of(spec: &KindSpec, top_speed: i32) -> Self {
        let acceleration = spec.acceleration.map_or(top_speed, in_256ths).min(top_speed);
        let turn_rate = spec.turn_rate.map_or(HALF_TURN, |rate| rate as i32);
        let aim_rate = if spec.traits.contains(&Trait::Turret) { HALF_TURN } else { turn_rate };
        // Brood War swings the course of a unit that has to gather speed at half of its turn rate.
        let has_inertia = acceleration < top_speed && turn_rate < HALF_TURN;
        Self {
            top_speed,
            acceleration,
            aim_rate,
            about_turn_frames: ((HALF_TURN - 1) / aim_rate) as u32,
            steer_rate: if has_inertia { (turn_rate + 1) / 2 } else { turn_rate },
            attack_frames: spec.attack_frames,
        }
    }

    /// The frames of running at top speed that it loses by turning round, standing for `frames` from its shot on, and
    /// fleeing again.
    pub(crate) fn frames_lost_to_a_shot(&self, frames: u32) -> i32 {
        let standing = (self.about_turn_frames + frames.max(self.attack_frames)) as i32;
        let still = standing + (HALF_TURN - WIDEST_VEER) / self.steer_rate;
        if self.acceleration >= self.top_speed {
            return still;
        }
        let regaining = still.min(self.top_speed / self.acceleration);
        still + regaining * regaining * self.acceleration / (2 * self.top_speed)
    }
}

/// How a unit stands or moves. A part that its kind has no limit on keeps its default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Motion {
    /// A unit that has never moved or aimed faces whichever way it first needs, so that no side starts turned away.
    pub(crate) heading: Option<Angle>,
    /// Its speed in the frame `moved_at`.
    pub(crate) speed: i32,
    pub(crate) moved_at: u32,
    /// The first frame in which it can move after an attack.
    pub(crate) held_until: u32,
}

impl Motion {
    /// The speed that it has left at the end of `frame`.
    #[inline]
    pub(crate) fn speed_after(&self, frame: u32, agility: &Agility) -> i32 {
        let lost = i64::from(frame - self.moved_at) * i64::from(agility.acceleration);
        (i64::from(self.speed) - lost).max(0) as i32
    }

    /// Plays a frame in which it tries to go along `way`, and returns how far it may go.
    #[inline]
    pub(crate) fn drive(&mut self, frame: u32, way: Point, agility: &Agility) -> i32 {
        if frame < self.held_until || self.turn(way, agility.steer_rate) >= WIDEST_VEER {
            return 0;
        }
        if agility.acceleration >= agility.top_speed {
            return agility.top_speed;
        }
        self.speed = agility.top_speed.min(self.speed_after(frame - 1, agility) + agility.acceleration);
        self.moved_at = frame;
        self.speed
    }

    /// Plays a frame in which it turns toward a target at this offset, and returns whether it then faces that.
    #[inline]
    pub(crate) fn aim(&mut self, offset: Point, agility: &Agility) -> bool {
        self.turn(offset, agility.aim_rate) == 0
    }

    #[inline]
    pub(crate) fn fire(&mut self, frame: u32, agility: &Agility) {
        if agility.attack_frames > 1 {
            self.held_until = frame + agility.attack_frames;
        }
    }

    /// Returns the angle that is left to turn.
    #[inline]
    fn turn(&mut self, toward: Point, rate: i32) -> i32 {
        if rate >= HALF_TURN || toward == Point::ZERO {
            return 0;
        }
        let wanted = Angle::of(toward);
        let apart = self.heading.map_or(0, |heading| heading.to(wanted));
        let left = apart - apart.clamp(-rate, rate);
        self.heading = Some(wanted.turned(-left));
        left.abs()
    }
}

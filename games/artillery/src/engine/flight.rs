//! A shell in the air.

use crate::engine::obstacles::{Obstacles, is_above, strike};
use crate::{Fixed, Vector};

/// A shell this far to a side is given up, which keeps every sum inside the range of [`Fixed`].
const STRAY: Fixed = Fixed::whole(2_000_000);
/// A usual flight is over within this many ticks. Under weak gravity one can be hundreds of times as long, so after
/// each such stretch the shell skips ahead in leaps.
const STEPPED_TICKS: u32 = 1024;
/// Short enough that a leap from within [`STRAY`] ends inside the range of [`Fixed`].
const LEAP_TICKS: u32 = 256;

/// Position and velocity at one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shell {
    pub at: Vector,
    pub velocity: Vector,
    /// Its acceleration: the wind along x, and gravity along y.
    pub pull: Vector,
}

/// Where a flight ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Landing {
    pub ticks: u32,
    pub at: Vector,
    /// Whether it met an obstacle.
    pub struck: bool,
}

impl Shell {
    #[inline]
    pub fn tick(&mut self) {
        self.at += self.velocity;
        self.velocity += self.pull;
    }

    /// Where it will be, by the sum of the series. A term may wrap around, but the sum is right if it is in range.
    #[inline]
    pub fn after(&self, ticks: u32) -> Vector {
        let ticks = i64::from(ticks);
        let pairs = ticks * (ticks - 1) / 2;
        let sum = |at: Fixed, speed: Fixed, pull: Fixed| {
            Fixed(at.0.wrapping_add(speed.0.wrapping_mul(ticks)).wrapping_add(pull.0.wrapping_mul(pairs)))
        };
        Vector { x: sum(self.at.x, self.velocity.x, self.pull.x), y: sum(self.at.y, self.velocity.y, self.pull.y) }
    }

    /// The same shell after some ticks in free flight.
    #[inline]
    pub(crate) fn later(self, ticks: u32) -> Self {
        let gain = |pull: Fixed| Fixed(pull.0 * i64::from(ticks));
        let velocity = self.velocity + Vector { x: gain(self.pull.x), y: gain(self.pull.y) };
        Self { at: self.after(ticks), velocity, ..self }
    }

    /// Flies until it meets an obstacle, or is falling and at or below `floor`.
    pub fn fly(mut self, obstacles: &impl Obstacles, floor: Fixed) -> Landing {
        let summit = obstacles.summit();
        let mut flown = 0;
        loop {
            for ticks in flown + 1..flown + 1 + STEPPED_TICKS {
                let from = self.at;
                self.tick();
                if from.y.min(self.at.y) < summit
                    && let Some(at) = strike(obstacles, from, self.at)
                {
                    return Landing { ticks, at, struck: true };
                }
                if self.is_spent(floor) {
                    return Landing { ticks, at: self.at, struck: false };
                }
            }
            flown += STEPPED_TICKS;
            while let Some(later) = self.leap(obstacles, floor) {
                (self, flown) = (later, flown + LEAP_TICKS);
            }
        }
    }

    #[inline]
    fn is_spent(&self, floor: Fixed) -> bool {
        (self.at.y <= floor && self.velocity.y < Fixed::ZERO) || self.at.x.abs() > STRAY
    }

    /// The shell [`LEAP_TICKS`] later, if nothing can end its flight before then. An arc is lowest at one of its ends,
    /// and stays between them unless the wind turns it back.
    fn leap(self, obstacles: &impl Obstacles, floor: Fixed) -> Option<Self> {
        let later = self.later(LEAP_TICKS);
        let turns_back = (self.velocity.x < Fixed::ZERO) != (later.velocity.x < Fixed::ZERO);
        (!turns_back && !later.is_spent(floor) && is_above(obstacles, self.at, later.at)).then_some(later)
    }

    /// Its position now and after each tick.
    pub fn path(mut self) -> impl Iterator<Item = Vector> {
        std::iter::once(self.at).chain(std::iter::repeat_with(move || {
            self.tick();
            self.at
        }))
    }
}

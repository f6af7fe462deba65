//! All the arcs from a gunner to a target, one for each number of ticks, and which of them a point rules out.
//!
//! At the share `t` of a flight of `n` ticks, the shell is `n² t (1 - t) / 2` times the pull away from the straight
//! line to the target. So each arc encloses those of fewer ticks, and one square root gives the arc through any point.
//! An arc that leaves a column's top corner outside, and the column's foot inside, must cross the column.

use std::ops::RangeInclusive;

use super::Problem;
use crate::engine::obstacles::{Column, Obstacles};
use crate::{Fixed, Vector};

/// A corner is taken this far inside its column, in px, which is far more than any rounding.
const INSET: f64 = 1e-4;
/// How many columns are sampled in the search for the one that is most in the way.
const SAMPLES: usize = 12;
const PIXEL: f64 = 1.0 / Fixed::ONE.0 as f64;

pub(super) struct Family {
    gunner: Vector,
    target: Vector,
    offset: [f64; 2],
    wind: f64,
    /// The size of gravity.
    fall: f64,
    max_speed: f64,
    /// How far the wind drifts a shell for each pixel that gravity drops it.
    slant: f64,
    /// One over the target's offset at right angles to the pull. It is `None` where the wind tilts the arcs so far that
    /// a longer flight no longer encloses a shorter one.
    per_span: Option<f64>,
}

fn pixels(length: Fixed) -> f64 {
    length.0 as f64 * PIXEL
}

/// The roots of `a n² + b n + c` for `a >= 0`, in order. With no real root, both are near where it is least.
fn roots(a: f64, b: f64, c: f64) -> [f64; 2] {
    let q = -(b + (b * b - 4.0 * a * c).max(0.0).sqrt().copysign(b)) / 2.0;
    let (one, other) = (q / a, if b * b > 4.0 * a * c { c / q } else { q / a });
    [one.min(other), one.max(other)]
}

impl Family {
    pub(super) fn new(problem: &Problem) -> Self {
        let Problem { gunner, target, pull, max_speed } = *problem;
        let [dx, dy, wind, fall] = [target.x - gunner.x, target.y - gunner.y, pull.x, -pull.y].map(pixels);
        let slant = wind / fall;
        let span = dx + dy * slant;
        let per_span = (span * dx > 0.0 && span.abs().min(dx.abs()) >= 1.0).then(|| 1.0 / span);
        Self { gunner, target, offset: [dx, dy], wind, fall, max_speed: pixels(max_speed), slant, per_span }
    }

    /// The ticks whose launch is within the limits, and one or two more at each end. Each limit is a quadratic.
    pub(super) fn within_limits(&self) -> RangeInclusive<u32> {
        let [dx, dy] = self.offset;
        let (half_fall, half_wind, limit) = (self.fall / 2.0, self.wind.abs() / 2.0, self.max_speed);
        let downwind = if self.wind < 0.0 { -dx } else { dx };
        let [mut low, mut high] = roots(half_fall, -half_fall - limit, dy);
        if dy < 0.0 {
            low = low.max(roots(half_fall, -half_fall, dy)[1]);
        }
        if downwind > 0.0 {
            low = low.max(roots(half_wind, limit - half_wind, -downwind)[1]);
        }
        let upwind = roots(half_wind, -half_wind - limit, -downwind);
        (low, high) = (low.max(upwind[0]), high.min(upwind[1]));
        (low as u32).max(1)..=(high as u32).saturating_add(1)
    }

    /// `n² / 2` times gravity for the arc through a point: infinite if all arcs leave it outside, and at most 0 if
    /// it is below the straight line.
    #[inline]
    fn bulge(&self, per_span: f64, x: f64, y: f64) -> f64 {
        let along = (x + y * self.slant) * per_span;
        let (above, room) = (y - self.offset[1] * along, along * (1.0 - along));
        if above > 0.0 { above / room.max(0.0) } else { 0.0 }
    }

    #[inline]
    fn corner(&self, column: Column) -> (f64, f64) {
        (pixels(column.left - self.gunner.x), pixels(column.top - self.gunner.y) - INSET)
    }

    fn ticks(&self, bulge: f64) -> u32 {
        ((2.0 * bulge / self.fall).sqrt() - INSET).ceil() as u32
    }

    /// A lower bound on the ticks of an arc that passes over this column, given that some lower arc enters it.
    pub(super) fn ticks_to_pass(&self, column: Column) -> u32 {
        let (left, top) = self.corner(column);
        let Some(per_span) = self.per_span else { return 0 };
        let [near, far] = [left + INSET, left + 1.0 - INSET].map(|x| self.bulge(per_span, x, top));
        self.ticks(near.max(far))
    }

    /// A lower bound on the ticks of a clear arc. Each column between the gunner and the target gives such a bound, so
    /// this samples a few columns and improves on the best of them.
    pub(super) fn ticks_to_clear(&self, obstacles: &impl Obstacles) -> u32 {
        let Some(per_span) = self.per_span else { return 0 };
        let (west, east) = (self.gunner.x.min(self.target.x), self.gunner.x.max(self.target.x));
        let columns = obstacles.between(west + Fixed::ONE, east - Fixed::ONE);
        let bulge = |index: usize| {
            let (left, top) = self.corner(obstacles.column(index));
            self.bulge(per_span, left + 0.5, top)
        };
        let mut best = (0.0, columns.start);
        let mut stride = columns.len().div_ceil(SAMPLES).max(1);
        let offer = |best: &mut (f64, usize), index: usize| {
            let bulge = bulge(index);
            if bulge > best.0 {
                *best = (bulge, index);
            }
        };
        columns.clone().step_by(stride).chain(columns.clone().next_back()).for_each(|index| offer(&mut best, index));
        while stride > 1 && best.0 > 0.0 {
            stride = stride.div_ceil(2);
            let around = [best.1.saturating_sub(stride).max(columns.start), (best.1 + stride).min(columns.end - 1)];
            around.into_iter().for_each(|index| offer(&mut best, index));
        }
        self.ticks(best.0)
    }
}

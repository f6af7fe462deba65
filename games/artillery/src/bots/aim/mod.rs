//! The three ways to aim.

mod exact;
mod family;

use exact::exact_from;
pub use exact::{exact, exact_by_trial};

use crate::engine::flight::Shell;
use crate::engine::obstacles::Obstacles;
use crate::geometry::trigonometry::{HALF_TURN, Heading};
use crate::{Fixed, Vector};

/// Within these bounds, and with a launch limit of 1 to 10, no flight leaves the range of [`Fixed`].
pub const DISTANCE_MAX: f64 = 1e6;
pub const WIND_MAX: f64 = 1.0;
pub const GRAVITY: std::ops::RangeInclusive<f64> = -10.0..=-0.0001;

/// The most arcs that [`exact_arcs`] gives.
const EXACT_ARCS: usize = 12;
const SERIES_ARCS: i64 = 10;
const SEARCH_SPEEDS: i64 = 150;
const SEARCH_DEGREES: [u32; 10] = [35, 40, 45, 50, 55, 60, 65, 70, 75, 80];

/// What a gunner knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Problem {
    pub gunner: Vector,
    pub target: Vector,
    /// The acceleration of a shell: the wind along x, and gravity along y.
    pub pull: Vector,
    /// The launch limit on `vy` and on the size of `vx`.
    pub max_speed: Fixed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shot {
    pub ticks: u32,
    pub velocity: Vector,
    /// Where the shell ends up.
    pub end: Vector,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NoShot {
    /// No arc of this method is within the launch limits.
    OutOfReach,
    /// Every arc within the limits meets an obstacle.
    Blocked,
}

impl Problem {
    pub fn shell(&self, velocity: Vector) -> Shell {
        Shell { at: self.gunner, velocity, pull: self.pull }
    }

    pub fn miss(&self, shot: &Shot) -> Fixed {
        (shot.end - self.target).length()
    }

    pub fn allows(&self, velocity: Vector) -> bool {
        velocity.x.abs() <= self.max_speed && (Fixed::ZERO..=self.max_speed).contains(&velocity.y)
    }
}

/// Clear arcs that end on the target, from the quickest on. Each takes at least a third longer than the last.
pub(crate) fn exact_arcs(problem: &Problem, obstacles: &impl Obstacles) -> impl Iterator<Item = Shot> {
    let higher = |shot: &Shot| exact_from(problem, obstacles, shot.ticks + shot.ticks / 3 + 4).ok();
    std::iter::successors(exact(problem, obstacles).ok(), higher).take(EXACT_ARCS)
}

/// The classic formula, on each of its ten arcs that is clear.
pub(crate) fn series_arcs(problem: &Problem, obstacles: &impl Obstacles) -> impl Iterator<Item = Shot> {
    (1..=SERIES_ARCS).filter_map(|arc| series_arc(problem, obstacles, problem.max_speed.share(arc, SERIES_ARCS)).ok())
}

/// The classic formula, on the lowest of ten arcs that is clear.
pub fn series(problem: &Problem, obstacles: &impl Obstacles) -> Result<Shot, NoShot> {
    let mut reason = NoShot::OutOfReach;
    for arc in 1..=SERIES_ARCS {
        match series_arc(problem, obstacles, problem.max_speed.share(arc, SERIES_ARCS)) {
            Ok(shot) => return Ok(shot),
            Err(NoShot::Blocked) => reason = NoShot::Blocked,
            Err(NoShot::OutOfReach) => {}
        }
    }
    Err(reason)
}

/// The classic formula for one `vy`.
pub fn series_arc(problem: &Problem, obstacles: &impl Obstacles, vy: Fixed) -> Result<Shot, NoShot> {
    let (offset, gravity) = (problem.target - problem.gunner, problem.pull.y);
    let (mut y, mut speed, mut peak, mut ticks) = (Fixed::ZERO, vy, Fixed::ZERO, 0);
    while speed >= Fixed::ZERO || y > offset.y {
        (y, speed, ticks) = (y + speed, speed + gravity, ticks + 1);
        peak = peak.max(y);
    }
    let velocity = Vector { x: Fixed(offset.x.0 / ticks - ticks * (problem.pull.x.0 / 2)), y: vy };
    if peak < offset.y || !problem.allows(velocity) {
        return Err(NoShot::OutOfReach);
    }
    let landing = problem.shell(velocity).fly(obstacles, problem.target.y);
    if landing.struck { Err(NoShot::Blocked) } else { Ok(Shot { ticks: landing.ticks, velocity, end: landing.at }) }
}

/// Flies 1,500 shots, each to an obstacle or down to `floor`, and keeps the one that lands nearest.
pub fn search(problem: &Problem, obstacles: &impl Obstacles, floor: Fixed) -> Shot {
    let mut nearest = (i128::MAX, Shot { ticks: 0, velocity: Vector::default(), end: problem.gunner });
    for degrees in SEARCH_DEGREES {
        let angle = degrees * (HALF_TURN / 180);
        let heading = Heading::new(if problem.target.x < problem.gunner.x { HALF_TURN - angle } else { angle });
        for step in 1..=SEARCH_SPEEDS {
            let velocity = heading.times(Fixed(problem.max_speed.0 * step / SEARCH_SPEEDS));
            let landing = problem.shell(velocity).fly(obstacles, floor);
            let error = landing.at - problem.target;
            if error.dot(error) < nearest.0 {
                nearest = (error.dot(error), Shot { ticks: landing.ticks, velocity, end: landing.at });
            }
        }
    }
    nearest.1
}

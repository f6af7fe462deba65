//! The artillery gunner: the launch that carries a shell to a target.
//!
//! The gunner is at (0, 0), +x is right and +y is up, in pixels and ticks. Each tick a shell moves by its velocity, and
//! then the wind is added to `vx` and gravity to `vy`. A launch has `|vx| <= 10` and `0 <= vy <= 10`. The flight is in
//! fixed point, so every machine gives the same answer.
//!
//! ```
//! use sandtable::artillery::{Method, Problem};
//!
//! let shot = Problem::new(300.0, 0.0).wind(0.01).wall(150.0, 80.0).aim(Method::Exact)?;
//! assert!(shot.miss < 0.01);
//! # Ok::<(), sandtable::artillery::Error>(())
//! ```

use std::fmt;

use sandtable_artillery::aim::{self, DISTANCE_MAX, GRAVITY, NoShot, WIND_MAX};
use sandtable_artillery::obstacles::{Column, Walls};
use sandtable_artillery::{Fixed, Rules, Vector};

/// No shell gets this far, so a wall that is further out or taller is the same as one that ends here.
const WALL_MAX: f64 = 3.0 * DISTANCE_MAX;

/// A target, the weather, and the walls in the way.
#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    target: [f64; 2],
    wind: f64,
    gravity: f64,
    walls: Vec<[f64; 2]>,
}

/// A way to aim.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Method {
    /// Of all clear arcs that end on the target, the one of fewest ticks.
    #[default]
    Exact,
    /// The classic formula, on the first clear arc with a `vy` of 1, 2 ... 10. It is a few pixels off.
    Series,
    /// Of 1,500 trial shots, the one that lands nearest, on a wall or at the target's height.
    Search,
}

/// A launch, and how it ends.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shot {
    /// How long the shell flies.
    pub ticks: u32,
    /// The launch speed to the right.
    pub vx: f64,
    /// The launch speed upwards.
    pub vy: f64,
    /// How far from the target the shell ends.
    pub miss: f64,
}

/// Why there is no shot.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// A number makes no sense. The text says which, and is not meant to be parsed.
    Invalid(String),
    /// No arc of the method is within the launch limits.
    OutOfReach,
    /// Every arc that is meets a wall.
    Blocked,
}

impl Problem {
    /// A target this far from the gunner, with no wind, no walls and a gravity of -0.05.
    pub fn new(dx: f64, dy: f64) -> Self {
        Self { target: [dx, dy], wind: 0.0, gravity: Rules::default().gravity, walls: Vec::new() }
    }

    /// From -1 to 1.
    #[must_use]
    pub fn wind(self, wind: f64) -> Self {
        Self { wind, ..self }
    }

    /// From -10 to -0.0001.
    #[must_use]
    pub fn gravity(self, gravity: f64) -> Self {
        Self { gravity, ..self }
    }

    /// Adds a wall that fills `x` to `x + 1`, from far below up to `top`.
    #[must_use]
    pub fn wall(mut self, x: f64, top: f64) -> Self {
        self.walls.push([x, top]);
        self
    }

    /// Works out a shot. A target more than a million pixels away along an axis is out of reach.
    pub fn aim(&self, method: Method) -> Result<Shot, Error> {
        let (problem, walls) = self.checked()?;
        let shot = match method {
            Method::Exact => aim::exact(&problem, &walls),
            Method::Series => aim::series(&problem, &walls),
            // Some trial always lands nearest, but it is no answer where no arc reaches the target.
            Method::Search => aim::exact(&problem, &walls).map(|_| aim::search(&problem, &walls, problem.target.y)),
        };
        answer(&problem, shot)
    }

    /// [`Method::Series`] on one arc, with a `vy` from 0 to 10.
    pub fn aim_series_at(&self, vy: f64) -> Result<Shot, Error> {
        let limit = Rules::default().max_speed;
        if !(0.0..=limit).contains(&vy) {
            return Err(Error::Invalid(format!("a vy of {vy:?} is outside the launch limits; write 0 to {limit}")));
        }
        let (problem, walls) = self.checked()?;
        answer(&problem, aim::series_arc(&problem, &walls, Fixed::from_f64(vy)))
    }

    fn checked(&self) -> Result<(aim::Problem, Walls), Error> {
        let Self { target: [dx, dy], wind, gravity, .. } = *self;
        let walls = self.walls.iter().flat_map(|&[x, top]| [("a wall's x", x), ("a wall's top", top)]);
        let mut numbers = [("dx", dx), ("dy", dy), ("wind", wind), ("gravity", gravity)].into_iter().chain(walls);
        if let Some((name, value)) = numbers.find(|(_, value)| !value.is_finite()) {
            return Err(Error::Invalid(format!("{name} is {value}; write a finite number")));
        }
        if !GRAVITY.contains(&gravity) {
            let cause = if gravity >= 0.0 { "never brings a shell down" } else { "is beyond the limits" };
            let (low, high) = GRAVITY.into_inner();
            return Err(Error::Invalid(format!(
                "a gravity of {gravity:?} {cause}; write a negative number from {low} to {high}, such as -0.05"
            )));
        }
        if wind.abs() > WIND_MAX {
            return Err(Error::Invalid(format!(
                "a wind of {wind:?} is beyond the limits; write -{WIND_MAX} to {WIND_MAX}"
            )));
        }
        if dx.abs().max(dy.abs()) > DISTANCE_MAX {
            return Err(Error::OutOfReach);
        }
        let problem = aim::Problem {
            gunner: Vector::default(),
            target: Vector::from_f64(dx, dy),
            pull: Vector::from_f64(wind, gravity),
            max_speed: Fixed::from_f64(Rules::default().max_speed),
        };
        let walls = self.walls.iter().map(|wall| wall.map(|px| Fixed::from_f64(px.clamp(-WALL_MAX, WALL_MAX))));
        Ok((problem, walls.map(|[left, top]| Column { left, top }).collect()))
    }
}

fn answer(problem: &aim::Problem, shot: Result<aim::Shot, NoShot>) -> Result<Shot, Error> {
    let shot = shot.map_err(|reason| match reason {
        NoShot::OutOfReach => Error::OutOfReach,
        NoShot::Blocked => Error::Blocked,
    })?;
    let [vx, vy] = shot.velocity.to_f64();
    Ok(Shot { ticks: shot.ticks, vx, vy, miss: problem.miss(&shot).to_f64() })
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Invalid(message) => message,
            Self::OutOfReach => "no shot: the target is out of reach within the launch limits",
            Self::Blocked => "no shot: every arc within the launch limits is blocked by a wall",
        })
    }
}

impl std::error::Error for Error {}

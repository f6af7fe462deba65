//! What a tank can be told to do.

use std::fmt;
use std::str::FromStr;

use sandtable_core::Diagnostic;
use sandtable_core::names::{clipped, same};

use crate::geometry::trigonometry::{HALF_TURN, Heading, angle_of};
use crate::{Fixed, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Drives this many pixels to the right, or to the left if it is negative.
    Drive(i32),
    /// Fires, which ends the turn.
    Fire(Aim),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Aim {
    /// In thousandths of a degree.
    angle: u32,
    /// In ten-thousandths of a px a tick.
    power: u32,
}

impl Aim {
    /// More than any launch limit allows.
    const POWER_MAX: f64 = 100.0;

    /// The nearest aim. `degrees` run from 0 (right) to 180 (left), and `power` is the launch speed.
    pub fn new(degrees: f64, power: f64) -> Self {
        let angle = ((degrees * 1e3).round() as u32).min(HALF_TURN);
        Self { angle, power: (power.min(Self::POWER_MAX) * 1e4).round() as u32 }
    }

    pub(crate) fn along(velocity: Vector) -> Self {
        Self { angle: angle_of(velocity), ..Self::new(0.0, velocity.length().to_f64()) }
    }

    pub fn degrees(self) -> f64 {
        f64::from(self.angle) / 1e3
    }

    pub fn power(self) -> f64 {
        f64::from(self.power) / 1e4
    }

    pub fn velocity(self, max_speed: Fixed) -> Vector {
        within_limits(Heading::new(self.angle).times(Fixed::from_f64(self.power())), max_speed)
    }
}

/// A shot beyond the launch limit keeps its angle and is slowed to the limit.
pub(crate) fn within_limits(velocity: Vector, max_speed: Fixed) -> Vector {
    let fastest = velocity.x.abs().max(velocity.y);
    if fastest > max_speed { velocity.share(max_speed.0, fastest.0) } else { velocity }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Drive(pixels) => write!(f, "drive {pixels}"),
            Self::Fire(aim) => write!(f, "fire {} {}", aim.degrees(), aim.power()),
        }
    }
}

impl FromStr for Order {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let within = |word: &str, max: f64| word.parse().ok().filter(|number| (0.0..=max).contains(number));
        let order = match text.split_whitespace().collect::<Vec<_>>()[..] {
            [verb, pixels] if same(verb, "drive") => pixels.parse().ok().map(Self::Drive),
            [verb, degrees, power] if same(verb, "fire") => {
                let aim = within(degrees, 180.0).zip(within(power, Aim::POWER_MAX));
                aim.map(|(degrees, power)| Self::Fire(Aim::new(degrees, power)))
            }
            _ => None,
        };
        order.ok_or_else(|| {
            Diagnostic::new(format!("`{}` is not an order", clipped(text)))
                .advise("write `drive PX`, or `fire ANGLE POWER` with an angle from 0 to 180 and a power from 0 to 100")
        })
    }
}

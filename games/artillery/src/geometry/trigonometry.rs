//! Angles in integer arithmetic, so that every machine fires the same shot.

use crate::{Fixed, Vector};

/// Angles are in thousandths of a degree, from 0 (right) to this (left).
pub(crate) const HALF_TURN: u32 = 180_000;
const QUARTER_TURN: u32 = HALF_TURN / 2;
const BITS: u32 = 60;
const UNIT: i64 = 1 << BITS;
/// Pi with `BITS` fraction bits.
const PI: i128 = 0x3243_f6a8_885a_308d;

/// Taylor's series. Up to a quarter turn, the terms after the eleventh are below 2^-59.
fn sine(angle: u32) -> i64 {
    if angle == QUARTER_TURN {
        return UNIT;
    }
    let times = |a: i64, b: i64| ((i128::from(a) * i128::from(b)) >> BITS) as i64;
    let radians = (PI * i128::from(angle) / i128::from(HALF_TURN)) as i64;
    let square = times(radians, radians);
    let factor = (1..=10).rev().fold(UNIT, |inner, term| UNIT - times(square, inner) / (2 * term * (2 * term + 1)));
    times(radians, factor)
}

/// A unit vector with 60 fraction bits.
#[derive(Clone, Copy)]
pub(crate) struct Heading([i64; 2]);

impl Heading {
    pub(crate) fn new(angle: u32) -> Self {
        let acute = angle.min(HALF_TURN - angle);
        let cosine = sine(QUARTER_TURN - acute);
        Self([if angle > QUARTER_TURN { -cosine } else { cosine }, sine(acute)])
    }

    pub(crate) fn times(self, length: Fixed) -> Vector {
        let [x, y] = self.0.map(|part| Fixed(((i128::from(length.0) * i128::from(part)) / i128::from(UNIT)) as i64));
        Vector { x, y }
    }
}

/// The least angle that is at least as steep as a vector, which must not point down.
pub(crate) fn angle_of(vector: Vector) -> u32 {
    let (mut low, mut high) = (0, QUARTER_TURN);
    while low < high {
        let middle = low.midpoint(high);
        let [cosine, sine] = Heading::new(middle).0.map(i128::from);
        if sine * i128::from(vector.x.0.abs()) >= cosine * i128::from(vector.y.0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    if vector.x < Fixed::ZERO { HALF_TURN - low } else { low }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headings_agree_with_floating_point_and_give_their_angle_back() {
        for angle in (0..=HALF_TURN).step_by(125) {
            let vector = Heading::new(angle).times(Fixed::ONE);
            let (sine, cosine) = (f64::from(angle) / 1000.0).to_radians().sin_cos();
            let [x, y] = vector.to_f64();
            assert!((x - cosine).abs() < 1e-12 && (y - sine).abs() < 1e-12, "{angle}");
            assert!(angle_of(vector).abs_diff(angle) <= 1, "{angle}");
        }
    }
}

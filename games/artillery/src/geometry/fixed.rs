//! Pixels in fixed point.

use std::ops::{Add, AddAssign, Neg, Sub};

/// A length, speed or acceleration, in units of 1 / (625 x 2^32) px.
///
/// The 32 fraction bits are refined by 5^4 so that numbers of four decimals, such as -0.05, are exact. A shot that
/// meets a launch limit or a height exactly on paper then does so here. The range is 3.4 million px either way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fixed(pub(crate) i64);

impl Fixed {
    pub const ZERO: Self = Self(0);
    pub const ONE: Self = Self(625 << 32);
    pub(crate) const MIN: Self = Self(i64::MIN);
    pub(crate) const MAX: Self = Self(i64::MAX);

    pub const fn whole(pixels: i32) -> Self {
        Self(pixels as i64 * Self::ONE.0)
    }

    /// The nearest even number of units, so that halving it is exact. Beyond the range it saturates.
    pub fn from_f64(pixels: f64) -> Self {
        // A float holds a large number's decimals only roughly, so a number of four decimals is converted through
        // those.
        let decimals = (pixels * 1e4).round();
        if decimals / 1e4 == pixels {
            return Self((decimals as i64).saturating_mul(Self::ONE.0 / 10_000));
        }
        Self(((pixels * (Self::ONE.0 / 2) as f64).round() as i64).saturating_mul(2))
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }

    pub const fn floor(self) -> i32 {
        self.0.div_euclid(Self::ONE.0) as i32
    }

    pub const fn abs(self) -> Self {
        Self(self.0.abs())
    }

    /// This times `part` over `whole`, rounded towards zero.
    pub(crate) fn share(self, part: i64, whole: i64) -> Self {
        Self((i128::from(self.0) * i128::from(part) / i128::from(whole)) as i64)
    }
}

impl Add for Fixed {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl Sub for Fixed {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}

impl Neg for Fixed {
    type Output = Self;

    fn neg(self) -> Self {
        Self(-self.0)
    }
}

/// A position or a velocity: +x is right and +y is up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Vector {
    pub x: Fixed,
    pub y: Fixed,
}

impl Vector {
    pub fn from_f64(x: f64, y: f64) -> Self {
        Self { x: Fixed::from_f64(x), y: Fixed::from_f64(y) }
    }

    pub fn to_f64(self) -> [f64; 2] {
        [self.x.to_f64(), self.y.to_f64()]
    }

    pub(crate) fn dot(self, other: Self) -> i128 {
        i128::from(self.x.0) * i128::from(other.x.0) + i128::from(self.y.0) * i128::from(other.y.0)
    }

    pub fn length(self) -> Fixed {
        Fixed(i64::try_from(self.dot(self).isqrt()).unwrap_or(i64::MAX))
    }

    /// Whether its [`length`](Self::length), which is rounded down, is at most `radius`. This takes no square root.
    pub(crate) fn is_within(self, radius: Fixed) -> bool {
        self.dot(self) < (i128::from(radius.0) + 1).pow(2)
    }

    pub(crate) fn share(self, part: i64, whole: i64) -> Self {
        Self { x: self.x.share(part, whole), y: self.y.share(part, whole) }
    }
}

impl Add for Vector {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl AddAssign for Vector {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vector {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

#[cfg(test)]
mod tests {
    use sandtable_core::random::Stream;

    use super::*;

    #[test]
    fn a_vector_is_within_its_own_length_and_no_less() {
        let mut random = Stream::new(0, "lengths");
        for _ in 0..10_000 {
            let scale = [1e-11, 1.0, 1e6][random.index(3)];
            let vector = Vector::from_f64(scale * (random.fraction() - 0.5), scale * (random.fraction() - 0.5));
            let length = vector.length();
            assert!(vector.is_within(length) && !vector.is_within(length - Fixed(1)), "{vector:?}");
        }
    }
}

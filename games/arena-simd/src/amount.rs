//! HP and damage: one byte where the rules allow it, else two.

use fearless_simd::Simd;

use crate::vector::Lanes;

/// Unless `WIDE`, `high` is never read or changed, and so costs nothing.
#[derive(Clone, Copy)]
pub(crate) struct Amount<S: Simd, const WIDE: bool> {
    pub(crate) low: Lanes<S>,
    pub(crate) high: Lanes<S>,
}

impl<S: Simd, const WIDE: bool> Amount<S, WIDE> {
    #[inline(always)]
    pub(crate) fn byte(low: Lanes<S>) -> Self {
        Self { low, high: low.all(0) }
    }

    /// Like `*self = other`, without copying a byte that is not in use.
    #[inline(always)]
    pub(crate) fn set(&mut self, other: Self) {
        self.low = other.low;
        if WIDE {
            self.high = other.high;
        }
    }

    #[inline(always)]
    pub(crate) fn is_zero(self) -> Lanes<S> {
        if WIDE { self.low | self.high } else { self.low }.is(0)
    }

    /// Zero wherever the mask is clear.
    #[inline(always)]
    pub(crate) fn only(self, mask: Lanes<S>) -> Self {
        Self { low: self.low & mask, high: self.high & mask }
    }

    #[inline(always)]
    pub(crate) fn saturating_add(self, other: Self) -> Self {
        if !WIDE {
            return Self::byte(self.low.saturating_add(other.low));
        }
        let (low, carry) = add_with_carry(self.low, other.low);
        let (high, overflow) = add_with_carry(self.high, other.high);
        let overflow = overflow | (high.is(0xff) & carry);
        Self { low: low | overflow, high: (high - carry) | overflow }
    }

    #[inline(always)]
    pub(crate) fn saturating_sub(self, other: Self) -> Self {
        if !WIDE {
            return Self::byte(self.low.saturating_sub(other.low));
        }
        // `a - b` is `!(!a + b)`, and that sum saturates exactly where the difference would fall below zero.
        let sum = Self { low: !self.low, high: !self.high }.saturating_add(other);
        Self { low: !sum.low, high: !sum.high }
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        if WIDE { self.saturating_sub(self.saturating_sub(other)) } else { Self::byte(self.low.min(other.low)) }
    }

    #[inline(always)]
    pub(crate) fn doubled_where(self, mask: Lanes<S>) -> Self {
        self.saturating_add(self.only(mask))
    }
}

/// The wrapped sum, and a mask of where it wrapped.
#[inline(always)]
pub(crate) fn add_with_carry<S: Simd>(a: Lanes<S>, b: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
    let sum = a + b;
    (sum, !sum.equals(a.saturating_add(b)))
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    fn check<S: Simd>(simd: S, a: u16, b: u16) {
        let wide = |value: u16| {
            let [low, high] = value.to_le_bytes().map(|byte| Lanes::splat(simd, byte));
            Amount::<S, true> { low, high }
        };
        let plain = |amount: Amount<S, true>| u16::from_le_bytes([amount.low.bytes()[0], amount.high.bytes()[0]]);
        assert_eq!(plain(wide(a).saturating_add(wide(b))), a.saturating_add(b), "{a} + {b}");
        assert_eq!(plain(wide(a).saturating_sub(wide(b))), a.saturating_sub(b), "{a} - {b}");
        assert_eq!(plain(wide(a).min(wide(b))), a.min(b), "min of {a} and {b}");
    }

    #[test]
    fn two_bytes_count_like_a_word_around_every_carry() {
        let bytes = [0, 1, 2, 127, 128, 129, 254, 255];
        let values: Vec<u16> =
            bytes.iter().flat_map(|&high| bytes.map(|low| u16::from_le_bytes([low, high]))).collect();
        for &a in &values {
            for &b in &values {
                dispatch!(Level::new(), simd => check(simd, a, b));
            }
        }
    }
}

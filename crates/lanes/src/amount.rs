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
        // Counting down from the top turns stopping at zero into stopping at the top.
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

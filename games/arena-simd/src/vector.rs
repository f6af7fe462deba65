//! A vector with one byte for each battle, as wide as the CPU allows. A mask is such a vector too, of 0 and 255.
//!
//! Everything here must be inlined into a `#[simd]` function, or it is compiled without the wider instructions.

use std::ops::{Add, BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not, Sub};

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

/// Sixteen bytes, as one shuffle instruction reads them.
pub(crate) type Page = [u8; 16];

#[derive(Clone, Copy)]
pub(crate) struct Lanes<S: Simd>(S::u8s);

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl<S: Simd> $trait for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        impl<S: Simd> $trait<u8> for Lanes<S> {
            type Output = Self;
            #[inline(always)]
            fn $method(self, byte: u8) -> Self {
                self.$method(self.all(byte))
            }
        }
    )*};
}
operators!(Add add, Sub sub, BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd> Not for Lanes<S> {
    type Output = Self;
    #[inline(always)]
    fn not(self) -> Self {
        self ^ 0xff
    }
}

impl<S: Simd> BitAndAssign for Lanes<S> {
    #[inline(always)]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<S: Simd> BitOrAssign for Lanes<S> {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}

impl<S: Simd> Lanes<S> {
    pub(crate) const COUNT: usize = S::u8s::LEN;

    #[inline(always)]
    pub(crate) fn splat(simd: S, byte: u8) -> Self {
        Self(S::u8s::splat(simd, byte))
    }

    /// A vector as wide as this one, with `byte` in every lane.
    #[inline(always)]
    pub(crate) fn all(self, byte: u8) -> Self {
        Self::splat(self.0.token(), byte)
    }

    #[inline(always)]
    pub(crate) fn bytes(&self) -> &[u8] {
        self.0.as_slice()
    }

    #[inline(always)]
    pub(crate) fn bytes_mut(&mut self) -> &mut [u8] {
        self.0.as_mut_slice()
    }

    #[inline(always)]
    fn signed(self) -> S::i8s {
        self.0.cast_signed()
    }

    #[inline(always)]
    fn from_mask(mask: S::mask8s) -> Self {
        Self(mask.to_vector().cast_unsigned())
    }

    #[inline(always)]
    fn mask(self) -> S::mask8s {
        S::mask8s::from_vector(self.signed())
    }

    #[inline(always)]
    pub(crate) fn equals(self, other: Self) -> Self {
        Self::from_mask(self.0.simd_eq(other.0))
    }

    #[inline(always)]
    pub(crate) fn is(self, byte: u8) -> Self {
        self.equals(self.all(byte))
    }

    /// Whether all of `bits` are set.
    #[inline(always)]
    pub(crate) fn has(self, bits: u8) -> Self {
        (self & bits).is(bits)
    }

    /// Greater than, as signed bytes, which is the comparison that x86 has.
    #[inline(always)]
    pub(crate) fn above(self, other: Self) -> Self {
        Self::from_mask(self.signed().simd_gt(other.signed()))
    }

    #[inline(always)]
    pub(crate) fn is_negative(self) -> Self {
        self.all(0).above(self)
    }

    #[inline(always)]
    pub(crate) fn is_positive(self) -> Self {
        self.above(self.all(0))
    }

    /// Less than or equal, as unsigned bytes.
    #[inline(always)]
    pub(crate) fn at_most(self, other: Self) -> Self {
        self.min(other).equals(self)
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        Self(self.signed().abs().cast_unsigned())
    }

    #[inline(always)]
    pub(crate) fn signum(self) -> Self {
        Self(self.signed().min(1).max(-1).cast_unsigned())
    }

    #[inline(always)]
    pub(crate) fn negated_where(self, mask: Self) -> Self {
        (self ^ mask) - mask
    }

    #[inline(always)]
    pub(crate) fn high_nibble(self) -> Self {
        Self(self.0 >> 4)
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        Self(self.0.min(other.0))
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    #[inline(always)]
    pub(crate) fn saturating_add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }

    #[inline(always)]
    pub(crate) fn saturating_sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }

    /// `yes` where this mask is set, else `no`.
    #[inline(always)]
    pub(crate) fn select(self, yes: Self, no: Self) -> Self {
        Self(self.mask().select(yes.0, no.0))
    }

    #[inline(always)]
    pub(crate) fn any(self) -> bool {
        self.mask().any_true()
    }

    /// Interleaves the low halves, and the high halves, of each block of 16 bytes.
    #[inline(always)]
    pub(crate) fn zip_blocks(self, other: Self) -> (Self, Self) {
        let (simd, mut low, mut high) = (self.0.token(), self, other);
        #[cfg(target_arch = "x86_64")]
        if let (32, Some(avx2)) = (Self::COUNT, simd.level().as_avx2()) {
            x86::zip_blocks_256(avx2, self.bytes(), other.bytes(), low.bytes_mut(), high.bytes_mut());
            return (low, high);
        } else if let (64, Some(avx512)) = (Self::COUNT, simd.level().as_avx512()) {
            x86::zip_blocks_512(avx512, self.bytes(), other.bytes(), low.bytes_mut(), high.bytes_mut());
            return (low, high);
        }
        for start in (0..Self::COUNT).step_by(16) {
            let a = u8x16::from_slice(simd, &self.bytes()[start..][..16]);
            let b = u8x16::from_slice(simd, &other.bytes()[start..][..16]);
            a.zip_low(b).store_slice(&mut low.bytes_mut()[start..][..16]);
            a.zip_high(b).store_slice(&mut high.bytes_mut()[start..][..16]);
        }
        (low, high)
    }

    /// The greater of each pair of bytes, read as a little-endian word.
    #[inline(always)]
    pub(crate) fn max_words(self, other: Self) -> Self {
        let (a, b) = (S::u16s::from_bytes(self.0), S::u16s::from_bytes(other.0));
        Self(
            if cfg!(target_endian = "little") { a.max(b) } else { a.swap_bytes().max(b.swap_bytes()).swap_bytes() }
                .to_bytes(),
        )
    }

    /// The first of the two vectors that [`Self::zip_blocks`] made these two from.
    #[inline(always)]
    pub(crate) fn low_bytes(self, other: Self) -> Self {
        let simd = self.0.token();
        let blocks = |page: Page| S::u8s::block_splat(u8x16::from_slice(simd, &page));
        let evens = blocks([0, 2, 4, 6, 8, 10, 12, 14, 0, 2, 4, 6, 8, 10, 12, 14]);
        let first_half = Self(blocks([255, 255, 255, 255, 255, 255, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0]));
        first_half.select(Self(self.0.swizzle_dyn_within_blocks(evens)), Self(other.0.swizzle_dyn_within_blocks(evens)))
    }

    /// `page[index]` in each lane. An index of 16 or more gives any byte, which the caller must mask.
    #[inline(always)]
    pub(crate) fn look_up(self, page: &Page) -> Self {
        Self(S::u8s::block_splat(u8x16::from_slice(self.0.token(), page)).swizzle_dyn_within_blocks(self.0))
    }

    /// Like [`Self::look_up`], in the first `count` pages of a longer table.
    #[inline(always)]
    pub(crate) fn look_up_paged<const PAGES: usize>(self, pages: &[Page; PAGES], count: usize) -> Self {
        const { assert!(PAGES <= 8, "an index must be a positive signed byte") };
        if count <= 1 {
            return self.look_up(&pages[0]);
        }
        let (within, mut beyond) = (self & 15, self);
        let mut found = within.look_up(&pages[0]);
        // With a fixed length and an early exit, the loop is unrolled.
        for (index, page) in pages.iter().enumerate().skip(1) {
            if index == count {
                break;
            }
            beyond = beyond - 16;
            found = beyond.is_negative().select(found, within.look_up(page));
        }
        found
    }
}

/// `fearless_simd` only zips whole vectors, which on x86 takes a second, slower shuffle across blocks.
#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::{_mm256_unpackhi_epi8, _mm256_unpacklo_epi8, _mm512_unpackhi_epi8, _mm512_unpacklo_epi8};

    use fearless_simd::prelude::*;
    use fearless_simd::{kernel, u8x32, u8x64};

    kernel!(
        #[inline(always)]
        pub(super) fn zip_blocks_256(simd: Avx2, a: &[u8], b: &[u8], low: &mut [u8], high: &mut [u8]) {
            let (a, b) = (u8x32::from_slice(simd, a).into(), u8x32::from_slice(simd, b).into());
            u8x32::simd_from(simd, _mm256_unpacklo_epi8(a, b)).store_slice(low);
            u8x32::simd_from(simd, _mm256_unpackhi_epi8(a, b)).store_slice(high);
        }
    );

    kernel!(
        #[inline(always)]
        pub(super) fn zip_blocks_512(simd: Avx512, a: &[u8], b: &[u8], low: &mut [u8], high: &mut [u8]) {
            let (a, b) = (u8x64::from_slice(simd, a).into(), u8x64::from_slice(simd, b).into());
            u8x64::simd_from(simd, _mm512_unpacklo_epi8(a, b)).store_slice(low);
            u8x64::simd_from(simd, _mm512_unpackhi_epi8(a, b)).store_slice(high);
        }
    );
}

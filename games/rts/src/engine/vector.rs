//! Vectors of sixteen 16-bit lanes, in the instruction set that every CPU of the build's target has.
//!
//! The queries that use them are a few dozen instructions long and are inlined into the engine's loops, so nothing
//! here is chosen at run time.

use fearless_simd::prelude::*;
use fearless_simd::{i16x16, mask16x16};

/// Defines the type `Baseline`, and `baseline()`, the proof that the CPU has it. The proof is a constant.
macro_rules! baseline {
    ($level:ident, $proof:expr) => {
        type Baseline = fearless_simd::$level;

        #[inline(always)]
        fn baseline() -> Baseline {
            $proof.expect("the target has this instruction set")
        }
    };
}

#[cfg(target_feature = "sse2")]
baseline!(Sse2, fearless_simd::Level::baseline().as_sse2());
#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
baseline!(Neon, fearless_simd::Level::baseline().as_neon());
#[cfg(target_feature = "simd128")]
baseline!(WasmSimd128, fearless_simd::Level::baseline().as_wasm_simd128());
#[cfg(not(any(
    target_feature = "sse2",
    all(target_arch = "aarch64", target_feature = "neon"),
    target_feature = "simd128"
)))]
baseline!(Fallback, Some(Baseline::new()));

pub(super) const LANES: usize = 16;

pub(super) type Vector = i16x16<Baseline>;
pub(super) type Mask = mask16x16<Baseline>;

#[inline(always)]
pub(super) fn splat(value: i16) -> Vector {
    Vector::splat(baseline(), value)
}

/// A vector with all ones in this lane, and zeros in the others.
#[inline(always)]
pub(super) fn only_lane(lane: usize) -> Vector {
    #[repr(align(32))]
    struct Aligned([[i16; LANES]; LANES]);
    static VECTORS: Aligned = {
        let (mut vectors, mut lane) = ([[0; LANES]; LANES], 0);
        while lane < LANES {
            vectors[lane][lane] = -1;
            lane += 1;
        }
        Aligned(vectors)
    };
    Vector::load_array_ref(baseline(), &VECTORS.0[lane])
}

/// A bit for each lane in which the mask is set.
#[inline(always)]
pub(super) fn bits(mask: Mask) -> u32 {
    mask.to_bitmask() as u32
}

//! Random numbers keyed by seed, battle and purpose. The algorithm is SplitMix64 and is fixed for good: stored
//! replays and shared seeds depend on every value.

use crate::hash::StateHasher;

const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// SplitMix64's output function.
#[inline]
pub const fn mix(z: u64) -> u64 {
    let z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

/// The seed of one battle of an experiment, so that it can be played alone.
#[inline]
pub const fn battle_seed(seed: u64, battle: u64) -> u64 {
    mix(mix(seed).wrapping_add(battle))
}

/// A stream of random numbers. It is part of a game's state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stream(u64);

impl Stream {
    /// Streams for different purposes are independent, so that drawing more of one leaves the others alone.
    pub fn new(seed: u64, purpose: &str) -> Self {
        Self(StateHasher::default().number(seed).text(purpose).finish())
    }

    /// Plain SplitMix64 from this state.
    #[inline]
    pub const fn from_state(state: u64) -> Self {
        Self(state)
    }

    pub const fn state(&self) -> u64 {
        self.0
    }

    #[inline]
    pub const fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        mix(self.0)
    }

    /// A number in `0..count`, or 0 if that is empty. The bias is below `count` in 2^64.
    #[inline]
    pub const fn below(&mut self, count: u64) -> u64 {
        ((self.next_u64() as u128 * count as u128) >> 64) as u64
    }

    pub const fn index(&mut self, length: usize) -> usize {
        self.below(length as u64) as usize
    }

    /// A number from `low` to `high`, both included.
    pub const fn between(&mut self, low: i64, high: i64) -> i64 {
        low.wrapping_add(self.below(high.abs_diff(low).saturating_add(1)) as i64)
    }

    /// A number in `0.0..1.0`. The arithmetic is exact, so it is the same on every machine.
    pub fn fraction(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.fraction() < probability
    }

    /// Rounds a count at random: 13.3 becomes 14 three times in ten, and 13 otherwise. So the mean is exact, and
    /// results change smoothly with a price.
    #[inline]
    pub fn round(&mut self, count: f64) -> u32 {
        // The nudge keeps a count such as 0.3 / 0.1 from ever falling to 2.
        (count + 1e-9 + self.fraction() * (1.0 - 2e-9)) as u32
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stream_is_splitmix64() {
        let mut stream = Stream::from_state(0);
        assert_eq!([stream.next_u64(), stream.next_u64()], [0xe220_a839_7b1d_cdaf, 0x6e78_9e6a_a1b9_65f4]);
    }

    #[test]
    fn between_reaches_both_ends_and_no_further() {
        let mut stream = Stream::new(1, "test");
        let drawn: std::collections::BTreeSet<i64> = (0..200).map(|_| stream.between(-2, 2)).collect();
        assert_eq!(Vec::from_iter(drawn), [-2, -1, 0, 1, 2]);
    }
}

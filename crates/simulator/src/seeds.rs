//! The seed that a simulator is given for each battle.

use sandtable_core::random::Stream;

/// Seeds are below 2^31, so that any language's generator takes them.
const MASK: u32 = (1 << 31) - 1;
const _: () = assert!(crate::MOST_BATTLES <= MASK as u64);

/// A shuffle of all the seeds, so that no two battles of a run have the same one. Saved progress depends on it.
#[derive(Clone, Copy)]
pub(crate) struct Seeds([u32; 3]);

impl Seeds {
    pub(crate) fn of_run(seed: u64) -> Self {
        let mut stream = Stream::new(seed, "simulator");
        Self([(); 3].map(|()| stream.next_u64() as u32))
    }

    /// Each step can be undone, as adding, multiplying by an odd number and this exclusive or all can.
    pub(crate) fn of_battle(self, battle: u64) -> u32 {
        self.0.iter().fold(battle as u32, |seed, &key| {
            let seed = seed.wrapping_add(key).wrapping_mul(0x2c1b_3c6d) & MASK;
            seed ^ (seed >> 15)
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn seeds_are_small_distinct_and_unlike_those_of_another_run() {
        let of_run = |seed| HashSet::<u32>::from_iter((0..200_000).map(|battle| Seeds::of_run(seed).of_battle(battle)));
        let (first, second) = (of_run(0), of_run(1));
        assert_eq!(first.len(), 200_000);
        assert!(first.iter().all(|&seed| seed < 1 << 31));
        // By chance alone, 19 are shared.
        assert!(first.intersection(&second).count() < 50);
        let odd = first.iter().filter(|&&seed| seed % 2 == 1).count();
        assert!(odd.abs_diff(100_000) < 1000, "{odd}");
    }
}

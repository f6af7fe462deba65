//! The yardstick's workload and checksum. Its battles are the royale's, played by the same code.

use std::ops::Range;

use sandtable_core::Diagnostic;
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::random::mix;

use super::sampled::SampledBattles;
use crate::rules::Rules;
use crate::runner::Isa;

pub struct Benchmark(SampledBattles);

impl Benchmark {
    pub fn new(rules: &Rules, options: &ExperimentOptions, isa: Isa) -> Result<Self, Diagnostic> {
        SampledBattles::on(isa, rules, &[], options).map(Self)
    }

    pub fn engine(&self) -> &'static str {
        self.0.runner.name()
    }

    /// How many battles make a piece of work.
    pub fn batch(&self) -> u64 {
        self.0.batch(self.0.runner.is_fast())
    }

    /// The checksums of several stretches add up, wrapping around.
    pub fn checksum(&self, seed: u64, battles: Range<u64>) -> u64 {
        let mut checksum = 0u64;
        self.0.play(seed, battles, false, |ending| {
            let weighted = ending.hp.iter().zip(1u64..).map(|(&hp, place)| place.pow(3).wrapping_mul(hp.into()));
            checksum = checksum.wrapping_add(mix(weighted.fold(0, u64::wrapping_add) << 32 ^ ending.battle));
        });
        checksum
    }
}

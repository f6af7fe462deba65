//! The benchmark: the royales of the experiment, played by the same code.
//!
//! The yardstick, `bench/yardstick.rs`, is a plain program that plays the same battles and prints the same checksum.

use std::ops::Range;

use sandtable_core::Diagnostic;
use sandtable_core::bench::{self, BenchOption, BenchOptions, BenchResult, BenchSpec, DefaultRules, Host, Stopwatch};
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::random::mix;
use sandtable_core::report::thousands;
use serde_json::{Value, json};

use crate::Scenario;
use crate::engine::runner::Isa;
use crate::experiment::SampledBattles;

const BATTLES: u64 = 1_000_000;
const UNITS: u32 = 16;

pub(crate) struct Benchmark;

impl bench::Benchmark for Benchmark {
    fn spec(&self) -> &'static BenchSpec {
        &BenchSpec {
            about: "Play the yardstick's random royales, with the built-in rules or those of a file",
            file: Some("an arena rule set"),
            default_rules: DefaultRules::Builtin,
            options: &[
                (BenchOption::Battles(Some(BATTLES)), "How many battles to play"),
                (BenchOption::Units(UNITS), "How many units each has"),
                (BenchOption::Seed, "Decides the kinds and tiles"),
                (BenchOption::Threads, "How many threads play [default: one for each core]"),
                (
                    BenchOption::Engine,
                    "The vector engine (fast), the reference engine, or the first that can take the rules",
                ),
                (
                    BenchOption::Isa,
                    "The vector engine's instruction set: avx512, avx2, sse4.2, neon or portable \
                     [default: this CPU's best]",
                ),
            ],
        }
    }

    fn run(&self, body: &Value, options: &BenchOptions, host: &dyn Host) -> Result<BenchResult, Diagnostic> {
        let rules = Scenario::load(body)?.rules;
        let (battles, units, seed) = (options.battles.unwrap_or(BATTLES), options.sizes_or(&[UNITS])[0], options.seed);
        let isa = options.choose_isa(&Isa::available(), Isa::name)?;
        let royale = ExperimentOptions { units: Some(units), engine: options.engine, ..ExperimentOptions::default() };
        let royales = SampledBattles::on(isa, &rules, &[], &royale)?;

        let chunk = royales.chunk_battles(royales.runner.is_fast());
        let mut ranges =
            (0..battles).step_by(chunk as usize).map(|first| first..battles.min(first.saturating_add(chunk)));
        let mut stopwatch = Stopwatch::new(host);
        let checksum = stopwatch.time(|| host.sum(&mut ranges, &|range| checksum(&royales, seed, range)));
        let seconds = stopwatch.seconds();

        let (rate, checksum) = (battles as f64 / seconds, format!("{checksum:016x}"));
        let (engine, threads) = (royales.runner.name(), host.threads());
        let text = format!(
            "{} battles a second\n{} battles of {units} units in {seconds:.2} s; \
             engine {engine}, threads {threads}, checksum {checksum}",
            thousands(rate.round() as u64),
            thousands(battles),
        );
        let json = json!({
            "battles_per_second": rate, "checksum": checksum, "battles": battles, "units": units, "seed": seed,
            "threads": threads, "engine": engine, "seconds": seconds,
        });
        Ok(BenchResult { text, json })
    }
}

/// The sum of a hash of each battle's final HP. Since it is a sum, the order of the battles does not matter.
fn checksum(royales: &SampledBattles, seed: u64, battles: Range<u64>) -> u64 {
    let mut checksum = 0u64;
    royales.play(seed, battles, false, |ending| {
        let weighted = ending.hp.iter().zip(1u64..).map(|(&hp, place)| place.pow(3).wrapping_mul(hp.into()));
        checksum = checksum.wrapping_add(mix(weighted.fold(0, u64::wrapping_add) << 32 ^ ending.battle));
    });
    checksum
}

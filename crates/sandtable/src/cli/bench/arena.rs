//! `bench arena`: the royales of `bench/yardstick.rs`, with its checksum.

use std::convert::Infallible;
use std::time::Instant;

use sandtable_arena::runner::Isa;
use sandtable_arena::{Benchmark, Scenario};
use sandtable_core::Diagnostic;
use sandtable_core::experiment::{Engine, ExperimentOptions};
use sandtable_core::report::thousands;
use sandtable_lab::Threads;
use serde_json::json;

use crate::cli::{Context, Output, Result, SourceArgs, battle};

/// Play the yardstick's random royales, with the built-in rules or those of a file
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// How many battles to play
    #[arg(long, value_name = "N", default_value = "1000000", value_parser = battle::count::<u64>)]
    battles: u64,
    /// How many units each has
    #[arg(long, value_name = "N", default_value = "16", value_parser = battle::count::<u32>)]
    units: u32,
    /// Decides the kinds and tiles
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// How many threads play [default: one for each core]
    #[arg(long, value_name = "N", value_parser = battle::threads)]
    threads: Option<usize>,
    /// The vector engine (fast), the reference engine, or the first that can take the rules
    #[arg(long, default_value = "auto", value_parser = battle::engine())]
    engine: Engine,
    /// The vector engine's instruction set: avx512, avx2, sse4.2, neon or portable [default: this CPU's best]
    #[arg(long, value_name = "NAME")]
    isa: Option<String>,
}

impl super::Bench for Args {
    fn run(self, context: &mut Context) -> Result<Output> {
        let Self { battles, units, seed, engine, .. } = self;
        let source = self.source.open(context)?;
        if source.document.game().name() != sandtable_arena::GAME.name() {
            return Err(Diagnostic::new(format!("{} is not an arena rule set", source.name())).into());
        }
        let arena = Scenario::load(source.document.body()).map_err(|diagnostic| source.explain(diagnostic))?;
        let isa = self.isa.as_deref().map_or_else(|| Ok(Isa::best()), super::find_isa)?;
        let benchmark = Benchmark::new(
            &arena.rules,
            &ExperimentOptions { units: Some(units), engine, ..ExperimentOptions::default() },
            isa,
        )?;

        let (threads, batch) = (Threads::new(self.threads), benchmark.batch());
        let pieces = (0..battles).step_by(batch as usize).map(|first| first..battles.min(first.saturating_add(batch)));
        let (mut checksum, start) = (0u64, Instant::now());
        let add = |part: u64| {
            checksum = checksum.wrapping_add(part);
            Ok::<(), Infallible>(())
        };
        let Ok(()) = threads.map_in_order(pieces, |piece| benchmark.checksum(seed, piece), add);
        let seconds = start.elapsed().as_secs_f64().max(1e-9);

        let (rate, checksum) = (battles as f64 / seconds, format!("{checksum:016x}"));
        let (engine, threads) = (benchmark.engine(), threads.count());
        let text = format!(
            "{} battles a second\n{} battles of {units} units in {seconds:.2} s; engine {engine}, threads {threads}, checksum {checksum}",
            thousands(rate.round() as u64),
            thousands(battles),
        );
        let json = json!({
            "battles_per_second": rate, "checksum": checksum, "battles": battles, "units": units, "seed": seed,
            "threads": threads, "engine": engine, "seconds": seconds,
        });
        Ok(Output::text(text, json))
    }
}

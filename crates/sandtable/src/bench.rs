//! Runs a game's benchmark with this machine's clock and threads.

use std::convert::Infallible;
use std::ops::Range;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use sandtable_core::bench::{BenchOptions, BenchResult, Benchmark, Checksum, Host};
use sandtable_core::{Diagnostic, Document, GameType};
use sandtable_lab::Threads;
use serde_json::Value;

/// Measures how fast the game of a valid document plays its rules.
pub(crate) fn run(rules: &Document, options: &BenchOptions) -> Result<BenchResult, Diagnostic> {
    let benchmark = benchmark(rules.game())?;
    options.check(benchmark.spec())?;
    benchmark.run(rules.body(), options, &Machine { start: Instant::now(), threads: Threads::new(options.threads) })
}

pub(crate) fn benchmark(game: &dyn GameType) -> Result<&'static dyn Benchmark, Diagnostic> {
    game.benchmark().ok_or_else(|| Diagnostic::new(format!("{} has no benchmark", game.name())))
}

/// Refuses rules that are not of the game whose benchmark was asked for. `name` says where they came from.
pub(crate) fn check_game(game: &dyn GameType, rules: &Document, name: &str) -> Result<(), Diagnostic> {
    if rules.game().name() == game.name() {
        return Ok(());
    }
    let wanted = benchmark(game)?.spec().file.map_or_else(|| format!("a file of {}", game.name()), String::from);
    Err(Diagnostic::new(format!("{name} is not {wanted}")))
}

/// Runs a yardstick script with `python3`, and returns the turns a second that it prints.
pub(crate) fn yardstick_rate(script: &Path) -> Result<u64, Diagnostic> {
    let failed = |why: &str| Diagnostic::new(format!("cannot time {}: {why}", script.display()));
    let run = Command::new("python3").arg("--").arg(script).output();
    let output = run.map_err(|error| failed(&format!("python3: {error}")))?;
    if !output.status.success() {
        // Python ends a traceback with its cause.
        let stderr = String::from_utf8_lossy(&output.stderr);
        return Err(failed(stderr.trim().lines().last().unwrap_or("python3 failed")));
    }
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let rate = printed["turns_per_second"].as_u64().filter(|&rate| rate > 0);
    rate.ok_or_else(|| failed("it printed no `turns_per_second`"))
}

struct Machine {
    start: Instant,
    threads: Threads,
}

impl Host for Machine {
    fn now(&self) -> Duration {
        self.start.elapsed()
    }

    fn threads(&self) -> usize {
        self.threads.count()
    }

    fn sum(&self, ranges: &mut (dyn Iterator<Item = Range<u64>> + Send), play: &Checksum<'_>) -> u64 {
        let mut sum = 0u64;
        let add = |part: u64| {
            sum = sum.wrapping_add(part);
            Ok::<(), Infallible>(())
        };
        let Ok(()) = self.threads.map_in_order(ranges, play, add);
        sum
    }
}

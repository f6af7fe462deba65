//! `bench`: runs a game's benchmark with this machine's clock and threads.

use std::convert::Infallible;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use sandtable_core::bench::{BenchOptions, BenchSpec, Checksum, DefaultRules, Host};
use sandtable_core::{Diagnostic, Document, GameType};
use sandtable_lab::Threads;
use serde_json::Value;

use super::caller::{Caller, Failure};
use super::{Input, Output, Reading};
use crate::rules::Source;
use crate::unread::{self, Given, Work};
use crate::{Battles, Engine};

#[derive(Clone, Debug, Default)]
pub struct Bench {
    pub game: String,
    /// The user's own rules, in place of the benchmark's.
    pub input: Option<Input>,
    pub options: BenchOptions,
    pub engine: Engine,
    /// A plain model of the game in Python, to time beside it.
    pub yardstick: Option<PathBuf>,
}

/// Measures how fast a game plays.
pub fn bench(bench: Bench, reading: &Reading, caller: &mut dyn Caller) -> Result<Output, Failure> {
    let loader = reading.loader()?;
    let game = loader.find_game(&bench.game)?;
    let benchmark = game.benchmark().ok_or_else(|| Diagnostic::new(format!("{} has no benchmark", game.name())))?;
    let spec = benchmark.spec();
    let is_own = bench.input.is_some() || reading.game.is_some();
    let source = if is_own { loader.read(bench.input.as_ref())? } else { default_rules(game, spec)? };
    if source.document.game().name() != game.name() {
        let wanted = spec.file.map_or_else(|| format!("a file of {}", game.name()), String::from);
        return Err(Diagnostic::new(format!("{} is not {wanted}", source.name())).into());
    }
    let rules = loader.finish(source)?;
    rules.warnings_without_model().iter().for_each(|warning| caller.warn(warning));
    Given::new(&rules, &Battles::new()).warnings(&Work::Bench).iter().for_each(|warning| caller.warn(warning));
    if let Some(isa) = bench.options.isa.as_deref().filter(|_| bench.engine == Engine::Reference) {
        caller.warn(&unread::argument("isa", isa, "the reference engine uses no vector instructions"));
    }

    // The script is run only if this benchmark takes one, so any rate stands in for the check.
    let yardstick_rate = bench.yardstick.as_ref().map(|_| 1);
    let mut options = BenchOptions { engine: bench.engine.inner(), yardstick_rate, ..bench.options };
    options.check(spec)?;
    options.yardstick_rate = bench.yardstick.as_deref().map(time_yardstick).transpose()?;
    let machine = Machine { start: Instant::now(), threads: Threads::new(options.threads) };
    let result = benchmark.run(rules.document().body(), &options, &machine)?;
    Ok(Output::text(result.text, result.json))
}

fn default_rules(game: &'static dyn GameType, spec: &BenchSpec) -> Result<Source, Failure> {
    Ok(match spec.default_rules {
        DefaultRules::Builtin => Source::builtin(game),
        DefaultRules::Starter => Source::starter(game)?,
        DefaultRules::Json { name, text } => {
            let file = serde_json::from_str(text).expect("a benchmark's own rules are well formed");
            Source::made(name.into(), Document::new(game, file)?)
        }
    })
}

/// Runs a yardstick script with `python3`, and returns the turns a second that it prints.
fn time_yardstick(script: &Path) -> Result<u64, Diagnostic> {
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

//! How fast a game plays. A game knows no clock and no thread, so its benchmark borrows both from a [`Host`].

use std::hint::black_box;
use std::ops::Range;
use std::time::Duration;

use serde_json::Value;

use crate::army::Army;
use crate::experiment::Engine;
use crate::{Diagnostic, names};

/// A game's benchmark.
pub trait Benchmark: Sync {
    /// What it plays, and which options it takes.
    fn spec(&self) -> &'static BenchSpec;

    /// Measures the rules in `body`, the body of a document of this game. The options must have passed
    /// [`BenchOptions::check`].
    fn run(&self, body: &Value, options: &BenchOptions, host: &dyn Host) -> Result<BenchResult, Diagnostic>;
}

/// All that a caller needs to offer a benchmark to its users.
#[derive(Debug)]
pub struct BenchSpec {
    /// What it measures, in one line.
    pub about: &'static str,
    /// If it can play the user's own file: what such a file is called, such as "a roster".
    pub file: Option<&'static str>,
    /// What it plays when no file is given.
    pub default_rules: DefaultRules,
    /// The options that it takes, each with its help text.
    pub options: &'static [(BenchOption, &'static str)],
}

/// The rules that a benchmark plays when no file is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DefaultRules {
    Builtin,
    Starter,
    /// A scenario of its own, with the name that messages give it.
    Json {
        name: &'static str,
        text: &'static str,
    },
}

/// A field of [`BenchOptions`] that a benchmark reads, with its default where that is a fixed number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BenchOption {
    Battles(Option<u64>),
    /// One number of units.
    Units(u32),
    /// Any number of army sizes, which are also given as `units`.
    Sizes(&'static [u32]),
    Shots(u32),
    Seed,
    Threads,
    Engine,
    Isa,
    Armies,
    Yardstick,
}

impl BenchOption {
    /// The name of the argument that sets it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Battles(_) => "battles",
            Self::Units(_) | Self::Sizes(_) => "units",
            Self::Shots(_) => "shots",
            Self::Seed => "seed",
            Self::Threads => "threads",
            Self::Engine => "engine",
            Self::Isa => "isa",
            Self::Armies => "army",
            Self::Yardstick => "yardstick",
        }
    }
}

/// What the user asked of a benchmark. Whatever is `None` or empty takes the game's default.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BenchOptions {
    /// How many battles to play.
    pub battles: Option<u64>,
    /// How many units a battle or a side has. Some benchmarks measure several sizes in turn.
    pub units: Vec<u32>,
    /// How many shots to aim.
    pub shots: Option<u32>,
    /// Decides all that is left to chance.
    pub seed: u64,
    /// How many threads play. The default is one for each core.
    pub threads: Option<usize>,
    /// Which of the game's engines plays.
    pub engine: Engine,
    /// The name of an instruction set, such as `avx2`. The default is the best that this CPU has.
    pub isa: Option<String>,
    /// One army for each side.
    pub armies: Vec<Army>,
    /// The turns a second of the yardstick, a plain model of the same game, to compare the result with.
    pub yardstick_rate: Option<u64>,
}

impl BenchOptions {
    /// Refuses an option that this benchmark does not take, and a count of zero.
    pub fn check(&self, spec: &BenchSpec) -> Result<(), Diagnostic> {
        let takes = |name| spec.options.iter().any(|(option, _)| option.name() == name);
        let given = [
            ("battles", self.battles.is_some()),
            ("units", !self.units.is_empty()),
            ("shots", self.shots.is_some()),
            ("seed", self.seed != 0),
            ("threads", self.threads.is_some()),
            ("engine", self.engine != Engine::Auto),
            ("isa", self.isa.is_some()),
            ("army", !self.armies.is_empty()),
            ("yardstick", self.yardstick_rate.is_some()),
        ];
        if let Some((name, _)) = given.into_iter().find(|&(name, is_given)| is_given && !takes(name)) {
            return Err(Diagnostic::new("this benchmark has no such option").advise("leave it out").see(name));
        }
        let zeros = [
            ("battles", self.battles == Some(0)),
            ("units", self.units.contains(&0)),
            ("shots", self.shots == Some(0)),
            ("threads", self.threads == Some(0)),
            ("yardstick", self.yardstick_rate == Some(0)),
        ];
        if let Some((name, _)) = zeros.into_iter().find(|&(_, is_zero)| is_zero) {
            return Err(Diagnostic::new("it is too small").advise("write 1 or more").in_argument(name, "0"));
        }
        if self.units.len() > 1 && !spec.options.iter().any(|(option, _)| matches!(option, BenchOption::Sizes(_))) {
            return Err(Diagnostic::new("this benchmark measures one size").advise("give one number").see("units"));
        }
        if !self.units.is_empty() && !self.armies.is_empty() {
            return Err(Diagnostic::new("the armies decide the number of units").advise("leave it out").see("units"));
        }
        Ok(())
    }

    /// The sizes that were asked for, or else `default`.
    pub fn sizes_or<'a>(&'a self, default: &'a [u32]) -> &'a [u32] {
        if self.units.is_empty() { default } else { &self.units }
    }

    /// The instruction set that was asked for, or else the first of those `available`, which is the fastest.
    pub fn choose_isa<Isa: Copy>(&self, available: &[Isa], name: fn(Isa) -> &'static str) -> Result<Isa, Diagnostic> {
        let Some(asked) = &self.isa else { return Ok(available[0]) };
        available.iter().copied().find(|&isa| names::same(name(isa), asked)).ok_or_else(|| {
            let known = Vec::from_iter(available.iter().copied().map(name));
            Diagnostic::new(format!("this CPU has no instruction set `{}`", names::clipped(asked)))
                .advise(format!("write one of: {}", known.join(", ")))
        })
    }
}

/// The clock and the threads of the program that runs a benchmark. Unless it says otherwise, it has one thread.
pub trait Host {
    /// The time since some fixed moment. It never goes back.
    fn now(&self) -> Duration;

    /// How many threads [`Host::sum`] uses.
    fn threads(&self) -> usize {
        1
    }

    /// Plays each range of battles, on any thread, and adds up their checksums, wrapping around.
    fn sum(&self, ranges: &mut (dyn Iterator<Item = Range<u64>> + Send), play: &Checksum<'_>) -> u64 {
        ranges.map(play).fold(0, u64::wrapping_add)
    }
}

/// Plays a range of battles and returns their checksum.
pub type Checksum<'a> = dyn Fn(Range<u64>) -> u64 + Sync + 'a;

/// Adds up the time that some pieces of work take.
pub struct Stopwatch<'a> {
    host: &'a dyn Host,
    total: Duration,
}

impl<'a> Stopwatch<'a> {
    pub fn new(host: &'a dyn Host) -> Self {
        Self { host, total: Duration::ZERO }
    }

    /// Does `work`, which the compiler may not skip even if its result goes unused.
    pub fn time<T>(&mut self, work: impl FnOnce() -> T) -> T {
        let start = self.host.now();
        let result = black_box(work());
        self.total += self.host.now() - start;
        result
    }

    /// The total so far. It is at least a nanosecond, so that a rate can be worked out from it.
    pub fn seconds(&self) -> f64 {
        self.total.as_secs_f64().max(1e-9)
    }
}

/// What a benchmark measured.
#[derive(Clone, Debug, PartialEq)]
pub struct BenchResult {
    /// A few lines that are safe to print.
    pub text: String,
    /// The same figures for a program. Each game has keys of its own.
    pub json: Value,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn options_that_a_benchmark_cannot_use_are_refused() {
        let options = &[(BenchOption::Battles(None), ""), (BenchOption::Units(16), "")];
        let spec = BenchSpec { about: "", file: None, default_rules: DefaultRules::Builtin, options };
        let check = |options: BenchOptions| options.check(&spec).map_err(|diagnostic| diagnostic.to_string());
        let none = BenchOptions::default;
        assert_eq!(check(BenchOptions { battles: Some(5), units: vec![3], ..none() }), Ok(()));
        assert!(check(BenchOptions { shots: Some(5), ..none() }).unwrap_err().contains("`shots`"));
        assert!(check(BenchOptions { battles: Some(0), ..none() }).unwrap_err().contains("1 or more"));
        assert!(check(BenchOptions { units: vec![3, 4], ..none() }).unwrap_err().contains("one size"));
    }
}

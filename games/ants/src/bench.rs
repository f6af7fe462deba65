//! The benchmark: one fixed game, over and over on one thread.
//!
//! The yardstick, `bench/ants_yardstick.py`, is a plain Python model that plays the same game.

use std::hint::black_box;

use sandtable_core::Diagnostic;
use sandtable_core::bench::{self, BenchOption, BenchOptions, BenchResult, BenchSpec, DefaultRules, Host, Stopwatch};
use sandtable_core::report::thousands;
use serde_json::{Value, json};

use crate::{Defender, End, Scenario};

/// A copy of `bench/ants.json`, which a packaged crate cannot reach.
const YARDSTICK_GAME: &str = include_str!("yardstick.json");
const BATTLES: u64 = 100_000;

pub(crate) struct Benchmark;

impl bench::Benchmark for Benchmark {
    fn spec(&self) -> &'static BenchSpec {
        &BenchSpec {
            about: "Play the yardstick's game of ants on one thread",
            file: None,
            default_rules: DefaultRules::Json { name: "the yardstick's game", text: YARDSTICK_GAME },
            options: &[
                (BenchOption::Battles(Some(BATTLES)), "How many times to play it"),
                (BenchOption::Yardstick, "Also time this copy of ants_yardstick.py with python3, and give the ratio"),
            ],
        }
    }

    fn run(&self, body: &Value, options: &BenchOptions, host: &dyn Host) -> Result<BenchResult, Diagnostic> {
        let scenario = Scenario::load(body)?;
        let (defender, mut battle) = (Defender::new(scenario.bot(), scenario.stage()), scenario.battle(0));
        let battles = options.battles.unwrap_or(BATTLES);

        let (mut stopwatch, mut turns) = (Stopwatch::new(host), 0);
        stopwatch.time(|| {
            for _ in 0..battles {
                battle.restart(0);
                let end = defender.play_out(black_box(&mut battle));
                // The yardstick does not count a losing turn.
                turns += u64::from(battle.turn()) - u64::from(end == End::Lost);
            }
        });
        let rate = (turns as f64 / stopwatch.seconds()) as u64;

        let mut text = format!("{} turns a second, over {} turns", thousands(rate), thousands(turns));
        let mut json = json!({"turns_per_second": rate, "battles": battles, "turns": turns, "end": battle.end()});
        if let Some(yardstick) = options.yardstick_rate {
            let ratio = rate as f64 / yardstick as f64;
            text += &format!("\n{ratio:.0} times the yardstick's {}", thousands(yardstick));
            json["yardstick_turns_per_second"] = yardstick.into();
            json["ratio"] = ratio.into();
        }
        Ok(BenchResult { text, json })
    }
}

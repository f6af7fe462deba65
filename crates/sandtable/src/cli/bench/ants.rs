//! `bench ants`: the yardstick's game, over and over on one thread.

use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use sandtable_ants::{Defender, End, GAME, Scenario};
use sandtable_core::Document;
use sandtable_core::report::thousands;
use serde_json::{Value, json};

use crate::cli::{Context, Error, Output, Result, SetArgs, Source, battle};

/// The same as `bench/ants.json`, which a packaged crate cannot reach.
const YARDSTICK_GAME: &str = include_str!("ants.json");

/// Play the yardstick's game of ants on one thread
#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many times to play it
    #[arg(long, value_name = "N", default_value = "100000", value_parser = battle::count::<u32>)]
    battles: u32,
    /// Also time this copy of ants_yardstick.py with python3, and give the ratio
    #[arg(long, value_name = "FILE")]
    yardstick: Option<PathBuf>,
    #[command(flatten)]
    changes: SetArgs,
}

impl super::Bench for Args {
    fn run(self, context: &mut Context) -> Result<Output> {
        let yardstick = self.yardstick.as_deref().map(time_yardstick).transpose()?;
        let file = serde_json::from_str(YARDSTICK_GAME).map_err(Error::new)?;
        let document =
            self.changes.apply(Source::made("the yardstick's game".into(), Document::new(GAME, file)?), context)?;
        let scenario = Scenario::load(document.body())?;
        let (defender, mut battle) = (Defender::new(scenario.bot(), scenario.stage()), scenario.battle(0));

        let (start, mut turns) = (Instant::now(), 0);
        for _ in 0..self.battles {
            battle.restart(0);
            let end = defender.play_out(black_box(&mut battle));
            // The yardstick does not count a losing turn.
            turns += u64::from(battle.turn()) - u64::from(end == End::Lost);
        }
        let speed = (turns as f64 / start.elapsed().as_secs_f64()) as u64;

        let mut text = format!("{} turns a second, over {} turns\n", thousands(speed), thousands(turns));
        let mut json = json!({"turns_per_second": speed, "battles": self.battles, "turns": turns, "end": battle.end()});
        if let Some(yardstick) = yardstick {
            let ratio = speed as f64 / yardstick as f64;
            text += &format!("{ratio:.0} times the yardstick's {}\n", thousands(yardstick));
            json["yardstick_turns_per_second"] = yardstick.into();
            json["ratio"] = ratio.into();
        }
        Ok(Output::text(text, json))
    }
}

fn time_yardstick(script: &Path) -> Result<u64> {
    let failed = |why: &str| Error::new(format!("cannot time {}: {}", script.display(), why.trim()));
    let run = Command::new("python3").arg("--").arg(script).output();
    let output = run.map_err(|error| failed(&format!("python3: {error}")))?;
    if !output.status.success() {
        return Err(failed(&String::from_utf8_lossy(&output.stderr)));
    }
    let printed: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
    let speed = printed["turns_per_second"].as_u64().filter(|&speed| speed > 0);
    speed.ok_or_else(|| failed("it printed no `turns_per_second`"))
}

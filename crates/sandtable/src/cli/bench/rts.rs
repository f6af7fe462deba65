//! `bench rts`: vultures against zealots on open ground, on one thread.

use std::fmt::Write;
use std::time::{Duration, Instant};

use sandtable_core::Diagnostic;
use sandtable_core::army::Army;
use sandtable_core::random::battle_seed;
use sandtable_core::report::thousands;
use sandtable_rts::{GAME, Scenario};
use serde_json::json;

use crate::cli::{Context, Output, Result, SetArgs, Source, battle};

/// Without `--battles`, each size plays battles of about this many units a side in all.
const UNITS_IN_ALL: u64 = 10_000;

/// Play vultures against as many zealots on open ground, both attack-moving, on one thread
#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many units a side has; several sizes are measured in turn
    #[arg(long, value_name = "N,...", default_value = "10,20,50,200", value_delimiter = ',', value_parser = battle::count::<u32>)]
    units: Vec<u32>,
    /// How many battles of each size to play [default: 10,000 divided by the size]
    #[arg(long, value_name = "N", value_parser = battle::count::<u64>)]
    battles: Option<u64>,
    /// Decides where the units start
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    changes: SetArgs,
}

#[derive(Default)]
struct Measure {
    frames: u64,
    /// Each frame counts once for each unit that is alive in it.
    unit_frames: u64,
    /// Of the frames alone: placing the units is not counted.
    time: Duration,
    checksum: u64,
}

fn measure(rules: &Scenario, units: u32, battles: u64, seed: u64) -> Result<Measure, Diagnostic> {
    let scenario = rules.skirmish(&["vulture", "zealot"].map(|kind| Army(vec![(units, kind.into())])), &[])?;
    let mut total = Measure::default();
    for index in 0..battles {
        let mut battle = scenario.battle(battle_seed(seed, index))?;
        let start = Instant::now();
        while battle.sim.end().is_none() {
            total.unit_frames += battle.sim.active_count() as u64;
            battle.step();
        }
        total.time += start.elapsed();
        total.frames += u64::from(battle.sim.frame());
        total.checksum = total.checksum.wrapping_add(battle.sim.state_hash());
    }
    Ok(total)
}

impl super::Bench for Args {
    fn run(self, context: &mut Context) -> Result<Output> {
        let rules = Scenario::load(self.changes.apply(Source::builtin(GAME), context)?.body())?;
        let (mut text, mut sizes) = (String::new(), Vec::new());
        for units in self.units {
            let battles = self.battles.unwrap_or(UNITS_IN_ALL.div_ceil(units.into()));
            let Measure { frames, unit_frames, time, checksum } = measure(&rules, units, battles, self.seed)?;
            let seconds = time.as_secs_f64().max(1e-9);
            let (rate, frame_ns) = (unit_frames as f64 / seconds, seconds * 1e9 / frames as f64);
            let [rate_text, frame_text] = [rate, frame_ns].map(|figure| thousands(figure.round() as u64));
            _ = writeln!(text, "{units} against {units}: {rate_text} unit-frames a second, {frame_text} ns a frame");
            sizes.push(json!({
                "units": units, "battles": battles, "frames": frames, "unit_frames": unit_frames, "seconds": seconds,
                "unit_frames_per_second": rate, "nanoseconds_per_frame": frame_ns, "checksum": format!("{checksum:016x}"),
            }));
        }
        Ok(Output::text(text.trim_end().to_owned(), json!({"seed": self.seed, "threads": 1, "sizes": sizes})))
    }
}

//! The benchmark: vultures against zealots on open ground, on one thread.

use sandtable_core::Diagnostic;
use sandtable_core::army::Army;
use sandtable_core::bench::{self, BenchOption, BenchOptions, BenchResult, BenchSpec, DefaultRules, Host, Stopwatch};
use sandtable_core::random::battle_seed;
use sandtable_core::report::thousands;
use serde_json::{Value, json};

use crate::Scenario;

const SIZES: &[u32] = &[10, 20, 50, 200];
/// By default, the battles of each size add up to about this many units a side.
const UNITS_IN_ALL: u64 = 10_000;

pub(crate) struct Benchmark;

impl bench::Benchmark for Benchmark {
    fn spec(&self) -> &'static BenchSpec {
        &BenchSpec {
            about: "Play vultures against as many zealots on open ground, both attack-moving, on one thread",
            file: None,
            default_rules: DefaultRules::Builtin,
            options: &[
                (BenchOption::Sizes(SIZES), "How many units a side has; several sizes are measured in turn"),
                (
                    BenchOption::Battles(None),
                    "How many battles of each size to play [default: 10,000 divided by the size]",
                ),
                (BenchOption::Seed, "Decides where the units start"),
            ],
        }
    }

    fn run(&self, body: &Value, options: &BenchOptions, host: &dyn Host) -> Result<BenchResult, Diagnostic> {
        let rules = Scenario::load(body)?;
        let (mut lines, mut sizes) = (Vec::new(), Vec::new());
        for &units in options.sizes_or(SIZES) {
            let battles = options.battles.unwrap_or(UNITS_IN_ALL.div_ceil(units.into()));
            let skirmish = rules.skirmish(&["vulture", "zealot"].map(|kind| Army(vec![(units, kind.into())])), &[])?;
            let Totals { frames, unit_frames, seconds, checksum } = measure(&skirmish, battles, options.seed, host)?;
            let (rate, frame_ns) = (unit_frames as f64 / seconds, seconds * 1e9 / frames as f64);
            let [rate_text, frame_text] = [rate, frame_ns].map(|figure| thousands(figure.round() as u64));
            lines.push(format!("{units} against {units}: {rate_text} unit-frames a second, {frame_text} ns a frame"));
            sizes.push(json!({
                "units": units, "battles": battles, "frames": frames, "unit_frames": unit_frames, "seconds": seconds,
                "unit_frames_per_second": rate, "nanoseconds_per_frame": frame_ns,
                "checksum": format!("{checksum:016x}"),
            }));
        }
        Ok(BenchResult { text: lines.join("\n"), json: json!({"seed": options.seed, "threads": 1, "sizes": sizes}) })
    }
}

#[derive(Default)]
struct Totals {
    frames: u64,
    /// Each frame counts once for each unit that is alive in it.
    unit_frames: u64,
    /// The time that the frames took. Placing the units is not counted.
    seconds: f64,
    checksum: u64,
}

fn measure(scenario: &Scenario, battles: u64, seed: u64, host: &dyn Host) -> Result<Totals, Diagnostic> {
    let (mut totals, mut stopwatch) = (Totals::default(), Stopwatch::new(host));
    for number in 0..battles {
        let mut session = scenario.session(battle_seed(seed, number))?;
        stopwatch.time(|| {
            while session.battle.end().is_none() {
                totals.unit_frames += session.battle.active_count() as u64;
                session.step();
            }
        });
        totals.frames += u64::from(session.battle.frame());
        totals.checksum = totals.checksum.wrapping_add(session.battle.state_hash());
    }
    Ok(Totals { seconds: stopwatch.seconds(), ..totals })
}

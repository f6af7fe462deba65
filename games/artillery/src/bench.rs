//! The benchmark: the three ways to aim, on the same shots.

use std::hint::black_box;
use std::sync::Arc;

use sandtable_core::bench::{self, BenchOption, BenchOptions, BenchResult, BenchSpec, DefaultRules, Host, Stopwatch};
use sandtable_core::random::battle_seed;
use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, Sort};
use serde_json::{Value, json};

use crate::bots::aim::{self, Problem, Shot};
use crate::{Battle, Fixed, Scenario, Terrain};

type Solver = fn(&Problem, &Terrain) -> Option<Shot>;

const SHOTS: u32 = 1000;
/// Each method, and how many shots it takes between two readings of the clock. Every timed stretch is short, so that a
/// busy machine does not interrupt the slow method more often than the fast ones.
const METHODS: [(&str, Solver, usize); 3] = [
    ("search", |problem, terrain| Some(aim::search(problem, terrain, Fixed::ZERO)), 1),
    ("series", |problem, terrain| aim::series(problem, terrain).ok(), GROUP),
    ("exact", |problem, terrain| aim::exact(problem, terrain).ok(), GROUP),
];
/// Each kind of ground, and the number that the field's height is divided by to give the height of its hills.
const GROUNDS: [(&str, u32); 2] = [("hills", 3), ("gentle", 20)];
/// How many shots are set up at a time.
const GROUP: usize = 16;
/// A stretch's time is the best of this many, since a busy machine only ever adds to it.
const ROUNDS: usize = 3;

pub(crate) struct Benchmark;

impl bench::Benchmark for Benchmark {
    fn spec(&self) -> &'static BenchSpec {
        &BenchSpec {
            about: "Time the three ways to aim, on the same shots",
            file: None,
            default_rules: DefaultRules::Builtin,
            options: &[
                (BenchOption::Shots(SHOTS), "How many shots on each kind of ground"),
                (BenchOption::Seed, "Decides the terrain, the tanks' places and the wind"),
            ],
        }
    }

    fn run(&self, body: &Value, options: &BenchOptions, host: &dyn Host) -> Result<BenchResult, Diagnostic> {
        let (shots, seed) = (options.shots.unwrap_or(SHOTS), options.seed);
        let mut text = format!("{} shots on each ground, one thread\n", thousands(shots.into()));
        text += "ground  method  µs a shot  times faster  fired  median miss  worst miss";
        let mut grounds = Vec::new();
        for (ground, divisor) in GROUNDS {
            let mut scenario = Scenario::load(body)?;
            scenario.rules.hills = scenario.rules.height / divisor;
            let (hills, records) = (scenario.rules.hills, measure(&Arc::new(scenario), shots.into(), seed, host));
            let [search, _, exact] = &records;
            let mut methods = Vec::new();
            for ((method, ..), Record { seconds, misses }) in METHODS.iter().zip(&records) {
                let (micros, speedup) = (seconds * 1e6 / f64::from(shots), search.seconds / seconds);
                let (fired, median, worst) = (misses.len(), misses.get(misses.len() / 2), misses.last());
                let [median_px, worst_px] =
                    [median, worst].map(|miss| miss.map_or("-".into(), |px| format!("{px:.3} px")));
                text += &format!(
                    "\n{ground:6}  {method:6}  {micros:9.3}  {speedup:12.0}  {fired:5}  {median_px:>11}  {worst_px:>10}"
                );
                methods.push(json!({
                    "method": method,
                    "shots_per_second": f64::from(shots) / seconds,
                    "microseconds_per_shot": micros,
                    "speedup": speedup,
                    "fired": fired,
                    "median_miss": median,
                    "worst_miss": worst,
                }));
            }
            let ratio = search.seconds / exact.seconds;
            grounds.push(json!({"ground": ground, "hills": hills, "ratio": ratio, "methods": methods}));
        }
        Ok(BenchResult { text, json: json!({"shots": shots, "seed": seed, "grounds": grounds}) })
    }
}

/// How long a method took over some shots, and by how many pixels it missed with each that it fired.
#[derive(Default)]
struct Record {
    seconds: f64,
    misses: Vec<f64>,
}

/// A record for each of the `METHODS`, with its misses sorted.
fn measure(scenario: &Arc<Scenario>, shots: u64, seed: u64, host: &dyn Host) -> [Record; 3] {
    let mut records: [Record; 3] = Default::default();
    for first in (0..shots).step_by(GROUP) {
        let group = Vec::from_iter((first..shots.min(first + GROUP as u64)).map(|shot| {
            let (side, battle) = (shot as usize % 2, Battle::new(scenario.clone(), battle_seed(seed, shot)));
            (battle.problem(battle.tanks()[side].x, 1 - side), battle)
        }));
        // The methods take turns, since a processor that repeats the same few shots learns their branches.
        let rounds = [(); ROUNDS].map(|()| {
            METHODS.map(|(_, solve, size)| Vec::from_iter(group.chunks(size).map(|shots| time(solve, shots, host))))
        });
        for (method, record) in records.iter_mut().enumerate() {
            for (stretch, Record { misses, .. }) in rounds[0][method].iter().enumerate() {
                let times = rounds.iter().map(|round| round[method][stretch].seconds);
                record.seconds += times.fold(f64::INFINITY, f64::min);
                record.misses.extend(misses);
            }
        }
    }
    records.iter_mut().for_each(|record| record.misses.order_by(f64::total_cmp));
    records
}

fn time(solve: Solver, shots: &[(Problem, Battle)], host: &dyn Host) -> Record {
    let (mut answers, mut stopwatch) = (Vec::with_capacity(shots.len()), Stopwatch::new(host));
    stopwatch.time(|| {
        answers.extend(shots.iter().map(|(problem, battle)| black_box(solve(black_box(problem), battle.terrain()))));
    });
    let misses = shots.iter().zip(answers).filter_map(|((problem, _), shot)| Some(problem.miss(&shot?).to_f64()));
    Record { seconds: stopwatch.seconds(), misses: misses.collect() }
}

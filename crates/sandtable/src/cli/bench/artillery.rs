//! `bench artillery`: the three ways to aim, on the same shots.

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use sandtable_artillery::aim::{self, Problem, Shot};
use sandtable_artillery::{Battle, Fixed, GAME, Scenario, Terrain};
use sandtable_core::random::battle_seed;
use sandtable_core::report::thousands;
use serde_json::json;

use crate::cli::battle::count;
use crate::cli::{Context, Output, Result, SetArgs, Source};

type Aim = fn(&Problem, &Terrain) -> Option<Shot>;

/// Each method, and how many shots it takes between two readings of the clock. The stretches are all short, so that a
/// busy machine does not interrupt the slow method more than the fast ones.
const METHODS: [(&str, Aim, usize); 3] = [
    ("search", |problem, terrain| Some(aim::search(problem, terrain, Fixed::ZERO)), 1),
    ("series", |problem, terrain| aim::series(problem, terrain).ok(), GROUP),
    ("exact", |problem, terrain| aim::exact(problem, terrain).ok(), GROUP),
];
/// The height of the hills is the field's over this.
const GROUNDS: [(&str, u32); 2] = [("hills", 3), ("gentle", 20)];
/// The shots that are set up at a time.
const GROUP: usize = 16;
/// A stretch's time is the best of this many, since a busy machine only ever adds to it.
const ROUNDS: usize = 3;

/// Time the three ways to aim, on the same shots
#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many shots on each kind of ground
    #[arg(long, value_name = "N", default_value = "1000", value_parser = count::<u32>)]
    shots: u32,
    /// Decides the terrain, the tanks' places and the wind
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    changes: SetArgs,
}

#[derive(Default)]
struct Record {
    seconds: f64,
    misses: Vec<f64>,
}

/// The seconds that a method takes over some shots, and the miss of each that it fires.
fn time(aim: Aim, shots: &[(Problem, Battle)]) -> Record {
    let mut answers = Vec::with_capacity(shots.len());
    let start = Instant::now();
    answers.extend(shots.iter().map(|(problem, duel)| black_box(aim(black_box(problem), duel.terrain()))));
    let seconds = start.elapsed().as_secs_f64();
    let misses = shots.iter().zip(answers).filter_map(|((problem, _), shot)| Some(problem.miss(&shot?).to_f64()));
    Record { seconds, misses: misses.collect() }
}

impl Args {
    fn measure(&self, scenario: &Arc<Scenario>) -> [Record; 3] {
        let mut records: [Record; 3] = Default::default();
        for first in (0..u64::from(self.shots)).step_by(GROUP) {
            let shots = first..(first + GROUP as u64).min(self.shots.into());
            let duels =
                shots.map(|shot| (shot as usize % 2, Battle::new(scenario.clone(), battle_seed(self.seed, shot))));
            let group: Vec<(Problem, Battle)> =
                duels.map(|(side, duel)| (duel.problem(duel.tanks()[side].x, 1 - side), duel)).collect();
            // The methods take turns, since a processor that repeats the same few shots learns their branches.
            let round =
                || METHODS.map(|(_, aim, stretch)| Vec::from_iter(group.chunks(stretch).map(|shots| time(aim, shots))));
            let rounds = [(); ROUNDS].map(|()| round());
            for (method, record) in records.iter_mut().enumerate() {
                for (stretch, Record { misses, .. }) in rounds[0][method].iter().enumerate() {
                    record.seconds +=
                        rounds.iter().map(|round| round[method][stretch].seconds).fold(f64::INFINITY, f64::min);
                    record.misses.extend(misses);
                }
            }
        }
        records.iter_mut().for_each(|record| record.misses.sort_by(f64::total_cmp));
        records
    }
}

impl super::Bench for Args {
    fn run(self, context: &mut Context) -> Result<Output> {
        let mut text = format!("{} shots on each ground, one thread\n", thousands(self.shots.into()));
        text += "ground  method  µs a shot  times faster  fired  median miss  worst miss\n";
        let document = self.changes.apply(Source::builtin(GAME), context)?;
        let mut grounds = Vec::new();
        for (ground, divisor) in GROUNDS {
            let mut scenario = Scenario::load(document.body())?;
            scenario.rules.hills = scenario.rules.height / divisor;
            let (hills, records) = (scenario.rules.hills, self.measure(&Arc::new(scenario)));
            let mut methods = Vec::new();
            for ((method, ..), Record { seconds, misses }) in METHODS.iter().zip(&records) {
                let (micros, speedup) = (seconds * 1e6 / f64::from(self.shots), records[0].seconds / seconds);
                let (fired, median, worst) = (misses.len(), misses.get(misses.len() / 2), misses.last());
                let [median_px, worst_px] =
                    [median, worst].map(|miss| miss.map_or("-".into(), |px| format!("{px:.3} px")));
                text += &format!(
                    "{ground:6}  {method:6}  {micros:9.3}  {speedup:12.0}  {fired:5}  {median_px:>11}  {worst_px:>10}\n"
                );
                methods.push(json!({
                    "method": method,
                    "shots_per_second": f64::from(self.shots) / seconds,
                    "microseconds_per_shot": micros,
                    "speedup": speedup,
                    "fired": fired,
                    "median_miss": median,
                    "worst_miss": worst,
                }));
            }
            let [search, _, exact] = &records;
            let ratio = search.seconds / exact.seconds;
            grounds.push(json!({"ground": ground, "hills": hills, "ratio": ratio, "methods": methods}));
        }
        Ok(Output::text(text, json!({"shots": self.shots, "seed": self.seed, "grounds": grounds})))
    }
}

//! The benchmark: the generator, the solver and the bot, each on the same games.

use std::sync::Arc;

use sandtable_core::bench::{self, BenchOption, BenchOptions, BenchResult, BenchSpec, DefaultRules, Host, Stopwatch};
use sandtable_core::hash::StateHasher;
use sandtable_core::random::battle_seed;
use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, Events};
use serde_json::{Value, json};

use crate::{Battle, Bot, Scenario, generate};

const BATTLES: u64 = 200;

pub(crate) struct Benchmark;

impl bench::Benchmark for Benchmark {
    fn spec(&self) -> &'static BenchSpec {
        &BenchSpec {
            about: "Time the generator, the solver and the bot",
            file: None,
            default_rules: DefaultRules::Builtin,
            options: &[
                (BenchOption::Battles(Some(BATTLES)), "How many generated games the bot plays"),
                (BenchOption::Seed, "Decides the stages and the monsters' attacks"),
            ],
        }
    }

    fn run(&self, body: &Value, options: &BenchOptions, host: &dyn Host) -> Result<BenchResult, Diagnostic> {
        let (scenario, battles) = (Arc::new(Scenario::load(body)?), options.battles.unwrap_or(BATTLES));
        let [mut generating, mut solving, mut playing] = [host; 3].map(Stopwatch::new);
        let [mut stages, mut exact, mut states, mut turns] = [0u64; 4];
        let mut checksum = StateHasher::default();
        for seed in (0..battles).map(|number| battle_seed(options.seed, number)) {
            let (mut battle, mut bot) = (Battle::new(scenario.clone(), seed), Bot::default());
            for stage in scenario.stages() {
                if battle.stage() != stage {
                    break;
                }
                generating.time(|| generate(&scenario.rules, seed, stage));
                let plan = solving.time(|| bot.stage_plan(&battle).clone());
                stages += 1;
                exact += u64::from(plan.chance(battle.maze(), battle.rules()).is_exact);
                states += plan.states() as u64;
                playing.time(|| {
                    while battle.stage() == stage
                        && let Some(key) = bot.key(&battle)
                    {
                        battle.press(key, &mut Events::default());
                    }
                });
            }
            turns += battle.turns();
            checksum.number(battle.state_hash());
        }
        let rates = [(stages, &generating), (stages, &solving), (states, &solving), (turns, &playing)];
        let rates = rates.map(|(count, stopwatch)| count as f64 / stopwatch.seconds());
        let [generated, solved, state_rate, turn_rate] = rates.map(|rate| thousands(rate as u64));
        let checksum = format!("{:016x}", checksum.finish());
        let text = format!(
            "{} games, one thread\ngenerator  {generated} stages a second\n\
             solver     {solved} stages and {state_rate} states a second; {exact} of {stages} stages exact\n\
             bot        {turn_rate} turns a second\nchecksum   {checksum}",
            thousands(battles)
        );
        let json = json!({
            "battles": battles,
            "stages": stages,
            "exact_stages": exact,
            "generated_per_second": rates[0],
            "solved_per_second": rates[1],
            "states_per_second": rates[2],
            "turns_per_second": rates[3],
            "checksum": checksum,
        });
        Ok(BenchResult { text, json })
    }
}

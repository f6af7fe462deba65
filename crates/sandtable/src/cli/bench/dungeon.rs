//! `bench dungeon`: the generator, the solver and the bot, each on the same games.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use sandtable_core::Events;
use sandtable_core::hash::StateHasher;
use sandtable_core::random::battle_seed;
use sandtable_core::report::thousands;
use sandtable_dungeon::{Battle, Bot, GAME, Scenario, generate};
use serde_json::json;

use crate::cli::battle::count;
use crate::cli::{Context, Output, Result, SetArgs, Source};

/// Time the generator, the solver and the bot
#[derive(clap::Args)]
pub(crate) struct Args {
    /// How many generated games the bot plays
    #[arg(long, value_name = "N", default_value = "200", value_parser = count::<u64>)]
    battles: u64,
    /// Decides the stages and the monsters' attacks
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    changes: SetArgs,
}

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = black_box(work());
    *total += start.elapsed();
    result
}

impl super::Bench for Args {
    fn run(self, context: &mut Context) -> Result<Output> {
        let document = self.changes.apply(Source::builtin(GAME), context)?;
        let scenario = Arc::new(Scenario::load(document.body())?);
        let [mut generating, mut solving, mut playing] = [Duration::ZERO; 3];
        let [mut stages, mut exact, mut states, mut turns] = [0u64; 4];
        let mut checksum = StateHasher::default();
        for seed in (0..self.battles).map(|battle| battle_seed(self.seed, battle)) {
            let (mut dungeon, mut bot) = (Battle::new(scenario.clone(), seed), Bot::default());
            for stage in scenario.stages() {
                if dungeon.stage() != stage {
                    break;
                }
                timed(&mut generating, || generate(&scenario.rules, seed, stage));
                let plan = timed(&mut solving, || bot.stage_plan(&dungeon).clone());
                stages += 1;
                exact += u64::from(plan.chance(dungeon.maze(), dungeon.rules()).is_exact);
                states += plan.states() as u64;
                timed(&mut playing, || {
                    while dungeon.stage() == stage
                        && let Some(key) = bot.key(&dungeon)
                    {
                        dungeon.press(key, &mut Events::default());
                    }
                });
            }
            turns += dungeon.turns();
            checksum.number(dungeon.state_hash());
        }
        let rates = [(stages, generating), (stages, solving), (states, solving), (turns, playing)];
        let rates = rates.map(|(count, time)| count as f64 / time.as_secs_f64());
        let [generated, solved, state_rate, turn_rate] = rates.map(|rate| thousands(rate as u64));
        let checksum = format!("{:016x}", checksum.finish());
        let text = format!(
            "{} games, one thread\ngenerator  {generated} stages a second\n\
             solver     {solved} stages and {state_rate} states a second; {exact} of {stages} stages exact\n\
             bot        {turn_rate} turns a second\nchecksum   {checksum}",
            thousands(self.battles)
        );
        let json = json!({
            "battles": self.battles,
            "stages": stages,
            "exact_stages": exact,
            "generated_per_second": rates[0],
            "solved_per_second": rates[1],
            "states_per_second": rates[2],
            "turns_per_second": rates[3],
            "checksum": checksum,
        });
        Ok(Output::text(text, json))
    }
}

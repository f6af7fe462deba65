//! The benchmark: two equal mixed armies of the `strategy` example, or two given armies, on one thread.

use sandtable_core::Diagnostic;
use sandtable_core::army::Army;
use sandtable_core::bench::{self, BenchOption, BenchOptions, BenchResult, BenchSpec, DefaultRules, Host, Stopwatch};
use sandtable_core::experiment::Engine;
use sandtable_core::random::battle_seed;
use sandtable_core::report::thousands;
use serde_json::{Value, json};

use crate::engine::Lineup;
use crate::{Battle, Isa, Scenario, Search};

const SIZES: &[u32] = &[20, 200];
/// How many of every 20 units in a mixed army are of each kind.
const MIX: [(u32, &str); 4] = [(6, "shieldbearer"), (4, "pikeguard"), (7, "slinger"), (3, "lancer")];
/// The default number of battles is this, divided by the square of the army's size.
const DEFAULT_WORK: u64 = 8_000_000;

pub(crate) struct Benchmark;

impl bench::Benchmark for Benchmark {
    fn spec(&self) -> &'static BenchSpec {
        &BenchSpec {
            about: "Play two equal mixed armies of the `strategy` example, or two armies of your own roster, \
                    on one thread",
            file: Some("a roster"),
            default_rules: DefaultRules::Starter,
            options: &[
                (BenchOption::Sizes(SIZES), "How many units a side has; several sizes are measured in turn"),
                (
                    BenchOption::Armies,
                    "An army, such as \"20 pikeman\", in place of the mixed ones; give one for each side",
                ),
                (BenchOption::Battles(None), "How many battles of each size to play [default: about a second's worth]"),
                (BenchOption::Seed, "Decides all that is left to chance"),
                (BenchOption::Engine, "The tuned engine (fast), or its plain twin (reference)"),
                (
                    BenchOption::Isa,
                    "The tuned engine's instruction set: avx512, avx2, sse4.2, neon or portable \
                     [default: this CPU's best]",
                ),
            ],
        }
    }

    fn run(&self, body: &Value, options: &BenchOptions, host: &dyn Host) -> Result<BenchResult, Diagnostic> {
        let scenario = Scenario::load(body)?;
        let isa = options.choose_isa(&Isa::available(), Isa::name)?;
        let search = if options.engine == Engine::Reference { Search::Plain } else { Search::Tuned(isa) };
        let (mut text, mut sizes) = (String::new(), Vec::new());
        for armies in contests(&scenario, options)? {
            let lineups = [&scenario.lineup(&armies[0])?, &scenario.lineup(&armies[1])?];
            let [units, enemies] = lineups.map(|lineup| lineup.iter().map(|&(_, count)| u64::from(count)).sum::<u64>());
            let battles = options.battles.unwrap_or(DEFAULT_WORK.div_ceil(units.max(enemies).max(10).pow(2)));
            let mut stopwatch = Stopwatch::new(host);
            let (checksum, actions) = stopwatch.time(|| play(&scenario, lineups, search, options.seed, battles));
            let seconds = stopwatch.seconds();
            let (rate, actions) = (battles as f64 / seconds, actions / battles);
            let [rate_text, actions_text] = [rate.round() as u64, actions].map(thousands);
            text +=
                &format!("{units} against {enemies}: {rate_text} battles a second, of {actions_text} actions each\n");
            sizes.push(json!({
                "units": units, "armies": armies.each_ref().map(Army::to_string), "battles": battles,
                "seconds": seconds, "battles_per_second": rate, "actions_per_battle": actions,
                "checksum": format!("{checksum:016x}"),
            }));
        }
        text += &format!("engine {}, one thread", search.name());
        let json = json!({"seed": options.seed, "threads": 1, "engine": search.name(), "sizes": sizes});
        Ok(BenchResult { text, json })
    }
}

/// The pairs of armies to measure. Only a roster with the example's kinds can field the mixed ones.
fn contests(scenario: &Scenario, options: &BenchOptions) -> Result<Vec<[Army; 2]>, Diagnostic> {
    let has_the_mix = MIX.iter().all(|(_, kind)| scenario.rules.kinds().iter().any(|known| known == kind));
    match &options.armies[..] {
        [] if has_the_mix => Ok(options.sizes_or(SIZES).iter().map(|&units| [units; 2].map(mixed_army)).collect()),
        [first, second] => Ok(vec![[first.clone(), second.clone()]]),
        _ => Err(Diagnostic::new("the benchmark needs two armies").advise("give one for each side").see("army")),
    }
}

fn mixed_army(units: u32) -> Army {
    let (mut groups, mut twentieths, mut placed) = (Vec::new(), 0, 0);
    for (share, kind) in MIX {
        twentieths += u64::from(share);
        let so_far = (u64::from(units) * twentieths).div_ceil(20) as u32;
        groups.extend((so_far > placed).then(|| (so_far - placed, kind.to_owned())));
        placed = so_far;
    }
    Army(groups)
}

/// Sets the battles up and plays them. Returns a checksum of their lengths and losses, and the number of actions.
fn play(scenario: &Scenario, lineups: [&Lineup; 2], search: Search, seed: u64, battles: u64) -> (u64, u64) {
    let (mut checksum, mut actions) = (0u64, 0);
    for number in 0..battles {
        let mut battle = Battle::new(&scenario.rules, lineups, battle_seed(seed, number), search);
        let outcome = battle.play_out();
        let losses = u64::from(outcome.armies[0].lost) << 48 | u64::from(outcome.armies[1].lost) << 32;
        checksum = checksum.wrapping_add(losses | u64::from(outcome.milliseconds));
        actions += battle.actions();
    }
    (checksum, actions)
}

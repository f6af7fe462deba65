//! `bench roster`: two equal mixed armies, on one thread.

use std::fmt::Write;
use std::time::Instant;

use sandtable_core::Diagnostic;
use sandtable_core::army::Army;
use sandtable_core::experiment::Engine;
use sandtable_core::report::thousands;
use sandtable_roster::{Benchmark, GAME, Isa, Scenario, Search};
use serde_json::json;

use crate::cli::{Context, Output, Result, Source, SourceArgs, battle};

/// Without `--battles`, the battles of a size are this, over the square of the size.
const USUAL_WORK: u64 = 8_000_000;

/// Play two equal mixed armies of the `strategy` example, or two armies of your own roster, on one thread
#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    source: SourceArgs,
    /// How many units a side has; several sizes are measured in turn
    #[arg(long, value_name = "N,...", default_value = "20,200", value_delimiter = ',', value_parser = battle::count::<u32>)]
    units: Vec<u32>,
    /// An army, such as "20 pikeman", in place of the mixed ones; give one for each side
    #[arg(long, conflicts_with = "units")]
    army: Vec<Army>,
    /// How many battles of each size to play [default: about a second's worth]
    #[arg(long, value_name = "N", value_parser = battle::count::<u64>)]
    battles: Option<u64>,
    /// Decides all that is left to chance
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The tuned engine (fast), or its plain twin (reference)
    #[arg(long, default_value = "auto", value_parser = battle::engine())]
    engine: Engine,
    /// The tuned engine's instruction set: avx512, avx2, sse4.2, neon or portable [default: this CPU's best]
    #[arg(long, value_name = "NAME")]
    isa: Option<String>,
}

impl super::Bench for Args {
    fn run(self, context: &mut Context) -> Result<Output> {
        let source = match &self.source.file {
            Some(_) => self.source.open(context)?,
            None => Source::starter(GAME)?.changed(&self.source.reading.set)?,
        };
        if source.document.game().name() != GAME.name() {
            return Err(Diagnostic::new(format!("{} is not a roster", source.name())).into());
        }
        let scenario = Scenario::load(source.document.body()).map_err(|diagnostic| source.explain(diagnostic))?;
        let isa = self.isa.as_deref().map_or_else(|| Ok(Isa::best()), super::find_isa)?;
        let search = if self.engine == Engine::Reference { Search::Plain } else { Search::Tuned(isa) };
        let contests = match &self.army[..] {
            [] if self.source.file.is_none() => {
                self.units.iter().map(|&units| [units; 2].map(Benchmark::army)).collect()
            }
            [first, second] => vec![[first.clone(), second.clone()]],
            _ => return Err(Diagnostic::new("give --army twice, once for each side").into()),
        };

        let (mut text, mut sizes) = (String::new(), Vec::new());
        for armies in contests {
            let benchmark = Benchmark::new(&scenario, armies.each_ref(), search)?;
            let [units, enemies] =
                armies.each_ref().map(|army| army.0.iter().map(|(count, _)| u64::from(*count)).sum::<u64>());
            let battles = self.battles.unwrap_or(USUAL_WORK.div_ceil(units.max(enemies).max(10).pow(2)));
            let start = Instant::now();
            let (checksum, actions) = benchmark.play(self.seed, 0..battles);
            let seconds = start.elapsed().as_secs_f64().max(1e-9);
            let (rate, actions) = (battles as f64 / seconds, actions / battles);
            let [rate_text, actions_text] = [rate.round() as u64, actions].map(thousands);
            _ = writeln!(
                text,
                "{units} against {enemies}: {rate_text} battles a second, of {actions_text} actions each"
            );
            sizes.push(json!({
                "units": units, "armies": armies.each_ref().map(Army::to_string), "battles": battles, "seconds": seconds,
                "battles_per_second": rate, "actions_per_battle": actions, "checksum": format!("{checksum:016x}"),
            }));
        }
        _ = write!(text, "engine {}, one thread", search.name());
        Ok(Output::text(text, json!({"seed": self.seed, "threads": 1, "engine": search.name(), "sizes": sizes})))
    }
}

//! `matchups` and the balance lab.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use clap::ArgGroup;
use sandtable_core::limits::{RESULTS_BYTES, SCENARIO_BYTES};

use super::flags::{self, BattlesArgs, ReadingArgs, SimulatorArgs, SourceArgs};
use super::{Context, Result, Status, command_line};
use crate::report::BattleCommand;
use crate::tasks::{
    self, Asking, Caller, Destinations, Output, Question, Recorded, SweepArguments, TuneArguments, values,
};
use crate::{Battles, Engine, Rules, unread};

/// A run that is shorter than this shows no progress bar.
const BAR_DELAY: Duration = Duration::from_millis(200);

#[derive(clap::Subcommand)]
pub(super) enum Command {
    /// Who beats whom
    Matchups(MatchupsArgs),
    /// What a number does, or which numbers matter most
    Sweep(SweepArgs),
    /// What a patch changes, on the same battles
    Compare(CompareArgs),
    /// The smallest change that meets your goals, or the best values for one metric
    Tune(TuneArgs),
    /// What each kind should do differently: the tactics that raise its worth
    Train(TrainArgs),
    /// Check a rule set's `[[expect]]` tables; exit 1 unless all hold
    Test(TestArgs),
    /// What beats an army, on a budget
    Counter(CounterArgs),
}

#[derive(clap::Args)]
pub(super) struct MatchupsArgs {
    /// Matches that were played elsewhere: a log with two picks and the winner in each row, or a table of win rates
    #[arg(long, value_name = "FILE", conflicts_with = "file")]
    results: Option<PathBuf>,
    /// The headings of the two picks and of the winner in that file [default: guessed]
    #[arg(long, value_name = "A,B,WINNER", requires = "results", value_delimiter = ',')]
    columns: Vec<String>,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
}

#[derive(clap::Args)]
#[command(group = ArgGroup::new("fields").required(true).args(["vary", "all"]))]
pub(super) struct SweepArgs {
    /// A field and its values: marine.hp=20..60, marine.hp=20..60:5 or marine.hp=20,35,60
    #[arg(long, value_name = "FIELD=RANGE")]
    vary: Vec<String>,
    /// Lower and raise every number by a tenth, and rank the numbers by their effect
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    metrics: MetricArgs,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
    #[command(flatten)]
    simulator: SimulatorArgs,
}

#[derive(clap::Args)]
pub(super) struct CompareArgs {
    /// The rules before the patch. Given alone with no --set, it is the patch to the built-in rules or to its sheet
    old: Option<PathBuf>,
    /// The rules after the patch; --set changes this side only [default: OLD]
    new: Option<PathBuf>,
    #[command(flatten)]
    metrics: MetricArgs,
    #[command(flatten)]
    reading: ReadingArgs,
    #[command(flatten)]
    lab: LabArgs,
    #[command(flatten)]
    simulator: SimulatorArgs,
}

#[derive(clap::Args)]
pub(super) struct TuneArgs {
    /// A field that may change, and its range, such as marine.ap=1..20
    #[arg(long, value_name = "FIELD=RANGE", required = true)]
    vary: Vec<String>,
    /// A metric and its band, such as survival.marine=0.3..0.4 [default: the file's expectations]
    #[arg(long, value_name = "METRIC=BAND")]
    goal: Vec<String>,
    /// Seek the highest value of this metric that the goals allow, in place of the smallest change
    #[arg(long, value_name = "METRIC")]
    maximize: Option<String>,
    /// Seek the lowest value of this metric that the goals allow
    #[arg(long, value_name = "METRIC")]
    minimize: Option<String>,
    #[command(flatten)]
    expect: ExpectArgs,
    /// If the goals are met, write the tuned rules as TOML with the file's comments, or a roster's CSV with its new cells
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Accept an answer that halves a kind's damage dealt
    #[arg(long)]
    allow_passive: bool,
    /// How many combinations of values the search may try [default: 400]
    #[arg(long, value_name = "N", value_parser = values::count::<usize>)]
    trials: Option<usize>,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
    #[command(flatten)]
    simulator: SimulatorArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("army", |army| army.hide(true)))]
pub(super) struct TrainArgs {
    /// Train only this kind; the others still fight [default: every kind, each on its own]
    #[arg(long, value_name = "KIND", value_delimiter = ',')]
    kind: Vec<String>,
    /// Write the rules with every confirmed change, as TOML with the file's comments or as a roster's CSV
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
}

#[derive(clap::Args)]
pub(super) struct TestArgs {
    #[command(flatten)]
    expect: ExpectArgs,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
    #[command(flatten)]
    simulator: SimulatorArgs,
}

#[derive(clap::Args)]
#[command(mut_arg("army", |army| army.hide(true).conflicts_with("against")))]
pub(super) struct CounterArgs {
    /// The army to beat, such as "2 tank, 1 turret"
    #[arg(long, value_name = "ARMY")]
    against: String,
    /// What the answer may cost, by each kind's `cost`
    #[arg(long, value_name = "N", value_parser = values::count::<u32>, allow_negative_numbers = true)]
    budget: u32,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
}

#[derive(clap::Args)]
struct MetricArgs {
    /// Measure only this metric, or all whose names start so, such as survival or duel.marine
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    metric: Vec<String>,
}

#[derive(clap::Args)]
struct ExpectArgs {
    /// A file of more `[[expect]]` tables, since a sheet cannot hold any
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Battles")]
struct LabArgs {
    #[command(flatten)]
    battles: BattlesArgs,
    /// Play on until no interval is wider than this, such as 0.1%
    #[arg(long, value_name = "WIDTH", value_parser = values::precision, allow_negative_numbers = true)]
    precision: Option<f64>,
    /// How many threads play [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads, allow_negative_numbers = true)]
    threads: Option<usize>,
    /// The engine; auto takes the fast one wherever the rules allow
    #[arg(long, value_parser = flags::engine(), default_value = "auto")]
    engine: Engine,
    /// Save progress here, and resume from it if it exists
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Print one JSON value in place of the tables
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Print the whole report, even if it is longer than the screen
    #[arg(long, help_heading = "Output")]
    full: bool,
    /// Write the figures as a spreadsheet
    #[arg(long, value_name = "OUT", help_heading = "Output")]
    csv: Option<PathBuf>,
    /// Write a page that works offline
    #[arg(long, value_name = "OUT", help_heading = "Output")]
    html: Option<PathBuf>,
}

pub(super) fn run(command: Command, context: &mut Context) -> Result<Status> {
    match command {
        Command::Matchups(MatchupsArgs { results: Some(results), columns, source, lab }) => {
            lab.read_results(&results, columns, &source.reading, context)
        }
        Command::Matchups(MatchupsArgs { source, lab, .. }) => {
            lab.ask("Playing", Question::Matchups, source.load(context)?, &source, context)
        }
        Command::Sweep(SweepArgs { vary, all, metrics, source, lab, simulator }) => {
            let question = Question::Sweep(SweepArguments { vary, all, metrics: metrics.metric });
            lab.ask("Sweeping", question, simulator.load(&source, None, context)?, &source, context)
        }
        Command::Compare(CompareArgs { old, new, metrics, reading, lab, simulator }) => {
            let inputs =
                [context.input(old.as_deref(), SCENARIO_BYTES)?, context.input(new.as_deref(), SCENARIO_BYTES)?];
            let source = SourceArgs { file: new.or(old), reading };
            let [old, new] =
                simulator.reading(&source.reading, context)?.load_pair(inputs[0].as_ref(), inputs[1].as_ref())?;
            lab.ask("Comparing", Question::Compare { old, metrics: metrics.metric }, new, &source, context)
        }
        Command::Tune(args) => {
            let TuneArgs { vary, goal, maximize, minimize, expect, out, allow_passive, trials, source, lab, simulator } =
                args;
            let question =
                Question::Tune(TuneArguments { vary, goals: goal, maximize, minimize, allow_passive, trials, out });
            lab.ask("Tuning", question, simulator.load(&source, expect.expect.as_deref(), context)?, &source, context)
        }
        Command::Train(TrainArgs { kind, out, source, lab }) => {
            lab.ask("Training", Question::Train { kinds: kind, out }, source.load(context)?, &source, context)
        }
        Command::Test(TestArgs { expect, source, lab, simulator }) => lab.ask(
            "Testing",
            Question::Test,
            simulator.load(&source, expect.expect.as_deref(), context)?,
            &source,
            context,
        ),
        Command::Counter(CounterArgs { against, budget, source, lab }) => {
            lab.ask("Searching", Question::Counter { against, budget }, source.load(context)?, &source, context)
        }
    }
}

impl LabArgs {
    fn battles(&self) -> Battles {
        Battles { precision: self.precision, ..self.battles.battles() }
    }

    fn destinations(&self, context: &mut Context) -> Destinations {
        let destinations = Destinations { json: self.json, csv: self.csv.clone(), html: self.html.clone() };
        if self.full && (self.json || destinations.takes_stdout()) {
            context.warn(&unread::argument("full", "", "the report is not printed as text"));
        }
        destinations
    }

    fn read_results(
        self,
        file: &Path,
        columns: Vec<String>,
        reading: &ReadingArgs,
        context: &mut Context,
    ) -> Result<Status> {
        let input = context.input(Some(file), RESULTS_BYTES)?.expect("a file is named");
        let (battles, destinations) = (self.battles(), self.destinations(context));
        let lab = tasks::lab(None, self.threads, self.state.clone()).engine(self.engine);
        let recorded = Recorded { input, columns, lab, battles, destinations: &destinations };
        let output = tasks::recorded(&recorded, &reading.reading(context), context)?;
        self.show(output, &destinations, context)
    }

    /// Asks a question, with a progress bar, until it is answered or interrupted. `source` is what gave the rules.
    fn ask(
        self,
        label: &str,
        question: Question,
        rules: Rules,
        source: &SourceArgs,
        context: &mut Context,
    ) -> Result<Status> {
        let (battles, destinations) = (self.battles(), self.destinations(context));
        let (threads, engine, state) = (self.threads, self.engine, self.state.clone());
        // What came through stdin cannot be named again.
        let battle_command = source
            .file
            .as_deref()
            .is_none_or(|file| file != "-")
            .then(|| battle_command(source, rules.game(), &battles));
        let (interrupt, start) = (context.interrupt.clone(), Instant::now());
        let output = context.with_bar(label, |context, bar| {
            interrupt.catch_aloud(&bar);
            let lab = tasks::lab(context.executor, threads, state).engine(engine).on_progress(move |progress| {
                if start.elapsed() > BAR_DELAY {
                    bar.set_length(progress.total.max(1));
                    bar.set_position(progress.done);
                }
                if interrupt.is_raised() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            });
            tasks::ask(question, Asking { lab, rules, battles, destinations: &destinations, battle_command }, context)
        })?;
        self.show(output, &destinations, context)
    }

    fn show(&self, mut output: Output, destinations: &Destinations, context: &mut Context) -> Result<Status> {
        // Printing comes first, so that a full disk does not cost the result of a long run.
        let printed = match destinations.takes_stdout() {
            true => Ok(output.status),
            false if self.json || self.full => context.print(&output, self.json),
            false => context.print_screenful(&output),
        };
        destinations.save(&mut output, context);
        printed.map(|_| output.status)
    }
}

/// The `replay` command that meets the same rules and battles.
fn battle_command(SourceArgs { file, reading }: &SourceArgs, game: &str, battles: &Battles) -> BattleCommand {
    let file = file.as_deref().map_or_else(|| game.to_owned(), |file: &Path| file.display().to_string());
    let Battles { kinds, armies, units, seed, .. } = battles;
    let flags = [
        ("--game", Vec::from_iter(reading.game.clone().filter(|_| file != game))),
        ("--encoding", Vec::from_iter(reading.encoding.clone())),
        ("--set", reading.set.clone()),
        ("--kinds", Vec::from_iter((!kinds.is_empty()).then(|| kinds.join(",")))),
        ("--army", armies.clone()),
        ("--units", units.iter().map(ToString::to_string).collect()),
        ("--seed", seed.iter().map(ToString::to_string).collect()),
    ];
    let flags = flags.iter().flat_map(|(flag, values)| values.iter().flat_map(|value| [*flag, value]));
    let start = command_line(["sandtable", "replay", &file].into_iter().chain(flags));
    Box::new(move |study, battle| format!("{start} {} --battle {battle}", command_line(["--study", study])))
}

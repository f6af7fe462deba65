//! `matchups` and the balance lab.

mod flags;
mod patch;
mod question;
mod tuned;

use std::path::PathBuf;

use clap::ArgGroup;
use sandtable_core::Diagnostic;
use sandtable_core::army::Army;
use sandtable_lab::Tuning;

use self::flags::{LabArgs, MetricArgs};
use self::question::Question;
use super::{Context, Output, Reading, Result, Source, SourceArgs, battle, write};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Who beats whom
    Matchups(PlainArgs),
    /// What a number does, or which numbers matter most
    Sweep(SweepArgs),
    /// What a patch changes, on the same battles
    Compare(CompareArgs),
    /// The smallest change that meets your goals
    Tune(TuneArgs),
    /// Check a rule set's `[[expect]]` tables; exit 1 unless all hold
    Test(TestArgs),
    /// What beats an army, on a budget
    Counter(CounterArgs),
}

pub(crate) fn run(command: Command, context: &mut Context) -> Result<Output> {
    match command {
        Command::Matchups(args) => matchups(&args, context),
        Command::Sweep(args) => sweep(&args, context),
        Command::Compare(args) => compare(&args, context),
        Command::Tune(args) => tune(&args, context),
        Command::Test(args) => test(&args, context),
        Command::Counter(args) => counter(&args, context),
    }
}

#[derive(clap::Args)]
pub(crate) struct PlainArgs {
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
}

fn matchups(args: &PlainArgs, context: &mut Context) -> Result<Output> {
    let source = args.source.open(context)?;
    let answer = args.lab.ask(Question::new("Playing", &source), context, |lab, options, sampling| {
        sandtable_lab::matchups(lab, &source.document, options, sampling)
    })?;
    Ok(args.lab.output_with_replays(answer, &source.document, args.lab.replay_words(&args.source, &source.document)))
}

#[derive(clap::Args)]
pub(crate) struct TestArgs {
    #[command(flatten)]
    expect: ExpectArgs,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
}

#[derive(clap::Args)]
struct ExpectArgs {
    /// A file of more `[[expect]]` tables, since a sheet cannot hold any
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
}

impl ExpectArgs {
    fn add_to(&self, source: Source, args: &SourceArgs, context: &mut Context) -> Result<Source> {
        match &self.expect {
            Some(file) if file.as_os_str() == "-" && args.file.as_ref() == Some(file) => {
                Err(Diagnostic::new("stdin can hold only one of the two files")
                    .advise("name a file for the other")
                    .into())
            }
            Some(file) => args.reading.with_expectations(source, file, context),
            None => Ok(source),
        }
    }
}

fn test(args: &TestArgs, context: &mut Context) -> Result<Output> {
    let source = args.expect.add_to(args.source.open(context)?, &args.source, context)?;
    let answer = args.lab.ask(Question::new("Testing", &source), context, |lab, options, sampling| {
        sandtable_lab::test(lab, &source.document, options, sampling)
    })?;
    Ok(args.lab.output(answer, &source.document))
}

#[derive(clap::Args)]
#[command(group = ArgGroup::new("fields").required(true).args(["vary", "all"]))]
pub(crate) struct SweepArgs {
    /// A field and its values: marine.hp=20..60, marine.hp=20..60:5 or marine.hp=20,35,60
    #[arg(long, value_name = "FIELD=RANGE")]
    vary: Vec<String>,
    /// Nudge every number both ways, and rank them
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    metrics: MetricArgs,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
}

fn sweep(args: &SweepArgs, context: &mut Context) -> Result<Output> {
    let source = args.source.open(context)?;
    let (document, metrics) = (&source.document, &args.metrics.metric);
    let question = Question { vary: &args.vary, ..Question::new("Sweeping", &source) };
    let answer = args.lab.ask(question, context, |lab, options, sampling| {
        if args.all {
            sandtable_lab::sweep_all(lab, document, metrics, options, sampling)
        } else {
            sandtable_lab::sweep(lab, document, &args.vary, metrics, options, sampling)
        }
    })?;
    Ok(args.lab.output(answer, document))
}

#[derive(clap::Args)]
pub(crate) struct CompareArgs {
    /// The rules before the patch. Given alone with no --set, it is the patch to the built-in rules or to its sheet
    old: Option<PathBuf>,
    /// The rules after the patch; --set changes this side only [default: OLD]
    new: Option<PathBuf>,
    #[command(flatten)]
    metrics: MetricArgs,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    lab: LabArgs,
}

fn compare(args: &CompareArgs, context: &mut Context) -> Result<Output> {
    if [&args.old, &args.new].iter().all(|file| file.as_ref().is_some_and(|file| file.as_os_str() == "-")) {
        return Err(Diagnostic::new("stdin can hold only one of the two rule sets")
            .advise("name a file for the other")
            .into());
    }
    let mut old = args.reading.open_unchanged(args.old.as_deref(), context)?;
    let reading = &args.reading;
    let new = match &args.new {
        Some(file) => {
            let mut new = reading.open_unchanged(Some(file), context)?;
            super::model::share_guess(&old, &mut new, context);
            new.changed(&reading.set)?
        }
        None if !reading.set.is_empty() => old.clone().changed(&reading.set)?,
        None => {
            let nothing = Diagnostic::new("there is nothing to compare")
                .advise("give two files, or a patch such as --set marine.hp=40");
            let unpatched = old.unpatched()?.ok_or(nothing)?;
            std::mem::replace(&mut old, unpatched)
        }
    };
    old.document.load().map_err(|diagnostic| old.explain(diagnostic))?;
    let question = Question { baseline: Some(&old.document), ..Question::new("Comparing", &new) };
    let answer = args.lab.ask(question, context, |lab, options, sampling| {
        sandtable_lab::compare(lab, [&old.document, &new.document], &args.metrics.metric, options, sampling)
    })?;
    Ok(args.lab.output(answer, &new.document))
}

#[derive(clap::Args)]
pub(crate) struct TuneArgs {
    /// A field that may change, and its range, such as marine.ap=1..20
    #[arg(long, value_name = "FIELD=RANGE", required = true)]
    vary: Vec<String>,
    /// A metric and its band, such as survival.marine=0.3..0.4 [default: the file's expectations]
    #[arg(long, value_name = "METRIC=BAND")]
    goal: Vec<String>,
    #[command(flatten)]
    expect: ExpectArgs,
    /// If the goals are met, write the tuned rules as TOML with the file's comments, or a roster's CSV with its new cells
    #[arg(long, value_name = "FILE", value_parser = write::destination())]
    out: Option<PathBuf>,
    /// Accept an answer that halves a kind's damage dealt
    #[arg(long)]
    allow_passive: bool,
    /// How many settings the search may try
    #[arg(long, value_name = "N", default_value = "400", value_parser = trials)]
    trials: usize,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
}

fn trials(text: &str) -> Result<usize, String> {
    battle::count(text).and_then(|count| if count > 100_000 { Err("the limit is 100,000".into()) } else { Ok(count) })
}

fn tune(args: &TuneArgs, context: &mut Context) -> Result<Output> {
    let written = args.source.reading.open_unchanged(args.source.file.as_deref(), context)?;
    let source = written.clone().changed(&args.source.reading.set)?;
    let source = args.expect.add_to(source, &args.source, context)?;
    let out = args.out.as_deref().map(|path| tuned::Out { path, file: args.source.file.as_deref(), written: &written });
    if let Some(out) = &out {
        args.lab.outputs.refuse_clash_with("--out", Some(out.path))?;
        out.check(&source, &args.vary, context)?;
    }
    let tuning = Tuning {
        vary: args.vary.clone(),
        goals: args.goal.clone(),
        allow_passive: args.allow_passive,
        trials: args.trials,
    };
    let question = Question { vary: &args.vary, ..Question::new("Tuning", &source) };
    let ((answer, tuned), conditions) = args.lab.ask(question, context, |lab, options, sampling| {
        sandtable_lab::tune(lab, &source.document, &tuning, options, sampling)
    })?;
    match (out, tuned) {
        (Some(out), Some(tuned)) => out.save(tuned, context)?,
        (Some(_), None) => context.note("note: the goals are not met, so --out was not written"),
        (None, _) => {}
    }
    Ok(args.lab.output((answer, conditions), &source.document))
}

#[derive(clap::Args)]
#[command(mut_arg("army", |army| army.hide(true).conflicts_with("against")))]
pub(crate) struct CounterArgs {
    /// The army to beat, such as "2 tank, 1 turret"
    #[arg(long, value_name = "ARMY")]
    against: Army,
    /// What the answer may cost, by each kind's `cost`
    #[arg(long, value_name = "N", value_parser = battle::count::<u32>, allow_negative_numbers = true)]
    budget: u32,
    #[command(flatten)]
    source: SourceArgs,
    #[command(flatten)]
    lab: LabArgs,
}

fn counter(args: &CounterArgs, context: &mut Context) -> Result<Output> {
    let source = args.source.open(context)?;
    let answer = args.lab.ask(Question::new("Searching", &source), context, |lab, options, sampling| {
        sandtable_lab::counter(lab, &source.document, &args.against, args.budget, options, sampling)
    })?;
    Ok(args.lab.output(answer, &source.document))
}

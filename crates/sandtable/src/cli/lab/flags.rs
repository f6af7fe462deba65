//! What all lab commands share: their flags, and the run from flags to output.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use sandtable_core::experiment::{Engine, Purpose, Setup};
use sandtable_core::report::{Report, thousands};
use sandtable_core::scenario::Seat;
use sandtable_core::{Draft, Fault};
use sandtable_lab::{Answer, Journal, Lab, MOST_BATTLES, Progress, Sampling, Showing, Threads};
use sandtable_report::{Clip, linked_studies};

use super::question::{Conditions, Question};
use crate::cli::{Context, Output, Outputs, Result, SetupArgs, SourceArgs, Status, battle, footer, write};

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Battles")]
pub(super) struct LabArgs {
    #[command(flatten)]
    pub setup: SetupArgs,
    /// Play on until no interval is wider than this, such as 0.1%
    #[arg(long, value_name = "WIDTH", value_parser = precision, allow_negative_numbers = true)]
    pub precision: Option<f64>,
    /// How many threads play [default: one for each core]
    #[arg(long, value_name = "N", value_parser = battle::threads, allow_negative_numbers = true)]
    threads: Option<usize>,
    /// The engine; auto takes the fast one wherever the rules allow
    #[arg(long, value_parser = battle::engine(), default_value = "auto")]
    engine: Engine,
    /// Save progress here, and resume from it if it exists
    #[arg(long, value_name = "FILE", value_parser = write::destination())]
    state: Option<PathBuf>,
    #[command(flatten)]
    pub outputs: Outputs,
}

#[derive(clap::Args, Clone, Debug)]
pub(super) struct MetricArgs {
    /// Measure only this metric, or all that start so, such as survival or duel.marine
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub metric: Vec<String>,
}

impl LabArgs {
    /// Asks a question, with a progress bar, until it is answered or interrupted.
    pub(super) fn ask<T>(
        &self,
        question: Question,
        context: &mut Context,
        answer: impl FnOnce(&Lab, &Setup, Sampling) -> Result<T, Fault>,
    ) -> Result<(T, Conditions)> {
        let Question { label, source, .. } = question;
        self.outputs.refuse_clash(self.state.as_deref())?;
        let scenario =
            if self.outputs.prints_text() { source.load_without_notes(context) } else { source.load(context) }?;
        let varies_budget = question.check_varied(&*scenario, context);
        let budget = question.baseline.map_or(Ok(scenario.budget()), |old| old.load().map(|old| old.budget()))?;
        let own_budget = source.draft.body()["rules"]["budget"].as_f64();
        let is_held = !varies_budget && self.setup.army.is_empty() && own_budget.is_none_or(|own| Some(own) == budget);
        let conditions = Conditions {
            model: scenario.model(),
            sheet: source.sheet_from(Path::new("")),
            budget: budget.filter(|_| is_held),
        };
        if self.setup.battles.is_some_and(|battles| battles > MOST_BATTLES) {
            return Err(Fault::new(format!("--battles is over the limit of {}", thousands(MOST_BATTLES))).into());
        }
        let threads = Threads::new(self.threads);
        let progress = Progress::new(context.interrupt.catch());
        let mut lab = Lab::new(context.executor.unwrap_or(&threads), &progress);
        match self.state.as_deref() {
            Some(path) if path == Path::new("-") => return Err(Fault::new("--state needs a file, not `-`").into()),
            Some(path) => lab = lab.with_journal(Journal::open(path)?),
            None => {}
        }
        let setup = Setup { budget, ..self.setup.setup(Purpose::Lab, self.engine) };
        let sampling = Sampling { seed: self.setup.seed(&source.draft), precision: self.precision };
        let answer = with_bar(label, &progress, context, || answer(&lab, &setup, sampling));
        let answer =
            answer.map_err(|fault| if fault.path.is_empty() { fault.into() } else { source.explain(fault) })?;
        Ok((answer, conditions))
    }

    /// The words of a `replay` command that meets the same rules and battles.
    pub(super) fn replay_words(&self, SourceArgs { file, reading }: &SourceArgs, rules: &Draft) -> Vec<String> {
        let game = rules.game().name();
        let file = file.as_ref().map_or_else(|| game.to_owned(), |file| file.display().to_string());
        let SetupArgs { kinds, army, units, seed, .. } = &self.setup;
        let flags = [
            ("--game", Vec::from_iter(reading.game.clone().filter(|_| file != game))),
            ("--set", reading.set.clone()),
            ("--kinds", Vec::from_iter((!kinds.is_empty()).then(|| kinds.join(",")))),
            ("--army", army.iter().map(ToString::to_string).collect()),
            ("--units", units.iter().map(ToString::to_string).collect()),
            ("--seed", seed.iter().map(ToString::to_string).collect()),
        ];
        let flags =
            flags.into_iter().flat_map(|(flag, values)| values.into_iter().flat_map(|value| [flag.to_owned(), value]));
        ["sandtable".to_owned(), "replay".to_owned(), file].into_iter().chain(flags).collect()
    }

    pub(super) fn output(&self, answer: (Answer, Conditions), rules: &Draft) -> Output {
        self.output_with_replays(answer, rules, Vec::new())
    }

    /// Each clip that has a place in a study says how to open it, starting with the words of `replay`.
    pub(super) fn output_with_replays(
        &self,
        (mut answer, conditions): (Answer, Conditions),
        rules: &Draft,
        replay: Vec<String>,
    ) -> Output {
        conditions.add_to(&mut answer.report);
        let status = match answer {
            Answer { partial: true, .. } => Status::Interrupted,
            Answer { passed: false, .. } => Status::CheckFailed,
            _ => Status::Done,
        };
        let game = rules.game();
        let clip = move |Showing { label, study, place, file }| {
            let draft = Draft::new(game, file)?;
            let mut clip = Clip::played(label, draft.load()?.start(draft.seed(), Seat::Bots)?);
            if let Some((study, battle)) = place {
                let place = ["--study".to_owned(), study, "--battle".to_owned(), battle.to_string()];
                clip = clip.opened_by(footer::command_line(replay.iter().chain(&place).map(String::as_str)));
            }
            Ok(study.into_iter().fold(clip, Clip::of_study))
        };
        let Answer { report, showings, .. } = answer;
        let clips = move |report: &Report| showings(&linked_studies(report)).into_iter().map(&clip).collect();
        let output = Output::report(report, &self.outputs).with_status(status);
        output.measured_on(rules, self.setup.seed(rules)).with_clips(clips)
    }
}

/// A short run shows no bar at all.
fn with_bar<T>(label: &str, progress: &Progress, context: &Context, work: impl FnOnce() -> T) -> T {
    if !context.terminal.stderr {
        return work();
    }
    let bar = context.progress(label, 1);
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            while finished.recv_timeout(Duration::from_millis(200)) == Err(RecvTimeoutError::Timeout) {
                let (done, total) = progress.pieces();
                bar.set_length(total.max(1));
                bar.set_position(done);
            }
        });
        work()
    })
}

fn precision(text: &str) -> Result<f64, String> {
    match sandtable_lab::number(text) {
        Some(width) if (0.00001..1.0).contains(&width) => Ok(width),
        _ => Err("write a width from 0.001% to below 100%, such as 0.1% or 0.001".to_owned()),
    }
}

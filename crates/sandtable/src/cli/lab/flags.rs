//! What all lab commands share: their flags, and the run from flags to output.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use sandtable_core::experiment::{Engine, ExperimentOptions, Purpose};
use sandtable_core::report::{Report, thousands};
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Document};
use sandtable_lab::{Answer, Highlight, Journal, Lab, MOST_BATTLES, Progress, Sampling, Threads};
use sandtable_report::{Clip, linked_studies};

use super::question::{Conditions, Question};
use crate::cli::{Context, ExperimentArgs, Output, Outputs, Result, SourceArgs, Status, battle, footer, write};

#[derive(clap::Args, Clone, Debug)]
#[command(next_help_heading = "Battles")]
pub(super) struct LabArgs {
    #[command(flatten)]
    pub options: ExperimentArgs,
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
        answer: impl FnOnce(&Lab, &ExperimentOptions, Sampling) -> Result<T, Diagnostic>,
    ) -> Result<(T, Conditions)> {
        let Question { label, source, .. } = question;
        self.outputs.refuse_clash(self.state.as_deref())?;
        let scenario =
            if self.outputs.prints_text() { source.load_without_notes(context) } else { source.load(context) }?;
        let varies_budget = question.check_varied(&*scenario, context);
        let budget = question.baseline.map_or(Ok(scenario.budget()), |old| old.load().map(|old| old.budget()))?;
        let own_budget = source.document.body()["rules"]["budget"].as_f64();
        let is_held =
            !varies_budget && self.options.army.is_empty() && own_budget.is_none_or(|own| Some(own) == budget);
        let conditions = Conditions {
            model: scenario.model(),
            sheet: source.sheet_from(Path::new("")),
            budget: budget.filter(|_| is_held),
        };
        if self.options.battles.is_some_and(|battles| battles > MOST_BATTLES) {
            return Err(Diagnostic::new(format!("--battles is over the limit of {}", thousands(MOST_BATTLES))).into());
        }
        let threads = Threads::new(self.threads);
        let progress = Progress::new(context.interrupt.catch());
        let mut lab = Lab::new(context.executor.unwrap_or(&threads), &progress);
        match self.state.as_deref() {
            Some(path) if path == Path::new("-") => return Err(Diagnostic::new("--state needs a file, not `-`").into()),
            Some(path) => lab = lab.with_journal(Journal::open(path)?),
            None => {}
        }
        let options = ExperimentOptions { budget, ..self.options.options(Purpose::Lab, self.engine) };
        let sampling = Sampling { seed: self.options.seed(&source.document), precision: self.precision };
        let answer = with_bar(label, &progress, context, || answer(&lab, &options, sampling));
        let answer =
            answer.map_err(
                |diagnostic| if diagnostic.path.is_empty() { diagnostic.into() } else { source.explain(diagnostic) },
            )?;
        Ok((answer, conditions))
    }

    /// The words of a `replay` command that meets the same rules and battles.
    pub(super) fn replay_words(&self, SourceArgs { file, reading }: &SourceArgs, rules: &Document) -> Vec<String> {
        let game = rules.game().name();
        let file = file.as_ref().map_or_else(|| game.to_owned(), |file| file.display().to_string());
        let ExperimentArgs { kinds, army, units, seed, .. } = &self.options;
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

    pub(super) fn output(&self, answer: (Answer, Conditions), rules: &Document) -> Output {
        self.output_with_replays(answer, rules, Vec::new())
    }

    /// Each clip that has a place in a study says how to open it, starting with the words of `replay`.
    pub(super) fn output_with_replays(
        &self,
        (mut answer, conditions): (Answer, Conditions),
        rules: &Document,
        replay: Vec<String>,
    ) -> Output {
        conditions.add_to(&mut answer.report);
        let status = match answer {
            Answer { partial: true, .. } => Status::Interrupted,
            Answer { passed: false, .. } => Status::CheckFailed,
            _ => Status::Done,
        };
        let game = rules.game();
        let clip = move |Highlight { label, study, place, file }| {
            let document = Document::new(game, file)?;
            let mut clip = Clip::played(label, document.load()?.start(document.seed(), Controller::Bots)?);
            if let Some((study, battle)) = place {
                let place = ["--study".to_owned(), study, "--battle".to_owned(), battle.to_string()];
                clip = clip.opened_by(footer::command_line(replay.iter().chain(&place).map(String::as_str)));
            }
            Ok(study.into_iter().fold(clip, Clip::of_study))
        };
        let Answer { report, highlights, .. } = answer;
        let clips = move |report: &Report| highlights(&linked_studies(report)).into_iter().map(&clip).collect();
        let output = Output::report(report, &self.outputs).with_status(status);
        output.measured_on(rules, self.options.seed(rules)).with_clips(clips)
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

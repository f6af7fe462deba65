//! The lab's questions, as tasks.

use std::path::PathBuf;

use sandtable_core::Diagnostic;
use sandtable_lab::{Aim, Executor};

use super::caller::{Caller, Failure};
use super::writing::{carry_on, is_stdout};
use super::{Destinations, Output, Status};
use crate::lab::Inquiry;
use crate::report::BattleCommand;
use crate::{Answer, Battles, Compare, Counter, Lab, Matchups, Message, Report, Rules, Sweep, Test, Train, Tune};

/// A question with its own arguments. Ranges and goals are text here, as people type them.
pub enum Question {
    Matchups,
    Sweep(SweepArguments),
    Compare { old: Rules, metrics: Vec<String> },
    Tune(TuneArguments),
    Train { kinds: Vec<String>, out: Option<PathBuf> },
    Test,
    Counter { against: String, budget: u32 },
}

pub struct SweepArguments {
    /// Each `FIELD=RANGE`.
    pub vary: Vec<String>,
    pub all: bool,
    pub metrics: Vec<String>,
}

pub struct TuneArguments {
    /// Each `FIELD=RANGE`.
    pub vary: Vec<String>,
    /// Each `METRIC=BAND`.
    pub goals: Vec<String>,
    pub maximize: Option<String>,
    pub minimize: Option<String>,
    pub allow_passive: bool,
    pub trials: Option<usize>,
    pub out: Option<PathBuf>,
}

/// All that a question is asked with.
pub struct Asking<'a> {
    pub lab: Lab<'a>,
    pub rules: Rules,
    pub battles: Battles,
    pub destinations: &'a Destinations,
    /// How to open one of the battles in a terminal, if this caller can say.
    pub battle_command: Option<BattleCommand>,
}

/// A lab whose battles are played by this executor, if there is one, and not on this machine's threads.
pub fn lab(executor: Option<&dyn Executor>, threads: Option<usize>, state: Option<PathBuf>) -> Lab<'_> {
    let mut lab = Lab::new();
    (lab.executor, lab.threads, lab.state) = (executor, threads, state);
    lab
}

/// The caller then shows the output, and has [`Destinations::save`] write its files.
pub fn ask(question: Question, asking: Asking, caller: &mut dyn Caller) -> Result<Output, Failure> {
    let Asking { lab, rules, battles, destinations, battle_command } = asking;
    let battle_command = battle_command.filter(|_| rules.source.simulator.is_none());
    let style = caller.style();
    if lab.state.as_deref().is_some_and(is_stdout) {
        return Err(Diagnostic::new(format!("{} needs a file, not `-`", style("state"))).into());
    }
    let first = if let Question::Compare { old, .. } = &question { old } else { &rules };
    let mut inputs = rules.source.inputs.clone();
    inputs.add_all(&first.source.inputs);
    let out = match &question {
        Question::Tune(TuneArguments { out, .. }) | Question::Train { out, .. } => out.as_deref(),
        _ => None,
    };
    destinations.check([("state", lab.state.as_deref()), ("out", out)], &inputs, caller)?;
    let mut listener = |message: &Message| caller.warn(message);
    let mut inquiry = Inquiry::new(&lab, first, &mut listener);

    let mut written = Ok(());
    let (status, mut report, model_note) = match question {
        Question::Matchups => {
            let mut answer = inquiry.matchups(&rules, &Matchups { battles })?;
            battle_command.iter().for_each(|command| answer.report.add_battle_commands(command));
            judged(answer, |_| true)
        }
        Question::Sweep(SweepArguments { vary, all, metrics }) => {
            judged(inquiry.sweep(&rules, &Sweep { battles, vary: parsed(&vary)?, all, metrics })?, |_| true)
        }
        Question::Compare { old, metrics } => {
            let mut answer = inquiry.compare(&old, &rules, &Compare { battles, metrics })?;
            if let Some((flipped, command)) = answer.result.flipped.as_ref().zip(battle_command.as_ref())
                && answer.is_of_own_rules
            {
                let finding = format!("To watch it, run `{}`.", command(&flipped.study, flipped.battle));
                answer.report.data.findings.push(finding);
            }
            judged(answer, |_| true)
        }
        Question::Tune(TuneArguments { vary, goals, maximize, minimize, allow_passive, trials, out }) => {
            if maximize.is_some() && minimize.is_some() {
                let cause = format!("{} and {} cannot go together", style("maximize"), style("minimize"));
                return Err(Diagnostic::new(cause).advise("keep one, and give the other metric a goal").into());
            }
            let aim = maximize.map(Aim::Maximize).or(minimize.map(Aim::Minimize));
            let (vary, goals, trials) = (parsed(&vary)?, parsed(&goals)?, trials.unwrap_or(Tune::DEFAULT_TRIALS));
            let (mut answer, saved) =
                inquiry.tune(&rules, &Tune { battles, vary, goals, aim, allow_passive, trials, out })?;
            written = saved.map_err(Failure::from);
            if answer.rejected.is_some() {
                let finding = format!("With {}, an answer that fights less is accepted.", style("allow_passive"));
                answer.report.data.findings.push(finding);
            }
            judged(answer, |result| result.met)
        }
        Question::Train { kinds, out } => {
            let (answer, saved) = inquiry.train(&rules, &Train { battles, kinds, out })?;
            written = saved.map_err(Failure::from);
            judged(answer, |_| true)
        }
        Question::Test => judged(inquiry.test(&rules, &Test::new().on(battles))?, |result| result.passed),
        Question::Counter { against, budget } => {
            judged(inquiry.counter(&rules, &Counter { battles, against, budget })?, |_| true)
        }
    };
    // The text of a report states the model, but its figures alone do not.
    if destinations.json || destinations.takes_stdout() {
        model_note.iter().for_each(|note| caller.warn(note));
    }
    (report.origin, report.battle_command) = (caller.origin(), battle_command);
    Ok(Output::of_report(report).with_status(carry_on(status, written, caller)))
}

fn parsed<T: std::str::FromStr<Err = Diagnostic>>(texts: &[String]) -> Result<Vec<T>, Diagnostic> {
    texts.iter().map(|text| text.parse()).collect()
}

/// An answer's status, its report and its note on the model.
fn judged<T>(answer: Answer<T>, has_passed: fn(&T) -> bool) -> (Status, Report, Option<Message>) {
    let Answer { result, report, partial, model_note, .. } = answer;
    let status = match (partial, has_passed(&result)) {
        (true, _) => Status::Interrupted,
        (false, true) => Status::Done,
        (false, false) => Status::CheckFailed,
    };
    (status, report, model_note)
}

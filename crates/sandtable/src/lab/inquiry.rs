//! One question on its way through the lab.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Mutex;

use sandtable_core::diagnostic::in_backticks;
use sandtable_core::document::Parameter;
use sandtable_core::experiment::{ExperimentOptions, Purpose};
use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, Document, names};
use sandtable_lab::{Journal, MOST_BATTLES, Sampling, Threads, Tuning, WORTH};
use serde_json::{Map, Value, json};

use super::conditions::Conditions;
use super::simulated::Simulated;
use super::tuned::Out;
use super::{Answer, Battles, Compare, Counter, Lab, Matchups, Progress, Sweep, Test, Train, Tune};
use crate::destinations::{check_writable, is_same_place, shared_place};
use crate::files::shown;
use crate::results::{CompareResult, CounterResult, MatchupsResult, SweepResult, TestResult, TrainResult, TuneResult};
use crate::rules::{Source, model};
use crate::unread::{self, Given, Work};
use crate::{Error, ErrorKind, Message, Report, Result, Rules, Severity};

/// It hands each warning to a listener as soon as it is known, since the answer may be minutes away.
pub(crate) struct Inquiry<'a> {
    lab: &'a Lab<'a>,
    listener: &'a mut dyn FnMut(&Message),
    warnings: Vec<Message>,
    /// The warnings about expectations. A question that reads those refuses them instead.
    held_back: Vec<Message>,
}

type Found<T> = Result<sandtable_lab::Answer<T>, Diagnostic>;

impl<'a> Inquiry<'a> {
    /// It starts with the warnings about the rules, which for a comparison are the old ones.
    pub(crate) fn new(lab: &'a Lab<'a>, rules: &Rules, listener: &'a mut dyn FnMut(&Message)) -> Self {
        let (held_back, others): (_, Vec<_>) =
            rules.warnings_without_model().iter().cloned().partition(Message::is_about_expectation);
        let mut inquiry = Self { lab, listener, warnings: Vec::new(), held_back };
        others.iter().for_each(|warning| inquiry.warn(warning));
        inquiry
    }

    pub(crate) fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    pub(crate) fn matchups(&mut self, rules: &Rules, request: &Matchups) -> Result<Answer<MatchupsResult>> {
        self.ask(&Work::Matchups, &Conditions::of(rules), &request.battles, |lab, options, sampling| {
            sandtable_lab::matchups(lab, rules.document(), options, sampling)
        })
    }

    pub(crate) fn sweep(&mut self, rules: &Rules, request: &Sweep) -> Result<Answer<SweepResult>> {
        let Sweep { battles, vary, all, metrics } = request;
        if *all && !vary.is_empty() {
            let diagnostic = Diagnostic::new("a sweep of all fields chooses its own values").advise("vary none");
            return Err(Error::request(diagnostic.see("vary")));
        }
        let metrics = &rules.document().lists().names(metrics);
        let conditions = Conditions { vary, ..Conditions::of(rules) };
        self.ask(&Work::Metrics(metrics), &conditions, battles, |lab, options, sampling| match all {
            true => sandtable_lab::sweep_all(lab, rules.document(), metrics, options, sampling),
            false => sandtable_lab::sweep(lab, rules.document(), vary, metrics, options, sampling),
        })
    }

    pub(crate) fn compare(&mut self, old: &Rules, new: &Rules, request: &Compare) -> Result<Answer<CompareResult>> {
        let shared = model::share_guess(&old.source, &new.source)?.map(Rules::validate).transpose()?;
        let is_own_model = shared.as_ref().is_none_or(|shared| shared.document().body() == new.document().body());
        let new = shared.as_ref().unwrap_or(new);
        new.warnings_without_model().iter().for_each(|warning| self.warn(warning));
        let metrics = new.document().lists().names(&request.metrics);
        let conditions = Conditions { baseline: Some(old), ..Conditions::of(new) };
        let answer = self.ask(&Work::Metrics(&metrics), &conditions, &request.battles, |lab, options, sampling| {
            sandtable_lab::compare(lab, [old.document(), new.document()], &metrics, options, sampling)
        })?;
        Ok(Answer { is_of_own_rules: is_own_model && conditions.budget() == new.scenario.budget(), ..answer })
    }

    /// It also returns whether the tuned rules could be saved, since a failure there need not cost the answer.
    pub(crate) fn tune(&mut self, rules: &Rules, request: &Tune) -> Result<(Answer<TuneResult>, Result<()>)> {
        let Tune { battles, vary, goals, aim, allow_passive, trials, out } = request;
        if !(1..=Tune::MOST_TRIALS).contains(trials) {
            let diagnostic = Diagnostic::new("it is out of range").advise("write a number from 1 to 100,000");
            return Err(Error::request(diagnostic.in_argument("trials", &trials.to_string())));
        }
        let fields = Vec::from_iter(vary.iter().map(|vary| vary.field.clone()));
        let out = out.as_deref().map(|path| self.checked_out(path, rules, &fields)).transpose()?;
        self.held_back.retain(|_| !goals.is_empty());
        let tuning = Tuning {
            vary: vary.clone(),
            goals: goals.clone(),
            aim: aim.clone(),
            allow_passive: *allow_passive,
            trials: *trials,
        };
        if !goals.is_empty() && rules.document().expectations() != rules.source.as_read().expectations() {
            self.warn(&unread::argument("expect", "", "the search has goals of its own"));
        }
        let work = Work::Tune { has_goals: !goals.is_empty() || aim.is_some() };
        let mut answer =
            self.ask(&work, &Conditions { vary, ..Conditions::of(rules) }, battles, |lab, options, sampling| {
                sandtable_lab::tune(lab, rules.document(), &tuning, options, sampling)
            })?;
        let remarks = match out {
            Some(out) if answer.met => out.save(with_values(rules.document(), &answer.set)?),
            Some(out) if aim.is_some() && answer.goals.is_empty() => Ok(vec![out.skipped("no gain was confirmed")]),
            Some(out) => Ok(vec![out.skipped("the goals are not met")]),
            None => Ok(Vec::new()),
        };
        let saved = remarks.map(|remarks| remarks.iter().for_each(|remark| self.warn(remark)));
        answer.warnings.clone_from(&self.warnings);
        Ok((answer, saved))
    }

    /// As [`Self::tune`], it also returns whether the trained rules could be saved.
    pub(crate) fn train(&mut self, rules: &Rules, request: &Train) -> Result<(Answer<TrainResult>, Result<()>)> {
        let kinds = rules.document().lists().names(&request.kinds);
        let out = request.out.as_deref().map(|path| self.checked_out(path, rules, &habit_fields(rules, &kinds)));
        let (out, metrics) = (out.transpose()?, [WORTH.to_owned()]);
        let mut answer =
            self.ask(&Work::Metrics(&metrics), &Conditions::of(rules), &request.battles, |lab, options, sampling| {
                sandtable_lab::train(lab, rules.document(), &kinds, options, sampling)
            })?;
        let set = Map::from_iter(answer.programmes.iter().flat_map(|programme| programme.set.clone()));
        let remarks = match out {
            Some(out) if answer.partial => Ok(vec![out.skipped("the run was interrupted")]),
            Some(out) => out.save(with_values(rules.document(), &set)?),
            None => Ok(Vec::new()),
        };
        let saved = remarks.map(|remarks| remarks.iter().for_each(|remark| self.warn(remark)));
        answer.warnings.clone_from(&self.warnings);
        Ok((answer, saved))
    }

    /// Refuses, before a search that may change these fields, a file that its answer could not be written to.
    fn checked_out<'r>(&self, path: &'r Path, rules: &'r Rules, fields: &[String]) -> Result<Out<'r>> {
        let out = Out { path, source: &rules.source };
        out.check(fields)?;
        check_writable(path)?;
        if self.lab.state.as_deref().is_some_and(|state| is_same_place(state, path)) {
            return Err(Error::request(shared_place(["state", "out"].map(in_backticks), &shown(path))));
        }
        Ok(out)
    }

    pub(crate) fn test(&mut self, rules: &Rules, request: &Test) -> Result<Answer<TestResult>> {
        self.held_back.clear();
        let mut rules = rules.clone();
        if !request.expectations.is_empty() {
            let table =
                |goal: &sandtable_lab::Goal| json!({"metric": goal.metric, "within": [goal.band.low, goal.band.high]});
            let tables = json!({"expect": request.expectations.iter().map(table).collect::<Value>()});
            let second = Source::builtin(rules.document().game());
            rules = Rules::validate(Source::clone(&rules.source).with_expectations(second, tables)?)?;
        }
        let answer = self.ask(&Work::Test, &Conditions::of(&rules), &request.battles, |lab, options, sampling| {
            sandtable_lab::test(lab, rules.document(), options, sampling)
        });
        answer.map_err(|mut error| {
            // An expectation that no file holds is the request's own.
            if error.kind == ErrorKind::InvalidRules && error.messages().iter().all(|it| it.file().is_none()) {
                error.kind = ErrorKind::InvalidRequest;
            }
            error
        })
    }

    pub(crate) fn counter(&mut self, rules: &Rules, request: &Counter) -> Result<Answer<CounterResult>> {
        if !request.battles.armies.is_empty() {
            let diagnostic = Diagnostic::new("the search makes its own armies").advise("give none");
            return Err(Error::request(diagnostic.see("army")));
        }
        let against =
            rules.document().lists().army(&request.against).map_err(|error| Error::request(error.see("against")))?;
        self.ask(
            &Work::Counter { against: &against },
            &Conditions::of(rules),
            &request.battles,
            |lab, options, sampling| {
                sandtable_lab::counter(lab, rules.document(), &against, request.budget, options, sampling)
            },
        )
    }

    /// Two rule sets that come from one file have many of the same warnings, which are given once.
    fn warn(&mut self, message: &Message) {
        if !self.warnings.contains(message) {
            (self.listener)(message);
            self.warnings.push(message.clone());
        }
    }

    fn ask<T>(
        &mut self,
        work: &Work,
        conditions: &Conditions,
        battles: &Battles,
        question: impl Fn(&sandtable_lab::Lab, &ExperimentOptions, Sampling) -> Found<T>,
    ) -> Result<Answer<T>> {
        std::mem::take(&mut self.held_back).iter().for_each(|warning| self.warn(warning));
        if let Some(count) = battles.count.filter(|&count| count > MOST_BATTLES) {
            let cause = format!("it is over the limit of {}", thousands(MOST_BATTLES));
            return Err(Error::request(Diagnostic::new(cause).in_argument("battles", &count.to_string())));
        }
        let (rules, engine) = (conditions.rules, self.lab.engine.inner());
        let options = ExperimentOptions {
            budget: conditions.budget(),
            ..battles.options(rules.document(), Purpose::Lab, engine)?
        };
        let sampling = Sampling { seed: battles.seed_for(rules), precision: battles.precision };
        self.lab.state.iter().try_for_each(|path| conditions.inputs().refuse(path))?;
        let Conditions { baseline, vary, .. } = *conditions;
        let given = Given { rules, baseline, vary, battles, engine: self.lab.engine };
        given.warnings(work).iter().for_each(|warning| self.warn(warning));
        if let Some(threads) = self.lab.threads.filter(|_| self.lab.executor.is_some()) {
            self.warn(&unread::argument("threads", &threads.to_string(), "a cluster plays the battles"));
        }
        let journal = self.lab.state.as_deref().map(Journal::open).transpose();
        let journal = journal.map_err(|error| Error::new(ErrorKind::Io, error))?;
        if let Some(note) = journal.as_ref().and_then(Journal::note) {
            self.warn(&Message::new(Severity::Warning, note));
        }
        let journal = journal.map(Mutex::new);

        let fixed_threads = rules.source.simulator.as_ref().and_then(|simulator| simulator.fixed_threads());
        if let Some((asked, (_, reason))) =
            self.lab.threads.zip(fixed_threads).filter(|(asked, fixed)| *asked != fixed.0)
        {
            self.warn(&unread::argument("threads", &asked.to_string(), reason));
        }
        let threads = Threads::new(fixed_threads.map(|(count, _)| count).or(self.lab.threads));
        let observer = self.lab.on_progress.as_deref().map(|tell| move |done, total| tell(Progress { done, total }));
        let progress = observer.as_ref().map_or_else(Default::default, |tell| sandtable_lab::Progress::new(tell));
        let mut lab = sandtable_lab::Lab::new(self.lab.executor.unwrap_or(&threads), &progress);
        if let Some(journal) = &journal {
            lab = lab.with_cache(journal);
        } else if let Some(cache) = self.lab.cache {
            lab = lab.with_cache(cache);
        }
        let mut simulated = None;
        if let Some(simulator) = &rules.source.simulator {
            // To probe a slow simulator takes minutes, so a run that stops at once first shows up a wrong request.
            let stopped = sandtable_lab::Progress::new(&|_, _| ControlFlow::Break(()));
            question(&sandtable_lab::Lab::new(&Threads::new(Some(1)), &stopped), &options, sampling)
                .map_err(|error| rules.source.explain_request(error))?;
            let started =
                Simulated::start(simulator, rules, sampling.seed, threads.count(), &|| progress.is_stopped())?;
            started.first_remarks(battles, self.lab.state.is_some()).iter().for_each(|remark| self.warn(remark));
            simulated = Some(started);
        }
        let explain = |error| match (&journal, simulated.as_ref().and_then(|it| it.failure(self.lab.state.as_deref())))
        {
            (Some(journal), _) if journal.lock().is_ok_and(|it| it.has_failed()) => Error::new(ErrorKind::Io, error),
            (_, Some(failure)) => failure,
            _ => rules.source.explain_request(error),
        };
        let sandtable_lab::Answer { result, mut report, partial, highlights, all_figures } =
            question(&lab, &options, sampling).map_err(explain)?;

        if let Some(simulated) = simulated {
            simulated.add_to(&mut report);
            simulated.doubts().iter().for_each(|doubt| self.warn(doubt));
        }
        conditions.add_to(&mut report, battles);
        let mut measured = rules.document().clone();
        measured.set_seed(sampling.seed);
        let report = Report::new(report, Some(measured), highlights, all_figures, conditions.inputs());
        let (warnings, model_note) = (self.warnings.clone(), rules.model_note.clone());
        Ok(Answer { result, report, partial, warnings, model_note, is_of_own_rules: true })
    }
}

/// The rules with the values that a search ended on.
fn with_values(rules: &Document, set: &Map<String, Value>) -> Result<Document> {
    let (mut changed, parameters) = (rules.clone(), rules.parameters().map_err(Error::request)?);
    for (field, value) in set {
        let parameter = Parameter::find(&parameters, field).map_err(Error::request)?;
        changed.set(&parameter, value.clone()).map_err(Error::request)?;
    }
    Ok(changed)
}

/// The fields that training may change of these kinds, or with none of any kind.
fn habit_fields(rules: &Rules, kinds: &[String]) -> Vec<String> {
    let mut trainees = rules.scenario.trainees();
    trainees.retain(|trainee| kinds.is_empty() || kinds.iter().any(|kind| names::same(kind, &trainee.kind)));
    trainees.iter().flat_map(|it| it.habits.iter().map(|habit| format!("{}.{}", it.kind, habit.field))).collect()
}

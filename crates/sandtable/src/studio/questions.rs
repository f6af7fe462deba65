//! The lab's questions, asked about a draft.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use sandtable_core::army::Army;
use sandtable_core::experiment::{Engine, MetricKind, Purpose};
use sandtable_studio::Replies;
use sandtable_studio::protocol::{ArmyEntries, Edit, MetricFamily, Offer, Question, Reply, ResultView};

use super::command::{self, Flags};
use super::draft::{ValidDraft, placed};
use super::fields::typed;
use super::results::Shown;
use super::{Handled, Refusal, Studio, lock, prices};
use crate::results::MatchupsResult;
use crate::unread::SWEPT;
use crate::{Answer, Battles, Compare, Counter, Error, Lab, Matchups, Progress, Report, Rules, Sweep, Tune};

/// How long `matchups` plays before its first answer. Each later answer takes [`GROWTH`] times as long as the last.
const FIRST_SLICE: Duration = Duration::from_millis(60);
/// After the first answer the cores are left to the browser for this long, so that it can draw that answer.
const DRAWING_TIME: Duration = Duration::from_millis(80);
const GROWTH: u32 = 4;
/// The longest wait between two answers, unless making an answer itself takes long.
const LONGEST_SLICE: Duration = Duration::from_secs(3);
const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// One question on its way to an answer.
struct Run<'a> {
    studio: &'a Studio,
    draft: &'a ValidDraft,
    replies: &'a Replies,
    command: &'static str,
    /// The command line that gives the same result, if there is one.
    line: Option<String>,
}

impl Studio {
    /// Returns the finished result. Those that come before it are sent as they are ready.
    pub(super) fn ask(&self, draft: &ValidDraft, question: Question, replies: &Replies) -> Handled<ResultView> {
        let run = |command, armies: &[ArmyEntries], mut flags: Flags| {
            flags.extend(armies.iter().map(|army| ("--army", army_text(army))));
            Run { studio: self, draft, replies, command, line: command::line(draft, command, &flags) }
        };
        let pairs = |flag, pairs: &[(String, String)]| -> Flags {
            pairs.iter().map(|(name, value)| (flag, format!("{name}={value}"))).collect()
        };
        match question {
            Question::Matchups { armies } => run("matchups", &armies, Flags::new()).matchups(&armies),
            Question::Compare => run("compare", &[], Flags::new()).compare(),
            Question::Sweep { field, values, metric, armies } => {
                let mut flags = vec![("--vary", format!("{field}={values}"))];
                flags.extend(metric.clone().map(|metric| ("--metric", metric)));
                let request = Sweep::new().vary(&field, values.parse::<crate::Values>()?).on(battles(&armies));
                let request = metric.iter().fold(request, |request, metric| request.metric(metric));
                run("sweep", &armies, flags).sweep(field, &request)
            }
            Question::Counter { against, budget } => {
                let against = army_text(&against);
                let request = Counter::new(&against, budget);
                run("counter", &[], vec![("--against", against), ("--budget", budget.to_string())]).counter(&request)
            }
            Question::Tune { vary, goals, armies } => {
                let (vary, goals) = (pairs("--vary", &vary), pairs("--goal", &goals));
                let request = Tune { vary: parsed(&vary)?, goals: parsed(&goals)?, ..Tune::new() }.on(battles(&armies));
                run("tune", &armies, [vary, goals].concat()).tune(&request)
            }
        }
    }
}

impl Run<'_> {
    /// A lab that reports its progress, and stops if the page drops the request or if `is_over` says so.
    fn lab<'a>(&'a self, is_over: impl Fn(Progress) -> bool + Send + Sync + 'a) -> Lab<'a> {
        let reported = Mutex::new(Instant::now());
        let mut lab = Lab::new().on_progress(move |progress| {
            let mut reported = lock(&reported);
            if reported.elapsed() > PROGRESS_INTERVAL {
                *reported = Instant::now();
                self.replies.offer(&Reply::Progress { done: progress.done, total: progress.total });
            }
            if self.replies.is_abandoned() || is_over(progress) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        lab.threads = self.studio.threads;
        lab
    }

    fn view<T>(&self, answer: Answer<T>, baseline: Option<Arc<Report>>) -> Handled<(ResultView, Arc<Report>)> {
        if self.replies.is_abandoned() {
            return Err(Refusal::Outdated);
        }
        let Answer { mut report, partial, mut warnings, .. } = answer;
        if partial {
            sandtable_lab::unmark_partial(&mut report.data);
        }
        report.origin = self.line.clone().unwrap_or_default();
        // The page has the rules' own warnings from its check. And to sweep a cell that was edited is no mistake.
        warnings.retain(|warning| !self.draft.rules.warnings().contains(warning) && !warning.cause().ends_with(SWEPT));
        let report = Arc::new(report);
        let view = ResultView {
            is_finished: !partial,
            warnings: warnings.iter().map(|warning| placed(&self.draft.document.current, warning)).collect(),
            command: self.line.clone(),
            ..self.studio.show(Shown { command: self.command, report: Arc::clone(&report), baseline })
        };
        Ok((view, report))
    }

    fn finished<T>(&self, answer: Answer<T>, offer: Option<Offer>) -> Handled<ResultView> {
        Ok(ResultView { offer, ..self.view(answer, None)?.0 })
    }

    /// Plays `matchups` for a time, or to its end. The cache holds what was played, so the next slice goes on from there,
    /// and the last one ends on the very figures that a single run gives.
    fn slice(&self, rules: &Rules, request: &Matchups, length: Option<Duration>) -> Handled<Answer<MatchupsResult>> {
        let start = OnceLock::new();
        let mut lab = self.lab(|progress| {
            let elapsed = start.get_or_init(Instant::now).elapsed();
            progress.done > 0 && length.is_some_and(|length| elapsed > length)
        });
        lab.cache = Some(&self.studio.cache);
        Ok(lab.matchups(rules, request)?)
    }

    fn matchups(&self, armies: &[ArmyEntries]) -> Handled<ResultView> {
        let request = Matchups::new().on(battles(armies));
        let kept = Some(&self.draft.document.baseline.matchups).filter(|_| armies.is_empty());
        let mut baseline = self.draft.baseline().and(kept).and_then(OnceLock::get).cloned();
        let mut length = FIRST_SLICE;
        let answer = loop {
            let start = Instant::now();
            let answer = self.slice(&self.draft.rules, &request, Some(length))?;
            if !answer.is_partial() {
                break answer;
            }
            self.replies.send(&Reply::Result(self.view(answer, baseline.clone())?.0));
            let overhead = start.elapsed().saturating_sub(length);
            if length == FIRST_SLICE {
                std::thread::sleep(DRAWING_TIME);
            }
            length = (length * GROWTH).min(LONGEST_SLICE).max(overhead * GROWTH);
        };
        let offer = prices::offer(self.draft, &answer.prices);
        let (mut view, report) = self.view(answer, baseline.clone())?;

        match self.draft.baseline() {
            Some(rules) if baseline.is_none() => {
                self.replies.send(&Reply::Result(ResultView { is_finished: false, ..view.clone() }));
                // The baseline may lack a kind of these armies, and then there is nothing to compare with.
                let old = self.slice(rules, &request, None).ok().filter(|old| !old.is_partial());
                baseline = old.map(|old| Arc::new(old.report));
                kept.zip(baseline.clone()).map(|(kept, baseline)| kept.set(baseline));
                let marked = self.studio.show(Shown { command: self.command, report, baseline });
                view = ResultView { is_finished: true, warnings: view.warnings, command: view.command, ..marked };
            }
            None if self.draft.document.baseline.rules.is_some() => _ = kept.map(|kept| kept.set(report)),
            _ => {}
        }
        Ok(ResultView { offer, ..view })
    }

    fn compare(mut self) -> Handled<ResultView> {
        let document = &self.draft.document;
        let Some(baseline) = self.draft.baseline() else {
            return Err(Refusal::because("There are no earlier rules to compare these with."));
        };
        // The command would compare with the file as it is now.
        self.line.take_if(|_| !document.current.has_rules_of(&document.baseline));
        let answer = self.lab(|_| false).compare(baseline, &self.draft.rules, &Compare::new())?;
        let has_battles = answer.flipped.is_some();
        Ok(ResultView { has_battles, ..self.finished(answer, None)? })
    }

    fn sweep(&self, field: String, request: &Sweep) -> Handled<ResultView> {
        let answer = self.lab(|_| false).sweep(&self.draft.rules, request)?;
        let values = answer.points.iter().flat_map(|point| point.set.values()).map(typed).collect();
        self.finished(answer, Some(Offer::Points { field, values }))
    }

    fn counter(&self, request: &Counter) -> Handled<ResultView> {
        let answer = self.lab(|_| false).counter(&self.draft.rules, request)?;
        let entries = |units: &[(String, u32)]| units.iter().map(|(kind, count)| (*count, kind.clone())).collect();
        let armies = answer.armies.iter().map(|army| entries(&army.units)).collect();
        self.finished(answer, Some(Offer::Armies { armies }))
    }

    fn tune(&self, request: &Tune) -> Handled<ResultView> {
        let answer = self.lab(|_| false).tune(&self.draft.rules, request)?;
        let edit = |vary: &sandtable_lab::Vary| {
            let parameter = self.draft.rules.document().parameter(&vary.field).ok()?;
            let text = typed(answer.set.get(&parameter.name)?);
            (text != typed(&parameter.value)).then(|| Edit { field: vary.field.clone(), text })
        };
        let offer = Offer::Proposal { edits: request.vary.iter().filter_map(edit).collect(), is_met: answer.met };
        self.finished(answer, Some(offer))
    }
}

fn army_text(army: &ArmyEntries) -> String {
    Army(army.clone()).to_string()
}

fn battles(armies: &[ArmyEntries]) -> Battles {
    armies.iter().fold(Battles::new(), |battles, army| battles.army(army_text(army)))
}

fn parsed<T: std::str::FromStr<Err = sandtable_core::Diagnostic>>(flags: &Flags) -> Handled<Vec<T>> {
    Ok(flags.iter().map(|(_, text)| text.parse()).collect::<Result<_, _>>().map_err(Error::request)?)
}

/// All that a sweep or a search can measure, family by family.
pub(super) fn metrics(rules: &Rules, armies: &[ArmyEntries]) -> Handled<Vec<MetricFamily>> {
    let options = battles(armies).options(rules.document(), Purpose::Lab, Engine::Auto)?;
    let experiment = rules.scenario.experiment(&options).map_err(|error| rules.source.explain_request(error))?;
    let mut families: Vec<MetricFamily> = Vec::new();
    for metric in experiment.studies().iter().flat_map(|study| &study.metrics) {
        match families.iter_mut().find(|known| known.family == metric.family) {
            Some(known) => known.names.push(metric.name.clone()),
            None => families.push(MetricFamily {
                family: metric.family.to_string(),
                about: metric.about.into(),
                is_percentage: metric.kind != MetricKind::Amount,
                names: vec![metric.name.clone()],
            }),
        }
    }
    Ok(families)
}

//! What is the smallest change that meets my goals? Or which values make a metric highest, or lowest?

mod aim;
mod model;
mod objectives;
mod report;
mod search;
mod space;

use sandtable_core::experiment::{ExperimentOptions, Study};
use sandtable_core::{Diagnostic, Document};

pub use self::aim::Aim;
use self::objectives::Objectives;
use self::search::{Search, Trial, battles_at};
use self::space::Space;
use crate::answer::Answer;
use crate::change::Change;
use crate::goal::Fights;
use crate::measure::{Focus, Plan, Sampling};
use crate::request::{Goal, Vary};
use crate::results::{BandVerdict, TuneResult};
use crate::runner::Lab;
use crate::statistics::{ALPHA, Reading};

/// The best two candidates are each re-tested up to three times, on three times as many battles each time.
const ATTEMPTS: usize = 2;
const LOOKS: u32 = 3;
/// Each look has its part of the risk, so that looking again and again brings no more false confirmations.
const CONFIRMATION_ALPHA: f64 = ALPHA / (ATTEMPTS as f64 * LOOKS as f64);

#[derive(Clone, Debug)]
pub struct Tuning {
    pub vary: Vec<Vary>,
    /// With none, the rule set's expectations are the goals.
    pub goals: Vec<Goal>,
    /// What to seek in place of the smallest change. With it, there need be no goal.
    pub aim: Option<Aim>,
    /// Accept an answer that halves a kind's fighting.
    pub allow_passive: bool,
    /// How many settings the search may try.
    pub trials: usize,
}

/// The setting that the search ended on, as measured on battles that it never saw.
struct Confirmation {
    trial: Trial,
    sampling: Sampling,
    readings: Vec<Reading>,
    met: bool,
    /// What else it changes.
    changes: Vec<Change>,
}

pub fn tune(
    lab: &Lab,
    document: &Document,
    tuning: &Tuning,
    options: &ExperimentOptions,
    sampling: Sampling,
) -> Result<Answer<TuneResult>, Diagnostic> {
    let space = Space::new(&tuning.vary, document)?;
    let (mut objectives, base) = Objectives::new(tuning, document, options)?;
    if !tuning.allow_passive {
        objectives.guard(lab, &base, sampling)?;
    }
    let rules_at = |indices: &[usize]| base.under(|options| space.point(indices).rules(document, options));
    let mut search = Search::new(lab, &space, &objectives, &rules_at, sampling, tuning.trials);
    search.run()?;

    let mut confirmation = None;
    for attempt in 0..ATTEMPTS {
        lab.progress().forecast(1, 1);
        let Some(&trial) = search.finalists().first().filter(|trial| attempt == 0 || trial.is_sure) else { break };
        let confirmed = confirm(lab, &objectives, &rules_at(&trial.indices)?, trial, sampling.unseen(attempt))?;
        let Confirmation { trial, met, .. } = confirmation.insert(confirmed);
        if *met || !trial.is_sure || attempt + 1 == ATTEMPTS {
            break;
        }
        search.go_on_without(&trial.indices)?;
    }
    let Some(mut confirmation) = confirmation else {
        // No setting was measured: either none makes a game, or the run was interrupted at once.
        rules_at(&space.start())?;
        search.refusal.clone().map_or(Ok(()), Err)?;
        return Ok(Answer::new(lab, TuneResult::default(), report::nothing(), document, sampling));
    };
    let mut everything = base.metrics(|study, _| !study.slow);
    everything.extend(objectives.goals.iter().map(|goal| goal.metric.name.clone()));
    everything.extend(objectives.aim.iter().map(|aim| aim.metric.name.clone()));
    let rules = rules_at(&confirmation.trial.indices)?;
    confirmation.changes = base.changes(lab, &rules, &everything, confirmation.sampling.fixed())?;
    // With no goal to meet, only a gain is a reason to change anything.
    if let Some(aim) = objectives.aim.as_ref().filter(|_| objectives.goals.is_empty()) {
        let change = confirmation.changes.iter().find(|change| change.new.metric.name == aim.metric.name);
        let is_no_gain = change.is_some_and(|it| it.difference.is_some() && !aim.is_gain(it));
        confirmation.met &= !(is_no_gain && confirmation.trial.score.change > 0.0);
    }

    let (result, report) = report::conclude(&space, &objectives, &search, &confirmation);
    Ok(Answer::new(lab, result, report, document, sampling))
}

fn confirm(
    lab: &Lab,
    objectives: &Objectives,
    rules: &Fights,
    trial: &Trial,
    sampling: Sampling,
) -> Result<Confirmation, Diagnostic> {
    let mut confirmation = Confirmation {
        trial: trial.clone(),
        sampling,
        readings: trial.readings.clone(),
        met: false,
        changes: Vec::new(),
    };
    for look in 0..LOOKS {
        let size = |study: &Study| study.battles.max(battles_at(study, trial.level)).saturating_mul(3u64.pow(look));
        let readings = rules.measure(
            lab,
            objectives.watched(),
            &Plan { size: Some(&size), ..Plan::new(&Focus::default(), sampling) },
        )?;
        if lab.progress().is_stopped() {
            break;
        }
        let checks = objectives.checks(&readings, CONFIRMATION_ALPHA);
        let is_passive = objectives.halved(&readings).is_some();
        let lacks_aim = objectives.aim.is_some() && objectives.aim_mean(&objectives.means(&readings)).is_none();
        confirmation.met =
            !is_passive && !lacks_aim && checks.iter().all(|check| check.verdict() == BandVerdict::Inside);
        let is_lost = is_passive
            || lacks_aim
            || checks.iter().any(|check| check.verdict() == BandVerdict::Outside || check.estimate.is_none());
        confirmation.readings = readings;
        if confirmation.met || is_lost {
            break;
        }
    }
    Ok(confirmation)
}

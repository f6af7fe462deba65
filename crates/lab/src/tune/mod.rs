//! What is the smallest change that meets my goals?

mod aims;
mod model;
mod report;
mod search;
mod space;

use sandtable_core::experiment::{ExperimentOptions, Study};
use sandtable_core::{Diagnostic, Document};

use self::aims::Aims;
use self::search::{Search, Trial, battles_at};
use self::space::Space;
use crate::answer::Answer;
use crate::band::Verdict;
use crate::change::Change;
use crate::goal::Fights;
use crate::measure::{Focus, Plan, Sampling};
use crate::runner::Lab;
use crate::statistics::{ALPHA, Reading};

/// How many answers may go to confirmation, and how often each is looked at, with three times the battles each time.
const ATTEMPTS: usize = 2;
const LOOKS: u32 = 3;
/// Each look has its part of the risk, so that looking again and again brings no more false confirmations.
const CONFIRMATION_ALPHA: f64 = ALPHA / (ATTEMPTS as f64 * LOOKS as f64);

#[derive(Clone, Debug)]
pub struct Tuning {
    /// Each `FIELD=RANGE`.
    pub vary: Vec<String>,
    /// Each `METRIC=BAND`. With none, the rule set's expectations are the goals.
    pub goals: Vec<String>,
    /// Accept an answer that halves a kind's fighting.
    pub allow_passive: bool,
    /// How many settings the search may try.
    pub trials: usize,
}

/// The setting that the search ended on, as measured on battles that it never saw.
struct Confirmation<'a> {
    trial: &'a Trial,
    sampling: Sampling,
    readings: Vec<Reading>,
    met: bool,
    /// What else it changes.
    changes: Vec<Change>,
}

/// The answer, and the tuned rules if they meet the goals.
pub fn tune(
    lab: &Lab,
    document: &Document,
    tuning: &Tuning,
    options: &ExperimentOptions,
    sampling: Sampling,
) -> Result<(Answer, Option<Document>), Diagnostic> {
    let space = Space::new(&tuning.vary, document)?;
    let (mut aims, base) = Aims::new(&tuning.goals, document, options)?;
    if !tuning.allow_passive {
        aims.guard(lab, &base, sampling)?;
    }
    let rules_at = |places: &[usize]| base.under(|options| space.point(places).rules(document, options));
    let mut search = Search::new(lab, &space, &aims, &rules_at, sampling, tuning.trials);
    search.run()?;
    lab.progress().forecast(1, 1);

    let mut confirmation = None;
    for (attempt, trial) in search.finalists().into_iter().take(ATTEMPTS).enumerate() {
        if attempt == 0 || trial.is_sure {
            let confirmed = confirm(lab, &aims, &rules_at(&trial.places)?, trial, sampling.unseen(attempt))?;
            if confirmation.insert(confirmed).met {
                break;
            }
        }
    }
    let Some(mut confirmation) = confirmation else {
        // No setting was measured: either none makes a game, or the run was interrupted at once.
        rules_at(&space.start())?;
        return Ok((Answer { passed: false, ..Answer::new(lab, report::nothing(), document, sampling) }, None));
    };
    let point = space.point(&confirmation.trial.places);
    let mut everything = base.metrics(|study, _| !study.slow);
    everything.extend(aims.goals.iter().map(|goal| goal.metric.name.clone()));
    let rules = rules_at(&confirmation.trial.places)?;
    confirmation.changes = base.changes(lab, &rules, &everything, confirmation.sampling.fixed())?;

    let report = report::report(&space, &aims, &search, &confirmation);
    let tuned = confirmation.met.then(|| point.apply(document)).transpose()?;
    Ok((Answer { passed: confirmation.met, ..Answer::new(lab, report, document, sampling) }, tuned))
}

fn confirm<'a>(
    lab: &Lab,
    aims: &Aims,
    rules: &Fights,
    trial: &'a Trial,
    sampling: Sampling,
) -> Result<Confirmation<'a>, Diagnostic> {
    let mut confirmation =
        Confirmation { trial, sampling, readings: trial.readings.clone(), met: false, changes: Vec::new() };
    for look in 0..LOOKS {
        let size = |study: &Study| study.battles.max(battles_at(study, trial.level)).saturating_mul(3u64.pow(look));
        let readings = rules.measure(
            lab,
            aims.watched(),
            &Plan { size: Some(&size), ..Plan::new(&Focus::default(), sampling) },
        )?;
        if lab.progress().is_stopped() {
            break;
        }
        let checks = aims.checks(&readings, CONFIRMATION_ALPHA);
        let is_passive = aims.halved(&readings).is_some();
        confirmation.met = !is_passive && checks.iter().all(|check| check.verdict() == Verdict::Inside);
        let is_lost =
            is_passive || checks.iter().any(|check| check.verdict() == Verdict::Outside || check.estimate.is_none());
        confirmation.readings = readings;
        if confirmation.met || is_lost {
            break;
        }
    }
    Ok(confirmation)
}

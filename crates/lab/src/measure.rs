//! Measures rule sets: which studies to play, and for how many battles.

use std::collections::BTreeSet;
use std::sync::Arc;

use sandtable_core::experiment::{Estimate, MetricKind, Study};
use sandtable_core::random::Stream;
use sandtable_core::tally::Tally;
use sandtable_core::{Diagnostic, names};

use crate::job::{Job, JobResult, RuleSet, StudyRef};
use crate::runner::Lab;
use crate::statistics::{ALPHA, Reading};

/// The most battles of one study. With it, sums of squares stay within 128 bits.
pub const MOST_BATTLES: u64 = 1_000_000_000_000;

/// This many battles are enough to forecast how many a precision takes.
const PILOT_BATTLES: u64 = 4000;

/// Which battles are played, beyond what the game's setup says.
#[derive(Clone, Copy, Debug, Default)]
pub struct Sampling {
    pub seed: u64,
    /// Play on until no interval is wider than this.
    pub precision: Option<f64>,
}

impl Sampling {
    /// Battles that no search on this seed has met. The new seed is short enough for any JSON reader.
    pub(crate) fn unseen(self, attempt: usize) -> Self {
        Self { seed: Stream::new(self.seed, &format!("confirmation {attempt}")).next_u64() >> 16, ..self }
    }

    /// For a search, which sets its own sizes.
    pub(crate) fn fixed(self) -> Self {
        Self { precision: None, ..self }
    }
}

/// The metrics that a question is about.
#[derive(Clone, Debug, Default)]
pub(crate) struct Focus(Option<BTreeSet<String>>);

impl Focus {
    /// Each pattern is a metric, or the start of some, as `survival` and `duel.marine` are. With no pattern, the focus
    /// is on all but the slow studies.
    pub(crate) fn new(patterns: &[String], rule_sets: &[&RuleSet]) -> Result<Self, Diagnostic> {
        let known = || rule_sets.iter().flat_map(|rules| rules.metrics()).map(|metric| metric.name.as_str());
        let mut chosen = Vec::new();
        for pattern in patterns {
            let start = names::fold(pattern.trim_end_matches(['*', '.'])) + ".";
            let before = chosen.len();
            chosen.extend(known().filter(|name| (names::fold(name) + ".").starts_with(&start)).map(String::from));
            if chosen.len() == before {
                return Err(names::unknown("metric", pattern, known()));
            }
        }
        Ok(if patterns.is_empty() { Self::default() } else { Self::on(chosen) })
    }

    pub(crate) fn on(metrics: impl IntoIterator<Item = String>) -> Self {
        Self(Some(metrics.into_iter().collect()))
    }

    pub(crate) fn has(&self, study: &Study, metric: &str) -> bool {
        self.0.as_ref().map_or(!study.slow, |chosen| chosen.contains(metric))
    }

    pub(crate) fn count(&self, study: &Study) -> usize {
        study.metrics.iter().filter(|metric| self.has(study, &metric.name)).count()
    }

    /// The studies that must be played.
    pub(crate) fn sides<'a>(&'a self, rules: &'a Arc<RuleSet>) -> impl Iterator<Item = StudyRef> + 'a {
        let needed = |side: &StudyRef| self.count(side.study()) > 0;
        (0..rules.studies().len()).map(|study| StudyRef::new(rules, study)).filter(needed)
    }

    pub(crate) fn readings<'a>(&'a self, side: &'a StudyRef, tally: &'a Tally) -> impl Iterator<Item = Reading> + 'a {
        readings(side.study(), tally).filter(|reading| self.has(side.study(), &reading.metric.name))
    }
}

/// For each study of each rule set, whether it is played to measure these metrics, as a sweep names them.
pub fn needed_studies(rule_sets: &[Arc<RuleSet>], metrics: &[String]) -> Result<Vec<Vec<bool>>, Diagnostic> {
    let focus = Focus::new(metrics, &Vec::from_iter(rule_sets.iter().map(Arc::as_ref)))?;
    Ok(rule_sets.iter().map(|rules| rules.studies().iter().map(|study| focus.count(study) > 0).collect()).collect())
}

pub(crate) fn readings<'a>(study: &'a Study, tally: &'a Tally) -> impl Iterator<Item = Reading> + 'a {
    // The first battles of an enumeration are no fair sample of it.
    let unfinished = study.exact && tally.battles < study.battles;
    study.metrics.iter().zip(&tally.sums).map(move |(metric, &sums)| Reading {
        metric: metric.clone(),
        sums: if unfinished { Default::default() } else { sums },
        battles: tally.battles,
        exact: study.exact,
    })
}

/// One measurement.
#[derive(Clone, Copy)]
pub(crate) struct Plan<'a> {
    pub focus: &'a Focus,
    pub sampling: Sampling,
    /// How often the intervals that must get narrow miss.
    pub alpha: f64,
    /// How many battles a sampled study starts with, if not its own number.
    pub size: Option<&'a dyn Fn(&Study) -> u64>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(focus: &'a Focus, sampling: Sampling) -> Self {
        Self { focus, sampling, alpha: ALPHA, size: None }
    }

    pub(crate) fn job(&self, side: StudyRef) -> Job {
        let study = side.study();
        let is_sized_by_precision =
            self.sampling.precision.is_some() && side.rules.options().battles.is_none() && self.focus.count(study) > 0;
        let battles = match self.size {
            _ if study.exact => study.battles,
            Some(size) => size(study).min(MOST_BATTLES),
            None if is_sized_by_precision => study.battles.min(PILOT_BATTLES),
            None => study.battles.min(MOST_BATTLES),
        };
        Job::new(side, self.sampling.seed, 0..battles)
    }

    /// How many times too wide an interval is. An amount is held to a share of its own size.
    pub(crate) fn excess_width(&self, reading: &Reading, interval: Option<Estimate>) -> f64 {
        let (Some(precision), Some(Estimate { low, high, .. })) = (self.sampling.precision, interval) else {
            return 0.0;
        };
        let span = match reading.metric.kind {
            MetricKind::Share | MetricKind::Margin => 1.0,
            // An amount that no battle has shown yet has no size but that of one event.
            MetricKind::Amount if reading.sums.value_squared == 0 => reading.event(),
            MetricKind::Amount => reading.mean().unwrap_or(0.0).abs().max(reading.deviation()),
        };
        (high - low) / span / precision
    }
}

/// The size of the first sample for one of many rule sets.
pub(crate) fn pilot_size(study: &Study) -> u64 {
    (study.battles / 8).max(study.pilot_battles).min(study.battles)
}

impl Lab<'_> {
    /// Plays the jobs, and then more of each sampled one while `excess` is over 1. That is how many times too wide its
    /// widest interval is. Stopping looks at widths alone, never at a verdict, so it favours no verdict.
    pub(crate) fn play_until_narrow(
        &self,
        jobs: &[Job],
        excess: impl Fn(&Job, &JobResult) -> f64,
    ) -> Result<Vec<JobResult>, Diagnostic> {
        let mut results = self.play(jobs)?;
        loop {
            let extend = |(index, (job, played)): (usize, (&Job, &JobResult))| {
                let so_far = played.tally.battles;
                if job.side.study().exact || so_far >= MOST_BATTLES {
                    return None;
                }
                let excess = excess(job, played);
                // A little over the forecast saves a round, and the cap keeps a small sample from overshooting.
                let growth = (excess * excess * 1.05).min(if so_far < 1000 { 10.0 } else { 1000.0 });
                let battles = so_far..((so_far as f64 * growth) as u64).clamp(so_far + 1, MOST_BATTLES);
                (excess > 1.0).then(|| (index, Job { battles, ..job.clone() }))
            };
            let (indices, more): (Vec<usize>, Vec<Job>) =
                jobs.iter().zip(&results).enumerate().filter_map(extend).unzip();
            // After an interruption nothing more is played, but the cache may already have these battles.
            let added = self.play(&more)?;
            if added.iter().all(|played| played.tally.battles == 0) {
                break;
            }
            indices.into_iter().zip(added).for_each(|(index, played)| results[index].merge(&played));
        }
        Ok(results)
    }

    /// Plays each study to the plan's size, and on until the intervals in focus are narrow.
    pub(crate) fn tallies(&self, sides: &[StudyRef], plan: &Plan) -> Result<Vec<Tally>, Diagnostic> {
        let jobs: Vec<Job> = sides.iter().map(|side| plan.job(side.clone())).collect();
        let excess = |job: &Job, played: &JobResult| {
            let widest_share = job.side.rules.experiment().widest_share(job.side.study);
            let of = |reading: Reading| {
                let interval = reading.interval(plan.alpha);
                match (widest_share.filter(|_| plan.sampling.precision.is_none()), reading.metric.kind, interval) {
                    (Some(widest), MetricKind::Share, Some(Estimate { low, high, .. })) => (high - low) / widest,
                    _ => plan.excess_width(&reading, interval),
                }
            };
            plan.focus.readings(&job.side, &played.tally).map(of).fold(0.0, f64::max)
        };
        Ok(self.play_until_narrow(&jobs, excess)?.into_iter().map(|played| played.tally).collect())
    }

    /// The metrics in focus of each rule set, all measured at once.
    pub(crate) fn measure(&self, rule_sets: &[Arc<RuleSet>], plan: &Plan) -> Result<Vec<Vec<Reading>>, Diagnostic> {
        let sides_of = |(owner, rules)| plan.focus.sides(rules).map(move |side| (owner, side));
        let (owners, sides): (Vec<usize>, Vec<StudyRef>) = rule_sets.iter().enumerate().flat_map(sides_of).unzip();
        let mut measured = vec![Vec::new(); rule_sets.len()];
        for ((owner, side), tally) in owners.into_iter().zip(&sides).zip(self.tallies(&sides, plan)?) {
            measured[owner].extend(plan.focus.readings(side, &tally));
        }
        Ok(measured)
    }

    pub(crate) fn measure_one(&self, rules: &Arc<RuleSet>, plan: &Plan) -> Result<Vec<Reading>, Diagnostic> {
        Ok(self.measure(std::slice::from_ref(rules), plan)?.concat())
    }
}

pub(crate) fn named<'a>(readings: &'a [Reading], metric: &str) -> Option<&'a Reading> {
    readings.iter().find(|reading| reading.metric.name == metric)
}

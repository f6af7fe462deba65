//! What a tuned rule set must do: meet the goals, and keep fighting.

use sandtable_core::experiment::{Estimate, ExperimentOptions, Metric, MetricKind};
use sandtable_core::{Diagnostic, Document};

use super::Tuning;
use super::aim::MetricAim;
use super::search::Trial;
use crate::band::Band;
use crate::expect::Check;
use crate::goal::{Fights, MetricGoal};
use crate::job::RuleSet;
use crate::measure::{Focus, Plan, Sampling, named};
use crate::request::Goal;
use crate::runner::Lab;
use crate::statistics::Reading;

/// A goal with no value misses by more than any that has one.
const UNMEASURED_MISS: f64 = 3.0;

pub(super) struct Objectives {
    pub goals: Vec<MetricGoal>,
    pub aim: Option<MetricAim>,
    /// The metrics that may not halve, with their means under the present rules.
    guards: Vec<(String, f64)>,
    /// The metrics that the search watches: those of the goals, of the guards, of the aim, and those that it steers by.
    watched: Vec<String>,
    /// For each goal, the place among the watched of the metric to steer it by.
    steering: Vec<Option<usize>>,
}

impl Objectives {
    /// The objectives, and the present rules in each fight that they are about.
    pub(super) fn new(
        tuning: &Tuning,
        document: &Document,
        options: &ExperimentOptions,
    ) -> Result<(Self, Fights), Diagnostic> {
        let asked = &tuning.goals;
        let (mut fights, goals) = if asked.is_empty() {
            Fights::expected(document, options)?
        } else {
            let rules = RuleSet::new(document.clone(), options)?;
            let goals = asked.iter().map(|goal| resolve(goal, &rules)).collect::<Result<_, _>>()?;
            (Fights::one(rules), goals)
        };
        let mut aim = None;
        if let Some(asked) = &tuning.aim {
            let rules = RuleSet::new(document.clone(), options)?;
            aim = Some(MetricAim::new(asked, &rules)?);
            fights.include_usual(rules);
        } else if goals.is_empty() {
            return Err(Diagnostic::new("there is no goal")
                .advise("add [[expect]] tables to the file, or give a goal such as METRIC=0.3..0.4")
                .see("goal"));
        }
        let mut objectives = Self { goals, aim, guards: Vec::new(), watched: Vec::new(), steering: Vec::new() };
        objectives.list_watched();
        Ok((objectives, fights))
    }

    /// Forbids halving any measure of fighting, such as damage dealt, unless a goal asks for that of the same kind.
    pub(super) fn guard(&mut self, lab: &Lab, fights: &Fights, sampling: Sampling) -> Result<(), Diagnostic> {
        let guarded = fights.metrics(|_, metric| metric.guarded);
        let present = fights.measure(lab, &guarded, &Plan::new(&Focus::default(), sampling.fixed()))?;
        let asks_for_less = |MetricGoal { metric, band, .. }: &&MetricGoal| {
            named(&present, &metric.name).and_then(Reading::mean).is_some_and(|mean| band.low < mean / 2.0)
        };
        let mut released: Vec<&Metric> = self.goals.iter().filter(asks_for_less).map(|goal| &goal.metric).collect();
        released.extend(self.aim.iter().filter(|aim| !aim.is_highest && aim.metric.guarded).map(|aim| &aim.metric));
        let guard = |reading: &Reading| {
            let metric = &reading.metric;
            let is_released = released
                .iter()
                .any(|goal| goal.name == metric.name || (goal.subject.is_some() && goal.subject == metric.subject));
            // What hardly ever happens could halve by chance.
            let estimate = reading.estimate().filter(|estimate| estimate.low > estimate.mean * 0.75 && !is_released)?;
            Some((metric.name.clone(), estimate.mean))
        };
        self.guards = present.iter().filter_map(guard).collect();
        self.list_watched();
        Ok(())
    }

    fn list_watched(&mut self) {
        self.watched = self.goals.iter().map(|goal| goal.metric.name.clone()).collect();
        self.watched.extend(self.guards.iter().map(|(name, _)| name.clone()));
        if let Some(MetricAim { metric, .. }) = &self.aim {
            self.watched.extend([&metric.name, metric.steer_by.as_ref().unwrap_or(&metric.name)].map(String::clone));
        }
        self.steering.clear();
        for MetricGoal { metric, .. } in &self.goals {
            self.steering.push(metric.steer_by.as_ref().map(|_| self.watched.len()));
            self.watched.extend(metric.steer_by.clone());
        }
    }

    pub(super) fn watched(&self) -> &[String] {
        &self.watched
    }

    /// The mean of each watched metric. The goals come first.
    pub(super) fn means(&self, readings: &[Reading]) -> Vec<Option<f64>> {
        self.watched.iter().map(|name| named(readings, name)?.mean()).collect()
    }

    /// The place of the aim's metric among the watched. The next one is that of the metric to steer it by.
    fn aim_place(&self) -> usize {
        self.goals.len() + self.guards.len()
    }

    pub(super) fn aim_mean(&self, means: &[Option<f64>]) -> Option<f64> {
        self.aim.as_ref().and_then(|_| means[self.aim_place()])
    }

    pub(super) fn checks(&self, readings: &[Reading], alpha: f64) -> Vec<Check<'_>> {
        self.goals.iter().map(|goal| Check::new(goal, readings, alpha)).collect()
    }

    /// The first guarded metric that has halved, with its old mean and its new.
    pub(super) fn halved(&self, readings: &[Reading]) -> Option<(&str, f64, f64)> {
        let now = |name| named(readings, name).and_then(Reading::mean).unwrap_or(0.0);
        self.guards.iter().map(|(name, old)| (name.as_str(), *old, now(name))).find(|(_, old, new)| *new <= old / 2.0)
    }

    pub(super) fn is_passive(&self, means: &[Option<f64>]) -> bool {
        self.guards.iter().zip(&means[self.goals.len()..]).any(|((_, old), new)| new.unwrap_or(0.0) <= old / 2.0)
    }

    /// Where a model should aim from `anchor`: `depth` of the way to the middle of each band, and clear of the guards.
    pub(super) fn targets<'a>(
        &self,
        anchor: &Trial,
        trials: impl Iterator<Item = &'a Trial> + Clone,
        depth: f64,
    ) -> Vec<Target> {
        let target = |(goal, MetricGoal { metric, band, .. }): (usize, &MetricGoal)| {
            let (watched, band) = match self.steering[goal] {
                Some(smooth) => (
                    smooth,
                    translated(*band, trials.clone().filter_map(|trial| trial.means[goal].zip(trial.means[smooth]))),
                ),
                None => (goal, *band),
            };
            let sizes = band.ends().into_iter().chain([anchor.means[watched]]).flatten().map(f64::abs);
            let scale = if metric.kind == MetricKind::Amount { sizes.fold(1e-6, f64::max) } else { 1.0 };
            let inset = depth * (band.high / 2.0 - band.low / 2.0).min(scale / 20.0);
            Target { metric: watched, band: Band { low: band.low + inset, high: band.high - inset }, scale }
        };
        let guard = |(place, &(_, old)): (usize, &(String, f64))| Target {
            metric: self.goals.len() + place,
            band: Band { low: old * 0.55, high: f64::MAX },
            scale: old,
        };
        let smooth = self.aim_place() + 1;
        let aim = self.aim.as_ref().and_then(|aim| Some(aim.target(smooth, anchor.means[smooth]?)));
        self.goals.iter().enumerate().map(target).chain(self.guards.iter().enumerate().map(guard)).chain(aim).collect()
    }

    /// How far these means are from the goals, in all. It is 0 if each is in its band.
    pub(super) fn miss(&self, means: &[Option<f64>]) -> f64 {
        let miss = |(goal, MetricGoal { metric, band, .. }): (usize, &MetricGoal)| {
            let Some(mean) = means[goal] else { return UNMEASURED_MISS };
            let overshoot = band.overshoot(mean);
            if overshoot == 0.0 {
                return 0.0;
            }
            let scale = if metric.kind == MetricKind::Amount { mean.abs().max((mean - overshoot).abs()) } else { 1.0 };
            // A share stuck at 0 or 1 shows no way forward, but the metric to steer by does.
            let smooth = self.steering[goal].and_then(|place| means[place]);
            let way_to_go =
                smooth.map_or(0.0, |smooth| (1.0 + overshoot.signum() * smooth / (1.0 + smooth.abs())) / 2.0);
            overshoot.abs() / scale + way_to_go
        };
        self.goals.iter().enumerate().map(miss).sum()
    }
}

fn resolve(goal: &Goal, rules: &RuleSet) -> Result<MetricGoal, Diagnostic> {
    let refuse = |diagnostic: Diagnostic| diagnostic.in_argument("goal", &goal.to_string());
    let metric = rules.metric(&goal.metric).map_err(refuse)?;
    let band = if goal.in_percent { goal.band.reachable_by(metric) } else { goal.band.suited_to(metric) };
    Ok(MetricGoal::new(metric, band.map_err(refuse)?))
}

/// A band for a watched metric, and the size of its full scale.
pub(super) struct Target {
    pub metric: usize,
    pub band: Band,
    pub scale: f64,
}

/// A band on a jumping metric as one on the metric that steers it, going by the pairs of their values seen so far.
fn translated(band: Band, seen: impl Iterator<Item = (f64, f64)> + Clone) -> Band {
    let smooth = |keep: fn(f64) -> bool| {
        seen.clone().filter(move |&(value, _)| keep(band.overshoot(value))).map(|(_, smooth)| smooth)
    };
    // Where none was seen to get there, it is somewhere beyond all that were.
    let (least, most) = (smooth(|_| true).fold(0.0, f64::min), smooth(|_| true).fold(0.0, f64::max));
    let low = smooth(|overshoot| overshoot >= 0.0).reduce(f64::min).unwrap_or(most + 0.1);
    let high = smooth(|overshoot| overshoot <= 0.0).reduce(f64::max).unwrap_or(least - 0.1);
    match (smooth(|overshoot| overshoot < 0.0).next(), smooth(|overshoot| overshoot > 0.0).next()) {
        (None, None) => Band { low: f64::MIN, high: f64::MAX },
        (Some(_), None) => Band { low, high: f64::MAX },
        (None, Some(_)) => Band { low: f64::MIN, high },
        (Some(_), Some(_)) => Band { low: low.min(low.midpoint(high)), high: high.max(low.midpoint(high)) },
    }
}

/// How far an interval sticks out of a band, in half widths: 0 if it is inside, below 1 if its mean is, and 2 or more
/// if it is outside.
pub(super) fn violation(band: Band, estimate: Option<Estimate>) -> f64 {
    let Some(Estimate { mean, low, high }) = estimate else { return f64::INFINITY };
    let out = |by: f64, half_width: f64| if by > 0.0 { by / half_width.max((high - low) / 4.0) } else { 0.0 };
    out(band.low - low, mean - low).max(out(high - band.high, high - mean))
}

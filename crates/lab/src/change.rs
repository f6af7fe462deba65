//! What differs between rule sets that play the same battles.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::Arc;

use sandtable_core::experiment::{Estimate, Metric, MetricKind, Verdict};
use sandtable_core::report::{Cell, Shade, Table, format_value};
use sandtable_core::{Diagnostic, Sort};
use serde_json::{Value, json};

use crate::answer::format_mean;
use crate::job::{Job, JobResult, RuleSet, StudyRef};
use crate::measure::{Plan, readings};
use crate::results::{ChangeVerdict, MetricChange};
use crate::runner::Lab;
use crate::statistics::{Paired, Reading, paired_difference, unpaired_difference};

/// One metric under the old rules and the new.
#[derive(Clone)]
pub(crate) struct Change {
    pub old: Reading,
    pub new: Reading,
    /// None if either side has no value.
    pub difference: Option<Estimate>,
    /// The difference on a scale from 0 to 1 that all kinds of metric share.
    pub size: f64,
    pub paired: Option<Paired>,
    /// The job that plays both sides, if they have the same battles.
    pub job: Option<Job>,
}

impl Change {
    /// Its interval leaves out 0. Every question that asks whether two rule sets differ goes by this.
    pub(crate) fn is_real(&self) -> bool {
        self.difference.is_some_and(|difference| Verdict::against(difference, 0.0).is_clear())
    }

    /// No battle showed a difference, although one that was not played might.
    pub(crate) fn is_unseen(&self) -> bool {
        let is_alike = self.paired.is_some_and(|paired| paired.differing == 0) && self.amount() == 0.0;
        is_alike && self.verdict() == ChangeVerdict::Noise
    }

    pub(crate) fn amount(&self) -> f64 {
        self.difference.map_or(0.0, |difference| difference.mean)
    }

    pub(crate) fn verdict(&self) -> ChangeVerdict {
        match self.difference {
            _ if self.is_real() => ChangeVerdict::Changed,
            Some(Estimate { low: 0.0, high: 0.0, .. }) => ChangeVerdict::Same,
            Some(_) => ChangeVerdict::Noise,
            None if self.new.mean().is_some() => ChangeVerdict::Appeared,
            None => ChangeVerdict::Vanished,
        }
    }

    /// `survival.marine goes from 31.0% to 48.2%`
    pub(crate) fn describe(&self) -> String {
        let (Metric { name, kind, .. }, [old, new]) = (&self.new.metric, [&self.old, &self.new].map(format_mean));
        match old == new {
            true => format!("{name} moves by {} from {old}", format_difference(*kind, self.amount())),
            false => format!("{name} goes from {old} to {new}"),
        }
    }

    pub(crate) fn summary(&self) -> MetricChange {
        MetricChange {
            metric: self.new.metric.name.clone(),
            old: self.old.mean(),
            new: self.new.mean(),
            difference: self.difference,
            verdict: self.verdict(),
        }
    }

    pub(crate) fn json(&self) -> Value {
        json!({
            "metric": self.new.metric.name,
            "old": self.old.mean(),
            "new": self.new.mean(),
            "difference": self.difference.map(|difference| difference.mean),
            "low": self.difference.map(|difference| difference.low),
            "high": self.difference.map(|difference| difference.high),
            "verdict": self.verdict().to_string(),
        })
    }
}

/// A difference with its sign. That of two shares is in points.
pub(crate) fn format_difference(kind: MetricKind, difference: f64) -> String {
    match kind {
        // A real change may be finer than a table's usual digits.
        MetricKind::Amount if difference != 0.0 && difference.abs() < 0.01 => format!("{difference:+.4}"),
        MetricKind::Share | MetricKind::Margin if difference != 0.0 && difference.abs() < 0.001 => {
            format!("{:+.3}%", difference * 100.0)
        }
        MetricKind::Amount if difference > 0.0 => format!("+{}", format_value(kind, difference)),
        MetricKind::Amount => format_value(kind, difference),
        MetricKind::Share | MetricKind::Margin => format_value(MetricKind::Margin, difference),
    }
}

pub(crate) fn table<'a>(changes: impl IntoIterator<Item = &'a Change>) -> Table {
    let row = |change: &Change| {
        let kind = change.new.metric.kind;
        let signed = |value| format_difference(kind, value);
        let shade = change.is_real().then(|| Shade::Balance(change.size.sqrt().copysign(change.amount())));
        let (difference, interval) = match change.difference {
            Some(Estimate { mean, low, high }) => (
                Cell { shade, ..Cell::number(mean, signed(mean)) },
                if change.old.exact && change.new.exact {
                    "exact".into()
                } else {
                    format!("{} to {}", signed(low), signed(high))
                },
            ),
            None => (Cell::text("-"), change.verdict().to_string()),
        };
        let mean = |reading: &Reading| Cell::mean(kind, reading.estimate());
        let name = Cell { detail: change.new.metric.about.into(), ..Cell::text(&change.new.metric.name) };
        vec![name, mean(&change.old), mean(&change.new), difference, Cell::text(interval)]
    };
    Table::new(["metric", "old", "new", "change", "interval"], changes.into_iter().map(row))
}

/// What counts as a full-scale change of each family of metrics: all of a share, and the largest amount in the
/// family. So a doubling of next to nothing is small.
#[derive(Default)]
pub(crate) struct Scales(HashMap<Cow<'static, str>, f64>);

impl Scales {
    pub(crate) fn include(&mut self, metric: &Metric, mean: Option<f64>) {
        let largest = self.0.entry(metric.family.clone()).or_default();
        *largest = largest.max(mean.unwrap_or(0.0).abs());
    }

    pub(crate) fn size(&self, metric: &Metric, difference: f64) -> f64 {
        let scale = match metric.kind {
            MetricKind::Share => 1.0,
            MetricKind::Margin => 2.0,
            MetricKind::Amount => self.0[&metric.family] * if metric.signed { 2.0 } else { 1.0 },
        };
        if scale > 0.0 { (difference.abs() / scale).min(1.0) } else { 0.0 }
    }
}

impl Lab<'_> {
    /// What each of `patches` changes: the real changes first, then by size. All the intervals share
    /// the plan's risk, so more metrics bring no more false alarms.
    pub(crate) fn changes(
        &self,
        old: &Arc<RuleSet>,
        patches: &[Arc<RuleSet>],
        plan: &Plan,
    ) -> Result<Vec<Vec<Change>>, Diagnostic> {
        let sampled = |side: StudyRef| plan.focus.count(side.study()) * usize::from(!side.study().exact);
        let comparisons: usize = patches.iter().flat_map(|rules| plan.focus.sides(rules)).map(sampled).sum();
        self.changes_at(old, patches, plan, plan.alpha / comparisons.max(1) as f64)
    }

    /// As [`Self::changes`], where each interval misses with probability `alpha`.
    pub(crate) fn changes_at(
        &self,
        old: &Arc<RuleSet>,
        patches: &[Arc<RuleSet>],
        plan: &Plan,
        alpha: f64,
    ) -> Result<Vec<Vec<Change>>, Diagnostic> {
        // Sampled studies are played side by side. Exact ones need no pairing, and played apart, a study that the
        // patches share is played once.
        let mut jobs = Vec::new();
        let mut owners = Vec::new();
        let old_sides: Vec<StudyRef> = plan.focus.sides(old).collect();
        for (owner, rules) in patches.iter().enumerate() {
            let mut unpaired_old: Vec<&StudyRef> = old_sides.iter().collect();
            for side in plan.focus.sides(rules) {
                let is_partner = |old: &&StudyRef| {
                    old.study().name == side.study().name && !old.study().exact && !side.study().exact
                };
                let baseline = unpaired_old.iter().position(is_partner).map(|place| unpaired_old.remove(place).clone());
                jobs.push(Job { baseline, ..plan.job(side) });
                owners.push((owner, true));
            }
            owners.extend(unpaired_old.iter().map(|_| (owner, false)));
            jobs.extend(unpaired_old.into_iter().map(|side| plan.job(side.clone())));
        }
        let excess = |job: &Job, played: &JobResult| {
            let of = |change: Change| plan.excess_width(&change.new, change.difference);
            paired_changes(job, played, plan, alpha).into_iter().map(of).fold(0.0, f64::max)
        };
        let results = self.play_until_narrow(&jobs, excess)?;

        let changes_of = |patch: usize| {
            let own = owners.iter().zip(jobs.iter().zip(&results)).filter(|((owner, _), _)| *owner == patch);
            rank(join(own.map(|(&(_, is_new), (job, played))| (is_new, job, played)), plan, alpha))
        };
        Ok((0..patches.len()).map(changes_of).collect())
    }
}

fn paired_changes(job: &Job, played: &JobResult, plan: &Plan, alpha: f64) -> Vec<Change> {
    let (Some(baseline), Some((old_tally, pairs))) = (&job.baseline, &played.baseline) else { return Vec::new() };
    let old: Vec<Reading> = readings(baseline.study(), old_tally).collect();
    let is_untouched = job.side.plays_as(baseline);
    let change = |((new, partner), paired): ((Reading, Option<usize>), &Paired)| {
        let old = old[partner.filter(|_| plan.focus.has(job.side.study(), &new.metric.name))?].clone();
        let difference = match is_untouched && paired.differing == 0 {
            true => new.mean().map(|_| Estimate::exact(0.0)),
            false => paired_difference(&old, &new, paired, alpha),
        };
        Some(Change { old, new, difference, size: 0.0, paired: Some(*paired), job: Some(job.clone()) })
    };
    readings(job.side.study(), &played.tally).zip(job.side.partners(baseline)).zip(pairs).filter_map(change).collect()
}

/// The changes in one patch's results, each marked with whether it is of the new rules.
fn join<'a>(results: impl Iterator<Item = (bool, &'a Job, &'a JobResult)>, plan: &Plan, alpha: f64) -> Vec<Change> {
    let (mut changes, mut old_readings, mut new_readings) = (Vec::new(), Vec::new(), Vec::new());
    for (is_new, job, played) in results {
        changes.extend(paired_changes(job, played, plan, alpha));
        let readings = plan.focus.readings(&job.side, &played.tally).map(|reading| (reading, job));
        if is_new { &mut new_readings } else { &mut old_readings }.extend(readings);
        if let (Some(baseline), Some((tally, _))) = (&job.baseline, &played.baseline) {
            old_readings.extend(plan.focus.readings(baseline, tally).map(|reading| (reading, job)));
        }
    }
    let indices = |readings: &[(Reading, &Job)]| -> HashMap<String, usize> {
        readings.iter().enumerate().map(|(place, (reading, _))| (reading.metric.name.clone(), place)).collect()
    };
    let (old_places, new_places) = (indices(&old_readings), indices(&new_readings));
    let absent = |reading: &Reading| Reading { sums: Default::default(), ..reading.clone() };
    let one_sided = |old, new| Change { old, new, difference: None, size: 0.0, paired: None, job: None };
    for (new, new_job) in &new_readings {
        match old_places.get(&new.metric.name).map(|&place| &old_readings[place]) {
            Some((_, old_job)) if std::ptr::eq(*old_job, *new_job) => {}
            Some((old, old_job)) => {
                let job = Job { baseline: Some(old_job.side.clone()), ..(*new_job).clone() };
                let job = Some(job).filter(|job| old.exact && new.exact && job.battles == old_job.battles);
                changes.push(Change {
                    difference: unpaired_difference(old, new, alpha),
                    job,
                    ..one_sided(old.clone(), new.clone())
                });
            }
            None => changes.push(one_sided(absent(new), new.clone())),
        }
    }
    let vanished = old_readings.iter().filter(|(old, _)| !new_places.contains_key(&old.metric.name));
    changes.extend(vanished.map(|(old, _)| one_sided(old.clone(), absent(old))));
    changes.retain(|change| change.old.mean().or(change.new.mean()).is_some());
    changes
}

fn rank(mut changes: Vec<Change>) -> Vec<Change> {
    let mut scales = Scales::default();
    for reading in changes.iter().flat_map(|change| [&change.old, &change.new]) {
        scales.include(&reading.metric, reading.mean());
    }
    for change in &mut changes {
        change.size = scales.size(&change.new.metric, change.amount());
    }
    // Of a duel's two mirrored metrics, the winner's comes first.
    changes.order_by(|a, b| {
        (b.is_real().cmp(&a.is_real())).then(b.size.total_cmp(&a.size)).then(b.amount().total_cmp(&a.amount()))
    });
    changes
}

/// The first `most` changes that say something new, and the rest. What one side of a contest gains, the other loses.
pub(crate) fn headline<'a>(changes: &[&'a Change], most: usize) -> (Vec<&'a Change>, Vec<&'a Change>) {
    let (mut shown, mut rest) = (Vec::<&Change>::new(), Vec::new());
    for &change in changes {
        let is_told = |told: &&Change| {
            (told.amount() + change.amount()).abs() < 1e-9 && told.new.metric.mirrors(&change.new.metric)
        };
        if shown.len() == most || shown.iter().any(is_told) { rest.push(change) } else { shown.push(change) }
    }
    (shown, rest)
}

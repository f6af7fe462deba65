//! What does this number do?

mod all;
mod breakpoints;
mod findings;
mod judge;
mod report;

use std::collections::HashMap;

pub use all::sweep_all;
use sandtable_core::document::Parameter;
use sandtable_core::experiment::{Estimate, ExperimentOptions, Metric};
use sandtable_core::report::thousands;
use sandtable_core::tally::Sums;
use sandtable_core::{Diagnostic, Document};
use serde_json::Value;

use self::breakpoints::Breakpoint;
use self::judge::Judge;
use crate::answer::Answer;
use crate::axis::{Axis, Point, indices};
use crate::job::RuleSet;
use crate::measure::{Focus, Plan, Sampling};
use crate::patch::recast_study;
use crate::request::Vary;
use crate::results::{self, Metrics, SweepPoint, SweepResult};
use crate::runner::Lab;
use crate::statistics::Reading;

const MOST_POINTS: u128 = 100_000;
/// Points times metrics. It bounds the memory of the result.
const MOST_FIGURES: usize = 500_000;
/// How many points are played at once.
const WAVE: usize = 64;
/// How many points are checked for having other units in their battles than the first has.
const CASTS_CHECKED: usize = 16;

/// Every metric at every point of a grid.
struct Grid {
    axes: Vec<(Parameter, Vec<Value>)>,
    series: Vec<Series>,
    /// How many points were played, which is all of them unless the run was interrupted.
    played: usize,
    /// The size of the largest sample.
    battles: u64,
    /// No varied field changes who fights or where they start.
    same_battles: bool,
}

struct Series {
    metric: Metric,
    exact: bool,
    /// One for each point.
    estimates: Vec<Option<Estimate>>,
    /// What each estimate was made from.
    samples: Vec<Sample>,
}

/// A [`Reading`] without the metric's names, which all points share.
#[derive(Clone, Copy, Default)]
struct Sample {
    sums: Sums,
    battles: u64,
    exact: bool,
    scale: u64,
    event: u64,
}

impl Series {
    fn reading(&self, point: usize) -> Reading {
        let Sample { sums, battles, exact, scale, event } = self.samples[point];
        Reading { metric: Metric { scale, event, ..self.metric.clone() }, sums, battles, exact }
    }

    fn record(&mut self, point: usize, reading: &Reading) {
        let Reading { metric: Metric { scale, event, .. }, sums, battles, exact } = *reading;
        self.estimates[point] = reading.estimate();
        self.samples[point] = Sample { sums, battles, exact, scale, event };
        self.exact &= exact;
    }
}

impl Grid {
    fn lengths(&self) -> Vec<usize> {
        self.axes.iter().map(|(_, values)| values.len()).collect()
    }

    fn result(&self, breakpoints: &[Breakpoint]) -> SweepResult {
        let point = |number: usize| {
            let metrics = self.series.iter().map(|series| (series.metric.name.clone(), series.estimates[number]));
            SweepPoint { set: self.point(number).values(), metrics: Metrics(metrics.collect()) }
        };
        let breakpoint = |breakpoint: &Breakpoint| {
            let [from, to] = breakpoint.points.map(|number| self.point(number).values());
            let [before, after] = breakpoint.means();
            let (metric, field) = (breakpoint.series.metric.name.clone(), self.axes[breakpoint.axis].0.name.clone());
            results::Breakpoint { metric, field, from, to, before, after }
        };
        SweepResult {
            points: (0..self.played).map(point).collect(),
            breakpoints: breakpoints.iter().map(breakpoint).collect(),
            effects: Vec::new(),
        }
    }

    fn point(&self, number: usize) -> Point<'_> {
        let indices = indices(number, &self.lengths());
        Point(
            self.axes
                .iter()
                .zip(indices)
                .map(|((parameter, values), place)| (parameter, values[place].clone()))
                .collect(),
        )
    }
}

/// `metrics` are names, or the starts of names. If it is empty, all but the slow ones are measured.
pub fn sweep(
    lab: &Lab,
    document: &Document,
    vary: &[Vary],
    metrics: &[String],
    options: &ExperimentOptions,
    sampling: Sampling,
) -> Result<Answer<SweepResult>, Diagnostic> {
    let axes = Axis::all(vary, document, 1)?;
    let count = axes.iter().fold(1u128, |count, axis| count.saturating_mul(axis.count()));
    if count > MOST_POINTS {
        let count = u64::try_from(count).map_or_else(|_| "more than 10^19".into(), thousands);
        let cause = format!("a sweep of {count} points is over the limit of {} points", thousands(MOST_POINTS as u64));
        return Err(Diagnostic::new(cause).advise("take larger steps, as in 20..60:5, or let `tune` search the ranges"));
    }
    let count = count as usize;
    let axes =
        axes.into_iter().map(|axis| axis.values().map(|values| (axis.parameter, values))).collect::<Result<_, _>>()?;
    let mut grid = Grid { axes, series: Vec::new(), played: 0, battles: 0, same_battles: true };
    let rules_at = |grid: &Grid, number| grid.point(number).rules(document, options);
    let (first, last) = (rules_at(&grid, 0)?, rules_at(&grid, count - 1)?);
    let focus = Focus::new(metrics, &[&first, &last])?;
    refuse_too_many_figures(count, &focus, &last)?;
    // A point that makes no game is better found now than an hour in.
    for number in (0..count).take_while(|_| !lab.progress().is_stopped()) {
        let rules = rules_at(&grid, number)?;
        if grid.same_battles && (count - 1 - number).is_multiple_of(count.div_ceil(CASTS_CHECKED)) {
            grid.same_battles = recast_study([&first, &rules], &focus, sampling.seed).is_none();
        }
    }

    let (mut series_of, mut refusals) = (HashMap::new(), Vec::new());
    while grid.played < count && !lab.progress().is_stopped() {
        let wave = grid.played..count.min(grid.played + WAVE);
        lab.progress().forecast(wave.end, count);
        let rule_sets = wave.clone().map(|number| rules_at(&grid, number)).collect::<Result<Vec<_>, _>>()?;
        grid.played = wave.end;
        for (number, readings) in wave.zip(lab.measure(&rule_sets, &Plan::new(&focus, sampling))?) {
            for reading in readings {
                let place = *series_of.entry(reading.metric.name.clone()).or_insert(grid.series.len());
                if place == grid.series.len() {
                    grid.series.push(Series {
                        metric: reading.metric.clone(),
                        exact: true,
                        estimates: vec![None; count],
                        samples: vec![Default::default(); count],
                    });
                }
                grid.series[place].record(number, &reading);
                grid.battles = grid.battles.max(if reading.exact { 0 } else { reading.battles });
            }
        }
        refusals.extend(rule_sets.iter().filter_map(|rules| rules.accepted().err()));
    }
    if refusals.len() == count {
        return Err(refusals.swap_remove(0));
    }
    let judge = Judge { lab, grid: &grid, rules_at: &|number| rules_at(&grid, number), sampling };
    let breakpoints = breakpoints::find(&grid, &judge, !lab.progress().is_stopped())?;
    let findings = findings::find(&grid, &judge, &breakpoints, !metrics.is_empty())?;
    let result = grid.result(&breakpoints);
    let report = report::report(&grid, &breakpoints, &result, findings, !metrics.is_empty());
    Ok(Answer::new(lab, result, report, document, sampling))
}

fn refuse_too_many_figures(points: usize, focus: &Focus, rules: &RuleSet) -> Result<(), Diagnostic> {
    let metrics: usize = rules.studies().iter().map(|study| focus.count(study)).sum();
    if points * metrics <= MOST_FIGURES {
        return Ok(());
    }
    let [points, metrics, limit] = [points, metrics, MOST_FIGURES].map(|count| thousands(count as u64));
    let cause = format!("a sweep of {points} points with {metrics} metrics is over the limit of {limit} figures");
    Err(Diagnostic::new(cause).advise("take larger steps, or choose fewer metrics").see("metric"))
}

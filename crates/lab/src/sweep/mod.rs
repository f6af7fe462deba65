//! What does this number do?

mod all;
mod breakpoints;
mod report;

use std::collections::HashMap;

pub use all::sweep_all;
use sandtable_core::document::Parameter;
use sandtable_core::experiment::{Estimate, ExperimentOptions, Metric};
use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, Document};
use serde_json::Value;

use crate::answer::Answer;
use crate::axis::{Axis, Point, places};
use crate::job::RuleSet;
use crate::measure::{Focus, Plan, Sampling};
use crate::runner::Lab;

const MOST_POINTS: u128 = 100_000;
/// Points times metrics. It bounds the memory of the result.
const MOST_FIGURES: usize = 500_000;
/// How many points are played at once.
const WAVE: usize = 64;

/// Every metric at every point of a grid.
struct Grid {
    axes: Vec<(Parameter, Vec<Value>)>,
    series: Vec<Series>,
    /// How many points were played. It is all of them, but for an interruption.
    played: usize,
    /// The size of the largest sample.
    battles: u64,
}

struct Series {
    metric: Metric,
    exact: bool,
    /// One for each point.
    estimates: Vec<Option<Estimate>>,
}

impl Grid {
    fn lengths(&self) -> Vec<usize> {
        self.axes.iter().map(|(_, values)| values.len()).collect()
    }

    fn point(&self, number: usize) -> Point<'_> {
        let places = places(number, &self.lengths());
        Point(
            self.axes
                .iter()
                .zip(places)
                .map(|((parameter, values), place)| (parameter, values[place].clone()))
                .collect(),
        )
    }
}

/// `vary` holds each `FIELD=RANGE`. `metrics` are names, or starts of names; none stands for all but the slow ones.
pub fn sweep(
    lab: &Lab,
    document: &Document,
    vary: &[String],
    metrics: &[String],
    options: &ExperimentOptions,
    sampling: Sampling,
) -> Result<Answer, Diagnostic> {
    let axes = Axis::parse_all(vary, document, 1)?;
    let count = axes.iter().fold(1u128, |count, axis| count.saturating_mul(axis.count()));
    if count > MOST_POINTS {
        let count = u64::try_from(count).map_or_else(|_| "more than 10^19".into(), thousands);
        let cause = format!("a sweep of {count} points is over the limit of {} points", thousands(MOST_POINTS as u64));
        return Err(Diagnostic::new(cause).advise("take larger steps, as in 20..60:5, or let `tune` search the ranges"));
    }
    let count = count as usize;
    let axes =
        axes.into_iter().map(|axis| axis.values().map(|values| (axis.parameter, values))).collect::<Result<_, _>>()?;
    let mut grid = Grid { axes, series: Vec::new(), played: 0, battles: 0 };
    let rules_at = |grid: &Grid, number| grid.point(number).rules(document, options);
    let (first, last) = (rules_at(&grid, 0)?, rules_at(&grid, count - 1)?);
    let focus = Focus::new(metrics, &[&first, &last])?;
    refuse_too_many_figures(count, &focus, &last)?;
    // A point that makes no game is better found now than an hour in.
    (0..count).take_while(|_| !lab.progress().is_stopped()).try_for_each(|number| rules_at(&grid, number).map(drop))?;

    let mut series_of = HashMap::new();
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
                    });
                }
                grid.series[place].estimates[number] = reading.estimate();
                grid.series[place].exact &= reading.exact;
                grid.battles = grid.battles.max(if reading.exact { 0 } else { reading.battles });
            }
        }
    }
    let breakpoints = breakpoints::find(&grid, !lab.progress().is_stopped());
    Ok(Answer::new(lab, report::report(&grid, &breakpoints, !metrics.is_empty()), document, sampling))
}

fn refuse_too_many_figures(points: usize, focus: &Focus, rules: &RuleSet) -> Result<(), Diagnostic> {
    let metrics: usize = rules.studies().iter().map(|study| focus.count(study)).sum();
    if points * metrics <= MOST_FIGURES {
        return Ok(());
    }
    let [points, metrics, limit] = [points, metrics, MOST_FIGURES].map(|count| thousands(count as u64));
    let cause = format!("a sweep of {points} points with {metrics} metrics is over the limit of {limit} figures");
    Err(Diagnostic::new(cause).advise("choose metrics with --metric, or take larger steps"))
}

//! What a sweep found, in sentences.

use sandtable_core::Diagnostic;
use sandtable_core::experiment::Estimate;
use sandtable_core::report::{LeftOut, counted, format_value};

use super::breakpoints::Breakpoint;
use super::judge::{Judge, Step};
use super::report::{format_means, headline, movers, others, step};
use super::{Grid, Series};
use crate::change::format_difference;

/// How many ranges, and how many breakpoints, get a sentence.
const TOLD: usize = 3;

/// `chosen` says that the user named the metrics.
pub(super) fn find(
    grid: &Grid,
    judge: &Judge,
    breakpoints: &[Breakpoint],
    chosen: bool,
) -> Result<Vec<String>, Diagnostic> {
    let movers = movers(grid, chosen);
    // A share of wins is better told by its breakpoints, if it has any.
    let mut first = headline(&movers, chosen, &mut LeftOut::default());
    first.retain(|series| series.metric.steer_by.is_none());
    let mut findings = ranges(grid, judge, &first)?;
    if findings.is_empty() && breakpoints.is_empty() {
        // To say that nothing moves takes a look at every metric.
        let is_untried = |series: &&Series| !first.iter().any(|tried| std::ptr::eq(*tried, *series));
        findings = ranges(grid, judge, &Vec::from_iter(movers.iter().copied().filter(is_untried)))?;
    }
    findings.extend(jumps(grid, breakpoints));
    // After an interruption close points were not judged, so nothing is known to be absent.
    if judge.lab.progress().is_stopped() {
        return Ok(findings);
    }

    if findings.is_empty() {
        let points = counted(grid.played as u64, "point");
        findings.push(match grid.battles {
            _ if movers.iter().any(|series| widest_step(series).is_some()) => {
                format!("Over {points}, no metric moves by more than noise.")
            }
            0 => format!("Over {points}, no metric moves at all."),
            battles => format!("Over {points}, there was no difference in {}.", counted(battles, "battle")),
        });
    } else if breakpoints.is_empty() {
        findings.push("There is no breakpoint, which is a step at which a result jumps suddenly.".into());
    }
    Ok(findings)
}

/// The points with a metric's lowest mean and its highest, the earlier first, unless all its means are equal.
fn widest_step(series: &Series) -> Option<Step<'_>> {
    let [(lowest, _), (highest, _)] = series.extremes().filter(|[low, high]| low.1 < high.1)?;
    Some((series, [lowest.min(highest), lowest.max(highest)]))
}

/// A sentence for each of the first few metrics whose lowest and highest means differ by more than noise.
fn ranges(grid: &Grid, judge: &Judge, series: &[&Series]) -> Result<Vec<String>, Diagnostic> {
    let steps = Vec::from_iter(series.iter().filter_map(|series| widest_step(series)));
    let verdicts = judge.are_real(&steps, grid.played * grid.played.saturating_sub(1) / 2)?;
    let describe = |(series, points): Step| {
        let (name, kind) = (&series.metric.name, series.metric.kind);
        let [Some(Estimate { mean: before, .. }), Some(Estimate { mean: after, .. })] =
            points.map(|point| series.estimates[point])
        else {
            return None;
        };
        let [from, to] = points.map(|point| grid.point(point).describe());
        Some(match [before, after].map(|mean| format_value(kind, mean)) {
            [old, new] if old == new => {
                format!("{name} moves by {} between {from} and {to}.", format_difference(kind, after - before))
            }
            [old, new] => format!("{name} runs from {old} at {from} to {new} at {to}."),
        })
    };
    let real = steps.into_iter().zip(verdicts).filter(|&(_, is_real)| is_real);
    Ok(real.filter_map(|(step, _)| describe(step)).take(TOLD).collect())
}

/// A sentence for the largest breakpoint of each of the first few steps.
fn jumps(grid: &Grid, breakpoints: &[Breakpoint]) -> Vec<String> {
    let (mut findings, mut told) = (Vec::new(), Vec::new());
    for breakpoint in breakpoints {
        let (field, step) = step(grid, breakpoint);
        if told.len() < TOLD && !told.contains(&(field, step.clone())) {
            let [before, after] = format_means(breakpoint);
            let others = Some(others(grid, breakpoint)).filter(|others| !others.is_empty());
            let others = others.map_or_else(String::new, |others| format!(", with {others}"));
            let metric = &breakpoint.series.metric.name;
            findings.push(format!("Breakpoint: from {field}={step}{others}, {metric} jumps from {before} to {after}."));
            told.push((field, step));
        }
    }
    findings
}

//! Where one step of a field changes a match-up.

use sandtable_core::experiment::{Estimate, MetricKind};
use sandtable_core::{Diagnostic, Sort};
use serde_json::Value;

use super::judge::Judge;
use super::{Grid, Series};
use crate::statistics::takes_the_lead;

/// A step is a jump if it is this many times as steep as the usual step of its curve, and at least [`SMALLEST_JUMP`].
const STEEPNESS: f64 = 4.0;
const SMALLEST_JUMP: f64 = 0.03;

pub(super) struct Breakpoint<'a> {
    pub series: &'a Series,
    pub axis: usize,
    /// The numbers of two neighbouring points. If the field is a number, the lower value comes first.
    pub points: [usize; 2],
}

impl Breakpoint<'_> {
    pub(super) fn means(&self) -> [Option<f64>; 2] {
        self.points.map(|point| self.series.estimates[point].map(|estimate| estimate.mean))
    }

    /// The change of the mean. A side with no value, where the contest is not fought, counts as an even 50%.
    pub(super) fn rise(&self) -> f64 {
        let [before, after] = self.means().map(|mean| mean.unwrap_or(0.5));
        after - before
    }
}

/// The breakpoints of all shares, the largest first. In a grid that is not `whole`, a gap may be unplayed.
pub(super) fn find<'a>(grid: &'a Grid, judge: &Judge, whole: bool) -> Result<Vec<Breakpoint<'a>>, Diagnostic> {
    let lengths = grid.lengths();
    let count: usize = lengths.iter().product();
    let (mut found, mut jumps, mut pairs) = (Vec::new(), Vec::new(), 0);
    for (axis, (_, values)) in grid.axes.iter().enumerate() {
        let (neighbours, stride) = (neighbours(values), lengths[axis + 1..].iter().product::<usize>());
        for start in (0..count).filter(|start| (start / stride).is_multiple_of(values.len())) {
            pairs += neighbours.len();
            let steps = || neighbours.iter().map(|&(places, gap)| (places.map(|place| start + place * stride), gap));
            for series in grid.series.iter().filter(|series| series.metric.kind == MetricKind::Share) {
                let ends = |points: [usize; 2]| points.map(|point| series.estimates[point]);
                let slope = |(points, gap): ([usize; 2], f64)| {
                    let [before, after] = ends(points);
                    Some((after?.mean - before?.mean).abs() / gap)
                };
                let usual_slope = median(steps().filter_map(slope).collect());
                for (points, gap) in steps() {
                    let breakpoint = Breakpoint { series, axis, points };
                    match ends(points) {
                        [Some(before), Some(after)] if is_jump(series, before, after, usual_slope * gap) => {
                            jumps.push(breakpoint)
                        }
                        [Some(_), None] | [None, Some(_)] if whole && series.exact => found.push(breakpoint),
                        _ => {}
                    }
                }
            }
        }
    }
    let verdicts = judge.are_real(&Vec::from_iter(jumps.iter().map(|jump| (jump.series, jump.points))), pairs)?;
    found.splice(0..0, jumps.into_iter().zip(verdicts).filter_map(|(jump, is_real)| is_real.then_some(jump)));
    found.order_by(|a, b| b.rise().abs().total_cmp(&a.rise().abs()).then(b.rise().total_cmp(&a.rise())));
    Ok(found)
}

/// The places of each two neighbouring values, with the gap between them. Numbers are neighbours by their size,
/// whatever order they were given in. Other values are a gap of 1 from the next one given.
fn neighbours(values: &[Value]) -> Vec<([usize; 2], f64)> {
    let numbers = values.iter().map(Value::as_f64).collect::<Option<Vec<f64>>>();
    let numbers = numbers.unwrap_or_else(|| (0..values.len()).map(|place| place as f64).collect());
    let mut places = Vec::from_iter(0..values.len());
    places.order_by(|&a, &b| numbers[a].total_cmp(&numbers[b]));
    places.dedup_by_key(|place| numbers[*place]);
    places.windows(2).map(|pair| ([pair[0], pair[1]], numbers[pair[1]] - numbers[pair[0]])).collect()
}

/// Whether a step is large enough for a breakpoint, should it be more than noise.
fn is_jump(series: &Series, before: Estimate, after: Estimate, usual: f64) -> bool {
    let step = (after.mean - before.mean).abs();
    let is_contest = series.exact || series.metric.steer_by.is_some();
    let changes_winner = is_contest && (takes_the_lead(before, after) || takes_the_lead(after, before));
    changes_winner || step >= 0.5 || step >= SMALLEST_JUMP.max(STEEPNESS * usual)
}

fn median(mut steps: Vec<f64>) -> f64 {
    steps.order_by(f64::total_cmp);
    steps.get(steps.len() / 2).copied().unwrap_or(0.0)
}

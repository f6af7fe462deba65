//! Where one step of a field changes a match-up.

use sandtable_core::Sort;
use sandtable_core::experiment::{Estimate, MetricKind};

use super::{Grid, Series};
use crate::statistics::{ALPHA, normal_quantile};

/// A step is a jump if it is this many times the usual step of its curve, and at least [`SMALLEST_JUMP`].
const STEEPNESS: f64 = 4.0;
const SMALLEST_JUMP: f64 = 0.03;

pub(super) struct Breakpoint<'a> {
    pub series: &'a Series,
    pub axis: usize,
    /// The numbers of two neighbouring points.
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
pub(super) fn find(grid: &Grid, whole: bool) -> Vec<Breakpoint<'_>> {
    let shares = || grid.series.iter().filter(|series| series.metric.kind == MetricKind::Share);
    let lengths = grid.lengths();
    let count: usize = lengths.iter().product();
    let comparisons = shares().filter(|series| !series.exact).count() * count * lengths.len();
    // This widens 95% intervals to ones that all hold at once.
    let widening = normal_quantile(ALPHA / comparisons.max(1) as f64) / normal_quantile(ALPHA);

    let mut found = Vec::new();
    for (axis, &length) in lengths.iter().enumerate() {
        let stride: usize = lengths[axis + 1..].iter().product();
        for start in (0..count).filter(|start| (start / stride).is_multiple_of(length)) {
            let steps = || (1..length).map(|place| [start + (place - 1) * stride, start + place * stride]);
            for series in shares() {
                let ends = |points: [usize; 2]| points.map(|point| series.estimates[point]);
                let usual = median(steps().map(ends).filter_map(|[a, b]| Some((b?.mean - a?.mean).abs())).collect());
                let breaks = |&points: &[usize; 2]| match ends(points) {
                    [Some(before), Some(after)] => is_jump(series, before, after, usual, widening),
                    [before, after] => whole && series.exact && before.or(after).is_some(),
                };
                found.extend(steps().filter(breaks).map(|points| Breakpoint { series, axis, points }));
            }
        }
    }
    found.order_by(|a, b| b.rise().abs().total_cmp(&a.rise().abs()).then(b.rise().total_cmp(&a.rise())));
    found
}

fn is_jump(series: &Series, before: Estimate, after: Estimate, usual: f64, widening: f64) -> bool {
    let step = (after.mean - before.mean).abs();
    let [a, b] = [before, after].map(|estimate| (estimate.high - estimate.low) / 2.0);
    let is_real = step > widening * (a * a + b * b).sqrt();
    let is_contest = series.exact || series.metric.steer_by.is_some();
    let changes_winner = is_contest && (before.mean > 0.5) != (after.mean > 0.5);
    is_real && (changes_winner || step >= 0.5 || step >= SMALLEST_JUMP.max(STEEPNESS * usual))
}

fn median(mut steps: Vec<f64>) -> f64 {
    steps.order_by(f64::total_cmp);
    steps.get(steps.len() / 2).copied().unwrap_or(0.0)
}

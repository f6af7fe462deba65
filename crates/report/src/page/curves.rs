//! Curves as SVG paths in a box of 100 by 100, which the page stretches. Labels are HTML, so they never stretch.

use sandtable_core::experiment::{Estimate, MetricKind};
use sandtable_core::report::{Cell, Curves};

use super::views::{Tick, percent, ticks};
use crate::axis::{Axis, plain};

/// With more points than this, their dots would hide the curve.
const MOST_DOTS: usize = 45;

pub(super) struct Plot<'a> {
    pub(super) x_label: &'a str,
    pub(super) x_ticks: Vec<Tick>,
    pub(super) y_ticks: Vec<Tick>,
    pub(super) series: Vec<Series<'a>>,
    pub(super) flags: Vec<Flag<'a>>,
    /// For the table of numbers: each x, its position along the axis, and the estimate of each series.
    pub(super) rows: Vec<(String, String, Vec<String>)>,
}

pub(super) struct Series<'a> {
    pub(super) name: &'a str,
    /// Its index among the series sorted by name, so that a kind keeps its colour and dashes from plot to plot.
    pub(super) style: usize,
    pub(super) line: String,
    pub(super) band: String,
    pub(super) dots: String,
}

/// All the flags at one x.
pub(super) struct Flag<'a> {
    pub(super) x: String,
    pub(super) place: String,
    pub(super) texts: Vec<&'a str>,
}

impl<'a> Plot<'a> {
    pub(super) fn new(curves: &'a Curves) -> Self {
        let estimates = curves.series.iter().flat_map(|(_, points)| points).flatten();
        let x_axis = Axis::spanning(curves.xs.iter().copied());
        let y_axis = Axis::spanning(estimates.flat_map(|estimate| [estimate.low, estimate.high])).rounded();
        let series = |(name, points): &'a (String, Vec<Option<Estimate>>)| {
            let points: Vec<_> = curves.xs.iter().zip(points).map(|(&x, point)| Some((x, (*point)?))).collect();
            let style = curves.series.iter().filter(|(other, _)| other < name).count();
            Series::new(name, style, &points, |x, y| {
                format!("{},{}", percent(x_axis.place(x)), percent(1.0 - y_axis.place(y)))
            })
        };
        let row = |(index, &x): (usize, &f64)| {
            let estimates = curves.series.iter().map(|(_, points)| points.get(index).copied().flatten());
            (
                plain(x),
                percent(x_axis.place(x)),
                estimates.map(|point| Cell::interval(curves.kind, point).text).collect(),
            )
        };
        let mut flags: Vec<&(f64, String)> = curves.flags.iter().collect();
        flags.sort_by(|a, b| a.0.total_cmp(&b.0));
        let flag = |here: &[&'a (f64, String)]| Flag {
            x: plain(here[0].0),
            place: percent(x_axis.place(here[0].0)),
            texts: here.iter().map(|flag| flag.1.as_str()).collect(),
        };
        let x_ticks = match curves.xs.len() {
            ..=7 => curves.xs.iter().map(|&x| (percent(x_axis.place(x)), plain(x))).collect(),
            _ => ticks(x_axis, MetricKind::Amount),
        };
        Self {
            x_label: &curves.x_label,
            x_ticks,
            y_ticks: ticks(y_axis, curves.kind),
            series: curves.series.iter().map(series).collect(),
            flags: flags.chunk_by(|a, b| a.0 == b.0).map(flag).collect(),
            rows: curves.xs.iter().enumerate().map(row).collect(),
        }
    }
}

impl<'a> Series<'a> {
    /// The curve breaks where nothing was measured.
    fn new(name: &'a str, style: usize, points: &[Option<(f64, Estimate)>], at: impl Fn(f64, f64) -> String) -> Self {
        let mut series = Self { name, style, line: String::new(), band: String::new(), dots: String::new() };
        for run in points.split(Option::is_none).filter(|run| !run.is_empty()) {
            let along =
                |y: fn(&Estimate) -> f64| run.iter().flatten().map(|(x, point)| at(*x, y(point))).collect::<Vec<_>>();
            let means = along(|point| point.mean);
            series.line += &format!("M{}", means.join(" "));
            if run.iter().flatten().any(|(_, point)| point.low < point.high) {
                let mut outline = along(|point| point.high);
                outline.extend(along(|point| point.low).into_iter().rev());
                series.band += &format!("M{}Z", outline.join(" "));
            }
            if points.len() <= MOST_DOTS || run.len() == 1 {
                series.dots.extend(means.iter().map(|mean| format!("M{mean}h0")));
            }
        }
        series
    }
}

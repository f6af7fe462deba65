//! A sweep as sentences, tables, curves and heat maps.

use sandtable_core::Sort;
use sandtable_core::experiment::MetricKind;
use sandtable_core::report::{
    Body, Cell, Curves, Keep, LeftOut, Report, Section, Shade, Table, format_value, listed, thousands,
};
use serde_json::{Value, json};

use super::breakpoints::Breakpoint;
use super::{Grid, Series};
use crate::answer::figures;
use crate::axis::indices;
use crate::change::Scales;
use crate::request::as_typed;
use crate::results::SweepResult;

/// What a terminal shows at most.
const COLUMNS: usize = 5;
const ROWS: usize = 64;
const ACROSS: usize = 24;
const BREAKPOINTS: usize = 12;
/// What a page shows at most.
const CURVES: usize = 8;
const CHARTS: usize = 12;
const PAGE_ROWS: usize = 500;
const REST: &str = "The JSON and the CSV have them all.";

/// `chosen` says that the user named the metrics.
pub(super) fn report(
    grid: &Grid,
    breakpoints: &[Breakpoint],
    result: &SweepResult,
    findings: Vec<String>,
    chosen: bool,
) -> Report {
    let fields: Vec<&str> = grid.axes.iter().map(|(parameter, _)| parameter.name.as_str()).collect();
    let movers = movers(grid, chosen);
    let mut left_out = LeftOut::default();
    let headline = headline(&movers, chosen, &mut left_out);

    let shows_all = headline.len() == grid.series.len();

    let mut sections = Vec::new();
    match grid.axes.len() {
        _ if headline.is_empty() => {}
        2 if grid.lengths().iter().all(|&length| length > 1) => {
            sections.extend(heat_maps(grid, &headline, breakpoints, chosen))
        }
        _ => sections.push(points_table(grid, &headline, breakpoints, chosen || shows_all)),
    }
    // The note says that only the metrics that move most are shown, unless the user named them.
    if chosen {
        sections = left_out.under_last(sections);
    }
    sections.extend(breakpoint_tables(grid, breakpoints));
    if grid.axes.len() == 1 {
        sections.splice(0..0, curves(grid, &movers, breakpoints));
    }

    Report {
        title: format!("Sweep of {}", listed(&fields)),
        findings,
        sections,
        json: json!({"points": result.points, "breakpoints": result.breakpoints}),
        sheet: sheet(grid),
    }
}

/// The movers that a terminal shows.
pub(super) fn headline<'a>(movers: &[&'a Series], chosen: bool, left_out: &mut LeftOut) -> Vec<&'a Series> {
    let mut headline = movers.to_vec();
    if !chosen {
        // Keep one metric of each family, so that duels do not fill every column.
        headline = (0..movers.len())
            .filter(|&place| movers[..place].iter().all(|earlier| earlier.metric.family != movers[place].metric.family))
            .map(|place| movers[place])
            .collect();
    }
    left_out.cut(headline, Keep::First(if chosen { CURVES } else { COLUMNS }), "metrics", REST)
}

impl Series {
    /// The points with the lowest mean and the highest, and those means.
    pub(super) fn extremes(&self) -> Option<[(usize, f64); 2]> {
        let means =
            || self.estimates.iter().enumerate().filter_map(|(point, estimate)| Some((point, (*estimate)?.mean)));
        Some([means().min_by(|a, b| a.1.total_cmp(&b.1))?, means().min_by(|a, b| b.1.total_cmp(&a.1))?])
    }

    fn cell(&self, point: usize, extremes: Option<[(usize, f64); 2]>, breakpoints: &[Breakpoint]) -> Cell {
        let (kind, estimate) = (self.metric.kind, self.estimates[point]);
        let shade = estimate.zip(extremes).map(|(estimate, [(_, low), (_, high)])| match kind {
            MetricKind::Margin => Shade::Balance(estimate.mean),
            _ => Shade::Amount(if high > low { (estimate.mean - low) / (high - low) } else { 0.0 }),
        });
        let is_marked = is_marked(breakpoints, self, point);
        Cell { shade, is_marked, detail: Cell::interval(kind, estimate).text, ..Cell::mean(kind, estimate) }
    }
}

/// The series that move, those about a varied kind first, and then those that move most.
pub(super) fn movers(grid: &Grid, keep_all: bool) -> Vec<&Series> {
    let mut scales = Scales::default();
    for series in &grid.series {
        series.extremes().into_iter().flatten().for_each(|(_, mean)| scales.include(&series.metric, Some(mean)));
    }
    let is_varied = |series: &Series| {
        let mut kinds = grid.axes.iter().filter_map(|(parameter, _)| Some(parameter.name.rsplit_once('.')?.0));
        kinds.any(|kind| series.metric.subject.as_deref() == Some(kind))
    };
    let size = |series: &Series| {
        series.extremes().map_or(0.0, |[(_, low), (_, high)]| scales.size(&series.metric, high - low))
    };
    let mut movers: Vec<_> = grid.series.iter().map(|series| (series, is_varied(series), size(series))).collect();
    movers.retain(|&(_, _, size)| keep_all || size > 0.0);
    movers.order_by(|a, b| b.1.cmp(&a.1).then(b.2.total_cmp(&a.2)));
    movers.into_iter().map(|(series, ..)| series).collect()
}

/// The field that a breakpoint lies on, and `84 to 85`.
pub(super) fn step<'a>(grid: &'a Grid, breakpoint: &Breakpoint) -> (&'a str, String) {
    let (parameter, values) = &grid.axes[breakpoint.axis];
    let [from, to] = breakpoint.points.map(|point| as_typed(&values[indices(point, &grid.lengths())[breakpoint.axis]]));
    (&parameter.name, format!("{from} to {to}"))
}

/// The other fields' values at a breakpoint.
pub(super) fn others(grid: &Grid, breakpoint: &Breakpoint) -> String {
    let mut point = grid.point(breakpoint.points[0]);
    point.0.remove(breakpoint.axis);
    point.describe()
}

pub(super) fn format_means(breakpoint: &Breakpoint) -> [String; 2] {
    breakpoint
        .means()
        .map(|mean| mean.map_or_else(|| "no contest".into(), |mean| format_value(MetricKind::Share, mean)))
}

fn note(grid: &Grid, chosen: bool) -> String {
    let sample = match grid.battles {
        0 => "Every figure is exact.".into(),
        battles if grid.same_battles => {
            format!("Each value was tried on the same battles, up to {} for each metric.", thousands(battles))
        }
        battles => format!(
            "The values change who fights or where they start, so each has its own battles, up to {} for each metric.",
            thousands(battles)
        ),
    };
    if chosen {
        sample
    } else {
        format!("{sample} These are the metrics that move most. The JSON and the CSV have them all.")
    }
}

/// Whether a point is one side of a breakpoint of this series.
fn is_marked(breakpoints: &[Breakpoint], series: &Series, point: usize) -> bool {
    breakpoints.iter().any(|breakpoint| std::ptr::eq(breakpoint.series, series) && breakpoint.points.contains(&point))
}

/// The points on either side of each breakpoint.
fn sides<'a>(breakpoints: impl IntoIterator<Item = &'a Breakpoint<'a>>) -> Vec<usize> {
    breakpoints.into_iter().flat_map(|breakpoint| breakpoint.points).collect()
}

fn points_table(grid: &Grid, headline: &[&Series], breakpoints: &[Breakpoint], chosen: bool) -> Section {
    let fields = grid.axes.iter().map(|(parameter, _)| parameter.name.clone());
    let columns = fields.chain(headline.iter().map(|series| series.metric.name.clone())).collect();
    let extremes: Vec<_> = headline.iter().map(|series| series.extremes()).collect();
    let row = |point: usize| {
        let values = grid.point(point).0.into_iter().map(|(_, value)| value_cell(&value));
        let cells = headline.iter().zip(&extremes).map(|(series, &extremes)| series.cell(point, extremes, breakpoints));
        values.chain(cells).collect()
    };
    let mut left_out = LeftOut::default();
    let points = left_out.cut(0..grid.played, Keep::Spread(ROWS, &sides(breakpoints)), "points", REST);
    let table = Table { columns, rows: points.into_iter().map(row).collect() };
    Section::new("Points", note(grid, chosen), Body::Table(table)).leaving_out(left_out)
}

fn value_cell(value: &Value) -> Cell {
    Cell { number: value.as_f64(), ..Cell::text(as_typed(value)) }
}

fn heat_maps(grid: &Grid, headline: &[&Series], breakpoints: &[Breakpoint], chosen: bool) -> Vec<Section> {
    // The longer axis runs down.
    let lengths = grid.lengths();
    let (down, across) = if lengths[0] >= lengths[1] { (0, 1) } else { (1, 0) };
    let strides = [lengths[1], 1];
    let mut left_out = LeftOut::default();
    let [rows, columns] = [(down, ROWS), (across, ACROSS)].map(|(axis, most)| {
        let pinned = Vec::from_iter(sides(breakpoints).into_iter().map(|point| indices(point, &lengths)[axis]));
        let what = format!("values of {}", grid.axes[axis].0.name);
        left_out.cut(0..lengths[axis], Keep::Spread(most, &pinned), &what, REST)
    });
    let ((down_setting, down_values), (across_setting, across_values)) = (&grid.axes[down], &grid.axes[across]);
    let map = |(rank, series): (usize, &&Series)| {
        let extremes = series.extremes();
        let row = |&row: &usize| {
            let points = columns.iter().map(|column| row * strides[down] + column * strides[across]);
            let cells = points.map(|point| series.cell(point, extremes, breakpoints));
            std::iter::once(value_cell(&down_values[row])).chain(cells).collect()
        };
        let headings = columns.iter().map(|&column| as_typed(&across_values[column]));
        let columns = std::iter::once(down_setting.name.clone()).chain(headings).collect();
        let title = format!("{}, with {} across", series.metric.name, across_setting.name);
        let note = if rank == 0 { note(grid, chosen) } else { String::new() };
        let body = Body::Table(Table { columns, rows: rows.iter().map(row).collect() });
        Section { page_only: rank >= 2 && !chosen, ..Section::new(title, note, body).leaving_out(left_out.clone()) }
    };
    headline.iter().enumerate().map(map).collect()
}

/// A chart for each family.
fn curves(grid: &Grid, movers: &[&Series], breakpoints: &[Breakpoint]) -> Vec<Section> {
    let (parameter, values) = &grid.axes[0];
    let Some(all_xs) = values.iter().map(Value::as_f64).collect::<Option<Vec<f64>>>() else { return Vec::new() };
    let mut families: Vec<Vec<&Series>> = Vec::new();
    for series in movers {
        let is_kin = |kin: &&mut Vec<&Series>| {
            kin[0].metric.family == series.metric.family && kin[0].metric.kind == series.metric.kind
        };
        match families.iter_mut().find(is_kin) {
            Some(kin) => kin.push(series),
            None => families.push(vec![series]),
        }
    }
    let chart = |mut kin: Vec<&Series>| {
        let is_of = |breakpoint: &Breakpoint, series: &Series| std::ptr::eq(breakpoint.series, series);
        let mut left_out = LeftOut::default();
        kin.order_by_key(|series| !breakpoints.iter().any(|breakpoint| is_of(breakpoint, series)));
        let kin = left_out.cut(kin, Keep::First(CURVES), "curves", REST);
        let own = Vec::from_iter(breakpoints.iter().filter(|it| kin.iter().any(|series| is_of(it, series))));
        let pinned = sides(own.iter().copied());
        let mut points = left_out.cut(0..grid.played, Keep::Spread(PAGE_ROWS, &pinned), "points", REST);
        points.order_by(|&a, &b| all_xs[a].total_cmp(&all_xs[b]));
        let flag = |breakpoint: &Breakpoint| {
            let ((_, step), [before, after]) = (step(grid, breakpoint), format_means(breakpoint));
            let text = format!("{step}: {} goes from {before} to {after}", breakpoint.series.metric.name);
            (all_xs[breakpoint.points[1]], text)
        };
        let flags = left_out.cut(own, Keep::First(CURVES), "breakpoints", "The JSON has them all.");
        let curve = |series: &&Series| {
            (series.metric.name.clone(), points.iter().map(|&point| series.estimates[point]).collect())
        };
        let (metric, xs) = (&kin[0].metric, points.iter().map(|&point| all_xs[point]).collect());
        let curves = Curves {
            x_label: parameter.name.clone(),
            kind: metric.kind,
            xs,
            series: kin.iter().map(curve).collect(),
            flags: flags.into_iter().map(flag).collect(),
        };
        Section::new(&*metric.family, metric.about, Body::Curves(curves)).leaving_out(left_out).page_only()
    };
    let mut left_out = LeftOut::default();
    let families = left_out.cut(families, Keep::First(CHARTS), "charts", REST);
    left_out.under_last(families.into_iter().map(chart).collect())
}

fn breakpoint_tables(grid: &Grid, breakpoints: &[Breakpoint]) -> Vec<Section> {
    let table = |breakpoints: &[&Breakpoint]| {
        let mut ordered: Vec<&Breakpoint> = breakpoints.to_vec();
        ordered.order_by_key(|breakpoint| (breakpoint.axis, breakpoint.points));
        let row = |breakpoint: &&Breakpoint| {
            let ((field, step), others) = (step(grid, breakpoint), others(grid, breakpoint));
            let place =
                if others.is_empty() { format!("{field}={step}") } else { format!("{field}={step} ({others})") };
            let means = breakpoint.means().into_iter().zip(format_means(breakpoint));
            let means = means.map(|(number, text)| Cell { number, ..Cell::text(text) });
            [Cell::text(place), Cell::text(&breakpoint.series.metric.name)].into_iter().chain(means).collect::<Vec<_>>()
        };
        Body::Table(Table::new(["step", "metric", "before", "after"], ordered.iter().map(row)))
    };
    let (mut largest, mut rest) = (Vec::<&Breakpoint>::new(), Vec::new());
    for breakpoint in breakpoints {
        let is_told = |told: &&Breakpoint| {
            told.points == breakpoint.points && told.series.metric.mirrors(&breakpoint.series.metric)
        };
        if largest.len() == BREAKPOINTS || largest.iter().any(is_told) { &mut rest } else { &mut largest }
            .push(breakpoint);
    }
    let mut note = "One step here changes who wins, or moves a share far more than the other steps do.".to_owned();
    let mut sections = Vec::new();
    if !rest.is_empty() {
        note += &format!(" The JSON has {} more.", rest.len());
        sections.push(Section::new("More breakpoints", "", table(&rest)).page_only());
    }
    if !largest.is_empty() {
        sections.insert(0, Section::new("Breakpoints", note, table(&largest)));
    }
    sections
}

/// A row for each point, so that a spreadsheet can chart it as it is.
fn sheet(grid: &Grid) -> Table {
    let fields = grid.axes.iter().map(|(parameter, _)| parameter.name.clone());
    let metrics =
        grid.series.iter().flat_map(|series| ["", " low", " high"].map(|end| format!("{}{end}", series.metric.name)));
    let row = |point: usize| {
        let values = grid.point(point).0.into_iter().map(|(_, value)| value_cell(&value));
        values.chain(grid.series.iter().flat_map(|series| figures(series.estimates[point]))).collect()
    };
    Table { columns: fields.chain(metrics).collect(), rows: (0..grid.played).map(row).collect() }
}

//! Bars, curves and maps in characters.

use sandtable_core::experiment::{Estimate, MetricKind};
use sandtable_core::report::{BoardMap, Cell, Curves, Keep, LeftOut, format_value, thousands};

use super::grid::{Entry, GUTTER, Grid};
use super::{Style, Writer};
use crate::axis::{Axis, plain};

const LONGEST_BAR: usize = 40;
const SHORTEST_BAR: usize = 6;

impl Writer {
    pub(super) fn intervals(&mut self, kind: MetricKind, rows: &[(String, Option<Estimate>)]) {
        let row = |(label, estimate): &(String, Option<Estimate>)| {
            let mut row = vec![Entry::text(label, Style::Plain), Entry::of(&Cell::mean(kind, *estimate))];
            let range = estimate.filter(|estimate| estimate.low < estimate.high);
            row.extend(range.map(|Estimate { low, high, .. }| {
                Entry::text(&format!("({} to {})", format_value(kind, low), format_value(kind, high)), Style::Dim)
            }));
            row
        };
        let axis = Axis::for_bars(kind, rows);
        self.with_bars(rows.iter().map(row).collect(), axis, rows.iter().map(|row| row.1));
    }

    pub(super) fn histogram(&mut self, bins: &[(String, u64)]) {
        let row = |(label, count): &(String, u64)| {
            vec![Entry::text(label, Style::Plain), Entry::of(&Cell::number(*count as f64, thousands(*count)))]
        };
        let counts = bins.iter().map(|bin| bin.1 as f64);
        let axis = Axis::spanning(counts.clone().chain([0.0, 1.0]));
        let bars = counts.map(|mean| Some(Estimate { mean, low: mean, high: mean }));
        self.with_bars(bins.iter().map(row).collect(), axis, bars);
    }

    /// Draws the rows, with a bar after each if there is room.
    fn with_bars(&mut self, rows: Vec<Vec<Entry>>, axis: Axis, bars: impl Iterator<Item = Option<Estimate>>) {
        let mut grid = Grid { headings: Vec::new(), rows };
        let length = self.width.saturating_sub(grid.width() + GUTTER).min(LONGEST_BAR);
        let columns = grid.rows.iter().map(Vec::len).max().unwrap_or(0);
        for (row, estimate) in grid.rows.iter_mut().zip(bars).filter(|_| length >= SHORTEST_BAR) {
            row.resize(columns, Entry::default());
            row.extend(estimate.map(|estimate| {
                Entry::text(&bar(axis, estimate, length), if estimate.mean < 0.0 { Style::Loss } else { Style::Gain })
            }));
        }
        self.grid(&grid);
    }

    /// A table with a row for each x, and the flags under it.
    pub(super) fn curves(&mut self, curves: &Curves) {
        let names = std::iter::once(&curves.x_label).chain(curves.series.iter().map(|(name, _)| name));
        let row = |(index, &x): (usize, &f64)| {
            let means =
                curves.series.iter().map(|(_, points)| Cell::mean(curves.kind, points.get(index).copied().flatten()));
            std::iter::once(Cell::number(x, plain(x))).chain(means).map(|cell| Entry::of(&cell)).collect()
        };
        let headings = names.map(|name| Entry::text(name, Style::Bold)).collect();
        self.grid(&Grid { headings, rows: curves.xs.iter().enumerate().map(row).collect() });
        self.gap();
        for (x, flag) in &curves.flags {
            self.prose(&format!("At {}: {flag}", plain(*x)), "- ", Style::Plain);
        }
    }

    pub(super) fn map(&mut self, map: &BoardMap) {
        const SHADES: [char; 5] = ['.', '░', '▒', '▓', '█'];
        let axis = Axis::spanning(map.values.iter().flatten().copied());
        let shade = |value: f64| SHADES[(axis.place(value) * 4.0).round() as usize];
        let (low, high) = (format_value(map.kind, axis.low), format_value(map.kind, axis.high));
        self.gap();
        self.prose(&format!("{}: . is {low}, █ is {high}", map.title), "", Style::Plain);
        // A board wider than the window shows every second tile, or third, and so on.
        let stride = map.width.div_ceil(self.width).max(1);
        let repeat = if map.width * 2 <= self.width { 2 } else { 1 };
        let mut left_out = LeftOut::default();
        let mut thin =
            |count: usize, what, rest| left_out.cut(0..count, Keep::Spread(count.div_ceil(stride), &[]), what, rest);
        let rows = Vec::from_iter(map.values.chunks(map.width.max(1)));
        let columns = thin(map.width, "columns", "The window is too narrow for more.");
        for row in thin(rows.len(), "rows", "") {
            let tiles = columns.iter().map(|&column| rows[row].get(column).copied().flatten().map_or(' ', shade));
            self.text.extend(tiles.flat_map(|tile| std::iter::repeat_n(tile, repeat)));
            self.end_line();
        }
        self.prose(&left_out.notices().join(" "), "", Style::Dim);
    }
}

/// A bar that is solid from zero up to the confidence interval, and light across the interval.
fn bar(axis: Axis, estimate: Estimate, length: usize) -> String {
    let column = |value: f64| (axis.place(value) * length as f64).round() as usize;
    let (zero, mean) = (column(0.0), column(estimate.mean));
    let is_wide = (axis.place(estimate.high) - axis.place(estimate.low)) * length as f64 >= 0.5;
    let character = |at: usize| match at {
        _ if is_wide && (column(estimate.low)..column(estimate.high)).contains(&at) => '░',
        _ if (zero.min(mean)..zero.max(mean)).contains(&at) => '█',
        _ => ' ',
    };
    (0..length).map(character).collect::<String>().trim_end().to_owned()
}

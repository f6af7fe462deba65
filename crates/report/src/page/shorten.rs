//! Cuts the sections of a large report to the room that a page has for them.

use std::borrow::Cow;

use sandtable_core::report::{Body, Cell, Curves, Keep, LeftOut, Section, Table};

use super::table::is_heat_map;
use super::views::{IsLinked, Part};

/// No list on a page is longer.
const MOST_ITEMS: usize = 2048;
/// No cell takes fewer bytes, so a table with too many cells is cut before it is ever drawn.
const LEAST_CELL_BYTES: usize = 12;
/// What a section may yet add: a line in the contents, not counting its title, and a notice about missing battles.
const SPARE_BYTES: usize = 300;
const REST: &str = "The page has no room for more, but the JSON has every number.";

pub(super) struct Shown<'a> {
    /// It is borrowed if nothing had to be cut.
    pub(super) section: Cow<'a, Section>,
    pub(super) bytes: usize,
}

/// The sections, cut to take about `room` bytes together. Each is offered a share of the room, and what the small
/// ones do not need goes to the large ones.
pub(super) fn sections<'a>(sections: &[&'a Section], mut room: usize, is_linked: IsLinked) -> Vec<Shown<'a>> {
    // A heat map with rows or columns missing loses more than a list does, and the first one is the main result.
    let is_heat = |section: &&Section| matches!(&section.body, Body::Table(table) if is_heat_map(table));
    let main = sections.iter().position(is_heat);
    let weight = |index: usize| if Some(index) == main { 12 } else { 1 + 3 * usize::from(is_heat(&sections[index])) };
    let wanted = Vec::from_iter(sections.iter().map(|whole| section(whole, room, is_linked).bytes));
    let mut order = Vec::from_iter(0..sections.len());
    order.sort_by_key(|&index| wanted[index] / weight(index));
    let mut weights: usize = order.iter().map(|&index| weight(index)).sum();
    let mut shown = Vec::new();
    for index in order {
        let fitted = section(sections[index], room * weight(index) / weights, is_linked);
        (room, weights) = (room.saturating_sub(fitted.bytes), weights - weight(index));
        shown.push((index, fitted));
    }
    shown.sort_by_key(|(index, _)| *index);
    shown.into_iter().map(|(_, fitted)| fitted).collect()
}

/// As much of a section as takes at most `room` bytes. Its title and its note always stay.
pub(super) fn section<'a>(whole: &'a Section, room: usize, is_linked: IsLinked) -> Shown<'a> {
    let (length, width) = extent(&whole.body);
    let mut most = length.min(MOST_ITEMS);
    while most * most.min(width) * LEAST_CELL_BYTES > room {
        most -= 1;
    }
    loop {
        let section = if most < length { Cow::Owned(cut(whole, most)) } else { Cow::Borrowed(whole) };
        let bytes = Part::new(&section, is_linked).to_string().len() + 5 * whole.title.len() + SPARE_BYTES;
        if bytes <= room || most == 0 {
            return Shown { section, bytes };
        }
        // Where rows and columns are both cut, the size goes with the square of their number.
        let share = room as f64 / bytes as f64;
        let estimate = most as f64 * if most <= width { share.sqrt() } else { share };
        most = (estimate as usize).min(most - most.div_ceil(50));
    }
}

/// The length of its longest list, and how many cells each item has.
fn extent(body: &Body) -> (usize, usize) {
    match body {
        Body::Lines(lines) => (lines.len(), 1),
        Body::Table(table) => (table.rows.len().max(table.columns.len().saturating_sub(1)), table.columns.len()),
        Body::Intervals { rows, .. } => (rows.len(), 1),
        Body::Histogram(bins) => (bins.len(), 1),
        Body::Curves(curves) => (curves.xs.len().max(curves.series.len()).max(curves.flags.len()), curves.series.len()),
        Body::Maps(maps) => (maps.len(), 1),
        Body::Cards(cards) => (cards.len(), 1),
    }
}

/// Leaves at most `most` of each thing that a section lists.
fn cut(whole: &Section, most: usize) -> Section {
    let mut cutter = Cutter { most, left_out: whole.left_out.clone() };
    let body = match &whole.body {
        Body::Lines(lines) => Body::Lines(cutter.first(lines, "lines")),
        Body::Table(table) => Body::Table(cutter.table(table)),
        Body::Intervals { kind, rows } => Body::Intervals { kind: *kind, rows: cutter.first(rows, "bars") },
        Body::Histogram(bins) => Body::Histogram(cutter.first(bins, "bars")),
        Body::Curves(curves) => Body::Curves(cutter.curves(curves)),
        Body::Maps(maps) => Body::Maps(cutter.first(maps, "maps")),
        Body::Cards(cards) => Body::Cards(cutter.first(cards, "cards")),
    };
    Section::new(&whole.title, &whole.note, body).leaving_out(cutter.left_out)
}

struct Cutter {
    most: usize,
    left_out: LeftOut,
}

impl Cutter {
    fn first<T: Clone>(&mut self, items: &[T], what: &str) -> Vec<T> {
        self.left_out.cut(items, Keep::First(self.most), what, REST).into_iter().cloned().collect()
    }

    /// The indices to keep of `0..count`: the marked ones, and as many of the first as there is still room for.
    fn marked_first(&mut self, count: usize, is_marked: impl Fn(usize) -> bool, what: &str) -> Vec<usize> {
        let (marked, plain): (Vec<usize>, Vec<usize>) = (0..count).partition(|&index| is_marked(index));
        let chosen = Vec::from_iter(marked.iter().copied().chain(plain).take(self.most));
        let keep = if marked.is_empty() { Keep::First(self.most) } else { Keep::Only(&chosen) };
        self.left_out.cut(0..count, keep, what, REST)
    }

    fn table(&mut self, Table { columns, rows }: &Table) -> Table {
        let is_marked = |row: &[Cell], column: usize| row.get(column).is_some_and(|cell| cell.is_marked);
        let kept_rows = self.marked_first(rows.len(), |row| rows[row].iter().any(|cell| cell.is_marked), "rows");
        // The first column holds the rows' headings, and always stays.
        let has_mark = |column: usize| rows.iter().any(|row| is_marked(row, column + 1));
        let kept_columns = self.marked_first(columns.len().saturating_sub(1), has_mark, "columns");
        let kept = || [0].into_iter().chain(kept_columns.iter().map(|column| column + 1));
        Table::new(
            kept().filter_map(|column| columns.get(column)),
            kept_rows.iter().map(|&row| kept().filter_map(move |column| rows[row].get(column).cloned())),
        )
    }

    fn curves(&mut self, curves: &Curves) -> Curves {
        let flags = self.first(&curves.flags, "breakpoints");
        let flagged = (0..curves.xs.len()).filter(|&point| flags.iter().any(|(x, _)| *x == curves.xs[point]));
        let pinned = Vec::from_iter(flagged.flat_map(|point| [point.saturating_sub(1), point]));
        let points = self.left_out.cut(0..curves.xs.len(), Keep::Spread(self.most, &pinned), "points", REST);
        let mut series = self.first(&curves.series, "curves");
        for (_, estimates) in &mut series {
            *estimates = points.iter().map(|&point| estimates.get(point).copied().flatten()).collect();
        }
        let xs = points.iter().map(|&point| curves.xs[point]).collect();
        Curves { x_label: curves.x_label.clone(), kind: curves.kind, xs, series, flags }
    }
}

//! Aligned columns that fit a width: long text wraps, and a table that is still too wide is split into parts.

use sandtable_core::names::printable;
use sandtable_core::report::{Cell, Shade, Table};
use unicode_width::UnicodeWidthStr;

use super::{Style, Writer, wrap};

pub(super) const GUTTER: usize = 2;
/// A column of text is not wrapped to less than this.
pub(super) const READABLE: usize = 24;

#[derive(Clone, Debug, Default)]
pub(super) struct Entry {
    safe: String,
    style: Style,
    is_number: bool,
}

impl Entry {
    pub(super) fn text(raw: &str, style: Style) -> Self {
        Self { safe: printable(raw).into_owned(), style, is_number: false }
    }

    pub(super) fn of(cell: &Cell) -> Self {
        let style = match cell.shade {
            Some(Shade::Balance(balance)) if balance >= 0.1 => Style::Gain,
            Some(Shade::Balance(balance)) if balance <= -0.1 => Style::Loss,
            Some(Shade::Amount(amount)) if amount >= 0.75 => Style::Bold,
            _ => Style::Plain,
        };
        Self { is_number: cell.number.is_some(), ..Self::text(&cell.text, style) }
    }
}

#[derive(Debug, Default)]
pub(super) struct Grid {
    /// Empty if it has no row of headings.
    pub(super) headings: Vec<Entry>,
    pub(super) rows: Vec<Vec<Entry>>,
}

#[derive(Clone, Copy)]
struct Column {
    index: usize,
    width: usize,
    right_aligned: bool,
}

impl Grid {
    pub(super) fn of(table: &Table) -> Self {
        Self {
            headings: table.columns.iter().map(|column| Entry::text(column, Style::Bold)).collect(),
            rows: table.rows.iter().map(|row| row.iter().map(Entry::of).collect()).collect(),
        }
    }

    /// How wide it is with nothing wrapped.
    pub(super) fn width(&self) -> usize {
        span(&self.columns())
    }

    /// How many of its columns are drawn side by side in this width.
    pub(super) fn columns_within(&self, width: usize) -> usize {
        self.parts(width)[0].len()
    }

    fn entries(&self, index: usize) -> impl Iterator<Item = &Entry> {
        self.rows.iter().filter_map(move |row| row.get(index))
    }

    fn columns(&self) -> Vec<Column> {
        let count = self.rows.iter().map(Vec::len).fold(self.headings.len(), usize::max);
        let column = |index| {
            let widths = self.entries(index).chain(self.headings.get(index)).map(|entry| entry.safe.width());
            let right_aligned = self.entries(index).any(|entry| entry.is_number)
                || (index > 0 && self.entries(index).all(|entry| entry.safe == "-"));
            Column { index, width: widths.max().unwrap_or(0), right_aligned }
        };
        (0..count).map(column).collect()
    }

    /// The least width of a column if its heading and its text are wrapped between words.
    fn tightest(&self, column: Column) -> usize {
        let words = self.headings.get(column.index).into_iter().flat_map(|heading| heading.safe.split(' '));
        let entries = self.entries(column.index).map(|entry| match entry.safe.width() {
            width if entry.is_number => width,
            width => width.min(READABLE),
        });
        words.map(|word| word.width().min(READABLE)).chain(entries).max().unwrap_or(0)
    }

    /// The columns of each part. Every part begins with the column of row headings.
    fn parts(&self, width: usize) -> Vec<Vec<Column>> {
        let mut columns = self.columns();
        let tightest: Vec<usize> = columns.iter().map(|&column| self.tightest(column)).collect();
        let mut excess = span(&columns).saturating_sub(width);
        while let Some(loosest) = columns.iter_mut().max_by_key(|column| column.width - tightest[column.index]) {
            let slack = loosest.width - tightest[loosest.index];
            if excess == 0 || slack == 0 {
                break;
            }
            let cut = slack.div_ceil(4).min(excess);
            loosest.width -= cut;
            excess -= cut;
        }
        if excess == 0 {
            return vec![columns];
        }
        let first = Column { width: columns[0].width.min(width / 2), ..columns[0] };
        let mut parts = vec![vec![first]];
        for &column in &columns[1..] {
            let column = Column { width: column.width.min(width - first.width - GUTTER), ..column };
            match parts.last_mut().filter(|part| span(part) + GUTTER + column.width <= width) {
                Some(part) => part.push(column),
                None => parts.push(vec![first, column]),
            }
        }
        parts
    }
}

fn span(columns: &[Column]) -> usize {
    columns.iter().map(|column| column.width + GUTTER).sum::<usize>().saturating_sub(GUTTER)
}

impl Writer {
    pub(super) fn grid(&mut self, grid: &Grid) {
        for (number, part) in grid.parts(self.width).into_iter().enumerate() {
            if number > 0 {
                self.gap();
            }
            if grid.headings.iter().any(|heading| !heading.safe.is_empty()) {
                self.row(&grid.headings, &part);
            }
            grid.rows.iter().for_each(|row| self.row(row, &part));
        }
    }

    fn row(&mut self, entries: &[Entry], columns: &[Column]) {
        let wrapped = |column: &Column| match entries.get(column.index) {
            Some(entry) => (wrap(&entry.safe, column.width), entry.style),
            None => (Vec::new(), Style::Plain),
        };
        let cells: Vec<(Vec<String>, Style)> = columns.iter().map(wrapped).collect();
        for line in 0..cells.iter().map(|(lines, _)| lines.len()).max().unwrap_or(0) {
            for (column, (lines, style)) in columns.iter().zip(&cells) {
                let text = lines.get(line).map_or("", String::as_str);
                let spare = column.width.saturating_sub(text.width());
                let before = if column.right_aligned { spare } else { 0 };
                self.pad(before);
                self.write(text, *style);
                self.pad(spare - before + GUTTER);
            }
            self.end_line();
        }
    }
}

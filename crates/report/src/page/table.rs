//! A table as its template needs it.

use sandtable_core::experiment::Verdict;
use sandtable_core::names::printable;
use sandtable_core::report::{Cell, Change, Shade, Table};
use unicode_width::UnicodeWidthStr;

use super::markup::{LONGEST_TEXT, heading_html, prose_html};
use super::views::IsLinked;
use crate::recording::pack;

/// About how many characters fit across a page on a laptop.
const PAGE_WIDTH: usize = 110;
/// The room that a column takes beside its text, in characters.
const COLUMN_PADDING: usize = 2;
/// With more cells than this, their details would take most of the page, so they are packed.
const MOST_PLAIN_DETAILS: usize = 400;
/// How many strengths of a colour the style sheet has, beside none.
const SHADES: f64 = 20.0;

pub(super) struct Grid<'a> {
    /// Each heading as HTML, and whether its column holds numbers.
    pub(super) columns: Vec<(String, bool)>,
    pub(super) rows: Vec<Vec<Entry<'a>>>,
    pub(super) is_heat_map: bool,
    /// If level headings would make a heat map too wide: the length of the longest, in characters.
    pub(super) slanted: Option<usize>,
    /// The details of all cells, row by row and one to a line, if the entries do not have them.
    pub(super) packed_details: Option<String>,
    pub(super) has_links: bool,
}

pub(super) struct Entry<'a> {
    pub(super) html: String,
    /// What follows a number in brackets, such as its interval.
    pub(super) aside: Option<&'a str>,
    /// The class and the text of its change from earlier rules.
    pub(super) change: Option<(&'static str, &'a str)>,
    pub(super) detail: &'a str,
    pub(super) class: String,
    pub(super) study: Option<usize>,
}

/// A cell's text, and what follows a number in brackets.
fn split(cell: &Cell) -> (&str, Option<&str>) {
    let bracket = cell.text.find(" (").filter(|_| cell.number.is_some());
    bracket.map_or((&cell.text, None), |at| (&cell.text[..at], Some(&cell.text[at + 1..])))
}

/// A table is drawn as a heat map if all its cells are short, and most of those with a value are shaded.
pub(super) fn is_heat_map(table: &Table) -> bool {
    let cells = || table.rows.iter().flat_map(|row| row.iter().skip(1));
    let values = cells().filter(|cell| !matches!(cell.text.as_str(), "" | "-")).count();
    let shaded = cells().filter(|cell| cell.shade.is_some()).count();
    // Of two kinds' table of pairs, half is the column of their armies' sizes.
    let is_of_pairs = || matches!(headings(table), (rows, columns) if rows.iter().all(|row| columns.contains(row)));
    (2 * shaded > values || shaded > 0 && is_of_pairs()) && cells().all(|cell| split(cell).0.width() <= 12)
}

/// The headings of the rows, and of the columns. To fit a terminal, a table of pairs may head each row with
/// `marine (m)` and its column with `m`. A page has room for the name in both places.
fn headings(table: &Table) -> (Vec<&str>, Vec<&str>) {
    let mut rows = Vec::from_iter(table.rows.iter().map(|row| row.first().map_or("", |cell| &cell.text)));
    let mut columns = Vec::from_iter(table.columns.iter().map(String::as_str));
    let keyed = Option::<Vec<_>>::from_iter(rows.iter().map(|row| row.strip_suffix(')')?.rsplit_once(" (")));
    if let Some(keyed) = keyed.filter(|keyed| keyed.len() > 1) {
        let fits = |&first: &usize| {
            columns[first..].iter().zip(&keyed).all(|(column, (name, key))| [name, key].contains(&column))
        };
        // Columns of other figures may come before those of the pairs.
        if let Some(first) = (1..columns.len().saturating_sub(1)).find(fits) {
            rows = keyed.iter().map(|(name, _)| *name).collect();
            columns[first..].iter_mut().zip(&rows).for_each(|(column, name)| *column = name);
        }
    }
    (rows, columns)
}

impl<'a> Grid<'a> {
    pub(super) fn new(table: &'a Table, is_linked: IsLinked) -> Self {
        let column_cells = |column: usize| table.rows.iter().filter_map(move |row| row.get(column));
        let has_numbers = |column: usize| column > 0 && column_cells(column).any(|cell| cell.number.is_some());
        let (row_names, column_names) = headings(table);
        let columns =
            Vec::from_iter(column_names.iter().enumerate().map(|(at, name)| (heading_html(name), has_numbers(at))));
        let is_heat_map = is_heat_map(table);

        let cells = || table.rows.iter().flatten();
        let is_packed = cells().filter(|cell| !cell.detail.is_empty()).count() > MOST_PLAIN_DETAILS;
        let detail = |cell: &'a Cell| printable(&cell.detail[..cell.detail.floor_char_boundary(LONGEST_TEXT)]);
        let packed_details = is_packed.then(|| pack(Vec::from_iter(cells().map(detail)).join("\n").as_bytes()));

        let entry = |row: usize, column: usize, cell: &'a Cell| {
            let (text, aside) = if column == 0 { (row_names[row], None) } else { split(cell) };
            let is_right_aligned = !is_heat_map && columns.get(column).is_some_and(|(_, has_numbers)| *has_numbers);
            Entry {
                html: if column == 0 || !text.contains('`') { heading_html(text) } else { prose_html(text) },
                aside,
                change: cell.change.as_ref().map(|change| (change_class(change), change.text.as_str())),
                detail: if is_packed { "" } else { &cell.detail },
                class: class(cell, is_right_aligned),
                study: cell.study.filter(|&study| is_linked(study)),
            }
        };
        let row = |(row, cells): (usize, &'a Vec<Cell>)| {
            Vec::from_iter(cells.iter().enumerate().map(|(column, cell)| entry(row, column, cell)))
        };
        let rows = Vec::from_iter(table.rows.iter().enumerate().map(row));
        let has_links = rows.iter().flatten().any(|entry| entry.study.is_some());

        let width = |(column, heading): (usize, &&str)| {
            column_cells(column).map(|cell| split(cell).0.width()).fold(heading.width(), usize::max) + COLUMN_PADDING
        };
        let is_crowded =
            table.columns.len() > 6 && column_names.iter().enumerate().map(width).sum::<usize>() > PAGE_WIDTH;
        let longest = column_names.iter().skip(1).map(|heading| heading.width()).max();
        let slanted = longest.filter(|_| is_heat_map && is_crowded);
        Self { columns, rows, is_heat_map, slanted, packed_details, has_links }
    }
}

fn change_class(change: &Change) -> &'static str {
    match change.verdict {
        Some(Verdict::Above) => "up",
        Some(Verdict::Below) => "down",
        Some(Verdict::TooClose) => "noise",
        Some(Verdict::Equal) | None => "other",
    }
}

/// The names are short because a table can have ten thousand cells.
fn class(cell: &Cell, is_right_aligned: bool) -> String {
    let shade = cell.shade.map(|shade| {
        let (hue, strength) = match shade {
            Shade::Balance(balance) if balance < 0.0 => ("loss", -balance),
            Shade::Balance(balance) => ("gain", balance),
            Shade::Amount(amount) => ("much", amount),
        };
        match (strength.clamp(0.0, 1.0) * SHADES).round() as u8 {
            0 => "v0".to_owned(),
            step => format!("{hue} v{step}"),
        }
    });
    let names = [is_right_aligned.then_some("n"), shade.as_deref(), cell.is_marked.then_some("marked")];
    Vec::from_iter(names.into_iter().flatten()).join(" ")
}

//! Finds the table in a grid: which way it runs, and which row is its header.

use sandtable_core::sheet::{self, Role};

use super::grid::{self, Cell, Grid, Row, filled};
use super::{Notice, about, headings};
use crate::SyntaxError;

/// The header is among this many rows that hold anything.
const HEADER_ROWS: usize = 100;
/// With units across the top, the headings are among this many columns that hold anything.
const HEADER_COLUMNS: usize = 4;

/// A table with a kind in each row, whichever way the sheet has it.
pub(super) struct Table {
    /// Each column's heading, which is empty if it has none.
    pub headings: Vec<String>,
    /// The rows that the headings come from. There are two where some columns are grouped under one heading.
    pub header: Vec<Row>,
    pub rows: Vec<Row>,
    /// The sheet has its kinds across the top, so these rows are its columns.
    pub is_across: bool,
    pub is_list: bool,
    pub short_rows: Vec<(u32, usize)>,
}

impl Table {
    pub(super) fn header_line(&self) -> usize {
        self.header[0][0].place.line as usize
    }
}

/// How much a row looks like a header.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Likeness {
    /// How many different usual headings it has.
    pub count: usize,
    pub has_hit_points: bool,
}

pub(super) fn likeness(row: &[Cell]) -> Likeness {
    /// This many `vs` columns already show that a table is a damage chart, so further ones are not counted.
    const ENOUGH_VERSUS: usize = 4;
    if !could_be_header(row) {
        return Likeness::default();
    }
    let (mut roles, mut versus) = (Vec::new(), 0);
    for cell in filled(row).filter(|cell| !cell.is_numeric()).take(256) {
        let text = cell.text();
        let heading = text[..text.floor_char_boundary(100)].trim_start_matches('#');
        match sheet::role(heading) {
            Some((role, _)) if !roles.contains(&role) => roles.push(role),
            Some(_) => {}
            None => versus += usize::from(sheet::is_versus(&sheet::stat_name(heading))),
        }
    }
    Likeness { count: roles.len() + versus.min(ENOUGH_VERSUS), has_hit_points: roles.contains(&Role::HitPoints) }
}

/// Whether a row has several cells and is mostly words. A few headings may be numbers, such as those of levels.
fn could_be_header(row: &[Cell]) -> bool {
    let (cells, numbers) = (filled(row).count(), filled(row).filter(|cell| cell.is_numeric()).count());
    cells >= 2 && 2 * numbers < cells
}

fn best_likeness(rows: &[Row]) -> Likeness {
    rows.iter().take(HEADER_ROWS).map(|row| likeness(row)).max().unwrap_or_default()
}

/// How much the best row, and the best column, look like a header.
fn both_ways(grid: &Grid) -> [Likeness; 2] {
    let top: Vec<&Row> = grid.rows.iter().take(HEADER_ROWS).collect();
    [best_likeness(&grid.rows), best_likeness(&grid::transposed(&top, HEADER_COLUMNS))]
}

/// How much the best row or column looks like a header. The delimiter and the tab are chosen by this.
pub(super) fn usual_headings(grid: &Grid) -> Likeness {
    let [down, across] = both_ways(grid);
    down.max(across)
}

pub(super) fn table(grid: Grid, notices: &mut Vec<Notice>) -> Result<Table, SyntaxError> {
    let [down, across] = both_ways(&grid);
    // A few units may well be called Hero or Healing, so the first column must be far more like a header.
    let is_across = !grid.is_list && across.count >= 2 && across.count > down.count && !down.has_hit_points;
    let Grid { mut rows, is_list, short_rows, .. } = grid;
    let Some(first_line) = rows.first().map(|row| row[0].place.line as usize) else {
        return Err(SyntaxError::new(1, "the sheet is empty", "give it a row of headings, and a row for each unit"));
    };
    if is_across {
        rows = turned(&rows, notices);
    }
    let Some(found) = (if is_list { Some(0) } else { find_header(&rows) }) else {
        let advice = "start the table with a row such as Unit,HP,Attack,Cost";
        return Err(SyntaxError::new(first_line, "no row holds the headings of a table of units", advice).or_a_map());
    };
    let span = if is_list { 0..1 } else { header_rows(&rows, found) };
    let body = rows.split_off(span.end);
    let header = rows.split_off(span.start);
    let titles = rows.iter().filter(|row| !is_remark(row)).filter_map(|row| filled(row).next());
    let what = ["skipped what stands before the headings", "skipped {} lines of text before the headings"];
    notices.extend(about(what, &Vec::from_iter(titles.map(Cell::mention))).map(Notice::Note));
    Ok(Table { headings: headings::of(&header), header, rows: body, is_across, is_list, short_rows })
}

/// Transposes a sheet that has its units across the top. Its titles and section names are dropped, since they would
/// become empty columns.
fn turned(rows: &[Row], notices: &mut Vec<Notice>) -> Vec<Row> {
    let is_title = |row: &&Row| filled(row).count() == 1;
    let is_table = |row: &&Row| !is_title(row) && !is_remark(row);
    let titles = rows.iter().filter(|row| is_title(row) && !is_remark(row)).flat_map(|row| filled(row));
    let what = ["skipped a row with one filled cell", "skipped {} rows with one filled cell"];
    notices.extend(about(what, &Vec::from_iter(titles.map(Cell::mention))).map(Notice::Note));
    grid::transposed(&Vec::from_iter(rows.iter().filter(is_table)), usize::MAX)
}

/// Whether a row starts with `#`, other than in an error or a number such as `#12`.
pub(super) fn is_remark(row: &[Cell]) -> bool {
    filled(row).next().is_some_and(|first| match &first.content {
        grid::Content::Text(text) => text.strip_prefix('#').is_some_and(|rest| rest.parse::<u32>().is_err()),
        _ => false,
    })
}

/// The first row that has nearly as many usual headings as the best one. If no row has any, as in another language,
/// it is the first row of words that is about as wide as the table.
fn find_header(rows: &[Row]) -> Option<usize> {
    let top = &rows[..rows.len().min(HEADER_ROWS)];
    let best = best_likeness(top).count;
    let widest = top.iter().map(|row| filled(row).count()).max()?;
    let is_header = |row: &Row| match best {
        0 | 1 => could_be_header(row) && 2 * filled(row).count() > widest,
        _ => 2 * likeness(row).count > best,
    };
    // A row that starts with `#` may be old headings that were commented out, or the real header.
    let first_fit = top.iter().position(|row| is_header(row) && !is_remark(row));
    let first_remark = top.iter().position(is_header);
    let has_data_between = |(remark, fit): (usize, usize)| top[remark..fit].iter().any(|row| !could_be_header(row));
    let first = if first_remark.zip(first_fit).is_some_and(has_data_between) { first_remark } else { first_fit };
    first.or(first_remark).or_else(|| top.iter().position(|row| best > 0 && likeness(row).count == best))
}

/// The one or two rows of the header. A second row names the columns of a group, as `Food` and `Gold` do under `Cost`.
fn header_rows(rows: &[Row], found: usize) -> std::ops::Range<usize> {
    let header = &rows[found];
    let is_words = |row: &Row| filled(row).count() >= 2 && !filled(row).any(Cell::is_numeric) && !is_remark(row);
    let fills_a_gap = |row: &Row| header.iter().zip(row).any(|(own, other)| !own.is_filled() && other.is_filled());
    let leaves_first_open = |row: &Row| header.iter().position(Cell::is_filled).is_some_and(|at| !row[at].is_filled());
    if rows.get(found + 1).is_some_and(|below| is_words(below) && fills_a_gap(below) && leaves_first_open(below)) {
        return found..found + 2;
    }
    let has_data = |column: usize| rows[found + 1..].iter().any(|row| row[column].is_filled());
    let names_a_gap =
        |row: &Row| (0..row.len()).any(|at| !header[at].is_filled() && row[at].is_filled() && has_data(at));
    match found.checked_sub(1).filter(|&above| is_words(&rows[above]) && names_a_gap(&rows[above])) {
        Some(above) => above..found + 1,
        None => found..found + 1,
    }
}

//! Reads the rows of a table as kinds, with a notice for each row, column and cell that is left out.

use std::collections::HashSet;

use sandtable_core::report::thousands;
use sandtable_core::sheet::stat_name;
use sandtable_core::{limits, names, path};
use serde_json::{Map, Value};

use super::grid::{Cell, Content, Place, Row, filled, letters};
use super::layout::{self, Table};
use super::{KindPlaces, Notice, about, headings, number};
use crate::SyntaxError;
use crate::cell::{self, Locale};
use crate::sheet::{SUMMARIES, may_start_with_hash};

/// Room for a `vs` column for each of the most kinds, and as many others.
const MOST_STATS: usize = 2 * limits::ROSTER_KINDS;

pub(super) struct Kinds {
    pub kinds: Map<String, Value>,
    pub stats: Vec<String>,
    pub places: Vec<KindPlaces>,
    pub locale: Locale,
    /// The cells that can be read in two ways. `kinds` has one of those readings.
    pub faults: Vec<SyntaxError>,
}

pub(super) fn read(table: &Table, delimiter: Option<u8>, notices: &mut Vec<Notice>) -> Result<Kinds, SyntaxError> {
    let (name_column, rows) = kind_rows(table, notices)?;
    let columns = stat_columns(table, name_column, &rows, notices)?;
    let names = kind_names(&rows, name_column, notices);
    let mut headings: Vec<String> = columns.iter().map(|&column| table.headings[column].clone()).collect();
    headings::mark_versus(&mut headings, &names, notices);
    headings::set_apart(&mut headings, notices);
    note_short_rows(table, &rows, columns.last().map_or(0, |last| last + 1), notices);

    let cells = rows.iter().flat_map(|row| columns.iter().map(|&column| &row[column]));
    warn_of_cells(cells.clone(), notices);
    let locale = number::locale(cells.clone(), delimiter);
    warn_of_points(cells, locale, notices);
    let (mut kinds, mut places, mut faults) = (Map::new(), Vec::new(), Vec::new());
    for (name, row) in names.into_iter().zip(rows) {
        let mut stats = Map::new();
        for (heading, cell) in headings.iter().zip(columns.iter().map(|&column| &row[column])) {
            match number::value(&cell.content, locale) {
                Ok(value) => _ = stats.insert(heading.clone(), value),
                Err(diagnostic) => {
                    let diagnostic = diagnostic.at(path!["kinds", &names::fold(&name), &stat_name(heading)]);
                    faults.push(SyntaxError::on_line(cell.place.line as usize, diagnostic));
                    stats.insert(
                        heading.clone(),
                        number::value(&cell.content, Locale::Decimal('.')).unwrap_or_default(),
                    );
                }
            }
        }
        let cells = columns.iter().map(|&column| row[column].place).collect();
        places.push(KindPlaces { folded_name: names::fold(&name), name: row[name_column].place, cells });
        kinds.insert(name, stats.into());
    }
    let stats = headings.iter().map(|heading| stat_name(heading)).collect();
    Ok(Kinds { kinds, stats, places, locale, faults })
}

/// Why a row is not read as a kind.
#[derive(Clone, Copy, PartialEq)]
enum Skip {
    Section,
    HeaderAgain,
    Summary,
    Nameless,
    Prose,
}

impl Skip {
    const ALL: [Self; 5] = [Self::Section, Self::HeaderAgain, Self::Summary, Self::Nameless, Self::Prose];

    fn notice(self, row: &str, rows: &[String]) -> Option<Notice> {
        let (why, notice): (_, fn(String) -> Notice) = match self {
            Self::Section => ("with one filled cell", Notice::Note),
            Self::HeaderAgain => ("with the headings again", Notice::Note),
            Self::Summary => ("of totals or averages", Notice::Note),
            Self::Nameless => ("with no name", Notice::Warning),
            Self::Prose => ("with no number", Notice::Warning),
        };
        about([&format!("skipped a {row} {why}"), &format!("skipped {{}} {row}s {why}")], rows).map(notice)
    }
}

/// The column of names, and the rows that are kinds.
fn kind_rows<'a>(table: &'a Table, notices: &mut Vec<Notice>) -> Result<(usize, Vec<&'a Row>), SyntaxError> {
    let is_remark = |row: &Row| !table.is_list && layout::is_remark(row);
    let mut rows: Vec<&Row> = table.rows.iter().filter(|row| !is_remark(row) || hash_may_be_data(table, row)).collect();
    if let Some(end) = rows.iter().position(|row| starts_another_table(table, row)) {
        let start = filled(rows[end]).next().map(Cell::mention).unwrap_or_default();
        notices.push(Notice::Warning(format!(
            "a table with other headings starts at {start}, and is not read; give both tables the same columns"
        )));
        rows.truncate(end);
    }
    let is_full = |row: &&Row| filled(row).nth(1).is_some() && !repeats_header(table, row);
    let sample: Vec<&Row> = rows.iter().copied().filter(is_full).take(limits::ROSTER_KINDS).collect();
    let empty =
        SyntaxError::new(table.header_line(), "the sheet has no unit below its headings", "add a row for each unit");
    if sample.is_empty() {
        return Err(empty);
    }
    let Some(name_column) = headings::name_column(&table.headings, &sample) else {
        let advice = "add a column headed Unit or Name";
        return Err(SyntaxError::new(table.header_line(), "no column holds the units' names", advice).or_a_map());
    };

    let like_column = table.headings.iter().position(|heading| names::same(heading, "like"));
    let has_stats = |row: &Row| {
        let has_digit = |cell: &Cell| cell.text().contains(|c: char| c.is_ascii_digit());
        let is_stat = |(at, cell): (usize, &Cell)| {
            at != name_column && (has_digit(cell) || matches!(cell.content, Content::Error(_) | Content::Formula))
        };
        row.iter().enumerate().any(is_stat) || like_column.is_some_and(|column| row[column].is_filled())
    };
    let expects_stats = !table.is_list && 2 * sample.iter().filter(|row| has_stats(row)).count() > sample.len();
    let (mut kinds, mut skipped) = (Vec::new(), Vec::new());
    let name_of = |row: &Row| names::fold(&row[name_column].words());
    let live: HashSet<String> = rows.iter().filter(|row| !is_remark(row)).map(|row| name_of(row)).collect();
    let is_valid = |row: &Row| {
        let has_number = row.iter().any(Cell::is_numeric) || like_column.is_some_and(|column| row[column].is_filled());
        has_number && reason_to_skip(table, row, name_column).is_none() && !live.contains(&name_of(row))
    };
    rows.retain(|row| !is_remark(row) || is_valid(row));
    let hashes = rows.iter().filter(|row| is_remark(row)).map(|row| row[name_column].mention());
    let what = [
        "a row starts with #, but is a whole unit, so it is read and not taken for a comment",
        "{} rows start with #, but are whole units, so they are read and not taken for comments",
    ];
    notices.extend(about(what, &Vec::from_iter(hashes)).map(Notice::Warning));
    for row in rows {
        match reason_to_skip(table, row, name_column).or((expects_stats && !has_stats(row)).then_some(Skip::Prose)) {
            Some(reason) => skipped.push((reason, row)),
            None => kinds.push(row),
        }
    }
    for reason in Skip::ALL {
        let rows = skipped.iter().filter(|(own, _)| *own == reason).filter_map(|(_, row)| filled(row).next());
        let noun = if table.is_across { "column" } else { "row" };
        notices.extend(reason.notice(noun, &Vec::from_iter(rows.map(Cell::mention))));
    }
    if let Some(over) = kinds.get(limits::ROSTER_KINDS) {
        let [count, limit] = [kinds.len(), limits::ROSTER_KINDS].map(|number| thousands(number as u64));
        let cause = format!("the sheet has {count} kinds, which is over the limit of {limit} kinds");
        return Err(SyntaxError::new(over[name_column].place.line as usize, cause, "split it into several sheets"));
    }
    if kinds.is_empty() { Err(empty) } else { Ok((name_column, kinds)) }
}

/// Whether a row's first cell, which starts with `#`, is in a column where that can be its value.
fn hash_may_be_data(table: &Table, row: &Row) -> bool {
    row.iter().position(Cell::is_filled).is_some_and(|at| may_start_with_hash(&table.headings[at], &row[at].text()))
}

fn reason_to_skip(table: &Table, row: &Row, name_column: usize) -> Option<Skip> {
    let name = &row[name_column];
    let is_nameless = name.text().is_empty() || matches!(name.content, Content::Error(_));
    let label = if is_nameless { filled(row).next().unwrap_or(name) } else { name };
    if table.is_list {
        is_nameless.then_some(Skip::Nameless)
    } else if filled(row).nth(1).is_none() {
        Some(Skip::Section)
    } else if repeats_header(table, row) {
        Some(Skip::HeaderAgain)
    } else if is_summary(&label.words()) {
        Some(Skip::Summary)
    } else {
        is_nameless.then_some(Skip::Nameless)
    }
}

fn is_summary(name: &str) -> bool {
    const MORE: [&str; 8] = ["avg", "averages", "mean", "median", "gesamt", "mittelwert", "moyenne", "평균"];
    let name = stat_name(name.trim_end_matches(':'));
    SUMMARIES.contains(&name.as_str()) || MORE.contains(&name.as_str()) || name.ends_with("_total")
}

/// Whether a row repeats the header. Its first cell may differ, since a section often has its name there.
fn repeats_header(table: &Table, row: &Row) -> bool {
    table.header.iter().any(|header| {
        let first = header.iter().position(Cell::is_filled).unwrap_or(0);
        let mut rest = header.iter().zip(row).skip(first + 1).filter(|(heading, _)| heading.is_filled()).peekable();
        rest.peek().is_some() && rest.all(|(heading, cell)| names::same(&heading.text(), &cell.text()))
    })
}

/// Whether a row is the header of a second table, whose rows would be misread under the first table's headings.
fn starts_another_table(table: &Table, row: &Row) -> bool {
    let has_digit = |cell: &Cell| cell.text().starts_with(|c: char| c.is_ascii_digit());
    !table.is_list && !filled(row).any(has_digit) && layout::likeness(row).count >= 2 && !repeats_header(table, row)
}

fn stat_columns(
    table: &Table,
    name: usize,
    rows: &[&Row],
    notices: &mut Vec<Notice>,
) -> Result<Vec<usize>, SyntaxError> {
    let (mut columns, mut unnamed, mut remarks) = (Vec::new(), Vec::new(), Vec::new());
    for (column, heading) in table.headings.iter().enumerate().filter(|&(column, _)| column != name) {
        let mut cells = rows.iter().map(|row| &row[column]).filter(|cell| cell.is_filled());
        if heading.starts_with('#') {
            remarks.push(format!("`{}`", names::clipped(heading)));
        } else if !stat_name(heading).is_empty() {
            columns.push(column);
        } else if let Some(cell) = cells.next() {
            unnamed.push(format!("`{}` in {}", names::clipped(&cell.words()), address(cell.place)));
        }
    }
    let what = ["skipped a column whose heading starts with #", "skipped {} columns whose headings start with #"];
    notices.extend(about(what, &remarks).map(Notice::Note));
    let noun = if table.is_across { "row" } else { "column" };
    let [one, several] = [format!("a {noun}"), format!("{{}} {noun}s")].map(|what| {
        format!("skipped {what} with no heading (if a cell with a comma spilled over, put quotes round it), from")
    });
    notices.extend(about([&one, &several], &unnamed).map(Notice::Warning));
    if columns.len() > MOST_STATS {
        let cause = format!("the sheet is over the limit of {} stats", thousands(MOST_STATS as u64));
        return Err(SyntaxError::new(table.header_line(), cause, "remove some columns"));
    }
    Ok(columns)
}

/// A cell as a spreadsheet names it, such as `C4`.
fn address(place: Place) -> String {
    format!("{}{}", letters(place.column), place.line)
}

fn kind_names(rows: &[&Row], column: usize, notices: &mut Vec<Notice>) -> Vec<String> {
    let mut names: Vec<String> = rows.iter().map(|row| row[column].words()).collect();
    headings::number_repeats(&mut names, names::fold, str::to_owned);
    let renamed = rows.iter().map(|row| &row[column]).zip(&names).filter(|(cell, name)| cell.words() != **name);
    let renamed = renamed.map(|(cell, name)| format!("{} is {}", cell.mention(), names::clipped(&names::fold(name))));
    let what = ["a name is repeated, so it is numbered", "{} names are repeated, so they are numbered"];
    notices.extend(about(what, &Vec::from_iter(renamed)).map(Notice::Warning));
    names
}

/// A row may be short because it lacks a cell in its middle, and then the rest are under the wrong headings.
fn note_short_rows(table: &Table, rows: &[&Row], width: usize, notices: &mut Vec<Notice>) {
    let is_short = |row: &&&Row| {
        let found = table.short_rows.binary_search_by_key(&row[0].place.line, |&(line, _)| line);
        !table.is_across && found.is_ok_and(|index| table.short_rows[index].1 < width)
    };
    let short = rows.iter().filter(is_short).filter_map(|row| filled(row).next());
    let what = [
        "a row has fewer cells than there are headings, so its last stats are empty",
        "{} rows have fewer cells than there are headings, so their last stats are empty",
    ];
    notices.extend(about(what, &Vec::from_iter(short.map(Cell::mention))).map(Notice::Note));
}

fn warn_of_points<'a>(cells: impl Iterator<Item = &'a Cell>, locale: Locale, notices: &mut Vec<Notice>) {
    let doubtful = cells.filter_map(|cell| {
        let Content::Text(text) = &cell.content else { return None };
        let [decimal, grouped] = cell::doubtful_point(text, locale)?;
        Some(format!("`{text}` in {} is read as {decimal} and not {grouped}", address(cell.place)))
    });
    let what = ["a point may be a thousands mark", "{} points may be thousands marks"];
    let warning = about(what, &Vec::from_iter(doubtful));
    notices.extend(warning.map(|warning| Notice::Warning(format!("{warning}; {}", cell::TWO_READINGS_ADVICE))));
}

fn warn_of_cells<'a>(cells: impl Iterator<Item = &'a Cell>, notices: &mut Vec<Notice>) {
    let (mut errors, mut formulas, mut dates) = (Vec::new(), Vec::new(), Vec::new());
    for cell in cells {
        match &cell.content {
            Content::Error(text) => errors.push(format!("`{text}` in {}", address(cell.place))),
            Content::Formula => formulas.push(address(cell.place)),
            Content::Date(text) => dates.push(format!("{} in {}", names::clipped(text), address(cell.place))),
            _ => {}
        }
    }
    let errors =
        about(["a cell holds an error, and counts as empty", "{} cells hold errors, and count as empty"], &errors);
    let what = [
        "a formula has no stored value, and counts as empty until a spreadsheet saves the workbook",
        "{} formulas have no stored value, and count as empty until a spreadsheet saves the workbook",
    ];
    let formulas = about(what, &formulas);
    let what = [
        "a cell holds a date, as a spreadsheet makes of 1-4 or 1/2 unless the cell is formatted as text",
        "{} cells hold dates, as a spreadsheet makes of 1-4 or 1/2 unless the cells are formatted as text",
    ];
    notices.extend([errors, formulas, about(what, &dates)].into_iter().flatten().map(Notice::Warning));
}

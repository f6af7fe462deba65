//! The grid of a sheet in CSV or one of its relatives.

use super::grid::{self, Cell, Content, Grid, MOST_CELLS, Row};
use super::{Notice, about, layout};
use crate::fields::{self, Fields};
use crate::{SyntaxError, cell};

/// The delimiter that gives the most cells with usual headings, or else the one that splits the most rows.
pub(super) fn delimiter(text: &str) -> u8 {
    cell::choose_delimiter(text, |delimiter| rank(text, delimiter))
}

/// How many usual headings the start of the text has with this delimiter, and how many rows of several cells.
pub(super) fn rank(text: &str, delimiter: u8) -> (usize, usize) {
    let start = &text[..text.floor_char_boundary(1 << 16)];
    let rows = scan(start, delimiter).rows;
    let parted = rows.iter().filter(|row| grid::filled(row).nth(1).is_some()).count();
    (Grid::new(rows).map_or(0, |grid| layout::usual_headings(&grid).count), parted)
}

#[derive(Default)]
struct Scan {
    rows: Vec<Row>,
    /// How many cells each of the rows has, the empty ones at its end too.
    lengths: Vec<usize>,
    syntax_errors: Vec<SyntaxError>,
    /// Whether the text was read to its end.
    is_whole: bool,
}

fn scan(text: &str, delimiter: u8) -> Scan {
    const MOST_ERRORS: usize = 100;
    let (mut scan, mut row, mut cells) = (Scan::default(), Row::new(), 0);
    let skipped = u32::from(cell::declared_delimiter(text).is_some());
    for field in Fields::new(text, delimiter).filter(|field| field.place.record >= skipped) {
        let line = field.place.line as usize;
        if field.place.column == 0 {
            cells += scan.add(std::mem::take(&mut row));
        }
        if field.is_unclosed {
            let quote = field.place.bytes().start;
            scan.syntax_errors.push(SyntaxError::at(text, quote..quote + 1, field.unclosed_quote()));
        }
        if cells + row.len() > MOST_CELLS {
            scan.syntax_errors.push(SyntaxError::on_line(line, grid::too_many_cells()));
            return scan;
        } else if scan.syntax_errors.len() == MOST_ERRORS {
            return scan;
        }
        row.push(Cell::new(Content::from_text(&field.text), field.place));
    }
    scan.add(row);
    Scan { is_whole: true, ..scan }
}

impl Scan {
    /// Keeps a row up to its last filled cell, and says how many cells that is.
    fn add(&mut self, mut row: Row) -> usize {
        let Some(last) = row.iter().rposition(Cell::is_filled) else { return 0 };
        self.lengths.push(row.len());
        row.truncate(last + 1);
        row.shrink_to_fit();
        self.rows.push(row);
        last + 1
    }
}

/// A row with an open quote is left out, and its error is among the grid's faults.
pub(super) fn read(text: &str, delimiter: u8, notices: &mut Vec<Notice>) -> Result<Grid, Vec<SyntaxError>> {
    cell::check_declaration(text).map_err(|error| vec![error])?;
    let Scan { rows, lengths, syntax_errors, is_whole } = scan(text, delimiter);
    if !is_whole {
        return Err(syntax_errors);
    }
    let is_sound = |row: &Row| {
        let lines = row[0].place.line as usize..=row[row.len() - 1].place.line as usize;
        !syntax_errors.iter().any(|error| lines.contains(&error.location.line))
    };
    let (rows, lengths): (Vec<Row>, Vec<usize>) =
        rows.into_iter().zip(lengths).filter(|(row, _)| is_sound(row)).unzip();
    let mut grid = Grid::new(rows).map_err(|diagnostic| vec![SyntaxError::on_line(0, diagnostic)])?;
    let width = grid.rows.first().map_or(0, Vec::len);
    let lines = grid.rows.iter().map(|row| row[0].place.line);
    grid.short_rows = lines.zip(lengths).filter(|&(_, length)| length < width).collect();

    let holds_a_row = |cell: &&Cell| fields::holds_a_row(&cell.text(), delimiter, width);
    let doubtful: Vec<String> = grid.rows.iter().flatten().filter(holds_a_row).map(Cell::mention).collect();
    let what = [
        fields::SWALLOWED_ROW,
        "{} quoted cells run over several lines, and may have swallowed rows; check their quotes",
    ];
    notices.extend(about(what, &doubtful).map(Notice::Warning));
    Ok(Grid { faults: syntax_errors, ..grid })
}

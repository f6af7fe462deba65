//! The rows of a file of results, one at a time, since a log may have millions.

use sandtable_core::Diagnostic;

use crate::{SyntaxError, cell, fields};

/// How many rows show which delimiter a file has.
const FIRST_ROWS: usize = 32;

pub(super) type Rows<'a> = Box<dyn Iterator<Item = Result<Row, SyntaxError>> + 'a>;

pub(super) struct Row {
    pub line: usize,
    pub cells: Vec<String>,
}

impl Row {
    /// A row may stop short of its last empty cells.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub(super) fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

/// The one that parts the most rows, and then the one that gives the most cells.
pub(super) fn delimiter(text: &str) -> u8 {
    let start = &text[..text.floor_char_boundary(1 << 18)];
    cell::choose_delimiter(text, |delimiter| {
        let widths = cell::rows(start, delimiter).take(FIRST_ROWS).map(|row| row.fields.len());
        widths.filter(|&width| width > 1).fold((0, 0), |(rows, cells), width| (rows + 1, cells + width))
    })
}

pub(super) fn of_text(text: &str, delimiter: u8) -> Rows<'_> {
    Box::new(cell::rows(text, delimiter).map(move |row| {
        if let Some(field) = row.fields.iter().find(|field| field.is_unclosed) {
            return Err(SyntaxError::on_line(field.place.line as usize, field.unclosed_quote()));
        } else if row.cells().any(|cell| fields::holds_a_row(cell, delimiter, row.fields.len())) {
            return Err(SyntaxError::on_line(row.line, Diagnostic::new(fields::SWALLOWED_ROW)));
        }
        Ok(Row { line: row.line, cells: row.cells().map(String::from).collect() })
    }))
}

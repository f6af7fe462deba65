//! The cells of a sheet of any format, each with its place in the file.

use std::borrow::Cow;

use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, limits, names};

use crate::SyntaxError;
pub(super) use crate::fields::Place;

/// Room for a damage chart of the most kinds, with as many other columns again.
pub(super) const MOST_CELLS: usize = 2 * limits::ROSTER_KINDS * limits::ROSTER_KINDS;

pub(super) fn too_many_cells() -> Diagnostic {
    Diagnostic::new(format!("the sheet's used range is over the limit of {} cells", thousands(MOST_CELLS as u64)))
        .advise("clear the stray cells far from the table, or copy the table to a file of its own")
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) enum Content {
    #[default]
    Empty,
    Text(String),
    Number(f64),
    Flag(bool),
    List(Vec<String>),
    /// An error such as `#DIV/0!`.
    Error(String),
    /// A formula that no spreadsheet has worked out yet.
    Formula,
    Date(String),
}

impl Content {
    /// Text as a person typed it, or as a spreadsheet exported it.
    pub(super) fn from_text(text: &str) -> Self {
        match crate::cell::clean(text) {
            "" => Self::Empty,
            text if is_error(text) => Self::Error(text.to_owned()),
            text => Self::Text(text.to_owned()),
        }
    }
}

/// Each language has its own words for errors, but they are all in capitals and nearly all end alike.
fn is_error(text: &str) -> bool {
    let is_in_capitals = text.len() <= 16 && !text.contains(|c: char| c.is_lowercase() || c == ' ');
    let is_libre_office = text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok());
    is_libre_office
        || matches!(text, "#N/A" | "#NV" | "#N/D" | "#N/B")
        || (text.starts_with('#') && text.ends_with(['!', '?']) && is_in_capitals)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Cell {
    pub content: Content,
    pub place: Place,
    /// It has the content of a merged cell that covers it.
    pub is_covered: bool,
}

impl Cell {
    pub(super) fn new(content: Content, place: Place) -> Self {
        Self { content, place, is_covered: false }
    }

    /// Whether it has content of its own.
    pub(super) fn is_filled(&self) -> bool {
        self.content != Content::Empty && !self.is_covered
    }

    pub(super) fn text(&self) -> Cow<'_, str> {
        match &self.content {
            Content::Empty | Content::Formula => "".into(),
            Content::Text(text) | Content::Error(text) | Content::Date(text) => text.into(),
            Content::Number(number) => number.to_string().into(),
            Content::Flag(flag) => flag.to_string().into(),
            Content::List(words) => words.join(", ").into(),
        }
    }

    /// Its text on one line, as a name or a heading has it.
    pub(super) fn words(&self) -> String {
        self.text().split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Whether it has a number and no letter, as `55`, `85%` and `0/3` do.
    pub(super) fn is_numeric(&self) -> bool {
        match &self.content {
            Content::Number(_) => true,
            Content::Text(text) => text.contains(|c: char| c.is_ascii_digit()) && !text.contains(char::is_alphabetic),
            _ => false,
        }
    }

    /// Its text and its place, for a message.
    pub(super) fn mention(&self) -> String {
        format!("`{}` (row {})", names::clipped(&self.words()), self.place.line)
    }
}

/// A column as a spreadsheet names it: 0 is A, and 26 is AA.
pub(super) fn letters(column: u32) -> String {
    let last = char::from(b'A' + (column % 26) as u8);
    if column < 26 { last.into() } else { format!("{}{last}", letters(column / 26 - 1)) }
}

pub(super) type Row = Vec<Cell>;

pub(super) fn filled(row: &[Cell]) -> impl Iterator<Item = &Cell> + Clone {
    row.iter().filter(|cell| cell.is_filled())
}

/// The rows that hold anything, all of one length.
#[derive(Clone, Debug, Default)]
pub(super) struct Grid {
    pub rows: Vec<Row>,
    /// The first row is known to be the header, and each other row to be a kind.
    pub is_list: bool,
    /// The lines of delimited text that have fewer cells than others, with how many each has.
    pub short_rows: Vec<(u32, usize)>,
    /// What is wrong with the rows that had to be left out.
    pub faults: Vec<SyntaxError>,
}

impl Grid {
    /// Pads the rows to one length. Each row must have at least one cell.
    pub(super) fn new(mut rows: Vec<Row>) -> Result<Self, Diagnostic> {
        let width = rows.iter().map(Vec::len).max().unwrap_or(0);
        if width.saturating_mul(rows.len()) > MOST_CELLS {
            return Err(too_many_cells());
        }
        for row in &mut rows {
            let (start, length) = (row[0].place, row.len());
            let place = |index: usize| Place { column: start.column + index as u32, span: (0, 0), ..start };
            row.extend((length..width).map(|index| Cell::new(Content::Empty, place(index))));
        }
        Ok(Self { rows, ..Self::default() })
    }
}

/// The columns that hold anything, as rows.
pub(super) fn transposed(rows: &[&Row], most: usize) -> Vec<Row> {
    let columns = (0..rows.first().map_or(0, |row| row.len())).filter(|&at| rows.iter().any(|row| row[at].is_filled()));
    columns.take(most).map(|at| rows.iter().map(|row| row[at].clone()).collect()).collect()
}

//! CSV and its relatives, with the place of each cell in the text.

use csv_core::{ReadFieldResult, ReaderBuilder};

use super::grid::{self, Cell, Content, Grid, MOST_CELLS, Place, Row};
use super::{Notice, about, layout};
use crate::SyntaxError;
use crate::cell::{self, DELIMITERS};

/// One cell as it stands in the text.
pub(super) struct Field {
    /// Without its quotes.
    pub text: String,
    pub place: Place,
    /// It opens a quote that is not closed where it ends. It is then read only to the end of its line.
    pub is_unclosed: bool,
}

/// The fields of a text with any line ends.
pub(super) struct Fields<'a> {
    text: &'a str,
    delimiter: u8,
    reader: csv_core::Reader,
    unquoted: Vec<u8>,
    offset: usize,
    next: Place,
}

impl<'a> Fields<'a> {
    pub(super) fn new(text: &'a str, delimiter: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(delimiter).build();
        let next = Place { line: 1, ..Place::default() };
        Self { text, delimiter, reader, unquoted: vec![0; text.len() + 1], offset: 0, next }
    }

    fn advance(&mut self, to: usize) {
        self.next.line += self.text.as_bytes()[self.offset..to].iter().filter(|&&byte| byte == b'\n').count() as u32;
        self.offset = to;
    }

    /// Skips empty lines, and the spaces before an opening quote, which would otherwise make it a plain character.
    fn skip_to_field(&mut self) {
        if self.next.column == 0 {
            self.advance(self.text.len() - self.text[self.offset..].trim_start_matches(['\r', '\n']).len());
        }
        let rest = self.text[self.offset..].trim_start_matches([' ', '\u{a0}']);
        if rest.starts_with('"') {
            self.advance(self.text.len() - rest.len());
        }
    }

    /// The text of the field that starts here, and where it ends.
    fn read(&mut self) -> (String, usize) {
        let rest = &self.text.as_bytes()[self.offset..];
        if rest.first().is_none_or(|byte| matches!(byte, b'\r' | b'\n')) {
            return (String::new(), self.offset);
        }
        self.reader.reset();
        let (result, read, written) = self.reader.read_field(rest, &mut self.unquoted);
        let end = self.offset + read - usize::from(matches!(result, ReadFieldResult::Field { .. }));
        (String::from_utf8_lossy(&self.unquoted[..written]).into_owned(), end)
    }
}

impl Iterator for Fields<'_> {
    type Item = Field;

    fn next(&mut self) -> Option<Field> {
        self.skip_to_field();
        if self.offset == self.text.len() && self.next.column == 0 {
            return None;
        }
        let (start, place) = (self.offset, self.next);
        let (mut text, mut end) = self.read();
        let written = &self.text[start..end];
        let is_balanced = written.matches('"').count().is_multiple_of(2);
        let line_end = written.find(['\r', '\n']);
        let is_unclosed = written.starts_with('"')
            && match line_end {
                Some(_) => !is_balanced || !written.trim_end_matches(' ').ends_with('"'),
                None => !written[1..].contains('"'),
            };
        if let Some(line_end) = line_end.filter(|_| is_unclosed) {
            (text, end) = (written[1..line_end].to_owned(), start + line_end);
        }
        let goes_on = self.text.as_bytes().get(end) == Some(&self.delimiter);
        self.advance(end + usize::from(goes_on));
        self.next.column = if goes_on { place.column + 1 } else { 0 };
        self.next.record += u32::from(!goes_on);
        Some(Field { text, place: Place { span: (start as u32, end as u32), ..place }, is_unclosed })
    }
}

/// The delimiter that gives the most cells with usual headings, or else the one that splits the most rows.
pub(super) fn delimiter(text: &str) -> u8 {
    let likeliest = || DELIMITERS.into_iter().rev().max_by_key(|&delimiter| rank(text, delimiter));
    cell::declared_delimiter(text).filter(u8::is_ascii).or_else(likeliest).unwrap_or(b',')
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
            let cause = format!("the quote that opens cell {} never closes", field.place.column + 1);
            scan.syntax_errors.push(SyntaxError::new(
                line,
                cause,
                "close it, or remove it; a quote inside quotes is written twice",
            ));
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
    scan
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

pub(super) fn read(text: &str, delimiter: u8, notices: &mut Vec<Notice>) -> Result<Grid, Vec<SyntaxError>> {
    let Scan { rows, lengths, syntax_errors } = scan(text, delimiter);
    if !syntax_errors.is_empty() {
        return Err(syntax_errors);
    }
    let mut grid = Grid::new(rows).map_err(|diagnostic| vec![SyntaxError::on_line(0, diagnostic)])?;
    let width = grid.rows.first().map_or(0, Vec::len);
    let lines = grid.rows.iter().map(|row| row[0].place.line);
    grid.short_rows = lines.zip(lengths).filter(|&(_, length)| length < width).collect();

    // Two stray quotes are valid CSV, and turn all the rows between them into one cell.
    let holds_a_row = |cell: &&Cell| {
        let text = cell.text();
        text.contains('\n') && text.bytes().filter(|&byte| byte == delimiter).count() + 1 >= width.max(2)
    };
    let doubtful: Vec<String> = grid.rows.iter().flatten().filter(holds_a_row).map(Cell::mention).collect();
    let what = [
        "a quoted cell runs over several lines, and may have swallowed a row; check its quotes",
        "{} quoted cells run over several lines, and may have swallowed rows; check their quotes",
    ];
    notices.extend(about(what, &doubtful).map(Notice::Warning));
    Ok(grid)
}

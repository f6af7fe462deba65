//! Cuts CSV and its relatives into fields, each with its place in the text.

use std::ops::Range;

use csv_core::{ReadFieldResult, ReaderBuilder};
use sandtable_core::Diagnostic;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Place {
    /// From 1.
    pub line: u32,
    /// From 0, like the column. In delimited text a record may have several lines, and an empty line is not a record.
    pub record: u32,
    pub column: u32,
    /// The start and the end of its bytes in delimited text. They are equal if it has none.
    pub span: (u32, u32),
}

impl Place {
    /// The cell's bytes in delimited text, with its quotes and without the delimiter or the line end.
    pub(super) fn bytes(self) -> Range<usize> {
        self.span.0 as usize..self.span.1 as usize
    }
}

/// One cell as it stands in the text.
pub(super) struct Field {
    /// Without its quotes.
    pub text: String,
    pub place: Place,
    /// It opens a quote that is not closed where it ends. It is then read only to the end of its line.
    pub is_unclosed: bool,
}

impl Field {
    pub(super) fn unclosed_quote(&self) -> Diagnostic {
        Diagnostic::new(format!("the quote that opens cell {} never closes", self.place.column + 1))
            .advise("close it, or remove it; a quote inside quotes is written twice")
    }
}

/// The fields of a text with any line ends.
pub(super) struct Fields<'a> {
    text: &'a str,
    delimiter: u8,
    reader: csv_core::Reader,
    unquoted: Vec<u8>,
    offset: usize,
    next: Place,
    /// Whether a quote opens a field even if spaces come before it.
    allows_padding: bool,
}

impl<'a> Fields<'a> {
    pub(super) fn new(text: &'a str, delimiter: u8) -> Self {
        let reader = ReaderBuilder::new().delimiter(delimiter).build();
        let next = Place { line: 1, ..Place::default() };
        Self { text, delimiter, reader, unquoted: vec![0; text.len() + 1], offset: 0, next, allows_padding: true }
    }

    /// As standard CSV has it, a quote after a space is a plain character.
    pub(super) fn standard(text: &'a str, delimiter: u8) -> Self {
        Self { allows_padding: false, ..Self::new(text, delimiter) }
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
        if self.allows_padding && rest.starts_with('"') {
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
                Some(_) => !is_balanced || !written.trim_end().ends_with('"'),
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

/// Two stray quotes are valid CSV, and turn all the rows between them into one cell. `width` counts a row's cells.
pub(super) fn holds_a_row(cell: &str, delimiter: u8, width: usize) -> bool {
    // A comma of prose has a word after it, and one of a row often has a number.
    let is_prose = || {
        cell.split(char::from(delimiter))
            .skip(1)
            .all(|rest| rest.strip_prefix(' ').is_some_and(|rest| rest.starts_with(char::is_alphabetic)))
    };
    cell.contains('\n') && cell.bytes().filter(|&byte| byte == delimiter).count() + 1 >= width.max(2) && !is_prose()
}

pub(super) const SWALLOWED_ROW: &str =
    "a quoted cell runs over several lines, and may have swallowed a row; check its quotes";

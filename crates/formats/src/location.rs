//! A place in a text, and the quotation of it that goes under an error.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use sandtable_core::Diagnostic;
use sandtable_core::names::{clipped, printable};

/// A long line is quoted from this many characters before the underline.
const CHARS_BEFORE: usize = 30;
/// The most characters that are quoted from the start of the underline on.
const CHARS_AFTER: usize = 60;

/// Where something stands in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    /// From 1. Line 0 stands for the file as a whole.
    pub line: usize,
    /// The bytes within that line, if they are known.
    pub span: Option<Range<usize>>,
}

impl Location {
    pub fn whole_line(line: usize) -> Self {
        Self { line, span: None }
    }

    /// The location of some bytes of `text`. If they run over several lines, only the first line counts.
    pub(crate) fn of(text: &str, bytes: Range<usize>) -> Self {
        Self::on_line(text, line_at(text.as_bytes(), text.floor_char_boundary(bytes.start)), bytes)
    }

    /// The same, where the line is known.
    pub(crate) fn on_line(text: &str, line: usize, bytes: Range<usize>) -> Self {
        let (before, rest) = text.split_at(text.floor_char_boundary(bytes.start));
        let start = before.len() - before.rfind('\n').map_or(0, |line_end| line_end + 1);
        let length = rest.find('\n').unwrap_or(rest.len()).min(bytes.len());
        Self { line, span: Some(start..start + length) }
    }
}

/// The line of a byte, from 1.
pub(crate) fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// Whether to underline a key and not its value. A cause quotes what is wrong, as in "unknown field `widht`".
pub(crate) fn is_about_key(diagnostic: &Diagnostic, key: &str) -> bool {
    diagnostic.cause.contains(&format!("`{}`", clipped(key)))
}

/// The line at `location` with its number and an underline, or `None` if the text has nothing on that line.
///
/// ```text
/// 4 | kind = "marnie"
///   |        ^^^^^^^^
/// ```
///
/// It has no colour and no final line end, and is safe to print. A long line is cut to the part around the underline.
pub fn snippet(text: &str, location: &Location) -> Option<String> {
    let line = text.lines().nth(location.line.checked_sub(1)?)?.trim_end();
    let indent = line.find(|c: char| !c.is_whitespace())?;
    let span = location.span.clone().unwrap_or(indent..line.len());
    let (quote, underline) = excerpt(line, span);
    let source = Snippet::source(quote).line_start(location.line).annotation(AnnotationKind::Primary.span(underline));
    let drawn = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(source)]);
    // The renderer pads the quotation with rows that hold only the gutter.
    let rows: Vec<&str> = drawn.lines().filter(|row| row.trim() != "|").collect();
    Some(rows.join("\n"))
}

/// The part of a line around `span` in printable form, and where the span is in that part.
fn excerpt(line: &str, span: Range<usize>) -> (String, Range<usize>) {
    let (before, rest) = line.split_at(line.floor_char_boundary(span.start));
    let before = before.trim_start();
    let from = before.char_indices().nth_back(CHARS_BEFORE - 1).map_or(0, |(offset, _)| offset);
    let to = rest.char_indices().nth(CHARS_AFTER).map_or(rest.len(), |(offset, _)| offset);
    let (marked, after) = rest[..to].split_at(rest.floor_char_boundary(span.len().min(to)));

    let mut quote = String::from(if from > 0 { "..." } else { "" });
    let [start, end, _] = [&before[from..], marked, after].map(|part| {
        quote += &printable(&part.replace('\t', " "));
        quote.len()
    });
    if to < rest.len() {
        quote += "...";
    }
    (quote, start..end)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn quoted(text: &str, part: &str) -> String {
        let start = text.find(part).unwrap();
        snippet(text, &Location::of(text, start..start + part.len())).unwrap()
    }

    #[test]
    fn the_underline_is_under_the_span_or_else_the_whole_line() {
        assert_eq!(quoted("a\n  해병 = 12 # x\n", "12"), "2 | 해병 = 12 # x\n  |        ^^");
        assert_eq!(quoted("a = [1,\n2]", "[1,\n2]"), "1 | a = [1,\n  |     ^^^");
        assert_eq!(snippet("\n\t#S.E\n", &Location::whole_line(2)).unwrap(), "2 | #S.E\n  | ^^^^");
        assert_eq!([0, 1, 3].map(|line| snippet(" \nx", &Location::whole_line(line))), [None, None, None]);
    }

    #[test]
    fn control_and_bidi_characters_are_escaped() {
        assert_eq!(quoted("\u{1b}\u{202e}x", "x"), "1 | \\u{1b}\\u{202e}x\n  |               ^");
    }

    #[test]
    fn a_long_line_is_cut_around_the_span() {
        let padding = "é".repeat(1 << 20);
        let expected = format!("1 | ...{}x{}...\n  | {}^", "é".repeat(30), "é".repeat(59), " ".repeat(33));
        assert_eq!(quoted(&format!("{padding}x{padding}"), "x"), expected);
    }

    #[test]
    fn any_span_can_be_drawn() {
        for line in [" é\u{301}\t해\u{1b} ".to_owned(), "\u{1b}해\u{200d}".repeat(30)] {
            for (start, length) in (0..line.len() + 3).flat_map(|start| [0, 1, 5, 999].map(|length| (start, length))) {
                let drawn = snippet(&line, &Location { line: 1, span: Some(start..start + length) }).unwrap();
                assert!(drawn.starts_with("1 | ") && !drawn.contains('\u{1b}'), "{drawn}");
            }
        }
    }
}

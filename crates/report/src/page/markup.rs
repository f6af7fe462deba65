//! A user's text as HTML. The templates escape every value in one of these ways.

use std::fmt;

use askama::filters::{Escaper, Html};
use sandtable_core::names::printable;

/// A longer text ends in an ellipsis.
pub(super) const LONGEST_TEXT: usize = 20_000;
/// A heading up to this long fits on one line anywhere.
const SHORT_HEADING: usize = 16;
const LONGEST_LABEL: usize = 80;

/// The default: as HTML, with control characters escaped as they are for a terminal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrintableHtml;

impl Escaper for PrintableHtml {
    fn write_escaped_str<W: fmt::Write>(&self, mut page: W, text: &str) -> fmt::Result {
        let shown = &text[..text.floor_char_boundary(LONGEST_TEXT)];
        Html.write_escaped_str(&mut page, &printable(shown))?;
        page.write_str(if shown.len() < text.len() { "…" } else { "" })
    }
}

fn escaped(text: &str) -> String {
    let mut html = String::new();
    PrintableHtml.write_escaped_str(&mut html, text).expect("writing to memory cannot fail");
    html
}

/// A sentence as HTML, in which what stands between two backticks is set as code.
pub fn prose_html(text: &str) -> String {
    let whole = escaped(text);
    let (mut html, mut rest) = (String::new(), whole.as_str());
    while let Some((before, after)) = rest.split_once('`')
        && let Some((code, after)) = after.split_once('`')
    {
        html.extend([before, "<code>", code, "</code>"]);
        rest = after;
    }
    html + rest
}

/// A name as HTML that may wrap between its words, as after the `_` in `siege_tank` and the `.` in `duel.marine`.
pub(super) fn heading_html(text: &str) -> String {
    if text.len() <= SHORT_HEADING {
        escaped(text)
    } else {
        escaped(text).replace('_', "_<wbr>").replace('.', ".<wbr>")
    }
}

/// The lines of a list as HTML. If every one starts with a label, as `marine: beats tank` does, the labels are bold.
pub(super) fn lines_html(lines: &[String]) -> Vec<String> {
    let labelled = |line: &String| {
        let (label, rest) =
            line.split_once(": ").filter(|(label, _)| label.len() <= LONGEST_LABEL && !label.contains('`'))?;
        Some(format!("<b>{}:</b> {}", escaped(label), prose_html(rest)))
    };
    Option::from_iter(lines.iter().map(labelled)).unwrap_or_else(|| lines.iter().map(|line| prose_html(line)).collect())
}

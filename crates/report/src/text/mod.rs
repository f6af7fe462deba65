//! A report as text for a terminal.

mod grid;
mod plots;
mod screenful;

use sandtable_core::names::printable;
use sandtable_core::report::{Body, Card, Report, Section};
use unicode_width::UnicodeWidthStr;

pub use self::screenful::text_within;

/// Where the text will be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Terminal {
    /// In columns. No line is longer unless it is a command, but a width under 40 counts as 40.
    pub width: usize,
    /// Whether ANSI colours and bold may be used.
    pub colour: bool,
}

impl Default for Terminal {
    /// For a file or a pipe.
    fn default() -> Self {
        Self { width: 120, colour: false }
    }
}

const NARROWEST: usize = 40;
/// Longer lines of prose are hard to read, however wide the window.
const PROSE_WIDTH: usize = 100;

/// The title, the findings and each section that is not for the page alone, with a line end after the last line.
pub fn text(report: &Report, terminal: Terminal) -> String {
    let mut out = Writer::new(terminal);
    out.prose(&report.title, "", Style::Bold);
    out.gap();
    report.findings.iter().for_each(|finding| out.prose(finding, "- ", Style::Plain));
    report.sections.iter().filter(|section| !section.page_only).for_each(|section| out.section(section));
    out.text.truncate(out.text.trim_end().len());
    out.text + "\n"
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Style {
    #[default]
    Plain,
    Bold,
    Dim,
    /// Blue and orange can be told apart with every kind of colour blindness.
    Gain,
    Loss,
}

/// The text so far.
struct Writer {
    text: String,
    width: usize,
    colour: bool,
}

impl Writer {
    fn new(terminal: Terminal) -> Self {
        Self { text: String::new(), width: terminal.width.max(NARROWEST), colour: terminal.colour }
    }

    fn section(&mut self, section: &Section) {
        self.gap();
        self.prose(&section.title, "", Style::Bold);
        self.prose(&section.note, "", Style::Dim);
        self.gap();
        self.body(&section.body);
        self.gap();
        section.left_out.notices().iter().for_each(|notice| self.prose(notice, "", Style::Dim));
    }

    fn body(&mut self, body: &Body) {
        match body {
            Body::Lines(lines) => lines.iter().for_each(|line| self.paragraph(line)),
            Body::Table(table) => self.grid(&grid::Grid::of(table)),
            Body::Intervals { kind, rows } => self.intervals(*kind, rows),
            Body::Curves(curves) => self.curves(curves),
            Body::Histogram(bins) => self.histogram(bins),
            Body::Maps(maps) => maps.iter().for_each(|map| self.map(map)),
            Body::Cards(cards) => cards.iter().for_each(|card| self.card(card)),
        }
    }

    fn card(&mut self, card: &Card) {
        self.gap();
        let symbol = if card.symbol.is_empty() { String::new() } else { format!(" ({})", card.symbol) };
        self.prose(&format!("{}{symbol}", card.title), "", Style::Bold);
        let facts: Vec<String> = card.facts.iter().map(|(name, value)| format!("{name} {value}")).collect();
        self.prose(&facts.join(", "), "  ", Style::Plain);
        card.drawing.iter().flat_map(|drawing| drawing.lines()).for_each(|row| self.prose(row, "    ", Style::Plain));
        card.lines.iter().for_each(|line| self.prose(line, "  ", Style::Plain));
    }

    fn paragraph(&mut self, line: &str) {
        if line.is_empty() {
            self.gap();
        } else if line.starts_with("  sandtable ") {
            // A command that is broken over two lines cannot be pasted.
            self.write(&printable(line), Style::Plain);
            self.end_line();
        } else {
            self.indented(line, ["", "  "], Style::Plain);
        }
    }

    /// Wraps raw text, with `lead` before its first line and as much space before the others.
    fn prose(&mut self, raw: &str, lead: &str, style: Style) {
        self.indented(raw, [lead, &" ".repeat(lead.len())], style);
    }

    fn indented(&mut self, raw: &str, [lead, hang]: [&str; 2], style: Style) {
        if raw.is_empty() {
            return;
        }
        for (number, line) in wrap(&printable(raw), self.width.min(PROSE_WIDTH) - hang.len()).iter().enumerate() {
            self.text += if number == 0 { lead } else { hang };
            self.write(line, style);
            self.end_line();
        }
    }

    fn write(&mut self, safe: &str, style: Style) {
        let code = match style {
            Style::Plain => None,
            Style::Bold => Some("1"),
            Style::Dim => Some("2"),
            Style::Gain => Some("38;5;33"),
            Style::Loss => Some("38;5;166"),
        };
        match code.filter(|_| self.colour && !safe.is_empty()) {
            Some(code) => self.text.extend(["\x1b[", code, "m", safe, "\x1b[0m"]),
            None => self.text += safe,
        }
    }

    fn pad(&mut self, columns: usize) {
        self.text.extend(std::iter::repeat_n(' ', columns));
    }

    fn end_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
        self.text.push('\n');
    }

    /// Adds an empty line, unless there is one already.
    fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }
}

fn wrap(safe: &str, width: usize) -> Vec<String> {
    if safe.width() <= width {
        return vec![safe.to_owned()];
    }
    let options = textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(safe, options).into_iter().map(String::from).collect()
}

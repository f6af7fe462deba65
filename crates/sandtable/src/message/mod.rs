//! An error, a warning or a note, with its place in a file.

mod columns;

use std::fmt;

use sandtable_core::Diagnostic;
use sandtable_core::diagnostic::{Argument, ArgumentStyle, dotted, in_backticks};
use sandtable_core::names::{assignment, printable};
use sandtable_formats::{Location, snippet};

pub(crate) use self::columns::{by_column, folded, within_limit};

/// One thing that is wrong with some input, doubtful about it, or worth knowing.
///
/// It prints as `FILE:LINE: cause; advice`, with that line of the file quoted below. It names an
/// argument as the manual does, so `battles` stands for [`Battles::count`](crate::Battles::count). The wording may
/// change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message {
    severity: Severity,
    file: Option<String>,
    position: Option<Position>,
    diagnostic: Box<Diagnostic>,
    /// Further lines that are safe to print, such as a quote from the file.
    detail: Option<String>,
    /// The messages that it sums up, if any.
    parts: Vec<Message>,
}

/// How much a [`Message`] matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Severity {
    /// The call failed because of it.
    Error,
    /// The input is allowed, but is probably not what was meant.
    Warning,
    /// Something was guessed or skipped.
    Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Position {
    Line(usize),
    /// A row of a workbook.
    Row(usize),
}

impl Message {
    pub(crate) fn new(severity: Severity, diagnostic: Diagnostic) -> Self {
        Self { severity, file: None, position: None, diagnostic: Box::new(diagnostic), detail: None, parts: Vec::new() }
    }

    pub(crate) fn warning(text: impl Into<String>) -> Self {
        Self::new(Severity::Warning, Diagnostic::new(text))
    }

    pub(crate) fn note(text: impl Into<String>) -> Self {
        Self::new(Severity::Note, Diagnostic::new(text))
    }

    /// The note that a file was read in an encoding that is a guess.
    pub(crate) fn guessed_encoding(encoding: &'static encoding_rs::Encoding) -> Self {
        Self::new(Severity::Note, sandtable_formats::text::guess_note(encoding))
    }

    pub(crate) fn in_file(self, file: &str) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }

    pub(crate) fn on_line(self, line: usize) -> Self {
        Self { position: Some(Position::Line(line)), ..self }
    }

    pub(crate) fn in_row(self, row: usize) -> Self {
        Self { position: Some(Position::Row(row)), ..self }
    }

    /// Places the message on a line of the file's `text`, and quotes that line.
    pub(crate) fn quoting(self, text: &str, location: &Location) -> Self {
        Self { detail: snippet(text, location), ..self.on_line(location.line) }
    }

    /// Lists these lines below the message.
    pub(crate) fn with_lines(self, lines: &[String]) -> Self {
        let lines = Vec::from_iter(lines.iter().map(|line| format!("  {}", printable(line))));
        Self { detail: (!lines.is_empty()).then(|| lines.join("\n")), ..self }
    }

    /// Whether it is an error, a warning or a note.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The name of the file that it is about, if any. A tab of a workbook is named as in `units.xlsx#Stats`.
    pub fn file(&self) -> Option<&str> {
        self.file.as_deref()
    }

    /// The line of that file, or the row of that workbook, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.position.map(|(Position::Line(number) | Position::Row(number))| number)
    }

    /// The key that it is about, such as `kinds.marine.hp`, or the field, metric or other value that a request gave.
    pub fn field(&self) -> Option<String> {
        match self.diagnostic.argument.as_deref() {
            _ if !self.diagnostic.path.is_empty() => Some(dotted(&self.diagnostic.path)),
            Some(Argument::Wrong { value, .. }) => Some(assignment(value).map_or(&**value, |(name, _)| name).into()),
            _ => None,
        }
    }

    /// What is wrong, without its place. It may quote the user's own text unescaped.
    pub fn cause(&self) -> &str {
        &self.diagnostic.cause
    }

    /// What to write or do instead, if that is known.
    pub fn advice(&self) -> Option<&str> {
        self.diagnostic.advice.as_deref()
    }

    /// The single messages that this one sums up, each with its own line and key. Most messages are their only part.
    pub fn parts(&self) -> &[Self] {
        if self.parts.is_empty() { std::slice::from_ref(self) } else { &self.parts }
    }

    pub(crate) fn is_about_expectation(&self) -> bool {
        self.parts()[0].diagnostic.path.first() == Some(&"expect".into())
    }

    pub(crate) fn first_line(&self, style: ArgumentStyle) -> String {
        let text = self.diagnostic.message(style);
        match (self.file.as_deref().map(printable), self.position) {
            (None, _) => text,
            (Some(file), None) => format!("{file}: {text}"),
            (Some(file), Some(Position::Line(line))) => format!("{file}:{line}: {text}"),
            (Some(file), Some(Position::Row(row))) => format!("{file}, row {row}: {text}"),
        }
    }

    /// The whole message, with arguments named in the caller's own style.
    pub(crate) fn render(&self, style: ArgumentStyle) -> String {
        let first = self.first_line(style);
        self.detail.iter().fold(first, |first, detail| format!("{first}\n{detail}"))
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(in_backticks))
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

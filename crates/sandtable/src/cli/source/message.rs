//! How a diagnostic is worded once its place is known.

use sandtable_core::Diagnostic;
use sandtable_core::report::thousands;
use sandtable_formats::{Location, SyntaxError, snippet};

use crate::cli::Error;

/// How many errors, or warnings, one run shows.
pub(super) const SHOWN: usize = 20;

/// The messages that are shown of `count`, and a word on the rest.
pub(super) fn with_rest(mut shown: Vec<String>, count: usize) -> Vec<String> {
    if count > shown.len() {
        shown.push(format!("and {} more", thousands((count - shown.len()) as u64)));
    }
    shown
}

pub(super) fn error(messages: &[String]) -> Error {
    Error::new(messages.join("\nerror: "))
}

pub(super) fn flawed(name: &str, text: &str, syntax_error: &SyntaxError) -> Error {
    Error::new(quoting(name, text, &syntax_error.location, &syntax_error.diagnostic))
}

pub(super) fn quoting(name: &str, text: &str, location: &Location, diagnostic: &Diagnostic) -> String {
    let message = format!("{name}:{}: {diagnostic}", location.line);
    match snippet(text, location) {
        Some(snippet) => format!("{message}\n{snippet}"),
        None => message,
    }
}

/// A message without the line that it quotes, for a batch's outcome.
pub(super) fn unquoted(message: &str) -> Diagnostic {
    Diagnostic::new(message.lines().next().unwrap_or_default())
}

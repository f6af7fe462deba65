//! How a call fails.

use std::fmt;

use sandtable_core::Diagnostic;
use sandtable_simulator::Failure;

use crate::message::{Message, Severity, by_column, folded};

/// The result of any call of this library that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Its text names each cause and what to do about it, and is safe to print.
///
/// ```
/// use sandtable::{ErrorKind, Rules};
///
/// let error = Rules::from_bytes("rules.toml", "[kinds.marine]\nhp = -5").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::InvalidRules);
/// assert_eq!(error.messages()[0].line(), Some(2));
/// ```
#[derive(Clone)]
pub struct Error {
    pub(crate) kind: ErrorKind,
    messages: Vec<Message>,
    warnings: Vec<Message>,
}

/// The sorts of [`Error`] that a program can tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file could not be opened, read or written, or a state file cannot be used.
    Io,
    /// A file is not the TOML, JSON, sheet or replay that it should be, or is over a limit of size.
    Syntax,
    /// The file was read, but its rules are wrong: an unknown key, a value out of range or a bad formula, for example.
    InvalidRules,
    /// The rules are fine, but not what was asked of them: an unknown metric or field, a value that a field cannot
    /// take, an empty range or a senseless order.
    InvalidRequest,
    /// The input is valid, and a check of it failed: a replay does not play as it was recorded, for example.
    CheckFailed,
    /// A [simulator](crate::simulator) could not be started, failed, or gave an answer that makes no sense.
    Simulator,
}

impl Error {
    /// An error of a diagnostic that has no file, and of each of its others.
    pub(crate) fn new(kind: ErrorKind, diagnostic: Diagnostic) -> Self {
        let messages = diagnostic.into_list().into_iter().map(|diagnostic| Message::new(Severity::Error, diagnostic));
        Self::of(kind, messages.collect())
    }

    pub(crate) fn in_file(kind: ErrorKind, file: &str, diagnostic: Diagnostic) -> Self {
        let mut error = Self::new(kind, diagnostic);
        error.messages = error.messages.into_iter().map(|message| message.in_file(file)).collect();
        error
    }

    pub(crate) fn request(diagnostic: Diagnostic) -> Self {
        Self::new(ErrorKind::InvalidRequest, diagnostic)
    }

    pub(crate) fn of_simulator(failure: Failure) -> Self {
        let message = Message::new(Severity::Error, *failure.diagnostic.clone()).with_lines(&failure.evidence());
        Self::of(ErrorKind::Simulator, vec![message])
    }

    pub(crate) fn of(kind: ErrorKind, messages: Vec<Message>) -> Self {
        Self { kind, messages: by_column(&messages), warnings: Vec::new() }
    }

    /// Puts these in front of the warnings so far, and keeps each only once.
    pub(crate) fn after(mut self, warnings: &[Message]) -> Self {
        self.warnings.retain(|own| !warnings.contains(own));
        self.warnings.splice(..0, warnings.iter().cloned());
        self
    }

    /// What sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// Each thing that is wrong. There is at least one, and those about one column stand together. If there are
    /// more than 1,000, or fewer in a very large file, a further message counts the rest.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// The messages as a person reads them, with the many of one column summed up.
    pub(crate) fn summary(&self) -> Vec<Message> {
        folded(&self.messages)
    }

    /// The warnings that came before the failure. A skipped row, for example, may be the cause of the error.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&Vec::from_iter(self.summary().iter().map(Message::to_string)).join("\n"))
    }
}

/// This is what a `main` that returns the error prints, so it is the same text, after the kind.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}: {self}", self.kind)
    }
}

impl std::error::Error for Error {}

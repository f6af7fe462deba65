//! How a command fails.

use std::{fmt, io};

use clap::error::ErrorKind;
use sandtable_core::Diagnostic;

use super::Context;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    CheckFailed = 1,
    BadInput = 2,
    Interrupted = 130,
}

#[derive(Debug)]
pub enum Error {
    /// A message that is safe to print.
    Said(Status, String),
    /// Bad flags, or a call for help or the version.
    Usage(clap::Error),
    /// Whoever read the output has had enough.
    ClosedPipe,
}

impl Error {
    /// Bad input. A user's text in the message must have passed `names::printable`, as that of a [`Diagnostic`] does.
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self::Said(Status::BadInput, message.to_string())
    }

    pub(crate) fn check_failed(message: impl fmt::Display) -> Self {
        Self::Said(Status::CheckFailed, message.to_string())
    }

    pub(crate) fn interrupted() -> Self {
        Self::Said(Status::Interrupted, "interrupted".into())
    }

    pub fn status(&self) -> Status {
        match self {
            Self::Said(status, _) => *status,
            Self::Usage(error) if !matches!(error.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion) => {
                Status::BadInput
            }
            Self::Usage(_) | Self::ClosedPipe => Status::Done,
        }
    }

    pub(super) fn print(&self, context: &mut Context) -> Status {
        // What was printed before the error comes before it. If a stream is gone, the status still tells.
        let _ = context.stdout.flush();
        let _ = match self {
            Self::Said(_, message) => writeln!(context.stderr, "error: {message}"),
            Self::Usage(error) => {
                let stream: &mut dyn io::Write = if error.use_stderr() { context.stderr } else { context.stdout };
                let text = error.render();
                let coloured = context.terminal.colour && context.terminal.stderr;
                if coloured { write!(stream, "{}", text.ansi()) } else { write!(stream, "{text}") }
            }
            Self::ClosedPipe => Ok(()),
        };
        let _ = context.stdout.flush();
        self.status()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Said(_, message) => f.write_str(message),
            Self::Usage(error) => error.fmt(f),
            Self::ClosedPipe => f.write_str("the output was closed"),
        }
    }
}

impl std::error::Error for Error {}

impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(diagnostic)
    }
}

impl From<clap::Error> for Error {
    fn from(error: clap::Error) -> Self {
        Self::Usage(error)
    }
}

/// For the standard streams. An error on a file is worded where the file's name is known.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::new(format!("cannot write the output: {error}")),
        }
    }
}

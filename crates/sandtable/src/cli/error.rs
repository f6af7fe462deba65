//! How a command fails.

use std::io;

use clap::error::ErrorKind as UsageKind;

use super::{Context, Status};
use crate::ErrorKind;
use crate::tasks::{Caller, Failure};

pub(super) type Result<T> = std::result::Result<T, Error>;

#[derive(Debug)]
pub(super) enum Error {
    Task(Failure),
    /// Bad flags, or a call for help or the version.
    Usage(clap::Error),
}

impl Error {
    pub(super) fn print(self, context: &mut Context) -> Status {
        // What was printed before the error comes before it. If a stream is gone, the status still tells.
        let _ = context.stdout.flush();
        match self {
            Self::Task(Failure::Error(error)) => {
                error.warnings().iter().chain(&error.summary()).for_each(|message| context.warn(message));
                if error.kind() == ErrorKind::CheckFailed { Status::CheckFailed } else { Status::BadInput }
            }
            // Whoever read the output has had enough.
            Self::Task(Failure::Output(error)) if error.kind() == io::ErrorKind::BrokenPipe => Status::Done,
            Self::Task(Failure::Output(error)) => {
                context.say(format_args!("error: cannot write the output: {error}"));
                Status::BadInput
            }
            Self::Task(Failure::Interrupted) => {
                context.say("error: interrupted");
                Status::Interrupted
            }
            Self::Usage(error) => print_usage(&error, context),
        }
    }
}

fn print_usage(error: &clap::Error, context: &mut Context) -> Status {
    let stream: &mut dyn io::Write = if error.use_stderr() { context.stderr } else { context.stdout };
    let text = error.render();
    let coloured = context.terminal.colour && context.terminal.stderr;
    let _ = if coloured { write!(stream, "{}", text.ansi()) } else { write!(stream, "{text}") };
    let _ = stream.flush();
    if matches!(error.kind(), UsageKind::DisplayHelp | UsageKind::DisplayVersion) {
        Status::Done
    } else {
        Status::BadInput
    }
}

impl From<Failure> for Error {
    fn from(failure: Failure) -> Self {
        Self::Task(failure)
    }
}

impl From<crate::Error> for Error {
    fn from(error: crate::Error) -> Self {
        Self::Task(error.into())
    }
}

impl From<sandtable_core::Diagnostic> for Error {
    fn from(diagnostic: sandtable_core::Diagnostic) -> Self {
        Self::Task(diagnostic.into())
    }
}

/// For the standard streams. An error on a file is worded where the file's name is known.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        Self::Task(error.into())
    }
}

impl From<clap::Error> for Error {
    fn from(error: clap::Error) -> Self {
        Self::Usage(error)
    }
}

//! Whoever runs a task, and the ways in which a task can fail.

use std::io::{self, Write};
use std::path::Path;

use sandtable_core::Diagnostic;
use sandtable_core::diagnostic::ArgumentStyle;

use crate::{Error, Message, Rules};

/// What a task may use of the program that runs it.
pub trait Caller {
    /// How this caller writes the name of an argument.
    fn style(&self) -> ArgumentStyle;

    /// The command or the call that is being carried out, for the foot of a page.
    fn origin(&self) -> String;

    fn warn(&mut self, message: &Message);

    /// Where results go that are written as they come, or to a file named `-`.
    fn out(&mut self) -> &mut dyn Write;

    fn is_interrupted(&self) -> bool;

    fn streams(&self) -> Streams {
        Streams::default()
    }

    /// Shows a line that is neither a result nor a warning, if a person is there to read it.
    fn remark(&mut self, _line: &str) {}

    /// Comes before each frame of a battle that is played step by step.
    fn clear_screen(&mut self) -> io::Result<()> {
        Ok(())
    }

    /// Comes after each such frame. It returns false once there is nobody left to wait for.
    fn wait_for_step(&mut self) -> io::Result<bool> {
        Ok(false)
    }
}

/// Other names of a caller's streams, such as `/dev/stdout`. They show which files a shell has redirected them to.
#[derive(Clone, Copy, Debug, Default)]
pub struct Streams {
    /// The stream that an input was read from.
    pub input: Option<&'static Path>,
    /// [`Caller::out`].
    pub output: Option<&'static Path>,
}

#[derive(Debug)]
pub enum Failure {
    Error(Error),
    /// The caller's own output could not be written.
    Output(io::Error),
    Interrupted,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// A diagnostic with no file is about the request.
impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Error(Error::request(diagnostic))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

pub(super) fn warn_of(rules: &Rules, caller: &mut dyn Caller) {
    rules.warnings().iter().for_each(|warning| caller.warn(warning));
}

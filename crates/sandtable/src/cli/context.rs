//! What a command may use of the world around it.

use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sandtable_core::diagnostic::ArgumentStyle;
use sandtable_core::{Diagnostic, GameType};

use super::{Result, Status};
use crate::files::{read_up_to, unreadable};
use crate::tasks::{Caller, Input, Output};
use crate::{Error, Message};

pub struct Context<'a> {
    pub(super) games: &'static [&'static dyn GameType],
    /// `None` once a file has been read from it.
    stdin: Option<&'a mut dyn BufRead>,
    /// For results. It may be buffered, so flush it before waiting for a person.
    pub(super) stdout: &'a mut dyn Write,
    pub(super) stderr: &'a mut dyn Write,
    pub(super) terminal: Terminal,
    pub(super) interrupt: Arc<Interrupt>,
    /// Plays the lab's battles in place of this machine's threads.
    pub executor: Option<&'a dyn sandtable_lab::Executor>,
    /// The command as it could be typed again.
    pub(super) command_line: String,
    /// The progress bar on stderr, which makes room for each message.
    bar: ProgressBar,
}

/// Which streams a person is looking at. The default is none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Terminal {
    pub stdin: bool,
    pub stdout: bool,
    pub stderr: bool,
    /// Whether stdout takes colour.
    pub colour: bool,
    pub width: Option<usize>,
}

/// Ctrl-C.
#[derive(Debug, Default)]
pub(super) struct Interrupt {
    raised: AtomicBool,
    caught: AtomicBool,
}

impl Interrupt {
    /// Asks the command to stop. It returns whether the command will stop by itself, which is believed only once.
    pub(super) fn raise(&self) -> bool {
        !self.raised.swap(true, Ordering::Relaxed) && self.caught.load(Ordering::Relaxed)
    }

    pub(super) fn is_raised(&self) -> bool {
        self.raised.load(Ordering::Relaxed)
    }

    /// Promises that the command will watch for it from now on. Until then Ctrl-C ends the process.
    pub(super) fn catch(&self) {
        self.caught.store(true, Ordering::Relaxed);
    }
}

/// The command's way to write an argument's name.
pub(super) fn as_flag(name: &str) -> String {
    format!("--{}", name.replace('_', "-"))
}

impl<'a> Context<'a> {
    pub fn new(
        games: &'static [&'static dyn GameType],
        stdin: &'a mut dyn BufRead,
        stdout: &'a mut dyn Write,
        stderr: &'a mut dyn Write,
    ) -> Self {
        let (terminal, interrupt, command_line) = Default::default();
        let (stdin, bar) = (Some(stdin), ProgressBar::hidden());
        Self { games, stdin, stdout, stderr, terminal, interrupt, executor: None, command_line, bar }
    }

    pub(super) fn take_stdin(&mut self) -> Result<&'a mut dyn BufRead> {
        let taken = || Diagnostic::new("stdin can hold only one of the two files").advise("name a file for the other");
        Ok(self.stdin.take().ok_or_else(|| Error::request(taken()))?)
    }

    /// What a file argument names. For `-` it reads stdin, up to a little over `limit` bytes.
    pub(super) fn input(&mut self, file: Option<&Path>, limit: usize) -> Result<Option<Input>> {
        match file {
            Some(file) if file == "-" => {
                let bytes = read_up_to(self.take_stdin()?, limit).map_err(|error| unreadable("stdin", &error))?;
                Ok(Some(Input::Bytes { name: "stdin".into(), bytes }))
            }
            file => Ok(file.map(|file| Input::FileOrGame(file.into()))),
        }
    }

    /// Prints a task's result as text or as JSON.
    pub(super) fn print(&mut self, output: &Output, as_json: bool) -> Result<Status> {
        let printed = match as_json.then(|| output.json()).flatten() {
            Some(json) => writeln!(self.stdout, "{json:#}"),
            None => self.stdout.write_all(output.shown(self.terminal.width, self.terminal.colour).as_bytes()),
        };
        match printed.and_then(|()| self.stdout.flush()) {
            // A failed check has still failed if nobody reads to the end.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(output.status),
        }
    }

    /// A line on stderr. A message that cannot be shown is no reason to fail.
    pub(super) fn say(&mut self, line: impl Display) {
        let _ = self.bar.suspend(|| writeln!(self.stderr, "{line}"));
    }

    /// Does some work with a progress bar, which is on stderr if that is a terminal, and shows the time left.
    pub(super) fn with_bar<T>(&mut self, label: &str, work: impl FnOnce(&mut Self, ProgressBar) -> T) -> T {
        if self.terminal.stderr {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
            self.bar = ProgressBar::new(1)
                .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
                .with_message(label.to_owned())
                .with_finish(ProgressFinish::AndClear);
        }
        let bar = self.bar.clone();
        let result = work(self, bar);
        std::mem::replace(&mut self.bar, ProgressBar::hidden()).finish_and_clear();
        result
    }
}

impl Caller for Context<'_> {
    fn style(&self) -> ArgumentStyle {
        as_flag
    }

    fn origin(&self) -> String {
        self.command_line.clone()
    }

    fn warn(&mut self, message: &Message) {
        self.say(format_args!("{}: {}", message.severity(), message.render(as_flag)));
    }

    fn out(&mut self) -> &mut dyn Write {
        self.stdout
    }

    fn is_interrupted(&self) -> bool {
        self.interrupt.is_raised()
    }

    fn remark(&mut self, line: &str) {
        self.say(line);
    }

    fn clear_screen(&mut self) -> io::Result<()> {
        const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";
        if self.terminal.stdout { self.stdout.write_all(CLEAR_SCREEN) } else { Ok(()) }
    }

    fn wait_for_step(&mut self) -> io::Result<bool> {
        self.stdout.flush()?;
        if self.terminal.stdin {
            self.say("Press Enter for the next frame, or Ctrl-D for all the rest.");
        }
        Ok(self.stdin.as_mut().is_some_and(|stdin| stdin.skip_until(b'\n').is_ok_and(|length| length > 0)))
    }
}

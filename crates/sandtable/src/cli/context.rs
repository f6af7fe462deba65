//! What a command may use of the world around it.

use std::fmt::Display;
use std::io::{self, BufRead, Write};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use indicatif::ProgressBar;
use sandtable_core::diagnostic::ArgumentStyle;
use sandtable_core::{Diagnostic, GameType};

use super::{Result, Status};
use crate::files::{read_up_to, unreadable};
use crate::tasks::{Caller, Input, Output, Streams};
use crate::{Error, Message};

pub struct Context<'a> {
    pub(super) games: &'static [&'static dyn GameType],
    /// `None` once a file has been read from it.
    stdin: Option<&'a mut dyn BufRead>,
    /// For results. It may be buffered, so flush it before waiting for a person.
    pub(super) stdout: &'a mut dyn Write,
    pub(super) stderr: &'a mut dyn Write,
    pub(super) terminal: Terminal,
    pub(super) streams: Streams,
    pub(super) interrupt: Arc<Interrupt>,
    /// Plays the lab's battles in place of this machine's threads.
    pub executor: Option<&'a dyn sandtable_lab::Executor>,
    /// The command as it could be typed again.
    pub(super) command_line: String,
    /// The progress bar on stderr, which makes room for each message.
    bar: ProgressBar,
    /// How many lines of the screen its messages have taken.
    lines_said: usize,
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
    pub height: Option<usize>,
}

/// Ctrl-C.
#[derive(Debug, Default)]
pub(super) struct Interrupt {
    raised: AtomicBool,
    caught: AtomicBool,
    /// The progress bar of a run that says when it is interrupted.
    bar: OnceLock<ProgressBar>,
}

impl Interrupt {
    /// Asks the command to stop. It returns whether the command will stop by itself, which is believed only once.
    pub(super) fn raise(&self, stderr: &mut dyn Write) -> bool {
        let will_stop = !self.is_raised() && self.caught.load(Ordering::Relaxed);
        if let Some(bar) = self.bar.get().filter(|_| will_stop) {
            _ = bar.suspend(|| writeln!(stderr, "Stopping. Press Ctrl-C again to quit without the result."));
        }
        self.raised.store(true, Ordering::Relaxed);
        will_stop
    }

    pub(super) fn is_raised(&self) -> bool {
        self.raised.load(Ordering::Relaxed)
    }

    /// Promises that the command will watch for it from now on. Until then Ctrl-C ends the process.
    pub(super) fn catch(&self) {
        self.caught.store(true, Ordering::Relaxed);
    }

    /// As [`Self::catch`], and Ctrl-C is then acknowledged above this bar.
    pub(super) fn catch_aloud(&self, bar: &ProgressBar) {
        self.bar.get_or_init(|| bar.clone());
        self.catch();
    }
}

/// The command's way to write an argument's name.
pub(crate) fn as_flag(name: &str) -> String {
    format!("--{}", name.replace('_', "-"))
}

impl<'a> Context<'a> {
    pub fn new(
        games: &'static [&'static dyn GameType],
        stdin: &'a mut dyn BufRead,
        stdout: &'a mut dyn Write,
        stderr: &'a mut dyn Write,
    ) -> Self {
        let (terminal, streams, interrupt, command_line, lines_said) = Default::default();
        let (stdin, bar) = (Some(stdin), ProgressBar::hidden());
        Self {
            games,
            stdin,
            stdout,
            stderr,
            terminal,
            streams,
            interrupt,
            executor: None,
            command_line,
            bar,
            lines_said,
        }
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
        self.end_printing(printed, output)
    }

    /// Prints a task's result as text. On a terminal, a report is cut to what the screen holds.
    pub(super) fn print_screenful(&mut self, output: &Output) -> Result<Status> {
        let Terminal { stdout: true, width: Some(width), height: Some(height), colour, .. } = self.terminal else {
            return self.print(output, false);
        };
        // The prompt needs a line. A few warnings stay in sight too, but many would crowd out the answer.
        let lines = height.saturating_sub(1 + self.lines_said.min(height / 6));
        let text = output.shown_within(lines, sandtable_report::Terminal { width, colour }, &as_flag("full"));
        let printed = self.stdout.write_all(text.as_bytes());
        self.end_printing(printed, output)
    }

    fn end_printing(&mut self, printed: io::Result<()>, output: &Output) -> Result<Status> {
        match printed.and_then(|()| self.stdout.flush()) {
            // A failed check has still failed if nobody reads to the end.
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(output.status),
        }
    }

    /// A line on stderr. A message that cannot be shown is no reason to fail.
    pub(super) fn say(&mut self, line: impl Display) {
        if let Terminal { stderr: true, width: Some(width @ 1..), .. } = self.terminal {
            let rows = |line| console::measure_text_width(line).div_ceil(width).max(1);
            self.lines_said += line.to_string().lines().map(rows).sum::<usize>();
        }
        let _ = self.bar.suspend(|| writeln!(self.stderr, "{line}"));
    }

    /// Does some work with a progress bar, which is on stderr if that is a terminal, and shows the time left.
    pub(super) fn with_bar<T>(&mut self, label: &str, work: impl FnOnce(&mut Self, ProgressBar) -> T) -> T {
        if self.terminal.stderr {
            self.bar = super::bar::bar(label);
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

    fn streams(&self) -> Streams {
        Streams { input: self.streams.input.filter(|_| self.stdin.is_none()), ..self.streams }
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

//! What a command may use of the world around it.

use std::fmt::Display;
use std::io::{BufRead, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use sandtable_core::{Diagnostic, GameType, names};

pub struct Context<'a> {
    pub games: &'static [&'static dyn GameType],
    pub stdin: &'a mut dyn BufRead,
    /// For results. It may be buffered, so flush it before waiting for a person.
    pub stdout: &'a mut dyn Write,
    pub stderr: &'a mut dyn Write,
    pub terminal: Terminal,
    pub interrupt: Arc<Interrupt>,
    /// Plays the lab's battles in place of this machine's threads.
    pub executor: Option<&'a dyn sandtable_lab::Executor>,
    /// The files read so far, which a result must not replace.
    pub(super) inputs: Vec<PathBuf>,
    /// The command as it could be typed again.
    pub(crate) command_line: String,
}

/// Which streams a person is looking at. The default is none.
#[derive(Clone, Copy, Debug, Default)]
pub struct Terminal {
    pub stdin: bool,
    pub stdout: bool,
    pub stderr: bool,
    /// Whether stdout takes colour.
    pub colour: bool,
    pub width: Option<usize>,
}

/// Ctrl-C.
#[derive(Debug, Default)]
pub struct Interrupt {
    raised: Arc<AtomicBool>,
    caught: AtomicBool,
}

impl Interrupt {
    /// Asks the command to stop. Returns whether it will do so by itself, which a second request no longer trusts.
    pub fn raise(&self) -> bool {
        !self.raised.swap(true, Ordering::Relaxed) && self.caught.load(Ordering::Relaxed)
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.raised.load(Ordering::Relaxed)
    }

    /// The flag, for a command that promises to watch it. Until then Ctrl-C ends the process.
    pub(crate) fn catch(&self) -> Arc<AtomicBool> {
        self.caught.store(true, Ordering::Relaxed);
        self.raised.clone()
    }
}

impl<'a> Context<'a> {
    pub fn new(
        games: &'static [&'static dyn GameType],
        stdin: &'a mut dyn BufRead,
        stdout: &'a mut dyn Write,
        stderr: &'a mut dyn Write,
    ) -> Self {
        let (terminal, interrupt, inputs, command_line) = Default::default();
        Self { games, stdin, stdout, stderr, terminal, interrupt, executor: None, inputs, command_line }
    }

    pub(crate) fn game(&self, name: &str) -> Result<&'static dyn GameType, Diagnostic> {
        find_game(self.games, name)
    }

    /// A line on stderr. A message that cannot be shown is no reason to fail.
    pub(crate) fn note(&mut self, message: impl Display) {
        let _ = writeln!(self.stderr, "{message}");
    }

    /// A bar on stderr if that is a terminal. It shows the time left, and goes when it is dropped.
    pub(crate) fn progress(&self, label: &str, total: u64) -> ProgressBar {
        if !self.terminal.stderr {
            return ProgressBar::hidden();
        }
        let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%, {eta} left");
        ProgressBar::new(total)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(label.to_owned())
            .with_finish(ProgressFinish::AndClear)
    }
}

pub(super) fn find_game(games: &[&'static dyn GameType], name: &str) -> Result<&'static dyn GameType, Diagnostic> {
    Ok(games[names::find("game", name, games.iter().map(|game| game.name()))?])
}

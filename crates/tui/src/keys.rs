//! Reads the terminal's events on a thread of its own.
//!
//! Once a terminal is closed, the library's reader never returns. So the player does not wait for it blindly, and is
//! free to leave and save the game.

use std::io;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use ratatui::crossterm::event::{self, Event};

/// How long the reader may be overdue before the terminal is suspected.
const GRACE: Duration = Duration::from_millis(100);

/// The thread reads only when it is asked to, so it takes no key that was meant for the shell.
pub(crate) struct Keys {
    requests: Sender<Duration>,
    answers: Receiver<io::Result<Option<Event>>>,
}

impl Keys {
    pub(crate) fn start() -> io::Result<Self> {
        let ((requests, waits), (answer, answers)) = (mpsc::channel(), mpsc::channel());
        let read = |wait| event::poll(wait)?.then(event::read).transpose();
        std::thread::Builder::new().spawn(move || waits.iter().try_for_each(|wait| answer.send(read(wait)).ok()))?;
        Ok(Self { requests, answers })
    }

    /// The next event, if one comes within `wait`. If the reader is stuck and `must_leave`, there is none either.
    pub(crate) fn next(&self, wait: Duration, must_leave: &dyn Fn() -> bool) -> io::Result<Option<Event>> {
        self.requests.send(wait).map_err(io::Error::other)?;
        loop {
            match self.answers.recv_timeout(wait + GRACE) {
                Ok(answer) => return answer,
                Err(RecvTimeoutError::Timeout) if must_leave() => return Ok(None),
                Err(RecvTimeoutError::Timeout) => {}
                Err(gone) => return Err(io::Error::other(gone)),
            }
        }
    }
}

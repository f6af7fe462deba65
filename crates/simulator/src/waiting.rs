//! Waiting for a simulator in a way that Ctrl-C can end.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use sandtable_core::Diagnostic;
use sandtable_core::experiment::Stop;

use crate::Failure;

/// How often whoever waits looks at anything else.
pub(crate) const PATIENCE: Duration = Duration::from_millis(50);

pub(crate) fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> Result<thread::JoinHandle<T>, Failure> {
    let failure = |error| Diagnostic::new(format!("cannot start a thread for the simulator: {error}")).into();
    thread::Builder::new().spawn(work).map_err(failure)
}

/// Does the work on a thread of its own. Once `is_stopped`, this raises the work's [`Stop`] and returns nothing.
pub(crate) fn unless_stopped<T: Send + 'static>(
    is_stopped: &dyn Fn() -> bool,
    work: impl FnOnce(&Stop) -> Result<T, Failure> + Send + 'static,
) -> Result<Option<T>, Failure> {
    let (stop, (running, waiting)) = (Stop::new(), mpsc::channel::<()>());
    let own_stop = stop.clone();
    let worker = spawn(move || {
        let _closes_when_done = running;
        work(&own_stop)
    })?;
    while waiting.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
        if is_stopped() {
            stop.raise();
            return Ok(None);
        }
    }
    worker.join().unwrap_or_else(|panic| resume_unwind(panic)).map(Some)
}

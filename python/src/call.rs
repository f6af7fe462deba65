//! One call into the library: it lets go of the GIL, watches for Ctrl-C, and turns warnings into Python's own.

use std::io::Write;
use std::sync::{Mutex, PoisonError, mpsc};
use std::time::Duration;

use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::prelude::*;
use sandtable::Message;
use sandtable::tasks::{Caller, Failure};
use sandtable_core::diagnostic::{ArgumentStyle, in_backticks};

use crate::raised;

/// How soon Ctrl-C is noticed.
const SIGNAL_CHECK: Duration = Duration::from_millis(50);
/// As much as a main thread has, which is what the library is tested with.
const STACK_BYTES: usize = 8 << 20;

/// The exception that ends a call early: Ctrl-C, or one from a Ray cluster.
#[derive(Default)]
pub(crate) struct Stop(Mutex<Option<PyErr>>);

impl Stop {
    pub(crate) fn raise(&self, error: PyErr) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
    }

    pub(crate) fn is_raised(&self) -> bool {
        self.0.lock().map_or(true, |error| error.is_some())
    }
}

/// What a task sees of Python.
pub(crate) struct Call<'a> {
    pub(crate) stop: &'a Stop,
    origin: &'a str,
    out: Vec<u8>,
    warnings: Vec<Message>,
}

impl Caller for Call<'_> {
    fn style(&self) -> ArgumentStyle {
        in_backticks
    }

    fn origin(&self) -> String {
        self.origin.to_owned()
    }

    fn warn(&mut self, message: &Message) {
        self.warnings.push(message.clone());
    }

    fn out(&mut self) -> &mut dyn Write {
        &mut self.out
    }

    fn is_interrupted(&self) -> bool {
        self.stop.is_raised()
    }
}

/// Runs `work` on a thread of its own, so that this one can watch for Ctrl-C. It returns the result, and what the work
/// wrote as it went.
pub(crate) fn call<T: Send>(
    py: Python<'_>,
    origin: &str,
    work: impl FnOnce(&mut Call<'_>) -> Result<T, Failure> + Send,
) -> PyResult<(T, String)> {
    let stop = Stop::default();
    let mut call = Call { stop: &stop, origin, out: Vec::new(), warnings: Vec::new() };
    let result = py.detach(|| {
        let (done, waiting) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                let _closes_when_done = done;
                work(&mut call)
            })?;
            while waiting.recv_timeout(SIGNAL_CHECK) == Err(mpsc::RecvTimeoutError::Timeout) {
                Python::attach(|py| py.check_signals()).unwrap_or_else(|signal| stop.raise(signal));
            }
            std::io::Result::Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })?;
    let Call { out, warnings, .. } = call;
    if let Some(error) = stop.0.into_inner().unwrap_or_else(PoisonError::into_inner) {
        return Err(error);
    }
    let result = result.map_err(|failure| exception(py, failure, &warnings))?;
    for warning in &warnings {
        py.import("sandtable_sim._keywords")?.call_method1("warn", (labelled(warning),))?;
    }
    Ok((result, String::from_utf8_lossy(&out).into_owned()))
}

/// The warnings that came before an error may name its cause, so they become the exception's notes.
fn exception(py: Python<'_>, failure: Failure, warnings: &[Message]) -> PyErr {
    match failure {
        Failure::Error(error) => {
            let notes = Vec::from_iter(warnings.iter().chain(error.warnings()).map(labelled));
            let exception = raised(error);
            notes.into_iter().try_for_each(|note| exception.add_note(py, note)).err().unwrap_or(exception)
        }
        Failure::Output(error) => error.into(),
        Failure::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

fn labelled(message: &Message) -> String {
    format!("{}: {message}", message.severity())
}

//! The commands, run in this process by the same code as the binary.

use std::ffi::OsString;
use std::sync::{Arc, Mutex, mpsc};
use std::time::Duration;

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use sandtable::cli::{self, Context, GAMES, Interrupt, Status, Terminal};
use sandtable_core::report::{Body, Table};

use crate::cluster::Cluster;
use crate::raised;

/// How soon Ctrl-C is noticed.
const SIGNAL_CHECK: Duration = Duration::from_millis(50);
/// As much as a main thread has, which is what the commands are tested with.
const STACK_BYTES: usize = 8 << 20;

/// A cell's text, and its number if it has one.
type Cell = (String, Option<f64>);
/// A title, the columns, and the rows.
type PlainTable = (String, Vec<String>, Vec<Vec<Cell>>);

#[pyclass(frozen, module = "sandtable_sim._native")]
pub(crate) struct Output {
    output: cli::Output,
    /// What the command wrote as it went.
    #[pyo3(get)]
    streamed: String,
}

#[pymethods]
impl Output {
    #[getter]
    fn ok(&self) -> bool {
        self.output.status == Status::Done
    }

    fn json(&self) -> Option<String> {
        self.output.json().map(ToString::to_string)
    }

    fn text(&self) -> String {
        self.output.shown(Terminal::default())
    }

    fn html(&self, py: Python<'_>) -> PyResult<Option<String>> {
        Ok(with_context(py, b"", None, |context| self.output.html(context))?.0)
    }

    /// The sheet of `--csv`, then each table of the report.
    fn tables(&self) -> Vec<PlainTable> {
        let plain = |title: &str, table: &Table| {
            let rows = table.rows.iter().map(|row| row.iter().map(|cell| (cell.text.clone(), cell.number)).collect());
            (title.to_owned(), table.columns.clone(), rows.collect())
        };
        let Some(report) = self.output.report_data() else { return Vec::new() };
        let sections = report.sections.iter().filter_map(|section| match &section.body {
            Body::Table(table) => Some(plain(&section.title, table)),
            _ => None,
        });
        std::iter::once(plain("sheet", &report.sheet)).chain(sections).collect()
    }
}

#[pyfunction]
pub(crate) fn execute(
    py: Python<'_>,
    words: Vec<OsString>,
    stdin: &[u8],
    cluster: Option<Py<PyAny>>,
) -> PyResult<Output> {
    let (output, streamed) = with_context(py, stdin, cluster, |context| cli::execute(words, context))?;
    Ok(Output { output, streamed })
}

/// The `sandtable` command, on the process's own streams. Returns its exit status.
#[pyfunction]
pub(crate) fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| cli::main(GAMES, words) as u8)
}

/// Runs `work` on a thread of its own, so that this one can let go of the GIL and still watch for Ctrl-C. Returns its
/// result and its stdout; what it wrote to stderr becomes a warning.
pub(crate) fn with_context<T: Send>(
    py: Python<'_>,
    mut stdin: &[u8],
    cluster: Option<Py<PyAny>>,
    work: impl FnOnce(&mut Context<'_>) -> cli::Result<T> + Send,
) -> PyResult<(T, String)> {
    let interrupt = Arc::new(Interrupt::default());
    let stop = Mutex::new(None::<PyErr>);
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    let cluster = cluster.map(|pool| Cluster { pool, stop: &stop });
    let result = py.detach(|| {
        let (done, waiting) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let worker = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || {
                let _closes_when_done = done;
                let mut context = Context::new(GAMES, &mut stdin, &mut stdout, &mut stderr);
                context.interrupt = interrupt.clone();
                context.executor = cluster.as_ref().map(|cluster| cluster as _);
                work(&mut context)
            })?;
            while waiting.recv_timeout(SIGNAL_CHECK) == Err(mpsc::RecvTimeoutError::Timeout) {
                if let Err(signal) = Python::attach(|py| py.check_signals()) {
                    interrupt.raise();
                    stop.lock().map(|mut stop| *stop = Some(signal)).ok();
                }
            }
            std::io::Result::Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    })?;
    if let Some(error) = stop.lock().ok().and_then(|mut stop| stop.take()) {
        return Err(error);
    }
    let result = result.map_err(raised)?;
    let notes = String::from_utf8_lossy(&stderr);
    if notes.starts_with("warning: ") || notes.starts_with("note: ") {
        py.import("warnings")?.call_method1("warn", (notes.trim_end(), py.get_type::<PyUserWarning>(), 3))?;
    }
    Ok((result, String::from_utf8_lossy(&stdout).into_owned()))
}

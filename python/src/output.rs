//! What a command gives back to Python.

use pyo3::prelude::*;
use sandtable::tasks::{self, Caller, Status};
use sandtable_core::report::Table;

use crate::call::call;

/// A cell's text, its number if it has one, and whether that is a measurement.
type Cell = (String, Option<f64>, bool);
/// A title, the columns, and the rows.
type PlainTable = (String, Vec<String>, Vec<Vec<Cell>>);

/// The form of what a task writes as it goes.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Text,
    Json,
    JsonLines,
}

#[pyclass(frozen, module = "sandtable_sim._native")]
pub(crate) struct Output {
    pub(crate) output: tasks::Output,
    pub(crate) streamed: String,
    pub(crate) stream: Stream,
}

#[pymethods]
impl Output {
    #[getter]
    fn ok(&self) -> bool {
        self.output.status == Status::Done
    }

    fn json(&self) -> Option<String> {
        self.output.json().map(ToString::to_string).or_else(|| match self.stream {
            Stream::Text => None,
            Stream::Json => Some(self.streamed.clone()),
            Stream::JsonLines => Some(format!("[{}]", self.streamed.trim_end().replace('\n', ","))),
        })
    }

    fn text(&self) -> String {
        Some(self.output.shown(None, false)).filter(|text| !text.is_empty()).unwrap_or_else(|| self.streamed.clone())
    }

    fn html(&self, py: Python<'_>) -> PyResult<Option<String>> {
        let Some(report) = self.output.report() else { return Ok(None) };
        let (html, _) = call(py, "", |call| {
            let page = report.html()?;
            page.warnings.iter().for_each(|warning| call.warn(warning));
            Ok(page.html)
        })?;
        Ok(Some(html))
    }

    /// The table of the CSV, and then each table of the report.
    fn tables(&self) -> Vec<PlainTable> {
        let plain = |(title, table): (&str, &Table)| {
            let rows = table.rows.iter().map(|row| {
                row.iter()
                    .map(|cell| (cell.text.clone(), cell.number, cell.is_measured || cell.estimate.is_some()))
                    .collect()
            });
            (title.to_owned(), table.columns.clone(), rows.collect())
        };
        self.output.tables().into_iter().map(plain).collect()
    }
}

//! A Python function as a simulator. Requests and answers cross as the JSON lines that a program would exchange.

use pyo3::prelude::*;
use sandtable_core::Diagnostic;
use sandtable_simulator::{Failure, Reply, Request, Transport};

/// A `sandtable_sim._function.Function`.
pub(crate) struct Function {
    object: Py<PyAny>,
    name: String,
    /// How many requests keep a Ray cluster busy, if one plays.
    cluster_requests: Option<usize>,
}

impl Function {
    pub(crate) fn new(object: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (name, cluster_requests) =
            (object.getattr("name")?.extract()?, object.getattr("cluster_requests")?.extract()?);
        Ok(Self { object: object.clone().unbind(), name, cluster_requests })
    }
}

impl Transport for Function {
    fn name(&self) -> &str {
        &self.name
    }

    fn ask(&self, request: Request) -> Result<Reply, Failure> {
        let request = request.to_string();
        Python::attach(|py| {
            let answer = self.object.bind(py).call_method1("ask", (request,)).and_then(|answer| answer.extract());
            answer.map(Reply::Line).map_err(|error| Diagnostic::new(error.value(py).to_string()).into())
        })
    }

    /// Two threads would gain nothing under the GIL, and would mix up the numbers of a generator that they share.
    fn fixed_threads(&self) -> Option<(usize, &'static str)> {
        Some(match self.cluster_requests {
            Some(requests) => (requests, "a cluster plays the battles"),
            None => (1, "a Python function plays one battle at a time, unless Ray plays it"),
        })
    }
}

//! The native half of `sandtable_sim`. Only the Python half is offered to users; `_native.pyi` describes this one.

mod cluster;
mod command;
mod envs;
mod simulation;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sandtable::cli::{self, Status};
use sandtable_core::Diagnostic;

pyo3::create_exception!(sandtable_sim, InputError, PyValueError, "Bad input, for which the command line exits with 2.");
pyo3::create_exception!(
    sandtable_sim,
    CheckFailed,
    PyRuntimeError,
    "There is no answer, and the command line exits with 1."
);

fn refused(diagnostic: Diagnostic) -> PyErr {
    InputError::new_err(diagnostic.to_string())
}

fn raised(error: cli::Error) -> PyErr {
    let message = match &error {
        // The lines after the first paragraph are about typing in a shell.
        cli::Error::Usage(usage) => {
            let text = usage.to_string();
            let paragraphs = text.trim_start_matches("error: ").split("\n\n");
            let said = paragraphs.take_while(|text| !text.starts_with("Usage:") && !text.starts_with("For more"));
            said.collect::<Vec<_>>().join("\n")
        }
        _ => error.to_string(),
    };
    match error.status() {
        Status::CheckFailed => CheckFailed::new_err(message),
        _ => InputError::new_err(message),
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::cluster::play_job;
    #[pymodule_export]
    use super::command::{Output, execute, main};
    #[pymodule_export]
    use super::envs::Games;
    #[pymodule_export]
    use super::simulation::{Battle, Scenario};
    #[pymodule_export]
    use super::{CheckFailed, InputError};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

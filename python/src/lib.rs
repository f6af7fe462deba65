//! The native half of `sandtable_sim`. Only the Python half is offered to users; `_native.pyi` describes this one.

mod call;
mod cluster;
mod commands;
mod envs;
mod function;
mod keywords;
mod output;
mod simulation;

use std::ffi::OsString;

use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use sandtable::{Error, ErrorKind};
use sandtable_core::Diagnostic;

pyo3::create_exception!(sandtable_sim, InputError, PyValueError, "A file or an argument is wrong.");
pyo3::create_exception!(
    sandtable_sim,
    CheckFailed,
    PyRuntimeError,
    "The input is valid, but there is no shot, or a replay does not play as it was recorded."
);

pyo3::create_exception!(
    sandtable_sim,
    SimulatorError,
    InputError,
    "A simulator could not be started, failed, or gave an answer that makes no sense."
);

fn refused(diagnostic: Diagnostic) -> PyErr {
    InputError::new_err(diagnostic.to_string())
}

fn raised(error: Error) -> PyErr {
    match error.kind() {
        ErrorKind::CheckFailed => CheckFailed::new_err(error.to_string()),
        ErrorKind::Simulator => SimulatorError::new_err(error.to_string()),
        _ => InputError::new_err(error.to_string()),
    }
}

/// The `sandtable` command, on the process's own streams. It returns the exit status.
#[pyfunction]
fn main(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| sandtable::cli::main(sandtable::tasks::GAMES, words) as u8)
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::cluster::play_job;
    #[pymodule_export]
    use super::commands::{
        aim, batch, bench, check, compare, counter, matchups, new, recorded, replay, rules, run, schema, sweep, test,
        train, tune,
    };
    #[pymodule_export]
    use super::envs::Games;
    #[pymodule_export]
    use super::output::Output;
    #[pymodule_export]
    use super::simulation::{Battle, Rules};
    #[pymodule_export]
    use super::{CheckFailed, InputError, SimulatorError, main};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}

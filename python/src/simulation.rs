//! One battle of any game, step by step. Values cross as JSON text.

use std::ffi::OsString;

use pyo3::prelude::*;
use sandtable::cli;
use sandtable_core::game::Until;
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Document, Events, Game};
use serde_json::json;

use crate::command::with_context;
use crate::refused;

/// A file with its flags, read and validated as the command line would.
#[pyclass(frozen, module = "sandtable_sim._native")]
pub(crate) struct Scenario(pub(crate) Document);

#[pymethods]
impl Scenario {
    #[new]
    fn new(py: Python<'_>, words: Vec<OsString>, stdin: &[u8], starter: bool) -> PyResult<Self> {
        Ok(Self(with_context(py, stdin, None, |context| cli::open(words, context, starter))?.0))
    }

    fn start(&self) -> PyResult<Battle> {
        self.0.load().and_then(|scenario| scenario.start(self.0.seed(), Controller::Bots)).map(Battle).map_err(refused)
    }
}

#[pyclass(module = "sandtable_sim._native")]
pub(crate) struct Battle(pub(crate) Box<dyn Game>);

#[pymethods]
impl Battle {
    fn frame(&self) -> u64 {
        self.0.frame()
    }

    fn is_over(&self) -> bool {
        self.0.is_over()
    }

    fn actors(&self) -> Vec<u32> {
        self.0.actors()
    }

    fn legal_orders(&self, actor: u32) -> Vec<String> {
        self.0.legal_actions(actor).into_iter().map(|action| action.order).collect()
    }

    fn bot_orders(&mut self, py: Python<'_>) -> Option<Vec<(u32, String)>> {
        let actions = py.detach(|| self.0.bot_actions())?;
        Some(actions.into_iter().map(|action| (action.actor, action.order)).collect())
    }

    /// Returns the events.
    fn step(&mut self, orders: Vec<(u32, String)>) -> PyResult<String> {
        let actions: Vec<Action> = orders.into_iter().map(|(actor, order)| Action { actor, order }).collect();
        let mut events = Events::kept();
        self.0.step(&actions, &mut events).map_err(refused)?;
        Ok(json!(events.take()).to_string())
    }

    fn view(&self, actor: u32) -> String {
        self.0.state_seen_by(actor).to_string()
    }

    fn state(&self) -> String {
        json!(self.0.state()).to_string()
    }

    fn outcome(&self) -> String {
        self.0.outcome(Until::End).to_string()
    }

    fn picture(&self) -> String {
        json!(self.0.picture()).to_string()
    }

    fn text(&self) -> String {
        self.0.text()
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }
}

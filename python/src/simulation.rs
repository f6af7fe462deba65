//! One battle of any game, step by step. Values cross as JSON text.

use pyo3::prelude::*;
use sandtable::tasks::{self, Bare, Caller};
use sandtable::{Event, Order};
use serde_json::{Value, json};

use crate::call::call;
use crate::keywords::{Keywords, Source};
use crate::raised;

/// The rules of one battle, read and validated.
#[pyclass(frozen, module = "sandtable_sim._native")]
pub(crate) struct Rules(pub(crate) sandtable::Rules);

#[pymethods]
impl Rules {
    /// With `starter`, a game's name stands for its starter and not for its built-in rules.
    #[new]
    fn new(file: Option<Source<'_>>, keywords: Keywords<'_>, starter: bool) -> PyResult<Self> {
        let (reading, choice) = (keywords.reading()?, keywords.battle_choice(file)?);
        let (rules, _) = call(keywords.py(), &keywords.call, |call| {
            let rules = tasks::load_battle(&reading, &choice, if starter { Bare::Starter } else { Bare::Builtin })?;
            rules.warnings().iter().for_each(|warning| call.warn(warning));
            Ok(rules)
        })?;
        Ok(Self(rules))
    }

    /// JSON that [`Self::restore`] makes the same rules of, with no file at hand.
    fn save(&self) -> String {
        tasks::document(&self.0).file().to_string()
    }

    #[staticmethod]
    fn restore(saved: &str) -> PyResult<Self> {
        sandtable::Rules::from_bytes("saved.json", saved).map(Self).map_err(raised)
    }

    fn start(&self) -> PyResult<Battle> {
        sandtable::Battle::new(&self.0).map(Battle).map_err(raised)
    }
}

#[pyclass(module = "sandtable_sim._native")]
pub(crate) struct Battle(pub(crate) sandtable::Battle);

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
        self.0.legal_orders(actor).into_iter().map(|order| order.text).collect()
    }

    fn bot_orders(&mut self, py: Python<'_>) -> Option<Vec<(u32, String)>> {
        let orders = py.detach(|| self.0.bot_orders())?;
        Some(orders.into_iter().map(|order| (order.actor, order.text)).collect())
    }

    /// Returns the events.
    fn step(&mut self, orders: Vec<(u32, String)>) -> PyResult<String> {
        let orders = Vec::from_iter(orders.into_iter().map(|(actor, text)| Order::new(actor, text)));
        let plain = |Event { what, piece, text, .. }| json!({"what": what, "piece": piece, "text": text});
        Ok(self.0.step(&orders).map_err(raised)?.into_iter().map(plain).collect::<Value>().to_string())
    }

    fn view(&self, actor: u32) -> String {
        self.0.view(actor).to_string()
    }

    fn state(&self) -> String {
        self.0.state().to_string()
    }

    fn outcome(&self) -> String {
        self.0.outcome().to_string()
    }

    fn picture(&self) -> String {
        json!(tasks::picture(&self.0)).to_string()
    }

    fn text(&self) -> String {
        self.0.to_string()
    }

    fn copy(&self) -> Self {
        Self(self.0.clone())
    }
}

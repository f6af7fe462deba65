//! Learning environments as numpy arrays. The games themselves decide what is observed and rewarded.

use numpy::ndarray::{Array, IntoDimension};
use numpy::{Element, IntoPyArray, PyArray, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use sandtable::tasks;
use sandtable_core::Diagnostic;
use sandtable_core::env::{Actions, Batch, EnvOptions, History, Observations, Scores};

use crate::refused;
use crate::simulation::{Battle, Rules};

/// Observations and action masks, by game and agent.
type Seen<'py> = (Bound<'py, PyArray3<f32>>, Bound<'py, PyArray3<i8>>);
/// Rewards, terminations and truncations, by game and agent.
type Scored<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray2<bool>>, Bound<'py, PyArray2<bool>>);

#[pyclass(module = "sandtable_sim._native")]
pub(crate) struct Games(Batch);

#[pymethods]
impl Games {
    /// `units` and `agents` are for the arena.
    #[new]
    fn new(rules: &Rules, count: usize, max_steps: u64, units: usize, agents: Option<Vec<usize>>) -> PyResult<Self> {
        let document = tasks::document(&rules.0);
        let game = document.game();
        let episode = game.episode(document.body(), &EnvOptions { units, agents });
        let episode = episode.unwrap_or_else(|| Err(Diagnostic::new(format!("{} has no environment", game.name()))));
        episode.and_then(|episode| Batch::new(&*episode, count, max_steps)).map(Self).map_err(refused)
    }

    #[getter]
    fn agents(&self) -> usize {
        self.0.spaces().agents
    }

    #[getter]
    fn features(&self) -> usize {
        self.0.spaces().features
    }

    /// How many numbers make an action.
    #[getter]
    fn action_size(&self) -> usize {
        self.0.spaces().actions.size()
    }

    /// Empty if actions are continuous.
    #[getter]
    fn action_names(&self) -> Vec<String> {
        match &self.0.spaces().actions {
            Actions::Named(names) => names.clone(),
            Actions::Continuous(_) => Vec::new(),
        }
    }

    /// Starts the games listed. Without a seed, one goes on to its next episode.
    fn reset<'py>(&mut self, py: Python<'py>, games: Vec<(usize, Option<u64>)>) -> PyResult<Seen<'py>> {
        py.detach(|| games.into_iter().try_for_each(|(game, seed)| self.0.reset(game, seed))).map_err(refused)?;
        Ok(self.observe(py))
    }

    /// A game that ended in the last step ignores its actions, and starts its next episode.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, f64>,
    ) -> PyResult<(Seen<'py>, Scored<'py>)> {
        let actions = actions.to_vec()?;
        let Scores { rewards, terminated, truncated } = py.detach(|| self.0.step(&actions)).map_err(refused)?;
        let shape = (self.0.count(), self.agents());
        Ok((self.observe(py), (array(py, shape, rewards), array(py, shape, terminated), array(py, shape, truncated))))
    }

    /// JSON with which [`Self::restore`] brings games of the same rules to where these are.
    fn save(&self) -> String {
        serde_json::json!(self.0.histories()).to_string()
    }

    fn restore(&mut self, py: Python<'_>, saved: &str) -> PyResult<()> {
        let histories = serde_json::from_str::<Vec<History>>(saved).map_err(|error| Diagnostic::new(error.to_string()));
        py.detach(|| self.0.restore(&histories?)).map_err(refused)
    }

    /// A copy of one game, to draw or to read.
    fn battle(&self, game: usize) -> PyResult<Battle> {
        self.0.battle(game).map(|game| Battle(tasks::battle_of(game))).map_err(refused)
    }
}

impl Games {
    fn observe<'py>(&self, py: Python<'py>) -> Seen<'py> {
        let Observations { features, masks } = py.detach(|| self.0.observe());
        let (games, agents, choices) = (self.0.count(), self.agents(), self.0.spaces().actions.choices());
        (array(py, (games, agents, self.features()), features), array(py, (games, agents, choices), masks))
    }
}

/// Hands the numbers to numpy without copying them.
fn array<T: Element, Shape: IntoDimension>(
    py: Python<'_>,
    shape: Shape,
    numbers: Vec<T>,
) -> Bound<'_, PyArray<T, Shape::Dim>> {
    Array::from_shape_vec(shape, numbers).expect("a batch returns as many numbers as its spaces say").into_pyarray(py)
}

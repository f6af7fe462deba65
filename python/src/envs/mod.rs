//! The games as learning environments, any number of them side by side. `docs/python.md` gives each one's
//! observations, actions and rewards.

mod ants;
mod arena;
mod artillery;
mod dungeon;
mod episode;
mod vulture;

use numpy::ndarray::{Array2, Array3};
use numpy::{IntoPyArray, PyArray2, PyArray3, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use sandtable_core::Diagnostic;
use sandtable_core::random::Stream;

use self::episode::{Actions, Episode, Features, Spaces};
use crate::refused;
use crate::simulation::{Battle, Scenario};

/// The most numbers that one call returns, which is 1 GiB of them.
const OBSERVED_MAX: usize = 1 << 28;

/// Observations and action masks, by game and agent.
type Seen<'py> = (Bound<'py, PyArray3<f32>>, Bound<'py, PyArray3<i8>>);
/// Rewards, terminations and truncations, by game and agent.
type Scored<'py> = (Bound<'py, PyArray2<f64>>, Bound<'py, PyArray2<bool>>, Bound<'py, PyArray2<bool>>);

struct Table {
    episode: Box<dyn Episode>,
    /// The seeds of the episodes to come.
    seeds: Stream,
    steps: u64,
    over: bool,
}

impl Table {
    fn reset(&mut self, seed: Option<u64>) -> Result<(), Diagnostic> {
        if let Some(seed) = seed {
            self.seeds = Stream::new(seed, "episodes");
        }
        (self.steps, self.over) = (0, false);
        self.episode.reset(seed.unwrap_or_else(|| self.seeds.next_u64()))
    }
}

#[pyclass(module = "sandtable_sim._native")]
pub(crate) struct Games {
    tables: Vec<Table>,
    spaces: Spaces,
    max_steps: u64,
}

#[pymethods]
impl Games {
    /// `units` and `agents` are for the arena.
    #[new]
    fn new(
        scenario: &Scenario,
        count: usize,
        max_steps: u64,
        units: usize,
        agents: Option<Vec<usize>>,
    ) -> PyResult<Self> {
        let body = scenario.0.body();
        let episode = match scenario.0.game().name() {
            "ants" => ants::episode(body),
            "arena" => arena::episode(body, units, agents),
            "artillery" => artillery::episode(body),
            "dungeon" => dungeon::episode(body),
            "rts" => vulture::episode(body),
            game => Err(Diagnostic::new(format!("{game} has no environment"))),
        }
        .map_err(refused)?;
        let spaces = episode.spaces();
        let numbers = count.saturating_mul(spaces.agents).saturating_mul(spaces.features + spaces.actions.choices());
        if numbers > OBSERVED_MAX {
            let cause = format!("a step would return {numbers} numbers, over the limit of {OBSERVED_MAX}");
            return Err(refused(Diagnostic::new(cause).advise("play fewer games at once")));
        }
        let table = |_| Table { episode: episode.boxed_clone(), seeds: Stream::from_state(0), steps: 0, over: false };
        Ok(Self { tables: (0..count).map(table).collect(), spaces, max_steps })
    }

    #[getter]
    fn agents(&self) -> usize {
        self.spaces.agents
    }

    #[getter]
    fn features(&self) -> usize {
        self.spaces.features
    }

    /// How many numbers make an action.
    #[getter]
    fn action_size(&self) -> usize {
        self.spaces.actions.size()
    }

    /// Empty if actions are continuous.
    #[getter]
    fn action_names(&self) -> Vec<String> {
        match &self.spaces.actions {
            Actions::Named(names) => names.clone(),
            Actions::Continuous(_) => Vec::new(),
        }
    }

    /// Starts the games listed. Without a seed, one goes on to its next episode.
    fn reset<'py>(&mut self, py: Python<'py>, games: Vec<(usize, Option<u64>)>) -> PyResult<Seen<'py>> {
        let reset = |(game, seed): (usize, Option<u64>)| self.tables[game].reset(seed);
        py.detach(|| games.into_iter().try_for_each(reset)).map_err(refused)?;
        Ok(self.observe(py))
    }

    /// A game that ended in the last step ignores its actions, and starts its next episode.
    fn step<'py>(
        &mut self,
        py: Python<'py>,
        actions: PyReadonlyArray1<'py, f64>,
    ) -> PyResult<(Seen<'py>, Scored<'py>)> {
        let actions = actions.to_vec()?;
        let (agents, size) = (self.spaces.agents, self.spaces.actions.size());
        self.spaces.actions.check(&actions, self.tables.len() * agents).map_err(refused)?;
        let shape = (self.tables.len(), agents);
        let mut rewards = Array2::zeros(shape);
        let (mut terminated, mut truncated) = (Array2::from_elem(shape, false), Array2::from_elem(shape, false));
        let mut earned = vec![0.0; agents];
        let step = || {
            for (game, (table, actions)) in self.tables.iter_mut().zip(actions.chunks(agents * size)).enumerate() {
                if table.over {
                    table.reset(None)?;
                    continue;
                }
                earned.fill(0.0);
                table.episode.step(actions, &mut earned)?;
                table.steps += 1;
                let out_of_time = table.steps >= self.max_steps || table.episode.is_out_of_time();
                table.over = true;
                for (agent, &reward) in earned.iter().enumerate() {
                    let done = table.episode.is_terminated(agent);
                    rewards[(game, agent)] = reward;
                    (terminated[(game, agent)], truncated[(game, agent)]) = (done, !done && out_of_time);
                    table.over &= done || out_of_time;
                }
            }
            Ok(())
        };
        py.detach(step).map_err(refused)?;
        Ok((self.observe(py), (rewards.into_pyarray(py), terminated.into_pyarray(py), truncated.into_pyarray(py))))
    }

    /// A copy of one game, to draw or to read.
    fn battle(&self, game: usize) -> Battle {
        Battle(self.tables[game].episode.as_game())
    }
}

impl Games {
    fn observe<'py>(&self, py: Python<'py>) -> Seen<'py> {
        let Spaces { agents, features, .. } = self.spaces;
        let choices = self.spaces.actions.choices();
        let (observations, masks) = py.detach(|| {
            let mut observations = Array3::zeros((self.tables.len(), agents, features));
            let mut masks = Array3::zeros((self.tables.len(), agents, choices));
            if let (Some(observations), Some(masks)) = (observations.as_slice_mut(), masks.as_slice_mut()) {
                for (game, (table, row)) in
                    self.tables.iter().zip(observations.chunks_mut(agents * features)).enumerate()
                {
                    let masks = &mut masks[game * agents * choices..][..agents * choices];
                    table.episode.observe(&mut Features::new(row), masks);
                }
            }
            (observations, masks)
        });
        (observations.into_pyarray(py), masks.into_pyarray(py))
    }
}

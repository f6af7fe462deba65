//! Any number of games side by side, each of which goes on to its next episode by itself.

use serde::{Deserialize, Serialize};

use super::{Episode, Features, Spaces};
use crate::random::Stream;
use crate::{Diagnostic, Game};

/// The most numbers that one observation of all the games may have, which is 1 GiB of them.
const OBSERVED_MAX: usize = 1 << 28;

/// Several copies of one environment.
pub struct Batch {
    games: Vec<Slot>,
    spaces: Spaces,
    max_steps: u64,
}

/// Both lists are ordered by game, then by agent.
#[derive(Clone, Debug, PartialEq)]
pub struct Observations {
    /// [`Spaces::features`] numbers for each agent.
    pub features: Vec<f32>,
    /// For each agent and each named action, 1 if it may be taken.
    pub masks: Vec<i8>,
}

/// What a step brought. Each list has an entry for each agent, ordered by game.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    pub rewards: Vec<f64>,
    /// The agent has won or lost.
    pub terminated: Vec<bool>,
    /// The agent has run out of time.
    pub truncated: Vec<bool>,
}

/// All that it takes to bring one game back to where it is, by playing its episode again.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// The seed of the episode, once there is one.
    seed: Option<u64>,
    /// The actions of each step so far.
    actions: Vec<f64>,
    /// The state of the stream that gives the seeds of the episodes to come.
    later_seeds: u64,
}

struct Slot {
    episode: Box<dyn Episode>,
    history: History,
    steps: u64,
    is_over: bool,
}

impl Slot {
    fn reset(&mut self, seed: Option<u64>) -> Result<(), Diagnostic> {
        let mut seeds = seed.map_or(Stream::from_state(self.history.later_seeds), |seed| Stream::new(seed, "episodes"));
        let seed = seed.unwrap_or_else(|| seeds.next_u64());
        (self.history.seed, self.history.later_seeds) = (Some(seed), seeds.state());
        self.history.actions.clear();
        (self.steps, self.is_over) = (0, false);
        self.episode.reset(seed)
    }

    /// There is a reward for each agent. It returns whether the game has run out of time.
    fn step(&mut self, actions: &[f64], rewards: &mut [f64], max_steps: u64) -> Result<bool, Diagnostic> {
        self.episode.step(actions, rewards)?;
        self.history.actions.extend_from_slice(actions);
        self.steps += 1;
        let is_out_of_time = self.steps >= max_steps || self.episode.is_out_of_time();
        self.is_over = is_out_of_time || (0..rewards.len()).all(|agent| self.episode.is_terminated(agent));
        Ok(is_out_of_time)
    }
}

impl Batch {
    /// `count` copies of `episode`, each cut off after `max_steps`. Each must be reset before its first step.
    pub fn new(episode: &dyn Episode, count: usize, max_steps: u64) -> Result<Self, Diagnostic> {
        let spaces = episode.spaces();
        let numbers = count.saturating_mul(spaces.agents).saturating_mul(spaces.features + spaces.actions.choices());
        if numbers > OBSERVED_MAX {
            let cause = format!("a step would return {numbers} numbers, over the limit of {OBSERVED_MAX}");
            return Err(Diagnostic::new(cause).advise("play fewer games at once"));
        }
        let slot = |_| Slot { episode: episode.boxed_clone(), history: History::default(), steps: 0, is_over: false };
        Ok(Self { games: (0..count).map(slot).collect(), spaces, max_steps })
    }

    /// How many games there are.
    pub fn count(&self) -> usize {
        self.games.len()
    }

    pub fn spaces(&self) -> &Spaces {
        &self.spaces
    }

    /// Starts one game again. Without a seed, it goes on to its next episode.
    pub fn reset(&mut self, game: usize, seed: Option<u64>) -> Result<(), Diagnostic> {
        self.games.get_mut(game).ok_or_else(|| no_game(game))?.reset(seed)
    }

    /// Takes every agent's action. A game that ended in the last step ignores its actions, and starts its next episode.
    pub fn step(&mut self, actions: &[f64]) -> Result<Scores, Diagnostic> {
        let (agents, size) = (self.spaces.agents, self.spaces.actions.size());
        let all = self.games.len() * agents;
        self.spaces.actions.check(actions, all)?;
        let mut scores = Scores { rewards: vec![0.0; all], terminated: vec![false; all], truncated: vec![false; all] };
        for (game, (slot, actions)) in self.games.iter_mut().zip(actions.chunks(agents * size)).enumerate() {
            if slot.is_over {
                slot.reset(None)?;
                continue;
            }
            let first = game * agents;
            let is_out_of_time = slot.step(actions, &mut scores.rewards[first..first + agents], self.max_steps)?;
            for agent in 0..agents {
                let is_done = slot.episode.is_terminated(agent);
                scores.terminated[first + agent] = is_done;
                scores.truncated[first + agent] = !is_done && is_out_of_time;
            }
        }
        Ok(scores)
    }

    /// One for each game.
    pub fn histories(&self) -> Vec<&History> {
        self.games.iter().map(|slot| &slot.history).collect()
    }

    /// Brings each game to where that of another batch of the same environment was.
    pub fn restore(&mut self, histories: &[History]) -> Result<(), Diagnostic> {
        let agents = self.spaces.agents;
        for (slot, history) in self.games.iter_mut().zip(histories).filter(|(_, history)| history.seed.is_some()) {
            slot.reset(history.seed)?;
            for actions in history.actions.chunks(agents * self.spaces.actions.size()) {
                self.spaces.actions.check(actions, agents)?;
                slot.step(actions, &mut vec![0.0; agents], self.max_steps)?;
            }
            slot.history.later_seeds = history.later_seeds;
        }
        Ok(())
    }

    pub fn observe(&self) -> Observations {
        let Spaces { agents, features, ref actions } = self.spaces;
        let (row, mask_row) = (agents * features, agents * actions.choices());
        let mut seen =
            Observations { features: vec![0.0; self.count() * row], masks: vec![0; self.count() * mask_row] };
        for (game, (slot, numbers)) in self.games.iter().zip(seen.features.chunks_mut(row)).enumerate() {
            slot.episode.observe(&mut Features::new(numbers), &mut seen.masks[game * mask_row..][..mask_row]);
        }
        seen
    }

    /// A copy of one game's battle, to draw or to read.
    pub fn battle(&self, game: usize) -> Result<Box<dyn Game>, Diagnostic> {
        Ok(self.games.get(game).ok_or_else(|| no_game(game))?.episode.as_game())
    }
}

fn no_game(game: usize) -> Diagnostic {
    Diagnostic::new(format!("there is no game {game}"))
}

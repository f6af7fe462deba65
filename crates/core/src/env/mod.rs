//! The games as learning environments. `docs/python.md` gives each one's observations, actions and rewards.

mod batch;

pub use batch::{Batch, History, Observations, Scores};

use crate::{Diagnostic, Game};

/// How to set an environment up. Only a game in which several agents play reads these.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct EnvOptions {
    /// How many units to place at random, if the scenario places none.
    pub units: usize,
    /// The units that agents control. The default is all of them.
    pub agents: Option<Vec<usize>>,
}

/// One game as a learning agent meets it. It must be reset before its first step.
pub trait Episode: Send + Sync {
    /// The sizes of its observations and actions, which are the same in every episode.
    fn spaces(&self) -> Spaces;

    /// Starts a new episode, which depends on the seed alone.
    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic>;

    /// Takes each agent's action, which must be in its space, and adds to its reward. A masked action does nothing.
    fn step(&mut self, actions: &[f64], rewards: &mut [f64]) -> Result<(), Diagnostic>;

    /// Writes each agent's observation in turn, and a 1 in its mask for each action that it may take. Both buffers
    /// start as zeros.
    fn observe(&self, features: &mut Features<'_>, masks: &mut [i8]);

    /// Whether the game is won or lost for this agent.
    fn is_terminated(&self, agent: usize) -> bool;

    /// Whether the game's own turn limit has passed.
    fn is_out_of_time(&self) -> bool {
        false
    }

    /// A copy of the battle as it stands, to draw or to read.
    fn as_game(&self) -> Box<dyn Game>;

    fn boxed_clone(&self) -> Box<dyn Episode>;
}

/// What an environment takes and returns.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Spaces {
    pub agents: usize,
    /// How many numbers one agent's observation has.
    pub features: usize,
    pub actions: Actions,
}

/// What one agent can do in a step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Actions {
    /// One of these, given by its index.
    Named(Vec<String>),
    /// This many numbers, each from -1 to 1.
    Continuous(usize),
}

impl Actions {
    /// How many numbers make an action.
    pub fn size(&self) -> usize {
        match self {
            Self::Named(_) => 1,
            Self::Continuous(size) => *size,
        }
    }

    /// How many entries an agent's mask has.
    pub fn choices(&self) -> usize {
        match self {
            Self::Named(names) => names.len(),
            Self::Continuous(_) => 0,
        }
    }

    /// A continuous action beyond its range is clipped later, as learners expect.
    fn check(&self, numbers: &[f64], actions: usize) -> Result<(), Diagnostic> {
        if numbers.len() != actions * self.size() {
            return Err(Diagnostic::new(format!(
                "the actions have {} numbers, not {}",
                numbers.len(),
                actions * self.size()
            )));
        }
        let fits = |number: f64| match self {
            Self::Named(names) => number == f64::from(number as u32) && (number as usize) < names.len(),
            Self::Continuous(_) => !number.is_nan(),
        };
        let Some(misfit) = numbers.iter().find(|&&number| !fits(number)) else { return Ok(()) };
        Err(Diagnostic::new(format!("{misfit} is not an action")).advise(match self {
            Self::Named(names) => format!("give a whole number from 0 to {}", names.len() - 1),
            Self::Continuous(_) => "give numbers from -1 to 1".into(),
        }))
    }
}

/// Fills observations from the front, and keeps each number between -1 and 1.
pub struct Features<'a> {
    numbers: &'a mut [f32],
    filled: usize,
}

impl<'a> Features<'a> {
    pub fn new(numbers: &'a mut [f32]) -> Self {
        Self { numbers, filled: 0 }
    }

    /// How many numbers have been added.
    pub fn filled(&self) -> usize {
        self.filled
    }

    /// Adds `part / whole`, or 0 if `whole` is not above zero.
    #[inline]
    pub fn ratio(&mut self, part: impl Into<f64>, whole: impl Into<f64>) {
        let (part, whole) = (part.into() as f32, whole.into() as f32);
        self.numbers[self.filled] = if whole > 0.0 { (part / whole).clamp(-1.0, 1.0) } else { 0.0 };
        self.filled += 1;
    }

    /// Adds 1 or 0.
    #[inline]
    pub fn flag(&mut self, set: bool) {
        self.numbers[self.filled] = f32::from(u8::from(set));
        self.filled += 1;
    }

    /// The next `count` numbers, which stay 0 unless they are set.
    #[inline]
    pub fn block(&mut self, count: usize) -> &mut [f32] {
        self.filled += count;
        &mut self.numbers[self.filled - count..self.filled]
    }
}

//! What a game must say to be an environment.

use sandtable_core::{Diagnostic, Game};

pub(super) trait Episode: Send + Sync {
    /// The same in every episode.
    fn spaces(&self) -> Spaces;

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic>;

    /// Takes each agent's action, which is in its space, and adds to its reward. A masked action does nothing.
    fn step(&mut self, actions: &[f64], rewards: &mut [f64]) -> Result<(), Diagnostic>;

    /// Writes each agent's observation in turn, and 1 for each action that it may take. Both start as zeros.
    fn observe(&self, features: &mut Features<'_>, masks: &mut [i8]);

    /// The game is won or lost for this agent.
    fn is_terminated(&self, agent: usize) -> bool;

    /// The game's own turn limit has passed.
    fn is_out_of_time(&self) -> bool {
        false
    }

    fn as_game(&self) -> Box<dyn Game>;

    fn boxed_clone(&self) -> Box<dyn Episode>;
}

pub(super) struct Spaces {
    pub(super) agents: usize,
    pub(super) features: usize,
    pub(super) actions: Actions,
}

pub(super) enum Actions {
    Named(Vec<String>),
    /// So many numbers, each from -1 to 1.
    Continuous(usize),
}

impl Actions {
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Named(_) => 1,
            Self::Continuous(size) => *size,
        }
    }

    pub(super) fn choices(&self) -> usize {
        match self {
            Self::Named(names) => names.len(),
            Self::Continuous(_) => 0,
        }
    }

    /// A continuous action beyond its range is clipped later, as learners expect.
    pub(super) fn check(&self, numbers: &[f64], actions: usize) -> Result<(), Diagnostic> {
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
        Err(Diagnostic::new(format!("{misfit} is no action")).advise(match self {
            Self::Named(names) => format!("give a whole number from 0 to {}", names.len() - 1),
            Self::Continuous(_) => "give numbers from -1 to 1".into(),
        }))
    }
}

/// Fills observations from the front, and keeps each number between -1 and 1.
pub(super) struct Features<'a> {
    numbers: &'a mut [f32],
    filled: usize,
}

impl<'a> Features<'a> {
    pub(super) fn new(numbers: &'a mut [f32]) -> Self {
        Self { numbers, filled: 0 }
    }

    pub(super) fn ratio(&mut self, part: impl Into<f64>, whole: impl Into<f64>) {
        let (part, whole) = (part.into() as f32, whole.into() as f32);
        self.numbers[self.filled] = if whole > 0.0 { (part / whole).clamp(-1.0, 1.0) } else { 0.0 };
        self.filled += 1;
    }

    pub(super) fn flag(&mut self, set: bool) {
        self.numbers[self.filled] = f32::from(u8::from(set));
        self.filled += 1;
    }

    /// The next `count` numbers, which stay 0 unless they are set.
    pub(super) fn block(&mut self, count: usize) -> &mut [f32] {
        self.filled += count;
        &mut self.numbers[self.filled - count..self.filled]
    }
}

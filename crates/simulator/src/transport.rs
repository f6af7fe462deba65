//! What is said to a simulator, and the way there.

use std::fmt;
use std::time::Duration;

use sandtable_core::report::thousands;
use serde_json::{Map, Value, json};

use crate::Failure;

/// How many seeds a message names before it counts the rest.
const SEEDS_SHOWN: usize = 4;

#[derive(Clone, Copy)]
pub enum Request<'a> {
    Describe,
    Play {
        parameters: &'a Map<String, Value>,
        seeds: &'a [u32],
        /// These battles are being played again as a check, which says more if another process plays them.
        is_repeat: bool,
    },
}

pub enum Reply {
    /// A line that should be JSON.
    Line(String),
    Parsed(Value),
}

pub trait Transport: Send + Sync {
    /// The command or the function, for messages.
    fn name(&self) -> &str;

    /// Waits for the answer. Several threads may ask at once.
    fn ask(&self, request: Request) -> Result<Reply, Failure>;

    /// How many threads ask, with the reason as a clause, if that is not the user's choice.
    fn fixed_threads(&self) -> Option<(usize, &'static str)> {
        None
    }

    /// How long an answer may take.
    fn timeout(&self) -> Option<Duration> {
        None
    }

    /// This many threads are about to ask.
    fn open(&self, _threads: usize) -> Result<(), Failure> {
        Ok(())
    }

    /// No answer is wanted any more. Whatever was started must end, even if a thread still waits for it.
    fn close(&self) {}
}

impl Request<'_> {
    /// The request for a message, with a long list of seeds cut short.
    pub(crate) fn summary(self) -> String {
        match self {
            Self::Play { parameters, seeds, is_repeat } if seeds.len() > SEEDS_SHOWN => {
                let start = Self::Play { parameters, seeds: &seeds[..SEEDS_SHOWN], is_repeat };
                format!("{start} and {} more seeds", thousands((seeds.len() - SEEDS_SHOWN) as u64))
            }
            _ => self.to_string(),
        }
    }
}

/// One line of JSON, without its line end.
impl fmt::Display for Request<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = match self {
            Self::Describe => json!({"describe": 1}),
            Self::Play { parameters, seeds, .. } => json!({"parameters": parameters, "seeds": seeds}),
        };
        f.write_str(&line.to_string())
    }
}

//! The lab on a game of your own.
//!
//! Implement [`Simulator`], and [`Rules::of_simulator`](crate::Rules::of_simulator) makes rules of it. They work with
//! [`Lab::sweep`](crate::Lab::sweep), [`compare`](crate::Lab::compare), [`tune`](crate::Lab::tune) and
//! [`test`](crate::Lab::test).
//!
//! ```
//! use sandtable::simulator::{Description, Failure, Outcome, Parameters, Simulator};
//! use sandtable::{Lab, Rules, Sweep, Values};
//!
//! /// The hero wins if a roll from 0 to 999 reaches the boss's hit points.
//! struct Raid;
//!
//! impl Simulator for Raid {
//!     fn describe(&self) -> Description {
//!         Description::new("build 412").parameter("boss.hp", 300).share("win")
//!     }
//!
//!     fn play(&self, parameters: &Parameters, seed: u32) -> Result<Outcome, Failure> {
//!         Ok(Outcome::new().with("win", f64::from(seed % 1000) >= parameters.number("boss.hp")?))
//!     }
//! }
//!
//! let sweep = Sweep::new().vary("boss.hp", Values::list([250, 750]));
//! let result = Lab::new().sweep(&Rules::of_simulator(Raid)?, &sweep)?;
//! let wins = result.points[0].metrics.get("win").unwrap();
//! assert!(wins.low < 0.75 && 0.75 < wins.high);
//! # Ok::<(), sandtable::Error>(())
//! ```

use sandtable_core::experiment::MetricKind;
use sandtable_core::{Diagnostic, names};
use sandtable_simulator::{Reply, Request, Transport, kind_name};
use serde_json::{Map, Value, json};

/// Any error of yours. It ends the run, as an [`Error`](crate::Error) of the kind
/// [`Simulator`](crate::ErrorKind::Simulator) that names the seed and the parameters.
pub type Failure = Box<dyn std::error::Error + Send + Sync>;

/// A game that can play one battle from some parameters and a seed. Several threads play at once.
pub trait Simulator: Send + Sync + 'static {
    /// Its version, its parameters and what it measures.
    fn describe(&self) -> Description;

    /// Plays one battle. All chance must come from the seed, which is below 2^31, so that the same parameters and seed
    /// always give the same outcome.
    ///
    /// # Errors
    /// If the run cannot go on. For parameters that make no game, return [`Outcome::refused`] instead.
    fn play(&self, parameters: &Parameters, seed: u32) -> Result<Outcome, Failure>;
}

/// What a [`Simulator`] says of itself.
#[derive(Clone, Debug)]
pub struct Description(Value);

impl Description {
    /// Change the version whenever the game changes, so that a [state file](crate::Lab::state) gives no old results.
    pub fn new(version: &str) -> Self {
        Self(json!({"version": version, "parameters": {}, "metrics": {}}))
    }

    /// Adds a parameter with its usual value: a whole number, a decimal, a flag or text. It keeps that type.
    #[must_use]
    pub fn parameter(mut self, name: &str, value: impl Into<Value>) -> Self {
        self.0["parameters"][name] = value.into();
        self
    }

    /// Adds a metric whose values are from 0 to 1, such as whether a side won.
    #[must_use]
    pub fn share(self, name: &str) -> Self {
        self.metric(name, MetricKind::Share)
    }

    /// Adds a metric whose values are from -1 to 1, such as a side's lead in its share of health left.
    #[must_use]
    pub fn margin(self, name: &str) -> Self {
        self.metric(name, MetricKind::Margin)
    }

    /// Adds a metric whose values are any numbers up to a billion, such as the length of a battle.
    #[must_use]
    pub fn amount(self, name: &str) -> Self {
        self.metric(name, MetricKind::Amount)
    }

    fn metric(mut self, name: &str, kind: MetricKind) -> Self {
        self.0["metrics"][name] = kind_name(kind).into();
        self
    }
}

/// The value of each parameter in one battle.
#[derive(Clone, Copy, Debug)]
pub struct Parameters<'a>(&'a Map<String, Value>);

impl Parameters<'_> {
    /// The value of a parameter of any type.
    ///
    /// # Errors
    /// If the description has no parameter of exactly this name.
    pub fn get(&self, name: &str) -> Result<&Value, Failure> {
        self.0.get(name).ok_or_else(|| names::unknown("parameter", name, self.0.keys().map(String::as_str)).into())
    }

    /// The value of a parameter that is a number, whole or not.
    ///
    /// # Errors
    /// If there is no such parameter, or it is no number.
    pub fn number(&self, name: &str) -> Result<f64, Failure> {
        self.get(name)?.as_f64().ok_or_else(|| format!("the parameter `{name}` is no number").into())
    }
}

/// How one battle went.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    values: Map<String, Value>,
    refusal: Option<String>,
}

impl Outcome {
    /// An outcome that still needs a value for each metric.
    pub fn new() -> Self {
        Self::default()
    }

    /// The parameters make no game. A sweep then has no figures for them, and a search passes them by.
    pub fn refused(reason: &str) -> Self {
        Self { refusal: Some(if reason.is_empty() { "no reason is given" } else { reason }.to_owned()), ..Self::new() }
    }

    /// Gives a metric's value. `true` counts as 1 and `false` as 0.
    #[must_use]
    pub fn with(mut self, metric: &str, value: impl Into<f64>) -> Self {
        let number = value.into();
        // JSON would make a null of NaN, and so hide it.
        self.values
            .insert(metric.to_owned(), if number.is_finite() { number.into() } else { number.to_string().into() });
        self
    }

    /// This battle says nothing about a metric, as a lost one says nothing about the time that a win takes.
    #[must_use]
    pub fn without(mut self, metric: &str) -> Self {
        self.values.insert(metric.to_owned(), Value::Null);
        self
    }
}

/// Answers the requests that a program would get.
pub(crate) struct InProcess<S>(pub S);

impl<S: Simulator> Transport for InProcess<S> {
    fn name(&self) -> &str {
        std::any::type_name::<S>()
    }

    fn ask(&self, request: Request) -> Result<Reply, sandtable_simulator::Failure> {
        let Request::Play { parameters, seeds, .. } = request else { return Ok(Reply::Parsed(self.0.describe().0)) };
        let mut results = Vec::with_capacity(seeds.len());
        for &seed in seeds {
            let failed = |error| Diagnostic::new(format!("for the seed {seed}, the simulator failed: {error}"));
            match self.0.play(&Parameters(parameters), seed).map_err(failed)? {
                Outcome { refusal: Some(reason), .. } => return Ok(Reply::Parsed(json!({"error": reason}))),
                Outcome { values, .. } => results.push(Value::Object(values)),
            }
        }
        Ok(Reply::Parsed(Value::from_iter([("results", Value::Array(results))])))
    }
}

//! The usual way to write a [`GameType`]: as a value that lists only what is special to the game.

use std::sync::OnceLock;

use schemars::JsonSchema;
use serde_json::Value;

use crate::bench::Benchmark;
use crate::env::{EnvOptions, Episode};
use crate::experiment::Engine;
use crate::game::Until;
use crate::scenario::{Example, Warn, play_each};
use crate::{Diagnostic, Document, GameType, Scenario, Schema};

type Load = fn(&Value) -> Result<Box<dyn Scenario>, Diagnostic>;
type Coerce = fn(&Schema, Value) -> Result<Value, Diagnostic>;
type Environment = fn(&Value, &EnvOptions) -> Result<Box<dyn Episode>, Diagnostic>;
type Outcomes = fn(&[Document], Until, Engine, Warn) -> Vec<Result<Value, Diagnostic>>;

/// A game that is compiled into the program. Its fields give what the methods of [`GameType`] return.
pub struct Definition {
    name: &'static str,
    about: &'static str,
    starter: &'static str,
    examples: &'static [Example],
    make_schema: fn(&str) -> Schema,
    schema: OnceLock<Schema>,
    has_builtin_rules: bool,
    coerce: Coerce,
    load: Load,
    outcomes: Outcomes,
    episode: Option<Environment>,
    benchmark: Option<&'static dyn Benchmark>,
}

impl Definition {
    /// A game whose files have the fields of `File`.
    pub const fn new<File: JsonSchema>(
        name: &'static str,
        about: &'static str,
        starter: &'static str,
        load: Load,
    ) -> Self {
        Self {
            name,
            about,
            starter,
            examples: &[],
            make_schema: Schema::of::<File>,
            schema: OnceLock::new(),
            has_builtin_rules: true,
            coerce: |schema, file| schema.field_type().coerce(file),
            load,
            outcomes: |battles, until, _, warn| play_each(battles, until, warn),
            episode: None,
            benchmark: None,
        }
    }

    #[must_use]
    pub const fn with_examples(mut self, examples: &'static [Example]) -> Self {
        self.examples = examples;
        self
    }

    #[must_use]
    pub const fn without_builtin_rules(mut self) -> Self {
        self.has_builtin_rules = false;
        self
    }

    #[must_use]
    pub const fn with_coerce(mut self, coerce: Coerce) -> Self {
        self.coerce = coerce;
        self
    }

    #[must_use]
    pub const fn with_outcomes(mut self, outcomes: Outcomes) -> Self {
        self.outcomes = outcomes;
        self
    }

    #[must_use]
    pub const fn with_environment(mut self, episode: Environment) -> Self {
        self.episode = Some(episode);
        self
    }

    #[must_use]
    pub const fn with_benchmark(mut self, benchmark: &'static dyn Benchmark) -> Self {
        self.benchmark = Some(benchmark);
        self
    }
}

impl GameType for Definition {
    fn name(&self) -> &'static str {
        self.name
    }

    fn about(&self) -> &'static str {
        self.about
    }

    fn starter(&self) -> &'static str {
        self.starter
    }

    fn examples(&self) -> &'static [Example] {
        self.examples
    }

    fn schema(&self) -> &Schema {
        self.schema.get_or_init(|| (self.make_schema)(self.name))
    }

    fn has_builtin_rules(&self) -> bool {
        self.has_builtin_rules
    }

    fn coerce(&self, file: Value) -> Result<Value, Diagnostic> {
        (self.coerce)(self.schema(), file)
    }

    fn load(&self, body: &Value) -> Result<Box<dyn Scenario>, Diagnostic> {
        (self.load)(body)
    }

    fn outcomes(
        &self,
        battles: &[Document],
        until: Until,
        engine: Engine,
        warn: Warn,
    ) -> Vec<Result<Value, Diagnostic>> {
        (self.outcomes)(battles, until, engine, warn)
    }

    fn episode(&self, body: &Value, options: &EnvOptions) -> Option<Result<Box<dyn Episode>, Diagnostic>> {
        self.episode.map(|episode| episode(body, options))
    }

    fn benchmark(&self) -> Option<&'static dyn Benchmark> {
        self.benchmark
    }
}

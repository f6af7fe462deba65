//! What a game offers before any battle starts. A new game also implements [`Game`] and [`Experiment`].

use serde_json::Value;

use crate::bench::Benchmark;
use crate::diagnostic::Key;
use crate::env::{EnvOptions, Episode};
use crate::experiment::{Engine, ExperimentOptions};
use crate::game::{Until, play_out};
use crate::habit::Trainee;
use crate::reads::Reads;
use crate::{Diagnostic, Document, Experiment, Game, Schema};

/// One of the games. [`Definition`](crate::Definition) is the usual way to write one.
pub trait GameType: Sync {
    /// The value of `game` in a file.
    fn name(&self) -> &'static str;

    /// What it is, in one line.
    fn about(&self) -> &'static str;

    /// A commented scenario in TOML that plays to its end with no person.
    fn starter(&self) -> &'static str;

    /// More scenarios to start from, by name.
    fn examples(&self) -> &'static [Example] {
        &[]
    }

    /// The fields of its files.
    fn schema(&self) -> &Schema;

    /// Whether a file starts from built-in kinds, and gives only what differs. If not, the kinds are all the user's
    /// own, their fields are whatever columns the user's sheet has, and the starter stands in where no file is given.
    fn has_builtin_rules(&self) -> bool {
        true
    }

    /// Checks a parsed file against the game's schema. A game may add what has to be worked out only once, before
    /// a caller or the lab changes any value.
    fn coerce(&self, file: Value) -> Result<Value, Diagnostic> {
        self.schema().field_type().coerce(file)
    }

    /// Validates a document body that already has the game's schema, without `game`, `format`, `seed` and `expect`.
    fn load(&self, document: &Value) -> Result<Box<dyn Scenario>, Diagnostic>;

    /// The outcome of each battle, in order. A game with a second engine plays them side by side.
    fn outcomes(
        &self,
        battles: &[Document],
        until: Until,
        _engine: Engine,
        warn: Warn,
    ) -> Vec<Result<Value, Diagnostic>> {
        play_each(battles, until, warn)
    }

    /// These rules as a learning environment, if the game has one.
    fn episode(&self, _body: &Value, _options: &EnvOptions) -> Option<Result<Box<dyn Episode>, Diagnostic>> {
        None
    }

    /// How to measure its speed, if it has a benchmark.
    fn benchmark(&self) -> Option<&'static dyn Benchmark> {
        None
    }
}

/// Takes a battle's index, and what [`Scenario::warnings`] says of it. A warning that an earlier battle has had may be
/// left out.
pub type Warn<'a> = &'a mut dyn FnMut(usize, Vec<Diagnostic>);

/// Lets the bots play each battle in turn.
pub(crate) fn play_each(battles: &[Document], until: Until, warn: Warn) -> Vec<Result<Value, Diagnostic>> {
    let play = |(index, document): (usize, &Document)| {
        let scenario = document.load()?;
        if index == 0 || battles[index - 1].body() != document.body() {
            warn(index, scenario.warnings());
        }
        play_out(&mut *scenario.start(document.seed(), Controller::Bots)?, until)
    };
    battles.iter().enumerate().map(play).collect()
}

/// The game of this name among `games`.
pub fn find_game(games: &[&'static dyn GameType], name: &str) -> Result<&'static dyn GameType, Diagnostic> {
    Ok(games[crate::names::find("game", name, games.iter().map(|game| game.name()))?])
}

/// A commented scenario in TOML that is built into the program.
pub struct Example {
    pub name: &'static str,
    pub about: &'static str,
    pub text: &'static str,
}

/// A summary of the user's own formulas, which every output shows.
#[derive(Clone, Debug, PartialEq)]
pub struct ModelSummary {
    /// If the formulas were guessed: each formula, and each doubt about the guess.
    pub guessed: Option<(Vec<String>, Vec<String>)>,
    /// The stats that no formula reads.
    pub unused: Vec<String>,
    pub json: Value,
}

/// Who is at the controls. It decides where actions come from, never what they do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Controller {
    Bots,
    Person,
}

/// Rules and a starting position that have passed validation.
pub trait Scenario: Send + Sync {
    /// The scenario with every default written out, `null` for what is unset. Loading it gives the same scenario,
    /// whatever the defaults are by then.
    fn document(&self) -> Value;

    /// What is allowed but probably not meant.
    fn warnings(&self) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// Begins one battle. The seed decides all that is left to chance.
    fn start(&self, seed: u64, controller: Controller) -> Result<Box<dyn Game>, Diagnostic>;

    /// Its studies. They must be cheap to make, since a search makes thousands: the work belongs in
    /// [`Experiment::play`].
    fn experiment(&self, options: &ExperimentOptions) -> Result<Box<dyn Experiment>, Diagnostic>;

    /// The kinds that an army can be made of, with their costs. Empty if the game has no armies.
    fn prices(&self) -> Vec<(String, f64)> {
        Vec::new()
    }

    /// Every kind, with the habits that training may change. Empty if the game has no training.
    fn trainees(&self) -> Vec<Trainee> {
        Vec::new()
    }

    /// The most units that one army has room for.
    fn army_room(&self) -> usize {
        crate::limits::UNITS
    }

    /// What each army may spend in the equal-cost studies, if the game has one budget for them all.
    fn budget(&self) -> Option<f64> {
        None
    }

    /// The formulas in use, if they come from the user.
    fn model(&self) -> Option<ModelSummary> {
        None
    }

    /// Which fields and arguments bear on the battle that [`Self::start`] begins.
    fn reads(&self, _controller: Controller) -> Reads {
        Reads::default()
    }

    /// Why a change of the field at `path` can have no effect in any battle or study, if that is known.
    fn ignores(&self, _path: &[Key]) -> Option<String> {
        None
    }
}

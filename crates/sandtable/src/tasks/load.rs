//! From a task's arguments to its rules.

use std::sync::Arc;

use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, GameType};
use sandtable_simulator::{Connection, Transport};

use super::{Caller, Failure};
use crate::rules::{Input, ModelHint, Source, add_expectations};
use crate::unread::{self, Given, Work};
use crate::{Battles, Error, Loader, Message, Result, Rules};

/// How the files of a task are read and changed.
#[derive(Clone)]
pub struct Reading {
    pub games: &'static [&'static dyn GameType],
    pub game: Option<String>,
    pub encoding: Option<String>,
    /// Each `FIELD=VALUE`.
    pub set: Vec<String>,
    pub model_hint: ModelHint,
    /// What [`Self::with_simulator`] has connected to.
    pub simulator: Option<Arc<Connection>>,
}

impl Reading {
    /// Puts the user's own simulator, if there is one, in the place of a game. It is asked to describe itself.
    pub fn with_simulator(&self, transport: Option<Arc<dyn Transport>>, caller: &dyn Caller) -> Result<Self, Failure> {
        let Some(transport) = transport else { return Ok(self.clone()) };
        if self.game.is_some() {
            let diagnostic = Diagnostic::new("a simulator takes the place of a game").advise("ask for no game");
            return Err(diagnostic.see("game").into());
        }
        let connection = Connection::new(transport, &|| caller.is_interrupted()).map_err(Error::of_simulator)?;
        Ok(Self { simulator: Some(connection.ok_or(Failure::Interrupted)?), ..self.clone() })
    }

    pub(crate) fn loader(&self) -> Result<Loader> {
        let assignments = self.set.iter().map(|text| text.parse()).collect::<Result<_, _>>().map_err(Error::request)?;
        let Self { games, game, encoding, model_hint, simulator, .. } = self.clone();
        let loader = Loader { games, game, encoding, assignments, hint: Some(model_hint), simulator, ..Loader::new() };
        loader.chosen_encoding().map(|_| loader)
    }

    fn unread_encoding(&self, sources: &[&Source]) -> Option<Message> {
        let name = self.encoding.as_ref().filter(|_| !sources.iter().any(|source| source.is_from_text()))?;
        Some(unread::argument("encoding", name, "no text file is read"))
    }

    /// No input, or a game's name, gives the built-in rules. `expectations` is a second file of `[[expect]]` tables.
    pub fn load(&self, input: Option<&Input>, expectations: Option<&Input>) -> Result<Rules> {
        let loader = self.loader()?;
        let mut source = loader.read(input)?;
        if expectations.is_none() {
            source.notices.extend(self.unread_encoding(&[&source]));
        }
        let notices = source.notices.clone();
        loader
            .finish(expectations.into_iter().try_fold(source, add_expectations).map_err(|error| error.after(&notices))?)
    }

    /// The rules before and after a patch. Assignments change only the new ones.
    ///
    /// With no `new` file, the assignments are the patch. With neither, `old` is the patch: to the built-in rules, or to
    /// the sheet that it names.
    pub fn load_pair(&self, old: Option<&Input>, new: Option<&Input>) -> Result<[Rules; 2]> {
        let loader = self.loader()?;
        let first = loader.read(old)?;
        let (mut old, new) = match new {
            Some(_) => {
                let second = loader.read(new).map_err(|error| error.after(&first.notices))?;
                (first, second)
            }
            None if !self.set.is_empty() => (first.clone(), first),
            None => {
                let advice = "give two files, or a patch in the form FIELD=VALUE";
                let nothing = Diagnostic::new("there is nothing to compare").advise(advice).see("set");
                (first.unpatched()?.ok_or_else(|| Error::request(nothing).after(&first.notices))?, first)
            }
        };
        old.notices.extend(self.unread_encoding(&[&old, &new]));
        let old = Rules::validate(old)?;
        let new = loader.finish(new).map_err(|error| error.after(old.warnings_without_model()))?;
        Ok([old, new])
    }
}

/// One battle: a file's own, or one of those that `matchups` plays.
#[derive(Clone, Debug, Default)]
pub struct BattleChoice {
    pub input: Option<Input>,
    pub battles: Battles,
    /// Its number in a study of the match-ups.
    pub battle: Option<u64>,
    pub study: Option<String>,
}

/// What a game's name stands for, given with no file and no battle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bare {
    /// The built-in rules, which place no units.
    Builtin,
    Starter,
    /// The built-in rules if a person can place units in them or play them, and otherwise the starter.
    Playable,
}

/// The scenario of a battle, with its seed.
pub fn load_battle(reading: &Reading, choice: &BattleChoice, bare: Bare) -> Result<Rules> {
    let BattleChoice { input, battles, battle, study } = choice;
    let loader = reading.loader()?;
    let mut source = loader.read(input.as_ref())?;
    source.notices.extend(reading.unread_encoding(&[&source]));
    let game = source.document.game();
    if source.is_builtin() && battle.is_none() {
        let is_playable = || loader.finish(source.clone()).is_ok_and(|rules| has_controls(&rules));
        if bare == Bare::Starter || (bare == Bare::Playable && !is_playable()) {
            source = Source::starter(game)?;
            source.notices.extend(reading.unread_encoding(&[&source]));
        }
    }
    // A roster has no positions to write down, so two armies are all that a battle needs.
    let of_armies = (!battles.armies.is_empty() && !game.has_builtin_rules()).then_some(0);
    if let Some(number) = battle.or(of_armies) {
        return loader.finish(source)?.battle_of(battles, study.as_deref(), number);
    } else if battles.describes_a_run() || study.is_some() {
        let diagnostic =
            Diagnostic::new("kinds, armies, studies and numbers of battles or units describe a `matchups` run");
        return Err(Error::request(diagnostic.advise("give the number of one of its battles").see("battle"))
            .after(&source.notices));
    }
    let mut source = loader.assign(source)?;
    if let Some(seed) = battles.seed {
        source.document.set_seed(seed);
    }
    let rules = Rules::validate(source)?;
    // Whoever starts from the built-in rules or plays by hand may place any unit, and give any order.
    let controller = if bare == Bare::Starter { Controller::Bots } else { Controller::Person };
    let unread = Given::new(&rules, battles).warnings(&Work::Battle(controller));
    Ok(rules.with_warnings(unread))
}

fn has_controls(rules: &Rules) -> bool {
    rules.scenario.start(rules.document().seed(), Controller::Person).is_ok_and(|game| game.controls().is_some())
}

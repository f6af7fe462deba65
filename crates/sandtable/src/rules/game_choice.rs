//! Which game a parsed file is of.

use sandtable_core::scenario::{Example, find_game};
use sandtable_core::{Diagnostic, Document, GameType, names, path};
use sandtable_formats as formats;
use sandtable_simulator as simulator;
use serde_json::Value;

/// The games that a file can be of.
#[derive(Clone, Copy)]
pub(crate) struct GameChoice {
    pub(super) all: &'static [&'static dyn GameType],
    pub(super) asked: Option<&'static dyn GameType>,
}

impl GameChoice {
    /// The game of a file that names none.
    pub(crate) fn usual(&self) -> &'static dyn GameType {
        self.asked.unwrap_or(self.all[0])
    }

    /// The game that a designer's own sheet is of, unless another is asked for.
    pub(super) fn of_sheets(&self) -> Option<&'static dyn GameType> {
        let mut games = self.all.iter().copied();
        games.find(|game| !game.has_builtin_rules()).and_then(|game| self.agree(game).ok())
    }

    pub(super) fn agree(&self, game: &'static dyn GameType) -> Result<&'static dyn GameType, Diagnostic> {
        match self.asked.filter(|asked| asked.name() != game.name()) {
            Some(asked) => {
                Err(Diagnostic::new(format!("the game is {}, but {} was asked for", game.name(), asked.name()))
                    .advise("ask for no game")
                    .see("game"))
            }
            None => Ok(game),
        }
    }

    /// What a bare word stands for: a game, or one of its examples.
    pub(crate) fn named(&self, word: &str) -> Result<(&'static dyn GameType, Option<&'static Example>), Diagnostic> {
        let games = self.all.iter().map(|&game| (game.name(), game, None));
        let examples =
            self.all.iter().flat_map(|&game| game.examples().iter().map(move |it| (it.name, game, Some(it))));
        let known = Vec::from_iter(games.chain(examples));
        let found = names::find("game", word, known.iter().map(|(name, ..)| *name));
        let (_, game, example) = known
            [found.map_err(|error| Diagnostic { cause: format!("`{word}` is no file, game or example"), ..error })?];
        Ok((self.agree(game)?, example))
    }

    /// The game of a file. It also drops the key that tells an editor where to find the JSON Schema.
    pub(crate) fn of(&self, file: &mut Value) -> Result<&'static dyn GameType, Diagnostic> {
        if let Some(fields) = file.as_object_mut() {
            fields.retain(|key, _| key != "$schema");
        }
        let is_for_simulator = match game_entry(file) {
            Some((_, name)) => name.as_str().is_some_and(|name| names::same(name, simulator::GAME.name())),
            None => file["parameters"].is_object(),
        };
        if is_for_simulator {
            return Err(simulator::needs_a_command());
        }
        let Some((key, name)) = game_entry(file) else { return Ok(self.usual()) };
        let name = name.as_str().map_or_else(|| name.to_string(), String::from);
        find_game(self.all, &name).and_then(|game| self.agree(game)).map_err(|diagnostic| diagnostic.at(path![key]))
    }

    /// A file of `game`, which has built-in rules.
    pub(crate) fn document(&self, game: &'static dyn GameType, file: Value) -> Result<Document, Diagnostic> {
        let advice =
            self.likelier(game, &file).map(|other| format!("it was read as {}; add game = \"{other}\"", game.name()));
        Document::new(game, file).map_err(|diagnostic| match advice {
            // Its other faults come of the same mistake.
            Some(advice) => Diagnostic { others: Vec::new(), ..diagnostic.advise(advice) },
            None => diagnostic,
        })
    }

    /// The game that has all of a file's keys, if the file names no game and `game` lacks some.
    pub(super) fn likelier(&self, game: &'static dyn GameType, file: &Value) -> Option<&'static str> {
        let keys = file.as_object().into_iter().flat_map(|fields| fields.keys());
        let has_the_keys = |game: &&dyn GameType| keys.clone().all(|key| formats::field(*game, key).is_some());
        let is_settled = game_entry(file).is_some() || has_the_keys(&game);
        if is_settled { None } else { self.all.iter().copied().find(has_the_keys).map(GameType::name) }
    }
}

fn game_entry(file: &Value) -> Option<(&String, &Value)> {
    file.as_object()?.iter().find(|(key, _)| names::same(key, "game"))
}

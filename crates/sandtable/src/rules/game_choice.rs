//! Which game a parsed file is of.

use sandtable_core::scenario::find_game;
use sandtable_core::{Diagnostic, Document, GameType, limits, names, path};
use sandtable_formats as formats;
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

    /// The game of a file. It also drops the key that tells an editor where to find the JSON Schema.
    pub(crate) fn of(&self, file: &mut Value) -> Result<&'static dyn GameType, Diagnostic> {
        if let Some(fields) = file.as_object_mut() {
            fields.retain(|key, _| key != "$schema");
        }
        let Some((key, name)) = game_entry(file) else { return Ok(self.usual()) };
        let name = name.as_str().map_or_else(|| name.to_string(), String::from);
        find_game(self.all, &name).and_then(|game| self.agree(game)).map_err(|diagnostic| diagnostic.at(path![key]))
    }

    /// A file of `game`, which has built-in rules.
    pub(crate) fn document(&self, game: &'static dyn GameType, file: Value) -> Result<Document, Diagnostic> {
        let keys = file.as_object().into_iter().flat_map(|fields| fields.keys());
        let has_the_keys = |game: &&dyn GameType| keys.clone().all(|key| formats::field(*game, key).is_some());
        let is_settled = game_entry(&file).is_some() || has_the_keys(&game);
        let likelier = if is_settled { None } else { self.all.iter().copied().find(has_the_keys) };
        Document::new(game, file).map_err(|diagnostic| match likelier {
            Some(other) => {
                diagnostic.advise(format!("it was read as {}; add game = \"{}\"", game.name(), other.name()))
            }
            None => diagnostic,
        })
    }
}

fn game_entry(file: &Value) -> Option<(&String, &Value)> {
    file.as_object()?.iter().find(|(key, _)| names::same(key, "game"))
}

/// `[kinds.marnie]` would add a kind and leave the marine alone. A kind that is meant to be new says what it is
/// `like`, or has a symbol.
pub(super) fn refuse_misspelt_kind(document: Document) -> Result<Document, Diagnostic> {
    let Some(kinds) = document.body().get("kinds").and_then(Value::as_object) else { return Ok(document) };
    let builtin = Document::builtin(document.game()).load()?.document();
    let is_doubtful = |(name, kind): &(&String, &Value)| {
        builtin["kinds"].get(name).is_none() && kind.get("like").is_none() && kind.get("symbol").is_none()
    };
    for (name, _) in kinds.iter().take(limits::KINDS).filter(is_doubtful) {
        let name = names::clipped(name);
        let mut known = builtin["kinds"].as_object().into_iter().flat_map(|kinds| kinds.keys());
        if let Some(near) = known.find(|known| strsim::osa_distance(&name, known) <= 1 + known.len() / 8) {
            let advice = format!("did you mean `{near}`? To add a kind, give it a `like` or a `symbol`");
            return Err(Diagnostic::new(format!("unknown kind `{name}`")).advise(advice).at(path!["kinds", &*name]));
        }
    }
    Ok(document)
}

//! The one list of games.

use sandtable_core::{Diagnostic, GameType};
use serde_json::Value;

use crate::{Error, Result, Rules};

/// Every game. The first is the default.
pub static GAMES: &[&dyn GameType] = &[
    sandtable_arena::GAME,
    sandtable_ants::GAME,
    sandtable_artillery::GAME,
    sandtable_rts::GAME,
    sandtable_dungeon::GAME,
    sandtable_roster::GAME,
];

/// The body of `rules`, for the typed API of one `game`.
pub(crate) fn body_for<'a>(game: &dyn GameType, rules: &'a Rules) -> Result<&'a Value> {
    if rules.game() == game.name() {
        return Ok(rules.document().body());
    }
    let diagnostic = Diagnostic::new(format!("these are rules of {}, not of {}", rules.game(), game.name()));
    Err(Error::request(diagnostic.advise(format!("load a file with `game = \"{}\"`", game.name()))))
}

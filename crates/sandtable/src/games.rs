//! The one list of games.

use sandtable_core::GameType;

/// Every game. The first is the default.
pub static GAMES: &[&dyn GameType] = &[
    sandtable_arena::GAME,
    sandtable_ants::GAME,
    sandtable_artillery::GAME,
    sandtable_rts::GAME,
    sandtable_dungeon::GAME,
    sandtable_roster::GAME,
];

//! The one list of games. A new game is a crate and a line here.

use crate::cli::{Listed, bench};

/// The first is the default.
pub static GAMES: &[Listed] = &[
    Listed::new(&sandtable_arena::GAME).bench::<bench::arena::Args>(),
    Listed::new(&sandtable_ants::GAME).bench::<bench::ants::Args>(),
    Listed::new(&sandtable_artillery::GAME).bench::<bench::artillery::Args>(),
    Listed::new(&sandtable_rts::GAME).bench::<bench::rts::Args>(),
    Listed::new(&sandtable_dungeon::GAME).bench::<bench::dungeon::Args>(),
    Listed::new(&sandtable_roster::GAME).bench::<bench::roster::Args>(),
];

//! This game as the rest of sandtable sees it.

use sandtable_core::scenario::Example;
use sandtable_core::{Definition, GameType};

use crate::bench::Benchmark;
use crate::file::File;
use crate::{Scenario, env};

pub static GAME: &dyn GameType = &DEFINITION;

static DEFINITION: Definition = Definition::new::<File>(
    "rts",
    "A cut of Brood War, with a Terran bot whose vultures kite",
    include_str!("../scenarios/starter.toml"),
    |body| Ok(Box::new(Scenario::load(body)?)),
)
.with_examples(&EXAMPLES)
.with_environment(env::episode)
.with_benchmark(&Benchmark);

static EXAMPLES: [Example; 8] = [
    Example {
        name: "duel",
        about: "three vultures against three of the bot's",
        text: include_str!("../scenarios/duel.toml"),
    },
    Example {
        name: "hunt",
        about: "six zealots try to catch the bot's vulture",
        text: include_str!("../scenarios/hunt.toml"),
    },
    Example {
        name: "room",
        about: "a vulture against four zealots in a small room",
        text: include_str!("../scenarios/room.toml"),
    },
    Example {
        name: "open",
        about: "a vulture against four zealots on open ground",
        text: include_str!("../scenarios/open.toml"),
    },
    Example {
        name: "corridor",
        about: "a vulture against four zealots in a corridor",
        text: include_str!("../scenarios/corridor.toml"),
    },
    Example {
        name: "blocks",
        about: "a vulture against four zealots among blocks",
        text: include_str!("../scenarios/blocks.toml"),
    },
    Example {
        name: "mines",
        about: "four vultures with spider mines against dragoons",
        text: include_str!("../scenarios/mines.toml"),
    },
    Example {
        name: "full-game",
        about: "the bots mine, build, scout and attack",
        text: include_str!("../scenarios/full-game.toml"),
    },
];

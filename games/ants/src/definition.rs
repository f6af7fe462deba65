//! This game as the rest of sandtable sees it.

use sandtable_core::scenario::Example;
use sandtable_core::{Definition, GameType};

use crate::bench::Benchmark;
use crate::file::File;
use crate::{Scenario, env};

pub static GAME: &dyn GameType = &DEFINITION;

static DEFINITION: Definition = Definition::new::<File>(
    "ants",
    "A tower defence: spend food on ants to stop the bees",
    include_str!("starter.toml"),
    |body| Ok(Box::new(Scenario::load(body)?)),
)
.with_examples(&EXAMPLES)
.with_environment(env::episode)
.with_benchmark(&Benchmark);

static EXAMPLES: [Example; 2] = [
    Example {
        name: "easy-ants",
        about: "a first game, with two tunnels and few bees",
        text: include_str!("../examples/easy-ants.toml"),
    },
    Example {
        name: "two-bees",
        about: "a near bee and a far one, with food for one thrower",
        text: include_str!("../examples/two-bees.toml"),
    },
];

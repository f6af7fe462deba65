//! This game as the rest of sandtable sees it.

use sandtable_core::scenario::Example;
use sandtable_core::{Definition, GameType};

use crate::bench::Benchmark;
use crate::file::File;
use crate::{Scenario, env};

pub static GAME: &dyn GameType = &DEFINITION;

static DEFINITION: Definition = Definition::new::<File>(
    "artillery",
    "A duel of tanks, with wind, craters and a computer gunner",
    include_str!("starter.toml"),
    |body| Ok(Box::new(Scenario::load(body)?)),
)
.with_examples(&[Example {
    name: "easy-tanks",
    about: "a first duel, with a poor gunner and a steady wind",
    text: include_str!("../examples/easy-tanks.toml"),
}])
.with_environment(env::episode)
.with_benchmark(&Benchmark);

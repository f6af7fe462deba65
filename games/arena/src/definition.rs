//! This game as the rest of sandtable sees it.

use sandtable_core::{Definition, GameType};

use crate::bench::Benchmark;
use crate::file::File;
use crate::{Scenario, batch};

pub static GAME: &dyn GameType = &DEFINITION;

static DEFINITION: Definition = Definition::new::<File>(
    "arena",
    "A battle royale on a grid that plays itself",
    include_str!("starter.toml"),
    |body| Ok(Box::new(Scenario::load(body)?)),
)
.with_outcomes(batch::outcomes)
.with_benchmark(&Benchmark);

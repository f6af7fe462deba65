//! One fuzzer for all targets. The variable `FUZZ_TARGET` names a reader, or a game whose step is fuzzed.

#![no_main]

mod readers;
mod steps;

use std::sync::LazyLock;

use sandtable::cli::GAMES;
use sandtable_core::GameType;

static TARGET: LazyLock<String> = LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET names a target"));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| match TARGET.as_str() {
    "files" => readers::file(bytes),
    "maps" => readers::map(bytes),
    "zones" => readers::zone(bytes),
    "ranges" => readers::range(bytes),
    "goals" => readers::goal(bytes),
    "formulas" => readers::formula(bytes),
    "replays" => readers::replay(bytes),
    "results" => readers::results(bytes),
    "answers" => readers::answers(bytes),
    name => steps::play(game(name), bytes),
});

fn game(name: &str) -> &'static dyn GameType {
    GAMES.iter().copied().find(|game| game.name() == name).expect("a reader or a game")
}

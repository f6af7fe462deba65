mod cases;
mod editor;
mod engines;
mod experiment;
mod files;
mod random;
mod rules;

use sandtable_arena::{Arena, GAME};
use sandtable_core::scenario::Seat;
use sandtable_core::{Draft, Game};
use serde_json::Value;

fn draft(file: Value) -> Draft {
    Draft::new(GAME, file).unwrap()
}

fn arena(file: Value) -> Arena {
    Arena::load(draft(file).body()).unwrap()
}

fn game(file: Value, seat: Seat) -> Box<dyn Game> {
    draft(file).load().unwrap().start(0, seat).unwrap()
}

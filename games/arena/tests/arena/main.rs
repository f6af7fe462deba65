mod cases;
mod editor;
mod engines;
mod experiment;
mod files;
mod random;
mod rules;
mod tactics;

use sandtable_arena::{GAME, Scenario};
use sandtable_core::scenario::Controller;
use sandtable_core::{Document, Game};
use serde_json::Value;

fn document(file: Value) -> Document {
    Document::new(GAME, file).unwrap()
}

fn arena(file: Value) -> Scenario {
    Scenario::load(document(file).body()).unwrap()
}

fn game(file: Value, controller: Controller) -> Box<dyn Game> {
    document(file).load().unwrap().start(0, controller).unwrap()
}

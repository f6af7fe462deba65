mod generated;
mod maps;
mod rules;
mod solver;

use std::sync::Arc;

use sandtable_core::Document;
use sandtable_dungeon::{GAME, Scenario};
use serde_json::Value;

fn scenario(file: Value) -> Arc<Scenario> {
    Arc::new(Scenario::load(Document::new(GAME, file).unwrap().body()).unwrap())
}

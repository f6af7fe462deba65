mod generated;
mod maps;
mod rules;
mod solver;

use std::sync::Arc;

use sandtable_core::Draft;
use sandtable_dungeon::{GAME, Setting};
use serde_json::Value;

fn setting(file: Value) -> Arc<Setting> {
    Arc::new(Setting::from_document(Draft::new(GAME, file).unwrap().body()).unwrap())
}

mod bots;
mod cases;
mod controls;
mod files;
mod reference;
mod studies;

use sandtable_ants::{GAME, Scenario};
use sandtable_core::scenario::Controller;
use sandtable_core::{Document, Game, Scenario as _};
use serde_json::Value;

fn load(file: Value) -> Result<Scenario, String> {
    Document::new(GAME, file)
        .and_then(|document| Scenario::load(document.body()))
        .map_err(|diagnostic| diagnostic.to_string())
}

fn start(file: Value, controller: Controller) -> Box<dyn Game> {
    let seed = file["seed"].as_u64().unwrap_or(0);
    load(file).unwrap().start(seed, controller).unwrap()
}

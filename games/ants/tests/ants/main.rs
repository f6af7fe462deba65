mod bots;
mod cases;
mod desk;
mod files;
mod reference;
mod studies;

use sandtable_ants::{Colony, GAME};
use sandtable_core::scenario::Seat;
use sandtable_core::{Draft, Game, Scenario};
use serde_json::Value;

fn load(file: Value) -> Result<Colony, String> {
    Draft::new(GAME, file).and_then(|draft| Colony::load(draft.body())).map_err(|fault| fault.to_string())
}

fn start(file: Value, seat: Seat) -> Box<dyn Game> {
    let seed = file["seed"].as_u64().unwrap_or(0);
    load(file).unwrap().start(seed, seat).unwrap()
}

//! The command's rts.

use serde_json::{Value, json};

use crate::support::{Folder, sandtable};

fn duel(controllers: [&str; 2]) -> String {
    let units = json!([{"kind": "Terran_Vulture", "team": 0, "at": [900, 1000]}, {"kind": "zealot", "team": 1, "at": [1100, 1000]}]);
    json!({"game": "rts", "units": units, "controllers": controllers}).to_string()
}

#[test]
fn batch_gives_the_outcome_that_run_ends_with() {
    let folder = Folder::new().with("duel.json", duel(["improved", "attack"]));
    let states = folder.run("run duel.json --format jsonl").ok();
    let last: Value = serde_json::from_str(states.lines().last().unwrap()).unwrap();
    assert_eq!(last["outcome"], folder.pipe(duel(["improved", "attack"]), "batch -").json());
    assert_eq!((&last["outcome"]["winner"], &last["outcome"]["hp"]), (&json!(0), &json!([80, 0])));
}

#[test]
fn a_full_game_is_recorded_and_verified() {
    let folder = Folder::new().with("game.toml", include_str!("../../../../games/rts/scenarios/full-game.toml"));
    folder.run("run game.toml --frames 300 --format jsonl --record game.replay").ok();
    folder.run("replay game.replay --verify").ok();
}

#[test]
fn matchups_gives_the_equal_cost_table() {
    let report = sandtable("matchups --game rts --kinds wraith,zealots --battles 4 --json").json();
    let duel = json!({
        "a": "wraith", "b": "zealot", "a_units": 4.8, "b_units": 12, "a_cost": 1200, "b_cost": 1200,
        "battles": 4, "a_wins": 4, "b_wins": 0, "draws": 0,
    });
    assert_eq!(report["duels"], json!([duel]));
}

#[test]
fn bench_plays_the_same_battles_each_time() {
    let [first, second] =
        [(); 2].map(|()| sandtable("bench rts --units 3 --battles 2 --json").json()["sizes"][0].take());
    assert_eq!(first["checksum"], second["checksum"]);
    assert!(first["unit_frames"].as_u64() > first["frames"].as_u64());
    let frail = sandtable("bench rts --units 3 --battles 2 --set vulture.hp=1 --json").json();
    assert!(frail["sizes"][0]["frames"].as_u64() < first["frames"].as_u64());
}

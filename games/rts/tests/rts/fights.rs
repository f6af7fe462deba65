//! Fights whose results in the real engine are known.

use sandtable_core::random::battle_seed;
use sandtable_rts::End;
use serde_json::{Value, json};

use crate::support::try_load;

/// The fights of `rts-fights.json`.
fn fights() -> Vec<Value> {
    let mut source: Value = serde_json::from_str(include_str!("rts-fights.json")).unwrap();
    serde_json::from_value(source["fights"].take()).unwrap()
}

fn was_won(fight: &Value) -> bool {
    fight["real_win_share"].as_f64().unwrap() > 0.5
}

fn wins(fight: &Value, controller: &str, starts: u64) -> u64 {
    let scenario = try_load(json!({"units": fight["units"], "controllers": [controller, "attack"]})).unwrap();
    let outcomes = (0..starts).map(|start| scenario.session(battle_seed(0, start)).unwrap().play_out());
    outcomes.filter(|&end| end == End::Win(0)).count() as u64
}

#[test]
fn improved_wins_the_fights_that_were_won_in_the_real_engine() {
    let won = Vec::from_iter(fights().into_iter().filter(was_won));
    assert_eq!(won.len(), 7);
    for fight in won {
        assert!(wins(&fight, "improved", 5) >= 3, "{}", fight["name"]);
    }
}

#[test]
#[ignore = "plays 6,000 battles, which takes about a minute"]
fn every_fight_over_two_hundred_starts() {
    for fight in fights() {
        let [improved, attack] = ["improved", "attack"].map(|controller| wins(&fight, controller, 200) as f64 / 200.0);
        println!("{}: real {}, improved {improved}, attack {attack}", fight["name"], fight["real_win_share"]);
        assert!(!was_won(&fight) || improved >= 0.8, "{}", fight["name"]);
    }
}

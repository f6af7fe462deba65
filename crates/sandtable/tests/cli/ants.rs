//! The command on ants.

use serde_json::{Value, json};

use crate::support::{Folder, sandtable};

const DUEL: &str = r#"game = "ants"
layout = { tunnels = 1, length = 3 }
food = 3
waves = [{ turn = 0, bee = "bee", health = 4 }]
deploy = [{ turn = 0, ant = "thrower", tunnel = 0, step = 0 }]
"#;

fn lines(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn run_prints_a_state_for_each_turn_but_the_losing_one() {
    let folder = Folder::new().with("duel.toml", DUEL);
    let lost = lines(&folder.run("run duel.toml --format jsonl").ok());
    assert_eq!(
        lost[3..],
        [json!({"food": 0, "ants": [], "bees": [["bee", 0, 0, 1]]}), json!({"outcome": {"end": "lost"}})]
    );
    let won = lines(&folder.run("run duel.toml --format jsonl --set thrower.damage=2").ok());
    assert_eq!(won[3..], [json!({"outcome": {"end": "won"}})]);
}

#[test]
fn a_malformed_file_is_refused_with_its_line() {
    let folder = Folder::new().with("duel.toml", DUEL.replace("thrower", "throwr"));
    folder.run("check duel.toml").refused(&["duel.toml:5", "did you mean `thrower`?"]);
}

#[test]
fn matchups_gives_each_worth_and_each_win_rate() {
    let report = sandtable("matchups --game ants --battles 4 --json").json();
    assert_eq!((report["worth"].as_array().unwrap().len(), report["bots"].as_array().unwrap().len()), (15 * 5, 11 * 2));
    let win = &report["bots"][1]["win"];
    assert!(win["mean"] == 1.0 && win["low"].as_f64() < Some(1.0), "{win}");
}

#[test]
fn the_bench_plays_the_yardsticks_game() {
    assert_eq!(include_str!("../../../../games/ants/src/yardstick.json"), include_str!("../../../../bench/ants.json"));
    let bench = sandtable("bench ants --battles 3 --json").json();
    assert_eq!((&bench["turns"], &bench["end"]), (&json!(3 * 34), &json!("won")));
    sandtable("bench ants --yardstick missing.py").refused(&["cannot time missing.py"]);
}

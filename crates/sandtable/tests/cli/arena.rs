//! The arena through the command.

use serde_json::{Value, json};

use crate::support::{Folder, sandtable};

fn duel<'a>(report: &'a Value, a: &str, b: &str) -> &'a Value {
    report["duels"].as_array().unwrap().iter().find(|duel| duel["a"] == a && duel["b"] == b).unwrap()
}

#[test]
fn duels_are_exact_and_the_thread_count_changes_no_byte() {
    let [one, three] =
        [1, 3].map(|threads| sandtable(&format!("matchups --battles 500 --json --threads {threads}")).ok());
    assert_eq!(one, three);
    let report: Value = one.parse().unwrap();
    assert_eq!(report["duels"].as_array().unwrap().len(), 28);
    for duel in report["duels"].as_array().unwrap() {
        let ends = ["a_wins", "b_wins", "draws", "stalemates"].map(|end| duel[end].as_u64().unwrap());
        assert_eq!((ends.iter().sum::<u64>(), &duel["placements"]), (16_384, &json!(16_384)));
    }
    // A marine meets a mine only on its own tile, and a smart mine from the 46 by 22 pairs of neighbouring tiles.
    assert_eq!(duel(&report, "marine", "mine")["never_fought"], 16_384 - 128);
    assert_eq!(duel(&report, "marine", "smart_mine")["a_wins"], 46 * 22);
    assert_eq!(duel(&report, "tank", "wraith")["never_fought"], 16_384);
    assert_eq!(report["metrics"]["duel.tank.wraith"]["mean"], Value::Null);
    assert_eq!(report["royale"]["kinds"].as_array().unwrap().len(), 6);
}

#[test]
fn all_wins_or_all_stalemates_print_no_nan() {
    for flags in [
        "--kinds turret --battles 50",
        "--kinds destroyer,mine --battles 50 --units 2",
        "--kinds marine,tank --battles 1 --units 1",
        "--army turret --army turret --battles 50",
        "--army destroyer --army '2 tanks' --battles 50",
    ] {
        let folder = Folder::new();
        let text = folder.run(&format!("matchups {flags} --csv all.csv")).ok() + &folder.read("all.csv");
        assert!(text.contains("Who beats whom") && !text.contains("NaN") && !text.contains("inf"), "{flags}: {text}");
    }
}

#[test]
fn armies_are_pitted_against_each_other() {
    let report = sandtable("matchups --army destroyer --army '2 tank, 1 turret' --battles 100 --json").json();
    let wins = |side: usize| report["armies"]["sides"][side]["wins"]["mean"].clone();
    assert_eq!((wins(0), wins(1)), (json!(1.0), json!(0.0)));
    sandtable("matchups --army '5 marine'").refused(&["one army has nobody to fight"]);
    sandtable("matchups --army marine --army tnak").refused(&["did you mean `tank`?"]);
    sandtable("matchups --units 100001").refused(&["100000 units"]);
}

#[test]
fn a_large_board_is_sampled_and_says_so() {
    let text = sandtable("matchups --set width=40 --set height=40 --kinds mine --battles 10").ok();
    assert!(text.replace('\n', " ").contains("each pair plays a sample of 65,536"), "{text}");
}

#[test]
fn the_benchmark_prints_the_yardsticks_checksum() {
    let bench = sandtable("bench arena --battles 5000 --units 6 --seed 7 --threads 2 --json").json();
    assert_eq!(bench["checksum"], "647c2b2d07e6e18d");
    assert!(bench["battles_per_second"].as_f64().unwrap() > 0.0);
    sandtable("bench arena --isa mmx").refused(&["no instruction set `mmx`"]);
}

//! Expectations with their own names and armies, and in a file of their own.

use serde_json::json;

use crate::support::Folder;

const FIGHTS: &str = r#"[[expect]]
name = "A crowd beats a tank"
armies = ["12 marine", "1 tank"]
metric = "army.1"
within = [0.6, 1]

[[expect]]
armies = ["1 marine", "6 tank"]
metric = "army.1"
within = [0, 0.2]

[[expect]]
metric = "duel.wraith.marine"
within = [0.9, 1]
"#;

#[test]
fn each_expectation_is_measured_in_its_own_fight() {
    let folder = Folder::new().with("f.toml", FIGHTS);
    let results = folder.run("test f.toml --battles 500 --json --csv out.csv").json()["results"].take();
    for (result, armies) in [(0, "--army '12 marine' --army '1 tank'"), (1, "--army '1 marine' --army '6 tank'")] {
        let alone = folder.run(&format!("matchups {armies} --kinds marine,tank --battles 500 --json")).json();
        assert_eq!(results[result]["mean"], alone["metrics"]["army.1"]["mean"]);
        assert_eq!(results[result]["metric"], "army.1");
    }
    assert_eq!(results[0]["name"], "A crowd beats a tank");
    assert_eq!(results[1]["armies"], json!(["1 marine", "6 tank"]));
    let keys = Vec::from_iter(results[2].as_object().unwrap().keys());
    assert_eq!(keys, ["metric", "verdict", "within", "mean", "low", "high"]);
    assert!(folder.read("out.csv").contains("inside,A crowd beats a tank,12 marine against 1 tank"));

    let failed = folder.run("test f.toml --battles 500 --set marine.ap=0");
    assert!(failed.status == 1 && failed.stdout.contains("- A crowd beats a tank (army.1) is"), "{failed:?}");
}

#[test]
fn tuning_meets_the_goals_of_several_fights() {
    let folder = Folder::new().with("f.toml", format!("[kinds.marine]\nap = 0\n\n{FIGHTS}"));
    assert_eq!(folder.run("test f.toml --battles 500").status, 1);
    let tuned = folder.run("tune f.toml --vary marine.ap=0..8 --battles 500 --out f.toml --json").json();
    assert_eq!(tuned["goals"][1]["armies"], json!(["1 marine", "6 tank"]));
    assert!(folder.read("f.toml").ends_with(FIGHTS));
    folder.run("test f.toml --battles 4500").ok();
}

#[test]
fn every_bad_army_is_refused_at_its_line() {
    let bad = FIGHTS.replace("12 marine", "12 marnie").replace("\"1 marine\", ", "");
    for command in ["check f.toml", "test f.toml", "tune f.toml --vary marine.hp=1..9"] {
        Folder::new().with("f.toml", &bad).run(command).refused(&["f.toml:3:", "did you mean `marine`?", "one army"]);
    }
    let ants = format!("game = \"ants\"\n{FIGHTS}");
    Folder::new().with("f.toml", ants).run("check f.toml").refused(&["f.toml:4:", "ants has no armies"]);
}

#[test]
fn a_second_file_adds_expectations_and_has_its_own_lines() {
    let (first, rest) = FIGHTS.split_once("\n\n").unwrap();
    let folder = Folder::new().with("f.toml", first).with("more.toml", rest).with("k.csv", "kind,ap\nmarine,0\n");
    let both = folder.run("test f.toml --expect more.toml --battles 500 --json").json();
    assert_eq!(both, Folder::new().with("f.toml", FIGHTS).run("test f.toml --battles 500 --json").json());

    folder.run("tune k.csv --expect f.toml --vary marine.ap=0..8 --battles 500 --out new.toml").ok();
    assert!(!folder.read("new.toml").contains("expect"));
    for (text, parts) in [
        (rest.replace("wraith", "wriath"), ["more.toml:7: expect[1].metric", "did you mean"]),
        (format!("seed = 1\n{rest}"), ["more.toml:1: seed", "only [[expect]] tables"]),
        ("game = \"arena\"".into(), ["more.toml", "no expectation"]),
    ] {
        folder.write("more.toml", text);
        folder.run("test f.toml --expect more.toml").refused(&parts);
    }
}

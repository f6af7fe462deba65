//! `train`, and `tune` with a metric to maximize or minimize.

use serde_json::{Value, json};

use crate::support::{Folder, sandtable};

const SHEET: &str = "Unit,Cost,HP,Attack,Range,Speed,Stance,Targeting\nArcher,50,30,5,5,1.5,,\nBrute,50,90,9,1,0.6,,\n";

fn mean(estimate: &Value) -> f64 {
    estimate["mean"].as_f64().unwrap()
}

#[test]
fn the_rules_that_training_writes_have_the_worth_that_it_reports() {
    let folder = Folder::new().with("rules.toml", "game = \"arena\"\n# Ours.\n[kinds.tank]\nhp = 80\n");
    let result = folder.run("train rules.toml --kind Marine --battles 150 --out trained.toml --json").json();
    let marine = &result["programmes"][0];
    assert_eq!((&marine["kind"], &marine["set"]["marine.patrols"]), (&json!("marine"), &json!(true)));
    assert!(mean(&marine["after"]) > 1.3 * mean(&marine["before"]));
    assert!(folder.read("trained.toml").contains("# Ours."));

    let flags = format!("--metric worth.marine --battles 150 --seed {} --json", result["confirmation_seed"]);
    let change = &folder.run(&format!("compare rules.toml trained.toml {flags}")).json()["changes"][0];
    assert_eq!([&change["old"], &change["new"]], [&marine["before"]["mean"], &marine["after"]["mean"]]);
}

#[test]
fn a_sheet_gets_its_new_tactics_in_its_own_cells_on_any_number_of_threads() {
    let folder = Folder::new().with("units.csv", SHEET);
    let line = "train units.csv --kind archer --battles 60 --json";
    let result = folder.run(&format!("{line} --threads 1 --out trained.csv")).json();
    assert_eq!(result["programmes"][0]["set"], json!({"archer.targeting": "weakest"}));
    assert_eq!(folder.read("trained.csv"), SHEET.replace("1.5,,", "1.5,,weakest"));
    assert_eq!(folder.run(&format!("{line} --threads 3")).json(), result);
}

#[test]
fn a_kind_that_never_moves_is_given_no_legs() {
    let result = sandtable("train --kind turret,mine --battles 60 --json").json();
    let [turret, mine] = [0, 1].map(|place| &result["programmes"][place]);
    let fields = turret["set"].as_object().unwrap();
    assert!(fields.keys().all(|field| ["turret.leads", "turret.targeting"].contains(&field.as_str())));
    assert_eq!((&mine["set"], &mine["tried"], &mine["before"]), (&json!({}), &json!(0), &mine["after"]));
}

#[test]
fn the_battles_that_precision_adds_are_counted() {
    let folder = Folder::new();
    folder.run("train --kind turret --battles 100 --precision 0.1 --html page.html --json").json();
    assert!(!folder.read("page.html").contains("from 100 battles"));
}

#[test]
fn what_cannot_be_trained_is_refused_with_its_cause() {
    sandtable("train --kind marnie").refused(&["--kind", "did you mean `marine`?"]);
    sandtable("train --kind tank --kinds marine,wraith").refused(&["tank takes no part"]);
    sandtable("train --army '1 tank' --army '1 marine'").refused(&["give no army"]);
    sandtable("train ants").refused(&["no tactics to train"]);
    sandtable("train --out trained.csv").refused(&["name a .toml or .json file"]);
    sandtable("tune --vary marine.hp=1..9 --maximize worth.marnie").refused(&["--maximize", "worth.marine"]);
    sandtable("tune --vary marine.hp=1..9 --maximize a --minimize b").refused(&["cannot go together"]);
}

//! The roster game from the command line: real sheets, the guess, examples and the lab.

use serde_json::{Value, json};

use crate::support::{Folder, sandtable};

const UNITS: &str = "Unit,Cost,HP,Attack,Colour\nImp,10,20,5,red\nOgre,30,70,14,green\nSprite,5,8,3,blue\n";

fn real_sheets() -> Folder {
    Folder::new()
        .with("roster-castles.csv", include_str!("../rosters/roster-castles.csv"))
        .with("roster-chart.csv", include_str!("../rosters/roster-chart.csv"))
        .with("castles.toml", include_str!("../rosters/castles.toml"))
        .with("chart.toml", include_str!("../rosters/chart.toml"))
}

fn hits(json: &Value, a: &str, b: &str) -> Value {
    json["pairs"].as_array().unwrap().iter().find(|pair| pair["a"] == a && pair["b"] == b).unwrap()["hits_to_kill"]
        .clone()
}

#[test]
fn the_known_counters_of_the_castles_sheet_come_out_guessed_or_modelled() {
    for file in ["roster-castles.csv", "castles.toml"] {
        let kinds = "--kinds pikeman,knight,crossbowman,elite_skirmisher";
        let json = real_sheets().run(&format!("matchups {file} {kinds} --battles 30 --json")).json();
        for duel in ["pikeman.knight", "knight.crossbowman", "elite_skirmisher.crossbowman"] {
            assert!(json["metrics"][format!("duel.{duel}")]["low"].as_f64().unwrap() > 0.5, "{file}: {duel}");
        }
        // 4 - 2 + 22 of 100 hit points, and 5 - 4 of 35.
        assert_eq!([hits(&json, "pikeman", "knight"), hits(&json, "crossbowman", "elite_skirmisher")], [5, 35]);
        assert_eq!(json["model"]["guessed"], file.ends_with(".csv"));
        assert_ne!(json["engine"], "reference");
    }
}

#[test]
fn a_damage_chart_runs_as_it_is_and_with_its_own_rule() {
    for file in ["roster-chart.csv", "chart.toml"] {
        let json =
            real_sheets().run(&format!("matchups {file} --kinds tank,bomber,anti_air --battles 4 --json")).json();
        let found = [hits(&json, "tank", "tank"), hits(&json, "anti_air", "bomber"), hits(&json, "tank", "bomber")];
        assert_eq!(found, [json!(2), json!(2), Value::Null], "{file}");
    }
    // Two tanks trade 55 for 55, then 27 for 27 at five tenths, and so on until both fall at once.
    let outcome = real_sheets().run("run chart.toml --army tank --army tank --set field=none --frames 2 --json").json();
    assert_eq!(outcome["hp"], json!([18, 18]));
}

#[test]
fn every_output_shows_what_was_guessed() {
    let folder = Folder::new().with("my units.csv", UNITS);
    for command in [
        "check",
        "rules",
        "run --json",
        "matchups --battles 5",
        "matchups --battles 5 --json",
        "matchups --battles 5 --csv -",
        "matchups --battles 5 --html -",
        "matchups --army imp --army ogre",
        "sweep --vary imp.hp=20,30 --battles 5",
        "compare --set imp.hp=30 --battles 5",
        "counter --against ogre --budget 20 --battles 5",
    ] {
        let ran = folder.run(&format!("{command} 'my units.csv'"));
        let all = format!("{}{}", ran.stderr, ran.stdout);
        for part in
            ["damage = attack", "attacks once a second", "No formula reads colour", "new roster --from 'my units.csv'"]
        {
            assert!(ran.status == 0 && all.contains(part), "{command}: no `{part}` in {all}");
        }
    }
}

#[test]
fn the_printed_model_gives_the_results_of_the_guess() {
    let folder = Folder::new().with("units.csv", UNITS);
    folder.write("model.toml", folder.run("new roster --from units.csv").ok());
    let [guessed, written] =
        ["units.csv", "model.toml"].map(|file| folder.run(&format!("matchups {file} --battles 9 --json")).json());
    assert_eq!((&guessed["metrics"], &guessed["prices"]), (&written["metrics"], &written["prices"]));
    assert_eq!([&guessed["model"]["guessed"], &written["model"]["guessed"]], [true, false]);
    folder.run("new roster --from model.toml").refused(&["not a sheet"]);
    folder.run("new arena --from units.csv").refused(&["no model to guess"]);
}

#[test]
fn each_example_is_printed_and_plays() {
    for name in ["strategy", "autobattler", "tabletop", "chart"] {
        let folder = Folder::new().with("game.toml", sandtable(&format!("new roster --example {name}")).ok());
        assert_eq!(folder.run("run game.toml --json").json()["end"], "win", "{name}");
    }
    sandtable("new roster --example chess").refused(&["no example `chess`", "`tabletop` for a tabletop dice game"]);
}

#[test]
fn a_change_to_an_unused_stat_is_warned_of() {
    let folder = Folder::new().with("units.csv", UNITS);
    for (flags, warns) in
        [("--set imp.colour=pink --vary imp.hp=9", true), ("--vary imp.colour=1,2", true), ("--vary imp.hp=9", false)]
    {
        let ran = folder.run(&format!("sweep units.csv {flags} --battles 2"));
        assert_eq!((ran.status, ran.stderr.contains("no formula reads the stat `colour`")), (0, warns), "{flags}");
    }
}

#[test]
fn one_budget_holds_while_a_cost_moves_the_median() {
    let folder = Folder::new().with("units.csv", UNITS);
    let json = folder.run("compare units.csv --set imp.cost=25 --metric margin.ogre.sprite --battles 50 --json").json();
    assert_eq!((&json["budget"], &json["changes"][0]["verdict"]), (&json!(200.0), &json!("same")));
    assert!(folder.run("sweep units.csv --vary imp.cost=10,25 --battles 5").ok().contains("a budget of 200"));
}

#[test]
fn a_fight_of_two_armies_shows_what_each_loses() {
    let ran = Folder::new().with("units.csv", UNITS).run("matchups units.csv --army ogre --army '2 sprites'").ok();
    assert!(ran.contains("Army 1 loses 0 of 1 units, costing 0. Army 2 loses 2 of 2 units, costing 10."), "{ran}");
}

#[test]
fn counter_takes_prices_with_decimals() {
    let folder = Folder::new().with("units.csv", "Unit,Cost,HP,Attack\nImp,1.5,20,5\n");
    let json = folder.run("counter units.csv --against imp --budget 5 --battles 5 --json").json();
    assert_eq!((&json["armies"][0]["army"], &json["armies"][0]["cost"]), (&json!("3 imp"), &json!(4.5)));
}

#[test]
fn the_benchmark_has_one_checksum_on_both_engines() {
    let checksum = |engine| {
        sandtable(&format!("bench roster --units 20 --battles 20 --engine {engine} --json")).json()["sizes"][0]["checksum"].clone()
    };
    assert!(checksum("fast").is_string());
    assert_eq!(checksum("fast"), checksum("reference"));
}

#[test]
fn a_patch_that_would_tip_the_guess_is_compared_under_the_old_formulas() {
    let sheet = |armor: u32| format!("Unit,HP,Attack,Armor\nA,100,10,2\nB,100,10,{armor}\n");
    let folder = Folder::new().with("old.csv", sheet(6)).with("new.csv", sheet(7));
    let run = folder.run("compare old.csv new.csv --battles 10 --json");
    assert!(run.stderr.contains("those of old.csv are used for both"), "{}", run.stderr);
    assert_eq!(run.json()["model"]["weapons"]["main"]["damage"], "max(1, attack - target.armor)");

    let folder = folder.with("bare.csv", "Unit,HP,Attack,Armor\nA,100,10,\nB,100,10,\n");
    let run = folder.run("compare bare.csv old.csv --battles 10");
    assert!(run.stderr.contains("a part of the change") && !run.stdout.contains("Nothing changes"), "{}", run.stdout);
}

#[test]
fn a_batch_shows_its_guess_once() {
    let line = r#"{"game": "roster", "sheet": "units.csv", "armies": ["imp", "ogre"]}"#;
    let folder = Folder::new().with("units.csv", UNITS).with("lines.jsonl", format!("{line}\n").repeat(9));
    assert_eq!(folder.run("batch lines.jsonl").stderr.matches("damage = attack").count(), 1);
}

#[test]
fn each_resource_in_brackets_is_a_part_of_the_cost() {
    let folder =
        Folder::new().with("units.csv", "Unit,Cost (Minerals),Cost (Gas),Cost (Supply),HP,Attack\nA,50,25,1,9,2\n");
    let json = folder.run("matchups units.csv --battles 2 --json").json();
    assert_eq!(json["prices"][0]["cost"], 75.0);
}

#[test]
fn a_damage_that_depends_on_distance_is_rated_at_the_weapons_range() {
    let model = "game = 'roster'\nkinds.a.x = 1\nunit.hp = 20\nweapons.bow = { range = 5, damage = 'now.distance' }";
    let json = Folder::new().with("model.toml", model).run("matchups model.toml --battles 2 --json").json();
    assert_eq!(hits(&json, "a", "a"), 4);
}

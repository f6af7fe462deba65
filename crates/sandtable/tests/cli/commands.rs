//! `run`, `new`, `check`, `rules`, `schema`, and what all commands share.

use std::io::Read;

use sandtable::cli::{self, GAMES};
use serde_json::{Value, json};

use crate::support::{Folder, finish, sandtable};

const DUEL: &str = "units = [{ kind = \"marine\", at = [0, 0] }, { kind = \"turret\", at = [1, 0] }]\n";

fn duel() -> Folder {
    Folder::new().with("duel.toml", DUEL)
}

#[test]
fn the_flags_are_consistent_and_help_starts_with_the_main_job() {
    cli::command(GAMES).debug_assert();
    let help = sandtable("--help").ok();
    assert!(help.split_once("Commands:").unwrap().1.trim_start().starts_with("matchups"), "{help}");
    sandtable("").refused(&["Where to start", "sandtable play", "Usage"]);
    sandtable("matchup").refused(&["matchups"]);
}

#[test]
fn each_game_has_a_starter_rules_and_a_schema() {
    for name in GAMES.iter().map(|game| game.name()) {
        let folder = Folder::new().with("new.toml", sandtable(&format!("new {name}")).ok());
        let mut checked = folder.run("check new.toml --json").json();
        assert_eq!(checked.as_object_mut().unwrap().remove("model").is_some(), name == "roster");
        assert_eq!(checked, json!({"ok": true, "game": name, "warnings": []}));
        let lines = folder.run("run new.toml --format jsonl").ok();
        let last: Value = serde_json::from_str(lines.lines().last().unwrap()).unwrap();
        let line = sandtable(&format!("new {name} --json")).json().to_string();
        assert_eq!(folder.pipe(line, "batch -").json(), last["outcome"], "{name}");

        let (text, rules) =
            (sandtable(&format!("rules {name}")).ok(), sandtable(&format!("rules {name} --json")).json());
        for field in rules["fields"].as_array().unwrap() {
            assert!(text.contains(&format!("{}=", field["name"].as_str().unwrap())), "{field}");
        }
        assert!(text.contains(rules["metrics"][0]["name"].as_str().unwrap()), "{name}");
        assert_eq!(sandtable(&format!("schema {name}")).json()["properties"]["game"]["enum"], json!([name]));
    }
    sandtable("new arnea").refused(&["did you mean `arena`?"]);
    sandtable("rules arnea").refused(&["did you mean `arena`?"]);
}

#[test]
fn frames_are_played_exactly_even_past_the_end() {
    let lines = duel().run("run duel.toml --frames 30 --format jsonl").ok();
    assert_eq!(lines.lines().count(), 32);
    assert_eq!(duel().run("run duel.toml --frames 2 --json").json()["hp"], json!([35, 87]));
    duel().run("run duel.toml --frames -1").refused(&["--frames", "-1"]);
}

#[test]
fn stepping_prints_the_same_frames_and_outlasts_its_input() {
    assert_eq!(duel().pipe("\n\n", "run duel.toml --step"), duel().run("run duel.toml"));
}

#[test]
fn a_rule_set_has_nothing_to_run_but_the_battles_of_matchups() {
    let folder = Folder::new().with("rules.toml", "kinds.marine.hp = 40");
    folder.run("run rules.toml").refused(&["rules.toml", "no units", "--battle"]);
    let units = |flags: &str| {
        let frames = folder.run(&format!("run rules.toml --frames 0 --format jsonl {flags}")).ok();
        serde_json::from_str::<Value>(frames.lines().next().unwrap()).unwrap()["units"].take()
    };
    let five = units("--battle 9 --units 5 --kinds marine");
    assert_eq!((five.as_array().unwrap().len(), &five[4]["hp"]), (5, &json!(40)));
    assert_ne!(units("--battle 9"), units("--battle 9 --seed 1"));
    assert_eq!(units("--battle 0 --army '2 tank' --army '1 wraith'")[2]["kind"], "wraith");
    folder.run("run rules.toml --units 5").refused(&["--battle"]);
    folder.run("run rules.toml --battle 0 --study royal").refused(&["did you mean `royale`?"]);
}

#[test]
fn the_seed_flag_overrules_the_file() {
    let folder = Folder::new().with("one.toml", "seed = 1").with("two.toml", "seed = 2");
    let play = |flags: &str| folder.run(&format!("run --game dungeon --frames 0 {flags}")).ok();
    assert_eq!(play("one.toml --seed 2"), play("two.toml"));
    assert_ne!(play("one.toml"), play("two.toml"));
}

#[test]
fn set_changes_a_field_and_takes_the_blame_for_it() {
    assert_eq!(duel().run("run duel.toml --frames 1 --json --set Marine.AP=9").json()["hp"], json!([35, 90]));
    duel().run("check duel.toml --set marine.hp=-1").refused(&["--set marine.hp=-1", "from 1 to 65535"]);
    duel().run("check duel.toml --set marine.hpp=1").refused(&["did you mean `marine.hp`?"]);
    duel().run("check duel.toml --set marine.hp").refused(&["FIELD=VALUE"]);
    let far = Folder::new().with("far.toml", DUEL.replace("[1, 0]", "[30, 0]"));
    far.run("check far.toml").refused(&["far.toml:1"]);
    far.run("check far.toml --set width=31").ok();
}

#[test]
fn set_works_on_commands_that_read_no_file() {
    let starter = sandtable("new arena --set marine.hp=41").ok();
    assert!(starter.starts_with("# An arena battle") && starter.contains("hp = 41"), "{starter}");
    assert_eq!(sandtable("schema --game arena --set marine.hp=41").ok(), sandtable("schema arena").ok());
    sandtable("new arena --set marine.hp=0").refused(&["--set marine.hp=0"]);
    let checksum = |flags| sandtable(&format!("bench dungeon --battles 1 --json {flags}")).json()["checksum"].take();
    assert_ne!(checksum(""), checksum("--set attack_chance=0.1"));
    sandtable("bench artillery --shots 1 --set gravity=-0.1").ok();
    sandtable("bench ants --battles 1 --set thrower.cost=2").ok();
}

#[test]
fn set_adds_a_kind_of_any_name_and_gives_the_seed() {
    let file = sandtable("new arena --json --set =1+1.like=tank --set =1+1.hp=7 --set seed=1e3").json();
    assert_eq!((&file["kinds"]["=1+1"], &file["seed"]), (&json!({"like": "tank", "hp": 7}), &json!(1000)));
    sandtable("check arena --set ghost.like=tnak").refused(&["--set ghost.like=tnak", "`tank`"]);
    sandtable("run arena --seed -1").refused(&["whole number"]);
}

#[test]
fn an_editor_may_name_the_schema_in_a_json_file() {
    Folder::new().pipe(r#"{"$schema": "arena.schema.json", "game": "arena"}"#, "check -").ok();
}

#[test]
fn a_table_too_wide_for_any_scenario_is_refused() {
    let many = |entry: fn(u32) -> String| (0..130_000).map(entry).collect::<String>();
    for text in [
        many(|key| format!("k{key} = 1\n")),
        many(|key| format!("[kinds.k{key}]\n")),
        format!("units = [{}]", many(|_| "{},".into())),
        format!("{{{}}}", many(|key| format!("\"k{key}\": 1,"))),
    ] {
        Folder::new().with("f.toml", text).run("check f.toml").refused(&[
            "120,000 entries",
            "100,000 units",
            "255 kinds",
        ]);
    }
}

#[test]
fn a_replay_that_differs_says_so_in_json() {
    let folder = duel();
    folder.run("run duel.toml --record r.replay").ok();
    folder.write("r.replay", folder.read("r.replay").replacen("\"ap\":6", "\"ap\":7", 1));
    let ran = folder.run("replay r.replay --verify --json");
    let json: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((ran.status, &json["ok"], &json["frame"]), (1, &json!(false), &json!(0)));
}

#[test]
fn a_file_and_the_game_flag_must_agree() {
    Folder::new().with("f.toml", "game = \"arena\"").run("check f.toml --game ants").refused(&["f.toml:1", "--game"]);
}

#[test]
fn a_warning_has_its_line_and_fails_nothing() {
    let ran = Folder::new().with("f.toml", "[kinds.marine]\nzone = \"o..*...\"\n").run("check f.toml");
    assert!(ran.stderr.starts_with("warning: f.toml:2:") && ran.stderr.contains("vision"), "{}", ran.stderr);
    assert!(ran.ok().contains("1 warning"));
}

#[test]
fn a_refused_order_is_not_lost_in_json() {
    let poor = "game = \"ants\"\nfood = 0\ndeploy = [{ turn = 0, ant = \"thrower\", tunnel = 0, step = 0 }]";
    let ran = Folder::new().pipe(poor, "run - --json");
    assert!(ran.stderr.starts_with("warning: frame 1:") && ran.stderr.contains("food"), "{}", ran.stderr);
    assert!(ran.json()["end"].is_string());
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = duel().with("many.jsonl", "{\"units\": []}\n".repeat(20_000));
    for line in ["run duel.toml --frames 999999999999", "batch many.jsonl", "completions bash", "man", "rules ants"] {
        let mut child = folder.command(line).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let ran = finish(child);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{line}");
    }
}

#[test]
fn a_result_never_replaces_its_input_and_needs_its_folder() {
    let folder = duel();
    folder.run("run duel.toml --record ./duel.toml").refused(&["input"]);
    folder.run("run duel.toml --record missing/r.json").refused(&["no folder missing"]);
    assert_eq!(folder.read("duel.toml"), DUEL);
}

/// A limit on the size of files stands in for a full disk, and its signal for a kill.
#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_file_whole() {
    for (trap, status) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        let folder = duel().with("old.json", "precious");
        let script = format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" run duel.toml --record old.json");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_sandtable")]).current_dir(folder.path(""));
        assert_eq!(shell.output().unwrap().status.code(), status);
        assert_eq!(folder.read("old.json"), "precious");
        assert!(status.is_none() || folder.path("").read_dir().unwrap().count() == 2, "a temporary file is left");
    }
}

#[test]
fn completions_and_the_man_page_know_the_flags() {
    for line in ["completions bash", "completions zsh", "completions fish", "completions powershell", "man"] {
        let text = sandtable(line).ok();
        assert!(["matchups", "encoding", "vary"].iter().all(|word| text.contains(word)), "{line}");
    }
}

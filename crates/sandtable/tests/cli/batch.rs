//! `batch`.

use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::reading::saved_forms;
use crate::support::{Folder, PATIENCE, finish};

fn lone(hp: u32) -> String {
    json!({"kinds": {"späher": {"like": "marine", "hp": hp}}, "units": [{"kind": "späher", "at": [0, 0]}]}).to_string()
}

fn parsed(stdout: &str) -> Vec<Value> {
    stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn outcomes_keep_their_order_on_any_number_of_threads() {
    let folder = Folder::new().with("in.jsonl", (1..=600).map(|hp| lone(hp) + "\n").collect::<String>());
    let stdout = folder.run("batch in.jsonl --threads 1").ok();
    assert!(parsed(&stdout).iter().map(|outcome| outcome["hp"][0].as_u64().unwrap()).eq(1..=600));
    assert_eq!(folder.run("batch in.jsonl --threads 5").ok(), stdout);
    assert_eq!(folder.run("batch in.jsonl --json").json(), json!(parsed(&stdout)));
}

#[test]
fn a_bad_line_gets_an_error_line_and_the_rest_go_on() {
    let dungeon = json!({"game": "dungeon", "map": "SE", "keys": "d"});
    let (long, stray) = (" ".repeat((16 << 20) + 1), r#"{"units": [{"kind": "tnak", "at": [0, 0]}]}"#);
    let ran =
        Folder::new().pipe(format!("{}\n\n{{oops\n{dungeon}\n{stray}\n{long}\n\0\n{}", lone(1), lone(2)), "batch -");
    let lines = parsed(&ran.stdout);
    let gist: Vec<&Value> = lines.iter().map(|line| line.get("line").unwrap_or(&line["end"])).collect();
    assert_eq!(json!(gist), json!(["win", 3, "cleared", 5, 6, 7, "win"]));
    assert!(lines[3]["error"].as_str().unwrap().contains("did you mean `tank`?"));
    assert!(lines[4]["error"].as_str().unwrap().contains("16 MiB"));
    ran.refused(&["stdin:3:", "4 of 7 lines"]);
}

#[test]
fn encodings_and_line_ends_change_nothing() {
    let text = format!("{}\n\n{}\n", lone(1), lone(2));
    let clean = Folder::new().pipe(&text, "batch - --set späher.ap=1").ok();
    for bytes in saved_forms(&text) {
        assert_eq!(Folder::new().pipe(bytes, "batch - --set späher.ap=1").ok(), clean);
    }
}

#[test]
fn each_line_is_answered_before_the_next_is_written() {
    let mut child = Folder::new().command("batch -").current_dir(".").spawn().unwrap();
    let (mut stdin, mut lines) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let (sender, answers) = std::sync::mpsc::channel();
    std::thread::spawn(move || lines.try_for_each(|line| sender.send(line.unwrap())));
    for hp in 1..4 {
        write!(stdin, "{}\r\n", lone(hp)).unwrap();
        assert_eq!(parsed(&answers.recv_timeout(PATIENCE).unwrap())[0]["hp"], json!([hp]));
    }
    drop(stdin);
    finish(child).ok();
}

#[test]
fn the_fast_engine_takes_a_board_of_any_width() {
    let line = r#"{"rules": {"width": 500}, "units": [{"kind": "tank", "at": [400, 0]}]}"#;
    assert_eq!(Folder::new().pipe(line, "batch - --engine fast").json()["end"], "win");
}

#[test]
fn an_empty_file_is_refused() {
    Folder::new().pipe("\n", "batch -").refused(&["empty"]);
}

#[test]
fn set_reaches_built_in_kinds_and_those_of_a_line() {
    let line = r#"{"kinds": {"imp": {"like": "marine"}}, "units": [{"kind": "imp", "at": [0, 0]}]}"#;
    let hp = |flags: &str| Folder::new().pipe(line, &format!("batch - {flags}")).json()["hp"][0].take();
    assert_eq!([hp("--set marine.hp=7"), hp("--set marine.hp=7 --set imp.hp=9")], [7, 9]);
}

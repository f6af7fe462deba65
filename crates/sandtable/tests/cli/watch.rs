//! Replays through the command, and the player with each real game.

use std::path::{Path, PathBuf};
use std::time::Duration;

use proptest::prelude::*;
use proptest::sample::Index;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{Event, KeyCode};
use ratatui::layout::Rect;
use sandtable::cli::GAMES;
use sandtable_core::Step;
use sandtable_core::scenario::Controller;
use sandtable_core::{Document, Events, GameType, document};
use sandtable_tui::{Mode, Player, Saving, Store, Theme};
use serde_json::{Value, json};

use crate::support::{Folder, Ran, sandtable};

const DUEL: &str = r#"
game = "arena"
units = [{ kind = "marine", at = [1, 1] }, { kind = "해병", at = [3, 1] }]
kinds."해병" = { like = "marine", hp = 20 }
"#;

fn games() -> impl Iterator<Item = &'static dyn GameType> {
    GAMES.iter().copied()
}

fn kept(game: &dyn GameType) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/replays/{}.replay", game.name()))
}

fn record(scenario: &str, flags: &str) -> String {
    let folder = Folder::new().with("battle.toml", scenario);
    folder.run(&format!("run battle.toml --record battle.replay {flags}")).ok();
    folder.read("battle.replay")
}

fn verify(replay: impl AsRef<[u8]>) -> Ran {
    Folder::new().with("battle.replay", replay).run("replay battle.replay --verify")
}

fn values(replay: &str) -> Vec<Value> {
    replay.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn text(lines: &[Value]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[track_caller]
fn differs(ran: Ran, part: &str) {
    assert!(ran.status == 1 && ran.stderr.contains(part), "no `{part}` in {ran:?}");
}

#[test]
fn the_kept_replay_of_every_game_still_plays_as_recorded() {
    for game in games() {
        let replay = std::fs::read(kept(game)).unwrap_or_else(|_| panic!("run `record_missing_replays`"));
        let ran = verify(replay);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{}", game.name());
    }
}

/// The release that wrote format 1 recorded the first three. Between them they meet every rule that has changed since.
#[test]
fn rts_replays_of_each_format_play_by_the_rules_of_their_day() {
    for (name, format) in [("1-full-game", 1), ("1-mines", 1), ("1-mixed", 1), ("2-mixed", 2)] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/replays/rts-{name}.replay"));
        let replay = std::fs::read_to_string(path).unwrap();
        assert_eq!(values(&replay)[0]["format"], format);
        let ran = verify(replay);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{name}");
    }
}

#[test]
fn an_old_replay_that_is_recorded_again_keeps_its_rules() {
    let old = sandtable::Replay::from_bytes("old", &include_bytes!("../replays/rts-1-mines.replay")[..]).unwrap();
    let mut battle = sandtable::Battle::recorded(&old.rules().unwrap()).unwrap();
    old.steps().for_each(|orders| _ = battle.step(&orders).unwrap());
    let [old, new] = [include_bytes!("../replays/rts-1-mines.replay").to_vec(), battle.recording().unwrap()]
        .map(|bytes| String::from_utf8(bytes).unwrap());
    let states = |replay: &str| Vec::from_iter(values(replay).into_iter().map(|mut line| line["state"].take()));
    assert_eq!((&values(&new)[0]["format"], states(&new)), (&json!(2), states(&old)));
    verify(new).ok();
}

/// A kept replay stands for those that people have stored, so one that exists is never recorded again.
#[test]
#[ignore = "writes the replay of a new game into the repository"]
fn record_missing_replays() {
    for game in games().filter(|&game| !kept(game).exists()) {
        let whole = record(game.starter(), "");
        let replay = if whole.lines().count() > 600 { record(game.starter(), "--frames 600") } else { whole };
        verify(&replay).ok();
        std::fs::write(kept(game), replay).unwrap();
    }
}

fn leaves(value: &mut Value) -> Vec<&mut Value> {
    match value {
        Value::Array(items) => items.iter_mut().flat_map(leaves).collect(),
        Value::Object(table) => table.values_mut().flat_map(leaves).collect(),
        leaf => vec![leaf],
    }
}

fn flip_one(value: &mut Value, which: Index) {
    let mut leaves = leaves(value);
    let leaf = leaves.swap_remove(which.index(leaves.len()));
    *leaf = match &*leaf {
        Value::Bool(flag) => json!(!flag),
        Value::String(text) => json!(format!("{text} ")),
        Value::Number(number) if number.is_f64() => json!(number.as_f64().unwrap().next_up()),
        Value::Number(number) => json!(number.as_i128().unwrap() ^ 1),
        _ => json!(1),
    };
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, max_shrink_iters: 20, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_random_battle_verifies_until_one_rule_or_action_is_flipped(
        (seed, battle, frames) in (any::<u64>(), 0..50, 5..60),
        (rule, step, action) in any::<(Index, Index, Index)>(),
    ) {
        for game in games() {
            let flags = format!("--seed {seed} --frames {frames}");
            let replay = match game.name() {
                // It leaves nothing to chance, so a seed alone would give one battle.
                "arena" => record("game = 'arena'", &format!("{flags} --battle {battle}")),
                _ => record(game.starter(), &flags),
            };
            prop_assert_eq!(verify(&replay).stderr, "");

            let mut lines = values(&replay);
            flip_one(&mut lines[0]["scenario"], rule);
            differs(verify(text(&lines)), "frame 0 differs");

            let mut lines = values(&replay);
            let mut acting: Vec<&mut Value> = lines.iter_mut().filter(|line| line["actions"].is_array()).collect();
            if !acting.is_empty() {
                let line = acting.swap_remove(step.index(acting.len()));
                flip_one(&mut line["actions"], action);
                let frame = line["frame"].clone();
                differs(verify(text(&lines)), &format!("frame {frame} differs"));
            }
        }
    }
}

#[test]
fn a_changed_rule_is_named_with_the_frame_where_it_tells() {
    let mut lines = values(&record(DUEL, ""));
    lines[0]["scenario"]["kinds"]["marine"]["ap"] = json!(7);
    differs(verify(text(&lines)), "changed after recording, and the battle goes another way from frame");
}

#[test]
fn a_step_that_is_added_to_dropped_or_moved_and_a_changed_outcome_are_caught() {
    let lines = values(&record(DUEL, ""));
    let changed = |change: fn(&mut Vec<Value>)| {
        let mut lines = lines.clone();
        change(&mut lines);
        verify(text(&lines))
    };
    differs(changed(|lines| lines[2]["actions"] = json!([{"actor": 0, "order": "wait"}])), "frame 2 differs: line 3");
    differs(changed(|lines| drop(lines.remove(2))), "frame 2 differs");
    differs(changed(|lines| lines.swap(1, 2)), "frame 1 differs");
    let last = lines.len() - 2;
    differs(changed(|lines| lines.last_mut().unwrap()["outcome"]["end"] = json!("won")), &format!("frame {last} "));
}

#[test]
fn a_replay_that_was_saved_again_still_verifies() {
    let replay = record(DUEL, "");
    let windows = format!("\u{feff}{}\r\n", replay.replace('\n', "\r\n"));
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let mut sorted = values(&replay);
    sorted.iter_mut().for_each(|line| line.as_object_mut().unwrap().sort_keys());
    let pretty: String = sorted.iter().map(|line| format!("{line:#}\n")).collect();
    let clean = verify(&replay);
    for bytes in [
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(&replay, u16::to_le_bytes),
        windows.clone().into(),
        pretty.into(),
    ] {
        assert_eq!(verify(bytes), clean);
    }
    assert_eq!(Folder::new().pipe(&replay, "replay - --verify --json").json()["complete"], true);
}

#[test]
fn a_cut_off_replay_plays_as_far_as_it_goes() {
    let replay = record(DUEL, "");
    let third_step = replay.find(r#"{"frame":3"#).unwrap();
    for end in [third_step - 1, third_step, third_step + 1, third_step + 9, third_step + 25] {
        let ran = verify(&replay[..end]);
        assert!(ran.stderr.contains("warning: battle.replay: the file is cut off, so the replay ends at frame 2"));
        assert!(ran.ok().contains("frames 0 to 2"));
    }
    let inside_a_letter = replay.find('해').unwrap() + 1;
    verify(&replay.as_bytes()[..inside_a_letter]).refused(&["cut off in its first line"]);
    let folder = Folder::new().with("cut.replay", &replay[..third_step]);
    assert!(folder.run("replay cut.replay --html cut.html").stderr.contains("cut off"));
    assert!(folder.read("cut.html").contains("</html>"));
}

#[test]
fn what_cannot_be_a_replay_is_refused_with_the_reason() {
    let replay = record(DUEL, "");
    verify(replay.replacen(r#""format":2"#, r#""format":7"#, 1)).refused(&["format 7 is newer", "upgrade"]);
    verify(replay.replace(r#"{"frame":2"#, "frame")).refused(&["battle.replay: line 3 is damaged"]);
    verify(replay.repeat(2)).refused(&["goes on after the outcome"]);
    verify(DUEL).refused(&["not a replay", "--record"]);
    verify("").refused(&["not a replay"]);
    let folder = Folder::new().with("battle.replay", &replay);
    folder.run("replay battle.replay --verify --set marine.hp=1").refused(&["keeps the rules"]);
    folder.run("replay battle.replay --html battle.replay").refused(&["input"]);
    folder.run("play battle.replay --record battle.replay").refused(&["input"]);
    folder.run("replay gone.replay").refused(&["gone.replay"]);
}

#[test]
fn without_a_terminal_the_player_points_to_run() {
    sandtable("play arena").refused(&["needs a terminal", "sandtable run"]);
    Folder::new().with("r", record(DUEL, "")).run("replay r").refused(&["needs a terminal", "--verify"]);
}

#[test]
fn a_battle_of_a_matchups_run_becomes_a_page() {
    assert!(sandtable("replay --seed 3 --battle 17 --html -").ok().contains("battle 17"));
}

pub(crate) struct Nowhere;

impl Store for Nowhere {
    fn suggest(&self, _: Saving) -> String {
        String::new()
    }
    fn exists(&self, _: &str) -> bool {
        false
    }
    fn save(&mut self, _: &str, _: &Document, _: &[Step]) -> Result<Saving, String> {
        Err("There is nowhere to save.".into())
    }
}

fn any_key() -> impl Strategy<Value = KeyCode> {
    use KeyCode::{Delete, Down, Enter, Home, Left, Right, Tab, Up};
    let letters = prop::sample::select(Vec::from_iter("wasdrxtfe123   ,,u]zny".chars())).prop_map(KeyCode::Char);
    prop_oneof![letters, prop::sample::select(&[Enter, Enter, Tab, Up, Down, Left, Right, Delete, Home][..])]
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 6, failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_a_person_sees_after_any_keys_is_what_their_saved_steps_give(keys in prop::collection::vec(any_key(), 80)) {
        for game in games() {
            let document = Document::new(game, document::builtin(game.starter())).unwrap();
            let mut player = Player::new("", Mode::Play, document, Vec::new(), Box::new(Nowhere)).unwrap();
            for &key in &keys {
                player.handle(&Event::Key(key.into()));
                player.elapse(Duration::from_secs(5));
                while player.work() {}
                player.draw(&mut Buffer::empty(Rect::new(0, 0, 80, 24)), Theme::Colour);
            }
            let (document, steps) = player.battle();
            let mut again = document.load().unwrap().start(document.seed(), Controller::Bots).unwrap();
            let mut states = vec![again.state_hash()];
            for step in steps {
                again.step(&step.actions, &mut Events::default()).unwrap();
                states.push(again.state_hash());
            }
            prop_assert!(states.contains(&player.game().state_hash()), "{}", game.name());
        }
    }
}

//! What the arena says of why a battle ends as it does, and which battles it names.

use serde_json::{Value, json};

use crate::support::{Folder, sandtable};

const SMALL: &str = "--set width=8 --set height=4 --battles 100";

/// The result and the cause of each surprise of `kind` against `rival`, with these changes to the kinds.
fn causes(kinds: Value, kind: &str, rival: &str) -> Vec<String> {
    let folder = Folder::new().with("rules.json", json!({"game": "arena", "kinds": kinds}).to_string());
    surprises(&folder.run(&format!("matchups rules.json {SMALL} --kinds {kind},{rival} --json")).json(), kind)
}

fn surprises(report: &Value, kind: &str) -> Vec<String> {
    let own = report["causes"]["surprises"].as_array().unwrap().iter().filter(|surprise| surprise["kind"] == kind);
    own.map(|surprise| ["result", "cause"].map(|key| surprise[key].as_str().unwrap_or("none")).join(" ")).collect()
}

fn unwrapped(text: &str) -> String {
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[test]
fn a_kind_that_cannot_hurt_another_is_told_why() {
    assert_eq!(causes(json!({}), "wraith", "tank"), ["cannot_hurt dodged"]);
    assert_eq!(causes(json!({}), "tank", "wraith"), ["cannot_hurt layer"]);
    assert_eq!(causes(json!({}), "marine", "mine"), ["cannot_hurt hidden"]);
    assert_eq!(causes(json!({}), "tank", "destroyer"), ["cannot_hurt dies_first"]);
    assert_eq!(causes(json!({"marine": {"ap": 0}}), "marine", "turret"), ["cannot_hurt unarmed"]);
    let mortar = json!({"mortar": {"hp": 50, "ap": 9, "vision": 2, "range": 6, "min_range": 5, "chases": false}});
    assert_eq!(causes(mortar, "mortar", "turret"), ["cannot_hurt too_close"]);
    let archer = json!({"archer": {"hp": 12, "ap": 9, "vision": 2, "range": 2, "min_range": 2}});
    assert_eq!(causes(archer, "archer", "marine"), ["cannot_hurt too_close"]);
}

#[test]
fn the_cause_follows_what_happens_and_not_the_traits() {
    assert_eq!(causes(json!({"wraith": {"leads": true}}), "wraith", "tank"), [""; 0]);
    assert_eq!(causes(json!({"tank": {"move_every": 2}}), "wraith", "tank"), [""; 0]);
}

#[test]
fn the_favourite_on_paper_is_told_why_it_loses() {
    assert_eq!(causes(json!({}), "tank", "marine"), ["upset too_close"]);
    assert_eq!(causes(json!({}), "marine", "tank"), [""; 0]);
    let guard = json!({"guard": {"like": "marine", "shield": true}});
    assert_eq!(causes(guard, "marine", "guard"), ["upset shield"]);
    let bomber = json!({"bomber": {"hp": 50, "ap": 20, "vision": 2, "range": 1, "chases": true, "detects": true}});
    assert_eq!(causes(bomber, "bomber", "marine"), ["upset explodes"]);
}

#[test]
fn under_a_ring_a_winner_need_not_touch_the_loser() {
    let line = format!("matchups arena {SMALL} --set ring_every=4 --kinds turret,mine");
    let text = unwrapped(&sandtable(&line).ok());
    assert!(text.contains("mine is outlasted by turret: the ring deals"), "{text}");
    assert!(["blows itself up", "never meet", "last hit"].iter().all(|untrue| !text.contains(untrue)), "{text}");
}

#[test]
fn a_stalemate_says_which_of_three_it_is() {
    let ending = |units: &[(&str, i32, i32)]| {
        let units = Vec::from_iter(units.iter().map(|(kind, x, y)| json!({"kind": kind, "at": [x, y]})));
        let folder = Folder::new().with("battle.json", json!({"game": "arena", "units": units}).to_string());
        folder.run("run battle.json").stderr
    };
    for (units, words) in [
        ([("marine", 0, 0), ("marine", 9, 5)], "are out of each other's sight"),
        ([("marine", 0, 0), ("mine", 1, 0)], "are out of each other's sight"),
        ([("turret", 0, 0), ("turret", 9, 5)], "cannot hurt each other"),
        ([("tank", 0, 0), ("turret", 3, 0)], "are out of each other's sight or range"),
        ([("marine", 0, 0), ("marine", 1, 1)], "are chasing in circles"),
        ([("wraith", 6, 2), ("tank", 3, 3)], "are chasing in circles"),
    ] {
        let ending = ending(&units);
        assert!(ending.contains("end: stalemate") && ending.contains(words), "{units:?}: {ending}");
    }
}

#[test]
fn causes_and_named_battles_are_the_same_on_each_engine_and_thread_count() {
    for sides in ["--kinds marine,tank,wraith", "--army '3 marine' --army '2 tank'"] {
        let line = format!("matchups arena {SMALL} {sides} --json");
        let [fast, plain] =
            ["--threads 3", "--threads 1 --engine reference"].map(|flags| sandtable(&format!("{line} {flags}")).json());
        assert_eq!((&fast["causes"], &fast["notable"]), (&plain["causes"], &plain["notable"]));
        // So few battles are all observed, and each stalemate has one cause.
        let split: u64 = fast["causes"]["stalemates"].as_object().unwrap().values().filter_map(Value::as_u64).sum();
        assert_eq!(fast.get("royale").unwrap_or(&fast["armies"])["stalemates"], split);
    }
}

#[test]
fn the_closest_battle_opens_by_its_command_and_on_the_page() {
    let folder = Folder::new();
    let line = format!("matchups arena {SMALL} --army '4 marine' --army '2 wraith' --seed 3");
    let (text, json) = (
        unwrapped(&folder.run(&format!("{line} --html page.html")).ok()),
        folder.run(&format!("{line} --json")).json(),
    );
    let closest = &json["notable"]["battles"][1];
    assert_eq!(closest["what"], "closest");
    let (_, rest) = text.split_once(&format!("{} sandtable replay ", closest["text"].as_str().unwrap())).unwrap();
    let (flags, _) = rest.split_once(" --battle ").unwrap();
    let winner_hp = |battle: &Value| {
        let frames = folder.run(&format!("run {flags} --battle {battle} --format jsonl")).ok();
        let last: Value = serde_json::from_str(frames.lines().last().unwrap()).unwrap();
        assert_eq!(last["outcome"]["end"], "win");
        let hp = Vec::from_iter(last["outcome"]["hp"].as_array().unwrap().iter().filter_map(Value::as_f64));
        hp[..4].iter().sum::<f64>() / 140.0 + hp[4..].iter().sum::<f64>() / 160.0
    };
    let left = format!("wins with {:.1}% of its HP left", 100.0 * winner_hp(&closest["battle"]) + 1e-4);
    assert!(closest["text"].as_str().unwrap().contains(&left), "{closest} is not: {left}");
    let page = folder.read("page.html");
    assert!(page.contains("The closest: army ") && page.contains(&format!("--battle {}", closest["battle"])));
}

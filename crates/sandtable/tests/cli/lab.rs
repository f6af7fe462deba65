//! `matchups` and the lab, on the arena. The statistics have their own tests in the lab's crate.

use serde_json::{Value, json};

use crate::support::{Folder, sandtable, wait_until};

const SMALL: &str = "--kinds marine,wraith,turret --battles 2000";

fn mean(metric: &Value) -> f64 {
    metric["mean"].as_f64().unwrap()
}

#[test]
fn the_thread_count_changes_no_byte() {
    let with =
        |threads| sandtable(&format!("matchups --kinds marine,wraith --battles 30000 --json --threads {threads}")).ok();
    assert_eq!(with(1), with(3));
}

#[test]
fn marine_wraith_and_turret_are_a_cycle() {
    let meta = &sandtable(&format!("matchups {SMALL} --json")).json()["meta"];
    assert_eq!(meta["cycles"], json!([["marine", "turret", "wraith"]]));
    assert_eq!(meta["equilibrium"], json!({"marine": 0.333333333, "wraith": 0.333333333, "turret": 0.333333333}));
}

#[test]
fn the_marine_draws_with_the_wraith_from_85_hp_and_wins_from_91() {
    let json = sandtable("sweep --vary marine.hp=83..92 --metric duel.marine.wraith,duel.wraith.marine --json").json();
    let steps: Vec<&Value> =
        json["breakpoints"].as_array().unwrap().iter().map(|step| &step["to"]["marine.hp"]).collect();
    assert_eq!(steps, [91, 85]);
}

#[test]
fn a_planted_fault_is_named_first_and_tuned_away() {
    let changes = sandtable("compare --set marine.ap=30 --battles 2000 --json").json();
    assert_eq!(changes["changes"][0]["metric"], "damage.marine");

    let original = sandtable("sweep --vary marine.ap=6 --metric survival --battles 40000 --json").json();
    let original = original["points"][0]["metrics"].as_object().unwrap();
    let goal = |(name, rate): (&String, &Value)| format!(" --goal {name}={}..{}", mean(rate) - 0.01, mean(rate) + 0.01);
    let goals: String = original.iter().map(goal).collect();
    let tuned =
        sandtable(&format!("tune --set marine.ap=30 --vary marine.ap=3..30:3 --battles 20000 --json {goals}")).json();
    assert_eq!(tuned["set"], json!({"marine.ap": 6}));
    assert!(original.iter().all(|(name, rate)| (mean(&tuned["metrics"][name]) - mean(rate)).abs() < 0.01));
}

#[test]
fn a_blind_marine_is_no_answer() {
    let folder = Folder::new();
    let line = "tune --vary marine.vision=0..2:2 --goal survival.marine=0.43..1 --battles 5000 --json --out new.toml";
    let refused = folder.run(line);
    let json: Value = serde_json::from_str(&refused.stdout).unwrap();
    assert_eq!((refused.status, &json["met"]), (1, &json!(false)));
    assert_eq!(
        [&json["rejected"]["set"], &json["rejected"]["metric"]],
        [&json!({"marine.vision": 0}), &json!("damage.marine")]
    );
    assert!(!folder.path("new.toml").exists());
    assert_eq!(folder.run(&format!("{line} --allow-passive")).json()["set"]["marine.vision"], 0);
}

#[test]
fn a_tuned_file_keeps_what_its_author_wrote() {
    let tune = "--vary marine.hp=89..92 --goal duel.marine.wraith=1..1 --kinds marine,wraith --battles 200";
    for (before, after) in [
        ("# Ours\r\n[kinds.Marine]\r\nHP  = 40 # sturdy\r\n", "# Ours\r\n[kinds.Marine]\r\nHP  = 91 # sturdy\r\n"),
        ("kinds = { marine = { hp = 40, ap = 6 } } # short\n", "kinds = { marine = { hp = 91, ap = 6 } } # short\n"),
        ("game = 'arena' # ours\n", "game = 'arena' # ours\n\n[kinds.marine]\nhp = 91\n"),
    ] {
        let folder = Folder::new().with("rules.toml", before);
        folder.run(&format!("tune rules.toml {tune} --out rules.toml")).ok();
        assert_eq!(folder.read("rules.toml"), after);
    }
    let folder = Folder::new();
    folder.run(&format!("tune {tune} --set tank.ap=9 --out new.json")).ok();
    let written: Value = serde_json::from_str(&folder.read("new.json")).unwrap();
    assert_eq!(written, json!({"game": "arena", "kinds": {"tank": {"ap": 9}, "marine": {"hp": 91}}}));
}

#[test]
fn a_test_fails_unless_every_verdict_is_inside() {
    let expect = |metric: &str, within: &str| format!("[[expect]]\nmetric = '{metric}'\nwithin = {within}\n");
    let inside = expect("duel.wraith.marine", "[0.9, 1]");
    let others = [
        expect("duel.tank.marine", "[0.45, 0.55]"),
        expect("survival.marine", "[0.41, 0.42]"),
        expect("duel.tank.wraith", "[0, 1]"),
    ];
    let folder = Folder::new().with("good.toml", &inside).with("bad.toml", inside + &others.concat());
    folder.run("test good.toml").ok();
    let ran = folder.run("test bad.toml --battles 500 --json");
    let json: Value = serde_json::from_str(&ran.stdout).unwrap();
    let verdicts: Vec<&Value> = json["results"].as_array().unwrap().iter().map(|result| &result["verdict"]).collect();
    assert_eq!(verdicts, ["inside", "outside", "undecided", "undecided"]);
    assert_eq!(ran.status, 1);

    folder.write("typo.toml", expect("survival.marnie", "[0, 1]"));
    folder.run("test typo.toml").refused(&["typo.toml:2", "did you mean `survival.marine`?"]);
}

#[test]
fn every_question_has_a_sheet_and_a_page() {
    let folder = Folder::new().with("rules.toml", "[[expect]]\nmetric = 'survival.marine'\nwithin = [0, 1]\n");
    for (question, column) in [
        ("matchups", "metric"),
        ("sweep --vary marine.hp=30..31 --vary marine.ap=5..6", "marine.hp"),
        ("sweep --all --metric duel.marine.marine", "field"),
        ("compare --set marine.hp=60", "metric"),
        ("tune --vary marine.hp=30..40 --goal survival.marine=0..1", "metric"),
        ("test rules.toml", "metric"),
        ("counter --against '2 wraith' --budget 3", "army"),
    ] {
        let ran = folder.run(&format!("{question} --kinds marine --battles 200 --csv out.csv --html out.html"));
        assert!(!ran.ok().contains("NaN"), "{question}");
        assert!(folder.read("out.csv").trim_start_matches('\u{feff}').starts_with(column), "{question}");
        assert!(folder.read("out.html").contains(question.split(' ').next().unwrap()), "{question}");
    }
}

#[test]
fn bad_flags_are_refused_with_their_cause() {
    for (line, cause) in [
        ("sweep --vary marine.hp=60..20", "reversed"),
        ("sweep --vary marine.hp=1..1000000000000", "1,000,000,000,000 points"),
        ("sweep --vary marine.hp=1..2 --metric survivel.tank", "did you mean `survival.tank`?"),
        ("compare", "nothing to compare"),
        ("test", "no expectation"),
        ("counter --against '2 tnak' --budget 2", "did you mean `tank`?"),
        ("counter --against tank --budget 2 --set mine.cost=0", "mine costs nothing"),
        ("matchups --precision 0", "write a width"),
        ("matchups --battles 2000000000000", "over the limit"),
    ] {
        sandtable(line).refused(&[cause]);
    }
}

/// Starts a run, and returns once it has saved some progress.
fn under_way(folder: &Folder, line: &str) -> std::process::Child {
    let mut child = folder.command(line).spawn().unwrap();
    wait_until(&mut child, |child| {
        let has_ended = child.try_wait().unwrap().inspect(|status| assert!(status.success(), "{line}")).is_some();
        has_ended || std::fs::read_to_string(folder.path("state")).is_ok_and(|state| state.lines().count() > 2)
    });
    child
}

#[test]
fn a_killed_run_resumes_to_the_same_result() {
    let (folder, line) =
        (Folder::new(), "sweep --vary marine.hp=30..33 --metric survival --battles 80000 --threads 1 --json");
    let mut child = under_way(&folder, &format!("{line} --state state"));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(folder.run(&format!("{line} --state state")).ok(), folder.run(line).ok());
}

#[test]
#[cfg(unix)]
fn an_interrupted_run_prints_what_it_has() {
    let folder = Folder::new();
    let child = under_way(&folder, "matchups --kinds marine --battles 1000000000000 --state state --json");
    assert!(
        std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap().success()
    );
    let ran = crate::support::finish(child);
    let json: Value = serde_json::from_str(&ran.stdout).unwrap();
    assert_eq!((ran.status, &json["partial"]), (130, &json!(true)));
    assert!(json["royale"]["battles"].as_u64().unwrap() < 1_000_000_000_000);
}

#[test]
fn a_whole_number_stays_whole_unless_the_range_has_decimals() {
    let points = |range| {
        let line = format!("sweep ants --vary thrower.damage={range} --metric win.simple.easy.dry --battles 1 --json");
        sandtable(&line).json()["points"].as_array().unwrap().len()
    };
    assert_eq!((points("1..3"), points("1.0..3.0")), (3, 11));
}

#[test]
fn a_loose_precision_needs_few_battles() {
    let json = sandtable("matchups --kinds marine,wraith --precision 5% --json").json();
    let survival = &json["metrics"]["survival.marine"];
    assert!(survival["high"].as_f64().unwrap() - survival["low"].as_f64().unwrap() <= 0.05);
    assert!(json["royale"]["battles"].as_u64().unwrap() < 50_000);
}

#[test]
fn a_table_shows_a_contest_from_one_side() {
    let text = sandtable(&format!("compare --set marine.ap=30 {SMALL}")).ok();
    let rows = |metric| text.lines().filter(|line| line.starts_with(metric)).count();
    assert_eq!((rows("duel.marine.wraith"), rows("duel.wraith.marine")), (1, 0));
    sandtable("compare - -").refused(&["only one"]);
}

#[test]
fn two_results_never_share_a_place() {
    sandtable("matchups --csv out --html out").refused(&["--csv and --html", "out"]);
    sandtable("matchups --json --csv -").refused(&["--json and --csv", "stdout"]);
}

//! The public Rust library: rules, the lab, battles and replays.

use std::ops::ControlFlow;
use std::sync::Mutex;

use sandtable::results::{BandVerdict, ChangeVerdict};
use sandtable::{
    Battle, Battles, Compare, Counter, Error, ErrorKind, Lab, Loader, Matchups, Order, Replay, Rules, Severity, Sweep,
    Test, Tune, Values,
};
use serde_json::json;

use crate::support::{Folder, sandtable};

const SHEET: &str = "Unit,Cost,HP,Attack,Lore\nPikeman,60,55,5,7\nKnight,135,100,10,3\n";
const FEW: &str = "--kinds marine,tank --battles 300 --seed 4 --json";

fn arena() -> Rules {
    Rules::builtin("arena").unwrap()
}

fn few() -> Battles {
    Battles::new().kinds(["marine", "tank"]).count(300).seed(4)
}

#[test]
fn matchups_are_those_of_the_command() {
    let answer = Lab::new().matchups(&arena(), &Matchups::new().on(few())).unwrap();
    let printed = sandtable(&format!("matchups {FEW}")).json();
    assert_eq!(answer.report().json(), &printed);
    assert_eq!(json!(answer.metric("Survival.Marine")), printed["metrics"]["survival.marine"]);
    assert_eq!(json!(answer.equilibrium[1].1), printed["meta"]["equilibrium"][&answer.equilibrium[1].0]);
    assert_eq!(answer.metric("no.such.metric"), None);
}

#[test]
fn a_roster_has_its_fair_prices() {
    let rules = Rules::from_bytes("units.csv", SHEET).unwrap();
    let answer = Lab::new().matchups(&rules, &Matchups::new().on(Battles::new().count(50))).unwrap();
    let (knight, printed) = (&answer.prices[1], &answer.report().json()["prices"][1]);
    assert_eq!(
        json!([knight.kind, knight.cost, knight.fair]),
        json!([printed["kind"], printed["cost"], printed["fair"]])
    );
    assert!(knight.fair.is_some());
}

#[test]
fn a_sweep_is_that_of_the_command() {
    let sweep = Sweep::new().vary("marine.hp", Values::stepped(20..=40, 10)).vary("tank.ap", Values::list([5, 9]));
    let answer = Lab::new().sweep(&arena(), &sweep.metric("survival").on(few())).unwrap();
    let line = format!("sweep --vary marine.hp=20..40:10 --vary tank.ap=5,9 --metric survival {FEW}");
    assert_eq!(answer.report().json(), &sandtable(&line).json());
    assert_eq!(json!(answer.points[3].set), json!({"marine.hp": 30, "tank.ap": 9}));
}

#[test]
fn a_comparison_is_that_of_the_command() {
    let answer =
        Lab::new().compare(&arena(), &arena().set("marine.hp", 90).unwrap(), &Compare::new().on(few())).unwrap();
    assert_eq!(answer.report().json(), &sandtable(&format!("compare --set marine.hp=90 {FEW}")).json());
    assert_eq!(answer.change("survival.marine").unwrap().verdict, ChangeVerdict::Changed);
    assert_eq!((answer.edits[0].field.as_str(), &answer.edits[0].new), ("marine.hp", &json!(90)));

    let flipped = answer.flipped.as_ref().unwrap();
    let outcome = |rules: Rules| {
        let mut battle = Battle::new(&rules.battle_of(&few(), Some(&flipped.study), flipped.battle).unwrap()).unwrap();
        while battle.advance().unwrap().is_some() {}
        battle.outcome()
    };
    assert_ne!(outcome(arena()), outcome(arena().set("marine.hp", 90).unwrap()));
}

#[test]
fn tuned_values_pass_the_test_of_their_goal_and_go_into_the_file() {
    let folder = Folder::new().with("rules.toml", "# Mine\n[kinds.marine]\nhp = 35 # too few\n");
    let rules = Rules::open(folder.path("rules.toml")).unwrap();
    let tune = Tune::new().vary("marine.hp", Values::stepped(35..=335, 50)).goal("survival.marine", 0.5..);
    let answer = Lab::new().tune(&rules, &tune.out(folder.path("rules.toml")).on(few())).unwrap();
    assert!(answer.met && answer.goals[0].verdict == BandVerdict::Inside);
    assert_eq!(
        folder.read("rules.toml"),
        format!("# Mine\n[kinds.marine]\nhp = {} # too few\n", answer.set["marine.hp"])
    );

    let test = Test::new().expect("survival.marine", 0.45..).on(few());
    assert!(Lab::new().test(&rules.set_all(&answer.set).unwrap(), &test).unwrap().passed);
    assert!(!Lab::new().test(&rules, &test).unwrap().passed);
}

#[test]
fn a_counter_is_that_of_the_command() {
    let answer = Lab::new().counter(&arena(), &Counter::new("1 tank", 2).on(few())).unwrap();
    let printed = sandtable(&format!("counter --against '1 tank' --budget 2 {FEW}")).json();
    assert_eq!(answer.report().json(), &printed);
    assert_eq!(
        json!([answer.armies[0].army, answer.armies[0].wins]),
        json!([printed["armies"][0]["army"], printed["armies"][0]["wins"]])
    );
}

#[test]
fn each_failure_has_its_kind_and_names_no_flag() {
    let folder = Folder::new().with("rules.toml", "game = 'arena'");
    let rules = Rules::open(folder.path("rules.toml")).unwrap();
    let (lab, nowhere) = (Lab::new(), folder.path("no/folder"));
    let sweep = |sweep: Sweep| lab.sweep(&rules, &sweep).unwrap_err();
    let tune = |tune: Tune| lab.tune(&rules, &tune.vary("marine.hp", 1..=9)).unwrap_err();
    let matchups = |battles| lab.matchups(&rules, &Matchups::new().on(battles));
    let errors: [(Error, ErrorKind, &str); 20] = [
        (Rules::open(&nowhere).unwrap_err(), ErrorKind::Io, "cannot read"),
        (Rules::from_bytes("a.toml", "sheet = 'gone.csv'\ngame = 'roster'").unwrap_err(), ErrorKind::Io, "a.toml:1"),
        (Lab::new().state(&nowhere).matchups(&rules, &Matchups::new()).unwrap_err(), ErrorKind::Io, "state"),
        (Rules::from_bytes("a.toml", "\nhp = ").unwrap_err(), ErrorKind::Syntax, "a.toml:2"),
        (Replay::from_bytes("a", "hello").unwrap_err(), ErrorKind::Syntax, "not a replay"),
        (
            lab.test(&rules, &Test::new().expect("luck", 0.0..)).unwrap_err(),
            ErrorKind::InvalidRequest,
            "unknown metric",
        ),
        (rules.set("marine.hp", -1).unwrap_err(), ErrorKind::InvalidRequest, "`set` marine.hp=-1"),
        (Loader::new().game("ants").open(folder.path("rules.toml")).unwrap_err(), ErrorKind::InvalidRules, "`game`"),
        (Rules::builtin("chess").unwrap_err(), ErrorKind::InvalidRequest, "unknown game"),
        (Loader::new().encoding("morse").open("a").unwrap_err(), ErrorKind::InvalidRequest, "`encoding` morse"),
        (sweep(Sweep::new()), ErrorKind::InvalidRequest, "no field is varied"),
        (sweep(Sweep::all().vary("marine.hp", 1..=2)), ErrorKind::InvalidRequest, "all fields"),
        (sweep(Sweep::new().vary("marine.hp", 0.0..=f64::INFINITY)), ErrorKind::InvalidRequest, "finite"),
        (tune(Tune::new()), ErrorKind::InvalidRequest, "(see `goal`)"),
        (tune(Tune::new().goal("survival.marine", f64::NAN..)), ErrorKind::InvalidRequest, "not a number"),
        (tune(Tune::new().trials(0)), ErrorKind::InvalidRequest, "`trials` 0"),
        (matchups(Battles::new().count(0)).unwrap_err(), ErrorKind::InvalidRequest, "1 or more"),
        (matchups(Battles::new().precision(0.0)).unwrap_err(), ErrorKind::InvalidRequest, "`precision` 0"),
        (matchups(Battles::new().army("1 marine")).unwrap_err(), ErrorKind::InvalidRequest, "nobody to fight"),
        (
            matchups(few()).unwrap().report().save_csv(folder.path("rules.toml")).unwrap_err(),
            ErrorKind::InvalidRequest,
            "write to another file",
        ),
    ];
    for (error, kind, part) in errors {
        let text = error.to_string();
        assert!(error.kind() == kind && text.contains(part) && !text.contains("--"), "{:?}: {text}", error.kind());
    }
}

#[test]
fn warnings_are_values_with_their_place() {
    let rules = Rules::from_bytes("rules.toml", "[kinds.marine]\nrange = 3\nvision = 1").unwrap();
    let [warning] = rules.warnings() else { panic!("{:?}", rules.warnings()) };
    assert_eq!((warning.severity(), warning.file()), (Severity::Warning, Some("rules.toml")));
    assert!(warning.line().is_some() && warning.to_string().contains("vision"));

    let roster = Rules::from_bytes("units.csv", SHEET).unwrap();
    assert!(roster.warnings().iter().any(|note| note.cause().contains("guessed")));
    let fight = Battles::new().army("2 pikeman").army("1 knight").count(20);
    let answer = Lab::new().sweep(&roster, &Sweep::new().vary("knight.lore", 1..=2).on(fight)).unwrap();
    assert!(answer.warnings().iter().any(|warning| warning.to_string().starts_with("`vary` knight.lore")));
}

#[test]
fn an_error_keeps_the_warnings_that_came_before_it_and_names_its_field() {
    let sheet = format!("{SHEET},70,35,6,1\n");
    let rules = Rules::from_bytes("units.csv", &sheet).unwrap();
    let fight = Battles::new().army("1 archer").army("1 knight");
    let errors = [
        rules.battle_of(&fight, None, 0).unwrap_err(),
        Lab::new().matchups(&rules, &Matchups::new().on(fight)).unwrap_err(),
        rules.set("archer.hp", 1).unwrap_err(),
    ];
    for error in &errors {
        assert_eq!(error.warnings().iter().filter(|warning| warning.cause().contains("no name")).count(), 1, "{error}");
    }
    assert_eq!(errors[2].messages()[0].field().as_deref(), Some("archer.hp"));

    let folder = Folder::new().with("units.csv", sheet);
    for line in [
        "run units.csv --army archer --army knight",
        "tune units.csv --vary knight.hp=1..x",
        "compare units.csv gone.csv",
    ] {
        assert_eq!(folder.run(line).stderr.matches("no name").count(), 1, "{line}");
    }
}

#[test]
fn a_comparison_states_the_model_that_it_used_and_offers_only_a_battle_that_it_played() {
    let sheet = |armor: u32| format!("Unit,Cost,HP,Attack,Armor\nPikeman,60,55,5,0\nKnight,135,100,10,{armor}\n");
    let patch = "game = 'roster'\nsheet = 'old.csv'\nkinds.knight.armor = 40";
    let folder = Folder::new().with("old.csv", sheet(2)).with("new.csv", sheet(40)).with("patch.toml", patch);
    let compare = |files: &str| folder.run(&format!("compare {files} --battles 20 --metric margin"));

    let shared = compare("old.csv new.csv --json").stderr;
    assert!(shared.contains("attack - target.armor") && shared.contains("--from old.csv"), "{shared}");
    assert!(compare("patch.toml").stderr.contains("that is a part of the change"));
    for (files, is_offered) in
        [("old.csv --set knight.hp=150", true), ("old.csv --set knight.cost=400", false), ("old.csv new.csv", false)]
    {
        assert_eq!(compare(files).ok().contains("To watch it"), is_offered, "{files}");
    }
}

#[test]
fn a_change_before_validation_mends_a_file() {
    let file = "[rules]\nwidth = 4\n[[units]]\nkind = 'marine'\nat = [9, 0]";
    assert_eq!(Rules::from_bytes("a.toml", file).unwrap_err().kind(), ErrorKind::InvalidRules);
    assert_eq!(Loader::new().set("width", 10).from_bytes("a.toml", file).unwrap().get("width").unwrap(), 10);
}

#[test]
fn a_cancelled_run_resumes_to_the_whole_answer_and_reports_progress_to_the_end() {
    let (folder, seen) = (Folder::new(), Mutex::new(Vec::new()));
    let request = Matchups::new().on(few().count(40_000));
    let run = |most: u64| {
        let lab = Lab::new().threads(1).state(folder.path("state")).on_progress(|progress| {
            seen.lock().unwrap().push(progress);
            if progress.done < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        lab.matchups(&arena(), &request).unwrap()
    };
    assert!(run(2).is_partial());
    let resumed = run(u64::MAX);
    assert!(!resumed.is_partial());
    assert_eq!(resumed.into_result(), Lab::new().matchups(&arena(), &request).unwrap().into_result());
    assert!(seen.lock().unwrap().last().is_some_and(|last| last.done == last.total && last.done > 0));
}

#[test]
fn a_battle_of_every_game_is_that_of_the_command_and_replays() {
    for game in sandtable::cli::GAMES.iter().map(|game| game.name()) {
        let mut battle = Battle::recorded(&Rules::starter(game).unwrap().set("seed", 3).unwrap()).unwrap();
        assert!(battle.step(&[Order::new(99, "dance")]).is_err() && battle.frame() == 0, "{game}");
        while battle.advance().unwrap().is_some() {}
        let folder = Folder::new();
        assert_eq!(battle.outcome(), folder.run(&format!("run {game} --seed 3 --json --record r")).json(), "{game}");
        assert_eq!(battle.recording().unwrap(), folder.read("r").into_bytes(), "{game}");

        let replay = Replay::open(folder.path("r")).unwrap();
        let mut again = replay.start().unwrap();
        replay.steps().for_each(|orders| _ = again.step(&orders).unwrap());
        assert_eq!((again.state(), replay.verify().is_ok()), (battle.state(), true), "{game}");
        assert!(again.recording().is_err());
    }
}

#[test]
fn a_changed_replay_fails_its_check() {
    let mut battle = Battle::recorded(&Rules::starter("arena").unwrap()).unwrap();
    (0..3).for_each(|_| _ = battle.advance().unwrap());
    let changed = String::from_utf8(battle.recording().unwrap()).unwrap().replace(r#""frame":2"#, r#""frame":7"#);
    let replay = Replay::from_bytes("r", changed).unwrap();
    assert_eq!((replay.verify().unwrap_err().kind(), replay.steps().len()), (ErrorKind::CheckFailed, 1));
    assert!(replay.warning().unwrap().cause().starts_with("frame 2 differs"));
}

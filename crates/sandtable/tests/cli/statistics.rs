//! Intervals and verdicts on the real games, where effects are rare and samples are small.

use std::collections::BTreeSet;

use sandtable::{Battles, Lab, Rules, Sweep};
use sandtable_core::Document;
use serde_json::{Value, json};

use crate::support::{Folder, sandtable};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    let words = Vec::from_iter(text.split_whitespace()).join(" ");
    assert!(words.contains(part), "no `{part}` in: {text}");
}

#[test]
fn a_change_that_no_battle_shows_has_an_open_interval() {
    let line = "compare --set marine.hp=36 --metric survival.tank --battles 200";
    let text = sandtable(line).ok();
    assert_says(&text, "no difference in 200 battles");
    assert!(!text.contains("Nothing changes"), "{text}");

    // Over 400,000 battles the difference is -0.022%.
    let change = |flags| sandtable(&format!("{line} {flags} --json")).json()["changes"][0].take();
    let few = change("");
    assert_eq!([&few["difference"], &few["verdict"]], [&json!(0.0), &json!("noise")]);
    assert!(number(&few["low"]) < -0.00022 && number(&few["high"]) > 0.0, "{few}");
    let precise = change("--precision 0.2%");
    assert!((1e-4..=0.002).contains(&(number(&precise["high"]) - number(&precise["low"]))), "{precise}");
}

#[test]
fn only_exact_or_untouched_studies_stay_exactly_the_same() {
    let verdicts = |line: &str| {
        let json = sandtable(&format!("compare {line} --battles 4 --json")).json();
        Vec::from_iter(json["changes"].as_array().unwrap().iter().map(|change| change["verdict"].clone()))
    };
    assert_eq!(verdicts("--set marine.hp=35 --metric survival.tank,frames"), ["same", "same"]);
    assert_eq!(verdicts("--set marine.hp=36 --metric duel.marine.wraith"), ["same"]);
    assert_eq!(verdicts("rts --set wraith.hp=121 --metric duel.marine.zealot"), ["same"]);
    assert_eq!(verdicts("artillery --set turn_limit=9999 --metric turns,first_shot"), ["noise", "noise"]);
}

#[test]
fn a_margin_has_the_spread_of_its_battles_beside_its_interval() {
    let line = "matchups rts --army '45 marine' --army '4 zealot' --battles 10";
    let side = sandtable(&format!("{line} --json")).json()["armies"]["sides"][0].take();
    let spread = number(&side["margin_spread"]);
    assert!(spread > 0.0 && spread < 0.02, "{side}");
    assert_says(&sandtable(line).ok(), &format!("+97.8% (+42.9% to +98.4%) ±{:.1}%", spread * 100.0));

    // The first battle alone, and the mean of the first two, give both margins.
    let army = |battles| {
        let line = format!("matchups --army '9 marine' --army '3 tank' --battles {battles} --json");
        sandtable(&line).json()["armies"]["sides"][0].take()
    };
    let (one, two) = (army(1), army(2));
    let expected = (number(&one["margin"]["mean"]) - number(&two["margin"]["mean"])).abs() * 2f64.sqrt();
    assert!(expected > 0.0 && (number(&two["margin_spread"]) - expected).abs() < 1e-9, "{one} {two}");
    assert_eq!(one["margin_spread"], Value::Null);
}

#[test]
fn no_two_duels_of_all_the_gunners_share_a_terrain() {
    let experiment =
        Document::builtin(sandtable_artillery::GAME).load().unwrap().experiment(&Default::default()).unwrap();
    let seeds = BTreeSet::from_iter((0..8).map(|battle| experiment.battle(0, 0, battle)["seed"].as_u64()));
    assert_eq!((experiment.studies()[0].name.as_str(), seeds.len()), ("field", 8));
}

#[test]
fn rare_amounts_are_covered_at_50_battles() {
    let (lab, rules) = (Lab::new().threads(1), Rules::builtin("arena").unwrap());
    let metrics = ["kills.mine", "damage.mine", "damage.tank"];
    let measure = |count, seed| {
        let sweep = metrics.iter().fold(Sweep::new().vary("marine.hp", 35..=35), |sweep, name| sweep.metric(name));
        let answer = lab.sweep(&rules, &sweep.on(Battles::new().count(count).seed(seed))).unwrap();
        metrics.map(|name| answer.points[0].metrics.get(name).unwrap())
    };
    let (truths, trials) = (measure(200_000, 400), Vec::from_iter((0..400).map(|seed| measure(50, seed))));
    let [kills, damage, ordinary] = [0, 1, 2].map(|metric| {
        let covered =
            trials.iter().filter(|trial| (trial[metric].low..=trial[metric].high).contains(&truths[metric].mean));
        let covered = covered.count();
        println!("{}: covered in {covered} of 400", metrics[metric]);
        covered as f64 / 400.0
    });
    assert!(kills >= 0.93 && damage >= 0.93 && (0.93..=0.97).contains(&ordinary), "{kills}, {damage}, {ordinary}");
}

#[test]
fn a_sweep_pairs_its_battles_as_a_comparison_does() {
    let flags = "--metric survival.tank --battles 4000";
    assert_says(&sandtable(&format!("compare --set tank.patrols=false {flags}")).ok(), "Of 1 metric, 1 changed");
    assert_says(
        &sandtable(&format!("sweep --vary tank.patrols=true,false {flags}")).ok(),
        "survival.tank runs from 43.6% at tank.patrols=true to 42.4% at tank.patrols=false",
    );
}

#[test]
fn two_battles_show_no_breakpoint_and_no_change() {
    let flags = "--metric duel.vulture.zealot --battles 2";
    let sweep = format!("sweep rts --vary vulture.hp=40,160 {flags}");
    let json = sandtable(&format!("{sweep} --json")).json();
    assert_eq!(
        [0, 1].map(|point| number(&json["points"][point]["metrics"]["duel.vulture.zealot"]["mean"])),
        [0.0, 1.0]
    );
    assert_eq!(json["breakpoints"], json!([]));
    assert_says(&sandtable(&sweep).ok(), "no metric moves by more than noise");
    assert_eq!(
        sandtable(&format!("sweep rts --vary vulture.hp=40,80 {flags} --json")).json()["breakpoints"],
        json!([])
    );

    let folder = Folder::new().with("weak.toml", "game = 'rts'\nkinds.vulture.hp = 40");
    let change = &folder.run(&format!("compare weak.toml --set vulture.hp=160 {flags} --json")).json()["changes"][0];
    assert_eq!([&change["difference"], &change["verdict"]], [&json!(1.0), &json!("noise")]);
}

#[test]
fn a_breakpoint_lies_between_neighbouring_values_in_whatever_order_they_are_given() {
    let json = sandtable("sweep --vary marine.hp=95,20,60,35,60 --metric duel.marine.wraith --json").json();
    let (from, to) = (json!({"marine.hp": 60}), json!({"marine.hp": 95}));
    let jump = json!({"metric": "duel.marine.wraith", "field": "marine.hp", "from": from, "to": to, "before": 0.0, "after": 1.0});
    assert_eq!(json["breakpoints"], json!([jump]));
    assert_eq!(json["points"][0]["set"], to);
}

#[test]
fn a_sweep_of_all_fields_takes_the_same_sample_on_either_engine() {
    let line = "sweep --all --kinds marine --units 2 --metric survival --json --engine";
    assert_eq!(sandtable(&format!("{line} fast")).json(), sandtable(&format!("{line} reference")).json());
}

#[test]
fn an_added_kind_is_in_the_patch_and_makes_the_battles_differ() {
    let folder = Folder::new()
        .with("add-kind.toml", include_str!("../faults/add-kind.toml"))
        .with("plain.toml", "game = 'arena'");
    let text = folder.run("compare add-kind.toml --battles 300").ok();
    assert_says(&text, "sniper: added");
    assert_says(&text, "The battles differ");
    assert!(!text.contains("same battles"), "{text}");

    let flags = "--metric survival --battles 30";
    let json = folder.run(&format!("compare add-kind.toml plain.toml {flags} --json")).json();
    let edit = &json["edits"][0];
    assert_eq!([&edit["field"], &edit["old"]["symbol"], &edit["new"]], [&json!("sniper"), &json!("S"), &Value::Null]);
    // The new kind takes no part in a battle of the kinds that are named.
    assert_eq!(folder.run(&format!("compare add-kind.toml --kinds tank {flags} --json")).json()["same_battles"], true);
}

#[test]
fn the_battles_differ_only_if_the_patch_changes_who_fights_or_where() {
    for (patch, same) in [
        ("--set marine.hp=60 --metric frames", true),
        ("--set width=20 --metric frames", false),
        ("roster --set lancer.hp=300 --metric duel.lancer.slinger", true),
        ("roster --set lancer.gold=300 --metric duel.lancer.slinger", false),
        ("rts --set marine.hp=60 --metric duel.marine.zealot", true),
        ("rts --set marine.minerals=100 --metric duel.marine.zealot", false),
        ("ants --set thrower.damage=2 --metric win.simple.easy.dry", true),
        ("artillery --set damage=30 --metric turns", true),
        ("dungeon --set attack_chance=0.4 --metric clear.1", true),
    ] {
        assert_eq!(sandtable(&format!("compare {patch} --battles 1 --json")).json()["same_battles"], same, "{patch}");
    }
    let sweep = sandtable("sweep --vary width=16,20 --metric frames --battles 10").ok();
    assert_says(&sweep, "each has its own battles");
}

#[test]
fn a_moved_unit_is_in_the_patch() {
    let placed = |x| format!("[[units]]\nkind = 'tank'\nat = [{x}, 0]\n");
    let folder = Folder::new().with("old.toml", placed(0)).with("new.toml", placed(1));
    assert_says(&folder.run("compare old.toml new.toml --metric scenario").ok(), "units: changed");
}

#[test]
fn a_band_of_a_share_or_a_margin_is_a_fraction_or_has_a_percent_sign() {
    let folder = Folder::new()
        .with("band-0-20.toml", include_str!("../faults/band-0-20.toml"))
        .with("band-30-50.toml", include_str!("../faults/band-30-50.toml"));
    folder.run("test band-0-20.toml --battles 50").refused(&["band-0-20.toml:4", "write 20% as 0.2"]);
    folder.run("tune band-0-20.toml --vary stages=5..6").refused(&["band-0-20.toml:4", "write 20% as 0.2"]);
    folder.run("test band-30-50.toml").refused(&["band-30-50.toml:3", "write 30% as 0.3"]);
    let tune = "tune --vary marine.hp=20..60 --kinds marine,tank --battles 200 --goal";
    sandtable(&format!("{tune} survival.marine=..30")).refused(&["runs from 0 to 1", "write 30% as 0.3"]);
    sandtable(&format!("{tune} margin.marine.tank=-5..5")).refused(&["runs from -1 to 1", "write 5% as 0.05"]);
    assert_says(&sandtable(&format!("{tune} survival.marine=1..150%")).ok(), "an end that no result can reach");
    sandtable(&format!("{tune} frames=..3000")).ok();

    let expect = |within| format!("[[expect]]\nmetric = 'duel.wraith.marine'\nwithin = {within}\n");
    folder.write("percent.toml", expect("['90%', '100%']"));
    assert_eq!(folder.run("test percent.toml --json").json()["results"][0]["within"], json!([0.9, 1.0]));
    folder.write("slack.toml", expect("[0.95, 1.05]"));
    assert_says(&folder.run("test slack.toml").ok(), "an end that no result can reach");
}

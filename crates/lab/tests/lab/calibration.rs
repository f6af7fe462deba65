//! The error rates that the lab states, counted over 1,000 seeds against an enumerated truth.

use sandtable_lab::{Sampling, compare, sweep, test};
use serde_json::{Value, json};

use crate::{ask, battles, in_lab, number, rules, seed, words};

const TRIALS: u64 = 1000;
const METRICS: [&str; 4] = ["survival.imp", "damage.imp", "edge.imp", "calm"];

fn measure(hp: u32, metrics: &str, size: u64, sampling: Sampling) -> Value {
    let vary = [format!("imp.hp={hp}").parse().unwrap()];
    ask(|lab| sweep(lab, &rules(json!({})), &vary, &words(metrics), &battles(size), sampling))["points"][0]["metrics"]
        .take()
}

fn truth(hp: u32, metric: &str) -> f64 {
    let metric = format!("true_{metric}");
    number(&measure(hp, &metric, 1, seed(0))[&metric]["mean"])
}

fn covers(interval: &Value, truth: f64) -> bool {
    (number(&interval["low"])..=number(&interval["high"])).contains(&truth)
}

#[track_caller]
fn assert_covered(what: &str, covered: usize) {
    println!("{what}: covered in {covered} of {TRIALS}");
    assert!((930..=970).contains(&covered), "{what}: covered in {covered} of {TRIALS}");
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let trials: Vec<Value> = (0..TRIALS).map(|trial| measure(50, "", 300, seed(trial))).collect();
    for metric in METRICS {
        let truth = truth(50, metric);
        assert_covered(metric, trials.iter().filter(|metrics| covers(&metrics[metric], truth)).count());
    }
}

#[test]
fn playing_until_an_interval_is_narrow_keeps_its_coverage() {
    let truth = truth(30, "survival.imp");
    let covered = (0..TRIALS).filter(|&seed| {
        let interval = &measure(30, "survival", 20, Sampling { seed, precision: Some(0.08) })["survival.imp"];
        assert!(number(&interval["high"]) - number(&interval["low"]) <= 0.08);
        covers(interval, truth)
    });
    assert_covered("survival.imp with a precision", covered.count());
}

#[test]
fn a_paired_interval_covers_the_true_difference() {
    let (old, new) = (rules(json!({})), rules(json!({"kinds": {"imp": {"hp": 58}}})));
    let truth = truth(58, "survival.imp") - truth(50, "survival.imp");
    let change = |trial| ask(|lab| compare(lab, [&old, &new], &words("survival"), &battles(400), seed(trial)));
    assert_covered("a difference", (0..TRIALS).filter(|&trial| covers(&change(trial)["changes"][0], truth)).count());
}

/// What seldom happens leaves an interval few values to take, so it cannot be held to 97% as well.
#[track_caller]
fn assert_covered_at_least(what: &str, covered: usize) {
    println!("{what}: covered in {covered} of {TRIALS}");
    assert!(covered >= 930, "{what}: covered in {covered} of {TRIALS}");
}

const TREASURE: [&str; 3] = ["find", "chests", "gold"];

fn treasure(luck: u32, metrics: &str, size: u64, trial: u64) -> Value {
    let vary = [format!("luck={luck}").parse().unwrap()];
    ask(|lab| sweep(lab, &rules(json!({})), &vary, &words(metrics), &battles(size), seed(trial)))["points"][0]["metrics"]
        .take()
}

fn true_treasure(luck: u32, metric: &str) -> f64 {
    let metric = format!("true_{metric}");
    number(&treasure(luck, &metric, 1, 0)[&metric]["mean"])
}

#[test]
fn a_rare_share_or_amount_is_covered_at_50_battles() {
    for luck in [3, 60, 150] {
        let trials = Vec::from_iter((0..TRIALS).map(|trial| treasure(luck, &TREASURE.join(" "), 50, trial)));
        for metric in TREASURE {
            let truth = true_treasure(luck, metric);
            let covered = trials.iter().filter(|metrics| covers(&metrics[metric], truth)).count();
            assert_covered_at_least(&format!("{metric} in {luck} of 1,000 battles"), covered);
        }
    }
}

#[test]
fn a_difference_that_few_battles_show_is_covered() {
    let lucky = |luck: u32| rules(json!({"rules": {"luck": luck}}));
    for (gain, size) in [(15, 100), (60, 100)] {
        let (old, new) = (lucky(100), lucky(100 + gain));
        for metric in ["find", "gold"] {
            let truth = true_treasure(100 + gain, metric) - true_treasure(100, metric);
            assert!(truth > 0.0);
            let change = |trial| ask(|lab| compare(lab, [&old, &new], &words(metric), &battles(size), seed(trial)));
            let covered = (0..TRIALS).filter(|&trial| covers(&change(trial)["changes"][0], truth)).count();
            assert_covered_at_least(&format!("a change of {metric} in {gain} of 1,000 battles, at {size}"), covered);
        }
    }
}

#[test]
fn a_few_straight_wins_name_no_winner() {
    let lowest = |size| number(&treasure(1000, "find", size, 0)["find"]["low"]);
    assert!(lowest(5) <= 0.5 && lowest(6) > 0.5, "{} and {}", lowest(5), lowest(6));
}

#[test]
fn a_sweep_of_two_values_agrees_with_their_comparison() {
    let (old, new) = (rules(json!({})), rules(json!({"kinds": {"imp": {"hp": 52}}})));
    let (vary, metrics) = (["imp.hp=50,52".parse().unwrap()], words("survival edge calm"));
    let mut changed = 0;
    for trial in 0..200 {
        let compared = ask(|lab| compare(lab, [&old, &new], &metrics, &battles(100), seed(trial)));
        let swept = in_lab(|lab| sweep(lab, &old, &vary, &metrics, &battles(100), seed(trial))).unwrap();
        for change in compared["changes"].as_array().unwrap() {
            let name = change["metric"].as_str().unwrap();
            let moves = swept.report.findings.iter().any(|finding| finding.starts_with(name));
            assert_eq!(moves, change["verdict"] == "changed", "{name} on seed {trial}");
            changed += usize::from(moves && name == "survival.imp");
        }
    }
    assert!((20..180).contains(&changed), "both verdicts must come up, but {changed} of 200 were changes");
}

#[test]
fn two_samplings_of_the_same_rules_are_seldom_called_different() {
    let (old, new) = (rules(json!({})), rules(json!({"rules": {"shuffle": 1}})));
    for precision in [None, Some(0.2)] {
        let alarms = (0..TRIALS).filter(|&seed| {
            let json = ask(|lab| compare(lab, [&old, &new], &[], &battles(100), Sampling { seed, precision }));
            json["changes"].as_array().unwrap().iter().any(|change| change["verdict"] == "changed")
        });
        let alarms = alarms.count();
        println!("with the precision {precision:?}: {alarms} false alarms in {TRIALS}");
        assert!((10..=70).contains(&alarms), "{alarms} false alarms in {TRIALS}");
    }
}

#[test]
fn a_sweep_of_the_same_rules_seldom_finds_anything() {
    let vary = ["shuffle=0..3".parse().unwrap()];
    for size in [4, 30] {
        let alarms = (0..TRIALS).filter(|&trial| {
            let swept = in_lab(|lab| sweep(lab, &rules(json!({})), &vary, &[], &battles(size), seed(trial))).unwrap();
            !swept.report.findings[0].starts_with("Over 4 points")
        });
        let alarms = alarms.count();
        println!("a sweep at {size} battles: {alarms} false alarms in {TRIALS}");
        assert!(alarms <= 50, "{alarms} false alarms in {TRIALS}");
    }
}

#[test]
fn a_truth_just_outside_its_band_seldom_passes() {
    let expect = json!([{"metric": "survival.imp", "within": [truth(50, "survival.imp") + 1e-9, 1]}]);
    let document = rules(json!({"expect": expect}));
    let passes =
        (0..TRIALS).filter(|&trial| ask(|lab| test(lab, &document, &battles(200), seed(trial)))["passed"] == true);
    assert!(passes.count() <= 40);
}

#[test]
fn an_interval_stays_in_bounds_and_open_when_every_battle_goes_one_way() {
    for size in [1, 2, 100] {
        let metrics = measure(500, "", size, seed(2));
        for metric in ["survival.imp", "edge.imp"] {
            assert_eq!([&metrics[metric]["mean"], &metrics[metric]["high"]], [1.0, 1.0], "{metrics}");
            assert!((-1.0..0.97).contains(&number(&metrics[metric]["low"])), "{metrics}");
        }
        assert!((0.0..number(&metrics["damage.imp"]["mean"])).contains(&number(&metrics["damage.imp"]["low"])));
    }
}

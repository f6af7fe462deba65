//! The error rates that the lab states, counted over 1,000 seeds against an enumerated truth.

use sandtable_lab::{Sampling, compare, sweep, test};
use serde_json::{Value, json};

use crate::{ask, battles, number, rules, seed, words};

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

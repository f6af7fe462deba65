//! Fair prices, where the right answer is known.

use std::collections::BTreeMap;

use sandtable_core::experiment::{Estimate, ExperimentOptions};
use sandtable_roster::GAME;
use serde_json::{Value, json};

use crate::support::{file, matchups};

fn fair_prices(file: &Value, battles: Option<u64>, seed: u64) -> BTreeMap<String, Option<Estimate>> {
    let json = matchups(file, &ExperimentOptions { battles, ..ExperimentOptions::default() }, seed, 2);
    let entry = |price: &Value| {
        (price["kind"].as_str().unwrap().to_owned(), serde_json::from_value(price["fair"].clone()).unwrap())
    };
    json["prices"].as_array().unwrap().iter().map(entry).collect()
}

#[track_caller]
fn assert_near(price: f64, expected: f64, what: &str) {
    assert!((price / expected - 1.0).abs() < 0.05, "{what}: {price}, not {expected}");
}

/// The strategy example with a `cost` for each kind.
fn strategy() -> Value {
    let mut file = file(GAME.starter());
    for kind in file["kinds"].as_object_mut().unwrap().values_mut() {
        kind["cost"] = json!(kind["food"].as_f64().unwrap() + kind["gold"].as_f64().unwrap());
    }
    (file["unit"]["cost"], file["rules"]) = ("cost".into(), json!({"budget": 2000}));
    file
}

#[test]
fn a_copy_at_a_wrong_price_gets_the_fair_price_of_its_original() {
    let mut file = strategy();
    file["kinds"]["dear_copy"] = json!({"like": "lancer", "cost": 1300});
    file["kinds"]["cheap_copy"] = json!({"like": "slinger", "cost": 20});
    let prices = fair_prices(&file, None, 0);
    let mean = |kind: &str| prices[kind].unwrap().mean;
    assert_near(mean("dear_copy"), mean("lancer"), "the dear copy");
    assert_near(mean("cheap_copy"), mean("slinger"), "the cheap copy");
    let costs = file["kinds"].as_object().unwrap().values().map(|kind| kind["cost"].as_f64().unwrap());
    assert!((prices.keys().map(|kind| mean(kind)).product::<f64>() / costs.product::<f64>() - 1.0).abs() < 1e-9);
}

#[test]
fn with_no_field_twice_the_hit_points_and_damage_are_worth_about_twice_the_price() {
    let prices = fair_prices(
        &file("kinds = { small = { hp = 100, attack = 7, cost = 10 }, big = { hp = 200, attack = 14, cost = 10 } }"),
        None,
        0,
    );
    let ratio = prices["big"].unwrap().mean / prices["small"].unwrap().mean;
    assert!((1.9..2.15).contains(&ratio), "{ratio}");
}

#[test]
fn at_the_fair_prices_no_price_moves_again() {
    let mut autobattler = file(GAME.examples()[1].text);
    autobattler["unit"]["cost"] = "cost".into();
    autobattler["kinds"].as_object_mut().unwrap().values_mut().for_each(|kind| kind["cost"] = kind["coins"].clone());
    for mut file in [strategy(), autobattler] {
        let first = fair_prices(&file, None, 0);
        for (name, kind) in file["kinds"].as_object_mut().unwrap() {
            kind["cost"] = first[&name.to_lowercase()].unwrap().mean.into();
        }
        for (kind, price) in fair_prices(&file, None, 1) {
            assert_near(price.unwrap().mean, first[&kind].unwrap().mean, &kind);
        }
    }
}

#[test]
fn a_kind_that_adds_nothing_has_no_price_and_is_left_out_of_the_mean() {
    let kinds = "a = { hp = 50, attack = 5, cost = 10, targeting = 'threat' }, b = { like = 'a', cost = 40 }, dud = { hp = 0.01, cost = 30 }";
    let json = matchups(&file(&format!("kinds = {{ {kinds} }}")), &ExperimentOptions::default(), 0, 2);
    assert_eq!((&json["prices"][2]["fair"], &json["prices"][2]["adds_nothing"]), (&Value::Null, &json!(true)));
    (0..2).for_each(|kind| assert_near(json["prices"][kind]["fair"]["mean"].as_f64().unwrap(), 20.0, "a or b"));
}

#[test]
fn a_healer_has_a_price_and_an_unarmed_weakling_has_none() {
    let kinds = "a = { hp = 50, attack = 5, range = 1 }, fly = { hp = 0.1 }, medic = { hp = 30, heal = 5, range = 4 }";
    let prices = fair_prices(&file(&format!("kinds = {{ {kinds} }}\nrules.budget = 10")), Some(20), 0);
    assert_eq!(Vec::from_iter(prices.values().map(Option::is_some)), [true, false, true]);
}

/// The truth is the mean of all the runs, which is far more precise than one. Among copies it is known exactly.
#[test]
fn the_intervals_cover_the_truth_95_times_in_100() {
    let seeds = std::env::var("SANDTABLE_SEEDS").map_or(25, |count| count.parse().unwrap());
    let varied = file(
        "rules.budget = 80
        [kinds]
        grunt = { hp = 30, attack = 10, accuracy = 0.8, cost = 8 }
        ogre = { hp = 90, attack = 30, armor = 4, cost = 14 }
        hunter = { hp = 20, attack = 8, vs_ogre = 30, cost = 12, targeting = 'weakest' }
        medic = { hp = 30, heal = 12, cost = 6 }",
    );
    let copies = file(
        "kinds = { a = { hp = 30, attack = 10, cost = 5 }, b = { like = 'a', cost = 20 }, c = { like = 'a', cost = 10 } }\nrules.budget = 80",
    );
    for (name, file, truth) in [("varied", varied, None), ("copies", copies, Some(10.0))] {
        let runs = Vec::from_iter((0..seeds).map(|seed| fair_prices(&file, Some(40), seed)));
        let (mut covered, mut all) = (0, 0);
        for kind in runs[0].keys() {
            let estimates = Vec::from_iter(runs.iter().map(|run| run[kind].unwrap()));
            let truth = truth.unwrap_or(estimates.iter().map(|estimate| estimate.mean).sum::<f64>() / seeds as f64);
            covered += estimates.iter().filter(|estimate| (estimate.low..=estimate.high).contains(&truth)).count();
            all += estimates.len();
        }
        println!("{name}: {covered} of {all}");
        // A few seeds can show only a gross error.
        let allowed = if seeds < 100 { 0.88..=1.0 } else { 0.925..=0.98 };
        assert!(allowed.contains(&(covered as f64 / all as f64)), "{name}: {covered} of {all}");
    }
}

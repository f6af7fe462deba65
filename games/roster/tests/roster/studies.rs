//! The equal-cost studies and what `matchups` reports of them.

use sandtable_core::experiment::{ExperimentOptions, Purpose};
use sandtable_core::game::{Until, play_out};
use sandtable_core::scenario::Controller;
use sandtable_core::tally::Tally;
use sandtable_core::{Document, Scenario as _};
use sandtable_roster::GAME;
use serde_json::{Value, json};

use crate::support::{file, load, matchups, roster, warnings};

const ROSTER: &str = "
    rules.field = 'none'
    unit = { hp = 'hp', cost = 'cost', shield = 'shield' }
    weapons.main = { damage = 'max(0, attack - target.armor)', hit = 'default(hit, 1)', reload = 2, strikes = 'default(strikes, 1)' }
    [kinds]
    a = { hp = 20, attack = 6, armor = 0, cost = 10, strikes = 2 }
    b = { hp = 30, shield = 10, attack = 10, armor = 1, hit = 0.5, cost = 15 }
    c = { hp = 20, attack = 6, armor = 0, cost = 10.1, strikes = 2 }
    wall = { hp = 5, armor = 99, cost = 30 }
    wisp = { hp = 1, attack = '1d2', cost = 0 }
";

fn pair<'a>(json: &'a Value, a: &str, b: &str) -> &'a Value {
    json["pairs"].as_array().unwrap().iter().find(|pair| pair["a"] == a && pair["b"] == b).unwrap()
}

#[test]
fn pairs_have_their_sizes_and_their_hits_and_seconds_to_kill() {
    let json = matchups(&file(ROSTER), &ExperimentOptions::default(), 0, 2);
    let facts = |a, b| ["a_count", "hits_to_kill", "seconds_to_kill"].map(|key| pair(&json, a, b)[key].clone());
    assert_eq!(json["budget"], 250.0);
    assert_eq!(facts("a", "b"), [json!(25.0), json!(8), json!(6.0)]);
    assert_eq!(facts("b", "a"), [json!(250.0 / 15.0), json!(2), json!(6.0)]);
    assert_eq!(facts("a", "wall"), [json!(25.0), Value::Null, Value::Null]);
    // Of the two rolls only a 2 gets through the armor, so the mean hit is a half.
    assert_eq!(facts("wisp", "b"), [Value::Null, json!(80), json!(158.0)]);
    assert_eq!(
        (&json["metrics"]["duel.a.wall"], &json["metrics"]["margin.a.wall"]["mean"]),
        (&Value::Null, &json!(0.0))
    );
    assert_eq!(json["prices"].as_array().unwrap().len(), 4);

    let battles = |a, b| pair(&json, a, b)["battles"].as_u64().unwrap();
    assert!(
        battles("a", "c") > 5 * battles("a", "b"),
        "{} for the close pair, {} for the other",
        battles("a", "c"),
        battles("a", "b")
    );
}

#[test]
fn a_budget_buys_its_fraction_of_a_unit_in_that_share_of_battles() {
    let options = ExperimentOptions { kinds: vec!["a".into(), "b".into()], ..ExperimentOptions::default() };
    let experiment = roster(&format!("rules.budget = 133\n{ROSTER}")).experiment(&options).unwrap();
    let study = experiment.studies().iter().position(|study| study.name == "a v b").unwrap();
    let armies = Vec::from_iter(
        (0..2000).map(|battle| experiment.battle(study, 0, battle)["armies"][battle as usize % 2].clone()),
    );
    let [thirteen, fourteen] = ["13 a", "14 a"].map(|army| armies.iter().filter(|own| *own == army).count());
    assert!(thirteen + fourteen == 2000 && (540..660).contains(&fourteen), "{thirteen} and {fourteen}");
}

#[test]
fn the_battle_that_a_study_hands_out_is_the_one_that_it_tallied() {
    let experiment = roster(GAME.starter()).experiment(&ExperimentOptions::default()).unwrap();
    let index = experiment.studies().iter().position(|study| study.name == "lancer v slinger").unwrap();
    for battle in 0..6 {
        let mut tally = Tally::new(&experiment.studies()[index]);
        experiment.play(index, 5, battle..battle + 1, &mut tally);
        let document = Document::new(GAME, experiment.battle(index, 5, battle)).unwrap();
        let outcome =
            play_out(&mut *document.load().unwrap().start(document.seed(), Controller::Bots).unwrap(), Until::End)
                .unwrap();
        let [own, other] =
            [battle % 2, 1 - battle % 2].map(|army| outcome["armies"][army as usize]["hp"].as_f64().unwrap());
        assert_eq!(tally.sums[1].value, ((own - other) * 1e6).round() as i128);
    }
}

#[test]
fn a_pair_keeps_its_cache_key_only_while_nothing_of_it_changes() {
    let keys = |change: Value| {
        let mut file = file(ROSTER);
        sandtable_core::document::kinds::merge(&mut file, &change);
        let options = ExperimentOptions { purpose: Purpose::Lab, budget: Some(250.0), ..ExperimentOptions::default() };
        let experiment = load(file).unwrap().experiment(&options).unwrap();
        experiment.cache_key(experiment.studies().iter().position(|study| study.name == "a v b").unwrap()).unwrap()
    };
    assert_eq!(keys(json!({"kinds": {"c": {"hp": 1, "cost": 99}}})), keys(json!({})));
    for change in [
        json!({"kinds": {"b": {"cost": 16}}}),
        json!({"weapons": {"main": {"reload": 3}}}),
        json!({"rules": {"budget": 99}}),
    ] {
        assert_ne!(keys(change.clone()), keys(json!({})), "{change}");
    }
}

#[test]
fn it_says_when_the_winner_changes_with_the_size_of_the_armies() {
    let kinds = "kinds.bow = { hp = 30, attack = 5, range = 6, speed = 1, reload = 2 }\nkinds.axe = { hp = 55, attack = 7, speed = 1, reload = 2 }";
    let json = matchups(&file(kinds), &ExperimentOptions { battles: Some(100), ..ExperimentOptions::default() }, 0, 2);
    assert_eq!(["small", "large"].map(|size| &json["size_reversals"][0][size]["winner"]), ["axe", "bow"]);
}

#[test]
fn each_example_loads_with_no_warning_and_uses_every_stat() {
    assert_eq!(GAME.examples().len(), 4);
    for example in GAME.examples() {
        let scenario = roster(example.text);
        let unused = scenario.model().unwrap().unused;
        assert_eq!((warnings(&scenario), unused), (String::new(), Vec::new()), "{}", example.name);
        let outcome = play_out(&mut *scenario.start(0, Controller::Bots).unwrap(), Until::End).unwrap();
        assert_eq!(outcome["end"], "win", "{}", example.name);
    }
}

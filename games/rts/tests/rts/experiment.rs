//! Studies, and that each of their battles can be played alone.

use sandtable_core::experiment::{Experiment, ExperimentOptions, Purpose};
use sandtable_core::game::{Until, play_out};
use sandtable_core::scenario::Controller;
use sandtable_core::tally::Tally;
use sandtable_core::{Document, Scenario};
use sandtable_rts::GAME;
use serde_json::{Value, json};

use crate::support::{file_of, map, shipped, try_load};

fn experiment(file: Value, options: &ExperimentOptions) -> Box<dyn Experiment> {
    try_load(file).unwrap().experiment(options).unwrap()
}

fn study(experiment: &dyn Experiment, name: &str) -> usize {
    experiment.studies().iter().position(|study| study.name == name).unwrap()
}

fn tally(experiment: &dyn Experiment, name: &str, battles: u64) -> Tally {
    let index = study(experiment, name);
    let mut tally = Tally::with_rows(&experiment.studies()[index]);
    experiment.play(index, 5, 0..battles, &mut tally);
    tally
}

/// The number of units of this kind in each of the first battles of a duel.
fn sizes(experiment: &dyn Experiment, duel: &str, kind: &str) -> Vec<u64> {
    let size = |battle| {
        let file = experiment.battle(study(experiment, duel), 0, battle);
        file["units"].as_array().unwrap().iter().find(|unit| unit["kind"] == kind).unwrap()["count"].as_u64().unwrap()
    };
    (0..100).map(size).collect()
}

#[test]
fn each_army_spends_the_budget_on_average_and_a_dearer_unit_is_never_more_numerous() {
    let mut cheaper = vec![u64::MAX; 100];
    for cost in [75, 80, 83, 90, 110, 700] {
        let experiment = experiment(json!({"kinds": {"vulture": {"cost": cost}}}), &ExperimentOptions::default());
        let [vultures, zealots] = ["vulture", "zealot"].map(|kind| sizes(&*experiment, "duel.vulture.zealot", kind));
        let mean = vultures.iter().sum::<u64>() as f64 / 100.0;
        assert!((mean - 1200.0 / f64::from(cost)).abs() < 0.15, "{mean} at {cost}");
        assert!(zealots == [12; 100] && vultures.iter().zip(&cheaper).all(|(now, before)| now <= before), "{cost}");
        cheaper = vultures;
    }
}

#[test]
fn a_battle_played_alone_ends_as_it_was_tallied() {
    let experiment = experiment(json!({}), &ExperimentOptions::default());
    for name in ["duel.marine.hydralisk", "versus.attack.attack", "kite.room.improved"] {
        for (battle, samples) in tally(&*experiment, name, 6).rows.unwrap() {
            let document = Document::new(GAME, experiment.battle(study(&*experiment, name), 5, battle)).unwrap();
            let outcome =
                play_out(&mut *document.load().unwrap().start(document.seed(), Controller::Bots).unwrap(), Until::End)
                    .unwrap();
            let first_team = if name.starts_with("duel") { battle % 2 } else { 0 };
            assert_eq!(outcome["winner"] == first_team, samples[0].value == 1, "{name}, battle {battle}");
        }
    }
}

#[test]
fn the_larger_army_wins() {
    let armies = ["3 Zealots".parse().unwrap(), "6 zealot, 1 Terran_Medic".parse().unwrap()];
    let tally = tally(
        &*experiment(json!({}), &ExperimentOptions { armies: armies.into(), ..ExperimentOptions::default() }),
        "armies",
        10,
    );
    assert_eq!([tally.sums[0].value, tally.sums[1].value], [0, 10]);
    assert!(tally.sums[2].value < 0 && tally.sums[2].value == -tally.sums[3].value);
}

#[test]
fn the_lab_measures_the_files_own_scenario_and_plays_a_fixed_one_once() {
    let for_lab = ExperimentOptions { purpose: Purpose::Lab, ..ExperimentOptions::default() };
    for (file, exact) in
        [(shipped("room", ""), false), (file_of(&[("vulture", 0, 99, 99), ("zealot", 1, 400, 99)], ""), true)]
    {
        let experiment = experiment(file, &for_lab);
        let quick = Vec::from_iter(
            experiment.studies().iter().filter(|study| !study.slow).map(|study| (&*study.name, study.exact)),
        );
        assert_eq!(quick, [("scenario", exact)]);
    }
}

#[test]
fn a_fingerprint_changes_only_with_what_its_duel_depends_on() {
    let fingerprint = |file: Value| {
        let experiment = experiment(file, &ExperimentOptions::default());
        experiment.cache_key(study(&*experiment, "duel.vulture.zealot")).unwrap()
    };
    let usual = fingerprint(json!({}));
    assert_eq!(fingerprint(json!({"kinds": {"marine": {"hp": 1}}})), usual);
    assert_ne!(fingerprint(json!({"kinds": {"zealot": {"hp": 1}}})), usual);
    assert_ne!(fingerprint(json!({"rules": {"duel_budget": 1199}})), usual);
    assert_ne!(fingerprint(json!({"rules": {"latency": 9}})), usual);
}

#[test]
fn what_cannot_be_studied_is_refused() {
    let kinds = |names: &[&str]| ExperimentOptions {
        kinds: names.iter().map(|&name| name.into()).collect(),
        ..ExperimentOptions::default()
    };
    let cramped = sandtable_core::document::builtin(&map(3, 3, |_, _| false));
    for (file, options, message) in [
        (json!({}), kinds(&["vulture"]), "a table of one kind"),
        (json!({}), kinds(&["vulture", "pylon"]), "a pylon cannot be part of an army"),
        (
            json!({}),
            ExperimentOptions { armies: vec!["1 zealot".parse().unwrap()], ..ExperimentOptions::default() },
            "a skirmish takes 2 to 8 armies",
        ),
        (cramped, ExperimentOptions::default(), "there is no room"),
    ] {
        let diagnostic = try_load(file).unwrap().experiment(&options).err().unwrap().to_string();
        assert!(diagnostic.starts_with(message), "{diagnostic}");
    }
}

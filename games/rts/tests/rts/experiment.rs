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

#[test]
fn the_armies_of_each_duel_cost_the_same_within_a_twentieth() {
    let (rules, experiment) = (try_load(json!({})).unwrap(), experiment(json!({}), &ExperimentOptions::default()));
    let price = |kind: &Value| rules.prices().into_iter().find(|(name, _)| kind == name).unwrap().1 as u32;
    let duels = experiment.studies().iter().enumerate().filter(|(_, study)| study.name.starts_with("duel."));
    assert_eq!(duels.clone().count(), 66);
    for (index, study) in duels {
        let file = experiment.battle(index, 0, 0);
        let [a, b] = [0, 1]
            .map(|side| price(&file["units"][side]["kind"]) * file["units"][side]["count"].as_u64().unwrap() as u32);
        assert!(a.abs_diff(b) * 20 <= a && (900..=1500).contains(&a), "{}: {a} and {b}", study.name);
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

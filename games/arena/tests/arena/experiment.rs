//! The studies, against single battles played through the `Game` trait.

use std::collections::BTreeSet;

use sandtable_core::Experiment;
use sandtable_core::experiment::{CellBattles, Engine, ExperimentOptions, Purpose};
use sandtable_core::game::{Until, play_out};
use sandtable_core::scenario::Controller;
use sandtable_core::tally::{Sample, Tally};
use serde_json::{Value, json};

use crate::{document, game};

fn experiment(file: Value, options: &ExperimentOptions) -> Box<dyn Experiment> {
    document(file).load().unwrap().experiment(options).unwrap()
}

fn armies() -> ExperimentOptions {
    ExperimentOptions {
        armies: vec!["5 marine".parse().unwrap(), "2 tank, 1 mine".parse().unwrap()],
        ..ExperimentOptions::default()
    }
}

fn find(experiment: &dyn Experiment, study: &str) -> usize {
    experiment.studies().iter().position(|other| other.name == study).unwrap()
}

/// One metric's sample in each of the first battles, beside that battle's units and outcome when played alone.
fn against_alone(experiment: &dyn Experiment, study: &str, metric: &str, battles: u64) -> Vec<(Sample, Value, Value)> {
    let study = find(experiment, study);
    let place = experiment.studies()[study].metrics.iter().position(|other| other.name == metric).unwrap();
    let mut tally = Tally::with_rows(&experiment.studies()[study]);
    experiment.play(study, 3, 0..battles, &mut tally);
    assert_eq!(tally.battles, battles);
    let alone = |(battle, samples): (u64, Vec<Sample>)| {
        let file = experiment.battle(study, 3, battle);
        (samples[place], file["units"].clone(), play_out(&mut *game(file, Controller::Bots), Until::End).unwrap())
    };
    tally.rows.unwrap().into_iter().map(alone).collect()
}

#[test]
fn each_study_tallies_the_same_on_both_engines_however_it_is_cut() {
    for options in [ExperimentOptions::default(), armies()] {
        let [fast, plain] = [Engine::Fast, Engine::Reference]
            .map(|engine| experiment(json!({}), &ExperimentOptions { engine, ..options.clone() }));
        for (index, study) in fast.studies().iter().enumerate() {
            let (mut whole, mut parts) = (Tally::new(study), Tally::new(study));
            plain.play(index, 5, 0..150, &mut whole);
            [0..37, 37..150].into_iter().for_each(|battles| fast.play(index, 5, battles, &mut parts));
            assert_eq!(whole, parts, "{}", study.name);
        }
    }
}

#[test]
fn survival_counts_the_units_that_are_alive_when_the_battle_is_played_alone() {
    let royale = experiment(json!({"rules": {"width": 11, "height": 9}}), &ExperimentOptions::default());
    for (sample, units, outcome) in against_alone(&*royale, "royale", "survival.smart_mine", 40) {
        let mines = || (0..16).filter(|&id| units[id]["kind"] == "smart_mine");
        let alive = mines().filter(|&id| outcome["hp"][id] != 0).count();
        assert_eq!(sample, Sample { value: alive as i64, weight: mines().count() as i64 });
    }
}

#[test]
fn an_army_wins_when_it_alone_is_left() {
    let battles =
        against_alone(&*experiment(json!({"rules": {"width": 5, "height": 4}}), &armies()), "armies", "army.1", 60);
    assert_eq!(BTreeSet::from_iter(battles.iter().map(|(sample, ..)| sample.value)).len(), 2);
    for (sample, _, outcome) in battles {
        assert_eq!(sample, Sample::once(outcome["end"] == "win" && (0..5).any(|id| outcome["hp"][id] != 0)));
    }
}

#[test]
fn a_duel_plays_every_placement_once_and_weighs_those_that_fought() {
    let duels = experiment(json!({"rules": {"width": 7, "height": 2}}), &ExperimentOptions::default());
    assert_eq!(duels.studies()[find(&*duels, "duel.marine.tank")].battles, 196);
    let battles = against_alone(&*duels, "duel.marine.tank", "margin.tank.marine", 196);
    assert_eq!(BTreeSet::from_iter(battles.iter().map(|(_, units, _)| units.to_string())).len(), 196);
    for (sample, _, outcome) in battles {
        let [marine, tank] = [0, 1].map(|id| outcome["hp"][id].as_i64().unwrap());
        assert_eq!(
            sample,
            if (marine, tank) == (35, 85) { Sample::NONE } else { Sample::once(tank * 35 - marine * 85) }
        );
    }
}

#[test]
fn a_royale_spreads_evenly_over_any_board() {
    let royale = experiment(
        json!({"rules": {"width": 3, "height": 5}}),
        &ExperimentOptions { units: Some(15_000), ..ExperimentOptions::default() },
    );
    let mut counts = [0; 15];
    for unit in royale.battle(0, 0, 0)["units"].as_array().unwrap() {
        counts[(unit["at"][0].as_u64().unwrap() * 5 + unit["at"][1].as_u64().unwrap()) as usize] += 1;
    }
    assert!(counts.iter().all(|count| (880..1120).contains(count)), "{counts:?}");
}

#[test]
fn a_copy_of_a_kind_is_worth_exactly_as_much() {
    let royale = experiment(json!({"kinds": {"twin": {"like": "marine"}}}), &ExperimentOptions::default());
    let study = find(&*royale, "worth");
    let mut tally = Tally::new(&royale.studies()[study]);
    royale.play(study, 0, 10..300, &mut tally);
    assert_eq!(tally.sums[0], tally.sums[6]);
    assert!(tally.sums[0].value > tally.sums[4].value);
}

#[test]
fn the_lab_can_measure_a_files_own_battle() {
    let units = json!([{"kind": "marine", "at": [0, 0], "team": "Red"}, {"kind": "mine", "at": [0, 0]}]);
    let lab = experiment(
        json!({"units": units}),
        &ExperimentOptions { purpose: Purpose::Lab, ..ExperimentOptions::default() },
    );
    assert_eq!(against_alone(&*lab, "scenario", "scenario.team_hp.red", 1)[0].0, Sample { value: 25, weight: 35 });
    assert_eq!(against_alone(&*lab, "scenario", "scenario.win.red", 1)[0].0, Sample::once(true));
}

#[test]
fn a_fingerprint_changes_only_with_the_kinds_of_its_study() {
    let [old, new] =
        [35, 36].map(|hp| experiment(json!({"kinds": {"marine": {"hp": hp}}}), &ExperimentOptions::default()));
    for (index, study) in old.studies().iter().enumerate() {
        let untouched = study.name.starts_with("duel.") && !study.name.contains("marine");
        assert_eq!(old.cache_key(index) == new.cache_key(index), untouched, "{}", study.name);
    }
}

#[test]
fn highlights_are_a_typical_battle_and_an_upset() {
    let duels =
        experiment(json!({"kinds": {"tank": {"ap": 20, "range": 3, "min_range": 2}}}), &ExperimentOptions::default());
    let study = find(&*duels, "duel.marine.tank");
    let tally = Tally { battles: duels.studies()[study].battles, ..Tally::new(&duels.studies()[study]) };
    let highlights = duels.highlights(&CellBattles { study, seed: 0, tally: &tally, metric: None });
    assert!(
        highlights[0].label.starts_with("Typical: ") && highlights[1].label.starts_with("Upset: "),
        "{highlights:?}"
    );
    for highlight in &highlights[..2] {
        let outcome =
            play_out(&mut *game(duels.battle(study, 0, highlight.battle), Controller::Bots), Until::End).unwrap();
        assert_eq!(highlight.label.ends_with("marine wins"), outcome["hp"][1] == 0, "{highlight:?}");
    }
}

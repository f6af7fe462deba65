//! Short ways to load a roster and play it.

use sandtable_core::experiment::{Engine, ExperimentOptions};
use sandtable_core::game::{Until, advance};
use sandtable_core::scenario::Controller;
use sandtable_core::tally::Tally;
use sandtable_core::{Diagnostic, Document, Events, Game};
use sandtable_lab::statistics::Reading;
use sandtable_lab::{Lab, Progress, Sampling, Threads};
use sandtable_roster::{GAME, Outcome, Scenario, Search};
use serde_json::Value;

pub(crate) fn file(toml: &str) -> Value {
    toml::from_str(toml).unwrap()
}

pub(crate) fn load(file: Value) -> Result<Scenario, Diagnostic> {
    Scenario::load(Document::new(GAME, file)?.body())
}

#[track_caller]
pub(crate) fn roster(toml: &str) -> Scenario {
    load(file(toml)).unwrap_or_else(|diagnostic| panic!("{diagnostic}"))
}

/// A roster with no field.
#[track_caller]
pub(crate) fn brawl(toml: &str) -> Scenario {
    roster(&format!("rules.field = 'none'\n{toml}"))
}

/// One battle, which both engines must agree on.
#[track_caller]
pub(crate) fn fight(scenario: &Scenario, armies: [&str; 2], seed: u64) -> Outcome {
    let armies = armies.map(|army| army.parse().unwrap());
    let [tuned, plain] = [Engine::Fast, Engine::Reference]
        .map(|engine| scenario.battle(armies.each_ref(), seed, Search::of(engine)).unwrap().play_out());
    assert_eq!(tuned, plain);
    tuned
}

/// The share of 200 battles that the first army wins.
pub(crate) fn wins(scenario: &Scenario, armies: [&str; 2]) -> f64 {
    (0..200).filter(|&seed| fight(scenario, armies, seed).is_won_by(0)).count() as f64 / 200.0
}

/// The metrics of a fight of two armies.
pub(crate) fn measure(scenario: &Scenario, armies: [&str; 2], battles: u64, seed: u64) -> Vec<Reading> {
    let options =
        ExperimentOptions { armies: armies.map(|army| army.parse().unwrap()).into(), ..ExperimentOptions::default() };
    let experiment = sandtable_core::Scenario::experiment(scenario, &options).unwrap();
    let study = &experiment.studies()[0];
    let mut tally = Tally::new(study);
    experiment.play(0, seed, 0..battles, &mut tally);
    study
        .metrics
        .iter()
        .zip(tally.sums)
        .map(|(metric, sums)| Reading { metric: metric.clone(), sums, battles, exact: false })
        .collect()
}

/// The battle of a file with `armies`: its state after each frame, and its log.
pub(crate) fn watch(toml: &str, seed: u64) -> (Vec<Value>, Vec<String>) {
    let mut game: Box<dyn Game> = sandtable_core::Scenario::start(&roster(toml), seed, Controller::Bots).unwrap();
    let (mut states, mut events) = (vec![game.state().unwrap()], Events::kept());
    while advance(&mut *game, Until::End, &mut events).unwrap().is_some() {
        states.push(game.state().unwrap());
    }
    (states, events.take().into_iter().map(|event| event.text).collect())
}

pub(crate) fn warnings(scenario: &Scenario) -> String {
    Vec::from_iter(sandtable_core::Scenario::warnings(scenario).iter().map(Diagnostic::to_string)).join("\n")
}

/// What `matchups --json` prints.
pub(crate) fn matchups(file: &Value, options: &ExperimentOptions, seed: u64, threads: usize) -> Value {
    let (threads, progress) = (Threads::new(Some(threads)), Progress::default());
    let document = Document::new(GAME, file.clone()).unwrap();
    let (lab, sampling) = (Lab::new(&threads, &progress), Sampling { seed, precision: None });
    let mut answer = sandtable_lab::matchups(&lab, &document, options, sampling).unwrap();
    answer.all_figures.unwrap().complete_json(&mut answer.report.json);
    answer.report.json
}

#[track_caller]
pub(crate) fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in: {text}");
    }
}

use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::tally::Tally;
use sandtable_core::{Experiment, Scenario};
use serde_json::{Value, json};

fn survey(file: Value) -> Box<dyn Experiment> {
    crate::load(file).unwrap().experiment(&ExperimentOptions::default()).unwrap()
}

fn study(survey: &dyn Experiment, name: &str) -> usize {
    survey.studies().iter().position(|study| study.name == name).unwrap()
}

fn means(survey: &dyn Experiment, name: &str, battles: std::ops::Range<u64>) -> Vec<f64> {
    let index = study(survey, name);
    let study = &survey.studies()[index];
    let mut tally = Tally::new(study);
    survey.play(index, 7, battles, &mut tally);
    let sums = tally.sums.iter().zip(&study.metrics);
    sums.map(|(sums, metric)| sums.value as f64 / sums.weight as f64 / metric.scale as f64).collect()
}

#[test]
fn worth_follows_what_an_ant_does_and_costs() {
    let kinds = json!({"dear": {"like": "thrower", "cost": 6}, "strong": {"like": "thrower", "damage": 2}});
    let survey = survey(json!({"kinds": kinds}));
    let worth = |name| means(&*survey, name, 0..50)[0];
    assert_eq!(worth("dear.bee") * 2.0, worth("thrower.bee"));
    assert!(worth("strong.bee") > worth("thrower.bee"));
    assert!(worth("wall.bee") > 0.0);
    assert_eq!(worth("wall.ninja_bee"), 0.0);
}

#[test]
fn a_battle_played_alone_is_the_one_that_was_counted() {
    let deploy = json!([{"turn": 0, "ant": "harvester", "tunnel": 0, "step": 4}]);
    let survey = survey(json!({"plan": "hard", "deploy": deploy, "waves": [{"turn": 5, "bee": "wasp"}]}));
    for name in ["simple", "script.easy.dry", "simple.hard.wet", "planner.normal.wet"] {
        for battle in 0..4 {
            let (frames, end) = crate::cases::run(&survey.battle(study(&*survey, name), 7, battle));
            let turns = frames.len() - usize::from(end != "lost");
            let counted = means(&*survey, name, battle..battle + 1);
            assert_eq!([counted[0], counted[2]], [f64::from(u8::from(end == "won")), turns as f64], "{name}");
        }
    }

    let mut file = survey.battle(study(&*survey, "slow.wasp"), 7, 3);
    let with = crate::cases::run(&file).0.len();
    file["deploy"].as_array_mut().unwrap().pop();
    let without = crate::cases::run(&file).0.len();
    assert_eq!(means(&*survey, "slow.wasp", 3..4)[1], (with - without) as f64 / 4.0);
}

#[test]
fn a_fingerprint_changes_only_with_what_the_study_uses() {
    let (old, new) = (survey(json!({})), survey(json!({"kinds": {"wall": {"health": 5}}})));
    let same = |name| old.cache_key(study(&*old, name)) == new.cache_key(study(&*new, name));
    assert!(same("fire.wasp") && !same("wall.wasp"));
}

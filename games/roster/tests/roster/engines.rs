//! The tuned engine against its plain twin, and what must not matter to either.

use std::collections::BTreeSet;

use sandtable_core::army::Army;
use sandtable_core::experiment::{Engine, ExperimentOptions};
use sandtable_core::random::Stream;
use sandtable_roster::{GAME, Isa, Order, Scenario, Search, Stance};
use serde_json::Value;

use crate::random;
use crate::support::{load, matchups, measure, roster};

/// Plays every engine side by side, and compares their whole states every second. It returns how the battle ended.
fn compare(scenario: &Scenario, armies: [&Army; 2], seed: u64) -> Option<String> {
    let mut plain = scenario.battle(armies, seed, Search::Plain).ok()?;
    let mut tuned = Vec::from_iter(
        Isa::available().into_iter().map(|isa| (isa, scenario.battle(armies, seed, Search::Tuned(isa)).unwrap())),
    );
    for second in 0.. {
        let order = (seed % 5 == 1 && second % 4 == 3).then(|| Order {
            army: second % 8 / 4,
            kind: 0,
            stance: Stance::ALL[second / 4 % 4],
        });
        order.into_iter().for_each(|order| plain.order(order));
        plain.play_until(second as u32 * 1000);
        for (isa, battle) in &mut tuned {
            order.into_iter().for_each(|order| battle.order(order));
            battle.play_until(second as u32 * 1000);
            let states = [&*battle, &plain].map(|battle| (battle.state_hash(), battle.outcome(), battle.actions()));
            assert_eq!(
                states[0],
                states[1],
                "{}, seed {seed}, second {second}: {} against {}",
                isa.name(),
                armies[0],
                armies[1]
            );
        }
        if let Some(end) = plain.end() {
            return Some(format!("{end:?}"));
        }
    }
    None
}

#[test]
fn the_tuned_engine_equals_the_plain_one_on_each_instruction_set() {
    let rosters = std::env::var("SANDTABLE_ROSTERS").map_or(250, |count| count.parse().unwrap());
    let (mut played, mut ends) = (0, BTreeSet::new());
    for seed in 0..rosters {
        let (file, mut stream) = (random::roster(seed, false), Stream::new(seed, "armies"));
        let size = if seed % 10 < 2 { 90 } else { 14 };
        let armies = [(); 2].map(|()| random::army(&file, size, &mut stream).parse().unwrap());
        // A small map may have no room for the armies.
        if let Some(end) = compare(
            &load(file).unwrap_or_else(|diagnostic| panic!("seed {seed}: {diagnostic}")),
            armies.each_ref(),
            seed,
        ) {
            played += 1;
            ends.insert(end);
        }
    }
    assert!(played * 10 > rosters * 9, "only {played} were played");
    assert!(["Limit", "Stalemate", "Win(0)", "Win(1)"].iter().all(|end| ends.contains(*end)), "{ends:?}");
}

#[test]
fn the_engines_agree_on_a_field_of_several_strips() {
    let army: Army = "78 shieldbearer, 52 pikeguard, 91 slinger, 39 lancer".parse().unwrap();
    assert!(compare(&roster(GAME.starter()), [&army, &army], 0).unwrap().starts_with("Win"));
}

#[test]
fn the_largest_armies_of_the_most_kinds_run_on_the_tuned_engine() {
    let kinds: String = (0..1000)
        .map(|kind| format!("k{kind} = {{ hp = {}, attack = {}, range = {} }}\n", 5 + kind % 7, 4 + kind % 5, kind % 4))
        .collect();
    let scenario = roster(&format!("[kinds]\n{kinds}"));
    let army: Army = Vec::from_iter((0..1000).map(|kind| format!("2 k{kind}"))).join(",").parse().unwrap();
    let mut tuned = scenario.battle([&army, &army], 0, Search::of(Engine::Fast)).unwrap();
    let mut plain = scenario.battle([&army, &army], 0, Search::Plain).unwrap();
    [&mut tuned, &mut plain].into_iter().for_each(|battle| battle.play_until(1200));
    assert_eq!(tuned.state_hash(), plain.state_hash());
    assert_eq!(tuned.play_out().armies.iter().map(|army| army.lost).max(), Some(2000));
}

fn reversed(table: &Value) -> Value {
    table.as_object().unwrap().iter().rev().map(|(key, value)| (key.clone(), value.clone())).collect()
}

#[test]
fn threads_engines_and_the_order_of_rows_and_columns_change_no_byte() {
    for seed in [1, 2, 4, 7] {
        let mut file = random::roster(seed, false);
        file["rules"]["budget"] = 40.into();
        let options = ExperimentOptions { battles: Some(10), ..ExperimentOptions::default() };
        let mut expected = matchups(&file, &options, seed, 1);
        let rows = reversed(&file["kinds"]);
        file["kinds"] = rows.as_object().unwrap().iter().map(|(name, stats)| (name.clone(), reversed(stats))).collect();
        assert_eq!(matchups(&file, &options, seed, 3).to_string(), expected.to_string(), "seed {seed}");
        if seed == 1 {
            expected["engine"] = "reference".into();
            assert_eq!(matchups(&file, &ExperimentOptions { engine: Engine::Reference, ..options }, seed, 2), expected);
        }
    }
}

#[test]
fn a_mirror_match_is_even() {
    const ROSTERS: u64 = 60;
    let mut lead = 0.0;
    for seed in 0..ROSTERS {
        let file = random::roster(seed, true);
        let army = random::army(&file, 9, &mut Stream::new(seed, "army"));
        let readings = measure(&load(file).unwrap(), [&army, &army], 1000, seed);
        let margin = readings.iter().find(|reading| reading.metric.name == "army_margin.1").unwrap();
        let estimate = margin.interval(0.01 / ROSTERS as f64).unwrap();
        assert!(estimate.low <= 0.0 && 0.0 <= estimate.high, "seed {seed}, {army}: {estimate:?}");
        lead += estimate.mean / ROSTERS as f64;
    }
    // Over all the rosters, a bias of a fifth of any one's interval would show.
    assert!(lead.abs() < 0.004, "{lead}");
}

/// Stored replays depend on every rule. A change of this number needs a new format and a migration.
#[test]
fn play_is_as_it_was() {
    let mut fingerprint = 0u64;
    for seed in 0..40 {
        let (file, mut stream) = (random::roster(seed, false), Stream::new(seed, "armies"));
        let armies = [(); 2].map(|()| random::army(&file, 12, &mut stream).parse().unwrap());
        let mut battle = load(file).unwrap().battle(armies.each_ref(), seed, Search::of(Engine::Fast)).unwrap();
        battle.play_out();
        fingerprint = fingerprint.wrapping_add(battle.state_hash());
    }
    assert_eq!(format!("{fingerprint:016x}"), "ee2991170699a4f0");
}

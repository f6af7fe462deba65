//! Each fast path against its plain twin. `SANDTABLE_CASES=100000` tries that many rule sets.

use std::sync::Arc;

use std::time::Duration;

use sandtable_arena::GAME;
use sandtable_arena::engine::runner::{Demand, Isa, Job, Runner};
use sandtable_arena::engine::{Battle, Placement, Search};
use sandtable_core::bench::{BenchOptions, Host};
use sandtable_core::experiment::Engine;
use sandtable_core::game::{Until, play_out};
use sandtable_core::scenario::Controller;
use serde_json::{Value, json};

use crate::random::{Dice, own_kinds, seeds};
use crate::{arena, document, game};

/// Each battle's HP, damage dealt, kills and last frame with damage, and whether it met the limit.
type Endings = Vec<Option<(Vec<u16>, Vec<u32>, Vec<u32>, u64, bool)>>;

fn endings(runner: &Runner, job: &Job, battles: &[Vec<Placement>]) -> Endings {
    let mut endings = vec![None; battles.len()];
    let lineup = |battle: u64| battles[battle as usize].iter().copied();
    runner.play(job, lineup, |end| {
        let ending = (end.hp.to_vec(), end.dealt.to_vec(), end.kills.to_vec(), end.last_damage_frame, end.at_limit);
        assert!(endings[end.battle as usize].replace(ending).is_none(), "battle {} ended twice", end.battle);
    });
    endings
}

/// Plays random battles of up to `most` units on each instruction set, and on the reference engine.
fn assert_engines_agree(purpose: &str, seed: u64, wild: bool, most: i64, counts: &[usize]) {
    let mut dice = Dice::new(seed, purpose);
    let file = dice.rule_set(wild);
    let (rules, teams) = (own_kinds(&file), dice.0.chance(0.5));
    let battles: Vec<_> = (0..dice.pick(counts)).map(|_| dice.units(&rules, most, teams)).collect();
    // Patrols of many speeds on a wide board take long to repeat themselves.
    let is_endless = most > 16 && rules.board.width > 24;
    let frames = (is_endless || dice.0.chance(0.3)).then(|| dice.between(0, 300) as u64);
    let job = Job { battles: 0..battles.len() as u64, teams, frames, attribution: dice.0.chance(0.7) };
    let runner = |engine, isa| Runner::new(rules.clone(), Demand { units: most as usize, count: 255 }, engine, isa);
    let expected = endings(&runner(Engine::Reference, Isa::best()), &job, &battles);
    for isa in Isa::available() {
        let fast = endings(&runner(Engine::Fast, isa), &job, &battles);
        for ((got, expected), units) in fast.iter().zip(&expected).zip(&battles) {
            assert_eq!(got, expected, "seed {seed} on {}\n{job:?}\n{file}\n{units:?}", isa.name());
        }
    }
}

#[test]
fn the_lane_kernel_equals_the_reference_engine() {
    // Odd counts leave a partial vector.
    seeds(150).for_each(|seed| assert_engines_agree("lanes", seed, false, 16, &[1, 17, 33, 71]));
}

#[test]
fn the_crowd_kernel_equals_the_reference_engine_under_any_rules() {
    seeds(200).for_each(|seed| assert_engines_agree("wild", seed, true, 40, &[6]));
}

#[test]
fn a_battle_that_is_handed_from_one_kernel_to_the_other_equals_the_reference_engine() {
    seeds(100).for_each(|seed| assert_engines_agree("handover", seed, false, 34, &[1, 20]));
}

#[test]
fn a_crowd_that_is_kept_sorted_equals_the_reference_engine() {
    seeds(30).for_each(|seed| assert_engines_agree("sorted", seed, seed % 2 == 0, 500, &[2]));
}

#[test]
fn the_spawn_order_changes_nothing() {
    for seed in seeds(300) {
        let mut dice = Dice::new(seed, "order");
        let rules = Arc::new(own_kinds(&dice.rule_set(true)));
        let units = dice.units(&rules, 20, seed % 2 == 0);
        let mut order = Vec::from_iter(0..units.len());
        dice.0.shuffle(&mut order);
        let (mut plain, mut shuffled) = (Battle::new(rules.clone()), Battle::new(rules));
        plain.restart(units.iter().copied());
        shuffled.restart(order.iter().map(|&id| units[id]));
        while plain.end().is_none() && plain.frame() < 200 {
            plain.step_unchecked(&[], &mut |_| {});
            shuffled.step_unchecked(&[], &mut |_| {});
            for (&id, unit) in order.iter().zip(shuffled.units()) {
                let twin = sandtable_arena::engine::Unit { side: unit.side, ..plain.units()[id] };
                assert_eq!(*unit, twin, "seed {seed}, frame {}", plain.frame());
            }
            assert_eq!(plain.end(), shuffled.end(), "seed {seed}");
        }
    }
}

#[test]
fn the_grid_finds_what_a_scan_finds() {
    for seed in seeds(100) {
        let mut dice = Dice::new(seed, "grid");
        let mut file = dice.rule_set(true);
        if seed % 3 == 0 {
            (file["rules"]["width"], file["rules"]["height"]) =
                (dice.between(1, 1024).into(), dice.between(1, 1024).into());
            file["kinds"]["k0"]["vision"] = dice.between(0, 2000).into();
        }
        let rules = Arc::new(own_kinds(&file));
        let units = dice.units(&rules, 120, seed % 2 == 0);
        let [mut scan, mut grid] =
            [Search::Scan, Search::Grid].map(|search| Battle::new(rules.clone()).searching(search));
        scan.restart(units.iter().copied());
        grid.restart(units);
        for frame in 0..25 {
            scan.step_unchecked(&[], &mut |_| {});
            grid.step_unchecked(&[], &mut |_| {});
            assert_eq!(scan.units(), grid.units(), "seed {seed}, frame {frame}");
        }
    }
}

/// Several battles to a rule set, in a jumble, some with more units or steps than the lane kernel takes.
fn mixed_batch() -> Vec<Value> {
    let mut dice = Dice::new(0, "batch");
    let mut files = Vec::new();
    for _ in 0..12 {
        let file = dice.rule_set(files.len() % 3 == 0);
        let rules = arena(file.clone()).rules;
        for _ in 0..8 {
            let teams = dice.0.chance(0.5);
            let entry = |unit: &Placement| {
                let (kind, team) = (&rules.kinds[unit.kind].name, unit.team.map(|team| format!("team {team}")));
                json!({"kind": kind, "at": [unit.at.x, unit.at.y], "hp": unit.hp, "steps": unit.steps, "detect": unit.detect, "team": team})
            };
            let mut file = file.clone();
            file["units"] = dice.units(&rules, 17, teams).iter().map(entry).collect();
            files.push(file);
        }
    }
    files.push(json!({"units": [{"kind": "mine", "at": [0, 0], "steps": 256}, {"kind": "turret", "at": [0, 0]}]}));
    dice.0.shuffle(&mut files);
    files
}

#[test]
fn a_batch_gives_each_battle_the_outcome_it_has_alone() {
    let files = mixed_batch();
    let documents: Vec<_> = files.iter().cloned().map(document).collect();
    for until in [Until::End, Until::Frame(0), Until::Frame(37)] {
        let alone: Vec<_> =
            files.iter().map(|file| play_out(&mut *game(file.clone(), Controller::Bots), until)).collect();
        for engine in [Engine::Auto, Engine::Fast, Engine::Reference] {
            assert_eq!(GAME.outcomes(&documents, until, engine, &mut |_, _| {}), alone);
        }
    }
}

#[test]
fn a_period_of_astronomic_length_ends_at_the_frame_limit_on_both_engines() {
    let blind_tank = |pace: u32| json!({"like": "tank", "hits_ground": false, "move_every": pace});
    let file = json!({
        "kinds": {"a": blind_tank(239), "b": blind_tank(241)},
        "units": [{"kind": "a", "at": [0, 0]}, {"kind": "b", "at": [0, 1]}],
    });
    let outcomes = GAME.outcomes(&[document(file)], Until::End, Engine::Fast, &mut |_, _| {});
    assert_eq!(outcomes, [Ok(json!({"end": "limit", "hp": [85, 85]}))]);
}

/// The checksums are those that `bench/yardstick.rs` prints. They are also the arena's fingerprint.
#[test]
fn the_benchmark_has_the_yardsticks_checksums() {
    struct StoppedClock;
    impl Host for StoppedClock {
        fn now(&self) -> Duration {
            Duration::ZERO
        }
    }
    for (battles, units, seed, checksum) in
        [(2000, 16, 0, "a26c7ef355f5b0a0"), (5000, 6, 7, "647c2b2d07e6e18d"), (500, 40, 3, "94a462606cda89ea")]
    {
        for engine in [Engine::Auto, Engine::Reference] {
            let options =
                BenchOptions { battles: Some(battles), units: vec![units], seed, engine, ..BenchOptions::default() };
            let result = GAME.benchmark().unwrap().run(&json!({}), &options, &StoppedClock).unwrap().json;
            assert_eq!(result["engine"] == "reference", engine == Engine::Reference);
            assert_eq!(result["checksum"], checksum, "{units} units, {engine:?}");
        }
    }
}

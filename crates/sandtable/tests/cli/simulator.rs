//! The lab on a simulator whose truth is known. `python/tests/test_program.py` has the tests that need a process.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use sandtable::results::ChangeVerdict;
use sandtable::simulator::{Description, Failure, Outcome, Parameters, Simulator};
use sandtable::{Battles, Compare, ErrorKind, Lab, Matchups, Rules, Sweep, Test, Tune, Values};
use sandtable_core::random::Stream;

use crate::support::Folder;

/// The hero wins with the chance `300 / (300 + hp)`, takes `hp / 10` turns on average, and finds gold once in 50.
#[derive(Clone, Default)]
struct Raid {
    version: &'static str,
    played: Arc<AtomicU64>,
    fails_after: Option<u64>,
    delay: Duration,
}

fn chance(hp: f64) -> f64 {
    300.0 / (300.0 + hp)
}

impl Simulator for Raid {
    fn describe(&self) -> Description {
        let described = Description::new(self.version).parameter("boss.hp", 300).parameter("boss.rage", 1.5);
        described.share("win").margin("lead").amount("turns").amount("gold").amount("seconds")
    }

    fn play(&self, parameters: &Parameters, seed: u32) -> Result<Outcome, Failure> {
        if Some(self.played.fetch_add(1, Ordering::Relaxed)) >= self.fails_after.or(Some(u64::MAX)) {
            return Err("out of memory".into());
        }
        assert!(parameters.get("boss.hp")?.is_i64() && parameters.get("boss.rage")?.is_f64());
        std::thread::sleep(self.delay);
        let (hp, mut dice) = (parameters.number("boss.hp")?, Stream::new(seed.into(), "raid"));
        if hp <= 0.0 {
            return Ok(Outcome::refused("the boss needs health"));
        }
        let won = dice.chance(chance(hp));
        let outcome = Outcome::new().with("win", won).with("lead", if won { 0.5 } else { -0.5 });
        let outcome = outcome.with("turns", dice.fraction() * hp / 5.0).with("gold", dice.chance(0.02));
        Ok(if won { outcome.with("seconds", dice.fraction() / 50.0) } else { outcome.without("seconds") })
    }
}

fn rules() -> Rules {
    Rules::of_simulator(Raid::default()).unwrap()
}

fn sweep_of(values: &[i32], battles: Battles) -> Sweep {
    Sweep::new().vary("boss.hp", Values::list(values)).on(battles)
}

#[test]
fn a_sweep_covers_the_truth() {
    let truths = [("win", 0.6), ("lead", 0.1), ("turns", 20.0), ("gold", 0.02), ("seconds", 0.01)];
    let (rules, mut covered) = (rules(), [0; 5]);
    for seed in 0..100 {
        let result = Lab::new().threads(1).sweep(&rules, &sweep_of(&[200], Battles::new().seed(seed))).unwrap();
        for (count, (metric, truth)) in covered.iter_mut().zip(truths) {
            let estimate = result.points[0].metrics.get(metric).unwrap();
            *count += u32::from((estimate.low..=estimate.high).contains(&truth));
            // An amount that is far below 1 must not get the interval of a count.
            assert!(metric != "seconds" || estimate.high - estimate.low < 0.002, "{estimate:?}");
        }
    }
    assert!(covered.iter().all(|&count| count >= 89), "{covered:?}");
}

#[test]
fn a_comparison_is_narrower_than_two_runs() {
    let (old, battles) = (rules(), Battles::new().count(10_000));
    let request = Compare::new().metric("win").on(battles.clone());
    let result = Lab::new().compare(&old, &old.set("boss.hp", 310).unwrap(), &request).unwrap();
    let change = result.change("win").unwrap();
    let difference = change.difference.unwrap();
    assert_eq!(change.verdict, ChangeVerdict::Changed);
    assert!((difference.low..difference.high).contains(&(chance(310.0) - 0.5)));
    let alone = Lab::new().sweep(&old, &sweep_of(&[300], battles)).unwrap().points[0].metrics.get("win").unwrap();
    assert!((difference.high - difference.low) * 5.0 < (alone.high - alone.low) * 2f64.sqrt());

    let seed = result.report().json()["flipped"]["old"]["seed"].as_u64().unwrap();
    assert!((chance(310.0)..0.5).contains(&Stream::new(seed, "raid").fraction()));
    assert!(result.report().html().unwrap().html.contains(&format!("The battle with the seed {seed} is one")));
}

#[test]
fn tune_finds_the_smallest_change_and_passes_refused_settings_by() {
    // The chance is 0.6 at 200, and 0.667 at 150.
    let tune = Tune::new().vary("boss.hp", Values::stepped(-100..=600, 50)).goal("win", 0.63..);
    let result = Lab::new().tune(&rules(), &tune).unwrap();
    assert!(result.met && result.set["boss.hp"] == 150, "{result}");
    let tune = Tune::new().vary("boss.hp", Values::list([0, 900])).goal("win", ..0.3);
    let result = Lab::new().tune(&rules(), &tune).unwrap();
    assert!(result.met && result.set["boss.hp"] == 900, "{result}");
    assert_eq!(result.report().json()["simulator"]["refused"][0]["setting"], "boss.hp=0");
}

#[test]
fn tune_goes_on_into_a_band_whose_end_it_cannot_settle() {
    // The chance is 0.448 at 370, 0.423 at 410 and 0.4 at 450.
    let answer = |seed| {
        let tune = Tune::new().vary("boss.hp", Values::stepped(0..=1000, 10)).goal("win", 0.3..0.45);
        let result = Lab::new().threads(1).tune(&rules(), &tune.on(Battles::new().seed(seed))).unwrap();
        assert!(result.met, "{result}");
        result.set["boss.hp"].as_i64().unwrap()
    };
    let mut answers = Vec::from_iter((0..20).map(answer));
    answers.sort_unstable();
    assert!(answers[0] >= 370 && answers[10] <= 410 && answers[19] <= 450, "{answers:?}");
}

#[test]
fn the_report_itself_says_that_an_amount_was_never_seen() {
    struct Lottery;
    impl Simulator for Lottery {
        fn describe(&self) -> Description {
            Description::new("1").parameter("boss.hp", 1).share("odd").amount("prize")
        }

        fn play(&self, _: &Parameters, seed: u32) -> Result<Outcome, Failure> {
            Ok(Outcome::new().with("odd", seed % 2 == 1).with("prize", if seed == 7 { 1e9 } else { 0.0 }))
        }
    }
    let result = Lab::new().test(&Rules::of_simulator(Lottery).unwrap(), &Test::new().expect("prize", ..0.5)).unwrap();
    assert!(result.to_string().contains("Take care: `prize` was 0 in every battle"), "{result}");
}

#[test]
fn neither_threads_nor_the_size_of_requests_change_a_result() {
    let json = |threads, delay| {
        let rules = Rules::of_simulator(Raid { delay, ..Raid::default() }).unwrap();
        let sweep = sweep_of(&[0, 290, 300], Battles::new().precision(0.08));
        Lab::new().threads(threads).sweep(&rules, &sweep).unwrap().report().json().clone()
    };
    let alone = json(1, Duration::ZERO);
    assert_eq!(alone, json(3, Duration::ZERO));
    assert_eq!(alone, json(8, Duration::from_micros(500)));
}

#[test]
fn a_failure_keeps_the_progress_and_a_new_version_voids_it() {
    let (folder, sweep) = (Folder::new(), sweep_of(&[200, 400], Battles::new().count(10_000)).metric("win"));
    let run = |version, fails_after| {
        let raid = Raid { version, fails_after, ..Raid::default() };
        let lab = Lab::new().threads(1).state(folder.path("state"));
        let result = lab.sweep(&Rules::of_simulator(raid.clone()).unwrap(), &sweep);
        (result.map(|result| result.points.clone()), raid.played.load(Ordering::Relaxed))
    };
    let error = run("1", Some(15_000)).0.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Simulator);
    let text = error.to_string();
    assert!(text.contains("failed: out of memory") && text.contains(r#"request: {"parameters":{"boss.hp":"#), "{text}");

    let ((resumed, rest), (anew, all)) = (run("1", None), run("2", None));
    assert_eq!(resumed.unwrap(), anew.unwrap());
    assert!(all >= 20_000 && rest < 8000, "{rest} and {all}");
}

#[test]
fn no_battle_is_played_again_to_tell_close_points_apart() {
    let raid = Raid::default();
    let sweep = sweep_of(&[300, 305, 310], Battles::new().count(2000));
    let result = Lab::new().sweep(&Rules::of_simulator(raid.clone()).unwrap(), &sweep).unwrap();
    assert!(result.to_string().contains("turns runs from"), "{result}");
    // The check that seeds repeat plays up to 256 of them twice.
    assert!(raid.played.load(Ordering::Relaxed) <= 3 * 2000 + 256);
}

#[test]
fn a_refused_setting_is_blank_in_a_sweep_and_an_error_elsewhere() {
    let (rules, lab) = (rules(), Lab::new());
    let result = lab.sweep(&rules, &sweep_of(&[0, 300], Battles::new())).unwrap();
    assert_eq!([0, 1].map(|point| result.points[point].metrics.get("win").is_some()), [false, true]);
    assert_eq!(result.warnings()[0].cause(), "the simulator refused boss.hp=0: the boss needs health");

    let dead = rules.set("boss.hp", 0).unwrap();
    let errors = [
        lab.sweep(&rules, &sweep_of(&[0, -1], Battles::new())).unwrap_err(),
        lab.sweep(&dead, &Sweep::all()).unwrap_err(),
        lab.compare(&rules, &dead, &Compare::new()).unwrap_err(),
        lab.compare(&dead, &rules, &Compare::new()).unwrap_err(),
        lab.test(&dead, &Test::new().expect("win", 0.4..0.6)).unwrap_err(),
        lab.tune(&rules, &Tune::new().vary("boss.hp", -2..=0).goal("win", 0.6..)).unwrap_err(),
    ];
    for error in errors {
        assert!(error.to_string().contains("refused boss.hp=0: the boss needs health"), "{error}");
    }
}

#[test]
fn a_wrong_request_is_refused_before_any_battle() {
    let raid = Raid::default();
    let (rules, lab) = (Rules::of_simulator(raid.clone()).unwrap(), Lab::new());
    let errors = [
        (lab.sweep(&rules, &Sweep::new().vary("boss.hq", 1..=2)).unwrap_err(), "did you mean `boss.hp`"),
        (lab.sweep(&rules, &Sweep::new().vary("boss.hp", 0.5..=2.5)).unwrap_err(), "takes no decimals"),
        (lab.sweep(&rules, &sweep_of(&[1], Battles::new()).metric("wins")).unwrap_err(), "did you mean `win`"),
        (lab.sweep(&rules, &sweep_of(&[1], Battles::new().units(3))).unwrap_err(), "set its parameters"),
        (lab.matchups(&rules, &Matchups::new()).unwrap_err(), "no kinds to match up"),
    ];
    for (error, part) in errors {
        assert!(error.to_string().contains(part), "{error}");
    }
    assert_eq!(raid.played.load(Ordering::Relaxed), 0);
}

#[test]
fn no_file_can_run_a_program() {
    let folder = Folder::new().with("a.toml", "simulator = \"touch ran\"\n[parameters]\nboss.hp = 1\n");
    folder.run("sweep a.toml --vary boss.hp=1..2").refused(&["no file can name one", "--simulator"]);
    assert!(!folder.path("ran").exists());
}

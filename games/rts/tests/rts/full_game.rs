//! From four workers to the enemy's last building, under fog.

use std::collections::BTreeSet;

use sandtable_core::game::{Until, advance};
use sandtable_core::hash::StateHasher;
use sandtable_core::scenario::Controller;
use sandtable_core::{Events, Scenario};
use sandtable_rts::bots::Job;
use sandtable_rts::{End, Session, UnitId};
use serde_json::json;

use crate::support::{Drive, Walls, shipped, try_load};

fn start(controller: &str, starts: [u32; 2], seed: u64, toml: &str) -> Session {
    let mut file =
        shipped("full-game", &format!("controllers = ['{controller}', 'idle']\nrules.frame_limit = 30000\n{toml}"));
    file["bases"] = json!([{"team": 0, "start": starts[0]}, {"team": 1, "start": starts[1]}]);
    try_load(file).unwrap().session(seed).unwrap()
}

fn with_job(session: &Session, job: Job) -> Vec<UnitId> {
    session.battle.active().map(|(id, _)| id).filter(|&id| session.bot(0).unwrap().job(id) == Some(job)).collect()
}

/// Plays to the end, and kills the first worker to have had the job `victim` for 100 frames.
fn play(session: &mut Session, mut victim: Option<Job>) -> End {
    let (walls, mut employed) = (Walls::of(&shipped("full-game", "")), 0);
    while session.battle.end().is_none() {
        session.step();
        if session.battle.frame().is_multiple_of(50) {
            walls.assert_kept(&session.battle, 0);
            assert!(with_job(session, Job::Gas).len() <= 3 && with_job(session, Job::Scout).len() <= 1);
            let worker = victim.and_then(|job| with_job(session, job).first().copied());
            employed += u32::from(worker.is_some());
            if let Some(worker) = worker.filter(|_| employed == 3) {
                session.battle.kill(worker);
                victim = None;
            }
        }
    }
    assert_eq!(victim, None, "nobody had the job");
    session.battle.end().unwrap()
}

fn improved_wins(starts: [u32; 2], victim: Option<Job>) {
    let mut session = start("improved", starts, 0, "");
    assert_eq!(play(&mut session, victim), End::Win(0), "{starts:?}, {victim:?}");
    assert!(
        session.battle.count(0, "vulture") > 0 && with_job(&session, Job::Gas).len() == 3,
        "{starts:?}, {victim:?}"
    );
    println!("improved, {starts:?}, {victim:?} killed: frame {}", session.battle.frame());
}

/// Its own flaws cost it some games: it pulls a depot's builder on to gas, or its scout leads the enemy's workers home.
fn classic_wins(starts: [u32; 2], seed: u64) -> bool {
    play(&mut start("classic", starts, seed, ""), None) == End::Win(0)
}

#[test]
fn improved_destroys_a_base_on_each_start_also_after_losing_its_scout_or_a_gas_worker() {
    for (starts, victim) in [([1, 0], None), ([2, 1], Some(Job::Scout)), ([3, 2], Some(Job::Gas)), ([0, 3], None)] {
        improved_wins(starts, victim);
    }
}

#[test]
fn undisturbed_classic_mostly_gets_there_too() {
    assert!([[1, 0], [0, 1], [3, 2], [2, 3]].into_iter().filter(|&starts| classic_wins(starts, 0)).count() >= 3);
}

#[test]
#[ignore = "plays 156 full games, which takes 10 seconds"]
fn both_play_from_every_start_against_every_other() {
    let pairs = || (0..4).flat_map(|home| (0..4).map(move |enemy| [home, enemy])).filter(|[home, enemy]| home != enemy);
    for starts in pairs() {
        [None, Some(Job::Scout), Some(Job::Gas)].into_iter().for_each(|victim| improved_wins(starts, victim));
    }
    let games =
        pairs().enumerate().flat_map(|(pair, starts)| (0..10).map(move |seed| (starts, 10 * pair as u64 + seed)));
    let wins = games.filter(|&(starts, seed)| classic_wins(starts, seed)).count();
    println!("classic won {wins} of 120");
    assert!(wins >= 90);
}

#[test]
fn classic_never_attacks_once_its_scout_is_dead() {
    let mut session = start("classic", [0, 1], 0, "");
    assert_eq!(play(&mut session, Some(Job::Scout)), End::FrameLimit);
    assert_eq!(session.bot(0).unwrap().enemy_base(), None);
}

#[test]
fn improved_sweeps_the_map_for_a_building_far_from_any_start() {
    let mut session = start("improved", [0, 1], 0, "units = [{ kind = 'pylon', team = 1, at = [1280, 2500] }]");
    assert_eq!(play(&mut session, None), End::Win(0));
}

#[test]
fn improved_resumes_the_work_of_a_dead_builder() {
    let mut session = start("improved", [0, 1], 0, "");
    let site = loop {
        session.step();
        if let Some((site, _)) = session.battle.active().find(|(_, unit)| !unit.is_finished()) {
            break site.0;
        }
    };
    let workers = with_job(&session, Job::Mineral).into_iter();
    session.battle.kill(
        workers
            .min_by_key(|worker| session.battle.unit(worker.0).body.distance(session.battle.unit(site).body))
            .unwrap(),
    );
    (0..800).for_each(|_| session.step());
    assert!(session.battle.unit(site).is_finished());
}

#[test]
fn improved_holds_off_a_worker_rush_and_beats_classic() {
    for enemy in ["attack", "classic"] {
        let file = shipped("full-game", &format!("controllers = ['improved', '{enemy}']"));
        assert_eq!(try_load(file).unwrap().session(1).unwrap().play_out(), End::Win(0), "{enemy}");
    }
}

#[test]
fn in_the_shipped_game_both_sides_scout_build_and_attack() {
    let mut game = try_load(shipped("full-game", "")).unwrap().start(3, Controller::Bots).unwrap();
    let (mut events, mut log) = (Events::kept(), Vec::new());
    while advance(&mut *game, Until::End, &mut events).unwrap().is_some() {
        log.extend(events.take().into_iter().filter(|event| ["scouted", "begun", "attacked"].contains(&event.what)));
    }
    let (outcome, state) = (game.outcome(Until::End), game.state().unwrap());
    assert_eq!(outcome["end"], "win");
    for team in 0..2 {
        let lines_of = |what: &'static str| {
            let is_ours = |piece: u32| state["units"][piece as usize]["team"] == team;
            Vec::from_iter(log.iter().filter(|event| event.what == what && event.piece.is_some_and(is_ours)))
        };
        let [report] = lines_of("scouted")[..] else { panic!("team {team} did not report the base once") };
        assert!(
            report.text.starts_with("scv ") && report.text.contains(&format!("finds the base of team {}", 1 - team))
        );
        assert!(lines_of("begun").len() >= 8, "team {team}");
        assert!(lines_of("attacked").iter().any(|event| event.text.starts_with("vulture")), "team {team}");
    }
}

#[test]
fn both_bots_keep_three_on_gas_though_the_builder_starts_there() {
    for (controller, seed) in [("improved", 0), ("classic", 0), ("classic", 1), ("classic", 2)] {
        let mut session = start(controller, [0, 1], seed, "rules.start_minerals = 1000\nrules.refining_frames = 10");
        (0..5000).for_each(|_| session.step());
        let refinery = session.battle.catalog().named("refinery").unwrap();
        let refinery = session.battle.active().find(|(_, unit)| unit.kind == refinery).unwrap().1.body;
        let mut visitors = BTreeSet::new();
        for _ in 0..150 {
            session.step();
            let at_work =
                session.battle.active().filter(|(_, unit)| unit.body != refinery && unit.body.distance(refinery) <= 4);
            visitors.extend(at_work.map(|(id, _)| id));
        }
        assert_eq!(Vec::from_iter(visitors), with_job(&session, Job::Gas), "{controller}, seed {seed}");
    }
}

#[test]
fn a_full_game_replays_from_few_orders() {
    let scenario = try_load(shipped("full-game", "controllers = ['improved', 'idle']")).unwrap();
    let [mut played, mut replayed] =
        [Controller::Bots, Controller::Person].map(|controller| scenario.start(3, controller).unwrap());
    let mut orders = 0;
    while let Some(actions) = advance(&mut *played, Until::End, &mut Events::default()).unwrap() {
        replayed.step(&actions, &mut Events::default()).unwrap();
        orders += actions.len();
    }
    assert_eq!(played.state_hash(), replayed.state_hash());
    assert!(orders < 3000, "{orders}");
}

/// A speed-up or a refactoring leaves this alone. A change to the rules or the bots updates it, and says why.
#[test]
fn the_fingerprint_of_play() {
    let mut hasher = StateHasher::default();
    for name in ["starter", "open", "room", "corridor", "blocks", "mines", "full-game"] {
        for (seed, controller) in (0..).zip(["classic", "improved"]) {
            let mut file = shipped(name, "");
            file["controllers"][0] = controller.into();
            let mut session = try_load(file).unwrap().session(seed).unwrap();
            session.play_out();
            hasher.number(session.battle.state_hash());
        }
    }
    assert_eq!(format!("{:016x}", hasher.finish()), "bb8c0edd98439171");
}

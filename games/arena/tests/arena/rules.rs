//! The rules that the consensus cases do not reach: own kinds, teams, ends, orders and extremes.

use sandtable_arena::engine::{End, Order};
use sandtable_core::game::{Until, play_out};
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Events};
use serde_json::{Value, json};

use crate::random::{Dice, seeds};
use crate::{arena, game};

pub(crate) fn unit(kind: &str, x: i32, y: i32) -> Value {
    json!({"kind": kind, "at": [x, y]})
}

pub(crate) fn outcome(file: Value, until: Until) -> Value {
    play_out(&mut *game(file, Controller::Bots), until).unwrap()
}

/// One number of the last unit after each of the first frames.
pub(crate) fn trace<const FRAMES: usize>(file: Value, field: &str) -> [i64; FRAMES] {
    let mut game = game(file, Controller::Bots);
    [(); FRAMES].map(|()| {
        game.step(&[], &mut Events::default()).unwrap();
        game.state().unwrap()["units"].as_array().unwrap().last().unwrap().pointer(field).unwrap().as_i64().unwrap()
    })
}

#[test]
fn damage_falls_off_with_the_rounding_of_the_rules() {
    let mut units = vec![unit("mine", 0, 0)];
    units.extend((0..6).map(|x| unit("turret", x, 0)));
    let file = json!({"kinds": {"mine": {"aoe": 4}}, "units": units});
    assert_eq!(outcome(file, Until::Frame(1))["hp"], json!([0, 89, 91, 93, 95, 98, 99]));
}

#[test]
fn armor_comes_off_before_doubling_and_leaves_at_least_one() {
    let file =
        |armor: u32| json!({"kinds": {"tank": {"armor": armor}}, "units": [unit("marine", 1, 0), unit("tank", 0, 0)]});
    assert_eq!(trace(file(2), "/hp"), [77, 69]);
    assert_eq!(trace(file(50), "/hp"), [83, 81]);
}

#[test]
fn a_cooldown_and_a_slow_pace_skip_frames() {
    let shooting = json!({"kinds": {"marine": {"cooldown": 2}}, "units": [unit("marine", 1, 0), unit("turret", 0, 0)]});
    assert_eq!(trace(shooting, "/hp"), [93, 93, 93, 87, 87, 87, 81]);
    let walking = json!({"kinds": {"tank": {"move_every": 3}}, "units": [unit("tank", 14, 0)]});
    assert_eq!(trace(walking, "/at/0"), [15, 15, 15, 14, 14, 14, 13]);
}

#[test]
fn a_range_replaces_the_zone_until_a_kind_draws_its_own() {
    let hp_left = |kinds: Value, x| {
        let file = json!({"kinds": kinds, "units": [unit("gun", 0, 0), unit("turret", x, 0)]});
        trace::<1>(file, "/hp")[0]
    };
    let ranged = json!({"gun": {"like": "marine", "vision": 5, "range": 3, "min_range": 2}});
    assert_eq!([1, 2, 3, 4].map(|x| hp_left(ranged.clone(), x)), [99, 93, 93, 99]);
    let drawn = json!({"marine": {"vision": 5, "range": 3}, "gun": {"like": "marine", "zone": "*...o"}});
    assert_eq!([1, 2, 3, 4].map(|x| hp_left(drawn.clone(), x)), [99, 99, 99, 93]);
}

#[test]
fn a_team_ignores_itself_and_is_hurt_only_by_friendly_fire() {
    let member = |kind: &str, x: i32, team: Value| json!({"kind": kind, "at": [x, 0], "team": team});
    let units = [member("mine", 0, "Red".into()), member("marine", 0, "red".into()), member("turret", 0, 2.into())];
    for (friendly_fire, marine) in [(false, 35), (true, 25)] {
        let file = json!({"rules": {"friendly_fire": friendly_fire}, "units": units});
        assert_eq!(outcome(file, Until::End), json!({"end": "win", "hp": [0, marine, 0]}));
    }
    assert_eq!(outcome(json!({"units": units[..2]}), Until::Frame(5)), json!({"end": "win", "hp": [1, 35]}));
}

#[test]
fn a_stalemate_is_called_at_the_first_recurrence() {
    for (units, frame, period) in [
        ([unit("turret", 0, 0), unit("turret", 9, 0)], 1, 1),
        ([unit("marine", 0, 0), unit("marine", 1, 1)], 2, 2),
        ([unit("tank", 5, 0), unit("turret", 0, 7)], 30, 30),
        // A tank at the west edge heads east only at the start, so that state never comes back.
        ([unit("tank", 0, 0), unit("turret", 0, 7)], 31, 30),
    ] {
        let mut battle = arena(json!({"units": units})).battle();
        battle.play(None, &mut |_| {});
        assert_eq!((battle.end(), battle.frame(), battle.period()), (Some(End::Stalemate), frame, Some(period)));
        assert_eq!(outcome(json!({"units": units}), Until::Frame(50))["end"], "limit");
    }
}

#[test]
fn an_order_voids_the_proof_of_a_stalemate() {
    let mut battle = arena(json!({"units": [unit("marine", 0, 0), unit("turret", 1, 0)]})).battle();
    for _ in 0..5 {
        battle.step_unchecked(&[(0, Order::Wait)], &mut |_| {});
        assert_eq!(battle.end(), None);
    }
    battle.play(None, &mut |_| {});
    assert_eq!(battle.end(), Some(End::Win));
}

#[test]
fn step_takes_exactly_the_legal_actions() {
    for seed in seeds(20) {
        let mut dice = Dice::new(seed, "orders");
        let mut file = dice.rule_set(seed % 2 == 0);
        file["rules"] = json!({"width": 4, "height": 3});
        file["units"] = (0..4).map(|x| unit(if x == 0 { "tank" } else { "k0" }, x, x % 3)).collect();
        let mut game = game(file, Controller::Bots);
        let mut orders = Vec::from(["wait", "patrol", "change mode", "explode"].map(String::from));
        orders.extend(["north", "east", "south", "west"].map(|way| format!("move {way}")));
        orders.extend((0..30).map(|tile| format!("attack {} {}", tile % 6 - 1, tile / 6 - 1)));
        for actor in (0..4).cycle().take(12) {
            let legal = game.legal_actions(actor);
            for action in orders.iter().map(|order| Action::new(actor, order)) {
                let mut events = Events::kept();
                game.clone().step(std::slice::from_ref(&action), &mut events).unwrap();
                let refused = events.take().iter().any(|event| event.is_refusal());
                assert_eq!(refused, !legal.contains(&action), "seed {seed}: {action:?}");
            }
            game.step(&[], &mut Events::default()).unwrap();
        }
    }
}

#[test]
fn a_senseless_order_is_an_error_and_changes_nothing() {
    let mut game = game(json!({"units": [unit("marine", 0, 0), unit("tank", 5, 5)]}), Controller::Bots);
    let (before, wait) = (game.state_hash(), Action::new(0, "wait"));
    for other in [Action::new(2, "wait"), Action::new(1, "dance"), Action::new(1, "attack 1 99999999999"), wait.clone()]
    {
        assert!(game.step(&[wait.clone(), other], &mut Events::default()).is_err());
        assert_eq!(game.state_hash(), before);
    }
}

#[test]
fn a_unit_says_why_it_picked_its_target() {
    let why = |others: [Value; 2]| {
        let [a, b] = others;
        game(json!({"units": [unit("wraith", 5, 5), a, b]}), Controller::Bots).inspect(0).unwrap().lines.join(" ")
    };
    assert_eq!(
        why([unit("turret", 5, 4), unit("marine", 4, 5)]),
        "Sees turret 1 and marine 2. Next it aims at (4,5): marine 2 is the weakest in its zone."
    );
    assert!(why([unit("marine", 5, 4), unit("wraith", 4, 5)]).ends_with("wraith 2 is the only air unit in its zone."));
    assert!(
        why([unit("tank", 4, 5), unit("tank", 6, 5)])
            .contains("tank 2 is the first clockwise of the equally good targets")
    );
    assert!(why([unit("marine", 1, 5), unit("tank", 7, 5)]).ends_with("steps east: tank 2 is the nearest in sight."));
}

#[test]
fn extreme_rules_neither_overflow_nor_hang() {
    let duel = |marine: Value| {
        let units = [unit("marine", 0, 0), unit("marine", 1023, 1023), unit("destroyer", 0, 1)];
        let kinds = json!({"marine": marine, "destroyer": {"annihilates": false}});
        outcome(json!({"rules": {"width": 1024, "height": 1024}, "kinds": kinds, "units": units}), Until::End)
    };
    let far = 1_000_000;
    let titan = json!({"hp": 65_535, "ap": 65_535, "vision": far, "range": far, "aoe": far, "sieges": true});
    assert_eq!(duel(titan), json!({"end": "win", "hp": [0, 0, 98]}));
    assert_eq!(duel(json!({"ap": 0, "vision": far})), json!({"end": "stalemate", "hp": [35, 35, 100]}));
}

/// Replays store these hashes, so a change here breaks every stored battle.
#[test]
fn the_state_hash_is_fixed() {
    let mut game = game(sandtable_core::document::builtin(sandtable_arena::GAME.starter()), Controller::Bots);
    play_out(&mut *game, Until::Frame(4)).unwrap();
    assert_eq!(game.state_hash(), 7_777_503_132_039_991_176);
}

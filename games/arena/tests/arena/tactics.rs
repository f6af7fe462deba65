//! The tactics of a kind, and the closing ring.

use sandtable_arena::GAME;
use sandtable_core::experiment::Engine;
use sandtable_core::game::Until;
use serde_json::{Value, json};

use crate::rules::{outcome, trace, unit};

fn wounded(kind: &str, x: i32, y: i32, hp: u16) -> Value {
    json!({"kind": kind, "at": [x, y], "hp": hp})
}

#[test]
fn targeting_decides_who_is_hit_first() {
    let post = |hp: u16, ap: u16| json!({"hp": hp, "ap": ap, "range": 0});
    let hurt_by = |targeting: &str| {
        let kinds = json!({"marine": {"targeting": targeting}, "a": post(20, 5), "b": post(90, 5), "c": post(50, 9), "d": post(50, 0)});
        let units = [unit("a", 1, 0), unit("b", 2, 1), unit("c", 1, 2), unit("d", 0, 1), unit("marine", 1, 1)];
        let hp = outcome(json!({"kinds": kinds, "units": units}), Until::Frame(1))["hp"].take();
        [20, 90, 50, 50].iter().zip(hp.as_array().unwrap()).position(|(full, left)| left != full)
    };
    assert_eq!(["weakest", "strongest", "threat", "harmless"].map(hurt_by), [0, 1, 2, 3].map(Some));
}

#[test]
fn only_a_wraith_that_leads_can_hit_a_patrolling_tank() {
    let duel = |leads: bool| {
        let units = [unit("wraith", 6, 2), unit("tank", 3, 3)];
        outcome(json!({"kinds": {"wraith": {"leads": leads}}, "units": units}), Until::End)
    };
    assert_eq!(duel(false), json!({"end": "stalemate", "hp": [80, 85]}));
    assert_eq!(duel(true), json!({"end": "win", "hp": [80, 0]}));
}

#[test]
fn a_wounded_unit_runs_from_what_can_hurt_it_until_it_is_cornered() {
    let file = |enemy: &str, hp: u16| {
        let kinds = json!({"marine": {"hp": 30, "flees_below": 0.1}, "gun": {"hp": 99, "ap": 1, "range": 0}});
        json!({"kinds": kinds, "units": [unit(enemy, 3, 0), wounded("marine", 2, 0, hp)]})
    };
    assert_eq!(trace(file("gun", 2), "/at/0"), [1, 0, 0]);
    assert_eq!(trace(file("gun", 3), "/at/0"), [2, 2, 2], "3 of 30 is not below a tenth");
    assert_eq!(trace(file("turret", 2), "/at/0"), [2, 2, 2], "a turret cannot hit the ground");

    let mut cornered = file("gun", 2);
    cornered["units"] = json!([unit("gun", 1, 0), wounded("marine", 0, 0, 2)]);
    assert_eq!(outcome(cornered, Until::Frame(1))["hp"], json!([93, 2]));
}

#[test]
fn an_ambush_ends_the_diagonal_dance_even_between_two_ambushers() {
    let end = |kinds: Value| {
        outcome(json!({"kinds": kinds, "units": [unit("marine", 0, 0), unit("b", 1, 1)]}), Until::End)["end"].take()
    };
    assert_eq!(end(json!({"b": {"like": "marine"}})), "stalemate");
    assert_eq!(end(json!({"b": {"like": "marine", "ambushes": true}})), "win");
    assert_eq!(end(json!({"marine": {"ambushes": true}, "b": {"like": "marine"}})), "win");
}

#[test]
fn an_ambusher_hits_a_chaser_as_it_arrives() {
    let units = [unit("wraith", 3, 0), unit("turret", 0, 0)];
    let hp = |ambushes: bool| {
        outcome(json!({"kinds": {"turret": {"ambushes": ambushes}}, "units": units}), Until::Frame(3))["hp"].take()
    };
    // The first hit on a wraith only takes its shield.
    assert_eq!([false, true].map(hp), [json!([80, 93]), json!([73, 93])]);
}

#[test]
fn an_ambusher_still_goes_for_a_unit_that_would_never_come() {
    let file = json!({"kinds": {"marine": {"ambushes": true}}, "units": [unit("turret", 2, 0), unit("marine", 0, 0)]});
    assert_eq!(trace(file, "/at/0"), [1, 1]);
}

#[test]
fn a_board_that_the_ring_has_emptied_is_played_no_further() {
    let file = crate::document(json!({"rules": {"ring_every": 1}, "units": [unit("marine", 0, 0)]}));
    for engine in [Engine::Fast, Engine::Reference] {
        let outcomes = GAME.outcomes(std::slice::from_ref(&file), Until::Frame(u64::MAX), engine, &mut |_, _| {});
        assert_eq!(outcomes, [Ok(json!({"end": "draw", "hp": [0]}))]);
    }
}

#[test]
fn the_ring_hurts_those_outside_and_drives_walkers_inward() {
    let file =
        |last: Value| json!({"rules": {"ring_every": 2, "ring_damage": 10}, "units": [unit("turret", 4, 4), last]});
    assert_eq!(trace(file(unit("turret", 1, 1)), "/hp"), [99, 99, 99, 89, 79]);
    assert_eq!(trace(file(unit("marine", 9, 0)), "/at/1"), [0, 1, 1, 2, 2, 3, 3, 3]);
    // The innermost of the four rings closes in frame 8.
    assert_eq!(trace(file(unit("marine", 9, 0)), "/hp"), [35, 35, 35, 35, 35, 35, 35, 25]);
    assert_eq!(trace(file(unit("tank", 11, 3)), "/at/0"), [12, 13, 14, 13, 12, 11]);
    assert_eq!(outcome(file(unit("turret", 1, 1)), Until::End), json!({"end": "win", "hp": [39, 0]}));
}

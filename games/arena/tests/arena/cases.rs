//! Battles on which independent implementations agree.

use sandtable_arena::GAME;
use sandtable_core::scenario::Controller;
use sandtable_core::{Events, document};
use serde_json::{Value, json};

use crate::{arena, game};

#[test]
fn every_case_matches_frame_by_frame() {
    let cases: Vec<Value> = include_str!("../cases/arena.jsonl").lines().map(|line| line.parse().unwrap()).collect();
    assert_eq!(cases.len(), 300);
    for case in cases {
        let mut battle = arena(json!({"units": case["units"]})).battle();
        for expected in case["frames"].as_array().unwrap() {
            let units = battle.units().iter().enumerate().map(|(id, unit)| {
                let hp = Some(unit.hp).filter(|_| battle.kind_of(id).name != "destroyer");
                if unit.is_alive() { json!([unit.at.x, unit.at.y, hp]) } else { Value::Null }
            });
            assert_eq!(&units.collect::<Value>(), expected, "case {}, frame {}", case["id"], battle.frame());
            battle.step_unchecked(&[], &mut |_| {});
        }
    }
}

#[test]
fn the_starter_prints_the_classic_text() {
    let mut game = game(document::builtin(GAME.starter()), Controller::Bots);
    let mut text = String::new();
    for _ in 0..10 {
        text += &game.text();
        game.step(&[], &mut Events::default()).unwrap();
    }
    assert_eq!(text, include_str!("../cases/arena-classic.txt"));
}

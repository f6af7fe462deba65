use sandtable_ants::GAME;
use sandtable_core::game::{Until, advance};
use sandtable_core::scenario::Controller;
use sandtable_core::{Document, Events};
use serde_json::Value;

/// The frames and the end of a scenario, as `run --format jsonl` prints them.
pub(crate) fn run(scenario: &Value) -> (Vec<Value>, Value) {
    let mut game = crate::start(scenario.clone(), Controller::Bots);
    let mut frames = Vec::from_iter(game.state());
    while advance(&mut *game, Until::End, &mut Events::kept()).unwrap().is_some() {
        frames.extend(game.state());
    }
    (frames, game.outcome(Until::End)["end"].clone())
}

pub(crate) fn close(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(_), Value::Number(_)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() <= 1e-9,
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| close(a, b)),
        (Value::Object(a), Value::Object(_)) => {
            a.len() == b.as_object().unwrap().len() && a.iter().all(|(key, value)| close(value, &b[key]))
        }
        _ => a == b,
    }
}

pub(crate) fn cases() -> Vec<Value> {
    let cases: Vec<Value> =
        include_str!("cases.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(cases.len(), 124);
    cases
}

#[test]
fn every_case_matches_turn_by_turn() {
    for case in cases() {
        let (id, expected) = (&case["id"], case["frames"].as_array().unwrap());
        let (frames, end) = run(&case["scenario"]);
        for (turn, (frame, expected)) in frames.iter().zip(expected).enumerate() {
            assert!(close(frame, expected), "{id}, frame {turn}: {frame} should be {expected}");
        }
        assert_eq!((frames.len(), &end), (expected.len(), &case["outcome"]), "{id}");
    }
}

#[test]
fn a_resolved_file_is_the_same_scenario() {
    for case in cases().iter().step_by(3) {
        let resolved = Document::new(GAME, case["scenario"].clone()).unwrap().resolved().unwrap();
        assert_eq!(run(&resolved), run(&case["scenario"]), "{}", case["id"]);
        assert_eq!(Document::new(GAME, resolved.clone()).unwrap().resolved().unwrap(), resolved);
    }
}

//! The controls of `play arena`.

use sandtable_core::Game;
use sandtable_core::controls::{Input, Reply};
use sandtable_core::scenario::Controller;
use serde_json::{Value, json};

use crate::game;

/// Presses keys as the player does: an edit starts the scenario again.
fn edit(inputs: &[Input]) -> (Value, Box<dyn Game>) {
    let mut file = json!({});
    let mut controls = game(file.clone(), Controller::Person);
    for &input in inputs {
        if let Reply::Edit { fields, inputs } = controls.press(input) {
            fields.into_iter().for_each(|(key, value)| file[key] = value);
            controls = game(file.clone(), Controller::Person);
            inputs.into_iter().for_each(|input| drop(controls.press(input)));
        }
    }
    (file, controls)
}

#[test]
fn a_person_places_changes_and_removes_units() {
    use Input::{Char, Click, Delete, Enter, Left, Tab};
    let marine = [Enter, Char('t'), Char('K')];
    let mine = [Click([1, 1]), Char('5'), Enter, Char('n'), Char('n'), Char('t')];
    let removed = [Left, Tab, Enter, Delete];
    let (file, controls) = edit(&[&marine[..], &mine, &removed].concat());
    let units =
        json!([{"kind": "marine", "at": [8, 3], "team": 1}, {"kind": "mine", "at": [1, 1], "steps": 3, "team": 2}]);
    assert_eq!(file["units"], units);
    assert_eq!(controls.controls().unwrap().cursor, Some([0, 1]));
}

#[test]
fn the_battle_starts_once_it_has_two_sides_and_the_desk_closes() {
    assert!(matches!(edit(&[Input::Enter]).1.press(Input::Char(' ')), Reply::Say(_)));
    let (_, mut game) = edit(&[Input::Enter, Input::Enter]);
    assert_eq!(game.press(Input::Char(' ')), Reply::Step(Vec::new()));
    game.step(&[], &mut Default::default()).unwrap();
    assert_eq!((game.controls(), game.press(Input::Enter)), (None, Reply::Ignored));
}

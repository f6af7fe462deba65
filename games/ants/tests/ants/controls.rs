use sandtable_core::controls::{Input, Reply};
use sandtable_core::game::Until;
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Events, Game};
use serde_json::json;

fn seated(food: u32) -> Box<dyn Game> {
    let waves = json!([{"turn": 0, "bee": "wasp", "tunnel": 1}]);
    crate::start(json!({"layout": {"tunnels": 2}, "food": food, "waves": waves}), Controller::Person)
}

/// Presses keys as the player does, and returns the last thing said.
fn press(game: &mut dyn Game, inputs: &[Input]) -> String {
    let mut said = String::new();
    for &input in inputs {
        match game.press(input) {
            Reply::Step(actions) => game.step(&actions, &mut Events::default()).unwrap(),
            Reply::Say(text) => said = text,
            _ => {}
        }
    }
    said
}

#[test]
fn a_person_is_told_why_a_deployment_is_refused() {
    use Input::{Char, Click, Enter, Right};
    for (food, before, refused, why) in [
        (9, vec![Enter], Enter, "occupied by the harvester"),
        (2, vec![Char('T')], Enter, "it costs 3 and there is 2"),
        (9, vec![], Click([0, 1]), "off the map"),
        (20, vec![Char('Q'), Enter, Right], Enter, "only one queen"),
        (20, vec![Char('Q'), Enter], Char('x'), "the queen cannot be removed"),
    ] {
        let mut game = seated(food);
        press(&mut *game, &before);
        let hash = game.state_hash();
        let said = press(&mut *game, &[refused]);
        assert!(said.contains(why), "{said}");
        assert_eq!(game.state_hash(), hash);
    }
}

#[test]
fn a_refused_order_is_an_event_and_the_turn_goes_on() {
    let (mut game, mut events) = (seated(9), Events::kept());
    game.step(&[Action::new(0, "deploy wall 0 10")], &mut events).unwrap();
    let refusal = events.take().into_iter().find(|event| event.is_refusal()).unwrap();
    assert_eq!(refusal.text, "wall at tunnel 0, step 10 refused: off the map, which has tunnels 0-1 and steps 0-9");
    assert!(game.text().contains(&refusal.text));
    assert_eq!(game.state(), Some(json!({"food": 9, "ants": [], "bees": [["wasp", 1, 8, 3]]})));
}

#[test]
fn nonsense_changes_nothing() {
    let mut game = seated(9);
    let hash = game.state_hash();
    for order in ["", "deploy wasp 0 0", "deploy wall -1 0", "deploy wall 0", "fly"] {
        let actions = [Action::new(0, "deploy wall 0 0"), Action::new(0, order)];
        assert!(game.step(&actions, &mut Events::default()).is_err(), "{order}");
        assert_eq!(game.state_hash(), hash);
    }
}

#[test]
fn deployments_show_at_once_and_equal_a_whole_turn() {
    let mut game = seated(5);
    assert_eq!(game.controls().unwrap().ghosts[0].name, "wasp");
    press(&mut *game, &[Input::Enter, Input::Choose(1), Input::Click([3, 4])]);
    let names: Vec<String> = game.picture().pieces.into_iter().map(|piece| piece.name).collect();
    assert_eq!((game.frame(), names.join(" ")), (0, "harvester thrower wasp".into()));
    let controls = game.controls().unwrap();
    assert!(controls.ghosts.is_empty());
    assert_eq!(controls.menu.iter().filter(|choice| choice.available).count(), 1);
    press(&mut *game, &[Input::Char(' ')]);

    let mut whole = seated(5);
    let orders = ["deploy harvester 0 0", "deploy thrower 1 2"].map(|order| Action::new(0, order));
    whole.step(&orders, &mut Events::default()).unwrap();
    assert_eq!(game.state_hash(), whole.state_hash());
}

#[test]
fn following_the_hints_wins() {
    let mut game = crate::start(json!({"plan": "hard"}), Controller::Person);
    while !game.is_over() {
        let is_done = press(&mut *game, &[Input::Char('h')]).contains("end the turn");
        assert_eq!(press(&mut *game, &[if is_done { Input::Char(' ') } else { Input::Enter }]), "");
    }
    assert_eq!(game.outcome(Until::End), json!({"end": "won"}));
}

#[test]
fn the_legal_actions_are_those_that_are_not_refused() {
    let mut game = seated(17);
    press(&mut *game, &[Input::Char('Q'), Input::Enter, Input::Right, Input::Char('G'), Input::Enter]);
    let legal = game.legal_actions(0);
    for choice in game.controls().unwrap().menu {
        for (tunnel, step) in (0..3).flat_map(|tunnel| (0..11).map(move |step| (tunnel, step))) {
            let action = Action::new(0, format!("deploy {} {tunnel} {step}", &choice.label[2..]));
            let mut events = Events::kept();
            game.clone().step(std::slice::from_ref(&action), &mut events).unwrap();
            assert_eq!(legal.contains(&action), events.take().iter().all(|event| !event.is_refusal()), "{action:?}");
        }
    }
}

#[test]
fn a_small_letter_points_to_its_capital_unless_it_quits_or_undoes() {
    let mut game = seated(9);
    assert_eq!(press(&mut *game, &[Input::Char('t')]), "hold Shift: a capital T picks the thrower");
    assert_eq!(['q', 'u'].map(|letter| game.press(Input::Char(letter))), [Reply::Ignored, Reply::Ignored]);
}

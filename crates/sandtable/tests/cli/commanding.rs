//! A person's keys and clicks in an rts skirmish.

use sandtable_core::briefing::Fortune;
use sandtable_core::controls::Input::{self, Char, Click, Drag, Left, RightClick, Tab};
use sandtable_core::controls::Reply;
use sandtable_core::scenario::Controller;
use sandtable_core::{Document, Events, Game};
use serde_json::{Value, json};

fn seated(rules: Value, units: &[(&str, u8, [i32; 2])]) -> Box<dyn Game> {
    let units = Value::from_iter(units.iter().map(|(kind, team, at)| json!({"kind": kind, "team": team, "at": at})));
    let file = json!({"rules": rules, "units": units, "controllers": ["improved", "idle"]});
    Document::new(sandtable_rts::GAME, file).unwrap().load().unwrap().start(0, Controller::Person).unwrap()
}

/// The orders that the last input gives, or what it says.
fn orders(game: &mut dyn Game, inputs: &[Input]) -> String {
    match inputs.iter().map(|&input| game.press(input)).last() {
        Some(Reply::Queue(actions)) => Vec::from_iter(actions.into_iter().map(|action| action.order)).join(", "),
        Some(Reply::Say(text)) => text,
        _ => String::new(),
    }
}

#[test]
fn orders_go_to_the_selection() {
    let units = [
        ("vulture", 0, [100, 100]),
        ("vulture", 0, [100, 900]),
        ("zealot", 1, [900, 100]),
        ("zealot", 1, [900, 900]),
        ("wraith", 1, [1500, 100]),
    ];
    for (inputs, expected) in [
        (&[Char('f')][..], "attack 0 2, attack 1 3"),
        (&[Char('t'), Char('f')], "attack 0 2, attack 1 2"),
        (&[Tab, Tab, Left], "move 1 0 900"),
        (&[Tab, Char('e'), Char('s')], "stop 0, stop 1"),
        (&[Click([100, 900]), Char('9')], "move 1 484 516"),
        (&[Drag([[200, 200], [0, 0]]), Click([900, 900])], "attack 0 3"),
        (&[Tab, RightClick([100, 900])], "move 0 100 900"),
        (&[Tab, Char('a'), Click([-5, 1 << 20])], "attack_move 0 0 2047"),
        (&[Click([1500, 100])], "No order is given: the unit has no weapon for that target."),
        (&[Char('x')], "They have no mines."),
        (&[Drag([[400, 400], [500, 500]])], "None of your units is there."),
    ] {
        assert_eq!(orders(&mut *seated(json!({}), &units), inputs), expected, "{inputs:?}");
    }
    assert_eq!(orders(&mut *seated(json!({"mines": true}), &units), &[Tab, Char('x')]), "lay_mine 0 100 100");
}

#[test]
fn a_fight_among_buildings_can_be_played() {
    let units = [("supply_depot", 0, [304, 320]), ("marine", 0, [100, 100]), ("zealot", 1, [900, 100])];
    let mut game = seated(json!({"defeat": "units", "fog": false}), &units);
    assert!(game.briefing().unwrap().goal.starts_with("Destroy every enemy unit"));
    assert_eq!(orders(&mut *game, &[Char('s')]), "stop 1");
}

#[test]
fn the_bot_gives_no_order_for_the_person_and_fog_hides_the_enemy() {
    let mut game = seated(json!({"fog": true}), &[("vulture", 0, [100, 100]), ("scv", 1, [700, 100])]);
    assert_eq!(game.picture().pieces.len(), 1);
    assert!(orders(&mut *game, &[Char('f')]).starts_with("No enemy"));
    game.press(Char('a'));
    let Reply::Queue(mut actions) = game.press(Click([700, 100])) else { panic!("a click gives no order") };
    while !game.is_over() {
        assert_eq!(game.bot_actions(), Some(Vec::new()));
        game.step(&std::mem::take(&mut actions), &mut Events::default()).unwrap();
    }
    assert_eq!((game.debriefing().unwrap().result, game.controls()), (Fortune::Won, None));
}

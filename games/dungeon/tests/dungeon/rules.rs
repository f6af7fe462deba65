use sandtable_core::game::{Until, advance};
use sandtable_core::scenario::Controller;
use sandtable_core::{Document, Events};
use sandtable_dungeon::GAME;
use serde_json::{Value, json};

/// Every state, and the outcome.
fn run(file: Value) -> (Vec<Value>, Value) {
    let mut game = Document::new(GAME, file).unwrap().load().unwrap().start(0, Controller::Bots).unwrap();
    let mut states = vec![game.state().unwrap()];
    while advance(&mut *game, Until::End, &mut Events::default()).unwrap().is_some() {
        states.extend(game.state());
    }
    (states, game.outcome(Until::End))
}

/// With monsters that always attack.
fn fierce(map: &str, keys: &str, monster_hp: u32) -> (Vec<Value>, Value) {
    run(json!({"map": map, "keys": keys, "rules": {"attack_chance": 1, "monster_hp": monster_hp}}))
}

fn column(states: &[Value], field: &str) -> Value {
    states.iter().map(|state| state[field].clone()).collect()
}

#[test]
fn each_key_has_a_state_even_after_the_exit() {
    let (states, outcome) = run(json!({"map": "S.\n#E", "keys": "wxㅇSaa"}));
    assert_eq!(column(&states, "at"), json!([[0, 0], [0, 0], [0, 0], [1, 0], [1, 1], [1, 1], [1, 1]]));
    assert_eq!(outcome, json!({"end": "cleared", "stage": 1, "turns": 2, "deaths": 0}));
    assert_eq!(run(json!({"map": "SE", "keys": ""})).1["end"], "stopped");
}

#[test]
fn keys_that_do_nothing_draw_no_attack() {
    let (states, outcome) = fierce("SME", "dwa?123", 1);
    assert!(states.iter().all(|state| *state == states[0]));
    assert_eq!(outcome["turns"], 0);
    assert_eq!(fierce("S..ME", "r", 1).1["turns"], 0);
}

#[test]
fn an_attack_hits_all_eight_tiles_and_the_dead_do_not_answer() {
    let (states, outcome) = fierce("MMM#\nMSME\nMMM#", "rdd", 1);
    assert_eq!((states[0]["monsters"].as_array().unwrap().len(), &states[1]["monsters"]), (8, &json!([])));
    assert_eq!((&states[3]["hp"], &outcome["end"]), (&json!(3), &json!("cleared")));
}

#[test]
fn the_exit_ends_the_stage_before_any_attack() {
    assert_eq!(column(&fierce("SEM", "d", 1).0, "hp"), json!([3, 3]));
}

#[test]
fn items_heal_shield_and_add_up() {
    let (states, _) = fierce("SH.ME", "d1d1", 9);
    assert_eq!(column(&states, "hp"), json!([3, 3, 3, 2, 2]));
    assert_eq!((&states[2]["items"]["H"], &states[4]["items"]["H"]), (&json!(1), &json!(0)));
    assert_eq!(column(&fierce("SBB.ME", "dd22drr", 9).0, "hp"), json!([3, 3, 3, 3, 3, 3, 3, 2]));
    let (states, _) = run(json!({"map": "SAA.ME", "keys": "dd33drr", "rules": {"attack_chance": 0, "monster_hp": 9}}));
    assert_eq!([&states[6]["monsters"][0]["hp"], &states[7]["monsters"][0]["hp"]], [6, 5]);
}

#[test]
fn game_over_puts_everything_back() {
    let (states, outcome) = fierce("SA.ME", "ddrr", 9);
    assert_eq!((&states[3]["hp"], &states[3]["items"]["A"]), (&json!(1), &json!(1)));
    assert_eq!((&states[4], &outcome["deaths"]), (&states[0], &json!(1)));
}

#[test]
fn the_next_stage_keeps_the_inventory_and_has_tougher_monsters() {
    let (states, outcome) = run(json!({"rules": {"stages": 2}}));
    let first = states.iter().position(|state| state["stage"] == 2).unwrap();
    assert_eq!(states[first]["items"], states[first - 1]["items"]);
    assert_ne!(states[first]["items"], states[0]["items"]);
    assert_eq!([&states[first]["hp"], &states[first]["monsters"][0]["hp"]], [3, 2]);
    assert_eq!(outcome["end"], "cleared");
}

#[test]
fn the_bot_gives_up_on_a_stage_that_cannot_be_won() {
    let hopeless = run(json!({"map": "S.ME", "rules": {"attack_chance": 1, "monster_hp": 9}})).1;
    assert_eq!((&hopeless["end"], &hopeless["deaths"]), (&json!("stopped"), &json!(1)));
    let unlikely = run(json!({"map": "S.ME", "rules": {"monster_hp": 65535}})).1;
    assert_eq!((&unlikely["end"], &unlikely["deaths"]), (&json!("stopped"), &json!(200)));
    let endless = run(
        json!({"map": "S.ME", "rules": {"monster_hp": 65535, "max_hp": 65535, "start_hp": 65535, "bot_turns": 500}}),
    )
    .1;
    assert_eq!((&endless["end"], &endless["turns"]), (&json!("stopped"), &json!(500)));
}

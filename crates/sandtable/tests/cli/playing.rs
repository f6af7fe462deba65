//! What a person meets in each real game, on a screen of 80 by 24.

use std::collections::BTreeSet;
use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{Event, KeyCode};
use ratatui::layout::Rect;
use sandtable::cli::GAMES;
use sandtable::{Battle, Order, Replay, Rules};
use sandtable_core::controls::{Input, Reply};
use sandtable_core::scenario::{Controller, find_game};
use sandtable_core::{Document, Events, document};
use sandtable_tui::{Mode, Player, Theme};
use serde_json::{Value, json};

use crate::support::sandtable;
use crate::watch::Nowhere;

struct Seat(Player);

fn document_of(file: Value) -> Document {
    Document::new(find_game(GAMES, file["game"].as_str().unwrap()).unwrap(), file).unwrap()
}

impl Seat {
    fn new(file: Value) -> Self {
        Self(Player::new("", Mode::Play, document_of(file), Vec::new(), Box::new(Nowhere)).unwrap())
    }

    /// A line end is Enter, and a tab is Tab. Time passes after each key until the game waits or is over.
    fn keys(&mut self, keys: &str) -> &mut Self {
        for key in keys.chars() {
            let code = [('\n', KeyCode::Enter), ('\t', KeyCode::Tab)].into_iter().find(|(letter, _)| *letter == key);
            self.0.handle(&Event::Key(code.map_or(KeyCode::Char(key), |(_, code)| code).into()));
            while self.0.rest().is_some() {
                self.0.elapse(Duration::from_secs(5));
                while self.0.work() {}
            }
        }
        self
    }

    fn screen(&mut self) -> String {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 80, 24));
        self.0.draw(&mut buffer, Theme::Colour);
        buffer
            .content
            .chunks(80)
            .map(|row| row.iter().map(|cell| cell.symbol()).chain(["\n"]).collect::<String>())
            .collect()
    }

    #[track_caller]
    fn sees(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(screen.contains(text), "no `{text}` in:\n{screen}");
        self
    }
}

#[test]
fn every_example_opens_by_a_name_of_its_own_and_has_no_warning() {
    let mut names = BTreeSet::from_iter(GAMES.iter().map(|game| game.name()));
    for (game, example) in
        GAMES.iter().flat_map(|game| game.examples().iter().map(move |example| (game.name(), example)))
    {
        assert!(names.insert(example.name), "{} is taken", example.name);
        let checked = sandtable(&format!("check {} --json", example.name)).json();
        assert_eq!((&checked["game"], &checked["warnings"]), (&json!(game), &json!([])), "{}", example.name);
    }
    sandtable("run full-gam").refused(&["no file, game or example", "did you mean `full-game`?"]);
    sandtable("run duel --game ants").refused(&["the game is rts"]);
}

#[test]
fn every_game_and_example_opens_on_its_goal_and_keys_with_nothing_cut() {
    for game in GAMES {
        for text in game.examples().iter().map(|example| example.text).chain([game.starter()]) {
            let mut seat = Seat::new(document::builtin(text));
            let (briefing, controls) = (seat.0.game().briefing().unwrap(), seat.0.game().controls());
            seat.sees(&briefing.goal[..20]).sees("enter starts");
            briefing.rules.iter().for_each(|rule| _ = seat.sees(&rule[..20]));
            controls.iter().flat_map(|controls| &controls.keys).for_each(|(_, effect)| _ = seat.sees(effect));
            assert!(!seat.screen().contains('…'), "{}", seat.screen());
        }
    }
}

#[test]
fn each_ant_is_described_in_full() {
    let mut seat = Seat::new(json!({"game": "ants", "plan": "hard"}));
    seat.keys("\n");
    for _ in 0..16 {
        assert!(!seat.keys("\t").screen().contains('…'), "{}", seat.screen());
    }
    seat.keys("Q").sees("queen: x2 damage behind").sees("health 1").sees("costs 7 food").sees("next: ");
}

#[test]
fn each_game_says_that_the_person_has_lost_or_won() {
    Seat::new(json!({"game": "ants", "plan": "test"})).keys(&" ".repeat(20)).sees("You lose.").sees("reached the base");
    Seat::new(json!({"game": "ants", "plan": "test"})).keys(&"a".repeat(20)).sees("You win!");
    let duel = |gunner| json!({"game": "artillery", "kinds": {"perfect": {}}, "tanks": [{"kind": "perfect"}, {"kind": gunner}]});
    Seat::new(duel("perfect"))
        .keys(&"\n".repeat(20))
        .sees("You lose.")
        .sees("Tank 1 (perfect) wins.")
        .sees("n new game");
    // With `.` the gunners make the moves, a step at a time.
    Seat::new(duel("rookie")).keys(&".".repeat(20)).sees("You win!");
    let maze = json!({"game": "dungeon", "map": "S.ME", "rules": {"attack_chance": 1, "start_hp": 1}});
    Seat::new(maze).keys("dd").sees("You lose.").sees("Stage 1 starts again");
    Seat::new(json!({"game": "dungeon", "map": "S.E"})).keys("dd").sees("You win!").sees("2 turns without dying");
    let skirmish = |name: &str| document::builtin(&sandtable(&format!("new rts --example {name}")).ok());
    Seat::new(skirmish("room")).keys("s").sees("You lose.").sees("In your place, the bot");
}

#[test]
fn a_skirmish_says_what_a_hit_does_to_the_enemy_at_hand() {
    let skirmish = |name: &str| Seat::new(document::builtin(&sandtable(&format!("new rts --example {name}")).ok()));
    // A vulture's 20 is halved against its own size, and loses 1 to a zealot's armor once the shields are down.
    skirmish("duel").sees("hits for 10 from 5 tiles");
    skirmish("room").sees("hits for 19 to 20 from 5 tiles").sees("hits for 16 at arm's length");
}

#[test]
fn the_menu_is_a_key_away_while_a_shell_flies() {
    let mut seat = Seat::new(json!({"game": "artillery"}));
    seat.0.offer_menu();
    seat.keys("\n").0.handle(&Event::Key(KeyCode::Enter.into()));
    seat.sees("space skip").sees("m menu").0.handle(&Event::Key(KeyCode::Char('m').into()));
    seat.sees("Go to the menu without saving?");
}

#[test]
fn the_untouched_first_shot_hits_no_enemy() {
    let scenario = document_of(json!({"game": "artillery"})).load().unwrap();
    for seed in 0..200 {
        let mut game = scenario.start(seed, Controller::Person).unwrap();
        let Reply::Step(shot) = game.press(Input::Enter) else { panic!("Enter does not fire") };
        game.step(&shot, &mut Events::default()).unwrap();
        assert_eq!(game.state().unwrap()["tanks"][1]["hp"], 100, "seed {seed}");
    }
}

#[test]
fn the_empty_arena_offers_an_example_and_random_battles() {
    let mut seat = Seat::new(json!({"game": "arena", "rules": {"width": 6, "height": 4}}));
    let units = |seat: &mut Seat, keys: &str| seat.keys(keys).0.battle().0.file()["units"].as_array().unwrap().clone();
    seat.keys("\n").sees("e example").sees("r random battle");
    assert_eq!(units(&mut seat, "e").len(), 6);
    let first = units(&mut seat, "r");
    assert!(first.len() == 10 && units(&mut seat, "r") != first && units(&mut seat, "u") == first);
    seat.keys(" ").sees("n new game");
}

#[test]
fn a_random_arena_battle_has_a_winner() {
    for seed in 0..10 {
        Seat::new(json!({"game": "arena", "seed": seed})).keys("\nr ").sees(" wins.");
    }
}

#[test]
fn a_skirmish_that_a_person_played_is_a_replay_like_any_other() {
    let text = sandtable("new rts --example duel").ok();
    let mut seat = Seat::new(document::builtin(&text));
    seat.keys("a6").sees("You ");
    let mut battle = Battle::recorded(&Rules::from_bytes("duel.toml", &text).unwrap()).unwrap();
    let steps = seat.0.battle().1.to_vec();
    for step in &steps {
        battle
            .step(&Vec::from_iter(step.actions.iter().map(|action| Order::new(action.actor, &action.order))))
            .unwrap();
    }
    assert!(battle.is_over() && battle.state() == seat.0.game().state().unwrap());
    Replay::from_bytes("duel.replay", battle.recording().unwrap()).unwrap().verify().unwrap();
    let own = steps.iter().flat_map(|step| &step.actions).filter(|action| action.actor == 0);
    assert_eq!(
        Vec::from_iter(own.map(|action| &action.order[..13])),
        ["attack_move 0", "attack_move 1", "attack_move 2"]
    );

    // Its replay does not credit the bot with the person's play.
    let document = seat.0.battle().0.clone();
    let mut replay = Seat(Player::new("", Mode::Replay, document, steps, Box::new(Nowhere)).unwrap());
    assert!(!replay.keys("x").sees("team 1 improved").screen().contains("team 0 improved"));
}

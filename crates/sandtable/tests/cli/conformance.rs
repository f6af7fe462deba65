//! What every game must do, written once against the traits.

use sandtable::cli::GAMES;
use sandtable_core::controls::Input;
use sandtable_core::document::{self, FieldType};
use sandtable_core::experiment::{Engine, ExperimentOptions, Purpose};
use sandtable_core::game::{Until, advance, play_out};
use sandtable_core::scenario::Controller;
use sandtable_core::tally::Tally;
use sandtable_core::{Action, Document, Events, Game, GameType};
use serde_json::{Value, json};

use crate::schema::violation;

pub(crate) fn each_game(check: impl Fn(&'static dyn GameType, &str)) {
    GAMES.iter().copied().chain([crate::toy_game::GAME]).for_each(|game| check(game, game.name()));
}

fn starter(game: &'static dyn GameType) -> Document {
    Document::new(game, document::builtin(game.starter())).unwrap()
}

pub(crate) fn usual_rules(game: &'static dyn GameType) -> Document {
    if game.has_builtin_rules() { Document::builtin(game) } else { starter(game) }
}

fn start(document: &Document, controller: Controller) -> Box<dyn Game> {
    document.load().unwrap().start(document.seed(), controller).unwrap()
}

/// The bots' actions in each step to the end, with the hash after it.
fn rest_of(game: &mut dyn Game) -> Vec<(Vec<Action>, u64)> {
    let step =
        || advance(game, Until::End, &mut Events::default()).unwrap().map(|actions| (actions, game.state_hash()));
    std::iter::from_fn(step).collect()
}

/// The starter at its start, and at a few moments before its end.
fn moments(game: &'static dyn GameType) -> Vec<Box<dyn Game>> {
    let mut battle = start(&starter(game), Controller::Bots);
    let steps = rest_of(&mut *battle.clone()).len();
    let mut moments = Vec::new();
    for step in 0..steps {
        moments.extend((step % steps.div_ceil(4) == 0).then(|| battle.clone()));
        advance(&mut *battle, Until::End, &mut Events::default()).unwrap();
    }
    moments
}

#[test]
fn the_starter_plays_to_its_end_with_no_warning() {
    each_game(|game, name| {
        let document = starter(game);
        assert_eq!(document.load().unwrap().warnings(), [], "{name}");
        let mut battle = start(&document, Controller::Bots);
        assert!(!rest_of(&mut *battle).is_empty() && battle.is_over(), "{name}");
        let outcome = battle.outcome(Until::End);
        assert!(outcome["end"].is_string(), "{name}: {outcome}");
        assert_eq!(game.outcomes(&[document], Until::End, Engine::Auto, &mut |_, _| {}), [Ok(outcome)], "{name}");
    });
}

#[test]
fn a_resolved_file_loads_to_itself_and_plays_the_same() {
    each_game(|game, name| {
        let again = |document: &Document| Document::new(game, document.resolved().unwrap()).unwrap();
        for document in [usual_rules(game), starter(game)] {
            assert_eq!(again(&document).resolved(), document.resolved(), "{name}");
        }
        let play = |document: &Document| rest_of(&mut *start(document, Controller::Bots));
        assert!(play(&again(&starter(game))) == play(&starter(game)), "{name}");
    });
}

#[test]
fn the_schema_takes_the_starter_and_resolved_files_and_no_stray_key() {
    each_game(|game, name| {
        let schema = game.schema().json_schema();
        let resolved = [usual_rules(game), starter(game)].map(|document| document.resolved().unwrap());
        for file in resolved.iter().chain([&document::builtin(game.starter())]) {
            assert_eq!(violation(schema, file), None, "{name}");
        }
        assert!(violation(schema, &json!({"stray": 1})).is_some(), "{name}");
    });
}

#[test]
fn each_field_has_a_meaning_and_takes_its_own_value() {
    each_game(|game, name| {
        let mut document = usual_rules(game);
        for parameter in document.parameters().unwrap() {
            assert!(!parameter.about.is_empty(), "{name}: {}", parameter.name);
            document.set(&parameter, parameter.value.clone()).unwrap();
        }
        assert_eq!(document.resolved(), usual_rules(game).resolved(), "{name}");
    });
}

/// One kind stands for all, since they share their fields.
#[test]
fn each_number_at_either_end_of_its_range_plays_or_is_refused() {
    each_game(|game, _| {
        let parameters = starter(game).parameters().unwrap();
        let kinds = parameters.iter().filter(|parameter| parameter.path[0] == "kinds".into());
        let first_kind = kinds.map(|parameter| &parameter.path[1]).next();
        for parameter in parameters.iter().filter(|it| it.path[0] != "kinds".into() || it.path.get(1) == first_kind) {
            let ends = match *parameter.field_type.present() {
                FieldType::Whole { min, max } => [json!(min), json!(max)],
                FieldType::Number { min, max } => [json!(min), json!(max)],
                _ => continue,
            };
            for end in ends {
                println!("{}: {}={end}", game.name(), parameter.name);
                let mut document = starter(game);
                document.set(parameter, end).unwrap();
                if let Ok(mut battle) = document.load().and_then(|scenario| scenario.start(0, Controller::Bots)) {
                    assert!(play_out(&mut *battle, Until::Frame(3)).unwrap()["end"].is_string());
                }
            }
        }
    });
}

#[test]
fn a_clone_in_mid_battle_goes_on_the_same() {
    each_game(|game, name| {
        let whole = rest_of(&mut *start(&starter(game), Controller::Bots));
        for mut battle in moments(game) {
            let frame = battle.frame();
            assert!(whole.ends_with(&rest_of(&mut *battle)), "{name}, from frame {frame}");
        }
    });
}

#[test]
fn each_legal_action_is_taken() {
    each_game(|game, name| {
        let mut tried = 0;
        for battle in moments(game) {
            for action in battle.actors().into_iter().take(8).flat_map(|actor| battle.legal_actions(actor)) {
                let mut events = Events::kept();
                let stepped = battle.clone().step(std::slice::from_ref(&action), &mut events);
                let refusal = events.take().into_iter().find(|event| event.is_refusal());
                assert_eq!((stepped, refusal), (Ok(()), None), "{name}, frame {}: {action:?}", battle.frame());
                tried += 1;
            }
        }
        assert!(tried > 0, "{name}");
    });
}

#[test]
fn an_order_that_makes_no_sense_changes_nothing() {
    each_game(|game, name| {
        for mut battle in moments(game) {
            let (hash, actor) = (battle.state_hash(), battle.actors().first().copied().unwrap_or(0));
            let sound = battle.clone().bot_actions().unwrap();
            let stranger = battle.legal_actions(actor).first().map(|legal| Action::new(u32::MAX, &legal.order));
            for nonsense in [Action::new(actor, "dance 99999999999999999999 -1")].into_iter().chain(stranger) {
                for actions in [vec![nonsense.clone()], [&sound[..], &[nonsense]].concat()] {
                    assert!(battle.step(&actions, &mut Events::default()).is_err(), "{name}: {actions:?}");
                    assert_eq!(battle.state_hash(), hash, "{name}: {actions:?}");
                }
            }
        }
    });
}

#[test]
fn the_seat_keys_and_kept_events_change_no_state() {
    use Input::*;
    let inputs = [Right, Down, Tab, Char('1'), Enter, Click([-1, 1 << 20]), Choose(99), Left, Up, BackTab, Delete];
    each_game(|game, name| {
        let (mut bots, mut person) =
            (start(&starter(game), Controller::Bots), start(&starter(game), Controller::Person));
        assert_eq!(person.state_hash(), bots.state_hash(), "{name}");
        for ((actions, hash), input) in rest_of(&mut *bots).into_iter().zip(inputs.into_iter().cycle()) {
            let before = person.state_hash();
            person.press(input);
            assert_eq!(person.state_hash(), before, "{name}: {input:?}");
            person.step(&actions, &mut Events::kept()).unwrap();
            assert_eq!(person.state_hash(), hash, "{name}, frame {}", person.frame());
        }
        assert_eq!(person.outcome(Until::End), bots.outcome(Until::End), "{name}");
    });
}

/// The first and last study, the first sampled one, and none of the slow ones between.
fn each_study(purpose: Purpose, check: impl Fn(&'static dyn GameType, &dyn sandtable_core::Experiment, usize)) {
    each_game(|game, _| {
        let experiment = usual_rules(game)
            .load()
            .unwrap()
            .experiment(&ExperimentOptions { purpose, ..ExperimentOptions::default() })
            .unwrap();
        let studies = experiment.studies();
        let sampled = studies.iter().position(|study| !study.exact).unwrap_or(0);
        for study in std::collections::BTreeSet::from([0, sampled, studies.len() - 1]) {
            check(game, &*experiment, study);
        }
    });
}

#[test]
fn a_tally_is_the_same_however_its_battles_are_split() {
    for purpose in [Purpose::Matchups, Purpose::Lab] {
        each_study(purpose, |game, experiment, index| {
            let study = &experiment.studies()[index];
            let end = (study.chunk_battles / 8).clamp(2, 75).min(study.battles);
            let tally = |battles| {
                let mut tally = Tally::new(study);
                experiment.play(index, 7, battles, &mut tally);
                tally
            };
            let mut parts = tally(end / 2..end);
            parts.merge(&tally(0..end / 2));
            assert_eq!((parts.battles, &parts), (end, &tally(0..end)), "{}: {}", game.name(), study.name);
        });
    }
}

#[test]
fn a_battle_of_a_study_loads_and_plays() {
    each_study(Purpose::Matchups, |game, experiment, index| {
        let study = &experiment.studies()[index];
        let file: Value = experiment.battle(index, 7, study.battles - 1);
        assert_eq!(file["game"], game.name());
        let outcome = play_out(&mut *start(&Document::new(game, file).unwrap(), Controller::Bots), Until::End).unwrap();
        assert!(outcome["end"].is_string(), "{}: {}", game.name(), study.name);
    });
}

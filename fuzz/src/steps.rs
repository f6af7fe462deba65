//! A game's starter, with some fields pushed to their extremes, played by bots, legal orders and mangled orders.

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use sandtable_core::document::{self, FieldType};
use sandtable_core::game::Until;
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Document, Events, Game, GameType};
use serde_json::{Value, json};

const STEPS_MAX: usize = 200;

pub(crate) fn play(game: &'static dyn GameType, bytes: &[u8]) {
    let mut input = Unstructured::new(bytes);
    let Ok(Some(mut battle)) = start(game, &mut input) else { return };
    for _ in 0..STEPS_MAX {
        if input.is_empty() || step(&mut *battle, &mut input).is_err() {
            break;
        }
    }
    let picture = battle.picture();
    for piece in picture.pieces.iter().take(3) {
        battle.inspect(piece.id);
    }
    assert!(battle.outcome(Until::End)["end"].is_string());
    assert!(!battle.text().contains('\u{1b}'));
}

fn start(game: &'static dyn GameType, input: &mut Unstructured<'_>) -> Result<Option<Box<dyn Game>>> {
    thread_local!(static STARTER: std::cell::OnceCell<(Document, Vec<document::Parameter>)> = const { std::cell::OnceCell::new() });
    STARTER.with(|starter| {
        let (document, parameters) = starter.get_or_init(|| {
            let document =
                Document::new(game, document::builtin(game.starter())).expect("the starter has the game's shape");
            let parameters = document.parameters().expect("the starter loads");
            (document, parameters)
        });
        let mut document = document.clone();
        for _ in 0..input.int_in_range(0..=8)? {
            let parameter = input.choose(parameters)?;
            // A value may be refused, here or by `load`.
            let _ = document.set(parameter, extreme(&parameter.field_type, input)?);
        }
        let seed = input.arbitrary::<u8>()?.into();
        Ok(document.load().and_then(|scenario| scenario.start(seed, Controller::Bots)).ok())
    })
}

fn extreme(field_type: &FieldType, input: &mut Unstructured<'_>) -> Result<Value> {
    let small = input.arbitrary::<i8>()?;
    Ok(match field_type.present() {
        FieldType::Flag => json!(small > 0),
        &FieldType::Whole { min, max } => json!(input.choose(&[min, min + 1, max - 1, max, small.into()])?.to_string()),
        &FieldType::Number { min, max } => {
            json!(input.choose(&[min, max, 1e-300, -1e-300, f64::from(small) / 64.0])?)
        }
        FieldType::Choice(words) => json!(input.choose(words)?),
        FieldType::Either(_) => json!(input.choose(&[0.0, 1e-300, -1.0, 1e12, 1e300, f64::from(small) / 8.0])?),
        _ => Value::Null,
    })
}

fn step(battle: &mut dyn Game, input: &mut Unstructured<'_>) -> Result<()> {
    let choice = input.int_in_range(0..=3)?;
    let mut actions = if choice < 2 { battle.bot_actions().unwrap_or_default() } else { Vec::new() };
    if choice > 0 {
        let actor = *input.choose(&battle.actors())?;
        let mut action = input.choose(&battle.legal_actions(actor))?.clone();
        if choice == 3 {
            action = mangled(&action, input)?;
        }
        actions.push(action);
    }
    let before = battle.state_hash();
    if battle.step(&actions, &mut Events::kept()).is_err() {
        assert_eq!(battle.state_hash(), before, "{actions:?} failed, and still changed the state");
    }
    Ok(())
}

fn mangled(action: &Action, input: &mut Unstructured<'_>) -> Result<Action> {
    let mut words: Vec<String> = action.order.split(' ').map(String::from).collect();
    let place = input.choose_index(words.len())?;
    words[place] = match input.int_in_range(0..=2)? {
        0 => input.arbitrary::<i16>()?.to_string(),
        1 => (*input.choose(&["2147483647", "-2147483648", "4294967295", "1e308", "NaN", "inf", "-0"])?).to_owned(),
        _ => input.arbitrary()?,
    };
    Ok(Action::new(if input.ratio(1, 8)? { input.arbitrary()? } else { action.actor }, words.join(" ")))
}

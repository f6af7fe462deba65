//! What a study or a battle declares unread must truly change nothing, or its warning would be false.

use sandtable::cli::GAMES;
use sandtable_core::diagnostic::Key;
use sandtable_core::experiment::{ExperimentOptions, Purpose};
use sandtable_core::game::{Until, play_out};
use sandtable_core::reads::Reads;
use sandtable_core::scenario::{Controller, find_game};
use sandtable_core::tally::Tally;
use sandtable_core::{Document, document};
use serde_json::{Value, json};

const SEED: u64 = 7;

/// A game, changes to its starter, and the kinds or the armies to study. Together they reach each condition of each
/// declaration.
const CASES: &[(&str, &str, &[&str], &[&str])] = &[
    ("arena", "", &["marine", "mine", "tank"], &[]),
    ("arena", "", &["wraith"], &["3 tank, 2 marine", "4 marine, 1 smart_mine"]),
    ("ants", "bot = 'simple'\nmax_turns = 9\nrules.escort = 'short'", &["fire", "wasp"], &[]),
    ("artillery", "rules = { gunner = 'ace', first = 1, people = 2 }", &["rookie", "sniper"], &[]),
    ("artillery", "tanks = []\nterrain = '''....\n#..#\n####'''\nrules.wind = 0.01", &["rookie", "ace"], &[]),
    ("dungeon", "keys = 'dd'\nrules = { stages = 2, width = 9, height = 9 }", &[], &[]),
    ("dungeon", "map = 'S.MH.ME'\nrules.monster_hp = 3", &[], &[]),
    ("roster", "rules.budget = 600", &["slinger", "lancer", "pikeguard"], &[]),
    ("roster", "rules.budget = 600", &["bombard"], &["3 lancer", "4 slinger, 2 pikeguard"]),
    ("rts", "", &["marine", "zergling", "vulture"], &[]),
    ("rts", "rules.mines = true", &["wraith"], &["2 vulture", "3 marine, 1 medic"]),
    ("rts", "units = []\ncontrollers = ['classic', 'improved']", &[], &["2 vulture, 1 marine", "3 zealot"]),
    ("rts", "units = []\ncontrollers = ['idle', 'classic']\nrules.duel_budget = 300", &[], &[]),
];

fn cases() -> impl Iterator<Item = (Document, ExperimentOptions)> {
    CASES.iter().map(|&(game, changes, kinds, armies)| {
        let game = find_game(GAMES, game).unwrap();
        let mut file = document::builtin(game.starter());
        document::kinds::merge(&mut file, &document::builtin(changes));
        let options = ExperimentOptions {
            kinds: kinds.iter().map(ToString::to_string).collect(),
            armies: armies.iter().map(|army| army.parse().unwrap()).collect(),
            ..ExperimentOptions::default()
        };
        (Document::new(game, file).unwrap(), options)
    })
}

/// The rules without the fields that are unread, and with other numbers and flags in all of them.
fn variants(document: &Document, reads: &Reads) -> [Document; 2] {
    let mut file = document.file();
    remove_unread(&mut file, &mut Vec::new(), reads);

    let mut changed = document.clone();
    let mut parameters = document.parameters().unwrap();
    // A flag or a price may bring a kind into the battles, which the warning itself allows for.
    let is_of_absent_kind =
        |path: &[Key], value: &Value| reads.absent_kind(path).is_some() && value.as_f64() > Some(0.0);
    parameters.retain(|it| {
        reads.unread_field(&it.path).is_some()
            || (is_of_absent_kind(&it.path, &it.value) && !is_liked(document, &it.path))
    });
    for group in parameters.chunk_by(|a, b| a.path[0] == "kinds".into() && a.path[..2] == b.path[..2.min(b.path.len())])
    {
        let mut tried = changed.clone();
        for parameter in group {
            // The first value that the field's range allows is kept.
            other_values(&parameter.value).into_iter().any(|value| tried.set(parameter, value).is_ok());
        }
        if tried.load().is_ok() {
            changed = tried;
        }
    }
    [Document::new(document.game(), file).unwrap(), changed]
}

/// Whether a change of this kind passes on to another.
fn is_liked(document: &Document, path: &[Key]) -> bool {
    let [_, Key::Name(kind), ..] = path else { return false };
    let mut own = document.body()["kinds"].as_object().into_iter().flatten();
    own.any(|(_, other)| other["like"] == *kind.as_str())
}

fn other_values(value: &Value) -> Vec<Value> {
    match (value, value.as_i64(), value.as_f64()) {
        (Value::Bool(flag), ..) => vec![json!(!flag)],
        (_, Some(whole), _) => vec![json!(whole * 2 + 1), json!(whole + 1), json!(whole - 1)],
        (_, _, Some(number)) => vec![json!(number * 2.0), json!(number / 2.0)],
        _ => Vec::new(),
    }
}

fn remove_unread(value: &mut Value, path: &mut Vec<Key>, reads: &Reads) {
    let Value::Object(fields) = value else { return };
    fields.retain(|name, value| {
        path.push(name.into());
        remove_unread(value, path, reads);
        let is_read = reads.unread_field(path).is_none();
        path.pop();
        is_read
    });
}

fn tally(document: &Document, options: &ExperimentOptions, name: &str, seed: u64) -> Tally {
    let experiment = document.load().unwrap().experiment(options).unwrap();
    let index = experiment.studies().iter().position(|study| study.name == name).expect(name);
    let study = &experiment.studies()[index];
    let mut tally = Tally::new(study);
    experiment.play(index, seed, 0..(study.chunk_battles / 50).clamp(2, 300).min(study.battles), &mut tally);
    tally
}

/// The options with each unread argument changed.
fn other_options(options: &ExperimentOptions, reads: &Reads, game: &str) -> ExperimentOptions {
    let mut other = options.clone();
    if reads.unread_argument("kinds").is_some() {
        other.kinds.clear();
    }
    // The arena refuses a number of units beside armies.
    if reads.unread_argument("units").is_some() && (game != "arena" || options.armies.is_empty()) {
        other.units = Some(3);
    }
    other
}

#[test]
fn what_a_study_does_not_read_leaves_its_tally_alone() {
    for (document, options) in cases() {
        let (game, options) = (document.game().name(), ExperimentOptions { purpose: Purpose::Lab, ..options });
        let experiment = document.load().unwrap().experiment(&options).unwrap();
        let mut seen = Vec::new();
        for (index, study) in experiment.studies().iter().enumerate() {
            // Studies that differ only in their kinds or their names share their declaration, so one stands for all.
            let reads = experiment.reads(index);
            let sort = (reads.clone().any_kinds(), study.metrics.first().map(|metric| metric.family.clone()));
            if seen.contains(&sort) {
                continue;
            }
            seen.push(sort);
            let expected = tally(&document, &options, &study.name, SEED);
            let (other, seed) = (other_options(&options, &reads, game), SEED + u64::from(study.exact));
            let variants = variants(&document, &reads);
            assert!(variants.iter().any(|it| it.file() != document.file()), "{game}: {} is not tried", study.name);
            for variant in variants {
                assert!(tally(&variant, &other, &study.name, seed) == expected, "{game}: {}: {variant:?}", study.name);
            }
        }
    }
}

#[test]
fn what_a_battle_does_not_read_leaves_its_outcome_alone() {
    let outcome = |document: &Document, seed| {
        let mut battle = document.load().unwrap().start(seed, Controller::Bots).ok()?;
        Some((play_out(&mut *battle, Until::End).unwrap(), battle.frame()))
    };
    for (document, _) in cases() {
        let reads = document.load().unwrap().reads(Controller::Bots);
        let seed = SEED + u64::from(reads.unread_argument("seed").is_some());
        for variant in variants(&document, &reads) {
            assert_eq!(outcome(&variant, seed), outcome(&document, SEED), "{variant:?}");
        }
    }
}

//! What the lab counts on in every game: the engine changes no answer, and a cache key covers all that decides a tally.

use sandtable::cli::GAMES;
use sandtable_core::document::{FieldType, Parameter};
use sandtable_core::experiment::{Engine, ExperimentOptions, Purpose, Study};
use sandtable_core::tally::Tally;
use sandtable_core::{Document, Experiment, GameType};
use serde_json::{Value, json};

use crate::conformance::{each_game, usual_rules};
use crate::support::Folder;

/// Small questions about one game.
struct Questions {
    /// The flags of every command.
    flags: &'static str,
    kinds: &'static [&'static str],
    field: &'static str,
    values: [&'static str; 2],
    /// A share that the field moves.
    metric: &'static str,
    /// An army and a budget for `counter`, if the game has armies.
    counter: Option<&'static str>,
    has_two_engines: bool,
}

fn questions(game: &str) -> Questions {
    let plain = |flags, kinds, field, values, metric| Questions {
        flags,
        kinds,
        field,
        values,
        metric,
        counter: None,
        has_two_engines: false,
    };
    match game {
        // These are more battles than the reference engine plays at a time, and fewer than the fast engine does.
        "arena" => Questions {
            counter: Some("--against '4 tank' --budget 12"),
            has_two_engines: true,
            ..plain(
                "--battles 600 --set width=6 --set height=4",
                &["marine", "tank"],
                "marine.hp",
                ["35", "70"],
                "survival.marine",
            )
        },
        "roster" => Questions {
            counter: Some("--against '2 lancer' --budget 300"),
            has_two_engines: true,
            ..plain(
                "--battles 4 --set budget=300",
                &["lancer", "slinger"],
                "slinger.hp",
                ["40", "200"],
                "duel.slinger.lancer",
            )
        },
        "rts" => Questions {
            counter: Some("--against zealot --budget 150"),
            ..plain("--battles 2", &["marine", "vulture"], "marine.hp", ["40", "200"], "duel.marine.vulture")
        },
        "ants" => plain("--battles 1", &["thrower", "bee"], "thrower.damage", ["1", "3"], "kills.simple.easy.dry"),
        "artillery" => plain("--battles 4", &[], "blast_radius", ["10", "200"], "hits.rookie"),
        "dungeon" => plain("--battles 2 --set stages=2", &[], "attack_chance", ["0.1", "0.9"], "clear.2"),
        _ => panic!("add some questions about {game}"),
    }
}

/// Takes the names of the engines out of an answer.
fn take_engines(json: &mut Value, engines: &mut Vec<Value>) {
    if let Value::Object(fields) = json {
        engines.extend(fields.remove("engine"));
        fields.values_mut().for_each(|value| take_engines(value, engines));
    }
}

#[test]
fn each_lab_command_gives_the_same_json_on_every_engine() {
    for game in GAMES.iter().map(|game| game.name()) {
        let Questions { flags, kinds, field, values: [low, high], metric, counter, has_two_engines } = questions(game);
        let kinds = if kinds.is_empty() { String::new() } else { format!("--kinds {}", kinds.join(",")) };
        let folder = Folder::new().with("expect.toml", format!("[[expect]]\nmetric = '{metric}'\nwithin = [0.4, 0.6]"));
        // Any setting meets the goal, so `tune` confirms its first one on a multiple of the pilot sample.
        let commands = [
            ("matchups", String::new()),
            ("sweep", format!("--vary {field}={low},{high} --metric {metric}")),
            ("sweep", format!("--all --metric {metric}")),
            ("compare", format!("--set {field}={high} --metric {metric}")),
            ("tune", format!("--vary {field}={low},{high} --goal {metric}=0..1")),
            ("test", "--expect expect.toml".into()),
        ];
        for (command, question) in commands.into_iter().chain(counter.map(|question| ("counter", question.into()))) {
            let line = format!("{command} {game} {question} {kinds} {flags} --json");
            let answer = |engine| {
                let ran = folder.run(&format!("{line} --engine {engine}"));
                assert!(ran.status <= 1, "{line} on {engine}: {}", ran.stderr);
                let (mut json, mut engines) = (serde_json::from_str::<Value>(&ran.stdout).unwrap(), Vec::new());
                take_engines(&mut json, &mut engines);
                assert!(json.to_string().contains("\"low\":"), "{line} measured nothing");
                ((ran.status, json), engines)
            };
            let (fastest, reference) = (answer(if has_two_engines { "fast" } else { "auto" }), answer("reference"));
            assert!(fastest.0 == reference.0, "{line} depends on the engine");
            if command == "matchups" {
                assert_eq!(fastest.1 != reference.1, has_two_engines, "{game} names {:?}", reference.1);
            }
        }
    }
}

fn experiment(document: &Document, options: &ExperimentOptions) -> Option<Box<dyn Experiment>> {
    document.load().ok()?.experiment(options).ok()
}

/// A search takes its sample sizes from the studies, so this holds for sizes that are too large to play here.
#[test]
fn the_engine_changes_nothing_of_a_study_but_its_chunks() {
    each_game(|game, name| {
        for purpose in [Purpose::Matchups, Purpose::Lab] {
            let studies = |engine| {
                let options = ExperimentOptions { purpose, engine, ..ExperimentOptions::default() };
                let studies = experiment(&usual_rules(game), &options)?.studies().to_vec();
                Some(Vec::from_iter(studies.into_iter().map(|study| Study { chunk_battles: 0, ..study })))
            };
            let reference = studies(Engine::Reference).unwrap();
            assert!(studies(Engine::Auto).unwrap() == reference, "{name}");
            assert!(studies(Engine::Fast).is_none_or(|fast| fast == reference), "{name}");
        }
    });
}

/// The other games have no keys of their own, so the lab hashes their whole rules.
const WITH_KEYS: [&str; 4] = ["ants", "arena", "roster", "rts"];

type Edit = (Parameter, Value);
type CacheKey = fn(&dyn Experiment, usize) -> Option<u64>;

/// Another value for a field, far from its own.
fn changed(parameter: &Parameter) -> Option<Value> {
    let far = |min: f64, max: f64| {
        let value = parameter.value.as_f64().unwrap_or(0.0);
        if value == 0.0 || value * 2.0 <= max && value * 2.0 >= min {
            (value * 2.0).max(2.0).min(max)
        } else {
            value / 2.0
        }
    };
    match parameter.field_type.present() {
        FieldType::Flag => Some(json!(parameter.value != true)),
        FieldType::Whole { min, max } => Some(json!(far(*min as f64, *max as f64) as i64)),
        FieldType::Number { min, max } => Some(json!(far(*min, *max))),
        FieldType::Choice(words) => words.iter().find(|&word| parameter.value != *word).map(|word| json!(word)),
        _ => parameter.value.is_number().then(|| json!(far(f64::MIN, f64::MAX))),
    }
}

/// Holds one game's studies against changes of all its fields.
struct KeyCheck {
    document: Document,
    options: ExperimentOptions,
    key: CacheKey,
}

impl KeyCheck {
    fn new(game: &'static dyn GameType, purpose: Purpose, key: CacheKey) -> Self {
        let kinds = questions(game.name()).kinds.iter().map(|&kind| kind.to_owned()).collect();
        Self { document: usual_rules(game), options: ExperimentOptions { purpose, kinds, ..Default::default() }, key }
    }

    fn with(&self, edits: &[&Edit]) -> Option<Box<dyn Experiment>> {
        let mut document = self.document.clone();
        edits.iter().try_for_each(|(parameter, value)| document.set(parameter, value.clone())).ok()?;
        experiment(&document, &self.options)
    }

    fn key_of(&self, experiment: &dyn Experiment, study: &Study) -> Option<(usize, u64)> {
        let index = experiment.studies().iter().position(|other| other.name == study.name)?;
        Some((index, (self.key)(experiment, index)?))
    }

    /// The first field that changes a study's tally but not its key. If there is none, how many changes kept a key.
    fn run(&self) -> Result<usize, String> {
        let base = self.with(&[]).unwrap();
        let keyed =
            Vec::from_iter(base.studies().iter().filter_map(|study| Some((study, self.key_of(&*base, study)?))));
        let fields = if keyed.is_empty() { Vec::new() } else { self.document.parameters().unwrap() };
        let edits: Vec<Edit> = fields.into_iter().filter_map(|field| changed(&field).map(|new| (field, new))).collect();
        let mut keeping = vec![Vec::new(); keyed.len()];
        for (edit, edited) in edits.iter().filter_map(|edit| Some((edit, self.with(&[edit])?))) {
            for ((study, (_, key)), kept) in keyed.iter().zip(&mut keeping) {
                kept.extend(self.key_of(&*edited, study).filter(|(_, new)| new == key).map(|_| edit));
            }
        }
        for ((study, (index, key)), kept) in keyed.iter().zip(&keeping) {
            self.check(study, *key, &tally(&*base, *index), kept)?;
        }
        Ok(keeping.iter().map(Vec::len).sum())
    }

    /// Makes all the edits at once, since play is slow. If that fails, each half is checked alone.
    fn check(&self, study: &Study, key: u64, expected: &Tally, edits: &[&Edit]) -> Result<(), String> {
        let edited = self.with(edits);
        let place = edited.as_deref().and_then(|edited| Some((edited, self.key_of(edited, study)?)));
        let is_equal = place.filter(|(_, (_, new))| *new == key).map(|(it, (index, _))| tally(it, index) == *expected);
        if is_equal == Some(true) {
            return Ok(());
        }
        if edits.len() > 1 {
            edits.chunks(edits.len().div_ceil(2)).try_for_each(|half| self.check(study, key, expected, half))?;
        }
        let fields = Vec::from_iter(edits.iter().map(|(parameter, value)| format!("{}={value}", parameter.name)));
        is_equal.map_or(Ok(()), |_| Err(format!("`{}` keeps its key with {}", study.name, fields.join(" "))))
    }
}

fn tally(experiment: &dyn Experiment, index: usize) -> Tally {
    let study = &experiment.studies()[index];
    let mut tally = Tally::new(study);
    experiment.play(index, 7, 0..(study.pilot_battles / 8).clamp(2, 100).min(study.battles), &mut tally);
    tally
}

#[test]
fn equal_cache_keys_give_equal_tallies() {
    let mut with_keys = Vec::new();
    for &game in GAMES {
        let kept = [Purpose::Matchups, Purpose::Lab].map(|purpose| {
            let check = KeyCheck::new(game, purpose, |experiment, study| experiment.cache_key(study));
            check.run().unwrap_or_else(|fault| panic!("{}: {fault}", game.name()))
        });
        with_keys.extend(kept.iter().all(|&kept| kept >= 20).then_some(game.name()));
    }
    with_keys.sort_unstable();
    assert_eq!(with_keys, WITH_KEYS);
}

#[test]
fn a_key_that_leaves_out_a_field_is_caught() {
    for &game in GAMES.iter().filter(|game| WITH_KEYS.contains(&game.name())) {
        let fault = KeyCheck::new(game, Purpose::Lab, |experiment, study| experiment.cache_key(study).map(|_| 0)).run();
        assert!(fault.is_err_and(|fault| fault.contains("keeps its key with")), "{}", game.name());
    }
}

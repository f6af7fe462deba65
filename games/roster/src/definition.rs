//! This game as the rest of sandtable sees it.

use sandtable_core::experiment::Engine;
use sandtable_core::game::{Until, play_out};
use sandtable_core::scenario::{Example, Scenario as _, Warn};
use sandtable_core::{Definition, Diagnostic, Document, GameType, Schema, names, path, sheet};
use serde_json::{Map, Value};

use crate::bench::Benchmark;
use crate::file::File;
use crate::session::Session;
use crate::{Scenario, Search, guess};

pub static GAME: &dyn GameType = &DEFINITION;

static DEFINITION: Definition = Definition::new::<File>(
    "roster",
    "Your own units, from a spreadsheet, under your own formulas",
    STRATEGY,
    |body| Ok(Box::new(Scenario::load(body)?)),
)
.with_examples(&EXAMPLES)
.without_builtin_rules()
.with_coerce(coerce)
.with_outcomes(outcomes)
.with_benchmark(&Benchmark);

const STRATEGY: &str = include_str!("../examples/strategy.toml");

static EXAMPLES: [Example; 4] = [
    Example {
        name: "strategy",
        about: "a real-time strategy, with classes, bonuses, splash and flyers",
        text: STRATEGY,
    },
    Example {
        name: "autobattler",
        about: "an auto-battler, with a healer, poison, shields and an assassin",
        text: include_str!("../examples/autobattler.toml"),
    },
    Example {
        name: "tabletop",
        about: "a tabletop dice game, with no field",
        text: include_str!("../examples/tabletop.toml"),
    },
    Example {
        name: "chart",
        about: "a turn-based game with a damage chart",
        text: include_str!("../examples/chart.toml"),
    },
];

/// Checks a file's shape, and guesses a model if it has none. The guess is kept in the document, so that a later change
/// of a value cannot change the guess.
fn coerce(schema: &Schema, mut file: Value) -> Result<Value, Diagnostic> {
    let spellings = Spellings::take(&mut file)?;
    let mut file = schema.field_type().coerce(file)?;
    for (name, label) in spellings.kinds {
        let known = &mut file["labels"][name];
        if known.is_null() {
            *known = label.into();
        }
    }
    let is_absent = |key: &str| file.get(key).is_none();
    if is_absent("unit") && is_absent("weapons") && is_absent("sheet") && !is_absent("kinds") {
        guess::add_model(&mut file, &spellings.headings)?;
    }
    Ok(file)
}

fn outcomes(battles: &[Document], until: Until, engine: Engine, warn: Warn) -> Vec<Result<Value, Diagnostic>> {
    // The lines of a batch often differ only in their seeds, and a load costs more than a battle.
    let mut last: Option<(&Value, Scenario)> = None;
    let mut outcomes = Vec::with_capacity(battles.len());
    for (index, document) in battles.iter().enumerate() {
        let known = last.take().filter(|(body, _)| *body == document.body());
        let load = || Scenario::load(document.body()).inspect(|scenario| warn(index, scenario.warnings()));
        let scenario = known.map_or_else(load, |(_, scenario)| Ok(scenario));
        outcomes.push(scenario.and_then(|scenario| {
            let (_, scenario) = last.insert((document.body(), scenario));
            play_out(&mut Session::new(scenario, document.seed(), Search::of(engine), false)?, until)
        }));
    }
    outcomes
}

/// How a file spelled its kinds and headings, before each was normalised.
#[derive(Default)]
struct Spellings {
    /// The name and the label of each kind for which they differ.
    kinds: Vec<(String, String)>,
    /// Each stat's heading.
    headings: guess::Headings,
}

impl Spellings {
    /// Notes the spellings, and replaces each heading in the file with its stat's name.
    fn take(file: &mut Value) -> Result<Self, Diagnostic> {
        let mut spellings = Self::default();
        let mut fields = file.as_object_mut().into_iter().flatten();
        let kinds = fields.find(|(key, _)| names::same(key, "kinds")).and_then(|(_, kinds)| kinds.as_object_mut());
        for (label, stats) in kinds.into_iter().flatten() {
            let (name, trimmed) = (names::fold(label), label.trim());
            spellings.kinds.extend((name != trimmed).then(|| (name, trimmed.to_owned())));
            let Value::Object(stats) = stats else { continue };
            let mut renamed = Map::with_capacity(stats.len());
            for (heading, value) in std::mem::take(stats) {
                let stat = sheet::stat_name(&heading);
                if renamed.insert(stat.clone(), value).is_some() {
                    let diagnostic = Diagnostic::new(format!("the stat `{}` is given twice", names::clipped(&stat)));
                    let advice = "keep one: letter case and a part in brackets do not tell stats apart";
                    return Err(diagnostic.advise(advice).at(path!["kinds", label.as_str(), &heading]));
                }
                spellings.headings.entry(stat).or_insert(heading);
            }
            *stats = renamed;
        }
        Ok(spellings)
    }
}

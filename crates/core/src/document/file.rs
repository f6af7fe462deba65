//! A file's contents, which fit the game's schema and can still be changed, by the user or by the lab.

use std::fmt;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::FieldType;
use super::parameters::{self, Parameter};
use crate::army::Lists;
use crate::diagnostic::Key;
use crate::experiment::ExperimentOptions;
use crate::{Diagnostic, GameType, Scenario, limits, names, path};

/// The fields that every game's files have.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Header {
    game: String,
    /// The version of the file format; 1 if absent.
    #[schemars(range(min = 1))]
    format: Option<u32>,
    /// Decides everything that is left to chance.
    seed: Option<u64>,
    /// What `sandtable test` checks.
    expect: Vec<Expectation>,
}

/// A band that a metric must stay in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Expectation {
    /// What the report calls it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The fight that it is about, such as `["20 pikeman", "9 knight"]`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub armies: Vec<String>,
    /// A metric, such as `survival.marine`.
    pub metric: String,
    /// The lowest and the highest value that pass. A percentage is text, such as "45%".
    pub within: [f64; 2],
}

impl Expectation {
    /// The battles that it is measured in, if it has its own armies. They replace whatever `usual` says of who fights.
    pub fn options(
        &self,
        document: &Document,
        usual: &ExperimentOptions,
    ) -> Result<Option<ExperimentOptions>, Diagnostic> {
        match self.armies.len() {
            0 => Ok(None),
            1 => {
                Err(Diagnostic::new("one army has nobody to fight")
                    .advise(r#"write two, as in ["2 tank", "5 marine"]"#))
            }
            _ => {
                let lists = document.lists();
                let armies = self.armies.iter().map(|army| lists.army(army)).collect::<Result<_, _>>()?;
                Ok(Some(ExperimentOptions { armies, kinds: Vec::new(), units: None, ..usual.clone() }))
            }
        }
    }
}

/// A game outside this program, whose fields are known only once it has been asked. For a document that has one, it
/// takes the place of the game's schema and of [`GameType::load`].
pub trait Outside: Send + Sync {
    /// The fields of a document's body.
    fn field_type(&self) -> &FieldType;

    fn load(self: Arc<Self>, body: &Value) -> Result<Box<dyn Scenario>, Diagnostic>;
}

#[derive(Clone)]
pub struct Document {
    game: &'static dyn GameType,
    outside: Option<Arc<dyn Outside>>,
    header: Header,
    body: Value,
}

impl Document {
    /// Checks the keys, types and ranges of a parsed file.
    pub fn new(game: &'static dyn GameType, file: Value) -> Result<Self, Diagnostic> {
        refuse_newer_format(&file)?;
        let mut body = game.coerce(with_bands_as_fractions(file))?;
        let header = super::typed(&body)?;
        if let Value::Object(fields) = &mut body {
            fields.retain(|key, _| !matches!(key.as_str(), "game" | "format" | "seed" | "expect"));
        }
        Ok(Self { game, outside: None, header, body })
    }

    /// The game's built-in rules, with nothing placed.
    pub fn builtin(game: &'static dyn GameType) -> Self {
        Self { game, outside: None, header: Header::default(), body: Value::Object(Map::new()) }
    }

    #[must_use]
    pub fn played_by(self, outside: Arc<dyn Outside>) -> Self {
        Self { outside: Some(outside), ..self }
    }

    pub fn game(&self) -> &'static dyn GameType {
        self.game
    }

    pub fn seed(&self) -> u64 {
        self.header.seed.unwrap_or(0)
    }

    pub fn set_seed(&mut self, seed: u64) {
        self.header.seed = Some(seed);
    }

    pub fn expectations(&self) -> &[Expectation] {
        &self.header.expect
    }

    pub fn set_expectations(&mut self, expectations: Vec<Expectation>) {
        self.header.expect = expectations;
    }

    /// The expectations of a parsed file, which need hold nothing of the game itself.
    pub fn expectations_of(game: &dyn GameType, file: Value) -> Result<Vec<Expectation>, Diagnostic> {
        refuse_newer_format(&file)?;
        super::typed(&game.schema().field_type().coerce(with_bands_as_fractions(file))?)
            .map(|header: Header| header.expect)
    }

    /// The game's own fields, as far as the file gives them.
    pub fn body(&self) -> &Value {
        &self.body
    }

    pub fn load(&self) -> Result<Box<dyn Scenario>, Diagnostic> {
        match &self.outside {
            Some(outside) => Arc::clone(outside).load(&self.body),
            None => self.game.load(&self.body),
        }
    }

    /// The name of every kind, the built-in ones included. There are none if the rules do not load.
    pub fn kind_names(&self) -> Vec<String> {
        let resolved = self.load().map(|scenario| scenario.document()).unwrap_or_default();
        resolved["kinds"].as_object().into_iter().flat_map(Map::keys).cloned().collect()
    }

    /// The reader of lists that name these kinds.
    pub fn lists(&self) -> Lists {
        let has_comma = self.body["kinds"].as_object().is_some_and(|own| own.keys().any(|name| name.contains(',')));
        Lists::new(if has_comma { self.kind_names() } else { Vec::new() })
    }

    /// The whole file, as far as it was given.
    pub fn file(&self) -> Value {
        let mut file = json!({"game": self.game.name()});
        if let Some(seed) = self.header.seed {
            file["seed"] = seed.into();
        }
        super::kinds::merge(&mut file, &self.body);
        if !self.header.expect.is_empty() {
            file["expect"] = json!(self.header.expect);
        }
        file
    }

    /// The whole file with every default written out, as a replay stores it.
    pub fn resolved(&self) -> Result<Value, Diagnostic> {
        let mut file = json!({"game": self.game.name(), "format": limits::FORMAT, "seed": self.seed()});
        super::kinds::merge(&mut file, &self.load()?.document());
        Ok(file)
    }

    /// Every field that can be set by name, with its value.
    pub fn parameters(&self) -> Result<Vec<Parameter>, Diagnostic> {
        let field_type = self.outside.as_ref().map_or(self.game.schema().field_type(), |outside| outside.field_type());
        Ok(parameters::list(field_type, &self.load()?.document()))
    }

    /// The field called `name`, such as `marine.hp` or `gravity`.
    pub fn parameter(&self, name: &str) -> Result<Parameter, Diagnostic> {
        Parameter::find(&self.parameters()?, name)
    }

    /// Changes one field, as if the file said so: kinds that are `like` a changed one follow it.
    pub fn set(&mut self, parameter: &Parameter, value: Value) -> Result<(), Diagnostic> {
        let value = parameter.field_type.coerce(value).map_err(|diagnostic| diagnostic.at(parameter.path.clone()))?;
        let mut place = &mut self.body;
        for key in &parameter.path {
            if let Key::Name(name) = key {
                if !place.is_object() {
                    *place = Value::Object(Map::new());
                }
                place = &mut place[name];
            }
        }
        *place = value;
        Ok(())
    }
}

impl fmt::Debug for Document {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Document({})", self.file())
    }
}

/// An end of an expectation's band may be a percentage, as in `within = ["45%", "55%"]`.
fn with_bands_as_fractions(mut file: Value) -> Value {
    let tables = file.get_mut("expect").and_then(Value::as_array_mut).into_iter().flatten();
    for end in tables.filter_map(|table| table.get_mut("within")?.as_array_mut()).flatten() {
        let percent = end.as_str().and_then(|text| text.trim().strip_suffix('%'));
        if let Some(fraction) = percent.and_then(|percent| format!("{}e-2", percent.trim()).parse::<f64>().ok()) {
            *end = fraction.into();
        }
    }
    file
}

/// This comes first, since a newer file may have keys that would be called unknown.
fn refuse_newer_format(file: &Value) -> Result<(), Diagnostic> {
    let entry = file.as_object().into_iter().flatten().find(|(key, _)| names::same(key, "format"));
    let format = entry.and_then(|(_, value)| value.as_f64().or_else(|| value.as_str()?.trim().parse().ok()));
    match format {
        Some(format) if format > limits::FORMAT as f64 => {
            let cause = format!("format {format} is newer than this sandtable, which reads format {}", limits::FORMAT);
            Err(Diagnostic::new(cause).advise("upgrade sandtable").at(path!["format"]))
        }
        _ => Ok(()),
    }
}

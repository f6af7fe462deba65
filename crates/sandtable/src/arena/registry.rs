//! The rules and kinds that simulations are made from.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use sandtable_arena::{GAME, Scenario};
use sandtable_core::{Diagnostic, Document, limits, names};
use serde_json::json;

use super::behaviour::Adapter;
use super::{Behaviour, Error};
use sandtable_formats as formats;

/// The built-in rules and kinds, with your changes. Nothing is checked until [`Self::validate`] or
/// [`Simulation::new`](super::Simulation::new), so kinds can be registered in any order.
///
/// `text.parse()` reads a scenario in TOML or JSON, or a sheet of kinds. A scenario's units are placed in each new
/// simulation.
#[derive(Clone, Debug)]
pub struct Registry {
    document: Document,
    kinds: Vec<Kind>,
    parameters: Vec<(String, String)>,
}

/// A new kind of unit, or changes to the kind of that name.
#[derive(Clone)]
pub struct Kind {
    name: String,
    fields: Vec<(String, String)>,
    behaviour: Option<Arc<Adapter>>,
}

impl Kind {
    /// A new kind needs `hp`, or a kind to be [`like`](Self::like).
    pub fn new(name: &str) -> Self {
        Self { name: names::fold(name), fields: Vec::new(), behaviour: None }
    }

    /// Starts as a copy of another kind, with its behaviour.
    #[must_use]
    pub fn like(self, kind: &str) -> Self {
        self.set("like", kind)
    }

    /// Sets a number or a trait, by the name that it has in a scenario file: `set("hp", 40).set("flies", true)`.
    #[must_use]
    pub fn set(mut self, field: &str, value: impl ToString) -> Self {
        self.fields.push((names::fold(field), value.to_string()));
        self
    }

    /// Lets your own code steer its units.
    #[must_use]
    pub fn behaviour(self, behaviour: impl Behaviour + 'static) -> Self {
        Self { behaviour: Some(Arc::new(Adapter(Box::new(behaviour)))), ..self }
    }
}

impl fmt::Debug for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Kind").field("name", &self.name).field("fields", &self.fields).finish_non_exhaustive()
    }
}

impl Registry {
    /// The built-in rules and the seven built-in kinds.
    pub fn new() -> Self {
        Self { document: Document::builtin(GAME), kinds: Vec::new(), parameters: Vec::new() }
    }

    /// Adds a kind, or changes a built-in one.
    #[must_use]
    pub fn register(mut self, kind: Kind) -> Self {
        self.kinds.push(kind);
        self
    }

    /// Sets a rule or a field of a kind, as a file would: `set("width", 32).set("marine.hp", 40)`.
    #[must_use]
    pub fn set(mut self, field: &str, value: impl ToString) -> Self {
        self.parameters.push((field.to_owned(), value.to_string()));
        self
    }

    /// Returns a warning for each thing that is allowed but probably not meant.
    ///
    /// # Errors
    /// For an unknown name, a value out of range, a bad zone, a cycle of `like`, or a kind registered twice.
    pub fn validate(&self) -> Result<Vec<String>, Error> {
        Ok(self.load().map_err(Error::new)?.rules.warnings().iter().map(Diagnostic::to_string).collect())
    }

    pub(super) fn load(&self) -> Result<Scenario, Diagnostic> {
        let (mut file, mut registered) = (self.document.file(), BTreeMap::new());
        for Kind { name, fields, behaviour } in &self.kinds {
            if registered.insert(name.clone(), behaviour).is_some() {
                return Err(Diagnostic::new(format!("the kind `{}` is registered twice", names::clipped(name))));
            }
            let entry = &mut file["kinds"][name];
            if entry.is_null() {
                *entry = json!({});
            }
            fields.iter().for_each(|(field, value)| entry[field] = value.as_str().into());
        }
        let mut document = Document::new(GAME, file)?;
        for (field, value) in &self.parameters {
            document.set(&document.parameter(field)?, value.as_str().into())?;
        }
        let mut arena = Scenario::load(document.body())?;
        // Loading has shown that `like` goes round in no cycle.
        let parent = |name: &String| document.body()["kinds"][name]["like"].as_str().map(names::fold);
        for kind in &mut Arc::make_mut(&mut arena.rules).kinds {
            let mut line = std::iter::successors(Some(kind.name.clone()), parent);
            kind.behaviour = line.find_map(|name| registered.get(&name).copied()?.clone()).map(|own| own as _);
        }
        Ok(arena)
    }
}

impl Default for Registry {
    fn default() -> Self {
        Self::new()
    }
}

impl FromStr for Registry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        if text.len() > limits::SCENARIO_BYTES {
            return Err(Error::new(formats::size::too_long("scenario", limits::SCENARIO_BYTES)));
        }
        let at_line = |line: usize, diagnostic: &Diagnostic| Error::new(format_args!("line {line}: {diagnostic}"));
        let flawed = |syntax_error: formats::SyntaxError| at_line(syntax_error.location.line, &syntax_error.diagnostic);
        let text = formats::text::decode(text.as_bytes(), None).map_err(flawed)?.text;
        let (file, format) = formats::parse(&text, "", GAME).map_err(flawed)?;
        let document = Document::new(GAME, file).map_err(|diagnostic| {
            match &format.locate(&text, std::slice::from_ref(&diagnostic))[..] {
                [Some(location)] => at_line(location.line, &diagnostic),
                _ => Error::new(diagnostic),
            }
        })?;
        Ok(Self { document, ..Self::new() })
    }
}

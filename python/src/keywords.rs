//! A call's arguments, as the library's own types.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyList};
use sandtable::tasks::{BattleChoice, Destinations, GAMES, Input, Reading, values};
use sandtable::{Battles, Engine};
use sandtable_core::names::{clipped, printable};
use sandtable_simulator::{Program, Transport};

use crate::function::Function;
use crate::{InputError, refused};

/// A `sandtable_sim._keywords.Keywords`. Each value is `True`, a number, a string, or a list of those.
#[derive(FromPyObject)]
pub(crate) struct Keywords<'py> {
    values: Bound<'py, PyDict>,
    /// The call as it was written, for the foot of a page.
    pub(crate) call: String,
    /// The simulator, if that is a function.
    function: Option<Bound<'py, PyAny>>,
}

/// A `sandtable_sim._sources.NativeSource`.
#[derive(FromPyObject)]
pub(crate) enum Source<'py> {
    Json(Bound<'py, PyBytes>),
    Path(PathBuf),
    Frame(Option<Bound<'py, PyBytes>>, Bound<'py, PyBytes>),
}

/// What messages call a DataFrame. The extension says how to read it.
const FRAME: &str = "DataFrame.csv";

impl Source<'_> {
    /// Messages call a dict by this name.
    pub(crate) fn named(self, name: &str) -> Input {
        match self {
            Self::Json(json) => Input::Bytes { name: name.to_owned(), bytes: json.as_bytes().to_vec() },
            Self::Path(path) => Input::FileOrGame(path),
            Self::Frame(None, csv) => Input::Bytes { name: FRAME.to_owned(), bytes: csv.as_bytes().to_vec() },
            Self::Frame(Some(model), csv) => Input::WithSheet {
                model: Box::new(Self::Json(model).named(name)),
                sheet: (FRAME.to_owned(), csv.as_bytes().to_vec()),
            },
        }
    }
}

impl From<Source<'_>> for Input {
    fn from(source: Source<'_>) -> Self {
        source.named("scenario")
    }
}

impl<'py> Keywords<'py> {
    pub(crate) fn py(&self) -> Python<'py> {
        self.values.py()
    }

    fn items(&self, name: &str) -> PyResult<Vec<Bound<'py, PyAny>>> {
        match self.values.get_item(name)? {
            None => Ok(Vec::new()),
            Some(value) if value.is_instance_of::<PyBool>() => Err(invalid(name, "True", "give it a value")),
            Some(value) if value.is_instance_of::<PyList>() => value.extract(),
            Some(value) => Ok(vec![value]),
        }
    }

    fn only<T>(name: &str, mut items: Vec<T>) -> PyResult<Option<T>> {
        match items.len() {
            0 | 1 => Ok(items.pop()),
            count => Err(InputError::new_err(format!("`{name}` takes one value, and has {count}"))),
        }
    }

    pub(crate) fn flag(&self, name: &str) -> PyResult<bool> {
        match self.values.get_item(name)? {
            Some(value) if !value.is_instance_of::<PyBool>() => {
                Err(invalid(name, &text(&value)?, "write True or False"))
            }
            value => Ok(value.is_some()),
        }
    }

    pub(crate) fn texts(&self, name: &str) -> PyResult<Vec<String>> {
        self.items(name)?.iter().map(text).collect()
    }

    /// Names, which may also be given as one string with commas.
    pub(crate) fn names(&self, name: &str) -> PyResult<Vec<String>> {
        Ok(self.texts(name)?.iter().flat_map(|text| text.split(',')).map(String::from).collect())
    }

    pub(crate) fn text(&self, name: &str) -> PyResult<Option<String>> {
        Self::only(name, self.texts(name)?)
    }

    pub(crate) fn path(&self, name: &str) -> PyResult<Option<PathBuf>> {
        let path = |value: Bound<'_, PyAny>| value.extract().or_else(|_| text(&value).map(PathBuf::from));
        Self::only(name, self.items(name)?)?.map(path).transpose()
    }

    /// One value, read by the rules that hold for what people type, so that `1e6` and `"1,000,000"` are both counts.
    pub(crate) fn value<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T, String>) -> PyResult<Option<T>> {
        self.text(name)?.map(|text| parsed(name, &text, &parse)).transpose()
    }

    pub(crate) fn number(&self, name: &str) -> PyResult<Option<f64>> {
        self.value(name, |text| text.parse().map_err(|_| "write a number".to_owned()))
    }

    pub(crate) fn engine(&self) -> PyResult<Engine> {
        Ok(self.value("engine", |text| values::choice(text, &values::ENGINES))?.unwrap_or_default())
    }

    pub(crate) fn reading(&self) -> PyResult<Reading> {
        let (game, encoding, set) = (self.text("game")?, self.text("encoding")?, self.texts("set")?);
        let model_hint =
            |sheet: &str| format!("`new(\"roster\", from_={sheet:?})` gives this model as a file to edit.");
        Ok(Reading { games: GAMES, game, encoding, set, model_hint, simulator: None })
    }

    pub(crate) fn simulator(&self) -> PyResult<Option<Arc<dyn Transport>>> {
        match (self.text("simulator")?, self.value("timeout", values::seconds)?) {
            (Some(command), timeout) => {
                Ok(Some(Arc::new(Program::new(&command, timeout.unwrap_or(Program::USUAL_TIMEOUT)).map_err(refused)?)))
            }
            (None, Some(_)) => Err(InputError::new_err("`timeout` needs a `simulator` that is a command")),
            (None, None) => {
                self.function.as_ref().map(|function| Ok(Arc::new(Function::new(function)?) as _)).transpose()
            }
        }
    }

    pub(crate) fn battles(&self) -> PyResult<Battles> {
        let mut battles = Battles::new().kinds(self.names("kinds")?);
        for army in self.texts("army")? {
            battles = battles.army(army);
        }
        if let Some(count) = self.value("battles", values::count)? {
            battles = battles.count(count);
        }
        if let Some(units) = self.value("units", values::count)? {
            battles = battles.units(units);
        }
        if let Some(seed) = self.value("seed", values::whole_number)? {
            battles = battles.seed(seed);
        }
        if let Some(width) = self.value("precision", values::precision)? {
            battles = battles.precision(width);
        }
        Ok(battles)
    }

    pub(crate) fn battle_choice(&self, source: Option<Source<'_>>) -> PyResult<BattleChoice> {
        let (battle, study) = (self.value("battle", values::whole_number)?, self.text("study")?);
        Ok(BattleChoice { input: source.map(Input::from), battles: self.battles()?, battle, study })
    }

    pub(crate) fn destinations(&self) -> PyResult<Destinations> {
        Ok(Destinations { json: self.flag("json")?, csv: self.path("csv")?, html: self.path("html")? })
    }
}

/// A float is written in plain digits, so that `1e6` can be a count.
fn text(value: &Bound<'_, PyAny>) -> PyResult<String> {
    match value.cast::<PyFloat>() {
        Ok(number) => Ok(number.value().to_string()),
        Err(_) => Ok(value.str()?.to_string_lossy().into_owned()),
    }
}

pub(crate) fn parsed<T>(name: &str, text: &str, parse: impl Fn(&str) -> Result<T, String>) -> PyResult<T> {
    parse(text).map_err(|advice| invalid(name, text, &advice))
}

pub(crate) fn required<T>(name: &str, value: Option<T>) -> PyResult<T> {
    value.ok_or_else(|| InputError::new_err(format!("the argument `{name}` is required")))
}

fn invalid(name: &str, value: &str, advice: &str) -> PyErr {
    InputError::new_err(format!("invalid value '{}' for `{name}`: {advice}", printable(&clipped(value))))
}

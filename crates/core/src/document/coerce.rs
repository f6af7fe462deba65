//! Checks a value against its form, and brings it to the one spelling that the game's types read.

use serde_json::{Map, Number, Value};

use super::{Field, FieldType};
use crate::diagnostic::Key;
use crate::{Diagnostic, names, path};

/// Text that spells a list is a cell or a flag. Megabytes of it would take a gigabyte once split.
const LIST_AS_TEXT_BYTES: usize = 1 << 16;

impl FieldType {
    /// Text is read as the number, flag or list that it spells, since sheets and flags have nothing but text.
    pub fn coerce(&self, value: Value) -> Result<Value, Diagnostic> {
        let misfit = |value: &Value| {
            Diagnostic::new(format!("{} is not allowed here", quote(value)))
                .advise(format!("write {}", self.describe()))
        };
        match (self, value) {
            (Self::Anything, value) | (Self::Optional(_), value @ Value::Null) => Ok(value),
            (Self::Optional(field_type), value) => field_type.coerce(value),
            (Self::Flag, value) => flag(&value).map(Value::Bool).ok_or_else(|| misfit(&value)),
            (Self::Whole { min, max }, value) => match whole(&value) {
                Some(number) if number > *max => Err(over_limit(&value, max, self)),
                Some(number) if number >= *min => Ok(Number::from_i128(number).map_or(Value::Null, Value::Number)),
                _ => Err(misfit(&value)),
            },
            (Self::Number { min, max }, value) => match number(&value) {
                Some(number) if (*min..=*max).contains(&number) => Ok(number.into()),
                _ => Err(misfit(&value)),
            },
            (Self::Text, text @ Value::String(_)) => Ok(text),
            (Self::Text, Value::Number(number)) => Ok(number.to_string().into()),
            (Self::Choice(words), Value::String(word)) => {
                Ok(words[names::find("value", &word, words.iter().map(String::as_str))?].clone().into())
            }
            (Self::List { .. } | Self::Tuple(_), Value::String(text)) if text.len() <= LIST_AS_TEXT_BYTES => {
                self.coerce(split(&text))
            }
            (Self::List { max, .. }, Value::Array(items)) if items.len() > *max && *max > 8 => {
                Err(Diagnostic::new(format!("{} entries are over the limit of {max}", items.len())))
            }
            (Self::List { item, min, max }, Value::Array(items)) if (*min..=*max).contains(&items.len()) => {
                coerce_items(std::iter::repeat(&**item), items)
            }
            (Self::Tuple(field_types), Value::Array(items)) if field_types.len() == items.len() => {
                coerce_items(field_types.iter(), items)
            }
            (Self::Record(fields), Value::Object(entries)) => coerce_record(fields, entries),
            (Self::Named(field_type), Value::Object(entries)) => coerce_named(field_type, entries),
            (Self::Either(field_types), value) => {
                let mut inner_diagnostic = None;
                for field_type in field_types {
                    match field_type.coerce(value.clone()) {
                        Ok(value) => return Ok(value),
                        Err(diagnostic) if !diagnostic.path.is_empty() => {
                            inner_diagnostic = inner_diagnostic.or(Some(diagnostic))
                        }
                        Err(_) => {}
                    }
                }
                Err(inner_diagnostic.unwrap_or_else(|| misfit(&value)))
            }
            (_, value) => Err(misfit(&value)),
        }
    }

    fn is_any_number(&self) -> bool {
        matches!(self, Self::Number { min: f64::MIN, max: f64::MAX })
    }

    /// What to write, in words.
    pub fn describe(&self) -> String {
        match self {
            Self::Anything => "any value".into(),
            Self::Flag => "true or false".into(),
            // Only a simulator's parameter has no limits.
            Self::Whole { min, .. } if *min == i64::MIN.into() => {
                "a whole number, or have the simulator describe it with decimals".into()
            }
            Self::Whole { min, max } => format!("a whole number from {min} to {max}"),
            Self::Number { min: f64::MIN, max: f64::MAX } => "a number".into(),
            Self::Number { min, max: f64::MAX } => format!("a number, {min} or more"),
            Self::Number { min: f64::MIN, max } => format!("a number, {max} or less"),
            Self::Number { min, max } => format!("a number from {min} to {max}"),
            Self::Text => "text".into(),
            Self::Choice(words) => format!("one of: {}", words.join(", ")),
            Self::List { item, min, max } if min == max => format!("a list of {min}, each {}", item.describe()),
            Self::List { item, min: 0, .. } => format!("a list, each entry {}", item.describe()),
            Self::List { item, min, .. } => format!("a list of {min} or more, each {}", item.describe()),
            Self::Tuple(field_types) => format!("a list of {}", field_types.len()),
            Self::Record(_) | Self::Named(_) => "a table".into(),
            Self::Either(field_types)
                if field_types.contains(&Self::Text) && field_types.iter().any(Self::is_any_number) =>
            {
                "a number or text".into()
            }
            Self::Either(field_types) => field_types.iter().map(Self::describe).collect::<Vec<_>>().join(", or "),
            Self::Optional(field_type) => field_type.describe(),
        }
    }
}

fn over_limit(value: &Value, max: &i128, field_type: &FieldType) -> Diagnostic {
    Diagnostic::new(format!("{} is over the limit of {max}", quote(value)))
        .advise(format!("write {}", field_type.describe()))
}

fn coerce_items<'a>(field_types: impl Iterator<Item = &'a FieldType>, items: Vec<Value>) -> Result<Value, Diagnostic> {
    let coerce = |(index, (field_type, item)): (usize, (&FieldType, Value))| {
        field_type.coerce(item).map_err(|diagnostic| diagnostic.at(path![index]))
    };
    Diagnostic::collect(field_types.zip(items).enumerate().map(coerce)).map(Value::Array)
}

fn coerce_record(fields: &[Field], entries: Map<String, Value>) -> Result<Value, Diagnostic> {
    let known = fields.iter().map(|field| field.name.as_str());
    let mut record = Map::with_capacity(entries.len());
    let coerced = Diagnostic::collect(entries.into_iter().map(|(key, value)| {
        let exact = fields.iter().find(|field| field.name == key);
        match exact.or_else(|| fields.iter().find(|field| names::same(&key, &field.name))) {
            Some(field) => insert(&mut record, &key, field.name.clone(), field.field_type.coerce(value)),
            None => Err(names::unknown_key("key", &key, known.clone()).at(path![&key])),
        }
    }));
    // A key that is only misspelt has its own error, and is not missing as well.
    let is_misspelt = |name: &str| {
        let faults = coerced.as_ref().err().into_iter().flat_map(|first| first.others.iter().chain([first]));
        let mut keys = faults.filter_map(|fault| if let [Key::Name(key)] = &fault.path[..] { Some(key) } else { None });
        keys.any(|key| names::meant_key(key, &[name]).is_some())
    };
    let is_missing = |field: &&Field| field.required && !record.contains_key(&field.name) && !is_misspelt(&field.name);
    let missing = fields.iter().filter(is_missing).map(|Field { name, field_type, .. }| {
        Diagnostic::new(format!("`{name}` is missing")).advise(format!("add it, as {}", field_type.describe()))
    });
    let complete = Diagnostic::gather(missing);
    Diagnostic::both(coerced, complete).map(|_| record.into())
}

fn coerce_named(field_type: &FieldType, entries: Map<String, Value>) -> Result<Value, Diagnostic> {
    let mut named = Map::with_capacity(entries.len());
    Diagnostic::collect(entries.into_iter().map(|(key, value)| {
        let value =
            if key.trim().is_empty() { Err(Diagnostic::new("a name is empty")) } else { field_type.coerce(value) };
        insert(&mut named, &key, names::fold(&key), value)
    }))?;
    Ok(named.into())
}

/// A faulty value takes its place too, so that it is not also reported as missing.
fn insert(
    table: &mut Map<String, Value>,
    typed: &str,
    name: String,
    value: Result<Value, Diagnostic>,
) -> Result<(), Diagnostic> {
    if table.contains_key(&name) {
        let advice = "keep one: letter case, and space or - for _, do not tell names apart";
        return Err(Diagnostic::new(format!("`{name}` is given twice")).advise(advice).at(path![typed]));
    }
    let place = table.entry(name).or_insert(Value::Null);
    *place = value.map_err(|diagnostic| diagnostic.at(path![typed]))?;
    Ok(())
}

fn flag(value: &Value) -> Option<bool> {
    match value {
        Value::Bool(flag) => Some(*flag),
        Value::String(word) => match names::fold(word).as_str() {
            "true" | "yes" | "on" | "1" => Some(true),
            "false" | "no" | "off" | "0" => Some(false),
            _ => None,
        },
        _ => None,
    }
}

fn number(value: &Value) -> Option<f64> {
    let number = match value {
        Value::String(text) => text.trim().parse().ok(),
        _ => value.as_f64(),
    };
    number.filter(|number| number.is_finite())
}

fn whole(value: &Value) -> Option<i128> {
    let exact = match value {
        Value::Number(number) => number.as_i128(),
        Value::String(text) => text.trim().parse().ok(),
        _ => None,
    };
    exact.or_else(|| number(value).filter(|number| number.fract() == 0.0).map(|number| number as i128))
}

/// `ground, air` and `["ground", "air"]` are the same list.
fn split(text: &str) -> Value {
    let items = text.trim().trim_start_matches('[').trim_end_matches(']').split([',', ';']);
    items.map(|item| item.trim().trim_matches(['"', '\''])).filter(|item| !item.is_empty()).collect()
}

fn quote(value: &Value) -> String {
    match value {
        Value::Object(_) => "a table".into(),
        Value::Array(items) if items.len() > 8 => format!("a list of {}", items.len()),
        _ => names::clipped(&value.to_string()).into_owned(),
    }
}

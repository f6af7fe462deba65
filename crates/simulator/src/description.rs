//! What a simulator says of itself: its version, its parameters and its metrics.

use sandtable_core::Diagnostic;
use sandtable_core::document::{Field, FieldType};
use sandtable_core::experiment::MetricKind;
use sandtable_core::names::{self, clipped};
use sandtable_core::report::thousands;
use serde_json::{Map, Value};

use crate::MOST_BATTLES;

pub(crate) const KEYS: [&str; 5] = ["version", "parameters", "metrics", "decimals", "battles"];
const KINDS: [MetricKind; 3] = [MetricKind::Share, MetricKind::Margin, MetricKind::Amount];

/// It gives a share an interval of about five points either way. The number cannot depend on how long a battle takes,
/// or a faster machine would give another result.
const USUAL_BATTLES: u64 = 400;

#[derive(Clone, Debug, PartialEq)]
pub struct Description {
    pub version: Option<String>,
    /// Each parameter's usual value. The value's type is the parameter's.
    pub parameters: Map<String, Value>,
    pub metrics: Vec<(String, MetricKind)>,
    /// How many battles each setting gets, unless the user says.
    pub battles: u64,
    /// The keys that mean nothing here, each with a hint.
    pub ignored: Vec<Diagnostic>,
}

/// A kind of metric as the protocol writes it.
pub fn kind_name(kind: MetricKind) -> &'static str {
    match kind {
        MetricKind::Share => "share",
        MetricKind::Margin => "margin",
        MetricKind::Amount => "amount",
    }
}

impl Description {
    /// Reads the answer to `describe`.
    pub(crate) fn read(answer: &Value) -> Result<Self, Diagnostic> {
        Self::read_parts(answer).map_err(|fault| Diagnostic {
            cause: format!("the simulator's description is wrong: {}", fault.cause),
            ..fault
        })
    }

    fn read_parts(answer: &Value) -> Result<Self, Diagnostic> {
        let table = |key: &str, example: &str| {
            let fault =
                || Diagnostic::new(format!("it has no table `{key}`")).advise(format!("add one, as in {example}"));
            answer[key].as_object().ok_or_else(fault)
        };
        let metrics = table("metrics", r#"{"metrics": {"win": "share", "turns": "amount"}}"#)?;
        let mut parameters = table("parameters", r#"{"parameters": {"boss.hp": 300}}"#)?.clone();
        check_names("metric", metrics)?;
        check_names("parameter", &parameters)?;
        if metrics.is_empty() {
            return Err(Diagnostic::new("it has no metric").advise(r#"add one, as in {"win": "share"}"#));
        }
        parameters.iter().try_for_each(|(name, value)| check_value(name, value))?;
        allow_decimals(&answer["decimals"], &mut parameters)?;
        let version = match &answer["version"] {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        };
        let keys = answer.as_object().into_iter().flat_map(Map::keys);
        let ignored = keys.filter(|key| !KEYS.contains(&key.as_str())).map(|key| {
            let cause = format!("the simulator's description has the key `{}`, which is ignored", clipped(key));
            Diagnostic { cause, ..names::unknown("key", key, KEYS) }
        });
        Ok(Self {
            version,
            parameters,
            metrics: metrics
                .iter()
                .map(|(name, kind)| Ok((name.clone(), read_kind(name, kind)?)))
                .collect::<Result<_, _>>()?,
            battles: read_battles(&answer["battles"])?,
            ignored: ignored.collect(),
        })
    }

    /// A record with a field for each parameter.
    pub(crate) fn field_type(&self) -> FieldType {
        let field = |(name, value): (&String, &Value)| Field {
            name: name.clone(),
            about: String::new(),
            field_type: type_of(value),
            required: false,
            read_only: false,
        };
        FieldType::Record(self.parameters.iter().map(field).collect())
    }
}

pub(crate) fn type_of(value: &Value) -> FieldType {
    match value {
        Value::Bool(_) => FieldType::Flag,
        Value::Number(number) if number.is_i64() => FieldType::Whole { min: i64::MIN.into(), max: i64::MAX.into() },
        Value::Number(number) if number.is_u64() => FieldType::Whole { min: 0, max: u64::MAX.into() },
        Value::Number(_) => FieldType::Number { min: f64::MIN, max: f64::MAX },
        Value::String(_) => FieldType::Text,
        _ => FieldType::List { item: Box::new(FieldType::Anything), min: 0, max: usize::MAX },
    }
}

/// A user types these names in any letter case, so no two may differ in that alone.
fn check_names(what: &str, table: &Map<String, Value>) -> Result<(), Diagnostic> {
    let mut seen = std::collections::BTreeMap::new();
    for name in table.keys() {
        if name.trim().is_empty() {
            return Err(Diagnostic::new(format!("a {what} has no name")));
        } else if let Some(twin) = seen.insert(names::fold(name), name) {
            let cause = format!("the {what}s `{}` and `{}` have one name", clipped(twin), clipped(name));
            return Err(Diagnostic::new(cause).advise("letter case, and space or - for _, do not tell names apart"));
        }
    }
    Ok(())
}

fn check_value(name: &str, value: &Value) -> Result<(), Diagnostic> {
    let name = clipped(name);
    let inner = value.as_object().or_else(|| value.as_array()?.iter().find_map(Value::as_object));
    match inner {
        Some(inner) => {
            let advice = format!(
                "give each value its own name, such as `{name}.{}`",
                inner.keys().next().map_or("hp".into(), |key| clipped(key))
            );
            Err(Diagnostic::new(format!("the parameter `{name}` holds a table")).advise(advice))
        }
        None if value.is_null() => {
            Err(Diagnostic::new(format!("the parameter `{name}` has no value")).advise("give it its usual one"))
        }
        None => Ok(()),
    }
}

/// JavaScript and others write 2.0 as 2, so they need another way to say that a parameter is not whole.
fn allow_decimals(listed: &Value, parameters: &mut Map<String, Value>) -> Result<(), Diagnostic> {
    for name in listed.as_array().map_or(std::slice::from_ref(listed), Vec::as_slice).iter().filter(|it| !it.is_null())
    {
        let value = name.as_str().and_then(|name| parameters.get_mut(name));
        let Some((number, value)) = value.and_then(|value| Some((value.as_f64()?, value))) else {
            let cause = format!("{} in `decimals` is no parameter that holds a number", clipped(&name.to_string()));
            return Err(Diagnostic::new(cause).advise(r#"list their names, as in ["boss.rage"]"#));
        };
        *value = number.into();
    }
    Ok(())
}

fn read_kind(metric: &str, kind: &Value) -> Result<MetricKind, Diagnostic> {
    let found = KINDS.into_iter().find(|&known| kind.as_str().is_some_and(|kind| names::same(kind, kind_name(known))));
    found.ok_or_else(|| {
        Diagnostic::new(format!("the metric `{}` is of the kind {}", clipped(metric), clipped(&kind.to_string())))
            .advise(r#"write "share" (0 to 1), "margin" (-1 to 1) or "amount""#)
    })
}

fn read_battles(battles: &Value) -> Result<u64, Diagnostic> {
    let count = if battles.is_null() { Some(USUAL_BATTLES) } else { battles.as_u64() };
    count.filter(|count| (1..=MOST_BATTLES).contains(count)).ok_or_else(|| {
        Diagnostic::new(format!("`battles` is {}", clipped(&battles.to_string())))
            .advise(format!("write a whole number from 1 to {}", thousands(MOST_BATTLES)))
    })
}

//! The parts of a request that say which values to try and which goals to meet, and how people type them.

use std::fmt;
use std::str::FromStr;

use sandtable_core::{Diagnostic, names};
use serde_json::Value;

use crate::band::{Band, number};

const RANGE_EXAMPLE: &str = "write a range such as 20..60 or 20..60:5, or a list such as 20,35,60";

/// A field, and the values that a sweep or a search gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Vary {
    pub field: String,
    pub values: Values,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Values {
    /// Both ends are included.
    Range {
        first: f64,
        last: f64,
        step: Option<f64>,
        /// The ends were given as whole numbers, as in `1..5` and not in `1.0..5.0`, which asks for steps of 1.
        has_whole_ends: bool,
    },
    List(Vec<Value>),
}

/// A metric, and the band that a search must bring it into.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub metric: String,
    pub band: Band,
    /// The band was written with a `%`, so its ends are meant as they are.
    pub in_percent: bool,
}

/// Reads `20..60`, `20..60:5` or `20,35,60`.
impl FromStr for Values {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let Some((first, rest)) = text.split_once("..") else {
            let values = text.split(',').map(str::trim).filter(|value| !value.is_empty());
            return Ok(Self::List(values.map(Value::from).collect()));
        };
        let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step)));
        Ok(Self::Range {
            first: range_number(first)?,
            last: range_number(last)?,
            step: step.map(range_number).transpose()?,
            has_whole_ends: ![first, rest].iter().any(|part| part.contains(['.', '%'])),
        })
    }
}

fn range_number(text: &str) -> Result<f64, Diagnostic> {
    let cause = match text.trim() {
        "" => "an end or the step of the range is empty".to_owned(),
        text => format!("`{}` is not a number", names::clipped(text)),
    };
    number(text).ok_or_else(|| Diagnostic::new(cause).advise(RANGE_EXAMPLE))
}

impl Values {
    /// Refuses values that are wrong for any field.
    pub(crate) fn check(&self) -> Result<(), Diagnostic> {
        match *self {
            Self::List(ref values) if values.is_empty() => {
                Err(Diagnostic::new("the range is empty").advise(RANGE_EXAMPLE))
            }
            Self::Range { first, last, step, .. } if ![first, last].into_iter().chain(step).all(f64::is_finite) => {
                Err(Diagnostic::new("an end or the step of the range is not a finite number"))
            }
            Self::Range { first, last, .. } if first > last => {
                Err(Diagnostic::new("the range is reversed").advise(format!("write {last}..{first}")))
            }
            Self::Range { step: Some(step), .. } if step <= 0.0 => Err(Diagnostic::new("the step must be above 0")),
            _ => Ok(()),
        }
    }
}

/// Reads `FIELD=VALUES`.
impl FromStr for Vary {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let (field, values) = names::assignment(text).unwrap_or((text, ""));
        let values = values.parse().map_err(|diagnostic: Diagnostic| diagnostic.in_argument("vary", text))?;
        Ok(Self { field: field.to_owned(), values })
    }
}

impl fmt::Display for Vary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}=", self.field)?;
        match &self.values {
            Values::Range { first, last, step: None, .. } => write!(f, "{first}..{last}"),
            Values::Range { first, last, step: Some(step), .. } => write!(f, "{first}..{last}:{step}"),
            Values::List(values) => f.write_str(&Vec::from_iter(values.iter().map(as_typed)).join(",")),
        }
    }
}

/// Reads `METRIC=BAND`.
impl FromStr for Goal {
    type Err = Diagnostic;

    fn from_str(text: &str) -> Result<Self, Diagnostic> {
        let (metric, band) = names::assignment(text).unwrap_or((text, ""));
        let in_percent = band.contains('%');
        let band = Band::parse(band).map_err(|diagnostic| diagnostic.in_argument("goal", text))?;
        Ok(Self { metric: metric.to_owned(), band, in_percent })
    }
}

impl fmt::Display for Goal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [low, high] = self.band.ends().map(|end| end.map_or_else(String::new, |end| end.to_string()));
        write!(f, "{}={low}..{high}", self.metric)
    }
}

/// A field's value as a person would type it.
pub(crate) fn as_typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => "unset".into(),
        value => {
            value.as_f64().filter(|_| value.is_f64()).map_or_else(|| value.to_string(), |number| number.to_string())
        }
    }
}

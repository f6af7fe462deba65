//! `--vary`: a field, and the values that it takes.

use std::sync::Arc;

use sandtable_core::document::{FieldType, Parameter};
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::{Diagnostic, Document, names};
use serde_json::Value;

use crate::band::number;
use crate::job::RuleSet;

/// Splits `NAME=VALUE`. A kind's name may itself start with `=`.
pub fn assignment(text: &str) -> Option<(&str, &str)> {
    let (place, _) =
        text.match_indices('=').find(|&(place, _)| !text[..place].is_empty() && !text[..place].ends_with('.'))?;
    Some((&text[..place], &text[place + 1..]))
}

pub(crate) struct Axis {
    pub parameter: Parameter,
    values: Values,
}

enum Values {
    /// In whole units of the last decimal place, so that no step picks up a rounding error.
    Steps {
        first: i128,
        step: i128,
        count: u128,
        decimals: usize,
    },
    Listed(Vec<Value>),
}

impl Axis {
    /// Reads each `FIELD=20..60`, `FIELD=20..60:5` or `FIELD=a,b,c`. A range of decimals with no step is cut into
    /// `10^fineness` steps.
    pub(crate) fn parse_all(texts: &[String], document: &Document, fineness: usize) -> Result<Vec<Self>, Diagnostic> {
        let mut axes: Vec<Self> = Vec::new();
        for text in texts {
            let refuse = |diagnostic: Diagnostic| Diagnostic {
                cause: format!("--vary {}: {}", names::clipped(text), diagnostic.cause),
                ..diagnostic
            };
            let (name, values) = assignment(text).unwrap_or((text, ""));
            let parameter = document.parameter(name).map_err(refuse)?;
            if axes.iter().any(|axis| axis.parameter.path == parameter.path) {
                return Err(refuse(Diagnostic::new(format!("{} is varied twice", parameter.name))));
            }
            axes.push(Self { values: Values::parse(values, &parameter, fineness).map_err(refuse)?, parameter });
        }
        Ok(axes)
    }

    pub(crate) fn count(&self) -> u128 {
        match &self.values {
            Values::Steps { count, .. } => *count,
            Values::Listed(values) => values.len() as u128,
        }
    }

    /// Its values, each checked against the field's form. Check [`Self::count`] first.
    pub(crate) fn values(&self) -> Result<Vec<Value>, Diagnostic> {
        let typed = match self.values {
            Values::Steps { first, step, count, decimals } => {
                (0..count as i128).map(|index| format!("{}e-{decimals}", first + step * index).into()).collect()
            }
            Values::Listed(ref values) => values.clone(),
        };
        let refuse = |diagnostic: Diagnostic| Diagnostic {
            cause: format!("--vary {}: {}", self.parameter.name, diagnostic.cause),
            ..diagnostic
        };
        let plain = |value: Value| value.as_str().and_then(number).map_or(value, plain_number);
        typed.into_iter().map(|value| self.parameter.field_type.coerce(plain(value)).map_err(refuse)).collect()
    }
}

impl Values {
    fn parse(text: &str, parameter: &Parameter, fineness: usize) -> Result<Self, Diagnostic> {
        let example = "write a range such as 20..60 or 20..60:5, or a list such as 20,35,60";
        let Some((first, rest)) = text.split_once("..") else {
            let values: Vec<Value> =
                text.split(',').map(str::trim).filter(|value| !value.is_empty()).map(Value::from).collect();
            return if values.is_empty() {
                Err(Diagnostic::new("the range is empty").advise(example))
            } else {
                Ok(Self::Listed(values))
            };
        };
        let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step)));
        let read = |text: &str| match text.trim() {
            "" => Err(Diagnostic::new("an end or the step of the range is empty").advise(example)),
            text => number(text)
                .ok_or_else(|| Diagnostic::new(format!("`{}` is not a number", names::clipped(text))).advise(example)),
        };
        let (first, last, step) = (read(first)?, read(last)?, step.map(read).transpose()?);
        if first > last {
            return Err(Diagnostic::new("the range is reversed").advise(format!("write {last}..{first}")));
        }
        if step.is_some_and(|step| step <= 0.0) {
            return Err(Diagnostic::new("the step must be above 0"));
        }
        let places = |number: f64| number.to_string().split_once('.').map_or(0, |(_, places)| places.len());
        let typed_places = [first, last].into_iter().chain(step).map(places).max().unwrap_or(0);
        let whole = !takes_decimals(&parameter.field_type);
        if whole && typed_places > 0 {
            return Err(Diagnostic::new(format!("{} takes no decimals", parameter.name))
                .advise(format!("write {}", parameter.field_type.describe())));
        }
        // A field may take decimals and yet count things, as an ant's damage does.
        let counts = parameter.value.as_f64().is_some_and(|value| value != 0.0 && value.fract() == 0.0);
        let has_whole_ends = typed_places == 0 && !text.replacen("..", "", 1).contains(['.', '%']);
        let is_short = fineness == 1 && (5.0..=100.0).contains(&(last - first));
        let by_ones = whole || (has_whole_ends && (counts || is_short) && (first, last) != (0.0, 1.0));
        let step = step.or(by_ones.then_some(1.0));
        let decimals = typed_places + if step.is_none() { fineness } else { 0 };
        let units = |number: f64| {
            let digits = format!("{}{}", number.to_string().replace('.', ""), "0".repeat(decimals - places(number)));
            let units = digits.parse::<i128>().ok().filter(|units| units.unsigned_abs() < 10u128.pow(30));
            units.ok_or_else(|| Diagnostic::new("the range has too many digits"))
        };
        let (first, span) = (units(first)?, units(last)? - units(first)?);
        let step = step.map_or(Ok((span / 10i128.pow(fineness as u32)).max(1)), units)?;
        Ok(Self::Steps { first, step, count: (span / step) as u128 + 1, decimals })
    }
}

pub(crate) fn takes_decimals(field_type: &FieldType) -> bool {
    match field_type.present() {
        FieldType::Either(field_types) => field_types.iter().any(takes_decimals),
        field_type => matches!(field_type, FieldType::Number { .. } | FieldType::Anything),
    }
}

/// A whole number as one, so that a message about it has no `.0`.
fn plain_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e18 { (number as i64).into() } else { number.into() }
}

/// A value as it is typed.
pub(crate) fn typed(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Null => "unset".into(),
        value => {
            value.as_f64().filter(|_| value.is_f64()).map_or_else(|| value.to_string(), |number| number.to_string())
        }
    }
}

/// A value for each of some fields.
#[derive(Clone)]
pub(crate) struct Point<'a>(pub Vec<(&'a Parameter, Value)>);

impl Point<'_> {
    pub(crate) fn apply(&self, document: &Document) -> Result<Document, Diagnostic> {
        let mut document = document.clone();
        self.0.iter().try_for_each(|(parameter, value)| document.set(parameter, value.clone()))?;
        Ok(document)
    }

    pub(crate) fn rules(&self, document: &Document, options: &ExperimentOptions) -> Result<Arc<RuleSet>, Diagnostic> {
        let rules = self.apply(document).and_then(|document| RuleSet::new(document, options));
        rules.map_err(|diagnostic| Diagnostic::new(format!("with {}: {diagnostic}", self.describe())))
    }

    /// `marine.hp=40, marine.ap=5`
    pub(crate) fn describe(&self) -> String {
        self.0
            .iter()
            .map(|(parameter, value)| format!("{}={}", parameter.name, typed(value)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub(crate) fn json(&self) -> Value {
        self.0.iter().map(|(parameter, value)| (parameter.name.clone(), value.clone())).collect()
    }
}

/// The place on each axis of point `number` of a grid, counted with the last axis fastest.
pub(crate) fn places(mut number: usize, lengths: &[usize]) -> Vec<usize> {
    let mut places = vec![0; lengths.len()];
    for (place, length) in places.iter_mut().zip(lengths).rev() {
        (number, *place) = (number / length, number % length);
    }
    places
}

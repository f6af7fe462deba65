//! One varied field, with the values that it takes, and the points of a grid of such fields.

use std::sync::Arc;

use sandtable_core::document::{FieldType, Parameter};
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::{Diagnostic, Document};
use serde_json::{Map, Value};

use crate::band::number;
use crate::job::RuleSet;
use crate::request::{Values, Vary, as_typed};

pub(crate) struct Axis {
    pub parameter: Parameter,
    ticks: Ticks,
}

enum Ticks {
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
    /// Finds each field in the document. A range of decimals with no step is cut into `10^fineness` steps.
    pub(crate) fn all(varied: &[Vary], document: &Document, fineness: usize) -> Result<Vec<Self>, Diagnostic> {
        let mut axes: Vec<Self> = Vec::new();
        for vary in varied {
            let refuse = |diagnostic: Diagnostic| diagnostic.in_argument("vary", &vary.to_string());
            let parameter = document.parameter(&vary.field).map_err(refuse)?;
            if axes.iter().any(|axis| axis.parameter.path == parameter.path) {
                return Err(refuse(Diagnostic::new(format!("{} is varied twice", parameter.name))));
            }
            axes.push(Self { ticks: Ticks::new(&vary.values, &parameter, fineness).map_err(refuse)?, parameter });
        }
        if axes.is_empty() {
            return Err(Diagnostic::new("no field is varied").advise("name one, with its values").see("vary"));
        }
        Ok(axes)
    }

    pub(crate) fn count(&self) -> u128 {
        match &self.ticks {
            Ticks::Steps { count, .. } => *count,
            Ticks::Listed(values) => values.len() as u128,
        }
    }

    /// Its values, each checked against the field's type. Check [`Self::count`] first.
    pub(crate) fn values(&self) -> Result<Vec<Value>, Diagnostic> {
        let values = match self.ticks {
            Ticks::Steps { first, step, count, decimals } => {
                (0..count as i128).map(|index| format!("{}e-{decimals}", first + step * index).into()).collect()
            }
            Ticks::Listed(ref values) => values.clone(),
        };
        let refuse = |diagnostic: Diagnostic| diagnostic.in_argument("vary", &self.parameter.name);
        let plain = |value: Value| value.as_str().and_then(number).map_or(value, plain_number);
        values.into_iter().map(|value| self.parameter.field_type.coerce(plain(value)).map_err(refuse)).collect()
    }
}

impl Ticks {
    fn new(values: &Values, parameter: &Parameter, fineness: usize) -> Result<Self, Diagnostic> {
        values.check()?;
        let (first, last, step, has_whole_ends) = match *values {
            Values::List(ref values) => return Ok(Self::Listed(values.clone())),
            Values::Range { first, last, step, has_whole_ends } => (first, last, step, has_whole_ends),
        };
        let given_decimals = [first, last].into_iter().chain(step).map(decimal_places).max().unwrap_or(0);
        let is_whole_field = !takes_decimals(&parameter.field_type);
        if is_whole_field && given_decimals > 0 {
            return Err(Diagnostic::new(format!("{} takes no decimals", parameter.name))
                .advise(format!("write {}", parameter.field_type.describe())));
        }
        let goes_by_ones = is_whole_field
            || (has_whole_ends && given_decimals == 0 && is_likely_a_count(parameter, first, last, fineness));
        let step = step.or(goes_by_ones.then_some(1.0));
        let decimals = given_decimals + if step.is_none() { fineness } else { 0 };
        let (first, last) = (in_units(first, decimals)?, in_units(last, decimals)?);
        let step = match step {
            Some(step) => in_units(step, decimals)?,
            None => ((last - first) / 10i128.pow(fineness as u32)).max(1),
        };
        Ok(Self::Steps { first, step, count: ((last - first) / step) as u128 + 1, decimals })
    }
}

/// Whether a range with whole ends and no step means steps of 1, for a field that also takes decimals.
///
/// It does if the field's value is whole now, as an ant's damage is, or if that gives a sweep a readable 5 to 100
/// steps. `0..1` is always taken for a share.
fn is_likely_a_count(parameter: &Parameter, first: f64, last: f64, fineness: usize) -> bool {
    let is_whole_now = parameter.value.as_f64().is_some_and(|value| value != 0.0 && value.fract() == 0.0);
    let is_readable = fineness == 1 && (5.0..=100.0).contains(&(last - first));
    (is_whole_now || is_readable) && (first, last) != (0.0, 1.0)
}

fn decimal_places(number: f64) -> usize {
    number.to_string().split_once('.').map_or(0, |(_, places)| places.len())
}

/// A number times `10^decimals`, worked out on its digits so that it is exact.
fn in_units(number: f64, decimals: usize) -> Result<i128, Diagnostic> {
    let digits = number.to_string().replace('.', "") + &"0".repeat(decimals - decimal_places(number));
    let units = digits.parse::<i128>().ok().filter(|units| units.unsigned_abs() < 10u128.pow(30));
    units.ok_or_else(|| Diagnostic::new("the range has too many digits"))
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
            .map(|(parameter, value)| format!("{}={}", parameter.name, as_typed(value)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub(crate) fn values(&self) -> Map<String, Value> {
        self.0.iter().map(|(parameter, value)| (parameter.name.clone(), value.clone())).collect()
    }
}

/// The index on each axis of point `number` of a grid, counted with the last axis fastest.
pub(crate) fn indices(mut number: usize, lengths: &[usize]) -> Vec<usize> {
    let mut indices = vec![0; lengths.len()];
    for (place, length) in indices.iter_mut().zip(lengths).rev() {
        (number, *place) = (number / length, number % length);
    }
    indices
}

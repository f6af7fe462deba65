//! `--vary`: a field, and the values that it takes.

use std::sync::Arc;

use sandtable_core::document::{Form, Setting};
use sandtable_core::experiment::Setup;
use sandtable_core::{Draft, Fault, names};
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
    pub setting: Setting,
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
    pub(crate) fn parse_all(texts: &[String], draft: &Draft, fineness: usize) -> Result<Vec<Self>, Fault> {
        let mut axes: Vec<Self> = Vec::new();
        for text in texts {
            let refuse =
                |fault: Fault| Fault { cause: format!("--vary {}: {}", names::clipped(text), fault.cause), ..fault };
            let (name, values) = assignment(text).unwrap_or((text, ""));
            let setting = draft.setting(name).map_err(refuse)?;
            if axes.iter().any(|axis| axis.setting.path == setting.path) {
                return Err(refuse(Fault::new(format!("{} is varied twice", setting.name))));
            }
            axes.push(Self { values: Values::parse(values, &setting, fineness).map_err(refuse)?, setting });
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
    pub(crate) fn values(&self) -> Result<Vec<Value>, Fault> {
        let typed = match self.values {
            Values::Steps { first, step, count, decimals } => {
                (0..count as i128).map(|index| format!("{}e-{decimals}", first + step * index).into()).collect()
            }
            Values::Listed(ref values) => values.clone(),
        };
        let refuse = |fault: Fault| Fault { cause: format!("--vary {}: {}", self.setting.name, fault.cause), ..fault };
        let plain = |value: Value| value.as_str().and_then(number).map_or(value, plain_number);
        typed.into_iter().map(|value| self.setting.form.conform(plain(value)).map_err(refuse)).collect()
    }
}

impl Values {
    fn parse(text: &str, setting: &Setting, fineness: usize) -> Result<Self, Fault> {
        let example = "write a range such as 20..60 or 20..60:5, or a list such as 20,35,60";
        let Some((first, rest)) = text.split_once("..") else {
            let values: Vec<Value> =
                text.split(',').map(str::trim).filter(|value| !value.is_empty()).map(Value::from).collect();
            return if values.is_empty() {
                Err(Fault::new("the range is empty").advise(example))
            } else {
                Ok(Self::Listed(values))
            };
        };
        let (last, step) = rest.split_once(':').map_or((rest, None), |(last, step)| (last, Some(step)));
        let read = |text: &str| match text.trim() {
            "" => Err(Fault::new("an end or the step of the range is empty").advise(example)),
            text => number(text)
                .ok_or_else(|| Fault::new(format!("`{}` is not a number", names::clipped(text))).advise(example)),
        };
        let (first, last, step) = (read(first)?, read(last)?, step.map(read).transpose()?);
        if first > last {
            return Err(Fault::new("the range is reversed").advise(format!("write {last}..{first}")));
        }
        if step.is_some_and(|step| step <= 0.0) {
            return Err(Fault::new("the step must be above 0"));
        }
        let places = |number: f64| number.to_string().split_once('.').map_or(0, |(_, places)| places.len());
        let typed_places = [first, last].into_iter().chain(step).map(places).max().unwrap_or(0);
        let whole = !takes_decimals(&setting.form);
        if whole && typed_places > 0 {
            return Err(Fault::new(format!("{} takes no decimals", setting.name))
                .advise(format!("write {}", setting.form.describe())));
        }
        // A field may take decimals and yet count things, as an ant's damage does.
        let counts = setting.value.as_f64().is_some_and(|value| value != 0.0 && value.fract() == 0.0);
        let has_whole_ends = typed_places == 0 && !text.replacen("..", "", 1).contains(['.', '%']);
        let is_short = fineness == 1 && (5.0..=100.0).contains(&(last - first));
        let by_ones = whole || (has_whole_ends && (counts || is_short) && (first, last) != (0.0, 1.0));
        let step = step.or(by_ones.then_some(1.0));
        let decimals = typed_places + if step.is_none() { fineness } else { 0 };
        let units = |number: f64| {
            let digits = format!("{}{}", number.to_string().replace('.', ""), "0".repeat(decimals - places(number)));
            let units = digits.parse::<i128>().ok().filter(|units| units.unsigned_abs() < 10u128.pow(30));
            units.ok_or_else(|| Fault::new("the range has too many digits"))
        };
        let (first, span) = (units(first)?, units(last)? - units(first)?);
        let step = step.map_or(Ok((span / 10i128.pow(fineness as u32)).max(1)), units)?;
        Ok(Self::Steps { first, step, count: (span / step) as u128 + 1, decimals })
    }
}

pub(crate) fn takes_decimals(form: &Form) -> bool {
    match form.present() {
        Form::Either(forms) => forms.iter().any(takes_decimals),
        form => matches!(form, Form::Number { .. } | Form::Anything),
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
pub(crate) struct Point<'a>(pub Vec<(&'a Setting, Value)>);

impl Point<'_> {
    pub(crate) fn apply(&self, draft: &Draft) -> Result<Draft, Fault> {
        let mut draft = draft.clone();
        self.0.iter().try_for_each(|(setting, value)| draft.set(setting, value.clone()))?;
        Ok(draft)
    }

    pub(crate) fn rules(&self, draft: &Draft, setup: &Setup) -> Result<Arc<RuleSet>, Fault> {
        let rules = self.apply(draft).and_then(|draft| RuleSet::new(draft, setup));
        rules.map_err(|fault| Fault::new(format!("with {}: {fault}", self.spell())))
    }

    /// `marine.hp=40, marine.ap=5`
    pub(crate) fn spell(&self) -> String {
        self.0
            .iter()
            .map(|(setting, value)| format!("{}={}", setting.name, typed(value)))
            .collect::<Vec<_>>()
            .join(", ")
    }

    pub(crate) fn json(&self) -> Value {
        self.0.iter().map(|(setting, value)| (setting.name.clone(), value.clone())).collect()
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

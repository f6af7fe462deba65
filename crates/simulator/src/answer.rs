//! A simulator's answers: parsed, checked, and turned into the whole numbers that a tally adds up.

use std::collections::BTreeSet;

use sandtable_core::Diagnostic;
use sandtable_core::experiment::MetricKind;
use sandtable_core::names::{self, clipped};
use sandtable_core::report::counted;
use serde_json::{Map, Value};

use crate::{Description, Failure, Reply};

/// With values this large, the sums of squares of [`MOST_BATTLES`](crate::MOST_BATTLES) still fit 128 bits.
const LARGEST_AMOUNT: f64 = 1e9;
const _: () = {
    let sample = LARGEST_AMOUNT as i128 * scale(MetricKind::Amount) as i128;
    assert!((sample * sample).checked_mul(crate::MOST_BATTLES as i128).is_some());
};

/// The whole number that 1.0 is recorded as. A power of ten keeps a value such as 0.1 exact.
pub(crate) const fn scale(kind: MetricKind) -> u64 {
    match kind {
        MetricKind::Share | MetricKind::Margin => 1_000_000_000,
        MetricKind::Amount => 1_000_000,
    }
}

/// What some battles gave.
#[derive(Default)]
pub(crate) struct Results {
    /// For each battle, a value for each metric. `None` says nothing about the metric.
    pub values: Vec<Option<f64>>,
    /// The keys that are no metric.
    pub ignored: BTreeSet<String>,
}

pub(crate) enum Answer {
    Played(Results),
    /// The setting makes no game, for this reason.
    Refused(String),
}

pub(crate) fn parse(reply: Reply) -> Result<Value, Failure> {
    let line = match reply {
        Reply::Parsed(value) => return Ok(value),
        Reply::Line(line) => line,
    };
    let error = match serde_json::from_str::<Value>(&line) {
        Ok(value) if value.is_object() => return Ok(value),
        other => other.err(),
    };
    let place = error.as_ref().map_or(0, serde_json::Error::column);
    let diagnostic = match error.filter(|_| line.trim_start().starts_with('{')) {
        None => other_text(),
        Some(_) if is_not_finite(&line, place) => {
            Diagnostic::new("the simulator gave NaN or an infinity, which is no result").advise(NULL_ADVICE)
        }
        Some(error) if error.is_eof() => several_lines(),
        Some(error) => Diagnostic::new(format!("the simulator's answer is not JSON: {error}"))
            .advise("write it with a JSON library, and print all else on stderr"),
    };
    Err(Failure::from(diagnostic).after_printing(&line, place))
}

const NULL_ADVICE: &str = "give null where a battle says nothing about a metric";

pub(crate) fn other_text() -> Diagnostic {
    Diagnostic::new("the simulator printed something that is no answer")
        .advise("keep stdout for one line of JSON for each request, and print all else on stderr")
}

pub(crate) fn several_lines() -> Diagnostic {
    Diagnostic::new("the simulator's first line is only a part of an answer").advise("print each answer on one line")
}

/// Whether the word at which the parser stopped is one that some language prints for NaN or an infinity.
fn is_not_finite(line: &str, column: usize) -> bool {
    let start = line[..line.floor_char_boundary(column)].rfind([':', ',', '[']).map_or(0, |at| at + 1);
    let word = line[start..].trim_start_matches([' ', '-', '+']);
    word.get(..3).is_some_and(|word| word.eq_ignore_ascii_case("nan") || word.eq_ignore_ascii_case("inf"))
}

/// The reason, if this is `{"error": "..."}`.
pub(crate) fn refusal(answer: &Value) -> Option<String> {
    match &answer["error"] {
        Value::Null | Value::Bool(false) => None,
        Value::String(reason) => Some(reason.clone()).filter(|reason| !reason.is_empty()),
        other => Some(other.to_string()),
    }
}

/// Reads the answer to a request with these seeds.
pub(crate) fn read(answer: &Value, seeds: &[u32], description: &Description) -> Result<Answer, Failure> {
    let fail = |diagnostic: Diagnostic, shown: &Value| Failure::from(diagnostic).after_printing(&shown.to_string(), 0);
    if let Some(reason) = refusal(answer) {
        return Ok(Answer::Refused(reason));
    }
    let Some(battles) = answer["results"].as_array() else {
        let advice = r#"answer {"results": [...]} with a table for each seed, and print all else on stderr"#;
        return Err(fail(Diagnostic::new("the simulator's answer has no list `results`").advise(advice), answer));
    };
    if battles.len() != seeds.len() {
        let [results, seeds] = [counted(battles.len() as u64, "result"), counted(seeds.len() as u64, "seed")];
        let diagnostic = Diagnostic::new(format!("the simulator gave {results} for {seeds}"));
        return Err(fail(diagnostic.advise("give one for each seed, in their order"), answer));
    }
    let mut results = Results::default();
    for (battle, seed) in battles.iter().zip(seeds) {
        results.add(battle, &description.metrics).map_err(|fault| {
            let cause = format!("for the seed {seed}, the simulator gave {}", fault.cause);
            fail(Diagnostic { cause, ..fault }, battle)
        })?;
    }
    Ok(Answer::Played(results))
}

impl Results {
    /// The cause of an error says what the simulator gave.
    fn add(&mut self, battle: &Value, metrics: &[(String, MetricKind)]) -> Result<(), Diagnostic> {
        let Some(battle) = battle.as_object() else {
            let advice = format!("give a table, such as {{\"{}\": 1}}", clipped(&metrics[0].0));
            return Err(Diagnostic::new("a result that is no table").advise(advice));
        };
        for (name, kind) in metrics {
            let value = battle.get(name).ok_or_else(|| missing(name, battle))?;
            self.values.push(number(name, *kind, value)?);
        }
        if battle.len() > metrics.len() {
            let is_new = |key: &&String| !self.ignored.contains(*key) && metrics.iter().all(|(name, _)| name != *key);
            self.ignored.extend(Vec::from_iter(battle.keys().filter(is_new).cloned()));
        }
        Ok(())
    }
}

fn missing(name: &str, battle: &Map<String, Value>) -> Diagnostic {
    let advice = match names::nearest(name, &Vec::from_iter(battle.keys().map(String::as_str))) {
        Some(near) => format!("spell `{}` as the description does", clipped(near)),
        None => NULL_ADVICE.to_owned(),
    };
    Diagnostic::new(format!("no `{}`", clipped(name))).advise(advice)
}

fn number(name: &str, kind: MetricKind, value: &Value) -> Result<Option<f64>, Diagnostic> {
    let fault = |what: &str| Diagnostic::new(format!("`{}` = {}, {what}", clipped(name), clipped(&value.to_string())));
    let number = match value {
        Value::Null => return Ok(None),
        Value::Bool(flag) => f64::from(*flag),
        _ => value.as_f64().ok_or_else(|| fault("which is no number").advise(NULL_ADVICE))?,
    };
    // A sum of fractions may pass an end by a rounding error, which the scale then drops.
    let slack = 0.4 / scale(kind) as f64;
    let as_amount = "or describe the metric as an amount";
    match kind {
        MetricKind::Share if !(-slack..=1.0 + slack).contains(&number) => {
            Err(fault("but a share is from 0 to 1").advise(format!("give a part of the whole, {as_amount}")))
        }
        MetricKind::Margin if number.abs() > 1.0 + slack => {
            Err(fault("but a margin is from -1 to 1").advise(format!("give a difference of shares, {as_amount}")))
        }
        MetricKind::Amount if number.abs() > LARGEST_AMOUNT => {
            Err(fault("but an amount may be 1,000,000,000 at most")
                .advise("give it in a larger unit, such as millions"))
        }
        _ => Ok(Some(number)),
    }
}

/// A value as a tally records it.
pub(crate) fn recorded(value: f64, kind: MetricKind) -> i64 {
    (value * scale(kind) as f64).round() as i64
}

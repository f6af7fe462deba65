//! The replay file: a line of JSON for the start, one for each step, and one for the outcome.
//!
//! Each line's `chain` is a hash of the rest of that line and of the `chain` before it. So a change to the file is
//! told from a change to the engine, and is caught even if the battle would have gone the same way.

mod migration;
mod verify;

use std::borrow::Cow;

use encoding_rs::UTF_8;
use sandtable_core::game::Until;
use sandtable_core::hash::StateHasher;
use sandtable_core::report::thousands;
use sandtable_core::{Action, Diagnostic, Document, Game};
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Deserializer, Value, json};

pub use self::verify::{Divergence, Refusal, Verified, verify};
use crate::text::unmarked_utf16;

/// The format that is written. Each earlier one is read through a migration.
const FORMAT: u64 = 2;
pub const MOST_BYTES: usize = 256 << 20;
/// Parsed, a line takes some hundred bytes for each of these.
const MOST_VALUES_IN_A_LINE: usize = 4_000_000;

#[derive(Serialize, Deserialize)]
struct StepLine {
    pub frame: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
    pub state: String,
    #[serde(skip)]
    pub line: usize,
}

#[derive(Serialize, Deserialize)]
struct EndLine {
    pub outcome: Value,
    /// The number of frames that the battle was played for, if it was not played to its end.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
}

/// Writes a battle down as it is played.
#[derive(Clone)]
pub struct Recorder {
    bytes: Vec<u8>,
    chain: String,
}

impl Recorder {
    /// `game` is the document's battle before its first step.
    pub fn new(document: &Document, game: &dyn Game) -> Result<Self, Diagnostic> {
        let mut recorder = Self { bytes: Vec::new(), chain: String::new() };
        recorder.write(json!({
            "sandtable": "replay",
            "format": FORMAT,
            "written_by": env!("CARGO_PKG_VERSION"),
            "scenario": document.resolved()?,
            "state": state(game),
        }))?;
        Ok(recorder)
    }

    /// `game` has just played `actions`.
    pub fn step(&mut self, actions: &[Action], game: &dyn Game) -> Result<(), Diagnostic> {
        self.write(json!(StepLine { frame: game.frame(), actions: actions.to_vec(), state: state(game), line: 0 }))
    }

    pub fn finish(mut self, game: &dyn Game, until: Until) -> Result<Vec<u8>, Diagnostic> {
        let limit = if let Until::Frame(frame) = until { Some(frame) } else { None };
        self.write(json!(EndLine { outcome: game.outcome(until), limit }))?;
        Ok(self.bytes)
    }

    fn write(&mut self, mut line: Value) -> Result<(), Diagnostic> {
        self.chain = link(&self.chain, &line);
        line["chain"] = self.chain.as_str().into();
        let text = format!("{line}\n");
        check_size(&text)?;
        self.bytes.extend(text.bytes());
        if self.bytes.len() > MOST_BYTES {
            let cause = format!("the replay is over the limit of {} MiB", MOST_BYTES >> 20);
            return Err(Diagnostic::new(cause).advise("record fewer frames").see("frames"));
        }
        Ok(())
    }
}

/// A replay as its file has it, not yet played.
struct Replay {
    pub scenario: Value,
    pub first_state: String,
    pub is_header_intact: bool,
    /// As far as they are intact.
    pub steps: Vec<StepLine>,
    pub ending: Ending,
}

enum Ending {
    Complete(EndLine),
    CutOff,
    /// This line is not as it was recorded, or does not follow the line that it did.
    Changed {
        line: usize,
        frame: u64,
    },
}

/// Whether a text is meant to be a replay, however damaged.
pub fn is_replay(text: &str) -> bool {
    #[derive(Deserialize)]
    struct Marked {
        sandtable: String,
    }
    let start: String = text.chars().filter(|c| !c.is_whitespace()).take(32).collect();
    let first = || Marked::deserialize(&mut Deserializer::from_str(text));
    start.starts_with(r#"{"sandtable":"#) || first().is_ok_and(|header| header.sandtable == "replay")
}

/// The text of a file that may have been saved again, or cut off in the middle of a character.
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    unmarked_utf16(bytes).unwrap_or(UTF_8).decode(bytes).0
}

impl Replay {
    fn parse(text: &str) -> Result<Self, Diagnostic> {
        let text = text.trim_end_matches(|c: char| c.is_whitespace() || c == '\0' || c == char::REPLACEMENT_CHARACTER);
        if !is_replay(text) {
            return Err(Diagnostic::new("this is not a replay").advise("record a battle to make one").see("record"));
        }
        let mut lines = Lines { text, read: 0, number: 1, chain: String::new() };
        let Some(Line { mut value, is_intact: is_header_intact, .. }) = lines.next()? else {
            return Err(Diagnostic::new("the file is cut off in its first line, so there is nothing to play"));
        };
        let format = read_format(&value["format"])?;
        let mut scenario = value["scenario"].take();
        migration::migrate(&mut scenario, format);
        let first_state = value["state"].as_str().unwrap_or_default().to_owned();
        let mut steps: Vec<StepLine> = Vec::new();
        let ending = loop {
            let Some(Line { value, number, is_intact }) = lines.next()? else { break Ending::CutOff };
            let misread = |error| Diagnostic::new(format!("line {number}: {error}"));
            let is_end = value.get("outcome").is_some();
            if !is_intact {
                let last = steps.last().map_or(0, |step| step.frame);
                let stays = is_end || value["frame"] == last;
                break Ending::Changed { line: number, frame: last.saturating_add(u64::from(!stays)) };
            } else if !is_end {
                steps.push(StepLine { line: number, ..StepLine::deserialize(value).map_err(misread)? });
            } else if lines.read < text.len() {
                let cause = format!("the file goes on after the outcome on line {number}");
                return Err(Diagnostic::new(cause).advise("keep one battle in a file"));
            } else {
                break Ending::Complete(EndLine::deserialize(value).map_err(misread)?);
            }
        };
        Ok(Self { scenario, first_state, is_header_intact, steps, ending })
    }
}

fn check_size(line: &str) -> Result<(), Diagnostic> {
    if line.matches([',', ':', '[', '{']).count() <= MOST_VALUES_IN_A_LINE {
        return Ok(());
    }
    Err(Diagnostic::new(format!(
        "a line of the replay is over the limit of {} values",
        thousands(MOST_VALUES_IN_A_LINE as u64)
    )))
}

fn read_format(format: &Value) -> Result<u64, Diagnostic> {
    match format.as_f64() {
        Some(number) if (1..=FORMAT).any(|known| number == known as f64) => Ok(number as u64),
        Some(number) if number > FORMAT as f64 => {
            let cause =
                format!("replay format {format} is newer than this sandtable, which reads up to format {FORMAT}");
            Err(Diagnostic::new(cause).advise("upgrade sandtable"))
        }
        _ => Err(Diagnostic::new(format!(
            "line 1 has no known `format`; this sandtable reads replay formats 1 to {FORMAT}"
        ))),
    }
}

/// The JSON values of a text, wherever its lines are broken.
struct Lines<'a> {
    text: &'a str,
    read: usize,
    number: usize,
    chain: String,
}

struct Line {
    /// Less its `chain`.
    value: Value,
    number: usize,
    is_intact: bool,
}

impl Lines<'_> {
    /// `None` at the end of the text, also if that comes inside a value.
    fn next(&mut self) -> Result<Option<Line>, Diagnostic> {
        let rest = &self.text[self.read..];
        let line_ends = |text: &str| text.matches('\n').count();
        let number = self.number + line_ends(&rest[..rest.len() - rest.trim_start().len()]);
        let damaged = |_| Diagnostic::new(format!("line {number} is damaged: it is not JSON"));
        // The parser calls a number that is cut off after its sign or its point invalid, not unfinished.
        let stops_in_a_number =
            |error: &serde_json::Error| rest.ends_with(['-', '.', 'e']) && error.line() > line_ends(rest);
        let mut values = Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        let line = match values.next() {
            Some(Ok(_)) => &rest[..values.byte_offset()],
            Some(Err(error)) if !error.is_eof() && !stops_in_a_number(&error) => return Err(damaged(error)),
            _ => return Ok(None),
        };
        check_size(line)?;
        let mut value: Value = serde_json::from_str(line).map_err(damaged)?;
        self.number += line_ends(line);
        self.read += line.len();
        let stored = value.as_object_mut().and_then(|line| line.shift_remove("chain")).unwrap_or_default();
        let is_intact = stored == link(&self.chain, &value);
        self.chain = stored.as_str().unwrap_or_default().to_owned();
        Ok(Some(Line { value, number, is_intact }))
    }
}

fn state(game: &dyn Game) -> String {
    format!("{:016x}", game.state_hash())
}

fn link(previous: &str, line: &Value) -> String {
    let mut hasher = StateHasher::default();
    absorb(hasher.text(previous), line);
    format!("{:016x}", hasher.finish())
}

/// Hashes what a value means, not how it is spelled: the order of keys and `1.0` for `1` make no difference.
/// Stored replays depend on every detail of this.
fn absorb(hasher: &mut StateHasher, value: &Value) {
    match value {
        Value::Null => _ = hasher.number(0),
        Value::Bool(flag) => _ = hasher.number(1).number(*flag),
        Value::Number(number) => {
            let float = number.as_f64().unwrap_or_default();
            let exact = (float.fract() == 0.0 && float.abs() < u64::MAX as f64).then_some(float as i128);
            match number.as_i128().or(exact) {
                Some(whole) => hasher.number(2).number(whole < 0).number(whole),
                None => hasher.number(3).number(float.to_bits()),
            };
        }
        Value::String(text) => _ = hasher.number(4).text(text),
        Value::Array(items) => {
            hasher.number(5).number(items.len() as u64);
            items.iter().for_each(|item| absorb(hasher, item));
        }
        Value::Object(table) => {
            let mut entries = Vec::from_iter(table);
            entries.sort_by_key(|&(key, _)| key);
            hasher.number(6).number(entries.len() as u64);
            entries.into_iter().for_each(|(key, value)| absorb(hasher.text(key), value));
        }
    }
}

/// Whether `now` says all that `then` did. A later version may add to an outcome.
fn covers(now: &Value, then: &Value) -> bool {
    match (now, then) {
        (Value::Object(_), Value::Object(then)) => then.iter().all(|(key, value)| covers(&now[key], value)),
        _ => link("", now) == link("", then),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_chain_follows_meaning_and_not_spelling() {
        assert_eq!(link("", &json!({"a": 1.0, "b": [null]})), link("", &json!({"b": [null], "a": 1})));
        let unlike =
            [json!(-1), json!(u64::MAX), json!(0), json!("0"), json!(false), json!(null), json!([]), json!({})];
        let links: std::collections::BTreeSet<String> = unlike.iter().map(|value| link("", value)).collect();
        assert_eq!(links.len(), unlike.len());
    }

    #[test]
    fn a_line_that_is_cut_anywhere_is_no_damage() {
        let line = r#"{"a": [-1.5e-7, true, null], "b": "\u001b"}"#;
        for end in 0..line.len() {
            let mut lines = Lines { text: &line[..end], read: 0, number: 1, chain: String::new() };
            assert!(lines.next().is_ok_and(|line| line.is_none()), "{}", &line[..end]);
        }
    }

    #[test]
    fn a_line_of_too_many_values_is_refused_before_it_is_built() {
        let text = format!(r#"{{"sandtable": "replay", "scenario": [{}0]}}"#, "0,".repeat(MOST_VALUES_IN_A_LINE));
        assert!(Replay::parse(&text).is_err_and(|diagnostic| diagnostic.cause.contains("limit of 4,000,000 values")));
    }

    #[test]
    fn an_outcome_may_gain_fields_and_not_change_any() {
        let then = json!({"end": "win", "hp": [3, 0]});
        assert!(covers(&json!({"end": "win", "hp": [3, 0], "frame": 9}), &then));
        assert!(!covers(&json!({"end": "win", "hp": [3, 1]}), &then));
    }
}

//! JSON, with a key given twice refused and not silently dropped.

use std::fmt;

use sandtable_core::diagnostic::Key;
use sandtable_core::{Diagnostic, names};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::{Deserializer, Map, Value};

use super::size::{self, Size};
use super::{SyntaxError, line_at, typography};

/// One table.
pub fn parse(text: &str) -> Result<Value, SyntaxError> {
    match value(text)? {
        table @ Value::Object(_) => Ok(table),
        _ => {
            Err(SyntaxError::new(1, "the JSON is not a table", format!("put the fields in {{ }}; {}", super::IF_A_MAP)))
        }
    }
}

pub(super) fn value(text: &str) -> Result<Value, SyntaxError> {
    let mut state = State::default();
    let mut parser = Deserializer::from_str(text);
    let parsed = Builder { state: &mut state, depth: 0 }.deserialize(&mut parser);
    let value = parsed.map_err(|error| SyntaxError {
        line: error.line(),
        diagnostic: state.diagnostic.unwrap_or(syntax(text, &error)),
    })?;
    if value["sandtable"] == "replay" {
        return Err(SyntaxError::new(1, "this is a replay, not a scenario", "`sandtable replay` plays or verifies it"));
    }
    parser.end().map_err(|error| {
        let advice = "a file holds one scenario; `sandtable batch` reads one a line";
        SyntaxError::new(error.line(), "more text follows the scenario's closing bracket", advice)
    })?;
    Ok(value)
}

fn syntax(text: &str, error: &serde_json::Error) -> Diagnostic {
    let message = error.to_string();
    let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
    let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
    let advice = match line.as_bytes().get(error.column().saturating_sub(1)) {
        _ if error.is_eof() => Some("the text stops short: close each bracket and quote"),
        _ if cause == "trailing comma" => Some("remove the comma before the closing bracket"),
        Some(b'/' | b'#') => Some("JSON has no comments; remove it, or write TOML"),
        Some(b'\'') => Some("JSON needs double quotes"),
        Some(b'T' | b'F' | b'N' | b'I') => Some("JSON has true, false and null, and no NaN or Infinity"),
        _ => typography(text, error.line()),
    };
    let diagnostic = Diagnostic::new(format!("not valid JSON at column {}: {cause}", error.column().max(1)));
    Diagnostic { advice: advice.map(String::from), ..diagnostic }
}

#[derive(Default)]
struct State {
    size: Size,
    /// Why the parser was stopped, since its own errors hold only text.
    diagnostic: Option<Diagnostic>,
}

impl State {
    fn check<E: de::Error>(&mut self, check: impl FnOnce(&mut Size) -> Result<(), Diagnostic>) -> Result<(), E> {
        self.diagnostic = check(&mut self.size).err();
        self.diagnostic.as_ref().map_or(Ok(()), |diagnostic| Err(E::custom(diagnostic)))
    }
}

struct Builder<'a> {
    state: &'a mut State,
    depth: usize,
}

impl Builder<'_> {
    fn plain<E: de::Error>(self, value: impl Into<Value>) -> Result<Value, E> {
        self.state.check(Size::value).map(|()| value.into())
    }

    fn inner(&mut self) -> Builder<'_> {
        Builder { state: self.state, depth: self.depth + 1 }
    }
}

impl<'de> DeserializeSeed<'de> for Builder<'_> {
    type Value = Value;

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<Value, D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Builder<'_> {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a JSON value")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        self.plain(Value::Null)
    }

    fn visit_bool<E: de::Error>(self, flag: bool) -> Result<Value, E> {
        self.plain(flag)
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<Value, E> {
        self.plain(number)
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Value, E> {
        self.plain(number)
    }

    fn visit_f64<E: de::Error>(self, number: f64) -> Result<Value, E> {
        self.plain(number)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Value, E> {
        self.plain(text)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Value, A::Error> {
        self.state.check(|size| size.table(self.depth + 1))?;
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(self.inner())? {
            items.push(item);
        }
        Ok(items.into())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Value, A::Error> {
        self.state.check(|size| size.table(self.depth + 1))?;
        let mut table = Map::new();
        while let Some(key) = entries.next_key::<String>()? {
            self.state.check(|size| match table.contains_key(&key) {
                true => Err(Diagnostic::new(format!("`{}` is given twice", names::clipped(&key))).advise("keep one")),
                false => size::check_width(table.len()).and(size.value()),
            })?;
            table.insert(key, entries.next_value_seed(self.inner())?);
        }
        Ok(table.into())
    }
}

/// Follows a path through text that is known to be JSON.
pub(super) fn line_of(text: &str, path: &[Key]) -> Option<usize> {
    let mut value = text.trim_start();
    let mut found = None;
    for key in path {
        let Some(inner) = child(value, key) else { break };
        (value, found) = (inner, Some(text.len() - inner.len()));
    }
    found.map(|offset| line_at(text.as_bytes(), offset))
}

/// The line that each entry starts on, in text that is known to be a JSON list.
pub(super) fn lines_of_items(text: &str) -> impl Iterator<Item = usize> {
    let items = std::iter::successors(after('[', text), |item| after(',', next::<IgnoredAny>(item)?.1));
    items.scan((text, 1), |(counted_from, line), item| {
        *line += line_at(counted_from.as_bytes(), counted_from.len() - item.len()) - 1;
        *counted_from = item;
        Some(*line)
    })
}

/// The rest of the text, from the value under `key` of the table or list that it starts with.
fn child<'a>(text: &'a str, key: &Key) -> Option<&'a str> {
    match key {
        Key::Index(index) => (0..*index).try_fold(after('[', text)?, |rest, _| after(',', next::<IgnoredAny>(rest)?.1)),
        Key::Name(name) => {
            let (mut entry, mut alike) = (after('{', text), None);
            while let Some((key, rest)) = entry.and_then(next::<String>) {
                let value = after(':', rest)?;
                if key == *name {
                    return Some(value);
                }
                alike = alike.or(names::same(&key, name).then_some(value));
                entry = after(',', next::<IgnoredAny>(value)?.1);
            }
            alike
        }
    }
}

fn after(mark: char, text: &str) -> Option<&str> {
    Some(text.trim_start().strip_prefix(mark)?.trim_start())
}

fn next<T: DeserializeOwned>(text: &str) -> Option<(T, &str)> {
    let mut values = Deserializer::from_str(text).into_iter();
    Some((values.next()?.ok()?, &text[values.byte_offset()..]))
}

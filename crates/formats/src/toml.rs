//! TOML.

use std::ops::Range;

use sandtable_core::diagnostic::Key;
use sandtable_core::{Diagnostic, limits, names};
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeString, DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::location::is_about_key;
use super::reading::paths;
use super::size::{self, Size};
use super::{Format, Location, Reading, SyntaxError, UNREAD, typography_advice};

/// The parser keeps every token in memory, even a line end.
const TOKENS_MAX: usize = 6_000_000;

/// Reads on past each faulty line of the form `key = value`, so that one run finds the errors after it too.
pub(super) fn read(text: &str) -> Result<Reading, Vec<SyntaxError>> {
    /// Each faulty line takes another pass over the text.
    const MOST_PARSED_BYTES: usize = 8 << 20;
    let mut errors = match parse(text) {
        Ok(value) => return Ok(Reading::new(value, Format::Toml).with_doubtful_points(text)),
        Err(error) => vec![error],
    };
    let mut mended = text.to_owned();
    for _ in 0..MOST_PARSED_BYTES / text.len().max(1 << 12) {
        let Some(without_last) = errors.last().and_then(|last| without_value(&mended, last)) else { break };
        mended = without_last;
        match parse(&mended) {
            Ok(value) => {
                let gaps = paths(&value, |value| value == UNREAD);
                return Ok(Reading { errors, gaps, mended: Some(mended), ..Reading::new(value, Format::Toml) });
            }
            Err(error) if errors.iter().all(|known| known.location.line != error.location.line) => errors.push(error),
            Err(_) => break,
        }
    }
    Err(errors)
}

/// The text with [`UNREAD`] for the value on an error's line, if that value is all on that line.
fn without_value(text: &str, error: &SyntaxError) -> Option<String> {
    let mut lines = Vec::from_iter(text.split('\n'));
    let index = error.location.line.checked_sub(1).filter(|_| error.diagnostic.cause.starts_with("not valid TOML"))?;
    let (key, value) = lines.get(index)?.split_once('=')?;
    let is_whole = value.matches(['[', '{']).count() == value.matches([']', '}']).count()
        && !["\"\"\"", "'''"].iter().any(|quotes| value.contains(quotes));
    let is_repeat = error.diagnostic.cause.contains("duplicate key");
    let mended = if is_repeat { String::new() } else { format!("{key}= \"{UNREAD}\"") };
    lines[index] = &mended;
    (is_whole && !key.contains(['[', '{'])).then(|| lines.join("\n"))
}

pub(super) fn parse(text: &str) -> Result<Value, SyntaxError> {
    check_tokens(text)?;
    let table = DeTable::parse(text).map_err(|error| explain(text, &error))?;
    if table.get_ref().is_empty() {
        return Err(SyntaxError::new(1, "the file is empty but for comments", "add a line such as game = \"arena\""));
    }
    // The game would refuse too many units as well, but only after it has checked each of them.
    let units = table.get_ref().get("units").and_then(|units| units.get_ref().as_array());
    if let Some(units) = units.filter(|units| units.len() > limits::UNITS) {
        let diagnostic = size::check_width(units.len()).err().unwrap_or_else(|| size::too_many(limits::UNITS, "units"));
        return Err(SyntaxError::at(text, units[limits::UNITS].span(), diagnostic));
    }
    convert(root(table), 0).map_err(|(span, diagnostic)| SyntaxError::at(text, span, diagnostic))
}

fn root(table: Spanned<DeTable>) -> Spanned<DeValue> {
    Spanned::new(table.span(), DeValue::Table(table.into_inner()))
}

/// Refuses a text over the size limits before any tree is built.
fn check_tokens(text: &str) -> Result<(), SyntaxError> {
    let (mut size, mut dots, mut keys) = (Size::default(), 0, 0);
    for (count, token) in Source::new(text).lex().enumerate() {
        let counted = match token.kind() {
            _ if count > TOKENS_MAX => Err(size::too_many(TOKENS_MAX, "words, marks and line ends")),
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                keys = 0;
                size.open_bracket()
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => size.close_bracket(),
            // Each dot in a key such as `a.b.c` opens a table.
            TokenKind::Dot => {
                dots += 1;
                size.table(dots)
            }
            // Very many keys in a row are what the parser is slowest on. Any other wide table is refused after parsing.
            TokenKind::Equals => {
                (dots, keys) = (0, keys + 1);
                size::check_width(keys)
            }
            TokenKind::Comma | TokenKind::Newline => {
                dots = 0;
                Ok(())
            }
            TokenKind::Whitespace | TokenKind::Comment => Ok(()),
            _ => size.value(),
        };
        counted.map_err(|diagnostic| SyntaxError::at(text, token.span().start()..token.span().end(), diagnostic))?;
    }
    Ok(())
}

fn explain(text: &str, error: &toml::de::Error) -> SyntaxError {
    let span = error.span().unwrap_or_default();
    let location = Location::of(text, span.clone());
    let at = text.get(span).map(str::trim).filter(|culprit| !culprit.is_empty());
    let at = at.map(|culprit| format!(" at `{}`", names::clipped(culprit))).unwrap_or_default();
    let diagnostic = Diagnostic::new(format!("not valid TOML{at}: {}", error.message()));
    let advice =
        typography_advice(text, location.line).or_else(|| decimal_comma_advice(text.lines().nth(location.line - 1)?));
    SyntaxError { location, diagnostic: Diagnostic { advice: advice.map(String::from), ..diagnostic } }
}

fn decimal_comma_advice(line: &str) -> Option<&'static str> {
    let value = line.split('#').next()?.split_once('=')?.1.trim();
    let is_number = value.contains(',') && value.replace(',', "").parse::<f64>().is_ok();
    is_number.then_some("write a number with a decimal point and no commas")
}

/// JSON has no NaN, infinity or dates, so these become text. A number field then refuses them and quotes them.
fn convert(value: Spanned<DeValue>, depth: usize) -> Result<Value, (Range<usize>, Diagnostic)> {
    let width = match value.get_ref() {
        DeValue::Array(items) => Some(items.iter().filter(|item| item.get_ref().is_table()).count()),
        DeValue::Table(table) => Some(table.len()),
        _ => None,
    };
    if let Some(width) = width {
        size::check_depth(depth + 1).and(size::check_width(width)).map_err(|diagnostic| (value.span(), diagnostic))?;
    }
    Ok(match value.into_inner() {
        DeValue::String(text) => text.into(),
        DeValue::Boolean(flag) => flag.into(),
        DeValue::Datetime(date) => date.to_string().into(),
        DeValue::Integer(number) => {
            let whole = i128::from_str_radix(number.as_str(), number.radix()).ok();
            whole.and_then(serde_json::Number::from_i128).map_or_else(|| number.to_string().into(), Value::Number)
        }
        DeValue::Float(number) => {
            let finite = number.as_str().parse().ok().and_then(serde_json::Number::from_f64);
            finite.map_or_else(|| number.as_str().into(), Value::Number)
        }
        DeValue::Array(items) => items.into_iter().map(|item| convert(item, depth + 1)).collect::<Result<_, _>>()?,
        DeValue::Table(table) => {
            let entries = table.into_iter().map(|(key, value)| Ok((key.into_inner(), convert(value, depth + 1)?)));
            entries.collect::<Result<_, _>>()?
        }
    })
}

pub(super) fn locate(text: &str, diagnostics: &[Diagnostic]) -> Vec<Option<Location>> {
    let file = DeTable::parse(text).ok().map(root);
    diagnostics.iter().map(|diagnostic| find(text, file.as_ref()?, diagnostic)).collect()
}

/// Follows a diagnostic's path as far as the file has it.
fn find(text: &str, mut value: &Spanned<DeValue>, diagnostic: &Diagnostic) -> Option<Location> {
    let mut found = None;
    for step in &diagnostic.path {
        let Some((key, inner)) = child(value, step) else { return found.map(|span| Location::of(text, span)) };
        let wrong_key = key.filter(|key| is_about_key(diagnostic, key.get_ref()));
        (value, found) = (inner, Some(wrong_key.map_or(inner.span(), Spanned::span)));
    }
    let row = diagnostic.row.and_then(|row| row_of_string(text, value, row));
    row.or(found.map(|span| Location::of(text, span)))
}

/// A row of a drawing that is written as a string of several lines.
fn row_of_string(text: &str, value: &Spanned<DeValue>, row: usize) -> Option<Location> {
    let written = text.get(value.span()).filter(|written| value.get_ref().is_str() && written.contains('\n'))?;
    // A line end right after the opening quotes is not part of the string.
    let skipped = usize::from(written.get(3..4) == Some("\n"));
    let first_line = Location::of(text, value.span()).line;
    Some(Location::whole_line(first_line + (skipped + row).min(written.matches('\n').count())))
}

/// The value one step down, with its key if it is in a table.
fn child<'a, 't>(
    value: &'a Spanned<DeValue<'t>>,
    step: &Key,
) -> Option<(Option<&'a Spanned<DeString<'t>>>, &'a Spanned<DeValue<'t>>)> {
    match step {
        Key::Index(index) => Some((None, value.get_ref().get(*index)?)),
        Key::Name(name) => {
            let table = value.get_ref().as_table()?;
            let exact = table.get_key_value(name.as_str());
            let (key, inner) = exact.or_else(|| table.iter().find(|(key, _)| names::same(key.get_ref(), name)))?;
            Some((Some(key), inner))
        }
    }
}

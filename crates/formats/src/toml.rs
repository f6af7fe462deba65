//! TOML.

use sandtable_core::diagnostic::Key;
use sandtable_core::{Diagnostic, limits, names};
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind;

use super::size::{self, Size};
use super::{SyntaxError, line_at, typography};

pub(super) fn parse(text: &str) -> Result<Value, SyntaxError> {
    let syntax_error = |(offset, diagnostic)| SyntaxError { line: line_at(text.as_bytes(), offset), diagnostic };
    measure(text).map_err(syntax_error)?;
    let table = DeTable::parse(text).map_err(|error| syntax(text, &error))?;
    if table.get_ref().is_empty() {
        return Err(SyntaxError::new(1, "the file is empty but for comments", "add a line such as game = \"arena\""));
    }
    convert(root(table), 0).map_err(syntax_error)
}

fn root(table: Spanned<DeTable>) -> Spanned<DeValue> {
    Spanned::new(table.span(), DeValue::Table(table.into_inner()))
}

/// Refuses what is too large or too deep from its tokens alone, which takes no memory.
fn measure(text: &str) -> Result<(), (usize, Diagnostic)> {
    // The parser keeps every token, even a line end.
    const TOKENS: usize = 6_000_000;
    let (mut size, mut brackets, mut dots, mut units) = (Size::default(), 0, 0, 0);
    let (mut widths, mut headers, mut in_value) = ([0; limits::NESTING + 1], 0, false);
    for (count, token) in Source::new(text).lex().enumerate() {
        let counted = match token.kind() {
            _ if count > TOKENS => Err(size::too_many(TOKENS, "words, marks and line ends")),
            kind @ (TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket) => {
                if kind == TokenKind::LeftCurlyBracket {
                    widths[brackets] += 1;
                } else if brackets == 0 && !in_value {
                    widths[0] = 0;
                    headers += usize::from(!text[token.span().start()..].starts_with("[["));
                }
                let widest = widths[brackets].max(headers);
                brackets += 1;
                size.table(brackets).and(size::check_width(widest)).map(|()| widths[brackets] = 0)
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                brackets = brackets.saturating_sub(1);
                Ok(())
            }
            TokenKind::Dot => {
                dots += 1;
                size.table(dots)
            }
            TokenKind::Equals => {
                (dots, in_value) = (0, true);
                widths[brackets] += 1;
                size::check_width(widths[brackets])
            }
            TokenKind::Comma | TokenKind::Newline => {
                (dots, in_value) = (0, in_value && brackets > 0);
                Ok(())
            }
            TokenKind::Whitespace | TokenKind::Comment => Ok(()),
            // Parsing this many `[[units]]` only to refuse them would take a second.
            TokenKind::Atom if brackets == 2 && text[token.span().start()..].starts_with("units]]") => {
                units += 1;
                if units > limits::UNITS { Err(size::too_many(limits::UNITS, "units")) } else { size.value() }
            }
            _ => size.value(),
        };
        counted.map_err(|diagnostic| (token.span().start(), diagnostic))?;
    }
    Ok(())
}

fn syntax(text: &str, error: &toml::de::Error) -> SyntaxError {
    let span = error.span().unwrap_or_default();
    let line = line_at(text.as_bytes(), span.start);
    let at = text.get(span).map(str::trim).filter(|culprit| !culprit.is_empty());
    let at = at.map(|culprit| format!(" at `{}`", names::clipped(culprit))).unwrap_or_default();
    let diagnostic = Diagnostic::new(format!("not valid TOML{at}: {}", error.message()));
    let advice = typography(text, line).or_else(|| decimal_comma(text.lines().nth(line - 1)?));
    SyntaxError { line, diagnostic: Diagnostic { advice: advice.map(String::from), ..diagnostic } }
}

fn decimal_comma(line: &str) -> Option<&'static str> {
    let value = line.split('#').next()?.split_once('=')?.1.trim();
    let is_number = value.contains(',') && value.replace(',', "").parse::<f64>().is_ok();
    is_number.then_some("write a number with a decimal point and no commas")
}

/// JSON has no NaN, infinity or dates. They become text, which no number field takes, so the diagnostic names them.
fn convert(value: Spanned<DeValue>, depth: usize) -> Result<Value, (usize, Diagnostic)> {
    if matches!(value.get_ref(), DeValue::Array(_) | DeValue::Table(_)) {
        size::check_depth(depth + 1).map_err(|diagnostic| (value.span().start, diagnostic))?;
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

pub(super) fn lines_of(text: &str, diagnostics: &[Diagnostic]) -> Vec<Option<usize>> {
    let file = DeTable::parse(text).ok().map(root);
    diagnostics.iter().map(|diagnostic| line_of(text, file.as_ref()?, diagnostic)).collect()
}

fn line_of(text: &str, file: &Spanned<DeValue>, diagnostic: &Diagnostic) -> Option<usize> {
    let mut value = child(file, diagnostic.path.first()?)?;
    let mut row = diagnostic.row;
    for key in &diagnostic.path[1..] {
        match child(value, key) {
            Some(inner) => value = inner,
            None => {
                row = None;
                break;
            }
        }
    }
    let line = line_at(text.as_bytes(), value.span().start);
    let written = text.get(value.span()).filter(|_| value.get_ref().is_str()).unwrap_or_default();
    // A line end right after the opening quotes is no part of the text.
    let skipped = usize::from(written.get(3..4) == Some("\n"));
    Some(line + row.map_or(0, |row| (skipped + row).min(written.matches('\n').count())))
}

fn child<'a, 'i>(value: &'a Spanned<DeValue<'i>>, key: &Key) -> Option<&'a Spanned<DeValue<'i>>> {
    match key {
        Key::Index(index) => value.get_ref().get(*index),
        Key::Name(name) => value.get_ref().get(name.as_str()).or_else(|| {
            let mut entries = value.get_ref().as_table()?.iter();
            entries.find(|(key, _)| names::same(key.get_ref(), name)).map(|(_, value)| value)
        }),
    }
}

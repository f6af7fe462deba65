//! Strict JSON, read by a parser that keeps each value's position. A key that is given twice is refused.

use std::ops::Range;

use jsonc_parser::ast::{self, ObjectProp};
use jsonc_parser::common::Ranged;
use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, ParseStringErrorKind, Scanner, ScannerOptions, parse_to_ast};
use sandtable_core::diagnostic::Key;
use sandtable_core::{Diagnostic, names};
use serde_json::{Map, Value};

use super::location::{is_about_key, line_at};
use super::size::{self, Size};
use super::{Location, SyntaxError, typography_advice};

/// The parser reads JSON5 unless each extension is turned off.
const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

const SPACES: [char; 4] = [' ', '\t', '\n', '\r'];

/// Reads a text that holds one table.
pub fn parse(text: &str) -> Result<Value, SyntaxError> {
    match convert(text, tree(text)?, 1)? {
        table @ Value::Object(_) => Ok(table),
        _ => Err(SyntaxError::new(1, "the JSON is not a table", "put the fields in { }").or_a_map()),
    }
}

/// The entries of a list, each with the line that it starts on, or `None` if the JSON is not a list.
pub(super) fn list(text: &str) -> Result<Option<Vec<(Value, usize)>>, SyntaxError> {
    let ast::Value::Array(list) = tree(text)? else { return Ok(None) };
    let (mut entries, mut line, mut counted) = (Vec::new(), 1, 0);
    for entry in list.elements {
        line += line_at(&text.as_bytes()[counted..], entry.start() - counted) - 1;
        counted = entry.start();
        entries.push((convert(text, entry, 2)?, line));
    }
    Ok(Some(entries))
}

fn tree(text: &str) -> Result<ast::Value<'_>, SyntaxError> {
    let (tree, end) = match is_short_plain_line(text).then(|| parse_tree(text)) {
        Some(Ok(tree)) => (tree, text.len()),
        _ => {
            let end = check_tokens(text)?;
            (parse_tree(&text[..end])?, end)
        }
    };
    let mark = tree.as_object().and_then(|table| table.get_string("sandtable"));
    if mark.is_some_and(|mark| mark.value == "replay") {
        return Err(SyntaxError::new(1, "this is a replay, not a scenario", "play it back or verify it instead"));
    }
    let rest = text[end..].trim_start_matches(SPACES);
    if !rest.is_empty() {
        let diagnostic = Diagnostic::new("more text follows the scenario's closing bracket")
            .advise("a file holds one scenario, and only a batch has one on each line");
        return Err(SyntaxError::at(text, text.len() - rest.len()..text.len(), diagnostic));
    }
    Ok(tree)
}

fn parse_tree(text: &str) -> Result<ast::Value<'_>, SyntaxError> {
    let parsed = parse_to_ast(text, &CollectOptions::default(), &STRICT).map_err(|error| explain(text, &error))?;
    parsed.value.ok_or_else(|| invalid(text, 0..0, "there is no value", None))
}

/// Whether a text is too short to be over a size limit, and is all printable ASCII. If such a text parses, it needs
/// no [`check_tokens`], which would be half of the time that reading a batch's line takes.
fn is_short_plain_line(text: &str) -> bool {
    text.len() < 1 << 16 && text.is_ascii() && text.bytes().min() >= Some(b' ')
}

/// Refuses a text over the size limits before any tree is built, and gives the offset where its first value ends.
///
/// It also refuses the two departures from JSON that the parser has no option for: Unicode spaces between tokens,
/// and control characters in a string. Every other mistake is left for the parser to report.
fn check_tokens(text: &str) -> Result<usize, SyntaxError> {
    let (mut scanner, mut size, mut end) = (Scanner::new(text, &ScannerOptions::default()), Size::default(), 0);
    while let Ok(Some(token)) = scanner.scan() {
        let span = scanner.token_start()..scanner.token_end();
        let gap = text[end..span.start].trim_start_matches(SPACES);
        if !gap.is_empty() {
            return Err(invalid(text, span.start - gap.len()..span.start, "unexpected kind of space", None));
        }
        let counted = match token {
            Token::OpenBrace | Token::OpenBracket => size.open_bracket(),
            Token::CloseBrace | Token::CloseBracket => size.close_bracket(),
            Token::Colon => size.key(),
            Token::Comma => Ok(()),
            Token::String(_) if text[span.clone()].bytes().any(|byte| byte < b' ') => {
                let advice = r"close its quote, or write \n or \t";
                return Err(invalid(text, span, "a string holds a line end or a control character", Some(advice)));
            }
            Token::String(_) | Token::Number(_) | Token::Boolean(_) | Token::Null => size.value(),
            Token::Word(_) | Token::CommentLine(_) | Token::CommentBlock(_) => break,
        };
        end = span.end;
        counted.map_err(|diagnostic| SyntaxError::at(text, span, diagnostic))?;
        if size.depth() == 0 {
            return Ok(end);
        }
    }
    Ok(text.len())
}

fn explain(text: &str, error: &ParseError) -> SyntaxError {
    use ParseErrorKind::{TrailingCommasNotAllowed, UnterminatedArray, UnterminatedObject};

    let end = text.trim_end().len();
    let span = match error.kind() {
        UnterminatedArray | UnterminatedObject => end..end,
        // The advice speaks of the closing bracket, so that is what is underlined.
        TrailingCommasNotAllowed => {
            let bracket = text.len() - text[error.range().end..].trim_start().len();
            bracket..bracket + 1
        }
        _ => span(&error.range()),
    };
    let advice = match (error.kind(), text.as_bytes().get(span.start)) {
        (UnterminatedArray | UnterminatedObject, _)
        | (ParseErrorKind::String(ParseStringErrorKind::UnterminatedStringLiteral), _)
        | (_, None) => Some("the text stops short: close each bracket and quote"),
        (TrailingCommasNotAllowed, _) => Some("remove the comma before the closing bracket"),
        (_, Some(b'/' | b'#')) => Some("JSON has no comments; remove it, or write TOML"),
        (_, Some(b'\'')) => Some("JSON needs double quotes"),
        (_, Some(b'T' | b'F' | b'N' | b'I')) => Some("JSON has true, false and null, and no NaN or Infinity"),
        _ => None,
    };
    invalid(text, span, &error.kind().to_string().to_lowercase(), advice)
}

fn invalid(text: &str, span: Range<usize>, cause: &str, advice: Option<&str>) -> SyntaxError {
    let location = Location::of(text, span);
    let column = location.span.as_ref().map_or(1, |span| span.start + 1);
    let advice = advice.or_else(|| typography_advice(text, location.line)).map(String::from);
    let diagnostic = Diagnostic::new(format!("not valid JSON at column {column}: {cause}"));
    SyntaxError { location, diagnostic: Diagnostic { advice, ..diagnostic } }
}

fn span(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

/// The outermost value is at depth 1.
fn convert(text: &str, tree: ast::Value, depth: usize) -> Result<Value, SyntaxError> {
    if matches!(tree, ast::Value::Array(_) | ast::Value::Object(_)) {
        size::check_depth(depth).map_err(|diagnostic| SyntaxError::at(text, span(&tree), diagnostic))?;
    }
    Ok(match tree {
        ast::Value::NullKeyword(_) => Value::Null,
        ast::Value::BooleanLit(flag) => flag.value.into(),
        ast::Value::StringLit(string) => string.value.into(),
        ast::Value::NumberLit(number) => {
            Value::Number(number.value.parse().map_err(|_| invalid(text, span(&number), "number out of range", None))?)
        }
        ast::Value::Array(list) => {
            list.elements.into_iter().map(|it| convert(text, it, depth + 1)).collect::<Result<_, _>>()?
        }
        ast::Value::Object(table) => convert_table(text, table.properties, depth)?.into(),
    })
}

fn convert_table(text: &str, entries: Vec<ObjectProp>, depth: usize) -> Result<Map<String, Value>, SyntaxError> {
    let mut table = Map::with_capacity(entries.len());
    for ObjectProp { name, value, .. } in entries {
        let key_span = span(&name);
        match table.entry(name.into_string()) {
            serde_json::map::Entry::Vacant(entry) => entry.insert(convert(text, value, depth + 1)?),
            serde_json::map::Entry::Occupied(entry) => {
                let cause = format!("`{}` is given twice", names::clipped(entry.key()));
                return Err(SyntaxError::at(text, key_span, Diagnostic::new(cause).advise("keep one")));
            }
        };
    }
    Ok(table)
}

pub(super) fn locate(text: &str, diagnostics: &[Diagnostic]) -> Vec<Option<Location>> {
    let tree = tree(text).ok();
    diagnostics.iter().map(|diagnostic| Some(Location::of(text, find(tree.as_ref()?, diagnostic)?))).collect()
}

/// Follows a diagnostic's path as far as the file has it.
fn find(mut value: &ast::Value, diagnostic: &Diagnostic) -> Option<Range<usize>> {
    let mut found = None;
    for step in &diagnostic.path {
        let Some((key, inner)) = child(value, step) else { break };
        let wrong_key = key.filter(|key| is_about_key(diagnostic, key.as_str()));
        (value, found) = (inner, Some(wrong_key.map_or_else(|| span(inner), span)));
    }
    found
}

/// The value one step down, with its key if it is in a table.
fn child<'a, 't>(
    value: &'a ast::Value<'t>,
    step: &Key,
) -> Option<(Option<&'a ast::ObjectPropName<'t>>, &'a ast::Value<'t>)> {
    match (value, step) {
        (ast::Value::Array(list), Key::Index(index)) => Some((None, list.elements.get(*index)?)),
        (ast::Value::Object(table), Key::Name(name)) => {
            let entries = || table.properties.iter();
            let exact = entries().find(|entry| entry.name.as_str() == name);
            let entry = exact.or_else(|| entries().find(|entry| names::same(entry.name.as_str(), name)))?;
            Some((Some(&entry.name), &entry.value))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use sandtable_core::random::Stream;

    use super::*;

    #[test]
    fn numbers_and_key_order_are_kept_exactly() {
        let text = r#"{"z":18446744073709551615,"a":[-9223372036854775808,0.30000000000000004,5e-324,-0.0,40.0]}"#;
        assert_eq!(parse(text).unwrap().to_string(), text);
    }

    #[test]
    fn it_reads_and_refuses_what_serde_json_does() {
        #[rustfmt::skip]
        let pieces = [
            "[", "]", "[", "]", "{", "}", "\"k\":", ",", ",", ":", "\"", "\"", "'", " ", "\n", "\t", "\u{a0}", "\u{c}",
            "0", "1", "-", "+", ".", "e", "e999", "0x1", "18446744073709551616", "true", "null", "NaN", "Infinity", "é",
            "\\", "\\n", "\\x41", "\\ud83d", "\\ude00", "//", "/**/", "#",
        ];
        let (mut stream, mut read) = (Stream::new(0, "json"), 0);
        for _ in 0..60_000 {
            let value: String = (0..1 + stream.index(5)).map(|_| pieces[stream.index(pieces.len())]).collect();
            for text in [format!("{{\"a\":{value}}}"), format!("{{\"a\":\"{value}\"}}")] {
                let expected = serde_json::from_str::<Value>(&text).ok().map(|value| value.to_string());
                read += usize::from(expected.is_some());
                assert_eq!(parse(&text).ok().map(|value| value.to_string()), expected, "{text:?}");
            }
        }
        assert!(read > 10_000, "{read}");
    }

    #[test]
    fn a_common_mistake_gets_its_own_advice() {
        for (text, line, advice) in [
            ("{\n\"a\": [1,\n2\n", 3, "stops short"),
            ("{\n\"a\": \"b,\n\"c\": 1}", 2, "close its quote"),
            ("{\n// note\n}", 2, "no comments"),
            ("{'a': 1}", 1, "double quotes"),
            ("{\"a\": True}", 1, "true, false and null"),
            ("{\"a\":\u{a0}1}", 1, "no-break"),
            ("{“a”: 1}", 1, "curly quotes"),
        ] {
            let error = parse(text).unwrap_err();
            assert!(error.location.line == line && error.diagnostic.to_string().contains(advice), "{error:?}");
        }
    }

    #[test]
    fn deep_nesting_is_refused_wherever_it_stands() {
        let nested = |lists: usize| parse(&format!("{{\"a\":{}{}}}", "[".repeat(lists), "]".repeat(lists)));
        assert!(nested(63).is_ok());
        for lists in [64, 500, 30_000] {
            assert!(nested(lists).unwrap_err().diagnostic.cause.contains("64 levels"), "{lists}");
        }
        for start in ["", "{\"a\":", "{} ", "[word ", "[/**/", "[0x1,", "[@"] {
            assert!(parse(&format!("{start}{}", "[".repeat(100_000))).is_err(), "{start}");
        }
    }
}

//! A formula's text, cut into numbers, names and marks.

use sandtable_core::{Diagnostic, names};

use crate::stats::{MAX_DICE, MAX_SIDES};

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Token {
    Number(f64),
    /// How many dice, of how many sides.
    Dice(u32, u32),
    Text(String),
    /// A name, in its normalised spelling.
    Name(String),
    /// A name in backticks, which may hold any character and is never a keyword.
    QuotedName(String),
    Mark(&'static str),
    End,
}

/// Longer marks come first. `=` and `<>` are how a spreadsheet writes `==` and `!=`.
const MARKS: [(&str, &str); 17] = [
    ("==", "=="),
    ("!=", "!="),
    ("<>", "!="),
    ("<=", "<="),
    (">=", ">="),
    ("=", "=="),
    ("<", "<"),
    (">", ">"),
    ("+", "+"),
    ("-", "-"),
    ("*", "*"),
    ("/", "/"),
    ("^", "^"),
    ("(", "("),
    (")", ")"),
    (",", ","),
    (".", "."),
];

/// Each token with its column, from 1. An error comes with its column too.
pub(super) fn tokenize(text: &str) -> Result<Vec<(Token, u32)>, (Diagnostic, u32)> {
    let (mut tokens, mut rest, mut column) = (Vec::new(), text, 1);
    while let Some(first) = rest.chars().next() {
        // A spreadsheet starts each formula with `=`.
        let length = if first.is_whitespace() || (first == '=' && tokens.is_empty()) {
            first.len_utf8()
        } else {
            let (token, length) = next_token(rest, first).map_err(|diagnostic| (diagnostic, column))?;
            tokens.push((token, column));
            length
        };
        column += rest[..length].chars().count() as u32;
        rest = &rest[length..];
    }
    tokens.push((Token::End, column));
    Ok(tokens)
}

/// The token that `text` starts with, and its length in bytes.
fn next_token(text: &str, first: char) -> Result<(Token, usize), Diagnostic> {
    if matches!(first, '\'' | '"' | '`') {
        let unclosed =
            || Diagnostic::new(format!("this {first} is never closed")).advise(format!("add a second {first}"));
        let (inner, _) = text[1..].split_once(first).ok_or_else(unclosed)?;
        let token = if first == '`' { Token::QuotedName(names::fold(inner)) } else { Token::Text(inner.to_owned()) };
        return Ok((token, inner.len() + 2));
    }
    let word_length = text.find(|c| !is_name_character(c)).unwrap_or(text.len());
    let number_length = number_length(text);
    if number_length > 0 && number_length >= word_length {
        let written = &text[..number_length];
        let number = match written.strip_suffix('%') {
            Some(percent) => format!("{percent}e-2").parse(),
            None => written.parse::<f64>(),
        };
        return match number {
            Ok(number) if number.is_finite() => Ok((Token::Number(number), number_length)),
            _ => Err(Diagnostic::new(format!("`{}` is not a finite number", names::clipped(written)))),
        };
    }
    if word_length > 0 {
        let word = names::fold(&text[..word_length]);
        return Ok((dice(&word)?.unwrap_or(Token::Name(word)), word_length));
    }
    if let Some((written, mark)) = MARKS.iter().find(|(written, _)| text.starts_with(written)) {
        return Ok((Token::Mark(mark), written.len()));
    }
    Err(Diagnostic::new(format!("`{first}` has no meaning in a formula")).advise(match first {
        '×' | '·' => "write *",
        '÷' => "write /",
        '−' | '–' => "write -",
        '&' => "write `and`",
        '|' => "write `or`",
        '!' => "write `not`",
        ';' => "put commas between a function's arguments",
        '?' | ':' => "write if(test, yes, no)",
        '‘' | '’' | '“' | '”' => "write straight quotes",
        _ => "put backticks round a stat with an unusual name",
    }))
}

fn is_name_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// How much of the text is a number such as `12`, `.5`, `1e-3` or `85%`.
fn number_length(text: &str) -> usize {
    let digits_from = |start: usize| start + text[start..].bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits_from(0);
    if text[end..].starts_with('.') && digits_from(end + 1) > end + 1 {
        end = digits_from(end + 1);
    }
    if end > 0 && text[end..].starts_with(['e', 'E']) {
        let exponent = end + 1 + usize::from(text[end + 1..].starts_with(['+', '-']));
        if digits_from(exponent) > exponent {
            return digits_from(exponent);
        }
    }
    end + usize::from(end > 0 && text[end..].starts_with('%'))
}

fn dice(word: &str) -> Result<Option<Token>, Diagnostic> {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    match word.split_once('d').filter(|(count, sides)| is_digits(count) && is_digits(sides)) {
        None => Ok(None),
        Some((count, sides)) => match (count.parse(), sides.parse()) {
            (Ok(count @ 0..=MAX_DICE), Ok(sides @ 1..=MAX_SIDES)) => Ok(Some(Token::Dice(count, sides))),
            _ => Err(Diagnostic::new(format!("`{}` cannot be rolled", names::clipped(word)))
                .advise(format!("the limit is {MAX_DICE} dice, of 1 to {MAX_SIDES} sides"))),
        },
    }
}

/// A stat's name as a formula has to write it.
pub(crate) fn quoted(stat: &str) -> String {
    let is_reserved = matches!(stat, "and" | "or" | "not" | "true" | "false" | "kind");
    match tokenize(stat).as_deref() {
        Ok([(Token::Name(name), _), _]) if name == stat && !is_reserved => stat.to_owned(),
        _ => format!("`{stat}`"),
    }
}

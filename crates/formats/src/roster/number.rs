//! Cells as values, and numbers written back in the style of the cell that they replace.

use std::ops::Range;

use sandtable_core::{Diagnostic, names};
use serde_json::Value;

use super::grid::{Cell, Content};
use crate::cell::{self, Locale};

/// How the sheet writes its numbers. In a workbook or JSON, this matters only for numbers that are typed as text.
pub(super) fn locale<'a>(cells: impl Iterator<Item = &'a Cell> + Clone, delimiter: Option<u8>) -> Locale {
    let texts = cells.filter_map(|cell| if let Content::Text(text) = &cell.content { Some(text) } else { None });
    let mut marks = texts.clone().filter_map(|text| cell::decimal_mark(text)).peekable();
    if marks.peek().is_some() || delimiter.is_none_or(|delimiter| delimiter == b',') {
        return Locale::of(marks, delimiter.unwrap_or(b','));
    }
    // With no plain decimals, a cell such as `1,5/2,5` still shows the mark.
    let inner = texts.flat_map(|text| runs(text).into_iter().filter_map(|run| cell::decimal_mark(&text[run])));
    Locale::of(inner.filter(|&mark| mark == ','), b';')
}

/// The stretches of a text that are digits, with any points and commas between them.
fn runs(text: &str) -> Vec<Range<usize>> {
    let bytes = text.as_bytes();
    let mut runs: Vec<Range<usize>> = Vec::new();
    for at in (0..bytes.len()).filter(|&at| bytes[at].is_ascii_digit()) {
        match runs.last_mut() {
            Some(run) if run.end == at || (run.end + 1 == at && matches!(bytes[run.end], b'.' | b',')) => {
                run.end = at + 1
            }
            _ => runs.push(at..at + 1),
        }
    }
    runs
}

pub(super) fn value(content: &Content, locale: Locale) -> Result<Value, Diagnostic> {
    Ok(match content {
        Content::Empty | Content::Error(_) | Content::Formula => Value::Null,
        Content::Number(number) => json_number(*number),
        Content::Flag(flag) => (*flag).into(),
        Content::List(words) => words.clone().into(),
        Content::Date(text) => text.clone().into(),
        Content::Text(text) => match (plain(text, locale)?, flag(text)) {
            (Some(number), _) => json_number(number),
            (_, Some(flag)) => flag.into(),
            _ => with_points(text, locale).into(),
        },
    })
}

fn json_number(number: f64) -> Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

/// The number in a cell that holds nothing else.
pub(super) fn plain(text: &str, locale: Locale) -> Result<Option<f64>, Diagnostic> {
    // A stat has no declared type, so in a comma-separated sheet `1,200` is read as 1200, which it nearly always is.
    let digits = cell::number(text, !text.ends_with(['%', '％']), locale)?;
    Ok(digits.as_deref().unwrap_or(text).parse().ok().filter(|number: &f64| number.is_finite()))
}

/// What spreadsheets write for a ticked box, and for an empty one.
fn flag(text: &str) -> Option<bool> {
    match names::fold(text).as_str() {
        "true" | "wahr" | "vrai" | "verdadero" => Some(true),
        "false" | "falsch" | "faux" | "falso" => Some(false),
        _ => None,
    }
}

/// Text such as `1,5/2,5` with its numbers as the game reads them.
fn with_points(text: &str, locale: Locale) -> String {
    let mut text = text.to_owned();
    if matches!(locale, Locale::Decimal(',')) {
        for run in runs(&text).into_iter().rev() {
            if let Ok(Some(digits)) = cell::number(&text[run.clone()], false, locale) {
                text.replace_range(run, &digits);
            }
        }
    }
    text
}

/// As [`with_points`], but every character keeps its place.
pub(super) fn with_points_in_place(text: &str, locale: Locale) -> String {
    let mut text = text.to_owned();
    if matches!(locale, Locale::Decimal(',')) {
        for run in runs(&text) {
            text.replace_range(run.clone(), &text[run].replace('.', "0").replace(',', "."));
        }
    }
    text
}

/// `number`, written as `model` is: with its `%`, its `+`, its thousands mark, and at least as many decimals.
pub(super) fn format_number(number: f64, model: &str, locale: Locale, delimiter: u8) -> String {
    let point = decimal_mark(model, locale, delimiter);
    let digits_of_model = model.trim_end_matches(['%', ' ', '\u{a0}', '\u{202f}']);
    let percent = if model.ends_with('%') { &model[digits_of_model.len()..] } else { "" };
    // Moving the point gives the digits that a person would type, which multiplying by 100 does not.
    let size = format!("{}e{}", number.abs(), if percent.is_empty() { 0 } else { 2 }).parse().unwrap_or(number.abs());
    let digits = size.to_string();
    let (units, decimals) = digits.split_once('.').unwrap_or((&digits, ""));
    let (model_units, model_decimals) = digits_of_model.split_once(point).unwrap_or((digits_of_model, ""));

    let mut places = decimals.len().max(model_decimals.bytes().take_while(u8::is_ascii_digit).count());
    // Where nothing shows the sheet's decimal mark, `1,125` could be read back as 1125, so it gets a fourth decimal.
    places += usize::from(places == 3 && units != "0" && matches!(locale, Locale::Unknown));
    let sign = match model.chars().next() {
        Some('−') if number < 0.0 => "−",
        _ if number < 0.0 => "-",
        Some('+') => "+",
        _ => "",
    };
    let mut text = sign.to_owned();
    let thousands_mark = model_units.trim_start_matches(['+', '-', '−', '\'']).chars().find(|c| !c.is_alphanumeric());
    for (index, digit) in units.char_indices() {
        text.extend(thousands_mark.filter(|_| index > 0 && (units.len() - index).is_multiple_of(3)));
        text.push(digit);
    }
    if places > 0 {
        text.push_str(&format!("{point}{decimals:0<places$}"));
    }
    text + percent
}

fn decimal_mark(model: &str, locale: Locale, delimiter: u8) -> char {
    match locale {
        Locale::Decimal(mark) => mark,
        Locale::Commas => '.',
        // Spreadsheets separate cells with semicolons in the countries that have a decimal comma.
        Locale::Unknown => cell::decimal_mark(model).unwrap_or(if delimiter == b';' { ',' } else { '.' }),
    }
}

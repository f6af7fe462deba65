//! Rows and cells as spreadsheets write them.

use std::collections::BTreeSet;

use sandtable_core::document::FieldType;
use sandtable_core::{Diagnostic, names};
use serde_json::Value;

use crate::SyntaxError;
use crate::fields::{Field, Fields};

pub(super) const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The character that Excel's `sep=;` line names.
fn declaration(text: &str) -> Option<char> {
    let (start, rest) = text.lines().next()?.trim_start_matches('"').split_at_checked(4)?;
    rest.chars().next().filter(|_| start.eq_ignore_ascii_case("sep="))
}

/// The same as a delimiter. Text is cut at a single byte, which would split a character that is not ASCII.
pub(super) fn declared_delimiter(text: &str) -> Option<u8> {
    declaration(text).filter(char::is_ascii).map(|mark| mark as u8)
}

/// The delimiter that the text declares, or else the first of those with the highest `rank`.
pub(super) fn choose_delimiter<Rank: Ord>(text: &str, rank: impl Fn(u8) -> Rank) -> u8 {
    let likeliest = || DELIMITERS.into_iter().rev().max_by_key(|&delimiter| rank(delimiter));
    declared_delimiter(text).or_else(likeliest).unwrap_or(b',')
}

/// Refuses a `sep=` line whose character can be no delimiter.
pub(super) fn check_declaration(text: &str) -> Result<(), SyntaxError> {
    let Some(mark) = declaration(text).filter(|mark| !mark.is_ascii()) else { return Ok(()) };
    Err(SyntaxError::new(1, format!("`{mark}` cannot separate cells"), "save the file with commas, semicolons or tabs"))
}

pub(super) struct Row {
    pub line: usize,
    pub fields: Vec<Field>,
}

impl Row {
    pub(super) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields.iter().map(|field| clean(&field.text))
    }
}

/// The rows that hold anything, without a `sep=` line.
pub(super) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    /// The width of a spreadsheet. Beyond it, one filled cell is enough to show that the row is wrong.
    const MOST_CELLS: usize = 16_384;
    let mut all = Fields::standard(text, delimiter).peekable();
    let rows = std::iter::from_fn(move || {
        let mut fields = vec![all.next()?];
        while let Some(field) = all.next_if(|field| field.place.column > 0) {
            if fields.len() < MOST_CELLS || (fields.len() == MOST_CELLS && !clean(&field.text).is_empty()) {
                fields.push(field);
            }
        }
        Some(Row { line: fields[0].place.line as usize, fields })
    });
    rows.skip(usize::from(declared_delimiter(text).is_some())).filter(|row| row.cells().any(|cell| !cell.is_empty()))
}

/// A cell without stray spaces, and without the `="7"` or `"7"` that keeps a cell as text.
pub(super) fn clean(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    let quoted = cell.strip_prefix("=\"").or_else(|| cell.strip_prefix('"')).and_then(|cell| cell.strip_suffix('"'));
    quoted.filter(|inner| !inner.contains('"')).map_or(cell, str::trim)
}

/// What is known of how a sheet writes its numbers.
#[derive(Clone, Copy, Debug)]
pub(super) enum Locale {
    /// Some of its numbers have this decimal mark beyond doubt, and none has the other.
    Decimal(char),
    /// Commas separate its cells, so a point is a decimal point, and a comma in a whole number separates thousands.
    Commas,
    Unknown,
}

impl Locale {
    pub(super) fn of(decimal_marks: impl Iterator<Item = char>, delimiter: u8) -> Self {
        match Vec::from_iter(BTreeSet::from_iter(decimal_marks))[..] {
            [mark] => Self::Decimal(mark),
            [] if delimiter == b',' => Self::Commas,
            _ => Self::Unknown,
        }
    }
}

/// The decimal mark of a number such as `0,5`, in which the mark cannot be a thousands separator.
pub(super) fn decimal_mark(cell: &str) -> Option<char> {
    let digits = cell.trim_matches(['-', '+', '−', '%', ' ']);
    decimal(digits).filter(|_| ungrouped(digits).is_none()).and(digits.chars().rfind(|c| matches!(c, '.' | ',')))
}

/// A cell as a value of this type.
pub(super) fn value(cell: &str, field_type: &FieldType, locale: Locale) -> Result<Value, Diagnostic> {
    let plain = match field_type.present() {
        FieldType::Whole { .. } => match doubtful_point(cell, locale) {
            Some([decimal, grouped]) if decimal.contains('.') => {
                let advice = format!("only a whole number fits here, so write {grouped} if that is meant");
                return Err(ambiguous(cell, &grouped, &decimal).advise(advice));
            }
            _ => number(cell, true, locale)?,
        },
        FieldType::Number { .. } => number(cell, false, locale)?,
        FieldType::Flag => match names::fold(cell).as_str() {
            "y" | "wahr" | "vrai" | "verdadero" | "vero" | "waar" => Some("true".into()),
            "n" | "falsch" | "faux" | "falso" | "onwaar" => Some("false".into()),
            _ => None,
        },
        _ => None,
    };
    field_type.coerce(plain.as_deref().unwrap_or(cell).into())
}

/// A number in any locale, in plain digits; `None` if it is no number.
pub(super) fn number(cell: &str, whole: bool, locale: Locale) -> Result<Option<String>, Diagnostic> {
    let text = cell.trim_start_matches('\'').chars().map(names::narrow).collect::<String>().replace(['−', '–'], "-");
    let (text, exponent) = match text.strip_suffix('%') {
        Some(text) if !whole => (text.trim_end(), "e-2"),
        _ => (text.as_str(), ""),
    };
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let plain = match (ungrouped(digits), decimal(digits)) {
        (Some(grouped), Some(decimal)) => Some(match locale {
            Locale::Decimal(mark) if digits.contains(mark) => decimal,
            Locale::Decimal(_) => grouped,
            Locale::Commas if digits.contains('.') => decimal,
            Locale::Commas if whole => grouped,
            Locale::Commas | Locale::Unknown => {
                return Err(ambiguous(cell, &grouped, shortest(&decimal)));
            }
        }),
        (grouped, decimal) => grouped.or(decimal),
    };
    Ok(plain.map(|plain| format!("{sign}{plain}{exponent}")))
}

pub(super) const TWO_READINGS_ADVICE: &str = "leave out the thousands mark, or add a 0 to the decimals";

fn ambiguous(cell: &str, grouped: &str, decimal: &str) -> Diagnostic {
    let cause = format!("`{}` is ambiguous: it can mean {grouped} or {decimal}", names::clipped(cell));
    Diagnostic::new(cause).advise(TWO_READINGS_ADVICE)
}

/// For a number such as `1.200` whose point is only taken to be a decimal point: that reading, and the other.
pub(super) fn doubtful_point(cell: &str, locale: Locale) -> Option<[String; 2]> {
    let digits = cell.trim_start_matches(['\'', '-', '+', '−']);
    let grouped = ungrouped(digits).filter(|_| matches!(locale, Locale::Commas) && digits.contains('.'))?;
    let sign = if cell.contains(['-', '−']) { "-" } else { "" };
    Some([shortest(&decimal(digits)?), &grouped].map(|number| format!("{sign}{number}")))
}

/// The warning for such a number.
pub(super) fn point_warning(cell: &str, locale: Locale) -> Option<Diagnostic> {
    let [decimal, grouped] = doubtful_point(cell, locale)?;
    Some(Diagnostic::new(format!("`{cell}` is read as {decimal}, but may mean {grouped}")).advise(TWO_READINGS_ADVICE))
}

fn shortest(decimal: &str) -> &str {
    decimal.trim_end_matches('0').trim_end_matches('.')
}

/// Digits read with their last point or comma as the decimal mark.
fn decimal(digits: &str) -> Option<String> {
    let (units, fraction) = digits.rsplit_once(['.', ','])?;
    Some(format!("{}.{fraction}", ungrouped(units)?)).filter(|text| text.parse::<f64>().is_ok())
}

/// The digits without their thousands separators, if those are all one character and stand between groups of three.
fn ungrouped(text: &str) -> Option<String> {
    let Some(mark) = text.chars().find(|c| !c.is_ascii_digit()) else { return Some(text.to_owned()) };
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let (first, rest) = text.split_once(mark)?;
    let grouped = (mark.is_whitespace() || ",.'’".contains(mark))
        && matches!(first.as_bytes(), [b'1'..=b'9', ..] if first.len() <= 3)
        && rest.split(mark).all(|group| group.len() == 3 && digits(group));
    grouped.then(|| text.replace(mark, ""))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_read_in_any_locale() {
        let any = FieldType::Number { min: f64::MIN, max: f64::MAX };
        for (cell, delimiter, expected) in [
            ("0,5", b';', 0.5),
            ("0,125", b';', 0.125),
            ("1.234,5", b';', 1234.5),
            ("1,234.5", b',', 1234.5),
            ("1.234", b',', 1.234),
            ("1\u{a0}234", b';', 1234.0),
            ("1'234'567", b'\t', 1234567.0),
            ("−2,50", b';', -2.5),
            ("12,5 %", b';', 0.125),
            ("1,5E+02", b';', 150.0),
        ] {
            assert_eq!(value(cell, &any, Locale::of(std::iter::empty(), delimiter)), Ok(expected.into()), "{cell}");
        }
        for (cell, delimiter) in [("1.000", b';'), ("1,500", b'\t'), ("1,500", b',')] {
            assert!(
                value(cell, &any, Locale::of(std::iter::empty(), delimiter)).unwrap_err().cause.contains("ambiguous"),
                "{cell}"
            );
        }
        let german = Locale::of(["7", "1.000", "0,5"].into_iter().filter_map(decimal_mark), b';');
        assert_eq!(["1.000", "2,125"].map(|cell| value(cell, &any, german).unwrap()), [1000.0, 2.125]);
        for cell in ["1,2,3", "1 2", "%", "-", "NaN", "#DIV/0!"] {
            assert!(value(cell, &any, Locale::Unknown).is_err(), "{cell}");
        }
    }
}

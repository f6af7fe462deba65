//! Rows and cells as spreadsheets write them.

use sandtable_core::document::Form;
use sandtable_core::{Fault, names};
use serde_json::Value;

pub(super) const DELIMITERS: [u8; 4] = [b',', b';', b'\t', b'|'];

/// The delimiter that Excel's `sep=;` line names.
pub(super) fn declared_delimiter(text: &str) -> Option<u8> {
    let first = text.lines().next()?.trim_start_matches('"').as_bytes();
    first.get(..4).filter(|start| start.eq_ignore_ascii_case(b"sep=")).and(first.get(4).copied())
}

pub(super) struct Row {
    pub line: usize,
    cells: csv::StringRecord,
}

impl Row {
    pub(super) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        self.cells.iter().map(clean)
    }
}

/// The rows that hold anything, less a `sep=` line.
pub(super) fn rows(text: &str, delimiter: u8) -> impl Iterator<Item = Row> {
    let mut reader = csv::ReaderBuilder::new();
    let records = reader.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
    // Records may differ in length and the text is UTF-8 in memory, so reading cannot fail.
    let rows = records.into_records().flatten().map(|cells| {
        // A record's position is before the blank lines that lead up to it.
        let (line, byte) = cells.position().map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        Row { line: line + text.as_bytes()[byte..].iter().take_while(|&&byte| byte == b'\n').count(), cells }
    });
    rows.skip(usize::from(declared_delimiter(text).is_some())).filter(|row| row.cells().any(|cell| !cell.is_empty()))
}

/// Without stray spaces, and without the `="7"` or `"7"` that keeps a cell as text.
fn clean(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    let quoted = cell.strip_prefix("=\"").or_else(|| cell.strip_prefix('"')).and_then(|cell| cell.strip_suffix('"'));
    quoted.filter(|inner| !inner.contains('"')).map_or(cell, str::trim)
}

/// A cell as a value of this form.
pub(super) fn value(cell: &str, form: &Form, delimiter: u8) -> Result<Value, Fault> {
    let plain = match form.present() {
        Form::Whole { .. } => number(cell, true, delimiter)?,
        Form::Number { .. } => number(cell, false, delimiter)?,
        Form::Flag => match names::fold(cell).as_str() {
            "y" | "wahr" | "vrai" | "verdadero" | "vero" | "waar" => Some("true".into()),
            "n" | "falsch" | "faux" | "falso" | "onwaar" => Some("false".into()),
            _ => None,
        },
        _ => None,
    };
    form.conform(plain.as_deref().unwrap_or(cell).into())
}

/// A number in any locale, in plain digits; `None` if it is no number.
fn number(cell: &str, whole: bool, delimiter: u8) -> Result<Option<String>, Fault> {
    let text = cell.trim_start_matches('\'').chars().map(names::narrow).collect::<String>().replace(['−', '–'], "-");
    let (text, exponent) = match text.strip_suffix('%') {
        Some(text) if !whole => (text.trim_end(), "e-2"),
        _ => (text.as_str(), ""),
    };
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['-', '+'])));
    let as_decimal = |(units, fraction): (&str, &str)| Some(format!("{}.{fraction}", ungrouped(units)?));
    let decimal = digits.rsplit_once(['.', ',']).and_then(as_decimal).filter(|text| text.parse::<f64>().is_ok());
    let plain = match (ungrouped(digits), decimal) {
        // Where commas part the cells, a point is a decimal point, and a comma in a whole number sets off thousands.
        (Some(_), Some(decimal)) if delimiter == b',' && digits.contains('.') => Some(decimal),
        (Some(grouped), Some(_)) if delimiter == b',' && whole => Some(grouped),
        (Some(grouped), Some(decimal)) => {
            let decimal = decimal.trim_end_matches('0').trim_end_matches('.');
            let cause = format!("`{}` is ambiguous: it can mean {grouped} or {decimal}", names::clipped(cell));
            return Err(Fault::new(cause).advise("write it with no thousands mark, or not with three decimals"));
        }
        (grouped, decimal) => grouped.or(decimal),
    };
    Ok(plain.map(|plain| format!("{sign}{plain}{exponent}")))
}

/// Digits less the one kind of mark that sets off their thousands.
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
        let any = Form::Number { min: f64::MIN, max: f64::MAX };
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
            assert_eq!(value(cell, &any, delimiter), Ok(expected.into()), "{cell}");
        }
        for (cell, delimiter) in [("1.000", b';'), ("1,500", b'\t'), ("1,500", b',')] {
            assert!(value(cell, &any, delimiter).unwrap_err().cause.contains("ambiguous"), "{cell}");
        }
        for cell in ["1,2,3", "1 2", "%", "-", "NaN", "#DIV/0!"] {
            assert!(value(cell, &any, b';').is_err(), "{cell}");
        }
    }
}

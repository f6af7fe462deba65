//! Changes some cells of delimited text, and leaves every other byte as it was.

use std::collections::BTreeMap;
use std::ops::Range;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE};
use sandtable_core::sheet::{self, stat_name};
use sandtable_core::{Diagnostic, names};
use serde_json::Value;

use super::grid::Place;
use super::{Sheet, number};
use crate::cell::{self, Locale};
use crate::fields::{Field, Fields};
use crate::text;

/// A new value for one stat of one kind.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub kind: String,
    pub stat: String,
    pub value: Value,
}

/// The fields of the text by record and column, so in the order of the text.
type ByPlace<T> = BTreeMap<(u32, u32), T>;

impl Sheet {
    /// The `bytes` that this sheet was read from, with these changes. `encoding` is the one that they were read with.
    pub fn edited(
        &self,
        bytes: &[u8],
        encoding: Option<&'static Encoding>,
        changes: &[Change],
    ) -> Result<Vec<u8>, Diagnostic> {
        let Some(delimiter) = self.origin.delimiter else {
            return Err(Diagnostic::new("only a CSV or TSV sheet can be rewritten"));
        };
        let (whole, encoding) =
            text::decode_exactly(bytes, encoding).map_err(|syntax_error| syntax_error.diagnostic)?;
        let text = whole.trim_start_matches('\u{feff}').trim_end_matches('\u{1a}');
        let start = whole.len() - whole.trim_start_matches('\u{feff}').len();
        let fields = Fields::new(text, delimiter).map(|field| ((field.place.record, field.place.column), field));
        let mut editor = Editor { sheet: self, fields: fields.collect(), delimiter, cells: ByPlace::new() };
        Diagnostic::gather(changes.iter().filter_map(|change| editor.change(change).err()).collect::<Vec<_>>())?;

        let edits = editor.edits(text).into_iter().map(|(span, new)| (start + span.start..start + span.end, new));
        spliced(bytes, encoding, edits)
    }
}

struct Editor<'a> {
    sheet: &'a Sheet,
    fields: ByPlace<Field>,
    delimiter: u8,
    /// The new text of each changed cell.
    cells: ByPlace<String>,
}

impl Editor<'_> {
    fn text(&self, Place { record, column, .. }: Place) -> &str {
        let written = || self.fields.get(&(record, column)).map_or("", |field| cell::clean(&field.text));
        self.cells.get(&(record, column)).map_or_else(written, String::as_str)
    }

    fn change(&mut self, Change { kind, stat, value }: &Change) -> Result<(), Diagnostic> {
        let refuse = |why: &str| Diagnostic::new(format!("{}.{} {why}", names::clipped(kind), names::clipped(stat)));
        let sheet = self.sheet;
        let cells = &sheet.places_of(kind).ok_or_else(|| refuse("is of a kind that has no row in the sheet"))?.cells;
        let (place, new) = match (sheet.column_of(stat), sheet.bonus_column(stat), value.as_f64()) {
            (Some(column), _, Some(number)) => (cells[column], self.format_number(number, cells[column], column)),
            (Some(column), _, None) => (cells[column], words(value, self.text(cells[column]))),
            (None, Some(column), Some(amount)) => {
                let target = &stat_name(stat)["vs_".len()..];
                (cells[column], self.with_bonus(self.text(cells[column]), target, amount).map_err(refuse)?)
            }
            _ => return Err(refuse("has no column in the sheet")),
        };
        self.cells.insert((place.record, place.column), new);
        Ok(())
    }

    /// A cell that held no number takes the style of the first in its column that does.
    fn format_number(&self, number: f64, place: Place, column: usize) -> String {
        let locale = self.sheet.locale;
        let models = std::iter::once(place).chain(self.sheet.places.iter().map(|kind| kind.cells[column]));
        let model =
            models.map(|place| self.text(place)).find(|text| matches!(number::plain(text, locale), Ok(Some(_))));
        number::format_number(number, model.unwrap_or_default(), locale, self.delimiter)
    }

    /// A cell such as `cavalry +22, siege +3` with another amount against one target.
    fn with_bonus(&self, cell: &str, target: &str, amount: f64) -> Result<String, &'static str> {
        // Inside text, a comma is a decimal mark only in a sheet that is known to have that mark.
        let locale = if let known @ Locale::Decimal(_) = self.sheet.locale { known } else { Locale::Commas };
        let bonuses =
            sheet::bonuses(&number::with_points_in_place(cell, locale)).into_iter().flatten().collect::<Vec<_>>();
        let own: Vec<_> = bonuses.iter().filter(|bonus| bonus.targets.iter().any(|other| other == target)).collect();
        match own[..] {
            [bonus] if bonus.targets.len() == 1 => {
                let amount = number::format_number(amount, &cell[bonus.place.clone()], locale, self.delimiter);
                // An amount that was negative keeps a sign, since the sign tells it from a number in the target's name.
                let lost_sign = cell[bonus.place.clone()].starts_with(['-', '−']) && !amount.starts_with(['-', '−']);
                let sign = if lost_sign { "+" } else { "" };
                Ok(format!("{}{sign}{amount}{}", &cell[..bonus.place.start], &cell[bonus.place.end..]))
            }
            [_] => Err("shares its number in the bonus cell with other targets"),
            [] => {
                let entry = format!(
                    "{} {}",
                    target.replace('_', " "),
                    number::format_number(amount, "+0", locale, self.delimiter)
                );
                let between = if cell.contains(';') { ";" } else { "," };
                Ok(if sheet::is_blank(cell) { entry } else { format!("{cell}{between} {entry}") })
            }
            _ => Err("is in the bonus cell more than once"),
        }
    }

    /// Each stretch of the text to replace, in order, with what replaces it.
    fn edits(&self, text: &str) -> Vec<(Range<usize>, String)> {
        let mut edits = Vec::new();
        let mut last_changed = None;
        for (&(record, column), new) in &self.cells {
            let Some((&(_, last_column), field)) = self.fields.range((record, 0)..=(record, column)).next_back() else {
                continue;
            };
            if last_column == column {
                edits.push(self.replacement(text, field, new));
            } else {
                // The row is short, so it grows as far as this cell.
                let grown = last_changed.filter(|&(other, _)| other == record).map_or(0, |(_, column)| column);
                let gap = char::from(self.delimiter).to_string().repeat((column - last_column.max(grown)) as usize);
                edits.push((field.place.bytes().end..field.place.bytes().end, gap + &self.quoted_if_needed(new)));
            }
            last_changed = Some((record, column));
        }
        edits
    }

    /// Keeps the spaces and the quotes round the old text.
    fn replacement(&self, text: &str, field: &Field, new: &str) -> (Range<usize>, String) {
        let written = &text[field.place.bytes()];
        let is_quoted = written.starts_with('"');
        let escape = |text: &str| if is_quoted { text.replace('"', "\"\"") } else { text.to_owned() };
        let old = escape(cell::clean(&field.text));
        let inside = if old.is_empty() { Some(if is_quoted { 1 } else { written.len() }) } else { written.find(&old) };
        match inside.map(|offset| field.place.bytes().start + offset) {
            Some(start) if is_quoted => (start..start + old.len(), escape(new)),
            Some(start) if written.trim() == old => (start..start + old.len(), self.quoted_if_needed(new)),
            Some(start) if self.quoted_if_needed(new) == new => (start..start + old.len(), new.to_owned()),
            _ => (field.place.bytes(), self.quoted_if_needed(new)),
        }
    }

    fn quoted_if_needed(&self, text: &str) -> String {
        let needs_quotes = text.starts_with('"') || text.contains([char::from(self.delimiter), '\n', '\r']);
        if needs_quotes { format!("\"{}\"", text.replace('"', "\"\"")) } else { text.to_owned() }
    }
}

/// The text of a cell for a value that is not a number.
fn words(value: &Value, old: &str) -> String {
    let is_yes_or_no = old.eq_ignore_ascii_case("yes") || old.eq_ignore_ascii_case("no");
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Bool(flag) if is_yes_or_no => (if *flag { "yes" } else { "no" }).to_owned(),
        Value::Bool(flag) => flag.to_string().to_uppercase(),
        Value::Array(items) => items.iter().map(|item| words(item, "")).collect::<Vec<_>>().join(", "),
        other => other.to_string(),
    }
}

/// Applies edits of the decoded text to the original bytes. Encoding the whole text again could change other
/// characters, since some encodings have two codes for one character.
fn spliced(
    bytes: &[u8],
    encoding: &'static Encoding,
    edits: impl Iterator<Item = (Range<usize>, String)>,
) -> Result<Vec<u8>, Diagnostic> {
    let mut decoder = encoding.new_decoder_with_bom_removal();
    let (mut read, mut decoded) = (0, 0);
    let mut byte_of = |offset: usize| {
        while decoded < offset && read < bytes.len() {
            decoded += decoder.decode_to_utf8(&bytes[read..=read], &mut [0; 32], false).2;
            read += 1;
        }
        read
    };
    let (mut result, mut copied) = (Vec::new(), 0);
    for (span, new) in edits {
        result.extend(&bytes[copied..byte_of(span.start)]);
        result.extend(encoded(&new, encoding)?);
        copied = byte_of(span.end);
    }
    result.extend(&bytes[copied..]);
    Ok(result)
}

fn encoded(text: &str, encoding: &'static Encoding) -> Result<Vec<u8>, Diagnostic> {
    if encoding == UTF_16LE {
        return Ok(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
    } else if encoding == UTF_16BE {
        return Ok(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
    }
    match encoding.encode(text) {
        (bytes, _, false) => Ok(bytes.into_owned()),
        _ => Err(Diagnostic::new(format!("`{}` cannot be written in {}", names::clipped(text), encoding.name()))),
    }
}

//! Kinds from a spreadsheet: a `kind` column, and a column for each field to change.

use sandtable_core::document::FieldType;
use sandtable_core::{Diagnostic, GameType, limits, names, path};
use serde_json::{Map, Value, json};

use super::cell::{self, DELIMITERS, Locale, Row};
use super::{Format, SyntaxError};

/// Columns of remarks, which are skipped unless a game has such a field. So is one whose heading starts with `#`.
const REMARKS: [&str; 6] = ["note", "notes", "comment", "comments", "description", "remarks"];

/// A row of this name sums up the others, unless it is `like` a kind.
pub(super) const SUMMARIES: [&str; 8] =
    ["total", "totals", "grand_total", "subtotal", "sum", "summe", "average", "합계"];

pub(super) struct Sheet<'a> {
    text: &'a str,
    delimiter: u8,
    header: Row,
}

enum Column<'a> {
    Kind,
    /// The path to a field within a kind.
    Field(Vec<&'a str>, &'a FieldType),
    Remark,
    Unnamed,
}

impl<'a> Sheet<'a> {
    /// Finds the header under any title. The right delimiter is the one that gives a cell `kind`.
    pub(super) fn find(text: &'a str) -> Option<Self> {
        let start = &text[..text.floor_char_boundary(1 << 18)];
        let delimiters = cell::declared_delimiter(text).map_or(DELIMITERS.to_vec(), |declared| vec![declared]);
        let headers = delimiters.into_iter().filter_map(|delimiter| {
            let header = cell::rows(start, delimiter).find(|row| row.cells().any(|cell| names::same(cell, "kind")))?;
            Some(Self { text, delimiter, header })
        });
        headers.rev().max_by_key(|sheet| sheet.header.cells().count())
    }

    pub(super) fn kinds(&self, game: &dyn GameType) -> Result<(Value, Format), SyntaxError> {
        let on_header = |diagnostic| SyntaxError::on_line(self.header.line, diagnostic);
        let Some(FieldType::Named(field_type)) = super::field(game, "kinds").map(|field| field.field_type.present())
        else {
            return Err(on_header(Diagnostic::new(format!("this is a sheet of kinds, and {} has none", game.name()))));
        };
        let columns = self.columns(field_type).map_err(on_header)?;
        let builtin = game.load(&json!({})).map_err(on_header)?.document();
        let (mut kinds, mut lines) = (Map::new(), Vec::new());
        let rows = cell::rows(self.text, self.delimiter).filter(|row| self.is_data(row));
        let rows: Vec<Row> = rows.take(limits::KINDS + 1).collect();
        if rows.is_empty() {
            return Err(on_header(
                Diagnostic::new("the sheet is empty below its header").advise("add a row for each kind"),
            ));
        }
        let cells = rows.iter().flat_map(|row| row.cells().zip(&columns));
        let numbers =
            cells.filter(|(_, column)| matches!(column, Column::Field(_, field_type) if is_numeric(field_type)));
        let locale = Locale::of(numbers.filter_map(|(cell, _)| cell::decimal_mark(cell)), self.delimiter);
        for row in &rows {
            let syntax_error = |cause: String, advice: &str| SyntaxError::new(row.line, cause, advice);
            let (name, fields) =
                Self::kind(row, &columns, locale).map_err(|diagnostic| SyntaxError::on_line(row.line, diagnostic))?;
            let shown = names::clipped(&name);
            if let Some((_, first)) = lines.iter().find(|(other, _)| *other == name) {
                return Err(syntax_error(
                    format!("the kind `{shown}` is given twice, here and on line {first}"),
                    "keep one row",
                ));
            } else if fields == json!({}) && builtin["kinds"].get(&name).is_none() {
                let advice = "fill in its cells, or start the row with # if it is a remark";
                return Err(syntax_error(format!("`{shown}` is no built-in kind, and its row sets nothing"), advice));
            } else if SUMMARIES.contains(&name.as_str()) && fields.get("like").is_none() {
                let advice = "start the row with # to skip it; a kind of that name needs a `like`";
                return Err(syntax_error(format!("`{shown}` looks like a sum of the rows above, not a kind"), advice));
            } else if lines.len() == limits::KINDS {
                return Err(syntax_error(
                    format!("the sheet is over the limit of {} kinds", limits::KINDS),
                    "remove some rows",
                ));
            }
            lines.push((name.clone(), row.line));
            kinds.insert(name, fields);
        }
        Ok((json!({"kinds": kinds}), Format::Sheet(lines)))
    }

    /// Whether a row is below the header, and is neither a repeat of the header nor a remark.
    fn is_data(&self, row: &Row) -> bool {
        row.line > self.header.line
            && !row.cells().eq(self.header.cells())
            && !row.cells().next().is_some_and(|first| first.starts_with('#') && !first.contains('\n'))
    }

    fn columns<'f>(&self, kind: &'f FieldType) -> Result<Vec<Column<'f>>, Diagnostic> {
        let mut fields = Vec::new();
        flatten(kind, &mut Vec::new(), &mut fields);
        let known: Vec<String> = fields.iter().map(|(path, _)| path.join(".")).collect();
        let mut seen = Vec::new();
        let column = |heading: &str| {
            let name = names::fold(heading);
            let column = match known.iter().position(|field| *field == name) {
                Some(index) => Column::Field(fields[index].0.clone(), fields[index].1),
                None if name == "kind" => Column::Kind,
                None if name.is_empty() => return Ok(Column::Unnamed),
                None if name.starts_with('#') || REMARKS.contains(&name.as_str()) => return Ok(Column::Remark),
                None => {
                    let diagnostic = names::unknown("column", heading, known.iter().map(String::as_str));
                    let advice = diagnostic.advice.clone().unwrap_or_default();
                    let other_ways = "A heading that starts with # is skipped, and the game `roster` takes any column";
                    let stop = if advice.ends_with('?') { "" } else { "." };
                    return Err(diagnostic.advise(format!("{advice}{stop} {other_ways}")).see("game"));
                }
            };
            if seen.contains(&name) {
                return Err(Diagnostic::new(format!("the column `{name}` is given twice")).advise("keep one"));
            }
            seen.push(name);
            Ok(column)
        };
        self.header.cells().map(column).collect()
    }

    fn kind(row: &Row, columns: &[Column], locale: Locale) -> Result<(String, Value), Diagnostic> {
        let name = row.cells().zip(columns).find(|(_, column)| matches!(column, Column::Kind));
        let name = names::fold(name.map_or("", |(name, _)| name));
        if name.is_empty() {
            return Err(Diagnostic::new("the row's `kind` cell is empty").advise("name the kind, or remove the row"));
        } else if name.contains('\n') {
            return Err(Diagnostic::new("the `kind` cell runs over several lines").advise("close its quote"));
        }
        let mut fields = json!({});
        for (index, text) in row.cells().enumerate().filter(|(_, text)| !text.is_empty()) {
            match columns.get(index).unwrap_or(&Column::Unnamed) {
                Column::Kind | Column::Remark => {}
                // Pandas and R number the rows in a first column with no heading.
                Column::Unnamed if index == 0 && text.parse::<u32>().is_ok() => {}
                Column::Unnamed => {
                    let cause = format!("cell {}, `{}`, has no heading", index + 1, names::clipped(text));
                    return Err(
                        Diagnostic::new(cause).advise("name its column, or put quotes round a cell with a comma")
                    );
                }
                Column::Field(keys, field_type) => {
                    let here = |diagnostic: Diagnostic| diagnostic.at(path!["kinds", &name, &keys.join(".")]);
                    let value = cell::value(text, field_type, locale).map_err(here)?;
                    *keys.iter().fold(&mut fields, |place, key| &mut place[*key]) = value;
                }
            }
        }
        Ok((name, fields))
    }
}

fn is_numeric(field_type: &FieldType) -> bool {
    matches!(field_type.present(), FieldType::Whole { .. } | FieldType::Number { .. })
}

fn flatten<'f>(field_type: &'f FieldType, path: &mut Vec<&'f str>, fields: &mut Vec<(Vec<&'f str>, &'f FieldType)>) {
    for field in field_type.fields() {
        path.push(&field.name);
        match field.field_type.fields() {
            [] => fields.push((path.clone(), &field.field_type)),
            _ => flatten(&field.field_type, path, fields),
        }
        path.pop();
    }
}

//! Kinds from a spreadsheet: a `kind` column, and a column for each field to change.

mod columns;

use std::ops::Range;

use sandtable_core::diagnostic::Key;
use sandtable_core::document::{FieldType, kinds};
use sandtable_core::sheet::{Role, role};
use sandtable_core::{Diagnostic, GameType, limits, names, path};
use serde_json::{Map, Value, json};

use self::columns::Column;
pub(super) use self::columns::may_start_with_hash;
use super::cell::{self, DELIMITERS, Locale, Row};
use super::fields::{self, Field};
use super::{Format, Location, Reading, SyntaxError};

/// A row of this name sums up the others, unless it is `like` a kind.
pub(super) const SUMMARIES: [&str; 8] =
    ["total", "totals", "grand_total", "subtotal", "sum", "summe", "average", "합계"];

pub(super) struct Sheet<'a> {
    text: &'a str,
    delimiter: u8,
    header: Row,
    name_column: usize,
}

/// Where a kind's row and its cells are in the text.
#[derive(Clone, Debug, PartialEq)]
pub struct RowPlaces {
    kind: String,
    line: usize,
    /// The path of each filled cell within the kind, and its bytes.
    cells: Vec<(Vec<Key>, Range<usize>)>,
}

/// Where the cell or the kind at `path` stands.
pub(super) fn locate(rows: &[RowPlaces], text: &str, path: &[Key]) -> Option<Location> {
    let [_, Key::Name(kind), field @ ..] = path else { return None };
    let row = rows.iter().find(|row| row.kind == *kind)?;
    let cell = row.cells.iter().find(|(own, _)| field.starts_with(own));
    Some(cell.map_or(Location::whole_line(row.line), |(_, bytes)| Location::of(text, bytes.clone())))
}

/// One row, as far as it could be read.
struct Kind {
    places: RowPlaces,
    fields: Value,
    /// The fields that it gives, but that could not be read.
    gaps: Vec<Vec<Key>>,
    errors: Vec<SyntaxError>,
    warnings: Vec<SyntaxError>,
    starts_with_hash: bool,
}

impl<'a> Sheet<'a> {
    /// Finds the header under any title. The right delimiter is the one that gives a cell `kind`.
    pub(super) fn find(text: &'a str) -> Option<Self> {
        Self::find_by(text, |row| row.cells().position(|cell| names::same(cell, "kind")))
    }

    /// A sheet of units whose names are under another heading, such as `Name`. Reading it says what to change.
    pub(super) fn find_misnamed(text: &'a str) -> Option<Self> {
        Self::find_by(text, |row| {
            let is_name = |cell| matches!(role(cell), Some((Role::Name, _)));
            row.cells().position(is_name).filter(|_| row.cells().any(|cell| role(cell).is_some() && !is_name(cell)))
        })
    }

    fn find_by(text: &'a str, name_column: impl Fn(&Row) -> Option<usize>) -> Option<Self> {
        let start = &text[..text.floor_char_boundary(1 << 18)];
        let delimiters = cell::declared_delimiter(text).map_or(DELIMITERS.to_vec(), |declared| vec![declared]);
        let headers = delimiters.into_iter().filter_map(|delimiter| {
            let (name_column, header) = cell::rows(start, delimiter).find_map(|row| Some((name_column(&row)?, row)))?;
            Some(Self { text, delimiter, header, name_column })
        });
        headers.rev().max_by_key(|sheet| sheet.header.fields.len())
    }

    pub(super) fn read(&self, game: &dyn GameType) -> Result<Reading, Vec<SyntaxError>> {
        let on_header = |diagnostic| vec![SyntaxError::on_line(self.header.line, diagnostic)];
        let Some(FieldType::Named(field_type)) = super::field(game, "kinds").map(|field| field.field_type.present())
        else {
            let diagnostic = Diagnostic::new(format!("this is a sheet of kinds, and {} has none", game.name()));
            return Err(on_header(diagnostic.advise("name another game").see("game")));
        };
        if let Some(field) = self.header.fields.iter().find(|field| field.is_unclosed) {
            return Err(vec![self.at_quote(field)]);
        }
        let (columns, faults) = columns::read(&Vec::from_iter(self.header.cells()), self.name_column, field_type);
        let faults = faults.into_iter().take(limits::FAULTS);
        let mut errors = Vec::from_iter(faults.map(|(column, fault)| self.at(&self.header.fields[column], fault)));
        let builtin = game.load(&json!({})).map_err(on_header)?.document();
        let builtin = Vec::from_iter(builtin["kinds"].as_object().into_iter().flat_map(Map::keys).cloned());

        let rows = self.rows(&mut errors);
        let cells = rows.iter().filter(|row| !is_comment(row)).flat_map(|row| row.cells().zip(&columns));
        let marks = cells.filter(|(_, column)| column.is_numeric()).filter_map(|(cell, _)| cell::decimal_mark(cell));
        let locale = Locale::of(marks, self.delimiter);
        let mut kinds = Vec::from_iter(rows.iter().map(|row| self.kind(row, &columns, locale, &builtin)));
        let is_drawn_as_hash = |kind: &&Kind| kind.fields["symbol"] == "#" && !kind.places.kind.is_empty();
        let mut dropped = Vec::from_iter(kinds.iter().filter(is_drawn_as_hash).map(|kind| kind.places.line));
        drop_comments(&mut kinds, game, &builtin);
        dropped.retain(|&line| kinds.iter().all(|kind| kind.places.line != line));
        if kinds.is_empty() {
            errors.extend(on_header(
                Diagnostic::new("the sheet is empty below its header").advise("add a row for each kind"),
            ));
            return Err(errors);
        }
        let mut reading = assemble(kinds, errors);
        let cause = "this row starts with #, and is not a valid kind, so it is taken for a comment";
        let advice = "if it is a kind, give it another symbol to see what is wrong with it";
        reading.warnings.extend(dropped.into_iter().map(|line| SyntaxError::new(line, cause, advice)));
        Ok(reading)
    }

    /// The rows below the header that may be kinds. An open quote in any other is added to `errors`.
    fn rows(&self, errors: &mut Vec<SyntaxError>) -> Vec<Row> {
        let below = cell::rows(self.text, self.delimiter).filter(|row| row.line > self.header.line);
        let (mut rows, mut comments) = (Vec::new(), 0);
        for row in below.filter(|row| !row.cells().eq(self.header.cells())) {
            let first_cells = self.header.cells().zip(row.cells()).next();
            let may_be_data = first_cells.is_some_and(|(heading, cell)| may_start_with_hash(heading, cell));
            let quote = row.fields.iter().find(|field| field.is_unclosed);
            if is_comment(&row) && (!may_be_data || quote.is_some() || comments > limits::KINDS) {
                let swallowing = quote.filter(|field| errors.len() < limits::KINDS && self.has_text_after(field));
                errors.extend(swallowing.map(|field| self.at_quote(field)));
                continue;
            }
            comments += usize::from(is_comment(&row));
            rows.push(row);
            if rows.len() > limits::KINDS + comments {
                break;
            }
        }
        rows
    }

    fn kind(&self, row: &Row, columns: &[Column], locale: Locale, builtin: &[String]) -> Kind {
        let name = names::fold(row.cells().nth(self.name_column).unwrap_or_default());
        let places = RowPlaces { kind: name.clone(), line: row.line, cells: Vec::new() };
        let (gaps, errors, warnings) = Default::default();
        let mut kind = Kind { places, fields: json!({}), gaps, errors, warnings, starts_with_hash: is_comment(row) };
        if let Some(field) = row.fields.iter().find(|field| field.is_unclosed) {
            let holds_cells = field.text.contains(char::from(self.delimiter));
            // In the last cell of the file, the quote has nothing to swallow.
            if self.has_text_after(field) || (holds_cells && row.fields.len() < columns.len()) {
                kind.errors.push(self.at_quote(field));
                kind.gaps.push(Vec::new());
                return kind;
            }
            kind.warnings.push(self.at_quote(field));
        }
        for (index, field) in row.fields.iter().enumerate().filter(|(_, field)| !cell::clean(&field.text).is_empty()) {
            self.read_cell(field, columns.get(index).unwrap_or(&Column::Unnamed), locale, &mut kind);
        }
        if let Some(diagnostic) = refusal(&name, &kind, builtin) {
            kind.errors.push(SyntaxError::on_line(row.line, diagnostic));
            kind.gaps.push(Vec::new());
        }
        kind
    }

    fn read_cell(&self, field: &Field, column: &Column, locale: Locale, kind: &mut Kind) {
        let text = cell::clean(&field.text);
        if fields::holds_a_row(text, self.delimiter, self.header.fields.len()) {
            kind.warnings.push(self.at(field, Diagnostic::new(fields::SWALLOWED_ROW)));
        }
        match column {
            Column::Kind | Column::Remark => {}
            Column::Refused(meant) => kind.gaps.push(meant.split('.').map(Key::from).collect()),
            // Programs such as pandas number the rows in a first column with no heading.
            Column::Unnamed if field.place.column == 0 && text.parse::<u32>().is_ok() => {}
            Column::Unnamed if kind.errors.len() >= self.header.fields.len() => {}
            Column::Unnamed => {
                let cause = format!("cell {}, `{}`, has no heading", field.place.column + 1, names::clipped(text));
                let advice = "name its column, or put quotes round a cell with a comma";
                kind.errors.push(self.at(field, Diagnostic::new(cause).advise(advice)));
            }
            Column::Field(keys, field_type) => {
                let within = Vec::from_iter(keys.iter().copied().map(Key::from));
                let here = |diagnostic: Diagnostic| {
                    self.at(field, diagnostic.at(within.clone()).at(path!["kinds", &kind.places.kind]))
                };
                match cell::value(text, field_type, locale) {
                    Ok(value) => {
                        *keys.iter().fold(&mut kind.fields, |place, key| &mut place[*key]) = value;
                        kind.warnings
                            .extend(cell::point_warning(text, locale).filter(|_| column.is_numeric()).map(here));
                    }
                    Err(diagnostic) => {
                        kind.errors.extend(diagnostic.into_list().into_iter().take(8).map(here));
                        kind.gaps.push(within.clone());
                    }
                }
                kind.places.cells.push((within, field.place.bytes()));
            }
        }
    }

    fn has_text_after(&self, field: &Field) -> bool {
        self.text[field.place.bytes().end..].contains(|c: char| !c.is_whitespace() && c != char::from(self.delimiter))
    }

    fn at(&self, field: &Field, diagnostic: Diagnostic) -> SyntaxError {
        SyntaxError {
            location: Location::on_line(self.text, field.place.line as usize, field.place.bytes()),
            diagnostic,
        }
    }

    fn at_quote(&self, field: &Field) -> SyntaxError {
        let quote = field.place.bytes().start;
        SyntaxError::at(self.text, quote..quote + 1, field.unclosed_quote())
    }
}

fn is_comment(row: &Row) -> bool {
    row.cells().next().is_some_and(|first| first.starts_with('#') && !first.contains('\n'))
}

/// Why a row is no kind, if it is not.
fn refusal(name: &String, kind: &Kind, builtin: &[String]) -> Option<Diagnostic> {
    let shown = names::clipped(name);
    let (cause, advice) = if name.is_empty() {
        ("the row's `kind` cell is empty".into(), "name the kind, or remove the row")
    } else if name.contains('\n') {
        ("the `kind` cell runs over several lines".into(), "close its quote")
    } else if kind.fields == json!({}) && kind.gaps.is_empty() && !builtin.contains(name) {
        let advice = "fill in its cells, or start the row with # if it is a remark";
        (format!("`{shown}` is no built-in kind, and its row sets nothing"), advice)
    } else if SUMMARIES.contains(&name.as_str()) && kind.fields.get("like").is_none() {
        let advice = "start the row with # to skip it; a kind of that name needs a `like`";
        (format!("`{shown}` looks like a sum of the rows above, not a kind"), advice)
    } else {
        return None;
    };
    Some(Diagnostic::new(cause).advise(advice))
}

/// A row that starts with `#` is a comment after all, unless it is a kind that the game accepts.
fn drop_comments(kinds: &mut Vec<Kind>, game: &dyn GameType, builtin: &[String]) {
    let mut names =
        Vec::from_iter(kinds.iter().filter(|kind| !kind.starts_with_hash).map(|kind| kind.places.kind.clone()));
    kinds.retain(|kind| {
        let is_valid = kind.errors.is_empty() && kind.fields != json!({}) && !names.contains(&kind.places.kind);
        names.extend(is_valid.then(|| kind.places.kind.clone()));
        is_valid || !kind.starts_with_hash
    });
    while kinds.iter().any(|kind| kind.starts_with_hash) {
        let own = Value::from_iter(kinds.iter().map(|kind| (kind.places.kind.clone(), kind.fields.clone())));
        let mut faults = kinds::misspelt(&own, builtin);
        faults.extend(game.load(&json!({"kinds": own})).err().into_iter().flat_map(Diagnostic::into_list));
        // A fault that names no kind, such as that there are too many, may be that of any.
        let is_faulty = |kind: &Kind| {
            faults.iter().any(|fault| fault.path.get(1).is_none_or(|name| *name == Key::from(&kind.places.kind)))
        };
        let count = kinds.len();
        kinds.retain(|kind| !(kind.starts_with_hash && is_faulty(kind)));
        if kinds.len() == count {
            return;
        }
    }
}

/// `errors` are those of the header and of the comments.
fn assemble(kinds: Vec<Kind>, mut errors: Vec<SyntaxError>) -> Reading {
    let (mut table, mut rows, mut gaps, mut warnings) = (Map::new(), Vec::<RowPlaces>::new(), Vec::new(), Vec::new());
    for (index, kind) in kinds.into_iter().enumerate() {
        let RowPlaces { kind: name, line, .. } = &kind.places;
        let shown = names::clipped(name);
        errors.extend(kind.errors);
        warnings.extend(kind.warnings);
        if kind.starts_with_hash {
            let cause = format!("this row starts with #, but is a valid row for `{shown}`, so it is read");
            warnings.push(SyntaxError::new(*line, cause, "to make it a comment, empty its `kind` cell"));
        }
        if let Some(first) = rows.iter().find(|row| row.kind == *name) {
            let cause = format!("the kind `{shown}` is given twice, here and on line {}", first.line);
            errors.push(SyntaxError::new(*line, cause, "keep one row"));
        } else if index == limits::KINDS {
            let cause = format!("the sheet is over the limit of {} kinds", limits::KINDS);
            errors.push(SyntaxError::new(*line, cause, "remove some rows"));
            gaps.push(path!["kinds"]);
        } else if !name.is_empty() {
            gaps.extend(kind.gaps.into_iter().map(|field| [path!["kinds", name], field].concat()));
            table.insert(name.clone(), kind.fields);
            rows.push(kind.places);
        }
    }
    Reading { errors, warnings, gaps, ..Reading::new(json!({"kinds": table}), Format::Sheet(rows)) }
}

//! Internal to sandtable, with no stable API: reads files in the forms that people save them in.
//!
//! Bytes become text, and text in any format becomes one JSON value.
//!
//! Nothing here opens a file. A value's location is looked up only when a diagnostic is about that value.

pub mod assignment;
mod cell;
mod fields;
mod foreign;
pub mod json;
pub mod lines;
mod location;
pub mod matches;
mod reading;
pub mod replay;
pub mod roster;
mod sheet;
pub mod size;
pub mod text;
mod toml;
pub mod toml_writer;

use std::ops::Range;

use sandtable_core::diagnostic::Key;
use sandtable_core::document::Field;
use sandtable_core::{Diagnostic, GameType, grid, names};
use serde_json::{Value, json};

pub use self::location::{Location, snippet};
pub use self::reading::{Reading, UNREAD};
pub use self::sheet::RowPlaces;

/// A mistake in the text itself, which keeps it from being read.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub location: Location,
    pub diagnostic: Diagnostic,
}

impl SyntaxError {
    fn new(line: usize, cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self::on_line(line, Diagnostic::new(cause).advise(advice))
    }

    fn on_line(line: usize, diagnostic: Diagnostic) -> Self {
        Self { location: Location::whole_line(line), diagnostic }
    }

    fn at(text: &str, bytes: Range<usize>, diagnostic: Diagnostic) -> Self {
        Self { location: Location::of(text, bytes), diagnostic }
    }

    /// Names the argument with which to follow the advice.
    fn see(self, argument: &'static str) -> Self {
        Self { diagnostic: self.diagnostic.see(argument), ..self }
    }

    /// Adds that the file may be a map, which is read as one only if its game is named.
    fn or_a_map(mut self) -> Self {
        let earlier = self.diagnostic.advice.take().map(|advice| advice + "; ").unwrap_or_default();
        self.diagnostic.advice = Some(earlier + "if the file is a map, name its game");
        self.see("game")
    }
}

/// A file's format, with what is needed to find a value in its text again.
#[derive(Clone, Debug, PartialEq)]
pub enum Format {
    Toml,
    Json,
    Sheet(Vec<RowPlaces>),
    Map {
        /// How many lines, such as a title, come before the map.
        skipped_lines: usize,
    },
}

/// As [`read`], for a caller that stops at the first error.
pub fn parse(text: &str, extension: &str, game: &dyn GameType) -> Result<(Value, Format), SyntaxError> {
    let Reading { value, format, errors, .. } = read(text, extension, game).map_err(|mut errors| errors.remove(0))?;
    errors.into_iter().next().map_or(Ok((value, format)), Err)
}

/// Reads text in the format that its extension names, or else that its contents show. `game` is the game that is
/// meant if the text names none. It fails, with at least one error, only if no part of the text can be used.
pub fn read(text: &str, extension: &str, game: &dyn GameType) -> Result<Reading, Vec<SyntaxError>> {
    let extension = extension.to_ascii_lowercase();
    if let Some(refusal) = foreign::refusal(text, &extension) {
        return Err(vec![refusal]);
    }
    let as_json =
        || Ok(Reading::new(json::parse(text).map_err(|error| vec![error])?, Format::Json).with_doubtful_points(text));
    let has_maps = field(game, "map").is_some();
    // A map's title may look like a header, so the text is taken for a table only if it is no valid map.
    let map_or_table = |map: Reading| match foreign::is_table(text) && game.load(&map.value).is_err() {
        true => match sheet::Sheet::find_misnamed(text) {
            Some(sheet) => sheet.read(game),
            None => {
                let cause = "this is a table and not a map, but no row has a cell `kind`";
                let advice = "give the sheet a `kind` column, or read it as the game `roster`";
                Err(vec![SyntaxError::new(1, cause, advice).see("game")])
            }
        },
        false => Ok(map),
    };
    match (extension.as_str(), text.trim_start().chars().next()) {
        (_, None) => {
            let advice = format!("`new {}` gives a file to start from", game.name());
            Err(vec![SyntaxError::new(1, "the file is empty", advice)])
        }
        (_, Some('{')) => as_json(),
        ("toml", _) => toml::read(text),
        ("json", Some('[')) if has_maps => Ok(map(text, 0)),
        ("json" | "jsonl" | "ndjson", _) => as_json(),
        ("csv" | "tsv" | "tab", _) => match sheet::Sheet::find(text) {
            Some(sheet) => sheet.read(game),
            None if has_maps => map_or_table(map_in_cells(text)),
            None => match sheet::Sheet::find_misnamed(text) {
                Some(sheet) => sheet.read(game),
                None => Err(vec![
                    SyntaxError::new(1, "no row has a cell `kind`", "give the sheet a `kind` column").or_a_map(),
                ]),
            },
        },
        _ if sets_a_field(text, game) => toml::read(text),
        _ => match sheet::Sheet::find(text) {
            Some(sheet) => sheet.read(game),
            None if has_maps => map_or_table(map(text, 0)),
            None => match (toml::parse(text), sheet::Sheet::find_misnamed(text)) {
                (Ok(_), _) => toml::read(text),
                (Err(_), Some(sheet)) => sheet.read(game),
                (Err(error), None) => Err(vec![error.or_a_map()]),
            },
        },
    }
}

/// A map file is a scenario that sets only `map`. The game cuts that text into cells, with [`grid`].
fn map(text: &str, skipped_lines: usize) -> Reading {
    Reading::new(json!({"map": text}), Format::Map { skipped_lines })
}

/// A map that a spreadsheet saved.
fn map_in_cells(text: &str) -> Reading {
    let narrow: String = text.chars().map(names::narrow).collect();
    let (rows, skipped_lines) = grid::below_title(&narrow);
    // In a sheet of one column, `5.0` is a code with decimals. In a drawing it would be three tiles.
    let row = |row| if str::contains(row, ',') { row } else { grid::without_decimals(row) };
    map(&Vec::from_iter(rows.split('\n').map(row)).join("\n"), skipped_lines)
}

/// Whether text is a designer's own sheet, for [`roster::Sheet`] to read, and not a file for [`parse`].
///
/// `usual` is the game of a file that names none. A sheet with a `kind` column changes the built-in kinds of that
/// game, so it is a roster's sheet only if that game is the roster.
pub fn is_roster(text: &str, extension: &str, usual: &dyn GameType) -> bool {
    let is_roster_game = !usual.has_builtin_rules();
    let is_list = text.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
    let is_no_sheet_of_kinds = || is_roster_game || sheet::Sheet::find(text).is_none();
    match (extension.to_ascii_lowercase().as_str(), text.trim_start().chars().next()) {
        (_, None | Some('{')) | ("toml", _) => false,
        _ if is_list => true,
        (extension, _) if foreign::refusal(text, extension).is_some() => false,
        ("json" | "jsonl" | "ndjson", _) => false,
        ("csv" | "tsv" | "tab", _) => is_no_sheet_of_kinds(),
        _ if sets_a_field(text, usual) || !is_no_sheet_of_kinds() || toml::parse(text).is_ok() => false,
        _ => roster::has_usual_headings(text) || (is_roster_game && roster::has_table(text)),
    }
}

/// The top-level field of this name in the game's files.
pub fn field<'a>(game: &'a dyn GameType, name: &str) -> Option<&'a Field> {
    game.schema().field_type().fields().iter().find(|field| names::same(&field.name, name))
}

/// Whether some line sets one of the game's fields, as only TOML would. Parsing the text does not tell TOML from a
/// map, since a row that starts with a wall, `#`, is a valid comment.
fn sets_a_field(text: &str, game: &dyn GameType) -> bool {
    text.lines()
        .filter_map(|line| line.trim_start_matches([' ', '\t', '[']).split_once(['=', '.', ']']))
        .any(|(key, _)| key.trim_start().starts_with(|c: char| c.is_ascii_alphabetic()) && field(game, key).is_some())
}

impl Format {
    /// Where each diagnostic's value is in the text. For a value that is absent, it is the nearest table around it.
    pub fn locate(&self, text: &str, diagnostics: &[Diagnostic]) -> Vec<Option<Location>> {
        match self {
            Self::Toml => toml::locate(text, diagnostics),
            Self::Json => json::locate(text, diagnostics),
            Self::Sheet(rows) => {
                diagnostics.iter().map(|diagnostic| sheet::locate(rows, text, &diagnostic.path)).collect()
            }
            Self::Map { skipped_lines } => {
                let in_map = |diagnostic: &Diagnostic| {
                    let is_of_map = diagnostic.path.first() == Some(&Key::from("map"));
                    is_of_map.then(|| Location::whole_line(1 + skipped_lines + diagnostic.row.unwrap_or(0)))
                };
                diagnostics.iter().map(in_map).collect()
            }
        }
    }
}

/// Advice about a character that a word processor or a chat program put in, if this line has one.
fn typography_advice(text: &str, line: usize) -> Option<&'static str> {
    text.lines().nth(line.saturating_sub(1))?.chars().find_map(|c| match c {
        '“' | '”' | '„' | '‘' | '’' => Some("the line has curly quotes; write straight ones"),
        '\u{a0}' | '\u{202f}' | '\u{3000}' => Some("the line has a no-break or wide space; write a plain one"),
        '\u{200b}' | '\u{feff}' => Some("the line has an invisible character; type it again"),
        '`' => Some("remove the Markdown fence"),
        '−' | '–' => Some("the line has a typographic dash; write -"),
        _ => None,
    })
}

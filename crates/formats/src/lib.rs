//! Internal to sandtable, with no stable API: files as people save them.
//!
//! Bytes become text, and text in any format becomes one JSON value.
//!
//! Nothing here opens a file. A value's line is looked up only when a diagnostic names it.

mod cell;
mod grid;
pub mod json;
pub mod lines;
pub mod roster;
mod sheet;
pub mod size;
pub mod text;
mod toml;

use sandtable_core::document::Field;
use sandtable_core::{Diagnostic, GameType, names};
use serde_json::{Value, json};

/// A diagnostic in the text itself, with its line, from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub line: usize,
    pub diagnostic: Diagnostic,
}

impl SyntaxError {
    fn new(line: usize, cause: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { line, diagnostic: Diagnostic::new(cause).advise(advice) }
    }
}

/// How a file was laid out, with what it takes to find a value's line again.
#[derive(Clone, Debug, PartialEq)]
pub enum Format {
    Toml,
    Json,
    /// The line of each kind.
    Sheet(Vec<(String, usize)>),
    /// The line of each row.
    Map(Vec<usize>),
}

/// Reads text by its extension, else by its looks. `game` is the one meant if the text does not say.
pub fn parse(text: &str, extension: &str, game: &dyn GameType) -> Result<(Value, Format), SyntaxError> {
    let as_toml = || Ok((toml::parse(text)?, Format::Toml));
    let as_json = || Ok((json::parse(text)?, Format::Json));
    let as_map = |(map, lines)| (json!({"map": map}), Format::Map(lines));
    let plain_map = || Ok(as_map((text.to_owned(), (1..=text.lines().take(1 << 20).count()).collect())));
    let has_maps = field(game, "map").is_some();
    match (extension.to_ascii_lowercase().as_str(), text.trim_start().chars().next()) {
        (_, None) => Err(SyntaxError::new(
            1,
            "the file is empty",
            format!("`sandtable new {}` prints one to start from", game.name()),
        )),
        (_, Some('{')) => as_json(),
        ("toml", _) => as_toml(),
        ("json", Some('[')) if has_maps => plain_map(),
        ("json" | "jsonl" | "ndjson", _) => as_json(),
        ("csv" | "tsv" | "tab", _) => match sheet::Sheet::find(text) {
            Some(sheet) => sheet.kinds(game),
            None if has_maps => grid::rows(text).map(as_map),
            None => Err(SyntaxError::new(
                1,
                "no row has a cell `kind`",
                format!("give the sheet a `kind` column; {IF_A_MAP}"),
            )),
        },
        _ if sets_a_field(text, game) => as_toml(),
        _ => match sheet::Sheet::find(text) {
            Some(sheet) => sheet.kinds(game),
            None if has_maps => plain_map(),
            None => as_toml().map_err(|syntax_error| SyntaxError {
                diagnostic: syntax_error.diagnostic.advise(IF_A_MAP),
                ..syntax_error
            }),
        },
    }
}

/// Whether text is a designer's own sheet, for [`roster::Sheet`] to read, and not a file for [`parse`]. `usual` is the
/// game of a file that names none. Unless that game is the roster, a sheet with a `kind` column is left to it.
pub fn is_roster(text: &str, extension: &str, usual: &dyn GameType) -> bool {
    let is_asked = !usual.has_builtin_rules();
    let is_list = text.trim_start().strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with('{'));
    let is_unclaimed = || is_asked || sheet::Sheet::find(text).is_none();
    match (extension.to_ascii_lowercase().as_str(), text.trim_start().chars().next()) {
        (_, None | Some('{')) | ("toml", _) => false,
        _ if is_list => true,
        ("json" | "jsonl" | "ndjson", _) => false,
        ("csv" | "tsv" | "tab", _) => is_unclaimed(),
        _ if sets_a_field(text, usual) || !is_unclaimed() || toml::parse(text).is_ok() => false,
        _ => roster::has_usual_headings(text) || (is_asked && roster::has_table(text)),
    }
}

const IF_A_MAP: &str = "if the file is a map, name its game with --game";

pub fn field<'a>(game: &'a dyn GameType, name: &str) -> Option<&'a Field> {
    game.schema().field_type().fields().iter().find(|field| names::same(&field.name, name))
}

/// Whether a line starts as only TOML would. Parsing cannot tell: a map's walls are TOML's comments.
fn sets_a_field(text: &str, game: &dyn GameType) -> bool {
    text.lines()
        .filter_map(|line| line.trim_start_matches([' ', '\t', '[']).split_once(['=', '.', ']']))
        .any(|(key, _)| key.trim_start().starts_with(|c: char| c.is_ascii_alphabetic()) && field(game, key).is_some())
}

impl Format {
    /// The line of each diagnostic's value, or of the nearest table around it that the text has.
    pub fn lines_of(&self, text: &str, diagnostics: &[Diagnostic]) -> Vec<Option<usize>> {
        let step = |diagnostic: &Diagnostic, depth: usize| diagnostic.path.get(depth).cloned();
        match self {
            Self::Toml => toml::lines_of(text, diagnostics),
            Self::Json => diagnostics.iter().map(|diagnostic| json::line_of(text, &diagnostic.path)).collect(),
            Self::Sheet(kinds) => {
                let line = |diagnostic| {
                    kinds.iter().find(|(kind, _)| step(diagnostic, 1) == Some(kind.into())).map(|kind| kind.1)
                };
                diagnostics.iter().map(line).collect()
            }
            Self::Map(lines) => {
                let line = |diagnostic: &Diagnostic| lines.get(diagnostic.row.unwrap_or(0)).copied();
                diagnostics
                    .iter()
                    .map(|diagnostic| line(diagnostic).filter(|_| step(diagnostic, 0) == Some("map".into())))
                    .collect()
            }
        }
    }
}

/// The line of a byte, from 1.
fn line_at(text: &[u8], offset: usize) -> usize {
    1 + text.iter().take(offset).filter(|&&byte| byte == b'\n').count()
}

/// The cure for a character that a word processor or a chat put in, if this line has one.
fn typography(text: &str, line: usize) -> Option<&'static str> {
    text.lines().nth(line.saturating_sub(1))?.chars().find_map(|c| match c {
        '“' | '”' | '„' | '‘' | '’' => Some("the line has curly quotes; write straight ones"),
        '\u{a0}' | '\u{202f}' | '\u{3000}' => Some("the line has a no-break or wide space; write a plain one"),
        '\u{200b}' | '\u{feff}' => Some("the line has an invisible character; type it again"),
        '`' => Some("remove the Markdown fence"),
        '−' | '–' => Some("the line has a typographic dash; write -"),
        _ => None,
    })
}

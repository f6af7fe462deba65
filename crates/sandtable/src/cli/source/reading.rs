//! The flags that name a file, and the way from that file to a [`Source`].

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use sandtable_core::{Diagnostic, Document, GameType, limits};
use sandtable_formats::roster::{self, Notice};
use sandtable_formats::{self as formats, Format, text};
use serde_json::{Value, json};

use super::games::{Games, refuse_misspelt_kind};
use super::message::{self, flawed};
use super::sheet::{Address, Roster, SheetFile, Unread, folder_of};
use super::{Origin, Source};
use crate::cli::write::shown;
use crate::cli::{Context, Error, Result};

/// How a file is read and changed.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Rules")]
pub(crate) struct Reading {
    /// The game, where no file says it [default: arena, or roster for a sheet with no `kind` column]
    #[arg(long)]
    pub game: Option<String>,
    /// Change a field, such as marine.hp=40 or gravity=-0.1
    #[arg(long, value_name = "FIELD=VALUE")]
    pub set: Vec<String>,
    /// The file's encoding, such as cp949, if it is not Unicode
    #[arg(long, value_name = "NAME", value_parser = text::encoding)]
    pub encoding: Option<&'static Encoding>,
}

#[derive(clap::Args, Clone, Debug, Default)]
pub(crate) struct SourceArgs {
    /// A scenario, rule set, sheet, workbook or map; - for stdin; or a game's name
    pub file: Option<PathBuf>,
    #[command(flatten)]
    pub reading: Reading,
}

impl SourceArgs {
    pub(crate) fn open(&self, context: &mut Context) -> Result<Source> {
        self.reading.open(self.file.as_deref(), context)
    }
}

impl Reading {
    /// The file with `--set` applied. No file, or a game's name, gives the built-in rules, or else the starter.
    pub(crate) fn open(&self, file: Option<&Path>, context: &mut Context) -> Result<Source> {
        self.open_unchanged(file, context)?.changed(&self.set)
    }

    pub(crate) fn open_unchanged(&self, file: Option<&Path>, context: &mut Context) -> Result<Source> {
        let games = self.games(context)?;
        let Some(file) = file else { return without_file(games.usual(), context) };
        // A bare word that is no file is taken for a game.
        if let Some(word) =
            file.to_str().filter(|word| word.chars().all(char::is_alphanumeric) && (file.is_dir() || !file.exists()))
        {
            let no_game =
                |diagnostic: Diagnostic| Diagnostic { cause: format!("`{word}` is no file and no game"), ..diagnostic };
            let game = context.game(word).map_err(no_game)?;
            return without_file(games.agree(game)?, context);
        }
        let address = Address::of(Path::new(""), file);
        let (name, extension) = (name_of(&address.path), file.extension().unwrap_or_default().to_string_lossy());
        let bytes = bytes(&address.path, limits::SCENARIO_BYTES, context)?;
        let decoded = text::decode(&bytes, self.encoding);
        let is_roster = |decoded: &text::Decoded| formats::is_roster(&decoded.text, &extension, games.usual());
        let is_sheet = || address.tab.is_some() || roster::is_workbook(&bytes) || decoded.as_ref().is_ok_and(is_roster);
        if let Some(game) = games.of_sheets().filter(|_| is_sheet()) {
            let sheet = SheetFile::parse(name.clone(), address, bytes, self.encoding);
            let sheet = Some(Arc::new(sheet.map_err(|messages| message::error(&messages))?));
            let roster = Roster { game, given: json!({"game": game.name()}), sheet };
            return of_roster(Source::made(name, Document::builtin(game)), roster, context);
        }
        let text = noted(&name, decoded, context)?;
        if address.tab.is_some() {
            return Err(Error::new(format!("{name}: the file is no workbook, so it has no tabs")));
        }
        let (value, source) = parsed(name, text, &extension, games.usual())?;
        self.of_document(source, value, folder_of(file), context)
    }

    /// `source` has the file's text, but not yet its document.
    fn of_document(&self, mut source: Source, mut file: Value, folder: &Path, context: &mut Context) -> Result<Source> {
        let games = self.games(context)?;
        let game = games.of(&mut file).map_err(|diagnostic| source.explain(diagnostic))?;
        if game.has_builtin_rules() {
            let document = games.document(game, file).and_then(refuse_misspelt_kind);
            source.document = document.map_err(|diagnostic| source.explain(diagnostic))?;
            return Ok(source);
        }
        let named = Roster::sheet_named(&file).map_err(|diagnostic| source.explain(diagnostic))?;
        let sheet = match named.map(|name| SheetFile::open(folder, name, self.encoding)).transpose() {
            Ok(sheet) => sheet,
            Err(Unread::Missing(diagnostic)) => return Err(source.explain(diagnostic)),
            Err(Unread::Flawed(messages)) => return Err(message::error(&messages)),
        };
        let addresses = sheet.iter().flat_map(|sheet| &sheet.address);
        context.inputs.extend(addresses.flat_map(|address| address.path.canonicalize()));
        of_roster(source, Roster { game, given: file, sheet: sheet.map(Arc::new) }, context)
    }

    /// Adds the `[[expect]]` tables of a second file to those of `source`.
    pub(crate) fn with_expectations(&self, source: Source, file: &Path, context: &mut Context) -> Result<Source> {
        let name = name_of(file);
        let text = noted(&name, text::decode(&bytes(file, limits::SCENARIO_BYTES, context)?, self.encoding), context)?;
        let extension = if text.trim_start().starts_with('{') { "json" } else { "toml" };
        let (tables, second) = parsed(name, text, extension, source.document.game())?;
        source.with_expectations(second, tables)
    }

    pub(crate) fn games(&self, context: &Context) -> Result<Games, Diagnostic> {
        Ok(Games { all: context.games, asked: self.game.as_deref().map(|name| context.game(name)).transpose()? })
    }
}

fn without_file(game: &'static dyn GameType, context: &mut Context) -> Result<Source> {
    if game.has_builtin_rules() {
        return Ok(Source::builtin(game));
    }
    context.note(format_args!(
        "note: {0} has no built-in units, so these are the starter's; name your own sheet, or see `sandtable new {0}`",
        game.name()
    ));
    Source::starter(game)
}

/// The text, after a note if its encoding is a guess.
fn noted(name: &str, decoded: Result<text::Decoded, formats::SyntaxError>, context: &mut Context) -> Result<String> {
    let text::Decoded { text, guess } = decoded.map_err(|syntax_error| flawed(name, "", &syntax_error))?;
    if let Some(guess) = guess {
        context.note(format_args!("note: {name}: {}", text::guess_note(guess)));
    }
    Ok(text)
}

/// The document in a text, and a source that can find its lines.
fn parsed(name: String, text: String, extension: &str, game: &'static dyn GameType) -> Result<(Value, Source)> {
    let (value, format): (Value, Format) =
        formats::parse(&text, extension, game).map_err(|syntax_error| flawed(&name, &text, &syntax_error))?;
    let origin = Origin::File(Arc::new((text, format)));
    Ok((value, Source { origin, ..Source::made(name, Document::builtin(game)) }))
}

/// What the reader has to say comes before any error, since a skipped row may be the cause of one.
fn of_roster(source: Source, roster: Roster, context: &mut Context) -> Result<Source> {
    roster.sheet.iter().flat_map(|sheet| sheet.notices()).for_each(|notice| tell(&notice, context));
    source.with_roster(roster)
}

pub(crate) fn tell(notice: &Notice, context: &mut Context) {
    match notice {
        Notice::Note(text) => context.note(format_args!("note: {text}")),
        Notice::Warning(text) => context.note(format_args!("warning: {text}")),
    }
}

pub(crate) fn name_of(path: &Path) -> String {
    if path == Path::new("-") { "stdin".into() } else { shown(path) }
}

/// Opens a file, and notes it as an input. `None` stands for stdin.
pub(crate) fn open(path: &Path, context: &mut Context) -> Result<Option<File>> {
    if path == Path::new("-") {
        return Ok(None);
    }
    context.inputs.extend(path.canonicalize());
    File::open(path).map(Some).map_err(|error| unreadable(path, &error))
}

pub(crate) fn unreadable(path: &Path, error: &io::Error) -> Error {
    Error::new(format!("cannot read {}: {error}", name_of(path)))
}

/// The bytes of a file, or of stdin for `-`. More than `limit` are refused.
pub(crate) fn bytes(path: &Path, limit: usize, context: &mut Context) -> Result<Vec<u8>> {
    let mut file = open(path, context)?;
    let stream: &mut dyn Read = match &mut file {
        Some(file) => file,
        None => &mut context.stdin,
    };
    let mut bytes = Vec::new();
    stream.take(limit as u64 + 1).read_to_end(&mut bytes).map_err(|error| unreadable(path, &error))?;
    if bytes.len() > limit {
        return Err(Error::new(format!("{}: {}", name_of(path), formats::size::too_long("file", limit))));
    }
    Ok(bytes)
}

//! A roster's sheet as a file: finding it, laying a file's own kinds over it, and naming a place in it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use sandtable_core::names::{self, printable};
use sandtable_core::{Diagnostic, Document, GameType, limits, path};
use sandtable_formats::roster::{self, Notice, Origin, Refusal, Sheet};
use sandtable_formats::{Location, size, text};
use serde_json::{Map, Value};

use super::message::{self, quoting};
use crate::cli::write::shown;

/// A path, and the tab that a `#` after it names.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub path: PathBuf,
    pub tab: Option<String>,
}

impl Address {
    /// A `#` may be part of the name of a file, of a folder or of the tab, so the files that exist decide.
    pub(crate) fn of(folder: &Path, written: &Path) -> Self {
        let whole = Self { path: folder.join(written), tab: None };
        let Some(text) = written.to_str().filter(|_| !whole.path.exists()) else { return whole };
        let split = |(at, _)| Self { path: folder.join(&text[..at]), tab: Some(text[at + 1..].to_owned()) };
        let mut splits = text.match_indices('#').map(split);
        let existing = splits.clone().find(|address| address.path.is_file());
        existing.or_else(|| splits.find(|address| has_workbook_extension(&address.path))).unwrap_or(whole)
    }
}

pub(crate) fn has_workbook_extension(path: &Path) -> bool {
    let known = ["xlsx", "xlsm", "xlsb", "xls", "ods"];
    path.extension().is_some_and(|own| known.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

pub(crate) struct SheetFile {
    /// The file, as messages call it.
    pub name: String,
    /// None for a sheet that came through a pipe.
    pub address: Option<Address>,
    pub bytes: Vec<u8>,
    pub encoding: Option<&'static Encoding>,
    pub sheet: Sheet,
}

/// Why the sheet that a file names cannot be used.
#[derive(Clone)]
pub(crate) enum Unread {
    /// The diagnostic is that of the file's `sheet`.
    Missing(Diagnostic),
    /// A message for each thing that is wrong in the sheet.
    Flawed(Vec<String>),
}

impl SheetFile {
    /// The error has a message for each syntax_error.
    pub(crate) fn parse(
        name: String,
        address: Address,
        bytes: Vec<u8>,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self, Vec<String>> {
        match Sheet::read(&bytes, address.tab.as_deref(), encoding) {
            Ok(sheet) => {
                let is_file = address.path != Path::new("-") && address.path.is_file();
                Ok(Self { name, address: is_file.then_some(address), bytes, encoding, sheet })
            }
            Err(Refusal { origin, syntax_errors }) => {
                let shown = syntax_errors
                    .iter()
                    .take(message::SHOWN)
                    .map(|syntax_error| placed(&name, &origin, &syntax_error.location, &syntax_error.diagnostic));
                Err(message::with_rest(shown.collect(), syntax_errors.len()))
            }
        }
    }

    /// Reads the sheet that a file in `folder` names.
    pub(crate) fn open(folder: &Path, written: &str, encoding: Option<&'static Encoding>) -> Result<Self, Unread> {
        // A file that was written on Windows must open elsewhere too.
        let portable = if folder.join(written).exists() { written.to_owned() } else { written.replace('\\', "/") };
        let address = Address::of(folder, Path::new(&portable));
        let name = shown(&address.path);
        let bytes = read_file(&address.path).map_err(|error| {
            let diagnostic = Diagnostic::new(format!("cannot read {}: {error}", address.path.display()));
            let advice = "name a CSV file or a workbook, relative to the file that names it";
            Unread::Missing(diagnostic.advise(advice).at(path!["sheet"]))
        })?;
        Self::parse(name, address, bytes, encoding).map_err(Unread::Flawed)
    }

    /// What `sheet = "..."` must say in a file in `folder`.
    pub(crate) fn reference_from(&self, folder: &Path) -> Option<String> {
        let Address { path, tab } = self.address.as_ref()?;
        let path = relative(path, folder)?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        Some(tab.iter().fold(path, |path, tab| format!("{path}#{tab}")))
    }

    /// What was skipped, renamed or guessed, each with the sheet's name.
    pub(crate) fn notices(&self) -> Vec<Notice> {
        let guess = self.sheet.origin.guess.map(|guess| Notice::Note(text::guess_note(guess).to_string()));
        let named = |text: &str| format!("{}: {}", title(&self.name, &self.sheet.origin), printable(text));
        let notices = guess.iter().chain(&self.sheet.notices).map(|notice| match notice {
            Notice::Note(text) => Notice::Note(named(text)),
            Notice::Warning(text) => Notice::Warning(named(text)),
        });
        notices.collect()
    }
}

/// A pipe or a device is refused, since a file that someone else wrote could otherwise make a command wait for ever.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let mut bytes = Vec::new();
    File::open(path)?.take(limits::SCENARIO_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limits::SCENARIO_BYTES {
        return Err(io::Error::other(size::too_long("file", limits::SCENARIO_BYTES)));
    }
    Ok(bytes)
}

/// The folder that a file's paths start from. That of stdin is the working folder.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|_| file.is_file() || !file.exists()).unwrap_or(Path::new(""))
}

/// The way from a folder to a file. Links among the folders are followed, since `..` follows them too.
fn relative(file: &Path, folder: &Path) -> Option<PathBuf> {
    let real = |folder: &Path| Path::new(".").join(folder).canonicalize().ok();
    let (from, to) = (real(folder)?, real(file.parent()?)?.join(file.file_name()?));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    if shared == 0 {
        // They are on different drives.
        return Some(to);
    }
    Some(from.components().skip(shared).map(|_| Component::ParentDir).chain(to.components().skip(shared)).collect())
}

fn title(name: &str, origin: &Origin) -> String {
    origin.tab.iter().fold(name.to_owned(), |name, tab| format!("{name}#{}", printable(tab)))
}

fn placed(name: &str, origin: &Origin, location: &Location, diagnostic: &Diagnostic) -> String {
    match (location.line, &origin.tab) {
        (0, _) => format!("{}: {diagnostic}", title(name, origin)),
        (row, Some(_)) => format!("{}, row {row}: {diagnostic}", title(name, origin)),
        (_, None) => quoting(name, &origin.text, location, diagnostic),
    }
}

/// A roster as its author keeps it: a file, a sheet, or a file that names a sheet.
#[derive(Clone)]
pub(crate) struct Roster {
    pub game: &'static dyn GameType,
    /// The file as it was parsed, with nothing that the sheet or the game adds.
    pub given: Value,
    pub sheet: Option<Arc<SheetFile>>,
}

impl Roster {
    /// What a file says its sheet is.
    pub(crate) fn sheet_named(file: &Value) -> Result<Option<&str>, Diagnostic> {
        let mut entries = file.as_object().into_iter().flatten().filter(|(key, _)| names::same(key, "sheet"));
        let refuse =
            |cause: &str, key: &String| Diagnostic::new(cause).advise(r#"write sheet = "units.csv""#).at(path![key]);
        match (entries.next(), entries.next()) {
            (_, Some((key, _))) => Err(refuse("`sheet` is given twice", key)),
            (None | Some((_, Value::Null)), _) => Ok(None),
            (Some((_, Value::String(name))), _) if !name.trim().is_empty() => Ok(Some(name)),
            (Some((key, _)), _) => Err(refuse("this is not the name of one file", key)),
        }
    }

    /// The file's own `[kinds.NAME]` tables.
    pub(crate) fn own_kinds(&self) -> Option<&Map<String, Value>> {
        self.given.as_object()?.iter().find(|(key, _)| names::same(key, "kinds"))?.1.as_object()
    }

    /// The document, with any warnings about the file's own kinds.
    pub(crate) fn document(&self) -> Result<(Document, Vec<Diagnostic>), Diagnostic> {
        let mut file = self.given.clone();
        let mut warnings = Vec::new();
        if let (Some(sheet), Value::Object(fields)) = (&self.sheet, &mut file) {
            fields.retain(|key, _| !names::same(key, "sheet"));
            let key = fields.keys().find(|key| names::same(key, "kinds")).cloned().unwrap_or("kinds".into());
            // Anything but a table is left for the game to refuse.
            if let Value::Object(own) = fields.entry(key).or_insert_with(|| Map::new().into()) {
                (*own, warnings) = roster::lay_over(&sheet.sheet, own)?;
            }
        }
        Ok((Document::new(self.game, file)?, warnings))
    }

    /// The message for a diagnostic with its place in the sheet, if it is about a value that the sheet gave.
    pub(crate) fn in_sheet(&self, diagnostic: &Diagnostic) -> Option<String> {
        let SheetFile { name, sheet, .. } = self.sheet.as_deref()?;
        let line = sheet
            .locate(diagnostic)
            .filter(|_| !self.own_kinds().is_some_and(|own| roster::gives(own, &diagnostic.path)))?;
        Some(placed(name, &sheet.origin, &line, diagnostic))
    }

    /// A diagnostic whose causes say where in the sheet they are.
    pub(crate) fn with_places(&self, diagnostic: Diagnostic) -> Diagnostic {
        let placed = |diagnostic: Diagnostic| {
            self.in_sheet(&diagnostic).map_or(diagnostic, |message| message::unquoted(&message))
        };
        Diagnostic::gather(diagnostic.clone().into_list().into_iter().map(placed)).err().unwrap_or(diagnostic)
    }

    /// The same roster without the file's changes to the sheet, if it makes any.
    pub(crate) fn unpatched(&self) -> Option<Self> {
        self.sheet.as_ref().and(self.own_kinds()).filter(|own| !own.is_empty())?;
        let mut given = self.given.clone();
        given.as_object_mut()?.retain(|key, _| !names::same(key, "kinds"));
        Some(Self { given, ..self.clone() })
    }
}

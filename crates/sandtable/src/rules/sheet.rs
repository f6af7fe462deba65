//! A roster's sheet as a file: finding it, laying a file's own kinds over it, and naming a place in it.

use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use sandtable_core::{Diagnostic, Document, GameType, limits, names, path};
use sandtable_formats::roster::{self, Notice, Origin, Refusal, Sheet};
use sandtable_formats::{Location, SyntaxError, size};
use serde_json::{Map, Value};

use crate::files::{has_extension, read_up_to, shown};
use crate::message::{Message, Severity, within_limit};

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
    has_extension(path, &["xlsx", "xlsm", "xlsb", "xls", "ods"])
}

pub(crate) struct SheetFile {
    /// The file, as messages call it.
    pub name: String,
    /// `None` for a sheet that is no file, such as one that came through a pipe.
    pub address: Option<Address>,
    pub bytes: Vec<u8>,
    pub encoding: Option<&'static Encoding>,
    pub sheet: Sheet,
}

/// Why a file that names a sheet cannot be used.
#[derive(Clone)]
pub(crate) enum Unread {
    /// Something is wrong in the file itself, such as the name of the sheet.
    InFile(Diagnostic),
    InSheet(FaultySheet),
}

#[derive(Clone)]
pub(crate) struct FaultySheet {
    /// One for each thing that could not be read.
    pub messages: Vec<Message>,
    /// The rest of the sheet, in which the game may find more faults.
    pub readable: Option<Arc<SheetFile>>,
}

impl FaultySheet {
    /// Whether a fault is that a kind is unknown whose row may be one that could not be read.
    pub(super) fn explains(&self, fault: &Message) -> bool {
        let name = fault.cause().strip_prefix("unknown kind `").and_then(|rest| rest.strip_suffix('`'));
        name.zip(self.readable.as_ref()).is_some_and(|(name, file)| {
            let lines = self.messages.iter().filter_map(|it| file.sheet.origin.text.lines().nth(it.line()? - 1));
            lines.map(names::fold).any(|line| line.contains(&names::fold(name)))
        })
    }
}

impl From<Diagnostic> for Unread {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::InFile(diagnostic)
    }
}

impl SheetFile {
    pub(crate) fn parse(
        name: String,
        address: Option<Address>,
        bytes: Vec<u8>,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self, FaultySheet> {
        match Sheet::read(&bytes, address.as_ref().and_then(|address| address.tab.as_deref()), encoding) {
            Ok(sheet) => {
                let address = address.filter(|address| address.path.is_file());
                Ok(Self { name, address, bytes, encoding, sheet })
            }
            Err(Refusal { origin, syntax_errors, readable }) => {
                let messages = errors_of(&name, &origin, &syntax_errors);
                let readable = readable.map(|sheet| Arc::new(Self { name, address, bytes, encoding, sheet: *sheet }));
                Err(FaultySheet { messages, readable })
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
            Unread::InFile(diagnostic.advise(advice).at(path!["sheet"]))
        })?;
        Self::parse(name, Some(address), bytes, encoding).map_err(Unread::InSheet)
    }

    /// What `sheet = "..."` must say in a file in `folder`.
    pub(crate) fn reference_from(&self, folder: &Path) -> Option<String> {
        let Address { path, tab } = self.address.as_ref()?;
        let path = relative(path, folder)?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
        Some(tab.iter().fold(path, |path, tab| format!("{path}#{tab}")))
    }

    /// What was skipped, renamed or guessed, each with the sheet's name.
    pub(crate) fn notices(&self) -> Vec<Message> {
        notices_of(&self.name, &self.sheet.origin, &self.sheet.notices)
    }
}

/// What could not be read of the sheet called `name`.
pub(crate) fn errors_of(name: &str, origin: &Origin, errors: &[SyntaxError]) -> Vec<Message> {
    let message = |error: &SyntaxError| {
        placed(Message::new(Severity::Error, error.diagnostic.clone()), name, origin, &error.location)
    };
    let (shown, rest) = within_limit(errors, |it| &it.diagnostic, Severity::Error, origin.text.len());
    shown.iter().map(message).chain(rest).collect()
}

pub(crate) fn notices_of(name: &str, origin: &Origin, notices: &[Notice]) -> Vec<Message> {
    let guess = origin.guess.map(Message::guessed_encoding);
    let notices = notices.iter().map(|notice| match notice {
        Notice::Note(text) => Message::note(text),
        Notice::Warning(text) => Message::warning(text),
    });
    let title = title(name, origin);
    guess.into_iter().chain(notices).map(|message| message.in_file(&title)).collect()
}

/// A pipe or a device is refused, since a file that someone else wrote could otherwise make a command wait for ever.
fn read_file(path: &Path) -> io::Result<Vec<u8>> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("it is not a file"));
    }
    let bytes = read_up_to(File::open(path)?, limits::SCENARIO_BYTES)?;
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
    origin.tab.iter().fold(name.to_owned(), |name, tab| format!("{name}#{}", tab))
}

fn placed(message: Message, name: &str, origin: &Origin, location: &Location) -> Message {
    let message = message.in_file(&title(name, origin));
    match (location.line, &origin.tab) {
        (0, _) => message,
        (row, Some(_)) => message.in_row(row),
        (_, None) => message.quoting(&origin.text, location),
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
        let (file, warnings) = self.file()?;
        Ok((Document::new(self.game, file)?, warnings))
    }

    /// The file with the sheet's kinds in it, and the same warnings.
    pub(super) fn file(&self) -> Result<(Value, Vec<Diagnostic>), Diagnostic> {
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
        Ok((file, warnings))
    }

    /// The message for a diagnostic with its place in the sheet, if it is about a value that the sheet gave.
    pub(crate) fn in_sheet(&self, severity: Severity, diagnostic: &Diagnostic) -> Option<Message> {
        let SheetFile { name, sheet, .. } = self.sheet.as_deref()?;
        let location = sheet
            .locate(diagnostic)
            .filter(|_| !self.own_kinds().is_some_and(|own| roster::gives(own, &diagnostic.path)))?;
        Some(placed(Message::new(severity, diagnostic.clone()), name, &sheet.origin, &location))
    }

    /// Whether the two are one file, with and without its changes to its sheet.
    pub(crate) fn has_sheet_of(&self, other: &Self) -> bool {
        self.sheet.as_ref().zip(other.sheet.as_ref()).is_some_and(|(own, other)| Arc::ptr_eq(own, other))
    }

    /// The same roster without the file's changes to the sheet, if it makes any.
    pub(crate) fn unpatched(&self) -> Option<Self> {
        self.sheet.as_ref().and(self.own_kinds()).filter(|own| !own.is_empty())?;
        let mut given = self.given.clone();
        given.as_object_mut()?.retain(|key, _| !names::same(key, "kinds"));
        Some(Self { given, ..self.clone() })
    }
}

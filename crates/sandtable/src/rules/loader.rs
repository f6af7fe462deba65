//! The way from a file to a [`Source`].

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use encoding_rs::Encoding;
use sandtable_core::scenario::find_game;
use sandtable_core::{Diagnostic, Document, GameType, limits, names, path};
use sandtable_formats::assignment::Assignment;
use sandtable_formats::{self as formats, SyntaxError, matches, roster, text};
use sandtable_simulator::Connection;
use serde_json::{Value, json};

use super::input::{Contents, GivenSheet};
use super::sheet::{Address, FaultySheet, Roster, SheetFile, Unread, folder_of};
use super::{BuiltinKinds, GameChoice, Input, ModelHint, Rules, Source};
use crate::games::GAMES;
use crate::message::{folded, within_limit};
use crate::{Error, ErrorKind, Message, Result, Severity, unread};

/// Loads [`Rules`] with a given game or encoding, or with changes that are made before the rules are validated.
///
/// ```
/// use sandtable::Loader;
///
/// let maze = Loader::new().game("dungeon").from_bytes("stage.txt", "#####\n#S.E#\n#####")?;
/// assert_eq!(maze.game(), "dungeon");
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Clone)]
pub struct Loader {
    pub(crate) games: &'static [&'static dyn GameType],
    pub(crate) game: Option<String>,
    pub(crate) encoding: Option<String>,
    pub(crate) assignments: Vec<Assignment>,
    pub(crate) hint: Option<ModelHint>,
    /// Whether a roster's `sheet = "..."` is read from the disk. If not, it is an error.
    pub(crate) opens_named_sheet: bool,
    /// Whether a sheet by itself gets a guessed model. If not, it gets an empty one.
    pub(crate) guesses_model: bool,
    /// The user's own simulator, which takes the place of any game.
    pub(crate) simulator: Option<Arc<Connection>>,
}

impl Loader {
    /// A loader that lets each file speak for itself.
    pub fn new() -> Self {
        Self {
            games: GAMES,
            game: None,
            encoding: None,
            assignments: Vec::new(),
            hint: None,
            opens_named_sheet: true,
            guesses_model: true,
            simulator: None,
        }
    }

    /// The game of a file that names none, such as a map. Otherwise a sheet is a `roster`, and the rest is `arena`.
    #[must_use]
    pub fn game(self, name: &str) -> Self {
        Self { game: Some(name.to_owned()), ..self }
    }

    /// The encoding of text that is not Unicode, such as `cp949`. Otherwise it is guessed, with a note.
    #[must_use]
    pub fn encoding(self, name: &str) -> Self {
        Self { encoding: Some(name.to_owned()), ..self }
    }

    /// Changes a field, as [`Rules::set`] does. Since this comes before validation, it can mend an invalid file.
    #[must_use]
    pub fn set(mut self, field: &str, value: impl ToString) -> Self {
        self.assignments.push(super::assignment(field, &value));
        self
    }

    /// As [`Rules::open`].
    ///
    /// # Errors
    /// If the file cannot be read or parsed, or its rules are invalid.
    pub fn open(&self, path: impl AsRef<Path>) -> Result<Rules> {
        self.load(Some(&Input::File(path.as_ref().into())))
    }

    /// As [`Rules::from_bytes`].
    ///
    /// # Errors
    /// If the contents cannot be parsed, or their rules are invalid.
    pub fn from_bytes(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<Rules> {
        self.load(Some(&Input::Bytes { name: name.to_owned(), bytes: contents.as_ref().to_vec() }))
    }

    /// No input, or a game's name, gives the built-in rules.
    pub(crate) fn load(&self, input: Option<&Input>) -> Result<Rules> {
        self.finish(self.read(input)?)
    }

    /// Makes the assignments, and validates the result.
    pub(crate) fn finish(&self, source: Source) -> Result<Rules> {
        Rules::validate(self.assign(source)?)
    }

    pub(crate) fn assign(&self, mut source: Source) -> Result<Source> {
        for (index, assignment) in self.assignments.iter().enumerate() {
            if self.assignments[index + 1..].iter().any(|later| names::same(&later.field, &assignment.field)) {
                source.notices.push(unread::argument("set", &assignment.to_string(), "the field is set again"));
            }
        }
        source.changed(&self.assignments)
    }

    /// The input as it is written, before any assignment.
    pub(crate) fn read(&self, input: Option<&Input>) -> Result<Source> {
        let (choice, encoding) = (self.game_choice()?, self.chosen_encoding()?);
        if let Some(connection) = &self.simulator {
            return of_simulator(connection, input, encoding);
        }
        let mut source = match input.map(|input| (input, input.game_name())) {
            None => without_file(choice.usual())?,
            Some((_, Some(word))) => match choice.named(word).map_err(Error::request)? {
                (game, None) => without_file(game)?,
                (game, Some(example)) => Source::named_example(game, example)?,
            },
            Some((input, None)) => of_contents(self, input.read(limits::SCENARIO_BYTES)?, choice, encoding)?,
        };
        (source.encoding, source.hint) = (encoding, self.hint);
        Ok(source)
    }

    pub(crate) fn find_game(&self, name: &str) -> Result<&'static dyn GameType> {
        find_game(self.games, name).map_err(Error::request)
    }

    pub(crate) fn game_choice(&self) -> Result<GameChoice> {
        Ok(GameChoice { all: self.games, asked: self.game.as_deref().map(|name| self.find_game(name)).transpose()? })
    }

    pub(crate) fn chosen_encoding(&self) -> Result<Option<&'static Encoding>> {
        let Some(name) = &self.encoding else { return Ok(None) };
        let unknown =
            |advice| Diagnostic::new("this is no known encoding").advise(advice).in_argument("encoding", name);
        text::encoding(name).map(Some).map_err(|advice| Error::request(unknown(advice)))
    }
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Loader {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { game, encoding, assignments, .. } = self;
        f.debug_struct("Loader").field("game", game).field("encoding", encoding).field("set", assignments).finish()
    }
}

fn without_file(game: &'static dyn GameType) -> Result<Source> {
    if game.has_builtin_rules() {
        return Ok(Source::builtin(game));
    }
    let mut source = Source::starter(game)?;
    let note = format!("{} has no built-in units, so these are the starter's; name your own sheet", game.name());
    source.notices.push(Message::note(note));
    Ok(source)
}

fn of_contents(
    loader: &Loader,
    contents: Contents,
    choice: GameChoice,
    encoding: Option<&'static Encoding>,
) -> Result<Source> {
    let (extension, inputs) = (contents.extension(), contents.inputs());
    let Contents { name, bytes, address, sheet } = contents;
    let path = address.as_ref().map(|address| address.path.clone());
    let has_tab = address.as_ref().is_some_and(|address| address.tab.is_some());
    let decoded = text::decode(&bytes, encoding);
    let is_roster = |decoded: &text::Decoded| formats::is_roster(&decoded.text, &extension, choice.usual());
    let is_sheet = || has_tab || roster::is_workbook(&bytes) || decoded.as_ref().is_ok_and(is_roster);
    let mut source = if let Some(game) = choice.of_sheets().filter(|_| is_sheet()) {
        let given = match loader.guesses_model {
            true => json!({"game": game.name()}),
            false => json!({"game": game.name(), "unit": {}, "weapons": {"main": {}}}),
        };
        of_sheet(name, address, &bytes, encoding, Roster { game, given, sheet: None })?
    } else if has_tab && decoded.is_ok() {
        let diagnostic = Diagnostic::new("the file is no workbook, so it has no tabs");
        return Err(Error::in_file(ErrorKind::Syntax, &name, diagnostic));
    } else {
        let Parsed { file, source, errors } = parse(name, decoded, &extension, choice.usual())?;
        let notices = source.notices.clone();
        let folder = loader.opens_named_sheet.then(|| path.as_deref().map_or(Path::new(""), folder_of));
        let made = match sheet {
            Some(sheet) => with_given_sheet(source, file, sheet, choice),
            None => of_document(source, file, folder, choice, encoding),
        };
        if !errors.is_empty() {
            return Err(
                with_other_faults(errors, made, |fault| fault.cause().contains(formats::UNREAD)).after(&notices)
            );
        }
        made?
    };
    source.inputs.add_all(&inputs);
    source.path = path;
    Ok(source)
}

/// A sheet by itself. The results of matches are easily given in its place, so a file that reads as those is pointed out.
fn of_sheet(
    name: String,
    address: Option<Address>,
    bytes: &[u8],
    encoding: Option<&'static Encoding>,
    roster: Roster,
) -> Result<Source> {
    let tab = address.as_ref().and_then(|address| address.tab.clone());
    let sheet = SheetFile::parse(name.clone(), address, bytes.to_vec(), encoding);
    let is_a_chart = sheet.as_ref().is_ok_and(|file| file.sheet.is_a_chart());
    let made = with_sheet(Source::made(name.clone(), Document::builtin(roster.game)), roster, sheet);
    if (made.is_ok() && !is_a_chart) || !matches::are_likely(bytes, tab.as_deref(), encoding) {
        return made;
    }
    let diagnostic =
        Diagnostic::new("the file is read as a sheet of units, though it seems to hold the results of matches");
    let hint = diagnostic.advise("give it to `matchups` as results").see("results");
    let hint = Message::new(Severity::Warning, hint).in_file(&name);
    let mut source = made.map_err(|error| error.after(std::slice::from_ref(&hint)))?;
    source.notices.push(hint);
    Ok(source)
}

/// `source` has the file's text, but not yet its document. A sheet that the file names is looked for in `folder`,
/// and is refused if there is none.
fn of_document(
    mut source: Source,
    mut file: Value,
    folder: Option<&Path>,
    choice: GameChoice,
    encoding: Option<&'static Encoding>,
) -> Result<Source> {
    let refuse = |diagnostic| source.explain(diagnostic).after(&source.notices);
    let game = choice.of(&mut file).map_err(refuse)?;
    if game.has_builtin_rules() {
        let spelt_well = |document: Document| {
            let misspelt = BuiltinKinds::for_kinds_of(&document).map(|kinds| kinds.misspelt(&document));
            Diagnostic::gather(misspelt.unwrap_or_default()).map(|()| document)
        };
        source.document =
            choice.document(game, file.clone()).and_then(spelt_well).map_err(|diagnostic| {
                match choice.likelier(game, &file) {
                    Some(_) => refuse(diagnostic),
                    None => source.refuse(game, &file, diagnostic).after(&source.notices),
                }
            })?;
        return Ok(source);
    }
    let named = Roster::sheet_named(&file).map_err(refuse)?;
    if named.is_some() && folder.is_none() {
        let diagnostic = Diagnostic::new("a dropped file cannot name a sheet on the disk").at(path!["sheet"]);
        return Err(refuse(diagnostic.advise("drop the sheet itself, or start the studio on this file")));
    }
    let sheet = match named.zip(folder).map(|(name, folder)| SheetFile::open(folder, name, encoding)) {
        None => return of_roster(source, Roster { game, given: file, sheet: None }),
        Some(Ok(sheet)) => Ok(sheet),
        Some(Err(Unread::InSheet(faulty))) => Err(faulty),
        Some(Err(Unread::InFile(diagnostic))) => {
            return Err(
                Error::of(ErrorKind::Io, source.messages(Severity::Error, &[diagnostic])).after(&source.notices)
            );
        }
    };
    sheet.iter().flat_map(|sheet| &sheet.address).for_each(|address| source.inputs.add(&address.path));
    with_sheet(source, Roster { game, given: file, sheet: None }, sheet)
}

/// A model whose sheet is no file, but came with it.
fn with_given_sheet(source: Source, mut file: Value, (name, bytes): GivenSheet, choice: GameChoice) -> Result<Source> {
    let asked = choice.of_sheets().or(choice.asked);
    let game = GameChoice { asked, ..choice }.of(&mut file).map_err(|diagnostic| source.explain(diagnostic))?;
    if game.has_builtin_rules() {
        return Err(source.explain(Diagnostic::new("only a roster has a sheet").at(path!["sheet"])));
    }
    with_sheet(source, Roster { game, given: file, sheet: None }, SheetFile::parse(name, None, bytes, None))
}

fn with_sheet(source: Source, roster: Roster, sheet: Result<SheetFile, FaultySheet>) -> Result<Source> {
    match sheet {
        Ok(sheet) => of_roster(source, Roster { sheet: Some(Arc::new(sheet)), ..roster }),
        Err(FaultySheet { messages, readable: None }) => {
            Err(Error::of(ErrorKind::Syntax, messages).after(&source.notices))
        }
        Err(faulty) => {
            let made = of_roster(source, Roster { sheet: faulty.readable.clone(), ..roster });
            Err(with_other_faults(faulty.messages.clone(), made, |fault| faulty.explains(fault)))
        }
    }
}

/// The error for a file that could be read only in part. `rest` was made of that part, and `follows` tells the faults
/// that may come of what is missing from it.
fn with_other_faults(mut errors: Vec<Message>, rest: Result<Source>, follows: impl Fn(&Message) -> bool) -> Error {
    let notices = rest.as_ref().map(|source| source.notices.clone()).unwrap_or_default();
    let warnings = match rest.and_then(Rules::validate) {
        // The game's warnings about the rest may come of what is missing, too.
        Ok(rules) => {
            notices.into_iter().chain(rules.warnings.into_iter().filter(Message::is_about_expectation)).collect()
        }
        Err(error) => {
            errors.extend(error.messages().iter().filter(|fault| !follows(fault)).cloned());
            error.warnings().to_vec()
        }
    };
    Error::of(ErrorKind::Syntax, errors).after(&warnings)
}

fn of_roster(mut source: Source, roster: Roster) -> Result<Source> {
    source.notices.extend(roster.sheet.iter().flat_map(|sheet| sheet.notices()));
    let notices = source.notices.clone();
    source.with_roster(roster).map_err(|error| error.after(&notices))
}

/// Adds the `[[expect]]` tables of a second file to those of `source`.
pub(crate) fn add_expectations(source: Source, input: &Input) -> Result<Source> {
    let (tables, second) = read_tables(input, source.encoding, source.document.game())?;
    source.with_expectations(second, tables)
}

/// A simulator's own values, or a file of `[parameters]` and `[[expect]]` tables for it.
fn of_simulator(
    connection: &Arc<Connection>,
    input: Option<&Input>,
    encoding: Option<&'static Encoding>,
) -> Result<Source> {
    let mut source = Source::of_simulator(connection);
    if let Some(input) = input {
        let (mut file, of_file) = read_tables(input, encoding, source.document.game())?;
        file.as_object_mut().into_iter().for_each(|fields| fields.retain(|key, _| key != "$schema"));
        let document = connection.document(file).map_err(|fault| of_file.explain(fault).after(&of_file.notices))?;
        source = of_file;
        (source.document, source.simulator) = (document, Some(Arc::clone(connection)));
        source.path = input.path().map(Into::into);
    }
    source.encoding = encoding;
    let ignored = connection.description.ignored.iter().cloned();
    source.notices.extend(ignored.map(|doubt| Message::new(Severity::Warning, doubt)));
    Ok(source)
}

/// A file that can only be TOML or JSON, and a source that can find the lines of its values.
fn read_tables(
    input: &Input,
    encoding: Option<&'static Encoding>,
    game: &'static dyn GameType,
) -> Result<(Value, Source)> {
    let contents = input.read(limits::SCENARIO_BYTES)?;
    let decoded = text::decode(&contents.bytes, encoding);
    let is_json = decoded.as_ref().is_ok_and(|decoded| decoded.text.trim_start().starts_with('{'));
    let extension = if is_json { "json" } else { "toml" };
    let Parsed { file, mut source, errors } = parse(contents.name.clone(), decoded, extension, game)?;
    if !errors.is_empty() {
        return Err(Error::of(ErrorKind::Syntax, errors).after(&source.notices));
    }
    source.inputs = contents.inputs();
    Ok((file, source))
}

struct Parsed {
    file: Value,
    /// It can find the lines of the file's values.
    source: Source,
    /// What could not be read, and so is missing from `file`.
    errors: Vec<Message>,
}

fn parse(
    name: String,
    decoded: Result<text::Decoded, SyntaxError>,
    extension: &str,
    game: &'static dyn GameType,
) -> Result<Parsed> {
    let malformed =
        |text: &str, errors: &[SyntaxError]| Error::of(ErrorKind::Syntax, placed(&name, text, Severity::Error, errors));
    let text::Decoded { text, guess } = decoded.map_err(|error| malformed("", &[error]))?;
    let mut notices = Vec::from_iter(guess.map(|guess| Message::guessed_encoding(guess).in_file(&name)));
    let reading = formats::read(&text, extension, game).map_err(|errors| malformed(&text, &errors).after(&notices))?;
    notices.extend(folded(&placed(&name, &text, Severity::Warning, &reading.warnings)));
    let errors = placed(&name, &text, Severity::Error, &reading.errors);
    let mut source = Source::of_text(name, reading.mended.unwrap_or(text), reading.format, game);
    (source.notices, source.gaps) = (notices, reading.gaps);
    Ok(Parsed { file: reading.value, source, errors })
}

fn placed(name: &str, text: &str, severity: Severity, all: &[SyntaxError]) -> Vec<Message> {
    let (shown, rest) = within_limit(all, |error| &error.diagnostic, severity, text.len());
    let message =
        |error: SyntaxError| Message::new(severity, error.diagnostic).in_file(name).quoting(text, &error.location);
    shown.into_iter().map(message).chain(rest).collect()
}

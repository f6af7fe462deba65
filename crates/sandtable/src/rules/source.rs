//! A document with its origins, and the way back from a diagnostic to its file and line.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs::Encoding;
use sandtable_core::diagnostic::Key;
use sandtable_core::document::{self, Expectation};
use sandtable_core::scenario::Example;
use sandtable_core::{Diagnostic, Document, GameType, names, path};
use sandtable_formats::assignment::{self, Assignment};
use sandtable_formats::{Format, Location};
use sandtable_simulator::Connection;
use serde_json::Value;

use super::faults::{self, Faults};
use super::sheet::Roster;
use crate::files::Inputs;
use crate::message::{folded, within_limit};
use crate::{Error, ErrorKind, Message, Result, Severity};

/// Given the name of a sheet, a sentence on how this caller gets its guessed model as a file.
pub type ModelHint = fn(&str) -> String;

/// A document that knows where each of its values was written. It is not yet validated: [`super::Rules`] is.
#[derive(Clone)]
pub(crate) struct Source {
    pub document: Document,
    name: String,
    origin: Origin,
    /// The document before any assignment, if there has been one.
    as_read: Option<Arc<Document>>,
    /// Each assignment, with the path that it changed.
    assignments: Vec<(Assignment, Vec<Key>)>,
    /// What the document was made from, in a game with no built-in rules.
    roster: Option<Arc<Roster>>,
    /// The roster whose sheet the model was guessed from, if that is another one.
    guessed_from: Option<Arc<Roster>>,
    /// What is doubtful about the kinds that a roster's file adds to its sheet.
    doubts: Vec<Diagnostic>,
    /// Each further source of expectations, with the number of those that come before its own.
    more_expectations: Vec<(usize, Self)>,
    /// The paths of the values that could not be read, in a source that is only searched for its other faults.
    pub(super) gaps: Vec<Vec<Key>>,
    /// What was guessed or skipped in reading.
    pub notices: Vec<Message>,
    /// The file that was opened, if there is one.
    pub path: Option<PathBuf>,
    pub inputs: Inputs,
    pub encoding: Option<&'static Encoding>,
    pub hint: Option<ModelHint>,
    /// The user's own simulator, if that plays the battles.
    pub simulator: Option<Arc<Connection>>,
}

#[derive(Clone)]
enum Origin {
    Builtin,
    /// A sheet by itself, or a document that no file holds.
    Made,
    Text(Arc<(String, Format)>),
}

impl Source {
    /// A document that no file holds.
    pub(crate) fn made(name: String, document: Document) -> Self {
        Self {
            document,
            name,
            origin: Origin::Made,
            as_read: None,
            assignments: Vec::new(),
            roster: None,
            guessed_from: None,
            doubts: Vec::new(),
            more_expectations: Vec::new(),
            gaps: Vec::new(),
            notices: Vec::new(),
            path: None,
            inputs: Inputs::default(),
            encoding: None,
            hint: None,
            simulator: None,
        }
    }

    pub(crate) fn builtin(game: &'static dyn GameType) -> Self {
        Self { origin: Origin::Builtin, ..Self::made("the built-in rules".into(), Document::builtin(game)) }
    }

    /// A simulator with its own values.
    pub(crate) fn of_simulator(connection: &Arc<Connection>) -> Self {
        let made = Self::made("the simulator".into(), connection.unchanged());
        Self { origin: Origin::Builtin, simulator: Some(Arc::clone(connection)), ..made }
    }

    /// A file's text, before its document is made. It can already find the line of a diagnostic.
    pub(super) fn of_text(name: String, text: String, format: Format, game: &'static dyn GameType) -> Self {
        Self { origin: Origin::Text(Arc::new((text, format))), ..Self::made(name, Document::builtin(game)) }
    }

    pub(crate) fn starter(game: &'static dyn GameType) -> Result<Self> {
        Self::example(game, game.starter())
    }

    pub(crate) fn named_example(game: &'static dyn GameType, example: &Example) -> Result<Self> {
        Ok(Self { name: format!("the example {}", example.name), ..Self::example(game, example.text)? })
    }

    /// A scenario in TOML that is built into the program.
    pub(crate) fn example(game: &'static dyn GameType, text: &str) -> Result<Self> {
        let given = document::builtin(text);
        let document =
            Document::new(game, given.clone()).map_err(|error| Error::new(ErrorKind::InvalidRules, error))?;
        let roster = (!game.has_builtin_rules()).then(|| Arc::new(Roster { game, given, sheet: None }));
        Ok(Self { roster, ..Self::made(format!("the {} starter", game.name()), document) })
    }

    /// Another document that came of this one, such as one battle of its match-ups.
    pub(crate) fn derived(&self, name: String, document: Document) -> Self {
        Self {
            notices: self.notices.clone(),
            inputs: self.inputs.clone(),
            hint: self.hint,
            ..Self::made(name, document)
        }
    }

    /// Takes its document from a roster.
    pub(crate) fn with_roster(mut self, roster: Roster) -> Result<Self> {
        let roster = self.roster.insert(Arc::new(roster)).clone();
        (self.document, self.doubts) = roster.document().map_err(|diagnostic| match roster.file() {
            Ok((file, _)) => self.refuse(roster.game, &file, diagnostic),
            Err(_) => self.explain(diagnostic),
        })?;
        Ok(self)
    }

    /// Starts again from a document with the guessed model of `other`, and repeats the assignments on it.
    pub(super) fn with_guess_of(mut self, other: &Self, document: Document) -> Result<Self> {
        let assignments = Vec::from_iter(self.assignments.drain(..).map(|(assignment, _)| assignment));
        Self { document, as_read: None, guessed_from: other.roster.clone(), ..self }.changed(&assignments)
    }

    /// Adds the expectations in `tables`, which is what `second` holds.
    pub(crate) fn with_expectations(mut self, second: Self, tables: Value) -> Result<Self> {
        let more = read_expectations(self.document.game(), tables).map_err(|diagnostic| second.explain(diagnostic))?;
        let own = self.document.expectations().to_vec();
        self.as_read.get_or_insert_with(|| Arc::new(self.document.clone()));
        self.inputs.add_all(&second.inputs);
        self.notices.extend_from_slice(&second.notices);
        self.more_expectations.push((own.len(), second));
        self.document.set_expectations([own, more].concat());
        Ok(self)
    }

    pub(crate) fn changed(mut self, assignments: &[Assignment]) -> Result<Self> {
        if assignments.is_empty() {
            return Ok(self);
        }
        self.as_read.get_or_insert_with(|| Arc::new(self.document.clone()));
        match assignment::apply(&mut self.document, assignments) {
            Ok(paths) => self.assignments.extend(assignments.iter().cloned().zip(paths)),
            Err(diagnostic) => {
                let mut messages = vec![Message::new(Severity::Error, diagnostic)];
                // A roster that does not load cannot list its fields, so its own errors may be the real cause.
                if let Some(Err(own)) = self.roster.as_ref().map(|_| self.document.load()) {
                    messages.extend(self.messages(Severity::Error, &own.into_list()));
                }
                let kind = if messages.len() > 1 { ErrorKind::InvalidRules } else { ErrorKind::InvalidRequest };
                return Err(Error::of(kind, messages).after(&self.notices));
            }
        }
        Ok(self)
    }

    /// The rules that this file is a patch to: the built-in ones, or the sheet whose kinds it changes.
    pub(crate) fn unpatched(&self) -> Result<Option<Self>> {
        match &self.roster {
            Some(roster) => roster.unpatched().map(|roster| self.clone().with_roster(roster)).transpose(),
            None if self.is_builtin() => Ok(None),
            None => Ok(Some(
                self.simulator.as_ref().map_or_else(|| Self::builtin(self.document.game()), Self::of_simulator),
            )),
        }
    }

    pub(crate) fn name(&self) -> &str {
        &self.name
    }

    /// The document as its file has it, with no assignment and no added expectation.
    pub(crate) fn as_read(&self) -> &Document {
        self.as_read.as_deref().unwrap_or(&self.document)
    }

    /// Whether it is a game's built-in rules, changed by assignments at most.
    pub(crate) fn is_builtin(&self) -> bool {
        matches!(self.origin, Origin::Builtin)
    }

    /// Whether its fields are those of a file that the user wrote.
    pub(crate) fn is_users_own(&self) -> bool {
        matches!(self.origin, Origin::Text(_))
    }

    /// Whether any of it was read from text, which has an encoding.
    pub(crate) fn is_from_text(&self) -> bool {
        let sheet = self.roster().and_then(|roster| roster.sheet.as_ref());
        self.is_users_own() || sheet.is_some_and(|sheet| !sandtable_formats::roster::is_workbook(&sheet.bytes))
    }

    /// Whether the file is a roster's sheet by itself, with no model file around it.
    pub(crate) fn is_sheet(&self) -> bool {
        matches!(self.origin, Origin::Made) && self.roster().is_some_and(|roster| roster.sheet.is_some())
    }

    /// The file's text, if it is TOML.
    pub(crate) fn toml(&self) -> Option<&str> {
        let Origin::Text(file) = &self.origin else { return None };
        (file.1 == Format::Toml).then_some(&file.0)
    }

    pub(crate) fn roster(&self) -> Option<&Roster> {
        self.roster.as_deref()
    }

    /// The sheet that the kinds came from, as `sheet = "..."` would name it in a file in `folder`. There is none to
    /// name if it came through a pipe.
    pub(crate) fn sheet_from(&self, folder: &Path) -> Option<String> {
        self.roster()?.sheet.as_ref()?.reference_from(folder)
    }

    pub(super) fn model_hint(&self) -> Option<String> {
        let roster = self.guessed_from.as_ref().or(self.roster.as_ref());
        let sheet = roster.and_then(|roster| roster.sheet.as_ref()?.reference_from(Path::new("")));
        self.hint.map(|hint| hint(sheet.as_deref().unwrap_or("FILE")))
    }

    pub(crate) fn doubts(&self) -> &[Diagnostic] {
        &self.doubts
    }

    pub(crate) fn assigned_paths(&self) -> impl Iterator<Item = &Vec<Key>> {
        self.assignments.iter().map(|(_, path)| path)
    }

    /// An error in the rules. It gives a diagnostic, and each of its others, its file and line or its assignment.
    pub(crate) fn explain(&self, diagnostic: Diagnostic) -> Error {
        Error::of(ErrorKind::InvalidRules, self.messages(Severity::Error, &diagnostic.into_list()))
    }

    /// The error for a `file` that validation has stopped at with `first`, with all else that is wrong with it.
    ///
    /// It has no message if each fault may come of one of the source's gaps.
    pub(super) fn refuse(&self, game: &'static dyn GameType, file: &Value, first: Diagnostic) -> Error {
        let Faults { errors, warnings } = faults::find(game, file, &self.gaps);
        let errors = if errors.is_empty() && self.gaps.is_empty() { first.into_list() } else { errors };
        Error::of(ErrorKind::InvalidRules, self.messages(Severity::Error, &errors))
            .after(&folded(&self.messages(Severity::Warning, &warnings)))
    }

    /// The error of a question about valid rules. Only a diagnostic that has a path is about the rules themselves.
    pub(crate) fn explain_request(&self, diagnostic: Diagnostic) -> Error {
        if diagnostic.path.is_empty() { Error::request(diagnostic) } else { self.explain(diagnostic) }
    }

    pub(crate) fn messages(&self, severity: Severity, all: &[Diagnostic]) -> Vec<Message> {
        let own_text = if let Origin::Text(file) = &self.origin { file.0.len() } else { 0 };
        let sheet_text =
            self.roster().and_then(|roster| roster.sheet.as_ref()).map_or(0, |it| it.sheet.origin.text.len());
        let (shown, rest) = within_limit(all, |diagnostic| diagnostic, severity, own_text + sheet_text);
        let shown = &shown[..];
        let (text, locations) = match &self.origin {
            Origin::Text(file) if !shown.is_empty() => (file.0.as_str(), file.1.locate(&file.0, shown)),
            _ => ("", vec![None; shown.len()]),
        };
        let message = |(diagnostic, location): (&Diagnostic, Option<Location>)| {
            self.elsewhere(severity, diagnostic).unwrap_or_else(|| {
                let message = Message::new(severity, diagnostic.clone());
                match location {
                    Some(location) => message.in_file(&self.name).quoting(text, &location),
                    None if self.is_builtin() => message,
                    None => message.in_file(&self.name),
                }
            })
        };
        shown.iter().zip(locations).map(message).chain(rest).collect()
    }

    /// The message about a value that an assignment, the sheet or a file of expectations gave.
    fn elsewhere(&self, severity: Severity, diagnostic: &Diagnostic) -> Option<Message> {
        if let Some((assignment, _)) = self.assignments.iter().rfind(|(_, path)| diagnostic.path.starts_with(path)) {
            return Some(Message::new(severity, assignment.blame(diagnostic.clone())));
        }
        match &diagnostic.path[..] {
            [Key::Name(key), Key::Index(index), rest @ ..] if key == "expect" => {
                let (before, second) = self.more_expectations.iter().rfind(|(before, _)| before <= index)?;
                let path = [&[key.into(), (index - before).into()], rest].concat();
                second.messages(severity, &[Diagnostic { path, ..diagnostic.clone() }]).pop()
            }
            _ => self.roster()?.in_sheet(severity, diagnostic),
        }
    }
}

/// The expectations of a file that holds nothing else.
fn read_expectations(game: &'static dyn GameType, mut file: Value) -> Result<Vec<Expectation>, Diagnostic> {
    if let Value::Object(fields) = &mut file {
        fields.retain(|key, _| key != "$schema");
        let is_known = |key: &&String| ["expect", "game", "format"].iter().any(|known| names::same(key, known));
        if let Some(key) = fields.keys().find(|key| !is_known(key)) {
            let diagnostic =
                Diagnostic::new("this file may hold only [[expect]] tables").advise("move this to the rules' file");
            return Err(diagnostic.at(path![key]));
        }
    }
    let expectations = Document::expectations_of(game, file)?;
    if expectations.is_empty() {
        return Err(Diagnostic::new("the file has no expectation").advise("add an [[expect]] table"));
    }
    Ok(expectations)
}

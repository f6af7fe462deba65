//! Where a rule set or scenario comes from, and the way back from a diagnostic to its line.

mod cache;
mod games;
mod message;
mod reading;
mod sheet;

use std::path::Path;
use std::sync::Arc;

use sandtable_core::diagnostic::Key;
use sandtable_core::document::{self, Expectation};
use sandtable_core::{Diagnostic, Document, GameType, Scenario, names, path};
use sandtable_formats::Format;
use sandtable_formats::roster::Notice;
use serde_json::Value;

pub(super) use self::cache::Sheets;
pub(super) use self::games::Games;
use self::message::{SHOWN, quoting};
pub(crate) use self::reading::{Reading, SourceArgs, bytes};
pub(super) use self::reading::{name_of, open, tell, unreadable};
pub(super) use self::sheet::{Roster, SheetFile, folder_of, has_workbook_extension};
use super::{Context, Error, Result, model, set};

/// A document that knows where each of its values was written.
#[derive(Clone)]
pub(crate) struct Source {
    pub document: Document,
    name: String,
    origin: Origin,
    sets: Vec<set::Applied>,
    /// What the document was made from, in a game with no built-in rules.
    roster: Option<Arc<Roster>>,
    /// What the loader found doubtful in the file.
    warnings: Vec<Diagnostic>,
    /// A second file of expectations, with the number of those that come before its own.
    expectations: Option<(usize, Box<Self>)>,
}

#[derive(Clone)]
enum Origin {
    Builtin,
    Made,
    File(Arc<(String, Format)>),
}

impl Source {
    /// A document that no file holds.
    pub(crate) fn made(name: String, document: Document) -> Self {
        let (sets, roster, warnings, expectations) = Default::default();
        Self { document, name, origin: Origin::Made, sets, roster, warnings, expectations }
    }

    pub(crate) fn builtin(game: &'static dyn GameType) -> Self {
        Self { origin: Origin::Builtin, ..Self::made(String::new(), Document::builtin(game)) }
    }

    /// What `new` prints.
    pub(crate) fn starter(game: &'static dyn GameType) -> Result<Self> {
        Self::example(game, game.starter())
    }

    /// A scenario in TOML that is built into the program.
    pub(crate) fn example(game: &'static dyn GameType, text: &str) -> Result<Self> {
        let given = document::builtin(text);
        let source = Self::made(format!("the {} starter", game.name()), Document::new(game, given.clone())?);
        Ok(Self {
            roster: (!game.has_builtin_rules()).then(|| Arc::new(Roster { game, given, sheet: None })),
            ..source
        })
    }

    /// Takes its document from a roster.
    fn with_roster(mut self, roster: Roster) -> Result<Self> {
        let drafted = roster.document();
        self.roster = Some(Arc::new(roster));
        (self.document, self.warnings) = drafted.map_err(|diagnostic| self.explain(diagnostic))?;
        Ok(self)
    }

    /// Adds the expectations in `tables`, which is what the file `second` holds.
    fn with_expectations(mut self, second: Self, tables: Value) -> Result<Self> {
        let more = read_expectations(self.document.game(), tables).map_err(|diagnostic| second.explain(diagnostic))?;
        let own = self.document.expectations();
        self.expectations = Some((own.len(), Box::new(second)));
        self.document.set_expectations([own, &more].concat());
        Ok(self)
    }

    /// Applies `--set` flags.
    pub(crate) fn changed(mut self, sets: &[String]) -> Result<Self> {
        match set::apply(&mut self.document, sets) {
            Ok(applied) => self.sets.extend(applied),
            Err(diagnostic) => {
                // A roster that does not load cannot list its fields, so its own diagnostics are needed to see the cause.
                let own = self.roster.as_ref().and_then(|_| self.document.load().err());
                let messages = own.map(|own| self.messages(&own.into_list())).unwrap_or_default();
                return Err(message::error(&[vec![diagnostic.to_string()], messages].concat()));
            }
        }
        Ok(self)
    }

    /// The rules that this file is a patch to: the built-in ones, or the sheet whose kinds it changes.
    pub(crate) fn unpatched(&self) -> Result<Option<Self>> {
        match &self.roster {
            Some(roster) => roster.unpatched().map(|roster| self.clone().with_roster(roster)).transpose(),
            None => Ok((!self.is_builtin()).then(|| Self::builtin(self.document.game()))),
        }
    }

    pub(crate) fn name(&self) -> &str {
        if self.is_builtin() { "the built-in rules" } else { &self.name }
    }

    /// No file and no `--battle` lies behind it.
    pub(crate) fn is_builtin(&self) -> bool {
        matches!(self.origin, Origin::Builtin)
    }

    /// The file is a roster's sheet by itself, with no model file around it.
    pub(crate) fn is_sheet(&self) -> bool {
        matches!(self.origin, Origin::Made) && self.roster().is_some_and(|roster| roster.sheet.is_some())
    }

    /// The file's text, if it is TOML.
    pub(crate) fn toml(&self) -> Option<&str> {
        let Origin::File(file) = &self.origin else { return None };
        (file.1 == Format::Toml).then_some(&file.0)
    }

    pub(super) fn roster(&self) -> Option<&Roster> {
        self.roster.as_deref()
    }

    /// The sheet that the kinds came from, as `sheet = "..."` would name it in a file in `folder`. There is none to
    /// name if it came through a pipe.
    pub(crate) fn sheet_from(&self, folder: &Path) -> Option<String> {
        self.roster()?.sheet.as_ref()?.reference_from(folder)
    }

    /// All that `check` counts as a warning: those about the sheet, about the file, and the scenario's own.
    pub(crate) fn warnings(&self, scenario: &dyn Scenario) -> Vec<String> {
        let notices = self.roster.iter().flat_map(|roster| &roster.sheet).flat_map(|sheet| sheet.notices());
        let of_sheet = notices.filter_map(|notice| if let Notice::Warning(text) = notice { Some(text) } else { None });
        of_sheet.chain(self.warnings.iter().chain(&scenario.warnings()).map(Diagnostic::to_string)).collect()
    }

    /// Validates the document, and prints its warnings and what was guessed.
    pub(crate) fn load(&self, context: &mut Context) -> Result<Box<dyn Scenario>> {
        let scenario = self.load_without_notes(context)?;
        let Some(summary) = scenario.model() else { return Ok(scenario) };
        let lines = model::lines(&summary, self.sheet_from(Path::new("")).as_deref());
        match &lines[..] {
            [] => {}
            [line] => context.note(format_args!("note: {}: {}", self.name, names::printable(line))),
            _ => {
                context.note(format_args!("note: {}: {}:", self.name, model::title(&summary).to_lowercase()));
                lines.iter().for_each(|line| context.note(format_args!("  {}", names::printable(line))));
            }
        }
        Ok(scenario)
    }

    /// For a command whose own output shows the model.
    pub(crate) fn load_without_notes(&self, context: &mut Context) -> Result<Box<dyn Scenario>> {
        let loaded = self.document.load();
        let mut warnings = self.warnings.clone();
        if let Ok(scenario) = &loaded {
            warnings.extend(scenario.warnings());
            warnings.extend(
                self.sets
                    .iter()
                    .filter_map(|set| Some(Diagnostic::new(scenario.ignores(&set.path)?).at(set.path.clone()))),
            );
        }
        for message in self.messages(&warnings) {
            context.note(format_args!("warning: {message}"));
        }
        loaded.map_err(|diagnostic| self.explain(diagnostic))
    }

    /// Gives a diagnostic, and each of its others, its file and line, or the `--set` that caused it.
    pub(crate) fn explain(&self, diagnostic: Diagnostic) -> Error {
        message::error(&self.messages(&diagnostic.into_list()))
    }

    fn messages(&self, all: &[Diagnostic]) -> Vec<String> {
        let diagnostics = &all[..all.len().min(SHOWN)];
        let (text, lines) = match &self.origin {
            Origin::File(file) if !diagnostics.is_empty() => (file.0.as_str(), file.1.locate(&file.0, diagnostics)),
            _ => ("", vec![None; diagnostics.len()]),
        };
        let message = |(diagnostic, line): (&Diagnostic, Option<_>)| match (self.elsewhere(diagnostic), line) {
            (Some(message), _) => message,
            (None, Some(line)) => quoting(&self.name, text, &line, diagnostic),
            (None, None) if self.is_builtin() => diagnostic.to_string(),
            (None, None) => format!("{}: {diagnostic}", self.name),
        };
        message::with_rest(diagnostics.iter().zip(lines).map(message).collect(), all.len())
    }

    /// The message for a value that a `--set`, the sheet or the second file gave.
    fn elsewhere(&self, diagnostic: &Diagnostic) -> Option<String> {
        if let Some(set) = self.sets.iter().rev().find(|set| diagnostic.path.starts_with(&set.path)) {
            return Some(format!("{}: {diagnostic}", set.flag));
        }
        match (&self.expectations, &diagnostic.path[..]) {
            (Some((before, second)), [Key::Name(key), Key::Index(index), rest @ ..]) if key == "expect" => {
                let path = [&[key.into(), index.checked_sub(*before)?.into()], rest].concat();
                second.messages(&[Diagnostic { path, ..diagnostic.clone() }]).pop()
            }
            _ => self.roster()?.in_sheet(diagnostic),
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

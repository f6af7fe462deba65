//! Writing tuned rules: the user's own file or sheet with the new values, and all else as they wrote it.

use std::path::Path;

use sandtable_core::document::{Parameter, field_name};
use sandtable_core::{Diagnostic, Document};
use sandtable_formats::toml_writer::{self, file_text};
use sandtable_simulator::written_path;
use serde_json::Value;

use super::patch::{self, Edit};
use crate::files::{self, has_extension};
use crate::rules::Source;
use crate::rules::sheet::{Roster, SheetFile, folder_of, has_workbook_extension};
use crate::{Error, ErrorKind, Message, Result};

/// Where tuned rules go.
pub(crate) struct Out<'a> {
    pub path: &'a Path,
    /// The rules that are tuned. Their file may be replaced only if nothing of it is lost.
    pub source: &'a Source,
}

fn is_same_file(a: &Path, b: &Path) -> bool {
    a.canonicalize().is_ok_and(|a| b.canonicalize().is_ok_and(|b| a == b))
}

impl Out<'_> {
    /// Refuses, before the search, what could not be written after it.
    pub(super) fn check(&self, fields: &[String]) -> Result<()> {
        let sheet = self.source.roster().and_then(|roster| Some((roster, roster.sheet.as_deref()?)));
        let is_no_document = self.path == Path::new("-") || has_extension(self.path, &["csv", "tsv", "txt", "py"]);
        if let Some((roster, sheet)) = self.sheet_to_edit() {
            self.check_delimiter(sheet)?;
            // Any number shows whether a field has a cell to go in.
            let parameters = self.source.document.parameters().unwrap_or_default();
            let parameters = fields.iter().filter_map(|field| Parameter::find(&parameters, field).ok());
            let mut edits = patch::edits(self.source.as_read(), &self.source.document);
            edits.extend(parameters.map(|parameter| (parameter.path, 1.into())));
            patch::in_sheet(roster, sheet, &edits).map_err(|diagnostic| self.refuse(diagnostic.advise(NAME_TOML)))?;
        } else if self.source.roster().is_some() && has_workbook_extension(self.path) {
            return Err(self.refuse(Diagnostic::new("a workbook is never written").advise(NAME_TOML)));
        } else if is_no_document && sheet.is_some_and(|(_, sheet)| sheet.sheet.origin.delimiter.is_none()) {
            return Err(self.refuse(Diagnostic::new("only a CSV or TSV sheet can be rewritten").advise(NAME_TOML)));
        } else if is_no_document {
            return Err(
                self.refuse(Diagnostic::new("tuned rules are TOML or JSON").advise("name a .toml or .json file"))
            );
        } else if sheet.is_some() && self.source.sheet_from(folder_of(self.path)).is_none() {
            let diagnostic = Diagnostic::new("the sheet came through a pipe, so no file can name it");
            return Err(self.refuse(diagnostic.advise("give the sheet as a file")));
        }
        if self.may_replace_input() { Ok(()) } else { self.source.inputs.refuse(self.path) }
    }

    fn refuse(&self, diagnostic: Diagnostic) -> Error {
        Error::request(diagnostic.in_argument("out", &self.path.to_string_lossy()))
    }

    /// The sheet, if it is what is written.
    fn sheet_to_edit(&self) -> Option<(&Roster, &SheetFile)> {
        let roster = self.source.roster()?;
        let sheet = roster.sheet.as_deref().filter(|sheet| sheet.sheet.origin.delimiter.is_some())?;
        (self.is_the_sheet() || has_extension(self.path, &["csv", "tsv", "tab", "txt"])).then_some((roster, sheet))
    }

    fn is_the_sheet(&self) -> bool {
        let address = self.source.roster().and_then(|roster| roster.sheet.as_ref()?.address.as_ref());
        address.is_some_and(|address| is_same_file(&address.path, self.path))
    }

    fn may_replace_input(&self) -> bool {
        match self.sheet_to_edit() {
            Some(_) => self.is_the_sheet(),
            None if self.is_the_sheet() || has_extension(self.path, &["json"]) => false,
            None => {
                self.source.toml().is_some()
                    && self.source.path.as_deref().is_some_and(|file| is_same_file(file, self.path))
            }
        }
    }

    /// Only the tuned cells change, so the new name must not promise another format.
    fn check_delimiter(&self, sheet: &SheetFile) -> Result<()> {
        let (own, other) = if sheet.sheet.origin.delimiter == Some(b'\t') { ("tsv", "csv") } else { ("csv", "tsv") };
        let is_named_so = sheet.address.as_ref().is_some_and(|address| has_extension(&address.path, &[other]));
        if has_extension(self.path, &[other]) && !is_named_so {
            let cause = format!("the sheet is {}, and stays so", own.to_uppercase());
            return Err(self.refuse(Diagnostic::new(cause).advise(format!("name a .{own} file"))));
        }
        Ok(())
    }

    /// The note for a search that found nothing to write.
    pub(super) fn skipped(&self, reason: &str) -> Message {
        Message::note(format!("{reason}, so {} was not written", files::shown(self.path)))
    }

    /// Returns whatever there is to say of the file that was written.
    pub(super) fn save(&self, tuned: Document) -> Result<Vec<Message>> {
        let mut remarks = Vec::new();
        match self.write(tuned.clone(), &mut remarks) {
            // A full disk must not cost the result of the search.
            Err(error) if error.kind == ErrorKind::Io => {
                let edits = patch::edits(self.source.as_read(), &tuned);
                let mut unwritten = self.unwritten(error.messages()[0].cause(), &edits);
                unwritten.kind = ErrorKind::Io;
                Err(unwritten)
            }
            written => written.map(|()| remarks),
        }
    }

    fn write(&self, mut tuned: Document, remarks: &mut Vec<Message>) -> Result<()> {
        // Expectations from a second file stay in that file.
        tuned.set_expectations(self.source.as_read().expectations().to_vec());
        let bytes = match (self.sheet_to_edit(), self.source.roster()) {
            (Some((roster, sheet)), _) => self.sheet(roster, sheet, &tuned, remarks)?,
            (None, Some(roster)) => self.roster_file(roster, &tuned, remarks)?.into_bytes(),
            (None, None) => return self.save_rule_set(&tuned, remarks),
        };
        if self.may_replace_input() {
            files::replace(self.path, &bytes)
        } else {
            self.source.inputs.save(self.path, &bytes)
        }
    }

    fn save_rule_set(&self, tuned: &Document, remarks: &mut Vec<Message>) -> Result<()> {
        if has_extension(self.path, &["json"]) {
            return self.source.inputs.save(self.path, format!("{:#}\n", tuned.file()).as_bytes());
        }
        match self.source.toml().map(|text| self.with_changes(text, tuned)) {
            Some(Some(text)) => {
                return files::replace(self.path, text.replace('\n', line_end(self.source.path.as_deref())).as_bytes());
            }
            Some(None) => {
                remarks.push(Message::warning(format!("the comments of {} could not be kept", self.source.name())));
            }
            None => {}
        }
        self.source.inputs.save(self.path, file_text(&tuned.file()).as_bytes())
    }

    /// The text of the file with the tuned values, if it can keep its comments.
    fn with_changes(&self, text: &str, tuned: &Document) -> Option<String> {
        let Some(simulator) = &self.source.simulator else { return toml_writer::with_changes(text, tuned) };
        let read = |text: &str| sandtable_formats::parse(text, "toml", tuned.game()).ok().map(|(file, _)| file);
        let (old, mut new) = (read(text)?, read(text)?);
        for (path, value) in patch::edits(self.source.as_read(), tuned) {
            let is_parameter = path.len() > 1;
            let path = if is_parameter { written_path(&old["parameters"], &field_name(&path)) } else { path };
            patch::set(&mut new, &path, &value);
        }
        let text = toml_writer::with_values(text, &old, &new)?;
        (simulator.document(read(&text)?).ok()?.resolved().ok()? == tuned.resolved().ok()?).then_some(text)
    }

    fn sheet(
        &self,
        roster: &Roster,
        sheet: &SheetFile,
        tuned: &Document,
        remarks: &mut Vec<Message>,
    ) -> Result<Vec<u8>> {
        let edits = patch::edits(self.source.as_read(), tuned);
        // A search may take minutes, and the designer may have saved the sheet in the meantime.
        if self.is_the_sheet() && std::fs::read(self.path).is_ok_and(|now| now != sheet.bytes) {
            return Err(self.unwritten("the sheet was changed during the search", &edits));
        }
        let edited =
            patch::in_sheet(roster, sheet, &edits).map_err(|diagnostic| self.unwritten(&diagnostic.cause, &edits))?;
        let departures = patch::departures(&edited, tuned);
        let is_in_kinds = |(path, _): &Edit| path.first() == Some(&"kinds".into());
        let Some(departures) = departures.filter(|departures| !departures.iter().any(is_in_kinds)) else {
            return Err(self.unwritten("the changed sheet would not read as the tuned roster", &edits));
        };
        if !departures.is_empty() {
            remarks.push(Message::warning(format!(
                "{}: the new values lead to another guess at the model than the one that was tuned; \
                 write the model down in a file to hold it fixed",
                files::shown(self.path)
            )));
        }
        Ok(edited.sheet.map(|sheet| sheet.bytes.clone()).unwrap_or_default())
    }

    /// The roster's own file, or a new one that names its sheet, with the changed values.
    pub(crate) fn roster_file(&self, roster: &Roster, tuned: &Document, remarks: &mut Vec<Message>) -> Result<String> {
        let edits = patch::edits(self.source.as_read(), tuned);
        let mut given = roster.given.clone();
        let is_beside = self
            .source
            .path
            .as_deref()
            .is_some_and(|file| is_same_file(&folder_of(file).join("."), &folder_of(self.path).join(".")));
        let keeps_name = |name: &str| is_beside || Path::new(name).is_absolute();
        if !Roster::sheet_named(&given).map_err(Error::request)?.is_some_and(keeps_name)
            && let Some(name) = self.source.sheet_from(folder_of(self.path))
        {
            patch::set(&mut given, &["sheet".into()], &name.into());
        }
        if let Some(text) = self.checked_text(roster, given.clone(), &edits, tuned) {
            return Ok(text);
        }
        // A file with any part of a model is no longer guessed at, and other values may lead to another guess.
        let text = self.checked_text(roster, given, &[patch::guessed_model(tuned), edits.clone()].concat(), tuned);
        let text = text.ok_or_else(|| self.unwritten("the file would not read as the tuned roster", &edits))?;
        let name = files::shown(self.path);
        remarks.push(Message::note(format!("{name} holds the guessed model too, since the tuned values depend on it")));
        Ok(text)
    }

    /// The text of the file with these edits, if that reads back as the tuned roster.
    fn checked_text(&self, roster: &Roster, mut given: Value, edits: &[Edit], tuned: &Document) -> Option<String> {
        edits.iter().for_each(|(path, value)| patch::set(&mut given, path, value));
        let (text, extension) = match self.source.toml() {
            _ if has_extension(self.path, &["json"]) => (format!("{given:#}\n"), "json"),
            Some(toml) => (toml_writer::with_values(toml, &roster.given, &given)?, "toml"),
            None => (file_text(&given), "toml"),
        };
        let (mut given, _) = sandtable_formats::parse(&text, extension, roster.game).ok()?;
        given.as_object_mut()?.shift_remove("$schema");
        let is_tuned = patch::departures(&Roster { given, ..roster.clone() }, tuned)?.is_empty();
        is_tuned
            .then(|| text.replace('\n', line_end(self.source.path.as_deref().filter(|_| self.source.toml().is_some()))))
    }

    /// An error that still gives the result of the search.
    fn unwritten(&self, cause: &str, edits: &[Edit]) -> Error {
        let assignment = |(path, value): &Edit| format!("{}={value}", field_name(path));
        let assignments: Vec<String> = edits.iter().map(assignment).collect();
        self.refuse(
            Diagnostic::new(format!("nothing was written: {cause}"))
                .advise(format!("the answer is {}", assignments.join(", "))),
        )
    }
}

const NAME_TOML: &str = "name a .toml file, which will name the sheet and hold the changes";

/// Reading turns every line end into LF, and a diff of the user's file should show only what was tuned.
fn line_end(file: Option<&Path>) -> &'static str {
    let bytes = file.filter(|file| file.is_file()).and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
    if bytes.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" }
}

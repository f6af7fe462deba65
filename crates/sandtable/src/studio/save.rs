//! Save: the user's own files with the edited cells and lines changed, and all else as they wrote it.
//!
//! Three files are ever written: the one that the studio was given, the sheet that it names, and a TOML file beside a
//! workbook. Whatever none of them can hold goes to the browser as a download.

use std::path::{Path, PathBuf};

use sandtable_core::diagnostic::dotted;
use sandtable_core::{Diagnostic, limits};
use sandtable_formats::assignment::Assignment;
use sandtable_formats::roster::{self, Change, Sheet};
use sandtable_formats::toml_writer::{self, file_text};
use sandtable_studio::protocol::{Download, Reply};

use super::documents::{Document, Origin};
use super::draft::ValidDraft;
use super::{Handled, Refusal};
use crate::destinations::check_writable;
use crate::files::{self, shown};
use crate::lab::patch;
use crate::lab::tuned::Out;
use crate::rules::Source;
use crate::rules::sheet::{Roster, SheetFile};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// All that is to be written. It is worked out first, so that an edit which cannot be saved leaves every file alone.
struct Plan<'a> {
    draft: &'a ValidDraft,
    files: Vec<(PathBuf, Vec<u8>)>,
    downloads: Vec<Download>,
    notes: Vec<String>,
    /// The file that the studio goes on with, if that is a new one.
    successor: Option<PathBuf>,
}

pub(super) fn save(document: &mut Document, draft: &ValidDraft) -> Handled<Reply> {
    // A change within one tick of the disk's clock may not have been seen yet.
    document.reload();
    if document.revision != draft.document.revision {
        return Err(Refusal::Outdated);
    } else if !document.unreadable.is_empty() {
        return Err(Refusal::because("Nothing was saved, since the file on disk cannot be read. Mend that first."));
    }
    let mut plan = Plan { draft, files: Vec::new(), downloads: Vec::new(), notes: Vec::new(), successor: None };
    match draft.document.current.source.roster() {
        Some(roster) => plan.roster(roster)?,
        None => plan.builtin_game()?,
    }
    let Plan { files, downloads, notes, successor, .. } = plan;
    files.iter().try_for_each(|(path, _)| check_writable(path))?;
    let written = files.iter().try_for_each(|(path, bytes)| files::replace(path, bytes));
    if let Some(path) = successor.filter(|_| written.is_ok()) {
        document.origin = Origin::File(path);
    }
    document.reload();
    written?;
    Ok(Reply::Saved { written: files.iter().map(|(path, _)| shown(path)).collect(), downloads, notes })
}

fn unsaved(diagnostic: Diagnostic) -> Refusal {
    Refusal::because(format!("Nothing was saved: {diagnostic}."))
}

/// Each line that `old` has too ends as it does there, and any other as the line before it.
fn with_line_ends_of(old: &str, text: &str) -> String {
    let split = |line| (str::trim_end_matches(line, ['\r', '\n']), line);
    let mut old_lines = old.split_inclusive('\n').map(split);
    let mut end =
        if old.split_inclusive('\n').next().is_some_and(|line| line.ends_with("\r\n")) { "\r\n" } else { "\n" };
    let mut joined = String::new();
    for line in text.lines() {
        let mut rest = old_lines.clone();
        if let Some((_, whole)) = rest.find(|(content, _)| *content == line && !line.is_empty()) {
            old_lines = rest;
            end = Some(&whole[line.len()..]).filter(|own| !own.is_empty()).unwrap_or(end);
        }
        joined.extend([line, end]);
    }
    if old.ends_with('\n') { joined } else { joined.trim_end_matches(['\r', '\n']).to_owned() }
}

impl Plan<'_> {
    fn source(&self) -> &Source {
        &self.draft.document.current.source
    }

    /// The document's own bytes.
    fn original(&self) -> Handled<Vec<u8>> {
        Ok(match (&self.draft.document.origin, &self.source().path) {
            (Origin::Dropped { bytes, .. }, _) => bytes.to_vec(),
            (_, Some(path)) => files::read(path, limits::SCENARIO_BYTES)?,
            (_, None) => Vec::new(),
        })
    }

    /// Replaces a file on disk. A document that has none is downloaded under its own name.
    fn replace(&mut self, path: Option<PathBuf>, bytes: Vec<u8>) {
        match path {
            Some(path) => self.files.push((path, bytes)),
            None => self.downloads.push(Download::new(self.draft.document.origin.name(), &bytes)),
        }
    }

    /// Replaces the document's own TOML, with the line ends and the byte order mark that it had.
    fn replace_toml(&mut self, text: &str) -> Handled<()> {
        let Ok(old) = String::from_utf8(self.original()?) else {
            self.download_toml(text, "The file is not in UTF-8, and would not keep its encoding.");
            return Ok(());
        };
        let mark = if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" };
        let text = format!("{mark}{}", with_line_ends_of(&old[mark.len()..], text));
        self.replace(self.source().path.clone(), text.into_bytes());
        Ok(())
    }

    /// A TOML file with the document's name, in its folder.
    fn toml_path(&self) -> PathBuf {
        self.source().path.clone().unwrap_or_else(|| self.draft.document.origin.name().into()).with_extension("toml")
    }

    fn download_toml(&mut self, text: &str, why: &str) {
        let name = shown(Path::new(self.toml_path().file_name().unwrap_or_default()));
        if !why.is_empty() {
            self.notes.push(format!("{why} So your browser has downloaded {name}, which holds those edits."));
        }
        self.downloads.push(Download::new(name, text.as_bytes()));
    }

    fn roster(&mut self, roster: &Roster) -> Handled<()> {
        let mut source = self.source().clone();
        let mut rest = self.draft.assignments.clone();
        if let Some(sheet) = roster.sheet.as_deref().filter(|sheet| sheet.sheet.origin.delimiter.is_some()) {
            (source, rest) = self.cells(roster, sheet)?;
            if rest.is_empty() {
                return Ok(());
            }
        }
        let text = self.roster_text(&source, &rest)?;
        let workbook = roster.sheet.as_deref().filter(|sheet| roster::is_workbook(&sheet.bytes));
        match workbook.and_then(|sheet| sheet.address.as_ref()) {
            _ if source.toml().is_some() => self.replace_toml(&text)?,
            Some(_) if source.is_sheet() => self.beside_workbook(text),
            _ if source.is_sheet() => {
                let why = if rest.len() < self.draft.assignments.len() { "the other edits" } else { "these edits" };
                self.download_toml(&text, &format!("{} has no place for {why}.", self.draft.document.origin.name()));
                self.notes.push("Put that file beside the sheet, and open it from now on.".into());
            }
            _ => self.download_toml(&text, "Only a CSV or TOML file can be changed in place."),
        }
        Ok(())
    }

    /// Puts the edits of cells into a CSV sheet. It returns the source with that sheet, and the edits that remain.
    fn cells(&mut self, roster: &Roster, sheet: &SheetFile) -> Handled<(Source, Vec<Assignment>)> {
        let version = &self.draft.document.current;
        let has_cell = |assignment: &Assignment| {
            let field = version.fields.get(&assignment.field);
            field.is_some_and(|field| patch::in_sheet(roster, sheet, &[(field.path.clone(), 1.into())]).is_ok())
        };
        let (cells, rest): (Vec<_>, Vec<_>) = self.draft.assignments.iter().cloned().partition(has_cell);
        if cells.is_empty() {
            return Ok((version.source.clone(), rest));
        }
        let meant = version.source.clone().changed(&cells)?.document;
        let edited =
            patch::in_sheet(roster, sheet, &patch::edits(&version.source.document, &meant)).map_err(unsaved)?;
        let departures = patch::departures(&edited, &meant).unwrap_or_default();
        if let Some((path, _)) = departures.iter().find(|(path, _)| roster::kind_and_stat(path).is_some()) {
            return Err(unsaved(Diagnostic::new(format!("the sheet would give {} another value", dotted(&path[1..])))));
        } else if !departures.is_empty() {
            self.notes.push("The saved values lead to another guess at the model. Check it under Model.".into());
        }
        let bytes = edited.sheet.as_ref().map(|sheet| sheet.bytes.clone()).unwrap_or_default();
        let source = version.source.clone().with_roster(edited)?;
        self.replace(sheet.address.as_ref().map(|address| address.path.clone()), bytes);
        Ok((source, rest))
    }

    /// The roster's own TOML with these changes, or a new file that names its sheet and holds them.
    fn roster_text(&mut self, source: &Source, changes: &[Assignment]) -> Handled<String> {
        let mut roster = source.roster().cloned().ok_or_else(|| Refusal::because("The file is no roster."))?;
        if source.is_sheet() {
            let folder = self.source().path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
            let name = self.source().sheet_from(folder).unwrap_or_else(|| self.draft.document.origin.name());
            roster.given["sheet"] = name.into();
        }
        let (path, meant) = (self.toml_path(), source.clone().changed(changes)?.document);
        let text = Out { path: &path, source }.roster_file(&roster, &meant, &mut Vec::new());
        text.map_err(|_| unsaved(Diagnostic::new("no file could be made that reads back as these rules")))
    }

    /// A file that is already there is someone's work, so the new one takes another name.
    fn beside_workbook(&mut self, text: String) {
        let (mut path, first) = (self.toml_path(), self.toml_path());
        for number in 2.. {
            if path.symlink_metadata().is_err() {
                break;
            }
            path.set_file_name(format!("{}-{number}.toml", first.file_stem().unwrap_or_default().display()));
        }
        self.notes.push(format!(
            "A workbook is never changed. {} names it and holds your edits, so open that file from now on.",
            shown(&path)
        ));
        self.files.push((path.clone(), text.into_bytes()));
        self.successor = Some(path);
    }

    fn builtin_game(&mut self) -> Handled<()> {
        let meant = self.draft.rules.document();
        if let Some(text) = self.source().toml().and_then(|text| toml_writer::with_changes(text, meant)) {
            return self.replace_toml(&text);
        } else if let Some(bytes) = self.sheet_of_kinds() {
            self.replace(self.source().path.clone(), bytes);
            return Ok(());
        }
        let why = if self.source().is_builtin() { "" } else { "This file cannot take the edits in place." };
        self.download_toml(&file_text(&meant.file()), why);
        Ok(())
    }

    /// The document with its new cells, if it is a CSV sheet with a cell for each edit, and reads back as the draft.
    fn sheet_of_kinds(&self) -> Option<Vec<u8>> {
        let (document, meant) = (&self.draft.document, self.draft.rules.document());
        let change = |assignment: &Assignment| {
            let field = meant.parameter(&assignment.field).ok()?;
            let (kind, _) = roster::kind_and_stat(&field.path)?;
            Some(Change { kind: kind.into(), stat: dotted(&field.path[2..]), value: field.value })
        };
        let changes = self.draft.assignments.iter().map(change).collect::<Option<Vec<_>>>()?;
        let (old, encoding) = (self.original().ok()?, self.source().encoding);
        let bytes = Sheet::read(&old, None, encoding).ok()?.edited(&old, encoding, &changes).ok()?;
        let reread = document.loader.from_bytes(&document.origin.name(), &bytes).ok()?;
        (reread.document().resolved().ok()? == meant.resolved().ok()?).then_some(bytes)
    }
}

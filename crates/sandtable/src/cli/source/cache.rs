//! The sheets that the lines of a batch name.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use encoding_rs::Encoding;
use sandtable_core::{Diagnostic, Document};
use sandtable_formats::roster::Notice;

use super::message::unquoted;
use super::sheet::{SheetFile, Unread};
use crate::cli::model;

/// Most batches name one sheet on every line, so each is read once.
pub(crate) struct Sheets<'a> {
    folder: &'a Path,
    encoding: Option<&'static Encoding>,
    read: Mutex<ReadSheets>,
}

#[derive(Default)]
struct ReadSheets {
    by_name: HashMap<String, Result<Arc<SheetFile>, Unread>>,
    /// By name, so that the order in which threads meet them decides nothing.
    notices: BTreeMap<String, Vec<Notice>>,
    /// The first line with a doubtful kind, and the warning about it.
    doubt: Option<(usize, String)>,
    /// By the text of its formulas: the first line with each guessed model, and the first with a written one.
    models: HashMap<String, (usize, Document)>,
}

impl<'a> Sheets<'a> {
    /// A batch has no limit on its length, so it may name any number of sheets.
    const KEPT: usize = 16;

    pub(crate) fn new(folder: &'a Path, encoding: Option<&'static Encoding>) -> Self {
        Self { folder, encoding, read: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, ReadSheets> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn open(&self, name: &str) -> Result<Arc<SheetFile>, Diagnostic> {
        let mut read = self.lock();
        if !read.by_name.contains_key(name) {
            if read.by_name.len() == Self::KEPT {
                read.by_name.clear();
            }
            let sheet = SheetFile::open(self.folder, name, self.encoding).map(Arc::new);
            let notices = sheet.iter().map(|sheet| sheet.notices()).filter(|notices| !notices.is_empty());
            read.notices.extend(notices.map(|notices| (name.to_owned(), notices)));
            read.by_name.insert(name.to_owned(), sheet);
        }
        match read.by_name[name].clone() {
            Ok(sheet) => Ok(sheet),
            Err(Unread::Missing(diagnostic)) => Err(diagnostic),
            Err(Unread::Flawed(messages)) => {
                let mut diagnostics = messages.iter().map(|message| unquoted(message));
                let first = diagnostics.next().unwrap_or_else(|| Diagnostic::new("the sheet cannot be read"));
                Err(Diagnostic { others: diagnostics.collect(), ..first })
            }
        }
    }

    pub(crate) fn warn(&self, line: usize, warnings: &[Diagnostic]) {
        if let Some(warning) = warnings.first() {
            let doubt = &mut self.lock().doubt;
            *doubt = doubt.take().into_iter().chain([(line, warning.to_string())]).min();
        }
    }

    pub(crate) fn note_model(&self, line: usize, document: &Document) {
        let formulas = model::guess(document).map_or(String::new(), |[unit, weapons]| format!("{unit}{weapons}"));
        let models = &mut self.lock().models;
        if models.get(&formulas).is_none_or(|(first, _)| line < *first) {
            models.insert(formulas, (line, document.clone()));
        }
    }

    /// Each model, with the first line that has it.
    pub(crate) fn models(&self) -> BTreeMap<usize, Document> {
        self.lock().models.values().cloned().collect()
    }

    pub(crate) fn notices(&self) -> Vec<Notice> {
        let read = self.lock();
        let doubt =
            read.doubt.iter().map(|(line, warning)| Notice::Warning(format!("first on line {line}: {warning}")));
        read.notices.values().flatten().cloned().chain(doubt).collect()
    }
}

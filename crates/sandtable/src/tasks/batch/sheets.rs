//! The sheets that the lines of a batch name, and what there is to say of them.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use encoding_rs::Encoding;
use sandtable_core::Document;
use serde_json::Value;

use crate::Message;
use crate::rules::model;
use crate::rules::sheet::{SheetFile, Unread};

/// Most batches name one sheet on every line, so each is read once.
pub(super) struct Sheets<'a> {
    folder: &'a Path,
    encoding: Option<&'static Encoding>,
    read: Mutex<ReadSheets>,
}

#[derive(Default)]
struct ReadSheets {
    by_name: HashMap<String, Result<Arc<SheetFile>, Unread>>,
    /// By name, so that the order in which threads meet them decides nothing.
    notices: BTreeMap<String, Vec<Message>>,
    /// The first line with each guessed model, by its formulas, and under `None` the first with a written model.
    models: HashMap<Option<[Value; 2]>, (usize, Document)>,
}

impl<'a> Sheets<'a> {
    /// How many sheets stay in memory. A batch has no limit on its length, so it may name any number.
    const KEPT: usize = 16;

    pub(super) fn new(folder: &'a Path, encoding: Option<&'static Encoding>) -> Self {
        Self { folder, encoding, read: Mutex::default() }
    }

    fn lock(&self) -> MutexGuard<'_, ReadSheets> {
        self.read.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn open(&self, name: &str) -> Result<Arc<SheetFile>, Unread> {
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
        read.by_name[name].clone()
    }

    /// Takes note of a line's model.
    pub(super) fn note(&self, line: usize, document: &Document) {
        let formulas = model::guess(document).map(|formulas| formulas.map(Value::clone));
        let read = &mut *self.lock();
        if read.models.get(&formulas).is_none_or(|(first, _)| line < *first) {
            read.models.insert(formulas, (line, document.clone()));
        }
    }

    /// Each model, with the first line that has it.
    pub(super) fn models(&self) -> BTreeMap<usize, Document> {
        self.lock().models.values().cloned().collect()
    }

    pub(super) fn notices(&self) -> Vec<Message> {
        self.lock().notices.values().flatten().cloned().collect()
    }
}

//! The warnings about the lines of a batch, which are those that `check` gives about a file.

use std::collections::{BTreeSet, HashMap};

use sandtable_core::diagnostic::Key;
use sandtable_core::{Diagnostic, Document};
use serde_json::Value;

use crate::rules::{BuiltinKinds, expectations};
use crate::{Message, Severity};

/// A batch has no limit on its length, so it may have any number of different warnings.
const MOST_WARNINGS: usize = 50;

/// Finds the warnings that do not come from the game itself, for one line after another.
#[derive(Default)]
pub(super) struct Inspector {
    builtin: HashMap<&'static str, BuiltinKinds>,
    /// The game and the kinds of the last line that had any. Most lines repeat them.
    last: (&'static str, Value),
}

impl Inspector {
    pub(super) fn warnings(&mut self, document: &Document) -> Vec<Diagnostic> {
        let (game, body, mut warnings) = (document.game(), document.body(), Vec::new());
        if let Some(kinds) = body.get("kinds").filter(|_| game.has_builtin_rules())
            && (self.last.0, &self.last.1) != (game.name(), kinds)
        {
            self.last = (game.name(), kinds.clone());
            let builtin = self.builtin.entry(game.name()).or_insert_with(|| BuiltinKinds::of(game));
            warnings = [builtin.misspelt(document), builtin.warnings(document)].concat();
        }
        if body.get("units").is_none()
            && body.get("bases").is_none()
            && sandtable_formats::field(game, "units").is_some()
        {
            warnings.push(Diagnostic::new("this is a rule set, with no units to play").advise("add `units`"));
        }
        if !document.expectations().is_empty() {
            warnings.extend(document.load().iter().flat_map(|scenario| expectations::warnings(document, &**scenario)));
        }
        warnings
    }
}

/// Each different warning, at the first line that has it.
#[derive(Default)]
pub(super) struct Warnings {
    seen: BTreeSet<(Vec<Key>, String)>,
    first: Vec<(usize, Diagnostic)>,
    has_more: bool,
}

impl Warnings {
    /// The lines must come in their order.
    pub(super) fn add(&mut self, line: usize, warnings: Vec<Diagnostic>) {
        for warning in warnings {
            let key = (warning.path.clone(), warning.cause.clone());
            if self.seen.contains(&key) {
                continue;
            } else if self.first.len() == MOST_WARNINGS {
                self.has_more = true;
                return;
            }
            self.seen.insert(key);
            self.first.push((line, warning));
        }
    }

    /// Whether a message says only what one of these does.
    pub(super) fn cover(&self, message: &Message) -> bool {
        message.parts().iter().all(|part| self.seen.iter().any(|(_, cause)| cause == part.cause()))
    }

    pub(super) fn messages(&self, file: &str) -> Vec<Message> {
        let placed =
            |(line, warning): &(usize, Diagnostic)| Message::new(Severity::Warning, warning.clone()).on_line(*line);
        let more = format!("there are more warnings than these {MOST_WARNINGS}");
        let more = self.has_more.then(|| Message::warning(more));
        self.first.iter().map(placed).chain(more).map(|message| message.in_file(file)).collect()
    }
}

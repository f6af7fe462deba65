//! A document with the page's edits, and which edit to blame if they are invalid.

use sandtable_core::diagnostic::dotted;
use sandtable_core::document::{FieldType, Parameter};
use sandtable_formats::assignment::Assignment;
use sandtable_studio::protocol::{Checked, Edit, Problem};

use super::documents::Document;
use super::fields::{Fields, typed};
use super::problem;
use super::version::Version;
use crate::{Message, Result, Rules};

pub(super) struct ValidDraft {
    pub document: Document,
    pub assignments: Vec<Assignment>,
    pub rules: Rules,
}

impl ValidDraft {
    pub(super) fn new(document: Document, edits: &[Edit]) -> Result<Self, Vec<Problem>> {
        let version = &*document.current;
        let assignment = |edit: &Edit| match version.fields.get(&edit.field) {
            Some(field) => Ok(assignment(field, &edit.text)),
            None => Err(vec![Problem::error(format!("The file has no field {}.", edit.field))]),
        };
        let assignments = edits.iter().map(assignment).collect::<Result<Vec<_>, _>>()?;
        match with(version, &assignments) {
            Ok(rules) => Ok(Self { document, assignments, rules }),
            Err(_) if version.rules.is_some() => Err(blame(version, &assignments)),
            Err(error) => Err(error.messages().iter().map(|message| placed(version, message)).collect()),
        }
    }

    pub(super) fn summary(&self) -> Checked {
        let version = &*self.document.current;
        let value = |field: &Parameter| {
            let saved = version.fields.get(&dotted(&field.path))?;
            (saved.value != field.value).then(|| (saved.name.clone(), typed(&field.value)))
        };
        let fields = Fields::of(&self.rules.source);
        let model = self.rules.scenario.model();
        Checked {
            problems: self.rules.warnings_without_model().iter().map(|message| placed(version, message)).collect(),
            values: fields.iter().flat_map(Fields::iter).filter_map(value).collect(),
            prices: self.rules.scenario.prices(),
            doubts: model.as_ref().and_then(|model| Some(model.guessed.clone()?.1)),
            unused: model.map(|model| model.unused).unwrap_or_default(),
        }
    }

    /// The baseline's rules, if they are valid and differ from the draft's.
    pub(super) fn baseline(&self) -> Option<&Rules> {
        let baseline = self.document.baseline.rules.as_ref()?;
        let is_other = baseline.document().file() != self.rules.document().file();
        (is_other && baseline.game() == self.rules.game()).then_some(baseline)
    }
}

/// A cell that is emptied is unset, where its field allows that.
pub(super) fn assignment(field: &Parameter, text: &str) -> Assignment {
    let value = match &field.field_type {
        FieldType::Optional(_) if text.trim().is_empty() => "unset",
        FieldType::List { .. } if text.trim().is_empty() => "[]",
        _ => text,
    };
    Assignment { field: field.name.clone(), value: value.to_owned() }
}

pub(super) fn with(version: &Version, assignments: &[Assignment]) -> Result<Rules> {
    Rules::validate(version.source.clone().changed(assignments)?)
}

/// The errors of each edit that spoils valid rules. An error often names another field than the edit did: a word in a
/// cell is an error of the formula that reads the cell.
fn blame(version: &Version, assignments: &[Assignment]) -> Vec<Problem> {
    // The newest edit is the likeliest cause, so the search for the valid ones starts from the end.
    let valid = (1..assignments.len()).rfind(|&count| with(version, &assignments[..count]).is_ok()).unwrap_or(0);
    let (mut kept, mut problems) = (assignments[..valid].to_vec(), Vec::new());
    for assignment in &assignments[valid..] {
        kept.push(assignment.clone());
        let Err(error) = with(version, &kept) else { continue };
        kept.pop();
        problems.extend(error.messages().iter().map(|message| match placed(version, message) {
            problem if problem.field.as_ref() == Some(&assignment.field) => problem,
            _ => at(&assignment.field, message, false),
        }));
    }
    problems
}

/// A message at its field, or else in full.
pub(super) fn placed(version: &Version, message: &Message) -> Problem {
    if version.has_blank_model && message.field().as_deref() == Some("unit") {
        let text = "no model could be guessed from the headings, so choose the column that holds the hit points";
        return Problem { field: Some("unit.hp".into()), ..Problem::error(text) };
    }
    let field = message.field().and_then(|name| version.fields.get(&name));
    field.map_or_else(|| problem(message), |field| at(&field.name, message, true))
}

/// `is_own` says that the message is about this field's own text, so that a place in a formula can be pointed at.
fn at(field: &str, message: &Message, is_own: bool) -> Problem {
    let (offset, cause) = match split_place(message.cause()) {
        Some((offset, cause)) => (Some(offset).filter(|_| is_own), cause),
        None => (None, message.cause()),
    };
    let text = message.advice().map_or_else(|| cause.to_owned(), |advice| format!("{cause}; {advice}"));
    Problem { severity: message.severity().to_string(), text, field: Some(field.to_owned()), offset }
}

/// The cause of a formula's error reads "at column 8, `atack - `: unknown stat". This gives 7 and "unknown stat".
fn split_place(cause: &str) -> Option<(usize, &str)> {
    let (column, rest) = cause.strip_prefix("at column ")?.split_once(", `")?;
    Some((column.parse::<usize>().ok()?.checked_sub(1)?, rest.split_once("`: ")?.1))
}

//! What every output says of a roster's model: the formulas that were guessed, the doubts, and what is not used.

use std::collections::BTreeSet;

use sandtable_core::report::{Body, Section, at_most};
use sandtable_core::scenario::ModelSummary;
use sandtable_core::{Document, sheet};
use serde_json::Value;

use super::Source;
use crate::{Message, Result};

/// How many unused stats are named in text. The JSON has them all.
const NAMED_STATS: usize = 20;

/// `hint` is a last line on how to get a guessed model as a file.
fn lines(model: &ModelSummary, hint: Option<String>) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some((formulas, doubts)) = &model.guessed {
        lines.extend(formulas.iter().cloned());
        lines.extend(doubts.iter().map(|doubt| format!("- {doubt}")));
    }
    lines.extend(unused(model));
    lines.extend(hint.filter(|_| model.guessed.is_some()));
    lines
}

fn unused(model: &ModelSummary) -> Option<String> {
    (!model.unused.is_empty()).then(|| format!("No formula reads {}.", at_most(NAMED_STATS, &model.unused)))
}

fn title(model: &ModelSummary) -> &'static str {
    if model.guessed.is_some() { "The model, guessed from the headings" } else { "Unused stats" }
}

/// The model as a part of a report, if there is anything to say of it.
pub(crate) fn section(model: &ModelSummary, source: &Source) -> Option<Section> {
    let lines = lines(model, source.model_hint());
    (!lines.is_empty()).then(|| Section::new(title(model), "", Body::Lines(lines)))
}

/// The same as a note, for an output that is no report.
pub(super) fn note(model: &ModelSummary, source: &Source) -> Option<Message> {
    let note = match &lines(model, source.model_hint())[..] {
        [] => return None,
        [line] => Message::note(line),
        lines => Message::note(format!("{}:", title(model).to_lowercase())).with_lines(lines),
    };
    Some(note.in_file(source.name()))
}

/// The formulas of a document, if they were guessed.
pub(crate) fn guess(document: &Document) -> Option<[&Value; 2]> {
    let body = document.body();
    body.get("guessed").filter(|doubts| !doubts.is_null()).map(|_| [&body["unit"], &body["weapons"]])
}

/// A patch to a number may tip the guess to another formula, and a comparison would then measure that. So the old
/// sheet's guess holds for the new one too, wherever it fits. It returns the new source if the two guesses differ.
pub(crate) fn share_guess(old: &Source, new: &Source) -> Result<Option<Source>> {
    let (old_file, new_file) = (old.as_read(), new.as_read());
    if guess(old_file).zip(guess(new_file)).is_none_or(|(old, new)| old == new) {
        return Ok(None);
    }
    let mut new = new.clone();
    if old.roster().zip(new.roster()).is_some_and(|(old, new)| old.has_sheet_of(new)) {
        let warning = "its changes lead to another guess at the model than its sheet alone does, and that is a part of \
                       the change; write the model down to hold it fixed";
        new.notices.push(Message::warning(warning).in_file(old.name()));
        return Ok(Some(new));
    }
    let mut file = new_file.file();
    for key in ["unit", "weapons", "guessed"] {
        file[key] = old_file.body()[key].clone();
    }
    let shared = Document::new(new_file.game(), file).ok();
    let difference = format!("{} is guessed to have other formulas than {}", new.name(), old.name());
    match shared.filter(|document| filling(document) == filling(old_file) && document.load().is_ok()) {
        Some(document) => {
            new.notices.push(Message::note(format!("{difference}, so those of {} are used for both", old.name())));
            new = new.with_guess_of(old, document)?;
        }
        None => new.notices.push(Message::warning(format!(
            "{difference}, and that is a part of the change; to hold them fixed, compare two model files"
        ))),
    }
    Ok(Some(new))
}

/// Which stats have filled cells, and which have empty ones. A guess fits only a sheet that is filled as its own was.
fn filling(document: &Document) -> BTreeSet<(&String, bool)> {
    let kinds = || document.body()["kinds"].as_object().into_iter().flat_map(|kinds| kinds.values());
    let stats = BTreeSet::from_iter(kinds().filter_map(Value::as_object).flat_map(|stats| stats.keys()));
    let is_filled = |cell: &Value| !cell.is_null() && !cell.as_str().is_some_and(sheet::is_blank);
    stats.into_iter().flat_map(|stat| kinds().map(move |kind| (stat, is_filled(&kind[stat])))).collect()
}

//! What every output says of a roster's model: the formulas that were guessed, the doubts, and what is not used.

use std::collections::BTreeSet;

use sandtable_core::report::{Body, Section, at_most};
use sandtable_core::scenario::ModelSummary;
use sandtable_core::{Document, sheet};
use serde_json::Value;

use super::{Context, Source, footer};

/// How many unused stats are named in text. The JSON has them all.
const NAMED_STATS: usize = 20;

/// `sheet` is the sheet that the kinds came from, if it can be named again.
pub(super) fn lines(model: &ModelSummary, sheet: Option<&str>) -> Vec<String> {
    let mut lines = Vec::new();
    if let Some((formulas, doubts)) = &model.guessed {
        lines.extend(formulas.iter().cloned());
        lines.extend(doubts.iter().map(|doubt| format!("- {doubt}")));
    }
    lines.extend(unused(model));
    if model.guessed.is_some() {
        let command = footer::command_line(["sandtable", "new", "roster", "--from", sheet.unwrap_or("FILE")]);
        lines.push(format!("`{command}` prints this model as a file to edit."));
    }
    lines
}

fn unused(model: &ModelSummary) -> Option<String> {
    (!model.unused.is_empty()).then(|| format!("No formula reads {}.", at_most(NAMED_STATS, &model.unused)))
}

pub(super) fn title(model: &ModelSummary) -> &'static str {
    if model.guessed.is_some() { "The model, guessed from the headings" } else { "Unused stats" }
}

pub(super) fn section(model: &ModelSummary, sheet: Option<&str>) -> Option<Section> {
    let lines = lines(model, sheet);
    (!lines.is_empty()).then(|| Section::new(title(model), "", Body::Lines(lines)))
}

/// The formulas of a document, if they were guessed.
pub(super) fn guess(document: &Document) -> Option<[&Value; 2]> {
    let body = document.body();
    body.get("guessed").filter(|doubts| !doubts.is_null()).map(|_| [&body["unit"], &body["weapons"]])
}

/// A patch to a number may tip the guess to another formula, and a comparison would then measure that. So the old
/// sheet's guess holds for the new one too, wherever it fits.
pub(super) fn share_guess(old: &Source, new: &mut Source, context: &mut Context) {
    if guess(&old.document).zip(guess(&new.document)).is_none_or(|(old, new)| old == new) {
        return;
    }
    let mut file = new.document.file();
    for key in ["unit", "weapons", "guessed"] {
        file[key] = old.document.body()[key].clone();
    }
    let shared = Document::new(new.document.game(), file).ok();
    let difference = format!("{} is guessed to have other formulas than {}", new.name(), old.name());
    match shared.filter(|document| filling(document) == filling(&old.document) && document.load().is_ok()) {
        Some(document) => {
            new.document = document;
            context.note(format_args!("note: {difference}, so those of {} are used for both", old.name()));
        }
        None => context.note(format_args!(
            "warning: {difference}, and that is a part of the change; to hold them fixed, compare two model files"
        )),
    }
}

/// Which stats have filled cells, and which have empty ones. A guess fits only a sheet that is filled as its own was.
fn filling(document: &Document) -> BTreeSet<(&String, bool)> {
    let kinds = || document.body()["kinds"].as_object().into_iter().flat_map(|kinds| kinds.values());
    let stats = BTreeSet::from_iter(kinds().filter_map(Value::as_object).flat_map(|stats| stats.keys()));
    let is_filled = |cell: &Value| !cell.is_null() && !cell.as_str().is_some_and(sheet::is_blank);
    stats.into_iter().flat_map(|stat| kinds().map(move |kind| (stat, is_filled(&kind[stat])))).collect()
}

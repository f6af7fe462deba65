//! What every output says of a roster's model: the formulas that were guessed, the doubts, and what is not used.

use sandtable_core::report::{Body, Section, listed};
use sandtable_core::scenario::ModelSummary;

use super::footer;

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
    let (named, others) = model.unused.split_at(model.unused.len().min(NAMED_STATS));
    let more = (!others.is_empty()).then(|| format!("{} more", others.len()));
    let stats = Vec::from_iter(named.iter().cloned().chain(more));
    (!stats.is_empty()).then(|| format!("No formula reads {}.", listed(&stats)))
}

pub(super) fn title(model: &ModelSummary) -> &'static str {
    if model.guessed.is_some() { "The model, guessed from the headings" } else { "Unused stats" }
}

pub(super) fn section(model: &ModelSummary, sheet: Option<&str>) -> Option<Section> {
    let lines = lines(model, sheet);
    (!lines.is_empty()).then(|| Section::new(title(model), "", Body::Lines(lines)))
}

//! The edits that give each kind of a roster its fair price.
//!
//! A cost is a formula, such as `food + wood + gold`. Each cell that it reads is scaled by the same factor, which keeps
//! the kind's mix of resources. The formula is then asked whether that gives the fair price.

use sandtable_core::document::Parameter;
use sandtable_core::report::some_of;
use sandtable_studio::protocol::{Edit, Offer};

use super::draft::{self, ValidDraft};
use super::fields::Fields;
use crate::results::FairPrice;

/// How far rounding may take a cost from its fair price, as a share of it.
const TOLERANCE: f64 = 0.03;

pub(super) fn offer(draft: &ValidDraft, prices: &[FairPrice]) -> Option<Offer> {
    prices.iter().find(|price| price.fair.is_some())?;
    let fields = Fields::of(&draft.rules.source).ok()?;
    let stats = cost_stats(&fields);
    let edits_of = |price: &FairPrice| -> Vec<Edit> {
        let Some(fair) = price.fair else { return Vec::new() };
        let cells = stats.iter().filter_map(|stat| fields.of_kind(&price.kind, stat));
        cells.filter_map(|cell| scaled(cell, fair.mean / price.cost)).collect()
    };
    let mut edits = Vec::from_iter(prices.iter().map(edits_of));

    let version = &draft.document.current;
    let assignment = |edit: &Edit| Some(draft::assignment(version.fields.get(&edit.field)?, &edit.text));
    let assignments = draft.assignments.iter().cloned().chain(edits.iter().flatten().filter_map(assignment));
    let costs = draft::with(version, &Vec::from_iter(assignments)).map(|rules| rules.scenario.prices());
    let (mut unknown, mut missed) = (Vec::new(), Vec::new());
    for (price, edits) in prices.iter().zip(&mut edits) {
        let cost = costs.iter().flatten().find(|(kind, _)| *kind == price.kind).map_or(0.0, |(_, cost)| *cost);
        let label = draft.rules.document().body()["labels"][&price.kind].as_str().unwrap_or(&price.kind);
        match price.fair {
            None => unknown.push(label),
            Some(fair) if (cost / fair.mean - 1.0).abs() <= TOLERANCE => continue,
            Some(_) => missed.push(label),
        }
        edits.clear();
    }
    let notes = [
        (unknown, "no fair price was found"),
        (missed, "scaling the cells that the formula of the cost reads does not give the fair price"),
    ];
    let notes = notes.iter().filter(|(kinds, _)| !kinds.is_empty());
    let notes = notes.map(|(kinds, why)| format!("The cost of {} stays as it is, since {why}.", some_of(kinds)));
    Some(Offer::Prices { edits: edits.concat(), note: Vec::from_iter(notes).join(" ") })
}

/// The words of the cost's formula, and of the named formulas that it reads. Some of them are stats.
fn cost_stats(fields: &Fields) -> Vec<String> {
    let (mut words, mut formulas) = (Vec::new(), vec!["unit.cost".to_owned()]);
    while let Some(name) = formulas.pop() {
        let formula = fields.get(&name).and_then(|field| field.value.as_str()).unwrap_or_default();
        for word in formula.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_lowercase) {
            if !words.contains(&word) {
                formulas.push(format!("let.{word}"));
                words.push(word);
            }
        }
    }
    words
}

/// A cell times a factor. It is a whole number from 20 up, and has three figures below that.
fn scaled(cell: &Parameter, factor: f64) -> Option<Edit> {
    let old = cell.value.as_f64()?;
    let new = match old * factor {
        new if new.abs() >= 20.0 => new.round(),
        new => format!("{new:.2e}").parse().ok()?,
    };
    (new != old).then(|| Edit { field: cell.name.clone(), text: new.to_string() })
}

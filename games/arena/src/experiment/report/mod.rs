//! What `matchups` says about the arena.

mod cards;
mod cause;
mod conduct;
mod duels;
mod findings;
mod notable;
mod sampled;
mod surprises;

use sandtable_core::experiment::Results;
use sandtable_core::report::{Body, Report, Section};
use serde_json::{Value, json};

pub(super) use self::duels::Duels;
use self::notable::NotableReport;
use self::sampled::SampledReport;
use self::surprises::Surprises;
use super::studies::Experiment;

/// Beyond this many kinds, a table of pairs no longer fits a terminal.
const KINDS_IN_A_TERMINAL: usize = 12;

pub(super) fn report(experiment: &Experiment, results: &Results) -> Report {
    let (duels, sampled) = (Duels::new(experiment, results), SampledReport::new(experiment, results));
    let board = experiment.rules().board;
    // These two play battles of their own, which a run that was interrupted must not wait for.
    let surprises = (!results.partial).then(|| Surprises::new(&duels, &sampled, results.seed));
    let notable = (!results.partial).then(|| NotableReport::new(&sampled, results.seed));

    let mut sections = Vec::from_iter(sampled.armies());
    sections.extend([duels.table(), duels.details()]);
    let note = "A kind beats another if it hurts it and wins clearly more of their duels than it loses. \"Cannot hurt\" means \
                that it never deals that kind any damage in a duel.";
    let lines =
        experiment.duelists.iter().map(|&kind| format!("{}: {}.", duels.name(kind), duels.verdicts(kind).join("; ")));
    sections.push(Section::new("Kind by kind", note, Body::Lines(lines.collect())));
    sections.extend(surprises.as_ref().and_then(Surprises::section));
    sections.extend(sampled.sections());
    sections.extend(sampled.stalemate_section(&duels, surprises.as_ref()));
    for section in notable.iter().flat_map(NotableReport::sections) {
        // A page records battles in the order of its sections, and those of a large table would take all the room.
        let goes_first = section.page_only && experiment.duelists.len() > KINDS_IN_A_TERMINAL;
        sections.insert(if goes_first { 0 } else { sections.len() }, section);
    }
    sections.push(cards::section(experiment, &duels));

    let mut findings = sampled.findings();
    // The duels come second, after the main finding of the sampled battles.
    findings.splice(findings.len().min(1)..findings.len().min(1), duels.findings());
    findings.extend(surprises.iter().flat_map(Surprises::findings));
    let mut json = json!({"causes": sampled.causes_json(), "notable": notable.as_ref().map(NotableReport::json)});
    surprises.iter().for_each(|surprises| surprises.add_json(&mut json["causes"]));
    let title = format!("Arena match-ups on a board of {} by {}", board.width, board.height);
    Report { title, findings, sections, json, ..Report::default() }
}

/// Nearly all of it is about pairs of kinds, so none of it is made with the report.
pub(super) fn json(experiment: &Experiment, results: &Results) -> Value {
    let mut json = json!({"duels": Duels::new(experiment, results).json()});
    SampledReport::new(experiment, results).add_json(&mut json);
    json
}

fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

//! What `matchups` says about the arena.

mod cards;
mod crowd;
mod duels;

use crowd::Crowd;
pub(super) use duels::Duels;
use sandtable_core::experiment::Results;
use sandtable_core::report::{Body, Cell, Report, Section, Table};
use serde_json::json;

use super::Experiment;

/// Beyond this many kinds, a table of pairs no longer fits a terminal.
const KINDS_IN_A_TERMINAL: usize = 12;

pub(super) fn report(experiment: &Experiment, results: &Results) -> Report {
    let (duels, crowd) = (Duels::new(experiment, results), Crowd::new(experiment, results));
    let board = experiment.rules().board;
    let mut json = json!({"duels": duels.json()});
    crowd.add_json(&mut json);

    let mut sections = Vec::from_iter(crowd.armies());
    sections.extend([duels.table(), duels.details()]);
    let note = "A kind beats another if it hurts it, and wins more of their duels than it loses. It cannot touch one that it never hurts in a duel.";
    let lines =
        experiment.duelists.iter().map(|&kind| format!("{}: {}.", duels.name(kind), duels.verdicts(kind).join("; ")));
    sections.push(Section::new("Kind by kind", note, Body::Lines(lines.collect())));
    sections.extend(crowd.sections());
    sections.push(cards::section(experiment, &duels));

    let mut findings = crowd.findings();
    findings.splice(findings.len().min(1)..findings.len().min(1), duels.findings());
    let title = format!("Arena match-ups on a board of {} by {}", board.width, board.height);
    Report { title, findings, sections, json, ..Report::default() }
}

/// A table with a row and a column for each name.
fn matrix(names: &[&str], cell: impl Fn(usize, usize) -> Cell) -> Body {
    let columns = std::iter::once("").chain(names.iter().copied()).map(String::from).collect();
    let row = |row: usize| {
        std::iter::once(Cell::text(names[row])).chain((0..names.len()).map(|column| cell(row, column))).collect()
    };
    Body::Table(Table { columns, rows: (0..names.len()).map(row).collect() })
}

fn table<const N: usize>(columns: [&str; N], rows: impl Iterator<Item = [Cell; N]>) -> Body {
    Body::Table(Table { columns: columns.map(String::from).into(), rows: rows.map(Vec::from).collect() })
}

fn ratio(part: u64, whole: u64) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

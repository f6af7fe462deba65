//! A report as the page shows it: the heat map first, and all but the main sections folded.

use sandtable_core::Sort;
use sandtable_core::report::{Body, Cell, Report, Section};

use crate::changes;
use crate::protocol::{ResultView, SectionView};

/// How many sections are open at first.
const OPEN_SECTIONS: usize = 2;

/// Only what the report itself says is filled in. `baseline` is the same report on the earlier rules.
pub fn result_view(report: &Report, baseline: Option<&Report>) -> ResultView {
    let mut sections = Vec::from_iter(report.sections.iter().enumerate().filter(|(_, section)| !section.text_only));
    let heat_map = sections.iter().find(|(_, section)| is_heat_map(section)).map(|&(index, _)| index);
    sections.order_by_key(|&(index, _)| Some(index) != heat_map);
    let view = |(place, (index, section)): (usize, (usize, &Section))| SectionView {
        index,
        title: section.title.clone(),
        html: (place < OPEN_SECTIONS).then(|| section_html(section, baseline)),
        is_measured: cells(section).any(|cell| cell.estimate.is_some()),
    };
    ResultView {
        title: report.title.clone(),
        findings: report.findings.clone(),
        baseline_findings: baseline.map(|baseline| baseline.findings.clone()),
        sections: sections.into_iter().enumerate().map(view).collect(),
        ..ResultView::default()
    }
}

/// A section as the report's page draws it, with its changes from the baseline.
pub fn section_html(section: &Section, baseline: Option<&Report>) -> String {
    match baseline {
        Some(baseline) => sandtable_report::section_html(&changes::marked(section, baseline)),
        None => sandtable_report::section_html(section),
    }
}

/// Whether a cell of the report plays a battle of this study.
pub fn links_to(report: &Report, study: usize) -> bool {
    report.sections.iter().flat_map(cells).any(|cell| cell.study == Some(study))
}

fn cells(section: &Section) -> impl Iterator<Item = &Cell> {
    let rows = if let Body::Table(table) = &section.body { &table.rows[..] } else { &[] };
    rows.iter().flatten()
}

/// Whether it sets kinds against kinds. That shows in its headings, even before any battle has been played.
fn is_heat_map(section: &Section) -> bool {
    let Body::Table(table) = &section.body else { return false };
    let has_column = |row: &Vec<Cell>| row.first().is_some_and(|heading| table.columns.contains(&heading.text));
    table.rows.len() > 1 && table.rows.iter().all(has_column)
}

//! A section with each figure's change from the baseline beside it.
//!
//! A change is real only if the two figures' own intervals lie apart, so it never says more than the two tables do.

use std::collections::HashMap;

use sandtable_core::experiment::{Estimate, MetricKind, Verdict};
use sandtable_core::report::{Body, Cell, Change, Report, Section, Table, format_value};

/// Rows and columns are matched by their headings, since an edit may reorder them.
pub(crate) fn marked(section: &Section, baseline: &Report) -> Section {
    let old = baseline.sections.iter().find(|old| old.title == section.title && !old.text_only);
    let mut section = section.clone();
    match (&mut section.body, old.map(|old| &old.body)) {
        (Body::Table(table), Some(Body::Table(old))) => mark_table(table, old),
        (Body::Intervals { kind, rows }, Some(Body::Intervals { rows: old, .. })) => {
            let old = unique(old.iter().map(|(label, estimate)| (label.as_str(), *estimate)));
            for (label, estimate) in rows {
                let pair = old.get(label.as_str()).copied().flatten().flatten().zip(*estimate);
                if let Some(change) = pair.and_then(|(old, new)| change(*kind, old, new)) {
                    *label += &format!(" ({})", change.text);
                }
            }
        }
        _ => {}
    }
    section
}

/// Each item by its heading. A heading that several have stands for none of them.
fn unique<'a, T>(items: impl Iterator<Item = (&'a str, T)>) -> HashMap<&'a str, Option<T>> {
    let mut found = HashMap::new();
    for (heading, item) in items {
        found.entry(heading).and_modify(|earlier| *earlier = None).or_insert(Some(item));
    }
    found
}

fn mark_table(table: &mut Table, old: &Table) {
    let old_rows = unique(old.rows.iter().filter_map(|row| Some((row.first()?.text.as_str(), row))));
    let old_columns = unique(old.columns.iter().enumerate().map(|(index, heading)| (heading.as_str(), index)));
    let columns = Vec::from_iter(table.columns.iter().map(|heading| *old_columns.get(heading.as_str())?));
    for row in &mut table.rows {
        let Some(old_row) = row.first().and_then(|heading| *old_rows.get(heading.text.as_str())?) else { continue };
        for (cell, column) in row.iter_mut().zip(&columns).skip(1) {
            if let Some(old) = column.and_then(|column| old_row.get(column)) {
                mark_cell(cell, old);
            }
        }
    }
}

fn mark_cell(cell: &mut Cell, old: &Cell) {
    if cell.text == old.text || [&cell.text, &old.text].iter().any(|text| matches!(text.as_str(), "" | "-")) {
        return;
    }
    let change = match (cell.estimate.as_deref(), old.estimate.as_deref()) {
        (Some(&(kind, new)), Some(&(_, old))) => change(kind, old, new),
        // With no interval to judge by, the old figure is shown and nothing is claimed.
        _ if cell.number.is_some() => {
            let figure = old.text.split(" (").next().unwrap_or_default();
            Some(Change { text: format!("was {figure}"), verdict: None })
        }
        _ => None,
    };
    cell.change = change.map(Box::new);
    let is_noise = cell.change.as_ref().is_some_and(|change| change.verdict == Some(Verdict::TooClose));
    let noise = if is_noise { " The difference may be chance alone." } else { "" };
    cell.detail = format!("{} In the baseline: {}.{noise}", cell.detail, old.text).trim_start().to_owned();
}

/// The change of a share or a margin is in percentage points.
fn change(kind: MetricKind, old: Estimate, new: Estimate) -> Option<Change> {
    let verdict = Verdict::between(new, old);
    let size = (new.mean - old.mean).abs() * if kind == MetricKind::Amount { 1.0 } else { 100.0 };
    let size = match size {
        _ if new == old => return None,
        10.0.. => format!("{size:.0}"),
        0.05.. if kind != MetricKind::Amount => format!("{size:.1}"),
        0.005.. => format_value(MetricKind::Amount, size),
        _ => format!("{size:.0e}"),
    };
    let text = match verdict {
        Verdict::Above => format!("+{size}"),
        Verdict::Below => format!("−{size}"),
        Verdict::TooClose => "noise".into(),
        Verdict::Equal => return None,
    };
    Some(Change { text, verdict: Some(verdict) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn share(mean: f64, width: f64) -> Cell {
        Cell::mean(MetricKind::Share, Some(Estimate { mean, low: mean - width, high: mean + width }))
    }

    fn wins(rows: Vec<(&str, Cell)>) -> Section {
        Section::new(
            "Wins",
            "",
            Table::new(["", "wins"], rows.into_iter().map(|(name, cell)| [Cell::text(name), cell])),
        )
    }

    #[test]
    fn only_intervals_that_lie_apart_are_a_change() {
        let old = [("a", share(0.5, 0.05)), ("b", share(0.5, 0.05)), ("c", share(0.5, 0.05)), ("d", share(0.3, 0.0))];
        let old = [old.to_vec(), vec![("e", Cell::number(4.0, "4")), ("f", share(0.5, 0.05))]].concat();
        let baseline = Report { sections: vec![wins(old)], ..Report::default() };
        let new = wins(vec![
            ("c", share(0.5, 0.05)),
            ("b", share(0.58, 0.05)),
            ("a", share(0.75, 0.05)),
            ("d", share(0.28, 0.0)),
            ("e", Cell::number(5.0, "5")),
            ("f", Cell::text("-")),
            ("new", share(0.9, 0.01)),
        ]);
        let Body::Table(table) = marked(&new, &baseline).body else { panic!("it is still a table") };
        let marks = Vec::from_iter(table.rows.iter().map(|row| row[1].change.as_ref().map_or("", |it| &it.text)));
        assert_eq!(marks, ["", "noise", "+25", "−2.0", "was 4", "", ""]);
        assert_eq!(table.rows[1][1].detail, "In the baseline: 50.0%. The difference may be chance alone.");
    }
}

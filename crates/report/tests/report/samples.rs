//! A report with every kind of section.

use sandtable_core::experiment::{Estimate, MetricKind};
use sandtable_core::report::{BoardMap, Body, Card, Cell, Curves, Report, Section, Shade, Table, format_value};

pub(crate) const HOSTILE: [&str; 4] = ["</script><b>x", "=1+1", "해병", "\u{1b}[31mred"];

pub(crate) fn around(mean: f64, reach: f64) -> Option<Estimate> {
    Some(Estimate { mean, low: mean - reach, high: mean + reach })
}

pub(crate) fn of(body: Body) -> Report {
    Report { title: "Title".into(), sections: vec![Section::new("Section", "", body)], ..Report::default() }
}

/// Each name against each. A cell's study is its number, row by row.
pub(crate) fn duels<S: AsRef<str>>(names: &[S]) -> Table {
    let count = names.len();
    let cell = |row: usize, column: usize| {
        let share = 0.5 + (row as f64 - column as f64) / (2 * count) as f64;
        Cell {
            shade: Some(Shade::Balance(2.0 * share - 1.0)),
            detail: format!("{} meets {}", names[row].as_ref(), names[column].as_ref()),
            study: Some(row * count + column),
            ..Cell::number(share, format_value(MetricKind::Share, share))
        }
    };
    let row = |row: usize| [Cell::text(names[row].as_ref())].into_iter().chain((0..count).map(move |at| cell(row, at)));
    Table {
        columns: [""].into_iter().chain(names.iter().map(AsRef::as_ref)).map(String::from).collect(),
        rows: (0..count).map(|at| row(at).collect()).collect(),
    }
}

/// Puts the names in every place that takes text, and `value` in every place that takes a number.
pub(crate) fn everything<S: AsRef<str>>(names: &[S], value: f64) -> Report {
    let names: Vec<String> = names.iter().map(|name| name.as_ref().to_owned()).collect();
    let joined = names.join(" ");
    let card = |name: &String| Card {
        title: name.clone(),
        symbol: name.clone(),
        facts: vec![(name.clone(), name.clone())],
        drawing: Some(".o.\no*o\n.o.".into()),
        lines: names.clone(),
    };
    let map = |name: &String| BoardMap {
        title: name.clone(),
        width: 2,
        kind: MetricKind::Share,
        values: vec![Some(value), None, Some(0.0), Some(0.5)],
    };
    let curve = |name: &String| (name.clone(), vec![around(value, 0.1), None, around(0.5, 0.0)]);
    let bodies = [
        Body::Lines(names.clone()),
        Body::Table(duels(&names)),
        Body::Intervals {
            kind: MetricKind::Margin,
            rows: names.iter().map(|name| (name.clone(), around(value, 0.1))).collect(),
        },
        Body::Curves(Curves {
            x_label: joined.clone(),
            kind: MetricKind::Amount,
            xs: vec![1.0, 2.0, 3.0],
            series: names.iter().map(curve).collect(),
            flags: vec![(2.0, joined.clone())],
        }),
        Body::Histogram(names.iter().map(|name| (name.clone(), value as u64)).collect()),
        Body::Maps(names.iter().map(map).collect()),
        Body::Cards(names.iter().map(card).collect()),
    ];
    let sections = bodies.into_iter().map(|body| Section::new(&joined, &joined, body)).collect();
    Report { title: joined, findings: names, sections, ..Report::default() }
}

//! A report cut to the height of a terminal, so that its answer does not scroll away.

use sandtable_core::report::{Body, Cell, Keep, LeftOut, Report, Section, Table, counted};

use super::grid::{Grid, READABLE};
use super::{Style, Terminal, Writer, text};

/// A table with fewer rows than this says too little, so the last findings make room for that many.
const FEWEST_ROWS: usize = 4;

/// As [`text`], if that has at most `lines` lines. Otherwise it is the findings and the main table, or as much of them
/// as fits, and a last sentence that says what is missing and that `argument` shows it.
pub fn text_within(report: &Report, terminal: Terminal, lines: usize, argument: &str) -> String {
    let whole = text(report, terminal);
    if whole.lines().count() <= lines {
        return whole;
    }
    let sections = Vec::from_iter(report.sections.iter().filter(|section| !section.page_only));
    let main = sections.iter().find(|section| !matches!(section.body, Body::Lines(_))).copied();
    let screen = Screen { report, terminal, main, sections: sections.len(), argument };

    let (findings, rows) = (report.findings.len().min(lines), main.map_or(0, |main| row_count(&main.body)).min(lines));
    let (fewest_findings, fewest_rows) = (findings.min(1), rows.min(FEWEST_ROWS));
    let share = |findings, rows, layout| Share { findings, rows, layout };
    let tight = |findings, rows| share(findings, rows, Layout::Tight);
    // From the most that could be shown to the least.
    let shares = [Layout::WithNote, Layout::Plain, Layout::Unwrapped].map(|layout| share(findings, rows, layout));
    let shares = shares
        .into_iter()
        .chain((fewest_rows..=rows).rev().map(|rows| tight(findings, rows)))
        .chain((fewest_findings..findings).rev().map(|findings| tight(findings, fewest_rows)))
        .chain((fewest_findings..=findings).rev().map(|findings| tight(findings, 0)));
    let fitting = shares.map(|share| screen.text(share)).find(|text| text.lines().count() <= lines);
    fitting.unwrap_or_else(|| screen.text(tight(fewest_findings, 0)))
}

/// How much of a report is shown.
#[derive(Clone, Copy)]
struct Share {
    findings: usize,
    /// With none, the main table is left out.
    rows: usize,
    layout: Layout,
}

/// Each saves the lines that those before it save, and some more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Layout {
    /// The main table has its note on how to read it.
    WithNote,
    Plain,
    /// The table loses a last column of remarks, if that makes its rows wrap.
    Unwrapped,
    /// There are no empty lines.
    Tight,
}

struct Screen<'a> {
    report: &'a Report,
    terminal: Terminal,
    main: Option<&'a Section>,
    /// How many sections the whole text has.
    sections: usize,
    argument: &'a str,
}

impl Screen<'_> {
    fn text(&self, share: Share) -> String {
        let (mut out, mut left_out) = (Writer::new(self.terminal), LeftOut::default());
        out.prose(&self.report.title, "", Style::Bold);
        for finding in left_out.cut(&self.report.findings, Keep::First(share.findings), "findings", "") {
            out.prose(finding, "- ", Style::Plain);
        }
        let gap = |out: &mut Writer| {
            if share.layout < Layout::Tight {
                out.gap();
            }
        };
        let main = self.main.filter(|_| share.rows > 0);
        let (mut notices, mut cuts) = (left_out.notices().to_vec(), LeftOut::default());
        if let Some(main) = main {
            gap(&mut out);
            out.prose(&main.title, "", Style::Bold);
            if share.layout == Layout::WithNote {
                out.prose(&main.note, "", Style::Dim);
                out.gap();
            }
            let body = shortened(&main.body, share, out.width, &mut cuts);
            let rows = row_count(&body);
            if rows < row_count(&main.body) && !main.left_out.notices().is_empty() {
                // The table was cut once before, so its own count of rows is not the total.
                notices.push(format!(
                    "Only {} shown.",
                    counted(rows as u64, "row") + if rows == 1 { " is" } else { " are" }
                ));
                notices.extend(cuts.notices().iter().skip(1).cloned());
            } else {
                notices.extend(main.left_out.notices().iter().chain(cuts.notices()).cloned());
            }
            out.body(&body);
        }
        gap(&mut out);
        let rest = match self.sections - main.iter().len() {
            more @ 1.. if notices.is_empty() => {
                format!("{} has the rest, with {}.", self.argument, counted(more as u64, "more section"))
            }
            _ => format!("{} has the rest.", self.argument),
        };
        notices.push(rest);
        out.prose(&notices.join(" "), "", Style::Dim);
        out.text
    }
}

/// What has no rows is shown whole or not at all, so it counts as one.
fn row_count(body: &Body) -> usize {
    match body {
        Body::Table(table) => table.rows.len(),
        Body::Intervals { rows, .. } => rows.len(),
        _ => 1,
    }
}

fn shortened(body: &Body, share: Share, width: usize, left_out: &mut LeftOut) -> Body {
    match body {
        Body::Table(table) => narrowed(with_rows(table, share.rows, left_out), share.layout, width, left_out).into(),
        Body::Intervals { kind, rows } => {
            let rows = left_out.cut(rows, Keep::First(share.rows), "rows", "").into_iter().cloned().collect();
            Body::Intervals { kind: *kind, rows }
        }
        whole => whole.clone(),
    }
}

/// Marked rows stay first. A ranking keeps its top, and a table of values keeps their whole range.
fn with_rows(table: &Table, most: usize, left_out: &mut LeftOut) -> Table {
    let is_marked = |&row: &usize| table.rows[row].iter().any(|cell| cell.is_marked);
    let marked = Vec::from_iter((0..table.rows.len()).filter(is_marked).take(most));
    let is_of_values = table.rows.iter().all(|row| row.first().is_some_and(|cell| cell.number.is_some()));
    let keep = match table.rows.len() > most && (is_of_values || !marked.is_empty()) {
        true => Keep::Spread(most - marked.len(), &marked),
        false => Keep::First(most),
    };
    let rows = left_out.cut(&table.rows, keep, "rows", "").into_iter().cloned().collect();
    Table { columns: table.columns.clone(), rows }
}

/// The whole text goes on with the other columns in a second table, for which there is no room here.
fn narrowed(mut table: Table, layout: Layout, width: usize, left_out: &mut LeftOut) -> Table {
    let grid = Grid::of(&table);
    let is_remark = |cell: &Cell| cell.number.is_none() && cell.text.len() > READABLE;
    let has_remarks = table.columns.len() > 2 && table.rows.iter().any(|row| row.last().is_some_and(is_remark));
    let drops_remarks = layout >= Layout::Unwrapped && has_remarks && grid.width() > width;
    let fitting = grid.columns_within(width).min(table.columns.len() - usize::from(drops_remarks));
    table.rows.iter_mut().for_each(|row| row.truncate(fitting));
    Table { columns: left_out.cut(table.columns, Keep::First(fitting), "columns", ""), rows: table.rows }
}

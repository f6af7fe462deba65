//! A report or a battle as one offline page.

mod curves;
mod fit;
mod views;

use std::collections::BTreeSet;
use std::fmt;

use askama::Template;
use askama::filters::{Escaper, Html};
use sandtable_core::Diagnostic;
use sandtable_core::names::printable;
use sandtable_core::report::Report;

use crate::Highlight;
use fit::Embedded;
use views::{Drawing, Part};

/// Under 2 MB, with some to spare for the notes on what was left out.
const PAGE_BYTES: usize = 1_980_000;
/// The part of the page that tables and plots may take. The rest is for battles.
const PROSE_BYTES: usize = 1_300_000;
const RULES_BYTES: usize = 100_000;
const LONGEST_TEXT: usize = 20_000;

const STYLE: &str = concat!(
    include_str!("../../assets/page.css"),
    include_str!("../../assets/plots.css"),
    include_str!("../../assets/viewer.css"),
);
const SCRIPT: &str = concat!(
    include_str!("../../assets/dom.js"),
    include_str!("../../assets/recording.js"),
    include_str!("../../assets/board.js"),
    include_str!("../../assets/panels.js"),
    include_str!("../../assets/viewer.js"),
    include_str!("../../assets/page.js"),
);

/// How a page was made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footer {
    /// The rules in full, as the text of a scenario file.
    pub rules: String,
    pub seed: u64,
    /// Such as `0.1.0`.
    pub version: String,
    /// The command that makes the page again.
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    pub html: String,
    /// What was left out to keep it under 2 MB. The page says so too.
    pub warnings: Vec<String>,
}

/// The page of a report. It fails only if a highlight's game refuses a step.
pub fn page(report: &Report, highlights: &[Highlight], footer: &Footer) -> Result<Page, Diagnostic> {
    let sections = report.sections.iter().filter(|section| !section.text_only).cloned().collect();
    let report =
        Report { title: report.title.clone(), findings: report.findings.clone(), sections, ..Report::default() };
    build(&report, highlights, footer, false)
}

/// A page with only the viewer, and the battle's label as its title.
pub fn battle_page(highlight: &Highlight, footer: &Footer) -> Result<Page, Diagnostic> {
    let report = Report { title: highlight.label.clone(), ..Report::default() };
    build(&report, std::slice::from_ref(highlight), footer, true)
}

#[derive(Template)]
#[template(path = "page.html")]
struct Layout<'a> {
    report: &'a Report,
    parts: Vec<Part<'a>>,
    recordings: &'a [Embedded<'a>],
    /// The viewer is the page, not a dialog over it.
    is_one_battle: bool,
    footer: &'a Footer,
    rules: &'a str,
    warnings: &'a [String],
}

fn build(report: &Report, highlights: &[Highlight], footer: &Footer, is_one_battle: bool) -> Result<Page, Diagnostic> {
    let rules = &footer.rules[..footer.rules.floor_char_boundary(RULES_BYTES)];
    let render = |report: &Report, studies: &BTreeSet<usize>, recordings: &[Embedded], warnings: &[String]| {
        let parts = report.sections.iter().map(|section| Part::new(section, studies)).collect();
        Layout { report, parts, recordings, is_one_battle, footer, rules, warnings }.to_string()
    };
    let mut warnings = Vec::new();
    if rules.len() < footer.rules.len() || rules.lines().any(|line| line.len() > LONGEST_TEXT) {
        warnings.push("The rules in the footer are cut short, to keep the page under 2 MB.".to_owned());
    }

    let studies = highlights.iter().filter_map(|highlight| highlight.study).collect();
    let (shown, prose_bytes) = fit::shorten(report, PROSE_BYTES, |shown| render(shown, &studies, &[], &[]).len());
    if shown.findings != report.findings || shown.sections != report.sections {
        warnings.push(
            "Long tables and plots are cut short, to keep the page under 2 MB. The JSON result has every number."
                .into(),
        );
    }

    let recordings = fit::record(highlights, PAGE_BYTES.saturating_sub(prose_bytes))?;
    match (highlights.len() - recordings.len(), highlights.len()) {
        (0, _) => {}
        (_, 1) => warnings.push("The battle is too large for a page of 2 MB. The terminal player can show it.".into()),
        (lost, all) => warnings.push(format!("{lost} of {all} battles are left out, to keep the page under 2 MB.")),
    }
    let studies = recordings.iter().filter_map(|recording| recording.highlight.study).collect();
    Ok(Page { html: render(&shown, &studies, &recordings, &warnings), warnings })
}

/// How the templates escape every value: as HTML, with control characters escaped as they are for a terminal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PrintableHtml;

impl Escaper for PrintableHtml {
    fn write_escaped_str<W: fmt::Write>(&self, mut page: W, text: &str) -> fmt::Result {
        let shown = &text[..text.floor_char_boundary(LONGEST_TEXT)];
        Html.write_escaped_str(&mut page, &printable(shown))?;
        page.write_str(if shown.len() < text.len() { "…" } else { "" })
    }
}

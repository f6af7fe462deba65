//! A report or a battle as one offline page.

mod curves;
mod fit;
mod markup;
mod shared;
mod shorten;
mod table;
mod views;

use std::borrow::Cow;
use std::collections::BTreeSet;

use askama::Template;
use sandtable_core::Diagnostic;
use sandtable_core::report::{Body, Keep, LeftOut, Report, Section};

use crate::Highlight;
use fit::Embedded;
use markup::LONGEST_TEXT;
pub(crate) use markup::PrintableHtml;
pub use markup::prose_html;
pub use shared::{SHARED_SCRIPT, SHARED_STYLE, VIEWER_HTML, battles_html, section_html};
use views::Part;

/// Under 2 MB, with some to spare for the notes on what was left out.
const PAGE_BYTES: usize = 1_980_000;
/// What the sections, the findings and the rules may take. The rest is for battles.
const PROSE_BYTES: usize = 1_400_000;
const FINDINGS_BYTES: usize = 50_000;
const RULES_BYTES: usize = 100_000;
const NO_ROOM: &str = "The page has no room for more.";

/// What lays out and starts the offline page.
const STYLE: &str = include_str!("../../assets/page.css");
const SCRIPT: &str = include_str!("../../assets/page.js");

/// How a page was made.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Footer {
    /// The rules in full, as the text of a scenario file.
    pub rules: String,
    pub seed: Option<u64>,
    /// Such as `0.1.0`.
    pub version: String,
    /// The command that makes the page again.
    pub command: String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Page {
    pub html: String,
    /// What was left out to keep it under 2 MB. The page says so too, where it is missing.
    pub warnings: Vec<String>,
}

/// The page of a report. It fails only if a highlight's game cannot start, or refuses a step.
pub fn page(report: &Report, highlights: &[Highlight], footer: &Footer) -> Result<Page, Diagnostic> {
    let is_comparison = highlights.iter().all(|highlight| highlight.compared_kind.is_some());
    build(report, highlights, footer, if is_comparison { Stage::Comparison } else { Stage::Dialog })
}

/// A page with only the viewer, and the battle's label as its title.
pub fn battle_page(highlight: &Highlight, footer: &Footer) -> Result<Page, Diagnostic> {
    let report = Report { title: highlight.label.clone(), ..Report::default() };
    build(&report, std::slice::from_ref(highlight), footer, Stage::WholePage)
}

/// Where the viewer is.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Absent,
    /// It opens over the page.
    Dialog,
    /// It stands under the findings, with the old battle beside the new.
    Comparison,
    WholePage,
}

#[derive(Template)]
#[template(path = "page.html")]
struct Layout<'a> {
    title: &'a str,
    findings: &'a Section,
    /// Whole sections and battles.
    left_out: LeftOut,
    parts: Vec<Part<'a>>,
    stage: Stage,
    recordings: &'a [Embedded<'a>],
    footer: &'a Footer,
    rules: Rules<'a>,
}

/// As much of the rules as the footer has room for.
struct Rules<'a> {
    lines: Vec<&'a str>,
    left_out: LeftOut,
}

impl<'a> Rules<'a> {
    fn new(text: &'a str) -> Self {
        let (mut left_out, mut bytes) = (LeftOut::default(), 0);
        let fitting = text.lines().take_while(|line| {
            bytes += prose_html(line).len() + 1;
            bytes <= RULES_BYTES && line.len() <= LONGEST_TEXT
        });
        let keep = Keep::First(fitting.count());
        Self { lines: left_out.cut(text.lines(), keep, "lines", NO_ROOM), left_out }
    }
}

fn build(report: &Report, highlights: &[Highlight], footer: &Footer, stage: Stage) -> Result<Page, Diagnostic> {
    let sought: BTreeSet<usize> = highlights.iter().filter_map(|highlight| highlight.study).collect();
    let is_sought = |study| sought.contains(&study);
    let findings = Section::new("", "", Body::Lines(report.findings.clone()));
    let findings = shorten::section(&findings, FINDINGS_BYTES, &is_sought);
    let sections = Vec::from_iter(report.sections.iter().filter(|section| !section.text_only));
    let shown = shorten::sections(&sections, PROSE_BYTES, &is_sought);

    // Titles and notes are never cut, so it is still possible that the last sections do not fit.
    let (mut left_out, mut bytes) = (LeftOut::default(), 0);
    let fitting = shown.iter().take_while(|shown| {
        bytes += shown.bytes;
        bytes <= PROSE_BYTES
    });
    let shown = left_out.cut(&shown, Keep::First(fitting.count()), "sections", NO_ROOM);

    let rules = Rules::new(&footer.rules);
    let mut warnings = Vec::new();
    if !rules.left_out.notices().is_empty() {
        warnings.push("The rules in the footer are cut short, to keep the page under 2 MB.".to_owned());
    }
    let is_cut = shown.iter().copied().chain([&findings]).any(|shown| matches!(shown.section, Cow::Owned(_)));
    if is_cut || shown.len() < sections.len() {
        warnings.push(
            "Long tables and plots are cut short, to keep the page under 2 MB. The JSON result has every number."
                .into(),
        );
    }

    let (title, findings) = (&report.title, &*findings.section);
    let mut layout = Layout { title, findings, left_out, parts: Vec::new(), stage, recordings: &[], footer, rules };
    let taken = layout.to_string().len() + shown.iter().map(|shown| shown.bytes).sum::<usize>();
    let recordings = fit::record(highlights, PAGE_BYTES.saturating_sub(taken))?;
    let recorded = Vec::from_iter(recordings.iter().map(|recording| recording.index));
    let rest = "The page has no room for more, and leaves out rarer outcomes before typical battles.";
    let rest = if highlights.len() == 1 { "The terminal player can show it." } else { rest };
    layout.left_out.cut(highlights, Keep::Only(&recorded), "battles", rest);
    match (highlights.len() - recordings.len(), highlights.len()) {
        (0, _) => {}
        (_, 1) => warnings.push("The battle is too large for a page of 2 MB. The terminal player can show it.".into()),
        (lost, all) => warnings.push(format!("{lost} of {all} battles are left out, to keep the page under 2 MB.")),
    }

    let linked: BTreeSet<usize> = recordings.iter().filter_map(|recording| recording.highlight.study).collect();
    layout.parts = shown.iter().map(|shown| Part::new(&shown.section, &|study| linked.contains(&study))).collect();
    layout.stage = if recordings.is_empty() { Stage::Absent } else { stage };
    layout.recordings = &recordings;
    Ok(Page { html: layout.to_string(), warnings })
}

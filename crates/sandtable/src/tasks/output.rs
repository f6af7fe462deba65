//! A task's result, and the files that it goes to.

use std::path::{Path, PathBuf};

use sandtable_core::report::{Body as SectionBody, Table};
use sandtable_report::Terminal;
use serde_json::Value;

use super::caller::{Caller, Failure};
use super::writing::{Target, carry_on, check_targets, is_stdout, save};
use crate::Report;
use crate::files::Inputs;

/// How a task ended. The numbers are the command's exit statuses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Done = 0,
    CheckFailed = 1,
    BadInput = 2,
    Interrupted = 130,
}

pub struct Output {
    pub status: Status,
    body: Body,
}

enum Body {
    /// The task has written to the caller's output as it went.
    Streamed,
    /// Lines that are safe to print, and the same as JSON.
    Text {
        text: String,
        json: Value,
    },
    Report(Box<Report>),
}

impl Output {
    pub(crate) fn streamed() -> Self {
        Self { status: Status::Done, body: Body::Streamed }
    }

    pub(crate) fn text(text: impl Into<String>, json: Value) -> Self {
        Self { status: Status::Done, body: Body::Text { text: text.into(), json } }
    }

    pub(crate) fn of_report(report: Report) -> Self {
        Self { status: Status::Done, body: Body::Report(Box::new(report)) }
    }

    pub(crate) fn with_status(self, status: Status) -> Self {
        Self { status, ..self }
    }

    pub fn json(&self) -> Option<&Value> {
        match &self.body {
            Body::Streamed => None,
            Body::Text { json, .. } => Some(json),
            Body::Report(report) => Some(report.json()),
        }
    }

    pub fn report(&self) -> Option<&Report> {
        if let Body::Report(report) = &self.body { Some(report) } else { None }
    }

    /// The result for a person to read, on a terminal of this width, if it is known.
    pub fn shown(&self, width: Option<usize>, colour: bool) -> String {
        match &self.body {
            Body::Streamed => String::new(),
            Body::Text { text, .. } => format!("{}\n", text.trim_end()),
            Body::Report(report) => {
                let width = width.unwrap_or(Terminal::default().width);
                sandtable_report::text(&report.data, Terminal { width, colour })
            }
        }
    }

    /// As [`Self::shown`], but a report is cut to this many lines. It then names `argument` as the way to see it all.
    #[cfg(feature = "cli")]
    pub(crate) fn shown_within(&self, lines: usize, terminal: Terminal, argument: &str) -> String {
        match &self.body {
            Body::Report(report) => sandtable_report::text_within(&report.data, terminal, lines, argument),
            _ => self.shown(Some(terminal.width), terminal.colour),
        }
    }

    /// The table of the CSV, titled `sheet`, and then each table of the report with its own title.
    pub fn tables(&self) -> Vec<(&str, &Table)> {
        let Some(report) = self.report() else { return Vec::new() };
        let sections = report.data.sections.iter().filter_map(|section| match &section.body {
            SectionBody::Table(table) => Some((section.title.as_str(), table)),
            _ => None,
        });
        std::iter::once(("sheet", report.sheet())).chain(sections).collect()
    }
}

/// Where a report goes. A file named `-` is the caller's output.
#[derive(Clone, Debug, Default)]
pub struct Destinations {
    /// The caller shows the JSON in place of the text.
    pub json: bool,
    pub csv: Option<PathBuf>,
    pub html: Option<PathBuf>,
}

impl Destinations {
    /// Whether one of the files is the caller's output, which then has no room for the text.
    pub fn takes_stdout(&self) -> bool {
        [&self.csv, &self.html].into_iter().flatten().any(|path| is_stdout(path))
    }

    /// `others` are the further arguments that name a file to write.
    pub(super) fn check(
        &self,
        others: [(&str, Option<&Path>); 2],
        inputs: &Inputs,
        caller: &dyn Caller,
    ) -> Result<(), Failure> {
        let json = self.json.then_some(Path::new("-"));
        let own = [("json", json), ("csv", self.csv.as_deref()), ("html", self.html.as_deref())];
        let own = own.map(|(name, path)| (name, path.map(Target::Result)));
        let others = others.map(|(name, path)| (name, path.map(Target::OfLab)));
        check_targets(&[&own[..], &others].concat(), inputs, caller)
    }

    /// Writes each file that it can. The caller is told of any other, and the output's status becomes a failure.
    pub fn save(&self, output: &mut Output, caller: &mut dyn Caller) {
        let Output { status, body: Body::Report(report) } = output else { return };
        if let Some(path) = &self.csv {
            *status = carry_on(*status, save(path, &report.csv(), &report.inputs, caller), caller);
        }
        if let Some(path) = &self.html {
            *status = carry_on(*status, save_page(report, path, caller), caller);
        }
    }
}

fn save_page(report: &Report, path: &Path, caller: &mut dyn Caller) -> Result<(), Failure> {
    let page = report.html()?;
    page.warnings.iter().for_each(|warning| caller.warn(warning));
    save(path, page.html.as_bytes(), &report.inputs, caller)
}

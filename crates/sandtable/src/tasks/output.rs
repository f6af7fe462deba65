//! A task's result, and the files that it goes to.

use std::path::{Path, PathBuf};

use sandtable_core::Diagnostic;
use sandtable_core::diagnostic::ArgumentStyle;
use sandtable_core::report::{Body as SectionBody, Table};
use sandtable_report::Terminal;
use serde_json::Value;

use super::caller::{Caller, Failure, is_stdout, save};
use crate::Report;
use crate::files::{check_destination, shown};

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

    /// Refuses a file that cannot be written, and two results in one place, of which one would be lost. `others` are
    /// the further arguments that name a file to write.
    pub(super) fn check(&self, others: &[(&str, Option<&Path>)], style: ArgumentStyle) -> Result<(), Failure> {
        let json = self.json.then_some(Path::new("-"));
        let own = [("json", json), ("csv", self.csv.as_deref()), ("html", self.html.as_deref())];
        let places = Vec::from_iter(own.iter().chain(others).filter_map(|&(name, path)| Some((name, path?))));
        for (index, &(name, path)) in places.iter().enumerate() {
            check_destination(path)?;
            if let Some((earlier, _)) = places[..index].iter().find(|(_, other)| *other == path) {
                let place = if is_stdout(path) { "stdout".into() } else { shown(path) };
                let cause = format!("{} and {} both write to {place}", style(earlier), style(name));
                return Err(Diagnostic::new(cause).advise("give each its own file").into());
            }
        }
        Ok(())
    }

    pub fn save(&self, output: &Output, caller: &mut dyn Caller) -> Result<(), Failure> {
        let Some(report) = output.report() else { return Ok(()) };
        if let Some(path) = &self.csv {
            save(path, &report.csv(), &report.inputs, caller)?;
        }
        if let Some(path) = &self.html {
            let page = report.html()?;
            page.warnings.iter().for_each(|warning| caller.warn(warning));
            save(path, page.html.as_bytes(), &report.inputs, caller)?;
        }
        Ok(())
    }
}

//! A command's result, and the one place where it is printed and saved.

use std::path::PathBuf;

use sandtable_core::report::Report;
use serde_json::Value;

use super::{Context, Error, Result, Status, write};

/// Where a report goes.
#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Output")]
pub(crate) struct Outputs {
    /// Print one JSON value in place of the tables
    #[arg(long)]
    pub json: bool,
    /// Write the figures as a spreadsheet
    #[arg(long, value_name = "OUT", value_parser = write::destination())]
    pub csv: Option<PathBuf>,
    /// Write a page that works offline
    #[arg(long, value_name = "OUT", value_parser = write::destination())]
    pub html: Option<PathBuf>,
}

type Page = Box<dyn Fn(&Report) -> Result<String> + Send + Sync>;

pub struct Output {
    pub status: Status,
    body: Body,
    outputs: Outputs,
    page: Option<Page>,
}

enum Body {
    /// The command has written to stdout as it went.
    Streamed,
    Text {
        text: String,
        json: Value,
    },
    Report(Box<Report>),
}

impl Output {
    fn new(body: Body, outputs: Outputs) -> Self {
        Self { status: Status::Done, body, outputs, page: None }
    }

    /// Nothing is left to print.
    pub(crate) fn streamed() -> Self {
        Self::new(Body::Streamed, Outputs::default())
    }

    /// Lines that are safe to print, and the same as JSON.
    pub(crate) fn text(text: impl Into<String>, json: Value) -> Self {
        Self::new(Body::Text { text: text.into(), json }, Outputs::default())
    }

    pub(crate) fn report(report: Report, outputs: &Outputs) -> Self {
        Self::new(Body::Report(Box::new(report)), outputs.clone())
    }

    pub(crate) fn json_if(mut self, json: bool) -> Self {
        self.outputs.json |= json;
        self
    }

    pub(crate) fn with_status(self, status: Status) -> Self {
        Self { status, ..self }
    }

    /// For a page that holds more than the report, such as battles. It is made only if it is asked for.
    pub(crate) fn with_page(self, page: impl Fn(&Report) -> Result<String> + Send + Sync + 'static) -> Self {
        Self { page: Some(Box::new(page)), ..self }
    }

    /// What `--json` prints.
    pub fn json(&self) -> Option<&Value> {
        match &self.body {
            Body::Streamed => None,
            Body::Text { json, .. } => Some(json),
            Body::Report(report) => Some(&report.json),
        }
    }

    pub(super) fn save(&self, _context: &mut Context) -> Result<()> {
        match self.outputs.csv.is_some() || self.outputs.html.is_some() {
            true => Err(Error::new("--csv and --html are not built yet")),
            false => Ok(()),
        }
    }

    pub(super) fn print(&self, context: &mut Context) -> Result<Status> {
        match (&self.body, self.json()) {
            (_, Some(json)) if self.outputs.json => writeln!(context.stdout, "{json:#}")?,
            (Body::Text { text, .. }, _) => writeln!(context.stdout, "{}", text.trim_end())?,
            (Body::Report(report), _) => writeln!(context.stdout, "{}", report.findings.join("\n"))?,
            (Body::Streamed, _) => {}
        }
        context.stdout.flush()?;
        Ok(self.status)
    }
}

//! A command's result, and the one place where it is printed and saved.

use std::path::{Path, PathBuf};

use sandtable_core::Document;
use sandtable_core::report::Report;
use sandtable_report::{Clip, Footer};
use serde_json::Value;

use super::{Context, Error, Result, Status, Terminal, write};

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

impl Outputs {
    /// Whether a person gets to read the report, and not only a program its figures.
    pub(crate) fn prints_text(&self) -> bool {
        !self.json && !self.takes_stdout()
    }

    fn takes_stdout(&self) -> bool {
        [&self.csv, &self.html].into_iter().flatten().any(|path| path == Path::new("-"))
    }

    /// Refuses two results in one place, of which one would be lost. `state` is the lab's journal.
    pub(crate) fn refuse_clash(&self, state: Option<&Path>) -> Result<()> {
        self.refuse_clash_with("--state", state)
    }

    /// The same, with any other flag that names a file to write.
    pub(crate) fn refuse_clash_with(&self, flag: &str, other: Option<&Path>) -> Result<()> {
        let json = self.json.then_some(Path::new("-"));
        let own = [("--json", json), ("--csv", self.csv.as_deref()), ("--html", self.html.as_deref()), (flag, other)];
        let places: Vec<_> = own.into_iter().filter_map(|(flag, path)| Some((flag, path?))).collect();
        for (index, (flag, path)) in places.iter().enumerate() {
            if let Some((earlier, _)) = places[..index].iter().find(|(_, other)| other == path) {
                let place = if *path == Path::new("-") { "stdout".into() } else { write::shown(path) };
                return Err(Error::new(format!("{earlier} and {flag} both write to {place}; give each its own file")));
            }
        }
        Ok(())
    }
}

type Clips = Box<dyn Fn(&Report) -> Result<Vec<Clip>> + Send + Sync>;

pub struct Output {
    pub status: Status,
    body: Body,
    outputs: Outputs,
    /// The rules and the seed, for the foot of a page.
    origin: Option<(Document, u64)>,
    clips: Option<Clips>,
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
        Self { status: Status::Done, body, outputs, origin: None, clips: None }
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

    pub(crate) fn measured_on(self, rules: &Document, seed: u64) -> Self {
        Self { origin: Some((rules.clone(), seed)), ..self }
    }

    /// The battles that a page can play. They are made only if a page is asked for.
    pub(crate) fn with_clips(self, clips: impl Fn(&Report) -> Result<Vec<Clip>> + Send + Sync + 'static) -> Self {
        Self { clips: Some(Box::new(clips)), ..self }
    }

    /// What `--json` prints.
    pub fn json(&self) -> Option<&Value> {
        match &self.body {
            Body::Streamed => None,
            Body::Text { json, .. } => Some(json),
            Body::Report(report) => Some(&report.json),
        }
    }

    pub fn report_data(&self) -> Option<&Report> {
        if let Body::Report(report) = &self.body { Some(report) } else { None }
    }

    /// What is printed without `--json`.
    pub fn shown(&self, terminal: Terminal) -> String {
        match &self.body {
            Body::Streamed => String::new(),
            Body::Text { text, .. } => format!("{}\n", text.trim_end()),
            Body::Report(report) => {
                let pipe = sandtable_report::Terminal::default();
                let width = terminal.width.unwrap_or(pipe.width);
                sandtable_report::text(report, sandtable_report::Terminal { width, colour: terminal.colour })
            }
        }
    }

    /// What `--csv` writes.
    pub fn csv(&self) -> Option<Vec<u8>> {
        Some(sandtable_report::csv(&self.report_data()?.sheet))
    }

    /// What `--html` writes.
    pub fn html(&self, context: &mut Context) -> Result<Option<String>> {
        let Body::Report(report) = &self.body else { return Ok(None) };
        let clips = self.clips.as_ref().map_or(Ok(Vec::new()), |clips| clips(report))?;
        let footer =
            self.origin.as_ref().map_or(Ok(Footer::default()), |(rules, seed)| context.footer(rules, *seed))?;
        let page = sandtable_report::page(report, &clips, &footer)?;
        page.warnings.iter().for_each(|warning| context.note(format_args!("warning: {warning}")));
        Ok(Some(page.html))
    }

    pub(super) fn save(&self, context: &mut Context) -> Result<()> {
        if let Some(path) = &self.outputs.csv {
            write::result(path, &self.csv().unwrap_or_default(), context)?;
        }
        if let Some(path) = &self.outputs.html {
            write::result(path, self.html(context)?.unwrap_or_default().as_bytes(), context)?;
        }
        Ok(())
    }

    pub(super) fn print(&self, context: &mut Context) -> Result<Status> {
        let printed = match self.json() {
            _ if self.outputs.takes_stdout() => Ok(()),
            Some(json) if self.outputs.json => writeln!(context.stdout, "{json:#}"),
            _ => context.stdout.write_all(self.shown(context.terminal).as_bytes()),
        };
        match printed.and_then(|()| context.stdout.flush()) {
            // A failed check has still failed if nobody reads to the end.
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
            _ => Ok(self.status),
        }
    }
}

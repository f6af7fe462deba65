//! A result as text, JSON, a spreadsheet or a page.

use std::fmt;
use std::path::Path;
use std::sync::OnceLock;

use sandtable_core::report::{Body, Table};
use sandtable_core::scenario::Controller;
use sandtable_core::{Document, GameType};
use sandtable_formats::toml_writer::file_text;
use sandtable_lab::{self as lab, AllFigures, Highlights};
use sandtable_report::{Footer, Highlight, Terminal, linked_studies};
use serde_json::Value;

use crate::files::Inputs;
use crate::{Error, Message, Result};

/// Given a study and the number of a battle, the command line that opens that battle.
pub type BattleCommand = Box<dyn Fn(&str, u64) -> String + Send + Sync>;

/// The findings and tables of an [`Answer`](crate::Answer). It prints as plain text.
pub struct Report {
    pub(crate) data: sandtable_core::report::Report,
    /// The rules that were measured, with the seed that they were measured on. Results from elsewhere have none.
    rules: Option<Document>,
    highlights: Highlights,
    /// If it is set, it makes the JSON and the sheet when they are first wanted.
    all_figures: Option<AllFigures>,
    json: OnceLock<Value>,
    sheet: OnceLock<Table>,
    pub(crate) inputs: Inputs,
    /// The command or call that gave it, for the foot of its page.
    pub(crate) origin: String,
    pub(crate) battle_command: Option<BattleCommand>,
}

/// One HTML page that works offline.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Page {
    /// The whole page, with its scripts and styles in it.
    pub html: String,
    /// What had to be left out to keep the page small. The page itself says so too.
    pub warnings: Vec<Message>,
}

impl Report {
    pub(crate) fn new(
        data: sandtable_core::report::Report,
        rules: Option<Document>,
        highlights: Highlights,
        all_figures: Option<AllFigures>,
        inputs: Inputs,
    ) -> Self {
        let (json, sheet) = Default::default();
        Self { data, rules, highlights, all_figures, json, sheet, inputs, origin: String::new(), battle_command: None }
    }

    /// What was found, in plain sentences, the most important first. They may quote the user's own text unescaped.
    pub fn findings(&self) -> &[String] {
        &self.data.findings
    }

    /// Every figure, with the keys that the command's JSON has. This includes what only one game measures.
    pub fn json(&self) -> &Value {
        let Some(all_figures) = &self.all_figures else { return &self.data.json };
        self.json.get_or_init(|| {
            let mut json = self.data.json.clone();
            all_figures.complete_json(&mut json);
            json
        })
    }

    pub(crate) fn sheet(&self) -> &Table {
        self.all_figures.as_ref().map_or(&self.data.sheet, |all_figures| self.sheet.get_or_init(|| all_figures.sheet()))
    }

    /// The figures as a CSV file that a spreadsheet opens.
    pub fn csv(&self) -> Vec<u8> {
        sandtable_report::csv(self.sheet())
    }

    /// A page with the charts, on which a click on a match-up plays one of its battles. Making it plays those battles.
    ///
    /// # Errors
    /// If one of the battles cannot be started.
    pub fn html(&self) -> Result<Page> {
        let battles = self.battles(&linked_studies(&self.data));
        let page = sandtable_report::page(&self.data, &battles, &footer(self.rules.as_ref(), &self.origin)?);
        page.map(Page::of).map_err(Error::request)
    }

    /// Writes [`Self::csv`] to a file. The old file stays whole if this fails.
    ///
    /// # Errors
    /// If the file cannot be written, or is one that the rules were read from.
    pub fn save_csv(&self, path: impl AsRef<Path>) -> Result<()> {
        self.inputs.save(path.as_ref(), &self.csv())
    }

    /// Writes [`Self::html`] to a file, and returns the page's warnings. The old file stays whole if this fails.
    ///
    /// # Errors
    /// If the file cannot be written, or is one that the rules were read from.
    pub fn save_html(&self, path: impl AsRef<Path>) -> Result<Vec<Message>> {
        let page = self.html()?;
        self.inputs.save(path.as_ref(), page.html.as_bytes()).map(|()| page.warnings)
    }

    /// Under each line that names a battle worth opening, adds the command that opens it. A game lists those battles in
    /// its JSON, each with its line as `text`.
    pub(crate) fn add_battle_commands(&mut self, command: &BattleCommand) {
        for named in self.data.json["notable"]["battles"].as_array().into_iter().flatten() {
            let Some((study, battle)) = named["study"].as_str().zip(named["battle"].as_u64()) else { continue };
            for section in &mut self.data.sections {
                if let Body::Lines(lines) = &mut section.body
                    && let Some(place) = lines.iter().position(|line| named["text"] == *line)
                {
                    lines.insert(place + 1, format!("  {}", command(study, battle)));
                }
            }
        }
    }

    /// The battles worth watching of these studies, and those that belong to no study.
    pub(crate) fn battles(&self, studies: &[usize]) -> Vec<Highlight> {
        let Some(rules) = &self.rules else { return Vec::new() };
        (self.highlights)(studies).into_iter().map(|highlight| self.playable(rules.game(), highlight)).collect()
    }

    fn playable(&self, game: &'static dyn GameType, highlight: lab::Highlight) -> Highlight {
        let lab::Highlight { label, study, place, file, compared } = highlight;
        let mut highlight = Highlight::started_by(label, move || {
            let document = Document::new(game, file())?;
            document.load()?.start(document.seed(), Controller::Bots)
        });
        if let Some(((study, battle), command)) = place.zip(self.battle_command.as_ref()) {
            highlight = highlight.opened_by(command(&study, battle));
        }
        if let Some(compared) = compared {
            highlight = highlight.compared(compared.kind);
        }
        study.into_iter().fold(highlight, Highlight::of_study)
    }
}

impl Page {
    pub(crate) fn of(page: sandtable_report::Page) -> Self {
        Self { html: page.html, warnings: page.warnings.into_iter().map(Message::warning).collect() }
    }
}

/// What a page says of how it was made.
pub(crate) fn footer(rules: Option<&Document>, origin: &str) -> Result<Footer> {
    let resolved = rules.map(Document::resolved).transpose().map_err(Error::request)?;
    Ok(Footer {
        rules: resolved.as_ref().map(file_text).unwrap_or_default(),
        seed: rules.map(Document::seed),
        version: env!("CARGO_PKG_VERSION").to_owned(),
        command: origin.to_owned(),
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&sandtable_report::text(&self.data, Terminal::default()))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").field("title", &self.data.title).finish_non_exhaustive()
    }
}

//! A highlight is a battle that a page can play.

use std::collections::BTreeSet;
use std::sync::Arc;

use sandtable_core::report::{Body, Report};
use sandtable_core::{Action, Diagnostic, Game};

/// A page has no room for the highlights of more studies than this, so none are looked for. Each table says how many
/// of its cells have a battle.
const MOST_STUDIES: usize = 1000;

type Start = dyn Fn() -> Result<Box<dyn Game>, Diagnostic> + Send + Sync;

/// A battle that is yet to be played. The page plays it, and keeps as many frames as it has room for.
#[derive(Clone)]
pub struct Highlight {
    pub(crate) label: String,
    pub(crate) start: Arc<Start>,
    /// The actions of each step, for a replay. Without them, the bots play.
    pub(crate) steps: Option<Vec<Vec<Action>>>,
    pub(crate) study: Option<usize>,
    pub(crate) command: String,
    /// Set if it is one half of a comparison. It holds the kind that the comparison is about, or is empty.
    pub(crate) compared_kind: Option<String>,
}

impl Highlight {
    /// The game as its bots play it to the end.
    pub fn played(label: impl Into<String>, game: Box<dyn Game>) -> Self {
        Self::started_by(label, move || Ok(game.clone()))
    }

    /// The same for a game that is made only while it is recorded, so that many highlights take little memory.
    pub fn started_by(
        label: impl Into<String>,
        start: impl Fn() -> Result<Box<dyn Game>, Diagnostic> + Send + Sync + 'static,
    ) -> Self {
        let (label, start) = (label.into(), Arc::new(start));
        Self { label, start, steps: None, study: None, command: String::new(), compared_kind: None }
    }

    /// The game with the stored actions of each step.
    pub fn replayed(label: impl Into<String>, game: Box<dyn Game>, steps: Vec<Vec<Action>>) -> Self {
        Self { steps: Some(steps), ..Self::played(label, game) }
    }

    /// Lets a click on any of this study's cells play the battle. Without a study, it gets a button under the findings.
    #[must_use]
    pub fn of_study(self, study: usize) -> Self {
        Self { study: Some(study), ..self }
    }

    /// Names the command that opens this battle in a terminal.
    #[must_use]
    pub fn opened_by(self, command: impl Into<String>) -> Self {
        Self { command: command.into(), ..self }
    }

    /// Makes it one of two plays of the same battle, which the viewer shows side by side. The viewer marks the units
    /// that end differently, and prefers those of this kind.
    #[must_use]
    pub fn compared(self, kind: Option<String>) -> Self {
        Self { compared_kind: Some(kind.unwrap_or_default()), ..self }
    }
}

/// The studies that the report's cells link to, in its order, and no more than a page can hold highlights for.
pub fn linked_studies(report: &Report) -> Vec<usize> {
    let rows = report.sections.iter().flat_map(|section| match &section.body {
        Body::Table(table) => table.rows.as_slice(),
        _ => &[],
    });
    let mut seen = BTreeSet::new();
    rows.flatten().filter_map(|cell| cell.study).filter(|&study| seen.insert(study)).take(MOST_STUDIES).collect()
}

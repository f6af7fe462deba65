//! What the page and the server say to each other. `assets/protocol.js` has the same types for the page.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

#[derive(Debug, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    /// What is there to open?
    Start,
    Open {
        document: String,
    },
    /// Has the file changed on disk?
    Poll {
        document: String,
    },
    /// Makes the file, as it is now, the baseline.
    Rebase {
        document: String,
    },
    /// Are these edits valid?
    Check {
        draft: Draft,
    },
    /// What can be measured?
    Metrics {
        draft: Draft,
        armies: Vec<ArmyEntries>,
    },
    Ask {
        draft: Draft,
        question: Question,
    },
    /// One section of a result, which was folded until now.
    Section {
        result: u64,
        index: usize,
    },
    /// The battles behind a cell of a result. With no study, those that belong to the result as a whole.
    Battles {
        result: u64,
        study: Option<usize>,
    },
    /// A result as a page that works offline.
    Export {
        result: u64,
    },
    Save {
        draft: Draft,
    },
    /// A dropped file. It comes as the body of a request of its own, and never as JSON.
    #[serde(skip)]
    Upload {
        name: String,
        bytes: Vec<u8>,
    },
}

/// A document with the user's unsaved edits.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Draft {
    pub document: String,
    /// The [`DocumentView::revision`] that the edits were made to.
    pub revision: u64,
    /// The oldest comes first.
    pub edits: Vec<Edit>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub field: String,
    /// The value as it is typed.
    pub text: String,
}

/// Each count with its kind.
pub type ArmyEntries = Vec<(u32, String)>;

/// Values and bands are text, as the command takes them.
#[derive(Debug, Deserialize)]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum Question {
    Matchups { armies: Vec<ArmyEntries> },
    Compare,
    Sweep { field: String, values: String, metric: Option<String>, armies: Vec<ArmyEntries> },
    Counter { against: ArmyEntries, budget: u32 },
    Tune { vary: Vec<(String, String)>, goals: Vec<(String, String)>, armies: Vec<ArmyEntries> },
}

#[derive(Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Reply {
    Start {
        /// The document of the file that the studio was given.
        document: Option<String>,
        choices: Vec<Choice>,
        upload_limit: usize,
    },
    Document(DocumentView),
    Polled {
        revision: u64,
        /// How many questions are being worked on.
        running: usize,
    },
    Checked(Checked),
    Metrics {
        metrics: Vec<MetricFamily>,
    },
    Progress {
        done: u64,
        total: u64,
    },
    Result(ResultView),
    Html {
        html: String,
    },
    Download(Download),
    Saved {
        /// The names of the files that were written.
        written: Vec<String>,
        downloads: Vec<Download>,
        notes: Vec<String>,
    },
    /// The request failed.
    Problems {
        problems: Vec<Problem>,
    },
    /// The file has changed since the draft's revision.
    Outdated,
}

/// An example or a built-in game.
#[derive(Debug, Serialize)]
pub struct Choice {
    pub document: String,
    pub name: String,
    pub about: String,
    pub is_example: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct DocumentView {
    pub document: String,
    /// It is the same in every run of the studio on this file, so that the browser can keep the edits under it.
    pub identity: String,
    pub name: String,
    /// It changes whenever the file does.
    pub revision: u64,
    pub game: String,
    /// Whether Save writes to the disk. If not, it gives a download.
    pub is_file: bool,
    /// Whether the file differs from the baseline.
    pub has_moved: bool,
    /// Why the file on disk cannot be read. The rest then describes it as it last could be.
    pub unreadable: Vec<Problem>,
    pub columns: Vec<Column>,
    pub kinds: Vec<KindRow>,
    /// A roster's formulas.
    pub model: Vec<Field>,
    /// All other fields.
    pub rules: Vec<Field>,
}

#[derive(Debug, Serialize)]
pub struct Column {
    pub heading: String,
    /// The name that formulas and fields use.
    pub stat: String,
}

#[derive(Debug, Serialize)]
pub struct KindRow {
    pub name: String,
    pub label: String,
    /// One for each column. A kind may lack a field, as an unarmed one lacks a weapon's damage.
    pub cells: Vec<Option<Field>>,
}

#[derive(Debug, Serialize)]
pub struct Field {
    pub name: String,
    /// Its value in the file, as it is typed.
    pub saved: String,
    /// Its value in the baseline, if that is another.
    pub baseline: Option<String>,
    /// Whether the file gives it. If not, it has its default.
    pub is_given: bool,
    pub about: String,
    /// The values that it can take, if they are few.
    pub options: Vec<String>,
}

/// The verdict on a draft.
#[derive(Debug, Default, Serialize)]
pub struct Checked {
    /// Errors, warnings and notes. The rest is filled in only if there is no error.
    pub problems: Vec<Problem>,
    /// Each field that the edits change, which includes those of a kind that is `like` an edited one.
    pub values: BTreeMap<String, String>,
    /// The kinds that an army can be made of, with their costs.
    pub prices: Vec<(String, f64)>,
    /// The doubts about the model, if it was guessed.
    pub doubts: Option<Vec<String>>,
    /// The stats that no formula reads.
    pub unused: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Problem {
    /// `error`, `warning` or `note`.
    pub severity: String,
    pub text: String,
    /// The field to mark.
    pub field: Option<String>,
    /// Where it is in that field's formula, in characters from 0.
    pub offset: Option<usize>,
}

impl Problem {
    pub fn error(text: impl Into<String>) -> Self {
        Self { severity: "error".into(), text: text.into(), field: None, offset: None }
    }
}

#[derive(Debug, Serialize)]
pub struct MetricFamily {
    pub family: String,
    pub about: String,
    /// Whether its values are shown as percentages.
    pub is_percentage: bool,
    pub names: Vec<String>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct ResultView {
    pub id: u64,
    /// If not, it rests on the battles so far, and a better one follows.
    pub is_finished: bool,
    pub title: String,
    pub findings: Vec<String>,
    /// The findings of the baseline, if the sections show their changes from it.
    pub baseline_findings: Option<Vec<String>>,
    pub sections: Vec<SectionView>,
    pub warnings: Vec<Problem>,
    /// The command that gives the same result, if there is one.
    pub command: Option<String>,
    /// Whether it has battles to watch that belong to no cell.
    pub has_battles: bool,
    pub offer: Option<Offer>,
}

#[derive(Clone, Debug, Serialize)]
pub struct SectionView {
    pub index: usize,
    pub title: String,
    /// A section without it is folded, and is fetched when it is opened.
    pub html: Option<String>,
    /// Whether it has any estimate yet.
    pub is_measured: bool,
}

/// What the user can take from a result.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Offer {
    /// The edits that give each kind its fair price, and whatever there is to say of them.
    Prices { edits: Vec<Edit>, note: String },
    /// The values of a sweep.
    Points { field: String, values: Vec<String> },
    /// The answers to an army.
    Armies { armies: Vec<ArmyEntries> },
    /// What `tune` proposes.
    Proposal { edits: Vec<Edit>, is_met: bool },
}

#[derive(Debug, Serialize)]
pub struct Download {
    pub name: String,
    pub base64: String,
}

impl Download {
    pub fn new(name: impl Into<String>, bytes: &[u8]) -> Self {
        use base64::Engine;
        Self { name: name.into(), base64: base64::engine::general_purpose::STANDARD.encode(bytes) }
    }
}

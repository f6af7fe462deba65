//! What every question ends in.

use std::sync::Arc;

use sandtable_core::Document;
use sandtable_core::experiment::Estimate;
use sandtable_core::report::{Cell, Report, format_value};
use serde_json::Value;

use crate::matchups::AllFigures;
use crate::measure::Sampling;
use crate::runner::Lab;
use crate::statistics::Reading;

const PARTIAL_TITLE: &str = " (partial)";
const PARTIAL_FINDING: &str = "This result is partial: the run was interrupted.";

/// `T` is one of the [`results`](crate::results).
pub struct Answer<T> {
    pub result: T,
    /// The same result as sentences, tables and JSON.
    pub report: Report,
    /// The run was interrupted.
    pub partial: bool,
    pub highlights: Highlights,
    /// What the JSON and the sheet of a `matchups` report still lack.
    pub all_figures: Option<AllFigures>,
}

/// The battles for a page whose cells link to these studies. Finding them may take some play, so it is put off.
pub type Highlights = Box<dyn Fn(&[usize]) -> Vec<Highlight> + Send + Sync>;

/// A battle worth watching.
#[derive(Clone)]
pub struct Highlight {
    pub label: String,
    /// The study whose cells link to it.
    pub study: Option<usize>,
    /// The name of its study and its number there, if those open it from the same rules.
    pub place: Option<(String, u64)>,
    /// Makes the whole file of a scenario that plays it. That holds every kind, so many at once would be large.
    pub file: Arc<dyn Fn() -> Value + Send + Sync>,
    /// Set if it is one half of a comparison, which plays the same battle under the old rules and the new.
    pub compared: Option<Compared>,
}

#[derive(Clone, Debug)]
pub struct Compared {
    /// The kind whose result changed, if the change is about one.
    pub kind: Option<String>,
}

impl<T> Answer<T> {
    /// Adds the fields that all answers have, and marks the report of an interrupted run.
    pub(crate) fn new(lab: &Lab, result: T, mut report: Report, rules: &Document, sampling: Sampling) -> Self {
        let partial = lab.progress().is_stopped();
        report.json["game"] = rules.game().name().into();
        report.json["seed"] = sampling.seed.into();
        report.json["partial"] = partial.into();
        if partial {
            report.title += PARTIAL_TITLE;
            report.findings.insert(0, PARTIAL_FINDING.into());
        }
        Self { result, report, partial, highlights: Box::new(|_| Vec::new()), all_figures: None }
    }
}

/// Takes back what a report says of being partial, for a caller that ended the run only to look, and says so itself.
pub fn unmark_partial(report: &mut Report) {
    report.title = report.title.replacen(PARTIAL_TITLE, "", 1);
    report.findings.retain(|finding| finding != PARTIAL_FINDING);
}

/// A measured number for a sheet, in full. Unlike a [`count`], it is whole only by chance.
pub(crate) fn figure(number: Option<f64>) -> Cell {
    let cell = |number: f64| Cell { is_measured: true, ..Cell::number(number, number.to_string()) };
    number.map_or_else(Cell::default, cell)
}

pub(crate) fn count(count: u64) -> Cell {
    Cell::number(count as f64, count.to_string())
}

/// The `mean`, `low` and `high` columns of a sheet.
pub(crate) fn figures(estimate: Option<Estimate>) -> [Cell; 3] {
    estimate.map_or([None; 3], |Estimate { mean, low, high }| [mean, low, high].map(Some)).map(figure)
}

/// A reading's mean as a table shows it.
pub(crate) fn format_mean(reading: &Reading) -> String {
    reading.mean().map_or_else(|| "nothing".into(), |mean| format_value(reading.metric.kind, mean))
}

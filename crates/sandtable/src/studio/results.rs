//! The results that the page is showing, kept for a click on one of their cells or folded sections.

use std::sync::Arc;

use sandtable_studio::protocol::{Download, ResultView};
use sandtable_studio::{links_to, result_view, section_html};

use super::{Handled, Refusal, Studio, lock};
use crate::{Error, Report};

/// How many results of each command are kept. The page shows one or two, and the studio may be open in several tabs.
const KEPT: usize = 6;

#[derive(Default)]
pub(super) struct Results {
    next_id: u64,
    kept: Vec<(u64, Arc<Shown>)>,
}

pub(super) struct Shown {
    pub command: &'static str,
    pub report: Arc<Report>,
    /// The same question's report on the baseline.
    pub baseline: Option<Arc<Report>>,
}

impl Studio {
    /// Keeps a result, and gives its findings and sections for the page.
    pub(super) fn show(&self, shown: Shown) -> ResultView {
        let view = result_view(&shown.report.data, shown.baseline.as_ref().map(|baseline| &baseline.data));
        let mut results = lock(&self.results);
        let is_alike = |(_, other): &(u64, Arc<Shown>)| other.command == shown.command;
        if results.kept.iter().filter(|kept| is_alike(kept)).count() >= KEPT
            && let Some(oldest) = results.kept.iter().position(is_alike)
        {
            results.kept.remove(oldest);
        }
        results.next_id += 1;
        let id = results.next_id;
        results.kept.push((id, Arc::new(shown)));
        ResultView { id, ..view }
    }

    pub(super) fn result(&self, id: u64) -> Handled<Arc<Shown>> {
        let kept = lock(&self.results).kept.iter().find(|(other, _)| *other == id).map(|(_, shown)| Arc::clone(shown));
        kept.ok_or_else(|| Refusal::because("This result is out of date. Make an edit, or reload the page."))
    }
}

impl Shown {
    pub(super) fn section(&self, index: usize) -> Handled<String> {
        let section =
            self.report.data.sections.get(index).ok_or_else(|| Refusal::because("There is no such section."))?;
        Ok(section_html(section, self.baseline.as_ref().map(|baseline| &baseline.data)))
    }

    pub(super) fn battles(&self, study: Option<usize>) -> Handled<String> {
        if study.is_some_and(|study| !links_to(&self.report.data, study)) {
            return Err(Refusal::because("No cell of this result has that study."));
        }
        Ok(sandtable_report::battles_html(&self.report.battles(study.as_slice())).map_err(Error::request)?)
    }

    pub(super) fn export(&self) -> Handled<Download> {
        Ok(Download::new(format!("{}.html", self.command), self.report.html()?.html.as_bytes()))
    }
}

//! What a lab command asks, and the conditions that its answer holds under.

use sandtable_core::names::printable;
use sandtable_core::report::{Report, thousands};
use sandtable_core::scenario::ModelSummary;
use sandtable_core::{Document, Scenario};

use crate::cli::{Context, Source, model};

/// What a command asks the lab about.
pub(super) struct Question<'a> {
    /// For the progress bar.
    pub label: &'a str,
    pub source: &'a Source,
    /// The rules before a patch, whose budget holds for both sides.
    pub baseline: Option<&'a Document>,
    /// Each `--vary`.
    pub vary: &'a [String],
}

impl<'a> Question<'a> {
    pub(super) fn new(label: &'a str, source: &'a Source) -> Self {
        Self { label, source, baseline: None, vary: &[] }
    }

    /// Warns of each varied field that has no effect. It returns whether the budget itself is varied.
    pub(super) fn check_varied(&self, scenario: &dyn Scenario, context: &mut Context) -> bool {
        let mut varies_budget = false;
        for text in self.vary {
            let name = sandtable_lab::assignment(text).map_or(text.as_str(), |(name, _)| name);
            // The lab says what is wrong with a field that does not exist.
            let Ok(parameter) = self.source.document.parameter(name) else { continue };
            if let Some(reason) = scenario.ignores(&parameter.path) {
                context.note(format_args!("warning: --vary {}: {}", printable(&parameter.name), printable(&reason)));
            }
            varies_budget |= parameter.name == "budget";
        }
        varies_budget
    }
}

/// What a roster's answer was measured under, which its output states.
pub(super) struct Conditions {
    pub model: Option<ModelSummary>,
    pub sheet: Option<String>,
    /// If one budget holds for all of it.
    pub budget: Option<f64>,
}

impl Conditions {
    pub(super) fn add_to(self, report: &mut Report) {
        if let Some(budget) = self.budget.filter(|_| report.json.get("budget").is_none()) {
            report.json["budget"] = budget.into();
            let shown = if budget.fract() == 0.0 { thousands(budget as u64) } else { budget.to_string() };
            report.findings.push(format!("Throughout, an army of equal cost has a budget of {shown}."));
        }
        let Some(summary) = self.model else { return };
        if summary.guessed.is_some() {
            report.title += ", on a guessed model";
        }
        report.sections.extend(model::section(&summary, self.sheet.as_deref()));
        report.json["model"] = summary.json;
    }
}

//! The conditions that an answer holds under: the rules' model, and the budget of an army of equal cost.

use sandtable_core::document::Parameter;
use sandtable_core::report::{Report, some_of, thousands};
use sandtable_lab::Vary;

use crate::files::Inputs;
use crate::rules::model;
use crate::{Battles, Rules};

pub(super) struct Conditions<'a> {
    pub rules: &'a Rules,
    /// The rules before a patch, whose budget holds for both sides.
    pub baseline: Option<&'a Rules>,
    pub vary: &'a [Vary],
}

impl<'a> Conditions<'a> {
    pub(super) fn of(rules: &'a Rules) -> Self {
        Self { rules, baseline: None, vary: &[] }
    }

    /// A field that does not exist is left out here, since the lab says what is wrong with it.
    fn varied(&self) -> impl Iterator<Item = Parameter> {
        self.vary.iter().filter_map(|vary| self.rules.document().parameter(&vary.field).ok())
    }

    pub(super) fn inputs(&self) -> Inputs {
        let mut inputs = self.rules.source.inputs.clone();
        if let Some(old) = self.baseline {
            inputs.add_all(&old.source.inputs);
        }
        inputs
    }

    /// What an army of equal cost may spend, unless the rules or a varied field say otherwise.
    pub(super) fn budget(&self) -> Option<f64> {
        self.baseline.unwrap_or(self.rules).scenario.budget()
    }

    /// The budget, if that one holds in every battle.
    fn held_budget(&self, battles: &Battles) -> Option<f64> {
        let budget = self.budget()?;
        let is_varied = self.varied().any(|parameter| parameter.name == "budget");
        let is_patched = self.rules.document().body()["rules"]["budget"].as_f64().is_some_and(|own| own != budget);
        (battles.armies.is_empty() && !is_varied && !is_patched).then_some(budget)
    }

    pub(super) fn add_to(&self, report: &mut Report, battles: &Battles) {
        if let Some(budget) = self.held_budget(battles).filter(|_| report.json.get("budget").is_none()) {
            report.json["budget"] = budget.into();
            let shown = if budget.fract() == 0.0 { thousands(budget as u64) } else { budget.to_string() };
            report.findings.push(format!("Throughout, an army of equal cost has a budget of {shown}."));
        }
        let Some(summary) = self.rules.scenario.model() else { return };
        if summary.guessed.is_some() {
            report.title += ", on a guessed model";
            if !summary.unused.is_empty() {
                report.findings.push(format!("The guessed model makes no use of {}.", some_of(&summary.unused)));
            }
        }
        report.sections.extend(model::section(&summary, &self.rules.source));
        report.json["model"] = summary.json;
    }
}

//! `check`: all that can be said of a file without playing it.

use sandtable_core::document::Expectation;
use sandtable_core::experiment::{Engine, ExperimentOptions, Purpose};
use sandtable_core::names::printable;
use sandtable_core::report::{counted, listed};
use sandtable_core::{Diagnostic, Document, Experiment, Scenario, names, path};
use serde_json::json;

use super::Output;
use super::caller::{Caller, warn_of};
use crate::{Battles, Result, Rules, Severity};

/// `battles` are those that the expectations are meant for.
pub fn check(rules: &Rules, battles: &Battles, caller: &mut dyn Caller) -> Result<Output> {
    warn_of(rules, caller);
    let options = battles.options(Purpose::Lab, Engine::Auto)?;
    check_expectations(rules.document(), &*rules.scenario, &options).map_err(|error| rules.source.explain(error))?;

    let of_reading = rules.source.notices.iter().filter(|notice| notice.severity() == Severity::Warning);
    let of_rules = rules.source.doubts().iter().cloned().chain(rules.scenario.warnings());
    let warnings: Vec<String> = of_reading
        .map(|warning| warning.first_line(caller.style()))
        .chain(of_rules.map(|warning| warning.message(caller.style())))
        .collect();
    let resolved = rules.scenario.document();
    let counts = [
        (resolved["kinds"].as_object().map_or(0, |kinds| kinds.len()), "kind"),
        (resolved["units"].as_array().map_or(0, Vec::len), "unit"),
        (rules.document().expectations().len(), "expectation"),
        (warnings.len(), "warning"),
    ];
    let counts =
        Vec::from_iter(counts.iter().filter(|(count, _)| *count > 0).map(|&(n, noun)| counted(n as u64, noun)));
    let with = if counts.is_empty() { "" } else { ", with " };
    let text = format!("{}: ok for {}{with}{}", printable(rules.source.name()), rules.game(), listed(&counts));
    let mut json = json!({"ok": true, "game": rules.game(), "warnings": warnings});
    if let Some(model) = rules.scenario.model() {
        json["model"] = model.json;
    }
    Ok(Output::text(text, json))
}

/// Checks the armies, the metric and the order of the band of each expectation.
fn check_expectations(
    document: &Document,
    scenario: &dyn Scenario,
    options: &ExperimentOptions,
) -> Result<(), Diagnostic> {
    let needs_usual = document.expectations().iter().any(|expectation| expectation.armies.is_empty());
    let usual = needs_usual.then(|| scenario.experiment(options)).transpose()?;
    let diagnostics = document.expectations().iter().enumerate().filter_map(|(index, expectation)| {
        let checked = match own_experiment(expectation, scenario, options) {
            Ok(own) => own.iter().chain(&usual).take(1).try_for_each(|it| check_one(expectation, &**it)),
            Err(diagnostic) => Err(diagnostic.at(path!["armies"])),
        };
        checked.err().map(|diagnostic| diagnostic.at(path!["expect", index]))
    });
    Diagnostic::gather(diagnostics)
}

fn own_experiment(
    expectation: &Expectation,
    scenario: &dyn Scenario,
    options: &ExperimentOptions,
) -> Result<Option<Box<dyn Experiment>>, Diagnostic> {
    expectation.options(options)?.map(|options| scenario.experiment(&options)).transpose()
}

fn check_one(expectation: &Expectation, experiment: &dyn Experiment) -> Result<(), Diagnostic> {
    let metrics = experiment.studies().iter().flat_map(|study| &study.metrics).map(|metric| metric.name.as_str());
    names::find("metric", &expectation.metric, metrics).map_err(|diagnostic| diagnostic.at(path!["metric"]))?;
    let [low, high] = expectation.within;
    if low > high {
        let diagnostic =
            Diagnostic::new(format!("[{low}, {high}] is reversed")).advise(format!("write [{high}, {low}]"));
        return Err(diagnostic.at(path!["within"]));
    }
    Ok(())
}

//! What `check` can say of `[[expect]]` tables without playing.

use sandtable_core::document::Expectation;
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::{Diagnostic, Document, Experiment, Scenario, names, path};

/// Checks the armies, the metric and the order of the band of each.
pub(super) fn check(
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

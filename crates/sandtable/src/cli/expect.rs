//! What `check` can say of `[[expect]]` tables without playing.

use sandtable_core::document::Expectation;
use sandtable_core::experiment::Setup;
use sandtable_core::{Draft, Experiment, Fault, Scenario, names, path};

/// Checks the armies, the metric and the order of the band of each.
pub(super) fn check(draft: &Draft, scenario: &dyn Scenario, setup: &Setup) -> Result<(), Fault> {
    let needs_usual = draft.expectations().iter().any(|expectation| expectation.armies.is_empty());
    let usual = needs_usual.then(|| scenario.experiment(setup)).transpose()?;
    let faults = draft.expectations().iter().enumerate().filter_map(|(index, expectation)| {
        let checked = match own_experiment(expectation, scenario, setup) {
            Ok(own) => own.iter().chain(&usual).take(1).try_for_each(|it| check_one(expectation, &**it)),
            Err(fault) => Err(fault.at(path!["armies"])),
        };
        checked.err().map(|fault| fault.at(path!["expect", index]))
    });
    Fault::gather(faults)
}

fn own_experiment(
    expectation: &Expectation,
    scenario: &dyn Scenario,
    setup: &Setup,
) -> Result<Option<Box<dyn Experiment>>, Fault> {
    expectation.setup(setup)?.map(|setup| scenario.experiment(&setup)).transpose()
}

fn check_one(expectation: &Expectation, experiment: &dyn Experiment) -> Result<(), Fault> {
    let metrics = experiment.studies().iter().flat_map(|study| &study.metrics).map(|metric| metric.name.as_str());
    names::find("metric", &expectation.metric, metrics).map_err(|fault| fault.at(path!["metric"]))?;
    let [low, high] = expectation.within;
    if low > high {
        let fault = Fault::new(format!("[{low}, {high}] is reversed")).advise(format!("write [{high}, {low}]"));
        return Err(fault.at(path!["within"]));
    }
    Ok(())
}

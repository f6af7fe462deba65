//! What can be said of a file's expectations without playing. The judge is the lab's own check, which `test` runs.

use sandtable_core::army::Army;
use sandtable_core::diagnostic::Key;
use sandtable_core::document::Expectation;
use sandtable_core::experiment::{ExperimentOptions, Purpose};
use sandtable_core::{Diagnostic, Document, Scenario, names, path};

/// Each try loads the rules again, so only this many unknown metrics are looked for among other battles.
const MOST_TRIED: usize = 100;
const MOST_ARMIES: usize = 64;

/// Why `test` would refuse the expectations, if it were given these `options`.
#[derive(Default)]
pub(crate) struct Review {
    /// Armies and metrics that do not exist, and reversed bands.
    pub errors: Vec<Diagnostic>,
    /// Bands that do not suit their metrics.
    pub bands: Vec<Diagnostic>,
    /// Metrics that are measured only if the request names armies or kinds.
    pub conditions: Vec<Diagnostic>,
}

pub(crate) fn review(document: &Document, scenario: &dyn Scenario, options: &ExperimentOptions) -> Review {
    let mut review = Review::default();
    if document.expectations().is_empty() {
        return review;
    }
    for (count, mut fault) in faults(document, options).into_iter().enumerate() {
        let &[_, Key::Index(index), _] = &fault.path[..] else {
            review.errors.push(fault);
            continue;
        };
        let expectation = &document.expectations()[index];
        let may_depend = count < MOST_TRIED && is_at(&fault, "metric") && expectation.armies.is_empty();
        if let Some((argument, other)) =
            may_depend.then(|| elsewhere(expectation, document, scenario, options)).flatten()
        {
            let cause = format!("{} is not measured in these battles", names::clipped(&expectation.metric));
            let advice = if argument == "army" {
                "give it `armies`, or name them when you test"
            } else {
                "name its kinds when you test"
            };
            review.conditions.push(Diagnostic::new(cause).advise(advice).see(argument).at(fault.path.clone()));
            let Some(other) = other else { continue };
            fault = Diagnostic { path: path!["expect", index, "within"], ..other };
        }
        let [low, high] = expectation.within;
        if is_at(&fault, "within") && low <= high { &mut review.bands } else { &mut review.errors }.push(fault);
    }
    review
}

/// The warnings for a command that does not read the expectations, and so has no reason to refuse them.
pub(crate) fn warnings(document: &Document, scenario: &dyn Scenario) -> Vec<Diagnostic> {
    let options = ExperimentOptions { purpose: Purpose::Lab, ..ExperimentOptions::default() };
    let Review { errors, bands, .. } = review(document, scenario, &options);
    errors.into_iter().chain(bands).filter(|fault| fault.path.first() == Some(&"expect".into())).collect()
}

fn faults(document: &Document, options: &ExperimentOptions) -> Vec<Diagnostic> {
    sandtable_lab::check_expectations(document, options).map_or_else(Diagnostic::into_list, |()| Vec::new())
}

fn is_at(fault: &Diagnostic, key: &str) -> bool {
    fault.path.last() == Some(&key.into())
}

/// The argument that would make the metric exist, with what would then be wrong with the band.
fn elsewhere(
    expectation: &Expectation,
    document: &Document,
    scenario: &dyn Scenario,
    usual: &ExperimentOptions,
) -> Option<(&'static str, Option<Diagnostic>)> {
    let parts = Vec::from_iter(expectation.metric.split('.'));
    let is_named = |kind: &String| parts.iter().any(|part| names::same(part, kind));
    let mut kinds = document.kind_names();
    kinds.retain(is_named);
    let others = scenario.prices().into_iter().map(|(kind, _)| kind).filter(|kind| !is_named(kind));
    kinds.extend(others.take(2));
    let count = parts.iter().find_map(|part| part.trim().parse().ok()).unwrap_or(2).clamp(2, MOST_ARMIES);
    let armies = vec![Army(kinds.iter().map(|kind| (1, kind.clone())).collect()); count];

    let mut alone = document.clone();
    alone.set_expectations(vec![expectation.clone()]);
    let with_kinds = usual.kinds.is_empty().then(|| ("kinds", ExperimentOptions { kinds, ..usual.clone() }));
    let with_armies = usual.armies.is_empty().then(|| ("army", ExperimentOptions { armies, ..usual.clone() }));
    with_kinds.into_iter().chain(with_armies).find_map(|(argument, options)| {
        let fault = faults(&alone, &options).pop();
        fault.as_ref().is_none_or(|fault| is_at(fault, "within")).then_some((argument, fault))
    })
}

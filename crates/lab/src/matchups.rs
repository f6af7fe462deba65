//! Who beats whom: every study of one rule set, in the game's own report.

use std::sync::Arc;

use sandtable_core::experiment::{ExperimentOptions, Measured, Purpose, Results, Round, Study};
use sandtable_core::report::{Cell, Table};
use sandtable_core::{Diagnostic, Document};
use serde_json::json;

use crate::answer::{Answer, Highlight, figure, figures};
use crate::job::{RuleSet, StudyRef};
use crate::measure::{Focus, Plan, Sampling, readings};
use crate::meta::Meta;
use crate::results::{MatchupsResult, Metrics};
use crate::runner::Lab;
use crate::statistics::Reading;

pub fn matchups(
    lab: &Lab,
    document: &Document,
    options: &ExperimentOptions,
    sampling: Sampling,
) -> Result<Answer<MatchupsResult>, Diagnostic> {
    let rules = RuleSet::new(document.clone(), &ExperimentOptions { purpose: Purpose::Matchups, ..options.clone() })?;
    let (all, studies) = measure_all(lab, &rules, sampling)?;
    let Sampling { seed, precision } = sampling;
    let mut results = Results { seed, partial: false, studies, rounds: Vec::new(), precision };
    while !lab.progress().is_stopped()
        && let Some(plan) = rules.experiment().next_round(&results)
    {
        let round = RuleSet::new(
            document.clone(),
            &ExperimentOptions { round: Some(plan.clone()), ..rules.options().clone() },
        )?;
        results.rounds.push(Round { plan, studies: measure_all(lab, &round, sampling.fixed())?.1 });
    }
    results.partial = lab.progress().is_stopped();

    let mut report = rules.experiment().report(&results);
    let prices = rules.experiment().fair_prices(&results);
    let mut result = MatchupsResult { metrics: Metrics::of(&all), prices, ..MatchupsResult::default() };
    report.json["metrics"] = json!(result.metrics);
    report.sheet = sheet(&all);
    // After an interruption an unplayed duel would count as a tie, so the meta needs every exact study whole.
    let is_whole = |(study, measured): (&Study, &Measured)| !study.exact || measured.tally.battles == study.battles;
    if rules.studies().iter().zip(&results.studies).all(is_whole)
        && let Some(payoffs) = rules.experiment().payoffs(&results).filter(|payoffs| payoffs.names.len() > 1)
    {
        let (findings, sections) = (report.findings.len(), report.sections.len());
        let meta = Meta::of(&payoffs);
        meta.add_to(&mut report, &payoffs.names);
        let names = |members: &Vec<usize>| members.iter().map(|&member| payoffs.names[member].clone()).collect();
        result.equilibrium = payoffs.names.iter().cloned().zip(meta.mix.unwrap_or_default()).collect();
        result.cycles = meta.cycles.iter().map(names).collect();
        if !rules.experiment().shows_meta_in_text() {
            report.findings.truncate(findings);
            report.sections[sections..].iter_mut().for_each(|section| section.page_only = true);
        }
    }

    let highlights =
        move |studies: &[usize]| studies.iter().flat_map(|&study| highlights(&rules, study, sampling.seed)).collect();
    Ok(Answer { highlights: Box::new(highlights), ..Answer::new(lab, result, report, document, sampling) })
}

/// Plays every study. It gives all the metrics in one list, and the same study by study.
fn measure_all(
    lab: &Lab,
    rules: &Arc<RuleSet>,
    sampling: Sampling,
) -> Result<(Vec<Reading>, Vec<Measured>), Diagnostic> {
    let sides: Vec<StudyRef> = (0..rules.studies().len()).map(|study| StudyRef::new(rules, study)).collect();
    let tallies = lab.tallies(&sides, &Plan::new(&Focus::default(), sampling))?;
    let (mut all, mut studies) = (Vec::new(), Vec::new());
    for (study, tally) in rules.studies().iter().zip(tallies) {
        let first = all.len();
        all.extend(readings(study, &tally));
        let estimates = all[first..].iter().map(Reading::estimate).collect();
        studies.push(Measured { tally, estimates });
    }
    Ok((all, studies))
}

pub(crate) fn highlights(rules: &RuleSet, study: usize, seed: u64) -> impl Iterator<Item = Highlight> {
    let experiment = rules.experiment();
    experiment.highlights(study, seed).into_iter().map(move |highlight| Highlight {
        label: highlight.label,
        study: Some(study),
        place: Some((experiment.studies()[study].name.clone(), highlight.battle)),
        file: experiment.battle(study, seed, highlight.battle),
    })
}

fn sheet(readings: &[Reading]) -> Table {
    let row = |reading: &Reading| {
        let mut row = vec![Cell::text(&reading.metric.name)];
        row.extend(figures(reading.estimate()));
        row.extend([figure(Some(reading.battles as f64)), Cell::text(reading.exact.to_string())]);
        row
    };
    Table::new(["metric", "mean", "low", "high", "battles", "exact"], readings.iter().map(row))
}

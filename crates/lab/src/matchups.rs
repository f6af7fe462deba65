//! Who beats whom: every study of one rule set, in the game's own report.

use std::sync::Arc;

use sandtable_core::experiment::{
    Estimate, ExperimentOptions, Measured, NotableBattle, Purpose, Results, Round, Study,
};
use sandtable_core::report::{Cell, Table};
use sandtable_core::{Diagnostic, Document};
use serde_json::{Value, json};

use crate::answer::{Answer, Highlight, figure, figures};
use crate::job::{RuleSet, StudyRef};
use crate::measure::{Focus, Plan, Sampling, readings};
use crate::meta::Meta;
use crate::results::{MatchupsResult, Metrics};
use crate::runner::Lab;

pub fn matchups(
    lab: &Lab,
    document: &Document,
    options: &ExperimentOptions,
    sampling: Sampling,
) -> Result<Answer<MatchupsResult>, Diagnostic> {
    let rules = RuleSet::new(document.clone(), &ExperimentOptions { purpose: Purpose::Matchups, ..options.clone() })?;
    let studies = measure_all(lab, &rules, sampling)?;
    let Sampling { seed, precision } = sampling;
    let mut results = Results { seed, partial: false, studies, rounds: Vec::new(), precision };
    while !lab.progress().is_stopped()
        && let Some(plan) = rules.experiment().next_round(&results)
    {
        let round = RuleSet::new(
            document.clone(),
            &ExperimentOptions { round: Some(plan.clone()), ..rules.options().clone() },
        )?;
        results.rounds.push(Round { plan, studies: measure_all(lab, &round, sampling.fixed())? });
    }
    results.partial = lab.progress().is_stopped();

    let mut report = rules.experiment().report(&results);
    let prices = rules.experiment().fair_prices(&results);
    let mut result = MatchupsResult { prices, ..MatchupsResult::default() };
    // This holds the key's place, until `AllFigures` fills it.
    report.json["metrics"] = Value::Null;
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

    let all_figures = AllFigures { rules: Arc::clone(&rules), results };
    result.metrics = all_figures.metrics();
    let highlights =
        move |studies: &[usize]| studies.iter().flat_map(|&study| highlights(&rules, study, sampling.seed)).collect();
    Ok(Answer {
        highlights: Box::new(highlights),
        all_figures: Some(all_figures),
        ..Answer::new(lab, result, report, document, sampling)
    })
}

fn measure_all(lab: &Lab, rules: &Arc<RuleSet>, sampling: Sampling) -> Result<Vec<Measured>, Diagnostic> {
    let sides: Vec<StudyRef> = (0..rules.studies().len()).map(|study| StudyRef::new(rules, study)).collect();
    let tallies = lab.tallies(&sides, &Plan::new(&Focus::default(), sampling))?;
    let measured = |(study, tally)| {
        let estimates = readings(study, &tally).map(|reading| reading.estimate()).collect();
        Measured { tally, estimates }
    };
    Ok(rules.studies().iter().zip(tallies).map(measured).collect())
}

pub(crate) fn highlights(rules: &Arc<RuleSet>, study: usize, seed: u64) -> impl Iterator<Item = Highlight> {
    rules.experiment().highlights(study, seed).into_iter().map(move |NotableBattle { label, battle }| {
        let (place, rules) = (Some((rules.studies()[study].name.clone(), battle)), Arc::clone(rules));
        let file = Arc::new(move || rules.experiment().battle(study, seed, battle));
        Highlight { label, study: Some(study), place, file, compared: None }
    })
}

/// Makes the parts of the JSON and the sheet that list every metric and every pair. With hundreds of kinds those take
/// hundreds of megabytes, so they are made only for a caller who wants them.
pub struct AllFigures {
    rules: Arc<RuleSet>,
    results: Results,
}

impl AllFigures {
    /// Fills in the report's JSON.
    pub fn complete_json(&self, json: &mut Value) {
        self.rules.experiment().complete_json(&self.results, json);
        json["metrics"] = json!(self.metrics());
    }

    /// A row for each metric.
    pub fn sheet(&self) -> Table {
        let row = |(study, measured, name, estimate): (&Study, &Measured, &str, _)| {
            let mut row = vec![Cell::text(name)];
            row.extend(figures(estimate));
            row.extend([figure(Some(measured.battles() as f64)), Cell::text(study.exact.to_string())]);
            row
        };
        Table::new(["metric", "mean", "low", "high", "battles", "exact"], self.each().map(row))
    }

    fn metrics(&self) -> Metrics {
        Metrics(self.each().map(|(_, _, name, estimate)| (name.to_owned(), estimate)).collect())
    }

    /// Each metric's study, that study's results, and the metric's name and estimate.
    fn each(&self) -> impl Iterator<Item = (&Study, &Measured, &str, Option<Estimate>)> {
        self.rules.studies().iter().zip(&self.results.studies).flat_map(|(study, measured)| {
            let metrics = study.metrics.iter().zip(&measured.estimates);
            metrics.map(move |(metric, &estimate)| (study, measured, metric.name.as_str(), estimate))
        })
    }
}

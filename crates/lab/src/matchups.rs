//! Who beats whom: every study of one rule set, in the game's own report.

use std::collections::BTreeMap;
use std::sync::Arc;

use sandtable_core::experiment::{
    CellBattles, Estimate, ExperimentOptions, Measured, MetricId, NotableBattle, Purpose, Results, Round, Study,
};
use sandtable_core::report::{Body, Cell, Report, Table};
use sandtable_core::{Diagnostic, Document};
use serde_json::{Value, json};

use crate::answer::{Answer, Highlight, count, figures};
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
        Meta::of(&payoffs).add_to(&mut report, &mut result, &payoffs);
        if !rules.experiment().shows_meta_in_text() {
            report.findings.truncate(findings);
            report.sections[sections..].iter_mut().for_each(|section| section.page_only = true);
        }
    }

    let (links, results) = (number_links(&mut report, results.studies.len()), Arc::new(results));
    let all_figures = AllFigures { rules: Arc::clone(&rules), results: Arc::clone(&results) };
    result.metrics = all_figures.metrics();
    let highlights = move |wanted: &[usize]| {
        let of_link = |&link: &usize| {
            let (study, metric) = links[link];
            highlights(&rules, &CellBattles { study, seed, tally: &results.studies[study].tally, metric }, link)
        };
        wanted.iter().flat_map(of_link).collect()
    };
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

/// A page finds a cell's battles by one number, so a cell that has battles of its own gets a number after those of the
/// studies. This returns the study and the metric that each number stands for.
fn number_links(report: &mut Report, studies: usize) -> Vec<(usize, Option<MetricId>)> {
    let mut links = Vec::from_iter((0..studies).map(|study| (study, None)));
    let mut numbers = BTreeMap::new();
    for section in &mut report.sections {
        let Body::Table(table) = &mut section.body else { continue };
        for cell in table.rows.iter_mut().flatten() {
            let Some((study, metric)) = cell.study.zip(cell.metric) else { continue };
            cell.study = Some(*numbers.entry((study, metric)).or_insert_with(|| {
                links.push((study, Some(metric)));
                links.len() - 1
            }));
        }
    }
    links
}

/// The battles of the cells that have the number `link`.
pub(crate) fn highlights(rules: &Arc<RuleSet>, cell: &CellBattles, link: usize) -> Vec<Highlight> {
    let CellBattles { study, seed, .. } = *cell;
    let highlight = |NotableBattle { label, battle, variant }| {
        let (place, rules) =
            (variant.is_none().then(|| (rules.studies()[study].name.clone(), battle)), Arc::clone(rules));
        let file = Arc::new(move || variant.clone().unwrap_or_else(|| rules.experiment().battle(study, seed, battle)));
        Highlight { label, study: Some(link), place, file, compared: None }
    };
    rules.experiment().highlights(cell).into_iter().map(highlight).collect()
}

/// Makes the parts of the JSON and the sheet that list every metric and every pair. With hundreds of kinds those take
/// hundreds of megabytes, so they are made only for a caller who wants them.
pub struct AllFigures {
    rules: Arc<RuleSet>,
    results: Arc<Results>,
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
            row.extend([count(measured.battles()), Cell::text(study.exact.to_string())]);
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

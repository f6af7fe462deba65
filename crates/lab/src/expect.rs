//! Is the game still balanced? The `[[expect]]` tables of a rule set.

use sandtable_core::experiment::{Estimate, ExperimentOptions};
use sandtable_core::report::{Body, Cell, Keep, LeftOut, Report, Section, Shade, Table, counted};
use sandtable_core::{Diagnostic, Document};
use serde_json::{Value, json};

use crate::answer::{Answer, figure, figures};
use crate::goal::{Fights, MetricGoal};
use crate::job::RuleSet;
use crate::measure::{Focus, Plan, Sampling, named};
use crate::results::{BandCheck, BandVerdict, TestResult};
use crate::runner::Lab;
use crate::statistics::{ALPHA, Reading};

/// Refuses the expectations that [`test()`] would, without playing a battle.
pub fn check_expectations(document: &Document, options: &ExperimentOptions) -> Result<(), Diagnostic> {
    Fights::expected(document, options).map(drop)
}

pub fn test(
    lab: &Lab,
    document: &Document,
    options: &ExperimentOptions,
    sampling: Sampling,
) -> Result<Answer<TestResult>, Diagnostic> {
    if document.expectations().is_empty() {
        let rules = RuleSet::new(document.clone(), options)?;
        let example = rules.metrics().next().map_or("NAME", |metric| &metric.name);
        let advice = format!("add an [[expect]] table with metric = \"{example}\" and within = [0.45, 0.55]");
        return Err(Diagnostic::new("these rules have no expectation to test").advise(advice));
    }
    let (fights, goals) = Fights::expected(document, options)?;
    let metrics: Vec<String> = goals.iter().map(|goal| goal.metric.name.clone()).collect();
    let alpha = ALPHA / fights.count_sampled(&metrics).max(1) as f64;
    let readings = fights.measure(lab, &metrics, &Plan { alpha, ..Plan::new(&Focus::default(), sampling) })?;
    fights.accepted()?;
    let checks: Vec<Check> = goals.iter().map(|goal| Check::new(goal, &readings, alpha)).collect();

    let failed: Vec<&Check> = checks.iter().filter(|check| check.verdict() != BandVerdict::Inside).collect();
    let mut findings = vec![match failed.len() {
        0 => format!("Passed: {} inside the band.", counted(checks.len() as u64, "metric")),
        failed => format!("Failed: {failed} of {} not inside the band.", counted(checks.len() as u64, "metric")),
    }];
    findings.extend(failed.iter().map(|check| check.describe()));
    findings.extend(checks.iter().filter_map(Check::overhang));
    let note = "A metric is inside or outside only if its whole interval is. In 95% of runs, every true figure lies in its interval.";
    let mut sections = vec![Section::new("Expectations", note, Body::Table(table(&checks)))];
    sections.extend(plots(&checks));
    let json = json!({"passed": failed.is_empty(), "results": checks.iter().map(Check::json).collect::<Value>()});
    let report = Report { title: "Balance test".into(), findings, sections, json, sheet: sheet(&checks) };
    let result = TestResult { passed: failed.is_empty(), checks: checks.iter().map(Check::summary).collect() };
    Ok(Answer::new(lab, result, report, document, sampling))
}

/// A metric held against a band.
pub(crate) struct Check<'a> {
    pub goal: &'a MetricGoal,
    pub estimate: Option<Estimate>,
}

impl<'a> Check<'a> {
    pub(crate) fn new(goal: &'a MetricGoal, readings: &[Reading], alpha: f64) -> Self {
        Self { goal, estimate: named(readings, &goal.metric.name).and_then(|reading| reading.interval(alpha)) }
    }

    pub(crate) fn verdict(&self) -> BandVerdict {
        self.goal.band.verdict(self.estimate)
    }

    pub(crate) fn summary(&self) -> BandCheck {
        BandCheck {
            metric: self.goal.plain_metric.clone(),
            name: self.goal.name.clone(),
            armies: self.goal.armies.clone(),
            within: self.goal.band.ends(),
            estimate: self.estimate,
            verdict: self.verdict(),
        }
    }

    pub(crate) fn json(&self) -> Value {
        let mut json = json!({
            "metric": self.goal.plain_metric,
            "verdict": self.verdict().to_string(),
            "within": self.goal.band.ends(),
            "mean": self.estimate.map(|estimate| estimate.mean),
            "low": self.estimate.map(|estimate| estimate.low),
            "high": self.estimate.map(|estimate| estimate.high),
        });
        if let Some(name) = &self.goal.name {
            json["name"] = json!(name);
        }
        if !self.goal.armies.is_empty() {
            json["armies"] = json!(self.goal.armies);
        }
        json
    }

    /// A warning, if the band has an end that the metric can never pass.
    pub(crate) fn overhang(&self) -> Option<String> {
        let (name, band, kind) = (self.goal.label(), self.goal.band, self.goal.metric.kind);
        if band.holds_everything(kind) {
            return Some(format!("The band of {name} holds every possible result, so it cannot fail."));
        }
        let sentence = || format!("The band of {name}, {}, has an end that no result can reach.", band.describe(kind));
        band.overhangs(kind).then(sentence)
    }

    /// Why it is not inside.
    fn describe(&self) -> String {
        let (name, band) = (self.goal.label(), self.goal.band.describe(self.goal.metric.kind));
        let value = Cell::interval(self.goal.metric.kind, self.estimate).text;
        let asks_for_a_split = self.goal.band.low > 0.0 && self.goal.band.high < 1.0;
        match (self.estimate, self.verdict(), &self.goal.metric.steer_by) {
            (None, ..) => format!("{name} is undecided: no battle had a bearing on it."),
            (_, BandVerdict::Undecided, _) => {
                format!("{name} is undecided: {value} crosses an end of {band}. More battles may settle it.")
            }
            (Some(Estimate { mean: 0.0 | 1.0, .. }), _, Some(smooth)) if asks_for_a_split => format!(
                "{name} is {value}, outside {band}. It tends to jump between all and nothing, so a band on {smooth} may serve better."
            ),
            _ => format!("{name} is {value}, outside {band}."),
        }
    }
}

pub(crate) fn table(checks: &[Check]) -> Table {
    let row = |check: &Check| {
        let shade = match check.verdict() {
            BandVerdict::Inside => 0.7,
            BandVerdict::Undecided => 0.0,
            BandVerdict::Outside => -0.7,
        };
        vec![
            Cell { detail: check.goal.metric.about.into(), ..Cell::text(check.goal.label()) },
            Cell::interval(check.goal.metric.kind, check.estimate),
            Cell::text(check.goal.band.describe(check.goal.metric.kind)),
            Cell { shade: Some(Shade::Balance(shade)), ..Cell::text(check.verdict().to_string()) },
        ]
    };
    Table::new(["metric", "measured", "band", "verdict"], checks.iter().map(row))
}

/// Each metric's interval beside its band, for a page.
pub(crate) fn plots(checks: &[Check]) -> Vec<Section> {
    let plot = |check: &Check| {
        let mut rows = vec![("measured".to_owned(), check.estimate)];
        if let [Some(low), Some(high)] = check.goal.band.ends() {
            rows.push(("band".into(), Some(Estimate { mean: low.midpoint(high), low, high })));
        }
        Section::new(
            check.goal.label(),
            check.goal.metric.about,
            Body::Intervals { kind: check.goal.metric.kind, rows },
        )
        .page_only()
    };
    let mut left_out = LeftOut::default();
    let shown = left_out.cut(checks, Keep::First(24), "plots", "The table has every band.");
    left_out.under_last(shown.into_iter().map(plot).collect())
}

pub(crate) fn sheet(checks: &[Check]) -> Table {
    let has_fights = checks.iter().any(|check| check.goal.name.is_some() || !check.goal.armies.is_empty());
    let row = |check: &Check| {
        let mut row = vec![Cell::text(&check.goal.plain_metric)];
        row.extend(figures(check.estimate).into_iter().chain(check.goal.band.ends().map(figure)));
        row.push(Cell::text(check.verdict().to_string()));
        if has_fights {
            row.push(Cell::text(check.goal.name.as_deref().unwrap_or_default()));
            row.push(Cell::text(check.goal.armies.join(" against ")));
        }
        row
    };
    let mut columns = vec!["metric", "mean", "low", "high", "band_low", "band_high", "verdict"];
    if has_fights {
        columns.extend(["name", "armies"]);
    }
    Table::new(columns, checks.iter().map(row))
}

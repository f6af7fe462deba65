//! Is the game still balanced? The `[[expect]]` tables of a rule set.

use sandtable_core::document::Expectation;
use sandtable_core::experiment::{Estimate, Metric, Setup};
use sandtable_core::report::{Body, Cell, Report, Section, Shade, Table};
use sandtable_core::{Draft, Fault, path};
use serde_json::{Value, json};

use crate::answer::{Answer, counted, figure, figures, headings};
use crate::band::{Band, Verdict};
use crate::job::RuleSet;
use crate::measure::{Focus, Plan, Sampling, named};
use crate::runner::Lab;
use crate::statistics::RISK;

pub fn test(lab: &Lab, draft: &Draft, setup: &Setup, sampling: Sampling) -> Result<Answer, Fault> {
    let rules = RuleSet::new(draft.clone(), setup)?;
    let bands = bands(draft, &rules)?;
    let mut checks: Vec<Check> =
        bands.iter().map(|(metric, band)| Check { metric, band: *band, estimate: None }).collect();
    if checks.is_empty() {
        let example = rules.metrics().next().map_or("NAME", |metric| &metric.name);
        let advice = format!("add an [[expect]] table with metric = \"{example}\" and within = [0.45, 0.55]");
        return Err(Fault::new("these rules have no expectation to test").advise(advice));
    }

    let focus = Focus::on(checks.iter().map(|check| check.metric.name.clone()));
    let sampled: usize = rules.studies().iter().filter(|study| !study.exact).map(|study| focus.count(study)).sum();
    let risk = RISK / sampled.max(1) as f64;
    let readings = lab.measure_one(&rules, &Plan { risk, ..Plan::new(&focus, sampling) })?;
    for check in &mut checks {
        check.estimate = named(&readings, &check.metric.name).and_then(|reading| reading.interval(risk));
    }

    let failed: Vec<&Check> = checks.iter().filter(|check| check.verdict() != Verdict::Inside).collect();
    let mut findings = vec![match failed.len() {
        0 => format!("Passed: {} inside the band.", counted(checks.len(), "metric")),
        failed => format!("Failed: {failed} of {} not inside the band.", counted(checks.len(), "metric")),
    }];
    findings.extend(failed.iter().map(|check| check.spell()));
    let note = "A verdict needs the whole interval on one side. The intervals all hold at once 95% of the time.";
    let mut sections = vec![Section::new("Expectations", note, Body::Table(table(&checks)))];
    sections.extend(plots(&checks));
    let json = json!({"passed": failed.is_empty(), "results": checks.iter().map(Check::json).collect::<Value>()});
    let report = Report { title: "Balance test".into(), findings, sections, json, sheet: sheet(&checks) };
    Ok(Answer { passed: failed.is_empty(), ..Answer::new(lab, report, draft, sampling) })
}

/// The metric and the band of each expectation.
pub(crate) fn bands(draft: &Draft, rules: &RuleSet) -> Result<Vec<(Metric, Band)>, Fault> {
    let read = |(index, Expectation { metric, within: [low, high] }): (usize, &Expectation)| {
        let metric = rules.metric(metric).map_err(|fault| fault.at(path!["expect", index, "metric"]))?;
        let band = Band { low: *low, high: *high }.suited_to(metric);
        Ok((metric.clone(), band.map_err(|fault| fault.at(path!["expect", index, "within"]))?))
    };
    draft.expectations().iter().enumerate().map(read).collect()
}

/// A metric held against a band.
pub(crate) struct Check<'a> {
    pub metric: &'a Metric,
    pub band: Band,
    pub estimate: Option<Estimate>,
}

impl Check<'_> {
    pub(crate) fn verdict(&self) -> Verdict {
        self.band.verdict(self.estimate)
    }

    pub(crate) fn json(&self) -> Value {
        json!({
            "metric": self.metric.name,
            "verdict": self.verdict(),
            "within": self.band.ends(),
            "mean": self.estimate.map(|estimate| estimate.mean),
            "low": self.estimate.map(|estimate| estimate.low),
            "high": self.estimate.map(|estimate| estimate.high),
        })
    }

    /// Why it is not inside.
    fn spell(&self) -> String {
        let (name, band) = (&self.metric.name, self.band.spell(self.metric.unit));
        let value = Cell::interval(self.metric.unit, self.estimate).text;
        let asks_for_a_split = self.band.low > 0.0 && self.band.high < 1.0;
        match (self.estimate, self.verdict(), &self.metric.steer_by) {
            (None, ..) => format!("{name} is undecided: no battle had a bearing on it."),
            (_, Verdict::Undecided, _) => {
                format!("{name} is undecided: {value} crosses an end of {band}. More --battles may settle it.")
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
            Verdict::Inside => 0.7,
            Verdict::Undecided => 0.0,
            Verdict::Outside => -0.7,
        };
        vec![
            Cell { detail: check.metric.about.into(), ..Cell::text(&check.metric.name) },
            Cell::interval(check.metric.unit, check.estimate),
            Cell::text(check.band.spell(check.metric.unit)),
            Cell { shade: Some(Shade::Balance(shade)), ..Cell::text(check.verdict().to_string()) },
        ]
    };
    Table { columns: headings(["metric", "measured", "band", "verdict"]), rows: checks.iter().map(row).collect() }
}

/// Each metric's interval beside its band, for a page.
pub(crate) fn plots(checks: &[Check]) -> Vec<Section> {
    let plot = |check: &Check| {
        let mut rows = vec![("measured".to_owned(), check.estimate)];
        if let [Some(low), Some(high)] = check.band.ends() {
            rows.push(("band".into(), Some(Estimate { mean: low.midpoint(high), low, high })));
        }
        Section::new(&check.metric.name, check.metric.about, Body::Intervals { unit: check.metric.unit, rows })
            .page_only()
    };
    checks.iter().take(24).map(plot).collect()
}

pub(crate) fn sheet(checks: &[Check]) -> Table {
    let row = |check: &Check| {
        let mut row = vec![Cell::text(&check.metric.name)];
        row.extend(figures(check.estimate).into_iter().chain(check.band.ends().map(figure)));
        row.push(Cell::text(check.verdict().to_string()));
        row
    };
    let columns = headings(["metric", "mean", "low", "high", "band_low", "band_high", "verdict"]);
    Table { columns, rows: checks.iter().map(row).collect() }
}

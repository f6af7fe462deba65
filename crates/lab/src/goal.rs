//! Goals, which are bands on metrics, and the fights that they are measured in.
//!
//! An expectation with its own armies needs a rule set of its own, and all such rule sets have a metric `army.1`. So
//! here a metric's name ends with its fight, as in `army.1 (20 pikeman against 9 knight)`, and one list can hold the
//! readings of all the fights.

use std::sync::Arc;

use sandtable_core::document::Expectation;
use sandtable_core::experiment::{ExperimentOptions, Metric, Study};
use sandtable_core::{Diagnostic, Document, Sort, army, path};

use crate::band::Band;
use crate::change::Change;
use crate::job::RuleSet;
use crate::measure::{Focus, Plan, Sampling};
use crate::runner::Lab;
use crate::statistics::Reading;

pub(crate) struct MetricGoal {
    /// Its name ends with its fight.
    pub metric: Metric,
    pub band: Band,
    /// The metric's name within its fight.
    pub plain_metric: String,
    pub name: Option<String>,
    /// Its own armies. With none, it is measured in the battles that the command describes.
    pub armies: Vec<String>,
}

impl MetricGoal {
    pub(crate) fn new(metric: &Metric, band: Band) -> Self {
        Self { metric: metric.clone(), band, plain_metric: metric.name.clone(), name: None, armies: Vec::new() }
    }

    /// What a report calls it.
    pub(crate) fn label(&self) -> String {
        match &self.name {
            Some(name) => format!("{name} ({})", self.plain_metric),
            None => self.metric.name.clone(),
        }
    }
}

#[derive(Clone)]
struct Fight {
    rules: Arc<RuleSet>,
    /// What the names of its metrics end with. It is empty for the battles that the command describes.
    ending: String,
}

impl Fight {
    fn renamed(&self, metric: &Metric) -> Metric {
        let rename = |name: &String| format!("{name}{}", self.ending);
        let [steer_by, mirror] = [&metric.steer_by, &metric.mirror].map(|name| name.as_ref().map(rename));
        Metric { name: rename(&metric.name), steer_by, mirror, ..metric.clone() }
    }

    fn own_readings(&self, readings: Vec<Reading>) -> impl Iterator<Item = Reading> {
        readings.into_iter().map(|reading| Reading { metric: self.renamed(&reading.metric), ..reading })
    }

    fn focus(&self, metrics: &[String]) -> Focus {
        Focus::on(metrics.iter().filter_map(|name| name.strip_suffix(&self.ending)).map(String::from))
    }

    /// A game may offer its duels beside any armies, but they are the same in every fight.
    fn own_studies(&self) -> impl Iterator<Item = &Study> {
        self.rules.studies().iter().filter(|study| self.ending.is_empty() || study.name == army::STUDY)
    }
}

/// One rule set, ready to be measured in each fight that some goal is about.
#[derive(Clone)]
pub(crate) struct Fights(Vec<Fight>);

impl Fights {
    /// Only the battles that the command describes.
    pub(crate) fn one(rules: Arc<RuleSet>) -> Self {
        Self(vec![Fight { rules, ending: String::new() }])
    }

    /// The fights of a rule set's expectations, and the goal of each expectation.
    pub(crate) fn expected(
        document: &Document,
        options: &ExperimentOptions,
    ) -> Result<(Self, Vec<MetricGoal>), Diagnostic> {
        let mut fights = Self(Vec::new());
        if document.expectations().iter().any(|expectation| expectation.armies.is_empty()) {
            fights = Self::one(RuleSet::new(document.clone(), options)?);
        }
        let (mut goals, mut diagnostics) = (Vec::new(), Vec::new());
        for (index, expectation) in document.expectations().iter().enumerate() {
            match fights.add(expectation, document, options) {
                Ok(goal) => goals.push(goal),
                Err(diagnostic) => diagnostics.push(diagnostic.at(path!["expect", index])),
            }
        }
        Diagnostic::gather(diagnostics).map(|()| (fights, goals))
    }

    fn add(
        &mut self,
        expectation: &Expectation,
        document: &Document,
        options: &ExperimentOptions,
    ) -> Result<MetricGoal, Diagnostic> {
        let in_armies = |diagnostic: Diagnostic| diagnostic.at(path!["armies"]);
        let own_options = expectation.options(document, options).map_err(in_armies)?;
        let armies: Vec<String> =
            own_options.iter().flat_map(|options| &options.armies).map(ToString::to_string).collect();
        let ending = if armies.is_empty() { String::new() } else { format!(" ({})", armies.join(" against ")) };
        let place = self.0.iter().position(|fight| fight.ending == ending).unwrap_or(self.0.len());
        if place == self.0.len() {
            let rules = RuleSet::new(document.clone(), own_options.as_ref().unwrap_or(options)).map_err(in_armies)?;
            self.0.push(Fight { rules, ending });
        }
        let fight = &self.0[place];
        let metric = fight.rules.metric(&expectation.metric).map_err(|diagnostic| diagnostic.at(path!["metric"]))?;
        let [low, high] = expectation.within;
        let band = Band { low, high }.suited_to(metric).map_err(|diagnostic| diagnostic.at(path!["within"]))?;
        Ok(MetricGoal {
            metric: fight.renamed(metric),
            name: expectation.name.clone(),
            armies,
            ..MetricGoal::new(metric, band)
        })
    }

    /// Adds the battles that the command describes, if no goal is about them.
    pub(crate) fn include_usual(&mut self, rules: Arc<RuleSet>) {
        if self.0.iter().all(|fight| !fight.ending.is_empty()) {
            self.0.push(Fight { rules, ending: String::new() });
        }
    }

    /// The same fights under other rules.
    pub(crate) fn under(
        &self,
        rules: impl Fn(&ExperimentOptions) -> Result<Arc<RuleSet>, Diagnostic>,
    ) -> Result<Self, Diagnostic> {
        let fight = |fight: &Fight| Ok(Fight { rules: rules(fight.rules.options())?, ending: fight.ending.clone() });
        self.0.iter().map(fight).collect::<Result<_, _>>().map(Self)
    }

    /// See [`RuleSet::accepted`].
    pub(crate) fn accepted(&self) -> Result<(), Diagnostic> {
        self.0.iter().try_for_each(|fight| fight.rules.accepted())
    }

    /// The names of the metrics that pass a test.
    pub(crate) fn metrics(&self, keep: impl Fn(&Study, &Metric) -> bool) -> Vec<String> {
        let mut names = Vec::new();
        for fight in &self.0 {
            for study in fight.own_studies() {
                let kept = study.metrics.iter().filter(|metric| keep(study, metric));
                names.extend(kept.map(|metric| fight.renamed(metric).name));
            }
        }
        names
    }

    /// How many of these metrics are sampled, and so have a share of the risk.
    pub(crate) fn count_sampled(&self, metrics: &[String]) -> usize {
        let count = |fight: &Fight| {
            let focus = fight.focus(metrics);
            fight.rules.studies().iter().filter(|study| !study.exact).map(|study| focus.count(study)).sum::<usize>()
        };
        self.0.iter().map(count).sum()
    }

    /// These metrics, for each of some rule sets that have the same fights. They stand in for the plan's focus.
    pub(crate) fn measure_all(
        lab: &Lab,
        all: &[Self],
        metrics: &[String],
        plan: &Plan,
    ) -> Result<Vec<Vec<Reading>>, Diagnostic> {
        let mut measured = vec![Vec::new(); all.len()];
        for (place, fight) in all.iter().take(1).flat_map(|first| &first.0).enumerate() {
            let rule_sets: Vec<Arc<RuleSet>> = all.iter().map(|fights| fights.0[place].rules.clone()).collect();
            let found = lab.measure(&rule_sets, &Plan { focus: &fight.focus(metrics), ..*plan })?;
            for (readings, more) in measured.iter_mut().zip(found) {
                readings.extend(fight.own_readings(more));
            }
        }
        Ok(measured)
    }

    pub(crate) fn measure(&self, lab: &Lab, metrics: &[String], plan: &Plan) -> Result<Vec<Reading>, Diagnostic> {
        let mut readings = Vec::new();
        for fight in &self.0 {
            let found = lab.measure_one(&fight.rules, &Plan { focus: &fight.focus(metrics), ..*plan })?;
            readings.extend(fight.own_readings(found));
        }
        Ok(readings)
    }

    /// What the `new` rules change of these metrics, the real changes first. The fights share the risk.
    pub(crate) fn changes(
        &self,
        lab: &Lab,
        new: &Self,
        metrics: &[String],
        sampling: Sampling,
    ) -> Result<Vec<Change>, Diagnostic> {
        let mut changes = Vec::new();
        for (old, new) in self.0.iter().zip(&new.0) {
            let focus = old.focus(metrics);
            let mut plan = Plan::new(&focus, sampling);
            plan.alpha /= self.0.len() as f64;
            for mut change in lab.changes(&old.rules, std::slice::from_ref(&new.rules), &plan)?.concat() {
                change.old.metric = old.renamed(&change.old.metric);
                change.new.metric = new.renamed(&change.new.metric);
                changes.push(change);
            }
        }
        changes.order_by(|a, b| b.is_real().cmp(&a.is_real()).then(b.size.total_cmp(&a.size)));
        Ok(changes)
    }
}

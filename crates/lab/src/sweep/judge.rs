//! Whether a metric really differs between two points of a sweep. The rule is that of `compare`.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::Arc;

use sandtable_core::Diagnostic;
use sandtable_core::experiment::Study;

use super::{Grid, Series};
use crate::job::RuleSet;
use crate::measure::{Focus, Plan, Sampling};
use crate::runner::Lab;
use crate::statistics::{ALPHA, is_plainly_different};

/// A metric, and the numbers of two points.
pub(super) type Step<'a> = (&'a Series, [usize; 2]);

pub(super) struct Judge<'a> {
    pub lab: &'a Lab<'a>,
    pub grid: &'a Grid,
    pub rules_at: &'a dyn Fn(usize) -> Result<Arc<RuleSet>, Diagnostic>,
    pub sampling: Sampling,
}

impl Judge<'_> {
    /// Whether each step is more than noise. The steps were picked from `pairs` pairs of points for each metric, and
    /// all of those share the risk of a false alarm.
    ///
    /// A sweep keeps only sums, so two points that are close are played again, battle against battle.
    pub(super) fn are_real(&self, steps: &[Step], pairs: usize) -> Result<Vec<bool>, Diagnostic> {
        let sampled = self.grid.series.iter().filter(|series| !series.exact).count();
        let alpha = ALPHA / (sampled.max(1) as f64 * pairs.max(1) as f64);
        let mut verdicts = Vec::new();
        let mut close: BTreeMap<[usize; 2], Vec<usize>> = BTreeMap::new();
        for (place, &(series, points)) in steps.iter().enumerate() {
            let [before, after] = points.map(|point| series.reading(point));
            verdicts.push(is_plainly_different(&before, &after, alpha));
            if !verdicts[place] && before.mean() != after.mean() {
                close.entry(points).or_default().push(place);
            }
        }
        for (points, places) in close.into_iter().take_while(|_| !self.lab.progress().is_stopped()) {
            let changed = self.changed(points, places.iter().map(|&place| steps[place].0), alpha)?;
            places.into_iter().for_each(|place| verdicts[place] = changed.contains(&steps[place].0.metric.name));
        }
        Ok(verdicts)
    }

    /// The names of those metrics that differ, on the battles that both points played.
    fn changed<'s>(
        &self,
        [from, to]: [usize; 2],
        series: impl Iterator<Item = &'s Series>,
        alpha: f64,
    ) -> Result<HashSet<String>, Diagnostic> {
        let shared = |series: &Series| series.samples[from].battles.min(series.samples[to].battles);
        let battles: HashMap<&String, u64> = series.map(|series| (&series.metric.name, shared(series))).collect();
        let size = |study: &Study| study.metrics.iter().find_map(|metric| battles.get(&metric.name)).map_or(0, |&n| n);
        let focus = Focus::on(battles.keys().map(|&name| name.clone()));
        let plan = Plan { size: Some(&size), ..Plan::new(&focus, self.sampling.fixed()) };
        let changes = self.lab.changes_at(&(self.rules_at)(from)?, &[(self.rules_at)(to)?], &plan, alpha)?;
        Ok(changes
            .into_iter()
            .flatten()
            .filter(|change| change.is_real())
            .map(|change| change.new.metric.name)
            .collect())
    }
}

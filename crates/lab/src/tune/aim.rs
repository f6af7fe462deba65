//! A metric that tuning makes as high, or as low, as the goals allow.

use sandtable_core::Diagnostic;
use sandtable_core::experiment::{Metric, MetricKind};

use super::objectives::Target;
use crate::band::Band;
use crate::change::Change;
use crate::job::RuleSet;

/// To the model, a goal weighs this many times as much as the aim, so that it gives up no goal for the aim.
const GOAL_WEIGHT: f64 = 10.0;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Aim {
    Maximize(String),
    Minimize(String),
}

/// An [`Aim`] whose metric has been found.
pub(super) struct MetricAim {
    pub metric: Metric,
    pub is_highest: bool,
}

impl MetricAim {
    pub(super) fn new(aim: &Aim, rules: &RuleSet) -> Result<Self, Diagnostic> {
        let (argument, name, is_highest) = match aim {
            Aim::Maximize(name) => ("maximize", name, true),
            Aim::Minimize(name) => ("minimize", name, false),
        };
        let metric = rules.metric(name).map_err(|diagnostic| diagnostic.in_argument(argument, name))?;
        Ok(Self { metric: metric.clone(), is_highest })
    }

    /// A value or a change of the metric, turned so that more is better.
    pub(super) fn merit(&self, value: f64) -> f64 {
        if self.is_highest { value } else { -value }
    }

    pub(super) fn is_gain(&self, change: &Change) -> bool {
        change.is_real() && self.merit(change.amount()) > 0.0
    }

    /// What the search makes small in place of the size of a change. It is between -1 and 1, so that it is on the same
    /// scale for any metric, and a setting with no value comes last.
    pub(super) fn cost(&self, mean: Option<f64>) -> f64 {
        mean.map_or(1.0, |mean| -self.merit(mean) / (1.0 + mean.abs()))
    }

    /// A band that lies out of reach, so that the model goes as far toward it as it can. `metric` is the place of the
    /// watched metric to follow, and `mean` is where that stands now.
    pub(super) fn target(&self, metric: usize, mean: f64) -> Target {
        let size = if self.metric.kind == MetricKind::Amount { mean.abs().max(1.0) } else { 1.0 };
        let scale = GOAL_WEIGHT * size;
        let band = match self.is_highest {
            true => Band { low: mean + scale, high: f64::MAX },
            false => Band { low: f64::MIN, high: mean - scale },
        };
        Target { metric, band, scale }
    }

    pub(super) fn superlative(&self) -> &'static str {
        if self.is_highest { "highest" } else { "lowest" }
    }
}

//! A designer's band for a metric, such as 45% to 55%, and the verdict on it.

use sandtable_core::experiment::{Estimate, Metric, MetricKind};
use sandtable_core::report::format_value;
use sandtable_core::{Diagnostic, names};

use crate::results::BandVerdict;

/// A number, or a percentage as its fraction.
pub fn number(text: &str) -> Option<f64> {
    let number = match text.trim().strip_suffix('%') {
        // Moving the point gives the very number that the fraction would, which dividing does not.
        Some(percent) => format!("{}e-2", percent.trim()).parse(),
        None => text.trim().parse::<f64>(),
    };
    number.ok().filter(|number| number.is_finite())
}

/// How far an end may lie beyond a share's or a margin's range, as that of `0.97` give or take `0.05` does. Any
/// further, and it is taken for a percentage that lacks its sign.
const SLACK: f64 = 0.1;

/// Both ends are included. An open end is `f64::MIN` or `f64::MAX`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Band {
    pub low: f64,
    pub high: f64,
}

impl Band {
    /// Reads `0.3..0.4`, `30..40%`, `0.3..` or `..0.4`.
    pub(crate) fn parse(text: &str) -> Result<Self, Diagnostic> {
        let malformed = || {
            Diagnostic::new(format!("`{}` is not a band", names::clipped(text))).advise("write 0.3..0.4 or 30%..40%")
        };
        let (low, high) = text.split_once("..").filter(|_| text.trim() != "..").ok_or_else(malformed)?;
        let percent = if text.contains('%') { "%" } else { "" };
        let end = |end: &str, open: f64| match end.trim() {
            "" => Ok(open),
            end => number(&format!("{}{percent}", end.trim_end_matches('%'))).ok_or_else(malformed),
        };
        Ok(Self { low: end(low, f64::MIN)?, high: end(high, f64::MAX)? })
    }

    /// Refuses a band that no value of the metric is in, or that seems to be a percentage with no sign.
    pub(crate) fn suited_to(self, metric: &Metric) -> Result<Self, Diagnostic> {
        self.reachable_by(metric)?;
        let Some(least) = least(metric.kind) else { return Ok(self) };
        // An end between 0 and 1 shows that the band is written in fractions.
        if self.ends().into_iter().flatten().any(|end| end != 0.0 && end.abs() < 1.0) {
            return Ok(self);
        }
        match self.ends().into_iter().flatten().rfind(|end| !(least - SLACK..=1.0 + SLACK).contains(end)) {
            Some(end) => {
                let cause = format!("{} runs from {least} to 1, so its band cannot end at {end}", metric.name);
                Err(Diagnostic::new(cause).advise(advice(end, least)))
            }
            None => Ok(self),
        }
    }

    pub(crate) fn holds_everything(self, kind: MetricKind) -> bool {
        least(kind).is_some_and(|least| self.low <= least && self.high >= 1.0)
    }

    /// Whether an end lies beyond every value that the metric can have.
    pub(crate) fn overhangs(self, kind: MetricKind) -> bool {
        least(kind).is_some_and(|least| self.ends().into_iter().flatten().any(|end| !(least..=1.0).contains(&end)))
    }

    /// Refuses a band that no value of the metric is in.
    pub(crate) fn reachable_by(self, metric: &Metric) -> Result<Self, Diagnostic> {
        let Self { low, high } = self;
        if low.is_nan() || high.is_nan() {
            return Err(Diagnostic::new(format!("an end of the band of {} is not a number", metric.name)));
        } else if low > high {
            let diagnostic = Diagnostic::new(format!("the band {low}..{high} of {} is reversed", metric.name));
            return Err(diagnostic.advise("write the lower end first"));
        }
        let Some(least) = least(metric.kind) else { return Ok(self) };
        if low > 1.0 || high < least {
            let cause =
                format!("{} runs from {least} to 1, so it is never {}", metric.name, self.describe(MetricKind::Amount));
            return Err(Diagnostic::new(cause).advise(advice(if low > 1.0 { low } else { high }, least)));
        }
        Ok(self)
    }

    pub(crate) fn verdict(self, estimate: Option<Estimate>) -> BandVerdict {
        match estimate {
            Some(Estimate { low, high, .. }) if self.low <= low && high <= self.high => BandVerdict::Inside,
            Some(Estimate { low, high, .. }) if high < self.low || self.high < low => BandVerdict::Outside,
            _ => BandVerdict::Undecided,
        }
    }

    /// How far a value is above the band, or below it if that is negative.
    pub(crate) fn overshoot(self, value: f64) -> f64 {
        value - value.clamp(self.low, self.high)
    }

    pub(crate) fn describe(self, kind: MetricKind) -> String {
        match self {
            Self { low: f64::MIN, high } => format!("{} or less", format_value(kind, high)),
            Self { low, high: f64::MAX } => format!("{} or more", format_value(kind, low)),
            Self { low, high } if low != high && format_value(kind, low) == format_value(kind, high) => {
                format!("{low} to {high}")
            }
            Self { low, high } => format!("{} to {}", format_value(kind, low), format_value(kind, high)),
        }
    }

    /// Its lower and upper end, with `None` for an open one.
    pub(crate) fn ends(self) -> [Option<f64>; 2] {
        [self.low, self.high].map(|end| Some(end).filter(|end| end.abs() < f64::MAX))
    }
}

/// The least value of a share or a margin. The greatest of either is 1.
fn least(kind: MetricKind) -> Option<f64> {
    match kind {
        MetricKind::Share => Some(0.0),
        MetricKind::Margin => Some(-1.0),
        MetricKind::Amount => None,
    }
}

/// What to write for an end that is out of range.
fn advice(end: f64, least: f64) -> String {
    match number(&format!("{end}%")).filter(|fraction| (least..=1.0).contains(fraction)) {
        Some(fraction) if end.abs() >= 2.0 => format!("write {end}% as {fraction}, or with its % sign"),
        _ => format!("write ends from {least} to 1, or from {}% to 100%", least * 100.0),
    }
}

//! The scale of a plot.

use sandtable_core::experiment::{Estimate, MetricKind};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Axis {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Axis {
    /// The shortest axis that holds each of these values.
    pub(crate) fn spanning(values: impl IntoIterator<Item = f64>) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite());
        let (low, high) = finite.fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
        if low > high { Self { low: 0.0, high: 0.0 } } else { Self { low, high } }
    }

    /// For bars, which start at zero. Shares are drawn out of 100% unless all are small.
    pub(crate) fn for_bars(kind: MetricKind, rows: &[(String, Option<Estimate>)]) -> Self {
        let ends = rows.iter().filter_map(|row| row.1).flat_map(|estimate| [estimate.low, estimate.high]);
        let axis = Self::spanning(ends.chain([0.0]));
        let whole = axis.low == axis.high || (kind == MetricKind::Share && (0.5..1.0).contains(&axis.high));
        if whole { Self { high: 1.0, ..axis } } else { axis }
    }

    /// About four to six round values along the axis.
    pub(crate) fn ticks(self) -> Vec<f64> {
        let step = self.step();
        let (first, last) = ((self.low / step - 1e-9).ceil(), (self.high / step + 1e-9).floor());
        (0..12).map(|index| first + f64::from(index)).take_while(|&tick| tick <= last).map(|tick| tick * step).collect()
    }

    /// Widened to the next round value at each end.
    pub(crate) fn rounded(self) -> Self {
        let step = self.step();
        let (low, high) = ((self.low / step + 1e-9).floor() * step, (self.high / step - 1e-9).ceil() * step);
        Self { low, high: if low < high { high } else { low + step } }
    }

    /// One, two or five times a power of ten.
    fn step(self) -> f64 {
        let span = if self.low < self.high { self.high - self.low } else { 1.0 };
        let powers = std::iter::successors(Some(1e-9), |power| Some(power * 10.0)).take(300);
        let mut steps = powers.flat_map(|power: f64| [power, power * 2.0, power * 5.0]);
        steps.find(|step| step * 5.5 >= span).unwrap_or(span)
    }

    /// How far along it a value lies, from 0 to 1.
    pub(crate) fn place(self, value: f64) -> f64 {
        let share = (value - self.low) / (self.high - self.low);
        if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) }
    }
}

/// A value of a parameter, without the rounding error that adding up steps leaves: `0.3`, `40`.
pub(crate) fn plain(value: f64) -> String {
    let text = format!("{value:.9}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        text => text.into(),
    }
}

/// The label of a tick: `25%`, `+10%`, `0.5`.
pub(crate) fn tick_label(kind: MetricKind, value: f64) -> String {
    match kind {
        MetricKind::Margin if value > 1e-9 => format!("+{}%", plain(value * 100.0)),
        MetricKind::Share | MetricKind::Margin => format!("{}%", plain(value * 100.0)),
        MetricKind::Amount => plain(value),
    }
}

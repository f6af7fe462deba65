//! The scale of a plot.

use sandtable_core::experiment::{Estimate, Unit};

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
    pub(crate) fn for_bars(unit: Unit, rows: &[(String, Option<Estimate>)]) -> Self {
        let ends = rows.iter().filter_map(|row| row.1).flat_map(|estimate| [estimate.low, estimate.high]);
        let axis = Self::spanning(ends.chain([0.0]));
        let whole = axis.low == axis.high || (unit == Unit::Share && (0.5..1.0).contains(&axis.high));
        if whole { Self { high: 1.0, ..axis } } else { axis }
    }

    /// How far along it a value lies, from 0 to 1.
    pub(crate) fn place(self, value: f64) -> f64 {
        let share = (value - self.low) / (self.high - self.low);
        if share.is_nan() { 0.5 } else { share.clamp(0.0, 1.0) }
    }
}

/// A value of a setting, without the dust that adding up steps leaves: `0.3`, `40`.
pub(crate) fn plain(value: f64) -> String {
    let text = format!("{value:.9}");
    match text.trim_end_matches('0').trim_end_matches('.') {
        "-0" => "0".into(),
        text => text.into(),
    }
}

//! The settings that a search may try, and how large a change each is.

use sandtable_core::document::Parameter;
use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, Document, Sort};
use serde_json::Value;

use crate::axis::{Axis, Point};
use crate::request::Vary;

const MOST_VALUES: u128 = 100_000;

/// A setting is one value for each varied field, given as an index on each axis.
pub(super) struct Space {
    pub axes: Vec<SearchAxis>,
}

pub(super) struct SearchAxis {
    pub parameter: Parameter,
    values: Vec<Value>,
    /// How far each value is from the present one, as a share of the range.
    costs: Vec<f64>,
}

impl Space {
    pub(super) fn new(vary: &[Vary], document: &Document) -> Result<Self, Diagnostic> {
        Ok(Self { axes: Axis::all(vary, document, 2)?.into_iter().map(SearchAxis::new).collect::<Result<_, _>>()? })
    }

    pub(super) fn lengths(&self) -> Vec<usize> {
        self.axes.iter().map(SearchAxis::length).collect()
    }

    /// The setting nearest to the present rules.
    pub(super) fn start(&self) -> Vec<usize> {
        self.axes.iter().map(SearchAxis::nearest).collect()
    }

    pub(super) fn cost(&self, indices: &[usize]) -> f64 {
        self.axes.iter().zip(indices).map(|(axis, &place)| axis.cost(place)).sum()
    }

    pub(super) fn point(&self, indices: &[usize]) -> Point<'_> {
        Point(
            self.axes.iter().zip(indices).map(|(axis, &place)| (&axis.parameter, axis.values[place].clone())).collect(),
        )
    }
}

impl SearchAxis {
    fn new(axis: Axis) -> Result<Self, Diagnostic> {
        if axis.count() > MOST_VALUES {
            let cause = format!("the range is over the limit of {} values", thousands(MOST_VALUES as u64));
            let diagnostic = Diagnostic::new(cause).advise("take larger steps, as in 20..60:5");
            return Err(diagnostic.in_argument("vary", &axis.parameter.name));
        }
        let mut values = axis.values()?;
        let present = &axis.parameter.value;
        let Some(mut numbers) = values.iter().map(Value::as_f64).collect::<Option<Vec<f64>>>() else {
            let costs = values.iter().map(|value| f64::from(value != present)).collect();
            return Ok(Self { parameter: axis.parameter, values, costs });
        };
        values.order_by(|a, b| a.as_f64().unwrap_or(0.0).total_cmp(&b.as_f64().unwrap_or(0.0)));
        numbers.order_by(f64::total_cmp);
        let (low, high) = (numbers[0], numbers[numbers.len() - 1]);
        // Leaving a field alone is an option even if the steps pass its value by.
        if let Some(number) =
            present.as_f64().filter(|number| (low..=high).contains(number) && !numbers.contains(number))
        {
            let place = numbers.partition_point(|&other| other < number);
            numbers.insert(place, number);
            values.insert(place, present.clone());
        }
        let (origin, span) = (present.as_f64().unwrap_or(low), if high > low { high - low } else { 1.0 });
        let costs = numbers.iter().map(|number| (number - origin).abs() / span).collect();
        Ok(Self { parameter: axis.parameter, values, costs })
    }

    pub(super) fn length(&self) -> usize {
        self.values.len()
    }

    pub(super) fn cost(&self, place: usize) -> f64 {
        self.costs[place]
    }

    fn nearest(&self) -> usize {
        (0..self.length()).min_by(|&a, &b| self.costs[a].total_cmp(&self.costs[b])).unwrap_or(0)
    }

    /// The indices to try from `centre`, at steps that grow out to both ends, and that of the present value.
    pub(super) fn around(&self, centre: usize) -> Vec<usize> {
        let last = self.length() - 1;
        let growth = if last > 256 { 4 } else { 3 };
        let distances = std::iter::successors(Some(1), |distance| Some(distance * growth))
            .take_while(|&distance| distance < last * growth);
        let mut indices: Vec<usize> =
            distances.flat_map(|distance| [centre.saturating_sub(distance), last.min(centre + distance)]).collect();
        indices.push(self.nearest());
        indices.sort_unstable();
        indices.dedup();
        indices.retain(|&place| place != centre);
        indices
    }
}

//! A guess at what any setting does, made from changing one field at a time. It draws straight lines between the values
//! that were tried, and takes the effects of fields to add up.
//!
//! A mixed-integer program finds the smallest change that meets the goals in that guess.

use sandtable_core::Sort;

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions, Variable};

use super::objectives::Target;
use super::search::Trial;
use super::space::Space;

/// Missing a goal by its full scale costs as much as moving this many fields from end to end.
const MISS_PRICE: f64 = 1000.0;
/// A limit on the solver's work that, unlike one on time, is the same on every machine.
const MOST_NODES: u64 = 400;
/// An axis with more values is treated as smooth, and rounded, which spares the solver most of its work.
const COARSE_DIAL: usize = 32;

pub(super) struct Model<'a> {
    space: &'a Space,
    /// For each axis, its tried indices in order, each with its effect on every watched metric.
    knots: Vec<Vec<(usize, Vec<f64>)>>,
}

impl<'a> Model<'a> {
    /// `neighbours` has, for each axis, the trials that differ from `centre` in it alone.
    pub(super) fn new(space: &'a Space, centre: &Trial, neighbours: Vec<Vec<&Trial>>) -> Self {
        let knots_of = |(axis, neighbours): (usize, Vec<&Trial>)| {
            // The model leaves out a setting in which a watched metric has no value.
            let effect = |(from, to): (&Option<f64>, &Option<f64>)| from.map_or(Some(0.0), |from| Some((*to)? - from));
            let knot = |trial: &Trial| {
                Some((
                    trial.indices[axis],
                    centre.first_means.iter().zip(&trial.first_means).map(effect).collect::<Option<_>>()?,
                ))
            };
            let mut knots: Vec<(usize, Vec<f64>)> = neighbours.into_iter().chain([centre]).filter_map(knot).collect();
            knots.order_by_key(|&(place, _)| place);
            knots
        };
        Self { space, knots: neighbours.into_iter().enumerate().map(knots_of).collect() }
    }

    fn effect(&self, indices: &[usize], metric: usize) -> f64 {
        let of_axis = |(knots, &place): (&Vec<(usize, Vec<f64>)>, &usize)| {
            let next = knots.partition_point(|&(knot, _)| knot < place).min(knots.len() - 1);
            let ((from, before), (to, after)) = (&knots[next.saturating_sub(1)], &knots[next]);
            let way = if from < to { (place - from) as f64 / (to - from) as f64 } else { 0.0 };
            before[metric] + way * (after[metric] - before[metric])
        };
        self.knots.iter().zip(indices).map(of_axis).sum()
    }

    /// The best setting by the guess, once that is shifted to be right about `anchor`.
    pub(super) fn propose(&self, anchor: &Trial, targets: &[Target]) -> Option<Vec<usize>> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let mut indices = Vec::new();
        let mut blends: Vec<(Variable, &[f64])> = Vec::new();
        for (knots, axis) in self.knots.iter().zip(&self.space.axes) {
            // An index is a blend of two neighbouring knots.
            let parts: Vec<(Variable, f64)> =
                knots.iter().map(|&(place, _)| (problem.add_var(axis.cost(place), (0.0, 1.0)), place as f64)).collect();
            let add = if axis.length() <= COARSE_DIAL { Problem::add_integer_var } else { Problem::add_var };
            let place = add(&mut problem, 0.0, (0.0, axis.length() as f64));
            problem.add_sos2_constraint(parts.iter().copied());
            problem.add_constraint(parts.iter().map(|&(part, _)| (part, 1.0)), ComparisonOp::Eq, 1.0);
            problem.add_constraint(parts.iter().copied().chain([(place, -1.0)]), ComparisonOp::Eq, 0.0);
            blends.extend(parts.iter().zip(knots).map(|(&(part, _), (_, effects))| (part, &effects[..])));
            indices.push(place);
        }
        for &Target { metric, band, scale } in targets {
            let Some(mean) = anchor.means[metric] else { continue };
            let level = mean - self.effect(&anchor.indices, metric);
            let sides = [(ComparisonOp::Ge, 1.0), (ComparisonOp::Le, -1.0)];
            for (end, (comparison, sign)) in band.ends().into_iter().zip(sides) {
                let Some(end) = end else { continue };
                let miss = problem.add_var(MISS_PRICE, (0.0, f64::INFINITY));
                let effects = blends.iter().map(|&(part, effects)| (part, effects[metric] / scale));
                problem.add_constraint(effects.chain([(miss, sign)]), comparison, (end - level) / scale);
            }
        }
        let mut options = SolveOptions::default();
        (options.node_limit, options.mip_gap) = (Some(MOST_NODES), 0.02);
        let solution = problem.solve_with(options).ok()?.into_solution().ok()?;
        Some(indices.into_iter().map(|place| solution.var_value(place).round() as usize).collect())
    }
}

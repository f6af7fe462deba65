//! The interval of the difference between two readings of one metric.

use sandtable_core::experiment::{Estimate, MetricKind, difference};
use sandtable_core::tally::Sample;
use serde::{Deserialize, Serialize};

use super::{ROUNDING, Reading, leaning, normal_quantile, square, student_quantile};

/// How far the interval leans, where 1 suits changes that are all of one size. Real ones vary, with a long tail.
const LEAN: f64 = 2.0;

/// `new` less `old` on the same battles, with an interval that misses with probability `alpha`.
///
/// It is Student's interval when many battles differ. A few show too little of the spread, and none show nothing. So
/// the interval allows for `z²` more battles that differ, as Wilson's does for a share that was never seen:
///
/// - On either side, they may differ by as much as those that were seen.
/// - On the side away from 0, they may differ by all that a battle can. A patch that helps a little in most battles
///   may turn a rare one round.
pub(crate) fn paired_difference(old: &Reading, new: &Reading, paired: &Paired, alpha: f64) -> Option<Estimate> {
    let mean = new.mean()? - old.mean()?;
    let apart = old.variance() + new.variance();
    let variance = apart - 2.0 * old.covariance(new, paired.products);
    let variance = if variance > apart * ROUNDING { variance } else { 0.0 };
    let battles = old.effective_n().min(new.effective_n());
    // Equal samples still differ if the patch changes the metric's scale.
    let differing = if paired.differing == 0 && mean != 0.0 { battles } else { paired.differing as f64 };

    let sum_of_squares = battles * (variance * (battles - 1.0) + mean * mean);
    let largest = largest_change(old).max(largest_change(new));
    let typical = (sum_of_squares / differing.max(1.0)).sqrt().max(largest / (1.0 + differing));
    let z_squared = square(normal_quantile(alpha));
    let unseen = z_squared / battles;
    let student = student_quantile(alpha, battles - 1.0) * variance.sqrt();
    let lean = LEAN * unseen * mean.abs() * (battles / differing.max(1.0) - 1.0).max(0.0);

    let either_side = student.max(unseen * typical);
    // An unseen battle may also differ the other way, which is further from the mean.
    let inward = either_side.max(z_squared / (battles + z_squared) * (typical + mean.abs()));
    let outward = leaning(student, lean).max(unseen * largest).max(either_side);
    let (below, above) = (if mean > 0.0 { inward } else { outward }, if mean < 0.0 { inward } else { outward });
    let limit = if new.metric.kind == MetricKind::Amount { f64::MAX } else { largest };
    Some(Estimate { mean, low: (mean - below).max(-limit), high: (mean + above).min(limit) })
}

/// How far a patch may move one battle. An amount has no limit, so the distance between its battles stands for one.
fn largest_change(reading: &Reading) -> f64 {
    match reading.metric.kind {
        MetricKind::Share => 1.0,
        MetricKind::Margin => 2.0,
        MetricKind::Amount => (reading.variance() * reading.effective_n()).sqrt().max(reading.event()),
    }
}

/// `new` less `old` on battles that have nothing in common, from their own intervals (Newcombe's method).
pub(crate) fn unpaired_difference(old: &Reading, new: &Reading, alpha: f64) -> Option<Estimate> {
    Some(difference(new.interval(alpha)?, old.interval(alpha)?))
}

/// Whether two readings lie so far apart that their difference is real, however their battles pair up. Their intervals
/// are doubled, to leave room for all that [`paired_difference`] allows for.
pub(crate) fn is_plainly_different(a: &Reading, b: &Reading, alpha: f64) -> bool {
    let reach = |estimate: Estimate| (estimate.high - estimate.mean).max(estimate.mean - estimate.low);
    let both = a.interval(alpha).zip(b.interval(alpha));
    both.is_some_and(|(a, b)| (a.mean - b.mean).abs() > 2.0 * (reach(a) + reach(b)))
}

/// How one metric went under two rule sets, battle against battle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Paired {
    products: [i128; 4],
    /// The battles in which it differed.
    pub differing: u64,
    /// The first battle of those in which it rose the most, and by how much.
    pub rise: Option<(u64, f64)>,
    /// The same for a fall.
    pub fall: Option<(u64, f64)>,
}

impl Paired {
    pub(crate) fn add(&mut self, battle: u64, old: Sample, new: Sample) {
        let factors =
            [(old.value, new.value), (old.value, new.weight), (old.weight, new.value), (old.weight, new.weight)];
        for (sum, (a, b)) in self.products.iter_mut().zip(factors) {
            *sum += i128::from(a) * i128::from(b);
        }
        if old != new {
            self.differing += 1;
            let per_unit = |sample: Sample| sample.value as f64 / sample.weight.max(1) as f64;
            let change = per_unit(new) - per_unit(old);
            keep_larger(if change > 0.0 { &mut self.rise } else { &mut self.fall }, Some((battle, change.abs())));
        }
    }

    pub(crate) fn merge(&mut self, later: &Self) {
        self.products.iter_mut().zip(later.products).for_each(|(sum, more)| *sum += more);
        self.differing += later.differing;
        keep_larger(&mut self.rise, later.rise);
        keep_larger(&mut self.fall, later.fall);
    }
}

fn keep_larger(kept: &mut Option<(u64, f64)>, later: Option<(u64, f64)>) {
    let size = |battle: Option<(u64, f64)>| battle.map_or(0.0, |(_, size)| size);
    if size(later) > size(*kept) {
        *kept = later;
    }
}

//! From sums to intervals. The battle is the sample: units of one battle share its fate, so they are not independent.
//!
//! Only arithmetic, square roots and the pure-Rust `special` functions are used, so every machine gets the same bits.

use sandtable_core::experiment::{Estimate, Metric, MetricKind};
use sandtable_core::tally::{Sample, Sums};
use serde::{Deserialize, Serialize};
use special::{Beta, Error};

/// The share of 95% intervals that miss.
pub const ALPHA: f64 = 0.05;

/// A variance below this share of the terms that it was computed from is only their rounding error.
const ROUNDING: f64 = 1e-13;

/// One metric's sums over some battles.
#[derive(Clone, Debug, PartialEq)]
pub struct Reading {
    pub metric: Metric,
    pub sums: Sums,
    pub battles: u64,
    /// Those battles are all that there are.
    pub exact: bool,
}

impl Reading {
    /// The mean, unless no battle had a bearing on it.
    pub fn mean(&self) -> Option<f64> {
        (self.sums.weight > 0).then(|| self.sums.value as f64 / self.total())
    }

    /// The mean with its 95% interval.
    pub fn estimate(&self) -> Option<Estimate> {
        self.interval(ALPHA)
    }

    /// The mean with an interval that misses the truth with probability `alpha`.
    pub fn interval(&self, alpha: f64) -> Option<Estimate> {
        let mean = self.mean()?;
        if self.exact {
            return Some(Estimate { mean, low: mean, high: mean });
        }
        let (effective_n, variance) = (self.effective_n(), self.variance());
        let (low, high) = match self.metric.kind {
            MetricKind::Share => share_interval(mean, variance, effective_n, alpha),
            MetricKind::Margin => {
                let (low, high) = share_interval(mean.midpoint(1.0), variance / 4.0, effective_n, alpha);
                (low * 2.0 - 1.0, high * 2.0 - 1.0)
            }
            MetricKind::Amount => {
                // One battle shows no spread, so its own size has to stand for it.
                let error = if effective_n > 1.0 { variance.sqrt() } else { mean.abs() };
                let half_width = student_quantile(alpha, effective_n - 1.0) * error;
                let floor = if self.metric.signed || mean < 0.0 { f64::MIN } else { 0.0 };
                ((mean - half_width).max(floor), mean + half_width)
            }
        };
        Some(Estimate { mean, low: low.min(mean), high: high.max(mean) })
    }

    /// How widely single battles differ.
    pub(crate) fn deviation(&self) -> f64 {
        (self.variance() * self.battles as f64).sqrt()
    }

    fn total(&self) -> f64 {
        self.sums.weight as f64 * self.metric.scale as f64
    }

    /// How many battles of equal weight would say as much (Kish's effective sample size).
    fn effective_n(&self) -> f64 {
        let weight = self.sums.weight as f64;
        weight * weight / self.sums.weight_squared as f64
    }

    fn variance(&self) -> f64 {
        let Sums { value_squared, value_weight, weight_squared, .. } = self.sums;
        self.covariance(self, [value_squared, value_weight, value_weight, weight_squared])
    }

    /// The covariance of two ratios by the delta method, from the sums over battles of value × value, value × weight,
    /// weight × value and weight × weight.
    fn covariance(&self, other: &Self, products: [i128; 4]) -> f64 {
        let effective_n = self.effective_n().min(other.effective_n());
        if self.exact || other.exact || effective_n.is_nan() || effective_n <= 1.0 {
            return 0.0;
        }
        let ratio = |sums: &Sums| sums.value as f64 / sums.weight as f64;
        let (mine, theirs) = (ratio(&self.sums), ratio(&other.sums));
        let [both_values, value_weight, weight_value, both_weights] = products.map(|sum| sum as f64);
        let added = both_values + mine * theirs * both_weights;
        let residual = added - (theirs * value_weight + mine * weight_value);
        if residual.abs() <= added.abs() * ROUNDING {
            return 0.0;
        }
        residual / (self.total() * other.total()) * effective_n / (effective_n - 1.0)
    }
}

/// Wilson's interval, for as many coin flips as would have this variance (Korn and Graubard).
fn share_interval(share: f64, variance: f64, effective_n: f64, alpha: f64) -> (f64, f64) {
    let z_squared = normal_quantile(alpha) * normal_quantile(alpha);
    // However alike the battles were, this share of others, of any outcome, may have gone unseen.
    let unseen = z_squared / (effective_n + z_squared);
    let (mut low, mut high) = (share * (1.0 - unseen), share + (1.0 - share) * unseen);
    if variance > 0.0 && share > 0.0 && share < 1.0 {
        let pull = z_squared * variance / (share * (1.0 - share));
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let half_width = (z_squared * variance + pull * pull / 4.0).sqrt() / (1.0 + pull);
        (low, high) = (low.min(centre - half_width), high.max(centre + half_width));
    }
    (low.max(0.0), high.min(1.0))
}

/// `new` less `old`, with an interval that misses with probability `alpha`. `paired` is for readings of the same
/// battles; without it they count as independent.
pub fn difference(old: &Reading, new: &Reading, paired: Option<&Paired>, alpha: f64) -> Option<Estimate> {
    let mean = new.mean()? - old.mean()?;
    let apart = old.variance() + new.variance();
    let variance = apart - 2.0 * paired.map_or(0.0, |paired| old.covariance(new, paired.products));
    let effective_n =
        [old, new].iter().filter(|side| !side.exact).map(|side| side.effective_n()).fold(f64::MAX, f64::min);
    let identical = paired.is_some_and(|paired| paired.differing == 0) && mean == 0.0;
    let half_width = if identical {
        0.0
    } else if variance > apart * ROUNDING {
        student_quantile(alpha, effective_n - 1.0) * variance.sqrt()
    } else if old.exact && new.exact {
        0.0
    } else {
        // Every battle changed alike, which a few battles can do by chance.
        mean.abs() * normal_quantile(alpha) * normal_quantile(alpha) / effective_n
    };
    let widest = match new.metric.kind {
        MetricKind::Share => 1.0,
        MetricKind::Margin => 2.0,
        MetricKind::Amount => f64::MAX,
    };
    Some(Estimate { mean, low: (mean - half_width).max(-widest), high: (mean + half_width).min(widest) })
}

/// How one metric went under two rule sets, battle against battle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Paired {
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

/// How far from 0 a standard normal variable lies with probability `alpha`.
pub(crate) fn normal_quantile(alpha: f64) -> f64 {
    std::f64::consts::SQRT_2 * (1.0 - alpha).inv_error()
}

/// The same for Student's t.
fn student_quantile(alpha: f64, freedom: f64) -> f64 {
    let freedom = freedom.max(1.0);
    if freedom > 1000.0 {
        // The incomplete beta function loses digits here, and one term of Fisher's series is enough.
        let z = normal_quantile(alpha);
        return z + z * (z * z + 1.0) / 4.0 / freedom;
    }
    let x = alpha.inv_inc_beta(freedom / 2.0, 0.5, (freedom / 2.0).ln_beta(0.5));
    (freedom * (1.0 - x) / x).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_are_those_of_the_tables() {
        for (alpha, freedom, expected) in [
            (0.05, 1.0, 12.706),
            (0.05, 10.0, 2.228),
            (0.001, 1.0, 636.619),
            (0.001, 30.0, 3.646),
            (0.05, 1000.0, 1.962),
            (0.05, 1001.0, 1.962),
            (0.001, f64::MAX, 3.291),
            (1e-7, f64::MAX, 5.327),
        ] {
            let quantile = student_quantile(alpha, freedom);
            assert!((quantile - expected).abs() < 0.0006, "{quantile} at {alpha} with {freedom}");
        }
    }
}

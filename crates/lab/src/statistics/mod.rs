//! From sums to intervals. The battle is the sample: units of one battle share its fate, so they are not independent.
//!
//! Only arithmetic, square roots and the pure-Rust `special` functions are used, so every machine gets the same bits.

mod difference;

use sandtable_core::experiment::{Estimate, Metric, MetricKind, Verdict};
use sandtable_core::tally::Sums;
use special::{Beta, Error};

pub(crate) use self::difference::{Paired, is_plainly_different, paired_difference, unpaired_difference};

/// The share of 95% intervals that miss.
pub const ALPHA: f64 = 0.05;

/// A variance below this share of the terms that it was computed from is only their rounding error.
const ROUNDING: f64 = 1e-13;

/// Below this many successes, Wilson's lower end is too high, and is moved by half a success.
const FEW_SUCCESSES: f64 = 5.5;

/// How many battles of another outcome a tiny sample allows for. With this, it takes six straight wins to name a winner.
const FEW_BATTLES_UNSEEN: f64 = 3.0;

/// How far the interval of an amount leans, where 1 suits a Poisson count. Amounts such as damage are more skewed.
const AMOUNT_LEAN: f64 = 1.5;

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
            return Some(Estimate::exact(mean));
        }
        let (effective_n, variance) = (self.effective_n(), || self.variance() * self.unevenness(alpha));
        let (low, high) = match self.metric.kind {
            MetricKind::Share => share_interval(mean, variance(), effective_n, alpha),
            MetricKind::Margin => {
                let (low, high) = share_interval(mean.midpoint(1.0), variance() / 4.0, effective_n, alpha);
                (low * 2.0 - 1.0, high * 2.0 - 1.0)
            }
            MetricKind::Amount => self.amount_interval(mean, alpha),
        };
        Some(Estimate { mean, low: low.min(mean), high: high.max(mean) })
    }

    /// If a few battles carry much of the weight, the variance is less well known. This is the factor that allows for
    /// it (Korn and Graubard).
    fn unevenness(&self, alpha: f64) -> f64 {
        let (effective_n, battles) = (self.effective_n(), self.battles as f64);
        if effective_n >= battles {
            return 1.0;
        }
        square(student_quantile(alpha, effective_n - 1.0) / student_quantile(alpha, battles - 1.0))
    }

    /// Student's interval, with two changes that fade as the sample grows. It allows for a few events that no battle
    /// showed. And it leans away from 0, since a sample that has too few of the large values also has too little spread.
    fn amount_interval(&self, mean: f64, alpha: f64) -> (f64, f64) {
        let effective_n = self.effective_n();
        // One battle shows no spread, so its own size has to stand for it.
        let variance = if effective_n > 1.0 { self.variance() } else { mean * mean };
        let z_squared = square(normal_quantile(alpha));
        let event = if variance > 0.0 { self.event() } else { self.event().max(mean.abs()) };
        let student = student_quantile(alpha, effective_n - 1.0) * variance.sqrt();
        let half_width = (square(student) + square(z_squared / effective_n * event)).sqrt();
        let slope = if variance > 0.0 { variance * mean.abs() / (mean * mean + variance) } else { 0.0 };
        let lean = AMOUNT_LEAN * z_squared * slope;
        let outward = leaning(student, lean).max(half_width);
        match mean {
            ..0.0 => (mean - outward, mean + half_width),
            _ if self.metric.signed => (mean - half_width, mean + outward),
            _ => ((mean - leaning(half_width, -lean / 3.0)).max(0.0), mean + outward),
        }
    }

    /// How far one of the metric's events moves the value of a battle of typical weight.
    pub(crate) fn event(&self) -> f64 {
        let Sums { value, value_squared, .. } = self.sums;
        let declared = self.metric.event as f64;
        // If each value is either 0 or one event, this ratio is that event.
        let seen = (self.metric.is_event_unknown && value != 0).then(|| value_squared as f64 / value.abs() as f64);
        seen.map_or(declared, |seen| seen.min(declared)) * self.effective_n() / self.total()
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
    let z_squared = square(normal_quantile(alpha));
    let lower_end = |share: f64| {
        // However alike the battles were, this share of others, of any outcome, may have gone unseen.
        // Below ten battles that share is too small, and four wins of four would name a winner.
        let unseen = (z_squared / (effective_n + z_squared)).max(FEW_BATTLES_UNSEEN / (effective_n + 1.0)).min(1.0);
        let low = share * (1.0 - unseen);
        if variance <= 0.0 || share <= 0.0 || share >= 1.0 {
            return low.max(0.0);
        }
        let flips = share * (1.0 - share) / variance;
        let is_rare = share < 0.5 && share * flips < FEW_SUCCESSES;
        let share = if is_rare { (share - 0.5 / flips).max(0.0) } else { share };
        let pull = z_squared / flips;
        let half_width = (pull * share * (1.0 - share) + pull * pull / 4.0).sqrt();
        low.min((share + pull / 2.0 - half_width) / (1.0 + pull)).max(0.0)
    };
    (lower_end(share), 1.0 - lower_end(1.0 - share))
}

/// How far an interval reaches on a side where the variance grows with the distance from the mean, as in Wilson's. It
/// solves `reach² = half_width² + lean × reach`, so a negative `lean` is for a side where the variance shrinks.
fn leaning(half_width: f64, lean: f64) -> f64 {
    lean / 2.0 + (lean * lean / 4.0 + half_width * half_width).sqrt()
}

fn square(number: f64) -> f64 {
    number * number
}

/// Whether a side that did not win most of its battles `before` is known to win most of them `after`.
pub(crate) fn takes_the_lead(before: Estimate, after: Estimate) -> bool {
    before.mean <= 0.5 && Verdict::against(after, 0.5) == Verdict::Above
}

/// How far from 0 a standard normal variable lies with probability `alpha`.
fn normal_quantile(alpha: f64) -> f64 {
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

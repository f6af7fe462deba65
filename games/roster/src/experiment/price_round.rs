//! One round of the price search: random mixed armies at trial prices, and what their margins say of each kind.
//!
//! A kind's *gain* is the mean margin of an army that spends a quarter on it. Its *slope* is how much that margin
//! rises as the quarter grows. A quarter's *excess* is the share by which it cost more than an exact quarter. Kinds and
//! excesses are drawn independently, so gain and slope are both plain means over the battles:
//!
//! ```text
//! gain  = mean(margin * (quarters of army 1 on the kind - quarters of army 2)) * kinds / 8
//! slope = sum(margin * excess) / sum(excess * excess), with army 2's excess counted as negative
//! ```
//!
//! What the known slopes and the excesses predict is first taken off the margin, which removes noise and no signal.

use sandtable_core::experiment::{CounterBlock, CounterId, Study};
use serde::{Deserialize, Serialize};

use super::shop::{Purchase, QUARTERS, Shop};

/// How much a quarter's size is varied, to measure slopes.
const JITTER: f64 = 0.35;
/// The sums are kept as whole numbers of these parts, so that they add up the same in any order.
const PARTS: f64 = 1e6;
const SUMS_PER_ITEM: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Phase {
    /// Long steps from few battles. A quarter may go unspent, which shows what each kind adds over nothing.
    Search,
    /// Short steps, with the quarters varied in size.
    Refine,
    /// Many battles of exactly the armies that define a fair price.
    Measure,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct PriceRound {
    /// From 0.
    pub number: u32,
    pub phase: Phase,
    pub battles: u64,
    pub trials: Vec<Trial>,
    /// The items that add too little at any price, each with the lowest price that was tried.
    pub worthless: Vec<(usize, f64)>,
}

/// One kind at the price that a round tries.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Trial {
    /// Its index in the experiment's shop.
    pub item: usize,
    pub price: f64,
    /// The best estimate of the slope so far. It is 0 at first.
    pub slope: f64,
}

/// A measured value, with the variance of its error.
#[derive(Clone, Copy, Debug)]
pub(super) struct Measure {
    pub mean: f64,
    pub variance: f64,
}

/// What a round says of one kind.
pub(super) struct Reading {
    pub gain: Measure,
    /// `None` if the kind's quarters never varied in size.
    pub slope: Option<Measure>,
}

/// What the battles of a round are recorded in.
pub(super) struct PriceCounters {
    /// [`SUMS_PER_ITEM`] signed sums for each item.
    pub sums: CounterBlock,
    /// The actions that the units took, as a measure of how slow the battles are.
    pub actions: CounterId,
}

impl PriceCounters {
    pub(super) fn add(study: &mut Study, shop: &Shop) -> Self {
        Self { sums: study.add_counters(shop.items() * SUMS_PER_ITEM), actions: study.add_counter() }
    }
}

impl PriceRound {
    pub(super) fn shop(&self, present: &Shop) -> Shop {
        Shop {
            kinds: self.trials.iter().map(|trial| present.kinds[trial.item]).collect(),
            prices: self.trials.iter().map(|trial| trial.price).collect(),
            sells_nothing: self.phase == Phase::Search,
            jitter: if self.phase == Phase::Refine { JITTER } else { 0.0 },
            ..*present
        }
    }

    /// Adds one battle to [`PriceCounters::sums`]. `margin` is that of army 1.
    pub(super) fn record(&self, armies: &[[Purchase; QUARTERS]; 2], margin: f64, counters: &mut [u64]) {
        let signed = || {
            armies.iter().zip([1.0, -1.0]).flat_map(|(army, sign)| army.iter().map(move |purchase| (purchase, sign)))
        };
        let slope = |item: usize| self.trials.get(item).map_or(0.0, |trial| trial.slope);
        let residual =
            margin - signed().map(|(purchase, sign)| sign * slope(purchase.item) * purchase.excess).sum::<f64>();
        for (place, (purchase, _)) in signed().enumerate() {
            if signed().take(place).any(|(earlier, _)| earlier.item == purchase.item) {
                continue;
            }
            let own = signed().filter(|(other, _)| other.item == purchase.item);
            let (quarters, excess) = own
                .fold((0.0, 0.0), |(quarters, excess), (other, sign)| (quarters + sign, excess + sign * other.excess));
            let (for_gain, for_slope) = (quarters * residual, excess * residual);
            let sums: [f64; SUMS_PER_ITEM] =
                [for_gain, for_gain * for_gain, for_slope, for_slope * for_slope, excess * excess];
            for (counter, sum) in counters[purchase.item * SUMS_PER_ITEM..].iter_mut().zip(sums) {
                *counter = counter.wrapping_add_signed(libm::round(sum * PARTS) as i64);
            }
        }
    }

    /// One for each trial, and in a search one more for the unspent quarter.
    pub(super) fn readings(&self, counters: &[u64]) -> Vec<Reading> {
        let (items, _) = counters.as_chunks::<SUMS_PER_ITEM>();
        let (battles, scale) = (self.battles as f64, items.len() as f64 / (2 * QUARTERS) as f64);
        let reading = |(item, sums): (usize, &[u64; SUMS_PER_ITEM])| {
            let [for_gain, gain_squares, for_slope, slope_squares, excess_squares] =
                sums.map(|sum| sum as i64 as f64 / PARTS);
            let spread = (gain_squares / battles - for_gain * for_gain / (battles * battles)).max(0.0);
            let known = self.trials.get(item).map_or(0.0, |trial| trial.slope);
            Reading {
                gain: Measure { mean: scale * for_gain / battles, variance: scale * scale * spread / battles },
                slope: (excess_squares > 1.0).then(|| Measure {
                    mean: known + for_slope / excess_squares,
                    variance: (slope_squares / (excess_squares * excess_squares)).max(1e-12),
                }),
            }
        };
        items.iter().enumerate().map(reading).collect()
    }
}

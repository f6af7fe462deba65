//! Armies that a budget buys.

use sandtable_core::random::Stream;

use crate::Scenario;
use crate::engine::Lineup;

/// A random mixed army spends each quarter of its budget on one kind.
pub(super) const QUARTERS: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Shop {
    /// The kinds for sale. An index into this list is called an *item*.
    pub kinds: Vec<usize>,
    /// One for each item.
    pub prices: Vec<f64>,
    pub budget: f64,
    /// The most units of an army.
    pub(super) room: usize,
    /// Whether a quarter may also go unspent, as the item after the last.
    pub(super) sells_nothing: bool,
    /// What is spent on each kind differs at random from an exact quarter, by up to this share.
    pub(super) jitter: f64,
}

/// What one quarter of a budget went to.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Purchase {
    pub item: usize,
    pub count: u32,
    /// The share by which it cost more than an exact quarter. Its mean is 0.
    pub excess: f64,
}

impl Shop {
    pub(crate) fn new(scenario: &Scenario, kinds: Vec<usize>, budget: f64) -> Self {
        let prices = kinds.iter().map(|&kind| scenario.rules.cost(kind)).collect();
        Self { kinds, prices, budget, room: scenario.rules.max_units(), sells_nothing: false, jitter: 0.0 }
    }

    pub(super) fn items(&self) -> usize {
        self.kinds.len() + usize::from(self.sells_nothing)
    }

    /// The mean number of units that the whole budget buys.
    pub(super) fn count(&self, item: usize) -> f64 {
        self.budget / self.prices[item]
    }

    /// The mean sizes of two armies of one kind each, at `scale` times the budget. If the field has no room for the
    /// larger, both shrink until it has.
    pub(super) fn pair_counts(&self, items: [usize; 2], scale: f64) -> [f64; 2] {
        let counts = items.map(|item| scale * self.count(item));
        let shrink = (self.room as f64 / counts[0].max(counts[1])).min(1.0);
        counts.map(|count| (count * shrink).min(self.room as f64))
    }

    pub(crate) fn mixed_armies(&self, stream: &mut Stream) -> [[Purchase; QUARTERS]; 2] {
        std::array::from_fn(|_| std::array::from_fn(|quarter| self.purchase(quarter, stream)))
    }

    fn purchase(&self, quarter: usize, stream: &mut Stream) -> Purchase {
        let item = stream.index(self.items());
        if item == self.kinds.len() {
            return Purchase { item, count: 0, excess: 0.0 };
        }
        let room = ((self.room + quarter) / QUARTERS) as f64;
        let exact = (self.count(item) / QUARTERS as f64).min(room);
        let jitter = self.jitter.min(room / exact - 1.0) * (2.0 * stream.fraction() - 1.0);
        let count = if room == 0.0 { 0 } else { stream.round(exact * (1.0 + jitter)) };
        Purchase { item, count, excess: if room == 0.0 { 0.0 } else { f64::from(count) / exact - 1.0 } }
    }

    pub(crate) fn lineup(&self, army: &[Purchase; QUARTERS]) -> Lineup {
        army.iter()
            .filter(|purchase| purchase.count > 0)
            .map(|purchase| (self.kinds[purchase.item], purchase.count))
            .collect()
    }
}

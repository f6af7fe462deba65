//! Two armies of one kind each, and of equal cost.

use sandtable_core::random::{Stream, battle_seed};

/// The most units that an army of equal cost may have.
pub(super) const LARGEST_ARMY: u32 = 400;

#[derive(Clone, Copy, Debug)]
pub(super) struct Duel {
    /// Indices into the experiment's kinds.
    pub kinds: [usize; 2],
    /// What each army costs, on average over the battles.
    pub budget: f64,
    /// The mean size of each army.
    pub counts: [f64; 2],
}

/// The armies of one battle of a duel: for team 0 and team 1, a kind and a number of units.
pub(super) type Lineup = [(usize, u32); 2];

impl Duel {
    /// The budget shrinks if it would buy too large an army, and grows if it would not buy one unit.
    pub(super) fn new(kinds: [usize; 2], costs: [u32; 2], budget: u64) -> Self {
        let (cheap, dear) = (u64::from(costs[0].min(costs[1])), u64::from(costs[0].max(costs[1])));
        let budget = budget.min(u64::from(LARGEST_ARMY) * cheap).max(dear) as f64;
        Self { kinds, budget, counts: costs.map(|cost| (budget / f64::from(cost)).min(LARGEST_ARMY.into())) }
    }

    /// Each count is rounded at random, so that a higher price never buys more. The first kind is team `first`.
    pub(super) fn lineup(&self, seed: u64, battle: u64, first: usize) -> Lineup {
        let mut stream = Stream::new(battle_seed(seed, battle), "armies");
        let counts = self.counts.map(|count| stream.round(count));
        [first, 1 - first].map(|side| (self.kinds[side], counts[side]))
    }

    /// The most units that any of its battles has.
    pub(super) fn largest_lineup(&self) -> Lineup {
        [0, 1].map(|side| (self.kinds[side], self.counts[side].ceil() as u32))
    }
}

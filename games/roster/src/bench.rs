//! The benchmark's battles: two equal mixed armies of the `strategy` example.

use std::ops::Range;

use sandtable_core::Diagnostic;
use sandtable_core::army::Army;
use sandtable_core::random::battle_seed;

use crate::engine::Lineup;
use crate::{Battle, Scenario, Search};

/// Of every 20 units in an army.
const MIX: [(u32, &str); 4] = [(6, "shieldbearer"), (4, "pikeguard"), (7, "slinger"), (3, "lancer")];

pub struct Benchmark {
    scenario: Scenario,
    armies: [Lineup; 2],
    search: Search,
}

impl Benchmark {
    /// The benchmark's army of this size.
    pub fn army(units: u32) -> Army {
        let (mut groups, mut twentieths, mut placed) = (Vec::new(), 0, 0);
        for (share, kind) in MIX {
            twentieths += u64::from(share);
            let so_far = (u64::from(units) * twentieths).div_ceil(20) as u32;
            groups.extend((so_far > placed).then(|| (so_far - placed, kind.to_owned())));
            placed = so_far;
        }
        Army(groups)
    }

    pub fn new(scenario: &Scenario, armies: [&Army; 2], search: Search) -> Result<Self, Diagnostic> {
        Ok(Self {
            armies: [scenario.lineup(armies[0])?, scenario.lineup(armies[1])?],
            scenario: scenario.clone(),
            search,
        })
    }

    /// Sets these battles up and plays them. It returns the sum of their lengths in milliseconds and their losses, as
    /// a checksum, and how many actions they took.
    pub fn play(&self, seed: u64, battles: Range<u64>) -> (u64, u64) {
        let (mut checksum, mut actions) = (0u64, 0);
        for number in battles {
            let [first, second] = &self.armies;
            let mut battle = Battle::new(&self.scenario.rules, [first, second], battle_seed(seed, number), self.search);
            let outcome = battle.play_out();
            let losses = u64::from(outcome.armies[0].lost) << 48 | u64::from(outcome.armies[1].lost) << 32;
            checksum = checksum.wrapping_add(losses | u64::from(outcome.milliseconds));
            actions += battle.actions();
        }
        (checksum, actions)
    }
}

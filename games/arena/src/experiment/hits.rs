//! Who damages and kills whom, in the first of the sampled battles. Only the reference engine reports single hits.

use std::ops::Range;

use sandtable_core::experiment::{CounterBlock, Study};
use sandtable_core::tally::Tally;

use super::sampled::SampledBattles;
use super::slowdown::slowdown;
use crate::engine::{Battle, Event};

/// The study places at most this many units in all, however many battles are sampled.
const UNITS_MAX: u64 = 16 * 2000;

/// The study's counters. Each block has a counter for each kind of the sampled battles.
pub(super) struct Hits {
    /// How many units were placed.
    pub units: CounterBlock,
    /// For each attacking kind, the damage to each kind of enemy.
    pub damage: Vec<CounterBlock>,
    /// For each attacking kind, the kills of each kind of enemy.
    pub kills: Vec<CounterBlock>,
}

impl Hits {
    pub(super) fn new(sampled: &SampledBattles) -> (Self, Study) {
        let kinds = sampled.roster.len();
        // Long battles get a smaller sample, or the reference engine would take most of the run.
        let units = UNITS_MAX / slowdown(sampled.rules(), sampled.rules().kinds.iter()).div_ceil(4).min(100);
        let mut study = Study {
            name: "hits".into(),
            battles: (units / sampled.size.max(4) as u64).max(1).min(sampled.battles),
            chunk_battles: sampled.chunk_battles(false),
            pilot_battles: sampled.pilot_battles(false),
            ..Study::default()
        };
        let units = study.add_counters(kinds);
        let [damage, kills] = [(); 2].map(|()| (0..kinds).map(|_| study.add_counters(kinds)).collect());
        (Self { units, damage, kills }, study)
    }

    pub(super) fn record(&self, sampled: &SampledBattles, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let mut battle = Battle::new(sampled.rules().clone());
        for number in battles {
            let units = sampled.lineup(seed, number);
            units.iter().for_each(|unit| tally[self.units][unit.kind] += 1);
            battle.restart(units.iter().copied());
            let hostile = |by: usize, unit: usize| units[by].side(by) != units[unit].side(unit);
            battle.play(None, &mut |event| match event {
                Event::Damaged { unit, by, amount } if hostile(by, unit) => {
                    tally[self.damage[units[by].kind]][units[unit].kind] += u64::from(amount);
                }
                Event::Killed { unit, by } if hostile(by, unit) => {
                    tally[self.kills[units[by].kind]][units[unit].kind] += 1;
                }
                _ => {}
            });
            tally.record_blank(number);
        }
    }
}

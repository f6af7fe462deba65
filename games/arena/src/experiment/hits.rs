//! Who damages and kills whom, in the first battles of the melee. Only the reference engine tells of single hits.

use std::ops::Range;

use sandtable_core::experiment::Study;
use sandtable_core::tally::Tally;

use super::sampled::SampledBattles;
use super::slowdown;
use crate::engine::{Battle, Event};

/// The units that the study places in all, however many battles the melee has.
const UNITS_MAX: u64 = 16 * 2000;

/// The places of the counters, for this many kinds.
#[derive(Clone, Copy)]
pub(super) struct Counters(pub(super) usize);

impl Counters {
    pub(super) fn units(self, kind: usize) -> usize {
        kind
    }

    pub(super) fn damage(self, by: usize, victim: usize) -> usize {
        (1 + by) * self.0 + victim
    }

    pub(super) fn kills(self, by: usize, victim: usize) -> usize {
        self.damage(self.0 + by, victim)
    }
}

pub(super) fn study(melee: &SampledBattles) -> Study {
    let kinds = melee.roster.len();
    // Long battles get a smaller sample, or the slow engine would take most of the run.
    let units = UNITS_MAX / slowdown(melee.rules(), melee.rules().kinds.iter()).div_ceil(4).min(100);
    Study {
        name: "hits".into(),
        battles: (units / melee.size.max(4) as u64).max(1).min(melee.battles),
        batch: melee.batch(false),
        counters: kinds + 2 * kinds * kinds,
        ..Study::default()
    }
}

pub(super) fn tally(melee: &SampledBattles, seed: u64, battles: Range<u64>, tally: &mut Tally) {
    let places = Counters(melee.roster.len());
    let mut battle = Battle::new(melee.rules().clone());
    for number in battles {
        let units = melee.lineup(seed, number);
        units.iter().for_each(|unit| tally.counters[places.units(unit.kind)] += 1);
        battle.restart(units.iter().copied());
        let hostile = |by: usize, unit: usize| units[by].side(by) != units[unit].side(unit);
        battle.play(None, &mut |event| match event {
            Event::Damaged { unit, by, amount } if hostile(by, unit) => {
                tally.counters[places.damage(units[by].kind, units[unit].kind)] += u64::from(amount);
            }
            Event::Killed { unit, by } if hostile(by, unit) => {
                tally.counters[places.kills(units[by].kind, units[unit].kind)] += 1;
            }
            _ => {}
        });
        tally.record(number, &[]);
    }
}

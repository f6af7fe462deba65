//! Who damages and kills whom, what damage is wasted, and how each kind behaves, in the first of the sampled battles.
//! Only the reference engine reports single hits, so it plays these whichever engine plays the rest.

use std::collections::BTreeMap;
use std::ops::Range;

use sandtable_core::experiment::{
    CounterBlock, CounterId, ExperimentOptions, Metric, MetricId, MetricKind, Purpose, Study,
};
use sandtable_core::tally::{Sample, Tally};

use super::sampled::SampledBattles;
use super::slowdown::slowdown;
use crate::engine::conduct::{Conduct, Observer};
use crate::engine::stalemate::Stalemate;
use crate::engine::{Battle, Event, Placement};

/// The study places at most this many units in all, unless the lab is asked for its metrics on more battles.
const UNITS_MAX: u64 = 16 * 2000;
/// To observe a battle costs several times as much as to play it, so a quarter of the usual number are observed.
const OBSERVED_UNITS_MAX: u64 = UNITS_MAX / 4;
/// Overkill is shared out among the attackers, so waste is recorded in thousandths.
const SCALE: u64 = 1000;
const LARGEST_SAMPLE: u64 = 1 << 40;

/// The study's metrics and counters. Each list and each block has an entry for each kind of the sampled battles.
pub(super) struct Hits {
    /// How many units were placed.
    pub units: CounterBlock,
    /// For each attacking kind, the damage to each kind of enemy.
    pub damage: Vec<CounterBlock>,
    /// For each attacking kind, the kills of each kind of enemy.
    pub kills: Vec<CounterBlock>,
    pub overkill: Vec<MetricId>,
    pub friendly_damage: Vec<MetricId>,
    /// The battles below this number are observed, and feed the counters that follow.
    observed_max: u64,
    pub observed: CounterId,
    /// For each kind, its units' [`Conduct`] up to each battle's last loss of HP.
    pub conduct: Vec<CounterBlock>,
    /// A counter for each of [`Stalemate::ALL`].
    pub stalemates: CounterBlock,
}

/// What the units of one kind wasted in one battle, in parts of [`SCALE`].
#[derive(Clone, Copy, Default)]
struct Waste {
    units: i64,
    overkill: u64,
    friendly_damage: u64,
}

/// The hits of one frame on one unit.
#[derive(Default)]
struct Wounds {
    total: u64,
    /// The part that came from other sides, by the attacker's kind.
    hostile: BTreeMap<usize, u64>,
}

impl Hits {
    pub(super) fn new(sampled: &SampledBattles, options: &ExperimentOptions) -> (Self, Study) {
        let kinds = sampled.roster.len();
        // Long battles get a smaller sample, or the reference engine would take most of the run.
        let cost =
            slowdown(sampled.rules(), sampled.rules().kinds.iter()).div_ceil(4).min(100) * sampled.size.max(4) as u64;
        let usual_battles = (UNITS_MAX / cost).max(1).min(sampled.battles);
        let observed_max = if options.purpose == Purpose::Matchups { (OBSERVED_UNITS_MAX / cost).max(1) } else { 0 };
        let mut study = Study {
            name: "hits".into(),
            battles: options.battles.filter(|_| options.purpose == Purpose::Lab).unwrap_or(usual_battles),
            chunk_battles: sampled.chunk_battles(false),
            pilot_battles: sampled.chunk_battles(false),
            slow: true,
            ..Study::default()
        };
        let [overkill, friendly_damage] = [
            ("overkill", "The part of a unit's `damage` that was more than its victims had left to lose"),
            ("friendly_damage", "The damage that a unit of the kind deals to its own side in a battle"),
        ]
        .map(|(family, about)| {
            let metric = Metric::new(family, MetricKind::Amount, about).scaled(SCALE);
            let own = |name: &str, ap: u16| metric.clone().of(name).in_events_of(u64::from(ap) * SCALE);
            sampled.rules().kinds.iter().map(|kind| study.add_metric(own(&kind.name, kind.stats.ap))).collect()
        });
        let units = study.add_counters(kinds);
        let [damage, kills] = [(); 2].map(|()| (0..kinds).map(|_| study.add_counters(kinds)).collect());
        let (observed, stalemates) = (study.add_counter(), study.add_counters(Stalemate::ALL.len()));
        let conduct = (0..kinds).map(|_| study.add_counters(Conduct::COUNTS)).collect();
        (Self { units, damage, kills, overkill, friendly_damage, observed_max, observed, conduct, stalemates }, study)
    }

    pub(super) fn record(&self, sampled: &SampledBattles, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let (mut battle, mut samples) = (Battle::new(sampled.rules().clone()), tally.samples());
        let mut observer = (battles.start < self.observed_max).then(|| Observer::new(sampled.rules()));
        for number in battles {
            let units = sampled.lineup(seed, number);
            battle.restart(units.iter().copied());
            let observer = observer.as_mut().filter(|_| number < self.observed_max);
            for (kind, waste) in self.play(&mut battle, observer, &units, tally).into_iter().enumerate() {
                let sample = |value: u64| Sample { value: value.min(LARGEST_SAMPLE) as i64, weight: waste.units };
                samples[self.overkill[kind]] = sample(waste.overkill);
                samples[self.friendly_damage[kind]] = sample(waste.friendly_damage);
                tally[self.units][kind] += waste.units as u64;
            }
            tally.record(number, &mut samples);
        }
    }

    /// Plays a battle to its end, adds its hits to the counters, and returns the waste of each kind.
    fn play(
        &self,
        battle: &mut Battle,
        mut observer: Option<&mut Observer>,
        units: &[Placement],
        tally: &mut Tally,
    ) -> Vec<Waste> {
        let mut waste = vec![Waste::default(); self.overkill.len()];
        units.iter().for_each(|unit| waste[unit.kind].units += 1);
        let mut hp = Vec::from_iter(battle.units().iter().map(|unit| u64::from(unit.hp)));
        let hostile = |by: usize, unit: usize| units[by].side(by) != units[unit].side(unit);
        observer.iter_mut().for_each(|observer| observer.start(battle));
        let mut until_last_loss = Vec::new();
        while battle.end().is_none() {
            let mut wounded = BTreeMap::<usize, Wounds>::new();
            let mut count = |event| match event {
                Event::Damaged { unit, by, amount } => {
                    let (wounds, kind, amount) = (wounded.entry(unit).or_default(), units[by].kind, u64::from(amount));
                    wounds.total += amount;
                    if hostile(by, unit) {
                        *wounds.hostile.entry(kind).or_default() += amount;
                        tally[self.damage[kind]][units[unit].kind] += amount;
                    } else {
                        waste[kind].friendly_damage += amount * SCALE;
                    }
                }
                Event::Killed { unit, by } if hostile(by, unit) => {
                    tally[self.kills[units[by].kind]][units[unit].kind] += 1;
                }
                _ => {}
            };
            match &mut observer {
                Some(observer) => observer.step(battle, &mut count),
                None => battle.step_unchecked(&[], &mut count),
            }
            // The frames that prove a stalemate say nothing about the fight.
            if let Some(observer) = observer.as_ref().filter(|_| battle.last_damage_frame() == battle.frame()) {
                observer.conduct().clone_into(&mut until_last_loss);
            }
            // The hits of a frame land at once, so each bears a share of the excess in proportion to its size.
            for (unit, Wounds { total, hostile }) in wounded {
                let excess = u128::from(total.saturating_sub(hp[unit]) * SCALE);
                for (kind, amount) in hostile.into_iter().filter(|_| excess > 0) {
                    waste[kind].overkill += (excess * u128::from(amount) / u128::from(total)) as u64;
                }
            }
            // The ring takes HP too, from units that nobody has hit.
            hp.iter_mut().zip(battle.units()).for_each(|(hp, unit)| *hp = unit.hp.into());
        }
        if observer.is_some() {
            tally[self.observed] += 1;
            Stalemate::of(battle).into_iter().for_each(|why| tally[self.stalemates][why as usize] += 1);
            for (unit, conduct) in units.iter().zip(until_last_loss) {
                conduct.add_to(&mut tally[self.conduct[unit.kind]]);
            }
        }
        waste
    }
}

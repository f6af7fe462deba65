//! The main study of the sampled battles: how they end, and what each kind and each army achieves in them.

use std::ops::Range;

use sandtable_core::army;
use sandtable_core::experiment::{
    Contest, CounterBlock, CounterId, Metric, MetricId, MetricKind, MetricOrder, SideMetrics, Study,
};
use sandtable_core::tally::{Sample, Samples, Tally};

use super::lineup;
use super::sampled::{MARGIN_SCALE, SampledBattles};
use crate::engine::Placement;
use crate::engine::runner::Ending;
use crate::geometry::Tile;
use crate::rules::Kind;

/// Only the first battles feed the board maps, which keeps a long run as quick as the benchmark.
pub(super) const MAP_BATTLES: u64 = 200_000;
const LENGTH_BINS: usize = 80;
const ARMIES: Contest = Contest {
    wins_about: "The army's share of wins",
    margin_about: "The share of its HP that the army has left, minus that of the best other army",
    margin_scale: MARGIN_SCALE as u64,
    steers_by_margin: true,
    order: MetricOrder::BySide,
};

/// The study's metrics and counters.
pub(super) struct Outcomes {
    /// One for each kind of the sampled battles.
    pub kinds: Vec<KindMetrics>,
    pub stalemates: MetricId,
    pub frames: MetricId,
    pub armies: Vec<SideMetrics>,
    /// Only the battles of armies have it.
    draws: Option<MetricId>,
    pub ends: EndCounters,
    /// Battles by the [`length_bin`] of their last frame with damage.
    pub lengths: CounterBlock,
    /// A board map for each kind, if a report is to be made. Each patch has two counters: the units that started
    /// there, and the damage that they dealt.
    pub maps: Vec<CounterBlock>,
    pub patches: Patches,
}

pub(super) struct KindMetrics {
    pub survival: MetricId,
    pub damage: MetricId,
    pub kills: MetricId,
}

pub(super) struct EndCounters {
    pub wins: CounterId,
    pub draws: CounterId,
    pub stalemates: CounterId,
    /// Battles that reached the frame limit before a stalemate was proved.
    pub limits: CounterId,
}

/// How a board map divides the board. A patch is one tile, or on a large board a square of several.
#[derive(Clone, Copy)]
pub(super) struct Patches {
    pub columns: usize,
    /// A patch's side is 2 to this power, so that a map is at most 16 patches across.
    pub shift: u32,
}

/// What the units of one kind did in one battle.
#[derive(Clone, Copy, Default)]
struct KindTotals {
    alive: i64,
    dealt: i64,
    kills: i64,
    units: i64,
}

impl Outcomes {
    pub(super) fn new(sampled: &SampledBattles, with_maps: bool) -> (Self, Study) {
        let (board, fast) = (sampled.rules().board, sampled.runner.is_fast());
        let mut study = Study {
            name: if sampled.is_royale() { "royale" } else { army::STUDY }.into(),
            battles: sampled.battles,
            chunk_battles: sampled.chunk_battles(fast),
            pilot_battles: sampled.pilot_battles(),
            ..Study::default()
        };
        let kinds = sampled.rules().kinds.iter().map(|kind| KindMetrics::add(&mut study, kind)).collect();
        let about = "The share of battles that end with more than one side still alive";
        let stalemates = study.add_metric(Metric::new("stalemates", MetricKind::Share, about));
        let frames = study.add_metric(Metric::new("frames", MetricKind::Amount, "The frame of a battle's last hit"));
        let armies = ARMIES.add_armies(&mut study, sampled.armies().len());
        let about = "The share of the armies' battles that leave nobody alive";
        let draws = (!sampled.is_royale()).then(|| study.add_metric(Metric::new("draws", MetricKind::Share, about)));

        let mut counter = || study.add_counter();
        let ends = EndCounters { wins: counter(), draws: counter(), stalemates: counter(), limits: counter() };
        let lengths = study.add_counters(LENGTH_BINS);
        let shift = (board.span() / 16).checked_ilog2().map_or(0, |log| log + 1);
        let [columns, rows] = [board.width, board.height].map(|tiles| tiles.div_ceil(1 << shift) as usize);
        let patches = Patches { columns, shift };
        let mapped_kinds = if with_maps { sampled.roster.len() } else { 0 };
        let maps = (0..mapped_kinds).map(|_| study.add_counters(2 * columns * rows)).collect();
        (Self { kinds, stalemates, frames, armies, draws, ends, lengths, maps, patches }, study)
    }

    pub(super) fn record(&self, sampled: &SampledBattles, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let mut samples = tally.samples();
        let mut totals = vec![KindTotals::default(); self.kinds.len()];
        let mut hp_left = Vec::new();
        sampled.play(seed, battles, true, |ending| {
            let mut sides_alive = self.measure_kinds(ending, &mut totals, &mut samples);
            if let Some(draws) = self.draws {
                hp_left.clear();
                hp_left.extend(sampled.hp_left(ending));
                sides_alive = hp_left.iter().filter(|&&hp| hp > 0).count();
                let winner = hp_left.iter().position(|&hp| hp > 0).filter(|_| sides_alive == 1);
                SideMetrics::set_all(&self.armies, &mut samples, winner, &hp_left);
                samples[draws] = Sample::once(sides_alive == 0);
            }
            samples[self.stalemates] = Sample::once(sides_alive > 1);
            samples[self.frames] = Sample::once(ending.last_damage_frame as i64);
            tally.record(ending.battle, &mut samples);
            let end = match sides_alive {
                0 => self.ends.draws,
                1 => self.ends.wins,
                _ if ending.at_limit => self.ends.limits,
                _ => self.ends.stalemates,
            };
            tally[end] += 1;
            tally[self.lengths][length_bin(ending.last_damage_frame)] += 1;
            if !self.maps.is_empty() && ending.battle < MAP_BATTLES {
                self.add_to_maps(sampled, seed, ending, tally);
            }
        });
    }

    /// Sets the samples of each kind, and returns how many units are alive. `totals` is scratch space, all zero.
    #[inline]
    fn measure_kinds(&self, ending: &Ending<'_>, totals: &mut [KindTotals], samples: &mut Samples) -> usize {
        let attribution = ending.dealt.iter().zip(ending.kills);
        for ((&kind, &hp), (&dealt, &kills)) in ending.kinds.iter().zip(ending.hp).zip(attribution) {
            let total = &mut totals[usize::from(kind)];
            total.alive += i64::from(hp > 0);
            total.dealt += i64::from(dealt);
            total.kills += i64::from(kills);
            total.units += 1;
        }
        let mut all_alive = 0;
        for (metrics, total) in self.kinds.iter().zip(totals) {
            let KindTotals { alive, dealt, kills, units: weight } = std::mem::take(total);
            samples[metrics.survival] = Sample { value: alive, weight };
            samples[metrics.damage] = Sample { value: dealt, weight };
            samples[metrics.kills] = Sample { value: kills, weight };
            all_alive += alive as usize;
        }
        all_alive
    }

    fn add_to_maps(&self, sampled: &SampledBattles, seed: u64, ending: &Ending<'_>, tally: &mut Tally) {
        let Patches { columns, shift } = self.patches;
        let add = |(Placement { kind, at: Tile { x, y }, .. }, &dealt): (Placement, &u32)| {
            let (patches, _) = tally[self.maps[kind]].as_chunks_mut();
            let [units, damage] = &mut patches[(y >> shift) as usize * columns + (x >> shift) as usize];
            *units += 1;
            *damage += u64::from(dealt);
        };
        match sampled.armies() {
            [] => sampled.royale(seed, ending.battle).zip(ending.dealt).for_each(add),
            armies => {
                lineup::armies(sampled.rules().board, armies, seed, ending.battle).zip(ending.dealt).for_each(add)
            }
        }
    }
}

impl KindMetrics {
    fn add(study: &mut Study, kind: &Kind) -> Self {
        let [survival, damage, kills] = [
            Metric::new("survival", MetricKind::Share, "The share of the kind's units that are alive at the end"),
            Metric::new("damage", MetricKind::Amount, "The damage that a unit of the kind deals in a battle")
                .guarded()
                .in_events_of(kind.stats.ap),
            Metric::new(
                "kills",
                MetricKind::Amount,
                "How many units a unit of the kind kills or helps to kill in a battle",
            ),
        ]
        .map(|metric| study.add_metric(metric.of(&kind.name)));
        Self { survival, damage, kills }
    }
}

/// The bin of the histogram of lengths. Frames up to 7 have a bin each, and every doubling from there has four.
fn length_bin(frames: u64) -> usize {
    let shift = frames.max(4).ilog2() - 2;
    (4 * u64::from(shift) + (frames >> shift)) as usize
}

/// The fewest frames of a bin.
pub(super) fn bin_start(bin: usize) -> u64 {
    let shift = (bin / 4).saturating_sub(1);
    ((bin - 4 * shift) as u64) << shift
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::FRAME_LIMIT;

    #[test]
    fn length_bins_cover_every_frame_once() {
        for bin in 0..=length_bin(FRAME_LIMIT) {
            assert_eq!([length_bin(bin_start(bin)), length_bin(bin_start(bin + 1) - 1)], [bin, bin]);
        }
        assert!(length_bin(FRAME_LIMIT) < LENGTH_BINS);
    }
}

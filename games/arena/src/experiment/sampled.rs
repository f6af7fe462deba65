//! Sampled battles of a crowd on random tiles: a royale of random kinds, or armies.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use sandtable_core::experiment::{ExperimentOptions, Metric, MetricKind, Purpose, Study};
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Diagnostic, limits};

use super::{lineup, slowdown};
use crate::engine::Placement;
use crate::engine::runner::{Demand, Ending, Isa, Job, Runner};
use crate::geometry::Tile;
use crate::rules::Rules;

const BATTLES: u64 = 200_000;
const UNITS: usize = 16;
const ARMIES_MAX: usize = 255;
/// What an army's margin of 1 is recorded as.
const MARGIN_SCALE: i64 = 1 << 20;
/// Only the first battles feed the board maps, which keeps a long run as quick as the benchmark.
pub(super) const MAP_BATTLES: u64 = 200_000;

/// The metrics start with these for each kind, in this order: survival, damage and kills.
pub(super) const PER_KIND: usize = 3;

/// The places of the counters.
pub(super) mod counter {
    pub(crate) const WINS: usize = 0;
    pub(crate) const DRAWS: usize = 1;
    pub(crate) const STALEMATES: usize = 2;
    pub(crate) const LIMITS: usize = 3;
    /// Battles by the [`length_bin`](super::length_bin) of their last blow.
    pub(crate) const LENGTHS: usize = 4;
    /// For each kind and patch of the board: the units that started there, and the damage that they dealt.
    pub(crate) const MAPS: usize = LENGTHS + 80;
}

pub(crate) struct SampledBattles {
    /// The kinds that take part, which the runner's rules number from 0.
    pub(super) roster: Vec<usize>,
    pub(crate) runner: Runner,
    pub(super) battles: u64,
    pub(super) size: usize,
    /// Each army's units, by the runner's numbers. None in a royale.
    armies: Vec<Vec<usize>>,
    maps: bool,
}

impl SampledBattles {
    pub(super) fn new(rules: &Rules, named: &[usize], options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        Self::on(Isa::best(), rules, named, options)
    }

    pub(crate) fn on(
        isa: Isa,
        rules: &Rules,
        named: &[usize],
        options: &ExperimentOptions,
    ) -> Result<Self, Diagnostic> {
        let mut armies = unit_kinds(rules, options)?;
        let size = match armies.len() {
            0 => options.units.map_or(UNITS, |units| units as usize),
            _ => armies.iter().map(Vec::len).sum(),
        };
        if !(1..=limits::UNITS).contains(&size) {
            return Err(Diagnostic::new(format!(
                "a battle of {size} units is outside the limit of 1 to {} units",
                limits::UNITS
            )));
        }
        let all = 0..rules.kinds.len();
        // An annihilator would end every royale at once.
        let usual: Vec<usize> = all.clone().filter(|&kind| !rules.kinds[kind].stats.annihilates).collect();
        let enlisted = Vec::from_iter(armies.iter().flatten().copied().collect::<BTreeSet<_>>());
        let roster = [enlisted, named.to_vec(), usual].into_iter().find(|kinds| !kinds.is_empty());
        let roster = roster.unwrap_or_else(|| all.collect());
        armies.iter_mut().flatten().for_each(|kind| *kind = roster.partition_point(|other| other < kind));
        let demand = Demand { units: size, count: lineup::COUNT_MAX };
        let runner = Runner::new(rules.only(&roster), demand, options.engine, isa)?;
        let (battles, maps) = (options.battles.unwrap_or(BATTLES), options.purpose == Purpose::Matchups);
        Ok(Self { roster, runner, battles, size, armies, maps })
    }

    pub(super) fn rules(&self) -> &Arc<Rules> {
        self.runner.rules()
    }

    pub(super) fn armies(&self) -> &[Vec<usize>] {
        &self.armies
    }

    /// How many battles make a piece of work, on the vector engine or else the reference engine.
    pub(crate) fn batch(&self, fast: bool) -> u64 {
        let (units_a_piece, least) = if fast { (1 << 19, 256) } else { (1 << 13, 1) };
        (units_a_piece / self.size.max(8) as u64 / slowdown(self.rules(), self.rules().kinds.iter())).max(least)
    }

    pub(super) fn lineup(&self, seed: u64, battle: u64) -> Vec<Placement> {
        match self.armies.len() {
            0 => self.royale(seed, battle).collect(),
            _ => lineup::armies(self.rules().board, &self.armies, seed, battle).collect(),
        }
    }

    #[inline]
    pub(super) fn royale(&self, seed: u64, battle: u64) -> impl Iterator<Item = Placement> {
        lineup::royale(self.rules().board, self.roster.len(), self.size, seed, battle)
    }

    pub(crate) fn play(&self, seed: u64, battles: Range<u64>, credit: bool, finish: impl FnMut(&Ending<'_>)) {
        let job = Job { battles, teams: !self.armies.is_empty(), frames: None, credit };
        if job.teams {
            self.runner.play(&job, |battle| lineup::armies(self.rules().board, &self.armies, seed, battle), finish);
        } else {
            self.runner.play(&job, |battle| self.royale(seed, battle), finish);
        }
    }

    pub(super) fn study(&self) -> Study {
        let mut metrics = Vec::new();
        for kind in self.rules().names() {
            let metric = |family: &str, unit, about| Metric::new(format!("{family}.{kind}"), unit, about).of(kind);
            let damage = metric("damage", MetricKind::Amount, "The damage that a unit of the kind deals in a battle");
            metrics.extend([
                metric("survival", MetricKind::Share, "The share of the kind's units that are alive at the end"),
                Metric { guarded: true, ..damage },
                metric(
                    "kills",
                    MetricKind::Amount,
                    "The units that a unit of the kind kills, or helps to, in a battle",
                ),
            ]);
        }
        metrics.push(Metric::new(
            "stalemates",
            MetricKind::Share,
            "The share of battles that end with two sides standing",
        ));
        metrics.push(Metric::new("frames", MetricKind::Amount, "The frame of a battle's last blow"));
        for army in 1..=self.armies.len() {
            let wins = Metric::new(format!("army.{army}"), MetricKind::Share, "The army's share of wins");
            let about = "The army's share of its HP left, minus the best of the others'";
            let margin =
                Metric::new(format!("army_margin.{army}"), MetricKind::Margin, about).scaled(MARGIN_SCALE as u64);
            metrics.extend([Metric { steer_by: Some(margin.name.clone()), ..wins }, margin]);
        }
        let [columns, rows] = self.patches();
        Study {
            name: if self.armies.is_empty() { "royale" } else { "armies" }.into(),
            battles: self.battles,
            exact: false,
            batch: self.batch(self.runner.is_fast()),
            slow: false,
            metrics,
            counters: counter::MAPS + if self.maps { 2 * self.roster.len() * columns * rows } else { 0 },
        }
    }

    pub(super) fn tally(&self, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let mut samples = vec![Sample::NONE; tally.sums.len()];
        let mut by_kind = vec![[0; PER_KIND + 1]; self.roster.len()];
        let mut left = Vec::new();
        self.play(seed, battles, true, |ending| {
            by_kind.fill([0; PER_KIND + 1]);
            let mut alive = 0;
            let credit = ending.dealt.iter().zip(ending.kills);
            for ((&kind, &hp), (&dealt, &kills)) in ending.kinds.iter().zip(ending.hp).zip(credit) {
                let unit = [i64::from(hp > 0), dealt.into(), kills.into(), 1];
                by_kind[usize::from(kind)].iter_mut().zip(unit).for_each(|(sum, more)| *sum += more);
                alive += usize::from(hp > 0);
            }
            let (of_kinds, others) = samples.split_at_mut(PER_KIND * by_kind.len());
            for (samples, &[values @ .., weight]) in of_kinds.chunks_exact_mut(PER_KIND).zip(&by_kind) {
                samples.copy_from_slice(&values.map(|value| Sample { value, weight }));
            }
            let sides =
                if self.armies.is_empty() { alive } else { self.score_armies(ending, &mut left, &mut others[2..]) };
            (others[0], others[1]) = (Sample::once(sides > 1), Sample::once(ending.last_blow as i64));
            tally.record(ending.battle, &samples);
            tally.counters[end_counter(sides, ending)] += 1;
            tally.counters[counter::LENGTHS + length_bin(ending.last_blow)] += 1;
            if self.maps && ending.battle < MAP_BATTLES {
                self.map(seed, ending, &mut tally.counters[counter::MAPS..]);
            }
        });
    }

    /// Each army's share of its HP left, in parts of [`MARGIN_SCALE`]. It is 0 only for one that is wiped out.
    pub(super) fn hp_left(&self, ending: &Ending<'_>) -> impl Iterator<Item = i64> {
        let mut hp = ending.hp.iter();
        self.armies.iter().map(move |army| {
            let full: u64 = army.iter().map(|&kind| u64::from(self.rules().kinds[kind].stats.hp)).sum();
            let left: u64 = hp.by_ref().take(army.len()).map(|&hp| u64::from(hp)).sum();
            (left * MARGIN_SCALE as u64).div_ceil(full) as i64
        })
    }

    /// Fills in each army's win and margin, and returns how many stand.
    fn score_armies(&self, ending: &Ending<'_>, left: &mut Vec<i64>, samples: &mut [Sample]) -> usize {
        left.clear();
        left.extend(self.hp_left(ending));
        let (best, second) = left.iter().fold((0, 0), |(best, second), &hp| (hp.max(best), hp.min(best).max(second)));
        for (samples, &own) in samples.chunks_exact_mut(2).zip(left.iter()) {
            let rival = if own == best { second } else { best };
            samples.copy_from_slice(&[Sample::once(own > 0 && rival == 0), Sample::once(own - rival)]);
        }
        left.iter().filter(|&&hp| hp > 0).count()
    }

    /// The columns and rows of a board map. On a large board, a patch is a square of several tiles.
    pub(super) fn patches(&self) -> [usize; 2] {
        let board = self.rules().board;
        [board.width, board.height].map(|tiles| tiles.div_ceil(1 << self.patch_shift()) as usize)
    }

    /// A patch's side is 2 to this power, so that a map is at most 16 patches across.
    pub(super) fn patch_shift(&self) -> u32 {
        (self.rules().board.span() / 16).checked_ilog2().map_or(0, |log| log + 1)
    }

    fn map(&self, seed: u64, ending: &Ending<'_>, counters: &mut [u64]) {
        let ([columns, rows], shift) = (self.patches(), self.patch_shift());
        let mut add = |(Placement { kind, at: Tile { x, y }, .. }, &dealt): (Placement, &u32)| {
            let patch = 2 * ((kind * rows + (y >> shift) as usize) * columns + (x >> shift) as usize);
            counters[patch] += 1;
            counters[patch + 1] += u64::from(dealt);
        };
        match self.armies.len() {
            0 => self.royale(seed, ending.battle).zip(ending.dealt).for_each(&mut add),
            _ => lineup::armies(self.rules().board, &self.armies, seed, ending.battle).zip(ending.dealt).for_each(add),
        }
    }
}

fn unit_kinds(rules: &Rules, options: &ExperimentOptions) -> Result<Vec<Vec<usize>>, Diagnostic> {
    match options.armies.len() {
        0 => Ok(Vec::new()),
        1 => Err(Diagnostic::new("one army has nobody to fight").advise("give --army once for each side")),
        count if count > ARMIES_MAX => {
            Err(Diagnostic::new(format!("{count} armies are over the limit of {ARMIES_MAX}")))
        }
        _ if options.units.is_some() => {
            Err(Diagnostic::new("--units sizes a royale, and armies have their own sizes").advise("leave it out"))
        }
        _ => options.armies.iter().map(|army| army.unit_kinds(&Vec::from_iter(rules.names()))).collect(),
    }
}

fn end_counter(sides: usize, ending: &Ending<'_>) -> usize {
    match sides {
        0 => counter::DRAWS,
        1 => counter::WINS,
        _ if ending.at_limit => counter::LIMITS,
        _ => counter::STALEMATES,
    }
}

/// Frames up to 7 have a bin each, and every doubling from there has four.
pub(super) fn length_bin(frames: u64) -> usize {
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
        assert!(counter::LENGTHS + length_bin(FRAME_LIMIT) < counter::MAPS);
    }
}

//! Sampled battles on random tiles: royales of random kinds, or battles of the armies that the user gave.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::{Diagnostic, limits};

use super::lineup;
use super::slowdown::slowdown;
use crate::engine::Placement;
use crate::engine::runner::{Demand, Ending, Isa, Job, Runner};
use crate::rules::Rules;

const BATTLES: u64 = 200_000;
const UNITS: usize = 16;
const ARMIES_MAX: usize = 255;
/// What an army's margin of 1 is recorded as.
pub(super) const MARGIN_SCALE: i64 = 1 << 20;

pub(crate) struct SampledBattles {
    /// The kinds that take part. The runner has rules with only these kinds, in this order.
    pub(super) roster: Vec<usize>,
    pub(crate) runner: Runner,
    pub(super) battles: u64,
    /// The units in each battle.
    pub(super) size: usize,
    /// The kind of each unit of each army, as an index into `roster`. A royale has no armies.
    armies: Vec<Vec<usize>>,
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
        // A kind that annihilates would end every royale at once.
        let usual: Vec<usize> = all.clone().filter(|&kind| !rules.kinds[kind].stats.annihilates).collect();
        let enlisted = Vec::from_iter(armies.iter().flatten().copied().collect::<BTreeSet<_>>());
        let roster = [enlisted, named.to_vec(), usual].into_iter().find(|kinds| !kinds.is_empty());
        let roster = roster.unwrap_or_else(|| all.collect());
        armies.iter_mut().flatten().for_each(|kind| *kind = roster.partition_point(|other| other < kind));
        let demand = Demand { units: size, count: lineup::COUNT_MAX };
        let runner = Runner::new(rules.only(&roster), demand, options.engine, isa);
        Ok(Self { roster, runner, battles: options.battles.unwrap_or(BATTLES), size, armies })
    }

    pub(super) fn rules(&self) -> &Arc<Rules> {
        self.runner.rules()
    }

    pub(super) fn armies(&self) -> &[Vec<usize>] {
        &self.armies
    }

    pub(super) fn is_royale(&self) -> bool {
        self.armies.is_empty()
    }

    /// A study's `chunk_battles`, on the fast engine or else on the reference engine.
    pub(crate) fn chunk_battles(&self, fast: bool) -> u64 {
        brief_run(self.rules(), self.size, fast)
    }

    /// A study's `pilot_battles`. It is the same on every engine.
    pub(super) fn pilot_battles(&self) -> u64 {
        self.chunk_battles(true)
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

    pub(crate) fn play(&self, seed: u64, battles: Range<u64>, attribution: bool, finish: impl FnMut(&Ending<'_>)) {
        let job = Job { battles, teams: !self.armies.is_empty(), frames: None, attribution };
        if job.teams {
            self.runner.play(&job, |battle| lineup::armies(self.rules().board, &self.armies, seed, battle), finish);
        } else {
            self.runner.play(&job, |battle| self.royale(seed, battle), finish);
        }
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
}

/// How many battles of `size` units an engine plays in some hundredths of a second.
fn brief_run(rules: &Rules, size: usize, fast: bool) -> u64 {
    let (units, fewest) = match size {
        _ if !fast => (1 << 13, 1),
        // The lanes need this many battles to stay full.
        ..=32 => (1 << 19, 256),
        _ => (1 << 16, 1),
    };
    (units / size.max(8) as u64 / slowdown(rules, rules.kinds.iter())).max(fewest)
}

fn unit_kinds(rules: &Rules, options: &ExperimentOptions) -> Result<Vec<Vec<usize>>, Diagnostic> {
    match options.armies.len() {
        0 => Ok(Vec::new()),
        1 => Err(Diagnostic::new("one army has nobody to fight").advise("give an army for each side").see("army")),
        count if count > ARMIES_MAX => {
            Err(Diagnostic::new(format!("{count} armies are over the limit of {ARMIES_MAX}")))
        }
        _ if options.units.is_some() => {
            Err(Diagnostic::new("armies have their own sizes").advise("leave out the number of units").see("units"))
        }
        _ => options.armies.iter().map(|army| army.unit_kinds(&Vec::from_iter(rules.names()))).collect(),
    }
}

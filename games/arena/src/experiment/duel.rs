//! One kind against another, from every pair of tiles.

use std::ops::Range;

use sandtable_core::experiment::{
    Contest, CounterId, Engine, ExperimentOptions, MetricOrder, PairMetrics, Purpose, Study,
};
use sandtable_core::tally::Tally;

use super::lineup;
use super::slowdown::slowdown;
use crate::engine::runner::{Demand, Ending, Isa, Job, Runner};
use crate::rules::Rules;

const DEMAND: Demand = Demand { units: 2, count: 1 };
/// These two are for duels of the usual length.
const CHUNK_BATTLES: u64 = 1 << 16;
const PILOT_BATTLES: u64 = 1 << 16;

/// The study of two kinds, with `a <= b`.
pub(super) struct Duel {
    pub a: usize,
    pub b: usize,
    pub metrics: PairMetrics,
    pub counters: DuelCounters,
}

/// Each array has the counter of `a` and that of `b`.
#[derive(Clone, Copy)]
pub(super) struct DuelCounters {
    pub draws: CounterId,
    /// It includes the duels in which nobody was hit.
    pub stalemates: CounterId,
    pub never_fought: CounterId,
    /// The sum over the duels of the last frame with damage.
    pub frames: CounterId,
    pub wins: [CounterId; 2],
    /// Summed over the duels in which somebody was hit.
    pub hp_left: [CounterId; 2],
    pub hp_left_in_wins: [CounterId; 2],
    pub dealt: [CounterId; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum DuelEnd {
    /// 0 for `a`, and 1 for `b`.
    Win(usize),
    Draw,
    /// Both are alive. That includes a duel that reached the frame limit.
    Stalemate,
}

impl DuelEnd {
    pub(super) fn of(ending: &Ending<'_>) -> Self {
        match (ending.hp[0] > 0, ending.hp[1] > 0) {
            (true, false) => Self::Win(0),
            (false, true) => Self::Win(1),
            (false, false) => Self::Draw,
            (true, true) => Self::Stalemate,
        }
    }
}

impl Duel {
    pub(super) fn new(rules: &Rules, a: usize, b: usize) -> (Self, Study) {
        let [first, second] = [a, b].map(|kind| &rules.kinds[kind]);
        let (all, slowdown) = (lineup::all_placements(rules.board), slowdown(rules, [first, second].into_iter()));
        let mut study = Study {
            name: format!("duel.{}.{}", first.name, second.name),
            // Proving a stalemate takes a patrol there and back, so a wider board gets a smaller sample.
            battles: all.unwrap_or((1 << 22) / u64::from(rules.board.width).max(64)),
            exact: all.is_some(),
            chunk_battles: (CHUNK_BATTLES / slowdown).max(64),
            pilot_battles: (PILOT_BATTLES / slowdown).max(64),
            ..Study::default()
        };
        let contest = Contest {
            wins_about: "The first kind's share of wins against the second, in the duels in which somebody is hit",
            margin_about: "The share of its HP that the first kind has left, minus the share that the second has, in \
                           the duels in which somebody is hit",
            margin_scale: u64::from(first.stats.hp) * u64::from(second.stats.hp),
            steers_by_margin: true,
            order: MetricOrder::BySide,
        };
        let metrics = contest.add_pair(&mut study, [&first.name, &second.name]);
        let [draws, stalemates, never_fought, frames] = [(); 4].map(|()| study.add_counter());
        let [wins, hp_left, hp_left_in_wins, dealt] = [(); 4].map(|()| [study.add_counter(), study.add_counter()]);
        let counters = DuelCounters { draws, stalemates, never_fought, frames, wins, hp_left, hp_left_in_wins, dealt };
        (Self { a, b, metrics, counters }, study)
    }

    pub(super) fn runner(&self, rules: &Rules, engine: Engine) -> Runner {
        Runner::new(rules.only(&[self.a, self.b]), DEMAND, engine, Isa::best())
    }

    pub(super) fn record(
        &self,
        rules: &Rules,
        options: &ExperimentOptions,
        seed: u64,
        battles: Range<u64>,
        tally: &mut Tally,
    ) {
        let [full_a, full_b] = [self.a, self.b].map(|kind| i64::from(rules.kinds[kind].stats.hp));
        let job = Job { battles, attribution: options.purpose == Purpose::Matchups, ..Job::default() };
        let (board, counters, mut samples) = (rules.board, self.counters, tally.samples());
        let finish = |ending: &Ending<'_>| {
            if ending.last_damage_frame == 0 {
                tally[counters.stalemates] += 1;
                tally[counters.never_fought] += 1;
                return tally.record_blank(ending.battle);
            }
            let end = DuelEnd::of(ending);
            match end {
                DuelEnd::Win(side) => {
                    tally[counters.wins[side]] += 1;
                    tally[counters.hp_left_in_wins[side]] += u64::from(ending.hp[side]);
                }
                DuelEnd::Draw => tally[counters.draws] += 1,
                DuelEnd::Stalemate => tally[counters.stalemates] += 1,
            }
            tally[counters.frames] += ending.last_damage_frame;
            for side in 0..2 {
                tally[counters.hp_left[side]] += u64::from(ending.hp[side]);
                tally[counters.dealt[side]] += u64::from(ending.dealt[side]);
            }
            let margin = i64::from(ending.hp[0]) * full_b - i64::from(ending.hp[1]) * full_a;
            self.metrics.set(&mut samples, [end == DuelEnd::Win(0), end == DuelEnd::Win(1)], margin);
            tally.record(ending.battle, &mut samples);
        };
        self.runner(rules, options.engine).play(&job, |battle| lineup::duel(board, seed, battle), finish);
    }
}

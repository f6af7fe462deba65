//! One kind against another, from every pair of tiles.

use std::ops::Range;

use sandtable_core::Diagnostic;
use sandtable_core::experiment::{Engine, ExperimentOptions, Metric, MetricKind, Purpose, Study};
use sandtable_core::tally::{Sample, Tally};

use super::{lineup, slowdown};
use crate::engine::runner::{Demand, Ending, Isa, Job, Runner};
use crate::rules::Rules;

const DEMAND: Demand = Demand { units: 2, count: 1 };
const BATCH: u64 = 1 << 16;

/// The places of a duel's counters. Those from `WINS` on are pairs: one for `a`, then one for `b`.
pub(super) mod counter {
    pub(crate) const DRAWS: usize = 0;
    pub(crate) const STALEMATES: usize = 1;
    pub(crate) const NEVER_FOUGHT: usize = 2;
    /// The sum of the frames of the last blows.
    pub(crate) const FRAMES: usize = 3;
    pub(crate) const WINS: usize = 4;
    /// Over the duels that fought.
    pub(crate) const HP_LEFT: usize = 6;
    pub(crate) const HP_LEFT_IN_WINS: usize = 8;
    pub(crate) const DEALT: usize = 10;
    pub(crate) const ALL: usize = 12;
}

/// Two kinds, `a` not after `b`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Duel {
    pub(super) a: usize,
    pub(super) b: usize,
}

impl Duel {
    pub(super) fn check_fast(rules: &Rules, kind: usize) -> Result<(), Diagnostic> {
        Runner::new(rules.only(&[kind]), DEMAND, Engine::Fast, Isa::best()).map(drop)
    }

    pub(super) fn runner(self, rules: &Rules, engine: Engine) -> Runner {
        Runner::lenient(rules.only(&[self.a, self.b]), DEMAND, engine)
    }

    pub(super) fn study(self, rules: &Rules) -> Study {
        let (a, b) = (&rules.kinds[self.a], &rules.kinds[self.b]);
        let mut metrics = Vec::new();
        for (me, rival) in [(a, b), (b, a)].into_iter().take(self.viewpoints()) {
            let [share, margin] = ["duel", "margin"].map(|family| format!("{family}.{}.{}", me.name, rival.name));
            let share =
                Metric::new(share, MetricKind::Share, "The first kind's share of wins, of the duels that were fought");
            metrics.push(Metric { steer_by: Some(margin.clone()), ..share.of(&me.name) });
            let about = "The first kind's share of its HP left minus the second's, over the duels that were fought";
            let scale = u64::from(a.stats.hp) * u64::from(b.stats.hp);
            metrics.push(Metric::new(margin, MetricKind::Margin, about).of(&me.name).scaled(scale));
        }
        let all = lineup::all_placements(rules.board);
        Study {
            name: format!("duel.{}.{}", a.name, b.name),
            // Proving a stalemate takes a patrol there and back, so a wider board gets a smaller sample.
            battles: all.unwrap_or((1 << 22) / u64::from(rules.board.width).max(64)),
            exact: all.is_some(),
            batch: (BATCH / slowdown(rules, [a, b].into_iter())).max(64),
            slow: false,
            metrics,
            counters: counter::ALL,
        }
    }

    pub(super) fn tally(
        self,
        rules: &Rules,
        options: &ExperimentOptions,
        seed: u64,
        battles: Range<u64>,
        tally: &mut Tally,
    ) {
        let [full_a, full_b] = [self.a, self.b].map(|kind| i64::from(rules.kinds[kind].stats.hp));
        let job = Job { battles, credit: options.purpose == Purpose::Matchups, ..Job::default() };
        let (board, metrics) = (rules.board, 2 * self.viewpoints());
        let finish = |ending: &Ending<'_>| {
            let counters = &mut tally.counters[..counter::ALL];
            if ending.last_blow == 0 {
                counters[counter::STALEMATES] += 1;
                counters[counter::NEVER_FOUGHT] += 1;
                return tally.record(ending.battle, &[Sample::NONE; 4][..metrics]);
            }
            let end = end_counter(ending);
            counters[end] += 1;
            counters[counter::FRAMES] += ending.last_blow;
            for side in 0..2 {
                let hp = u64::from(ending.hp[side]);
                counters[counter::HP_LEFT + side] += hp;
                counters[counter::HP_LEFT_IN_WINS + side] += if end == counter::WINS + side { hp } else { 0 };
                counters[counter::DEALT + side] += u64::from(ending.dealt[side]);
            }
            let margin = i64::from(ending.hp[0]) * full_b - i64::from(ending.hp[1]) * full_a;
            let samples = [(end == counter::WINS).into(), margin, (end == counter::WINS + 1).into(), -margin];
            tally.record(ending.battle, &samples.map(Sample::once)[..metrics]);
        };
        self.runner(rules, options.engine).play(&job, |battle| lineup::duel(board, seed, battle), finish);
    }

    /// A kind against itself has its metrics once.
    fn viewpoints(self) -> usize {
        if self.a == self.b { 1 } else { 2 }
    }
}

/// The counter of the way that a duel ended. One that met the frame limit counts as a stalemate.
pub(super) fn end_counter(ending: &Ending<'_>) -> usize {
    match (ending.hp[0] > 0, ending.hp[1] > 0) {
        (true, false) => counter::WINS,
        (false, true) => counter::WINS + 1,
        (false, false) => counter::DRAWS,
        (true, true) => counter::STALEMATES,
    }
}

//! What a kind is worth in a royale: each kind in turn replaces the first unit of the same royales.

use std::ops::Range;

use sandtable_core::experiment::{Metric, MetricId, MetricKind, Study};
use sandtable_core::tally::{Sample, Tally};

use super::sampled::SampledBattles;
use crate::engine::Placement;
use crate::engine::runner::Job;

/// The study places at most this many units in all, however many royales are sampled.
const UNITS_MAX: u64 = 16 * 120_000;

/// The study's metric for each kind of the royale.
pub(super) struct Worth(pub Vec<MetricId>);

impl Worth {
    pub(super) fn new(sampled: &SampledBattles) -> (Self, Study) {
        let (kinds, fast) = (sampled.roster.len() as u64, sampled.runner.is_fast());
        let mut study = Study {
            name: "worth".into(),
            battles: (UNITS_MAX / sampled.size.max(16) as u64 / kinds).max(2).min(sampled.battles),
            chunk_battles: (sampled.chunk_battles(fast) / kinds).max(1),
            pilot_battles: (sampled.pilot_battles / kinds).max(1),
            slow: true,
            ..Study::default()
        };
        let about = "How many units one unit of the kind destroys in a royale: the average of its kills, and of its \
                     damage divided by the kinds' mean HP";
        let kill = total_hp(sampled);
        let metric =
            |kind| Metric::new("worth", MetricKind::Amount, about).of(kind).scaled(2 * kill).in_events_of(kill);
        (Self(sampled.rules().names().map(|kind| study.add_metric(metric(kind))).collect()), study)
    }

    pub(super) fn record(&self, sampled: &SampledBattles, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let (kinds, total_hp) = (sampled.roster.len() as u64, total_hp(sampled));
        // A trial is one royale with one kind as its first unit.
        let trials = 0..(battles.end - battles.start) * kinds;
        let mut worths = vec![0; trials.end as usize];
        let lineup = |trial: u64| {
            let mut stand_in = Some((trial % kinds) as usize);
            let units = sampled.royale(seed, battles.start + trial / kinds);
            units.map(move |unit| Placement { kind: stand_in.take().unwrap_or(unit.kind), ..unit })
        };
        sampled.runner.play(&Job { battles: trials, attribution: true, ..Job::default() }, lineup, |ending| {
            worths[ending.battle as usize] = u64::from(ending.dealt[0]) * kinds + u64::from(ending.kills[0]) * total_hp;
        });
        let mut samples = tally.samples();
        for (battle, worths) in battles.zip(worths.chunks(kinds as usize)) {
            self.0.iter().zip(worths).for_each(|(&metric, &worth)| samples[metric] = Sample::once(worth as i64));
            tally.record(battle, &mut samples);
        }
    }
}

/// The HP of one unit of each kind together.
pub(super) fn total_hp(sampled: &SampledBattles) -> u64 {
    sampled.rules().kinds.iter().map(|kind| u64::from(kind.stats.hp)).sum()
}

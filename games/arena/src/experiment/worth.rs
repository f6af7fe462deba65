//! What a kind is worth in a royale: each kind in turn replaces the first unit of the same royales.

use std::ops::Range;

use sandtable_core::experiment::{ExperimentOptions, Metric, MetricId, MetricKind, Study};
use sandtable_core::tally::{Sample, Tally};

use super::sampled::SampledBattles;
use crate::engine::Placement;
use crate::engine::runner::Job;

/// The study places at most this many units in all, however many royales are sampled.
const UNITS_MAX: u64 = 16 * 120_000;

/// The first sample of a search that plays only one kind. Tactics differ enough to show in so few royales.
const TRAINING_PILOT_BATTLES: u64 = 1000;

/// The study's metric for each kind of the royale, and the kinds that it plays: all of them, or one that is in training.
pub(super) struct Worth(pub Vec<MetricId>, Range<usize>);

impl Worth {
    pub(super) fn new(sampled: &SampledBattles, options: &ExperimentOptions) -> (Self, Study) {
        let (kinds, fast) = (sampled.roster.len() as u64, sampled.runner.is_fast());
        let trainee = sampled.rules().names().position(|kind| options.trainee.as_deref() == Some(kind));
        let played = trainee.map_or(0..sampled.roster.len(), |kind| kind..kind + 1);
        let mut study = Study {
            name: "worth".into(),
            battles: (UNITS_MAX / sampled.size.max(16) as u64 / kinds).max(2).min(sampled.battles),
            chunk_battles: (sampled.chunk_battles(fast) / played.len() as u64).max(1),
            pilot_battles: (sampled.pilot_battles() / kinds).max(1),
            slow: true,
            ..Study::default()
        };
        if trainee.is_some() {
            study.pilot_battles = study.pilot_battles.min(study.battles).min(TRAINING_PILOT_BATTLES);
            study.chunk_battles = study.chunk_battles.min(TRAINING_PILOT_BATTLES);
        }
        let about = "How many units one unit of the kind destroys in a royale: the average of its kills, and of its \
                     damage divided by the kinds' mean HP";
        let kill = total_hp(sampled);
        let metric =
            |kind| Metric::new("worth", MetricKind::Amount, about).of(kind).scaled(2 * kill).in_events_of(kill);
        (Self(sampled.rules().names().map(|kind| study.add_metric(metric(kind))).collect(), played), study)
    }

    pub(super) fn record(&self, sampled: &SampledBattles, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let (kinds, total_hp) = (sampled.roster.len() as u64, total_hp(sampled));
        let (first, played) = (self.1.start, self.1.len() as u64);
        // A trial is one royale with one kind as its first unit.
        let trials = 0..(battles.end - battles.start) * played;
        let mut worths = vec![0; trials.end as usize];
        let lineup = |trial: u64| {
            let mut stand_in = Some(first + (trial % played) as usize);
            let units = sampled.royale(seed, battles.start + trial / played);
            units.map(move |unit| Placement { kind: stand_in.take().unwrap_or(unit.kind), ..unit })
        };
        sampled.runner.play(&Job { battles: trials, attribution: true, ..Job::default() }, lineup, |ending| {
            worths[ending.battle as usize] = u64::from(ending.dealt[0]) * kinds + u64::from(ending.kills[0]) * total_hp;
        });
        let mut samples = tally.samples();
        for (battle, worths) in battles.zip(worths.chunks(played as usize)) {
            self.0[first..]
                .iter()
                .zip(worths)
                .for_each(|(&metric, &worth)| samples[metric] = Sample::once(worth as i64));
            tally.record(battle, &mut samples);
        }
    }
}

/// The HP of one unit of each kind together.
pub(super) fn total_hp(sampled: &SampledBattles) -> u64 {
    sampled.rules().kinds.iter().map(|kind| u64::from(kind.stats.hp)).sum()
}

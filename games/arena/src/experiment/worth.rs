//! What a kind is worth in a crowd: each kind in turn replaces the first unit of the same royales.

use std::ops::Range;

use sandtable_core::experiment::{Metric, MetricKind, Study};
use sandtable_core::tally::{Sample, Tally};

use super::sampled::SampledBattles;
use crate::engine::Placement;
use crate::engine::runner::Job;

/// The units that the study places in all, however many battles the royale has.
const UNITS_MAX: u64 = 16 * 120_000;

pub(super) fn study(melee: &SampledBattles) -> Study {
    let kinds = melee.roster.len() as u64;
    let about = "The units that it destroys in another's place in a royale: the mean of its kills and its damage over the mean HP";
    let metric =
        |kind| Metric::new(format!("worth.{kind}"), MetricKind::Amount, about).of(kind).scaled(2 * total_hp(melee));
    Study {
        name: "worth".into(),
        battles: (UNITS_MAX / melee.size.max(16) as u64 / kinds).max(2).min(melee.battles),
        exact: false,
        batch: (melee.batch(melee.runner.is_fast()) / kinds).max(1),
        slow: true,
        metrics: melee.rules().names().map(metric).collect(),
        counters: 0,
    }
}

pub(super) fn tally(melee: &SampledBattles, seed: u64, battles: Range<u64>, tally: &mut Tally) {
    let (kinds, total_hp) = (melee.roster.len() as u64, total_hp(melee));
    // A trial is one battle with one kind in the first place.
    let trials = 0..(battles.end - battles.start) * kinds;
    let mut samples = vec![Sample::NONE; trials.end as usize];
    let lineup = |trial: u64| {
        let mut stand_in = Some((trial % kinds) as usize);
        let units = melee.royale(seed, battles.start + trial / kinds);
        units.map(move |unit| Placement { kind: stand_in.take().unwrap_or(unit.kind), ..unit })
    };
    melee.runner.play(&Job { battles: trials, credit: true, ..Job::default() }, lineup, |ending| {
        let worth = u64::from(ending.dealt[0]) * kinds + u64::from(ending.kills[0]) * total_hp;
        samples[ending.battle as usize] = Sample::once(worth as i64);
    });
    battles.zip(samples.chunks(kinds as usize)).for_each(|(battle, samples)| tally.record(battle, samples));
}

/// The HP of one unit of each kind.
pub(super) fn total_hp(melee: &SampledBattles) -> u64 {
    melee.rules().kinds.iter().map(|kind| u64::from(kind.stats.hp)).sum()
}

//! The search for the smallest change.
//!
//! A small space is tried from the smallest change upwards, so the answer is the smallest there is. In a large one,
//! each round changes one field at a time, and then tries the combinations that a [`Model`] of those changes proposes.
//! That needs no slope, which suits games, since their curves are staircases.
//!
//! All settings meet the same battles, few at first. Only one that might be the answer plays more.
//!
//! With an aim, the same search seeks the best value of that metric, and the size of the change only breaks ties.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use sandtable_core::experiment::{MetricKind, Study};
use sandtable_core::random::Stream;
use sandtable_core::{Diagnostic, Sort};

use super::model::Model;
use super::objectives::{Objectives, violation};
use super::space::Space;
use crate::axis::indices;
use crate::band::Band;
use crate::expect::Check;
use crate::goal::{Fights, MetricGoal};
use crate::measure::{Focus, Plan, Sampling, pilot_size};
use crate::runner::Lab;
use crate::statistics::Reading;

/// How many settings are played at once. It is fixed, since the number of cores must not change the answer.
const WAVE: usize = 16;
/// How far into each band a proposal aims, from its ends (0) to its middle (1). The ends need the smaller change, and
/// the middle forgives a poor model.
const DEPTHS: [f64; 3] = [0.1, 0.4, 0.9];
const CORRECTIONS: usize = 5;
/// The intervals by which the search is sure of a setting are 99% ones.
pub(super) const SEARCH_ALPHA: f64 = 0.01;
/// The last level of sample size. A setting whose interval is still wide against its band gets one more.
const TOP_LEVEL: u32 = 2;
/// The interval of a share counts as wide above this, even against a band that has only one end.
const WIDE_SHARE: f64 = 0.05;
/// With an aim, so many of the best settings get more battles, up to so many times.
const LEADERS: usize = 4;
const PLAY_OFFS: usize = 6;
const FEWEST_CLOSER_LOOKS: usize = 100;

type Indices = Vec<usize>;
type RulesAt<'a> = &'a dyn Fn(&[usize]) -> Result<Fights, Diagnostic>;

/// Each level has four times the battles of the one before.
pub(super) fn battles_at(study: &Study, level: u32) -> u64 {
    pilot_size(study).saturating_mul(4u64.pow(level))
}

#[derive(Clone)]
pub(super) struct Trial {
    pub indices: Indices,
    pub level: u32,
    pub readings: Vec<Reading>,
    /// The watched metrics at the first look, which all settings had on the same battles.
    pub first_means: Vec<Option<f64>>,
    /// The best estimate of them, corrected for the bias of those battles.
    pub means: Vec<Option<f64>>,
    pub score: Score,
    /// The largest [`violation`] of a goal.
    pub violation: f64,
    /// It meets the goals, as far as the search can tell.
    pub is_sure: bool,
    /// More battles could settle it.
    is_open: bool,
    /// If its means stay as they are, the battles that it may still get will show that it meets the goals.
    is_within_reach: bool,
}

/// Less is better, in the order of the fields.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Score {
    pub passive: bool,
    pub miss: f64,
    /// What the search makes small: the size of the change, or else how poorly it serves the aim.
    pub cost: f64,
    /// The size of the change.
    pub change: f64,
}

impl Score {
    fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

pub(super) struct Search<'a> {
    lab: &'a Lab<'a>,
    space: &'a Space,
    objectives: &'a Objectives,
    rules_at: RulesAt<'a>,
    sampling: Sampling,
    most_trials: usize,
    /// The work that is left for re-testing settings, in units of one first sample.
    closer_looks: usize,
    /// How much the battles of the first look overstate each watched metric. All settings meet those battles, so a
    /// closer look at one, of this level, corrects the others too.
    bias: Vec<f64>,
    bias_level: u32,
    pub trials: BTreeMap<Indices, Trial>,
    /// The settings that make no game.
    invalid: BTreeSet<Indices>,
    /// What a simulator said of the first of them.
    pub refusal: Option<Diagnostic>,
    /// The setting that seemed sure, and that fresh battles did not confirm.
    unconfirmed: Option<Indices>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        lab: &'a Lab,
        space: &'a Space,
        objectives: &'a Objectives,
        rules_at: RulesAt<'a>,
        sampling: Sampling,
        most_trials: usize,
    ) -> Self {
        let (bias, bias_level, trials, invalid) = Default::default();
        Self {
            lab,
            space,
            objectives,
            rules_at,
            sampling: sampling.fixed(),
            most_trials,
            closer_looks: (most_trials / 2).max(FEWEST_CLOSER_LOOKS),
            bias,
            bias_level,
            trials,
            invalid,
            unconfirmed: None,
            refusal: None,
        }
    }

    pub(super) fn run(&mut self) -> Result<(), Diagnostic> {
        match self.size().filter(|&size| size <= self.most_trials) {
            Some(size) => self.try_in_order(size)?,
            None => self.climb()?,
        }
        // The work may all have gone on settings at the very end of a band, while others lie well inside.
        if self.cost_to_beat().is_infinite() && self.trials.values().any(|it| it.is_open && it.is_within_reach) {
            self.closer_looks = FEWEST_CLOSER_LOOKS;
            self.look_closer(self.closer_looks)?;
        }
        if self.objectives.aim.is_some() { self.play_off() } else { Ok(()) }
    }

    /// Sets an answer aside. If that leaves none, the search goes on from where it stopped.
    pub(super) fn go_on_without(&mut self, indices: &Indices) -> Result<(), Diagnostic> {
        self.unconfirmed = Some(indices.clone());
        if let Some(trial) = self.trials.get_mut(indices) {
            trial.is_sure = false;
        }
        if self.cost_to_beat().is_finite() {
            return Ok(());
        }
        self.closer_looks = self.closer_looks.max(FEWEST_CLOSER_LOOKS);
        self.run()
    }

    /// Gives more battles to the settings that serve the aim best, since the best of many small samples is often
    /// only the luckiest.
    fn play_off(&mut self) -> Result<(), Diagnostic> {
        for _ in 0..PLAY_OFFS {
            let leaders = Vec::from_iter(self.finalists().into_iter().take(LEADERS));
            let Some(level) = leaders.iter().map(|trial| trial.level).min().filter(|&level| level < TOP_LEVEL) else {
                break;
            };
            let roughest = leaders.iter().filter(|trial| trial.level == level).map(|trial| trial.indices.clone());
            self.measure(&Vec::from_iter(roughest), level + 1)?;
        }
        Ok(())
    }

    /// How many settings there are, if that can be counted.
    pub(super) fn size(&self) -> Option<usize> {
        self.space.lengths().into_iter().try_fold(1, usize::checked_mul)
    }

    pub(super) fn tried(&self) -> usize {
        self.trials.len() + self.invalid.len()
    }

    /// The settings that surely meet the goals, the smallest change first; then the others, the nearest first.
    pub(super) fn finalists(&self) -> Vec<&Trial> {
        let mut trials: Vec<&Trial> = self.trials.values().collect();
        trials.order_by(|a, b| b.is_sure.cmp(&a.is_sure).then(a.score.order(&b.score)));
        trials
    }

    /// No change of this size, or larger, can be the answer.
    fn change_to_beat(&self) -> f64 {
        if self.objectives.aim.is_some() { f64::INFINITY } else { self.cost_to_beat() }
    }

    /// The least cost of a setting that surely meets the goals.
    fn cost_to_beat(&self) -> f64 {
        self.trials.values().filter(|trial| trial.is_sure).map(|trial| trial.score.cost).fold(f64::INFINITY, f64::min)
    }

    fn goes_on(&self) -> bool {
        self.tried() < self.most_trials && !self.lab.progress().is_stopped()
    }

    fn try_in_order(&mut self, size: usize) -> Result<(), Diagnostic> {
        let mut settings: Vec<Indices> = (0..size).map(|number| indices(number, &self.space.lengths())).collect();
        settings.order_by(|a, b| self.space.cost(a).total_cmp(&self.space.cost(b)));
        self.most_trials = size;
        for wave in settings.chunks(WAVE / 2) {
            if !self.goes_on() || self.space.cost(&wave[0]) >= self.change_to_beat() {
                break;
            }
            self.try_new(wave.to_vec())?;
            self.look_closer(self.closer_looks / 2)?;
        }
        self.look_closer(self.closer_looks)
    }

    fn climb(&mut self) -> Result<(), Diagnostic> {
        let mut stream = Stream::new(self.sampling.seed, "tuning");
        let mut centre = self.space.start();
        let mut centres = BTreeSet::new();
        let mut idle_rounds = 0;
        self.try_new(vec![centre.clone()])?;
        self.look_closer(self.closer_looks / 4)?;
        while self.goes_on() && self.space.cost(&self.space.start()) < self.change_to_beat() {
            let before = self.finalists().first().map(|trial| trial.indices.clone());
            let neighbours: Vec<Vec<Indices>> = (0..centre.len()).map(|axis| self.neighbours(&centre, axis)).collect();
            self.try_new(neighbours.concat())?;
            self.combine(&centre, &neighbours)?;
            self.look_closer(self.closer_looks / 4)?;

            let is_met = self.cost_to_beat().is_finite();
            idle_rounds = if before.as_ref() == self.finalists().first().map(|trial| &trial.indices) {
                idle_rounds + 1
            } else {
                0
            };
            if idle_rounds >= if is_met { 2 } else { 4 } {
                break;
            }
            if idle_rounds > 0 && !is_met {
                // The goals may lie beyond a plateau, where no axis alone leads.
                let mut anywhere = || self.space.lengths().into_iter().map(|length| stream.index(length)).collect();
                self.try_new((0..2 * WAVE).map(|_| anywhere()).collect())?;
            }
            centres.insert(centre.clone());
            centre = self
                .finalists()
                .into_iter()
                .find(|trial| !centres.contains(&trial.indices))
                .map_or(centre, |trial| trial.indices.clone());
        }
        self.look_closer(self.closer_looks / 2)
    }

    /// The settings that differ from `centre` in one axis, and could be part of a better answer.
    fn neighbours(&self, centre: &[usize], axis: usize) -> Vec<Indices> {
        let (limit, own) = (self.change_to_beat(), &self.space.axes[axis]);
        let moved = |place| [&centre[..axis], &[place], &centre[axis + 1..]].concat();
        own.around(centre[axis]).into_iter().filter(|&place| own.cost(place) < limit).map(moved).collect()
    }

    /// Tries the combinations of `neighbours` that a model proposes, and corrects the model by what each really does.
    fn combine(&mut self, centre: &Indices, neighbours: &[Vec<Indices>]) -> Result<(), Diagnostic> {
        let Some(origin) = self.trials.get(centre) else { return Ok(()) };
        let neighbours = neighbours
            .iter()
            .map(|neighbours| neighbours.iter().filter_map(|indices| self.trials.get(indices)).collect());
        let model = Model::new(self.space, origin, neighbours.collect());
        let mut anchors = DEPTHS.map(|depth| (depth, centre.clone())).to_vec();
        for _ in 0..CORRECTIONS {
            let propose = |(depth, anchor): (f64, Indices)| {
                let anchor = self.trials.get(&anchor)?;
                let proposal = model.propose(anchor, &self.objectives.targets(anchor, self.trials.values(), depth))?;
                (proposal != anchor.indices).then_some((depth, proposal))
            };
            anchors = anchors.into_iter().filter_map(propose).collect();
            self.try_new(anchors.iter().map(|(_, indices)| indices.clone()).collect())?;
        }
        Ok(())
    }

    /// Gives more battles to undecided settings that would be the answer, for about this much work.
    fn look_closer(&mut self, work: usize) -> Result<(), Diagnostic> {
        let floor = self.closer_looks - work;
        while self.closer_looks > floor && !self.lab.progress().is_stopped() {
            let limit = self.cost_to_beat();
            // The costliest look is kept from a setting that it would hardly settle, until the search is over.
            let is_worth_it = |trial: &Trial| trial.is_within_reach || trial.level < TOP_LEVEL || floor == 0;
            let candidates = self.trials.values().filter(|it| it.is_open && it.score.cost < limit && is_worth_it(it));
            // First any answer is wanted, and then a smaller one.
            let rank = |trial: &Trial| {
                if limit.is_finite() {
                    (!trial.is_within_reach, trial.score.cost)
                } else {
                    (false, trial.violation + trial.score.cost / 100.0)
                }
            };
            let Some(trial) = candidates.min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal)) else {
                break;
            };
            let (indices, level) = (trial.indices.clone(), trial.level + 1);
            self.closer_looks = self.closer_looks.saturating_sub(4usize.pow(level));
            self.measure(&[indices], level)?;
        }
        Ok(())
    }

    fn try_new(&mut self, mut settings: Vec<Indices>) -> Result<(), Diagnostic> {
        let mut seen = BTreeSet::new();
        settings.retain(|indices| {
            !self.trials.contains_key(indices) && !self.invalid.contains(indices) && seen.insert(indices.clone())
        });
        settings.truncate(self.most_trials.saturating_sub(self.tried()));
        for wave in settings.chunks(4 * WAVE) {
            self.lab.progress().forecast(self.tried() + wave.len(), self.most_trials);
            self.measure(wave, 0)?;
        }
        Ok(())
    }

    fn measure(&mut self, settings: &[Indices], level: u32) -> Result<(), Diagnostic> {
        let (mut valid, mut rule_sets) = (Vec::new(), Vec::new());
        for indices in settings {
            if let Ok(rules) = (self.rules_at)(indices) {
                valid.push(indices);
                rule_sets.push(rules);
            } else {
                self.invalid.insert(indices.clone());
            }
        }
        let (focus, size) = (Focus::default(), |study: &Study| battles_at(study, level));
        let plan = Plan { size: Some(&size), ..Plan::new(&focus, self.sampling) };
        let measured = Fights::measure_all(self.lab, &rule_sets, self.objectives.watched(), &plan)?;
        if self.lab.progress().is_stopped() {
            return Ok(());
        }
        for ((indices, readings), rules) in valid.into_iter().zip(measured).zip(&rule_sets) {
            if let Err(refusal) = rules.accepted() {
                self.trials.remove(indices);
                self.invalid.insert(indices.clone());
                self.refusal.get_or_insert(refusal);
                continue;
            }
            let means = self.objectives.means(&readings);
            let first_means = self.trials.get(indices).map_or_else(|| means.clone(), |trial| trial.first_means.clone());
            if level >= self.bias_level.max(1) {
                let bias = |(first, mean): (&Option<f64>, &Option<f64>)| {
                    first.zip(*mean).map_or(0.0, |(first, mean)| first - mean)
                };
                (self.bias, self.bias_level) = (first_means.iter().zip(&means).map(bias).collect(), level);
            }
            self.trials.insert(indices.clone(), self.judge(indices.clone(), level, readings, first_means));
        }
        if level > 0 {
            for (indices, Trial { level, readings, first_means, .. }) in std::mem::take(&mut self.trials) {
                self.trials.insert(indices.clone(), self.judge(indices, level, readings, first_means));
            }
        }
        Ok(())
    }

    fn judge(&self, indices: Indices, level: u32, readings: Vec<Reading>, first_means: Vec<Option<f64>>) -> Trial {
        let bias = |metric: usize| self.bias.get(metric).copied().filter(|_| level == 0).unwrap_or(0.0);
        let fair = |(metric, mean): (usize, Option<f64>)| Some(mean? - bias(metric));
        let means: Vec<Option<f64>> = self.objectives.means(&readings).into_iter().enumerate().map(fair).collect();
        let change = self.space.cost(&indices);
        let score = Score {
            passive: self.objectives.is_passive(&means),
            miss: self.objectives.miss(&means),
            cost: self.objectives.aim.as_ref().map_or(change, |aim| aim.cost(self.objectives.aim_mean(&means))),
            change,
        };

        let (mut worst, mut is_coarse, mut is_sampled) = (0.0, false, false);
        for (goal, Check { goal: MetricGoal { band, metric, .. }, estimate }) in
            self.objectives.checks(&readings, SEARCH_ALPHA).into_iter().enumerate()
        {
            let shifted = Band { low: band.low + bias(goal), high: band.high + bias(goal) };
            let width = estimate.map_or(0.0, |estimate| estimate.high - estimate.low);
            worst = violation(shifted, estimate).max(worst);
            is_coarse |= width > band.high / 2.0 - band.low / 2.0;
            is_coarse |= metric.kind == MetricKind::Share && width > WIDE_SHARE;
            is_sampled |= width > 0.0;
        }
        let is_eligible = !score.passive && self.unconfirmed.as_ref() != Some(&indices);
        let is_sure = worst == 0.0 && is_eligible && (level > 0 || !is_sampled);
        // The rougher the estimate, the further out of its band a setting may be and still deserve more battles. At
        // 2.0 the whole interval is outside, and at 1.0 the mean is on the band's end.
        let tolerated = match (level == 0, is_coarse) {
            (true, true) => 2.0,
            (true, false) | (false, true) => 1.3,
            (false, false) => 1.0,
        };
        let is_promising = worst < tolerated;
        let levels_left = (TOP_LEVEL + u32::from(is_coarse)).saturating_sub(level);
        let is_open = !is_sure && is_promising && is_eligible && levels_left > 0;
        // Each level halves the interval.
        let is_within_reach = worst <= 1.0 - 1.0 / f64::from(1 << levels_left);
        Trial {
            indices,
            level,
            readings,
            first_means,
            means,
            score,
            violation: worst,
            is_sure,
            is_open,
            is_within_reach,
        }
    }
}

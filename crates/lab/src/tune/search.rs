//! The search for the smallest change.
//!
//! A small space is tried from the smallest change upwards, so the answer is the smallest there is. In a large one,
//! each round turns every axis alone, and then tries the combinations that a [`Model`] of those turns proposes.
//! That needs no slope, which suits games: their curves are staircases.
//!
//! All settings meet the same battles, few at first. Only one that might be the answer plays more.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};

use sandtable_core::Diagnostic;
use sandtable_core::experiment::Study;
use sandtable_core::random::Stream;

use super::aims::{Aims, doubt};
use super::model::Model;
use super::space::Space;
use crate::axis::places;
use crate::band::Band;
use crate::expect::Check;
use crate::goal::{Fights, Goal};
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
/// The last level of sample size, but for a band that is still narrow against its interval.
const TOP_LEVEL: u32 = 2;

type Places = Vec<usize>;
type RulesAt<'a> = &'a dyn Fn(&[usize]) -> Result<Fights, Diagnostic>;

/// Each level has four times the battles of the one before.
pub(super) fn battles_at(study: &Study, level: u32) -> u64 {
    pilot_size(study).saturating_mul(4u64.pow(level))
}

pub(super) struct Trial {
    pub places: Places,
    pub level: u32,
    pub readings: Vec<Reading>,
    /// The watched metrics at the first look, which all settings had on the same battles.
    pub first_means: Vec<Option<f64>>,
    /// The best guess at them.
    pub means: Vec<Option<f64>>,
    pub score: Score,
    /// The largest [`doubt`] of a goal.
    pub doubt: f64,
    /// It meets the goals, as far as the search can tell.
    pub is_sure: bool,
    /// More battles could settle it.
    is_open: bool,
}

/// Less is better, in the order of the fields.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Score {
    pub passive: bool,
    pub miss: f64,
    pub cost: f64,
}

impl Score {
    fn order(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }
}

pub(super) struct Search<'a> {
    lab: &'a Lab<'a>,
    space: &'a Space,
    aims: &'a Aims,
    rules_at: RulesAt<'a>,
    sampling: Sampling,
    most_trials: usize,
    /// The work left for closer looks, counted in first looks.
    closer_looks: usize,
    /// How much the battles of the first look overstate each watched metric. All settings meet those battles, so a
    /// closer look at one, of this level, corrects the others too.
    luck: Vec<f64>,
    luck_level: u32,
    pub trials: BTreeMap<Places, Trial>,
    /// The settings that make no game.
    invalid: BTreeSet<Places>,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        lab: &'a Lab,
        space: &'a Space,
        aims: &'a Aims,
        rules_at: RulesAt<'a>,
        sampling: Sampling,
        most_trials: usize,
    ) -> Self {
        let (luck, luck_level, trials, invalid) = Default::default();
        Self {
            lab,
            space,
            aims,
            rules_at,
            sampling: sampling.fixed(),
            most_trials,
            closer_looks: (most_trials / 2).max(100),
            luck,
            luck_level,
            trials,
            invalid,
        }
    }

    pub(super) fn run(&mut self) -> Result<(), Diagnostic> {
        match self.size().filter(|&size| size <= self.most_trials) {
            Some(size) => self.try_in_order(size),
            None => self.climb(),
        }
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
        trials.sort_by(|a, b| b.is_sure.cmp(&a.is_sure).then(a.score.order(&b.score)));
        trials
    }

    /// The size of the smallest change that surely meets the goals.
    fn cost_to_beat(&self) -> f64 {
        self.trials.values().filter(|trial| trial.is_sure).map(|trial| trial.score.cost).fold(f64::INFINITY, f64::min)
    }

    fn goes_on(&self) -> bool {
        self.tried() < self.most_trials && !self.lab.progress().is_stopped()
    }

    fn try_in_order(&mut self, size: usize) -> Result<(), Diagnostic> {
        let mut parameters: Vec<Places> = (0..size).map(|number| places(number, &self.space.lengths())).collect();
        parameters.sort_by(|a, b| self.space.cost(a).total_cmp(&self.space.cost(b)));
        self.most_trials = size;
        for wave in parameters.chunks(WAVE / 2) {
            if !self.goes_on() || self.space.cost(&wave[0]) >= self.cost_to_beat() {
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
        while self.goes_on() && self.space.cost(&self.space.start()) < self.cost_to_beat() {
            let before = self.finalists().first().map(|trial| trial.places.clone());
            let turns: Vec<Vec<Places>> = (0..centre.len()).map(|axis| self.turns(&centre, axis)).collect();
            self.try_new(turns.concat())?;
            self.combine(&centre, &turns)?;
            self.look_closer(self.closer_looks / 4)?;

            let is_met = self.cost_to_beat().is_finite();
            idle_rounds = if before.as_ref() == self.finalists().first().map(|trial| &trial.places) {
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
                .find(|trial| !centres.contains(&trial.places))
                .map_or(centre, |trial| trial.places.clone());
        }
        self.look_closer(self.closer_looks / 2)
    }

    /// The settings that differ from `centre` in one axis, and could be part of a better answer.
    fn turns(&self, centre: &[usize], axis: usize) -> Vec<Places> {
        let (limit, own) = (self.cost_to_beat(), &self.space.axes[axis]);
        let turned = |place| [&centre[..axis], &[place], &centre[axis + 1..]].concat();
        own.around(centre[axis]).into_iter().filter(|&place| own.cost(place) < limit).map(turned).collect()
    }

    /// Tries the combinations of `turns` that a model proposes, and corrects the model by what each really does.
    fn combine(&mut self, centre: &Places, turns: &[Vec<Places>]) -> Result<(), Diagnostic> {
        let Some(origin) = self.trials.get(centre) else { return Ok(()) };
        let turns = turns.iter().map(|turns| turns.iter().filter_map(|places| self.trials.get(places)).collect());
        let model = Model::new(self.space, origin, turns.collect());
        let mut anchors = DEPTHS.map(|depth| (depth, centre.clone())).to_vec();
        for _ in 0..CORRECTIONS {
            let propose = |(depth, anchor): (f64, Places)| {
                let anchor = self.trials.get(&anchor)?;
                let proposal = model.propose(anchor, &self.aims.targets(anchor, self.trials.values(), depth))?;
                (proposal != anchor.places).then_some((depth, proposal))
            };
            anchors = anchors.into_iter().filter_map(propose).collect();
            self.try_new(anchors.iter().map(|(_, places)| places.clone()).collect())?;
        }
        Ok(())
    }

    /// Gives more battles to undecided settings that would be the answer, for about this much work.
    fn look_closer(&mut self, work: usize) -> Result<(), Diagnostic> {
        let floor = self.closer_looks - work;
        while self.closer_looks > floor && !self.lab.progress().is_stopped() {
            let limit = self.cost_to_beat();
            let candidates = self.trials.values().filter(|trial| trial.is_open && trial.score.cost < limit);
            // First any answer is wanted, and then a smaller one.
            let rank = |trial: &Trial| {
                if limit.is_finite() {
                    (trial.doubt > 1.0, trial.score.cost)
                } else {
                    (false, trial.doubt + trial.score.cost / 100.0)
                }
            };
            let Some(trial) = candidates.min_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(Ordering::Equal)) else {
                break;
            };
            let (places, level) = (trial.places.clone(), trial.level + 1);
            self.closer_looks = self.closer_looks.saturating_sub(4usize.pow(level));
            self.measure(&[places], level)?;
        }
        Ok(())
    }

    fn try_new(&mut self, mut parameters: Vec<Places>) -> Result<(), Diagnostic> {
        let mut seen = BTreeSet::new();
        parameters.retain(|places| {
            !self.trials.contains_key(places) && !self.invalid.contains(places) && seen.insert(places.clone())
        });
        parameters.truncate(self.most_trials.saturating_sub(self.tried()));
        for wave in parameters.chunks(4 * WAVE) {
            self.lab.progress().forecast(self.tried() + wave.len(), self.most_trials);
            self.measure(wave, 0)?;
        }
        Ok(())
    }

    fn measure(&mut self, parameters: &[Places], level: u32) -> Result<(), Diagnostic> {
        let (mut valid, mut rule_sets) = (Vec::new(), Vec::new());
        for places in parameters {
            if let Ok(rules) = (self.rules_at)(places) {
                valid.push(places);
                rule_sets.push(rules);
            } else {
                self.invalid.insert(places.clone());
            }
        }
        let (focus, size) = (Focus::default(), |study: &Study| battles_at(study, level));
        let plan = Plan { size: Some(&size), ..Plan::new(&focus, self.sampling) };
        let measured = Fights::measure_all(self.lab, &rule_sets, self.aims.watched(), &plan)?;
        if self.lab.progress().is_stopped() {
            return Ok(());
        }
        for (places, readings) in valid.into_iter().zip(measured) {
            let means = self.aims.means(&readings);
            let first_means = self.trials.get(places).map_or_else(|| means.clone(), |trial| trial.first_means.clone());
            if level >= self.luck_level.max(1) {
                let luck = |(first, mean): (&Option<f64>, &Option<f64>)| {
                    first.zip(*mean).map_or(0.0, |(first, mean)| first - mean)
                };
                (self.luck, self.luck_level) = (first_means.iter().zip(&means).map(luck).collect(), level);
            }
            self.trials.insert(places.clone(), self.judge(places.clone(), level, readings, first_means));
        }
        if level > 0 {
            for (places, Trial { level, readings, first_means, .. }) in std::mem::take(&mut self.trials) {
                self.trials.insert(places.clone(), self.judge(places, level, readings, first_means));
            }
        }
        Ok(())
    }

    fn judge(&self, places: Places, level: u32, readings: Vec<Reading>, first_means: Vec<Option<f64>>) -> Trial {
        let luck = |metric: usize| self.luck.get(metric).copied().filter(|_| level == 0).unwrap_or(0.0);
        let fair = |(metric, mean): (usize, Option<f64>)| Some(mean? - luck(metric));
        let means: Vec<Option<f64>> = self.aims.means(&readings).into_iter().enumerate().map(fair).collect();
        let score = Score {
            passive: self.aims.is_passive(&means),
            miss: self.aims.miss(&means),
            cost: self.space.cost(&places),
        };

        let (mut worst, mut is_coarse, mut is_sampled) = (0.0, false, false);
        for (goal, Check { goal: Goal { band, .. }, estimate }) in
            self.aims.checks(&readings, SEARCH_ALPHA).into_iter().enumerate()
        {
            let shifted = Band { low: band.low + luck(goal), high: band.high + luck(goal) };
            let width = estimate.map_or(0.0, |estimate| estimate.high - estimate.low);
            worst = doubt(shifted, estimate).max(worst);
            is_coarse |= width > band.high / 2.0 - band.low / 2.0;
            is_sampled |= width > 0.0;
        }
        let is_sure = worst == 0.0 && !score.passive && (level > 0 || !is_sampled);
        // With a coarse interval, a mean beyond the band says little.
        let is_promising = worst
            < if level == 0 && is_coarse {
                2.0
            } else if level == 0 || is_coarse {
                1.3
            } else {
                1.0
            };
        let is_open = !is_sure && is_promising && !score.passive && level < TOP_LEVEL + u32::from(is_coarse);
        Trial { places, level, readings, first_means, means, score, doubt: worst, is_sure, is_open }
    }
}

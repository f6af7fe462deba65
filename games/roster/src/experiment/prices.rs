//! Fair prices: those at which every kind adds the same mean margin to random mixed armies.
//!
//! The search is Newton's method on the logarithms of the prices, with each step measured by a [`PriceRound`] of
//! battles. The last round gives both the last step and its interval.

use sandtable_core::Sort;
use sandtable_core::document;
use sandtable_core::experiment::{Estimate, Results};

use super::price_round::{Measure, Phase, PriceRound, Reading, Trial};
use super::shop::QUARTERS;
use super::studies::{Experiment, PAIR_BATTLES, PriceStudy, Round};

/// The battles of a round, for each kind.
const SEARCH_BATTLES: f64 = 100.0;
const REFINE_BATTLES: f64 = 250.0;
const MEASURE_BATTLES: f64 = 1600.0;
/// Rosters with fewer kinds still get the battles of this many.
const FEWEST_KINDS: usize = 8;
/// Where a battle takes more actions than this, fewer are played, in proportion. The cut pauses at a quarter of the
/// battles, and goes on once a battle takes 16 times this.
const USUAL_ACTIONS: f64 = 1200.0;
const MAX_BATTLES: f64 = 1e8;

const MAX_SEARCH_ROUNDS: usize = 10;
const REFINE_ROUNDS: usize = 2;
const MAX_MEASURE_ROUNDS: usize = 3;
/// The most that one round of the search multiplies or divides a price by.
const MAX_FACTOR: f64 = 4.0;
/// The first phase ends once no price moves by more than this factor.
const SETTLED_FACTOR: f64 = 1.45;
/// The longest step in the logarithm of a price after the first phase.
const MAX_STEP: f64 = 0.5;
/// A step that is shorter than this needs no further round.
const SETTLED_STEP: f64 = 0.12;

/// What the search has found for one kind.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Fair {
    Price(Estimate),
    /// It adds too little at every price down to this one.
    Worthless(f64),
    /// The run was interrupted, or its battles say too little of the kind.
    Unknown,
}

impl Fair {
    pub(super) fn price(self) -> Option<Estimate> {
        if let Self::Price(price) = self { Some(price) } else { None }
    }
}

/// The rounds so far.
pub(super) struct Progress<'a> {
    experiment: &'a Experiment,
    precision: Option<f64>,
    rounds: Vec<(PriceRound, Vec<Reading>)>,
    /// The mean actions of a battle in the last round.
    actions: f64,
}

impl<'a> Progress<'a> {
    pub(super) fn of(experiment: &'a Experiment, results: &Results) -> Self {
        let mut progress = Self { experiment, precision: results.precision, rounds: Vec::new(), actions: 0.0 };
        for played in &results.rounds {
            let Ok(Round::Prices(round)) = document::typed(&played.plan) else { continue };
            let tally = &played.studies[0].tally;
            if tally.battles == round.battles {
                let (_, PriceStudy { round, counters, .. }) = experiment.price_study(round);
                progress.actions = tally[counters.actions] as f64 / tally.battles as f64;
                let readings = round.readings(&tally[counters.sums]);
                progress.rounds.push((round, readings));
            }
        }
        progress
    }

    pub(super) fn battles(&self) -> u64 {
        self.rounds.iter().map(|(round, _)| round.battles).sum()
    }

    /// Whether the search got past its first phase. It stops there if more units add nothing to an army.
    pub(super) fn found_units_useful(&self) -> bool {
        self.count(Phase::Search) < self.rounds.len()
    }

    fn count(&self, phase: Phase) -> usize {
        self.rounds.iter().filter(|(round, _)| round.phase == phase).count()
    }

    fn can_anybody_harm(&self) -> bool {
        let (kinds, rules) = (&self.experiment.shop.kinds, &self.experiment.scenario.rules);
        kinds.iter().any(|&kind| kinds.iter().any(|&target| rules.can_harm(kind, target)))
    }

    /// On a field, a kind with no weapon only stands behind its army, where a crowd of them makes battles very long.
    fn is_bystander(&self, item: usize) -> bool {
        let (kind, rules) = (self.experiment.shop.kinds[item], &self.experiment.scenario.rules);
        rules.has_field() && (0..2).all(|army| rules.side(army).arms[kind].is_empty())
    }

    pub(super) fn next_round(&self) -> Option<PriceRound> {
        let Some((last, readings)) = self.rounds.last() else {
            let items = 0..self.experiment.shop.kinds.len();
            let trials =
                Vec::from_iter(items.map(|item| Trial { item, price: self.experiment.shop.prices[item], slope: 0.0 }));
            return (trials.len() > 1 && self.can_anybody_harm()).then(|| self.plan(Phase::Search, trials, Vec::new()));
        };
        if last.phase == Phase::Search {
            return self.after_search(last, readings);
        }
        let (slopes, steps) = self.newton_step(last, readings);
        let trial = |((trial, slope), step): ((&Trial, &Measure), &Measure)| Trial {
            price: trial.price * libm::exp(step.mean.clamp(-MAX_STEP, MAX_STEP)),
            slope: slope.mean,
            ..*trial
        };
        let trials = self.rescaled(last.trials.iter().zip(&slopes).zip(&steps).map(trial).collect());
        let phase = if self.count(Phase::Refine) < REFINE_ROUNDS { Phase::Refine } else { Phase::Measure };
        let mut next = self.plan(phase, trials, last.worthless.clone());
        if last.phase == Phase::Measure {
            let is_far = steps.iter().any(|step| step.mean.abs() > SETTLED_STEP + 3.0 * step.variance.sqrt());
            let widest = steps.iter().map(|step| 2.0 * Z_95 * step.variance.sqrt()).fold(0.0, f64::max);
            let excess = self.precision.map_or(0.0, |precision| widest / precision);
            if self.count(Phase::Measure) >= MAX_MEASURE_ROUNDS || !(is_far || excess > 1.0) {
                return None;
            }
            next.battles = (last.battles as f64 * (1.3 * excess * excess).max(1.0)).min(MAX_BATTLES) as u64;
        }
        Some(next)
    }

    fn plan(&self, phase: Phase, trials: Vec<Trial>, worthless: Vec<(usize, f64)>) -> PriceRound {
        let asked = self.experiment.battles.map(|battles| battles as f64 / (2 * PAIR_BATTLES) as f64);
        let affordable = USUAL_ACTIONS / self.actions.max(1.0);
        let effort = asked.unwrap_or(affordable.clamp(0.25, 1.0).min(4.0 * affordable));
        let per_kind = match phase {
            Phase::Search => SEARCH_BATTLES * effort.clamp(0.5, 4.0),
            Phase::Refine => REFINE_BATTLES * effort.max(0.25),
            Phase::Measure => MEASURE_BATTLES * effort.max(0.05),
        };
        let battles = (per_kind * trials.len().max(FEWEST_KINDS) as f64).min(MAX_BATTLES) as u64;
        PriceRound { number: self.rounds.len() as u32, phase, battles, trials, worthless }
    }

    /// Scales prices to the geometric mean that those kinds have now.
    fn rescaled(&self, mut trials: Vec<Trial>) -> Vec<Trial> {
        let present = &self.experiment.shop.prices;
        let factor = libm::exp(mean(trials.iter().map(|trial| libm::log(present[trial.item] / trial.price))));
        trials.iter_mut().for_each(|trial| trial.price *= factor);
        trials
    }

    /// A kind that adds twice as much as the others is given twice its price, and so on.
    fn after_search(&self, last: &PriceRound, readings: &[Reading]) -> Option<PriceRound> {
        let (shop, nothing) = (&self.experiment.shop, readings[readings.len() - 1].gain);
        let adds = Vec::from_iter(readings[..last.trials.len()].iter().map(|reading| reading.gain.mean - nothing.mean));
        let usual = mean(adds.iter().copied());
        if usual <= 3.0 * nothing.variance.sqrt() {
            return None;
        }
        let mut prices = Vec::from_iter(last.trials.iter().map(|trial| trial.price));
        prices.order_by(f64::total_cmp);
        let (median_price, lowest_price) = (prices[prices.len() / 2], shop.budget / shop.room.max(QUARTERS) as f64);
        let (mut trials, mut worthless, mut is_settled) = (Vec::new(), last.worthless.clone(), true);
        for (trial, adds) in last.trials.iter().zip(adds) {
            let factor = adds / usual;
            // Ever cheaper units make ever longer battles, so one that is still of little use in a crowd is given up.
            let is_a_crowd = trial.price * 6.0 < median_price && trial.price * 6.0 < shop.prices[trial.item];
            let is_lowest = trial.price <= lowest_price
                || (self.is_bystander(trial.item)
                    && trial.price * 2.0 < median_price
                    && trial.price <= shop.prices[trial.item]);
            if (is_a_crowd && factor < 0.3) || (is_lowest && factor < 0.7) {
                worthless.push((trial.item, trial.price));
            } else {
                trials.push(Trial { price: trial.price * factor.clamp(1.0 / MAX_FACTOR, MAX_FACTOR), ..*trial });
            }
            is_settled &= (1.0 / SETTLED_FACTOR..SETTLED_FACTOR).contains(&factor);
        }
        let phase =
            if is_settled || self.count(Phase::Search) >= MAX_SEARCH_ROUNDS { Phase::Refine } else { Phase::Search };
        Some(self.plan(phase, self.rescaled(trials), worthless))
    }

    /// Each kind's slope, from all the rounds that varied the quarters. An uncertain one is pulled toward the mean.
    fn slopes(&self, trials: usize) -> Vec<Measure> {
        let refining = || self.rounds.iter().filter(|(round, _)| round.phase == Phase::Refine);
        let pooled = |trial: usize| weighted_mean(refining().filter_map(|(_, readings)| readings[trial].slope));
        let own = Vec::from_iter((0..trials).map(pooled));
        let usual = mean(own.iter().flatten().map(|slope| slope.mean)).max(1e-3);
        let prior = Measure { mean: usual, variance: usual * usual / 4.0 };
        let shrunk = |own: Option<Measure>| weighted_mean(own.into_iter().chain([prior])).unwrap_or(prior);
        own.into_iter().map(shrunk).map(|slope| Measure { mean: slope.mean.max(usual / 5.0), ..slope }).collect()
    }

    /// The slopes, and the change in the logarithm of each price that would level the gains. The changes add up to 0.
    fn newton_step(&self, round: &PriceRound, readings: &[Reading]) -> (Vec<Measure>, Vec<Measure>) {
        let (slopes, kinds) = (self.slopes(round.trials.len()), round.trials.len() as f64);
        let all_weights: f64 = slopes.iter().map(|slope| 1.0 / slope.mean).sum();
        let weights = Vec::from_iter(slopes.iter().map(|slope| 1.0 / slope.mean / all_weights));
        // The gains add up to 0, which has already taken a part of each one's variance away.
        let variances =
            Vec::from_iter(readings.iter().map(|reading| reading.gain.variance * kinds / (kinds - 1.0).max(1.0)));
        let level: f64 = weights.iter().zip(readings).map(|(weight, reading)| weight * reading.gain.mean).sum();
        let level_variance: f64 =
            weights.iter().zip(&variances).map(|(weight, variance)| weight * weight * variance).sum();
        let step = |trial: usize| Measure {
            mean: (readings[trial].gain.mean - level) / slopes[trial].mean,
            variance: (variances[trial] * (1.0 - 2.0 * weights[trial]) + level_variance).max(0.0)
                / (slopes[trial].mean * slopes[trial].mean),
        };
        let steps = (0..round.trials.len()).map(step).collect();
        (slopes, steps)
    }

    /// One for each item of the experiment's shop.
    pub(super) fn fair_prices(&self) -> Vec<Fair> {
        let shop = &self.experiment.shop;
        let mut prices = match shop.prices[..] {
            [cost] => vec![Fair::Price(Estimate { mean: cost, low: cost, high: cost })],
            _ => vec![Fair::Unknown; shop.prices.len()],
        };
        let Some((last, readings)) = self.rounds.last() else { return prices };
        last.worthless.iter().for_each(|&(item, lowest)| prices[item] = Fair::Worthless(lowest));
        if last.phase != Phase::Measure {
            return prices;
        }
        let (slopes, steps) = self.newton_step(last, readings);
        for ((trial, slope), step) in last.trials.iter().zip(slopes).zip(steps) {
            // A step is also as uncertain as its slope, and the gain is not quite a straight line along it.
            let slope_error = slope.variance / (slope.mean * slope.mean) + CURVATURE * CURVATURE;
            let half_width = Z_95 * (step.variance + step.mean * step.mean * slope_error).sqrt();
            if half_width < 1.0 && step.mean.abs() < 1.0 {
                let [low, mean, high] =
                    [-half_width, 0.0, half_width].map(|offset| trial.price * libm::exp(step.mean + offset));
                prices[trial.item] = Fair::Price(Estimate { mean, low, high });
            }
        }
        prices
    }
}

/// The half-width of a 95% interval, in standard errors.
const Z_95: f64 = 1.96;
/// The error that comes from treating the gain as a straight line, as a share of the step's length. The calibration
/// test checks that the intervals cover the true price with this value.
const CURVATURE: f64 = 0.15;

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    if count > 0.0 { sum / count } else { 0.0 }
}

/// Each is weighted by the inverse of its variance.
fn weighted_mean(measures: impl Iterator<Item = Measure>) -> Option<Measure> {
    let (sum, weight) =
        measures.fold((0.0, 0.0), |(sum, weight), it| (sum + it.mean / it.variance, weight + 1.0 / it.variance));
    (weight > 0.0).then(|| Measure { mean: sum / weight, variance: 1.0 / weight })
}

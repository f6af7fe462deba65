//! Playing the battles of a study, and measuring how they end.

use std::ops::Range;

use sandtable_core::experiment::{CellBattles, NotableBattle, Typical};
use sandtable_core::random::{Stream, battle_seed, mix};
use sandtable_core::tally::{Sample, Samples, Tally};

use super::shop::{Purchase, QUARTERS};
use super::studies::{ArmyStudy, Experiment, PairStudy, SHARE_PARTS, StudyKind};
use crate::engine::{Battle, End, Lineup, Outcome};

/// How many battles are searched for a typical one and one with another outcome.
const HIGHLIGHT_BATTLES: usize = 15;

/// One battle of a study, before it is played.
pub(super) struct Fight {
    pub armies: [Lineup; 2],
    pub seed: u64,
    /// The army that the study's first side plays as.
    first: usize,
    /// What mixed armies spent their budgets on.
    purchases: Option<[[Purchase; QUARTERS]; 2]>,
}

fn in_parts(share: f64) -> i64 {
    libm::round(share * SHARE_PARTS as f64) as i64
}

impl Experiment {
    pub(super) fn fight(&self, kind: &StudyKind, seed: u64, battle: u64) -> Fight {
        // Each round of the price search meets battles of its own.
        let seed = if let StudyKind::Prices(study) = kind {
            mix(seed).wrapping_add(u64::from(study.round.number) + 1)
        } else {
            seed
        };
        let seed = battle_seed(seed, battle);
        let mut stream = Stream::new(seed, "armies");
        let shop = match kind {
            StudyKind::Armies(study) => {
                return Fight { armies: study.lineups.clone(), seed, first: 0, purchases: None };
            }
            StudyKind::Pair(PairStudy { items, scale, .. }) => {
                let counts = self.shop.pair_counts(*items, *scale).map(|count| stream.round(count));
                let first = (battle % 2) as usize;
                let armies = [first, 1 - first].map(|side| vec![(self.shop.kinds[items[side]], counts[side])]);
                return Fight { armies, seed, first, purchases: None };
            }
            StudyKind::Worth(_) => &self.shop,
            StudyKind::Prices(study) => &study.shop,
        };
        let purchases = shop.mixed_armies(&mut stream);
        Fight { armies: purchases.each_ref().map(|army| shop.lineup(army)), seed, first: 0, purchases: Some(purchases) }
    }

    fn play_fight(&self, fight: &Fight) -> (Battle, Outcome) {
        let mut battle = Battle::new(&self.scenario.rules, fight.armies.each_ref(), fight.seed, self.search);
        let outcome = battle.play_out();
        (battle, outcome)
    }

    pub(super) fn record(&self, kind: &StudyKind, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let mut samples = tally.samples();
        for number in battles {
            let fight = self.fight(kind, seed, number);
            let purchases = || fight.purchases.as_ref().expect("mixed armies have purchases");
            if let (StudyKind::Worth(_), Some(trainee)) = (kind, self.trainee)
                && purchases().iter().flatten().all(|purchase| purchase.item != trainee)
            {
                tally.record_blank(number);
                continue;
            }
            let (battle, outcome) = self.play_fight(&fight);
            match kind {
                StudyKind::Pair(pair) => self.measure_pair(pair, fight.first, &outcome, &mut samples),
                StudyKind::Armies(study) => {
                    self.measure_armies(study, &outcome, &mut samples);
                    let mut losses = battle.losses();
                    for army in &study.armies {
                        let counters = tally[army.lost_by_entry].iter_mut();
                        counters.zip(&mut losses).for_each(|(counter, lost)| *counter += u64::from(lost));
                    }
                }
                StudyKind::Prices(study) => {
                    study.round.record(purchases(), outcome.margin(0), &mut tally[study.counters.sums]);
                    tally[study.counters.actions] += battle.actions();
                }
                StudyKind::Worth(worths) => {
                    // An army's margin counts once for each quarter of its budget, toward the kind that it bought.
                    for (army, quarters) in purchases().iter().enumerate() {
                        quarters.iter().for_each(|it| samples[worths[it.item]].add(in_parts(outcome.margin(army)), 1));
                    }
                }
            }
            tally.record(number, &mut samples);
        }
    }

    fn measure_pair(&self, pair: &PairStudy, first: usize, outcome: &Outcome, samples: &mut Samples) {
        let won = [first, 1 - first].map(|army| outcome.is_won_by(army));
        pair.metrics.set(samples, won, in_parts(outcome.margin(first)));
        // Two kinds that cannot hurt each other have no share of wins, which is not the same as a share of 0.
        let (rules, [a, b]) = (&self.scenario.rules, pair.items.map(|item| self.shop.kinds[item]));
        if !rules.can_harm(a, b) && !rules.can_harm(b, a) {
            pair.metrics.0.iter().for_each(|side| samples[side.wins] = Sample::NONE);
        }
    }

    fn measure_armies(&self, study: &ArmyStudy, outcome: &Outcome, samples: &mut Samples) {
        const LARGEST_SAMPLE: f64 = (1u64 << 40) as f64;
        for (army, metrics) in study.armies.iter().enumerate() {
            let standing = outcome.armies[army];
            let cost = libm::round(standing.cost_lost * self.cost_parts as f64).min(LARGEST_SAMPLE) as i64;
            metrics.side.set(samples, outcome.is_won_by(army), in_parts(outcome.margin(army)));
            samples[metrics.hp] = Sample::once(in_parts(standing.hp));
            samples[metrics.lost] = Sample::once(standing.lost);
            samples[metrics.cost_lost] = Sample::once(cost);
        }
        samples[study.draws] = Sample::once(outcome.end == Some(End::Draw));
        samples[study.stalemates] = Sample::once(matches!(outcome.end, Some(End::Stalemate | End::Limit)));
        samples[study.seconds] = Sample::once(outcome.milliseconds);
    }

    pub(super) fn notable_battles(&self, cell: &CellBattles) -> Vec<NotableBattle> {
        let sides = match &self.study_kinds[cell.study] {
            StudyKind::Pair(pair) => pair.metrics.0,
            StudyKind::Armies(study) => study.armies.each_ref().map(|army| army.side),
            StudyKind::Worth(_) | StudyKind::Prices(_) => return Vec::new(),
        };
        let wins = sides.map(|side| side.wins);
        Typical { wins: &wins, score: sides[0].margin, compared: HIGHLIGHT_BATTLES }.find(self, cell)
    }
}

//! Gunner against gunner. Each terrain is played four times: from both sides, and with either gunner shooting first.

use std::ops::Range;
use std::sync::Arc;

use sandtable_core::document::kinds::merge;
use sandtable_core::experiment::{Engine, ExperimentOptions, Metric, MetricKind, Payoffs, Purpose, Results, Study};
use sandtable_core::random::battle_seed;
use sandtable_core::report::Report;
use sandtable_core::tally::{Sample, Tally};
use sandtable_core::{Diagnostic, Events, names};
use serde_json::{Value, json};

use crate::{Battle, Scenario};

/// The pairs grow with the square of the kinds.
const KINDS_MAX: usize = 24;
const ARRANGEMENTS: u64 = 4;
const WHOLE_HP: i64 = 1_000_000;

/// What the battles of a study are.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum StudyKind {
    /// All pairs in turn.
    Field,
    /// Two of the setting's kinds.
    Pair([usize; 2]),
    /// The file's own tanks.
    Scenario,
}

pub(crate) struct Experiment {
    pub(crate) scenario: Arc<Scenario>,
    /// The setting's kinds that take part.
    pub(crate) kinds: Vec<usize>,
    pub(crate) bouts: Vec<StudyKind>,
    pairs: Vec<[usize; 2]>,
    studies: Vec<Study>,
}

impl Experiment {
    pub(crate) fn new(scenario: &Arc<Scenario>, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        let unused = [
            ("--units", options.units.is_some()),
            ("--army", !options.armies.is_empty()),
            ("--engine fast", options.engine == Engine::Fast),
        ];
        if let Some((flag, _)) = unused.iter().find(|(_, is_given)| *is_given) {
            return Err(Diagnostic::new(format!("artillery is gunner against gunner, and has no use for {flag}"))
                .advise("leave it out"));
        }
        let find = |name: &String| names::find("kind", name, scenario.kinds.iter().map(|(name, _)| name.as_str()));
        let asked = options.kinds.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let kinds: Vec<usize> =
            (0..scenario.kinds.len()).filter(|kind| asked.is_empty() || asked.contains(kind)).collect();
        if kinds.len() > KINDS_MAX {
            let cause = format!("{} gunners are over the limit of {KINDS_MAX} in one table", kinds.len());
            return Err(Diagnostic::new(cause).advise("choose some with --kinds"));
        }
        let mut pairs: Vec<[usize; 2]> =
            kinds.iter().flat_map(|&a| kinds.iter().filter(move |&&b| a < b).map(move |&b| [a, b])).collect();
        let own = scenario.lists_tanks.then_some(StudyKind::Scenario);
        let bouts: Vec<StudyKind> =
            [StudyKind::Field].into_iter().chain(pairs.iter().copied().map(StudyKind::Pair)).chain(own).collect();
        if pairs.is_empty() {
            pairs.push([kinds[0]; 2]);
        }
        let mut tournament = Self { scenario: scenario.clone(), kinds, bouts, pairs, studies: Vec::new() };
        let battles = options.battles.unwrap_or(if options.purpose == Purpose::Lab { 400 } else { 4_000 });
        tournament.studies = tournament.bouts.iter().map(|&bout| tournament.study(bout, battles)).collect();
        Ok(tournament)
    }

    pub(crate) fn name(&self, kind: usize) -> &str {
        &self.scenario.kinds[kind].0
    }

    fn study(&self, bout: StudyKind, battles: u64) -> Study {
        let (name, metrics): (String, Vec<Metric>) = match bout {
            StudyKind::Field => {
                let of_kind = |&kind: &usize| {
                    let metric = |family, unit, about| {
                        Metric::new(format!("{family}.{}", self.name(kind)), unit, about).of(self.name(kind))
                    };
                    [
                        metric("wins", MetricKind::Share, "A gunner's share of wins against all the others"),
                        metric("hits", MetricKind::Share, "The share of a gunner's shots that hurt the enemy"),
                        Metric {
                            guarded: true,
                            ..metric("damage", MetricKind::Amount, "The HP that a gunner's shot takes from the enemy")
                        },
                    ]
                };
                let overall = [
                    Metric::new(
                        "first_shot",
                        MetricKind::Share,
                        "The share of decided duels won by the tank that shot first",
                    ),
                    Metric::new("draws", MetricKind::Share, "The share of duels that nobody won"),
                    Metric::new("turns", MetricKind::Amount, "The shots in a duel"),
                ];
                ("field".into(), self.kinds.iter().flat_map(of_kind).chain(overall).collect())
            }
            StudyKind::Pair(pair) => {
                let [a, b] = pair.map(|kind| self.name(kind));
                let of_side = |(a, b): (&str, &str)| {
                    let duel = Metric::new(
                        format!("duel.{a}.{b}"),
                        MetricKind::Share,
                        "The first gunner's share of wins against the second",
                    );
                    let margin = Metric::new(
                        format!("margin.{a}.{b}"),
                        MetricKind::Margin,
                        "The first's share of its HP left, minus the second's",
                    );
                    [duel.of(a), margin.of(a).scaled(WHOLE_HP as u64)]
                };
                (format!("duel.{a}.{b}"), [(a, b), (b, a)].into_iter().flat_map(of_side).collect())
            }
            StudyKind::Scenario => {
                let about = "The share of wins of one of the file's tanks, counted from 0";
                let wins = |tank| Metric::new(format!("tank.{tank}"), MetricKind::Share, about);
                ("scenario".into(), (0..self.scenario.tanks.len()).map(wins).collect())
            }
        };
        Study { name, battles, batch: 100, metrics, ..Study::default() }
    }

    /// The setting of a battle, and its seed.
    fn arrange(&self, bout: StudyKind, seed: u64, battle: u64) -> (Arc<Scenario>, u64) {
        let terrain = battle / ARRANGEMENTS;
        let pair = match bout {
            StudyKind::Scenario => return (self.scenario.clone(), battle_seed(seed, battle)),
            StudyKind::Field => self.pairs[(terrain % self.pairs.len() as u64) as usize],
            StudyKind::Pair(pair) => pair,
        };
        let (swap, first) = ((battle % 2) as usize, battle / 2 % 2);
        let mut scenario = Scenario::clone(&self.scenario);
        let place = |tank: usize| self.scenario.tanks[tank].1.filter(|_| self.scenario.tanks.len() == 2);
        scenario.tanks = vec![(pair[swap], place(0)), (pair[1 - swap], place(1))];
        (scenario.lists_tanks, scenario.rules.first) = (true, first as u32);
        (Arc::new(scenario), battle_seed(seed, terrain))
    }

    fn samples(&self, bout: StudyKind, duel: &Battle) -> Vec<Sample> {
        let (tanks, winner) = (duel.tanks(), duel.winner());
        match bout {
            StudyKind::Field => {
                let of_kind = |&kind: &usize| {
                    let mut samples = [Sample::NONE; 3];
                    for (index, tank) in tanks.iter().enumerate().filter(|(_, tank)| tank.kind == kind) {
                        let counts = [
                            (u32::from(winner == Some(index)), 1),
                            (tank.hits, tank.shots),
                            (tank.damage_dealt, tank.shots),
                        ];
                        for (sample, (value, weight)) in samples.iter_mut().zip(counts) {
                            sample.value += i64::from(value);
                            sample.weight += i64::from(weight);
                        }
                    }
                    samples
                };
                let first_shot = winner.map_or(Sample::NONE, |tank| Sample::once(tank == duel.rules().first as usize));
                self.kinds
                    .iter()
                    .flat_map(of_kind)
                    .chain([first_shot, Sample::once(winner.is_none()), Sample::once(duel.turn())])
                    .collect()
            }
            StudyKind::Pair([a, _]) => {
                let left = |tank: usize| i64::from(tanks[tank].hp) * WHOLE_HP / i64::from(duel.gunner(tank).hp);
                let of_side =
                    |tank: usize| [Sample::once(winner == Some(tank)), Sample::once(left(tank) - left(1 - tank))];
                let side = usize::from(tanks[0].kind != a);
                [side, 1 - side].into_iter().flat_map(of_side).collect()
            }
            StudyKind::Scenario => (0..tanks.len()).map(|tank| Sample::once(winner == Some(tank))).collect(),
        }
    }
}

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        for battle in battles {
            let (scenario, seed) = self.arrange(self.bouts[study], seed, battle);
            let mut duel = Battle::new(scenario, seed);
            while !duel.is_over() {
                duel.step(duel.gunner_order(), &mut Events::default());
            }
            tally.record(battle, &self.samples(self.bouts[study], &duel));
        }
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let (scenario, seed) = self.arrange(self.bouts[study], seed, battle);
        let mut file = json!({"game": "artillery", "seed": seed});
        merge(&mut file, &scenario.to_document());
        file
    }

    fn report(&self, results: &Results) -> Report {
        crate::report::report(self, results)
    }

    fn payoffs(&self, results: &Results) -> Option<Payoffs> {
        let wins = |a, b| Some(results.get(&format!("duel.{}.{}", self.name(a), self.name(b)))?.mean);
        let gain = |a, b| if a == b { Some(0.0) } else { Some(wins(a, b)? - wins(b, a)?) };
        let gains =
            self.kinds.iter().map(|&a| self.kinds.iter().map(|&b| gain(a, b)).collect()).collect::<Option<_>>()?;
        (self.kinds.len() > 1)
            .then(|| Payoffs { names: self.kinds.iter().map(|&kind| self.name(kind).into()).collect(), gains })
    }
}

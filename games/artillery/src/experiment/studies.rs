//! Artillery's studies: which duels each plays, and what it measures of them.
//!
//! A pair plays each terrain four times: from both sides, and with either gunner shooting first.

use std::ops::Range;
use std::sync::Arc;

use sandtable_core::experiment::{
    Capabilities, Contest, ExperimentOptions, Metric, MetricId, MetricKind, MetricOrder, PairMetrics, PairStudies,
    Purpose, Study, Support,
};
use sandtable_core::random::battle_seed;
use sandtable_core::tally::{Sample, Samples, Tally};
use sandtable_core::{Diagnostic, Events, names};

use crate::{Battle, Scenario};

const CAPABILITIES: Capabilities = Capabilities {
    armies: Support::Refused,
    units: Support::Refused,
    fast_engine: Support::Refused,
    ..Capabilities::all("artillery")
};
/// The number of pairs grows with the square of the kinds.
const KINDS_MAX: usize = 24;
const BATTLES_PER_TERRAIN: u64 = 4;
/// What a tank's full HP is recorded as.
const WHOLE_HP: i64 = 1_000_000;
const DUELS: Contest = Contest {
    wins_about: "The first gunner's share of wins against the second",
    margin_about: "The share of its HP that the first gunner has left, minus the share that the second has",
    margin_scale: WHOLE_HP as u64,
    steers_by_margin: false,
    order: MetricOrder::BySide,
};

pub(crate) struct Experiment {
    pub(super) scenario: Arc<Scenario>,
    /// The kinds that take part, as indices into the scenario's.
    pub(super) kinds: Vec<usize>,
    pub(super) pairs: PairStudies,
    pub(super) studies: Vec<Study>,
    /// One for each study.
    pub(super) study_kinds: Vec<StudyKind>,
}

pub(super) enum StudyKind {
    Field(Field),
    /// Two of the scenario's kinds.
    Pair([usize; 2], PairMetrics),
    /// The file's own tanks, with each one's share of wins.
    Scenario(Vec<MetricId>),
}

/// The study that plays all pairs in turn.
pub(super) struct Field {
    pairs: Vec<[usize; 2]>,
    pub gunners: Vec<GunnerMetrics>,
    pub first_shot: MetricId,
    pub draws: MetricId,
    pub turns: MetricId,
}

pub(super) struct GunnerMetrics {
    pub kind: usize,
    pub wins: MetricId,
    pub hits: MetricId,
    pub damage: MetricId,
    pub overkill: MetricId,
    pub friendly_damage: MetricId,
}

impl Experiment {
    pub(crate) fn new(scenario: &Arc<Scenario>, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        CAPABILITIES.check(options)?;
        let kinds = choose_kinds(scenario, &options.kinds)?;
        let pairs =
            Vec::from_iter(kinds.iter().flat_map(|&a| kinds.iter().filter(move |&&b| a < b).map(move |&b| [a, b])));
        let battles = options.battles.unwrap_or(if options.purpose == Purpose::Lab { 400 } else { 4_000 });
        let sized = |name: String| Study { name, battles, chunk_battles: 100, pilot_battles: 100, ..Study::default() };

        let mut study = sized("field".into());
        if pairs.len() > 1 {
            // Every gunner has to meet every other equally often.
            study.battles =
                battles.checked_next_multiple_of(BATTLES_PER_TERRAIN * pairs.len() as u64).unwrap_or(battles);
        }
        let mut planned = vec![(StudyKind::Field(Field::new(&mut study, scenario, &kinds, &pairs)), study)];
        let mut pair_studies = PairStudies::default();
        for pair in pairs {
            let [a, b] = pair.map(|kind| scenario.kinds[kind].0.as_str());
            let mut study = sized(format!("duel.{a}.{b}"));
            let metrics = DUELS.add_pair(&mut study, [a, b]);
            pair_studies.insert(pair, planned.len(), metrics);
            planned.push((StudyKind::Pair(pair, metrics), study));
        }
        if scenario.lists_tanks {
            let mut study = sized("scenario".into());
            let about = "The share of wins of one of the file's tanks, which are numbered from 0";
            let wins = |tank| study.add_metric(Metric::new("tank", MetricKind::Share, about).part(tank));
            planned.push((StudyKind::Scenario((0..scenario.tanks.len()).map(wins).collect()), study));
        }
        let (study_kinds, studies) = planned.into_iter().unzip();
        Ok(Self { scenario: scenario.clone(), kinds, pairs: pair_studies, studies, study_kinds })
    }

    pub(super) fn name(&self, kind: usize) -> &str {
        &self.scenario.kinds[kind].0
    }

    /// The scenario of one battle, and its seed.
    pub(super) fn arrange(&self, kind: &StudyKind, seed: u64, battle: u64) -> (Arc<Scenario>, u64) {
        let (pair, terrain) = match kind {
            StudyKind::Scenario(_) => return (self.scenario.clone(), battle_seed(seed, battle)),
            // Duels on one terrain are alike in their hits and their length, so sharing one would make the intervals of
            // those too narrow. Wins are safe, since the change of sides cancels the terrain out.
            StudyKind::Field(field) => (field.pair(battle), battle),
            StudyKind::Pair(pair, _) => (*pair, battle / BATTLES_PER_TERRAIN),
        };
        let (swap, first) = ((battle % 2) as usize, battle / 2 % 2);
        let mut scenario = Scenario::clone(&self.scenario);
        let place = |tank: usize| self.scenario.tanks[tank].1.filter(|_| self.scenario.tanks.len() == 2);
        scenario.tanks = vec![(pair[swap], place(0)), (pair[1 - swap], place(1))];
        (scenario.lists_tanks, scenario.rules.first) = (true, first as u32);
        (Arc::new(scenario), battle_seed(seed, terrain))
    }

    pub(super) fn record(&self, kind: &StudyKind, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        let mut samples = tally.samples();
        for battle in battles {
            let (scenario, seed) = self.arrange(kind, seed, battle);
            let mut duel = Battle::new(scenario, seed);
            while !duel.is_over() {
                if tally.stop.is_raised() {
                    return;
                }
                duel.step(duel.gunner_order(), &mut Events::default());
            }
            kind.measure(&duel, &mut samples);
            tally.record(battle, &mut samples);
        }
    }
}

/// The kinds that are named, or else all.
fn choose_kinds(scenario: &Scenario, named: &[String]) -> Result<Vec<usize>, Diagnostic> {
    let find = |name: &String| names::find("kind", name, scenario.kinds.iter().map(|(name, _)| name.as_str()));
    let named = named.iter().map(find).collect::<Result<Vec<_>, _>>()?;
    let kinds = Vec::from_iter((0..scenario.kinds.len()).filter(|kind| named.is_empty() || named.contains(kind)));
    if kinds.len() > KINDS_MAX {
        let cause = format!("{} gunners are over the limit of {KINDS_MAX} in one table", kinds.len());
        return Err(Diagnostic::new(cause).advise("name the ones to study").see("kinds"));
    }
    Ok(kinds)
}

impl StudyKind {
    fn measure(&self, duel: &Battle, samples: &mut Samples) {
        let (tanks, winner) = (duel.tanks(), duel.winner());
        match self {
            Self::Field(field) => field.measure(duel, samples),
            Self::Pair([a, _], metrics) => {
                let left = |tank: usize| i64::from(tanks[tank].hp) * WHOLE_HP / i64::from(duel.gunner(tank).hp);
                let own = usize::from(tanks[0].kind != *a);
                metrics.set(samples, [own, 1 - own].map(|tank| winner == Some(tank)), left(own) - left(1 - own));
            }
            Self::Scenario(wins) => {
                for (tank, &wins) in wins.iter().enumerate() {
                    samples[wins] = Sample::once(winner == Some(tank));
                }
            }
        }
    }
}

impl Field {
    fn new(study: &mut Study, scenario: &Scenario, kinds: &[usize], pairs: &[[usize; 2]]) -> Self {
        let share = |family, about| Metric::new(family, MetricKind::Share, about);
        let amount = |family, about| Metric::new(family, MetricKind::Amount, about);
        let of_a_shot = |family, about| amount(family, about).in_events_of(scenario.rules.damage);
        let gunner = |&kind: &usize| {
            let mut add = |metric: Metric| study.add_metric(metric.of(&scenario.kinds[kind].0));
            GunnerMetrics {
                kind,
                wins: add(share("wins", "A gunner's share of wins against all the others")),
                hits: add(share("hits", "The share of a gunner's shots that hurt the enemy")),
                damage: add(of_a_shot("damage", "The HP that a gunner's shot takes from the enemy").guarded()),
                overkill: add(amount(
                    "overkill",
                    "The damage of a gunner's shot beyond the HP that the enemy has left",
                )
                .in_events_of(scenario.rules.damage.div_ceil(2))),
                friendly_damage: add(of_a_shot(
                    "friendly_damage",
                    "The HP that a gunner's shot takes from its own tank",
                )),
            }
        };
        Self {
            // A lone gunner plays against itself.
            pairs: if pairs.is_empty() { vec![[kinds[0]; 2]] } else { pairs.to_vec() },
            gunners: kinds.iter().map(gunner).collect(),
            first_shot: study
                .add_metric(share("first_shot", "How often the tank that shoots first wins, not counting draws")),
            draws: study.add_metric(share("draws", "The share of duels that nobody wins")),
            turns: study.add_metric(amount("turns", "The number of shots in a duel")),
        }
    }

    /// The kinds of a battle's two gunners.
    pub(super) fn pair(&self, battle: u64) -> [usize; 2] {
        self.pairs[(battle / BATTLES_PER_TERRAIN % self.pairs.len() as u64) as usize]
    }

    fn measure(&self, duel: &Battle, samples: &mut Samples) {
        let winner = duel.winner();
        for gunner in &self.gunners {
            for (index, tank) in duel.tanks().iter().enumerate().filter(|(_, tank)| tank.kind == gunner.kind) {
                samples[gunner.wins].add(winner == Some(index), 1);
                samples[gunner.hits].add(tank.hits, tank.shots);
                samples[gunner.damage].add(tank.damage_dealt, tank.shots);
                samples[gunner.overkill].add(tank.overkill, tank.shots);
                samples[gunner.friendly_damage].add(tank.self_damage, tank.shots);
            }
        }
        if let Some(tank) = winner {
            samples[self.first_shot] = Sample::once(tank == duel.rules().first as usize);
        }
        samples[self.draws] = Sample::once(winner.is_none());
        samples[self.turns] = Sample::once(duel.turn());
    }
}

//! Many battles of one rule set: exact duels, and sampled battles of a crowd.

mod duel;
mod highlights;
mod hits;
mod lineup;
mod placed;
mod report;
mod sampled;
mod worth;

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use duel::Duel;
pub(crate) use sampled::SampledBattles;
use sandtable_core::Diagnostic;
use sandtable_core::experiment::{Engine, ExperimentOptions, NotableBattle, Payoffs, Purpose, Results, Study};
use sandtable_core::hash::StateHasher;
use sandtable_core::report::Report;
use sandtable_core::tally::Tally;
use serde_json::{Value, json};

use crate::Scenario;
use crate::engine::Placement;
use crate::file::{Stats, Team, UnitEntry};
use crate::rules::{Kind, Rules};

pub(crate) struct Experiment {
    arena: Scenario,
    options: ExperimentOptions,
    /// The kinds that play duels.
    duelists: Vec<usize>,
    melee: SampledBattles,
    studies: Vec<Study>,
    /// One for each study.
    plans: Vec<StudyKind>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum StudyKind {
    /// The royale, or the armies.
    SampledBattles,
    Worth,
    Hits,
    /// The file's own units.
    Placed,
    Duel(Duel),
}

impl Experiment {
    pub(crate) fn new(arena: &Scenario, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        let rules = &arena.rules;
        let named = options.kinds.iter().map(|name| rules.find(name)).collect::<Result<BTreeSet<_>, _>>()?;
        let melee = SampledBattles::new(rules, &Vec::from_iter(named.clone()), options)?;
        let duelists: Vec<usize> = match (named.is_empty(), melee.armies().is_empty()) {
            (true, true) => (0..rules.kinds.len()).collect(),
            (true, false) => melee.roster.clone(),
            (false, _) => named.into_iter().collect(),
        };
        let mut plans = vec![StudyKind::SampledBattles];
        plans.extend(melee.armies().is_empty().then_some(StudyKind::Worth));
        plans.extend((options.purpose == Purpose::Matchups).then_some(StudyKind::Hits));
        plans.extend((options.purpose == Purpose::Lab && !arena.units.is_empty()).then_some(StudyKind::Placed));
        for (first, &a) in duelists.iter().enumerate() {
            plans.extend(duelists[first..].iter().map(|&b| StudyKind::Duel(Duel { a, b })));
        }
        if options.engine == Engine::Fast {
            duelists.iter().try_for_each(|&kind| Duel::check_fast(rules, kind))?;
        }
        let study = |plan: &StudyKind| match plan {
            StudyKind::SampledBattles => melee.study(),
            StudyKind::Worth => worth::study(&melee),
            StudyKind::Hits => hits::study(&melee),
            StudyKind::Placed => placed::study(arena),
            StudyKind::Duel(duel) => duel.study(rules),
        };
        let studies = plans.iter().map(study).collect();
        Ok(Self { arena: arena.clone(), options: options.clone(), duelists, melee, studies, plans })
    }

    fn rules(&self) -> &Arc<Rules> {
        &self.arena.rules
    }

    /// The kinds of a study, in the order in which its lineup numbers them.
    fn kinds_of(&self, study: usize) -> Vec<usize> {
        match self.plans[study] {
            StudyKind::Duel(Duel { a, b }) => vec![a, b],
            StudyKind::Placed => (0..self.rules().kinds.len()).collect(),
            _ => self.melee.roster.clone(),
        }
    }
}

impl sandtable_core::Experiment for Experiment {
    fn studies(&self) -> &[Study] {
        &self.studies
    }

    fn play(&self, study: usize, seed: u64, battles: Range<u64>, tally: &mut Tally) {
        match self.plans[study] {
            StudyKind::SampledBattles => self.melee.tally(seed, battles, tally),
            StudyKind::Worth => worth::tally(&self.melee, seed, battles, tally),
            StudyKind::Hits => hits::tally(&self.melee, seed, battles, tally),
            StudyKind::Placed => placed::tally(&self.arena, battles, tally),
            StudyKind::Duel(duel) => duel.tally(self.rules(), &self.options, seed, battles, tally),
        }
    }

    fn battle(&self, study: usize, seed: u64, battle: u64) -> Value {
        let kinds = self.kinds_of(study);
        let entry = |unit: Placement| {
            let Kind { name, stats, .. } = &self.rules().kinds[kinds[unit.kind]];
            let steps = if stats.triggered { unit.steps } else { 1 };
            let detect = if stats.detects { unit.detect } else { 1 };
            let team = unit.team.map(|army| Team::Number(i64::from(army) + 1));
            UnitEntry { kind: name.clone(), at: unit.at.into(), steps, detect, team }
        };
        let units: Vec<UnitEntry> = match self.plans[study] {
            StudyKind::Duel(_) => lineup::duel(self.rules().board, seed, battle).map(entry).collect(),
            StudyKind::Placed => self.arena.entries(),
            _ => self.melee.lineup(seed, battle).into_iter().map(entry).collect(),
        };
        let Value::Object(rules) = self.rules().document() else { return Value::Null };
        let mut file = json!({"game": "arena", "seed": seed});
        rules.into_iter().for_each(|(key, value)| file[key] = value);
        file["units"] = units.iter().map(UnitEntry::brief).collect();
        file
    }

    fn highlights(&self, study: usize, seed: u64) -> Vec<NotableBattle> {
        match self.plans[study] {
            StudyKind::Duel(duel) => highlights::of_duel(duel, self.rules(), self.options.engine, seed),
            StudyKind::Placed => vec![NotableBattle { label: "The scenario".into(), battle: 0 }],
            _ => highlights::of_melee(&self.melee, seed),
        }
    }

    fn report(&self, results: &Results) -> Report {
        report::report(self, results)
    }

    fn payoffs(&self, results: &Results) -> Option<Payoffs> {
        // An annihilator would be the whole equilibrium, so the contest is among the kinds of the royale.
        let duels = report::Duels::new(self, results);
        let row = |&a: &usize| self.melee.roster.iter().map(|&b| Some(duels.get(a, b)?.gain())).collect();
        let gains = self.melee.roster.iter().map(row).collect::<Option<_>>()?;
        let names = self.melee.rules().names().map(String::from).collect();
        self.melee.armies().is_empty().then_some(Payoffs { names, gains })
    }

    fn cache_key(&self, study: usize) -> Option<u64> {
        let decisive = |kind: usize| {
            let Kind { name, stats, .. } = &self.rules().kinds[kind];
            (name, Stats { cost: 0, ..stats.clone() })
        };
        let kinds = Vec::from_iter(self.kinds_of(study).into_iter().map(decisive));
        let text = serde_json::to_string(&(self.rules().board, kinds)).ok()?;
        (self.plans[study] != StudyKind::Placed).then(|| StateHasher::default().text(&text).finish())
    }

    fn engine(&self) -> &str {
        self.melee.runner.name()
    }
}

/// About how many times longer than usual the battles of these kinds last, to cut work into pieces of even size.
fn slowdown<'a>(rules: &Rules, kinds: impl Iterator<Item = &'a Kind> + Clone) -> u64 {
    const USUAL_FRAMES: u64 = 32;
    let most = |field: fn(&Stats) -> u16| kinds.clone().map(|kind| u64::from(field(&kind.stats))).max().unwrap_or(0);
    let (hp, armor) = (most(|stats| stats.hp), most(|stats| stats.armor));
    let frames_to_kill = |kind: &Kind| {
        let Stats { ap, cooldown, .. } = kind.stats;
        if ap == 0 { 0 } else { hp * (u64::from(cooldown) + 1) / u64::from(ap).saturating_sub(armor).max(1) }
    };
    let patrol = 2 * u64::from(rules.board.width) * most(|stats| stats.move_every);
    (kinds.clone().map(frames_to_kill).max().unwrap_or(0).max(patrol) / USUAL_FRAMES).max(1)
}

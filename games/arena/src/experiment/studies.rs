//! The arena's studies: which of them an experiment has. Each has a file of its own.

use std::collections::BTreeSet;
use std::sync::Arc;

use sandtable_core::Diagnostic;
use sandtable_core::experiment::{ExperimentOptions, Purpose, Study};
use sandtable_core::report::some_of;

use super::duel::Duel;
use super::hits::Hits;
use super::outcomes::Outcomes;
use super::placed::Placed;
use super::sampled::SampledBattles;
use super::worth::Worth;
use crate::Scenario;
use crate::rules::Rules;

pub(crate) struct Experiment {
    pub(super) arena: Scenario,
    pub(super) options: ExperimentOptions,
    /// The kinds that play duels.
    pub(super) duelists: Vec<usize>,
    pub(super) sampled: SampledBattles,
    pub(super) studies: Vec<Study>,
    /// One for each study.
    pub(super) study_kinds: Vec<StudyKind>,
}

pub(super) enum StudyKind {
    /// How the royales end, or the battles of the armies.
    Outcomes(Outcomes),
    Worth(Worth),
    Hits(Hits),
    Placed(Placed),
    Duel(Duel),
}

impl Experiment {
    pub(crate) fn new(arena: &Scenario, options: &ExperimentOptions) -> Result<Self, Diagnostic> {
        let rules = &arena.rules;
        let named = options.kinds.iter().map(|name| rules.find(name)).collect::<Result<BTreeSet<_>, _>>()?;
        let sampled = SampledBattles::new(rules, &Vec::from_iter(named.clone()), options)?;
        let duelists: Vec<usize> = match (named.is_empty(), sampled.is_royale()) {
            (true, true) => (0..rules.kinds.len()).collect(),
            (true, false) => sampled.roster.clone(),
            (false, _) => named.into_iter().collect(),
        };

        let for_report = options.purpose == Purpose::Matchups;
        let mut planned = vec![wrap(Outcomes::new(&sampled, for_report), StudyKind::Outcomes)];
        if sampled.is_royale() {
            planned.push(wrap(Worth::new(&sampled, options), StudyKind::Worth));
        }
        planned.push(wrap(Hits::new(&sampled, options), StudyKind::Hits));
        if !for_report && !arena.units.is_empty() {
            planned.push(wrap(Placed::new(arena), StudyKind::Placed));
        }
        for (first, &a) in duelists.iter().enumerate() {
            planned.extend(duelists[first..].iter().map(|&b| wrap(Duel::new(rules, a, b), StudyKind::Duel)));
        }
        let (study_kinds, studies) = planned.into_iter().unzip();
        Ok(Self { arena: arena.clone(), options: options.clone(), duelists, sampled, studies, study_kinds })
    }

    pub(super) fn rules(&self) -> &Arc<Rules> {
        &self.arena.rules
    }

    /// The kinds that play duels but no royales, and why.
    pub(super) fn left_out(&self) -> Option<String> {
        let absent = self.duelists.iter().filter(|kind| !self.sampled.roster.contains(kind));
        let names = Vec::from_iter(absent.map(|&kind| &self.rules().kinds[kind].name));
        (!names.is_empty()).then(|| format!("{}, which would annihilate the rest", some_of(&names)))
    }

    /// The kinds of a study, in the order in which its lineup numbers them.
    pub(super) fn kinds_of(&self, study: usize) -> Vec<usize> {
        match &self.study_kinds[study] {
            StudyKind::Duel(duel) => vec![duel.a, duel.b],
            StudyKind::Placed(_) => (0..self.rules().kinds.len()).collect(),
            _ => self.sampled.roster.clone(),
        }
    }
}

fn wrap<T>((own, study): (T, Study), kind: fn(T) -> StudyKind) -> (StudyKind, Study) {
    (kind(own), study)
}

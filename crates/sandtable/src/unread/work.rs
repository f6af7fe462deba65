//! Which studies or battle a request plays, and so whose declarations count.

use std::collections::BTreeMap;
use std::sync::Arc;

use sandtable_core::army::{self, Army};
use sandtable_core::experiment::{Engine, ExperimentOptions, Purpose};
use sandtable_core::reads::Reads;
use sandtable_core::scenario::Controller;
use sandtable_core::{Document, Experiment};
use sandtable_lab::RuleSet;

use crate::Battles;

pub(crate) enum Work<'a> {
    Matchups,
    /// A sweep or a comparison of the metrics whose names start so, or else of the usual ones.
    Metrics(&'a [String]),
    Test,
    /// With no goals of its own, a search has the expectations.
    Tune {
        has_goals: bool,
    },
    Counter {
        against: &'a Army,
    },
    /// A scenario's own battle.
    Battle(Controller),
    /// One battle of the study with this index in the match-ups.
    BattleOf(usize),
    /// A benchmark, which plays battles of its own making.
    Bench,
}

#[derive(Default)]
pub(super) struct Declared {
    /// What the studies read that give the result.
    pub asked: Vec<Reads>,
    /// The same, with those that the user left out by choosing metrics. A file's fields are held against these.
    pub offered: Vec<Reads>,
}

impl Work<'_> {
    /// What it reads under any of these rule sets. `None` if one of them cannot be played.
    pub(super) fn declared(&self, documents: &[&Document], battles: &Battles) -> Option<Declared> {
        let purpose = if matches!(self, Self::Matchups | Self::BattleOf(_)) { Purpose::Matchups } else { Purpose::Lab };
        let options = battles.options(documents[0], purpose, Engine::Auto).ok()?;
        let mut declared = Declared::default();
        match *self {
            Self::Matchups | Self::Tune { has_goals: true } => declared.add_studies(documents, &options, None, same)?,
            Self::Metrics(metrics) => declared.add_studies(documents, &options, Some(metrics), same)?,
            Self::Test => declared.add_expected(documents, &options, true)?,
            Self::Tune { has_goals: false } => declared.add_expected(documents, &options, false)?,
            Self::Counter { against } => declared.add_counters(documents, &options, against)?,
            Self::Battle(controller) => {
                for document in documents {
                    declared.add(document.load().ok()?.reads(controller), true);
                }
            }
            Self::BattleOf(study) => {
                for rules in rule_sets(documents, &options)? {
                    let reads =
                        (study < rules.experiment().studies().len()).then(|| of_study(rules.experiment(), study))?;
                    let reason = "a battle is the same however many are played";
                    declared.add(reads.except_arguments(&["battles"], reason).any_kinds(), true);
                }
            }
            Self::Bench => {
                declared.add_studies(documents, &options, None, Reads::any_kinds)?;
                declared.add(documents[0].load().ok()?.reads(Controller::Bots).any_kinds(), true);
            }
        }
        Some(declared)
    }
}

impl Declared {
    fn add(&mut self, reads: Reads, is_asked: bool) {
        if is_asked {
            reads.clone().add_to(&mut self.asked);
        }
        reads.add_to(&mut self.offered);
    }

    /// With no `metrics` at all, even the slow studies are asked for.
    fn add_studies(
        &mut self,
        documents: &[&Document],
        options: &ExperimentOptions,
        metrics: Option<&[String]>,
        adjust: impl Fn(Reads) -> Reads,
    ) -> Option<()> {
        let rule_sets = rule_sets(documents, options)?;
        let needed = metrics.map(|metrics| sandtable_lab::needed_studies(&rule_sets, metrics)).transpose().ok()?;
        for (place, rules) in rule_sets.iter().enumerate() {
            for study in 0..rules.experiment().studies().len() {
                let is_asked = needed.as_ref().is_none_or(|needed| needed[place][study]);
                self.add(adjust(of_study(rules.experiment(), study)), is_asked);
            }
        }
        Some(())
    }

    /// A search also watches other metrics than those of the expectations.
    fn add_expected(&mut self, documents: &[&Document], usual: &ExperimentOptions, is_test: bool) -> Option<()> {
        let mut fights = BTreeMap::<_, Vec<_>>::new();
        for expectation in documents[0].expectations() {
            fights.entry(&expectation.armies).or_default().push(expectation);
        }
        for expectations in fights.values() {
            let metrics = Vec::from_iter(expectations.iter().map(|expectation| expectation.metric.clone()));
            let own = expectations[0].options(documents[0], usual).ok()?;
            let replaced: &[&str] = if own.is_some() { &["army", "kinds", "units"] } else { &[] };
            let adjust = |reads: Reads| reads.except_arguments(replaced, "each expectation has its own armies");
            self.add_studies(documents, own.as_ref().unwrap_or(usual), is_test.then_some(&metrics), adjust)?;
        }
        Some(())
    }

    /// Every candidate plays the study of two armies. One with a unit of each kind on offer stands for them all.
    fn add_counters(&mut self, documents: &[&Document], options: &ExperimentOptions, against: &Army) -> Option<()> {
        let on_offer = Army(options.kinds.iter().map(|kind| (1, kind.clone())).collect());
        let armies = vec![if options.kinds.is_empty() { against.clone() } else { on_offer }, against.clone()];
        for rules in rule_sets(documents, &ExperimentOptions { armies, kinds: Vec::new(), ..options.clone() })? {
            let study = rules.experiment().studies().iter().position(|study| study.name == army::STUDY)?;
            let reads = of_study(rules.experiment(), study).also(&["kinds"]);
            self.add(if options.kinds.is_empty() { reads.any_kinds() } else { reads }, true);
        }
        Some(())
    }
}

fn same(reads: Reads) -> Reads {
    reads
}

fn rule_sets(documents: &[&Document], options: &ExperimentOptions) -> Option<Vec<Arc<RuleSet>>> {
    documents.iter().map(|&document| RuleSet::new(document.clone(), options).ok()).collect()
}

fn of_study(experiment: &dyn Experiment, study: usize) -> Reads {
    let for_samples: &[&str] = if experiment.studies()[study].exact { &["battles", "precision", "seed"] } else { &[] };
    experiment.reads(study).except_arguments(for_samples, "every possible battle is played, and none is sampled")
}

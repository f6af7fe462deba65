//! What should each kind do differently? A search of its habits for the highest worth.
//!
//! Each kind is trained alone, against the others as they are. Three sets of battles keep the answer honest: the search
//! has one, a second decides which of its changes stay, and every figure of worth that is reported is from a third.

mod report;
mod search;

use std::sync::Arc;

use sandtable_core::document::Parameter;
use sandtable_core::experiment::{Estimate, ExperimentOptions, Study, Verdict};
use sandtable_core::habit::Trainee;
use sandtable_core::{Diagnostic, Document, names};
use serde_json::Value;

use self::search::Search;
use crate::answer::Answer;
use crate::axis::Point;
use crate::change::Change;
use crate::job::RuleSet;
use crate::measure::{Focus, Plan, Sampling, named};
use crate::results::{Lesson, Programme, TrainResult};
use crate::runner::Lab;
use crate::statistics::Reading;

/// The family of the metrics that training raises.
pub const WORTH: &str = "worth";

/// The effects on other kinds need every kind played, so they get this part of a confirmation's battles, down to a floor.
const EFFECTS_PART: u64 = 4;
const FEWEST_EFFECT_BATTLES: u64 = 1000;

/// One habit with a new value.
#[derive(Clone)]
struct Edit<'a> {
    parameter: &'a Parameter,
    value: Value,
    advice: String,
    /// How much less the kind is worth with all its other edits but without this one.
    gain: Option<Estimate>,
}

/// What came of training one kind.
struct Outcome<'a> {
    trainee: &'a Trainee,
    /// What the search ended on, whether or not it was confirmed.
    edits: Vec<Edit<'a>>,
    /// What those edits do to its worth, if there are any.
    own: Option<Change>,
    /// The real changes in the worth of other kinds, the largest first. There are none unless its gain is confirmed.
    effects: Vec<Change>,
    tried: usize,
    /// The battles behind the untrained and all-trained worths.
    battles: u64,
}

/// Trains the kinds with these names, or with no names every kind that has a worth.
pub fn train(
    lab: &Lab,
    document: &Document,
    kinds: &[String],
    options: &ExperimentOptions,
    sampling: Sampling,
) -> Result<Answer<TrainResult>, Diagnostic> {
    let all = document.load()?.trainees();
    if all.is_empty() {
        let cause = format!("the game `{}` has no tactics to train", document.game().name());
        return Err(Diagnostic::new(cause).advise("to search its fields, tune it and maximize a metric"));
    } else if !options.armies.is_empty() {
        let diagnostic = Diagnostic::new("training raises a kind's worth, which is measured in random battles");
        return Err(diagnostic.advise("give no army").see("army"));
    }
    let (base, parameters) = (RuleSet::new(document.clone(), options)?, document.parameters()?);
    let trainees = chosen(&all, kinds, &base)?;
    let (worths, unseen) = (Focus::new(&[WORTH.to_owned()], &[&base])?, sampling.unseen(0));

    let mut outcomes = Vec::new();
    for &trainee in &trainees {
        let busy = |trainees: &[&Trainee]| trainees.iter().filter(|it| !it.habits.is_empty()).count();
        lab.progress().forecast(busy(&trainees[..=outcomes.len()]), busy(&trainees));
        let mut search = Search::new(lab, document, &parameters, &trainee.kind, options, sampling)?;
        let (edits, battles) = (search.run()?, search.confirmation_battles());
        let own = if edits.is_empty() { None } else { search.confirm(&edits, unseen)? };
        let mut outcome = Outcome { trainee, edits, own, effects: Vec::new(), tried: search.tried, battles };
        if outcome.is_confirmed() {
            if outcome.edits.len() > 1 {
                // The figures so far decided which edits stay, so they flatter those.
                search.weigh(&mut outcome.edits, unseen.fixed())?;
            }
            let size = |_: &Study| (battles / EFFECTS_PART).max(FEWEST_EFFECT_BATTLES).min(battles);
            let plan = Plan { size: Some(&size), ..Plan::new(&worths, unseen.fixed()) };
            outcome.effects = lab.changes(&base, &[rules_with(&outcome.edits, document, options)?], &plan)?.concat();
            outcome.effects.retain(|it| it.is_real() && it.new.metric.subject.as_ref() != Some(&trainee.kind));
        }
        if lab.progress().is_stopped() {
            break;
        }
        outcomes.push(outcome);
    }

    let battles = outcomes.first().map_or(0, |outcome| outcome.battles);
    let plan = Plan { size: Some(&|_: &Study| battles), ..Plan::new(&worths, unseen) };
    let confirmed = Vec::from_iter(outcomes.iter().filter(|outcome| outcome.is_confirmed()));
    let untrained = lab.measure_one(&base, &plan)?;
    let mut together = Vec::new();
    if confirmed.len() > 1 {
        let edits = Vec::from_iter(confirmed.iter().flat_map(|outcome| outcome.edits.clone()));
        together = lab.measure_one(&rules_with(&edits, document, options)?, &plan)?;
    }
    let programmes = outcomes.iter().map(|outcome| outcome.programme(&untrained, &together)).collect();
    let result = TrainResult { programmes, confirmation_seed: unseen.seed };

    let is_left_out = |it: &&Trainee| kinds.is_empty() && options.kinds.is_empty() && !trainees.contains(it);
    let left_out = Vec::from_iter(all.iter().filter(is_left_out).map(|trainee| trainee.kind.as_str()));
    let metric = base.metric(&worth_of(&trainees[0].kind))?;
    let report = report::report(&result, &outcomes, &untrained, metric, &left_out);
    Ok(Answer::new(lab, result, report, document, sampling))
}

fn worth_of(kind: &str) -> String {
    format!("{WORTH}.{kind}")
}

fn chosen<'a>(all: &'a [Trainee], kinds: &[String], rules: &RuleSet) -> Result<Vec<&'a Trainee>, Diagnostic> {
    let worths = Vec::from_iter(rules.metrics().filter(|metric| metric.family == WORTH));
    let has_worth = |trainee: &&Trainee| worths.iter().any(|metric| metric.subject.as_ref() == Some(&trainee.kind));
    if kinds.is_empty() {
        return Ok(all.iter().filter(has_worth).collect());
    }
    let mut chosen = Vec::new();
    for name in kinds {
        let refuse = |diagnostic: Diagnostic| diagnostic.in_argument("kind", name);
        let trainee = &all[names::find("kind", name, all.iter().map(|it| it.kind.as_str())).map_err(refuse)?];
        if !has_worth(&trainee) {
            let cause = format!("{} takes no part in the battles that measure worth", trainee.kind);
            return Err(refuse(Diagnostic::new(cause).advise("train one of the kinds that are studied")));
        } else if !chosen.contains(&trainee) {
            chosen.push(trainee);
        }
    }
    Ok(chosen)
}

fn point<'a>(edits: &[Edit<'a>]) -> Point<'a> {
    Point(edits.iter().map(|edit| (edit.parameter, edit.value.clone())).collect())
}

fn rules_with(edits: &[Edit], document: &Document, options: &ExperimentOptions) -> Result<Arc<RuleSet>, Diagnostic> {
    point(edits).rules(document, options)
}

fn is_gain(difference: Option<Estimate>) -> bool {
    difference.is_some_and(|difference| Verdict::against(difference, 0.0) == Verdict::Above)
}

impl Outcome<'_> {
    fn is_confirmed(&self) -> bool {
        is_gain(self.own.as_ref().and_then(|change| change.difference))
    }

    /// How many battles the worths in its programme are from.
    fn played(&self, untrained: &[Reading]) -> u64 {
        match self.own.as_ref().filter(|_| self.is_confirmed()) {
            Some(change) => change.new.battles,
            None => named(untrained, &worth_of(&self.trainee.kind)).map_or(0, |reading| reading.battles),
        }
    }

    fn programme(&self, untrained: &[Reading], together: &[Reading]) -> Programme {
        let worth = |readings| named(readings, &worth_of(&self.trainee.kind)).and_then(Reading::estimate);
        let confirmed = self.own.as_ref().filter(|_| self.is_confirmed());
        let edits = if confirmed.is_some() { &self.edits[..] } else { &[] };
        let gain = confirmed.and_then(|change| change.difference);
        let lesson = |edit: &Edit| Lesson {
            field: edit.parameter.name.clone(),
            value: edit.value.clone(),
            advice: edit.advice.clone(),
            gain: if edits.len() == 1 { gain } else { edit.gain },
        };
        Programme {
            kind: self.trainee.kind.clone(),
            set: point(edits).values(),
            lessons: edits.iter().map(lesson).collect(),
            before: confirmed.map_or_else(|| worth(untrained), |change| change.old.estimate()),
            after: confirmed.map_or_else(|| worth(untrained), |change| change.new.estimate()),
            gain,
            together: worth(together),
            effects: self.effects.iter().map(Change::summary).collect(),
            tried: self.tried,
        }
    }
}

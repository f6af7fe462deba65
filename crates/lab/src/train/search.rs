//! The search of one kind's habits.
//!
//! It climbs: each step races every change of one habit against the habits so far, and keeps the winner. If none gains,
//! and the pairs of changes are few, those are raced too. At the top, it drops each change that the others have made
//! useless.

use std::sync::Arc;

use sandtable_core::document::Parameter;
use sandtable_core::experiment::{Estimate, ExperimentOptions, Study};
use sandtable_core::{Diagnostic, Document, Sort, path};

use super::{Edit, is_gain, point, rules_with, worth_of};
use crate::change::Change;
use crate::job::RuleSet;
use crate::measure::{Focus, Plan, Sampling};
use crate::runner::Lab;

/// How many candidates play each round of a race. Each round has [`GROWTH`] times the battles of the one before.
const FIELD_SIZES: [usize; 3] = [usize::MAX, 4, 2];
const GROWTH: u64 = 3;
/// The first round has this part of the study's usual battles.
const FIRST_ROUND_PART: u64 = 16;
/// The intervals by which the search takes or drops a change are 99% ones.
const SEARCH_ALPHA: f64 = 0.01;
const MOST_STEPS: usize = 12;
const MOST_PAIRS: usize = 24;
/// A pair is worth teaching only if its gain shows this early.
const PAIR_ROUNDS: usize = 2;

/// The edits of one candidate, each of another field.
type Edits<'a> = Vec<Edit<'a>>;

pub(super) struct Search<'a> {
    lab: &'a Lab<'a>,
    document: &'a Document,
    parameters: &'a [Parameter],
    kind: &'a str,
    options: ExperimentOptions,
    sampling: Sampling,
    focus: Focus,
    /// The battles of each round of a race.
    rounds: Vec<u64>,
    usual_battles: u64,
    /// How many candidates have played.
    pub tried: usize,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        lab: &'a Lab,
        document: &'a Document,
        parameters: &'a [Parameter],
        kind: &'a str,
        options: &ExperimentOptions,
        sampling: Sampling,
    ) -> Result<Self, Diagnostic> {
        let options = ExperimentOptions { trainee: Some(kind.to_owned()), ..options.clone() };
        let (focus, rules) = (Focus::on([worth_of(kind)]), RuleSet::new(document.clone(), &options)?);
        let side = focus.sides(&rules).next().expect("a trainee has a worth");
        let Study { battles: usual_battles, pilot_battles, .. } = *side.study();
        // A number of battles that the user gave is a limit. The game's own may be too few to tell tactics apart.
        let most = if options.battles.is_some() { usual_battles } else { u64::MAX };
        let first = (usual_battles / FIRST_ROUND_PART).max(pilot_battles).min(most / GROWTH).max(1);
        let size = |round| first.saturating_mul(GROWTH.pow(round as u32)).min(most);
        let mut rounds = Vec::from_iter((0..FIELD_SIZES.len()).map(size));
        rounds.dedup();
        let sampling = sampling.fixed();
        Ok(Self { lab, document, parameters, kind, options, sampling, focus, rounds, usual_battles, tried: 0 })
    }

    /// Enough battles to confirm the smallest gain that the search can find.
    pub(super) fn confirmation_battles(&self) -> u64 {
        self.usual_battles.max(self.last_round())
    }

    /// The battles behind a kind's worth before and after. Those are the figures that get quoted, so they get more,
    /// unless the user has set the number.
    pub(super) fn headline_battles(&self) -> u64 {
        self.confirmation_battles() * if self.options.battles.is_some() { 1 } else { GROWTH }
    }

    /// What the edits do to the kind's own worth, on these battles.
    pub(super) fn confirm(&self, edits: &[Edit], unseen: Sampling) -> Result<Option<Change>, Diagnostic> {
        let battles = self.headline_battles();
        let plan = Plan { size: Some(&|_: &Study| battles), ..Plan::new(&self.focus, unseen) };
        Ok(self.lab.changes(&self.rules(&[])?, &[self.rules(edits)?], &plan)?.concat().pop())
    }

    fn last_round(&self) -> u64 {
        self.rounds[self.rounds.len() - 1]
    }

    pub(super) fn run(&mut self) -> Result<Edits<'a>, Diagnostic> {
        let mut edits = Vec::new();
        for _ in 0..MOST_STEPS {
            match self.step(&edits)? {
                Some(better) => edits = better,
                None => break,
            }
        }
        self.prune(edits)
    }

    fn step(&mut self, edits: &[Edit<'a>]) -> Result<Option<Edits<'a>>, Diagnostic> {
        let changes = self.alternatives(edits)?;
        let singles = changes.iter().map(|change| with(edits, &[change])).collect();
        if let Some(better) = self.race(edits, singles, &FIELD_SIZES)? {
            return Ok(Some(better));
        }
        let mut pairs = Vec::new();
        for (place, first) in changes.iter().enumerate() {
            let others = changes[place..].iter().filter(|second| second.parameter != first.parameter);
            pairs.extend(others.map(|second| with(edits, &[first, second])));
        }
        if pairs.len() <= MOST_PAIRS { self.race(edits, pairs, &FIELD_SIZES[..PAIR_ROUNDS]) } else { Ok(None) }
    }

    /// Each change of one habit. The game is asked anew, since one habit can make another possible or pointless.
    fn alternatives(&self, edits: &[Edit]) -> Result<Edits<'a>, Diagnostic> {
        let trainees = point(edits).apply(self.document)?.load()?.trainees();
        let mut changes = Vec::new();
        for habit in trainees.into_iter().filter(|it| it.kind == self.kind).flat_map(|it| it.habits) {
            let path = path!["kinds", self.kind, habit.field];
            let parameter = self.parameters.iter().find(|it| it.path == path).expect("a habit is a field of its kind");
            let alternatives = habit.alternatives.into_iter();
            changes.extend(alternatives.map(|it| Edit { parameter, value: it.value, advice: it.advice, gain: None }));
        }
        Ok(changes)
    }

    /// The first candidate to lead a round with a clear gain over `edits`. One that leads early need not be the best,
    /// since the next step tries the others again.
    fn race(
        &mut self,
        edits: &[Edit],
        candidates: Vec<Edits<'a>>,
        field_sizes: &[usize],
    ) -> Result<Option<Edits<'a>>, Diagnostic> {
        let present = self.rules(edits)?;
        let playable = |candidate: Edits<'a>| Some((self.rules(&candidate).ok()?, candidate));
        let mut field = Vec::from_iter(candidates.into_iter().filter_map(playable));
        self.tried += field.len();
        for (round, (&battles, &size)) in self.rounds.iter().zip(field_sizes).enumerate() {
            field.truncate(size);
            let rule_sets = Vec::from_iter(field.iter().map(|(rules, _)| Arc::clone(rules)));
            let gains = self.gains(&present, &rule_sets, battles, self.sampling)?;
            // A candidate leaves the race if it has changed no battle, or is behind: clearly so, in the first round.
            let may_gain = |gain: &Estimate| gain.mean > 0.0 || (round == 0 && gain.mean < 0.0 && gain.high > 0.0);
            let standing = gains.into_iter().zip(field).filter_map(|(gain, it)| Some((gain.filter(may_gain)?, it)));
            let mut standing = Vec::from_iter(standing);
            standing.order_by(|a, b| b.0.mean.total_cmp(&a.0.mean));
            match standing.first() {
                _ if self.lab.progress().is_stopped() => break,
                Some((gain, (_, leader))) if is_gain(Some(*gain)) => return Ok(Some(leader.clone())),
                _ => field = standing.into_iter().map(|(_, candidate)| candidate).collect(),
            }
        }
        Ok(None)
    }

    /// Drops the edit that adds least, until each that is left clearly adds to the others. It goes by battles that the
    /// climb never saw. A lone edit is left to the confirmation.
    fn prune(&self, mut edits: Edits<'a>) -> Result<Edits<'a>, Diagnostic> {
        while edits.len() > 1 && !self.lab.progress().is_stopped() {
            self.weigh(&mut edits, self.sampling.unseen(1))?;
            match edits.iter().rposition(|edit| !is_gain(edit.gain)) {
                Some(useless) => drop(edits.remove(useless)),
                None => break,
            }
        }
        Ok(edits)
    }

    /// Measures what each edit adds to the others on these battles, and puts the one that adds most first.
    pub(super) fn weigh(&self, edits: &mut Edits<'_>, sampling: Sampling) -> Result<(), Diagnostic> {
        let without = |place: usize| self.rules(&[&edits[..place], &edits[place + 1..]].concat());
        let lacking = (0..edits.len()).map(without).collect::<Result<Vec<_>, _>>()?;
        let losses = self.gains(&self.rules(edits)?, &lacking, self.last_round(), sampling)?;
        for (edit, loss) in edits.iter_mut().zip(losses) {
            edit.gain = loss.map(|loss| Estimate { mean: -loss.mean, low: -loss.high, high: -loss.low });
        }
        edits.order_by(|a, b| mean_gain(b).total_cmp(&mean_gain(a)));
        Ok(())
    }

    fn rules(&self, edits: &[Edit]) -> Result<Arc<RuleSet>, Diagnostic> {
        rules_with(edits, self.document, &self.options)
    }

    /// How much more the kind is worth under each of `others` than under `present`, on the same battles.
    fn gains(
        &self,
        present: &Arc<RuleSet>,
        others: &[Arc<RuleSet>],
        battles: u64,
        sampling: Sampling,
    ) -> Result<Vec<Option<Estimate>>, Diagnostic> {
        let plan = Plan { size: Some(&|_: &Study| battles), ..Plan::new(&self.focus, sampling) };
        let changes = self.lab.changes_at(present, others, &plan, SEARCH_ALPHA)?;
        Ok(changes.iter().map(|changes| changes.first()?.difference).collect())
    }
}

fn mean_gain(edit: &Edit) -> f64 {
    edit.gain.map_or(0.0, |gain| gain.mean)
}

/// The edits, with `changes` in place of any of the same fields.
fn with<'a>(edits: &[Edit<'a>], changes: &[&Edit<'a>]) -> Edits<'a> {
    let kept = edits.iter().filter(|edit| changes.iter().all(|change| change.parameter != edit.parameter));
    kept.chain(changes.iter().copied()).cloned().collect()
}

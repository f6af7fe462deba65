//! What is wrong with formulas for some kinds, gathered so that each cause is said once, with all the kinds concerned.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_core::Diagnostic;
use sandtable_core::names::clipped;

use super::{FormulaId, Model};
use crate::formula::{Place, Problem, ProblemKind, Sources, quoted};
use crate::phrases::{at_most, some_of};
use crate::stats::Stats;

/// What is allowed, but is probably not meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Oddity {
    NoHitPoints,
    Negative,
    NoReload,
    ChanceInPerCent,
    RangeInPixels,
    OverLimit(u64),
}

#[derive(Default)]
pub(super) struct Problems {
    /// By stat: where it is first used as a number, and the kinds that have text in it.
    text_cells: BTreeMap<usize, (Place, BTreeSet<usize>)>,
    /// The attackers and the targets for which each other problem comes up.
    others: BTreeMap<Problem, [BTreeSet<usize>; 2]>,
    oddities: BTreeMap<(FormulaId, Oddity), BTreeSet<usize>>,
}

impl Problems {
    pub(super) fn add(&mut self, problem: &Problem, kind: usize, target: Option<usize>) {
        if let ProblemKind::Text(Some((owner, stat))) = problem.kind {
            self.text_cells.entry(stat).or_insert((problem.place, BTreeSet::new())).1.insert(owner);
        } else {
            let [kinds, targets] = self.others.entry(problem.clone()).or_default();
            kinds.insert(kind);
            targets.extend(target);
        }
    }

    pub(super) fn note(&mut self, formula: FormulaId, oddity: Oddity, kind: usize) {
        self.oddities.entry((formula, oddity)).or_default().insert(kind);
    }

    pub(super) fn errors(&self, stats: &Stats, model: &Model, sources: &Sources) -> Vec<Diagnostic> {
        let text_cells = self
            .text_cells
            .iter()
            .map(|(&stat, (place, kinds))| sources.locate(text_diagnostic(stats, stat, kinds), *place));
        let others = self.others.iter().map(|(problem, [kinds, targets])| {
            let against =
                if targets.is_empty() { String::new() } else { format!(" against {}", named(stats, targets)) };
            let whom = format!("for {}{against}", named(stats, kinds));
            let diagnostic = match problem.kind {
                ProblemKind::DivisionByZero => Diagnostic::new(format!("division by zero {whom}"))
                    .advise("an empty cell counts as 0; guard the divisor, as in attack / max(1, target.armor)"),
                ProblemKind::NotFinite => Diagnostic::new(format!("the result is not a finite number {whom}")),
                ProblemKind::Text(_) => {
                    Diagnostic::new("text is used as a number").advise("compare it with ==, or use has()")
                }
            };
            sources.locate(diagnostic, problem.place)
        });
        let over_limits = self.oddities.iter().filter_map(|((formula, oddity), kinds)| {
            let Oddity::OverLimit(limit) = oddity else { return None };
            let cause = format!(
                "it is over the limit of {} for {}",
                sandtable_core::report::thousands(*limit),
                named(stats, kinds)
            );
            Some(Diagnostic::new(cause).at(model.path(*formula)))
        });
        text_cells.chain(others).chain(over_limits).collect()
    }

    pub(super) fn warnings(&self, stats: &Stats, model: &Model) -> Vec<Diagnostic> {
        let warning = |((formula, oddity), kinds): (&(FormulaId, Oddity), &BTreeSet<usize>)| {
            let kinds = named(stats, kinds);
            let diagnostic = match oddity {
                Oddity::NoHitPoints => {
                    Diagnostic::new(format!("it is 0 or less for {kinds}, which cannot fight and is left out"))
                }
                Oddity::Negative => Diagnostic::new(format!("it is below 0 for {kinds}, and counts as 0")),
                Oddity::NoReload => Diagnostic::new(format!("it is 0 or less for {kinds}, so that weapon is unusable")),
                Oddity::ChanceInPerCent => {
                    Diagnostic::new(format!("this chance is 2 or more for {kinds}, and counts as 1"))
                        .advise("write 85% or 0.85")
                }
                Oddity::RangeInPixels => {
                    Diagnostic::new(format!("it is so long for {kinds} that the armies start in range"))
                        .advise("if ranges are in pixels, divide them by the size of a tile")
                }
                Oddity::OverLimit(_) => return None,
            };
            Some(diagnostic.at(model.path(*formula)))
        };
        self.oddities.iter().filter_map(warning).collect()
    }
}

fn named(stats: &Stats, kinds: &BTreeSet<usize>) -> String {
    match kinds.len() {
        count if count == stats.kinds.len() && count > 2 => "every kind".into(),
        _ => some_of(&Vec::from_iter(kinds.iter().map(|&kind| &stats.kinds[kind]))),
    }
}

/// Kinds with equal cells share a table's entry, so `firsts` has only one kind for each text.
fn text_diagnostic(stats: &Stats, stat: usize, firsts: &BTreeSet<usize>) -> Diagnostic {
    const LISTED: usize = 40;
    let texts = BTreeSet::from_iter(firsts.iter().map(|&kind| stats.get(kind, stat).key()));
    let cells = stats.kinds.iter().zip(stats.column(stat)).filter(|(_, cell)| texts.contains(&cell.key()));
    let cells = Vec::from_iter(cells.map(|(kind, cell)| format!("{kind} (`{}`)", clipped(cell.key().1))));
    let name = quoted(&stats.names[stat]);
    Diagnostic::new(format!("{name} is used as a number, but is text for {}", at_most(LISTED, &cells)))
        .advise(format!("write numbers in those cells, or read the first number of each with number({name}, 1)"))
}

//! One formula, worked out for every pair of kinds.

use std::collections::{BTreeMap, HashMap};

use crate::formula::{AtRest, Chart, Context, Expr, Op, Problem, State, Who, fold, summarize};
use crate::stats::Stats;

/// Kinds that the formula cannot tell apart share a row or a column. So `attack - target.armor` over 1,000 kinds has
/// as many entries as there are different attacks times different armors.
#[derive(Debug)]
pub(super) struct Table {
    entries: Vec<Entry>,
    /// By the attacker's kind: where its row starts.
    rows: Vec<u32>,
    /// By the target's kind: its column.
    columns: Vec<u32>,
    /// The problems of each entry, by its index. A problem is an error only if that entry is ever needed.
    problems: BTreeMap<usize, Vec<Problem>>,
}

#[derive(Debug)]
pub(crate) struct Entry {
    /// The value itself, if no formula is left.
    pub mean: f64,
    pub can_be_positive: bool,
    /// What is left to evaluate in battle.
    pub formula: Option<Box<Expr>>,
}

impl Entry {
    fn fixed(value: f64) -> Self {
        Self { mean: value, can_be_positive: value > 0.0, formula: None }
    }

    pub(crate) fn is_always(&self, value: f64) -> bool {
        self.formula.is_none() && self.mean == value
    }
}

impl Table {
    /// `at_rest` gives what `now` reads for a pair of kinds, for the mean of a formula that reads it.
    pub(super) fn compile(
        expr: &Expr,
        stats: &Stats,
        charts: &[Chart],
        army: usize,
        at_rest: &dyn Fn([usize; 2]) -> AtRest,
    ) -> Self {
        let [(row_kinds, rows), (column_kinds, columns)] =
            [Who::Own, Who::Target].map(|who| classify(expr, stats, who));
        // The mean of dice is worked out less finely in a roster so large that it would take minutes.
        let effort = (4_000_000 / stats.kinds.len().pow(2).max(1)).clamp(16, 4096);
        let (mut entries, mut problems) = (Vec::new(), BTreeMap::new());
        for kinds in row_kinds.iter().flat_map(|&kind| column_kinds.iter().map(move |&target| [kind, target])) {
            let context = Context { stats, charts, kinds };
            let entry = match fold(expr, context, army) {
                Ok(folded) => folded.constant().map(Entry::fixed).unwrap_or_else(|| {
                    let summary = summarize(&folded, context, at_rest(kinds), effort);
                    Entry {
                        mean: summary.mean,
                        can_be_positive: summary.can_be_positive,
                        formula: Some(Box::new(folded)),
                    }
                }),
                Err(found) => {
                    problems.insert(entries.len(), found);
                    // It counts as armed, so that the weapon's other formulas are checked in the same run.
                    Entry::fixed(1.0)
                }
            };
            entries.push(entry);
        }
        let rows = rows.into_iter().map(|row| row * column_kinds.len() as u32).collect();
        Self { entries, rows, columns, problems }
    }

    #[inline]
    fn place(&self, kind: usize, target: usize) -> usize {
        (self.rows[kind] + self.columns[target]) as usize
    }

    #[inline]
    pub(super) fn get(&self, kind: usize, target: usize) -> &Entry {
        &self.entries[self.place(kind, target)]
    }

    pub(super) fn problems(&self, kind: usize, target: usize) -> &[Problem] {
        self.problems.get(&self.place(kind, target)).map_or(&[], Vec::as_slice)
    }
}

/// Sorts the kinds into classes that agree in all that the formula reads of `who`. It gives the first kind of each
/// class, and the class of each kind.
fn classify(expr: &Expr, stats: &Stats, who: Who) -> (Vec<usize>, Vec<u32>) {
    let (mut read, mut reads_the_kind) = (Vec::new(), false);
    expr.walk(&mut |part| match part.op {
        Op::Stat(of, stat) if of == who => read.push(stat),
        Op::Now(_, State::Distance) => reads_the_kind |= who == Who::Own,
        Op::KindName(of) | Op::Versus(of) | Op::Now(of, _) => reads_the_kind |= of == who,
        _ => {}
    });
    let count = stats.kinds.len();
    if reads_the_kind {
        return ((0..count).collect(), (0..count as u32).collect());
    } else if read.is_empty() {
        return (vec![0], vec![0; count]);
    }
    let (mut firsts, mut classes) = (Vec::new(), HashMap::new());
    let class_of = |kind: usize| {
        let key = Vec::from_iter(read.iter().map(|&stat| stats.get(kind, stat).key()));
        *classes.entry(key).or_insert_with(|| {
            firsts.push(kind);
            firsts.len() as u32 - 1
        })
    };
    let by_kind = (0..count).map(class_of).collect();
    (firsts, by_kind)
}

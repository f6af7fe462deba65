//! What of a roster is never read, and what is read but matches nothing.

use std::collections::BTreeSet;

use sandtable_core::sheet::is_bonus;
use sandtable_core::{Diagnostic, path};

use super::Model;
use crate::formula::{Expr, Op};
use crate::phrases::some_of;
use crate::stats::{STANCE, Stat, Stats, TARGETING};

fn parts(model: &Model) -> Vec<&Expr> {
    let mut parts = Vec::new();
    model.formulas.iter().for_each(|(_, expr)| expr.walk(&mut |part| parts.push(part)));
    parts
}

/// The stats that no formula reads, and that no `targeting` takes a word from.
pub(super) fn unused_stats(stats: &Stats, model: &Model) -> Vec<String> {
    let parts = parts(model);
    let reads_bonuses = parts.iter().any(|part| matches!(part.op, Op::Versus(_)));
    let mut is_used = vec![false; stats.names.len()];
    for part in parts {
        if let Op::Stat(_, stat) = part.op {
            is_used[stat] = true;
        }
    }
    stats.bonuses().for_each(|(stat, _)| is_used[stat] |= reads_bonuses);
    let has_used_bonus = stats.bonuses().any(|(stat, _)| is_used[stat]);
    let targeting = stats.find(TARGETING).into_iter().flat_map(|stat| stats.column(stat));
    let preferred = BTreeSet::from_iter(targeting.flat_map(|cell| cell.words()));
    for stat in stats.descriptive() {
        is_used[stat] |= stats.column(stat).flat_map(|cell| cell.words()).any(|word| preferred.contains(word));
    }
    let is_unused = |&(name, is_used): &(&String, bool)| {
        !(is_used || name == TARGETING || name == STANCE || (has_used_bonus && is_bonus(name)))
    };
    stats.names.iter().zip(is_used).filter(is_unused).map(|(name, _)| name.clone()).collect()
}

pub(super) fn warnings(stats: &Stats, model: &Model) -> Vec<Diagnostic> {
    let mut warnings = Vec::from_iter(unmatched_bonuses(stats, model));
    warnings.extend((0..model.charts.len()).filter_map(|chart| unmentioned_words(stats, model, chart)));
    for (index, effect) in model.effects.iter().enumerate() {
        if model.weapons.iter().flat_map(|weapon| &weapon.applies).all(|(applied, _)| *applied != index) {
            let diagnostic = Diagnostic::new("no weapon applies this effect")
                .advise(format!("give one applies.{} = 1", effect.name));
            warnings.push(diagnostic.at(path!["effects", &effect.name]));
        }
    }
    warnings
}

/// Every word that an argument can give, for any kind. A number is a word too.
fn words_of(arg: &Expr, stats: &Stats) -> BTreeSet<String> {
    let mut cells = Vec::new();
    for result in arg.results() {
        match &result.op {
            Op::Stat(_, stat) => cells.extend(stats.column(*stat)),
            Op::KindName(_) => cells.extend(&stats.kind_texts),
            Op::Literal(stat) => cells.push(stat),
            _ => {}
        }
    }
    let words = |cell: &&Stat| match cell {
        Stat::Number(number) => vec![number.to_string()],
        cell => cell.words().to_vec(),
    };
    cells.iter().flat_map(words).collect()
}

fn unmatched_bonuses(stats: &Stats, model: &Model) -> Option<Diagnostic> {
    let parts = parts(model);
    let calls = Vec::from_iter(parts.iter().filter(|part| matches!(part.op, Op::Versus(_))));
    let known = BTreeSet::from_iter(calls.iter().flat_map(|call| &call.args).flat_map(|arg| words_of(arg, stats)));
    let is_read_by_name = |stat: usize| parts.iter().any(|part| matches!(part.op, Op::Stat(_, read) if read == stat));
    let unmatched = stats.bonuses().filter(|&(stat, word)| !known.contains(word) && !is_read_by_name(stat));
    let unmatched = Vec::from_iter(unmatched.map(|(_, word)| word));
    if calls.is_empty() || unmatched.is_empty() {
        return None;
    }
    let cause = format!("the bonuses against {} match no kind or class, and never apply", some_of(&unmatched));
    Some(
        Diagnostic::new(cause)
            .advise("write a kind's exact name, or put the word in a column that `versus` reads, such as `class`"),
    )
}

fn unmentioned_words(stats: &Stats, model: &Model, chart: usize) -> Option<Diagnostic> {
    let (name, rows) = &model.charts[chart];
    let calls = Vec::from_iter(parts(model).into_iter().filter(|part| part.op == Op::Lookup(chart)));
    if calls.is_empty() {
        return Some(
            Diagnostic::new("no formula reads this table")
                .advise(format!("call it as {name}(ROW, COLUMN)"))
                .at(path!["tables", name]),
        );
    }
    let mentioned = BTreeSet::from_iter(rows.iter().flat_map(|(row, entries)| entries.keys().chain([row])));
    let words = BTreeSet::from_iter(calls.iter().flat_map(|call| &call.args).flat_map(|arg| words_of(arg, stats)));
    let missing = Vec::from_iter(words.into_iter().filter(|word| !mentioned.contains(word)));
    let cause = || format!("the table never mentions {}, so each counts as 1", some_of(&missing));
    (!missing.is_empty()).then(|| Diagnostic::new(cause()).at(path!["tables", name]))
}

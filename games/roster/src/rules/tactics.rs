//! The two stats with a fixed meaning: whom a kind prefers to attack, and what it does when it cannot.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sandtable_core::{Diagnostic, names, path};

use crate::stats::{STANCE, Stat, Stats, TARGETING};

#[derive(Clone, Debug)]
pub(crate) struct Tactics {
    /// Each entry narrows the targets. It is never empty.
    pub targeting: Vec<Preference>,
    pub stance: Stance,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Preference {
    /// By kind: whether it is preferred.
    Kinds(Arc<[bool]>),
    Nearest,
    Weakest,
    Cheapest,
    Dearest,
    Threat,
    Random,
}

const PREFERENCES: [(&str, Preference); 6] = [
    ("nearest", Preference::Nearest),
    ("weakest", Preference::Weakest),
    ("cheapest", Preference::Cheapest),
    ("dearest", Preference::Dearest),
    ("threat", Preference::Threat),
    ("random", Preference::Random),
];

/// What a unit does when it cannot attack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stance {
    Advance,
    Hold,
    Kite,
    Dive,
}

impl Stance {
    pub const ALL: [Self; 4] = [Self::Advance, Self::Hold, Self::Kite, Self::Dive];

    pub fn name(self) -> &'static str {
        match self {
            Self::Advance => "advance",
            Self::Hold => "hold",
            Self::Kite => "kite",
            Self::Dive => "dive",
        }
    }

    pub(crate) fn named(name: &str) -> Result<Self, Diagnostic> {
        Ok(Self::ALL[names::find("stance", name, Self::ALL.map(Self::name))?])
    }
}

/// The tactics of each kind.
pub(super) fn read(stats: &Stats) -> Result<Vec<Tactics>, Diagnostic> {
    let (mut all, mut diagnostics, mut classes) = (Vec::new(), Vec::new(), BTreeMap::new());
    for (kind, name) in stats.kinds.iter().enumerate() {
        let mut targeting = Vec::new();
        for word in words(stats, kind, TARGETING) {
            let is_new = !classes.contains_key(&word);
            match classes.entry(word.clone()).or_insert_with(|| preference(&word, stats)) {
                Ok(preference) => targeting.push(preference.clone()),
                Err(diagnostic) if is_new => diagnostics.push(in_column(diagnostic.clone(), name, TARGETING)),
                Err(_) => {}
            }
        }
        if targeting.is_empty() {
            targeting.push(Preference::Nearest);
        }
        let stance = match words(stats, kind, STANCE).join(", ").as_str() {
            "" => Ok(Stance::Advance),
            word => Stance::named(word),
        };
        match stance {
            Ok(stance) => all.push(Tactics { targeting, stance }),
            Err(diagnostic) => diagnostics.push(in_column(diagnostic, name, STANCE)),
        }
    }
    Diagnostic::gather(diagnostics).map(|()| all)
}

fn in_column(mut diagnostic: Diagnostic, kind: &str, stat: &str) -> Diagnostic {
    let advice = format!("if this column means something else, give it another name than `{stat}`");
    let advice = diagnostic.advice.take().map_or(advice.clone(), |own| format!("{own} ({advice})"));
    diagnostic.advise(advice).at(path!["kinds", kind, stat])
}

fn words(stats: &Stats, kind: usize, stat: &str) -> Vec<String> {
    match stats.find(stat).map_or(&Stat::Empty, |stat| stats.get(kind, stat)) {
        Stat::Number(number) => vec![number.to_string()],
        Stat::Dice(dice) => vec![dice.written.clone()],
        cell => cell.words().to_vec(),
    }
}

fn preference(word: &str, stats: &Stats) -> Result<Preference, Diagnostic> {
    if let Some((_, preference)) = PREFERENCES.into_iter().find(|(name, _)| *name == word) {
        return Ok(preference);
    }
    let words_of = |kind: usize| {
        stats.descriptive().flat_map(move |stat| stats.get(kind, stat).words()).chain([&stats.kinds[kind]])
    };
    let kinds = 0..stats.kinds.len();
    let preferred: Arc<[bool]> = kinds.clone().map(|kind| words_of(kind).any(|own| own == word)).collect();
    if preferred.contains(&true) {
        return Ok(Preference::Kinds(preferred));
    }
    let classes = BTreeSet::from_iter(kinds.flat_map(words_of).map(String::as_str));
    Err(names::unknown("target", word, PREFERENCES.map(|(name, _)| name).into_iter().chain(classes)))
}

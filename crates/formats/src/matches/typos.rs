//! A mistyped name in a log would become a pick of its own, so a rare name that is nearly a common one is warned of.

use std::ops::RangeInclusive;

use sandtable_core::names::{self, clipped};
use sandtable_core::report::at_most;

use super::Reader;
use crate::roster::Notice;

/// A name is taken to be written rightly over this many times as often as it is mistyped.
const RARITY: f64 = 10.0;
/// A shorter word may be a code or a numeral, such as `UWR` or `III`, in which another letter makes another pick.
const WORD_LETTERS: RangeInclusive<usize> = 4..=30;

impl Reader {
    /// Each of `rows` has two picks, a number of matches and a line.
    pub(super) fn doubt_typos(&mut self, rows: impl Iterator<Item = ([usize; 2], f64, usize)>) {
        let picks = &self.matches.picks;
        let (mut matches, mut first_lines) = (vec![0.0; picks.len()], vec![usize::MAX; picks.len()]);
        for (pair, count, line) in rows {
            for pick in pair {
                matches[pick] += count;
                first_lines[pick] = first_lines[pick].min(line);
            }
        }
        let spellings = Vec::from_iter(picks.iter().map(|name| words(name)));
        let typo = |pick: usize| {
            let mut commoner = (0..picks.len()).filter(|&other| matches[other] > RARITY * matches[pick]);
            let meant = commoner.find(|&other| is_nearly(&spellings[pick], &spellings[other]))?;
            Some(format!("`{}` (line {}) for `{}`", clipped(&picks[pick]), first_lines[pick], clipped(&picks[meant])))
        };
        let typos = Vec::from_iter((0..picks.len()).filter(|&pick| matches[pick] > 0.0).filter_map(typo));
        if !typos.is_empty() {
            let cause = "each spelling is a pick of its own, though this may be a typo";
            self.notices.push(Notice::Warning(format!("{cause}: {}", at_most(4, &typos))));
        }
    }
}

/// Without the punctuation, except for the `+` that marks a better version of a card.
fn words(name: &str) -> Vec<String> {
    let name = names::fold(name);
    name.split(|c: char| !c.is_alphanumeric() && c != '+').filter(|word| !word.is_empty()).map(String::from).collect()
}

/// Whether two names differ only in punctuation, in a space, or by a slip within one word.
fn is_nearly(typed: &[String], known: &[String]) -> bool {
    let is_of_letters = |word: &String| word.chars().all(char::is_alphabetic);
    if typed.len() != known.len() {
        let letters = |words: &[String]| words.iter().all(is_of_letters).then(|| words.concat());
        return letters(typed).is_some_and(|own| letters(known) == Some(own));
    }
    let is_slip = |(typed, known): (&String, &String)| {
        [typed, known].into_iter().all(|word| is_of_letters(word) && WORD_LETTERS.contains(&word.chars().count()))
            && names::is_slip(typed, known)
    };
    let mut differing = typed.iter().zip(known).filter(|(typed, known)| typed != known);
    !typed.is_empty() && differing.next().is_none_or(is_slip) && differing.next().is_none()
}

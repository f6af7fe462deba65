//! A mistyped name in a log would become a pick of its own, so a rare name that is nearly a common one is warned of.

use sandtable_core::names::{self, clipped};
use sandtable_core::report::at_most;

use super::Reader;
use crate::roster::Notice;

/// A name is taken to be written rightly over this many times as often as it is mistyped.
const RARITY: f64 = 10.0;

impl Reader {
    /// Each of `rows` has two picks, a number of matches and a line.
    pub(super) fn doubt_typos(&mut self, rows: impl Iterator<Item = ([usize; 2], f64, usize)>) {
        let picks = Vec::from_iter(self.matches.picks.iter().map(|name| clipped(name)));
        let (mut matches, mut first_lines) = (vec![0.0; picks.len()], vec![usize::MAX; picks.len()]);
        for (pair, count, line) in rows {
            for pick in pair {
                matches[pick] += count;
                first_lines[pick] = first_lines[pick].min(line);
            }
        }
        let bare = Vec::from_iter(picks.iter().map(|name| names::fold(name).replace(['.', ',', '_', '\'', '’'], "")));
        let typo = |pick: usize| {
            let mut commoner = (0..picks.len()).filter(|&other| matches[other] > RARITY * matches[pick]);
            let meant = commoner.find(|&other| is_nearly(&bare[pick], &bare[other]))?;
            Some(format!("`{}` (line {}) for `{}`", picks[pick], first_lines[pick], picks[meant]))
        };
        let typos = Vec::from_iter((0..picks.len()).filter(|&pick| matches[pick] > 0.0).filter_map(typo));
        if !typos.is_empty() {
            let cause = "each spelling is a pick of its own, though this may be a typo";
            self.notices.push(Notice::Warning(format!("{cause}: {}", at_most(4, &typos))));
        }
    }
}

/// A digit or a `+` makes another version of a pick, and is no slip.
fn is_nearly(typed: &str, known: &str) -> bool {
    let is_no_letter = |c: char| !c.is_alphabetic();
    typed == known || (typed.matches(is_no_letter).eq(known.matches(is_no_letter)) && names::is_slip(typed, known))
}

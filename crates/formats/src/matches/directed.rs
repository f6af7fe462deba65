//! Results as each pick sees them. A table often has each pair twice, and the two may or may not be the same matches.

use std::collections::BTreeMap;

use sandtable_core::matches::Score;
use sandtable_core::report::counted;

use super::Reader;
use crate::roster::Notice;

/// Two rates that were each rounded to a whole percent may miss their true sum by this much.
const ROUNDING: f64 = 0.0101;

/// By the two picks, with the one whose view it is first.
#[derive(Default)]
pub(super) struct Directed {
    scores: BTreeMap<[usize; 2], Score>,
    /// Whether some pair has been added more than once in one order.
    has_repeats: bool,
}

impl Directed {
    pub(super) fn add(&mut self, picks: [usize; 2], score: Score) {
        self.has_repeats |= self.scores.contains_key(&picks);
        self.scores.entry(picks).or_default().add(score);
    }

    /// Each pair of different picks once, with the score of its other order as the same pick sees it.
    fn pairs(&self) -> impl Iterator<Item = ([usize; 2], Score, Option<Score>)> {
        let reverse = |[a, b]: [usize; 2]| self.scores.get(&[b, a]).map(|score| score.reversed());
        let all = self.scores.iter().map(move |(&picks, &score)| (picks, score, reverse(picks)));
        all.filter(|([a, b], _, reverse)| a < b || reverse.is_none())
    }

    fn in_both_orders(&self) -> Vec<[Score; 2]> {
        self.pairs().filter_map(|(_, own, other)| Some([own, other?])).collect()
    }

    fn mirrors(&self) -> impl Iterator<Item = ([usize; 2], Score)> {
        self.scores.iter().filter(|([a, b], _)| a == b).map(|(&picks, &score)| (picks, score))
    }

    /// How many wins of one order have no like in the other.
    pub(super) fn asymmetry(&self) -> f64 {
        let apart = |(_, own, other): (_, Score, Option<Score>)| {
            (0..2).map(|side| (own.wins[side] - other.unwrap_or_default().wins[side]).abs()).sum::<f64>()
        };
        self.pairs().map(apart).sum()
    }

    /// The mean, over the pairs that are there in both orders, of the sum of their two win rates.
    pub(super) fn usual_sum(&self) -> Option<f64> {
        let both = self.in_both_orders();
        (!both.is_empty()).then(|| both.iter().map(sum_of_rates).sum::<f64>() / both.len() as f64)
    }
}

fn sum_of_rates([own, other]: &[Score; 2]) -> f64 {
    own.wins[0] / own.matches + other.wins[1] / other.matches
}

/// Wins that come from rounded rates need not be whole, or quite equal.
fn agree([own, other]: &[Score; 2]) -> bool {
    let is_whole = own.wins.iter().chain(&other.wins).all(|wins| wins.fract() == 0.0);
    let slack = if is_whole { 0.0 } else { ROUNDING * own.matches };
    own.matches == other.matches && (0..2).all(|side| (own.wins[side] - other.wins[side]).abs() <= slack)
}

impl Reader {
    /// Adds scores whose wins and losses are both known. The two orders are the same matches if most of them agree,
    /// unless they `are_seats`, or a pair has many rows as in a log.
    pub(super) fn add_counts(&mut self, directed: &Directed, are_seats: bool) {
        let both = directed.in_both_orders();
        let differing = both.iter().filter(|pair| !agree(pair)).count();
        let are_same_matches = 2 * differing < both.len() && !are_seats && !directed.has_repeats;
        for (picks, mut score, reverse) in directed.pairs() {
            match reverse {
                Some(reverse) if !are_same_matches => score.add(reverse),
                Some(reverse) if reverse.matches > score.matches => score = reverse,
                _ => {}
            }
            self.matches.add(picks, score);
        }
        directed.mirrors().for_each(|(picks, score)| self.matches.add(picks, score));
        self.matches.reading += match (are_same_matches, both.is_empty()) {
            (true, _) => " The two orders of a pair are the same matches, which count once.",
            (false, false) => " The two orders of a pair are different matches, which are added up.",
            (false, true) => "",
        };
        if are_same_matches && differing > 0 {
            let pairs = counted(differing as u64, "pair");
            self.notices.push(Notice::Warning(format!("the two rows of {pairs} disagree, so the larger one counts")));
        }
    }

    /// Adds scores that take all that is not won for lost. A pair's other order may know better, if it is of the same
    /// matches. If `are_seats`, it is so only where nothing is left over.
    pub(super) fn add_wins(&mut self, directed: &Directed, are_seats: bool) {
        let never_met = |pair: &[Score; 2]| !self.matches.are_counted && sum_of_rates(pair) == 0.0;
        let (unmet, both): (Vec<_>, Vec<_>) = directed.in_both_orders().into_iter().partition(never_met);
        let sums = if are_seats { 1.0 - ROUNDING } else { 0.0 }..=1.0 + ROUNDING;
        let uneven = both.iter().filter(|[own, other]| own.matches != other.matches).count();
        let are_same_matches = 2 * uneven < both.len().max(1) && both.iter().all(|it| sums.contains(&sum_of_rates(it)));
        let has_draws = are_same_matches && both.iter().any(|pair| sum_of_rates(pair) < 1.0 - ROUNDING);
        for (picks, mut score, reverse) in directed.pairs() {
            match reverse {
                Some(reverse) if unmet.contains(&[score, reverse]) => continue,
                Some(reverse) if has_draws && sum_of_rates(&[score, reverse]) <= 1.0 => {
                    score.wins[1] = reverse.out_of(score.matches).wins[1]
                }
                Some(reverse) => {
                    let matches = if are_same_matches { score.matches } else { score.matches + reverse.matches };
                    score.add(reverse);
                    score = score.out_of(matches);
                }
                None => {}
            }
            self.matches.add(picks, if self.matches.are_counted { score } else { score.out_of(1.0) });
        }
        directed.mirrors().for_each(|(picks, score)| self.matches.add(picks, score));

        self.matches.reading += match has_draws {
            true => " What the two rates of a pair leave over is drawn.",
            false => " What a pick does not win, it loses.",
        };
        if are_same_matches && self.matches.are_counted && !both.is_empty() {
            self.matches.reading += " The two orders of a pair are the same matches, which count once.";
        }
        if !unmet.is_empty() {
            self.matches.reading += " A pair whose rates are both 0 has not met.";
        }
        if !are_same_matches {
            let note = "the two orders of some pair cannot be the same matches, so each pair's two were pooled";
            self.notices.push(if self.matches.are_counted { Notice::Note } else { Notice::Warning }(note.into()));
        }
    }
}

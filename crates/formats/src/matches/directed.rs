//! Results as each pick sees them. A table often has each pair twice, and the two may or may not be the same matches.

use std::collections::BTreeMap;

use sandtable_core::Diagnostic;
use sandtable_core::matches::Score;
use sandtable_core::names::clipped;

use super::Reader;
use crate::SyntaxError;
use crate::roster::Notice;

/// Two rates that were each rounded to a whole percent may miss their true sum by this much.
const ROUNDING: f64 = 0.0101;
/// What stands in a cell of a pair that has not met.
const NO_RATE: [&str; 9] = ["", "-", "–", "—", "x", "n/a", "na", "nan", "?"];

/// By the two picks, with the one whose view it is first.
#[derive(Default)]
pub(super) struct Directed(BTreeMap<[usize; 2], Score>);

/// A win rate as a cell has it.
pub(super) struct Rate {
    pub picks: [usize; 2],
    pub line: usize,
    pub value: f64,
    pub has_percent_sign: bool,
    /// How many matches it is from, or 1 if the file does not say.
    pub matches: f64,
}

impl Directed {
    pub(super) fn add(&mut self, picks: [usize; 2], score: Score) {
        self.0.entry(picks).or_default().add(score);
    }

    /// Each score between two different picks, with that of the other order as the same pick sees it.
    fn with_reverse(&self) -> impl Iterator<Item = ([usize; 2], Score, Option<Score>)> {
        let pairs = self.0.iter().filter(|([a, b], _)| a != b);
        pairs.map(|(&[a, b], &score)| ([a, b], score, self.0.get(&[b, a]).map(|score| score.reversed())))
    }

    /// Whether every pair is there in both orders, with the very same wins and losses.
    pub(super) fn is_mirrored(&self) -> bool {
        self.with_reverse().all(|(_, score, reverse)| reverse == Some(score))
    }
}

impl Reader {
    /// A win rate, and whether it has a percent sign. There is none for a pair that has not met.
    pub(super) fn rate(&self, cell: &str) -> Result<Option<(f64, bool)>, Diagnostic> {
        // An interval or a count may follow in brackets.
        let text = cell.split('(').next().unwrap_or(cell).trim();
        if NO_RATE.contains(&&*text.to_lowercase()) {
            return Ok(None);
        }
        let rate = self.number(text, false)?.map(|rate| Some((rate, text.ends_with(['%', '％']))));
        rate.ok_or_else(|| Diagnostic::new(format!("`{}` is no win rate", clipped(cell))).advise(RATE_ADVICE))
    }

    /// Adds scores whose wins and losses are both known.
    pub(super) fn add_counts(&mut self, directed: &Directed) {
        let is_mirrored = directed.is_mirrored();
        for (&[a, b], &score) in directed.0.iter().filter(|([a, b], _)| a <= b || !is_mirrored) {
            self.matches.add([a, b], score);
        }
        if is_mirrored {
            self.matches.reading += " Each pair is there in both orders with the same matches, which count once.";
        }
    }

    /// Adds rates of wins, which say nothing of losses. A pair's other order does, if it is of the same matches.
    pub(super) fn add_rates(&mut self, rates: &[Rate]) -> Result<(), SyntaxError> {
        let is_in_percent = rates.iter().any(|rate| !rate.has_percent_sign && rate.value > 1.0);
        let mut directed = Directed::default();
        for &Rate { picks, line, value, has_percent_sign, matches } in rates {
            let share = if is_in_percent && !has_percent_sign { value / 100.0 } else { value };
            if !(0.0..=1.0).contains(&share) {
                let shown = if has_percent_sign { format!("{:.1}%", value * 100.0) } else { value.to_string() };
                self.refuse(line, Diagnostic::new(format!("{shown} is no win rate")).advise(RATE_ADVICE))?;
            } else if matches > 0.0 && (picks[0] != picks[1] || self.matches.are_counted) {
                directed.add(picks, Score { wins: [share * matches, (1.0 - share) * matches], matches });
            }
        }
        let both = Vec::from_iter(directed.with_reverse().filter_map(|(_, own, other)| Some((own, other?))));
        let sum = |&(own, other): &(Score, Score)| own.wins[0] / own.matches + other.wins[1] / other.matches;
        let usual_sum = both.iter().map(sum).sum::<f64>() / both.len() as f64;
        if is_in_percent && !both.is_empty() && !(0.6..=1.2).contains(&usual_sum) {
            let cause =
                format!("these are no percentages: the two figures of a pair add up to {:.0}", usual_sum * 100.0);
            let advice = "write each with a %, or give counts in the columns `first`, `second`, `wins` and `losses`";
            return Err(SyntaxError::new(rates[0].line, cause, advice));
        }
        let are_same_matches = both.iter().all(|pair| pair.0.matches == pair.1.matches && sum(pair) <= 1.0 + ROUNDING);
        let has_draws = are_same_matches && both.iter().any(|pair| sum(pair) < 1.0 - ROUNDING);
        for ([a, b], mut score, reverse) in directed.with_reverse().filter(|([a, b], _, it)| a < b || it.is_none()) {
            match reverse {
                Some(reverse) if has_draws && sum(&(score, reverse)) <= 1.0 => score.wins[1] = reverse.wins[1],
                Some(reverse) => {
                    let matches = if are_same_matches { score.matches } else { score.matches + reverse.matches };
                    score.add(reverse);
                    score = score.out_of(matches);
                }
                None => {}
            }
            self.matches.add([a, b], if self.matches.are_counted { score } else { score.out_of(1.0) });
        }
        directed.0.iter().filter(|([a, b], _)| a == b).for_each(|(&picks, &score)| self.matches.add(picks, score));

        let remarks = [
            (is_in_percent, " A number with no % is a percentage."),
            (has_draws, " What the two rates of a pair leave over is drawn."),
            (!has_draws, " What a pick does not win, it loses."),
        ];
        self.matches.reading.extend(remarks.into_iter().filter_map(|(applies, remark)| applies.then_some(remark)));
        if !are_same_matches {
            let note = "the two orders of some pair cannot be the same matches, so each pair's two were pooled";
            self.notices.push(if self.matches.are_counted { Notice::Note } else { Notice::Warning }(note.into()));
        }
        Ok(())
    }
}

const RATE_ADVICE: &str = "write one from 0% to 100%, such as 55% or 0.55, or leave the cell empty";

//! Win rates as people write them: `55%`, `0.55`, `55`, or `5.5` as in the charts of fighting games.

use sandtable_core::Diagnostic;
use sandtable_core::matches::Score;
use sandtable_core::names::clipped;

use super::Reader;
use super::directed::Directed;
use super::outcome::score;
use crate::SyntaxError;

/// What stands in a cell of a pair that has not met.
const NO_RATE: [&str; 13] = ["", "-", "--", "–", "—", "x", "n/a", "na", "nan", "?", "mirror", "#n/a", "#div/0!"];
const ADVICE: &str = "write one from 0% to 100%, such as 55% or 0.55, or leave the cell empty";

/// A number that is a share, or is one on a scale that the whole file shows.
#[derive(Clone, Copy)]
pub(super) struct Figure {
    pub value: f64,
    pub is_share: bool,
}

/// What a row says of the matches that were not won.
#[derive(Clone, Copy)]
pub(super) enum Rest {
    Draws(Figure),
    Losses(Figure),
}

pub(super) struct Rate {
    pub picks: [usize; 2],
    pub line: usize,
    pub wins: Figure,
    pub rest: Option<Rest>,
    /// How many matches it is from, if the file says.
    pub matches: Option<f64>,
}

/// Whether a cell is a placeholder, where there is no rate.
pub(super) fn is_blank(cell: &str) -> bool {
    NO_RATE.contains(&&*cell.to_lowercase())
}

/// A cell's rate, and the number of matches in brackets after it. An interval there is no such number.
pub(super) fn split(cell: &str) -> (&str, Option<f64>) {
    let (rate, rest) = cell.split_once('(').unwrap_or((cell, ""));
    let count = rest.trim_end_matches([')', ' ']).trim_start_matches(['n', 'N', '=', ' ']);
    let is_whole = count.split([',', '.']).skip(1).all(|group| group.len() == 3) && !count.starts_with('0');
    (rate.trim(), count.replace([',', '.'], "").parse::<u32>().ok().filter(|_| is_whole).map(f64::from))
}

impl Reader {
    /// `None` for a pair that has not met.
    pub(super) fn figure(&self, cell: &str) -> Result<Option<Figure>, Diagnostic> {
        let (text, _) = split(cell);
        if is_blank(text) {
            return Ok(None);
        } else if let Some([wins, losses]) = score(text) {
            return Ok((wins + losses > 0.0).then(|| Figure { value: wins / (wins + losses), is_share: true }));
        }
        let figure =
            self.number(text, false)?.map(|value| Some(Figure { value, is_share: text.ends_with(['%', '％']) }));
        figure.ok_or_else(|| Diagnostic::new(format!("`{}` is no win rate", clipped(cell))).advise(ADVICE))
    }

    /// `may_be_counts` if no heading says that they are rates.
    pub(super) fn add_rates(
        &mut self,
        rates: &[Rate],
        may_be_counts: bool,
        are_seats: bool,
    ) -> Result<(), SyntaxError> {
        let bare =
            Vec::from_iter(rates.iter().filter(|it| !it.wins.is_share && it.wins.value > 0.0).map(|it| it.wins.value));
        // By most of the figures, so that a slip in one is refused and does not shrink the others.
        let scale = match 2 * bare.iter().filter(|&&value| value > 1.0).count() > bare.len() {
            true if bare.iter().all(|&value| value <= 10.0) && may_be_counts => 10.0,
            true => 100.0,
            false => 1.0,
        };
        let share = |figure: Figure| if figure.is_share { figure.value } else { figure.value / scale };
        let mut directed = Directed::default();
        for &Rate { picks, line, wins, rest, matches } in rates {
            let (won, matches) = (share(wins), matches.unwrap_or(1.0));
            let drawn = match rest {
                Some(Rest::Draws(draws)) => share(draws),
                Some(Rest::Losses(losses)) => 1.0 - won - share(losses),
                None => 0.0,
            };
            if !(0.0..=1.0).contains(&won) {
                let shown = if wins.is_share { format!("{:.1}%", won * 100.0) } else { wins.value.to_string() };
                self.refuse(line, Diagnostic::new(format!("{shown} is no win rate")).advise(ADVICE))?;
            } else if !(-0.01..=1.01 - won).contains(&drawn) {
                let cause = "the row's rates add up to more than all the matches";
                self.refuse(line, Diagnostic::new(cause).advise("give the win rate as a share of all, draws too"))?;
            } else if matches > 0.0 && (picks[0] != picks[1] || self.matches.are_counted) {
                directed.add(
                    picks,
                    Score { wins: [won, (1.0 - won - drawn.max(0.0)).max(0.0)].map(|it| it * matches), matches },
                );
            }
        }
        // Whole numbers whose pairs fall short of the scale may as well be counts of wins.
        let are_like_counts = may_be_counts && bare.iter().all(|value| value.fract() == 0.0);
        let sums = if are_like_counts { 0.97..=1.03 } else { 0.6..=1.2 };
        if let Some(sum) = directed.usual_sum().filter(|sum| scale > 1.0 && !sums.contains(sum)) {
            let cause = format!("these may be no percentages: the two figures of a pair add up to {:.0}", sum * scale);
            let advice = "write each with a %, or give counts in the columns `first`, `second`, `wins` and `losses`";
            return Err(SyntaxError::new(rates[0].line, cause, advice));
        }
        if scale > 1.0 {
            self.matches.reading += &format!(" A number with no % is the wins out of {scale}.");
        }
        if rates.iter().all(|rate| rate.rest.is_none()) {
            self.add_wins(&directed, are_seats);
            return Ok(());
        }
        self.add_counts(&directed, are_seats);
        if !self.matches.are_counted {
            self.matches.pairs.values_mut().for_each(|score| *score = score.out_of(1.0));
        }
        Ok(())
    }
}

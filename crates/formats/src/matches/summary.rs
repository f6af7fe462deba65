//! A row for each pair of picks, which sums up its matches.

use sandtable_core::Diagnostic;
use sandtable_core::matches::Score;
use sandtable_core::report::listed;

use super::chart::is_a_sum;
use super::columns::Columns;
use super::directed::Directed;
use super::outcome::Totals;
use super::rates::{Figure, Rate, Rest, is_blank};
use super::rows::{Row, Rows};
use super::sides::Column;
use super::{Reader, lines};
use crate::SyntaxError;
use crate::roster::Notice;

enum Summed {
    Score(Score),
    Rate(Rate),
    Nothing,
}

impl Reader {
    pub(super) fn read_summary(&mut self, rows: Rows, columns: &Columns, totals: &Totals) -> Result<(), SyntaxError> {
        let (mut directed, mut rates, mut sums) = (Directed::default(), Vec::new(), Vec::new());
        for row in rows {
            let row = row?;
            if columns.picks.columns.iter().any(|column| is_a_sum(row.cell(column.place))) {
                sums.push(row.line);
                continue;
            }
            let Some(picks) = self.picks(&row, columns)? else { continue };
            match self.summed(&row, picks, totals) {
                Ok(Summed::Score(score)) => directed.add(picks, score),
                Ok(Summed::Rate(rate)) => rates.push(rate),
                Ok(Summed::Nothing) => {}
                Err(diagnostic) => self.refuse(row.line, diagnostic)?,
            }
        }
        if !sums.is_empty() {
            self.notices.push(Notice::Note(format!("skipped {}, as a sum of other rows", lines(&sums))));
        }
        let [first, second] = columns.picks.columns.each_ref().map(Column::name);
        let counts = totals.wins.as_ref().filter(|_| totals.losses.is_some() || totals.matches.is_some());
        let used = match counts {
            Some(_) => vec![&totals.wins, &totals.losses, &totals.draws, &totals.matches],
            None if totals.draw_rate.is_some() => vec![&totals.rate, &totals.draw_rate, &totals.matches],
            None if totals.loss_rate.is_some() || totals.matches.is_none() => {
                vec![&totals.rate, &totals.loss_rate, &totals.matches]
            }
            None => vec![&totals.rate, &totals.draws, &totals.matches],
        };
        let used = listed(&Vec::from_iter(used.into_iter().flatten().map(Column::name)));
        self.matches.reading = format!("Each row sums up the matches of {first} against {second}, by {used}.");
        self.matches.are_counted = counts.is_some() || totals.matches.is_some();
        if rates.is_empty() {
            self.add_counts(&directed, columns.picks.sides.are_seats());
            return Ok(());
        }
        self.add_rates(&rates, false, columns.picks.sides.are_seats())
    }

    fn summed(&self, row: &Row, picks: [usize; 2], totals: &Totals) -> Result<Summed, Diagnostic> {
        let count = |column: &Option<Column>| column.as_ref().map(|column| self.count(row, column)).transpose();
        let figure = |column: &Option<Column>| self.figure(column.as_ref().map_or("", |it| row.cell(it.place)));
        let is_empty = totals.rate.iter().chain(&totals.wins).all(|column| is_blank(row.cell(column.place)));
        let matches = |column: &Column| if is_empty { self.count(row, column) } else { self.matches_in(row, column) };
        let (draws, matches) = (count(&totals.draws)?, totals.matches.as_ref().map(matches).transpose()?);
        let rate = |wins, rest| Summed::Rate(Rate { picks, line: row.line, wins, rest, matches });
        let part = |count: f64, matches: f64| Figure { value: count / matches.max(1.0), is_share: true };
        let (wins, losses, matches) = match (count(&totals.wins)?, count(&totals.losses)?, draws, matches) {
            (Some(wins), Some(losses), _, _) => (wins, losses, matches.unwrap_or(wins + losses + draws.unwrap_or(0.0))),
            (Some(wins), None, Some(draws), Some(matches)) => (wins, (matches - wins - draws).max(0.0), matches),
            (Some(wins), None, None, Some(matches)) if wins <= matches => return Ok(rate(part(wins, matches), None)),
            (Some(wins), None, None, Some(matches)) => (wins, 0.0, matches),
            _ => {
                let counted = draws.zip(matches).map(|(draws, all)| Rest::Draws(part(draws, all)));
                let rest = figure(&totals.draw_rate)?.map(Rest::Draws).or(figure(&totals.loss_rate)?.map(Rest::Losses));
                return match figure(&totals.rate)? {
                    Some(wins) => Ok(rate(wins, rest.or(counted))),
                    None if matches.is_none_or(|matches| matches == 0.0) => Ok(Summed::Nothing),
                    None => Err(Diagnostic::new("the row has matches, but no win rate").advise("fill it in")),
                };
            }
        };
        let outcomes = wins + losses + draws.unwrap_or(0.0);
        if outcomes > matches || (draws.is_some() && outcomes < matches) {
            return Err(Diagnostic::new(format!(
                "the row's outcomes add up to {outcomes}, but it has {matches} matches"
            )));
        }
        Ok(Summed::Score(Score { wins: [wins, losses], matches }))
    }
}

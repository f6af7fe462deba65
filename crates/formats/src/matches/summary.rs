//! A row for each pair of picks, which sums up its matches.

use sandtable_core::Diagnostic;
use sandtable_core::matches::Score;
use sandtable_core::report::listed;

use super::Reader;
use super::columns::Columns;
use super::directed::Directed;
use super::outcome::Totals;
use super::rates::{Figure, Rate};
use super::rows::{Row, Rows};
use super::sides::Column;
use crate::SyntaxError;

enum Summed {
    Score(Score),
    Rate(Rate),
    Nothing,
}

impl Reader {
    pub(super) fn read_summary(&mut self, rows: Rows, columns: &Columns, totals: &Totals) -> Result<(), SyntaxError> {
        let (mut directed, mut rates) = (Directed::default(), Vec::new());
        for row in rows {
            let row = row?;
            let Some(picks) = self.picks(&row, columns)? else { continue };
            match self.summed(&row, picks, totals) {
                Ok(Summed::Score(score)) => directed.add(picks, score),
                Ok(Summed::Rate(rate)) => rates.push(rate),
                Ok(Summed::Nothing) => {}
                Err(diagnostic) => self.refuse(row.line, diagnostic)?,
            }
        }
        let [first, second] = columns.picks.columns.each_ref().map(Column::name);
        let counts = totals.wins.as_ref().filter(|_| totals.losses.is_some() || totals.matches.is_some());
        let used = match counts {
            Some(_) => vec![&totals.wins, &totals.losses, &totals.draws, &totals.matches],
            None if totals.draw_rate.is_some() || totals.matches.is_none() => {
                vec![&totals.rate, &totals.draw_rate, &totals.matches]
            }
            None => vec![&totals.rate, &totals.draws, &totals.matches],
        };
        let used = listed(&Vec::from_iter(used.into_iter().flatten().map(Column::name)));
        self.matches.reading = format!("Each row sums up the matches of {first} against {second}, by {used}.");
        self.matches.are_counted = counts.is_some() || totals.matches.is_some();
        if rates.is_empty() {
            self.add_counts(&directed);
            return Ok(());
        }
        self.add_rates(&rates, false, columns.picks.sides.are_seats())
    }

    fn summed(&self, row: &Row, picks: [usize; 2], totals: &Totals) -> Result<Summed, Diagnostic> {
        let count = |column: &Option<Column>| column.as_ref().map(|column| self.count(row, column)).transpose();
        let figure = |column: &Option<Column>| self.figure(column.as_ref().map_or("", |it| row.cell(it.place)));
        let (draws, matches) = (count(&totals.draws)?, count(&totals.matches)?);
        let rate = |wins, draws| Summed::Rate(Rate { picks, line: row.line, wins, draws, matches });
        let part = |count: f64, matches: f64| Figure { value: count / matches.max(1.0), is_share: true };
        let (wins, losses, matches) = match (count(&totals.wins)?, count(&totals.losses)?, draws, matches) {
            (Some(wins), Some(losses), _, _) => (wins, losses, matches.unwrap_or(wins + losses + draws.unwrap_or(0.0))),
            (Some(wins), None, Some(draws), Some(matches)) => (wins, (matches - wins - draws).max(0.0), matches),
            (Some(wins), None, None, Some(matches)) if wins <= matches => return Ok(rate(part(wins, matches), None)),
            (Some(wins), None, None, Some(matches)) => (wins, 0.0, matches),
            _ => {
                let draws = figure(&totals.draw_rate)?.or(draws.zip(matches).map(|(draws, all)| part(draws, all)));
                return Ok(figure(&totals.rate)?.map_or(Summed::Nothing, |wins| rate(wins, draws)));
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

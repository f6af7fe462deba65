//! A row for each pair of picks, which sums up its matches.

use sandtable_core::Diagnostic;
use sandtable_core::matches::Score;
use sandtable_core::names::clipped;
use sandtable_core::report::listed;

use super::Reader;
use super::columns::{Column, Columns, Totals};
use super::directed::{Directed, Rate};
use super::rows::{Row, Rows};
use crate::SyntaxError;

/// The lab's sums hold this many, and a float counts them exactly.
const MOST_MATCHES: f64 = 1e12;

enum Summed {
    Score(Score),
    /// The rate, whether it has a percent sign, and the number of matches.
    Rate(f64, bool, f64),
    Nothing,
}

impl Reader {
    pub(super) fn read_summary(&mut self, rows: Rows, columns: &Columns, totals: &Totals) -> Result<(), SyntaxError> {
        let (mut directed, mut rates) = (Directed::default(), Vec::new());
        for row in rows {
            let row = row?;
            let Some(picks) = self.picks(&row, columns)? else { continue };
            match self.summed(&row, totals) {
                Ok(Summed::Score(score)) => directed.add(picks, score),
                Ok(Summed::Rate(value, has_percent_sign, matches)) => {
                    rates.push(Rate { picks, line: row.line, value, has_percent_sign, matches });
                }
                Ok(Summed::Nothing) => {}
                Err(diagnostic) => self.refuse(row.line, diagnostic)?,
            }
        }
        let [first, second] = columns.picks.each_ref().map(Column::name);
        let counts = totals.wins.as_ref().filter(|_| totals.losses.is_some() || totals.matches.is_some());
        let used = match counts {
            Some(_) => vec![&totals.wins, &totals.losses, &totals.draws, &totals.matches],
            None => vec![&totals.rate, &totals.matches],
        };
        let used = listed(&Vec::from_iter(used.into_iter().flatten().map(Column::name)));
        self.matches.reading = format!("Each row sums up the matches of {first} against {second}, by {used}.");
        self.matches.are_counted = counts.is_some() || totals.matches.is_some();
        if rates.is_empty() {
            self.add_counts(&directed);
            return Ok(());
        }
        self.add_rates(&rates)
    }

    fn summed(&self, row: &Row, totals: &Totals) -> Result<Summed, Diagnostic> {
        let count = |column: &Option<Column>| column.as_ref().map(|column| self.count(row, column)).transpose();
        let (draws, matches) = (count(&totals.draws)?, count(&totals.matches)?);
        let (wins, losses, matches) = match (count(&totals.wins)?, count(&totals.losses)?, draws, matches) {
            (Some(wins), Some(losses), _, _) => (wins, losses, matches.unwrap_or(wins + losses + draws.unwrap_or(0.0))),
            (Some(wins), None, Some(draws), Some(matches)) => (wins, (matches - wins - draws).max(0.0), matches),
            (Some(wins), None, None, Some(matches)) if wins <= matches => {
                return Ok(Summed::Rate(wins / matches.max(1.0), true, matches));
            }
            (Some(wins), None, None, Some(matches)) => (wins, 0.0, matches),
            _ => {
                let rate = self.rate(totals.rate.as_ref().map_or("", |column| row.cell(column.place)))?;
                return Ok(
                    rate.map_or(Summed::Nothing, |(rate, sign)| Summed::Rate(rate, sign, matches.unwrap_or(1.0)))
                );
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

    fn count(&self, row: &Row, column: &Column) -> Result<f64, Diagnostic> {
        let cell = row.cell(column.place);
        let count = if cell.is_empty() { Some(0.0) } else { self.number(cell, true)? };
        count.filter(|count| count.fract() == 0.0 && (0.0..=MOST_MATCHES).contains(count)).ok_or_else(|| {
            Diagnostic::new(format!("`{}` in {} is no count", clipped(cell), column.name()))
                .advise("write a whole number, 0 or more")
        })
    }
}

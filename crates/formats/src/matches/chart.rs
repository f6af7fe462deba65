//! A row and a column for each pick, with the row's win rate against the column in each cell.

use sandtable_core::Diagnostic;
use sandtable_core::names::{self, clipped};
use sandtable_core::report::listed;

use super::Reader;
use super::directed::Rate;
use super::rows::{Row, Rows};
use crate::SyntaxError;
use crate::roster::Notice;

/// The names of a row or a column that sums up the others.
const SUMS: [&str; 9] = ["total", "overall", "all", "average", "avg", "mean", "sum", "win_rate", "winrate"];
const HEADER_ROWS: usize = 16;

/// The place of the first row that names, across, several of the picks that the rows below it start with.
pub(super) fn header(sample: &[Row]) -> Option<usize> {
    (0..sample.len().min(HEADER_ROWS)).find(|&place| {
        let (header, below) = (&sample[place], &sample[place + 1..]);
        let side = side(below);
        let is_down_too =
            |name: &&String| !name.is_empty() && below.iter().any(|row| names::same(row.cell(side), name));
        let cells = below.iter().flat_map(|row| row.cells.iter().skip(side + 1));
        let words = cells.clone().filter(|cell| !cell.contains(char::is_numeric) && cell.chars().count() > 3).count();
        let figures =
            cells.filter(|cell| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic)).count();
        let is_of_figures = header.cells.iter().all(|cell| !cell.contains(char::is_alphabetic))
            && header.filled() == header.cells.len();
        header.cells.iter().skip(side + 1).filter(is_down_too).count() >= 2 && figures > 4 * words && !is_of_figures
    })
}

/// The column that names the rows.
fn side(rows: &[Row]) -> usize {
    rows.iter().filter_map(|row| row.cells.iter().position(|cell| !cell.is_empty())).min().unwrap_or(0)
}

impl Reader {
    pub(super) fn read_chart(&mut self, rows: Rows, header: &Row) -> Result<(), SyntaxError> {
        let rows = rows.collect::<Result<Vec<_>, _>>()?;
        let side = side(&rows);
        let is_pick = |name: &str| {
            let is_both_ways = || {
                rows.iter().any(|row| names::same(row.cell(side), name))
                    && header.cells.iter().any(|it| names::same(it, name))
            };
            !SUMS.contains(&&*names::fold(name)) || (names::same(name, "all") && is_both_ways())
        };
        let named = header.cells.iter().enumerate().skip(side + 1).filter(|(_, name)| !name.is_empty());
        let (mut columns, mut sums) = (Vec::new(), Vec::new());
        for (place, name) in named {
            match is_pick(name) {
                true => columns.push((place, self.pick(name, header.line)?)),
                false => sums.push(format!("the column `{}`", clipped(name))),
            }
        }
        let (mut rates, mut seen) = (Vec::new(), Vec::new());
        for row in &rows {
            let name = row.cell(side);
            if !name.is_empty() && !is_pick(name) {
                sums.push(format!("the row `{}`", clipped(name)));
            } else if row.filled() == 1 && !self.places.contains_key(&names::fold(name)) {
                self.skipped.push(row.line);
            } else if name.is_empty() {
                self.refuse(row.line, Diagnostic::new("the row names no pick").advise("fill in its first cell"))?;
            } else {
                let pick = self.pick(name, row.line)?;
                if seen.contains(&pick) {
                    self.refuse(
                        row.line,
                        Diagnostic::new(format!("`{}` has two rows", clipped(name))).advise("keep one"),
                    )?;
                }
                seen.push(pick);
                self.read_rates(row, pick, &columns, &mut rates)?;
                if (side + 1..row.cells.len()).any(|place| header.cell(place).is_empty() && !row.cell(place).is_empty())
                {
                    self.refuse(
                        row.line,
                        Diagnostic::new("the row has a cell under no heading").advise("name that column's pick"),
                    )?;
                }
            }
        }
        if !sums.is_empty() {
            self.notices.push(Notice::Note(format!("skipped {}, as a sum of the others", listed(&sums))));
        }
        self.matches.reading = "Each cell is the win rate of its row against its column.".into();
        self.add_rates(&rates)
    }

    /// `columns` has the place and the pick of each column.
    fn read_rates(
        &mut self,
        row: &Row,
        pick: usize,
        columns: &[(usize, usize)],
        rates: &mut Vec<Rate>,
    ) -> Result<(), SyntaxError> {
        for &(place, opponent) in columns.iter().filter(|(_, opponent)| *opponent != pick) {
            match self.rate(row.cell(place)) {
                Ok(rate) => rates.extend(rate.map(|(value, has_percent_sign)| Rate {
                    picks: [pick, opponent],
                    line: row.line,
                    value,
                    has_percent_sign,
                    matches: 1.0,
                })),
                Err(diagnostic) => self.refuse(row.line, diagnostic)?,
            }
        }
        Ok(())
    }
}

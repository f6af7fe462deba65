//! A row and a column for each pick, with the row's win rate against the column in each cell.

use sandtable_core::Diagnostic;
use sandtable_core::names::{self, clipped};
use sandtable_core::report::{listed, some_of};

use super::Reader;
use super::columns::HEADER_ROWS;
use super::outcome::score;
use super::rates::{self, Rate};
use super::rows::{Row, Rows};
use super::sides::words;
use crate::SyntaxError;
use crate::roster::Notice;

const SUMS: [&str; 8] = ["total", "totals", "overall", "all", "average", "avg", "mean", "sum"];
const STATISTICS: [&str; 13] = [
    "rate",
    "winrate",
    "wr",
    "%",
    "share",
    "games",
    "matches",
    "played",
    "popularity",
    "usage",
    "tier",
    "rank",
    "score",
];
/// These may stand beside either.
const QUALIFIERS: [&str; 7] = ["grand", "win", "wins", "play", "pick", "meta", "of"];

/// Whether a name is that of a sum, as `Grand Total` is and `Total War` is not.
pub(super) fn is_a_sum(name: &str) -> bool {
    is_made_of(name, &SUMS, &["grand"])
}

fn is_a_statistic(name: &str) -> bool {
    is_made_of(name, &[&STATISTICS[..], &SUMS].concat(), &QUALIFIERS)
}

fn is_made_of(name: &str, needed: &[&str], allowed: &[&str]) -> bool {
    let (needed_words, others): (Vec<_>, Vec<_>) =
        words(name).into_iter().partition(|it| needed.contains(&it.as_str()));
    !needed_words.is_empty() && others.iter().all(|word| allowed.contains(&word.as_str()))
}

/// The pick that a heading such as `vs. Aggro` names.
fn opponent(heading: &str) -> &str {
    let rest = heading.split_once(' ').filter(|(first, _)| ["vs", "vs.", "against"].contains(&&*first.to_lowercase()));
    rest.map_or(heading, |(_, rest)| rest.trim())
}

/// The cells to the right of the column that names the rows, without the placeholders and what is in brackets.
fn figures(rows: &[Row]) -> impl Iterator<Item = &str> + Clone {
    let side = side(rows);
    let cells = rows.iter().flat_map(move |row| row.cells.iter().skip(side + 1));
    cells.map(|cell| rates::split(cell).0).filter(|cell| !rates::is_blank(cell))
}

/// The place of the first row that names, across, several of the picks that the rows below it start with.
pub(super) fn header(sample: &[Row]) -> Option<usize> {
    (0..sample.len().min(HEADER_ROWS)).find(|&place| {
        let (header, below) = (&sample[place], &sample[place + 1..]);
        let side = side(below);
        let is_down_too =
            |name: &&String| !name.is_empty() && below.iter().any(|row| names::same(row.cell(side), opponent(name)));
        let words = figures(below).filter(|cell| !cell.contains(char::is_numeric) && cell.chars().count() > 3).count();
        let numbers = figures(below)
            .filter(|cell| cell.contains(char::is_numeric) && !cell.contains(char::is_alphabetic))
            .count();
        let is_of_figures = header.cells.iter().all(|cell| !cell.contains(char::is_alphabetic))
            && header.filled() == header.cells.len();
        header.cells.iter().skip(side + 1).filter(is_down_too).count() >= 2 && numbers > 4 * words && !is_of_figures
    })
}

/// The place of the first row that has nothing but shares below it, though it names other picks than the rows do, as
/// in a table of heroes against monsters.
pub(super) fn header_of_shares(sample: &[Row]) -> Option<usize> {
    let is_share = |cell: &str| cell.ends_with('%') || cell.replace(',', ".").parse().is_ok_and(|it: f64| it <= 1.0);
    (0..sample.len().min(HEADER_ROWS)).find(|&place| {
        let rows = &sample[place + 1..];
        let side = side(rows);
        let has_names = rows.iter().any(|row| row.cell(side).contains(char::is_alphabetic));
        let mut below = figures(rows).peekable();
        sample[place].filled() > 1 && below.peek().is_some() && below.all(is_share) && has_names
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
        let is_pick = |name: &str| !is_a_statistic(name);
        let named =
            header.cells.iter().map(|it| opponent(it)).enumerate().skip(side + 1).filter(|(_, name)| !name.is_empty());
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
            self.notices.push(Notice::Note(format!("skipped {}, as no pick", listed(&sums))));
        }
        let is_square = seen.iter().all(|pick| columns.iter().any(|(_, across)| across == pick));
        let rowless = columns.iter().filter(|(_, pick)| is_square && !seen.contains(pick));
        let rowless = Vec::from_iter(rowless.map(|&(_, pick)| format!("`{}`", clipped(&self.matches.picks[pick]))));
        if !rowless.is_empty() {
            let warning = format!("each column is taken for a pick, though there is no row for {}", some_of(&rowless));
            self.notices.push(Notice::Warning(warning));
        }
        self.matches.reading = "Each cell is the win rate of its row against its column.".into();
        // One triangle of a table may be padded with zeros.
        for is_upper in [false, true] {
            let is_in = |rate: &Rate| (rate.picks[0] < rate.picks[1]) == is_upper;
            if rates.iter().filter(|it| is_in(it)).count() > 1
                && rates.iter().all(|it| !is_in(it) || it.wins.value == 0.0)
            {
                rates.retain(|rate| !is_in(rate));
                self.matches.reading += " The half that holds only zeros is taken for empty.";
            }
        }
        self.settle_counts(&mut rates);
        self.add_rates(&rates, true, false)
    }

    /// Keeps the cells' own numbers of matches, if all have one. Scores that all add up to 10 are only ratios.
    fn settle_counts(&mut self, rates: &mut [Rate]) {
        let counted = rates.iter().filter(|rate| rate.matches.is_some()).count();
        let are_ratios = rates.iter().all(|rate| rate.matches == Some(10.0));
        self.matches.are_counted = counted == rates.len() && !are_ratios;
        if self.matches.are_counted {
            self.matches.reading += " It also has their number of matches.";
            return;
        } else if counted > 0 && !are_ratios {
            self.notices.push(Notice::Warning("only some cells give their number of matches, so none is used".into()));
        }
        rates.iter_mut().for_each(|rate| rate.matches = None);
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
            let (cell, picks) = (row.cell(place), [pick, opponent]);
            let (text, count) = rates::split(cell);
            let played = score(text).map(|[wins, losses]| wins + losses).filter(|it| it.fract() == 0.0 && *it < 1e9);
            match self.figure(cell) {
                Ok(Some(wins)) => {
                    rates.push(Rate { picks, line: row.line, wins, rest: None, matches: count.or(played) })
                }
                Ok(None) => {}
                Err(diagnostic) => self.refuse(row.line, diagnostic)?,
            }
        }
        Ok(())
    }
}

//! A row for each match.

use std::collections::HashMap;

use sandtable_core::matches::Score;
use sandtable_core::names::{self, clipped};
use sandtable_core::report::{counted, listed};
use sandtable_core::{Diagnostic, Sort};

use super::Reader;
use super::columns::{Column, Columns, Outcome, words};
use super::directed::Directed;
use super::rows::Rows;
use crate::SyntaxError;
use crate::roster::Notice;

const DRAWS: [&str; 11] = ["draw", "drawn", "tie", "tied", "stalemate", "timeout", "d", "=", "1/2_1/2", "½_½", "½"];
/// What programs write for a value that is missing.
const BLANKS: [&str; 8] = ["", "_", "none", "null", "nan", "na", "n/a", "nobody"];
const WINS: [&str; 8] = ["win", "won", "w", "victory", "true", "yes", "y", "1_0"];
const LOSSES: [&str; 10] = ["loss", "lose", "lost", "l", "defeat", "false", "no", "n", "0_1", "loses"];
/// With fewer matches than this, the two orders of a pair may well mirror each other by chance.
const SUSPICIOUSLY_MIRRORED: f64 = 40.0;

/// Who won a match: the first pick (0), the second (1), or nobody.
type Winner = Option<usize>;

/// Rows that are alike.
#[derive(PartialEq, Eq, Hash)]
struct Alike {
    picks: [usize; 2],
    /// The side that the row names beyond doubt, or else the outcome's cell as it is written.
    outcome: Result<usize, String>,
}

struct Seen {
    rows: u64,
    first_line: usize,
}

/// What the cells of the outcome's column mean. It is decided once for the whole column, since a pick may be called
/// `A` or `1`.
#[derive(Clone, Copy, PartialEq)]
enum Code {
    Picks,
    /// Words, and these numbers for a win of the first pick and of the second.
    Sides([f64; 2]),
}

impl Reader {
    pub(super) fn read_log(&mut self, rows: Rows, columns: &Columns) -> Result<(), SyntaxError> {
        let mut groups = HashMap::<Alike, Seen>::new();
        for row in rows {
            let row = row?;
            let Some(picks) = self.picks(&row, columns)? else { continue };
            let outcome = match &columns.outcome {
                Outcome::Winner(column, aliases) => {
                    let cell = row.cell(column.place);
                    let is_named = |alias: &Column| !cell.is_empty() && names::same(row.cell(alias.place), cell);
                    aliases.iter().flatten().position(is_named).ok_or_else(|| cell.to_owned())
                }
                Outcome::Result(column, _) => Err(row.cell(column.place).to_owned()),
                Outcome::FirstWins | Outcome::Totals(_) => Ok(0),
            };
            groups.entry(Alike { picks, outcome }).or_insert(Seen { rows: 0, first_line: row.line }).rows += 1;
        }
        let mut groups = Vec::from_iter(groups);
        groups.order_by_key(|(_, seen)| seen.first_line);

        let code = self.code(&groups, columns)?;
        let (mut directed, mut blanks) = (Directed::default(), Vec::new());
        for (Alike { picks, outcome }, seen) in &groups {
            let winner = match outcome {
                Ok(side) => Some(Some(*side)),
                Err(cell) => self.winner(cell, *picks, code, columns),
            };
            let cell = outcome.as_ref().err().map_or("", String::as_str);
            if winner.is_none() && BLANKS.contains(&&*names::fold(cell)) {
                blanks.push(seen);
            } else if winner.is_none() {
                self.refuse(seen.first_line, self.no_winner(cell, *picks))?;
            }
            let wins = [0, 1].map(|side| if winner == Some(Some(side)) { seen.rows as f64 } else { 0.0 });
            let score = Score { wins, matches: seen.rows as f64 };
            self.matches.add(*picks, score);
            directed.add(*picks, score);
        }
        if let Some(first) = blanks.first() {
            let rows = counted(blanks.iter().map(|seen| seen.rows).sum(), "row");
            let warning = format!("{rows} with no winner, from line {} on, counted as drawn", first.first_line);
            self.notices.push(Notice::Warning(warning + "; remove any match that was not finished"));
        }
        let played: f64 = self.matches.pairs.values().map(|score| score.matches).sum();
        if matches!(columns.outcome, Outcome::Result(..)) && played >= SUSPICIOUSLY_MIRRORED && directed.is_mirrored() {
            let warning = "each match seems to be listed twice, once for each side, which makes every interval too \
                           narrow; if so, keep one row of each";
            self.notices.push(Notice::Warning(warning.into()));
        }
        (self.matches.are_counted, self.matches.reading) = (true, reading(columns, code, &groups));
        Ok(())
    }

    /// Whichever code explains more of the rows.
    fn code(&self, groups: &[(Alike, Seen)], columns: &Columns) -> Result<Code, SyntaxError> {
        let cells =
            || groups.iter().filter_map(|(alike, seen)| Some((alike.outcome.as_ref().err()?, alike.picks, seen)));
        let with_number = |wanted: f64| cells().find(|(cell, ..)| self.number(cell, false) == Ok(Some(wanted)));
        let numbers = match (&columns.outcome, columns.sides) {
            _ if with_number(2.0).is_some() => [1.0, 2.0],
            (Outcome::Result(_, is_of_second), _) => {
                let loss = if with_number(-1.0).is_some() { -1.0 } else { 0.0 };
                if *is_of_second { [loss, 1.0] } else { [1.0, loss] }
            }
            (_, Some(["0", "1"])) => [0.0, 1.0],
            _ => [1.0, 2.0],
        };
        let explained = |code| -> u64 {
            cells()
                .filter(|&(cell, picks, _)| self.winner(cell, picks, code, columns).is_some())
                .map(|it| it.2.rows)
                .sum()
        };
        if explained(Code::Picks) >= explained(Code::Sides(numbers)) {
            return Ok(Code::Picks);
        }
        match with_number(0.0).filter(|_| numbers == [1.0, 2.0] && with_number(2.0).is_none()) {
            Some((_, _, seen)) => {
                let cause = "the winner is 0 or 1, and it is not clear whether 1 is the first pick or the second";
                let advice =
                    "name the picks' columns `pick0` and `pick1` if it is the second, or this one `first_won` if not";
                Err(SyntaxError::new(seen.first_line, cause, advice))
            }
            None => Ok(Code::Sides(numbers)),
        }
    }

    /// `None` if the cell means nothing in this code.
    fn winner(&self, cell: &str, picks: [usize; 2], code: Code, columns: &Columns) -> Option<Winner> {
        let word = names::fold(cell);
        let side = match code {
            Code::Picks => picks.iter().position(|pick| self.places.get(&word) == Some(pick)),
            Code::Sides(numbers) => match self.number(cell, false) {
                Ok(Some(number)) if numbers.contains(&number) => numbers.iter().position(|&own| own == number),
                Ok(Some(0.5 | 0.0 | -1.0)) => return Some(None),
                _ => side_of(cell, columns),
            },
        };
        side.map(Some).or_else(|| DRAWS.contains(&&*word).then_some(None))
    }

    fn no_winner(&self, cell: &str, picks: [usize; 2]) -> Diagnostic {
        let [first, second] = picks.map(|pick| clipped(&self.matches.picks[pick]));
        Diagnostic::new(format!("`{}` does not say who won {first} against {second}", clipped(cell)))
            .advise("name the winner in the same way as the other rows do, or write `draw`")
    }
}

/// The side that a word stands for: `home`, `Player 2`, `B`, or `loss` in a column of results.
fn side_of(cell: &str, columns: &Columns) -> Option<usize> {
    if let Outcome::Result(_, is_of_second) = columns.outcome {
        let own = usize::from(is_of_second);
        let word = names::fold(cell);
        let found = [(&WINS[..], own), (&LOSSES[..], 1 - own)].into_iter().find(|(known, _)| known.contains(&&*word));
        if let Some((_, side)) = found {
            return Some(side);
        }
    }
    let own_words = words(cell);
    let is_plain = |word: &String| ["p", "player", "team", "side", "win", "wins", "won"].contains(&word.as_str());
    let by_heading =
        columns.picks.iter().position(|column| !own_words.is_empty() && words(&column.heading) == own_words);
    by_heading.or_else(|| {
        let sides = columns.sides.into_iter().chain([["a", "b"], ["1", "2"], ["first", "second"]]);
        sides.into_iter().find_map(|sides| {
            let rest =
                Vec::from_iter(own_words.iter().filter(|word| sides.contains(&word.as_str()) || !is_plain(word)));
            sides.iter().position(|side| rest == [side])
        })
    })
}

fn reading(columns: &Columns, code: Code, groups: &[(Alike, Seen)]) -> String {
    let [first, second] = columns.picks.each_ref().map(Column::name);
    let has_numbers = groups.iter().any(|(alike, _)| alike.outcome.as_ref().is_err_and(|it| it.parse::<f64>().is_ok()));
    let outcome = match (&columns.outcome, code) {
        (Outcome::Winner(column, Some(aliases)), _) => {
            format!("{} names the winner as {} do", column.name(), listed(&aliases.each_ref().map(Column::name)))
        }
        (Outcome::Winner(column, _) | Outcome::Result(column, _), Code::Sides([own, other])) if has_numbers => {
            format!("{} is {own} where the first won and {other} where the second did", column.name())
        }
        (Outcome::Result(column, is_of_second), Code::Sides(_)) => {
            format!("{} says how it went for the {}", column.name(), if *is_of_second { "second" } else { "first" })
        }
        (Outcome::Winner(column, _) | Outcome::Result(column, _), _) => format!("{} names the winner", column.name()),
        (Outcome::FirstWins | Outcome::Totals(_), _) => "the first won".to_owned(),
    };
    format!("Each row is a match of {first} against {second}, and {outcome}.")
}

//! A row for each match.

use std::cmp::Ordering;
use std::collections::HashMap;

use sandtable_core::matches::Score;
use sandtable_core::names::{self, clipped};
use sandtable_core::report::{counted, listed};
use sandtable_core::{Diagnostic, Sort};

use super::Reader;
use super::code::{Cells, Code, DRAWS, Named};
use super::columns::Columns;
use super::directed::Directed;
use super::outcome::{Outcome, flag, is_sure_count};
use super::rows::{Row, Rows};
use super::sides::Column;
use crate::SyntaxError;
use crate::roster::Notice;

/// What programs write for a value that is missing.
const BLANKS: [&str; 8] = ["", "_", "none", "null", "nan", "na", "n/a", "nobody"];
/// With fewer matches than this, the two orders of a pair may well mirror each other by chance.
const SUSPICIOUSLY_MIRRORED: f64 = 40.0;

/// Rows that are alike.
#[derive(PartialEq, Eq, Hash)]
struct Alike {
    picks: [usize; 2],
    /// The side that the row names beyond doubt, or else the outcome's cell as it is written.
    outcome: Result<Named, String>,
}

struct Seen {
    rows: u64,
    /// The sum of their counts.
    counted: f64,
    first_line: usize,
}

impl Reader {
    pub(super) fn read_log(&mut self, rows: Rows, columns: &Columns) -> Result<(), SyntaxError> {
        let groups = self.groups(rows, columns)?;
        let cells = Vec::from_iter(groups.iter().filter_map(|(Alike { picks, outcome }, seen)| {
            Some(Cells { text: outcome.as_ref().err()?, picks: *picks, rows: seen.rows, first_line: seen.first_line })
        }));
        let code = self.code(&cells, columns)?;
        // A table that groups its matches has each row once.
        let count = (columns.count.as_ref())
            .filter(|column| is_sure_count(column) || groups.iter().all(|(_, seen)| seen.rows == 1));
        if let Some(column) = columns.count.as_ref().filter(|_| count.is_none()) {
            let advice = "call it `count` if it is the number of matches";
            self.notices
                .push(Notice::Warning(format!("each row is one match, whatever its {}; {advice}", column.name())));
        }

        if let Some(column) = count.filter(|column| !is_sure_count(column)) {
            let advice = "give it another heading if it is not";
            self.notices.push(Notice::Warning(format!(
                "{} is taken for each row's number of matches; {advice}",
                column.name()
            )));
        }
        let is_pick_and_draw = |it: &&Cells| {
            let is_a_word = it.text.len() > 1 && DRAWS.contains(&&*names::fold(it.text));
            code == Code::Picks && is_a_word && self.named(it.text, it.picks, code, columns).flatten().is_some()
        };
        if let Some(Cells { text, .. }) = cells.iter().find(is_pick_and_draw) {
            let warning = format!("`{text}` is a pick, so it counts as that pick's win; write `=` for a drawn match");
            self.notices.push(Notice::Warning(warning));
        }

        let matches_of = |seen: &Seen| count.map_or(seen.rows as f64, |_| seen.counted);
        let (mut directed, mut blanks, mut has_won) = (Directed::default(), Vec::new(), [false; 2]);
        for (Alike { picks, outcome }, seen) in &groups {
            let named = match outcome {
                Ok(named) => *named,
                Err(cell) => match self.named(cell, *picks, code, columns) {
                    Some(named) => named,
                    None if BLANKS.contains(&&*names::fold(cell)) => {
                        blanks.push(seen);
                        None
                    }
                    None => self.refuse(seen.first_line, self.no_winner(cell, *picks)).map(|()| None)?,
                },
            };
            let mut score = Score { wins: [0.0; 2], matches: matches_of(seen) };
            if let Some(winner) = named.map(|side| side ^ usize::from(columns.outcome.names_the_loser())) {
                (score.wins[winner], has_won[winner]) = (score.matches, true);
            }
            self.matches.add(*picks, score);
            directed.add(*picks, score);
        }
        if let Some(first) = blanks.first() {
            if matches!(columns.outcome, Outcome::Result(..)) && has_won[0] != has_won[1] {
                let cause = "no row says that the other side won, so an empty cell may be that or a draw";
                return Err(SyntaxError::new(first.first_line, cause, "write `win`, `loss` or `draw` in each"));
            }
            let rows = counted(blanks.iter().map(|seen| seen.rows).sum(), "row");
            let warning = format!("{rows} with no winner, from line {} on, counted as drawn", first.first_line);
            self.notices.push(Notice::Warning(warning + "; remove any match that was not finished"));
        }
        if let Some(column) = columns.guessed_winner.as_ref().map(Column::name) {
            let warning = format!("{column} is taken for the winner, since it repeats one of the picks");
            let advice = if columns.has_header {
                "head it `winner` or `loser`"
            } else {
                "add a header such as `first,second,winner`"
            };
            self.notices.push(Notice::Warning(format!("{warning}; {advice}")));
        }
        self.doubt_mirroring(&directed, columns);
        self.doubt_typos(groups.iter().map(|(alike, seen)| (alike.picks, matches_of(seen), seen.first_line)));
        (self.matches.are_counted, self.matches.reading) = (true, reading(columns, code, count));
        Ok(())
    }

    /// In the order of their first lines.
    fn groups(&mut self, rows: Rows, columns: &Columns) -> Result<Vec<(Alike, Seen)>, SyntaxError> {
        let mut groups = HashMap::<Alike, Seen>::new();
        for row in rows {
            let row = row?;
            let Some(picks) = self.picks(&row, columns)? else { continue };
            let count = columns.count.as_ref().map_or(Ok(1.0), |column| self.matches_in(&row, column));
            match count.and_then(|count| Ok((count, self.outcome_of(&row, columns)?))) {
                Ok((count, outcome)) => {
                    let unseen = Seen { rows: 0, counted: 0.0, first_line: row.line };
                    let seen = groups.entry(Alike { picks, outcome }).or_insert(unseen);
                    (seen.rows, seen.counted) = (seen.rows + 1, seen.counted + count);
                }
                Err(diagnostic) => self.refuse(row.line, diagnostic)?,
            }
        }
        let mut groups = Vec::from_iter(groups);
        groups.order_by_key(|(_, seen)| seen.first_line);
        Ok(groups)
    }

    fn outcome_of(&self, row: &Row, columns: &Columns) -> Result<Result<Named, String>, Diagnostic> {
        if columns.drawn.as_ref().is_some_and(|column| flag(row.cell(column.place)) == Some(true)) {
            return Ok(Ok(None));
        }
        Ok(match &columns.outcome {
            Outcome::Winner { column, aliases, .. } => {
                let cell = row.cell(column.place);
                let is_named = |alias: &Column| !cell.is_empty() && names::same(row.cell(alias.place), cell);
                aliases.iter().flatten().position(is_named).map(Some).ok_or_else(|| cell.to_owned())
            }
            Outcome::Result(column, _) => Err(row.cell(column.place).to_owned()),
            Outcome::Scores(scores) if scores.iter().all(|it| row.cell(it.place).is_empty()) => Err(String::new()),
            Outcome::Scores([first, second]) => {
                Ok(match self.score(row, first)?.total_cmp(&self.score(row, second)?) {
                    Ordering::Greater => Some(0),
                    Ordering::Less => Some(1),
                    Ordering::Equal => None,
                })
            }
            Outcome::Always(side) => Ok(Some(*side)),
            Outcome::Totals(_) => unreachable!("totals are read as a summary"),
        })
    }

    fn score(&self, row: &Row, column: &Column) -> Result<f64, Diagnostic> {
        let cell = row.cell(column.place);
        // To add 0 turns -0 into 0.
        self.number(cell, false)?.or(flag(cell).map(f64::from)).map(|score| score + 0.0).ok_or_else(|| {
            Diagnostic::new(format!("`{}` in {} is no score", clipped(cell), column.name())).advise("write a number")
        })
    }

    fn no_winner(&self, cell: &str, picks: [usize; 2]) -> Diagnostic {
        let [first, second] = picks.map(|pick| clipped(&self.matches.picks[pick]));
        Diagnostic::new(format!("`{}` does not say who won {first} against {second}", clipped(cell)))
            .advise("name the winner in the same way as the other rows do, or write `draw`")
    }

    /// In a true log, the two orders of a pair differ by about the square root of their matches.
    fn doubt_mirroring(&mut self, directed: &Directed, columns: &Columns) {
        let played: f64 = self.matches.pairs.values().map(|score| score.matches).sum();
        let is_of_views = matches!(columns.outcome, Outcome::Result(..)) || columns.picks.sides.are_views();
        if is_of_views && played >= SUSPICIOUSLY_MIRRORED && directed.asymmetry() <= played.sqrt() / 8.0 {
            let warning = "each match seems to be listed twice, once for each side, which makes every interval too \
                           narrow; if so, keep one row of each";
            self.notices.push(Notice::Warning(warning.into()));
        }
    }
}

fn reading(columns: &Columns, code: Code, count: Option<&Column>) -> String {
    let picks = columns.picks.columns.each_ref().map(Column::name);
    let [first, second] = &picks;
    let role = if columns.outcome.names_the_loser() { "loser" } else { "winner" };
    let outcome = match (&columns.outcome, code) {
        (Outcome::Winner { column, aliases: Some(aliases), .. }, _) => {
            format!("{} names the {role} as {} do", column.name(), listed(&aliases.each_ref().map(Column::name)))
        }
        (Outcome::Winner { column, .. } | Outcome::Result(column, _), Code::Numbers([own, other], draw)) => format!(
            "{} is {own} if {first} is the {role}, {other} if {second} is, and {draw} for a draw",
            column.name()
        ),
        (Outcome::Result(column, side), Code::Words | Code::Flags) => {
            format!(
                "{} says how it went for {}",
                column.name(),
                picks[side ^ usize::from(column.has(&["lost", "loss"]))]
            )
        }
        (Outcome::Winner { column, .. } | Outcome::Result(column, _), _) => {
            format!("{} names the {role}", column.name())
        }
        (Outcome::Scores([own, other]), _) => format!("the higher of {} and {} wins", own.name(), other.name()),
        (Outcome::Always(side), _) => format!("{} won", picks[*side]),
        (Outcome::Totals(_), _) => unreachable!("totals are read as a summary"),
    };
    let matches = count.map_or_else(|| "a match".to_owned(), |column| format!("{} matches", column.name()));
    let drawn = columns.drawn.as_ref().map(|column| format!(", unless {} says that it was drawn", column.name()));
    format!("Each row is {matches} of {first} against {second}, and {outcome}{}.", drawn.unwrap_or_default())
}

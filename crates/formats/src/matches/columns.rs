//! Which columns hold the two picks.

use std::collections::HashSet;

use sandtable_core::Diagnostic;
use sandtable_core::names;

use super::outcome::{Outcome, is_rate, says_who_won, translated};
use super::rows::Row;
use super::sides::{Column, OPPONENTS, Sides};
use crate::SyntaxError;

pub(super) const ADVICE: &str = "give it the columns `first`, `second` and `winner`, with a row for each match";

/// How far down the header may be, below a title and remarks.
pub(super) const HEADER_ROWS: usize = 16;
/// How many columns are looked at.
const MOST_COLUMNS: usize = 256;

pub(super) const PICKS: [&str; 20] = [
    "pick",
    "deck",
    "character",
    "char",
    "hero",
    "champion",
    "commander",
    "leader",
    "fighter",
    "class",
    "faction",
    "race",
    "civ",
    "civilization",
    "unit",
    "kind",
    "army",
    "archetype",
    "build",
    "strategy",
];

pub(super) struct Columns {
    pub has_header: bool,
    pub picks: Picks,
    pub outcome: Outcome,
    /// The column of the outcome, if only its cells suggest that it is. They would look the same if it were the loser's.
    pub guessed_winner: Option<Column>,
    /// In a log, a flag that is set where the match was drawn.
    pub drawn: Option<Column>,
    /// In a log, what may be the number of matches that a row stands for.
    pub count: Option<Column>,
    /// The others whose headings are about winning or losing.
    pub unused: Vec<Column>,
}

pub(super) struct Picks {
    pub columns: [Column; 2],
    pub sides: Sides,
}

impl Picks {
    /// A result is that of the first pick, so the opponent's column comes second wherever it stands.
    fn new(mut columns: [Column; 2]) -> Self {
        if Sides::of(columns.each_ref()).opponent() == Some(0) {
            columns.reverse();
        }
        Self { sides: Sides::of(columns.each_ref()), columns }
    }
}

/// The columns, and the place in `sample` of the header, or of the first match if there is no header.
pub(super) fn find(sample: &[Row], named: &[String]) -> Result<(usize, Columns), SyntaxError> {
    let wide = || (0..sample.len().min(HEADER_ROWS)).filter(|&start| sample[start].filled() > 1);
    let table = |start: usize| {
        let headings = sample[start].cells.iter().take(MOST_COLUMNS).enumerate();
        Table {
            columns: headings.map(|(place, heading)| Column::new(place, heading)).collect(),
            rows: &sample[start + 1..],
        }
    };
    let Some(widest) = wide().rev().max_by_key(|&start| sample[start].filled()) else {
        return Err(SyntaxError::new(0, "the file has no table", ADVICE));
    };
    if !named.is_empty() {
        let found = wide().find_map(|start| Some((start, table(start).as_named(named).ok()?)));
        let refuse = |fault: Diagnostic| SyntaxError::on_line(sample[widest].line, fault.see("columns"));
        return found.map_or_else(|| table(widest).as_named(named).map(|it| (widest, it)).map_err(refuse), Ok);
    }
    let by_headings = wide().find_map(|start| Some((start, table(start).by_headings()?)));
    by_headings.or_else(|| Some((widest, table(widest).by_cells(&sample[widest])?))).ok_or_else(|| {
        let cause = "it is not clear which columns hold the two picks and the winner";
        let advice = "keep only the names and the rates of a table, or name those three columns of a log";
        SyntaxError::new(sample[widest].line, cause, advice).see("columns")
    })
}

/// A header, and the first rows below it.
pub(super) struct Table<'a> {
    pub columns: Vec<Column>,
    pub rows: &'a [Row],
}

impl Table<'_> {
    fn with_outcome(&self, picks: Picks, outcome: Outcome) -> Columns {
        let used = [picks.columns.iter().collect(), outcome.columns()].concat();
        let is_unused = |column: &&Column| says_who_won(column) && used.iter().all(|it| it.place != column.place);
        let unused = self.columns.iter().filter(is_unused).cloned().collect();
        let (drawn, count) = (self.drawn(&picks), self.count(&picks));
        Columns { has_header: true, picks, outcome, guessed_winner: None, drawn, count, unused }
    }

    fn as_named(&self, named: &[String]) -> Result<Columns, Diagnostic> {
        let headings = self.columns.iter().map(|column| column.heading.as_str());
        let places = named.iter().map(|name| names::find("column", name, headings.clone()));
        let places = places.collect::<Result<Vec<_>, _>>()?;
        let (&[first, second, ref third @ ..], 2..=3) = (&places[..], places.len()) else {
            return Err(
                Diagnostic::new("two or three columns are needed").advise("name the two picks, and then the winner")
            );
        };
        if first == second || third.contains(&first) || third.contains(&second) {
            return Err(Diagnostic::new("a column is named twice"));
        }
        let picks = Picks::new([first, second].map(|place| self.columns[place].clone()));
        let outcome = match third.first() {
            Some(&place) => {
                let column = &self.columns[place];
                let foreign = translated(column).filter(|_| !self.is_numeric(column));
                Some(self.outcome_in(foreign.as_ref().unwrap_or(column), &picks))
            }
            None => self.outcome(&picks),
        };
        let no_winner =
            || Diagnostic::new("it is not clear which column says who won").advise("name it after the two picks");
        Ok(self.with_outcome(picks, outcome.ok_or_else(no_winner)?))
    }

    fn by_headings(&self) -> Option<Columns> {
        let rank = |pair @ [first, second]: &[Column; 2]| {
            let is_numeric = self.is_numeric(first) && self.is_numeric(second);
            let is_of_a_person = first.has(&["player", "user", "name", "id", "p"]);
            (!first.has(&PICKS), !self.share_a_name(pair), !second.has(&PICKS), is_numeric, is_of_a_person)
        };
        let is_of_totals = |[first, _]: &[Column; 2]| first.has(&["wins", "won", "win"]) || is_rate(first);
        let mut pairs = self.pairs();
        pairs.retain(|pair| !is_of_totals(pair));
        pairs.sort_by_cached_key(rank);
        // With no such pair, or one of mere figures, the winner's cells may show which two columns it names.
        let winners = self.columns.iter().filter(|column| column.has(&["winner", "victor"]));
        let named = Vec::from_iter(winners.filter_map(|winner| self.named_by(winner)));
        let is_of_figures = |[first, _]: &[Column; 2]| self.is_numeric(first) && !first.has(&PICKS);
        if pairs.first().is_some_and(is_of_figures) && named.first().is_some_and(|pair| !is_of_figures(pair)) {
            pairs.clear();
        }
        pairs.extend(named);
        let of_text = self.columns.iter().filter(|column| !self.is_numeric(column) && !says_who_won(column));
        let of_text = <[Column; 2]>::try_from(Vec::from_iter(of_text.cloned()));
        pairs.extend(of_text.ok().filter(|pair| self.share_a_name(pair)));
        let picks = Picks::new(pairs.into_iter().next()?);
        let outcome = self.outcome(&picks)?;
        Some(self.with_outcome(picks, outcome))
    }

    /// For headings in any language, or none: a column whose cells repeat those of one of two others.
    fn by_cells(&self, first_row: &Row) -> Option<Columns> {
        let foreign = Vec::from_iter(self.columns.iter().filter_map(translated));
        let mut candidates = foreign.iter().chain(self.columns.iter().rev());
        let (winner, picks) = candidates.find_map(|winner| Some((winner, self.named_by(winner)?)))?;
        // It may have a rival, as the winner of a match has in that of the toss, or in its loser if neither is named.
        let repeats_a_pick = |column: &Column| {
            picks.iter().all(|pick| pick.place != column.place)
                && self.is_most(self.equal(column, &picks[0]) | self.equal(column, &picks[1]))
        };
        let is_guessed = !says_who_won(winner);
        let is_rival = |column: &Column| says_who_won(column) || (is_guessed && repeats_a_pick(column));
        if self.columns.iter().any(|column| column.place != winner.place && is_rival(column)) {
            return None;
        }
        let is_a_pick = |column: &Column| {
            let name = first_row.cell(column.place);
            self.rows.iter().any(|row| picks.iter().any(|pick| names::same(row.cell(pick.place), name)))
        };
        let has_won = |pick: &Column| names::same(first_row.cell(pick.place), first_row.cell(winner.place));
        let has_header = !picks.iter().any(|pick| is_a_pick(pick) || has_won(pick));
        let own = |column: &Column| if has_header { column.clone() } else { Column::new(column.place, "") };
        let picks = Picks::new(picks.each_ref().map(own));
        let outcome = self.outcome_in(&own(winner), &picks);
        let guessed_winner = is_guessed.then(|| own(winner));
        Some(Columns { has_header, picks, outcome, guessed_winner, drawn: None, count: None, unused: Vec::new() })
    }

    /// Each two columns whose headings differ only in their side.
    pub(super) fn pairs(&self) -> Vec<[Column; 2]> {
        let all = self.columns.iter().flat_map(|first| self.columns.iter().map(move |second| [first, second]));
        let is_pair = |&[first, second]: &[&Column; 2]| {
            let (sides, are_in_order) = (Sides::of([first, second]), first.place < second.place);
            let is_opponent = (first.has(&PICKS) || first.place + 1 == second.place)
                && second.words.len() == 1
                && second.has(&OPPONENTS);
            // As `radiant_hero` and `dire_hero` are, unless the other order is the known one.
            let are_twins = are_in_order
                && first.words.iter().any(|word| PICKS.contains(&word.as_str()) && second.words.contains(word))
                && sides.marks().is_some_and(|marks| !marks.contains(&""))
                && !Sides::of([second, first]).are_known(false)
                && ![first, second].into_iter().any(says_who_won)
                && self.share_a_name(&[first.clone(), second.clone()]);
            first.place != second.place
                && !first.words.is_empty()
                && (sides.are_known(are_in_order) || is_opponent || are_twins)
        };
        all.filter(is_pair).map(|pair| pair.map(Column::clone)).collect()
    }

    pub(super) fn cells<'a>(&'a self, column: &'a Column) -> impl Iterator<Item = &'a str> {
        self.rows.iter().map(|row| row.cell(column.place)).filter(|cell| !cell.is_empty())
    }

    fn share_a_name(&self, [first, second]: &[Column; 2]) -> bool {
        let names = HashSet::<String>::from_iter(self.cells(first).map(names::fold));
        self.cells(second).any(|cell| names.contains(&names::fold(cell)))
    }

    pub(super) fn is_numeric(&self, column: &Column) -> bool {
        self.cells(column).all(|cell| !cell.contains(char::is_alphabetic))
    }

    /// A bit for each row in which the two columns have the same text.
    pub(super) fn equal(&self, a: &Column, b: &Column) -> u128 {
        let is_equal = |row: &Row| !row.cell(a.place).is_empty() && names::same(row.cell(a.place), row.cell(b.place));
        self.rows.iter().fold(0, |bits, row| bits << 1 | u128::from(is_equal(row)))
    }

    /// The rest may be draws.
    pub(super) fn is_most(&self, rows: u128) -> bool {
        rows.count_ones() as usize * 10 > self.rows.len() * 7
    }

    /// The two columns that `winner` repeats one of, in most rows.
    pub(super) fn named_by(&self, winner: &Column) -> Option<[Column; 2]> {
        let others = self.columns.iter().filter(|column| column.place != winner.place);
        let others = Vec::from_iter(others.map(|column| (column, self.equal(winner, column))));
        let pairs = (0..others.len()).flat_map(|first| (first + 1..others.len()).map(move |second| (first, second)));
        let (first, second) = pairs.max_by_key(|&(first, second)| (others[first].1 | others[second].1).count_ones())?;
        let pair = [others[first], others[second]];
        let is_named =
            self.is_most(pair[0].1 | pair[1].1) && (others.len() == 2 || pair.iter().all(|(_, rows)| *rows != 0));
        is_named.then(|| pair.map(|(column, _)| column.clone()))
    }
}

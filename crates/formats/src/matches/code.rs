//! What the cells of a log's outcome mean. That is decided once for the whole column, since a pick may be called `A`,
//! and a 1 may be a win, a side or a draw's point.

use sandtable_core::names;

use super::Reader;
use super::columns::Columns;
use super::outcome::{Outcome, flag, score};
use super::sides::words;
use crate::SyntaxError;

pub(super) const DRAWS: [&str; 13] =
    ["draw", "drawn", "tie", "tied", "stalemate", "timeout", "d", "t", "x", "=", "1/2_1/2", "½_½", "½"];
const WINS: [&str; 4] = ["win", "won", "w", "victory"];
const LOSSES: [&str; 6] = ["loss", "lose", "lost", "l", "defeat", "loses"];
/// Words that may stand beside the name of a side or a pick.
const FILLERS: [&str; 8] = ["p", "player", "team", "side", "win", "wins", "won", "victory"];

/// The side that a cell names (0 or 1), or nobody.
pub(super) type Named = Option<usize>;

/// The rows that have this cell and these picks.
pub(super) struct Cells<'a> {
    pub text: &'a str,
    pub picks: [usize; 2],
    pub rows: u64,
    pub first_line: usize,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Code {
    Picks,
    /// As in `H` and `A`.
    Initials([char; 2]),
    /// As in `home`, `Player 2`, `loss` and `2-1`.
    Words,
    /// As in `true` and `f`.
    Flags,
    /// The number for each side, and that for a draw.
    Numbers([f64; 2], f64),
}

impl Reader {
    /// Whichever code explains the most rows. Ties go to the one that finds fewer draws, and then to the first.
    pub(super) fn code(&self, cells: &[Cells], columns: &Columns) -> Result<Code, SyntaxError> {
        let explained = |code: Code| -> u64 {
            cells.iter().filter(|it| self.named(it.text, it.picks, code, columns).is_some()).map(|it| it.rows).sum()
        };
        let is_used = |letter: &char| cells.iter().any(|it| names::same(it.text, &letter.to_string()));
        let initials = columns.picks.sides.initials().filter(|initials| initials.iter().any(is_used));
        let mut codes = Vec::from_iter([Code::Picks].into_iter().chain(initials.map(Code::Initials)));
        let numbers = Vec::from_iter(cells.iter().filter_map(|it| Some((self.number(it.text, false).ok()??, it))));
        if numbers.iter().map(|(_, it)| it.rows).sum::<u64>() > explained(Code::Picks) {
            codes.push(number_code(&numbers, columns)?);
        }
        codes.extend([Code::Flags, Code::Words]);
        let decided = |code: Code| -> u64 {
            let has_winner = |it: &&Cells| self.named(it.text, it.picks, code, columns).flatten().is_some();
            cells.iter().filter(has_winner).map(|it| it.rows).sum()
        };
        Ok(codes.into_iter().rev().max_by_key(|&code| (explained(code), decided(code))).unwrap_or(Code::Picks))
    }

    /// `None` if the cell means nothing in this code.
    pub(super) fn named(&self, cell: &str, picks: [usize; 2], code: Code, columns: &Columns) -> Option<Named> {
        let word = names::fold(cell);
        let side = match code {
            Code::Picks => {
                let bare = FILLERS.iter().find_map(|filler| word.strip_suffix(filler)?.strip_suffix('_'));
                let place = self.places.get(&word).or_else(|| self.places.get(bare?));
                picks.iter().position(|pick| place == Some(pick))
            }
            Code::Initials(initials) => initials.iter().position(|initial| word == initial.to_string()),
            Code::Words => match score(cell) {
                Some([own, other]) if own == other => return Some(None),
                Some([own, other]) => Some(viewer(columns).unwrap_or(0) ^ usize::from(own < other)),
                None if cell.contains(char::is_alphabetic) => side_in_words(cell, columns),
                None => None,
            },
            Code::Flags => match flag(cell).filter(|_| cell.contains(char::is_alphabetic)) {
                Some(has_won) => return viewer(columns).map(|side| Some(side ^ usize::from(!has_won))),
                None => None,
            },
            Code::Numbers(sides, draw) => match self.number(cell, false) {
                Ok(Some(number)) if number == draw => return Some(None),
                Ok(Some(number)) => sides.iter().position(|&own| own == number),
                _ => side_in_words(cell, columns),
            },
        };
        side.map(Some).or_else(|| DRAWS.contains(&&*word).then_some(None))
    }
}

/// The side for which the column says whether it won.
fn viewer(columns: &Columns) -> Option<usize> {
    if let Outcome::Result(_, side) = columns.outcome { Some(side) } else { None }
}

fn number_code(numbers: &[(f64, &Cells)], columns: &Columns) -> Result<Code, SyntaxError> {
    let rows = |wanted: f64| numbers.iter().filter(|(number, _)| *number == wanted).map(|(_, it)| it.rows).sum::<u64>();
    let [minus_ones, zeros, ones, twos, threes] = [-1.0, 0.0, 1.0, 2.0, 3.0].map(rows);
    let sides = &columns.picks.sides;
    let in_order =
        |side: Option<usize>, [own, other]: [f64; 2]| if side == Some(1) { [other, own] } else { [own, other] };
    let ambiguous = |cause: &str, advice: &str| Err(SyntaxError::new(numbers[0].1.first_line, cause, advice));
    let Outcome::Result(column, side) = &columns.outcome else {
        let are_numbered = sides.marks().is_some_and(|marks| marks.contains(&"2"));
        return match sides.named("0") {
            Some(side) => Ok(Code::Numbers(in_order(Some(side), [0.0, 1.0]), -1.0)),
            None if zeros == 0 || (twos > 0 && (are_numbered || zeros < ones.min(twos))) => {
                Ok(Code::Numbers(in_order(sides.named("1"), [1.0, 2.0]), if minus_ones > 0 { -1.0 } else { 0.0 }))
            }
            None => ambiguous(
                "the winner is 0 or 1, and it is not clear whether 1 is the first pick or the second",
                "name the picks' columns `pick0` and `pick1` if it is the second, or this one `first_won` if not",
            ),
        };
    };
    let (win, loss, draw) = match () {
        () if column.has(&["won", "win", "wins", "lost", "loss"]) => (1.0, 0.0, 0.5),
        () if threes > 0 && twos == 0 => (3.0, 0.0, 1.0),
        () if twos > 0 && zeros == 0 => return Ok(Code::Numbers(in_order(sides.named("1"), [1.0, 2.0]), 0.0)),
        () if twos > 0 && ones == 0 => (2.0, 0.0, 1.0),
        () if twos > 0 => {
            return ambiguous(
                "the results are 0, 1 and 2, which may be points or the number of the side that won",
                "write `win`, `draw` and `loss`, or call the column `winner` if they are sides",
            );
        }
        () => (1.0, 0.0, 0.5),
    };
    let (loss, draw) = if minus_ones > 0 && win == 1.0 { (-1.0, 0.0) } else { (loss, draw) };
    Ok(Code::Numbers(in_order(Some(*side), [win, loss]), draw))
}

/// The side that words stand for: `home`, `Player 2`, `B`, or `loss` in a column of results.
fn side_in_words(cell: &str, columns: &Columns) -> Option<usize> {
    let (word, own_words) = (names::fold(cell), words(cell));
    let by_result = viewer(columns).and_then(|side| {
        [&WINS[..], &LOSSES].iter().position(|known| known.contains(&&*word)).map(|has_lost| side ^ has_lost)
    });
    let picks = &columns.picks;
    let by_heading = || picks.columns.iter().position(|column| !own_words.is_empty() && column.words == own_words);
    let by_side = || {
        let telling = own_words.iter().filter(|word| own_words.len() == 1 || !FILLERS.contains(&word.as_str()));
        match Vec::from_iter(telling)[..] {
            // In a column of 1, X and 2, the X is a draw.
            [only] if only != "x" || picks.sides.marks().is_some_and(|it| it.contains(&"x")) => picks.sides.named(only),
            _ => None,
        }
    };
    by_result.or_else(by_heading).or_else(by_side)
}

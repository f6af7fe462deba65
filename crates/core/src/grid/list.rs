//! Maps that are lists. Each inner list is a column, and a flat list of strings is rows.

use serde_json::Value;

use super::rows::side_by_side;
use super::{Cell, Grid, SIDE, too_large};
use crate::{Diagnostic, names};

const QUOTES: [char; 6] = ['"', '\'', '‘', '’', '“', '”'];

#[derive(Clone, Copy, PartialEq)]
enum Token<'a> {
    Open,
    Close,
    Equals,
    Word(&'a str),
    Quoted(&'a str),
}

/// Each token with its line. Commas, spaces and comments only separate tokens.
fn tokens(text: &str) -> impl Iterator<Item = (usize, Token<'_>)> + Clone {
    let separates = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '\\');
    text.lines().enumerate().flat_map(move |(line, mut rest)| {
        std::iter::from_fn(move || {
            rest = rest.trim_start_matches(separates);
            let mut chars = rest.chars();
            let (first, tail) = (chars.next()?, chars.as_str());
            let (token, after) = match first {
                '[' | '(' => (Token::Open, tail),
                ']' | ')' => (Token::Close, tail),
                '=' => (Token::Equals, tail),
                // A `#` starts a comment, unless its cell ends right after it: then it is a wall.
                '#' if !tail.trim_start().starts_with([',', ']', ')']) => return None,
                '/' if tail.starts_with('/') => return None,
                _ if QUOTES.contains(&first) => {
                    let (quoted, after) = tail.split_once(QUOTES).unwrap_or((tail, ""));
                    (Token::Quoted(quoted), after)
                }
                _ => {
                    let (word, after) =
                        rest.split_at(rest.find(|c| separates(c) || "[]()=".contains(c)).unwrap_or(rest.len()));
                    (Token::Word(word), after)
                }
            };
            rest = after;
            Some((line, token))
        })
    })
}

/// The tokens after `grid: list[list[int]] =`, or all of them if the list is not assigned to anything.
fn tokens_of_value(text: &str) -> impl Iterator<Item = (usize, Token<'_>)> {
    // The left side of an assignment has no number and no quote, which tells its `=` from that of `dtype=int`.
    let is_data = |token| match token {
        Token::Word(word) => word.starts_with(|c: char| c.is_ascii_digit()),
        token => matches!(token, Token::Quoted(_)),
    };
    let equals = tokens(text).take_while(|&(_, token)| !is_data(token)).position(|(_, token)| token == Token::Equals);
    tokens(text).skip(equals.map_or(0, |position| position + 1))
}

impl<'a> Grid<'a> {
    /// Reads a list that TOML or JSON has already parsed. Its cells have no lines, so all are given line 0.
    pub fn from_list(list: &'a [Value], long_tiles: &[&str]) -> Result<Self, Diagnostic> {
        let mut innermost = Vec::new();
        collect_innermost(list, &mut innermost)?;
        if innermost.len() > SIDE || innermost.iter().any(|list| list.len() > SIDE) {
            return Err(too_large(0));
        }
        let all_strings = innermost.iter().copied().flatten().all(Value::is_string);
        let strips = innermost.iter().map(|list| list.iter().map(cell).collect()).collect();
        Ok(Self::from_innermost(strips, all_strings, long_tiles))
    }

    /// Reads a list as JSON, Python or NumPy prints it.
    pub(super) fn from_pasted_list(text: &'a str, long_tiles: &[&str]) -> Result<Self, Diagnostic> {
        let mut strips: Vec<Vec<Cell>> = Vec::new();
        let mut open_lines = Vec::new();
        // The cells since the last opening bracket, as long as no other bracket has followed it.
        let mut innermost: Option<Vec<Cell>> = None;
        let (mut all_strings, mut stray, mut previous) = (true, None, Token::Open);
        for (line, token) in tokens_of_value(text) {
            match token {
                Token::Open => {
                    stray = stray.or(innermost.replace(Vec::new()).and_then(|cells| cells.into_iter().next()));
                    open_lines.push(line);
                }
                Token::Close => {
                    let unopened = || Diagnostic::new("a bracket closes that was never opened").in_row(line);
                    open_lines.pop().ok_or_else(unopened)?;
                    strips.extend(innermost.take());
                }
                Token::Word(text) | Token::Quoted(text) => {
                    let cell = Cell { text: text.trim().into(), line };
                    // Words such as `dtype=int` may stand between the inner lists, but a tile may not.
                    let is_tile = text.chars().count() == 1 || text.parse::<f64>().is_ok();
                    if let Some(cells) = &mut innermost {
                        cells.push(cell);
                        all_strings &= token == Token::Quoted(text);
                    } else if is_tile && !open_lines.is_empty() && previous != Token::Equals {
                        stray = stray.or(Some(cell));
                    }
                }
                Token::Equals => {}
            }
            if strips.len() > SIDE || innermost.as_ref().is_some_and(|cells| cells.len() > SIDE) {
                return Err(too_large(line));
            }
            previous = token;
        }
        if let Some(&line) = open_lines.last() {
            return Err(Diagnostic::new("a bracket is never closed").advise("paste the whole list").in_row(line));
        }
        stray.map_or_else(|| Ok(Self::from_innermost(strips, all_strings, long_tiles)), |cell| Err(outside(&cell)))
    }

    /// The innermost lists are the columns, unless there is only one and its strings are whole rows.
    fn from_innermost(lists: Vec<Vec<Cell<'a>>>, all_strings: bool, long_tiles: &[&str]) -> Self {
        let is_row = |cell: &Cell| side_by_side(&cell.text, long_tiles).nth(1).is_some();
        let tiles = |row: &Cell| {
            let cell = |tile: &str| Cell { text: tile.to_owned().into(), line: row.line };
            side_by_side(&row.text, long_tiles).map(cell).collect()
        };
        match lists.as_slice() {
            [rows] if all_strings && rows.iter().any(is_row) => {
                Self { strips: rows.iter().map(tiles).collect(), by_column: false }
            }
            _ => Self { strips: lists, by_column: true },
        }
    }
}

/// Finds the lists that hold no other list.
fn collect_innermost<'a>(list: &'a [Value], found: &mut Vec<&'a [Value]>) -> Result<(), Diagnostic> {
    if !list.iter().any(Value::is_array) {
        found.push(list);
        return Ok(());
    }
    // As in a pasted list, a word may stand between the inner lists, but a tile may not.
    let is_word =
        |item: &&Value| item.as_str().is_some_and(|text| text.chars().count() > 1 && text.parse::<f64>().is_err());
    let mut items = list.iter().filter(|item| !is_word(item));
    items.try_for_each(|item| collect_innermost(item.as_array().ok_or_else(|| outside(&cell(item)))?, found))
}

fn cell(value: &Value) -> Cell<'_> {
    Cell { text: value.as_str().map_or_else(|| value.to_string().into(), |text| text.trim().into()), line: 0 }
}

fn outside(cell: &Cell) -> Diagnostic {
    let cause = format!("`{}` stands outside the inner lists", names::clipped(&cell.text));
    Diagnostic::new(cause).advise("put each column in its own brackets").in_row(cell.line)
}

//! A list as JSON, Python or NumPy prints it. Inner lists are columns; a flat list of strings is rows.

use sandtable_core::Diagnostic;

use super::{Cell, SIDE, Sheet, rows, too_large};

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
                // A bare wall is followed by the end of its cell, and a comment is not.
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

pub(super) fn cut(text: &str) -> Result<Sheet<'_>, Diagnostic> {
    // What is assigned to, as in `grid: list[list[int]] =`, has no digit and no quote.
    let is_data = |token| match token {
        Token::Word(word) => word.starts_with(|c: char| c.is_ascii_digit()),
        token => matches!(token, Token::Quoted(_)),
    };
    let assignment =
        tokens(text).take_while(|&(_, token)| !is_data(token)).position(|(_, token)| token == Token::Equals);

    let mut strips: Vec<Vec<Cell>> = Vec::new();
    let mut open_lines = Vec::new();
    // The cells since the last opening bracket, as long as no other bracket has followed it.
    let mut innermost: Option<Vec<Cell>> = None;
    let mut all_quoted = true;
    let mut stray = None;
    for (line, token) in tokens(text).skip(assignment.map_or(0, |position| position + 1)) {
        match token {
            Token::Open => {
                stray = stray.or(innermost.replace(Vec::new()).and_then(|cells| cells.first().copied()));
                open_lines.push(line);
            }
            Token::Close => {
                open_lines
                    .pop()
                    .ok_or_else(|| Diagnostic::new("a bracket closes that was never opened").in_row(line))?;
                strips.extend(innermost.take());
            }
            Token::Word(text) | Token::Quoted(text) => match &mut innermost {
                Some(cells) => {
                    cells.push(Cell { text: text.trim(), line });
                    all_quoted &= token == Token::Quoted(text);
                }
                // Words such as `dtype=int` may stand between the brackets, but a tile may not.
                None if !open_lines.is_empty() => {
                    stray = stray.or(Some(Cell { text, line }).filter(|cell| cell.code().is_some()));
                }
                None => {}
            },
            Token::Equals => {}
        }
        if strips.len() > SIDE || innermost.as_ref().is_some_and(|cells| cells.len() > SIDE) {
            return Err(too_large(line));
        }
    }
    if let Some(&line) = open_lines.last() {
        return Err(Diagnostic::new("a bracket is never closed").advise("paste the whole list").in_row(line));
    }
    if let Some(cell) = stray {
        let cause = format!("`{}` stands outside the inner lists", sandtable_core::names::clipped(cell.text));
        return Err(Diagnostic::new(cause).advise("put each column in its own brackets").in_row(cell.line));
    }
    match strips.as_slice() {
        [strings] if all_quoted && strings.iter().any(|cell| cell.text.len() > 1 && cell.text != "12") => {
            Ok(Sheet { strips: strings.iter().copied().map(rows::unpack).collect(), by_column: false })
        }
        _ => Ok(Sheet { strips, by_column: true }),
    }
}

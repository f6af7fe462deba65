//! Text in which a line is a row: characters, codes, or CSV.

use sandtable_core::Diagnostic;

use super::{Cell, SIDE, Sheet, too_large};

const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// A sheet may have a header and an index, and empty cells around the map.
const CELLS_MAX: usize = 2 * SIDE;

pub(super) fn cut(text: &str) -> Result<Sheet<'_>, Diagnostic> {
    let line_end = if text.contains('\n') { '\n' } else { '\r' };
    let is_blank = |row: &str| row.chars().all(|c| c.is_whitespace() || DELIMITERS.contains(&c));
    let is_excel_hint = |row: &str| row.trim_start().starts_with("sep=");
    let rows = text.split(line_end).enumerate().filter(|(_, row)| !is_blank(row) && !is_excel_hint(row));
    let rows: Vec<(usize, &str)> = rows.take(CELLS_MAX).collect();
    let delimiter = DELIMITERS.into_iter().find(|&c| rows.iter().any(|(_, row)| row.trim().contains(c)));
    // In a drawing, a space is a mistake to point at. Between single tiles, it is a separator.
    let is_tile = |text: &str| text.chars().count() == 1 || text.len() <= 2 && text.parse::<u8>().is_ok();
    let is_spaced = |row: &str| {
        row.split_whitespace().all(|text| is_tile(text) || text.contains(['.', 'e']) && text.parse::<f64>().is_ok())
    };
    let spaced = rows.iter().any(|(_, row)| row.split_whitespace().nth(1).is_some())
        && rows.iter().all(|(_, row)| is_spaced(row));

    let mut strips = Vec::new();
    for (line, row) in rows {
        let texts: Vec<&str> = match delimiter {
            Some(delimiter) => {
                let row = row.trim_end_matches(|c: char| c == delimiter || c.is_whitespace());
                row.split(delimiter).map(unquoted).take(CELLS_MAX).collect()
            }
            None if spaced => row.split_whitespace().take(CELLS_MAX).collect(),
            None => packed(unquoted(row)).collect(),
        };
        if texts.len() >= CELLS_MAX {
            return Err(too_large(line));
        }
        strips.push(texts.into_iter().map(|text| Cell { text, line }).collect());
    }
    drop_margins(&mut strips);
    // Rows copied out of a program, each in quotes and followed by a comma, have been cut into one cell each.
    if delimiter.is_some() && strips.iter().all(|strip| strip.len() == 1) {
        strips = strips.iter().map(|strip| unpack(strip[0])).collect();
    }
    Ok(Sheet { strips, by_column: false })
}

fn unquoted(text: &str) -> &str {
    text.trim().trim_matches(['"', '\'']).trim()
}

/// The cells of a row that has no separators.
pub(super) fn unpack(row: Cell<'_>) -> Vec<Cell<'_>> {
    packed(row.text).map(|text| Cell { text, ..row }).collect()
}

/// A character is a tile. No tile has the code 2, so `12` can only be a monster.
fn packed(mut row: &str) -> impl Iterator<Item = &str> {
    let next = move || {
        let length = if row.starts_with("12") { 2 } else { row.chars().next()?.len_utf8() };
        let (cell, rest) = row.split_at(length);
        row = rest;
        Some(cell)
    };
    std::iter::from_fn(next).take(CELLS_MAX)
}

/// Removes empty columns on the left, and the header and index that pandas writes.
fn drop_margins(strips: &mut Vec<Vec<Cell<'_>>>) {
    let empty = strips.iter().map(|strip| strip.iter().take_while(|cell| cell.text.is_empty()).count()).min();
    let drop_columns = |strips: &mut Vec<Vec<Cell<'_>>>, count: usize| {
        strips.iter_mut().for_each(|strip| drop(strip.drain(..count.min(strip.len()))));
    };
    drop_columns(strips, empty.unwrap_or(0));
    let Some(header) = strips.first() else { return };
    let indexed = usize::from(header.first().is_some_and(|cell| cell.text.is_empty()));
    // A header of three or more has a 2, so it cannot be a row of tiles.
    if header.len() >= 3 && header[indexed..].iter().zip(0..).all(|(cell, column)| cell.text.parse() == Ok(column)) {
        strips.remove(0);
        drop_columns(strips, indexed);
    }
}

//! A map drawn in a spreadsheet, a tile to a cell.

use sandtable_core::{limits, names};

use super::cell::{self, DELIMITERS, Row};
use super::{SyntaxError, size};

/// Its rows with plain commas, and the line of each.
pub(super) fn rows(text: &str) -> Result<(String, Vec<usize>), SyntaxError> {
    let commonest =
        || DELIMITERS.into_iter().rev().max_by_key(|&mark| text.bytes().filter(|&byte| byte == mark).count());
    let delimiter = cell::declared_delimiter(text).or_else(commonest).unwrap_or(b',');
    let side = limits::BOARD_SIDE as usize;
    let rows: Vec<Row> = cell::rows(text, delimiter).skip_while(is_title).take(side + 1).collect();
    let margin = rows.iter().filter_map(|row| row.cells().position(|cell| !cell.is_empty())).min().unwrap_or(0);
    let mut map = String::new();
    for (index, row) in rows.iter().enumerate() {
        let width = row.cells().zip(1..).filter(|(cell, _)| !cell.is_empty()).last().map_or(0, |(_, width)| width);
        if index == side || width - margin > side {
            return Err(SyntaxError { line: row.line, diagnostic: size::too_many(side, "rows or columns") });
        }
        let tiles: Vec<&str> = row.cells().take(width).skip(margin).map(tile).collect();
        if let Some(column) = tiles.iter().position(|tile| tile.is_empty()) {
            return Err(SyntaxError::new(
                row.line,
                format!("cell {} is empty", margin + column + 1),
                "give each tile its code",
            ));
        }
        map.extend(tiles.join(",").chars().map(names::narrow).chain(['\n']));
    }
    Ok((map, rows.iter().map(|row| row.line).collect()))
}

/// A title has a word and no tile. A row with both is a row of the map, with a mistake in it.
fn is_title(row: &Row) -> bool {
    let is_tile = |cell: &str| cell.chars().count() == 1 || tile(cell).parse::<u8>().is_ok();
    let is_word =
        |word: &str| word.chars().any(|c| c.is_alphabetic() && !c.is_ascii_uppercase()) && !word.contains(['#', '.']);
    row.cells().flat_map(str::split_whitespace).any(is_word) && !row.cells().any(is_tile)
}

/// A column formatted with decimals holds `12.0` or `12,00`.
fn tile(cell: &str) -> &str {
    match cell.split_once(['.', ',']) {
        Some((code, zeros)) if code.parse::<u8>().is_ok() && zeros.bytes().all(|byte| byte == b'0') => code,
        _ => cell,
    }
}

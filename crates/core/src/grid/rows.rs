//! Maps in which each line is a row: tiles side by side, tiles between spaces, or a spreadsheet saved as CSV.

use std::cmp::Reverse;

use super::{Cell, Grid, MovingAi, SIDE, too_large};
use crate::Diagnostic;
use crate::names::clipped;

/// The comma comes last, since it may be a decimal mark in a sheet that uses one of the others.
const DELIMITERS: [char; 4] = [';', '|', '\t', ','];
/// A sheet may have a header, an index and empty cells around the map, so reading stops only well past the limit.
const CELLS_MAX: usize = 2 * SIDE;

/// A line's number, from 0, and its text.
type Line<'a> = (usize, &'a str);

impl<'a> Grid<'a> {
    /// Reads text in which each line is a row. See [`Grid::parse`] for `long_tiles`.
    pub fn from_rows(text: &'a str, long_tiles: &[&str]) -> Result<Self, Diagnostic> {
        if MovingAi::find(text).is_some() {
            let cause = "this is a Moving AI map, which has no way to mark where anyone starts";
            return Err(Diagnostic::new(cause).advise("only the game `rts` reads that format").in_row(0));
        }
        let mut lines = filled_lines(text);
        let mut rows = split_delimited(&lines);
        // A sheet may hold a whole row in each cell of one column, as may rows that were copied out of a program.
        if let Some(column) = rows.as_ref().filter(|rows| rows.iter().all(|(_, cells)| cells.len() == 1)) {
            lines = column.iter().map(|(line, cells)| (*line, cells[0])).collect();
            rows = split_delimited(&lines);
        }
        let (mut strips, is_delimited) = (Vec::new(), rows.is_some());
        for (line, cells) in rows.unwrap_or_else(|| split_plain(&lines, long_tiles)) {
            let tile = |text| Cell { text: if is_delimited { without_decimals(text) } else { text }.into(), line };
            strips.push(Vec::from_iter(cells.into_iter().map(tile)));
        }
        match strips.iter().find(|strip| strip.len() > SIDE) {
            Some(strip) => Err(too_large(strip[0].line)),
            None => Ok(Self { strips, by_column: false }),
        }
    }
}

/// The part of a spreadsheet's text that is below its title, and how many lines come before that part.
pub fn below_title(text: &str) -> (&str, usize) {
    let lines = filled_lines(text);
    let delimiter = delimiter(&lines).unwrap_or(',');
    let Some(&(skipped, _)) = lines.iter().find(|(_, row)| !is_title(&cells(row, delimiter))) else { return ("", 0) };
    (text.splitn(skipped + 1, '\n').last().unwrap_or_default(), skipped)
}

/// A title has a word and no tile. A row with both is a row of the map that has a mistake in it.
fn is_title(cells: &[&str]) -> bool {
    let is_word =
        |word: &str| word.chars().any(|c| c.is_alphabetic() && !c.is_ascii_uppercase()) && !word.contains(['#', '.']);
    let is_tile = |cell: &&str| {
        let is_numpy_code = cell.contains("e+") && cell.parse::<f64>().is_ok();
        cell.chars().count() == 1 || without_decimals(cell).parse::<u8>().is_ok() || is_numpy_code
    };
    cells.iter().flat_map(|cell| cell.split_whitespace()).any(is_word) && !cells.iter().any(is_tile)
}

/// Whether a text looks like a single tile: one character, a short code, or a code as NumPy prints it, `1.2e+01`.
fn is_one_tile(text: &str) -> bool {
    text.chars().count() == 1
        || (text.len() <= 2 && text.parse::<u8>().is_ok())
        || (text.contains(['.', 'e']) && text.parse::<f64>().is_ok())
}

/// The lines that hold anything, without Excel's `sep=;` line.
fn filled_lines(text: &str) -> Vec<Line<'_>> {
    let is_filled = |row: &str| row.contains(|c: char| !c.is_whitespace() && c != '"' && !DELIMITERS.contains(&c));
    let is_excel_hint = |row: &str| unquoted(row).get(..4).is_some_and(|start| start.eq_ignore_ascii_case("sep="));
    let lines = text.split(if text.contains('\n') { '\n' } else { '\r' }).enumerate();
    lines.filter(|(_, row)| is_filled(row) && !is_excel_hint(row)).take(CELLS_MAX).collect()
}

/// A delimiter must be in at least half of the rows, so that a comma mistyped in a drawing is not taken for one.
fn delimiter(lines: &[Line]) -> Option<char> {
    DELIMITERS.into_iter().find(|&mark| {
        // A tab beside a comma only lines the cells up.
        let is_padding =
            |row: &str| mark == '\t' && [",\t", "\t,"].iter().any(|pair| row.replace(' ', "").contains(pair));
        let is_in = |row: &str| row.trim().contains(mark) && !is_padding(row);
        2 * lines.iter().filter(|(_, row)| is_in(row)).count() >= lines.len().max(1)
    })
}

/// Each line's number and cells, if the lines have a delimiter.
fn split_delimited<'a>(lines: &[Line<'a>]) -> Option<Vec<(usize, Vec<&'a str>)>> {
    let delimiter = delimiter(lines)?;
    let mut rows: Vec<_> = lines.iter().map(|&(line, row)| (line, cells(row, delimiter))).collect();
    let margin = rows.iter().map(|(_, cells)| cells.iter().take_while(|cell| cell.is_empty()).count()).min();
    drop_columns(&mut rows, margin.unwrap_or(0));
    drop_pandas_labels(&mut rows);
    Some(rows)
}

/// A row's cells, up to the last that holds anything.
fn cells(row: &str, delimiter: char) -> Vec<&str> {
    let mut is_quoted = false;
    let ends_a_cell = |c: char| {
        is_quoted ^= c == '"';
        c == delimiter && !is_quoted
    };
    let row = row.trim_end_matches(|c: char| DELIMITERS.contains(&c) || c.is_whitespace());
    let mut cells: Vec<_> = row.split(ends_a_cell).take(CELLS_MAX).map(unquoted).collect();
    // A row that was cut short keeps its length, so that it is refused as too long.
    while cells.len() < CELLS_MAX && cells.last() == Some(&"") {
        cells.pop();
    }
    cells
}

/// Spreadsheets write `="7"` to keep a cell as text.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    cell.strip_prefix("=\"").unwrap_or(cell).trim_matches(['"', '\'']).trim()
}

/// A column that is formatted with decimals holds `12.0` or `12,00`.
pub fn without_decimals(cell: &str) -> &str {
    match cell.split_once(['.', ',']) {
        Some((code, zeros)) if code.parse::<u8>().is_ok() && zeros.bytes().all(|byte| byte == b'0') => code,
        _ => cell,
    }
}

/// Between single tiles a space is a separator. Anywhere else it is a mistake, which the game reports.
fn is_spaced(lines: &[Line]) -> bool {
    lines.iter().any(|(_, row)| unquoted(row).contains(char::is_whitespace))
        && lines.iter().all(|(_, row)| unquoted(row).split_whitespace().all(is_one_tile))
}

/// A warning for a drawing whose spaces separate its tiles, but look as if they were meant to be tiles themselves.
/// `floor` has the game's ways to write an empty tile, the usual one first.
pub fn spaces_for_floor(text: &str, floor: &[&str]) -> Option<Diagnostic> {
    let lines = text.contains(' ').then(|| filled_lines(text))?;
    let tiles = || lines.iter().flat_map(|(_, row)| unquoted(row).split_whitespace());
    // Codes of several digits are often lined up with extra spaces.
    if !is_spaced(&lines) || delimiter(&lines).is_some() || tiles().any(|tile| tile.chars().count() > 1) {
        return None;
    }
    let gaps = lines.iter().flat_map(|&(line, row)| {
        let gaps = unquoted(row).split(|c: char| !c.is_whitespace()).filter(|gap| !gap.is_empty());
        gaps.map(move |gap| (gap.chars().count(), Reverse(line)))
    });
    let ((narrowest, _), (widest, Reverse(line))) = (gaps.clone().min()?, gaps.max()?);
    let has_floor = tiles().any(|tile| floor.contains(&tile));
    let is_doubtful = narrowest < widest || (!has_floor && (widest > 1 || lines.len() == 1));
    let row = unquoted(lines.iter().find(|(number, _)| *number == line)?.1);
    let read = String::from_iter(row.split_whitespace());
    let cause = format!("the spaces are taken as separators, so `{}` is read as `{}`", clipped(row), clipped(&read));
    is_doubtful
        .then(|| Diagnostic::new(cause).advise(format!("write {} for each tile of floor", floor[0])).in_row(line))
}

/// Each line's number and cells, where the tiles stand between spaces or side by side.
fn split_plain<'a>(lines: &[Line<'a>], long_tiles: &[&str]) -> Vec<(usize, Vec<&'a str>)> {
    let is_spaced = is_spaced(lines);
    let split = |row: &'a str| match is_spaced {
        true => row.split_whitespace().take(CELLS_MAX).collect(),
        false => side_by_side(row, long_tiles).collect(),
    };
    let mut rows =
        lines.iter().map(|&(line, row)| (line, split(unquoted(row.trim_end().trim_end_matches(DELIMITERS))))).collect();
    drop_pandas_labels(&mut rows);
    rows
}

/// The tiles of a row that has no separators.
pub(super) fn side_by_side<'a>(mut row: &'a str, long_tiles: &[&str]) -> impl Iterator<Item = &'a str> {
    let next = move || {
        let long = long_tiles.iter().find(|tile| row.starts_with(**tile));
        let (tile, rest) = row.split_at(long.map(|tile| tile.len()).or(row.chars().next().map(char::len_utf8))?);
        row = rest;
        Some(tile)
    };
    std::iter::from_fn(next).take(CELLS_MAX)
}

/// Removes the header `0,1,2,...` that pandas writes, and its index column if there is one.
fn drop_pandas_labels(rows: &mut Vec<(usize, Vec<&str>)>) {
    // A header of three or more cells has a 2 or an empty cell, so it cannot be a row of tiles.
    let Some((_, header)) = rows.first().filter(|(_, header)| header.len() >= 3) else { return };
    let index_columns = usize::from(header[0].is_empty());
    if header[index_columns..].iter().zip(0..).all(|(cell, column)| without_decimals(cell).parse() == Ok(column)) {
        rows.remove(0);
        drop_columns(rows, index_columns);
    }
}

fn drop_columns(rows: &mut [(usize, Vec<&str>)], count: usize) {
    for (_, cells) in rows {
        cells.drain(..count.min(cells.len()));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tiles(text: &str) -> Vec<String> {
        let row = |strip: &Vec<Cell>| Vec::from_iter(strip.iter().map(|cell| &*cell.text)).join(" ");
        Grid::from_rows(text, &[]).unwrap().strips.iter().map(row).collect()
    }

    #[test]
    fn a_point_is_a_decimal_mark_only_in_a_cell_that_holds_one_tile() {
        assert_eq!(tiles("\"5.\",\n\"1.\","), ["5 .", "1 ."]);
        assert_eq!(tiles("\"0.0\",\n\"5.6\","), ["0 . 0", "5 . 6"]);
        assert_eq!(tiles("5.0,\n6.0,"), ["5 . 0", "6 . 0"]);
        assert_eq!(tiles("5.0,1.00\n0.0,6.0"), ["5 1", "0 6"]);
    }

    #[test]
    fn padding_and_a_stray_last_comma_are_no_tiles() {
        assert_eq!(tiles("5\t,1\n0\t,6"), ["5 1", "0 6"]);
        assert_eq!(tiles("S, \t.\n#\t ,E"), ["S .", "# E"]);
        assert_eq!(tiles("S.,\n#.\n#E"), ["S .", "# .", "# E"]);
    }

    #[test]
    fn spaces_are_doubted_where_they_may_stand_for_floor() {
        let line = |text| spaces_for_floor(text, &[".", "1"]).and_then(|warning| warning.row);
        assert_eq!(["S   E", "S E", "# # #\nS   . E", "S  M\n#  E"].map(line), [Some(0), Some(0), Some(1), Some(0)]);
        for text in ["S . E", "S  .  E", "S.E", " S.\n #E", "S M\n# E", " 5  1\n12  6", "S , E"] {
            assert_eq!(line(text), None, "{text}");
        }
    }

    #[test]
    fn a_title_may_hold_a_version() {
        assert_eq!(below_title("Dungeon,version,1.5\nS,.\n#,E"), ("S,.\n#,E", 1));
        assert_eq!(below_title("5e+00,wall\n0e+00,6e+00").1, 0);
    }
}

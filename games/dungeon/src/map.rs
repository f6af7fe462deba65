//! Turns the cells of a map into a maze, and refuses one that cannot be played.

use std::collections::BTreeMap;

use sandtable_core::grid::{self, Cell, Grid};
use sandtable_core::names::clipped;
use sandtable_core::report::counted;
use sandtable_core::{Diagnostic, limits};
use serde_json::Value;

use crate::{Item, Maze, Tile};

const LEGEND: &str = "write # or 0 for a wall, . or 1 for a path, S or 5 for the start, E or 6 for the exit, \
                      M or 12 for a monster, and H, B, A or 7, 8, 9 for items";
/// The start in the older numbering, in which 5 is the exit.
const OLD_START: u32 = 4;
const SIDE: usize = limits::BOARD_SIDE as usize;
/// No tile has the code 2, so `12` in a row with no separators can only be a monster.
const LONG_TILES: &[&str] = &["12"];

impl Maze {
    /// Reads characters, codes, CSV, JSON or a pasted Python list.
    pub fn parse(text: &str) -> Result<Self, Diagnostic> {
        read(&Grid::parse(text, LONG_TILES)?)
    }

    /// Reads a nested list of a TOML or JSON file. Its errors name no row, since it has no lines of its own.
    pub(crate) fn from_list(list: &[Value]) -> Result<Self, Diagnostic> {
        let maze = Grid::from_list(list, LONG_TILES).and_then(|grid| read(&grid));
        maze.map_err(|diagnostic| Diagnostic { row: None, ..diagnostic })
    }
}

/// The code of a cell that holds a tile's character or a whole number. NumPy writes 12 as `12.` or `1.2e+01`.
fn code(cell: &Cell) -> Option<u32> {
    if let [letter] = cell.text.as_bytes()
        && let Some(index) = b"#.SEMHBA".iter().position(|known| known.eq_ignore_ascii_case(letter))
    {
        return Some([0, 1, 5, 6, 12, 7, 8, 9][index]);
    }
    let number: f64 = cell.text.parse().ok()?;
    (number == f64::from(number as u32)).then_some(number as u32)
}

fn tile(cell: &Cell, old_numbering: bool) -> Option<Tile> {
    Some(match code(cell)? {
        0 => Tile::Wall,
        1 => Tile::Path,
        OLD_START if old_numbering => Tile::Start,
        5 if old_numbering && !cell.text.eq_ignore_ascii_case("S") => Tile::Exit,
        5 => Tile::Start,
        6 => Tile::Exit,
        code @ 7..=9 => Tile::Item(Item::ALL[code as usize - 7]),
        12 => Tile::Monster,
        _ => return None,
    })
}

fn not_a_tile(cell: &Cell, place: &str) -> Diagnostic {
    match &*cell.text {
        "" => Diagnostic::new(format!("the cell at {place} is empty")).advise(LEGEND),
        "P" | "p" => Diagnostic::new(format!("the player at {place} is not a tile")).advise("write S for the start"),
        text if text.trim().is_empty() => {
            Diagnostic::new(format!("the space at {place} is not a tile")).advise("write . for a path")
        }
        _ if code(cell) == Some(OLD_START) => {
            Diagnostic::new(format!("the 4 at {place} is a start in the older numbering, but the map also has a 6"))
                .advise("write 5 for the start and 6 for the exit, or 4 and 5")
        }
        text => Diagnostic::new(format!("`{}` at {place} is not a tile", clipped(text))).advise(LEGEND),
    }
}

/// People count rows from 1, and the game counts `x` and `y` from 0, so a message gives both.
fn place([x, y]: [usize; 2]) -> String {
    format!("row {}, column {} (x {x}, y {y})", y + 1, x + 1)
}

fn read(grid: &Grid) -> Result<Maze, Diagnostic> {
    let cells = || grid.strips.iter().flatten();
    let has = |wanted| cells().any(|cell| code(cell) == Some(wanted));
    let old_numbering = has(OLD_START) && !has(6);
    let [width, height] = grid.point(grid.strips.len(), strip_length(grid)?);
    let mut maze = Maze::walled(width, height);
    let mut ends = [("start", "S or 5", None), ("exit", "E or 6", None)];
    let tiles =
        grid.strips.iter().enumerate().flat_map(|(strip, cells)| {
            cells.iter().enumerate().map(move |(index, cell)| (grid.point(strip, index), cell))
        });
    Diagnostic::collect(tiles.map(|(at, cell)| {
        let tile = tile(cell, old_numbering).ok_or_else(|| not_a_tile(cell, &place(at)).in_row(cell.line))?;
        maze.set(maze.spot(at[0], at[1]), tile);
        if matches!(tile, Tile::Start | Tile::Exit) {
            let (name, _, seen) = &mut ends[usize::from(tile == Tile::Exit)];
            if let Some((first, _)) = seen.replace((at, cell.line)) {
                let cause = format!("the map has two {name}s, at {} and at {}", place(first), place(at));
                return Err(Diagnostic::new(cause).advise("keep one").in_row(cell.line));
            }
        }
        Ok(())
    }))?;
    let [start, exit] = ends.map(|(name, spelling, seen)| {
        let area = format!("from row 1, column 1 to row {height}, column {width}");
        let spelling = if old_numbering { "5, since this map's 4 is its start" } else { spelling };
        let advice = format!("mark one tile with {spelling}");
        seen.ok_or_else(|| Diagnostic::new(format!("the map has no {name} anywhere {area}")).advise(advice))
    });
    let ((start, _), (exit, exit_line)) = Diagnostic::both(start, exit)?;
    let maze = maze.indexed();
    if maze.monsters.len() > limits::UNITS {
        let cause = format!("{} monsters are over the limit of {} units", maze.monsters.len(), limits::UNITS);
        return Err(Diagnostic::new(cause));
    }
    if !maze.flood(maze.start, |_| true, |spot| spot == maze.exit).found {
        let cause = format!("the exit at {} cannot be reached from the start at {}", place(exit), place(start));
        return Err(Diagnostic::new(cause).advise("open a way; the player does not move diagonally").in_row(exit_line));
    }
    Ok(maze)
}

/// The length of every row or column. If they differ, the commonest length is taken as right and the odd one is named.
fn strip_length(grid: &Grid) -> Result<usize, Diagnostic> {
    let mut counts = BTreeMap::<usize, usize>::new();
    grid.strips.iter().for_each(|strip| *counts.entry(strip.len()).or_default() += 1);
    let length = grid.strips.iter().map(Vec::len).rev().max_by_key(|length| counts[length]);
    let Some(length) = length.filter(|_| grid.strips.iter().any(|strip| !strip.is_empty())) else {
        return Err(Diagnostic::new("the map is empty").advise("draw one such as `S.M.E`, or leave `map` out"));
    };
    if length > SIDE || grid.strips.len() > SIDE {
        return Err(grid::too_large(0));
    }
    let Some(odd) = grid.strips.iter().position(|strip| strip.len() != length) else { return Ok(length) };
    let (strip, noun) = (&grid.strips[odd], if grid.by_column { "column" } else { "row" });
    let diagnostic = Diagnostic::new(format!(
        "the map is ragged at {}: {noun} {} has {}, and others have {length}",
        place(grid.point(odd, strip.len().min(length))),
        odd + 1,
        counted(strip.len() as u64, "tile"),
    ));
    let why = if grid.by_column { " (each inner list is a column)" } else { "" };
    let diagnostic = diagnostic.advise(format!("give each {noun} the same number of tiles{why}"));
    Err(Diagnostic { row: strip.last().map(|cell| cell.line), ..diagnostic })
}

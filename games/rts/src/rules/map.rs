//! Maps as text, a character to a tile.

use std::sync::Arc;

use sandtable_core::grid::{self, Grid, MovingAi};
use sandtable_core::{Diagnostic, limits, names};

use crate::engine::ground::Ground;
use crate::geometry::{Point, Rect};
use crate::rules::catalog::{Catalog, KindId};
use crate::rules::spec::Trait;

/// The side, in tiles, of the open ground of a scenario that has no map.
pub(crate) const DEFAULT_SIDE: usize = 64;
const START_TILES: Point = Point::new(4, 3);

#[derive(Clone, Debug)]
pub(crate) struct Map {
    pub(crate) walls: Arc<Ground>,
    /// Runs of wall along the rows, in tiles.
    pub(crate) wall_runs: Vec<Rect>,
    /// The centres of the start locations, row by row.
    pub(crate) starts: Vec<Point>,
    pub(crate) resources: Vec<(KindId, Point)>,
}

pub(crate) fn open_text(width: usize, height: usize) -> String {
    (".".repeat(width) + "\n").repeat(height)
}

/// Skipping a blank line in a drawing would move every row below it, while the units are placed in pixels.
fn refuse_blank_row(text: &str, grid: &Grid) -> Result<(), Diagnostic> {
    let lines = Vec::from_iter(grid.strips.iter().filter_map(|strip| Some(strip.first()?.line)));
    let is_sheet = text.lines().any(|row| row.trim().contains([',', ';', '\t', '|']));
    match lines.windows(2).find(|pair| !is_sheet && pair[1] > pair[0] + 1) {
        Some(pair) => {
            Err(Diagnostic::new("this row of the map is blank").advise("fill it or remove it").in_row(pair[0] + 1))
        }
        None => Ok(()),
    }
}

/// What may be misread in a map's text.
pub(crate) fn warning(text: &str) -> Option<Diagnostic> {
    MovingAi::find(text).map_or_else(|| grid::spaces_for_floor(text, &["."]), |map| map.warning())
}

impl Map {
    pub(crate) fn parse(text: &str, catalog: &Catalog) -> Result<Self, Diagnostic> {
        let grid = match MovingAi::find(text) {
            Some(map) => map.grid()?,
            None => Grid::from_rows(text, &[]).and_then(|grid| refuse_blank_row(text, &grid).map(|()| grid))?,
        };
        let mut rows = symbols(&grid)?;
        let size = Point::new(rows[0].len() as i32, rows.len() as i32);
        let (mut wall_runs, mut starts, mut resources) = (Vec::<Rect>::new(), Vec::new(), Vec::new());
        for tile in Rect::sized(Point::ZERO, size).points() {
            let symbol = rows[tile.y as usize][tile.x as usize];
            let (what, kind) = match symbol {
                b'.' => continue,
                b'#' => {
                    match wall_runs.last_mut() {
                        Some(run) if (run.top, run.right) == (tile.y, tile.x - 1) => run.right = tile.x,
                        _ => wall_runs.push(tile.into()),
                    }
                    continue;
                }
                b'm' => ("mineral patch", catalog.first(Trait::Minerals)),
                b'g' => ("geyser", catalog.first(Trait::Geyser)),
                _ => ("start location", None),
            };
            let block = kind.map_or(Rect::sized(tile, START_TILES), |kind| catalog[kind].footprint(tile));
            let here = |diagnostic: Diagnostic| diagnostic.in_row(grid.strips[tile.y as usize][0].line);
            take_block(&mut rows, block, what).map_err(here)?;
            match kind {
                Some(kind) => resources.push((kind, block.pixels().centre())),
                None if symbol == b's' => starts.push(block.pixels().centre()),
                None => {
                    return Err(here(
                        Diagnostic::new(format!("no kind is a {what}")).advise("give one that trait back"),
                    ));
                }
            }
        }
        let walls = Arc::new(Ground::open(size).with(wall_runs.iter().map(|run| run.pixels())));
        Ok(Self { walls, wall_runs, starts, resources })
    }
}

/// The grid's symbols in lower case, row by row.
fn symbols(grid: &Grid) -> Result<Vec<Vec<u8>>, Diagnostic> {
    let Some(first) = grid.strips.first().filter(|first| !first.is_empty()) else {
        let advice = "draw rows of . and #, or leave `map` out for open ground";
        return Err(Diagnostic::new("the map is empty").advise(advice).in_row(0));
    };
    if let Some(over) = grid.strips.get(limits::BOARD_SIDE as usize) {
        return Err(grid::too_large(over.first().map_or(0, |cell| cell.line)));
    }
    Diagnostic::collect(grid.strips.iter().zip(1..).map(|(row, number)| {
        let line = row.first().map_or(0, |cell| cell.line);
        if let Some(stray) = row.iter().find(|cell| cell.text.len() != 1 || !".#mgsMGS".contains(&*cell.text)) {
            let cause = format!("unknown map character `{}` in row {number}", names::clipped(&stray.text));
            let advice =
                "write . for open ground, # for a wall, m for minerals, g for a geyser or s for a start location";
            return Err(Diagnostic::new(cause).advise(advice).in_row(line));
        } else if row.len() != first.len() {
            let cause = format!("row {number} of the map has {} tiles, but the first has {}", row.len(), first.len());
            return Err(Diagnostic::new(cause).advise("make all rows the same length").in_row(line));
        }
        Ok(row.iter().map(|cell| cell.text.as_bytes()[0].to_ascii_lowercase()).collect())
    }))
}

/// Turns a block of one letter into open ground.
fn take_block(rows: &mut [Vec<u8>], block: Rect, what: &str) -> Result<(), Diagnostic> {
    let symbol = rows[block.top as usize][block.left as usize];
    for tile in block.points() {
        match rows.get_mut(tile.y as usize).and_then(|row| row.get_mut(tile.x as usize)) {
            Some(found) if *found == symbol => *found = b'.',
            _ => {
                let (size, symbol) = (block.size(), char::from(symbol));
                let cause = format!("the {what} in row {}, column {} is not whole", block.top + 1, block.left + 1);
                return Err(Diagnostic::new(cause)
                    .advise(format!("draw it as a block of `{symbol}`, {} wide and {} high", size.x, size.y)));
            }
        }
    }
    Ok(())
}

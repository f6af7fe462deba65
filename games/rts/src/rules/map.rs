//! Maps as text, a character to a tile.

use std::sync::Arc;

use sandtable_core::{Diagnostic, limits};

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

impl Map {
    pub(crate) fn parse(text: &str, catalog: &Catalog) -> Result<Self, Diagnostic> {
        let first_row = text.lines().take_while(|row| row.trim().is_empty()).count();
        let mut rows = read_rows(text.trim()).map_err(|(row, diagnostic)| diagnostic.in_row(first_row + row))?;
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
            let here = |diagnostic: Diagnostic| diagnostic.in_row(first_row + tile.y as usize);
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

/// A diagnostic comes with its row.
fn read_rows(text: &str) -> Result<Vec<Vec<u8>>, (usize, Diagnostic)> {
    let mut rows: Vec<Vec<u8>> = Vec::new();
    for (index, row) in text.lines().map(str::trim).enumerate() {
        let refuse = |cause: String, advice: &str| Err((index, Diagnostic::new(cause).advise(advice)));
        if let Some(stray) = row.chars().find(|symbol| !".#mgsMGS".contains(*symbol)) {
            let advice =
                "write . for open ground, # for a wall, m for minerals, g for a geyser or s for a start location";
            return refuse(format!("unknown map character `{stray}` in row {}", index + 1), advice);
        }
        let side = limits::BOARD_SIDE as usize;
        if row.len() > side || index >= side {
            return refuse(format!("the map is over the limit of {side} x {side} tiles"), "draw a smaller one");
        }
        if let Some(first) = rows.first().filter(|first| first.len() != row.len()) {
            let cause =
                format!("row {} of the map has {} tiles, but the first has {}", index + 1, row.len(), first.len());
            return refuse(cause, "make all rows the same length");
        }
        rows.push(row.to_ascii_lowercase().into_bytes());
    }
    if rows.is_empty() {
        return Err((
            0,
            Diagnostic::new("the map is empty").advise("draw rows of . and #, or leave `map` out for open ground"),
        ));
    }
    Ok(rows)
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

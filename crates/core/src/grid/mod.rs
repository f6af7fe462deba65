//! The one reader for maps. It cuts a drawing, a spreadsheet or a nested list into a grid of cells, and leaves what
//! each cell means to the game.
//!
//! It is here and not with the file formats because a map can also be a string inside a scenario or a replay.
//! The artillery game's terrain is not read here: it is a side view, in which a space is air.

mod list;
mod moving_ai;
mod rows;

use std::borrow::Cow;

pub use self::moving_ai::MovingAi;
pub use self::rows::{below_title, spaces_for_floor, without_decimals};
use crate::{Diagnostic, limits};

const SIDE: usize = limits::BOARD_SIDE as usize;

/// One tile as it was written, without quotes.
#[derive(Clone, Debug)]
pub struct Cell<'a> {
    pub text: Cow<'a, str>,
    /// Its line in the map's text, from 0.
    pub line: usize,
}

/// A map cut into cells. It may still be empty or ragged, or somewhat over the size limit.
#[derive(Debug)]
pub struct Grid<'a> {
    /// The rows, or the columns if `by_column` is set.
    pub strips: Vec<Vec<Cell<'a>>>,
    /// A nested list is indexed `grid[x][y]`, so each inner list is a column.
    pub by_column: bool,
}

impl<'a> Grid<'a> {
    /// Reads rows of text, or a list pasted from JSON, Python or NumPy.
    ///
    /// In a row with no separators each character is a tile, except for the game's `long_tiles`, such as `12`.
    pub fn parse(text: &'a str, long_tiles: &[&str]) -> Result<Self, Diagnostic> {
        let text = text.trim_start_matches('\u{feff}');
        // A single bracket in a drawing is a typo, which the game reports as an unknown tile.
        let is_list = text.contains(['[', '(']) && text.contains([']', ')', ',']);
        if is_list { Self::from_pasted_list(text, long_tiles) } else { Self::from_rows(text, long_tiles) }
    }

    /// The `[x, y]` of a strip's cell.
    pub fn point(&self, strip: usize, index: usize) -> [usize; 2] {
        if self.by_column { [strip, index] } else { [index, strip] }
    }
}

pub fn too_large(line: usize) -> Diagnostic {
    Diagnostic::new(format!("the map is over the limit of {SIDE} x {SIDE} tiles")).in_row(line)
}

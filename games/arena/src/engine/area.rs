//! The part of the board that the closing ring has left open.

use crate::file::GlobalRules;
use crate::geometry::{Direction, Tile};

/// A rectangle in the middle of the board. With no ring, it is the whole board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenArea {
    /// Its top left and bottom right tiles. Once every ring has closed, they are those of the innermost.
    pub corners: [Tile; 2],
    /// Every ring has closed, so no tile is safe.
    pub is_gone: bool,
}

impl OpenArea {
    /// The area in the frame that has this number. The first frame that is played is frame 1.
    pub fn in_frame(board: GlobalRules, frame: u64) -> Self {
        let closed = frame.checked_div(board.ring_frames().into()).unwrap_or(0);
        let innermost = u64::from(board.width.min(board.height) - 1) / 2;
        let margin = closed.min(innermost) as i32;
        let last = Tile::new(board.width as i32 - 1 - margin, board.height as i32 - 1 - margin);
        Self { corners: [Tile::new(margin, margin), last], is_gone: closed > innermost }
    }

    pub(crate) fn nearest(self, tile: Tile) -> Tile {
        let [first, last] = self.corners;
        Tile::new(tile.x.clamp(first.x, last.x), tile.y.clamp(first.y, last.y))
    }

    pub(crate) fn hurts(self, tile: Tile) -> bool {
        self.is_gone || self.nearest(tile) != tile
    }

    /// Whether that step would cross an edge of the area outwards, or lead further beyond it.
    pub(crate) fn blocks(self, from: Tile, way: Direction) -> bool {
        let [first, last] = self.corners;
        match way {
            Direction::North => from.y <= first.y,
            Direction::East => from.x >= last.x,
            Direction::South => from.y >= last.y,
            Direction::West => from.x <= first.x,
        }
    }
}

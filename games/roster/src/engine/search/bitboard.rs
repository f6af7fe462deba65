//! Sets of tiles as bits, laid out so that a step in any direction is a few vector instructions.
//!
//! A word holds 32 rows of one column, so a step up or down is a shift. A field with more rows is cut into *strips*
//! of 32. The columns of a strip are dealt out over its vectors as cards are: with 4 vectors, the first holds columns
//! 0, 4, 8 and so on. A step sideways is then just the next vector, and only the last has to move its lanes.

use fearless_simd::{Level, dispatch};

use super::flood::{self, Flood};
use crate::engine::Unit;
use crate::geometry::{Steps, Tile};
use crate::rules::Map;

pub(super) const LANES: usize = 8;
pub(super) const ROWS: usize = 32;

pub(super) type Vector = [u32; LANES];

/// Where each tile's bit is.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// The vectors of one strip. They have at least one column to spare, which stays empty, so nothing wraps round.
    pub vectors: usize,
    pub strips: usize,
    /// The word of each column within its strip, from column -1 on.
    words: Vec<u16>,
}

impl Layout {
    fn new([width, height]: [usize; 2]) -> Self {
        let vectors = flood::vectors_for(width + 1);
        let word = |x: usize| (x % vectors * LANES + x / vectors) as u16;
        let words = [width].into_iter().chain(0..=width).map(word).collect();
        Self { vectors, strips: height.div_ceil(ROWS), words }
    }

    fn empty(&self) -> Vec<Vector> {
        vec![[0; LANES]; self.strips * self.vectors]
    }

    #[inline]
    fn word(&self, x: i16, strip: usize) -> usize {
        strip * self.vectors * LANES + usize::from(self.words[(x + 1) as usize])
    }

    #[inline]
    fn toggle(&self, board: &mut [Vector], tile: Tile) {
        board.as_flattened_mut()[self.word(tile.x, tile.y as usize / ROWS)] ^= 1 << (tile.y as usize % ROWS);
    }

    fn insert(&self, board: &mut [Vector], tile: Tile) {
        board.as_flattened_mut()[self.word(tile.x, tile.y as usize / ROWS)] |= 1 << (tile.y as usize % ROWS);
    }

    /// The steps from a tile that end on the board. The tile's own bit comes with them.
    #[inline(always)]
    pub(super) fn around(&self, board: &[Vector], tile: Tile) -> Steps {
        let (words, strip, row) = (board.as_flattened(), tile.y as usize / ROWS, tile.y as usize % ROWS);
        let mut steps = 0;
        for column in 0..3 {
            let x = tile.x + column - 1;
            let mut rows = u64::from(words[self.word(x, strip)]) << 1;
            if self.strips > 1 {
                if row == 0 && strip > 0 {
                    rows |= u64::from(words[self.word(x, strip - 1)] >> (ROWS - 1));
                } else if row == ROWS - 1 && strip + 1 < self.strips {
                    rows |= u64::from(words[self.word(x, strip + 1)]) << (ROWS + 1);
                }
            }
            steps |= ((rows >> row) as u16 & 0b111) << (3 * column);
        }
        Steps(steps)
    }
}

/// Who stands where. Each pair of boards is for walkers and for flyers.
#[derive(Clone, Debug)]
pub(super) struct Boards {
    level: Level,
    layout: Layout,
    free: [Vec<Vector>; 2],
    /// By army.
    armies: [[Vec<Vector>; 2]; 2],
    /// The tiles that are not walls, if there are walls.
    open: Option<Vec<Vector>>,
    /// Room for the search in hand.
    scratch: [Vec<Vector>; 4],
}

impl Boards {
    pub(super) fn new(level: Level, size @ [width, height]: [usize; 2], map: Option<&Map>, units: &[Unit]) -> Self {
        let layout = Layout::new(size);
        let mut field = layout.empty();
        for strip in 0..layout.strips {
            let rows = u32::MAX >> (ROWS - (height - strip * ROWS).min(ROWS));
            (0..width as i16).for_each(|x| field.as_flattened_mut()[layout.word(x, strip)] = rows);
        }
        let open = map.filter(|map| !map.walls.is_empty()).map(|map| {
            let mut open = field.clone();
            map.walls.iter().for_each(|&wall| layout.toggle(&mut open, wall));
            open
        });
        let mut boards = Self {
            level,
            free: [open.as_ref().unwrap_or(&field).clone(), field],
            armies: std::array::from_fn(|_| [layout.empty(), layout.empty()]),
            open,
            scratch: std::array::from_fn(|_| layout.empty()),
            layout,
        };
        units.iter().for_each(|unit| boards.toggle(unit, unit.tile));
        boards
    }

    /// Puts a unit on a tile, or takes it off.
    #[inline]
    pub(super) fn toggle(&mut self, unit: &Unit, tile: Tile) {
        let layer = usize::from(unit.flies);
        self.layout.toggle(&mut self.free[layer], tile);
        self.layout.toggle(&mut self.armies[unit.army()][layer], tile);
    }

    #[inline]
    pub(super) fn free_around(&self, unit: &Unit) -> Steps {
        self.layout.around(&self.free[usize::from(unit.flies)], unit.tile)
    }

    /// The goals are every unit of `army` if one is given, and else the `tiles`.
    #[inline]
    pub(super) fn shortest_steps(&mut self, unit: &Unit, steps: Steps, army: Option<usize>, tiles: &[Tile]) -> Steps {
        let [marked, scratch @ ..] = &mut self.scratch;
        let goals = match army {
            Some(army) => [&self.armies[army][0][..], &self.armies[army][1]],
            None => {
                marked.fill([0; LANES]);
                tiles.iter().for_each(|&tile| self.layout.insert(marked, tile));
                [&marked[..]; 2]
            }
        };
        let open = self.open.as_deref().filter(|_| !unit.flies);
        let flood = Flood {
            layout: &self.layout,
            goals,
            free: &self.free[usize::from(unit.flies)],
            open,
            from: unit.tile,
            steps,
        };
        dispatch!(self.level, simd => flood.run(simd, scratch))
    }
}

//! Sets of tiles as bits, laid out so that a step in any direction is a few vector instructions.
//!
//! A word holds 32 rows of one column, so a step up or down is a shift. A field with more rows is cut into *strips* of
//! 32. The columns of a strip are interleaved over its vectors: with 4 vectors, the first holds columns 0, 4, 8 and so
//! on. A step sideways is then just the next vector, and only the last one has to move its lanes.

use fearless_simd::Simd;

use super::flood::{self, Flood};
use crate::engine::Unit;
use crate::geometry::{MAX_SIDE, Steps, Tile};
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
    words: [u16; MAX_SIDE + 2],
}

impl Layout {
    fn new([width, height]: [usize; 2]) -> Self {
        let vectors = flood::vectors_for(width + 1);
        let mut words = [(vectors * LANES - 1) as u16; MAX_SIDE + 2];
        let columns = (0..LANES).flat_map(|lane| (0..vectors).map(move |vector| (vector * LANES + lane) as u16));
        words[1..=width].iter_mut().zip(columns).for_each(|(slot, word)| *slot = word);
        Self { vectors, strips: height.div_ceil(ROWS), words }
    }

    fn empty(&self) -> Vec<Vector> {
        vec![[0; LANES]; self.strips * self.vectors]
    }

    /// The word of a tile, and its bit there.
    #[inline(always)]
    fn bit(&self, tile: Tile) -> (usize, u32) {
        let (x, y) = (usize::from(tile.x as u8), usize::from(tile.y as u8));
        (y / ROWS * self.vectors * LANES + usize::from(self.words[x + 1]), 1 << (y % ROWS))
    }

    fn toggle(&self, board: &mut [Vector], tile: Tile) {
        let (word, bit) = self.bit(tile);
        board.as_flattened_mut()[word] ^= bit;
    }

    fn insert(&self, board: &mut [Vector], tile: Tile) {
        let (word, bit) = self.bit(tile);
        board.as_flattened_mut()[word] |= bit;
    }

    /// The steps from a tile that end on a tile set in `board`. The result includes the bit for staying still.
    #[inline(always)]
    pub(super) fn around(&self, board: &[Vector], tile: Tile) -> Steps {
        if board.len() == self.vectors {
            self.around_in_strip(board, tile.x, tile.y)
        } else {
            self.around_in_strips(board, tile)
        }
    }

    /// `row` may be one above the strip or one below it.
    #[inline(always)]
    pub(super) fn around_in_strip(&self, strip: &[Vector], x: i16, row: i16) -> Steps {
        let mut steps = 0;
        for (column, &word) in self.words[usize::from(x as u8)..][..3].iter().enumerate() {
            let rows = u64::from(strip.as_flattened()[usize::from(word)]) << 2 >> (row + 1);
            steps |= (rows as u16 & 0b111) << (3 * column);
        }
        Steps(steps)
    }

    fn around_in_strips(&self, board: &[Vector], tile: Tile) -> Steps {
        let (first, last) = ((tile.y - 1).max(0) as usize / ROWS, ((tile.y + 1) as usize / ROWS).min(self.strips - 1));
        let of_strip =
            |strip: usize| self.around_in_strip(&board[strip * self.vectors..], tile.x, tile.y - (strip * ROWS) as i16);
        Steps(of_strip(first).0 | of_strip(last).0)
    }
}

/// Who stands where. Each pair of boards is for walkers and for flyers.
#[derive(Clone, Debug)]
pub(super) struct Boards {
    layout: Layout,
    free: [Vec<Vector>; 2],
    /// The tiles that each army stands on.
    armies: [[Vec<Vector>; 2]; 2],
    /// The tiles that are not walls, if there are walls.
    open: Option<Vec<Vector>>,
    /// Buffers for the current search.
    scratch: [Vec<Vector>; 4],
}

impl Boards {
    pub(super) fn new(size @ [width, height]: [usize; 2], map: Option<&Map>, units: &[Unit]) -> Self {
        let layout = Layout::new(size);
        let mut field = layout.empty();
        for strip in 0..layout.strips {
            let rows = u32::MAX >> (ROWS - (height - strip * ROWS).min(ROWS));
            (0..width).for_each(|x| field.as_flattened_mut()[layout.bit(Tile::new(x, strip * ROWS)).0] = rows);
        }
        let open = map.filter(|map| !map.walls.is_empty()).map(|map| {
            let mut open = field.clone();
            map.walls.iter().for_each(|&wall| layout.toggle(&mut open, wall));
            open
        });
        let mut boards = Self {
            free: [open.as_ref().unwrap_or(&field).clone(), field],
            armies: std::array::from_fn(|_| [layout.empty(), layout.empty()]),
            open,
            scratch: Default::default(),
            layout,
        };
        units.iter().for_each(|unit| boards.toggle(unit, [unit.tile]));
        boards
    }

    /// Puts a unit on each of these tiles, or takes it off.
    #[inline(always)]
    pub(super) fn toggle<const N: usize>(&mut self, unit: &Unit, tiles: [Tile; N]) {
        let layer = usize::from(unit.flies);
        let (free, army) = (self.free[layer].as_flattened_mut(), self.armies[unit.army()][layer].as_flattened_mut());
        for tile in tiles {
            let (word, bit) = self.layout.bit(tile);
            free[word] ^= bit;
            army[word] ^= bit;
        }
    }

    #[inline(always)]
    pub(super) fn free_around(&self, unit: &Unit) -> Steps {
        self.layout.around(&self.free[usize::from(unit.flies)], unit.tile)
    }

    /// The first steps of the shortest ways. The goals are the units of `army` if one is given, and otherwise the
    /// `tiles`.
    #[inline(always)]
    pub(super) fn shortest_steps<S: Simd>(
        &mut self,
        simd: S,
        unit: &Unit,
        steps: Steps,
        army: Option<usize>,
        tiles: &[Tile],
    ) -> Steps {
        let [marked, scratch @ ..] = &mut self.scratch;
        let goals = match army {
            Some(army) => [&self.armies[army][0][..], &self.armies[army][1]],
            None => {
                marked.clear();
                marked.resize(self.free[0].len(), [0; LANES]);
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
        flood.run(simd, scratch)
    }
}

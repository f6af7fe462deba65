//! A field that the user has drawn.

use std::collections::VecDeque;

use sandtable_core::grid::Grid;
use sandtable_core::{Diagnostic, names};

use crate::geometry::{MAX_SIDE, Step, Steps, Tile};

#[derive(Debug)]
pub(crate) struct Map {
    pub width: usize,
    pub height: usize,
    /// Whether each tile is a wall, row by row.
    is_wall: Vec<bool>,
    pub walls: Vec<Tile>,
    /// Row by row: the steps that walls allow from each tile.
    exits: Vec<Steps>,
    /// Where each army can start: its marked tiles, then those one step from them, and so on.
    pub starts: [Vec<Vec<Tile>>; 2],
}

impl Map {
    pub(super) fn read(text: &str) -> Result<Self, Diagnostic> {
        let rows = Grid::from_rows(text, &[])?.strips;
        let (width, height) = (rows.first().map_or(0, Vec::len), rows.len());
        if width.max(height) > MAX_SIDE {
            return Err(Diagnostic::new(format!("the map is over the limit of {MAX_SIDE} by {MAX_SIDE} tiles")));
        }
        let (mut is_wall, mut walls, mut marks) = (Vec::new(), Vec::new(), [Vec::new(), Vec::new()]);
        for (y, row) in rows.iter().enumerate() {
            let line = row.first().map_or(0, |cell| cell.line);
            if row.len() != width {
                let cause = format!("this row has {} tiles, and the first has {width}", row.len());
                return Err(Diagnostic::new(cause).advise("make all rows equally long").in_row(line));
            }
            for (x, cell) in row.iter().enumerate() {
                let tile = String::from_iter(cell.text.chars().map(names::narrow));
                match tile.as_str() {
                    "." => {}
                    "#" => walls.push(Tile::new(x, y)),
                    "1" => marks[0].push(Tile::new(x, y)),
                    "2" => marks[1].push(Tile::new(x, y)),
                    _ => {
                        let advice = "write . for open ground, # for a wall, and 1 or 2 where an army starts";
                        return Err(Diagnostic::new(format!("`{}` is not a tile", names::clipped(&tile)))
                            .advise(advice)
                            .in_row(line));
                    }
                }
                is_wall.push(tile == "#");
            }
        }
        if let Some(army) = marks.iter().position(Vec::is_empty) {
            let cause = format!("army {} has nowhere to start", army + 1);
            return Err(Diagnostic::new(cause).advise(format!("mark at least one tile with {}", army + 1)));
        }
        let mut map = Self { width, height, is_wall, walls, exits: Vec::new(), starts: Default::default() };
        map.exits = map.tiles().map(|tile| Steps::ALL.filter(|&step| map.allows(tile, step)).collect()).collect();
        map.starts = map.starting_rings(&marks);
        Ok(map)
    }

    fn tiles(&self) -> impl Iterator<Item = Tile> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Tile::new(x, y)))
    }

    pub(crate) fn is_wall(&self, tile: Tile) -> bool {
        !tile.is_within(self.width, self.height) || self.is_wall[tile.index(self.width)]
    }

    /// A walker may cut the corner of one wall, but may not pass between two.
    fn allows(&self, from: Tile, step: Step) -> bool {
        let to = from.after(step);
        let is_pinched = self.is_wall(Tile { x: to.x, ..from }) && self.is_wall(Tile { y: to.y, ..from });
        !(self.is_wall(to) || (step.is_diagonal() && is_pinched))
    }

    #[inline]
    pub(crate) fn exits(&self, tile: Tile) -> Steps {
        self.exits[tile.index(self.width)]
    }

    /// The most units that each of the armies has room for.
    pub(super) fn room(&self) -> usize {
        self.starts.iter().map(|rings| rings.iter().map(Vec::len).sum()).min().unwrap_or(0)
    }

    /// An army that is larger than its marks spills on to the tiles that are nearer to them than to the enemy's.
    fn starting_rings(&self, marks: &[Vec<Tile>; 2]) -> [Vec<Vec<Tile>>; 2] {
        let steps = [self.steps_from(&marks[0]), self.steps_from(&marks[1])];
        [0, 1].map(|army| {
            let mut rings: Vec<Vec<Tile>> = Vec::new();
            for tile in self.tiles() {
                let [own, enemy] = [army, 1 - army].map(|army| steps[army][tile.index(self.width)]);
                if own < enemy {
                    rings.resize(rings.len().max(own + 1), Vec::new());
                    rings[own].push(tile);
                }
            }
            rings
        })
    }

    fn steps_from(&self, sources: &[Tile]) -> Vec<usize> {
        let mut steps = vec![usize::MAX; self.is_wall.len()];
        let mut queue = VecDeque::from_iter(sources.iter().map(|&tile| (tile, 0)));
        while let Some((tile, count)) = queue.pop_front() {
            if count < steps[tile.index(self.width)] {
                steps[tile.index(self.width)] = count;
                queue.extend(self.exits(tile).map(|step| (tile.after(step), count + 1)));
            }
        }
        steps
    }
}

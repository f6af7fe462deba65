//! A stage as it is laid out, before anything has happened on it.

use std::collections::VecDeque;

use sandtable_core::picture::Point;

use crate::Key;

/// A tile's index in a [`Maze`].
pub type Spot = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    Potion,
    Shield,
    Boost,
}

impl Item {
    pub const ALL: [Self; 3] = [Self::Potion, Self::Shield, Self::Boost];

    pub fn letter(self) -> char {
        ['H', 'B', 'A'][self as usize]
    }

    pub fn name(self) -> &'static str {
        ["potion", "shield", "boost"][self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Wall,
    Path,
    Start,
    Exit,
    Monster,
    Item(Item),
}

impl Tile {
    pub fn letter(self) -> char {
        match self {
            Self::Wall => '#',
            Self::Path => '.',
            Self::Start => 'S',
            Self::Exit => 'E',
            Self::Monster => 'M',
            Self::Item(item) => item.letter(),
        }
    }
}

/// The tiles are stored inside an extra ring of wall, so that every open tile has all eight neighbours.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    width: usize,
    height: usize,
    tiles: Vec<Tile>,
    /// For a monster's or an item's tile, its index in `monsters` or `items`.
    slots: Vec<u32>,
    pub start: Spot,
    pub exit: Spot,
    /// The monsters' tiles, in reading order.
    pub monsters: Vec<Spot>,
    pub items: Vec<(Spot, Item)>,
}

impl Maze {
    pub(crate) fn walled(width: usize, height: usize) -> Self {
        let area = (width + 2) * (height + 2);
        let (tiles, slots) = (vec![Tile::Wall; area], vec![0; area]);
        Self { width, height, tiles, slots, start: 0, exit: 0, monsters: Vec::new(), items: Vec::new() }
    }

    pub(crate) fn set(&mut self, spot: Spot, tile: Tile) {
        self.tiles[spot] = tile;
    }

    /// Lists what stands on the tiles, once they are all set.
    pub(crate) fn indexed(mut self) -> Self {
        for (spot, &tile) in self.tiles.iter().enumerate() {
            match tile {
                Tile::Start => self.start = spot,
                Tile::Exit => self.exit = spot,
                Tile::Monster => {
                    self.slots[spot] = self.monsters.len() as u32;
                    self.monsters.push(spot);
                }
                Tile::Item(item) => {
                    self.slots[spot] = self.items.len() as u32;
                    self.items.push((spot, item));
                }
                Tile::Wall | Tile::Path => {}
            }
        }
        self
    }

    pub fn width(&self) -> usize {
        self.width
    }

    pub fn height(&self) -> usize {
        self.height
    }

    /// One more than the highest [`Spot`].
    pub(crate) fn spots(&self) -> usize {
        self.tiles.len()
    }

    pub fn spot(&self, x: usize, y: usize) -> Spot {
        (y + 1) * (self.width + 2) + x + 1
    }

    pub fn point(&self, spot: Spot) -> Point {
        [(spot % (self.width + 2)) as i32 - 1, (spot / (self.width + 2)) as i32 - 1]
    }

    pub fn tile(&self, spot: Spot) -> Tile {
        self.tiles[spot]
    }

    pub fn monster_at(&self, spot: Spot) -> Option<usize> {
        (self.tiles[spot] == Tile::Monster).then(|| self.slots[spot] as usize)
    }

    pub fn item_at(&self, spot: Spot) -> Option<usize> {
        matches!(self.tiles[spot], Tile::Item(_)).then(|| self.slots[spot] as usize)
    }

    /// Up, left, down and right.
    pub fn neighbours(&self, spot: Spot) -> [Spot; 4] {
        let row = self.width + 2;
        [spot - row, spot - 1, spot + row, spot + 1]
    }

    /// The eight tiles around, in reading order.
    pub(crate) fn around(&self, spot: Spot) -> [Spot; 8] {
        let [up, left, down, right] = self.neighbours(spot);
        [up - 1, up, up + 1, left, right, down - 1, down, down + 1]
    }

    /// The monsters, dead or alive, on the eight tiles around.
    pub(crate) fn monsters_around(&self, spot: Spot) -> impl Iterator<Item = usize> {
        self.around(spot).into_iter().filter_map(|near| self.monster_at(near))
    }

    /// The move from a tile to its neighbour.
    pub(crate) fn step_between(&self, from: Spot, to: Spot) -> Option<Key> {
        self.neighbours(from).iter().position(|&next| next == to).map(|side| Key::MOVES[side])
    }

    /// Walks outwards from a tile, through those that are `open`, until it steps on a `goal`.
    pub(crate) fn flood(&self, from: Spot, open: impl Fn(Spot) -> bool, goal: impl Fn(Spot) -> bool) -> Flood {
        let mut came_from = vec![0; self.spots()];
        came_from[from] = from as u32;
        let mut queue = VecDeque::from([from]);
        let mut last = from;
        while let Some(spot) = queue.pop_front() {
            last = spot;
            for next in self.neighbours(spot) {
                if came_from[next] != 0 || self.tiles[next] == Tile::Wall {
                    continue;
                }
                if goal(next) {
                    came_from[next] = spot as u32;
                    return Flood { came_from, last: next, found: true };
                }
                if open(next) {
                    came_from[next] = spot as u32;
                    queue.push_back(next);
                }
            }
        }
        Flood { came_from, last, found: false }
    }

    /// The rows of the map, with the character that `letter` gives each tile.
    pub(crate) fn draw(&self, letter: impl Fn(Spot) -> char) -> String {
        let row = |y| (0..self.width).map(move |x| self.spot(x, y)).map(&letter).chain(['\n']);
        (0..self.height).flat_map(row).collect()
    }

    /// The map in characters.
    pub fn text(&self) -> String {
        self.draw(|spot| self.tiles[spot].letter())
    }
}

pub(crate) struct Flood {
    came_from: Vec<u32>,
    /// The goal if one was found, else the farthest tile.
    pub(crate) last: Spot,
    pub(crate) found: bool,
}

impl Flood {
    /// The tiles from `last` back to the origin, which is left out.
    pub(crate) fn way_back(&self) -> Vec<Spot> {
        let back = std::iter::successors(Some(self.last), |&spot| Some(self.came_from[spot] as Spot));
        back.take_while(|&spot| self.came_from[spot] as Spot != spot).collect()
    }
}

//! Tiles, distances and the clockwise order. +x is east and +y is south.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Sub};

use crate::file::GlobalRules;

/// A tile, or the offset from one tile to another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tile {
    pub x: i32,
    pub y: i32,
}

impl Tile {
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub fn reach(self) -> u32 {
        self.x.unsigned_abs().max(self.y.unsigned_abs())
    }

    pub fn manhattan(self) -> u32 {
        self.x.unsigned_abs() + self.y.unsigned_abs()
    }

    /// Orders offsets: the own tile, then by angle from due north through east, and at one angle the nearer first.
    pub fn clockwise(self, other: Self) -> Ordering {
        let half = |offset: Self| match (offset.x, offset.y) {
            (0, 0) => 0,
            (1.., _) | (0, ..0) => 1,
            _ => 2,
        };
        // Within a half turn, the sign of the cross product tells which of two angles is the smaller.
        let turn = (self.y * other.x).cmp(&(self.x * other.y));
        half(self).cmp(&half(other)).then(turn).then(self.reach().cmp(&other.reach()))
    }

    /// The way to step toward `goal`: along y if the rows differ, else along x.
    pub fn toward(self, goal: Self) -> Option<Direction> {
        match (goal.y.cmp(&self.y), goal.x.cmp(&self.x)) {
            (Ordering::Less, _) => Some(Direction::North),
            (Ordering::Greater, _) => Some(Direction::South),
            (_, Ordering::Greater) => Some(Direction::East),
            (_, Ordering::Less) => Some(Direction::West),
            _ => None,
        }
    }
}

impl Add for Tile {
    type Output = Self;

    fn add(self, offset: Self) -> Self {
        Self::new(self.x + offset.x, self.y + offset.y)
    }
}

impl Sub for Tile {
    type Output = Self;

    fn sub(self, origin: Self) -> Self {
        Self::new(self.x - origin.x, self.y - origin.y)
    }
}

impl From<[i32; 2]> for Tile {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Tile> for [i32; 2] {
    fn from(tile: Tile) -> Self {
        [tile.x, tile.y]
    }
}

impl fmt::Display for Tile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    North,
    East,
    South,
    West,
}

impl Direction {
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    pub fn offset(self) -> Tile {
        [Tile::new(0, -1), Tile::new(1, 0), Tile::new(0, 1), Tile::new(-1, 0)][self as usize]
    }

    pub fn reversed(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    pub fn name(self) -> &'static str {
        ["north", "east", "south", "west"][self as usize]
    }
}

impl GlobalRules {
    pub fn contains(&self, tile: Tile) -> bool {
        (0..self.width as i32).contains(&tile.x) && (0..self.height as i32).contains(&tile.y)
    }

    /// The greatest [`Tile::reach`] between two tiles of the board.
    pub fn span(&self) -> u32 {
        self.width.max(self.height) - 1
    }

    /// The top left and bottom right tiles within `reach` of `centre`.
    pub(crate) fn square(&self, centre: Tile, reach: u32) -> [Tile; 2] {
        let reach = reach.min(self.span()) as i32;
        [Tile::new(-reach, -reach), Tile::new(reach, reach)].map(|corner| self.clamp(centre + corner))
    }

    pub(crate) fn clamp(&self, tile: Tile) -> Tile {
        Tile::new(tile.x.clamp(0, self.width as i32 - 1), tile.y.clamp(0, self.height as i32 - 1))
    }

    /// The tiles within `reach` of `centre`, row by row.
    pub(crate) fn around(&self, centre: Tile, reach: u32) -> impl Iterator<Item = Tile> + use<> {
        let [first, last] = self.square(centre, reach);
        (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Tile::new(x, y)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clockwise_starts_at_home_then_north_and_takes_the_nearer_first() {
        let order = [[0, 0], [0, -1], [0, -4], [1, -3], [1, -1], [2, -2], [4, 0], [0, 2], [-3, 1], [-1, 0], [-1, -3]];
        for (i, a) in order.into_iter().enumerate() {
            for (j, b) in order.into_iter().enumerate() {
                assert_eq!(Tile::from(a).clockwise(b.into()), i.cmp(&j), "{a:?} and {b:?}");
            }
        }
    }
}

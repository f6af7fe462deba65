//! What a shell can fly into: columns one pixel wide, solid from far below up to their top.

use std::ops::Range;

use crate::{Fixed, Vector};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Column {
    pub left: Fixed,
    pub top: Fixed,
}

/// Columns, numbered from left to right.
pub trait Obstacles {
    fn column(&self, index: usize) -> Column;

    /// The columns that reach beyond `left` and start at or before `right`.
    fn between(&self, left: Fixed, right: Fixed) -> Range<usize>;

    /// The highest top among one or more columns.
    fn highest(&self, columns: Range<usize>) -> Fixed;

    /// The highest top of all.
    fn summit(&self) -> Fixed;
}

/// Columns that stand anywhere.
#[derive(Clone, Debug)]
pub struct Walls {
    columns: Vec<Column>,
    summit: Fixed,
}

impl FromIterator<Column> for Walls {
    fn from_iter<I: IntoIterator<Item = Column>>(columns: I) -> Self {
        let mut columns = Vec::from_iter(columns);
        columns.sort_unstable();
        Self { summit: columns.iter().map(|column| column.top).max().unwrap_or(Fixed::MIN), columns }
    }
}

impl Obstacles for Walls {
    fn column(&self, index: usize) -> Column {
        self.columns[index]
    }

    fn between(&self, left: Fixed, right: Fixed) -> Range<usize> {
        let first = self.columns.partition_point(|column| column.left + Fixed::ONE <= left);
        first..self.columns.partition_point(|column| column.left <= right)
    }

    fn highest(&self, columns: Range<usize>) -> Fixed {
        self.columns[columns].iter().map(|column| column.top).max().unwrap_or(Fixed::MIN)
    }

    fn summit(&self) -> Fixed {
        self.summit
    }
}

impl Column {
    /// Whether a segment gets inside this column, which [`Obstacles::between`] must have returned for it. Touching does
    /// not count.
    #[inline]
    fn is_entered(self, from: Vector, to: Vector) -> bool {
        if from.y.min(to.y) >= self.top {
            return false;
        }
        let (west, east) = if from.x <= to.x { (from, to) } else { (to, from) };
        if west.x == east.x {
            return true;
        }
        let lowest_x = if west.y <= east.y { west.x.max(self.left) } else { east.x.min(self.left + Fixed::ONE) };
        let wide = |length: Fixed| i128::from(length.0);
        let rise = wide(east.y - west.y) * wide(lowest_x - west.x);
        east.x > self.left && rise < (wide(self.top) - wide(west.y)) * wide(east.x - west.x)
    }

    /// Where a segment that enters it does so: by its side, or else by its top.
    fn entry(self, from: Vector, to: Vector) -> Vector {
        let step = to - from;
        let side = from.x.clamp(self.left, self.left + Fixed::ONE);
        let at_side = if side == from.x { from } else { from + step.share((side - from.x).0, step.x.0) };
        if at_side.y < self.top || step.y == Fixed::ZERO {
            return at_side;
        }
        from + step.share((self.top - from.y).0, step.y.0)
    }
}

/// Whether both points are at or above the top of every column between them.
#[inline]
pub(crate) fn is_above(obstacles: &impl Obstacles, from: Vector, to: Vector) -> bool {
    let span = obstacles.between(from.x.min(to.x), from.x.max(to.x));
    span.is_empty() || obstacles.highest(span) <= from.y.min(to.y)
}

/// The first column that a segment enters.
#[inline]
pub(crate) fn first_entered(obstacles: &impl Obstacles, from: Vector, to: Vector) -> Option<Column> {
    let span = obstacles.between(from.x.min(to.x), from.x.max(to.x));
    if span.is_empty() || obstacles.highest(span.clone()) <= from.y.min(to.y) {
        return None;
    }
    let mut entered = span.map(|index| obstacles.column(index)).filter(|column| column.is_entered(from, to));
    if from.x <= to.x { entered.next() } else { entered.next_back() }
}

/// Where a segment first enters a column.
#[inline]
pub fn strike(obstacles: &impl Obstacles, from: Vector, to: Vector) -> Option<Vector> {
    first_entered(obstacles, from, to).map(|column| column.entry(from, to))
}

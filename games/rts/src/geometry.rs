//! Points, angles and boxes in pixels, +x right and +y down.

use std::ops::{Add, Sub};

/// A tile's side, in pixels.
pub const TILE: i32 = 32;
/// A walkability cell's side, in pixels.
pub const CELL: i32 = 8;
/// Positions, hit points, shields and energy count in 256ths.
pub const ONE: i32 = 256;
/// Angles count in 256ths of a turn.
pub const HALF_TURN: i32 = 128;

/// An amount that is not negative, to the nearest 256th.
pub fn in_256ths(amount: f64) -> i32 {
    (amount * f64::from(ONE) + 0.5) as i32
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub x: i32,
    pub y: i32,
}

impl Point {
    pub const ZERO: Self = Self::new(0, 0);

    #[inline]
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The tile that this pixel is on.
    #[inline]
    pub const fn tile(self) -> Self {
        Self::new(self.x >> 5, self.y >> 5)
    }

    #[inline]
    pub const fn times(self, factor: i32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }

    /// The pixel in the middle of this tile.
    pub const fn tile_centre(self) -> Self {
        Self::new(self.x * TILE + TILE / 2, self.y * TILE + TILE / 2)
    }

    #[inline]
    pub const fn length_squared(self) -> i64 {
        self.x as i64 * self.x as i64 + self.y as i64 * self.y as i64
    }

    /// The larger of |x| and |y|, which is the Chebyshev length.
    #[inline]
    pub fn reach(self) -> i32 {
        self.x.abs().max(self.y.abs())
    }

    /// The same direction at another length, rounded toward zero. A zero vector is taken to point along +x.
    #[inline]
    pub fn with_length(self, length: i32) -> Self {
        if self == Self::ZERO {
            return Self::new(length, 0);
        }
        // IEEE 754 fixes the result of each of these operations, so every machine agrees.
        let norm = (self.length_squared() as f64).sqrt();
        let scaled = |part: i32| (f64::from(part) * f64::from(length) / norm) as i32;
        Self::new(scaled(self.x), scaled(self.y))
    }

    /// Itself, or the same direction at `length` if it is longer.
    #[inline]
    pub(crate) fn at_most(self, length: i32) -> Self {
        if self.length_squared() <= i64::from(length * length) { self } else { self.with_length(length) }
    }

    /// The rules' distance between two points.
    pub fn distance(self, other: Self) -> i32 {
        Rect::from(self).distance(other.into())
    }
}

impl Add for Point {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl From<[i32; 2]> for Point {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Point> for [i32; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

/// A direction, in 256ths of a turn clockwise from +x.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Angle(pub u8);

impl Angle {
    /// The direction of an offset on the map, to within a 256th of a turn.
    #[inline]
    pub fn of(offset: Point) -> Self {
        let (x, y) = (offset.x.unsigned_abs(), offset.y.unsigned_abs());
        // From 0 to 1, the arc tangent of `t` is close to `32 t + 11 t (1 - t)` in 256ths of a turn.
        let tangent = ((x.min(y) << 8) / x.max(y).max(1)) as i32;
        let slant = (tangent * (32 * ONE + 11 * (ONE - tangent)) + ONE * ONE / 2) >> 16;
        let in_quadrant = if y > x { HALF_TURN / 2 - slant } else { slant };
        let in_half = if offset.x < 0 { HALF_TURN - in_quadrant } else { in_quadrant };
        Self((if offset.y < 0 { -in_half } else { in_half }) as u8)
    }

    /// The shorter turn to another direction, which is positive if it is clockwise.
    #[inline]
    pub fn to(self, other: Self) -> i32 {
        i32::from(other.0.wrapping_sub(self.0) as i8)
    }

    #[inline]
    #[must_use]
    pub fn turned(self, clockwise: i32) -> Self {
        Self(self.0.wrapping_add(clockwise as u8))
    }
}

/// A box of pixels or of tiles, with both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl From<Point> for Rect {
    #[inline]
    fn from(point: Point) -> Self {
        Self { left: point.x, top: point.y, right: point.x, bottom: point.y }
    }
}

impl Rect {
    #[inline]
    pub const fn sized(corner: Point, size: Point) -> Self {
        Self { left: corner.x, top: corner.y, right: corner.x + size.x - 1, bottom: corner.y + size.y - 1 }
    }

    #[inline]
    pub const fn corner(self) -> Point {
        Point::new(self.left, self.top)
    }

    #[inline]
    pub const fn size(self) -> Point {
        Point::new(self.right - self.left + 1, self.bottom - self.top + 1)
    }

    pub const fn centre(self) -> Point {
        Point::new((self.left + self.right + 1) >> 1, (self.top + self.bottom + 1) >> 1)
    }

    #[inline]
    pub const fn shifted(self, by: Point) -> Self {
        Self { left: self.left + by.x, top: self.top + by.y, right: self.right + by.x, bottom: self.bottom + by.y }
    }

    #[inline]
    pub const fn grown(self, by: i32) -> Self {
        Self { left: self.left - by, top: self.top - by, right: self.right + by, bottom: self.bottom + by }
    }

    /// The smallest box around both.
    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// What the two share. It has no points if they do not overlap.
    #[inline]
    pub fn within(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    #[inline]
    pub const fn overlaps(self, other: Self) -> bool {
        (self.left <= other.right)
            & (other.left <= self.right)
            & (self.top <= other.bottom)
            & (other.top <= self.bottom)
    }

    #[inline]
    pub const fn contains(self, other: Self) -> bool {
        (self.left <= other.left)
            & (other.right <= self.right)
            & (self.top <= other.top)
            & (other.bottom <= self.bottom)
    }

    /// The tiles that this box of pixels touches.
    #[inline]
    pub const fn tiles(self) -> Self {
        Self { left: self.left >> 5, top: self.top >> 5, right: self.right >> 5, bottom: self.bottom >> 5 }
    }

    /// The pixels of this box of tiles.
    pub const fn pixels(self) -> Self {
        Self::sized(self.corner().times(TILE), self.size().times(TILE))
    }

    /// Its points, row by row.
    pub fn points(self) -> impl Iterator<Item = Point> {
        (self.top..=self.bottom).flat_map(move |y| (self.left..=self.right).map(move |x| Point::new(x, y)))
    }

    /// The points of its outline, row by row.
    pub fn outline(self) -> impl Iterator<Item = Point> {
        (self.top..=self.bottom).flat_map(move |y| {
            let stride = if y == self.top || y == self.bottom { 1 } else { (self.right - self.left).max(1) };
            (self.left..=self.right).step_by(stride as usize).map(move |x| Point::new(x, y))
        })
    }

    /// The empty pixels between the two on each axis.
    #[inline]
    pub fn gap(self, other: Self) -> Point {
        Point::new(
            ((other.left - self.right).max(self.left - other.right) - 1).max(0),
            ((other.top - self.bottom).max(self.top - other.bottom) - 1).max(0),
        )
    }

    /// Brood War's distance, edge to edge. It is never less than the gap on either axis.
    #[inline]
    pub fn distance(self, other: Self) -> i32 {
        let gap = self.gap(other);
        let (long, short) = (gap.x.max(gap.y), gap.x.min(gap.y));
        let slant = (3 * short) >> 3;
        if short <= long >> 2 { long } else { long - (long >> 4) - (long >> 6) + slant + (slant >> 5) }
    }

    /// The shortest shift that brings this box into touch with `other`.
    #[inline]
    pub fn approach(self, other: Self) -> Point {
        Point::new(
            (other.left - self.right - 1).max(0) - (self.left - other.right - 1).max(0),
            (other.top - self.bottom - 1).max(0) - (self.top - other.bottom - 1).max(0),
        )
    }

    /// This box, shifted as little as it takes to lie in `bounds`.
    #[inline]
    pub fn kept_in(self, bounds: Self) -> Self {
        self.shifted(Point::new(
            (bounds.left - self.left).max(0) - (self.right - bounds.right).max(0),
            (bounds.top - self.top).max(0) - (self.bottom - bounds.bottom).max(0),
        ))
    }
}

/// Sixteen directions of length 256, clockwise from +x.
pub(crate) const COMPASS: [Point; 16] = {
    const COSINE: [i32; 16] = [256, 237, 181, 98, 0, -98, -181, -237, -256, -237, -181, -98, 0, 98, 181, 237];
    let mut points = [Point::ZERO; 16];
    let mut index = 0;
    while index < 16 {
        points[index] = Point::new(COSINE[index], COSINE[(index + 12) % 16]);
        index += 1;
    }
    points
};

/// `length` along one of the [`COMPASS`] directions.
#[inline]
pub(crate) const fn along(direction: usize, length: i32) -> Point {
    let unit = COMPASS[direction % 16];
    Point::new(unit.x * length / ONE, unit.y * length / ONE)
}

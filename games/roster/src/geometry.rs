//! Tiles, distances and steps. A distance is kept squared, so that it is a whole number.

/// The longest side of a field, in tiles.
pub(crate) const MAX_SIDE: usize = 256;
/// Squared distances stop here, 256 tiles away, so that they fit the 16 bits of a vector lane with one value spare.
pub(crate) const FAR: u16 = u16::MAX - 1;
/// The squared distance to a diagonal neighbour.
pub(crate) const ADJACENT: u16 = 2;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Tile {
    pub x: i16,
    pub y: i16,
}

impl Tile {
    pub(crate) fn new(x: usize, y: usize) -> Self {
        Self { x: x as i16, y: y as i16 }
    }

    #[inline]
    pub(crate) fn exact_distance_squared(self, other: Self) -> u32 {
        let (dx, dy) = (i32::from(self.x - other.x), i32::from(self.y - other.y));
        (dx * dx + dy * dy) as u32
    }

    #[inline]
    pub(crate) fn distance_squared(self, other: Self) -> u16 {
        self.exact_distance_squared(other).min(FAR.into()) as u16
    }

    #[inline]
    pub(crate) fn after(self, step: Step) -> Self {
        let (dx, dy) = step.offset();
        Self { x: self.x + dx, y: self.y + dy }
    }

    /// Its index in a list of tiles that goes row by row.
    #[inline]
    pub(crate) fn index(self, width: usize) -> usize {
        self.y as usize * width + self.x as usize
    }

    pub(crate) fn is_within(self, width: usize, height: usize) -> bool {
        (0..width as i16).contains(&self.x) && (0..height as i16).contains(&self.y)
    }
}

/// A move to a neighbouring tile: `3 * (dx + 1) + (dy + 1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Step(u8);

impl Step {
    #[inline]
    pub(crate) fn offset(self) -> (i16, i16) {
        const OFFSETS: [(i16, i16); 9] = [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 0), (0, 1), (1, -1), (1, 0), (1, 1)];
        OFFSETS[usize::from(self.0)]
    }

    #[inline]
    pub(crate) fn is_diagonal(self) -> bool {
        self.0.is_multiple_of(2)
    }
}

/// A set of steps, with a bit for each. It yields them in the order of those bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Steps(pub u16);

impl Steps {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const ALL: Self = Self(0b111_101_111);

    #[inline]
    pub(crate) fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// Those of these steps that end nearest to `to`, or with a `sign` of -1 farthest from it, and how much they
    /// change the squared distance, times the sign.
    pub(crate) fn best_toward(self, from: Tile, to: Tile, sign: i16) -> (Self, i16) {
        let (mut best, mut least) = (0, i16::MAX);
        for step in self {
            let (dx, dy) = step.offset();
            let change = sign * (dx * (dx - 2 * (to.x - from.x)) + dy * (dy - 2 * (to.y - from.y)));
            best = (best * u16::from(change >= least)) | u16::from(change <= least) << step.0;
            least = least.min(change);
        }
        (Self(best), least)
    }

    #[inline]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl Iterator for Steps {
    type Item = Step;

    #[inline]
    fn next(&mut self) -> Option<Step> {
        let first = (self.0 != 0).then(|| Step(self.0.trailing_zeros() as u8))?;
        self.0 &= self.0 - 1;
        Some(first)
    }
}

impl FromIterator<Step> for Steps {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().fold(0, |bits, step| bits | 1 << step.0))
    }
}

/// The squared distances at which a weapon can be used. Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reach {
    pub min: u16,
    pub max: u16,
}

impl Reach {
    pub(crate) const EVERYWHERE: Self = Self { min: 0, max: FAR };

    pub(crate) fn of_weapon(range: f64, min_range: f64) -> Self {
        let too_near = (min_range - 0.5).max(0.0);
        let min = libm::ceil(too_near * too_near - 1e-9).min(FAR.into()) as u16;
        Self { min, ..Self::around(range.max(1.0)) }
    }

    /// Everything up to half a tile beyond `radius`.
    pub(crate) fn around(radius: f64) -> Self {
        Self { min: 0, max: ((radius + 0.5) * (radius + 0.5) + 1e-9).min(FAR.into()) as u16 }
    }

    #[inline]
    pub(crate) fn covers(self, distance_squared: u16) -> bool {
        (self.min..=self.max).contains(&distance_squared)
    }

    /// How many tiles it reaches along a row.
    pub(crate) fn tiles(self) -> usize {
        self.max.isqrt().into()
    }
}

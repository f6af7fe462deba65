//! Where a body can stand: everywhere on the map but in walls, buildings and resources.

use crate::geometry::{Point, Rect, TILE};

#[derive(Clone, Debug)]
pub(crate) struct Ground {
    /// The map's size, in tiles.
    size: Point,
    bounds: Rect,
    /// For each tile, the box around what is solid in it: left, top, right and bottom from its corner.
    solid: Vec<Option<[u8; 4]>>,
    /// A summed-area table of the tiles that have anything solid, so that four reads show whether a box is open ground.
    sums: Vec<u32>,
    bare: bool,
}

impl Ground {
    pub(crate) fn open(size: Point) -> Self {
        Self {
            size,
            bounds: Rect::sized(Point::ZERO, size).pixels(),
            solid: vec![None; (size.x * size.y) as usize],
            sums: vec![0; ((size.x + 1) * (size.y + 1)) as usize],
            bare: true,
        }
    }

    /// This ground with more obstacles, each a box of pixels.
    pub(crate) fn with(mut self, obstacles: impl IntoIterator<Item = Rect>) -> Self {
        for obstacle in obstacles {
            for tile in obstacle.within(self.bounds).tiles().points() {
                let part = obstacle.within(Rect::from(tile).pixels());
                let part = self.solid_in(tile).map_or(part, |old| old.union(part)).shifted(tile.times(-TILE));
                let index = self.index(tile);
                self.solid[index] = Some([part.left, part.top, part.right, part.bottom].map(|edge| edge as u8));
                self.bare = false;
            }
        }
        let width = self.size.x as usize;
        for (y, row) in self.solid.chunks(width).enumerate() {
            let mut in_row = 0;
            for (x, tile) in row.iter().enumerate() {
                in_row += u32::from(tile.is_some());
                self.sums[(y + 1) * (width + 1) + x + 1] = self.sums[y * (width + 1) + x + 1] + in_row;
            }
        }
        self
    }

    /// The whole map, in tiles.
    #[inline]
    pub(crate) fn tiles(&self) -> Rect {
        Rect::sized(Point::ZERO, self.size)
    }

    /// The whole map, in pixels.
    #[inline]
    pub(crate) fn bounds(&self) -> Rect {
        self.bounds
    }

    /// Whether there is no obstacle at all.
    #[inline]
    pub(crate) fn is_bare(&self) -> bool {
        self.bare
    }

    pub(crate) fn tile_count(&self) -> usize {
        self.solid.len()
    }

    /// A tile's index in a table of all tiles.
    #[inline]
    pub(crate) fn index(&self, tile: Point) -> usize {
        (tile.y * self.size.x + tile.x) as usize
    }

    /// Whether these tiles are on the map and have nothing solid.
    #[inline]
    pub(crate) fn are_empty(&self, tiles: Rect) -> bool {
        let sum = |x: i32, y: i32| self.sums[(y * (self.size.x + 1) + x) as usize];
        self.tiles().contains(tiles)
            && sum(tiles.right + 1, tiles.bottom + 1) + sum(tiles.left, tiles.top)
                == sum(tiles.left, tiles.bottom + 1) + sum(tiles.right + 1, tiles.top)
    }

    #[inline]
    pub(crate) fn is_free(&self, body: Rect) -> bool {
        self.bounds.contains(body) && (self.bare || self.are_empty(body.tiles()) || self.fits_between(body))
    }

    fn fits_between(&self, body: Rect) -> bool {
        body.tiles().points().all(|tile| !self.solid_in(tile).is_some_and(|solid| solid.overlaps(body)))
    }

    #[inline]
    fn solid_in(&self, tile: Point) -> Option<Rect> {
        let [left, top, right, bottom] = self.solid[self.index(tile)]?.map(i32::from);
        Some(Rect { left, top, right, bottom }.shifted(tile.times(TILE)))
    }

    /// Whether a body can move by the offset `by` in a straight line. It may refuse a line that only grazes a corner.
    pub(crate) fn is_clear(&self, body: Rect, by: Point) -> bool {
        let end = body.shifted(by);
        let swept = body.union(end);
        if by.x == 0 || by.y == 0 || by.reach() <= 2 {
            return self.is_free(swept);
        }
        let half = Point::new(by.x / 2, by.y / 2);
        self.are_empty(swept.tiles())
            || (by.reach() <= TILE && self.is_free(swept))
            || (self.is_free(end) && self.is_clear(body, half) && self.is_clear(body.shifted(half), by - half))
    }

    /// A body pushed up to two tiles toward `by`, one axis after the other, until something stops it.
    pub(crate) fn pushed(&self, mut body: Rect, by: Point) -> Rect {
        let mut parts = [Point::new(by.x, 0), Point::new(0, by.y)];
        if by.y.abs() > by.x.abs() {
            parts.reverse();
        }
        for part in parts {
            let mut left = part.reach();
            for length in [32, 16, 8, 4, 2, 1] {
                let next = body.shifted(Point::new(part.x.signum(), part.y.signum()).times(length));
                if length <= left && self.is_free(body.union(next)) {
                    (body, left) = (next, left - length);
                }
            }
        }
        body
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn boxes(side: i32) -> impl Strategy<Value = Rect> {
        (-8..260, -8..260, 1..side, 1..side).prop_map(|(x, y, w, h)| Rect::sized(Point::new(x, y), Point::new(w, h)))
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn free_ground_is_what_the_obstacle_leaves(obstacle in boxes(120), body in boxes(40)) {
            let ground = Ground::open(Point::new(8, 8)).with([obstacle]);
            prop_assert_eq!(ground.is_free(body), ground.bounds().contains(body) && !obstacle.overlaps(body));
        }

        #[test]
        fn a_clear_line_never_cuts_an_obstacle(obstacle in boxes(120), body in boxes(40), x in -150..150, y in -150..150) {
            if Ground::open(Point::new(8, 8)).with([obstacle]).is_clear(body, Point::new(x, y)) {
                let cuts = |step: i32| obstacle.grown(-2).overlaps(body.shifted(Point::new(x * step / 150, y * step / 150)));
                prop_assert!(obstacle.size().x <= 4 || obstacle.size().y <= 4 || !(0..=150).any(cuts));
            }
        }
    }
}

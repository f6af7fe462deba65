//! Finds the living units near a tile: by a plain scan, or in a large battle through a grid of cells.

use super::Unit;
use crate::file::{GlobalRules, Stats};
use crate::geometry::Tile;
use crate::rules::Rules;

/// Up to this many units, looking at all of them is quicker than sorting them into cells.
const SCAN_MAX: usize = 48;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Search {
    #[default]
    Auto,
    Scan,
    Grid,
}

/// A compact copy of what searches need of a living unit, so that neighbours on the board can lie together in memory.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Body {
    pub(super) id: u32,
    pub(super) side: u32,
    pub(super) at: Tile,
    pub(super) hp: u16,
    pub(super) flies: bool,
    pub(super) hidden: bool,
    pub(super) kind: u8,
    pub(super) sieged: bool,
    pub(super) shielded: bool,
}

impl Body {
    pub(super) fn of(rules: &Rules, id: usize, unit: &Unit) -> Self {
        let (kind, Stats { flies, hidden, .. }) = (unit.placed.kind as u8, &rules.kinds[unit.placed.kind].stats);
        let Unit { side, at, hp, sieged, shielded, .. } = *unit;
        Self { id: id as u32, side, at, hp, flies: *flies, hidden: *hidden, kind, sieged, shielded }
    }
}

#[derive(Clone, Default)]
pub(super) struct SpatialIndex {
    pub(super) search: Search,
    bodies: Vec<Body>,
    gridded: bool,
    grid: Grid,
}

impl SpatialIndex {
    pub(super) fn gather(&mut self, rules: &Rules, units: &[Unit]) {
        let living = units.iter().enumerate().filter(|(_, unit)| unit.is_alive());
        self.bodies.clear();
        self.bodies.reserve(units.len());
        self.bodies.extend(living.map(|(id, unit)| Body::of(rules, id, unit)));
        self.gridded = self.search == Search::Grid || (self.search == Search::Auto && self.bodies.len() > SCAN_MAX);
        if self.gridded {
            self.grid.sort(rules.board, &self.bodies);
        }
    }

    /// Lets `change` move each unit, in spawn order.
    pub(super) fn relocate(&mut self, board: GlobalRules, change: impl FnMut(&mut Body)) {
        self.bodies.iter_mut().for_each(change);
        if self.gridded {
            self.grid.sort(board, &self.bodies);
        }
    }

    /// Every living unit, in spawn order.
    pub(super) fn bodies(&self) -> &[Body] {
        &self.bodies
    }

    /// Every living unit, with neighbours close together. Searches made in this order find their cells in the cache.
    pub(super) fn by_place(&self) -> &[Body] {
        if self.gridded { &self.grid.sorted } else { &self.bodies }
    }

    pub(super) fn is_gridded(&self) -> bool {
        self.gridded
    }

    /// Visits the units within `reach` of `centre`, in an order that nothing may depend on.
    pub(super) fn each_near(&self, centre: Tile, reach: u32, visit: impl FnMut(&Body)) {
        self.each_near_if(centre, reach, |_| true, visit);
    }

    /// As [`Self::each_near`], for the units that are `wanted`. Matches are first gathered in a bit mask, since a
    /// branch for each unit is hard to predict.
    pub(super) fn each_near_if(
        &self,
        centre: Tile,
        reach: u32,
        wanted: impl Fn(&Body) -> bool,
        mut visit: impl FnMut(&Body),
    ) {
        let mut scan = |bodies: &[Body]| {
            for bodies in bodies.chunks(u64::BITS as usize) {
                let matches = bodies.iter().map(|body| ((body.at - centre).reach() <= reach) & wanted(body));
                let mut marks = matches.rev().fold(0u64, |marks, matches| marks << 1 | u64::from(matches));
                while marks != 0 {
                    visit(&bodies[marks.trailing_zeros() as usize]);
                    marks &= marks - 1;
                }
            }
        };
        if self.gridded { self.grid.rows_near(centre, reach).for_each(scan) } else { scan(&self.bodies) }
    }
}

/// The units sorted by square cell, row by row, so that a row of neighbouring cells is one slice.
#[derive(Clone, Default)]
struct Grid {
    board: GlobalRules,
    /// A cell's side is 2 to this power.
    shift: u32,
    columns: usize,
    /// Where each cell starts in `sorted`, and where the last one ends.
    starts: Vec<u32>,
    sorted: Vec<Body>,
}

impl Grid {
    /// A counting sort. Cells grow until there are about as many as units, so the cost does not depend on the board's
    /// size.
    fn sort(&mut self, board: GlobalRules, bodies: &[Body]) {
        let across = |tiles: u32, shift: u32| tiles.div_ceil(1 << shift) as usize;
        let cells = |shift: u32| across(board.width, shift) * across(board.height, shift);
        self.shift = (0..10).find(|&shift| cells(shift) <= 2 * bodies.len()).unwrap_or(10);
        (self.board, self.columns) = (board, across(board.width, self.shift));
        self.starts.clear();
        self.starts.resize(cells(self.shift) + 1, 0);
        for body in bodies {
            let cell = self.cell(body.at);
            self.starts[cell] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.sorted.resize(bodies.len(), Body::default());
        for body in bodies.iter().rev() {
            let cell = self.cell(body.at);
            self.starts[cell] -= 1;
            self.sorted[self.starts[cell] as usize] = *body;
        }
    }

    fn cell(&self, tile: Tile) -> usize {
        (tile.y >> self.shift) as usize * self.columns + (tile.x >> self.shift) as usize
    }

    fn rows_near(&self, centre: Tile, reach: u32) -> impl Iterator<Item = &[Body]> {
        let [first, last] = self.board.square(centre, reach);
        let (west, east) = ((first.x >> self.shift) as usize, (last.x >> self.shift) as usize);
        (first.y >> self.shift..(last.y >> self.shift) + 1).map(move |row| {
            let starts = &self.starts[row as usize * self.columns..];
            &self.sorted[starts[west] as usize..starts[east + 1] as usize]
        })
    }
}

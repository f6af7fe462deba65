//! The ground: a height for each column of pixels. Earth that is dug away from below falls, so there are no caves.

use std::ops::Range;

use sandtable_core::random::Stream;
use sandtable_core::{Diagnostic, limits};

use crate::engine::obstacles::{Column, Obstacles};
use crate::{Fixed, Rules, Vector};

/// Each layer of a generated landscape is this many times as fine as the first, and has this weight.
const LAYERS: [(u32, i64); 3] = [(1, 12), (2, 3), (5, 1)];
const SMOOTH_ONE: i64 = 1 << 12;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Terrain {
    width: usize,
    /// Row `r` holds, for each column, the highest of the 2^r columns from it on. So row 0 is the heights.
    peaks: Vec<i16>,
    summit: Fixed,
}

impl Terrain {
    /// # Panics
    /// If there are no heights.
    pub fn new(mut heights: Vec<i16>) -> Self {
        let width = heights.len();
        heights.resize(width * (width.ilog2() as usize + 1), 0);
        let mut terrain = Self { width, peaks: heights, summit: Fixed::ZERO };
        terrain.survey();
        terrain
    }

    /// Rolling hills, from `rules.ground` in the lowest valley to `rules.hills` above that.
    pub fn generate(rules: &Rules, seed: u64) -> Self {
        let mut stream = Stream::new(seed, "terrain");
        let mut relief = vec![0; rules.width as usize];
        for (fineness, weight) in LAYERS {
            let spacing = i64::from((rules.hill_width / (2 * fineness)).max(1));
            let (mut from, mut to) = (stream.between(0, 1000), stream.between(0, 1000));
            let mut offset = stream.between(0, spacing - 1);
            for height in &mut relief {
                let along = offset * SMOOTH_ONE / spacing;
                let eased = along * along * (3 * SMOOTH_ONE - 2 * along) / (SMOOTH_ONE * SMOOTH_ONE);
                *height += weight * (from * SMOOTH_ONE + (to - from) * eased);
                offset += 1;
                if offset == spacing {
                    (from, to, offset) = (to, stream.between(0, 1000), 0);
                }
            }
        }
        let (low, high) = relief.iter().fold((i64::MAX, i64::MIN), |(low, high), &at| (low.min(at), high.max(at)));
        let scaled =
            |height: i64| i64::from(rules.ground) + (height - low) * i64::from(rules.hills) / (high - low).max(1);
        Self::new(relief.into_iter().map(|height| scaled(height).min(rules.height.into()) as i16).collect())
    }

    /// A drawing, stretched over the field: `#` is earth, and `.` or a space is sky. Rows may end early.
    pub fn draw(text: &str, rules: &Rules) -> Result<Self, Diagnostic> {
        let rows = text.trim_start_matches('\u{feff}').lines().map(str::trim_end).enumerate();
        let mut rows: Vec<(usize, &str)> = rows.skip_while(|(_, row)| row.is_empty()).collect();
        rows.truncate(rows.iter().rposition(|(_, row)| !row.is_empty()).map_or(0, |last| last + 1));
        let margins = rows
            .iter()
            .filter(|(_, row)| !row.is_empty())
            .map(|(_, row)| row.len() - row.trim_start_matches([' ', '\t']).len());
        let margin = margins.min().unwrap_or(0);
        let side = limits::BOARD_SIDE as usize;
        let mut earth: Vec<usize> = Vec::new();
        for (y, &(line, row)) in rows.iter().enumerate() {
            for (x, cell) in row.chars().skip(margin).enumerate() {
                if x >= side || y >= side {
                    return Err(
                        Diagnostic::new(format!("the terrain is over the limit of {side} x {side} tiles")).in_row(line)
                    );
                }
                if !matches!(cell, '#' | '.' | ' ' | '\u{a0}') {
                    let cause = format!("`{cell}` at row {}, column {} is not terrain", y + 1, x + 1);
                    return Err(Diagnostic::new(cause).advise("write # for earth and . for sky").in_row(line));
                }
                earth.resize(earth.len().max(x + 1), 0);
                earth[x] += usize::from(cell == '#');
            }
        }
        if earth.iter().all(|&cells| cells == 0) {
            return Err(Diagnostic::new("the terrain has no earth").advise("draw some with #"));
        }
        let (width, height) = (rules.width as usize, rules.height as usize);
        if earth.len() > width {
            let cause = format!("the terrain has {} columns, and the field is only {width} px wide", earth.len());
            return Err(Diagnostic::new(cause).advise("raise `rules.width`"));
        }
        Ok(Self::new(
            (0..width).map(|x| (earth[x * earth.len() / width] * height).div_ceil(rows.len()) as i16).collect(),
        ))
    }

    pub fn heights(&self) -> &[i16] {
        &self.peaks[..self.width]
    }

    /// Removes a disc of earth.
    pub(crate) fn dig(&mut self, centre: Vector, radius: u32) {
        let (x, reach) = (centre.x.floor(), radius as i32);
        for column in (x - reach).max(0)..(x + reach + 1).min(self.width as i32) {
            self.peaks[column as usize] = self.height_after_digging(column as usize, centre, radius);
        }
        self.survey();
    }

    pub(crate) fn height_after_digging(&self, column: usize, centre: Vector, radius: u32) -> i16 {
        let (height, aside, y) = (self.peaks[column], (column as i32).abs_diff(centre.x.floor()), centre.y.floor());
        if aside > radius {
            return height;
        }
        let depth = (radius * radius - aside * aside).isqrt() as i32;
        height - ((y + depth).min(height.into()) - (y - depth).max(0)).max(0) as i16
    }

    fn survey(&mut self) {
        for row in 1..self.peaks.len() / self.width {
            let (done, next) = self.peaks.split_at_mut(row * self.width);
            let halves = &done[(row - 1) * self.width..];
            for (peak, (left, right)) in next.iter_mut().zip(halves.iter().zip(&halves[1 << (row - 1)..])) {
                *peak = *left.max(right);
            }
        }
        self.summit = self.highest(0..self.width);
    }
}

impl Obstacles for Terrain {
    #[inline]
    fn column(&self, index: usize) -> Column {
        Column { left: Fixed::whole(index as i32), top: Fixed::whole(self.peaks[index].into()) }
    }

    #[inline]
    fn between(&self, left: Fixed, right: Fixed) -> Range<usize> {
        let inside = |column: i32| column.clamp(0, self.width as i32) as usize;
        inside(left.floor())..inside(right.floor() + 1)
    }

    #[inline]
    fn highest(&self, columns: Range<usize>) -> Fixed {
        let row = columns.len().ilog2() as usize;
        let peaks = &self.peaks[row * self.width..];
        Fixed::whole(peaks[columns.start].max(peaks[columns.end - (1 << row)]).into())
    }

    fn summit(&self) -> Fixed {
        self.summit
    }
}

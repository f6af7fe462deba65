//! Marks as cells: areas in half blocks, a skyline in eighths, lines and circles in Braille dots.

use std::f64::consts::TAU;
use std::ops::Range;

use ratatui::buffer::{Buffer, Cell};
use sandtable_core::picture::{Figure, Ink, Layout, Mark, Point};

use super::camera::Camera;
use super::theme::{self, Theme};

const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
/// A Braille character's bit for each of its dots, by row and column.
const DOTS: [[u8; 2]; 4] = [[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]];
const CIRCLE_SIDES: u32 = 72;

#[derive(Clone, Copy, Default)]
struct Spot {
    /// The upper half and the lower.
    halves: [Option<Ink>; 2],
    /// Ground that covers some eighths of the cell, from below.
    rise: Option<(usize, Ink)>,
    dots: Option<(u8, Ink)>,
}

pub(super) struct Canvas<'a> {
    camera: &'a Camera,
    spots: Vec<Spot>,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(camera: &'a Camera) -> Self {
        Self { camera, spots: vec![Spot::default(); camera.window.area() as usize] }
    }

    pub(super) fn mark(&mut self, Mark { figure, ink }: &Mark) {
        match figure {
            Figure::Rect { at, size } => self.rect(*at, *size, *ink),
            Figure::Line(points) => self.line(points, *ink),
            Figure::Circle { at, radius } => self.circle(*at, *radius, *ink),
            Figure::Skyline(tops) => self.skyline(tops, *ink),
        }
    }

    pub(super) fn line(&mut self, points: &[Point], ink: Ink) {
        for pair in points.windows(2) {
            self.segment(self.camera.project_centre(pair[0]), self.camera.project_centre(pair[1]), ink);
        }
    }

    pub(super) fn rect(&mut self, at: Point, size: [u32; 2], ink: Ink) {
        if size.contains(&0) {
            return;
        }
        let from = self.camera.project(at.map(f64::from));
        let to = self.camera.project([0, 1].map(|axis| f64::from(at[axis]) + f64::from(size[axis])));
        let [columns, rows] = self.camera.size();
        let is_overlay = matches!(ink, Ink::Vision | Ink::Zone | Ink::Fog);
        for half_row in covered(from[1] * 2.0, to[1] * 2.0, rows * 2.0) {
            for column in covered(from[0], to[0], columns) {
                let half = &mut self.spot(column, half_row / 2).halves[half_row % 2];
                if !(is_overlay && *half == Some(Ink::Wall)) {
                    *half = Some(ink);
                }
            }
        }
    }

    fn circle(&mut self, at: Point, radius: u32, ink: Ink) {
        let [x, y] = self.camera.project_centre(at);
        let [across, down] = self.camera.scale.map(|scale| scale * f64::from(radius));
        let corner = |index: u32| {
            let (sine, cosine) = (TAU * f64::from(index) / f64::from(CIRCLE_SIDES)).sin_cos();
            [x + across * cosine, y + down * sine]
        };
        for side in 0..CIRCLE_SIDES {
            self.segment(corner(side), corner(side + 1), ink);
        }
    }

    fn skyline(&mut self, tops: &[i32], ink: Ink) {
        let Camera { window, hidden, extent, .. } = *self.camera;
        for column in 0..usize::from(window.width) {
            let [first, last] =
                [0.0, 1.0].map(|edge| (column as f64 + edge + hidden[0]) / extent[0] * tops.len() as f64);
            // The cell shows the highest of its columns, so that a thin wall is never lost.
            let under = tops.iter().skip(first as usize).take((last as usize - first as usize).max(1));
            let Some(&top) = under.min() else { continue };
            let surface = self.camera.project([0.0, top.into()])[1];
            for row in 0..usize::from(window.height) {
                match ((row as f64 + 1.0 - surface) * 8.0).round() as usize {
                    0 => {}
                    eighths @ 1..8 => self.spot(column, row).rise = Some((eighths, ink)),
                    _ => self.spot(column, row).halves = [Some(ink); 2],
                }
            }
        }
    }

    /// Only the part inside the window is walked, so a far end costs nothing.
    fn segment(&mut self, from: [f64; 2], to: [f64; 2], ink: Ink) {
        let size = self.camera.size();
        let span = [to[0] - from[0], to[1] - from[1]];
        let (mut enter, mut leave) = (0.0_f64, 1.0_f64);
        for axis in (0..2).filter(|&axis| span[axis] != 0.0) {
            let [near, far] = [0.0, size[axis]].map(|edge| (edge - from[axis]) / span[axis]);
            (enter, leave) = (enter.max(near.min(far)), leave.min(near.max(far)));
        }
        if enter > leave {
            return;
        }
        let count = ((span[0].abs() * 2.0).max(span[1].abs() * 4.0) * (leave - enter)).ceil().max(1.0);
        for index in 0..=count as usize {
            let along = enter + (leave - enter) * index as f64 / count;
            let [x, y] = [0, 1].map(|axis| from[axis] + span[axis] * along);
            if (0.0..size[0]).contains(&x) && (0.0..size[1]).contains(&y) {
                let dot = DOTS[(y.fract() * 4.0) as usize][(x.fract() * 2.0) as usize];
                let dots = &mut self.spot(x as usize, y as usize).dots;
                *dots = Some((dots.map_or(0, |(dots, _)| dots) | dot, ink));
            }
        }
    }

    fn spot(&mut self, column: usize, row: usize) -> &mut Spot {
        &mut self.spots[row * usize::from(self.camera.window.width) + column]
    }

    pub(super) fn paint(&self, buffer: &mut Buffer, theme: Theme) {
        let is_tiled = self.camera.layout == Layout::Tiles;
        let window = self.camera.window;
        for (spot, position) in self.spots.iter().zip(window.positions()) {
            let tile = self.camera.point_at(position);
            let cell = &mut buffer[position];
            match theme {
                Theme::Colour => spot.colour(cell, is_tiled && (tile[0] ^ tile[1]) & 1 == 1),
                Theme::Plain => {
                    let centre = self.camera.project_centre(tile).map(|cells| cells as u16);
                    let is_dotted = match self.camera.layout {
                        Layout::Tiles => centre == [position.x - window.x, position.y - window.y],
                        Layout::Plane => {
                            [window.left(), window.right() - 1].contains(&position.x)
                                || [window.top(), window.bottom() - 1].contains(&position.y)
                        }
                    };
                    match spot.pattern() {
                        Some(pattern) => cell.set_char(pattern),
                        None => cell.set_char(if is_dotted { '·' } else { ' ' }).set_style(theme.faint()),
                    };
                }
            }
        }
    }
}

impl Spot {
    fn colour(&self, cell: &mut Cell, is_odd_tile: bool) {
        let [upper, lower] = self.halves.map(|ink| theme::fill(ink, is_odd_tile));
        cell.set_bg(upper);
        if let Some((dots, ink)) = self.dots {
            cell.set_char(braille(dots)).set_style(Theme::Colour.stroke(ink));
            if let Some((6.., ground)) = self.rise {
                cell.set_bg(theme::fill(Some(ground), false));
            }
        } else if let Some((eighths, ink)) = self.rise {
            cell.set_char(EIGHTHS[eighths]).set_fg(theme::fill(Some(ink), false));
        } else if upper != lower {
            cell.set_char('▄').set_fg(lower);
        }
    }

    fn pattern(&self) -> Option<char> {
        match (self.dots, self.rise, self.halves.map(|ink| ink.map(theme::pattern))) {
            (Some((dots, _)), ..) => Some(braille(dots)),
            (_, Some((eighths, _)), _) => Some(EIGHTHS[eighths]),
            (.., [Some('█'), None]) => Some('▀'),
            (.., [None, Some('█')]) => Some('▄'),
            (.., [upper, lower]) => upper.or(lower),
        }
    }
}

fn braille(dots: u8) -> char {
    char::from_u32(0x2800 + u32::from(dots)).unwrap_or('·')
}

/// The cells whose middles lie in a span, or the one that holds it if it is thinner than that.
fn covered(from: f64, to: f64, count: f64) -> Range<usize> {
    let middle = ((from + to) / 2.0).floor();
    let ends = if from.round() < to.round() { [from.round(), to.round()] } else { [middle, middle + 1.0] };
    let [first, end] = ends.map(|end| end.clamp(0.0, count) as usize);
    first..end
}

//! Which part of the board is on the screen, and how large.

use ratatui::layout::{Position, Rect, Size};
use sandtable_core::picture::{Layout, Picture, Point};

/// The columns and rows that a tile may take. A cell is about twice as high as it is wide.
const TILES: [[u16; 2]; 10] = [[2, 1], [3, 1], [4, 1], [3, 2], [4, 2], [5, 2], [6, 3], [7, 3], [9, 4], [11, 5]];
const CLOSEST_ZOOM: usize = 6;

#[derive(Default)]
pub(crate) struct Camera {
    zoom: usize,
    /// Set once a game has had its say in the zoom, which is the person's from then on.
    is_fitted: bool,
    /// Set once the person has scrolled, so that the view stays where they put it.
    is_held: bool,
    /// The board's point in the middle of `window`.
    centre: Option<[f64; 2]>,
    pub(super) layout: Layout,
    /// Columns and rows for each tile or pixel.
    pub(super) scale: [f64; 2],
    /// The cells that show the board.
    pub(super) window: Rect,
    /// The cells of the board that are left of the window and above it.
    pub(super) hidden: [f64; 2],
    /// The cells of the whole board.
    pub(super) extent: [f64; 2],
}

/// The largest scale at which a board fits, or the smallest that can be read if it fits at none.
pub(super) fn fitting_scale(picture: &Picture, room: Size, zoom: usize) -> [f64; 2] {
    let across = f64::from(room.width) / f64::from(picture.width.max(1));
    let down = f64::from(room.height) / f64::from(picture.height.max(1));
    match picture.layout {
        Layout::Tiles => {
            let fitting = TILES.iter().rposition(|tile| f64::from(tile[0]) <= across && f64::from(tile[1]) <= down);
            TILES[(fitting.unwrap_or(0) + zoom).min(TILES.len() - 1)].map(f64::from)
        }
        Layout::Plane => {
            let scale = across.min(down * 2.0) * f64::from(1 << zoom);
            // Stretched to whole cells, so that no sliver of a cell lies outside the board.
            let whole = |pixels: u32, scale: f64| {
                let pixels = f64::from(pixels.max(1));
                (pixels * scale).round().max(1.0) / pixels
            };
            [whole(picture.width, scale), whole(picture.height, scale / 2.0)]
        }
    }
}

/// The columns and rows of a whole board.
pub(super) fn extent(picture: &Picture, scale: [f64; 2]) -> [f64; 2] {
    [f64::from(picture.width) * scale[0], f64::from(picture.height) * scale[1]].map(|cells| (cells - 1e-6).ceil())
}

impl Camera {
    pub(crate) fn zoom(&mut self, notches: isize) {
        self.zoom = self.zoom.saturating_add_signed(notches).min(CLOSEST_ZOOM);
        if !self.is_held {
            self.centre = None;
        }
    }

    pub(crate) fn pan(&mut self, direction: [i8; 2]) {
        let size = self.size();
        if let Some(centre) = &mut self.centre {
            for axis in 0..2 {
                centre[axis] += f64::from(direction[axis]) * size[axis] / 4.0 / self.scale[axis];
            }
            self.is_held = true;
        }
    }

    pub(crate) fn follow(&mut self) {
        self.is_held = false;
    }

    /// Zooms in until a cell stands for no more than `grain` pixels. It does so only the first time.
    pub(super) fn fit(&mut self, picture: &Picture, room: Rect, grain: u32) {
        if !std::mem::replace(&mut self.is_fitted, true) {
            let is_fine = |&zoom: &usize| fitting_scale(picture, room.as_size(), zoom)[0] * f64::from(grain) >= 1.0;
            self.zoom = (0..CLOSEST_ZOOM).find(is_fine).unwrap_or(CLOSEST_ZOOM);
        }
    }

    /// Fits the board into `room`, and scrolls no further than keeps `focus` well inside.
    pub(super) fn aim(&mut self, picture: &Picture, room: Rect, focus: Option<Point>) {
        self.layout = picture.layout;
        self.scale = fitting_scale(picture, room.as_size(), self.zoom);
        self.extent = extent(picture, self.scale);
        let tile = self.tile();
        let width = (self.extent[0] as u16).min(room.width / tile[0] * tile[0]);
        let height = (self.extent[1] as u16).min(room.height / tile[1] * tile[1]);
        self.window = Rect::new(room.x + (room.width - width) / 2, room.y + (room.height - height) / 2, width, height);
        let size = self.size();
        let mut centre = [0.0; 2];
        for axis in 0..2 {
            let scale = self.scale[axis];
            let focus = focus.filter(|_| !self.is_held).map(|focus| (f64::from(focus[axis]) + 0.5) * scale);
            let middle = self.centre.map(|centre| centre[axis] * scale).or(focus).unwrap_or(self.extent[axis] / 2.0);
            let slack = size[axis] / 4.0;
            let middle = focus.map_or(middle, |focus| middle.clamp(focus - slack, focus + slack));
            let tile = f64::from(tile[axis]);
            let hidden = ((middle - size[axis] / 2.0) / tile).round() * tile;
            self.hidden[axis] = hidden.min(self.extent[axis] - size[axis]).max(0.0);
            centre[axis] = (self.hidden[axis] + size[axis] / 2.0) / scale;
        }
        self.centre = Some(centre);
    }

    /// The columns and rows of a tile, or one cell on a plane.
    pub(super) fn tile(&self) -> [u16; 2] {
        if self.layout == Layout::Tiles { self.scale.map(|cells| cells as u16) } else { [1, 1] }
    }

    pub(super) fn size(&self) -> [f64; 2] {
        [self.window.width.into(), self.window.height.into()]
    }

    /// Where a place on the board falls, in cells from the window's corner.
    pub(super) fn project(&self, place: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| place[axis] * self.scale[axis] - self.hidden[axis])
    }

    /// Where the middle of a pixel falls, or of the cell that holds a tile's symbol.
    pub(super) fn project_centre(&self, point: Point) -> [f64; 2] {
        let corner = self.project(point.map(f64::from));
        [0, 1].map(|axis| match self.layout {
            Layout::Tiles => corner[axis] + ((self.scale[axis] - 1.0) / 2.0).floor() + 0.5,
            Layout::Plane => corner[axis] + self.scale[axis] / 2.0,
        })
    }

    /// The cells of a tile, or the cell of a pixel, if it is in sight.
    pub(super) fn cells(&self, point: Point) -> Option<Rect> {
        let [x, y] = self.project(point.map(f64::from));
        let ([columns, rows], [width, height]) = (self.size(), self.tile());
        ((0.0..columns).contains(&x) && (0.0..rows).contains(&y))
            .then(|| Rect::new(self.window.x + x as u16, self.window.y + y as u16, width, height))
    }

    pub(crate) fn point_at(&self, cell: Position) -> Point {
        let offset = self.offset(cell);
        [0, 1].map(|axis| ((offset[axis] + self.hidden[axis]) / self.scale[axis]) as i32)
    }

    /// The piece that a click means. Clicking again goes through those that share the spot.
    pub(crate) fn piece_at(&self, cell: Position, picture: &Picture, selected: Option<u32>) -> Option<u32> {
        let hit =
            Vec::from_iter(picture.pieces.iter().filter(|piece| self.is_hit(piece.at, cell)).map(|piece| piece.id));
        hit.get(hit.iter().position(|&id| Some(id) == selected).map_or(0, |index| index + 1)).copied()
    }

    /// The point of the piece that a click hits most squarely.
    pub(crate) fn nearest_piece(&self, cell: Position, picture: &Picture) -> Option<Point> {
        // A row is as high as two columns are wide.
        let miss = |at: Point| self.cells(at).map(|drawn| drawn.x.abs_diff(cell.x) + 2 * drawn.y.abs_diff(cell.y));
        let hit = picture.pieces.iter().map(|piece| piece.at).filter(|&at| self.is_hit(at, cell));
        hit.min_by_key(|&at| miss(at).unwrap_or(u16::MAX))
    }

    fn is_hit(&self, at: Point, cell: Position) -> bool {
        match self.layout {
            Layout::Tiles => at == self.point_at(cell),
            Layout::Plane => {
                let ([x, y], click) = (self.project_centre(at), self.offset(cell));
                (x - click[0]).abs() <= 1.5 && (y - click[1]).abs() <= 1.0
            }
        }
    }

    fn offset(&self, cell: Position) -> [f64; 2] {
        [cell.x.saturating_sub(self.window.x), cell.y.saturating_sub(self.window.y)].map(|cells| f64::from(cells) + 0.5)
    }
}

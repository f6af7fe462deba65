//! Where the board and the panels go. The board's shape decides, so nothing moves while a battle plays.

use ratatui::layout::{Rect, Size};
use sandtable_core::picture::Picture;

use super::camera::{extent, fitting_scale};
use super::text::{take_columns, take_rows};

/// A heading and three lines.
const LEAST_LOG_ROWS: u16 = 4;
/// The rows that the panels need when they stand side by side.
const LEAST_STRIP_ROWS: u16 = 6;

/// The most entries that each list has had.
#[derive(Clone, Copy, Default)]
pub(super) struct Lists {
    pub(super) choices: usize,
    pub(super) pieces: usize,
}

pub(super) struct Places {
    pub(super) board: Rect,
    /// The menu and the pieces, and whatever has no place of its own.
    pub(super) side: Rect,
    /// The log's own place, which the notes share if the side is short of room.
    pub(super) log: Option<Rect>,
}

impl Places {
    /// Keeps the panels above a row.
    pub(super) fn above(self, row: u16) -> Self {
        let cut = |area: Rect| Rect { height: area.height.min(row.saturating_sub(area.y)), ..area };
        Self { board: self.board, side: cut(self.side), log: self.log.map(cut) }
    }
}

/// Gives the board the largest of three places: above the log, beside all panels, or above all panels.
pub(super) fn arrange(body: Rect, picture: &Picture, lists: Lists) -> Places {
    let side_width = (body.width * 3 / 8).min(46);
    let mut side = body;
    let mut left = take_columns(&mut side, body.width - side_width - 1);
    take_columns(&mut side, 1);

    // The size of a cell of the board and the rows that it takes, if it fits.
    let fit = |width: u16, spared_rows: u16| {
        let room = Size::new(width, body.height.saturating_sub(spared_rows));
        let scale = fitting_scale(picture, room, 0);
        let [columns, rows] = extent(picture, scale);
        (columns <= room.width.into() && rows <= room.height.into()).then_some((scale[0] * scale[1], rows as u16))
    };
    let size = |fit: Option<(f64, u16)>| fit.map_or(0.0, |(size, _)| size);
    // A long menu leaves the notes no room at the side, so they go above the log.
    let notes_rows = if lists.choices > usize::from(body.height / 2) { LEAST_LOG_ROWS } else { 0 };
    let above_log = fit(left.width, LEAST_LOG_ROWS.max(body.height / 5) + notes_rows);
    let beside = fit(left.width, 0);
    let above_all = fit(body.width, LEAST_STRIP_ROWS.max(body.height / 4))
        .filter(|_| lists.choices == 0 && lists.pieces < LEAST_STRIP_ROWS.into());
    let is_wide = size(above_all) > size(above_log).max(size(beside)) * 1.15;

    match (above_all, above_log) {
        (Some((_, rows)), _) if is_wide => {
            let mut strip = body;
            let board = take_rows(&mut strip, rows);
            let side = take_columns(&mut strip, side_width.min(body.width / 3));
            take_columns(&mut strip, 1);
            Places { board, side, log: Some(strip) }
        }
        (_, Some((cell, rows))) if cell * 1.3 >= size(beside) || lists.choices > 0 => {
            Places { board: take_rows(&mut left, rows), side, log: Some(left) }
        }
        _ => {
            let [columns, _] = extent(picture, fitting_scale(picture, left.as_size(), 0));
            let spare = left.width.saturating_sub(columns as u16).min(side.width / 2);
            let side = Rect { x: side.x - spare, width: side.width + spare, ..side };
            Places { board: Rect { width: left.width - spare, ..left }, side, log: None }
        }
    }
}

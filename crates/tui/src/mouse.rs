//! Clicks, drags and the wheel.

use ratatui::crossterm::event::{MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Position;
use sandtable_core::controls::Input;
use sandtable_core::picture::Point;

use crate::player::{Cover, Goal, Player};
use crate::view::Target;

/// The left button, held down on the board of a game in real time.
#[derive(Clone, Copy)]
pub(crate) struct Drag {
    from: Position,
    /// What it means if it turns out to be a click. The pieces move on meanwhile.
    click: Point,
    pub(crate) corners: [Point; 2],
}

impl Player {
    pub(crate) fn mouse(&mut self, mouse: MouseEvent) {
        let at = Position::new(mouse.column, mouse.row);
        if self.cover.is_some() {
            if self.cover != Some(Cover::Setback) && matches!(mouse.kind, MouseEventKind::Down(_)) {
                self.cover = None;
            }
            return;
        }
        if let Some(drag) = self.drag.take().filter(|_| !matches!(mouse.kind, MouseEventKind::Down(_))) {
            return self.go_on_dragging(drag, at, mouse.kind);
        }
        let Some(target) = self.view.target_at(at) else { return };
        if matches!(mouse.kind, MouseEventKind::Down(_)) {
            self.notice = None;
        }
        let is_real_time = self.controls().is_some_and(|controls| controls.real_time.is_some());
        match (target, mouse.kind) {
            (Target::Board, MouseEventKind::Down(MouseButton::Left)) if is_real_time => {
                self.drag = Some(Drag { from: at, click: self.aim(at), corners: [self.view.camera.point_at(at); 2] });
            }
            (Target::Board, MouseEventKind::Down(MouseButton::Right)) if is_real_time => {
                self.offer(Input::RightClick(self.aim(at)));
            }
            (Target::Board, MouseEventKind::Down(button)) => {
                let is_taken = button == MouseButton::Left && self.offer(Input::Click(self.view.camera.point_at(at)));
                if !is_taken {
                    self.select(self.view.camera.piece_at(at, &self.picture, self.selected));
                }
            }
            (Target::Board, MouseEventKind::ScrollUp) => self.view.camera.zoom(1),
            (Target::Board, MouseEventKind::ScrollDown) => self.view.camera.zoom(-1),
            (Target::Choice(index), MouseEventKind::Down(_)) => _ = self.offer(Input::Choose(index)),
            (Target::Choice(_), MouseEventKind::ScrollUp) => self.choose_next(-1),
            (Target::Choice(_), MouseEventKind::ScrollDown) => self.choose_next(1),
            (Target::Piece(id), MouseEventKind::Down(button)) if is_real_time => {
                let click = if button == MouseButton::Left { Input::Click } else { Input::RightClick };
                if let Some(piece) = self.picture.pieces.iter().find(|piece| piece.id == id) {
                    self.offer(click(piece.at));
                }
            }
            (Target::Piece(id), MouseEventKind::Down(_)) => self.select(Some(id).filter(|_| self.selected != Some(id))),
            (Target::Piece(_), MouseEventKind::ScrollUp) => self.select_next(false),
            (Target::Piece(_), MouseEventKind::ScrollDown) => self.select_next(true),
            (Target::Position(position), MouseEventKind::Down(_) | MouseEventKind::Drag(_)) => {
                self.jump(Goal::Position(position));
            }
            _ => {}
        }
    }

    fn go_on_dragging(&mut self, mut drag: Drag, at: Position, kind: MouseEventKind) {
        drag.corners[1] = self.view.camera.point_at(at);
        match kind {
            // A hand in a hurry slips by a cell.
            MouseEventKind::Up(_) if at.x.abs_diff(drag.from.x) <= 1 && at.y == drag.from.y => {
                self.offer(Input::Click(drag.click));
            }
            MouseEventKind::Up(_) => _ = self.offer(Input::Drag(drag.corners)),
            _ => self.drag = Some(drag),
        }
    }

    /// The point of the piece that is drawn nearest to a cell, if one is close, or else the cell's own.
    fn aim(&self, cell: Position) -> Point {
        let camera = &self.view.camera;
        camera.nearest_piece(cell, &self.picture).unwrap_or_else(|| camera.point_at(cell))
    }

    fn choose_next(&mut self, by: isize) {
        let menu = self.controls().unwrap_or_default().menu;
        let next = menu.iter().position(|choice| choice.selected).and_then(|index| index.checked_add_signed(by));
        if let Some(index) = next.filter(|&index| index < menu.len()) {
            self.offer(Input::Choose(index));
        }
    }
}

//! The screen. Drawing reads the battle and never changes it.

mod bars;
mod board;
mod camera;
mod canvas;
mod help;
mod keys;
mod layout;
mod menu;
mod panels;
mod result;
mod text;
mod theme;

pub(crate) use menu::draw as draw_menu;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect, Size};
use ratatui::widgets::{Clear, Widget};
use sandtable_core::briefing::Debriefing;
use sandtable_core::controls::Controls;
use sandtable_core::picture::{Inspection, Picture, Piece};
pub use theme::Theme;

use self::camera::Camera;
use self::panels::Panels;
use self::text::{Pen, take_rows, wrap};
use crate::player::{Cover, Player};

const SMALLEST: Size = Size::new(40, 12);

/// What the screen keeps from one drawing to the next.
#[derive(Default)]
pub(crate) struct View {
    pub(crate) camera: Camera,
    targets: Vec<(Rect, Target)>,
    /// These only grow while the screen keeps its size, so that the board does not jump about.
    status_rows: u16,
    lists: layout::Lists,
    screen: Rect,
}

/// What a click can land on.
#[derive(Clone, Copy)]
pub(crate) enum Target {
    Board,
    Choice(usize),
    Piece(u32),
    /// A place on the timeline.
    Position(usize),
}

impl View {
    pub(crate) fn target_at(&self, cell: Position) -> Option<Target> {
        self.targets.iter().find(|(area, _)| area.contains(cell)).map(|&(_, target)| target)
    }
}

/// All that one drawing shows.
struct Scene<'a> {
    player: &'a Player,
    theme: Theme,
    picture: &'a Picture,
    controls: Option<Controls>,
    selected: Option<&'a Piece>,
    inspection: Option<Inspection>,
    result: Option<Debriefing>,
    /// Whether the frames and the timeline stay out of sight.
    is_immersed: bool,
}

impl Scene<'_> {
    /// Whether a piece takes the person's orders.
    fn is_commanded(&self, piece: &Piece) -> bool {
        let real_time = self.controls.as_ref().and_then(|controls| controls.real_time.as_ref());
        real_time.is_some_and(|real_time| real_time.selection.binary_search(&piece.id).is_ok())
    }
}

pub(crate) fn draw(player: &Player, view: &mut View, buffer: &mut Buffer, theme: Theme) {
    let screen = buffer.area;
    clear(screen, theme, buffer);
    view.targets.clear();
    if screen.width < SMALLEST.width || screen.height < SMALLEST.height {
        let plea =
            format!("The window is too small: the player needs {} x {}. q quits.", SMALLEST.width, SMALLEST.height);
        for (line, row) in wrap(&plea, screen.width).iter().zip(screen.rows()) {
            Pen::new(buffer, row).write(line, theme.strong());
        }
        return;
    }
    let picture = player.flight.as_ref().map_or(&player.picture, |flight| &flight.before);
    let selected = picture.pieces.iter().find(|piece| Some(piece.id) == player.selected);
    let inspection = selected.and_then(|piece| player.game().inspect(piece.id));
    let (controls, result, is_immersed) = (player.controls(), player.result(), player.is_immersed());
    let scene = Scene { player, theme, picture, controls, selected, inspection, result, is_immersed };

    if std::mem::replace(&mut view.screen, screen) != screen {
        view.status_rows = 0;
    }
    view.status_rows = view.status_rows.max(bars::status_rows(&scene, screen.width).min(3));
    view.lists.choices = view.lists.choices.max(scene.controls.as_ref().map_or(0, |controls| controls.menu.len()));
    view.lists.pieces = view.lists.pieces.max(picture.pieces.len());

    let mut rest = screen;
    bars::title(&scene, take_rows(&mut rest, 1), buffer);
    bars::status(&scene, take_rows(&mut rest, view.status_rows), buffer);
    let body = take_rows(&mut rest, screen.height - view.status_rows - 3);
    let places = layout::arrange(body, picture, view.lists);
    board::draw(&scene, &mut view.camera, places.board, buffer);
    view.targets.push((view.camera.window, Target::Board));
    let banner = result::place(&scene, body);
    Panels { scene: &scene, buffer, targets: &mut view.targets }.draw(places.above(banner.y));
    result::draw(&scene, banner, buffer);
    let row = take_rows(&mut rest, 1);
    let is_taken = bars::message(&scene, row, body, buffer, &mut view.targets);
    keys::draw(&scene, rest, (!is_taken).then_some(row), buffer);
    match player.cover {
        Some(Cover::Opening) => help::draw(&scene, 0, screen, buffer),
        Some(Cover::Help(page)) => help::draw(&scene, page, screen, buffer),
        Some(Cover::Setback) | None => {}
    }
}

fn clear(area: Rect, theme: Theme, buffer: &mut Buffer) {
    Clear.render(area, buffer);
    buffer.set_style(area, theme.page());
}

/// The part of its health that a piece has left.
fn share([left, most]: [f64; 2]) -> f64 {
    if most > 0.0 { (left / most).clamp(0.0, 1.0) } else { 0.0 }
}

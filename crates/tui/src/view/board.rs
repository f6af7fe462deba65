//! The board: ground and marks, then the pieces, the cursor and the shell.

use std::collections::BTreeMap;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Modifier, Style};
use sandtable_core::picture::{Ink, Layout, Piece, Point};

use super::camera::Camera;
use super::canvas::Canvas;
use super::text::{Pen, symbol, width};
use super::{Scene, Theme, share};

pub(super) fn draw(scene: &Scene, camera: &mut Camera, room: Rect, buffer: &mut Buffer) {
    if let Some(real_time) = scene.controls.as_ref().and_then(|controls| controls.real_time.as_ref()) {
        camera.fit(scene.picture, room, real_time.grain);
    }
    camera.aim(scene.picture, room, focus(scene));
    if camera.window.is_empty() {
        return;
    }
    backdrop(scene, camera).paint(buffer, scene.theme);

    let ghosts =
        scene.controls.iter().flat_map(|controls| &controls.ghosts).map(|piece| Token::new(piece, true, scene));
    let mut stacks: BTreeMap<(u16, u16), Vec<Token>> = BTreeMap::new();
    for token in scene.picture.pieces.iter().map(|piece| Token::new(piece, false, scene)).chain(ghosts) {
        if let Some(cells) = camera.cells(token.piece.at) {
            stacks.entry((cells.y, cells.x)).or_default().push(token);
        }
    }
    let [columns, rows] = camera.tile();
    for ((y, x), mut stack) in stacks {
        stack.sort_by_key(|token| (!token.is_selected, !matches!(token.piece.ink, Ink::Side(_))));
        match camera.layout {
            Layout::Tiles => tile(&stack, Rect::new(x, y, columns, rows), scene.theme, buffer),
            Layout::Plane => stack[0].write(&mut Pen::new(buffer, Rect::new(x, y, camera.window.right() - x, 1))),
        }
    }
    if let Some(cells) = scene.controls.as_ref().and_then(|controls| camera.cells(controls.cursor?)) {
        cursor(cells, scene.theme, buffer);
    }
    if let Some(&[x, y]) = scene.player.flown().last() {
        let (glyph, at) = if y < 0 { ("^", [x, 0]) } else { ("●", [x, y]) };
        if let Some(cells) = camera.cells(at) {
            Pen::new(buffer, cells).write(glyph, scene.theme.strong());
        }
    }
    scroll_hints(camera, scene.theme, buffer);
}

fn focus(scene: &Scene) -> Option<Point> {
    let cursor = scene.controls.as_ref().and_then(|controls| controls.cursor);
    let first_side = || scene.picture.pieces.iter().find(|piece| piece.ink == Ink::Side(0));
    let commanded = || scene.picture.pieces.iter().find(|piece| scene.is_commanded(piece));
    let piece = scene.selected.or_else(commanded).or_else(first_side).or(scene.picture.pieces.first());
    scene
        .player
        .flown()
        .last()
        .copied()
        .or(scene.selected.map(|piece| piece.at))
        .or(cursor)
        .or(piece.map(|piece| piece.at))
}

fn backdrop<'a>(scene: &Scene, camera: &'a Camera) -> Canvas<'a> {
    let mut canvas = Canvas::new(camera);
    scene.picture.ground.iter().for_each(|mark| canvas.mark(mark));
    if scene.player.flight.is_none() {
        let inspected = scene.inspection.iter().flat_map(|inspection| &inspection.marks);
        let planned = scene.controls.iter().flat_map(|controls| &controls.marks);
        inspected.chain(&scene.picture.marks).chain(planned).for_each(|mark| canvas.mark(mark));
    }
    canvas.line(scene.player.flown(), Ink::Path);
    if let Some([[left, top], [right, bottom]]) = scene.player.drag.map(|drag| drag.corners) {
        canvas.line(&[[left, top], [right, top], [right, bottom], [left, bottom], [left, top]], Ink::Goal);
    }
    if camera.layout == Layout::Plane {
        // A piece that covers only a few cells is drawn as its symbol alone, since a body would obscure that.
        for piece in scene.picture.pieces.iter().filter(|piece| f64::from(piece.size[0]) * camera.scale[0] >= 3.5) {
            let corner = [0, 1].map(|axis| piece.at[axis].saturating_sub_unsigned(piece.size[axis] / 2));
            canvas.rect(corner, piece.size, piece.ink);
        }
    }
    canvas
}

struct Token<'a> {
    piece: &'a Piece,
    style: Style,
    is_selected: bool,
}

impl<'a> Token<'a> {
    fn new(piece: &'a Piece, is_ghost: bool, scene: &Scene) -> Self {
        let is_selected = !is_ghost && (scene.player.selected == Some(piece.id) || scene.is_commanded(piece));
        let style = match (is_ghost, is_selected) {
            (true, _) => scene.theme.stroke(piece.ink).add_modifier(Modifier::ITALIC | Modifier::UNDERLINED),
            (_, true) => scene.theme.cursor(),
            _ => scene.theme.piece(piece.ink),
        };
        Self { piece, style: style.remove_modifier(Modifier::DIM), is_selected }
    }

    fn width(&self) -> u16 {
        width(symbol(&self.piece.symbol))
    }

    fn write(&self, pen: &mut Pen) {
        pen.write(symbol(&self.piece.symbol), self.style);
    }
}

/// As many of a tile's pieces as fit, with a count of the rest, and under a lone, hurt piece its health.
fn tile(stack: &[Token], cells: Rect, theme: Theme, buffer: &mut Buffer) {
    let row = Rect { y: cells.y + (cells.height - 1) / 2, height: 1, ..cells };
    let needed = stack.iter().fold(0_u16, |sum, token| sum.saturating_add(token.width()));
    let mut pen = Pen::new(buffer, row);
    if let [token] = stack {
        let chip = (token.width() + 2).min(cells.width);
        let margin = (cells.width - chip) / 2;
        let before = (chip - token.width()) / 2;
        token.write(pen.skip(margin).repeat(" ", before, token.style));
        pen.repeat(" ", chip - before - token.width(), token.style);
        if let Some(share) = token.piece.hp.map(share).filter(|&share| share < 1.0 && cells.height > 1) {
            let mut under = Pen::new(buffer, Rect { y: row.y + 1, ..row });
            under.skip(margin).bar(share, chip, theme.health(share).remove_modifier(Modifier::DIM), theme.faint());
        }
    } else if needed <= cells.width {
        pen.skip((cells.width - needed) / 2);
        stack.iter().for_each(|token| token.write(&mut pen));
    } else {
        stack[0].write(&mut pen);
        let more = format!("+{}", stack.len() - 1);
        let fits = width(&more) <= pen.room();
        pen.write(if fits { &more } else { "+" }, stack[0].style);
    }
}

/// Draws the cursor as brackets, where they hide no piece. A piece between them keeps its colour.
fn cursor(cells: Rect, theme: Theme, buffer: &mut Buffer) {
    // An odd width has the symbol in its middle.
    let columns = if cells.width > 2 { cells.width - (cells.width + 1) % 2 } else { cells.width };
    let row = Rect { y: cells.y + (cells.height - 1) / 2, height: 1, width: columns, ..cells };
    let last = row.right() - 1;
    let is_free = |x: u16| {
        let cell = &buffer[(x, row.y)];
        cell.symbol() == " " || !cell.modifier.intersects(Modifier::BOLD | Modifier::ITALIC)
    };
    let has_room =
        cells.width >= 3 && is_free(cells.x) && is_free(last) && width(buffer[(last - 1, row.y)].symbol()) == 1;
    if !has_room || (cells.x..last).all(is_free) {
        buffer.set_style(row, theme.cursor());
    }
    if has_room {
        for (x, bracket) in [(cells.x, '['), (last, ']')] {
            buffer[(x, row.y)].set_char(bracket).set_style(theme.cursor().remove_modifier(Modifier::DIM));
        }
    }
}

/// An arrow on each edge that the board goes on beyond.
fn scroll_hints(camera: &Camera, theme: Theme, buffer: &mut Buffer) {
    let window = camera.window;
    let (x, y) = (window.x + window.width / 2, window.y + window.height / 2);
    let goes_on = |axis: usize| camera.hidden[axis] + camera.size()[axis] < camera.extent[axis];
    for (is_shown, at, arrow) in [
        (camera.hidden[0] > 0.0, (window.x, y), '←'),
        (camera.hidden[1] > 0.0, (x, window.y), '↑'),
        (goes_on(0), (window.right() - 1, y), '→'),
        (goes_on(1), (x, window.bottom() - 1), '↓'),
    ] {
        if is_shown && !buffer[at].modifier.contains(Modifier::BOLD) {
            buffer[at].set_char(arrow).set_style(theme.badge());
        }
    }
}

//! Every key, over the rest of the screen.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Widget};

use super::Scene;
use super::text::{Pen, take_columns, width};

const KEYS: [(&str, &str); 17] = [
    ("space", "pause or play"),
    (", .", "step back, forward"),
    ("+ -", "faster, slower"),
    ("← → ↑ ↓", "the same, if watching"),
    (":", "jump to a frame"),
    ("pgup pgdn", "a tenth back, forward"),
    ("home end", "the start, the end"),
    ("[ ]", "select a unit"),
    ("right click", "select that unit"),
    ("esc", "select none"),
    ("z Z wheel", "zoom in, out"),
    ("shift+arrow", "scroll the board"),
    ("u", "undo a move or edit"),
    (".", "let a bot move for you"),
    ("ctrl+s", "save"),
    ("q", "quit"),
    ("ctrl+c", "quit without asking"),
];
const COLUMN: u16 = 38;

pub(super) fn draw(scene: &Scene, screen: Rect, buffer: &mut Buffer) {
    let theme = scene.theme;
    let own = scene.controls.as_ref().map(|controls| (scene.player.document.game().name(), &controls.keys[..]));
    let lists: Vec<_> = own.into_iter().chain([("player", &KEYS[..])]).collect();
    let columns = (COLUMN * lists.len() as u16 + 4).min(screen.width);
    let rows = (KEYS.len() as u16 + 3).min(screen.height);
    let area = Rect::new(screen.x + (screen.width - columns) / 2, screen.y + (screen.height - rows) / 2, columns, rows);
    super::clear(area, theme, buffer);
    let frame = Block::bordered().border_type(BorderType::Rounded).border_style(theme.quiet());
    frame.title(" Keys ").title_bottom(" any key closes this ").render(area, buffer);

    let mut inside = area.inner(Margin::new(2, 1));
    let column_width = inside.width / lists.len() as u16;
    for (name, keys) in lists {
        let mut rows = Rect { width: column_width - 1, ..take_columns(&mut inside, column_width) }.rows();
        if let Some(row) = rows.next() {
            Pen::new(buffer, row).write(name, theme.accent());
        }
        let key_width = keys.iter().map(|(key, _)| width(key)).max().unwrap_or(0);
        for ((key, effect), row) in keys.iter().zip(rows) {
            Pen::new(buffer, row).column(key, key_width, theme.strong()).skip(2).write(effect, Style::new());
        }
    }
}

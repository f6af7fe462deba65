//! The menu of games and examples.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::text::{Pen, take_rows, width};
use super::{Theme, keys};
use crate::{Entry, Menu};

/// Returns the row of each entry that is on the screen.
pub(crate) fn draw(menu: &Menu, buffer: &mut Buffer, theme: Theme) -> Vec<(Rect, usize)> {
    let mut rest = buffer.area;
    super::clear(rest, theme, buffer);
    let title = take_rows(&mut rest, 1);
    let rows = rest.height.saturating_sub(2);
    let body = take_rows(&mut rest, rows);
    let count = menu.entries.len();
    let room = usize::from(body.height).min(count);
    let first = menu.selected.saturating_sub(room / 2).min(count - room);

    let part = if room < count { format!(" ({}-{} of {count})", first + 1, first + room) } else { String::new() };
    buffer.set_style(title, theme.title());
    Pen::new(buffer, title)
        .write(" sandtable ", theme.badge())
        .write(&format!(" Pick a game, or an example under it{part}"), Style::new());

    let label = |entry: &Entry| format!("{}{}", if entry.example.is_some() { "  " } else { "" }, entry.name);
    let label_width = menu.entries.iter().map(|entry| width(&label(entry))).max().unwrap_or(0);
    let shown = Vec::from_iter(body.rows().zip(first..first + room));
    for &(row, index) in &shown {
        let (entry, is_selected) = (&menu.entries[index], index == menu.selected);
        let styles =
            if entry.example.is_some() { [Style::new(), theme.quiet()] } else { [theme.strong(), Style::new()] };
        if is_selected {
            buffer.set_style(row, theme.chosen());
        }
        let mut pen = Pen::new(buffer, row);
        pen.write(if is_selected { "›" } else { " " }, theme.accent());
        pen.column(&label(entry), label_width, styles[0]).skip(2).write(entry.about, styles[1]);
    }

    let command = format!("sandtable play {}", menu.entries[menu.selected].name);
    let mut pen = Pen::new(buffer, take_rows(&mut rest, 1));
    pen.skip(1).write("Next time:", theme.quiet()).skip(1).write(&command, theme.accent());
    keys::write(&[("↑ ↓", "choose"), ("enter", "play"), ("q", "quit")], rest, theme, buffer);
    shown
}

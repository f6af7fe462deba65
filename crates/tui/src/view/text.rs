//! Text by columns. All that a file or a game says reaches the screen through here, and stays text.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use sandtable_core::names::printable;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// Writes along one row, and never past its end.
pub(super) struct Pen<'a> {
    buffer: &'a mut Buffer,
    rest: Rect,
}

impl<'a> Pen<'a> {
    pub(super) fn new(buffer: &'a mut Buffer, row: Rect) -> Self {
        Self { rest: row.intersection(buffer.area), buffer }
    }

    pub(super) fn room(&self) -> u16 {
        self.rest.width
    }

    pub(super) fn write(&mut self, text: &str, style: Style) -> &mut Self {
        self.column(text, width(text), style)
    }

    /// Takes exactly this many columns, and ends text that is too long with an ellipsis.
    pub(super) fn column(&mut self, text: &str, columns: u16, style: Style) -> &mut Self {
        let columns = columns.min(self.rest.width);
        if columns > 0 && self.rest.height > 0 {
            let is_cut = width(text) > columns;
            let room = usize::from(columns - u16::from(is_cut));
            let end = self.buffer.set_stringn(self.rest.x, self.rest.y, printable(text), room, style);
            if is_cut {
                self.buffer.set_stringn(end.0, end.1, "…", 1, style);
            }
        }
        self.skip(columns)
    }

    pub(super) fn skip(&mut self, columns: u16) -> &mut Self {
        let columns = columns.min(self.rest.width);
        self.rest.x += columns;
        self.rest.width -= columns;
        self
    }

    pub(super) fn repeat(&mut self, glyph: &str, count: u16, style: Style) -> &mut Self {
        self.write(&glyph.repeat(count.min(self.rest.width).into()), style)
    }

    /// A bar that is empty only at 0 and full only at 1.
    pub(super) fn bar(&mut self, share: f64, columns: u16, full: Style, empty: Style) -> &mut Self {
        let halves = (share.clamp(0.0, 1.0) * f64::from(columns) * 2.0) as u16;
        let halves = halves.max(u16::from(share > 0.0 && columns > 0));
        self.repeat("━", halves / 2, full).repeat("╸", halves % 2, full).repeat(
            "─",
            columns - halves.div_ceil(2),
            empty,
        )
    }
}

pub(super) fn width(text: &str) -> u16 {
    u16::try_from(printable(text).width()).unwrap_or(u16::MAX)
}

/// A piece's symbol, if it can stand in a cell or two.
pub(super) fn symbol(text: &str) -> &str {
    if printable(text) == text && (1..=2).contains(&text.width()) { text } else { "?" }
}

/// Breaks text into lines between words, or inside a word that is longer than a line.
pub(super) fn wrap(text: &str, columns: u16) -> Vec<String> {
    let columns = usize::from(columns.max(2));
    let mut lines = Vec::new();
    let mut line = String::new();
    for word in printable(text).split_inclusive(' ') {
        if !line.is_empty() && line.width() + word.trim_end().width() > columns {
            lines.push(std::mem::take(&mut line));
        }
        for letter in word.chars() {
            if letter != ' ' && line.width() + letter.width().unwrap_or(0) > columns {
                lines.push(std::mem::take(&mut line));
            }
            line.push(letter);
        }
    }
    lines.push(line);
    lines.iter().map(|line| line.trim_end().to_owned()).collect()
}

/// Takes up to `rows` off the top of an area.
pub(super) fn take_rows(area: &mut Rect, rows: u16) -> Rect {
    let taken = Rect { height: rows.min(area.height), ..*area };
    area.y += taken.height;
    area.height -= taken.height;
    taken
}

/// Takes up to `columns` off the left of an area.
pub(super) fn take_columns(area: &mut Rect, columns: u16) -> Rect {
    let taken = Rect { width: columns.min(area.width), ..*area };
    area.x += taken.width;
    area.width -= taken.width;
    taken
}

//! The lists around the board: a game's menu, the pieces, notes on the move or the selected piece, and the log.

use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use sandtable_core::controls::Choice;
use sandtable_core::picture::Piece;

use super::layout::Places;
use super::text::{Pen, symbol, take_columns, take_rows, width, wrap};
use super::{Scene, Target, share};

/// A heading and two lines.
const LEAST_ROWS: u16 = 3;

pub(super) struct Panels<'a> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) buffer: &'a mut Buffer,
    pub(super) targets: &'a mut Vec<(Rect, Target)>,
}

impl Panels<'_> {
    pub(super) fn draw(&mut self, Places { mut side, log, .. }: Places) {
        let scene = self.scene;
        let menu = scene.controls.as_ref().map_or(&[][..], |controls| &controls.menu);
        if !menu.is_empty() {
            let for_pieces = rows_for(scene.picture.pieces.len()).min(side.height / 3);
            let rows = rows_for(menu.len()).min(side.height - for_pieces);
            self.menu(menu, take_rows(&mut side, rows));
        }
        let mut log = log.unwrap_or_else(|| {
            let rows = side.height - side.height / 3;
            let upper = take_rows(&mut side, rows);
            std::mem::replace(&mut side, upper)
        });

        let (title, notes) = self.notes(side.width);
        let wrapped = |columns: u16| notes.iter().flat_map(|note| wrap(note, columns.saturating_sub(1))).collect();
        let lines: Vec<String> = wrapped(side.width);
        let list_rows = rows_for(scene.picture.pieces.len());
        let spare_rows = side.height.saturating_sub(list_rows.min(LEAST_ROWS + 1));
        if notes.is_empty() {
            self.pieces(side);
        } else if rows_for(lines.len()) <= spare_rows || log.height < spare_rows.min(rows_for(notes.len())) {
            let rows = list_rows.min(side.height - rows_for(lines.len()).min(spare_rows));
            self.pieces(take_rows(&mut side, rows));
            self.lines(&title, &lines, side);
        } else {
            self.pieces(side);
            let (whole, half) = (wrapped(log.width), wrapped(log.width / 2));
            if rows_for(whole.len()) + LEAST_ROWS > log.height && rows_for(half.len()) <= log.height {
                let columns = log.width / 2;
                self.lines(&title, &half, take_columns(&mut log, columns));
                take_columns(&mut log, 1);
            } else {
                self.lines(&title, &whole, take_rows(&mut log, rows_for(whole.len())));
            }
        }
        self.log(log);
    }

    /// What the selected piece is doing, else what the person needs for their move.
    fn notes(&self, menu_width: u16) -> (String, Vec<String>) {
        match (self.scene.selected, &self.scene.controls) {
            (Some(piece), _) => {
                let lines = self.scene.inspection.as_ref().map(|inspection| inspection.lines.clone());
                let note = Some(piece.note.clone()).filter(|note| !note.is_empty());
                (piece.name.clone(), lines.unwrap_or_else(|| Vec::from_iter(note)))
            }
            (None, Some(controls)) => {
                let room = menu_width.saturating_sub(label_width(&controls.menu, menu_width) + 2);
                let chosen = controls.menu.iter().find(|choice| choice.selected && width(&choice.detail) > room);
                let detail = chosen.map(|choice| format!("{}: {}", choice.label, choice.detail.trim()));
                let title = if controls.real_time.is_some() { "Your orders" } else { "Your move" };
                (title.into(), detail.into_iter().chain(controls.lines.iter().cloned()).collect())
            }
            (None, None) => Default::default(),
        }
    }

    /// Returns the rows under the heading.
    fn heading(&mut self, title: &str, mut area: Rect) -> Rect {
        let theme = self.scene.theme;
        let row = take_rows(&mut area, 1);
        let mut pen = Pen::new(self.buffer, row);
        pen.write("─ ", theme.faint()).write(title, theme.accent()).skip(1).repeat("─", row.width, theme.faint());
        area
    }

    fn lines(&mut self, title: &str, lines: &[String], area: Rect) {
        for (line, row) in lines.iter().zip(self.heading(title, area).rows()) {
            Pen::new(self.buffer, row).skip(1).write(line, Style::new());
        }
    }

    /// A heading that tells how much of a list is shown, the rows under it, and the entries that go in them.
    fn list(&mut self, title: &str, count: usize, chosen: Option<usize>, area: Rect) -> (Range<usize>, Rect) {
        let room = usize::from(area.height.saturating_sub(1)).min(count);
        let first = chosen.unwrap_or(0).saturating_sub(room / 2).min(count - room);
        let part = if room < count { format!(" {}-{} of {count}", first + 1, first + room) } else { String::new() };
        (first..first + room, self.heading(&format!("{title}{part}"), area))
    }

    fn entry(&mut self, row: Rect, target: Target, is_chosen: bool) -> Pen<'_> {
        self.targets.push((row, target));
        if is_chosen {
            self.buffer.set_style(row, self.scene.theme.chosen());
        }
        let mut pen = Pen::new(self.buffer, row);
        pen.write(if is_chosen { "›" } else { " " }, self.scene.theme.accent());
        pen
    }

    fn menu(&mut self, menu: &[Choice], area: Rect) {
        let theme = self.scene.theme;
        let (shown, rows) = self.list("Choose", menu.len(), menu.iter().position(|choice| choice.selected), area);
        let label_width = label_width(menu, area.width);
        for (index, row) in shown.zip(rows.rows()) {
            let Choice { label, detail, selected, available } = &menu[index];
            let styles = if *available { [Style::new(), theme.quiet()] } else { [theme.faint(); 2] };
            let mut pen = self.entry(row, Target::Choice(index), *selected);
            pen.column(label, label_width, styles[0]).skip(1).write(detail, styles[1]);
        }
    }

    fn pieces(&mut self, area: Rect) {
        let Scene { theme, picture, player, is_immersed, .. } = *self.scene;
        let pieces = &picture.pieces;
        let chosen = pieces.iter().position(|piece| Some(piece.id) == player.selected);
        let (shown, rows) = self.list("Units", pieces.len(), chosen, area);
        let widest = |text: fn(&Piece) -> u16| pieces[shown.clone()].iter().map(text).max().unwrap_or(0);
        let symbol_width = widest(|piece| width(symbol(&piece.symbol)));
        let hp_width = widest(|piece| piece.hp.map_or(0, |[_, most]| width(&amount(most))));
        let bar_width = (area.width / 5).min(10);
        let room = area.width.saturating_sub(symbol_width + bar_width + hp_width + 4);
        let name_width = widest(|piece| width(&piece.name)).min(room);
        for (index, row) in shown.clone().zip(rows.rows()) {
            let piece = &pieces[index];
            let mut pen =
                self.entry(row, Target::Piece(piece.id), chosen == Some(index) || self.scene.is_commanded(piece));
            pen.column(symbol(&piece.symbol), symbol_width, theme.symbol(piece.ink)).skip(1);
            pen.column(&piece.name, name_width, Style::new()).skip(1);
            if let Some(hp) = piece.hp {
                pen.bar(share(hp), bar_width, theme.health(share(hp)), theme.faint()).skip(1);
                pen.write(&format!("{:>1$}", amount(hp[0]), usize::from(hp_width)), Style::new()).skip(1);
            }
            // Someone who studies a battle can select the piece to read the rest.
            if pen.room() >= width(&piece.note).min(if is_immersed { u16::MAX } else { 5 }) {
                pen.write(&piece.note, theme.quiet());
            }
        }
    }

    fn log(&mut self, area: Rect) {
        let Scene { theme, player, .. } = *self.scene;
        if area.height < 2 {
            return;
        }
        let title = self.scene.selected.map_or_else(|| "Log".into(), |piece| format!("Log of {}", piece.name));
        let area = self.heading(&title, area);
        let now = player.game().frame();
        let frame_width = if self.scene.is_immersed { 0 } else { width(&now.to_string()) };
        let is_shown = |frame: u64, piece: Option<u32>| {
            // The log must not tell where a shell lands while it is in the air.
            (player.flight.is_none() || frame < now)
                && (self.scene.selected.is_none() || piece.is_none() || piece == player.selected)
        };
        let entries = player.timeline.log().rev().filter(|(frame, event)| is_shown(*frame, event.piece));
        let lines = entries.flat_map(|(frame, event)| {
            let style = match () {
                () if event.is_refusal() || event.is_death() => theme.warning(),
                () if *frame == now => Style::new(),
                () => theme.quiet(),
            };
            let lines = wrap(&event.text, area.width.saturating_sub(frame_width + 2)).into_iter().enumerate();
            lines.rev().map(move |(index, line)| (Some(*frame).filter(|_| index == 0), line, style))
        });
        let newest: Vec<_> = lines.take(area.height.into()).collect();
        for ((frame, line, style), row) in newest.into_iter().rev().zip(area.rows()) {
            let frame = frame.map_or_else(String::new, |frame| format!("{frame:>0$}", usize::from(frame_width)));
            Pen::new(self.buffer, row)
                .skip(1)
                .column(&frame, frame_width, theme.faint())
                .skip(frame_width.min(1))
                .write(&line, style);
        }
    }
}

fn label_width(menu: &[Choice], columns: u16) -> u16 {
    menu.iter().map(|choice| width(&choice.label)).max().unwrap_or(0).min(columns / 3 * 2)
}

/// The rows that a panel of this many lines takes, with its heading.
fn rows_for(lines: usize) -> u16 {
    lines.min(1000) as u16 + 1
}

/// Rounded up, so that nothing alive shows 0.
fn amount(hp: f64) -> String {
    if hp < 10.0 { format!("{}", (hp * 10.0).ceil() / 10.0) } else { format!("{}", hp.ceil()) }
}

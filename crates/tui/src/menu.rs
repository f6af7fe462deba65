//! The list of games and examples, from which a person picks one to play.

use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{Event, KeyCode, KeyEventKind, MouseEventKind};
use ratatui::layout::{Position, Rect};

use crate::view::{self, Theme};

/// A game, or one of its examples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The word that opens it on the command line.
    pub name: &'static str,
    pub about: &'static str,
    pub game: &'static str,
    /// The scenario, if it is an example.
    pub example: Option<&'static str>,
}

pub struct Menu {
    pub(crate) entries: Vec<Entry>,
    pub(crate) selected: usize,
    /// Where each entry on the screen was drawn.
    rows: Vec<(Rect, usize)>,
}

/// What a key or a click comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Play(Entry),
    Quit,
}

impl Menu {
    pub fn new(entries: Vec<Entry>) -> Self {
        assert!(!entries.is_empty(), "a menu needs an entry");
        Self { entries, selected: 0, rows: Vec::new() }
    }

    pub fn draw(&mut self, buffer: &mut Buffer, theme: Theme) {
        self.rows = view::draw_menu(self, buffer, theme);
    }

    /// Returns `None` until the person has decided.
    pub fn handle(&mut self, event: &Event) -> Option<Answer> {
        let (count, last) = (self.entries.len(), self.entries.len() - 1);
        match *event {
            Event::Key(key) if key.kind != KeyEventKind::Release => match key.code {
                KeyCode::Enter | KeyCode::Char(' ') => return Some(Answer::Play(self.entries[self.selected])),
                KeyCode::Esc | KeyCode::Char('q') => return Some(Answer::Quit),
                KeyCode::Down | KeyCode::Tab | KeyCode::Char('j') => self.selected = (self.selected + 1) % count,
                KeyCode::Up | KeyCode::BackTab | KeyCode::Char('k') => self.selected = (self.selected + last) % count,
                KeyCode::Home | KeyCode::PageUp => self.selected = 0,
                KeyCode::End | KeyCode::PageDown => self.selected = last,
                _ => {}
            },
            Event::Mouse(mouse) => match mouse.kind {
                MouseEventKind::Down(_) => {
                    let at = Position::new(mouse.column, mouse.row);
                    self.selected = self.rows.iter().find(|(row, _)| row.contains(at))?.1;
                    return Some(Answer::Play(self.entries[self.selected]));
                }
                MouseEventKind::ScrollDown => self.selected = (self.selected + 1).min(last),
                MouseEventKind::ScrollUp => self.selected = self.selected.saturating_sub(1),
                _ => {}
            },
            _ => {}
        }
        None
    }
}

//! A person at a terminal of the test's own.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::time::Duration;

use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::buffer::Buffer;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};
use sandtable_core::Document;
use sandtable_core::Step;
use sandtable_core::document::kinds::merge;
use sandtable_tui::{Mode, Player, Saving, Store, Theme};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::race::Race;

type Saved = (Value, Vec<Step>);

#[derive(Clone, Default)]
pub(crate) struct Shelf(pub(crate) Rc<RefCell<BTreeMap<String, Saved>>>);

impl Store for Shelf {
    fn suggest(&self, saving: Saving) -> String {
        format!("{saving:?}")
    }
    fn exists(&self, name: &str) -> bool {
        self.0.borrow().contains_key(name)
    }
    fn save(&mut self, name: &str, document: &Document, steps: &[Step]) -> Result<Saving, String> {
        if name.contains('/') {
            return Err("There is no such folder.".into());
        }
        self.0.borrow_mut().insert(name.into(), (document.file(), steps.to_vec()));
        Ok(if name.starts_with("Battle") { Saving::Battle } else { Saving::Scenario })
    }
}

pub(crate) struct Driver {
    pub(crate) player: Player,
    pub(crate) shelf: Shelf,
    pub(crate) size: [u16; 2],
    pub(crate) theme: Theme,
}

impl Driver {
    pub(crate) fn new(changes: Value) -> Self {
        Self::with_steps(changes, Mode::Play, Vec::new())
    }

    pub(crate) fn with_steps(changes: Value, mode: Mode, steps: Vec<Step>) -> Self {
        let mut file = json!({"size": [16, 8], "frames": 12, "runners": [["Ann", [0, 1]], ["Bob", [1, 3]]]});
        merge(&mut file, &changes);
        let shelf = Shelf::default();
        let player = Player::new("test", mode, Document::new(&Race, file).unwrap(), steps, Box::new(shelf.clone()));
        let mut driver = Self { player: player.unwrap(), shelf, size: [80, 24], theme: Theme::Colour };
        driver.wait(0);
        driver
    }

    /// In steps of 10 ms, as a terminal would.
    pub(crate) fn wait(&mut self, milliseconds: u64) -> &mut Self {
        while self.player.work() {}
        for _ in 0..milliseconds / 10 {
            self.player.elapse(Duration::from_millis(10));
            while self.player.work() {}
        }
        self
    }

    pub(crate) fn press(&mut self, code: KeyCode, modifiers: KeyModifiers) -> &mut Self {
        self.player.handle(&Event::Key(KeyEvent::new(code, modifiers)));
        self.wait(0)
    }

    pub(crate) fn key(&mut self, code: KeyCode) -> &mut Self {
        self.press(code, KeyModifiers::NONE)
    }

    /// A line end is Enter, and `^` is Ctrl-S.
    pub(crate) fn keys(&mut self, keys: &str) -> &mut Self {
        keys.chars().fold(self, |driver, key| match key {
            '\n' => driver.key(KeyCode::Enter),
            '^' => driver.press(KeyCode::Char('s'), KeyModifiers::CONTROL),
            _ => driver.key(KeyCode::Char(key)),
        })
    }

    pub(crate) fn mouse(&mut self, kind: MouseEventKind, [column, row]: [u16; 2]) -> &mut Self {
        self.player.handle(&Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
        self.wait(0)
    }

    pub(crate) fn click(&mut self, cell: [u16; 2]) -> &mut Self {
        self.mouse(MouseEventKind::Down(MouseButton::Left), cell).mouse(MouseEventKind::Up(MouseButton::Left), cell)
    }

    pub(crate) fn click_on(&mut self, text: &str) -> &mut Self {
        let place = self.find(text);
        self.click(place)
    }

    pub(crate) fn frame(&self) -> u64 {
        self.player.game().frame()
    }

    pub(crate) fn buffer(&mut self) -> Buffer {
        let mut terminal = Terminal::new(TestBackend::new(self.size[0], self.size[1])).unwrap();
        terminal.draw(|frame| self.player.draw(frame.buffer_mut(), self.theme)).unwrap().buffer.clone()
    }

    pub(crate) fn screen(&mut self) -> String {
        let buffer = self.buffer();
        let mut screen = String::new();
        for row in buffer.content.chunks(usize::from(self.size[0].max(1))) {
            let mut cells = row.iter();
            while let Some(cell) = cells.next() {
                screen += cell.symbol();
                cells.by_ref().take(cell.symbol().width().saturating_sub(1)).for_each(drop);
            }
            screen.push('\n');
        }
        screen
    }

    /// The column and row at which a text first stands.
    #[track_caller]
    pub(crate) fn find(&mut self, text: &str) -> [u16; 2] {
        let screen = self.screen();
        let found =
            (0..).zip(screen.lines()).find_map(|(row, line)| Some([line[..line.find(text)?].width() as u16, row]));
        found.unwrap_or_else(|| panic!("no `{text}` in:\n{screen}"))
    }

    #[track_caller]
    pub(crate) fn sees(&mut self, text: &str) -> &mut Self {
        self.find(text);
        self
    }

    #[track_caller]
    pub(crate) fn misses(&mut self, text: &str) -> &mut Self {
        let screen = self.screen();
        assert!(!screen.contains(text), "`{text}` is in:\n{screen}");
        self
    }
}

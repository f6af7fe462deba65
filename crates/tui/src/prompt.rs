//! Questions on the bottom line: which frame, which file, and whether something may be lost.

use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};
use sandtable_core::{Document, Step};

use crate::player::{Move, Player};
use crate::sitting::Leaving;

const LONGEST_ANSWER: usize = 1024;

/// What a person is most likely to mean by saving.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Saving {
    Scenario,
    Battle,
}

/// Where scenarios and battles are saved.
pub trait Store {
    /// The name to offer.
    fn suggest(&self, saving: Saving) -> String;

    fn exists(&self, name: &str) -> bool;

    /// Another game has begun, which must not be offered the file of the last.
    fn forget_battle(&mut self) {}

    /// Writes the scenario or the battle, as the name calls for, and says which. An error is a message for the person.
    fn save(&mut self, name: &str, document: &Document, steps: &[Step]) -> Result<Saving, String>;
}

pub(crate) enum Prompt {
    Frame(String),
    File(String),
    Overwrite(String),
    Leave(Leaving),
    /// A move in the past, which would replace all that followed.
    Replace(Move),
    /// An undo that would cut short a game that is only being looked at.
    Undo,
}

impl Prompt {
    /// The question, and the answer so far if it is typed.
    pub(crate) fn text(&self) -> (String, Option<&str>) {
        match self {
            Self::Frame(typed) => ("Jump to frame:".into(), Some(typed)),
            Self::File(typed) => ("Save as:".into(), Some(typed)),
            Self::Overwrite(name) => (format!("Overwrite {name}?"), None),
            Self::Leave(Leaving::Quit) => ("Quit without saving?".into(), None),
            Self::Leave(Leaving::Menu) => ("Go to the menu without saving?".into(), None),
            Self::Leave(Leaving::NewGame) => ("Give this game up for a new one?".into(), None),
            Self::Leave(Leaving::SameGame) => ("Give this game up, and begin it again?".into(), None),
            Self::Replace(_) => ("You are looking back. Play on from here, and lose all that followed?".into(), None),
            Self::Undo => ("Undo a move of this game, and lose all that followed it?".into(), None),
        }
    }

    pub(crate) fn keys(&self) -> Vec<(&'static str, &'static str)> {
        match self {
            Self::Frame(_) => vec![("enter", "jump"), ("esc", "cancel")],
            Self::File(_) => vec![
                ("enter", "save"),
                ("esc", "cancel"),
                ("^U", "clear"),
                (".toml .json", "scenario"),
                (".replay", "battle"),
            ],
            Self::Overwrite(_) => vec![("y", "overwrite"), ("n", "another name"), ("esc", "cancel")],
            Self::Leave(Leaving::Quit) => vec![("q", "quit"), ("s", "save"), ("esc", "go back")],
            Self::Leave(_) => vec![("y", "yes"), ("s", "save"), ("esc", "go back")],
            Self::Replace(_) => vec![("y", "play on from here"), ("esc", "keep it")],
            Self::Undo => vec![("y", "undo"), ("esc", "keep it")],
        }
    }
}

impl Player {
    pub(crate) fn ask_for_file(&mut self) {
        let has_battle = !self.timeline.steps().is_empty() && (self.unsaved_moves || self.timeline.position() > 0);
        let saving = if has_battle && !self.unsaved_edits { Saving::Battle } else { Saving::Scenario };
        self.prompt = Some(Prompt::File(self.store.suggest(saving)));
    }

    pub(crate) fn answer(&mut self, prompt: Prompt, key: KeyEvent) {
        match (prompt, key.code) {
            (_, KeyCode::Esc) | (Prompt::Leave(_) | Prompt::Replace(_) | Prompt::Undo, KeyCode::Char('n' | 'N')) => {}
            (Prompt::Leave(leaving), KeyCode::Char('y' | 'Y'))
            | (Prompt::Leave(leaving @ Leaving::Quit), KeyCode::Char('q')) => self.leave(leaving),
            (Prompt::Leave(_), KeyCode::Char('s')) => self.ask_for_file(),
            (Prompt::Replace(wish), KeyCode::Char('y' | 'Y')) => self.make_move(wish),
            (Prompt::Undo, KeyCode::Char('y' | 'Y')) => self.undo_move(),
            (Prompt::Overwrite(name), KeyCode::Char('y' | 'Y')) => self.save(name),
            (Prompt::Overwrite(name), KeyCode::Char('n' | 'N')) => self.prompt = Some(Prompt::File(name)),
            (Prompt::Frame(typed), KeyCode::Enter) => match typed.replace([',', '_', ' '], "").parse() {
                Ok(frame) => self.jump_to_frame(frame),
                Err(_) if typed.is_empty() => {}
                Err(_) => self.warn(format!("`{typed}` is not a frame; write a whole number, such as 120")),
            },
            (Prompt::File(typed), KeyCode::Enter) if !typed.trim().is_empty() => {
                let name = typed.trim().to_owned();
                if self.store.exists(&name) && !self.saved.contains(&name) {
                    self.prompt = Some(Prompt::Overwrite(name));
                } else {
                    self.save(name);
                }
            }
            (Prompt::Frame(typed), _) => self.prompt = Some(Prompt::Frame(retyped(typed, key))),
            (Prompt::File(typed), _) => self.prompt = Some(Prompt::File(retyped(typed, key))),
            (prompt, _) => self.prompt = Some(prompt),
        }
    }

    fn save(&mut self, name: String) {
        match self.store.save(&name, &self.document, self.timeline.steps()) {
            Ok(Saving::Scenario) => self.hint(format!("Saved the scenario as {name}.")),
            Ok(Saving::Battle) => {
                self.unsaved_moves = !self.queued.is_empty();
                let rest = if self.unsaved_moves { ", without the orders that wait for the pause to end" } else { "" };
                self.hint(format!("Saved the battle{rest}. `sandtable play {name}` resumes it."));
            }
            Err(message) => return self.warn(message),
        }
        self.unsaved_edits = false;
        self.saved.push(name);
    }
}

fn retyped(mut typed: String, key: KeyEvent) -> String {
    match (key.code, key.modifiers == KeyModifiers::CONTROL) {
        (KeyCode::Char('u'), true) => typed.clear(),
        (KeyCode::Backspace, _) | (KeyCode::Char('h'), true) => {
            typed.truncate(typed.floor_char_boundary(typed.len().saturating_sub(1)))
        }
        (KeyCode::Char(letter), false) if typed.len() < LONGEST_ANSWER => typed.push(letter),
        _ => {}
    }
    typed
}

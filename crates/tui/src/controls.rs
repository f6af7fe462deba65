//! Keys: which go to the game, and what the player does with the others.

use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use sandtable_core::controls::{Input, Reply, latin_key};

use crate::player::{Cover, Goal, Mode, Move, Player};
use crate::prompt::Prompt;
use crate::sitting::Leaving;

/// The keys that no game is asked about.
const RESERVED: &str = "q?u,.[]+-:";

impl Player {
    pub fn handle(&mut self, event: &Event) {
        match *event {
            Event::Key(key) if key.kind != KeyEventKind::Release => self.key(key),
            Event::Mouse(mouse) if self.prompt.is_none() => self.mouse(mouse),
            _ => {}
        }
    }

    fn key(&mut self, key: KeyEvent) {
        // A warning about the file stays until the game can be seen.
        if self.cover != Some(Cover::Opening) {
            self.notice = None;
        }
        if let Some(prompt) = self.prompt.take() {
            return self.answer(prompt, key);
        }
        if self.cover.take().is_some_and(|cover| self.is_spent_on(cover, key)) {
            return;
        }
        if self.goal.is_some() {
            self.stop_jump();
            if matches!(key.code, KeyCode::Esc | KeyCode::Char(' ')) {
                return;
            }
        }
        let arrow = match key.code {
            KeyCode::Left => Some([-1, 0]),
            KeyCode::Right => Some([1, 0]),
            KeyCode::Up => Some([0, -1]),
            KeyCode::Down => Some([0, 1]),
            _ => None,
        };
        match (arrow, key.modifiers) {
            (Some(direction), KeyModifiers::SHIFT | KeyModifiers::CONTROL) => self.view.camera.pan(direction),
            (_, KeyModifiers::CONTROL) if key.code == KeyCode::Char('s') => self.ask_for_file(),
            (_, KeyModifiers::CONTROL) if key.code == KeyCode::Char('n') => self.player_key(key.code),
            (_, KeyModifiers::CONTROL) => {}
            _ if self.flight.is_some() && key.code == KeyCode::Char('m') => self.player_key(key.code),
            // A key meant for the next shot must not wind the battle back.
            _ if self.flight.is_some() && self.mode == Mode::Play && input(key.code).is_some() => self.flight = None,
            _ if input(key.code).is_some_and(|input| self.offer(input)) => {}
            _ if latin_input(key.code).is_some_and(|input| self.offer(input)) => {}
            _ => self.player_key(key.code),
        }
    }

    /// Answers a key that is pressed while the game is covered. Returns false if the key has its usual effect too.
    fn is_spent_on(&mut self, cover: Cover, key: KeyEvent) -> bool {
        match (cover, key.code) {
            (_, KeyCode::Char('q')) => return false,
            (Cover::Opening, KeyCode::Char('?')) => self.cover = Some(Cover::Help(1)),
            (Cover::Help(page), KeyCode::Char('?')) => self.cover = Some(Cover::Help(page + 1)),
            (Cover::Help(_), _) | (_, KeyCode::Enter | KeyCode::Esc | KeyCode::Char(' ')) => {}
            (Cover::Opening, _) | (Cover::Setback, KeyCode::Char('n' | 'b' | 'm' | 'u' | '?')) => return false,
            (Cover::Setback, _) if key.modifiers == KeyModifiers::CONTROL => return false,
            // The key that lost the try may still be held down.
            (Cover::Setback, _) => self.cover = Some(cover),
        }
        true
    }

    fn player_key(&mut self, code: KeyCode) {
        let position = self.timeline.position();
        let leap = (self.timeline.steps().len() / 10).max(10);
        // An arrow that is still held down when the game ends must not wind the battle back.
        let is_watching = self.controls().is_none() && !(self.is_immersed() && self.playing);
        match code {
            KeyCode::Char('q') => self.ask_to_leave(Leaving::Quit),
            KeyCode::Char('m') if self.sitting.has_menu => self.ask_to_leave(Leaving::Menu),
            KeyCode::Char('n') if self.mode == Mode::Play => self.ask_to_leave(Leaving::NewGame),
            KeyCode::Char('b') if self.mode == Mode::Play => self.ask_to_leave(Leaving::SameGame),
            KeyCode::Char('v') if self.is_finished() || !self.timeline.is_at_end() => self.watch_again(),
            KeyCode::Char('?') | KeyCode::F(1) => self.cover = Some(Cover::Help(0)),
            KeyCode::Char(':') => self.prompt = Some(Prompt::Frame(String::new())),
            KeyCode::Char('u') if self.mode == Mode::Play => self.undo(),
            // No key that makes a move leaves the result, since it may be pressed once too often.
            KeyCode::Enter if self.is_finished() && self.mode != Mode::Play => self.watch_again(),
            KeyCode::Char(' ') if self.is_under_fire() => self.hurry(),
            KeyCode::Char(' ') if !self.is_finished() => self.toggle_pause(),
            KeyCode::Char('+' | '=') => self.change_speed(1),
            KeyCode::Char('-') => self.change_speed(-1),
            KeyCode::Char(']') | KeyCode::Tab => self.select_next(true),
            KeyCode::Char('[') | KeyCode::BackTab => self.select_next(false),
            KeyCode::Char('z') => self.view.camera.zoom(1),
            KeyCode::Char('Z') => self.view.camera.zoom(-1),
            KeyCode::Char(',') => self.jump(Goal::Position(position.saturating_sub(1))),
            KeyCode::Char('.') => {
                self.playing = false;
                self.step_forward();
            }
            KeyCode::Left if is_watching => self.player_key(KeyCode::Char(',')),
            KeyCode::Right if is_watching => self.player_key(KeyCode::Char('.')),
            KeyCode::Up if is_watching => self.change_speed(1),
            KeyCode::Down if is_watching => self.change_speed(-1),
            KeyCode::PageUp => self.jump(Goal::Position(position.saturating_sub(leap))),
            KeyCode::PageDown => self.jump(Goal::Position(position + leap)),
            KeyCode::Home => self.jump(Goal::Position(0)),
            KeyCode::End => self.jump(Goal::End),
            KeyCode::Esc => self.select(None),
            _ => {}
        }
    }

    /// Passes an input to the game if it is the person's move. Returns whether the game took it.
    pub(crate) fn offer(&mut self, input: Input) -> bool {
        if self.controls().is_none() {
            return false;
        }
        match self.timeline.game_mut().press(input) {
            Reply::Ignored => return false,
            Reply::Handled => {}
            Reply::Say(text) => self.hint(text),
            Reply::Step(actions) => self.propose(Move::Step(actions)),
            Reply::Queue(actions) => self.propose(Move::Queue(actions)),
            Reply::Edit { fields, inputs } => {
                self.edit(fields, inputs).unwrap_or_else(|diagnostic| self.warn(diagnostic))
            }
        }
        self.view.camera.follow();
        true
    }

    pub(crate) fn select(&mut self, piece: Option<u32>) {
        self.selected = piece;
        self.view.camera.follow();
    }

    /// Selects the next piece. After the last one nothing is selected, and then it starts again.
    pub(crate) fn select_next(&mut self, forwards: bool) {
        let mut ids: Vec<u32> = self.picture.pieces.iter().map(|piece| piece.id).collect();
        if !forwards {
            ids.reverse();
        }
        let next = ids.iter().position(|&id| Some(id) == self.selected).map_or(0, |index| index + 1);
        self.select(ids.get(next).copied());
    }
}

/// What the same key would have given with a Latin layout on, so that a person need not switch layouts to play.
fn latin_input(code: KeyCode) -> Option<Input> {
    input(KeyCode::Char(latin_key(code.as_char()?)?))
}

fn input(code: KeyCode) -> Option<Input> {
    Some(match code {
        KeyCode::Char(letter) if !RESERVED.contains(letter) => Input::Char(letter),
        KeyCode::Up => Input::Up,
        KeyCode::Down => Input::Down,
        KeyCode::Left => Input::Left,
        KeyCode::Right => Input::Right,
        KeyCode::Enter => Input::Enter,
        KeyCode::Tab => Input::Tab,
        KeyCode::BackTab => Input::BackTab,
        KeyCode::Delete | KeyCode::Backspace => Input::Delete,
        _ => return None,
    })
}

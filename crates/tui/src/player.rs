//! What the player is doing, and how time moves it on.

use std::collections::VecDeque;
use std::time::Duration;

use ratatui::buffer::Buffer;
use sandtable_core::controls::{Controls, Input};
use sandtable_core::picture::{Picture, Point};
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Diagnostic, Document, Game, Step};
use serde_json::Value;

use crate::prompt::{Prompt, Store};
use crate::timeline::Timeline;
use crate::view::{self, Theme, View};

const SPEEDS: [f64; 10] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0];
const NORMAL_SPEED: usize = 2;
const FLIGHT_POINT_MS: f64 = 1000.0 / 60.0;
/// However long a shell is in the air, nobody waits longer for it than this.
const LONGEST_FLIGHT_MS: f64 = 4000.0;
const UNDONE_EDITS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// The battle goes on from its last step, and a person plays wherever the game has controls for one.
    Play,
    /// The steps are watched from the start, and nothing is added.
    Replay,
    /// The bots play for everyone.
    Watch,
}

/// Where a jump is going.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Goal {
    Position(usize),
    /// Back to a position, dropping what followed it.
    Undo(usize),
    /// Past the known steps, with the bots playing for everyone.
    Frame(u64),
    /// The end of the battle, or the person's next move.
    End,
}

/// A shell on its way, over the picture from before the shot.
pub(crate) struct Flight {
    pub(crate) before: Picture,
    flown_ms: f64,
}

pub(crate) enum Notice {
    Hint(String),
    Warning(String),
}

pub struct Player {
    pub(crate) title: String,
    pub(crate) mode: Mode,
    pub(crate) document: Document,
    pub(crate) timeline: Timeline,
    pub(crate) store: Box<dyn Store>,
    pub(crate) view: View,
    pub(crate) picture: Picture,
    pub(crate) flight: Option<Flight>,
    pub(crate) goal: Option<Goal>,
    pub(crate) playing: bool,
    pub(crate) selected: Option<u32>,
    pub(crate) notice: Option<Notice>,
    pub(crate) prompt: Option<Prompt>,
    pub(crate) shows_help: bool,
    pub(crate) unsaved_edits: bool,
    pub(crate) unsaved_moves: bool,
    /// The files written so far, which may be written again without asking.
    pub(crate) saved: Vec<String>,
    pub(crate) has_quit: bool,
    /// The scenario before each edit, with the game that holds the cursor of that time.
    pub(crate) before_edits: VecDeque<(Document, Box<dyn Game>)>,
    speed: usize,
    /// Battle time that has passed and has not been played yet.
    owed_ms: f64,
}

impl Player {
    /// `steps` are those of a replay or a saved game, and none for a new battle.
    pub fn new(
        title: &str,
        mode: Mode,
        document: Document,
        steps: Vec<Step>,
        store: Box<dyn Store>,
    ) -> Result<Self, Diagnostic> {
        // A replay starts as if a person played, so that no bot spends time thinking about the person's moves.
        let controller = if mode == Mode::Watch { Controller::Bots } else { Controller::Person };
        let game = document.load()?.start(document.seed(), controller)?;
        Ok(Self {
            title: title.to_owned(),
            mode,
            document,
            store,
            view: View::default(),
            picture: picture_of(&*game),
            flight: None,
            goal: (mode == Mode::Play && !steps.is_empty()).then_some(Goal::Position(steps.len())),
            timeline: Timeline::new(game, steps),
            playing: true,
            selected: None,
            notice: None,
            prompt: None,
            shows_help: false,
            unsaved_edits: false,
            unsaved_moves: false,
            saved: Vec::new(),
            has_quit: false,
            before_edits: VecDeque::new(),
            speed: NORMAL_SPEED,
            owed_ms: 0.0,
        })
    }

    /// Shows a warning until the next key.
    pub fn warn(&mut self, text: impl ToString) {
        self.notice = Some(Notice::Warning(text.to_string()));
    }

    pub fn game(&self) -> &dyn Game {
        self.timeline.game()
    }

    /// The scenario as it has been edited, and the steps that are known of its battle.
    pub fn battle(&self) -> (&Document, &[Step]) {
        (&self.document, self.timeline.steps())
    }

    pub fn has_quit(&self) -> bool {
        self.has_quit
    }

    pub fn draw(&mut self, buffer: &mut Buffer, theme: Theme) {
        let mut view = std::mem::take(&mut self.view);
        view::draw(self, &mut view, buffer, theme);
        self.view = view;
    }

    /// How long the screen stays as it is if no key comes, or `None` for ever.
    pub fn rest(&self) -> Option<Duration> {
        let battle_ms = match (self.goal, &self.flight) {
            (Some(_), _) => 0.0,
            (_, Some(_)) => FLIGHT_POINT_MS,
            _ if self.is_running() => (self.frame_ms() - self.owed_ms).max(0.0),
            _ => return None,
        };
        Some(Duration::from_secs_f64(battle_ms / self.speed() / 1000.0))
    }

    /// Lets time pass. [`Player::work`] then plays what is due.
    pub fn elapse(&mut self, time: Duration) {
        let battle_ms = time.as_secs_f64() * 1000.0 * self.speed();
        if let Some(flight) = &mut self.flight {
            flight.flown_ms += battle_ms;
            if self.flown().len() == self.picture.flight.len() {
                self.flight = None;
            }
        } else if self.is_running() {
            // A machine that cannot keep up plays slower, and does not rush afterwards.
            self.owed_ms = (self.owed_ms + battle_ms).min(self.frame_ms().max(100.0 * self.speed()));
        }
    }

    /// Plays one step that is due or on the way of a jump. Returns false if there was nothing to do.
    pub fn work(&mut self) -> bool {
        if let Some(goal) = self.goal {
            if !self.pursue(goal).inspect_err(|diagnostic| self.halt(diagnostic)).unwrap_or(false) {
                self.stop_jump();
            }
        } else if self.flight.is_none() && self.is_running() && self.owed_ms >= self.frame_ms() {
            self.owed_ms -= self.frame_ms();
            self.step_forward();
        } else {
            return false;
        }
        true
    }

    pub(crate) fn speed(&self) -> f64 {
        SPEEDS[self.speed]
    }

    pub(crate) fn change_speed(&mut self, notches: isize) {
        self.speed = self.speed.saturating_add_signed(notches).min(SPEEDS.len() - 1);
    }

    /// The person's controls, if it is their move.
    pub(crate) fn controls(&self) -> Option<Controls> {
        let is_passing = self.goal.is_some() || self.flight.is_some() || (self.playing && !self.timeline.is_at_end());
        if self.mode != Mode::Play || is_passing { None } else { self.game().controls() }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.timeline.is_at_end() && (self.mode == Mode::Replay || self.game().is_over())
    }

    /// The part of the shell's path that it has covered.
    pub(crate) fn flown(&self) -> &[Point] {
        let path = &self.picture.flight;
        let point_ms = FLIGHT_POINT_MS.min(LONGEST_FLIGHT_MS / path.len() as f64);
        let count = self.flight.as_ref().map_or(0, |flight| (flight.flown_ms / point_ms) as usize + 1);
        &path[..count.min(path.len())]
    }

    pub(crate) fn hint(&mut self, text: impl ToString) {
        self.notice = Some(Notice::Hint(text.to_string()));
    }

    pub(crate) fn toggle_pause(&mut self) {
        (self.playing, self.owed_ms) = (!self.playing, 0.0);
    }

    pub(crate) fn watch_again(&mut self) {
        self.jump(Goal::Position(0));
        self.playing = true;
    }

    pub(crate) fn jump(&mut self, goal: Goal) {
        (self.goal, self.flight, self.playing, self.owed_ms) = (Some(goal), None, false, 0.0);
    }

    pub(crate) fn jump_to_frame(&mut self, frame: u64) {
        let known = self.timeline.steps().iter().position(|step| step.frame >= frame);
        self.jump(match known {
            _ if frame == 0 => Goal::Position(0),
            Some(index) => Goal::Position(index + 1),
            None => Goal::Frame(frame),
        });
    }

    pub(crate) fn stop_jump(&mut self) {
        self.goal = None;
        self.picture = picture_of(self.game());
    }

    pub(crate) fn step_forward(&mut self) {
        match self.advance() {
            Ok(true) => self.show_step(),
            Ok(false) => self.playing = false,
            Err(diagnostic) => self.halt(&diagnostic),
        }
    }

    pub(crate) fn make_move(&mut self, actions: Vec<Action>) {
        // An editor starts its battle with a move of no actions, which is not worth asking about.
        let is_worth_saving = !actions.is_empty();
        match self.timeline.play(actions) {
            Ok(()) => {
                self.unsaved_moves |= is_worth_saving;
                (self.playing, self.owed_ms) = (true, 0.0);
                if self.game().controls().is_some() {
                    self.timeline.forget_future();
                }
                self.show_step();
                let frame = self.game().frame();
                let newest = self.timeline.log().next_back().filter(|(at, event)| *at == frame && event.is_refusal());
                if let Some(text) = newest.map(|(_, event)| event.text.clone()) {
                    self.warn(text);
                }
            }
            Err(diagnostic) => self.warn(diagnostic),
        }
    }

    /// Starts again from the scenario with these fields replaced.
    pub(crate) fn edit(&mut self, fields: Vec<(&str, Value)>, inputs: Vec<Input>) -> Result<(), Diagnostic> {
        let mut file = self.document.file();
        for (name, value) in fields {
            file[name] = value;
        }
        let document = Document::new(self.document.game(), file)?;
        let mut game = document.load()?.start(document.seed(), Controller::Person)?;
        for input in inputs {
            game.press(input);
        }
        if self.before_edits.len() == UNDONE_EDITS {
            self.before_edits.pop_front();
        }
        if self.timeline.position() == 0 {
            self.before_edits.push_back((self.document.clone(), self.game().boxed_clone()));
        }
        self.restart(document, game);
        Ok(())
    }

    pub(crate) fn undo(&mut self) {
        if let Some(position) = self.timeline.last_move() {
            self.jump(Goal::Undo(position));
        } else if let Some((document, game)) = self.before_edits.pop_back() {
            self.restart(document, game);
        } else {
            self.hint("Nothing to undo.");
        }
    }

    fn restart(&mut self, document: Document, game: Box<dyn Game>) {
        (self.document, self.picture, self.selected) = (document, picture_of(&*game), None);
        (self.unsaved_edits, self.unsaved_moves) = (true, false);
        self.timeline = Timeline::new(game, Vec::new());
    }

    fn frame_ms(&self) -> f64 {
        self.picture.frame_ms.max(1).into()
    }

    fn is_running(&self) -> bool {
        self.playing && self.prompt.is_none() && !self.shows_help && !self.is_finished() && self.controls().is_none()
    }

    fn show_step(&mut self) {
        let picture = picture_of(self.game());
        let before = std::mem::replace(&mut self.picture, picture);
        self.flight = (!self.picture.flight.is_empty()).then_some(Flight { before, flown_ms: 0.0 });
    }

    /// Plays the next step, known or new. Returns false if there is none.
    fn advance(&mut self) -> Result<bool, Diagnostic> {
        if !self.timeline.is_at_end() {
            self.timeline.forward().map(|()| true)
        } else if self.is_finished() {
            Ok(false)
        } else {
            self.timeline.let_bots_play()
        }
    }

    /// Returns false once the goal is reached, or cannot be.
    fn pursue(&mut self, goal: Goal) -> Result<bool, Diagnostic> {
        let last = self.timeline.steps().len();
        let known = match goal {
            Goal::Position(position) | Goal::Undo(position) => position.min(last),
            Goal::Frame(_) | Goal::End => last,
        };
        if self.timeline.position() != known {
            return self.timeline.approach(known).map(|()| true);
        }
        match goal {
            Goal::Frame(frame) if self.game().frame() < frame => self.advance(),
            Goal::End if self.game().controls().is_none() => self.advance(),
            Goal::Undo(_) => {
                self.timeline.forget_future();
                Ok(false)
            }
            _ => Ok(false),
        }
    }

    fn halt(&mut self, diagnostic: &Diagnostic) {
        self.playing = false;
        self.warn(format!("The battle cannot go on: {diagnostic}"));
    }
}

/// The game's picture, with the pieces that have HP first, so that they are listed and selected before items.
fn picture_of(game: &dyn Game) -> Picture {
    let mut picture = game.picture();
    picture.pieces.sort_by_key(|piece| piece.hp.is_none());
    picture
}

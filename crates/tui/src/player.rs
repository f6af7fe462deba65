//! What the player is doing, and how time moves it on.

use std::time::Duration;

use ratatui::buffer::Buffer;
use sandtable_core::briefing::{Briefing, Debriefing, Fortune};
use sandtable_core::controls::Controls;
use sandtable_core::picture::{Picture, Point};
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Diagnostic, Document, Game, Step};

use crate::Exit;
use crate::mouse::Drag;
use crate::prompt::{Prompt, Store};
use crate::sitting::Sitting;
use crate::timeline::Timeline;
use crate::view::{self, Theme, View};

const SPEEDS: [f64; 10] = [0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0];
const NORMAL_SPEED: usize = 2;
/// A person who gives orders in real time starts at half speed.
const REAL_TIME_SPEED: usize = 1;
const FLIGHT_POINT_MS: f64 = 1000.0 / 60.0;
/// However long a shell is in the air, nobody waits longer for it than this.
const LONGEST_FLIGHT_MS: f64 = 4000.0;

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

/// What a person has ordered.
pub(crate) enum Move {
    /// A whole step.
    Step(Vec<Action>),
    /// A part of the next step of a game in real time.
    Queue(Vec<Action>),
}

/// What covers the game, and holds it up, until a key is pressed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cover {
    /// The first page of the help, as a game opens.
    Opening,
    /// A page of the help. After the last, they start again.
    Help(usize),
    /// The news that one try has failed, in a game that goes on.
    Setback,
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
    pub(crate) cover: Option<Cover>,
    pub(crate) drag: Option<Drag>,
    /// `None` unless a person plays.
    pub(crate) briefing: Option<Briefing>,
    pub(crate) unsaved_edits: bool,
    pub(crate) unsaved_moves: bool,
    /// The files written so far, which may be written again without asking.
    pub(crate) saved: Vec<String>,
    pub(crate) exit: Option<Exit>,
    pub(crate) sitting: Sitting,
    /// The person's orders for the next step of a game in real time.
    pub(crate) queued: Vec<Action>,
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
        let scenario = document.load()?;
        // A replay starts as if a person played, so that no bot spends time thinking about the person's moves. In real
        // time the bots think in every step anyway, and a person's seat would hide a part of the battle.
        let mut game = scenario.start(document.seed(), Controller::Person)?;
        if mode == Mode::Watch || (mode == Mode::Replay && is_real_time(&*game)) {
            game = scenario.start(document.seed(), Controller::Bots)?;
        }
        let briefing = (mode == Mode::Play).then(|| game.briefing()).flatten();
        Ok(Self {
            title: title.to_owned(),
            mode,
            sitting: Sitting::new(&*scenario),
            document,
            store,
            view: View::default(),
            picture: picture_of(&*game),
            flight: None,
            goal: (mode == Mode::Play && !steps.is_empty()).then_some(Goal::Position(steps.len())),
            playing: !is_real_time(&*game),
            speed: if is_real_time(&*game) { REAL_TIME_SPEED } else { NORMAL_SPEED },
            timeline: Timeline::new(game, steps),
            selected: None,
            notice: None,
            prompt: None,
            cover: briefing.as_ref().map(|_| Cover::Opening),
            drag: None,
            briefing,
            unsaved_edits: false,
            unsaved_moves: false,
            saved: Vec::new(),
            exit: None,
            queued: Vec::new(),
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

    /// The scenario as it has been edited, and the steps that are known of its present battle.
    pub fn battle(&self) -> (&Document, &[Step]) {
        (&self.document, self.timeline.steps())
    }

    pub fn has_quit(&self) -> bool {
        self.exit.is_some()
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

    pub(crate) fn is_contest(&self) -> bool {
        self.briefing.as_ref().is_some_and(|briefing| briefing.is_contest)
    }

    /// Whether a person is in the middle of a game, and so has no use for its frames.
    pub(crate) fn is_immersed(&self) -> bool {
        self.goal.is_none() && self.timeline.is_at_end() && (self.is_contest() || self.controls().is_some())
    }

    /// What there is to announce: the end of the battle, or a setback.
    pub(crate) fn result(&self) -> Option<Debriefing> {
        let game = self.game();
        let is_due = self.cover == Some(Cover::Setback) || (game.is_over() && self.timeline.is_at_end());
        if !is_due || self.goal.is_some() || self.flight.is_some() || self.controls().is_some_and(|_| game.is_over()) {
            return None;
        }
        let plain = || {
            let words = game.ending().map_or_else(|| "The battle is over.".into(), |ending| ending.words);
            Debriefing { result: Fortune::Neither, words }
        };
        Some((self.mode == Mode::Play).then(|| game.debriefing()).flatten().unwrap_or_else(plain))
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

    /// Whether a person waits for their turn while shells fly.
    pub(crate) fn is_under_fire(&self) -> bool {
        self.is_immersed() && self.playing && !self.picture.flight.is_empty() && self.controls().is_none()
    }

    /// Has the next step come at once.
    pub(crate) fn hurry(&mut self) {
        self.owed_ms = self.frame_ms();
    }

    pub(crate) fn toggle_pause(&mut self) {
        (self.playing, self.owed_ms) = (!self.playing, 0.0);
    }

    /// Plays the known steps: from the start if they have all been seen, and otherwise from here.
    pub(crate) fn watch_again(&mut self) {
        if self.timeline.is_at_end() {
            self.jump(Goal::Position(0));
        }
        self.playing = true;
    }

    pub(crate) fn jump(&mut self, goal: Goal) {
        (self.goal, self.flight, self.playing, self.owed_ms) = (Some(goal), None, false, 0.0);
        self.queued.clear();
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

    /// Makes a move, unless it would replace later ones. Then it asks first.
    pub(crate) fn propose(&mut self, wish: Move) {
        if self.timeline.is_at_end() || matches!(&wish, Move::Step(actions) if self.timeline.is_next(actions)) {
            self.make_move(wish);
        } else {
            self.prompt = Some(Prompt::Replace(wish));
        }
    }

    pub(crate) fn make_move(&mut self, wish: Move) {
        self.sitting.is_restored = false;
        match wish {
            Move::Step(actions) => self.play_step(actions),
            Move::Queue(actions) => {
                self.timeline.forget_future();
                self.queued.extend(actions);
                self.unsaved_moves = true;
                self.playing |= self.timeline.position() == 0;
            }
        }
    }

    fn play_step(&mut self, actions: Vec<Action>) {
        // An editor starts its battle with a move of no actions, which is not worth asking about.
        let is_worth_saving = !actions.is_empty();
        if let Err(diagnostic) = self.timeline.play(actions) {
            return self.warn(diagnostic);
        }
        self.unsaved_moves |= is_worth_saving;
        // After a move that they made before, the person may want another than the one that followed it.
        (self.playing, self.owed_ms) = (self.timeline.is_at_end() || self.game().controls().is_none(), 0.0);
        self.show_step();
        let frame = self.game().frame();
        let newest = self.timeline.log().next_back().filter(|(at, event)| *at == frame && event.is_refusal());
        if let Some(text) = newest.map(|(_, event)| event.text.clone()) {
            self.warn(text);
        }
    }

    /// Puts another battle in the place of this one, and goes to the last of its `steps`.
    pub(crate) fn open(&mut self, document: Document, game: Box<dyn Game>, steps: Vec<Step>) {
        self.jump(Goal::Position(steps.len()));
        if steps.is_empty() {
            self.goal = None;
        }
        (self.document, self.picture, self.selected) = (document, picture_of(&*game), None);
        (self.playing, self.unsaved_moves, self.briefing) = (!is_real_time(&*game), false, game.briefing());
        self.timeline = Timeline::new(game, steps);
        self.view.camera.follow();
    }

    fn frame_ms(&self) -> f64 {
        self.picture.frame_ms.max(1).into()
    }

    fn is_running(&self) -> bool {
        let is_free = self.playing && self.prompt.is_none() && self.cover.is_none() && !self.is_finished();
        is_free && self.controls().is_none_or(|controls| controls.real_time.is_some())
    }

    fn show_step(&mut self) {
        let picture = picture_of(self.game());
        let before = std::mem::replace(&mut self.picture, picture);
        self.flight = (!self.picture.flight.is_empty()).then_some(Flight { before, flown_ms: 0.0 });
        if self.is_immersed() && !self.game().is_over() && self.game().debriefing().is_some() {
            self.cover = Some(Cover::Setback);
        }
    }

    /// Plays the next step, known or new. Returns false if there is none.
    fn advance(&mut self) -> Result<bool, Diagnostic> {
        if !self.timeline.is_at_end() {
            self.timeline.forward().map(|()| true)
        } else if self.is_finished() {
            Ok(false)
        } else {
            self.timeline.let_bots_play(std::mem::take(&mut self.queued))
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

fn is_real_time(game: &dyn Game) -> bool {
    game.controls().is_some_and(|controls| controls.real_time.is_some())
}

/// The game's picture, with the pieces that have HP first, so that they are listed and selected before items.
fn picture_of(game: &dyn Game) -> Picture {
    let mut picture = game.picture();
    picture.pieces.sort_by_key(|piece| piece.hp.is_none());
    picture
}

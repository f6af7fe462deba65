//! One battle of any game.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Diagnostic;
use crate::controls::{Controls, Input, Reply};
use crate::picture::{Inspection, Picture};

/// One order from one actor. People, bots, replays and learning agents all give these.
///
/// The order is a few words, such as `deploy thrower 0 3`, so a replay can be read. A game's own hot loops use its
/// typed API instead.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Action {
    pub actor: u32,
    pub order: String,
}

impl Action {
    pub fn new(actor: u32, order: impl ToString) -> Self {
        Self { actor, order: order.to_string() }
    }
}

/// Something that happened in a step, as a line for the log.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Event {
    /// One word, such as `moved`, `damaged`, `died` or `refused`.
    pub what: &'static str,
    /// The piece that it is about.
    pub piece: Option<u32>,
    pub text: String,
}

/// Where a step reports its events. The default one discards them before they are made.
#[derive(Debug, Default)]
pub struct Events(Option<Vec<Event>>);

impl Events {
    pub fn kept() -> Self {
        Self(Some(Vec::new()))
    }

    pub fn are_kept(&self) -> bool {
        self.0.is_some()
    }

    pub fn emit(&mut self, what: &'static str, piece: Option<u32>, text: impl FnOnce() -> String) {
        if let Some(events) = &mut self.0 {
            events.push(Event { what, piece, text: text() });
        }
    }

    /// Hands over the events so far.
    pub fn take(&mut self) -> Vec<Event> {
        self.0.as_mut().map(std::mem::take).unwrap_or_default()
    }
}

/// How long a battle is played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Until {
    End,
    Frame(u64),
}

impl From<Option<u64>> for Until {
    fn from(frames: Option<u64>) -> Self {
        frames.map_or(Self::End, Self::Frame)
    }
}

/// One battle. Its state depends on the scenario, the seed and the actions given to [`Game::step`], and nothing else.
///
/// The value also carries its bots' memory and a person's cursor. They are not state: they only make actions, and a
/// replay stores those. So a better bot never changes a stored battle.
pub trait Game: Send + Sync {
    /// Frames or turns played so far.
    fn frame(&self) -> u64;

    /// Who may give orders now.
    fn actors(&self) -> Vec<u32>;

    /// Orders that `step` takes from this actor now: all of them where they can be counted, else a fair spread.
    fn legal_actions(&self, actor: u32) -> Vec<Action>;

    /// The part of the state that this actor may know.
    fn view(&self, actor: u32) -> Value;

    /// What the scenario's scripts and bots do in the next step, or `None` once a script has run out.
    fn bot_actions(&mut self) -> Option<Vec<Action>>;

    /// Plays one step. An order that the rules refuse is a `refused` event. One that makes no sense is an error, and
    /// then nothing has changed.
    fn step(&mut self, actions: &[Action], events: &mut Events) -> Result<(), Diagnostic>;

    fn is_over(&self) -> bool;

    /// Whether a battle played for a set number of frames goes on after it is over.
    fn plays_past_end(&self) -> bool {
        false
    }

    /// What `batch` prints, at any moment. It always has `end`.
    fn outcome(&self, until: Until) -> Value;

    /// A line of `run --format jsonl`, or `None` for a state that the rules give no frame.
    fn state(&self) -> Option<Value>;

    /// A frame of `run --format classic`, with its line ends, safe to print.
    fn text(&self) -> String;

    /// Covers all of the state, the random stream too.
    fn state_hash(&self) -> u64;

    fn picture(&self) -> Picture;

    /// What a piece sees, can hit, and is about to do, and why.
    fn inspect(&self, piece: u32) -> Option<Inspection>;

    /// The person's controls, if a person plays or edits at this moment. If not, the bots play on.
    fn controls(&self) -> Option<Controls> {
        None
    }

    /// Takes a person's key or click. It may move their cursor, but never changes the state.
    fn press(&mut self, _input: Input) -> Reply {
        Reply::Ignored
    }

    fn boxed_clone(&self) -> Box<dyn Game>;
}

impl Clone for Box<dyn Game> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// Lets the bots play one step. Returns their actions, or `None` if the battle has been played `until` its goal.
pub fn advance(game: &mut dyn Game, until: Until, events: &mut Events) -> Result<Option<Vec<Action>>, Diagnostic> {
    let done = match until {
        Until::End => game.is_over(),
        Until::Frame(last) => game.frame() >= last || (game.is_over() && !game.plays_past_end()),
    };
    let actions = if done { None } else { game.bot_actions() };
    if let Some(actions) = &actions {
        game.step(actions, events)?;
    }
    Ok(actions)
}

/// Lets the bots play a whole battle, and returns its outcome.
pub fn play_out(game: &mut dyn Game, until: Until) -> Result<Value, Diagnostic> {
    while advance(game, until, &mut Events::default())?.is_some() {}
    Ok(game.outcome(until))
}

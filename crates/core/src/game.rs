//! One battle of any game.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::briefing::{Briefing, Debriefing};
use crate::controls::{Controls, Input, Reply};
use crate::picture::{Inspection, Picture};
use crate::scenario::Controller;
use crate::{Diagnostic, Ending, Scenario};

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

const REFUSED: &str = "refused";

impl Event {
    /// Whether it reports an order that the rules forbade.
    pub fn is_refusal(&self) -> bool {
        self.what == REFUSED
    }

    /// Whether it reports the death of a piece.
    pub fn is_death(&self) -> bool {
        self.what == "died"
    }
}

/// Where a step reports its events. The default one keeps none, and so spares the work of wording them.
#[derive(Debug, Default)]
pub struct Events(Option<Vec<Event>>);

impl Events {
    /// One that keeps every event.
    pub fn kept() -> Self {
        Self(Some(Vec::new()))
    }

    #[inline]
    pub fn are_kept(&self) -> bool {
        self.0.is_some()
    }

    /// Reports an event. `text` is called only if events are kept.
    pub fn emit(&mut self, what: &'static str, piece: Option<u32>, text: impl FnOnce() -> String) {
        if let Some(events) = &mut self.0 {
            events.push(Event { what, piece, text: text() });
        }
    }

    /// Reports an order that the rules forbid.
    pub fn refuse(&mut self, piece: Option<u32>, why: impl FnOnce() -> String) {
        self.emit(REFUSED, piece, why);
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

/// One battle's rules. Its state depends on the scenario, the seed and the actions given to [`GameRules::step`], and
/// on nothing else.
///
/// The value also carries its bots' memory, which is not part of the state. Bots only make actions, and a replay stores
/// those, so a better bot never changes a stored battle.
pub trait GameRules {
    /// How many frames or turns have been played.
    fn frame(&self) -> u64;

    /// Who may give orders now.
    fn actors(&self) -> Vec<u32>;

    /// Orders that `step` takes from this actor now: all of them where they can be counted, or else an even sample.
    fn legal_actions(&self, actor: u32) -> Vec<Action>;

    /// What the scenario's scripts and bots do in the next step, or `None` once a script has run out.
    fn bot_actions(&mut self) -> Option<Vec<Action>>;

    /// Whether any of those may be orders that the user wrote. If not, a refusal is a bot's mistake and not the user's.
    fn has_scripts(&self) -> bool {
        true
    }

    /// Plays one step. An order that the rules forbid is skipped, and reported as an [`Event::is_refusal`]. An order
    /// that cannot be understood is an error, and then nothing has changed.
    fn step(&mut self, actions: &[Action], events: &mut Events) -> Result<(), Diagnostic>;

    /// Whether the battle has been decided, or has reached its limit.
    fn is_over(&self) -> bool;

    /// Whether a battle played for a set number of frames goes on after it is over.
    fn plays_past_end(&self) -> bool {
        false
    }

    /// How the battle has ended, or how it stands if it were stopped now. It always has the key `end`.
    fn outcome(&self, until: Until) -> Value;

    /// The present state as JSON, or `None` at a moment that the rules do not count as a frame.
    fn state(&self) -> Option<Value>;

    /// The part of the state that this actor may know.
    fn state_seen_by(&self, actor: u32) -> Value;

    /// A hash of all of the state, including the random stream.
    fn state_hash(&self) -> u64;
}

/// One battle as a person sees and controls it. None of these methods changes the state.
pub trait GameView {
    /// The present frame, for a terminal or a page to draw.
    fn picture(&self) -> Picture;

    /// The present frame as plain text that is safe to print, with its line ends.
    fn text(&self) -> String;

    /// What a piece sees, can hit and is about to do, and why. `None` if there is no such piece.
    fn inspect(&self, piece: u32) -> Option<Inspection>;

    /// Who won, or why nobody did. `None` while the battle goes on.
    fn ending(&self) -> Option<Ending> {
        None
    }

    /// The goal and the rules, for a person who is about to play.
    fn briefing(&self) -> Option<Briefing> {
        None
    }

    /// How the game went for the person who played it. If it is not over, the last step ended one try at it. Where
    /// there is none, the [`Self::ending`] says all.
    fn debriefing(&self) -> Option<Debriefing> {
        None
    }

    /// The person's controls, if a person plays or edits at this moment. If not, the bots play on.
    fn controls(&self) -> Option<Controls> {
        None
    }

    /// Takes a person's key or click. It may move their cursor, or answer with actions for the caller to play.
    fn press(&mut self, _input: Input) -> Reply {
        Reply::Ignored
    }
}

/// A battle with both its rules and its view, which is what callers hold. A game implements those two and `Clone`.
pub trait Game: GameRules + GameView + Send + Sync {
    /// A copy that plays on independently.
    fn boxed_clone(&self) -> Box<dyn Game>;
}

impl<T: GameRules + GameView + Clone + Send + Sync + 'static> Game for T {
    fn boxed_clone(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Game> {
    fn clone(&self) -> Self {
        self.boxed_clone()
    }
}

/// Whether the seed makes any difference to the start of a scenario's battle, which includes its random streams.
pub fn is_left_to_chance(scenario: &dyn Scenario) -> bool {
    let hash = |seed| scenario.start(seed, Controller::Bots).ok().map(|game| game.state_hash());
    hash(0) != hash(1)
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

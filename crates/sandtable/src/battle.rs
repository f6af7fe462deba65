//! One battle of any game, step by step.

use std::fmt;

use sandtable_core::game::{Until, advance};
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Diagnostic, Events, Game};
use sandtable_formats::replay::Recorder;
use serde_json::Value;

use crate::{Error, Result, Rules};

/// One battle of any game. Its course depends on the rules, their seed and the orders given, and on nothing else.
///
/// A clone plays on by itself, so you can look ahead on one. It prints as the game's picture in text.
///
/// ```
/// use sandtable::{Battle, Order, Rules};
///
/// let duel = r#"units = [{ kind = "marine", at = [0, 0] }, { kind = "turret", at = [4, 0] }]"#;
/// let mut battle = Battle::new(&Rules::from_bytes("duel.toml", duel)?)?;
/// let events = battle.step(&[Order::new(0, "move south")])?;
/// assert_eq!(events[0].what, "moved");
///
/// while battle.advance()?.is_some() {}
/// assert!(battle.is_over());
/// println!("{}", battle.outcome()["end"]);
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Clone)]
pub struct Battle {
    pub(crate) game: Box<dyn Game>,
    recorder: Option<Recorder>,
}

/// One order from one actor, in the words that a replay stores, such as `deploy thrower 0 3`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Order {
    /// Who gives it: a unit, a team or the player, depending on the game.
    pub actor: u32,
    /// What they order.
    pub text: String,
}

/// Something that happened in a step.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Event {
    /// One word, such as `moved`, `damaged` or `died`. An order that the rules do not allow now gives `refused`.
    pub what: &'static str,
    /// The unit that it is about, if any.
    pub piece: Option<u32>,
    /// A line for a log. It may quote the user's own text unescaped.
    pub text: String,
}

impl Order {
    /// An order from this actor.
    pub fn new(actor: u32, text: impl Into<String>) -> Self {
        Self { actor, text: text.into() }
    }

    pub(crate) fn of(action: Action) -> Self {
        Self { actor: action.actor, text: action.order }
    }
}

impl Battle {
    /// The battle before its first step. [`Rules::set`] with `seed` gives another one.
    ///
    /// # Errors
    /// If the rules describe no battle that can start.
    pub fn new(rules: &Rules) -> Result<Self> {
        let started = rules.scenario.start(rules.document().seed(), Controller::Bots);
        started.map(Self::of).map_err(|diagnostic| rules.source.explain(diagnostic))
    }

    /// The same, but it keeps every step for [`Self::recording`].
    ///
    /// # Errors
    /// As for [`Self::new`].
    pub fn recorded(rules: &Rules) -> Result<Self> {
        let battle = Self::new(rules)?;
        let recorder = Recorder::new(rules.document(), &*battle.game).map_err(Error::request)?;
        Ok(Self { recorder: Some(recorder), ..battle })
    }

    pub(crate) fn of(game: Box<dyn Game>) -> Self {
        Self { game, recorder: None }
    }

    /// How many frames or turns have been played.
    pub fn frame(&self) -> u64 {
        self.game.frame()
    }

    /// Whether the battle has ended.
    pub fn is_over(&self) -> bool {
        self.game.is_over()
    }

    /// Who may give orders now.
    pub fn actors(&self) -> Vec<u32> {
        self.game.actors()
    }

    /// The orders that an actor may give now: all of them if they can be counted, or else a fair spread.
    pub fn legal_orders(&self, actor: u32) -> Vec<Order> {
        self.game.legal_actions(actor).into_iter().map(Order::of).collect()
    }

    /// What the scenario's bots and scripts would order next, for you to change and pass to [`Self::step`]. Each call
    /// moves their scripts on, and it gives `None` once a script has run out.
    pub fn bot_orders(&mut self) -> Option<Vec<Order>> {
        Some(self.game.bot_actions()?.into_iter().map(Order::of).collect())
    }

    /// Plays one step with these orders, and returns what happened.
    ///
    /// # Errors
    /// If an order makes no sense, in which case nothing has changed, or if a recording grows over its limit.
    pub fn step(&mut self, orders: &[Order]) -> Result<Vec<Event>> {
        let actions = Vec::from_iter(orders.iter().map(|order| Action::new(order.actor, &order.text)));
        let mut events = Events::kept();
        self.game.step(&actions, &mut events).and_then(|()| self.record(&actions)).map_err(Error::request)?;
        Ok(taken(&mut events))
    }

    /// Lets the scenario's bots play one step, and returns what happened. It gives `None` once the battle is over or a
    /// script has run out.
    ///
    /// # Errors
    /// If a script has an order that makes no sense, or if a recording grows over its limit.
    pub fn advance(&mut self) -> Result<Option<Vec<Event>>> {
        let mut events = Events::kept();
        let has_played = self.advance_until(Until::End, &mut events).map_err(Error::request)?;
        Ok(has_played.then(|| taken(&mut events)))
    }

    /// Returns whether a step was played.
    pub(crate) fn advance_until(&mut self, until: Until, events: &mut Events) -> Result<bool, Diagnostic> {
        let Some(actions) = advance(&mut *self.game, until, events)? else { return Ok(false) };
        self.record(&actions).map(|()| true)
    }

    fn record(&mut self, actions: &[Action]) -> Result<(), Diagnostic> {
        self.recorder.as_mut().map_or(Ok(()), |recorder| recorder.step(actions, &*self.game))
    }

    /// The state of the battle, with the keys that the game's page of the manual lists. It is `null` at a moment that
    /// the game's rules give no frame.
    pub fn state(&self) -> Value {
        self.game.state().unwrap_or_default()
    }

    /// The part of the state that one actor may know.
    pub fn view(&self, actor: u32) -> Value {
        self.game.state_seen_by(actor)
    }

    /// How the battle ended, or how it stands. It always has the key `end`.
    pub fn outcome(&self) -> Value {
        self.game.outcome(Until::End)
    }

    /// The replay file of the battle so far, which [`Replay`](crate::Replay) and the command read.
    ///
    /// # Errors
    /// If the battle was not started with [`Self::recorded`], or the recording is over its limit.
    pub fn recording(&self) -> Result<Vec<u8>> {
        self.clone().into_recording(Until::End)
    }

    pub(crate) fn into_recording(self, until: Until) -> Result<Vec<u8>> {
        let unrecorded = || Diagnostic::new("this battle is not recorded").advise("start it with `Battle::recorded`");
        self.recorder.ok_or_else(unrecorded).and_then(|it| it.finish(&*self.game, until)).map_err(Error::request)
    }
}

fn taken(events: &mut Events) -> Vec<Event> {
    events.take().into_iter().map(|event| Event { what: event.what, piece: event.piece, text: event.text }).collect()
}

impl fmt::Display for Battle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.game.text())
    }
}

impl fmt::Debug for Battle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Battle").field("frame", &self.frame()).finish_non_exhaustive()
    }
}

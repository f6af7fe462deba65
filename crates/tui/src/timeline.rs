//! A battle that can be wound back. It keeps every action and a bounded number of states, and plays the rest again.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::rc::Rc;

use sandtable_core::game::Event;
use sandtable_core::{Action, Diagnostic, Events, Game, Step};

const LOG_LINES: usize = 120;
/// How many states are kept just behind the present one. Twice as many are spread over the battle.
const NEARBY: RangeInclusive<usize> = 3..=32;
/// About how many pieces all the kept states hold, so that a crowd keeps fewer.
const PIECES: usize = 1_000_000;

/// How a step came about, once it has been played.
#[derive(Clone, Copy)]
struct Origin {
    /// Whether a person moved in it, or let a bot move for them.
    is_move: bool,
    by_bots: bool,
}

/// The battle after some steps, with the newest events and the frames that they happened in.
#[derive(Clone)]
struct Moment {
    position: usize,
    game: Box<dyn Game>,
    log: VecDeque<Rc<(u64, Event)>>,
}

pub(crate) struct Timeline {
    steps: Vec<Step>,
    origins: Vec<Origin>,
    now: Moment,
    /// One every `stride` steps from the start. When there are too many, every second one goes.
    snapshots: Vec<Moment>,
    stride: usize,
    /// Moments behind `now`, oldest first and closer together towards it, so that a step back plays few steps again.
    nearby: Vec<Moment>,
    most_nearby: usize,
}

impl Timeline {
    pub(crate) fn new(game: Box<dyn Game>, steps: Vec<Step>) -> Self {
        let most_nearby = (PIECES / 3 / game.picture().pieces.len().max(1)).clamp(*NEARBY.start(), *NEARBY.end());
        let now = Moment { position: 0, game, log: VecDeque::new() };
        Self {
            steps,
            origins: Vec::new(),
            snapshots: vec![now.clone()],
            now,
            stride: 16,
            nearby: Vec::new(),
            most_nearby,
        }
    }

    pub(crate) fn game(&self) -> &dyn Game {
        &*self.now.game
    }

    /// For moving a person's cursor, which is not state.
    pub(crate) fn game_mut(&mut self) -> &mut dyn Game {
        &mut *self.now.game
    }

    pub(crate) fn log(&self) -> impl DoubleEndedIterator<Item = &(u64, Event)> {
        self.now.log.iter().map(Rc::as_ref)
    }

    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub(crate) fn position(&self) -> usize {
        self.now.position
    }

    pub(crate) fn is_at_end(&self) -> bool {
        self.now.position == self.steps.len()
    }

    /// The position from which a person last moved.
    pub(crate) fn last_move(&self) -> Option<usize> {
        self.origins[..self.now.position].iter().rposition(|origin| origin.is_move)
    }

    /// Plays the next known step. If it fails, the battle ends before it.
    pub(crate) fn forward(&mut self) -> Result<(), Diagnostic> {
        let position = self.now.position;
        let actions = self.steps[position].actions.clone();
        let known = self.origins.get(position).copied();
        let by_bots = known.map_or_else(|| !self.waits_for_person(), |origin| origin.by_bots);
        // The stored actions are played, but the bots think again: their memory explains what a piece is doing.
        let thought = by_bots.then(|| self.now.game.bot_actions()).flatten();
        if known.is_none() {
            let is_move = !by_bots || (thought.as_ref() != Some(&actions) && self.now.game.controls().is_some());
            self.origins.push(Origin { is_move, by_bots });
        }
        self.apply(&actions).inspect_err(|_| self.forget_future())
    }

    /// Lets the bots add a step at the end, with the orders that a person has `queued`. Returns false if they have none.
    pub(crate) fn let_bots_play(&mut self, queued: Vec<Action>) -> Result<bool, Diagnostic> {
        let is_move = !queued.is_empty() || self.waits_for_person();
        let Some(mut actions) = self.now.game.bot_actions() else { return Ok(false) };
        actions.extend(queued);
        self.append(actions, Origin { is_move, by_bots: true }).map(|()| true)
    }

    fn waits_for_person(&self) -> bool {
        self.now.game.controls().is_some_and(|controls| controls.real_time.is_none())
    }

    /// Whether these actions are those of the next known step.
    pub(crate) fn is_next(&self, actions: &[Action]) -> bool {
        self.steps.get(self.now.position).is_some_and(|step| step.actions == actions)
    }

    /// Plays a person's move. Unless it is the one that they made here before, it replaces all that followed.
    pub(crate) fn play(&mut self, actions: Vec<Action>) -> Result<(), Diagnostic> {
        // An undo comes back to this moment, and so to their cursor.
        self.remember();
        if self.is_next(&actions) {
            return self.forward();
        }
        self.forget_future();
        self.append(actions, Origin { is_move: true, by_bots: false })
    }

    pub(crate) fn forget_future(&mut self) {
        let position = self.now.position;
        self.steps.truncate(position);
        self.origins.truncate(position);
        self.snapshots.truncate(position / self.stride + 1);
    }

    /// Moves towards a known position, by no more than one played step, so that a long way can be interrupted.
    pub(crate) fn approach(&mut self, target: usize) -> Result<(), Diagnostic> {
        self.nearby.retain(|moment| moment.position <= target);
        let snapshot = &self.snapshots[(target / self.stride).min(self.snapshots.len() - 1)];
        let best = self.nearby.last().filter(|moment| moment.position >= snapshot.position).unwrap_or(snapshot);
        if !(best.position..=target).contains(&self.now.position) {
            self.now = best.clone();
        } else if self.now.position < target {
            if (target - self.now.position).is_power_of_two() {
                self.remember();
            }
            self.forward()?;
        }
        Ok(())
    }

    fn remember(&mut self) {
        self.nearby.retain(|moment| moment.position < self.now.position);
        if self.nearby.len() == self.most_nearby {
            self.nearby.remove(0);
        }
        self.nearby.push(self.now.clone());
    }

    fn append(&mut self, actions: Vec<Action>, origin: Origin) -> Result<(), Diagnostic> {
        self.apply(&actions)?;
        self.steps.push(Step { frame: self.now.game.frame(), actions });
        self.origins.push(origin);
        Ok(())
    }

    fn apply(&mut self, actions: &[Action]) -> Result<(), Diagnostic> {
        let Moment { position, game, log } = &mut self.now;
        let mut events = Events::kept();
        game.step(actions, &mut events)?;
        *position += 1;
        log.extend(events.take().into_iter().map(|event| Rc::new((game.frame(), event))));
        log.drain(..log.len().saturating_sub(LOG_LINES));
        if *position == self.snapshots.len() * self.stride {
            self.snapshots.push(self.now.clone());
        }
        if self.snapshots.len() > 2 * self.most_nearby {
            self.stride *= 2;
            self.snapshots.retain(|moment| moment.position % self.stride == 0);
        }
        Ok(())
    }
}

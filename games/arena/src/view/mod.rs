//! One battle behind the [`Game`] trait.

mod classic;
mod editor;
mod picture;
mod words;

use std::sync::Arc;

use editor::Editor;
use sandtable_core::controls::{Controls, Input, Reply};
use sandtable_core::game::Until;
use sandtable_core::picture::{Inspection, Picture};
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Diagnostic, Events, Game};
use serde_json::{Value, json};

use crate::Scenario;
use crate::engine::{Battle, End, Order};
use crate::geometry::Direction;

/// A crowd on one tile makes an event for each pair, which no log could hold.
const EVENTS_PER_FRAME_MAX: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Session {
    arena: Arc<Scenario>,
    battle: Battle,
    editor: Option<Editor>,
}

impl Session {
    pub(crate) fn new(arena: Arc<Scenario>, battle: Battle, controller: Controller) -> Self {
        let editor = (controller == Controller::Person).then(|| Editor::new(&arena));
        Self { arena, battle, editor }
    }

    fn describe(&self, id: usize) -> Value {
        let unit = &self.battle.units()[id];
        let mut entry = json!({"kind": self.battle.kind_of(id).name, "at": [unit.at.x, unit.at.y], "hp": unit.hp});
        if let Some(team) = self.arena.team(&unit.placed) {
            entry["team"] = json!(team);
        }
        entry
    }

    fn living(&self, actor: u32) -> Option<usize> {
        Some(actor as usize).filter(|&id| self.battle.units().get(id).is_some_and(|unit| unit.is_alive()))
    }

    fn parse(&self, actions: &[Action]) -> Result<Vec<(usize, Order)>, Diagnostic> {
        let parse = |action: &Action| match action.actor as usize {
            id if id < self.battle.units().len() => Ok((id, words::parse_order(&action.order)?)),
            id => Err(Diagnostic::new(format!("there is no unit {id}"))),
        };
        let mut orders = actions.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
        orders.sort_by_key(|&(id, _)| id);
        match orders.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(Diagnostic::new(format!("unit {} has two orders in one frame", pair[0].0))),
            None => Ok(orders),
        }
    }
}

/// What `batch` prints. `end` is `None` while two sides stand.
pub(crate) fn outcome(end: Option<End>, hp: impl Iterator<Item = u16>) -> Value {
    json!({"end": end.unwrap_or(End::Limit).name(), "hp": hp.collect::<Value>()})
}

impl Game for Session {
    fn frame(&self) -> u64 {
        self.battle.frame()
    }

    fn actors(&self) -> Vec<u32> {
        self.battle.living().map(|(id, _)| id as u32).collect()
    }

    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        let Some(id) = self.living(actor) else { return Vec::new() };
        let (board, reach) = (self.arena.rules.board, self.battle.kind_of(id).zone.reach().unwrap_or(0));
        let attacks = board.around(self.battle.units()[id].at, reach).map(Order::Attack);
        let others = [Order::Wait, Order::Patrol, Order::ChangeMode, Order::Explode];
        let orders = others.into_iter().chain(Direction::ALL.map(Order::Step)).chain(attacks);
        let legal = orders.filter(|&order| self.battle.check(id, order).is_ok());
        legal.map(|order| Action::new(actor, words::format_order(order))).collect()
    }

    fn view(&self, actor: u32) -> Value {
        let Some(id) = self.living(actor) else { return Value::Null };
        let seen = self.battle.survey(|scene| scene.seen_by(id));
        let sees: Value = seen.into_iter().map(|other| self.describe(other)).collect();
        json!({"frame": self.frame(), "unit": self.describe(id), "sees": sees})
    }

    /// What a unit does by itself is a rule of the game, so nobody needs to give an order.
    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        Some(Vec::new())
    }

    fn step(&mut self, actions: &[Action], events: &mut Events) -> Result<(), Diagnostic> {
        let mut orders = self.parse(actions)?;
        orders.retain(|&(id, order)| {
            let Err(why) = self.battle.check(id, order) else { return true };
            let (name, order) = (words::name(&self.arena, id), words::format_order(order));
            events.emit("refused", Some(id as u32), || format!("{name} cannot {order}: {why}"));
            false
        });
        let mut room = if events.are_kept() { EVENTS_PER_FRAME_MAX } else { 0 };
        self.battle.step_unchecked(&orders, &mut |event| {
            if room > 0 {
                room -= 1;
                words::log(&self.arena, event, events);
            }
        });
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.battle.end().is_some()
    }

    fn plays_past_end(&self) -> bool {
        true
    }

    fn outcome(&self, until: Until) -> Value {
        let end = if until == Until::End { self.battle.end() } else { self.battle.decision() };
        outcome(end, self.battle.units().iter().map(|unit| unit.hp))
    }

    fn state(&self) -> Option<Value> {
        let mut state = json!({"frame": self.frame()});
        state["units"] = (0..self.battle.units().len()).map(|id| self.describe(id)).collect();
        Some(state)
    }

    fn text(&self) -> String {
        classic::Classic(&self.battle).to_string()
    }

    fn state_hash(&self) -> u64 {
        self.battle.state_hash()
    }

    fn picture(&self) -> Picture {
        picture::picture(&self.arena, &self.battle, self.shows_controls())
    }

    fn inspect(&self, piece: u32) -> Option<Inspection> {
        self.living(piece).map(|id| picture::inspect(&self.arena, &self.battle, id))
    }

    fn controls(&self) -> Option<Controls> {
        self.editor.as_ref().filter(|_| self.shows_controls()).map(|editor| editor.controls(&self.arena))
    }

    fn press(&mut self, input: Input) -> Reply {
        let open = self.shows_controls();
        self.editor.as_mut().filter(|_| open).map_or(Reply::Ignored, |editor| editor.press(&self.arena, input))
    }

    fn boxed_clone(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}

impl Session {
    /// Units are placed before the first frame, and only then.
    fn shows_controls(&self) -> bool {
        self.editor.is_some() && self.frame() == 0
    }
}

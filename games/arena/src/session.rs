//! One battle, played by orders in words. An actor is a unit.

use std::sync::{Arc, OnceLock};

use sandtable_core::game::Until;
use sandtable_core::{Action, Diagnostic, Events, GameRules, Sort};
use serde_json::{Value, json};

use crate::Scenario;
use crate::engine::stalemate::Stalemate;
use crate::engine::{Battle, End, Order};
use crate::geometry::Direction;
use crate::view::{Editor, words};

/// A crowd on one tile makes an event for each pair, which no log could hold.
const EVENTS_PER_FRAME_MAX: usize = 10_000;

#[derive(Clone)]
pub(crate) struct Session {
    pub(crate) scenario: Arc<Scenario>,
    pub(crate) battle: Battle,
    /// `None` unless a person plays.
    pub(crate) editor: Option<Editor>,
    /// Finding it plays a whole period, so it is kept for as long as the stalemate lasts.
    stalemate: OnceLock<Option<Stalemate>>,
}

impl Session {
    pub(crate) fn new(scenario: Arc<Scenario>, battle: Battle, editor: Option<Editor>) -> Self {
        Self { scenario, battle, editor, stalemate: OnceLock::new() }
    }

    pub(crate) fn stalemate(&self) -> Option<Stalemate> {
        self.battle.period().and_then(|_| *self.stalemate.get_or_init(|| Stalemate::of(&self.battle)))
    }

    fn describe(&self, id: usize) -> Value {
        let unit = &self.battle.units()[id];
        let mut entry = json!({"kind": self.battle.kind_of(id).name, "at": [unit.at.x, unit.at.y], "hp": unit.hp});
        if let Some(team) = self.scenario.team(&unit.placed) {
            entry["team"] = json!(team);
        }
        entry
    }

    pub(crate) fn living(&self, actor: u32) -> Option<usize> {
        Some(actor as usize).filter(|&id| self.battle.units().get(id).is_some_and(|unit| unit.is_alive()))
    }

    fn parse(&self, actions: &[Action]) -> Result<Vec<(usize, Order)>, Diagnostic> {
        let parse = |action: &Action| match action.actor as usize {
            id if id < self.battle.units().len() => Ok((id, words::parse_order(&action.order)?)),
            id => Err(Diagnostic::new(format!("there is no unit {id}"))),
        };
        let mut orders = actions.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
        orders.order_by_key(|&(id, _)| id);
        match orders.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            Some(pair) => Err(Diagnostic::new(format!("unit {} has two orders in one frame", pair[0].0))),
            None => Ok(orders),
        }
    }
}

/// The outcome as JSON. `end` is `None` while two or more sides are alive.
pub(crate) fn outcome(end: Option<End>, hp: impl Iterator<Item = u16>) -> Value {
    json!({"end": end.unwrap_or(End::Limit).name(), "hp": hp.collect::<Value>()})
}

impl GameRules for Session {
    fn frame(&self) -> u64 {
        self.battle.frame()
    }

    fn actors(&self) -> Vec<u32> {
        self.battle.living().map(|(id, _)| id as u32).collect()
    }

    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        let Some(id) = self.living(actor) else { return Vec::new() };
        let (board, reach) = (self.scenario.rules.board, self.battle.kind_of(id).zone.reach().unwrap_or(0));
        let attacks = board.around(self.battle.units()[id].at, reach).map(Order::Attack);
        let others = [Order::Wait, Order::Patrol, Order::ChangeMode, Order::Explode];
        let orders = others.into_iter().chain(Direction::ALL.map(Order::Step)).chain(attacks);
        let legal = orders.filter(|&order| self.battle.check(id, order).is_ok());
        legal.map(|order| Action::new(actor, words::format_order(order))).collect()
    }

    fn state_seen_by(&self, actor: u32) -> Value {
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
            let (name, order) = (words::name(&self.scenario, id), words::format_order(order));
            events.refuse(Some(id as u32), || format!("{name} cannot {order}: {why}"));
            false
        });
        let mut room = if events.are_kept() { EVENTS_PER_FRAME_MAX } else { 0 };
        self.battle.step_unchecked(&orders, &mut |event| {
            if room > 0 {
                room -= 1;
                words::log(&self.scenario, event, events);
            }
        });
        if self.battle.period().is_none() {
            self.stalemate.take();
        }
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

    fn state_hash(&self) -> u64 {
        self.battle.state_hash()
    }
}

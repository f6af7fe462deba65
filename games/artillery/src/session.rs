//! One battle, played by orders in words. An actor is a tank, and a step is one drive or one shot.

use sandtable_core::game::Until;
use sandtable_core::hash::StateHasher;
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Diagnostic, Events, Game, GameRules};
use serde_json::{Value, json};

use crate::{Aim, Battle, Order, Vector, view};

/// How many pixels a tank drives for one key, and in the legal actions.
pub(crate) const DRIVE_STEP: i32 = 5;

#[derive(Clone)]
pub(crate) struct Session {
    pub(crate) battle: Battle,
    steps: u64,
    pub(crate) controller: Controller,
    /// The tank that fired in the last step, if one did.
    pub(crate) just_fired: Option<usize>,
    /// Where each tank's barrel points: a person's cursor, or the last shot.
    pub(crate) aims: Vec<Aim>,
}

impl Battle {
    pub fn into_game(self, controller: Controller) -> Box<dyn Game> {
        let aims = (0..self.tanks().len()).map(|tank| view::first_aim(&self, tank)).collect();
        Box::new(Session { steps: self.turn().into(), battle: self, controller, just_fired: None, aims })
    }
}

impl GameRules for Session {
    fn frame(&self) -> u64 {
        self.steps
    }

    fn actors(&self) -> Vec<u32> {
        if self.is_over() { Vec::new() } else { vec![self.battle.active() as u32] }
    }

    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        if !self.actors().contains(&actor) {
            return Vec::new();
        }
        let drives = [-DRIVE_STEP, DRIVE_STEP].into_iter().filter(|&pixels| self.battle.road(pixels).next().is_some());
        let power = |fifths: i32| self.battle.rules().max_speed * f64::from(fifths) / 5.0;
        let shots = (1..12).flat_map(|step| (1..=5).map(move |fifths| Aim::new(f64::from(step * 15), power(fifths))));
        drives.map(Order::Drive).chain(shots.map(Order::Fire)).map(|order| Action::new(actor, order)).collect()
    }

    fn state_seen_by(&self, _actor: u32) -> Value {
        let mut view = self.state().unwrap_or_default();
        view["terrain"] = self.battle.terrain().heights().into();
        view
    }

    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        (!self.is_over()).then(|| vec![Action::new(self.battle.active() as u32, self.battle.gunner_order())])
    }

    fn step(&mut self, actions: &[Action], events: &mut Events) -> Result<(), Diagnostic> {
        if actions.len() > 1 {
            return Err(Diagnostic::new("a step of the artillery duel takes one order"));
        }
        if let Some(Action { actor, .. }) = actions.iter().find(|action| action.actor as usize >= self.aims.len()) {
            return Err(Diagnostic::new(format!("there is no tank {actor}")));
        }
        let order = actions.first().map(|action| action.order.parse::<Order>()).transpose()?;
        self.steps += 1;
        self.just_fired = None;
        let Some((&Action { actor, .. }, order)) = actions.first().zip(order) else { return Ok(()) };
        let tank = actor as usize;
        if tank != self.battle.active() {
            events.refuse(Some(actor), || format!("it is not tank {tank}'s turn"));
        } else if let (true, Order::Fire(aim)) = (self.battle.step(order, events), order) {
            (self.just_fired, self.aims[tank]) = (Some(tank), aim);
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.battle.is_over()
    }

    fn outcome(&self, _until: Until) -> Value {
        let end = match self.battle.winner() {
            Some(_) => "win",
            None if self.is_over() => "draw",
            None => "limit",
        };
        let hp = Value::from_iter(self.battle.tanks().iter().map(|tank| tank.hp));
        json!({"end": end, "winner": self.battle.winner(), "turns": self.battle.turn(), "hp": hp})
    }

    fn state(&self) -> Option<Value> {
        let battle = &self.battle;
        let tanks = battle.tanks().iter().map(|tank| {
            json!({"kind": battle.scenario().kinds[tank.kind].0, "at": battle.centre(tank.x).to_f64(), "hp": tank.hp})
        });
        let shot = self.just_fired.and_then(|tank| {
            let (flight, aim) = (battle.tanks()[tank].last_flight?, self.aims[tank]);
            let blast = flight.blast.map(Vector::to_f64);
            Some(json!({"tank": tank, "angle": aim.degrees(), "power": aim.power(), "ticks": flight.ticks, "blast": blast}))
        });
        Some(json!({
            "frame": self.steps,
            "turn": battle.turn(),
            "active": battle.active(),
            "wind": battle.wind().to_f64(),
            "drive": battle.drive_left(),
            "tanks": Value::from_iter(tanks),
            "shot": shot,
        }))
    }

    fn state_hash(&self) -> u64 {
        StateHasher::default().number(self.battle.state_hash()).number(self.steps).finish()
    }
}

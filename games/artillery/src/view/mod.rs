//! The duel behind the `Game` trait. A step is one drive or one shot.

use sandtable_core::controls::{Controls, Input, Reply};
use sandtable_core::game::Until;
use sandtable_core::hash::StateHasher;
use sandtable_core::picture::{Inspection, Picture};
use sandtable_core::scenario::Controller;
use sandtable_core::{Action, Diagnostic, Events, Game};
use serde_json::{Value, json};

use crate::{Aim, Battle, Order, Vector, picture};

/// The px that a key drives.
const DRIVE_STEP: i32 = 5;

#[derive(Clone)]
struct Session {
    duel: Battle,
    steps: u64,
    controller: Controller,
    /// The tank that fired in the last step, if one did.
    just_fired: Option<usize>,
    /// Where each tank's barrel points: a person's cursor, or the last shot.
    aims: Vec<Aim>,
}

impl Battle {
    pub fn into_game(self, controller: Controller) -> Box<dyn Game> {
        let aim = |tank: usize| {
            let faces_left = self.nearest_enemy(tank).is_some_and(|enemy| self.tanks()[enemy].x < self.tanks()[tank].x);
            Aim::new(if faces_left { 130.0 } else { 50.0 }, self.rules().max_speed / 2.0)
        };
        let aims = (0..self.tanks().len()).map(aim).collect();
        Box::new(Session { steps: self.turn().into(), duel: self, controller, just_fired: None, aims })
    }
}

impl Game for Session {
    fn frame(&self) -> u64 {
        self.steps
    }

    fn actors(&self) -> Vec<u32> {
        if self.is_over() { Vec::new() } else { vec![self.duel.active() as u32] }
    }

    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        if !self.actors().contains(&actor) {
            return Vec::new();
        }
        let drives = [-DRIVE_STEP, DRIVE_STEP].into_iter().filter(|&pixels| self.duel.road(pixels).next().is_some());
        let power = |fifths: i32| self.duel.rules().max_speed * f64::from(fifths) / 5.0;
        let shots = (1..12).flat_map(|step| (1..=5).map(move |fifths| Aim::new(f64::from(step * 15), power(fifths))));
        drives.map(Order::Drive).chain(shots.map(Order::Fire)).map(|order| Action::new(actor, order)).collect()
    }

    fn view(&self, _actor: u32) -> Value {
        let mut view = self.state().unwrap_or_default();
        view["terrain"] = self.duel.terrain().heights().into();
        view
    }

    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        (!self.is_over()).then(|| vec![Action::new(self.duel.active() as u32, self.duel.gunner_order())])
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
        if tank != self.duel.active() {
            events.emit("refused", Some(actor), || format!("it is not tank {tank}'s turn"));
        } else if let (true, Order::Fire(aim)) = (self.duel.step(order, events), order) {
            (self.just_fired, self.aims[tank]) = (Some(tank), aim);
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.duel.is_over()
    }

    fn outcome(&self, _until: Until) -> Value {
        let end = match self.duel.winner() {
            Some(_) => "win",
            None if self.is_over() => "draw",
            None => "limit",
        };
        let hp = Value::from_iter(self.duel.tanks().iter().map(|tank| tank.hp));
        json!({"end": end, "winner": self.duel.winner(), "turns": self.duel.turn(), "hp": hp})
    }

    fn state(&self) -> Option<Value> {
        let duel = &self.duel;
        let tanks = duel.tanks().iter().map(|tank| {
            json!({"kind": duel.scenario().kinds[tank.kind].0, "at": duel.centre(tank.x).to_f64(), "hp": tank.hp})
        });
        let shot = self.just_fired.and_then(|tank| {
            let (flight, aim) = (duel.tanks()[tank].last_flight?, self.aims[tank]);
            let blast = flight.blast.map(Vector::to_f64);
            Some(json!({"tank": tank, "angle": aim.degrees(), "power": aim.power(), "ticks": flight.ticks, "blast": blast}))
        });
        Some(json!({
            "frame": self.steps,
            "turn": duel.turn(),
            "active": duel.active(),
            "wind": duel.wind().to_f64(),
            "drive": duel.drive_left(),
            "tanks": Value::from_iter(tanks),
            "shot": shot,
        }))
    }

    fn text(&self) -> String {
        picture::text(&self.duel, self.just_fired)
    }

    fn state_hash(&self) -> u64 {
        StateHasher::default().number(self.duel.state_hash()).number(self.steps).finish()
    }

    fn picture(&self) -> Picture {
        picture::picture(&self.duel, self.just_fired)
    }

    fn inspect(&self, piece: u32) -> Option<Inspection> {
        picture::inspect(&self.duel, piece as usize)
    }

    fn controls(&self) -> Option<Controls> {
        let tank = self.duel.active();
        if self.controller != Controller::Person || self.is_over() || tank >= self.duel.rules().people as usize {
            return None;
        }
        let aim = self.aims[tank];
        let keys = vec![
            ("left right", "angle"),
            ("up down", "power"),
            ("enter", "fire"),
            ("a d", "drive"),
            ("j l", "angle by 10"),
            ("i k", "power by 1"),
            ("w s", "power by 0.02"),
            ("click", "point the barrel"),
        ];
        let line = format!("angle {:.0}, power {:.2}", aim.degrees(), aim.power());
        let lines = vec![line, format!("you are tank {tank}, {} px to drive", self.duel.drive_left())];
        Some(Controls { keys, lines, marks: vec![picture::barrel(&self.duel, aim)], ..Controls::default() })
    }

    fn press(&mut self, input: Input) -> Reply {
        let tank = self.duel.active();
        let aim = self.aims[tank];
        let act = |order: Order| Reply::Step(vec![Action::new(tank as u32, order)]);
        let (turn, push) = match input {
            Input::Left => (1.0, 0.0),
            Input::Right => (-1.0, 0.0),
            Input::Up => (0.0, 0.1),
            Input::Down => (0.0, -0.1),
            Input::Enter => return act(Order::Fire(aim)),
            Input::Click(point) => (picture::aim_at(&self.duel, point).degrees().round() - aim.degrees(), 0.0),
            Input::Char(typed) => match typed.to_ascii_lowercase() {
                ' ' => return act(Order::Fire(aim)),
                'a' | 'ㅁ' => return act(Order::Drive(-DRIVE_STEP)),
                'd' | 'ㅇ' => return act(Order::Drive(DRIVE_STEP)),
                'j' | 'ㅓ' => (10.0, 0.0),
                'l' | 'ㅣ' => (-10.0, 0.0),
                'i' | 'ㅑ' => (0.0, 1.0),
                'k' | 'ㅏ' => (0.0, -1.0),
                'w' | 'ㅈ' => (0.0, 0.02),
                's' | 'ㄴ' => (0.0, -0.02),
                _ => return Reply::Ignored,
            },
            _ => return Reply::Ignored,
        };
        let wanted = Aim::new(aim.degrees() + turn, aim.power() + push);
        self.aims[tank] = Aim::new(wanted.degrees(), wanted.velocity(self.duel.max_speed()).length().to_f64());
        Reply::Handled
    }

    fn boxed_clone(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}

//! One battle, played by orders in words. An actor is an army, and its one order is a stance for one of its kinds.

use std::sync::Arc;

use sandtable_core::game::Until;
use sandtable_core::{Action, Diagnostic, Events, GameRules, names};
use serde_json::{Value, json};

use crate::engine::{Battle, End, Event, Order, Search, UnitId};
use crate::view::{Commander, symbols};
use crate::{Scenario, Stance};

/// A frame is the next stretch of this length in which anybody acts.
pub(crate) const FRAME_MS: u32 = 250;

#[derive(Clone)]
pub(crate) struct Session {
    pub(crate) scenario: Scenario,
    pub(crate) battle: Battle,
    pub(crate) frame: u64,
    /// What happened in the last frame.
    pub(crate) events: Vec<Event>,
    /// The character that draws each kind.
    pub(crate) symbols: Arc<[char]>,
    /// `None` unless a person commands the first army.
    pub(crate) commander: Option<Commander>,
}

impl Session {
    pub(crate) fn new(scenario: &Scenario, seed: u64, search: Search, has_person: bool) -> Result<Self, Diagnostic> {
        let [first, second] = scenario.shown_armies(seed)?;
        let mut battle = Battle::new(&scenario.rules, [&first, &second], seed, search);
        battle.take_events();
        let symbols = symbols(scenario, first.iter().chain(&second).map(|(kind, _)| *kind));
        let mut session =
            Self { scenario: scenario.clone(), battle, frame: 0, events: Vec::new(), symbols, commander: None };
        session.commander = (has_person && scenario.rules.has_field()).then(|| Commander::new(session.stances(0)));
        Ok(session)
    }

    /// Each kind that an army has living units of, with its stance.
    pub(crate) fn stances(&self, army: usize) -> Vec<Order> {
        let mut stances: Vec<Order> = Vec::new();
        for id in self.living().filter(|&id| self.battle.unit(id).army() == army) {
            let kind = self.battle.unit(id).kind();
            if stances.iter().all(|known| known.kind != kind) {
                stances.push(Order { army, kind, stance: self.battle.stance(id) });
            }
        }
        stances
    }

    pub(crate) fn units(&self) -> std::ops::Range<UnitId> {
        0..self.battle.army(1).end
    }

    pub(crate) fn living(&self) -> impl Iterator<Item = UnitId> {
        self.units().filter(|&id| self.battle.unit(id).is_alive())
    }

    pub(crate) fn action(&self, order: Order) -> Action {
        Action::new(
            order.army as u32 + 1,
            format!("{} {}", order.stance.name(), self.scenario.rules.kinds()[order.kind]),
        )
    }

    fn order(&self, action: &Action) -> Result<Order, Diagnostic> {
        let army = match action.actor {
            actor @ 1..=2 => actor as usize - 1,
            actor => return Err(Diagnostic::new(format!("there is no army {actor}")).advise("the armies are 1 and 2")),
        };
        let malformed = || {
            Diagnostic::new(format!("`{}` is not an order", names::clipped(&action.order)))
                .advise("write a stance and a kind, such as `kite archer`")
        };
        let (stance, kind) = action.order.trim().split_once(' ').ok_or_else(malformed)?;
        let stance = Stance::named(stance)?;
        Ok(Order {
            army,
            kind: names::find("kind", kind, self.scenario.rules.kinds().iter().map(String::as_str))?,
            stance,
        })
    }

    pub(crate) fn seconds(&self) -> f64 {
        f64::from(self.battle.now()) / 1000.0
    }

    fn hp(&self, id: UnitId) -> Value {
        points(self.battle.unit(id).hp_at(self.battle.now()))
    }

    fn describe(&self, id: UnitId) -> Value {
        let (unit, rules) = (self.battle.unit(id), &self.scenario.rules);
        json!({
            "army": unit.army() + 1,
            "kind": rules.kinds()[unit.kind()],
            "at": rules.has_field().then_some([unit.tile.x, unit.tile.y]),
            "hp": self.hp(id),
            "shield": points(unit.shield_at(self.battle.now())),
            "effects": Vec::from_iter(self.battle.effects_on(id).map(|effect| &rules.model.effects[effect].name)),
        })
    }
}

impl GameRules for Session {
    fn frame(&self) -> u64 {
        self.frame
    }

    fn actors(&self) -> Vec<u32> {
        if self.is_over() { Vec::new() } else { vec![1, 2] }
    }

    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        let kinds = if self.actors().contains(&actor) { self.stances(actor as usize - 1) } else { Vec::new() };
        kinds.into_iter().flat_map(|order| Stance::ALL.map(|stance| self.action(Order { stance, ..order }))).collect()
    }

    /// Everyone sees everything.
    fn state_seen_by(&self, _actor: u32) -> Value {
        self.state().unwrap_or_default()
    }

    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        Some(Vec::new())
    }

    fn step(&mut self, actions: &[Action], events: &mut Events) -> Result<(), Diagnostic> {
        if self.is_over() {
            return Err(Diagnostic::new("the battle is over"));
        }
        for order in actions.iter().map(|action| self.order(action)).collect::<Result<Vec<_>, _>>()? {
            self.battle.order(order);
        }
        let next = self.battle.next_instant();
        self.battle.play_until(next.saturating_add(FRAME_MS - 1 - next % FRAME_MS));
        self.frame += 1;
        self.events = self.battle.take_events();
        if events.are_kept() {
            self.events.iter().for_each(|&event| self.log(event, events));
        }
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.battle.end().is_some()
    }

    fn outcome(&self, _until: Until) -> Value {
        let outcome = self.battle.outcome();
        let (end, winner) = match outcome.end {
            Some(End::Win(army)) => ("win", Some(army + 1)),
            Some(End::Draw) => ("draw", None),
            Some(End::Stalemate) => ("stalemate", None),
            Some(End::Limit) | None => ("limit", None),
        };
        let armies = outcome.armies.map(|army| json!({"hp": army.hp, "lost": army.lost, "cost_lost": army.cost_lost}));
        let hp = Vec::from_iter(self.units().map(|id| self.hp(id)));
        json!({"end": end, "winner": winner, "frame": self.frame, "seconds": self.seconds(), "armies": armies, "hp": hp})
    }

    fn state(&self) -> Option<Value> {
        let units = Vec::from_iter(self.units().map(|id| self.describe(id)));
        Some(json!({"frame": self.frame, "seconds": self.seconds(), "units": units}))
    }

    fn state_hash(&self) -> u64 {
        self.battle.state_hash()
    }
}

/// Turns thousandths of a hit point into an exact JSON number, with no `.0` if it is whole.
fn points(thousandths: i64) -> Value {
    if thousandths % 1000 == 0 { (thousandths / 1000).into() } else { (thousandths as f64 / 1000.0).into() }
}

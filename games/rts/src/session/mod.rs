//! One battle, played by orders in words. An actor is a team.

mod controllers;

pub use controllers::Session;
use sandtable_core::game::Until;
use sandtable_core::{Action, Diagnostic, Events, GameRules, Sort};
use serde_json::{Value, json};

use crate::bots::{Owner, Seen, World};
use crate::engine::order::{Command, Order};
use crate::engine::{Battle, End, Unit};
use crate::geometry::{ONE, Point, along};

/// How far the moves that `legal_actions` lists go.
const SAMPLE_MOVE: i32 = 64;
/// How many of the nearest units it lists as targets.
const SAMPLE_TARGETS: usize = 8;

/// Turns 256ths of a point into an exact JSON number, with no `.0` if it is whole.
fn points(amount: i32) -> Value {
    if amount % ONE == 0 { (amount / ONE).into() } else { (f64::from(amount) / f64::from(ONE)).into() }
}

fn seen_by(battle: &Battle, actor: u32) -> Option<(u8, Vec<Seen>)> {
    let team = u8::try_from(actor).ok().filter(|&team| team < battle.teams())?;
    let mut units = Vec::new();
    battle.view(team).units(&mut units);
    Some((team, units))
}

impl GameRules for Session {
    fn frame(&self) -> u64 {
        self.battle.frame().into()
    }

    fn actors(&self) -> Vec<u32> {
        let has_units = |team: &u8| !self.is_over() && self.battle.active().any(|(_, unit)| unit.team() == Some(*team));
        (0..self.battle.teams()).filter(has_units).map(u32::from).collect()
    }

    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        let Some((team, units)) = seen_by(&self.battle, actor).filter(|_| !self.is_over()) else { return Vec::new() };
        let mut battle = self.battle.clone();
        let mut actions = Vec::new();
        for unit in units.iter().filter(|unit| unit.owner == Owner::Own) {
            let mut others: Vec<&Seen> = units.iter().filter(|other| other.owner != Owner::Own).collect();
            others.order_by_key(|other| unit.body.distance(other.body));
            let targets =
                others.iter().take(SAMPLE_TARGETS).flat_map(|other| [Order::Attack(other.id), Order::Gather(other.id)]);
            let places = (0..8).map(|direction| unit.at + along(2 * direction, SAMPLE_MOVE));
            let moves = places.flat_map(|to| [Order::Move(to), Order::AttackMove(to)]);
            let trained = self.battle.catalog().iter().map(|(kind, _)| Order::Train(kind));
            for order in [Order::Stop, Order::LayMine(unit.at)].into_iter().chain(moves).chain(targets).chain(trained) {
                let command = Command { unit: unit.id, order };
                if battle.would_take(team, command) {
                    actions.push(Action::new(actor, command.format(battle.catalog())));
                }
            }
        }
        actions
    }

    fn state_seen_by(&self, actor: u32) -> Value {
        let battle = &self.battle;
        let Some((team, units)) = seen_by(battle, actor) else { return Value::Null };
        let describe = |seen: &Seen| {
            let mut unit = describe(battle, &battle.units()[seen.id.index()]);
            (unit["id"], unit["cooldown"]) = (seen.id.0.into(), seen.cooldown.into());
            unit
        };
        let stock = battle.view(team).stock();
        json!({
            "frame": battle.frame(),
            "minerals": stock.minerals,
            "gas": stock.gas,
            "supply": [stock.supply_used, stock.supply_provided],
            "units": Vec::from_iter(units.iter().map(describe)),
        })
    }

    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        let commands = self.think().to_vec();
        let catalog = self.battle.catalog();
        let actions = commands.into_iter().map(|(team, command)| Action::new(team.into(), command.format(catalog)));
        Some(self.seats.propose(actions.collect()))
    }

    fn has_scripts(&self) -> bool {
        false
    }

    fn step(&mut self, actions: &[Action], events: &mut Events) -> Result<(), Diagnostic> {
        let battle = &mut self.battle;
        if battle.end().is_some() {
            return Err(Diagnostic::new("the game is over"));
        }
        let read = |action: &Action| match u8::try_from(action.actor).ok().filter(|&team| team < battle.teams()) {
            Some(team) => Ok((team, Command::parse(&action.order, battle.catalog())?)),
            None => Err(Diagnostic::new(format!("there is no team {}", action.actor))),
        };
        for (team, command) in actions.iter().map(read).collect::<Result<Vec<_>, _>>()? {
            if let Err(refusal) = battle.order(team, command) {
                battle.report_refusal(command, refusal, events);
            }
        }
        battle.step(events);
        self.seats.observe(battle, actions, events);
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.battle.end().is_some()
    }

    fn outcome(&self, _until: Until) -> Value {
        let battle = &self.battle;
        let (end, winner, reason) = match battle.end() {
            Some(End::Win(team)) => ("win", Some(team), "last_side_standing"),
            Some(End::Draw) => ("draw", None, "no_side_standing"),
            Some(End::FrameLimit) => ("draw", None, "frame_limit"),
            None => ("limit", None, "stopped"),
        };
        let hp = Vec::from_iter(battle.units().iter().map(|unit| points(hp_of(unit))));
        json!({"end": end, "winner": winner, "frame": battle.frame(), "hp": hp, "reason": reason})
    }

    fn state(&self) -> Option<Value> {
        let battle = &self.battle;
        let mut state = json!({"frame": battle.frame(), "units": Vec::from_iter(battle.units().iter().map(|unit| describe(battle, unit)))});
        if battle.battlefield().has_buildings() {
            let stocks = (0..battle.teams()).map(|team| battle.view(team).stock());
            let sides = stocks.map(|stock| json!({"minerals": stock.minerals, "gas": stock.gas, "supply": [stock.supply_used, stock.supply_provided]}));
            state["teams"] = sides.collect();
        }
        Some(state)
    }

    fn state_hash(&self) -> u64 {
        self.battle.state_hash()
    }
}

fn hp_of(unit: &Unit) -> i32 {
    if unit.present { unit.health.hp } else { 0 }
}

fn describe(battle: &Battle, unit: &Unit) -> Value {
    let Point { x, y } = unit.at();
    let (hp, shields) = (points(hp_of(unit)), points(unit.health.shields));
    json!({"kind": battle.catalog()[unit.kind].name, "team": unit.team(), "at": [x, y], "hp": hp, "shields": shields})
}

//! A battle behind the [`Game`] trait. An actor is a team.

use sandtable_core::game::Until;
use sandtable_core::picture::{Inspection, Picture};
use sandtable_core::{Action, Diagnostic, Events, Game};
use serde_json::{Value, json};

use crate::bots::{Owner, Seen, World};
use crate::drawing;
use crate::engine::{Battle, End, Unit};
use crate::geometry::{ONE, Point, along};
use crate::order::{Command, Order, UnitId};
use crate::session::Session;

/// How far the moves that `legal_actions` lists go.
const SAMPLE_MOVE: i32 = 64;
/// How many of the nearest units it lists as targets.
const SAMPLE_TARGETS: usize = 8;

/// 256ths as the number that they make: whole where it is, and exact where it is not.
fn points(amount: i32) -> Value {
    if amount % ONE == 0 { (amount / ONE).into() } else { (f64::from(amount) / f64::from(ONE)).into() }
}

fn seen_by(sim: &Battle, actor: u32) -> Option<(u8, Vec<Seen>)> {
    let team = u8::try_from(actor).ok().filter(|&team| team < sim.teams())?;
    let mut units = Vec::new();
    sim.view(team).units(&mut units);
    Some((team, units))
}

impl Game for Session {
    fn frame(&self) -> u64 {
        self.sim.frame().into()
    }

    fn actors(&self) -> Vec<u32> {
        let has_units = |team: &u8| !self.is_over() && self.sim.active().any(|(_, unit)| unit.team() == Some(*team));
        (0..self.sim.teams()).filter(has_units).map(u32::from).collect()
    }

    fn legal_actions(&self, actor: u32) -> Vec<Action> {
        let Some((team, units)) = seen_by(&self.sim, actor).filter(|_| !self.is_over()) else { return Vec::new() };
        let mut sim = self.sim.clone();
        let mut actions = Vec::new();
        for unit in units.iter().filter(|unit| unit.owner == Owner::Own) {
            let mut others: Vec<&Seen> = units.iter().filter(|other| other.owner != Owner::Own).collect();
            others.sort_by_key(|other| unit.body.distance(other.body));
            let targets =
                others.iter().take(SAMPLE_TARGETS).flat_map(|other| [Order::Attack(other.id), Order::Gather(other.id)]);
            let places = (0..8).map(|direction| unit.at + along(2 * direction, SAMPLE_MOVE));
            let moves = places.flat_map(|to| [Order::Move(to), Order::AttackMove(to)]);
            let trained = self.sim.catalog().iter().map(|(kind, _)| Order::Train(kind));
            for order in [Order::Stop, Order::LayMine(unit.at)].into_iter().chain(moves).chain(targets).chain(trained) {
                let command = Command { unit: unit.id, order };
                if sim.would_take(team, command) {
                    actions.push(Action::new(actor, command.format(sim.catalog())));
                }
            }
        }
        actions
    }

    fn view(&self, actor: u32) -> Value {
        let sim = &self.sim;
        let Some((team, units)) = seen_by(sim, actor) else { return Value::Null };
        let describe = |seen: &Seen| {
            let mut unit = describe(sim, &sim.units()[seen.id.index()]);
            (unit["id"], unit["cooldown"]) = (seen.id.0.into(), seen.cooldown.into());
            unit
        };
        let stock = sim.view(team).stock();
        json!({
            "frame": sim.frame(),
            "minerals": stock.minerals,
            "gas": stock.gas,
            "supply": [stock.supply_used, stock.supply_provided],
            "units": Vec::from_iter(units.iter().map(describe)),
        })
    }

    fn bot_actions(&mut self) -> Option<Vec<Action>> {
        let commands = self.think().to_vec();
        let catalog = self.sim.catalog();
        Some(commands.into_iter().map(|(team, command)| Action::new(team.into(), command.format(catalog))).collect())
    }

    fn step(&mut self, actions: &[Action], events: &mut Events) -> Result<(), Diagnostic> {
        let sim = &mut self.sim;
        if sim.end().is_some() {
            return Err(Diagnostic::new("the game is over"));
        }
        let read = |action: &Action| match u8::try_from(action.actor).ok().filter(|&team| team < sim.teams()) {
            Some(team) => Ok((team, Command::parse(&action.order, sim.catalog())?)),
            None => Err(Diagnostic::new(format!("there is no team {}", action.actor))),
        };
        for (team, command) in actions.iter().map(read).collect::<Result<Vec<_>, _>>()? {
            if let Err(refusal) = sim.order(team, command) {
                sim.report_refusal(command, refusal, events);
            }
        }
        sim.step(events);
        Ok(())
    }

    fn is_over(&self) -> bool {
        self.sim.end().is_some()
    }

    fn outcome(&self, _until: Until) -> Value {
        let sim = &self.sim;
        let (end, winner, reason) = match sim.end() {
            Some(End::Win(team)) => ("win", Some(team), "last_side_standing"),
            Some(End::Draw) => ("draw", None, "no_side_standing"),
            Some(End::FrameLimit) => ("draw", None, "frame_limit"),
            None => ("limit", None, "stopped"),
        };
        let hp = Vec::from_iter(sim.units().iter().map(|unit| points(hp_of(unit))));
        json!({"end": end, "winner": winner, "frame": sim.frame(), "hp": hp, "reason": reason})
    }

    fn state(&self) -> Option<Value> {
        let sim = &self.sim;
        let mut state =
            json!({"frame": sim.frame(), "units": Vec::from_iter(sim.units().iter().map(|unit| describe(sim, unit)))});
        if sim.battlefield().has_buildings() {
            let stocks = (0..sim.teams()).map(|team| sim.view(team).stock());
            let sides = stocks.map(|stock| json!({"minerals": stock.minerals, "gas": stock.gas, "supply": [stock.supply_used, stock.supply_provided]}));
            state["teams"] = sides.collect();
        }
        Some(state)
    }

    fn text(&self) -> String {
        drawing::text(&self.sim)
    }

    fn state_hash(&self) -> u64 {
        self.sim.state_hash()
    }

    fn picture(&self) -> Picture {
        drawing::picture(self)
    }

    fn inspect(&self, piece: u32) -> Option<Inspection> {
        drawing::inspect(self, UnitId(piece))
    }

    fn boxed_clone(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }
}

fn hp_of(unit: &Unit) -> i32 {
    if unit.present { unit.health.hp } else { 0 }
}

fn describe(sim: &Battle, unit: &Unit) -> Value {
    let Point { x, y } = unit.at();
    let (hp, shields) = (points(hp_of(unit)), points(unit.health.shields));
    json!({"kind": sim.catalog()[unit.kind].name, "team": unit.team(), "at": [x, y], "hp": hp, "shields": shields})
}

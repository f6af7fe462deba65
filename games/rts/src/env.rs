//! The learning environment: the agent steers the first unit of team 0 in a skirmish.

use std::sync::Arc;

use sandtable_core::env::{Actions, EnvOptions, Episode, Features, Spaces};
use sandtable_core::{Diagnostic, Game};
use serde_json::{Value, json};

use crate::bots::World;
use crate::geometry::Point;
use crate::{Command, End, Order, Scenario, Session, Unit, UnitId};

const TEAM: u8 = 0;
/// A quarter of a second, and a fifth of a vulture's cooldown.
const FRAMES_PER_STEP: u32 = 6;
/// How many enemies the agent is shown, and can pick from.
const NEAREST: usize = 4;
const FOE_FEATURES: usize = 6;
/// The distance that an observation shows as 1.
const FAR_PX: i32 = 320;
const STRIDE_PX: i32 = 64;
const PROBE_PX: i32 = 16;
const WAYS: [(&str, Point); 8] = [
    ("north", Point::new(0, -1)),
    ("north-east", Point::new(1, -1)),
    ("east", Point::new(1, 0)),
    ("south-east", Point::new(1, 1)),
    ("south", Point::new(0, 1)),
    ("south-west", Point::new(-1, 1)),
    ("west", Point::new(-1, 0)),
    ("north-west", Point::new(-1, -1)),
];

#[derive(Clone)]
struct Environment {
    scenario: Arc<Scenario>,
    session: Session,
    agent: UnitId,
}

pub(crate) fn episode(body: &Value, _: &EnvOptions) -> Result<Box<dyn Episode>, Diagnostic> {
    let mut body = body.clone();
    if body.get("units").is_none() && body.get("map").is_none() {
        body["units"] = json!([
            {"kind": "vulture", "team": 0, "at": [824, 1024], "spread": 64},
            {"kind": "zealot", "team": 1, "at": [1224, 1024], "count": 4, "spread": 96},
        ]);
    }
    body["controllers"] = sandtable_core::Scenario::document(&Scenario::load(&body)?)["controllers"].take();
    if let Some(controller) = body["controllers"].get_mut(usize::from(TEAM)) {
        *controller = "idle".into();
    }
    let scenario = Arc::new(Scenario::load(&body)?);
    let session = scenario.session(0)?;
    let agent = session.battle.active().find(|(_, unit)| unit.team() == Some(TEAM)).map(|(id, _)| id);
    let agent = agent.ok_or_else(|| Diagnostic::new("team 0 has no unit to steer").advise("add one to `units`"))?;
    Ok(Box::new(Environment { scenario, session, agent }))
}

impl Environment {
    fn agent(&self) -> &Unit {
        &self.session.battle.units()[self.agent.0 as usize]
    }

    /// The enemies on tiles that its team sees, the nearest first.
    fn foes(&self) -> Vec<(UnitId, &Unit)> {
        let view = self.session.battle.view(TEAM);
        let shown = |unit: &Unit| is_foe(unit) && !unit.is_hidden() && view.is_visible(unit.at().tile());
        let mut foes: Vec<_> = self.session.battle.active().filter(|(_, unit)| shown(unit)).collect();
        foes.sort_by_key(|(_, foe)| self.agent().body.distance(foe.body));
        foes.truncate(NEAREST);
        foes
    }

    /// How far the ground is free of walls, up to `FAR_PX`.
    fn room(&self, way: Point) -> i32 {
        let view = self.session.battle.view(TEAM);
        let is_free = |tile: Point| {
            (0..view.size().x).contains(&tile.x) && (0..view.size().y).contains(&tile.y) && view.is_buildable(tile)
        };
        let probes = (1..=FAR_PX / PROBE_PX).map(|count| self.agent().at() + way.times(count * PROBE_PX));
        probes.take_while(|point| is_free(point.tile())).count() as i32 * PROBE_PX
    }

    fn order(&self, action: usize) -> Option<Order> {
        let action = action.checked_sub(1)?;
        match WAYS.get(action) {
            Some(&(_, way)) => Some(self.room(way).min(STRIDE_PX))
                .filter(|&stride| stride > 0)
                .map(|stride| Order::Move(self.agent().at() + way.times(stride))),
            None => self.foes().get(action - WAYS.len()).map(|&(id, _)| Order::Attack(id)),
        }
    }

    /// The share of its HP and shields that a unit has left.
    fn health_share(&self, unit: &Unit) -> f64 {
        let kind = &self.session.battle.catalog()[unit.kind];
        let left = if unit.present { unit.health.hp + unit.health.shields } else { 0 };
        f64::from(left) / f64::from(kind.hp + kind.shields)
    }

    /// How far ahead the agent is: what it has left, less the mean of what its enemies have.
    fn lead(&self) -> f64 {
        let foes = self.session.battle.units().iter().filter(|unit| is_foe(unit));
        self.health_share(self.agent())
            - foes.clone().map(|foe| self.health_share(foe)).sum::<f64>() / foes.count().max(1) as f64
    }

    fn observe_weapon(&self, unit: &Unit, features: &mut Features<'_>) {
        let weapons = &self.session.battle.catalog()[unit.kind].weapons;
        let longest = weapons.iter().flatten().map(|weapon| weapon.cooldown).max();
        features.ratio(self.session.battle.cooldown(unit), longest.unwrap_or(0));
    }
}

fn is_foe(unit: &Unit) -> bool {
    unit.team().is_some_and(|team| team != TEAM)
}

impl Episode for Environment {
    fn spaces(&self) -> Spaces {
        let moves = ["carry on"].into_iter().chain(WAYS.map(|(name, _)| name)).map(String::from);
        let attacks = (1..=NEAREST).map(|rank| format!("attack {rank}"));
        let features = 2 + WAYS.len() + NEAREST * FOE_FEATURES;
        Spaces { agents: 1, features, actions: Actions::Named(moves.chain(attacks).collect()) }
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.session = self.scenario.session(seed)?;
        Ok(())
    }

    fn step(&mut self, actions: &[f64], rewards: &mut [f64]) -> Result<(), Diagnostic> {
        let before = self.lead();
        if let Some(order) = self.order(actions[0] as usize) {
            // A refused order changes nothing, like a masked action.
            let _ = self.session.battle.order(TEAM, Command { unit: self.agent, order });
        }
        for _ in 0..FRAMES_PER_STEP {
            self.session.step();
        }
        rewards[0] = self.lead() - before + f64::from(self.session.battle.end() == Some(End::Win(TEAM)));
        Ok(())
    }

    fn observe(&self, features: &mut Features<'_>, masks: &mut [i8]) {
        let (agent, foes, catalog) = (self.agent(), self.foes(), self.session.battle.catalog());
        let (moves, attacks) = masks.split_at_mut(1 + WAYS.len());
        moves[0] = 1;
        features.ratio(self.health_share(agent), 1);
        self.observe_weapon(agent, features);
        for (mask, (_, way)) in moves[1..].iter_mut().zip(WAYS) {
            let room = self.room(way);
            features.ratio(room, FAR_PX);
            *mask = (room > 0).into();
        }
        let absent = NEAREST - foes.len();
        for (mask, (_, foe)) in attacks.iter_mut().zip(foes) {
            let offset = foe.at() - agent.at();
            features.flag(true);
            features.ratio(offset.x, FAR_PX);
            features.ratio(offset.y, FAR_PX);
            features.ratio(agent.body.distance(foe.body), FAR_PX);
            features.ratio(self.health_share(foe), 1);
            self.observe_weapon(foe, features);
            *mask = catalog[agent.kind].weapon_against(&catalog[foe.kind]).is_some().into();
        }
        features.block(absent * FOE_FEATURES);
    }

    fn is_terminated(&self, _: usize) -> bool {
        !self.agent().present || matches!(self.session.battle.end(), Some(End::Win(_) | End::Draw))
    }

    fn is_out_of_time(&self) -> bool {
        self.session.battle.end() == Some(End::FrameLimit)
    }

    fn as_game(&self) -> Box<dyn Game> {
        Box::new(self.session.clone())
    }

    fn boxed_clone(&self) -> Box<dyn Episode> {
        Box::new(self.clone())
    }
}

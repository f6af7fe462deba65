//! The learning environment: a step deploys one ant, or ends the turn.

use sandtable_core::env::{Actions, EnvOptions, Episode, Features, Spaces};
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Game};
use serde_json::Value;

use crate::{Battle, End, Order, Scenario, Side, Spot, Tool};

/// The amounts that an observation shows as 1.
const PLENTY_OF_FOOD: f64 = 50.0;
const LARGE_SWARM: f32 = 8.0;
const FULL_ANT_HEALTH: f64 = 4.0;

#[derive(Clone)]
struct Environment {
    battle: Battle,
    tools: Vec<Tool>,
    /// Each kind's index among the kinds of its own side, ants or bees.
    ranks: Vec<usize>,
    ant_kinds: usize,
    swarm_health: f64,
    toughest_bee: f64,
}

pub(crate) fn episode(body: &Value, _: &EnvOptions) -> Result<Box<dyn Episode>, Diagnostic> {
    let battle = Scenario::load(body)?.battle(0);
    let stage = battle.stage();
    let ranks = stage.kinds.iter().enumerate();
    let ranks = ranks.map(|(id, kind)| stage.kinds[..id].iter().filter(|other| other.side == kind.side).count());
    let healths = stage.arrivals.iter().map(|arrival| arrival.health);
    Ok(Box::new(Environment {
        tools: stage.tools().collect(),
        ranks: ranks.collect(),
        ant_kinds: stage.kinds_of(Side::Ant).count(),
        swarm_health: healths.clone().sum(),
        toughest_bee: healths.fold(0.0, f64::max),
        battle,
    }))
}

impl Environment {
    fn spots(&self) -> impl Iterator<Item = Spot> + Clone + use<> {
        let board = self.battle.stage().board;
        (0..board.tunnels).flat_map(move |tunnel| (0..board.length).map(move |step| Spot { tunnel, step }))
    }

    /// The orders that the actions from 1 on stand for, tool by tool. Action 0 ends the turn.
    fn orders(&self) -> impl Iterator<Item = Order> {
        self.tools.iter().flat_map(|&tool| self.spots().map(move |at| Order { tool, at }))
    }

    fn open_turn(&mut self) {
        let was_open = self.battle.is_open();
        self.battle.open_turn(&mut ());
        if !was_open {
            for order in self.battle.stage().scripted(self.battle.turn()).collect::<Vec<_>>() {
                // The rules let a scripted deployment be refused.
                let _ = self.battle.deploy(order, &mut ());
            }
        }
    }
}

impl Episode for Environment {
    fn spaces(&self) -> Spaces {
        let stage = self.battle.stage();
        let name = |Order { tool, at }| format!("{} {} {}", stage.tool_name(tool), at.tunnel, at.step);
        Spaces {
            agents: 1,
            features: 4 + stage.board.places() * (stage.kinds.len() + 3),
            actions: Actions::Named(std::iter::once("pass".into()).chain(self.orders().map(name)).collect()),
        }
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.battle.restart(seed);
        self.open_turn();
        Ok(())
    }

    fn step(&mut self, actions: &[f64], rewards: &mut [f64]) -> Result<(), Diagnostic> {
        let before = self.battle.damage_dealt();
        let order = (actions[0] as usize).checked_sub(1).and_then(|index| self.orders().nth(index));
        // A refused order passes too, so that no policy can stall the game.
        if order.is_none_or(|order| self.battle.deploy(order, &mut ()).is_err()) {
            self.battle.finish_turn(&mut ());
            self.open_turn();
        }
        rewards[0] = (self.battle.damage_dealt() - before) / self.swarm_health.max(f64::MIN_POSITIVE);
        rewards[0] += match self.battle.end() {
            Some(End::Won) => 1.0,
            Some(End::Lost) => -1.0,
            _ => 0.0,
        };
        Ok(())
    }

    fn observe(&self, features: &mut Features<'_>, masks: &mut [i8]) {
        let (battle, stage) = (&self.battle, self.battle.stage());
        features.ratio(battle.food() as f64, PLENTY_OF_FOOD);
        features.ratio(battle.turn(), stage.arrivals.last().map_or(0, |arrival| arrival.turn));
        features.ratio(battle.hive().len() as f64, stage.arrivals.len() as f64);
        features.flag(battle.had_royal());
        for at in self.spots() {
            let place = battle.place(at);
            features.flag(stage.board.is_water(at.step));
            features.ratio(place.outer().map_or(0.0, |ant| ant.health), FULL_ANT_HEALTH);
            features.ratio(battle.queue(at).map(|bee| bee.health).sum::<f64>(), self.toughest_bee);
            let (ants, bees) = features.block(stage.kinds.len()).split_at_mut(self.ant_kinds);
            place.ants().for_each(|ant| ants[self.ranks[usize::from(ant.kind)]] = 1.0);
            for bee in battle.queue(at) {
                let count = &mut bees[self.ranks[usize::from(bee.kind)]];
                *count = (*count + 1.0 / LARGE_SWARM).min(1.0);
            }
        }
        masks[0] = 1;
        masks[1..].iter_mut().zip(self.orders()).for_each(|(mask, order)| *mask = battle.check(order).is_ok().into());
    }

    fn is_terminated(&self, _: usize) -> bool {
        matches!(self.battle.end(), Some(End::Won | End::Lost))
    }

    fn is_out_of_time(&self) -> bool {
        self.battle.end() == Some(End::Unfinished)
    }

    fn as_game(&self) -> Box<dyn Game> {
        self.battle.clone().into_game(Controller::Bots)
    }

    fn boxed_clone(&self) -> Box<dyn Episode> {
        Box::new(self.clone())
    }
}

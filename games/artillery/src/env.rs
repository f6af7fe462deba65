//! The learning environment: a step is one turn of tank 0, and the computer gunners' turns after it.

use std::sync::Arc;

use sandtable_core::env::{Actions, EnvOptions, Episode, Features, Spaces};
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Events, Game};
use serde_json::Value;

use crate::{Aim, Battle, Order, Scenario, Tank};

const AGENT: usize = 0;
const TANK_FEATURES: usize = 3;
/// The ground is shown as this many heights.
const COLUMNS: usize = 32;

#[derive(Clone)]
struct Environment {
    scenario: Arc<Scenario>,
    battle: Battle,
}

pub(crate) fn episode(body: &Value, _: &EnvOptions) -> Result<Box<dyn Episode>, Diagnostic> {
    let scenario = Arc::new(Scenario::load(body)?);
    Ok(Box::new(Environment { battle: Battle::new(scenario.clone(), 0), scenario }))
}

impl Environment {
    fn play_the_others(&mut self) {
        while !self.battle.is_over() && self.battle.active() != AGENT && self.battle.tanks()[AGENT].hp > 0 {
            self.battle.step(self.battle.gunner_order(), &mut Events::default());
        }
    }

    fn health_share(&self, tank: &Tank) -> f64 {
        f64::from(tank.hp) / f64::from(self.scenario.kinds[tank.kind].1.hp)
    }

    /// How far ahead the agent is: its share of HP, less the mean of the others'.
    fn lead(&self) -> f64 {
        let others = &self.battle.tanks()[AGENT + 1..];
        self.health_share(&self.battle.tanks()[AGENT])
            - others.iter().map(|tank| self.health_share(tank)).sum::<f64>() / others.len() as f64
    }
}

impl Episode for Environment {
    fn spaces(&self) -> Spaces {
        let features = 1 + TANK_FEATURES * self.battle.tanks().len() + COLUMNS;
        Spaces { agents: 1, features, actions: Actions::Continuous(3) }
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.battle = Battle::new(self.scenario.clone(), seed);
        self.play_the_others();
        Ok(())
    }

    fn step(&mut self, actions: &[f64], rewards: &mut [f64]) -> Result<(), Diagnostic> {
        let [drive, lean, power] = [0, 1, 2].map(|index| actions[index].clamp(-1.0, 1.0));
        let (before, rules) = (self.lead(), &self.scenario.rules);
        let pixels = (drive * f64::from(rules.drive)).round() as i32;
        let aim = Aim::new(90.0 - 90.0 * lean, (power + 1.0) / 2.0 * rules.max_speed);
        if self.battle.active() == AGENT {
            self.battle.step(Order::Drive(pixels), &mut Events::default());
            self.battle.step(Order::Fire(aim), &mut Events::default());
            self.play_the_others();
        }
        rewards[0] = self.lead() - before + f64::from(self.battle.winner() == Some(AGENT));
        Ok(())
    }

    fn observe(&self, features: &mut Features<'_>, _: &mut [i8]) {
        let (rules, heights) = (&self.scenario.rules, self.battle.terrain().heights());
        features.ratio(self.battle.wind().to_f64(), rules.max_wind.max(rules.wind.unwrap_or(0.0).abs()));
        for tank in self.battle.tanks() {
            features.ratio(tank.x as f64, heights.len() as f64);
            features.ratio(heights[tank.x], rules.height);
            features.ratio(self.health_share(tank), 1);
        }
        for column in 0..COLUMNS {
            features.ratio(heights[(2 * column + 1) * heights.len() / (2 * COLUMNS)], rules.height);
        }
    }

    fn is_terminated(&self, _: usize) -> bool {
        self.battle.tanks()[AGENT].hp == 0 || self.battle.winner().is_some()
    }

    fn is_out_of_time(&self) -> bool {
        self.battle.is_over()
    }

    fn as_game(&self) -> Box<dyn Game> {
        self.battle.clone().into_game(Controller::Bots)
    }

    fn boxed_clone(&self) -> Box<dyn Episode> {
        Box::new(self.clone())
    }
}

//! The learning environment: a step is a key, and an episode is one life.

use std::sync::Arc;

use sandtable_core::env::{Actions, EnvOptions, Episode, Features, Spaces};
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Events, Game};
use serde_json::Value;

use crate::{Battle, Item, Key, Scenario, Tile};

const PLAYER_FEATURES: usize = 7;
const TILE_FEATURES: usize = 7;
/// The number of items, shields or boosts that an observation shows as 1.
const PLENTY: u32 = 5;

#[derive(Clone)]
struct Environment {
    scenario: Arc<Scenario>,
    battle: Battle,
}

pub(crate) fn episode(body: &Value, _: &EnvOptions) -> Result<Box<dyn Episode>, Diagnostic> {
    let scenario = Arc::new(Scenario::load(body)?);
    Ok(Box::new(Environment { battle: Battle::new(scenario.clone(), 0), scenario }))
}

impl Episode for Environment {
    fn spaces(&self) -> Spaces {
        let tiles = self.battle.maze().width() * self.battle.maze().height();
        let actions = Actions::Named(Key::ALL.map(|key| key.order().to_owned()).into());
        Spaces { agents: 1, features: PLAYER_FEATURES + tiles * TILE_FEATURES, actions }
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.battle = Battle::new(self.scenario.clone(), seed);
        Ok(())
    }

    fn step(&mut self, actions: &[f64], rewards: &mut [f64]) -> Result<(), Diagnostic> {
        let stage = self.battle.stage();
        self.battle.press(Key::ALL[actions[0] as usize], &mut Events::default());
        let cleared = self.battle.is_won() || self.battle.stage() > stage;
        rewards[0] = f64::from(cleared) - f64::from(self.battle.deaths() > 0);
        Ok(())
    }

    fn observe(&self, features: &mut Features<'_>, masks: &mut [i8]) {
        let (maze, now, rules) = (self.battle.maze(), self.battle.position(), self.battle.rules());
        let last_stage = *self.scenario.stages().end();
        features.ratio(now.player.hp, rules.max_hp);
        features.ratio(self.battle.stage(), last_stage);
        for count in
            [now.player.shield, now.player.boost].into_iter().chain(Item::ALL.map(|item| now.player.items[item]))
        {
            features.ratio(count, PLENTY);
        }
        for spot in (0..maze.height()).flat_map(|y| (0..maze.width()).map(move |x| maze.spot(x, y))) {
            features.flag(spot == now.at);
            features.flag(maze.tile(spot) == Tile::Wall);
            features.flag(spot == maze.exit);
            features.ratio(
                maze.monster_at(spot).map_or(0, |monster| now.monster_hp[monster]),
                rules.monster_hp_on(last_stage),
            );
            let lying = now.lying_item_at(maze, spot);
            Item::ALL.into_iter().for_each(|item| features.flag(lying == Some(item)));
        }
        masks.iter_mut().zip(Key::ALL).for_each(|(mask, key)| *mask = self.battle.refusal(key).is_none().into());
    }

    fn is_terminated(&self, _: usize) -> bool {
        self.battle.is_won() || self.battle.deaths() > 0
    }

    fn as_game(&self) -> Box<dyn Game> {
        self.battle.clone().into_game(Controller::Bots)
    }

    fn boxed_clone(&self) -> Box<dyn Episode> {
        Box::new(self.clone())
    }
}

//! The dungeon: a step is a key, and an episode is one life.

use std::sync::Arc;

use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Events, Game};
use sandtable_dungeon::{Battle, Item, Key, Scenario, Tile};
use serde_json::Value;

use super::episode::{Actions, Episode, Features, Spaces};

const PLAYER_FEATURES: usize = 7;
const TILE_FEATURES: usize = 7;
/// What counts as 1 in an observation, of items, shields or boosts.
const PLENTY: u32 = 5;

#[derive(Clone)]
struct Delve {
    scenario: Arc<Scenario>,
    dungeon: Battle,
}

pub(super) fn episode(body: &Value) -> Result<Box<dyn Episode>, Diagnostic> {
    let scenario = Arc::new(Scenario::load(body)?);
    Ok(Box::new(Delve { dungeon: Battle::new(scenario.clone(), 0), scenario }))
}

impl Episode for Delve {
    fn spaces(&self) -> Spaces {
        let tiles = self.dungeon.maze().width() * self.dungeon.maze().height();
        let actions = Actions::Named(Key::ALL.map(|key| key.order().to_owned()).into());
        Spaces { agents: 1, features: PLAYER_FEATURES + tiles * TILE_FEATURES, actions }
    }

    fn reset(&mut self, seed: u64) -> Result<(), Diagnostic> {
        self.dungeon = Battle::new(self.scenario.clone(), seed);
        Ok(())
    }

    fn step(&mut self, actions: &[f64], rewards: &mut [f64]) -> Result<(), Diagnostic> {
        let stage = self.dungeon.stage();
        self.dungeon.press(Key::ALL[actions[0] as usize], &mut Events::default());
        let cleared = self.dungeon.is_won() || self.dungeon.stage() > stage;
        rewards[0] = f64::from(cleared) - f64::from(self.dungeon.deaths() > 0);
        Ok(())
    }

    fn observe(&self, features: &mut Features<'_>, masks: &mut [i8]) {
        let (maze, now, rules) = (self.dungeon.maze(), self.dungeon.position(), self.dungeon.rules());
        let last_stage = *self.scenario.stages().end();
        features.ratio(now.player.hp, rules.max_hp);
        features.ratio(self.dungeon.stage(), last_stage);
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
        masks.iter_mut().zip(Key::ALL).for_each(|(mask, key)| *mask = self.dungeon.refusal(key).is_none().into());
    }

    fn is_terminated(&self, _: usize) -> bool {
        self.dungeon.is_won() || self.dungeon.deaths() > 0
    }

    fn as_game(&self) -> Box<dyn Game> {
        self.dungeon.clone().into_game(Controller::Bots)
    }

    fn boxed_clone(&self) -> Box<dyn Episode> {
        Box::new(self.clone())
    }
}

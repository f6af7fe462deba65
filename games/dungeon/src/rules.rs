//! The numbers of the game.

use std::ops::{Index, IndexMut};

use sandtable_core::limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Item;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Rules {
    /// The player's HP at the start of each stage, up to `max_hp`.
    #[schemars(range(min = 1, max = 65535))]
    pub start_hp: u32,
    /// The most HP that the player can have.
    #[schemars(range(min = 1, max = 65535))]
    pub max_hp: u32,
    /// The HP that the player's attack takes from each monster around.
    #[schemars(range(min = 1, max = 65535))]
    pub player_damage: u32,
    /// The chance that a monster next to the player attacks after a turn.
    #[schemars(range(min = 0, max = 1))]
    pub attack_chance: f64,
    /// The HP that a monster's attack takes.
    #[schemars(range(min = 0, max = 65535))]
    pub monster_damage: u32,
    /// A monster's HP on stage 1.
    #[schemars(range(min = 1, max = 65535))]
    pub monster_hp: u32,
    /// The HP that monsters gain with each later stage.
    #[schemars(range(min = 0, max = 65535))]
    pub monster_growth: u32,
    /// The HP that an H restores.
    #[schemars(range(min = 0, max = 65535))]
    pub heal: u32,
    /// The hits that a B absorbs.
    #[schemars(range(min = 0, max = 1000))]
    pub shield_hits: u32,
    /// The damage that an A adds to the next attack.
    #[schemars(range(min = 0, max = 65535))]
    pub boost_damage: u32,
    /// The stages of a generated game.
    #[schemars(range(min = 1, max = 100))]
    pub stages: u32,
    /// The number of the stage that the game starts on, which sets the monsters' HP.
    #[schemars(range(min = 1, max = 1000))]
    pub first_stage: u32,
    /// The width of a generated stage, with its outer wall.
    #[schemars(range(min = 5, max = 1024))]
    pub width: u32,
    /// The height of a generated stage, with its outer wall.
    #[schemars(range(min = 5, max = 1024))]
    pub height: u32,
    /// The monsters on the way to a generated stage's exit.
    #[schemars(range(min = 0, max = 10000))]
    pub guards: u32,
    /// The monsters off the way, each in front of an item while there are items.
    #[schemars(range(min = 0, max = 10000))]
    pub keepers: u32,
    /// The H items on a generated stage.
    #[schemars(range(min = 0, max = 10000))]
    pub potions: u32,
    /// The B items on a generated stage.
    #[schemars(range(min = 0, max = 10000))]
    pub shields: u32,
    /// The A items on a generated stage.
    #[schemars(range(min = 0, max = 10000))]
    pub boosts: u32,
    /// The states that the solver may hold for one stage before it settles for an estimate.
    #[schemars(range(min = 0, max = 20_000_000))]
    pub solver_states: u32,
    /// The tries that the bot gives one stage before it stops.
    #[schemars(range(min = 1, max = 100_000))]
    pub bot_tries: u32,
    /// The turns that the bot gives a whole game before it stops.
    #[schemars(range(min = 1, max = 100_000_000))]
    pub bot_turns: u32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            start_hp: 3,
            max_hp: 3,
            player_damage: 1,
            attack_chance: 0.3,
            monster_damage: 1,
            monster_hp: 1,
            monster_growth: 1,
            heal: 1,
            shield_hits: 1,
            boost_damage: 1,
            stages: 5,
            first_stage: 1,
            width: 20,
            height: 20,
            guards: 3,
            keepers: 1,
            potions: 1,
            shields: 1,
            boosts: 1,
            solver_states: 1_000_000,
            bot_tries: 200,
            bot_turns: 1_000_000,
        }
    }
}

impl Rules {
    pub fn monster_hp_on(&self, stage: u32) -> u32 {
        self.monster_hp.saturating_add(self.monster_growth.saturating_mul(stage - 1)).min(limits::HP)
    }

    pub(crate) fn monsters_can_hurt(&self) -> bool {
        self.attack_chance > 0.0 && self.monster_damage > 0
    }
}

/// The items that the player holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Inventory {
    /// Potions, which heal.
    #[serde(rename = "H")]
    #[schemars(range(min = 0, max = 1000))]
    pub potions: u32,
    /// Shields, which absorb a hit.
    #[serde(rename = "B")]
    #[schemars(range(min = 0, max = 1000))]
    pub shields: u32,
    /// Boosts, which add to an attack.
    #[serde(rename = "A")]
    #[schemars(range(min = 0, max = 1000))]
    pub boosts: u32,
}

impl Index<Item> for Inventory {
    type Output = u32;

    fn index(&self, item: Item) -> &u32 {
        [&self.potions, &self.shields, &self.boosts][item as usize]
    }
}

impl IndexMut<Item> for Inventory {
    fn index_mut(&mut self, item: Item) -> &mut u32 {
        [&mut self.potions, &mut self.shields, &mut self.boosts][item as usize]
    }
}

//! The numbers of the whole game, and the kinds and the map that a battle is played with.

pub(crate) mod battlefield;
pub(crate) mod catalog;
pub(crate) mod doubts;
pub(crate) mod map;
pub mod spec;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Numbers of the whole game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Rules {
    /// Frames from an order to its effect.
    #[schemars(range(max = 240))]
    pub(crate) latency: u32,
    /// Whether a side sees only what its units see. Off in a skirmish and on in a full game, if absent.
    pub(crate) fog: Option<bool>,
    /// The frame at which the game is a draw. 10,000 in a skirmish and 60,000 in a full game, if absent.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub(crate) frame_limit: Option<u32>,
    /// Whether mines are researched from the start.
    pub(crate) mines: bool,
    /// Whether the bots attack from the first frame. On in a skirmish and off in a full game, if absent.
    pub(crate) fight_at_once: Option<bool>,
    /// A side loses when it has none of these left. If absent, it is units in a skirmish and buildings in a full game.
    pub(crate) defeat: Option<Defeat>,
    /// Frames between the decisions of the `classic` bot.
    #[schemars(range(min = 1, max = 1000))]
    pub(crate) classic_think_frames: u32,
    /// What each army of the equal-cost table costs, on average.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub(crate) duel_budget: u32,
    /// Whether units choose targets by rank, threats first. If not, they choose the nearest.
    pub(crate) target_priority: bool,
    /// Shields regained each frame, in 256ths.
    #[schemars(range(min = 0, max = 65_535))]
    pub(crate) shield_regeneration: i32,
    /// Hit points that a kind which regenerates regains each frame, in 256ths.
    #[schemars(range(min = 0, max = 65_535))]
    pub(crate) hp_regeneration: i32,
    /// Energy regained each frame, in 256ths.
    #[schemars(range(min = 0, max = 65_535))]
    pub(crate) energy_regeneration: i32,
    /// The energy that a unit starts with.
    #[schemars(range(min = 0, max = 65_535))]
    pub(crate) start_energy: i32,
    /// Hit points that a healer gives each frame, in 256ths, for half as much energy.
    #[schemars(range(min = 0, max = 65_535))]
    pub(crate) heal_rate: i32,
    /// How far a healer reaches, in pixels.
    #[schemars(range(min = 0, max = 2048))]
    pub(crate) heal_range: i32,
    /// How far a healer walks to a wounded ally by itself, in pixels.
    #[schemars(range(min = 0, max = 2048))]
    pub(crate) heal_seek_range: i32,
    /// Whether any number of healers may treat one patient at once, and flyers too.
    pub(crate) unrestricted_healing: bool,
    /// The mines that research gives each unit that lays them.
    #[schemars(range(max = 255))]
    pub(crate) mines_carried: u32,
    /// Frames from the laying of a mine until it hides.
    #[schemars(range(max = 65_535))]
    pub(crate) mine_hide_frames: u32,
    /// A mine wakes for an enemy within this many pixels on both axes.
    #[schemars(range(min = 0, max = 2048))]
    pub(crate) mine_wake_range: i32,
    /// A mine explodes within this many pixels of its target.
    #[schemars(range(min = 0, max = 2048))]
    pub(crate) mine_blast_range: i32,
    /// A mine hides again when its target is more than this many pixels away.
    #[schemars(range(min = 0, max = 32_767))]
    pub(crate) mine_chase_range: i32,
    /// The price of researching mines, in minerals.
    #[schemars(range(max = 65_535))]
    pub(crate) research_minerals: u32,
    /// The price of researching mines, in gas.
    #[schemars(range(max = 65_535))]
    pub(crate) research_gas: u32,
    /// Frames to research mines.
    #[schemars(range(min = 1, max = 65_535))]
    pub(crate) research_frames: u32,
    /// The minerals that each side starts with.
    #[schemars(range(max = 1_000_000))]
    pub(crate) start_minerals: u32,
    /// The gas that each side starts with.
    #[schemars(range(max = 1_000_000))]
    pub(crate) start_gas: u32,
    /// What a worker carries.
    #[schemars(range(min = 1, max = 1000))]
    pub(crate) load: u32,
    /// What a worker carries from a geyser that has run out.
    #[schemars(range(max = 1000))]
    pub(crate) depleted_load: u32,
    /// The minerals in a patch.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub(crate) patch_minerals: u32,
    /// The gas in a geyser.
    #[schemars(range(max = 1_000_000))]
    pub(crate) geyser_gas: u32,
    /// Frames for which a patch serves one worker.
    #[schemars(range(min = 1, max = 65_535))]
    pub(crate) mining_frames: u32,
    /// Frames for which a refinery serves one worker.
    #[schemars(range(min = 1, max = 65_535))]
    pub(crate) refining_frames: u32,
    /// The fewest frames that a round trip for minerals takes.
    #[schemars(range(max = 65_535))]
    pub(crate) mineral_trip_frames: u32,
    /// The frames that are added to that for a worker that shares its patch.
    #[schemars(range(max = 65_535))]
    pub(crate) crowding_frames: u32,
    /// The fewest frames that a round trip for gas takes.
    #[schemars(range(max = 65_535))]
    pub(crate) gas_trip_frames: u32,
    /// Whether the worker that finishes a refinery starts to gather there.
    pub(crate) builder_takes_gas: bool,
    /// The most supply that a side can have, in halves.
    #[schemars(range(max = 2000))]
    pub(crate) supply_cap: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Defeat {
    Buildings,
    Units,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            latency: 2,
            fog: None,
            frame_limit: None,
            mines: false,
            fight_at_once: None,
            defeat: None,
            classic_think_frames: 24,
            duel_budget: 1200,
            target_priority: true,
            shield_regeneration: 7,
            hp_regeneration: 4,
            energy_regeneration: 8,
            start_energy: 50,
            heal_rate: 200,
            heal_range: 30,
            heal_seek_range: 160,
            unrestricted_healing: false,
            mines_carried: 3,
            mine_hide_frames: 60,
            mine_wake_range: 96,
            mine_blast_range: 30,
            mine_chase_range: 576,
            research_minerals: 100,
            research_gas: 100,
            research_frames: 1200,
            start_minerals: 50,
            start_gas: 0,
            load: 8,
            depleted_load: 2,
            patch_minerals: 1500,
            geyser_gas: 5000,
            mining_frames: 80,
            refining_frames: 37,
            mineral_trip_frames: 176,
            crowding_frames: 44,
            gas_trip_frames: 111,
            builder_takes_gas: true,
            supply_cap: 400,
        }
    }
}

/// The rules whose defaults differ between a skirmish and a full game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Mode {
    pub(crate) fog: bool,
    pub(crate) frame_limit: u32,
    pub(crate) fight_at_once: bool,
    pub(crate) defeat: Defeat,
}

impl Rules {
    /// Fills in the rules that the file left to depend on whether it is a skirmish.
    pub(crate) fn settle(&mut self, skirmish: bool) -> Mode {
        Mode {
            fog: *self.fog.get_or_insert(!skirmish),
            frame_limit: *self.frame_limit.get_or_insert(if skirmish { 10_000 } else { 60_000 }),
            fight_at_once: *self.fight_at_once.get_or_insert(skirmish),
            defeat: *self.defeat.get_or_insert(if skirmish { Defeat::Units } else { Defeat::Buildings }),
        }
    }
}

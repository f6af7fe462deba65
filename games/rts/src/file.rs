//! A scenario file.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::Rules;
use crate::rules::spec::KindSpec;

/// Teams are numbered below this.
pub(crate) const TEAMS: u8 = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct File {
    pub(crate) rules: Rules,
    /// Changes to the built-in kinds, and new kinds.
    #[serde(deserialize_with = "read_elsewhere")]
    pub(crate) kinds: BTreeMap<String, KindSpec>,
    /// A character for each 32 px tile: . open, # wall, and blocks of m (minerals, 2 x 1), g (geyser, 4 x 2) and
    /// s (start location, 4 x 3). Or a Moving AI map. Open ground of 64 x 64 tiles if absent.
    pub(crate) map: Option<String>,
    /// What is on the map at the start.
    #[schemars(length(max = 100_000))]
    pub(crate) units: Vec<Placement>,
    /// A depot and workers for a team, on one of the map's start locations.
    #[schemars(length(max = 64))]
    pub(crate) bases: Vec<Base>,
    /// Who plays each team, from team 0. If absent, `attack` in a skirmish and `improved` in a full game.
    pub(crate) controllers: Vec<Controller>,
}

/// Skips `kinds`. The catalog reads those itself, since each kind starts as a copy of another.
fn read_elsewhere<'de, D: serde::Deserializer<'de>>(kinds: D) -> Result<BTreeMap<String, KindSpec>, D::Error> {
    serde::de::IgnoredAny::deserialize(kinds).map(|_| BTreeMap::new())
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Placement {
    /// Such as `vulture`, or BWAPI's `Terran_Vulture`.
    pub(crate) kind: String,
    /// Its team, counted from 0. Minerals and geysers need none.
    #[schemars(range(max = 7))]
    pub(crate) team: Option<u8>,
    /// Its position in pixels, right and down from the top left.
    #[schemars(inner(range(min = 0, max = 32_767)))]
    pub(crate) at: [i32; 2],
    /// The hit points that each starts with, if fewer than its kind's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = 65_535))]
    pub(crate) hp: Option<u32>,
    /// How many stand around that position.
    #[serde(default = "one")]
    #[schemars(range(min = 1, max = 100_000))]
    pub(crate) count: u32,
    /// The seed moves each by up to this many pixels on both axes.
    #[serde(default)]
    #[schemars(range(min = 0, max = 32_767))]
    pub(crate) spread: i32,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Base {
    /// Its team, counted from 0.
    #[schemars(range(max = 7))]
    pub(crate) team: u8,
    /// Which start location, counted from 0 row by row. The seed draws a free one if absent.
    pub(crate) start: Option<u32>,
    /// The building.
    #[serde(default = "command_center")]
    pub(crate) kind: String,
    /// How many workers it starts with.
    #[serde(default = "four")]
    #[schemars(range(max = 100))]
    pub(crate) workers: u32,
}

fn one() -> u32 {
    1
}

fn four() -> u32 {
    4
}

fn command_center() -> String {
    "command_center".into()
}

/// Who gives a team's orders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Controller {
    /// Gives no orders. Its units still fight what they see.
    Idle,
    /// Attack-moves each unit toward the nearest enemy that it can hit. Healers follow the army.
    Attack,
    /// The original Terran bot, flaws included.
    Classic,
    /// The same bot with its flaws mended.
    Improved,
}

impl Controller {
    pub(crate) const ALL: [Self; 4] = [Self::Idle, Self::Attack, Self::Classic, Self::Improved];

    pub(crate) fn name(self) -> &'static str {
        ["idle", "attack", "classic", "improved"][self as usize]
    }
}

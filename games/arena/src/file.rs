//! The fields of a scenario file. Their comments and ranges are also the schema and the text of `rules scenario`.

use std::collections::BTreeMap;
use std::fmt;

use sandtable_core::limits;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Far beyond any board, and small enough that sums of distances cannot overflow.
const DISTANCE_MAX: u32 = 1_000_000;

/// A battle royale that plays itself.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct File {
    /// The numbers of the whole game.
    rules: GlobalRules,
    /// Changes to the built-in kinds, and kinds of your own.
    kinds: BTreeMap<String, Stats>,
    /// The units, numbered from 0 in this order.
    #[schemars(length(max = limits::UNITS))]
    units: Vec<UnitEntry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GlobalRules {
    /// Columns of the board.
    #[schemars(range(min = 1, max = limits::BOARD_SIDE))]
    pub width: u32,
    /// Rows of the board.
    #[schemars(range(min = 1, max = limits::BOARD_SIDE))]
    pub height: u32,
    /// Units of one team hurt each other.
    pub friendly_fire: bool,
    /// The board closes in by one ring of tiles every so many frames, and hurts those outside. Unset or 0, it never does.
    #[schemars(range(min = 0, max = 1000))]
    pub ring_every: Option<u32>,
    /// The HP that a unit loses in each frame that it ends on a closed ring.
    #[schemars(range(min = 1, max = limits::HP))]
    pub ring_damage: u16,
}

impl GlobalRules {
    /// The frames between the closing of one ring and the next, or 0 if none closes.
    pub(crate) fn ring_frames(&self) -> u32 {
        self.ring_every.unwrap_or(0)
    }

    pub(crate) fn has_ring(&self) -> bool {
        self.ring_frames() > 0
    }
}

impl Default for GlobalRules {
    fn default() -> Self {
        Self { width: 16, height: 8, friendly_fire: false, ring_every: None, ring_damage: 1 }
    }
}

/// The numbers and traits of a kind.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Stats {
    /// The character that stands for it.
    pub symbol: String,
    /// Hit points.
    #[schemars(range(min = 1, max = limits::HP))]
    pub hp: u16,
    /// Attack points: the damage of a hit on the aimed tile.
    #[schemars(range(min = 0, max = limits::HP))]
    pub ap: u16,
    /// Area of effect: how many tiles from the aimed one an attack still hits, ever more weakly.
    #[schemars(range(min = 0, max = DISTANCE_MAX))]
    pub aoe: u32,
    /// How many tiles away it sees, diagonals too. It aims only at units that it sees.
    #[schemars(range(min = 0, max = DISTANCE_MAX))]
    pub vision: u32,
    /// A drawing of the tiles that it can aim at: o can be attacked, . cannot, * is the unit (@ if its own tile can be).
    pub zone: String,
    /// In place of the drawn zone, it aims at tiles up to this Manhattan distance.
    #[schemars(range(min = 0, max = DISTANCE_MAX))]
    pub range: Option<u32>,
    /// With `range`, the least Manhattan distance that it aims at.
    #[schemars(range(min = 0, max = DISTANCE_MAX))]
    pub min_range: u32,
    /// Taken off each hit on it, before any doubling. A hit still does at least 1.
    #[schemars(range(min = 0, max = limits::HP))]
    pub armor: u16,
    /// Frames that it waits after an attack before the next.
    #[schemars(range(min = 0, max = u16::MAX))]
    pub cooldown: u16,
    /// It moves at most once in this many frames.
    #[serde(default = "one::<u16>")]
    #[schemars(range(min = 1, max = u16::MAX))]
    pub move_every: u16,
    /// Its price, for armies on a budget.
    #[serde(default = "one::<u32>")]
    #[schemars(range(min = 0, max = 1_000_000))]
    pub cost: u32,
    /// It is in the air, not on the ground.
    pub flies: bool,
    /// It sees and hits ground units.
    #[serde(default = "yes")]
    pub hits_ground: bool,
    /// It sees and hits air units.
    pub hits_air: bool,
    /// It picks air units before ground units, to aim at and to chase.
    pub prefers_air: bool,
    /// It steps toward a unit that it sees and cannot aim at.
    pub chases: bool,
    /// With nothing else to do, it moves east and west between the edges.
    pub patrols: bool,
    /// With nothing else to do, it steps toward its starting tile.
    pub returns_home: bool,
    /// It attacks only in siege mode, which it enters when it sees a unit. There it cannot move, and takes double damage.
    pub sieges: bool,
    /// It takes no damage in the first frame in which it is hit.
    pub shield: bool,
    /// Nobody sees it, though it can be hit.
    pub hidden: bool,
    /// It explodes once it has been stepped on `steps` times.
    pub triggered: bool,
    /// It explodes when it sees `detect` units.
    pub detects: bool,
    /// Its attack hits the whole board, for more than any HP.
    pub annihilates: bool,
    /// Any hit on it does exactly 1.
    pub impervious: bool,
    /// Whom it picks: the unit with the least HP, the most HP, the most power to hurt it, or the least.
    pub targeting: Targeting,
    /// It aims at and chases the tile that a unit will reach if it repeats its last move.
    pub leads: bool,
    /// With less than this share of its HP, it runs from the nearest unit in sight that can hurt it.
    #[schemars(range(min = 0.0, max = 1.0))]
    pub flees_below: f64,
    /// It waits for a chaser that has seen it, and fires first, at the tile that the chaser is about to step to.
    pub ambushes: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Targeting {
    #[default]
    Weakest,
    Strongest,
    Threat,
    Harmless,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub(crate) struct UnitEntry {
    /// The name of its kind.
    pub(crate) kind: String,
    /// Its tile, as [x, y]. [0, 0] is the top left.
    pub(crate) at: [i32; 2],
    /// The hit points that it starts with, if fewer than its kind's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = limits::HP))]
    pub(crate) hp: Option<u16>,
    /// How often a triggered unit must be stepped on to explode.
    #[serde(default = "one::<u32>")]
    #[schemars(range(min = 1))]
    pub(crate) steps: u32,
    /// How many units a detecting unit must see to explode.
    #[serde(default = "one::<u32>")]
    #[schemars(range(min = 1))]
    pub(crate) detect: u32,
    /// A number or a name. A unit with no team is a side of its own.
    #[serde(default)]
    pub(crate) team: Option<Team>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Team {
    Number(i64),
    Name(String),
}

impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Name(name) => name.fmt(f),
        }
    }
}

fn one<T: From<u8>>() -> T {
    1.into()
}

fn yes() -> bool {
    true
}

//! The shape of a roster's files.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Number;

/// Stats by kind and name.
pub(crate) type Kinds = BTreeMap<String, BTreeMap<String, Option<Cell>>>;

/// Two armies of your own units, under your own formulas.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct File {
    /// The spreadsheet that holds the kinds, relative to this file. `units.xlsx#Land` names a tab.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sheet: Option<String>,
    /// The field, and what holds for every battle.
    pub rules: GlobalRules,
    /// The two armies that `run` and `play` show, each such as "20 pikeman, 5 archer".
    #[schemars(length(max = 2))]
    pub armies: Vec<String>,
    /// What a unit is, from its stats.
    pub unit: Unit,
    /// Every kind has every weapon, unless `when` or a damage of 0 says otherwise.
    pub weapons: BTreeMap<String, Weapon>,
    /// What a hit can leave on its target.
    pub effects: BTreeMap<String, Effect>,
    /// Factors by two words, such as pierce = { light = 2 }. A formula calls a table by its name.
    pub tables: BTreeMap<String, BTreeMap<String, BTreeMap<String, f64>>>,
    /// Named formulas that others may read.
    #[serde(rename = "let")]
    pub named: BTreeMap<String, Formula>,
    /// A stat: a number, dice such as 2d6+4, or words. `like` names a kind to start as a copy of.
    pub kinds: Kinds,
    /// The spelling that each kind is shown in. It is filled in from the names as they are written.
    #[schemars(extend("readOnly" = true))]
    pub labels: BTreeMap<String, String>,
    /// Present if the model was guessed: the doubts about that guess. It is filled in by the guess.
    #[schemars(extend("readOnly" = true))]
    pub guessed: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct GlobalRules {
    /// Where the armies meet. With `none` there is no space: everyone is in range, and nobody moves.
    pub field: Field,
    /// In place of open ground: . open, # wall, 1 and 2 where each army starts.
    pub map: Option<String>,
    /// What each army may spend in the equal-cost studies. Unset, it is 20 times the median cost.
    #[schemars(range(min = 0.001, max = 1e15))]
    pub budget: Option<f64>,
    /// The seconds after which a battle is stopped.
    #[schemars(range(min = 0.001, max = 36_000))]
    pub time_limit: f64,
    /// Whether splash also hits allies.
    pub friendly_fire: bool,
}

impl Default for GlobalRules {
    fn default() -> Self {
        Self { field: Field::Open, map: None, budget: None, time_limit: 600.0, friendly_fire: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Field {
    Open,
    None,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Unit {
    /// Full hit points. It is required.
    pub hp: Option<Formula>,
    /// The hit points of a unit that starts wounded. Unset, it is `hp`.
    pub start_hp: Option<Formula>,
    /// Its price. A kind that costs 0 is left out of the equal-cost studies.
    pub cost: Formula,
    /// Tiles a second. At 0 it never moves.
    pub speed: Formula,
    /// Whether it passes over walls and ground units.
    pub flies: Formula,
    /// Hit points regained each second.
    pub regen: Formula,
    /// Points that are lost before hit points.
    pub shield: Formula,
    /// Shield points regained each second.
    pub shield_regen: Formula,
    /// Seconds unhurt before the shield starts to come back.
    pub shield_delay: Formula,
    /// Seconds before its first action. Unset, it is 0 with no field, and on a field a seeded time under half a second.
    pub start: Option<Formula>,
}

impl Default for Unit {
    fn default() -> Self {
        Self {
            hp: None,
            start_hp: None,
            cost: Formula::Whole(1),
            speed: Formula::Whole(1),
            flies: Formula::Whole(0),
            regen: Formula::Whole(0),
            shield: Formula::Whole(0),
            shield_regen: Formula::Whole(0),
            shield_delay: Formula::Whole(0),
            start: None,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Weapon {
    /// Whether it can be used on this target.
    pub when: Formula,
    /// The damage of one strike that hits.
    pub damage: Formula,
    /// In place of `damage`: what a strike gives back to the wounded ally with the lowest share of hit points.
    pub heal: Option<Formula>,
    /// The chance that a strike hits.
    pub hit: Formula,
    /// Strikes in one attack, each rolled on its own.
    pub strikes: Formula,
    /// Seconds from one attack until this unit's next, with any weapon.
    pub reload: Formula,
    /// How far it reaches, in tiles.
    pub range: Formula,
    /// How near a target may be, in tiles.
    pub min_range: Formula,
    /// Seconds until a strike lands.
    pub delay: Formula,
    /// A strike that hits also hits the enemies within this many tiles of its target.
    pub splash: Formula,
    /// Attacks in one battle. Unset, there is no limit.
    pub ammo: Option<Formula>,
    /// Hit points that the attacker regains on a hit. It may read `now.dealt`.
    pub drain: Formula,
    /// The chance that a hit puts this effect on its target.
    pub applies: BTreeMap<String, Formula>,
}

impl Default for Weapon {
    fn default() -> Self {
        Self {
            when: Formula::Whole(1),
            damage: Formula::Whole(0),
            heal: None,
            hit: Formula::Whole(1),
            strikes: Formula::Whole(1),
            reload: Formula::Whole(1),
            range: Formula::Whole(1),
            min_range: Formula::Whole(0),
            delay: Formula::Whole(0),
            splash: Formula::Whole(0),
            ammo: None,
            drain: Formula::Whole(0),
            applies: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Effect {
    /// How long it lasts. It is required.
    pub seconds: Option<Formula>,
    /// Damage that the bearer takes once a second, first after one second.
    pub damage: Formula,
    /// A factor on the bearer's speed.
    pub speed: Formula,
    /// A factor on the bearer's reload.
    pub reload: Formula,
    /// Whether the bearer does not act.
    pub stuns: Formula,
}

impl Default for Effect {
    fn default() -> Self {
        let (zero, one) = (Formula::Whole(0), Formula::Whole(1));
        Self { seconds: None, damage: zero.clone(), speed: one.clone(), reload: one, stuns: zero }
    }
}

/// A formula, or a plain number.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Formula {
    Whole(i64),
    Number(f64),
    Text(String),
    Flag(bool),
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => number.fmt(f),
            Self::Number(number) => Number::from_f64(*number).map_or(Ok(()), |number| number.fmt(f)),
            Self::Text(text) => f.write_str(text),
            Self::Flag(flag) => u8::from(*flag).fmt(f),
        }
    }
}

/// A stat as it is written.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Cell {
    Whole(i64),
    Number(f64),
    Text(String),
    Flag(bool),
    Words(Vec<String>),
}

impl Cell {
    /// A whole number is kept as one, so that it is written with no `.0`.
    pub(crate) fn number(number: f64) -> Self {
        if number.fract() == 0.0 && number.abs() < 1e15 { Self::Whole(number as i64) } else { Self::Number(number) }
    }
}

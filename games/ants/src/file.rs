//! The fields of a scenario file.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Bot, Kind, Pick};

/// The greatest turn that a file may name.
pub(crate) const TURN_LIMIT: u32 = 1_000_000;

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct File {
    /// The board.
    pub layout: ChosenLayout,
    /// The food at the start.
    pub food: u32,
    /// How a bee's tunnel and a thrower's target are chosen.
    pub pick: Pick,
    /// The game is unfinished after this many turns; if unset, 200 or more after the last wave.
    #[schemars(range(max = TURN_LIMIT))]
    pub max_turns: Option<u32>,
    /// The assault plan; `normal` if the file has neither `plan` nor `waves`.
    pub plan: Option<String>,
    /// Who defends when no person does. The `deploy` list is played first.
    pub bot: Bot,
    /// Bees beside the plan's.
    pub waves: Vec<Wave>,
    /// Scripted deployments.
    #[schemars(length(max = 100_000))]
    pub deploy: Vec<Deployment>,
    pub rules: Rules,
    /// Changes to the built-in ants and bees, and new ones.
    pub kinds: BTreeMap<String, Kind>,
    /// Changes to the built-in layouts, and new ones.
    pub layouts: BTreeMap<String, Layout>,
    /// Changes to the built-in assault plans, and new ones.
    pub plans: BTreeMap<String, Plan>,
}

impl Default for File {
    fn default() -> Self {
        Self {
            layout: ChosenLayout::default(),
            food: 2,
            pick: Pick::Random,
            max_turns: None,
            plan: None,
            bot: Bot::Script,
            waves: Vec::new(),
            deploy: Vec::new(),
            rules: Rules::default(),
            kinds: BTreeMap::new(),
            layouts: BTreeMap::new(),
            plans: BTreeMap::new(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Rules {
    /// The health of a bee that gets none from its wave, kind or plan.
    #[schemars(range(min = 0.001, max = 65_535))]
    pub bee_health: f64,
    /// The ant that holds step 0 while another's worth is measured.
    pub escort: String,
}

impl Default for Rules {
    fn default() -> Self {
        Self { bee_health: 3.0, escort: "thrower".into() }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct ChosenLayout {
    /// The named layout that it starts as; `dry` if unset.
    pub like: Option<String>,
    #[serde(flatten)]
    pub changes: Layout,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Layout {
    /// The number of tunnels; if unset, the plan's usual number, or 1.
    #[schemars(range(min = 1, max = 1024))]
    pub tunnels: Option<u32>,
    /// The places in each tunnel; 10 if unset.
    #[schemars(range(min = 1, max = 1024))]
    pub length: Option<u32>,
    /// Every so many places is water; 0 for none.
    #[schemars(range(max = 1024))]
    pub water_every: Option<u32>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Plan {
    /// The tunnels of its usual game, for a layout that states none.
    #[schemars(range(min = 1, max = 1024))]
    pub tunnels: Option<u32>,
    /// The health of its bees.
    #[schemars(range(min = 0.001, max = 65_535))]
    pub health: Option<f64>,
    /// The health of one kind of its bees.
    pub health_of: BTreeMap<String, Health>,
    /// Its bees.
    pub waves: Vec<Wave>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Health(#[schemars(range(min = 0.001, max = 65_535))] pub f64);

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Wave {
    /// The turn on which it enters, from 0.
    #[schemars(range(max = TURN_LIMIT))]
    pub turn: u32,
    /// Its kind of bee.
    pub bee: String,
    /// Each bee's health; if unset, its kind's, else its plan's, else `bee_health`.
    #[schemars(range(min = 0.001, max = 65_535))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub health: Option<f64>,
    /// The number of bees.
    #[schemars(range(max = 100_000))]
    #[serde(default = "one")]
    pub count: u32,
    /// Its tunnel, from 0; if unset, one is picked for each bee.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tunnel: Option<u32>,
    /// The step at which it is placed, from 0 at the base; if unset, the last one, beside the hive.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    /// The wave comes again up to this turn.
    #[schemars(range(max = TURN_LIMIT))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub until: Option<u32>,
    /// The turns between its repeats; 1 if unset.
    #[schemars(range(min = 1, max = TURN_LIMIT))]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub every: Option<u32>,
}

fn one() -> u32 {
    1
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Deployment {
    /// The turn, from 0.
    #[schemars(range(max = TURN_LIMIT))]
    pub turn: u32,
    /// A kind of ant, or `remover`.
    pub ant: String,
    /// The tunnel, from 0.
    pub tunnel: u32,
    /// The step, from 0 at the base.
    pub step: u32,
}

//! The fields of a scenario file. Their comments and ranges are also the schema.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::rules::TANKS_MAX;
use crate::{Gunner, Rules};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct File {
    /// The ground, with # for earth and . for sky, stretched over the field. Without it, the seed makes hills.
    pub(crate) terrain: Option<String>,
    /// The numbers of the duel.
    pub(crate) rules: Rules,
    /// The gunners: changes to the built-in ones, and new ones.
    pub(crate) kinds: BTreeMap<String, Gunner>,
    /// The tanks, in the order of their turns. Without any, there are `rules.players` of them.
    #[schemars(length(max = TANKS_MAX))]
    pub(crate) tanks: Vec<Placed>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Placed {
    /// Its gunner; `rules.gunner` if absent.
    pub(crate) kind: Option<String>,
    /// Its distance from the left edge in px; drawn from the seed if absent.
    #[schemars(range(min = 0, max = 4095))]
    pub(crate) x: Option<u32>,
}

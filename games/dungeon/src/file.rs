//! The fields of a scenario file. Their comments and ranges are also the schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Inventory, Rules};

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct File {
    /// One stage of your own. Without it, stages are generated from the seed.
    pub(crate) map: Option<Map>,
    /// The keys to press, one after the other. Without them, the solver's bot plays.
    pub(crate) keys: Option<String>,
    /// The numbers of the game.
    pub(crate) rules: Rules,
    /// The items that the player starts with.
    pub(crate) inventory: Inventory,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum Map {
    /// Characters, codes or CSV with a row on each line, or a pasted list.
    Text(String),
    /// Indexed `grid[x][y]`, so each inner list is a column.
    List(Vec<Value>),
}

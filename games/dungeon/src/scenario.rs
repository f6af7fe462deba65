//! Rules, and perhaps a map and keys, that have passed validation.

use std::ops::RangeInclusive;
use std::sync::Arc;

use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::reads::Reads;
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Game, document, grid, path};
use serde_json::{Value, json};

use crate::experiment::{Experiment, reads};
use crate::file::{File, Map};
use crate::{Battle, Inventory, Key, Maze, Player, Rules, generate};

/// A scenario that has passed validation.
#[derive(Clone, Debug, Default)]
pub struct Scenario {
    pub rules: Rules,
    pub map: Option<Arc<Maze>>,
    pub keys: Option<Vec<char>>,
    pub inventory: Inventory,
    /// What may have been misread in the map's text.
    pub(crate) doubt: Option<Diagnostic>,
}

impl Scenario {
    /// Reads a document that has the game's shape.
    pub fn load(document: &Value) -> Result<Self, Diagnostic> {
        let File { map, keys, rules, inventory } = document::typed(document)?;
        let doubt = document["map"].as_str().and_then(|text| grid::spaces_for_floor(text, &[".", "1"]));
        let map = map.map(|map| match map {
            Map::Text(text) => Maze::parse(&text),
            Map::List(list) => Maze::from_list(&list),
        });
        let map = map.transpose().map_err(|diagnostic| diagnostic.at(path!["map"]))?.map(Arc::new);
        Ok(Self { rules, map, keys: keys.map(|keys| keys.chars().collect()), inventory, doubt })
    }

    pub fn stages(&self) -> RangeInclusive<u32> {
        let count = if self.map.is_some() { 1 } else { self.rules.stages };
        self.rules.first_stage..=self.rules.first_stage + count - 1
    }

    pub(crate) fn maze(&self, seed: u64, stage: u32) -> Arc<Maze> {
        self.map.clone().unwrap_or_else(|| Arc::new(generate(&self.rules, seed, stage)))
    }

    pub(crate) fn newcomer(&self) -> Player {
        Player { hp: self.rules.start_hp.min(self.rules.max_hp), shield: 0, boost: 0, items: self.inventory }
    }

    pub(crate) fn to_document(&self) -> Value {
        json!(File {
            map: self.map.as_ref().map(|maze| Map::Text(maze.text())),
            keys: self.keys.as_ref().map(String::from_iter),
            rules: self.rules.clone(),
            inventory: self.inventory,
        })
    }
}

impl sandtable_core::Scenario for Scenario {
    fn document(&self) -> Value {
        self.to_document()
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        let Scenario { rules, keys, .. } = self;
        let mut warnings = Vec::from_iter(self.doubt.clone().map(|doubt| doubt.at(path!["map"])));
        let is_ignored = |(_, key): &(usize, &char)| Key::from_script(**key).is_none() && !key.is_whitespace();
        if let Some((index, key)) = keys.iter().flatten().enumerate().find(is_ignored) {
            let diagnostic = Diagnostic::new(format!("key {}, `{key}`, is ignored", index + 1));
            warnings.push(diagnostic.advise("the keys are w, a, s, d, r, 1, 2 and 3").at(path!["keys"]));
        }
        let last = *self.stages().end();
        if u64::from(rules.monster_hp) + u64::from(rules.monster_growth) * u64::from(last - 1)
            > rules.monster_hp_on(last).into()
        {
            let cause = format!("monsters stop growing at the limit of {} HP", rules.monster_hp_on(last));
            warnings.push(Diagnostic::new(cause).at(path!["rules", "monster_growth"]));
        }
        warnings
    }

    fn start(&self, seed: u64, controller: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        Ok(Battle::new(Arc::new(self.clone()), seed).into_game(controller))
    }

    fn reads(&self, _controller: Controller) -> Reads {
        reads::of_battle(self)
    }

    fn experiment(&self, options: &ExperimentOptions) -> Result<Box<dyn sandtable_core::Experiment>, Diagnostic> {
        Ok(Box::new(Experiment::new(self, options)?))
    }
}

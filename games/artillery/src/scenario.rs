//! Rules, gunners and tanks that have passed validation.

use std::sync::{Arc, LazyLock};

use sandtable_core::document::{self, kinds};
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::reads::Reads;
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Game, names, path};
use serde_json::{Value, json};

use crate::experiment::{Experiment, reads};
use crate::file::File;
use crate::{Battle, Gunner, Rules, Terrain};

/// A scenario that has passed validation.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub rules: Rules,
    pub kinds: Vec<(String, Gunner)>,
    /// Each tank's index in `kinds`, and its `x` if that is given.
    pub(crate) tanks: Vec<(usize, Option<usize>)>,
    /// Whether the file lists its tanks, instead of leaving them to `rules.players`.
    pub(crate) lists_tanks: bool,
    pub(crate) drawn_terrain: Option<Terrain>,
    drawing: Option<String>,
}

impl Scenario {
    /// Reads a document that has the game's shape.
    pub fn load(document: &Value) -> Result<Self, Diagnostic> {
        static BUILT_IN: LazyLock<Value> = LazyLock::new(|| document::builtin(include_str!("kinds.toml")));
        let File { terrain: drawing, rules, tanks: placed, .. } = document::typed(document)?;
        let kinds: Vec<(String, Gunner)> = kinds::resolve(&BUILT_IN, &document["kinds"], kinds::merge)?;
        let drawn_terrain = drawing.as_deref().map(|text| Terrain::draw(text, &rules)).transpose();
        let drawn_terrain = drawn_terrain.map_err(|diagnostic| diagnostic.at(path!["terrain"]))?;

        let find = |name: &str| names::find("kind", name, kinds.iter().map(|(name, _)| name.as_str()));
        let usual = find(&rules.gunner).map_err(|diagnostic| diagnostic.at(path!["rules", "gunner"]))?;
        let mut tanks = Vec::new();
        for (index, tank) in placed.iter().enumerate() {
            let kind = tank
                .kind
                .as_deref()
                .map_or(Ok(usual), find)
                .map_err(|diagnostic| diagnostic.at(path!["tanks", index, "kind"]))?;
            let x = tank.x.map(|x| x as usize);
            if let Some(diagnostic) = x.and_then(|x| misplacement(x, &rules, drawn_terrain.as_ref(), &tanks)) {
                return Err(diagnostic.at(path!["tanks", index, "x"]));
            }
            tanks.push((kind, x));
        }
        match tanks.len() {
            0 => tanks.resize(rules.players as usize, (usual, None)),
            1 => {
                return Err(Diagnostic::new("a duel needs two or more tanks").advise("add another").at(path!["tanks"]));
            }
            _ => {}
        }
        if rules.first as usize >= tanks.len() {
            let diagnostic = Diagnostic::new(format!("there is no tank {}", rules.first));
            return Err(diagnostic.advise(format!("write 0 to {}", tanks.len() - 1)).at(path!["rules", "first"]));
        }
        Ok(Self { rules, kinds, tanks, lists_tanks: !placed.is_empty(), drawn_terrain, drawing })
    }

    pub(crate) fn to_document(&self) -> Value {
        let placed = |&(kind, x): &(usize, Option<usize>)| json!({"kind": self.kinds[kind].0, "x": x});
        json!({
            "terrain": self.drawing,
            "rules": self.rules,
            "kinds": Value::from_iter(self.kinds.iter().map(|(name, gunner)| (name.clone(), json!(gunner)))),
            "tanks": Value::from_iter(self.tanks.iter().filter(|_| self.lists_tanks).map(placed)),
        })
    }
}

fn misplacement(
    x: usize,
    rules: &Rules,
    terrain: Option<&Terrain>,
    others: &[(usize, Option<usize>)],
) -> Option<Diagnostic> {
    let gap = 2 * rules.tank_radius as usize;
    if x >= rules.width as usize {
        return Some(
            Diagnostic::new(format!("{x} is off the field")).advise(format!("write 0 to {}", rules.width - 1)),
        );
    }
    if terrain.is_some_and(|terrain| terrain.heights()[x] == 0) {
        return Some(
            Diagnostic::new(format!("there is no ground at {x}")).advise("move the tank, or draw earth under it"),
        );
    }
    let other = others.iter().position(|(_, other)| other.is_some_and(|other| other.abs_diff(x) < gap))?;
    Some(Diagnostic::new(format!("at {x} it overlaps tank {other}")).advise(format!("keep them {gap} px apart")))
}

impl sandtable_core::Scenario for Scenario {
    fn document(&self) -> Value {
        self.to_document()
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        let Scenario { rules, drawing, .. } = self;
        let mut warnings = Vec::new();
        if drawing.is_none() && rules.ground + rules.hills > rules.height {
            let diagnostic =
                Diagnostic::new(format!("the hills are cut off at the field's height of {}", rules.height));
            warnings.push(diagnostic.advise("lower `hills` or `ground`").at(path!["rules", "hills"]));
        }
        let rows: Vec<&str> = drawing.iter().flat_map(|text| text.trim_end().lines()).collect();
        let overhangs = |pair: &[&str]| {
            pair[0]
                .chars()
                .zip(pair[1].chars().chain(std::iter::repeat(' ')))
                .any(|(over, under)| over == '#' && under != '#')
        };
        if let Some(row) = rows.windows(2).position(overhangs) {
            warnings.push(
                Diagnostic::new("earth with sky beneath it falls to the ground").in_row(row).at(path!["terrain"]),
            );
        }
        warnings
    }

    fn start(&self, seed: u64, controller: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        Ok(Battle::new(Arc::new(self.clone()), seed).into_game(controller))
    }

    fn reads(&self, controller: Controller) -> Reads {
        reads::of_battle(self, controller)
    }

    fn experiment(&self, options: &ExperimentOptions) -> Result<Box<dyn sandtable_core::Experiment>, Diagnostic> {
        Ok(Box::new(Experiment::new(&Arc::new(self.clone()), options)?))
    }
}

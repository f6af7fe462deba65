//! The arena as the tools see it: a type of game, and a validated scenario.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use sandtable_core::experiment::{Engine, Setup};
use sandtable_core::game::Until;
use sandtable_core::scenario::Seat;
use sandtable_core::{Draft, Experiment, Fault, Game, GameType, Scenario, Shape, document, names, path};
use serde_json::{Value, json};

use crate::battle::{Battle, Placement};
use crate::experiment::ArenaExperiment;
use crate::file::{File, Team, UnitEntry};
use crate::game::ArenaGame;
use crate::rules::Rules;

pub static GAME: &dyn GameType = &ArenaType;

struct ArenaType;

impl GameType for ArenaType {
    fn name(&self) -> &'static str {
        "arena"
    }

    fn about(&self) -> &'static str {
        "A battle royale on a grid that plays itself"
    }

    fn starter(&self) -> &'static str {
        include_str!("starter.toml")
    }

    fn shape(&self) -> &'static Shape {
        static SHAPE: LazyLock<Shape> = LazyLock::new(|| Shape::of::<File>("arena"));
        &SHAPE
    }

    fn load(&self, document: &Value) -> Result<Box<dyn Scenario>, Fault> {
        Ok(Box::new(Arena::load(document)?))
    }

    fn outcomes(&self, battles: &[Draft], until: Until, engine: Engine) -> Vec<Result<Value, Fault>> {
        crate::batch::outcomes(battles, until, engine)
    }
}

/// Rules, and the units that a file places.
#[derive(Clone)]
pub struct Arena {
    pub rules: Arc<Rules>,
    pub units: Vec<Placement>,
    /// What the file calls each team, in order of appearance.
    pub(crate) teams: Vec<Team>,
}

impl Arena {
    /// Validates a document that has the arena's shape.
    pub fn load(document: &Value) -> Result<Self, Fault> {
        Self::place(Arc::new(Rules::load(document)?), document)
    }

    /// Reads only the document's units, for rules that are loaded already.
    pub(crate) fn place(rules: Arc<Rules>, document: &Value) -> Result<Self, Fault> {
        let (mut units, mut teams, mut numbers) = (Vec::new(), Vec::new(), BTreeMap::new());
        for (index, entry) in document["units"].as_array().into_iter().flatten().enumerate() {
            let UnitEntry { kind, at, steps, detect, team } = document::typed(entry)?;
            let kind = rules.find(&kind).map_err(|fault| fault.at(path!["units", index, "kind"]))?;
            let at = rules.check_tile(at.into()).map_err(|fault| fault.at(path!["units", index, "at"]))?;
            let team = team.map(|team| {
                *numbers.entry(names::fold(&team.to_string())).or_insert_with(|| {
                    teams.push(team);
                    teams.len() as u32 - 1
                })
            });
            units.push(Placement { kind, at, steps, detect, team });
        }
        Ok(Self { rules, units, teams })
    }

    pub fn battle(&self) -> Battle {
        let mut battle = Battle::new(self.rules.clone());
        battle.restart(self.units.iter().copied());
        battle
    }

    /// A battle of these rules and units, at any frame, behind the [`Game`] trait.
    pub fn game(self: Arc<Self>, battle: Battle) -> Box<dyn Game> {
        Box::new(ArenaGame::new(self, battle, Seat::Bots))
    }

    /// The folded name of each team, in the order of their numbers.
    pub fn team_names(&self) -> impl Iterator<Item = String> {
        self.teams.iter().map(|team| names::fold(&team.to_string()))
    }

    pub(crate) fn team(&self, unit: &Placement) -> Option<&Team> {
        self.teams.get(unit.team? as usize)
    }

    pub(crate) fn entries(&self) -> Vec<UnitEntry> {
        let entry = |unit: &Placement| UnitEntry {
            kind: self.rules.kinds[unit.kind].name.clone(),
            at: unit.at.into(),
            steps: unit.steps,
            detect: unit.detect,
            team: self.team(unit).cloned(),
        };
        self.units.iter().map(entry).collect()
    }
}

impl Scenario for Arena {
    fn document(&self) -> Value {
        let mut document = self.rules.document();
        document["units"] = json!(self.entries());
        document
    }

    fn warnings(&self) -> Vec<Fault> {
        self.rules.warnings()
    }

    fn start(&self, _seed: u64, seat: Seat) -> Result<Box<dyn Game>, Fault> {
        Ok(Box::new(ArenaGame::new(Arc::new(self.clone()), self.battle(), seat)))
    }

    fn experiment(&self, setup: &Setup) -> Result<Box<dyn Experiment>, Fault> {
        Ok(Box::new(ArenaExperiment::new(self, setup)?))
    }

    fn prices(&self) -> Vec<(String, f64)> {
        // An annihilator would be the answer to every army.
        let kinds = self.rules.kinds.iter().filter(|kind| !kind.stats.annihilates);
        kinds.map(|kind| (kind.name.clone(), kind.stats.cost.into())).collect()
    }
}

//! Rules and placed units that have passed validation.

use std::collections::BTreeMap;
use std::sync::Arc;

use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::habit::Trainee;
use sandtable_core::reads::Reads;
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Game, document, names, path};
use serde_json::{Value, json};

use crate::engine::{Battle, Placement};
use crate::experiment::{Experiment, reads};
use crate::file::{Team, UnitEntry};
use crate::rules::Rules;
use crate::session::Session;
use crate::view::Editor;

/// Rules, and the units that a file places.
#[derive(Clone)]
pub struct Scenario {
    pub rules: Arc<Rules>,
    pub units: Vec<Placement>,
    /// What the file calls each team, in order of appearance.
    pub(crate) teams: Vec<Team>,
    /// What is doubtful in the way that the file wrote its kinds and units.
    pub(crate) doubts: Vec<Diagnostic>,
}

impl Scenario {
    /// Validates a document that has the arena's shape.
    pub fn load(document: &Value) -> Result<Self, Diagnostic> {
        let mut scenario = Self::place(Arc::new(Rules::load(document)?), document)?;
        scenario.doubts.splice(..0, scenario.rules.doubts(&document["kinds"]));
        Ok(scenario)
    }

    /// Reads only the document's units, for rules that are loaded already.
    pub(crate) fn place(rules: Arc<Rules>, document: &Value) -> Result<Self, Diagnostic> {
        let (mut teams, mut numbers, mut doubts) = (Vec::new(), BTreeMap::new(), Vec::new());
        let place = |(index, entry): (usize, &Value)| {
            let UnitEntry { kind, at, hp, steps, detect, team } = document::typed(entry)?;
            let kind = rules.find(&kind).map_err(|diagnostic| diagnostic.at(path!["units", index, "kind"]));
            let at = rules.check_tile(at.into()).map_err(|diagnostic| diagnostic.at(path!["units", index, "at"]));
            let (kind, at) = Diagnostic::both(kind, at)?;
            let team = team.map(|team| {
                *numbers.entry(names::fold(&team.to_string())).or_insert_with(|| {
                    teams.push(team);
                    teams.len() as u32 - 1
                })
            });
            // This is no error, since a sweep may take the kind's hit points below those of a wounded unit.
            let full = rules.kinds[kind].stats.hp;
            if let Some(hp) = hp.filter(|&hp| hp > full) {
                let cause = format!("{hp} is more than its kind has, so it starts with {full}");
                doubts.push(Diagnostic::new(cause).advise("raise the kind's `hp`").at(path!["units", index, "hp"]));
            }
            Ok(Placement { kind, at, hp: hp.map(|hp| hp.min(full)), steps, detect, team })
        };
        let units = Diagnostic::collect(document["units"].as_array().into_iter().flatten().enumerate().map(place))?;
        Ok(Self { rules, units, teams, doubts })
    }

    pub fn battle(&self) -> Battle {
        let mut battle = Battle::new(self.rules.clone());
        battle.restart(self.units.iter().copied());
        battle
    }

    /// A battle of these rules and units, at any frame, behind the [`Game`] trait.
    pub fn game(self: Arc<Self>, battle: Battle) -> Box<dyn Game> {
        Box::new(Session::new(self, battle, None))
    }

    /// The folded name of each team, in the order of their numbers.
    pub fn team_names(&self) -> impl Iterator<Item = String> {
        self.teams.iter().map(|team| names::fold(&team.to_string()))
    }

    pub(crate) fn team(&self, unit: &Placement) -> Option<&Team> {
        self.teams.get(unit.team? as usize)
    }

    pub(crate) fn entries(&self) -> Vec<UnitEntry> {
        self.units.iter().map(|unit| self.entry(unit)).collect()
    }

    pub(crate) fn entry(&self, unit: &Placement) -> UnitEntry {
        UnitEntry {
            kind: self.rules.kinds[unit.kind].name.clone(),
            at: unit.at.into(),
            hp: unit.hp,
            steps: unit.steps,
            detect: unit.detect,
            team: self.team(unit).cloned(),
        }
    }
}

impl sandtable_core::Scenario for Scenario {
    fn document(&self) -> Value {
        let mut document = self.rules.document();
        document["units"] = json!(self.entries());
        document
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        [self.rules.warnings(), self.doubts.clone()].concat()
    }

    fn start(&self, seed: u64, controller: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        let editor = (controller == Controller::Person).then(|| Editor::new(self, seed));
        Ok(Box::new(Session::new(Arc::new(self.clone()), self.battle(), editor)))
    }

    fn reads(&self, controller: Controller) -> Reads {
        reads::of_battle(self, controller)
    }

    fn experiment(&self, options: &ExperimentOptions) -> Result<Box<dyn sandtable_core::Experiment>, Diagnostic> {
        Ok(Box::new(Experiment::new(self, options)?))
    }

    fn trainees(&self) -> Vec<Trainee> {
        crate::habits::trainees(&self.rules)
    }

    fn prices(&self) -> Vec<(String, f64)> {
        let kinds = self.rules.ordinary_kinds().map(|kind| &self.rules.kinds[kind]);
        kinds.map(|kind| (kind.name.clone(), kind.stats.cost.into())).collect()
    }
}

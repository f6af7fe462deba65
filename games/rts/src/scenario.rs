//! A file that has passed validation, and what it warns of.

use std::sync::{Arc, LazyLock};

use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::reads::Reads;
use sandtable_core::scenario::Controller;
use sandtable_core::{Diagnostic, Game, document, path};
use serde_json::{Map, Value, json};

use crate::engine::Battle;
use crate::experiment::{Experiment, reads};
use crate::file::File;
use crate::rules::Defeat;
use crate::rules::battlefield::Battlefield;
use crate::rules::catalog::{Catalog, Kind, KindId};
use crate::rules::spec::Trait;
use crate::rules::{doubts, map};
use crate::session::Session;

/// Rules and a starting position that have passed validation.
#[derive(Clone)]
pub struct Scenario {
    /// The file with its defaults written out, except for `kinds`.
    pub(crate) file: File,
    pub(crate) battlefield: Arc<Battlefield>,
    /// Whether the map differs from the default of open ground.
    pub(crate) has_own_map: bool,
    /// What is doubtful about the file's own kinds.
    doubts: Vec<Diagnostic>,
}

impl Scenario {
    /// Validates the body of a [`sandtable_core::Document`].
    pub fn load(document: &Value) -> Result<Self, Diagnostic> {
        static BUILTIN: LazyLock<Arc<Catalog>> = LazyLock::new(|| Arc::new(Catalog::builtin()));
        let catalog = match document.get("kinds") {
            Some(kinds) => Arc::new(Catalog::read(kinds)?),
            None => BUILTIN.clone(),
        };
        let doubts = doubts::of_kinds(&document["kinds"], &catalog);
        let scenario = Self { doubts, ..Self::new(document::typed(document)?, catalog)? };
        if scenario.has_units() {
            scenario.battle(0)?;
        }
        Ok(scenario)
    }

    pub(crate) fn new(mut file: File, catalog: Arc<Catalog>) -> Result<Self, Diagnostic> {
        let battlefield = Arc::new(Battlefield::new(&mut file, catalog)?);
        let has_own_map = file.map != Some(map::open_text(map::DEFAULT_SIDE, map::DEFAULT_SIDE));
        Ok(Self { file, battlefield, has_own_map, doubts: Vec::new() })
    }

    pub(crate) fn has_units(&self) -> bool {
        !self.battlefield.bases.is_empty() || self.battlefield.groups.iter().any(|group| group.team.is_some())
    }

    /// Whether anyone can ever hit an enemy. With buildings it is assumed so, since they may train anything.
    pub(crate) fn can_bleed(&self) -> bool {
        let catalog = &self.battlefield.catalog;
        let mut kinds =
            Vec::from_iter(self.battlefield.groups.iter().filter_map(|group| Some((group.team?, group.kind))));
        kinds.sort_unstable();
        kinds.dedup();
        let hurts = |&(team, kind): &(u8, KindId)| {
            let mines = catalog[kind].lays.filter(|_| self.battlefield.rules.mines);
            let hits = |target: KindId| {
                [kind].into_iter().chain(mines).any(|kind| catalog[kind].weapon_against(&catalog[target]).is_some())
            };
            kinds.iter().any(|&(other, target)| other != team && hits(target))
        };
        self.battlefield.has_buildings() || kinds.iter().any(hurts)
    }

    /// The first frame, for a caller that gives all the orders.
    pub fn battle(&self, seed: u64) -> Result<Battle, Diagnostic> {
        if !self.has_units() {
            let advice = "add `[[units]]` tables, or start from the game's starter file";
            return Err(Diagnostic::new("the scenario has no units, so it is only a rule set").advise(advice));
        }
        Battle::new(self.battlefield.clone(), seed)
    }

    /// The first frame, with the scenario's controllers.
    pub fn session(&self, seed: u64) -> Result<Session, Diagnostic> {
        Ok(Session::new(self.battle(seed)?, seed))
    }
}

/// Whether a kind can be bought for an army.
pub(crate) fn is_soldier(kind: &Kind) -> bool {
    let has_a_part = kind.is_armed() || kind.is(Trait::Healer);
    has_a_part && !kind.is_fixture() && !kind.is(Trait::Mine) && kind.cost() > 0
}

impl sandtable_core::Scenario for Scenario {
    fn document(&self) -> Value {
        let mut document = json!(self.file);
        let kinds = self.battlefield.catalog.iter().map(|(_, kind)| (kind.name.clone(), json!(kind.spec)));
        document["kinds"] = kinds.collect::<Map<_, _>>().into();
        document
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        let mut warnings = self.doubts.clone();
        warnings.extend(self.file.map.as_deref().and_then(map::warning).map(|warning| warning.at(path!["map"])));
        let Ok(battle) = self.battle(0) else { return warnings };
        let (battlefield, catalog) = (&self.battlefield, battle.catalog());
        let mut first = 0;
        for (index, group) in battlefield.groups.iter().enumerate() {
            let at = battle.units()[first].at();
            if group.spread == 0 && group.count == 1 && at != group.at {
                let cause = format!(
                    "the {} overlaps another unit, so it starts at [{}, {}]",
                    catalog[group.kind].name, at.x, at.y
                );
                warnings.push(Diagnostic::new(cause).at(path!["units", index, "at"]));
            }
            // This is no error, since a sweep may take the kind's hit points below those of a wounded unit.
            let full = catalog[group.kind].spec.hp;
            if let Some(hp) = self.file.units[index].hp.filter(|&hp| hp > full) {
                let cause = format!("{hp} is more than its kind has, so it starts with {full}");
                warnings.push(Diagnostic::new(cause).advise("raise the kind's `hp`").at(path!["units", index, "hp"]));
            }
            first += group.count as usize;
        }
        let mut sides: Vec<_> = battle.active().filter_map(|(_, unit)| Some((unit.team()?, unit.kind))).collect();
        sides.sort_unstable();
        sides.dedup();
        let teams = || sides.chunk_by(|a, b| a.0 == b.0);
        if teams().count() == 1 {
            warnings.push(
                Diagnostic::new("only one team has units, so it has won at once")
                    .advise("add an enemy")
                    .at(path!["units"]),
            );
            return warnings;
        }
        for team in teams().filter(|team| !team.iter().any(|&(_, kind)| catalog[kind].is(Trait::Building))) {
            if battlefield.mode.defeat == Defeat::Buildings {
                let diagnostic =
                    Diagnostic::new(format!("team {} has no buildings, so it has lost at once", team[0].0));
                warnings.push(
                    diagnostic.advise("give it one, or set `defeat = \"units\"` under `rules`").at(path!["units"]),
                );
            }
        }
        if !self.can_bleed() {
            let cause = format!("no unit can hit an enemy, so it is a draw at frame {}", battlefield.mode.frame_limit);
            warnings.push(Diagnostic::new(cause).at(path!["units"]));
        }
        warnings
    }

    fn start(&self, seed: u64, controller: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        Ok(Box::new(self.session(seed)?.seated(controller)))
    }

    fn reads(&self, _controller: Controller) -> Reads {
        reads::of_battle(self)
    }

    fn experiment(&self, options: &ExperimentOptions) -> Result<Box<dyn sandtable_core::Experiment>, Diagnostic> {
        Ok(Box::new(Experiment::new(self, options)?))
    }

    fn prices(&self) -> Vec<(String, f64)> {
        let soldiers = self.battlefield.catalog.iter().filter(|(_, kind)| is_soldier(kind));
        soldiers.map(|(_, kind)| (kind.name.clone(), kind.cost().into())).collect()
    }
}

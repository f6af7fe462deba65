//! A roster that has passed validation.

use std::sync::Arc;

use sandtable_core::army::{Army, Lists};
use sandtable_core::diagnostic::Key;
use sandtable_core::document;
use sandtable_core::experiment::ExperimentOptions;
use sandtable_core::habit::Trainee;
use sandtable_core::random::Stream;
use sandtable_core::reads::Reads;
use sandtable_core::scenario::{Controller, ModelSummary};
use sandtable_core::{Diagnostic, Game, Sort, names, path};
use serde_json::{Value, json};

use crate::engine::{Battle, Lineup, Search};
use crate::experiment::{Experiment, Shop, reads};
use crate::file::File;
use crate::guess;
use crate::rules::Rules;
use crate::session::Session;

/// The default budget buys this many units of the median cost.
const MEDIAN_ARMY: f64 = 20.0;

#[derive(Clone)]
pub struct Scenario {
    pub(crate) file: Arc<File>,
    pub(crate) rules: Arc<Rules>,
    armies: Option<[Lineup; 2]>,
    warnings: Vec<Diagnostic>,
}

impl Scenario {
    /// Validates the body of a roster's document.
    pub fn load(document: &Value) -> Result<Self, Diagnostic> {
        let file: File = document::typed(document)?;
        if file.sheet.is_some() {
            let diagnostic =
                Diagnostic::new("a sheet cannot be opened from here").advise("write its kinds under `kinds`");
            return Err(diagnostic.at(path!["sheet"]));
        } else if file.kinds.is_empty() {
            return Err(Diagnostic::new("the roster has no kinds")
                .advise("add sheet = \"units.csv\", or a table [kinds.NAME] for each"));
        }
        let mut warnings = Vec::new();
        let rules = Arc::new(Rules::compile(&file, &mut warnings)?);
        if !(0..rules.kinds().len()).any(|kind| rules.can_stand(kind)) {
            return Err(Diagnostic::new("no kind has any hit points").at(path!["unit", "hp"]));
        }
        let mut scenario = Self { file: Arc::new(file), rules, armies: None, warnings };
        scenario.armies = match &scenario.file.armies[..] {
            [] => None,
            [first, second] => {
                Some(Diagnostic::both(scenario.written_army(first, 0), scenario.written_army(second, 1))?.into())
            }
            _ => return Err(Diagnostic::new("there is only one army").advise("give two").at(path!["armies"])),
        };
        Ok(scenario)
    }

    /// Reads one of the file's armies. An empty text is an army of no units, which is what too small a budget buys.
    fn written_army(&self, text: &str, index: usize) -> Result<Lineup, Diagnostic> {
        let lists = Lists::new(self.rules.kinds().to_vec());
        let army = if text.trim().is_empty() { Ok(Army(Vec::new())) } else { lists.army(text) };
        army.and_then(|army| self.lineup(&army)).map_err(|diagnostic| diagnostic.at(path!["armies", index]))
    }

    pub(crate) fn lineup(&self, army: &Army) -> Result<Lineup, Diagnostic> {
        let kinds = Vec::from_iter(self.rules.kinds().iter().map(String::as_str));
        let lineup = army.resolve(&kinds)?;
        if let Some(&(kind, _)) = lineup.iter().find(|(kind, _)| !self.rules.can_stand(*kind)) {
            return Err(Diagnostic::new(format!(
                "{} has no hit points, so it cannot fight",
                names::clipped(kinds[kind])
            )));
        }
        let (size, room) = (lineup.iter().map(|(_, count)| *count as usize).sum::<usize>(), self.rules.max_units());
        if size > room {
            let limit = if room < crate::rules::MAX_UNITS { "that the map has room for" } else { "a side" };
            return Err(Diagnostic::new(format!("an army of {size} is over the limit of {room} units {limit}")));
        }
        Ok(lineup)
    }

    /// A lineup as an army that can be written down.
    pub(crate) fn army(&self, lineup: &Lineup) -> Army {
        let groups = lineup.iter().filter(|(_, count)| *count > 0);
        Army(groups.map(|&(kind, count)| (count, self.rules.kinds()[kind].clone())).collect())
    }

    /// A kind's name as its designer spells it.
    pub(crate) fn label(&self, kind: usize) -> &str {
        let name = &self.rules.kinds()[kind];
        self.file.labels.get(name).unwrap_or(name)
    }

    /// The kinds that have hit points and a cost.
    pub(crate) fn priced_kinds(&self) -> impl Iterator<Item = usize> {
        (0..self.rules.kinds().len()).filter(|&kind| self.rules.can_stand(kind) && self.rules.cost(kind) > 0.0)
    }

    pub(crate) fn default_budget(&self) -> f64 {
        let mut costs = Vec::from_iter(self.priced_kinds().map(|kind| self.rules.cost(kind)));
        costs.order_by(f64::total_cmp);
        let median = if costs.is_empty() { 1.0 } else { costs[(costs.len() - 1) / 2].midpoint(costs[costs.len() / 2]) };
        two_figures(MEDIAN_ARMY * median)
    }

    /// A battle of these armies.
    pub fn battle(&self, armies: [&Army; 2], seed: u64, search: Search) -> Result<Battle, Diagnostic> {
        Ok(Battle::new(&self.rules, [&self.lineup(armies[0])?, &self.lineup(armies[1])?], seed, search))
    }

    /// The file's own armies, or else two random mixed ones, so that a plain sheet has a battle to show too.
    pub(crate) fn shown_armies(&self, seed: u64) -> Result<[Lineup; 2], Diagnostic> {
        if let Some(armies) = &self.armies {
            return Ok(armies.clone());
        }
        let shop = Shop::new(
            self,
            Vec::from_iter(self.priced_kinds()),
            self.file.rules.budget.unwrap_or(self.default_budget()),
        );
        if shop.kinds.is_empty() {
            return Err(
                Diagnostic::new("no kind has a cost to buy armies by").advise("add armies = [\"3 KIND\", \"3 KIND\"]")
            );
        }
        Ok(shop.mixed_armies(&mut Stream::new(seed, "shown armies")).map(|army| shop.lineup(&army)))
    }

    /// The whole file, with every default and every empty stat written out.
    pub(crate) fn resolved(&self) -> Value {
        json!(File { kinds: self.rules.stats.written_out(), ..File::clone(&self.file) })
    }
}

/// Rounds half up, as a designer would by hand.
fn two_figures(number: f64) -> f64 {
    format!("{:.1e}", number * (1.0 + 1e-12)).parse().unwrap_or(number)
}

impl sandtable_core::Scenario for Scenario {
    fn document(&self) -> Value {
        self.resolved()
    }

    fn warnings(&self) -> Vec<Diagnostic> {
        self.warnings.clone()
    }

    fn start(&self, seed: u64, controller: Controller) -> Result<Box<dyn Game>, Diagnostic> {
        Ok(Box::new(Session::new(self, seed, Search::of(Default::default()), controller == Controller::Person)?))
    }

    fn reads(&self, _controller: Controller) -> Reads {
        self.armies.as_ref().map_or_else(Reads::default, |armies| reads::of_armies(self, armies))
    }

    fn experiment(&self, options: &ExperimentOptions) -> Result<Box<dyn sandtable_core::Experiment>, Diagnostic> {
        Ok(Box::new(Experiment::new(self, options)?))
    }

    fn trainees(&self) -> Vec<Trainee> {
        crate::habits::trainees(self)
    }

    fn prices(&self) -> Vec<(String, f64)> {
        self.priced_kinds().map(|kind| (self.rules.kinds()[kind].clone(), self.rules.cost(kind))).collect()
    }

    fn army_room(&self) -> usize {
        self.rules.max_units()
    }

    fn budget(&self) -> Option<f64> {
        Some(self.file.rules.budget.unwrap_or_else(|| self.default_budget()))
    }

    fn model(&self) -> Option<ModelSummary> {
        let File { unit, weapons, effects, guessed, .. } = &*self.file;
        let json = json!({
            "guessed": guessed.is_some(),
            "unit": unit,
            "weapons": weapons,
            "effects": effects,
            "unused": self.rules.unused,
            "doubts": guessed.as_deref().unwrap_or_default(),
        });
        let guessed = guessed.as_ref().map(|doubts| (guess::formula_lines(&self.file), doubts.clone()));
        Some(ModelSummary { guessed, unused: self.rules.unused.clone(), json })
    }

    fn ignores(&self, path: &[Key]) -> Option<String> {
        match path {
            [Key::Name(table), _, Key::Name(stat)] if table == "kinds" && self.rules.unused.contains(stat) => {
                Some(format!("no formula reads the stat `{stat}`, so changing it changes nothing"))
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_budget_is_rounded_to_two_figures() {
        assert_eq!([1400.0, 1250.0, 2649.0, 20.0, 0.0996].map(super::two_figures), [1400.0, 1300.0, 2600.0, 20.0, 0.1]);
    }
}

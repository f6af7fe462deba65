//! What each ant is worth. An ant that harvests is bought for its food, so it is judged by that and not by its damage.

use sandtable_core::Sort;
use sandtable_core::experiment::{Estimate, MetricId, MetricKind, Ranking, mean_of_related, place_words};
use sandtable_core::report::{
    Cell, Section, Shade, Table, at_most, counted, counted_each, format_value, listed, some_of,
};
use serde_json::{Value, json};

use super::Entry;
use crate::experiment::studies::{Experiment, Worth};
use crate::experiment::trial::Trial;
use crate::{Kind, Stage};

/// One ant's trials, against each kind of bee.
type Row<'a> = &'a [Entry<'a, Worth>];
/// Picks one of a trial's metrics, if it has it.
type Measure = fn(&Worth) -> Option<MetricId>;

const DAMAGE: Measure = |worth| Some(worth.damage);
const DELAY: Measure = |worth| Some(worth.delay);
const FOOD: Measure = |worth| worth.food;

pub(super) struct Worths<'a> {
    stage: &'a Stage,
    escort: &'a str,
    trials: &'a [Entry<'a, Worth>],
    fighters: Vec<Row<'a>>,
    harvesters: Vec<Row<'a>>,
}

fn estimate(entry: &Entry<Worth>, measure: Measure) -> Option<Estimate> {
    entry.measured.estimate(measure(entry.subject)?)
}

/// The mean over all kinds of bee, which arrive at the same turns in an ant's trials.
fn average(row: Row, measure: Measure) -> Option<Estimate> {
    mean_of_related(&row.iter().map(|entry| estimate(entry, measure)).collect::<Option<Vec<_>>>()?)
}

/// The turns that a harvester takes to earn what it cost.
fn payback(ant: &Kind) -> u32 {
    ant.cost.div_ceil(ant.harvest)
}

fn whole(number: u32) -> Cell {
    Cell::number(number.into(), number.to_string())
}

impl<'a> Worths<'a> {
    pub(super) fn new(experiment: &'a Experiment, trials: &'a [Entry<'a, Worth>]) -> Self {
        let rows = trials.chunk_by(|a, b| a.subject.trial.ant == b.subject.trial.ant);
        let (harvesters, fighters) = rows.partition(|row| row[0].subject.food.is_some());
        let scenario = &experiment.scenario;
        Self { stage: scenario.stage(), escort: &scenario.file.rules.escort, trials, fighters, harvesters }
    }

    fn ant(&self, row: Row) -> &'a Kind {
        self.stage.kind(row[0].subject.trial.ant)
    }

    fn bee(&self, entry: &Entry<Worth>) -> &'a str {
        &self.stage.kind(entry.subject.trial.bee).name
    }

    fn table(&self, rows: &[Row], measure: Measure) -> Table {
        let estimates = rows.iter().copied().flatten().filter_map(|entry| estimate(entry, measure));
        let most = estimates.map(|estimate| estimate.mean).fold(f64::EPSILON, f64::max);
        let cell = |entry: &Entry<Worth>| {
            let (estimate, trial) = (estimate(entry, measure), &entry.subject.trial);
            let interval = Cell::interval(MetricKind::Amount, estimate).text;
            Cell {
                shade: estimate.map(|estimate| Shade::Amount((estimate.mean / most).clamp(0.0, 1.0))),
                detail: format!(
                    "{interval} at step {}, against bees of {} health",
                    trial.step(self.stage),
                    trial.bee_health
                ),
                study: estimate.map(|_| entry.study),
                ..Cell::mean(MetricKind::Amount, estimate)
            }
        };
        let row = |&row: &Row| {
            let mut cells = vec![Cell::text(&self.ant(row).name), whole(self.ant(row).cost)];
            cells.extend(row.iter().map(cell));
            cells.push(Cell::interval(MetricKind::Amount, average(row, measure)));
            cells
        };
        let bees = rows.iter().take(1).copied().flatten().map(|entry| self.bee(entry));
        Table::new(["ant", "cost"].into_iter().chain(bees).chain(["average"]), rows.iter().map(row))
    }

    fn method(&self) -> String {
        format!(
            "One {} defends step 0 of a dry tunnel while bees of the column's kind arrive ever faster. Each of {} is \
             played twice: with the row's ant added at the step where it adds most damage, and without it.",
            self.escort,
            counted_each(self.trials.iter().map(|trial| trial.measured.battles()), "attack"),
        )
    }

    pub(super) fn damage_section(&self) -> Option<Section> {
        let harvesters = if self.harvesters.is_empty() { "" } else { " Ants that harvest are in the next table." };
        let note =
            format!("{} A cell is the extra damage divided by the ant's cost in food.{harvesters}", self.method());
        let section = || Section::new("Worth: damage added for each food", note, self.table(&self.fighters, DAMAGE));
        (!self.fighters.is_empty()).then(section)
    }

    pub(super) fn food_section(&self) -> Option<Section> {
        self.harvesters.first()?;
        let mut table = self.table(&self.harvesters, FOOD);
        table.columns.insert(2, "repaid in".into());
        for (cells, row) in table.rows.iter_mut().zip(&self.harvesters) {
            cells.insert(2, whole(payback(self.ant(row))));
        }
        let method = if self.fighters.is_empty() { self.method() } else { "These are the same attacks.".into() };
        let note = format!(
            "{method} A cell is the food that the ant earns until it falls or the attack ends, divided by its cost. \
             Above 1 it makes a profit. \"repaid in\" is the number of turns that it takes to earn its cost."
        );
        Some(Section::new("Harvest: food earned for each food", note, table))
    }

    pub(super) fn delay_section(&self) -> Section {
        let note = "In the same attacks, the extra turns before the bees break through, divided by the ant's cost.";
        let table = self.table(&[&self.fighters[..], &self.harvesters].concat(), DELAY);
        Section::new("Delay: turns added for each food", note, table)
    }

    pub(super) fn findings(&self) -> Vec<String> {
        [self.average_finding(), self.answer_finding(), self.harvest_finding()].into_iter().flatten().collect()
    }

    fn ranking(&self, worth: impl Fn(Row) -> Option<Estimate>) -> Ranking<&'a str> {
        self.fighters.iter().filter_map(|&row| Some((self.ant(row).name.as_str(), worth(row)?))).collect()
    }

    fn average_finding(&self) -> Option<String> {
        let ranking = self.ranking(|row| average(row, DAMAGE));
        let (best, ranked) = (ranking.best(), ranking.entries().len());
        let mut finding = format!(
            "By the damage added for each food, averaged over the bees, the best buy is {}.",
            place_words(&best, MetricKind::Amount)
        );
        if best.len() < ranked {
            finding += &format!(" The worst is {}.", place_words(&ranking.worst(), MetricKind::Amount));
        }
        let unmeasured = self.fighters.iter().filter(|row| average(row, DAMAGE).is_none());
        let unmeasured = Vec::from_iter(unmeasured.map(|row| &self.ant(row).name));
        if !unmeasured.is_empty() {
            finding += &format!(" This leaves out {}, which could not be measured.", some_of(&unmeasured));
        }
        (ranked > 1).then_some(finding)
    }

    fn answer_finding(&self) -> Option<String> {
        if self.fighters.iter().copied().flatten().any(|trial| trial.measured.battles() == 0) {
            return None;
        }
        // Each set of best ants, with the bees against which it is the best.
        let mut answers: Vec<(Vec<&str>, Vec<&str>)> = Vec::new();
        for (column, entry) in self.fighters.first()?.iter().enumerate() {
            let ranking = self.ranking(|row| estimate(&row[column], DAMAGE));
            ranking.entries().get(1)?;
            let mut ants = Vec::from_iter(ranking.best().into_iter().map(|&(name, _)| name));
            ants.order_by_key(|&name| name);
            match answers.iter_mut().find(|(other, _)| *other == ants) {
                Some((_, bees)) => bees.push(self.bee(entry)),
                None => answers.push((ants, vec![self.bee(entry)])),
            }
        }
        let answer = |(ants, bees): &(Vec<&str>, Vec<&str>)| match ants[..] {
            [ant] => format!("Against {}, the best buy is {ant}.", listed(bees)),
            _ => format!("Against {}, the best buy is too close to call between {}.", listed(bees), at_most(6, ants)),
        };
        Some(Vec::from_iter(answers.iter().map(answer)).join(" "))
    }

    fn harvest_finding(&self) -> Option<String> {
        let sentence = |&row: &Row| {
            let ant = self.ant(row);
            Some(format!(
                "The {} ant repays its cost in {}, and under attack it earns {} food for each that it costs.",
                ant.name,
                counted(payback(ant).into(), "turn"),
                format_value(MetricKind::Amount, average(row, FOOD)?.mean)
            ))
        };
        let sentences = Vec::from_iter(self.harvesters.iter().filter_map(sentence));
        let lead = "Ants that harvest are left out of the best buys, and judged by their food.";
        (!sentences.is_empty()).then(|| format!("{lead} {}", sentences.join(" ")))
    }

    pub(super) fn json(&self) -> Value {
        let trial = |entry @ Entry { subject, measured, .. }: &Entry<Worth>| {
            let Trial { ant, bee_health, .. } = subject.trial;
            let ant = self.stage.kind(ant);
            json!({
                "ant": ant.name, "bee": self.bee(entry), "cost": ant.cost,
                "bee_health": bee_health, "step": subject.trial.step(self.stage), "battles": measured.battles(),
                "worth": estimate(entry, DAMAGE), "delay": estimate(entry, DELAY), "food": estimate(entry, FOOD),
                "payback_turns": subject.food.map(|_| payback(ant)),
            })
        };
        self.trials.iter().map(trial).collect()
    }
}

//! The kinds at equal cost. Every figure and sentence on who wins is read from the table of pairs.

use std::collections::BTreeMap;

use sandtable_core::Sort;
use sandtable_core::experiment::{MetricKind, Ranking, Record, Results, place_words, unbeaten_finding};
use sandtable_core::report::{Cell, Report, Section, Table, counted, counted_each, thousands};
use serde_json::{Value, json};

use crate::experiment::duel::{Duel, LARGEST_ARMY};
use crate::experiment::studies::{Experiment, FieldMetrics};

/// With more kinds than this, their symbols head the columns, so that the table fits a terminal.
const NAMED_COLUMNS_MAX: usize = 6;

/// Its methods name a kind by its index in the experiment's kinds.
struct EqualCost<'a> {
    experiment: &'a Experiment,
    results: &'a Results,
    names: Vec<&'a str>,
    duels: BTreeMap<[usize; 2], &'a Duel>,
}

/// `study` is the index of the field, and `field` has its metrics for each kind.
pub(super) fn add(
    report: &mut Report,
    experiment: &Experiment,
    results: &Results,
    study: usize,
    field: &[FieldMetrics],
) {
    let names = (0..experiment.kinds.len()).map(|kind| experiment.kind(kind).name.as_str()).collect();
    let duels = experiment.duels.iter().map(|duel| (duel.kinds, duel)).collect();
    let table = EqualCost { experiment, results, names, duels };
    report.findings.extend(table.ranking_finding());
    report.findings.extend(unbeaten_finding(&table.names, |a, b| experiment.record(results, a, b)));
    report.sections.extend([table.standings(), table.wins()]);
    report.sections.extend(table.budget().is_none().then(|| table.sizes()));
    report.sections.push(table.damage(study, field).page_only());
    report.json["budget"] = table.budget().map(number).into();
    report.json["duels"] = experiment.duels.iter().map(|duel| table.duel_json(duel)).collect();
    report.json["kinds"] = table.kinds().map(|kind| table.kind_json(kind)).collect();
}

/// A whole number stays one, for readers that tell the two types apart.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 { json!(value as u64) } else { json!(value) }
}

/// An army's mean size, to a tenth of a unit.
fn size(count: f64) -> String {
    format!("{count:.1}").trim_end_matches(".0").to_owned()
}

impl EqualCost<'_> {
    fn kinds(&self) -> std::ops::Range<usize> {
        0..self.names.len()
    }

    /// The budget, if every pair has the same one.
    fn budget(&self) -> Option<f64> {
        let first = self.experiment.duels.first()?.budget;
        self.experiment.duels.iter().all(|duel| duel.budget == first).then_some(first)
    }

    /// The mean sizes of the armies of `a` and of `b`.
    fn counts(&self, a: usize, b: usize) -> Option<[f64; 2]> {
        let [first, second] = self.duels.get(&[a.min(b), a.max(b)])?.counts;
        Some(if a < b { [first, second] } else { [second, first] })
    }

    /// There is none until the kind has met every other.
    fn overall(&self, kind: usize) -> Option<Record> {
        let row = self.kinds().filter(|&other| other != kind);
        Record::overall(
            &row.map(|other| self.experiment.record(self.results, kind, other)).collect::<Option<Vec<_>>>()?,
        )
    }

    fn ranking_finding(&self) -> Option<String> {
        let wins = |kind: usize| Some((self.names[kind], self.overall(kind)?.wins));
        let ranking = self.kinds().map(wins).collect::<Option<Ranking<_>>>()?;
        let budget = self.budget().map_or_else(String::new, |it| format!(", on a budget of {}", thousands(it as u64)));
        let best = ranking.best();
        let mut finding = match best[0].1.mean {
            0.0 => format!("At equal cost{budget}, no kind wins: every battle ends in a draw."),
            _ => format!(
                "At equal cost{budget}, the kind that wins most often is {}.",
                place_words(&best, MetricKind::Share)
            ),
        };
        if best.len() < self.names.len() {
            let worst = place_words(&ranking.worst(), MetricKind::Share);
            finding += &format!(" The kind that wins least often is {worst}.");
        }
        finding.extend(self.experiment.left_out().map(|who| format!(" The table leaves out {who}.")));
        Some(finding)
    }

    fn standings(&self) -> Section {
        let mut rows = Vec::from_iter(self.kinds().map(|kind| (kind, self.overall(kind))));
        let wins = |record: Option<Record>| record.map_or(-1.0, |record| record.wins.mean);
        rows.order_by(|a, b| wins(b.1).total_cmp(&wins(a.1)));
        let row = |(kind, record): (usize, Option<Record>)| {
            let cost = self.experiment.kind(kind).cost();
            let heading = [Cell::text(self.names[kind]), Cell::number(cost.into(), thousands(cost.into()))];
            heading.into_iter().chain(Record::columns(record))
        };
        let note = "The average of each kind's row in the table of who beats whom, with the 95% interval of its wins. \
                    Two kinds that cannot hit each other draw.";
        let table = Table::new(["kind", "cost", "wins", "draws", "losses"], rows.into_iter().map(row));
        Section::new("Kinds at equal cost", note, table)
    }

    /// The headings of the rows, and of the columns.
    fn headings(&self) -> (Vec<String>, Vec<String>) {
        let headings = self.kinds().map(|kind| {
            let (name, symbol) = (self.names[kind], self.experiment.kind(kind).symbol());
            (format!("{name} ({symbol})"), if self.names.len() > NAMED_COLUMNS_MAX { symbol } else { name.to_owned() })
        });
        headings.unzip()
    }

    fn wins(&self) -> Section {
        let (rows, columns) = self.headings();
        let mut table = Table::grid("kind", &rows, &columns, |a, b| self.cell(a, b));
        let sizes = match self.budget() {
            Some(budget) => {
                table.columns.insert(1, "army".into());
                for (kind, row) in table.rows.iter_mut().enumerate() {
                    let count = budget / f64::from(self.experiment.kind(kind).cost());
                    row.insert(1, Cell::number(count, size(count)));
                }
                format!("\"army\" is the average number of units that the budget of {} buys.", thousands(budget as u64))
            }
            None => "The next table has the sizes of the armies.".to_owned(),
        };
        let battles = self.experiment.pairs.iter().map(|(_, study)| self.results.studies[study].battles());
        let note = format!(
            "How often an army of the row's kind beats an army of the column's kind, in {} for each pair. Both \
             advance and attack whatever they meet. {sizes} Smaller or larger armies may have another winner. {} A \
             dash means that neither can hit the other.",
            counted_each(battles, "battle"),
            Record::CELL_NOTE
        );
        Section::new("Who beats whom", note, table)
    }

    fn cell(&self, a: usize, b: usize) -> Cell {
        let Some([own, other]) = self.counts(a, b) else { return Cell::text("") };
        let armies = format!("{} {} against {} {}", size(own), self.names[a], size(other), self.names[b]);
        match self.experiment.record(self.results, a, b) {
            None => Cell::text("not played"),
            Some(record) if record == Record::HARMLESS => {
                Cell { detail: format!("{armies}: neither can hit the other."), ..Cell::text("-") }
            }
            Some(record) => Cell { study: self.experiment.pairs.study(a, b), ..record.cell(&armies) },
        }
    }

    fn sizes(&self) -> Section {
        let (rows, columns) = self.headings();
        let cell = |a, b| self.counts(a, b).map_or(Cell::text(""), |[own, _]| Cell::number(own, size(own)));
        let note = format!(
            "The average number of units that the row's kind fields against the column's. The two armies cost the \
             same, but the pairs' budgets differ: an army has from 1 to {LARGEST_ARMY} units, and a number of units \
             that is asked for goes to the dearer kind of each pair."
        );
        Section::new("Army sizes", note, Table::grid("kind", &rows, &columns, cell))
    }

    fn damage(&self, study: usize, field: &[FieldMetrics]) -> Section {
        let measured = &self.results.studies[study];
        let table = Table::grid("kind", &self.names, &["damage", "overkill", "friendly damage"], |kind, column| {
            let FieldMetrics { damage, overkill, friendly_damage, .. } = field[kind];
            Cell::mean(MetricKind::Share, measured.estimate([damage, overkill, friendly_damage][column]))
        });
        let note = format!(
            "From {} in which the pairs take turns. Damage is the share of the enemy's health that is gone at the \
             end. Overkill is the damage to enemies beyond what they had left, as a share of that same health. \
             Friendly damage is the share of its own health that an army takes from itself.",
            counted(measured.battles(), "battle")
        );
        Section::new("Damage and waste", note, table)
    }

    fn duel_json(&self, &Duel { kinds: [a, b], counts, budget }: &Duel) -> Value {
        let pairs = &self.experiment.pairs;
        let [a_wins, b_wins, draws] = pairs.outcomes(self.results, a, b);
        json!({
            "a": self.names[a], "b": self.names[b], "a_units": number(counts[0]), "b_units": number(counts[1]),
            "a_cost": number(budget), "b_cost": number(budget),
            "battles": pairs.battles(self.results, a, b), "a_wins": a_wins, "b_wins": b_wins, "draws": draws,
        })
    }

    fn kind_json(&self, kind: usize) -> Value {
        let record = self.overall(kind);
        json!({"kind": self.names[kind], "wins": record.map(|it| it.wins), "draws": record.map(Record::draws)})
    }
}

//! The report on two given armies: who wins, and what each side loses.

use sandtable_core::experiment::{Estimate, Measured, MetricId, MetricKind, Verdict};
use sandtable_core::report::{Cell, Keep, LeftOut, Report, Section, Shade, Table, counted, format_value};
use serde_json::{Value, json};

use super::kills::{self, Kill};
use crate::engine::Lineup;
use crate::experiment::studies::{ArmyStudy, Experiment};
use crate::phrases::{at_most, rounded};

/// The table of kills shows up to this many entries of each army.
const MAX_ENTRIES_IN_TABLES: usize = 24;
const MAX_PAIRS_IN_JSON: usize = 10_000;

struct Fight<'a> {
    experiment: &'a Experiment,
    armies: &'a [Lineup; 2],
    study: &'a ArmyStudy,
    measured: &'a Measured,
}

pub(in crate::experiment) fn report(experiment: &Experiment, study: &ArmyStudy, measured: &Measured) -> Report {
    let (armies, battles) = (&study.lineups, measured.battles());
    let fight = Fight { experiment, armies, study, measured };
    let mut sections = vec![fight.results_section(battles)];
    if armies.iter().any(|army| army.len() > 1) {
        sections.push(fight.losses_section());
    }
    sections.push(fight.kills_section());
    Report {
        title: format!("{} against {}", fight.name(0), fight.name(1)),
        findings: fight.findings(),
        sections,
        json: json!({
            "engine": experiment.search.name(),
            "battles": battles,
            "armies": [fight.army_json(0), fight.army_json(1)],
            "pairs": fight.pairs_json(),
            "prices": [],
        }),
        ..Report::default()
    }
}

impl Fight<'_> {
    fn name(&self, army: usize) -> String {
        let entry = |&(kind, count): &(usize, u32)| format!("{count} {}", self.experiment.scenario.label(kind));
        at_most(5, &Vec::from_iter(self.armies[army].iter().map(entry)))
    }

    fn mean(&self, metric: MetricId) -> f64 {
        self.measured.mean(metric).unwrap_or(0.0)
    }

    fn size(&self, army: usize) -> u32 {
        self.armies[army].iter().map(|(_, count)| count).sum()
    }

    fn cost(&self, army: usize) -> f64 {
        let rules = &self.experiment.scenario.rules;
        self.armies[army]
            .iter()
            .map(|&(kind, count)| f64::from(count) * rules.side(army).own_mean(rules.model.unit.cost, kind))
            .sum()
    }

    /// Each entry of an army, with the mean number of its units that are lost.
    fn losses(&self, army: usize) -> impl Iterator<Item = (usize, u32, f64)> {
        let (lost, battles) = (&self.measured.tally[self.study.armies[army].lost_by_entry], self.measured.battles());
        let entries = self.armies[army].iter().zip(lost);
        entries.map(move |(&(kind, count), &lost)| (kind, count, lost as f64 / battles.max(1) as f64))
    }

    fn findings(&self) -> Vec<String> {
        let ArmyStudy { armies, draws, stalemates, seconds, .. } = self.study;
        let [Some(first), Some(second)] = armies.each_ref().map(|army| self.measured.estimate(army.side.wins)) else {
            return Vec::new();
        };
        let wins = [first, second];
        let [draws, stalemates, seconds] = [draws, stalemates, seconds].map(|&metric| self.mean(metric));
        let share = |army: usize| Cell::interval(MetricKind::Share, Some(wins[army])).text;
        let mut findings =
            vec![match (0..2).find(|&army| Verdict::between(wins[army], wins[1 - army]) == Verdict::Above) {
                Some(army) => format!(
                    "Army {} ({}) wins {} of the battles, and loses {}.",
                    army + 1,
                    self.name(army),
                    share(army),
                    format_value(MetricKind::Share, wins[1 - army].mean)
                ),
                None if first.mean + second.mean == 0.0 => "Neither army wins.".into(),
                None => format!("Too close to call: army 1 wins {}, and army 2 wins {}.", share(0), share(1)),
            }];
        findings.extend((draws > 0.0).then(|| {
            format!("In {} of the battles both armies are wiped out.", format_value(MetricKind::Share, draws))
        }));
        findings.extend((stalemates > 0.0).then(|| {
            format!(
                "In {} of the battles both armies survive, because nobody can do any more harm or the time is up.",
                format_value(MetricKind::Share, stalemates)
            )
        }));
        let loss = |army: usize| {
            format!(
                "{} of {} units, costing {}",
                rounded(self.mean(armies[army].lost)),
                self.size(army),
                rounded(self.mean(armies[army].cost_lost))
            )
        };
        findings.push(format!("Army 1 loses {}. Army 2 loses {}.", loss(0), loss(1)));
        findings.push(format!("A battle lasts {} s on average.", rounded(seconds)));
        findings
    }

    fn results_section(&self, battles: u64) -> Section {
        let amount = |number: f64| Cell::number(number, rounded(number));
        let [draws, stalemates] = [self.study.draws, self.study.stalemates].map(|metric| self.measured.mean(metric));
        let draws = draws.zip(stalemates).map(|(draws, stalemates)| draws + stalemates);
        let row = |army: usize| {
            let (own, other) = (&self.study.armies[army], &self.study.armies[1 - army]);
            let shade = Some(Shade::Balance(self.mean(own.side.wins) - self.mean(other.side.wins)));
            [
                Cell::text(format!("army {}", army + 1)),
                Cell {
                    shade,
                    study: Some(0),
                    ..Cell::interval(MetricKind::Share, self.measured.estimate(own.side.wins))
                },
                Cell::mean(MetricKind::Share, draws.map(Estimate::exact)),
                Cell::mean(MetricKind::Share, self.measured.estimate(own.hp)),
                amount(self.size(army).into()),
                amount(self.mean(own.lost)),
                amount(self.cost(army)),
                amount(self.mean(own.cost_lost)),
            ]
        };
        let columns = ["", "wins", "draws", "HP left", "units", "units lost", "cost", "cost lost"];
        let table = Table::new(columns, [0, 1].map(row));
        let note = format!(
            "Averages over {}. The 95% interval is in brackets. Draws include stalemates.",
            counted(battles, "battle")
        );
        Section::new("The armies", note, table)
    }

    fn losses_section(&self) -> Section {
        let mut rows = Vec::new();
        for army in 0..2 {
            rows.extend(self.losses(army).map(|(kind, count, lost)| {
                vec![
                    Cell::text(self.experiment.scenario.label(kind)),
                    Cell::number(army as f64 + 1.0, (army + 1).to_string()),
                    Cell::number(count.into(), count.to_string()),
                    Cell::number(lost, rounded(lost)),
                ]
            }));
        }
        Section::new("Losses by kind", "", Table::new(["", "army", "units", "lost"], rows))
    }

    /// Each kind of one army with each kind of the other, both ways round.
    fn pairs(&self) -> impl Iterator<Item = (usize, (usize, u32), (usize, u32))> {
        let of_army = move |army: usize| {
            self.armies[army]
                .iter()
                .flat_map(move |&own| self.armies[1 - army].iter().map(move |&enemy| (army, own, enemy)))
        };
        (0..2).flat_map(of_army)
    }

    fn kills_section(&self) -> Section {
        let scenario = &self.experiment.scenario;
        let [rows, columns] =
            self.armies.each_ref().map(|army| Vec::from_iter(army.iter().map(|&(kind, _)| scenario.label(kind))));
        let cell = |row: usize, column: usize| {
            let (kind, enemy) = (self.armies[0][row].0, self.armies[1][column].0);
            let [kill, death] =
                [Kill::of(&scenario.rules, 0, kind, enemy), Kill::of(&scenario.rules, 1, enemy, kind)].map(kills::cell);
            Cell::text(format!("{}, {}", kill.text, death.text))
        };
        let note = "A cell such as \"4/18, 6/12\" means that one unit of the row's kind kills one of the column's in 4 \
                    hits and 18 seconds, and is killed by it in 6 hits and 12 seconds. The seconds allow for misses.";
        let mut left_out = LeftOut::default();
        let [rows, columns] = [(rows, "kinds of army 1"), (columns, "kinds of army 2")]
            .map(|(kinds, what)| left_out.cut(kinds, Keep::First(MAX_ENTRIES_IN_TABLES), what, ""));
        Section::new("Hits and seconds to kill", note, Table::grid("", &rows, &columns, cell)).leaving_out(left_out)
    }

    fn army_json(&self, army: usize) -> Value {
        let scenario = &self.experiment.scenario;
        let (names, text) = (scenario.rules.kinds(), scenario.army(&self.armies[army]).to_string());
        let entry = |(kind, count, lost): (usize, u32, f64)| json!({"kind": names[kind], "count": count, "lost": lost});
        let kinds: Value = self.losses(army).map(entry).collect();
        json!({"army": text, "units": self.size(army), "cost": self.cost(army), "kinds": kinds})
    }

    fn pairs_json(&self) -> Value {
        let rules = &self.experiment.scenario.rules;
        let pair = |(army, (a, a_count), (b, b_count)): (usize, (usize, u32), (usize, u32))| {
            let kill = Kill::of(rules, army, a, b);
            json!({
                "a": rules.kinds()[a],
                "b": rules.kinds()[b],
                "a_count": a_count,
                "b_count": b_count,
                "hits_to_kill": kill.map(|kill| kill.hits),
                "seconds_to_kill": kill.map(|kill| kill.seconds),
            })
        };
        // Armies of hundreds of kinds would have a million pairs.
        let count = self.armies[0].len() * self.armies[1].len();
        if count <= MAX_PAIRS_IN_JSON { self.pairs().map(pair).collect() } else { Value::Null }
    }
}

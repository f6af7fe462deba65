//! The report on two given armies: who wins, and what each side loses.

use sandtable_core::experiment::{Estimate, MetricKind, Results};
use sandtable_core::report::{Body, Cell, Report, Section, Shade, Table, counted, format_value};
use serde_json::{Value, json};

use super::kills::{self, Kill};
use crate::engine::Lineup;
use crate::experiment::Experiment;
use crate::phrases::{at_most, rounded};

/// A table of kills is drawn for armies of up to this many entries.
const MAX_ENTRIES_IN_TABLES: usize = 24;
const MAX_PAIRS_IN_JSON: usize = 10_000;

struct Fight<'a> {
    experiment: &'a Experiment,
    armies: &'a [Lineup; 2],
    results: &'a Results,
}

pub(in crate::experiment) fn report(experiment: &Experiment, armies: &[Lineup; 2], results: &Results) -> Report {
    let fight = Fight { experiment, armies, results };
    let battles = results.studies[0].tally.battles;
    let mut sections = vec![fight.results_section(battles)];
    if armies.iter().any(|army| army.len() > 1) {
        sections.push(fight.losses_section());
    }
    sections.extend(fight.kills_section());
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

    fn metric(&self, stem: &str, army: usize) -> Option<Estimate> {
        self.results.get(&format!("{stem}.{}", army + 1))
    }

    fn mean(&self, stem: &str, army: usize) -> f64 {
        self.metric(stem, army).map_or(0.0, |estimate| estimate.mean)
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
        let tally = &self.results.studies[0].tally;
        let lost = &tally.counters[if army == 0 { 0 } else { self.armies[0].len() }..];
        self.armies[army]
            .iter()
            .zip(lost)
            .map(|(&(kind, count), &lost)| (kind, count, lost as f64 / tally.battles.max(1) as f64))
    }

    fn findings(&self) -> Vec<String> {
        let (Some(first), Some(second)) = (self.metric("army", 0), self.metric("army", 1)) else { return Vec::new() };
        let wins = [first, second];
        let [draws, stalemates, seconds] =
            ["draws", "stalemates", "seconds"].map(|name| self.results.get(name).map_or(0.0, |it| it.mean));
        let share = |army: usize| Cell::interval(MetricKind::Share, Some(wins[army])).text;
        let mut findings = vec![match (0..2).find(|&army| wins[army].low > wins[1 - army].high) {
            Some(army) => format!(
                "Army {} ({}) wins {} of the battles, and loses {}.",
                army + 1,
                self.name(army),
                share(army),
                format_value(MetricKind::Share, wins[1 - army].mean)
            ),
            None if first.mean + second.mean == 0.0 => "Neither army wins.".into(),
            None => format!("It is too close to call: army 1 wins {}, and army 2 wins {}.", share(0), share(1)),
        }];
        findings
            .extend((draws > 0.0).then(|| format!("In {} both armies fall.", format_value(MetricKind::Share, draws))));
        findings.extend((stalemates > 0.0).then(|| {
            format!(
                "In {} both still stand, when nobody can do any more harm or the time is up.",
                format_value(MetricKind::Share, stalemates)
            )
        }));
        let loss = |army| {
            format!(
                "{} of {} units, costing {}",
                rounded(self.mean("army_lost", army)),
                self.size(army),
                rounded(self.mean("army_cost_lost", army))
            )
        };
        findings.push(format!("Army 1 loses {}. Army 2 loses {}.", loss(0), loss(1)));
        findings.push(format!("A battle lasts {} s on average.", rounded(seconds)));
        findings
    }

    fn results_section(&self, battles: u64) -> Section {
        let amount = |number: f64| Cell::number(number, rounded(number));
        let row = |army: usize| {
            let shade = Some(Shade::Balance(self.mean("army", army) - self.mean("army", 1 - army)));
            vec![
                Cell::text(format!("army {}", army + 1)),
                Cell { shade, study: Some(0), ..Cell::interval(MetricKind::Share, self.metric("army", army)) },
                Cell::mean(MetricKind::Share, self.metric("army_hp", army)),
                amount(self.size(army).into()),
                amount(self.mean("army_lost", army)),
                amount(self.cost(army)),
                amount(self.mean("army_cost_lost", army)),
            ]
        };
        let columns = ["", "wins", "HP left", "units", "units lost", "cost", "cost lost"].map(String::from).into();
        let table = Table { columns, rows: vec![row(0), row(1)] };
        Section::new("The armies", format!("Means of {}.", counted(battles, "battle")), Body::Table(table))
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
        Section::new(
            "Losses by kind",
            "",
            Body::Table(Table { columns: ["", "army", "units", "lost"].map(String::from).into(), rows }),
        )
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

    fn is_small(&self) -> bool {
        self.armies.iter().all(|army| army.len() <= MAX_ENTRIES_IN_TABLES)
    }

    fn kills_section(&self) -> Option<Section> {
        let scenario = &self.experiment.scenario;
        let (own, enemies) = (&self.armies[0], &self.armies[1]);
        let row = |&(kind, _): &(usize, u32)| {
            let cell = |&(enemy, _): &(usize, u32)| {
                let [kill, death] =
                    [Kill::of(&scenario.rules, 0, kind, enemy), Kill::of(&scenario.rules, 1, enemy, kind)]
                        .map(kills::cell);
                Cell::text(format!("{}, {}", kill.text, death.text))
            };
            [Cell::text(scenario.label(kind))].into_iter().chain(enemies.iter().map(cell)).collect()
        };
        let columns = [""].into_iter().chain(enemies.iter().map(|&(enemy, _)| scenario.label(enemy))).map(String::from);
        let note = "The hits/seconds that one of the row needs for one of the column, and then the reverse. The seconds count misses.";
        self.is_small().then(|| {
            Section::new(
                "Hits and seconds to kill",
                note,
                Body::Table(Table { columns: columns.collect(), rows: own.iter().map(row).collect() }),
            )
        })
    }

    fn army_json(&self, army: usize) -> Value {
        let scenario = &self.experiment.scenario;
        let entry = |(kind, count, lost): (usize, u32, f64)| json!({"kind": scenario.rules.kinds()[kind], "count": count, "lost": lost});
        let kinds: Value = self.losses(army).map(entry).collect();
        json!({"army": scenario.army(&self.armies[army]).to_string(), "units": self.size(army), "cost": self.cost(army), "kinds": kinds})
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

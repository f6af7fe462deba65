//! What `matchups` shows for artillery.

use sandtable_core::experiment::{Estimate, MetricKind, Results};
use sandtable_core::report::{Body, Cell, Report, Section, Shade, Table, format_value, thousands};
use serde_json::{Value, json};

use crate::experiment::{Experiment, StudyKind};

struct Standings<'a> {
    tournament: &'a Experiment,
    results: &'a Results,
}

pub(crate) fn report(tournament: &Experiment, results: &Results) -> Report {
    let standings = Standings { tournament, results };
    let duels = (tournament.kinds.len() > 1).then(|| standings.duel_table());
    Report {
        title: "Artillery: gunner against gunner".into(),
        findings: standings.findings(),
        sections: duels.into_iter().chain([standings.gunner_table()]).chain(standings.scenario_table()).collect(),
        json: standings.json(),
        ..Report::default()
    }
}

impl Standings<'_> {
    fn of(&self, family: &str, kind: usize) -> Option<Estimate> {
        self.results.get(&format!("{family}.{}", self.tournament.name(kind)))
    }

    fn between(&self, family: &str, a: usize, b: usize) -> Option<Estimate> {
        self.of(&format!("{family}.{}", self.tournament.name(a)), b)
    }

    fn study(&self, bout: StudyKind) -> Option<usize> {
        self.tournament.bouts.iter().position(|&other| other == bout)
    }

    fn findings(&self) -> Vec<String> {
        let share = |estimate: Estimate| format_value(MetricKind::Share, estimate.mean);
        let mut ranked: Vec<(&str, Estimate)> = self
            .tournament
            .kinds
            .iter()
            .filter_map(|&kind| Some((self.tournament.name(kind), self.of("wins", kind)?)))
            .collect();
        ranked.sort_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
        let mut findings = Vec::new();
        if let [(best, most), .., (worst, least)] = ranked[..] {
            findings.push(match most.low > least.high {
                true => format!(
                    "The best gunner is {best}, which wins {} of its duels; the worst is {worst}, at {}.",
                    share(most),
                    share(least)
                ),
                false => "No gunner is measurably better than another.".into(),
            });
        }
        if let Some(first) = self.results.get("first_shot") {
            findings.push(format!("The tank that shoots first wins {} of the duels that are decided.", share(first)));
        }
        findings.push(match self.results.get("turns").zip(self.results.get("draws")) {
            Some((turns, draws)) => {
                let drawn = if draws.mean == 0.0 { "none".into() } else { share(draws) };
                format!("Duels take {:.1} shots on average, and {drawn} end in a draw.", turns.mean)
            }
            None => "No duel was played.".into(),
        });
        findings
    }

    fn duel_table(&self) -> Section {
        let kinds = &self.tournament.kinds;
        let cell = |a: usize, b: usize| {
            let (wins, losses) = (self.between("duel", a, b), self.between("duel", b, a));
            Cell {
                shade: wins.zip(losses).map(|(wins, losses)| Shade::Balance(wins.mean - losses.mean)),
                detail: wins.map(|_| Cell::interval(MetricKind::Share, wins).text).unwrap_or_default(),
                study: self.study(StudyKind::Pair([a.min(b), a.max(b)])),
                ..Cell::mean(MetricKind::Share, wins)
            }
        };
        let row = |&a: &usize| {
            [Cell::text(self.tournament.name(a))].into_iter().chain(kinds.iter().map(|&b| cell(a, b))).collect()
        };
        let columns = ["gunner"]
            .into_iter()
            .chain(kinds.iter().map(|&kind| self.tournament.name(kind)))
            .map(String::from)
            .collect();
        let note = format!(
            "How often the row beats the column, in {} duels a pair. Each terrain is played from both sides, and with \
             either gunner shooting first.",
            thousands(self.results.studies[1].tally.battles)
        );
        Section::new("Duels", note, Body::Table(Table { columns, rows: kinds.iter().map(row).collect() }))
    }

    fn gunner_table(&self) -> Section {
        let row = |&kind: &usize| {
            vec![
                Cell::text(self.tournament.name(kind)),
                Cell {
                    study: self.study(StudyKind::Field),
                    ..Cell::interval(MetricKind::Share, self.of("wins", kind))
                },
                Cell::mean(MetricKind::Share, self.of("hits", kind)),
                Cell::mean(MetricKind::Amount, self.of("damage", kind)),
            ]
        };
        let columns = ["gunner", "wins", "shots that hurt", "HP a shot"].map(String::from).into();
        let note = format!("Over {} duels of all pairs in turn.", thousands(self.results.studies[0].tally.battles));
        Section::new(
            "Gunners",
            note,
            Body::Table(Table { columns, rows: self.tournament.kinds.iter().map(row).collect() }),
        )
    }

    fn scenario_table(&self) -> Option<Section> {
        let study = Some(self.study(StudyKind::Scenario)?);
        let row = |(tank, &(kind, _)): (usize, &(usize, _))| {
            let wins = Cell { study, ..Cell::interval(MetricKind::Share, self.results.get(&format!("tank.{tank}"))) };
            vec![Cell::text(tank.to_string()), Cell::text(self.tournament.name(kind)), wins]
        };
        let rows = self.tournament.scenario.tanks.iter().enumerate().map(row).collect();
        let table = Table { columns: ["tank", "gunner", "wins"].map(String::from).into(), rows };
        Some(Section::new("The file's tanks", "As the file places them, with nothing swapped.", Body::Table(table)))
    }

    fn json(&self) -> Value {
        let name = |kind| self.tournament.name(kind);
        let duels = self.tournament.bouts.iter().zip(&self.results.studies).filter_map(|(bout, measured)| {
            let &StudyKind::Pair([a, b]) = bout else { return None };
            let (battles, [a_wins, b_wins]) = (measured.tally.battles, [0, 2].map(|metric| measured.tally.sums[metric].value as u64));
            let draws = battles - a_wins - b_wins;
            Some(json!({"a": name(a), "b": name(b), "battles": battles, "a_wins": a_wins, "b_wins": b_wins, "draws": draws}))
        });
        let gunners = self.tournament.kinds.iter().map(|&kind| {
            json!({"kind": name(kind), "wins": self.of("wins", kind), "hits": self.of("hits", kind), "damage": self.of("damage", kind)})
        });
        json!({"duels": Value::from_iter(duels), "gunners": Value::from_iter(gunners)})
    }
}

//! What `matchups` shows for artillery.

use sandtable_core::experiment::{
    Estimate, Measured, MetricId, MetricKind, Ranking, Record, Results, Verdict, drawn, place_words, winner_finding,
};
use sandtable_core::report::{Cell, Report, Section, Table, counted, counted_each, format_value};
use serde_json::{Value, json};

use super::studies::{Experiment, Field, GunnerMetrics, StudyKind};

/// The table of duels, from which every figure and sentence on who wins is read. Gunners are the scenario's kinds.
struct Duels<'a> {
    experiment: &'a Experiment,
    results: &'a Results,
}

pub(super) fn report(experiment: &Experiment, results: &Results) -> Report {
    let duels = Duels { experiment, results };
    let mut report = Report {
        title: "Artillery: gunner against gunner".into(),
        findings: Vec::from_iter(duels.finding()),
        sections: if experiment.pairs.is_empty() { Vec::new() } else { vec![duels.table(), duels.gunner_table()] },
        json: json!({"duels": duels.json()}),
        ..Report::default()
    };
    for (study, (kind, measured)) in experiment.study_kinds.iter().zip(&results.studies).enumerate() {
        match kind {
            StudyKind::Field(field) => {
                report.findings.extend(field_findings(field, measured, duels.draws()));
                report.sections.push(shot_table(experiment, study, field, measured));
                report.json["gunners"] = gunners_json(&duels, field, measured);
            }
            StudyKind::Scenario(wins) => add_scenario(&mut report, experiment, study, wins, measured),
            StudyKind::Pair(..) => {}
        }
    }
    report
}

impl Duels<'_> {
    fn record(&self, a: usize, b: usize) -> Option<Record> {
        self.experiment.pairs.record(self.results, a, b)
    }

    fn rivals(&self, gunner: usize) -> impl Iterator<Item = usize> {
        self.experiment.kinds.iter().copied().filter(move |&rival| rival != gunner)
    }

    /// There is none until the gunner has met every rival.
    fn overall(&self, gunner: usize) -> Option<Record> {
        Record::overall(&self.rivals(gunner).map(|rival| self.record(gunner, rival)).collect::<Option<Vec<_>>>()?)
    }

    fn draws(&self) -> Option<f64> {
        let records = self.experiment.pairs.iter().filter_map(|([a, b], _)| self.record(a, b));
        Record::overall(&Vec::from_iter(records)).map(Record::draws)
    }

    fn finding(&self) -> Option<String> {
        let wins = |&gunner: &usize| Some((self.experiment.name(gunner), self.overall(gunner)?.wins));
        let ranking = self.experiment.kinds.iter().map(wins).collect::<Option<Ranking<_>>>()?;
        let best = ranking.best();
        let mut finding =
            format!("By its share of wins, the best gunner is {}.", place_words(&best, MetricKind::Share));
        if best.len() < ranking.entries().len() {
            finding += &format!(" The worst is {}.", place_words(&ranking.worst(), MetricKind::Share));
        }
        Some(finding)
    }

    fn table(&self) -> Section {
        let Experiment { kinds, pairs, .. } = self.experiment;
        let names = Vec::from_iter(kinds.iter().map(|&kind| self.experiment.name(kind)));
        let table = Table::square("gunner", &names, |row, column| match self.record(kinds[row], kinds[column]) {
            Some(record) => Cell {
                study: pairs.study(kinds[row], kinds[column]),
                ..record.cell(&format!("{} against {}", names[row], names[column]))
            },
            None => Cell::text("-"),
        });
        let note = format!(
            "How often the gunner in the row beats the gunner in the column. Each pair plays {}. Each terrain is \
             played from both sides, and with either gunner shooting first. {}",
            counted_each(pairs.iter().map(|(_, study)| self.results.studies[study].battles()), "duel"),
            Record::CELL_NOTE
        );
        Section::new("Duels", note, table)
    }

    /// The study of the rival against which a gunner does most nearly as it does overall.
    fn typical_study(&self, gunner: usize) -> Option<usize> {
        let overall = self.overall(gunner)?.wins.mean;
        let distance = |rival| Some((rival, (self.record(gunner, rival)?.wins.mean - overall).abs()));
        let (rival, _) = self.rivals(gunner).filter_map(distance).min_by(|a, b| a.1.total_cmp(&b.1))?;
        self.experiment.pairs.study(gunner, rival)
    }

    fn gunner_table(&self) -> Section {
        let row = |&gunner: &usize| {
            let [wins, draws, losses] = Record::columns(self.overall(gunner));
            [
                Cell::text(self.experiment.name(gunner)),
                Cell { study: self.typical_study(gunner), ..wins },
                draws,
                losses,
            ]
        };
        let table = Table::new(["gunner", "wins", "draws", "losses"], self.experiment.kinds.iter().map(row));
        Section::new("Gunners", "The average of each gunner's row of duels. The 95% interval is in brackets.", table)
    }

    fn json(&self) -> Value {
        let Self { experiment, results } = self;
        let duel = |([a, b], study): ([usize; 2], usize)| {
            let [a_wins, b_wins, draws] = experiment.pairs.outcomes(results, a, b);
            json!({
                "a": experiment.name(a), "b": experiment.name(b), "battles": results.studies[study].battles(),
                "a_wins": a_wins, "b_wins": b_wins, "draws": draws,
            })
        };
        experiment.pairs.iter().map(duel).collect()
    }
}

/// `draws` is their share in the table of duels, which a lone gunner does not have.
fn field_findings(field: &Field, measured: &Measured, draws: Option<f64>) -> Vec<String> {
    let mut findings = Vec::new();
    if let Some(first) = measured.estimate(field.first_shot) {
        let verdict = match Verdict::against(first, 0.5) {
            Verdict::Above => "Shooting first helps",
            Verdict::Below => "Shooting first is a handicap",
            Verdict::Equal | Verdict::TooClose => "Whether shooting first helps is too close to call",
        };
        findings.push(format!(
            "{verdict}: the tank that does wins {} of the duels that have a winner.",
            Cell::interval(MetricKind::Share, Some(first)).text
        ));
    }
    findings.extend(measured.mean(field.turns).zip(draws.or(measured.mean(field.draws))).map(|(turns, draws)| {
        let drawn = if draws == 0.0 { "none".into() } else { format_value(MetricKind::Share, draws) };
        format!("Duels take {turns:.1} shots on average, and {drawn} end in a draw.")
    }));
    findings
}

fn shot_table(experiment: &Experiment, study: usize, field: &Field, measured: &Measured) -> Section {
    let row = |gunner: &GunnerMetrics| {
        let hits = Cell::mean(MetricKind::Share, measured.estimate(gunner.hits));
        let amounts = [gunner.damage, gunner.overkill, gunner.friendly_damage]
            .map(|metric| Cell::mean(MetricKind::Amount, measured.estimate(metric)));
        [Cell::text(experiment.name(gunner.kind)), Cell { study: Some(study), metric: Some(gunner.hits), ..hits }]
            .into_iter()
            .chain(amounts)
    };
    let note = format!(
        "From {} in which the pairs of gunners take turns. The last three columns are HP a shot: taken from the \
         enemy, wasted on an enemy that had less left, and taken from the gunner's own tank.",
        counted(measured.battles(), "duel")
    );
    let columns = ["gunner", "shots that hurt", "damage", "overkill", "to itself"];
    Section::new("Shots", note, Table::new(columns, field.gunners.iter().map(row)))
}

fn add_scenario(report: &mut Report, experiment: &Experiment, study: usize, wins: &[MetricId], measured: &Measured) {
    let Some(wins) = wins.iter().map(|&wins| measured.estimate(wins)).collect::<Option<Vec<_>>>() else { return };
    let draws = Cell::mean(MetricKind::Share, Some(Estimate::exact(drawn(wins.iter().copied()))));
    let gunners = experiment.scenario.tanks.iter().map(|&(kind, _)| experiment.name(kind));
    let tanks = gunners.zip(wins).enumerate();
    let ranking =
        Ranking::from_iter(tanks.clone().map(|(tank, (gunner, wins))| (format!("Tank {tank} ({gunner})"), wins)));
    let sample = format!("{} of the file's own tanks", counted(measured.battles(), "battle"));
    report.findings.extend(winner_finding(&ranking, &sample, "a draw"));
    let rows = tanks.map(|(tank, (gunner, wins))| {
        let wins = Cell { study: Some(study), ..Cell::interval(MetricKind::Share, Some(wins)) };
        [Cell::text(tank.to_string()), Cell::text(gunner), wins, draws.clone()]
    });
    let note = "The tanks stand and take turns as the file says. They never swap sides.";
    report.sections.push(Section::new("The file's tanks", note, Table::new(["tank", "gunner", "wins", "draws"], rows)));
}

fn gunners_json(duels: &Duels, field: &Field, measured: &Measured) -> Value {
    let gunner = |gunner: &GunnerMetrics| {
        let [hits, damage, overkill, friendly_damage] =
            [gunner.hits, gunner.damage, gunner.overkill, gunner.friendly_damage].map(|it| measured.estimate(it));
        let (wins, draws) = match duels.overall(gunner.kind) {
            Some(record) => (Some(record.wins), Some(record.draws())),
            None if duels.experiment.pairs.is_empty() => (measured.estimate(gunner.wins), measured.mean(field.draws)),
            None => (None, None),
        };
        json!({
            "kind": duels.experiment.name(gunner.kind), "wins": wins, "draws": draws, "hits": hits, "damage": damage,
            "overkill": overkill, "friendly_damage": friendly_damage,
        })
    };
    field.gunners.iter().map(gunner).collect()
}

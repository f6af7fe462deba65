//! What `matchups` shows for artillery.

use sandtable_core::Sort;
use sandtable_core::experiment::{Estimate, Measured, MetricId, MetricKind, Results};
use sandtable_core::report::{Cell, Report, Section, Shade, Table, counted, format_value};
use serde_json::{Value, json};

use super::studies::{Experiment, Field, GunnerMetrics, StudyKind};

pub(super) fn report(experiment: &Experiment, results: &Results) -> Report {
    let mut report = Report {
        title: "Artillery: gunner against gunner".into(),
        sections: Vec::from_iter(duel_table(experiment, results)),
        json: json!({"duels": duels_json(experiment, results)}),
        ..Report::default()
    };
    for (study, (kind, measured)) in experiment.study_kinds.iter().zip(&results.studies).enumerate() {
        match kind {
            StudyKind::Field(field) => {
                report.findings = findings(experiment, field, measured);
                report.sections.push(gunner_table(experiment, study, field, measured));
                report.json["gunners"] = gunners_json(experiment, field, measured);
            }
            StudyKind::Scenario(wins) => report.sections.push(scenario_table(experiment, study, wins, measured)),
            StudyKind::Pair(..) => {}
        }
    }
    report
}

fn findings(experiment: &Experiment, field: &Field, measured: &Measured) -> Vec<String> {
    let share = |estimate: Estimate| format_value(MetricKind::Share, estimate.mean);
    let wins = |gunner: &GunnerMetrics| Some((experiment.name(gunner.kind), measured.estimate(gunner.wins)?));
    let mut ranked = Vec::from_iter(field.gunners.iter().filter_map(wins));
    ranked.order_by(|a, b| b.1.mean.total_cmp(&a.1.mean));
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
    if let Some(first) = measured.estimate(field.first_shot) {
        findings.push(format!("The tank that shoots first wins {} of the duels that have a winner.", share(first)));
    }
    findings.push(match measured.estimate(field.turns).zip(measured.estimate(field.draws)) {
        Some((turns, draws)) => {
            let drawn = if draws.mean == 0.0 { "none".into() } else { share(draws) };
            format!("Duels take {:.1} shots on average, and {drawn} end in a draw.", turns.mean)
        }
        None => "No duel was played.".into(),
    });
    findings
}

fn duel_table(experiment: &Experiment, results: &Results) -> Option<Section> {
    let Experiment { kinds, pairs, .. } = experiment;
    let (_, first_study) = pairs.iter().next()?;
    let names = Vec::from_iter(kinds.iter().map(|&kind| experiment.name(kind)));
    let table = Table::square("gunner", &names, |row, column| {
        let (a, b) = (kinds[row], kinds[column]);
        let (wins, losses) = (pairs.wins(results, a, b), pairs.wins(results, b, a));
        Cell {
            shade: wins.zip(losses).map(|(wins, losses)| Shade::Balance(wins.mean - losses.mean)),
            detail: wins.map(|_| Cell::interval(MetricKind::Share, wins).text).unwrap_or_default(),
            study: pairs.study(a, b),
            ..Cell::mean(MetricKind::Share, wins)
        }
    });
    let note = format!(
        "How often the gunner in the row beats the gunner in the column. Each pair plays {}. Each terrain is played \
         from both sides, and with either gunner shooting first.",
        counted(results.studies[first_study].battles(), "duel")
    );
    Some(Section::new("Duels", note, table))
}

fn gunner_table(experiment: &Experiment, study: usize, field: &Field, measured: &Measured) -> Section {
    let row = |gunner: &GunnerMetrics| {
        [
            Cell::text(experiment.name(gunner.kind)),
            Cell { study: Some(study), ..Cell::interval(MetricKind::Share, measured.estimate(gunner.wins)) },
            Cell::mean(MetricKind::Share, measured.estimate(gunner.hits)),
            Cell::mean(MetricKind::Amount, measured.estimate(gunner.damage)),
        ]
    };
    let note = format!(
        "From {} in which the pairs of gunners take turns. The 95% interval is in brackets.",
        counted(measured.battles(), "duel")
    );
    let table = Table::new(["gunner", "wins", "shots that hurt", "HP a shot"], field.gunners.iter().map(row));
    Section::new("Gunners", note, table)
}

fn scenario_table(experiment: &Experiment, study: usize, wins: &[MetricId], measured: &Measured) -> Section {
    let rows = experiment.scenario.tanks.iter().zip(wins).enumerate().map(|(tank, (&(kind, _), &wins))| {
        let wins = Cell { study: Some(study), ..Cell::interval(MetricKind::Share, measured.estimate(wins)) };
        [Cell::text(tank.to_string()), Cell::text(experiment.name(kind)), wins]
    });
    let note = "The tanks stand and take turns as the file says. They never swap sides.";
    Section::new("The file's tanks", note, Table::new(["tank", "gunner", "wins"], rows))
}

fn duels_json(experiment: &Experiment, results: &Results) -> Value {
    let duel = |([a, b], study): ([usize; 2], usize)| {
        let [a_wins, b_wins, draws] = experiment.pairs.outcomes(results, a, b);
        json!({
            "a": experiment.name(a), "b": experiment.name(b), "battles": results.studies[study].battles(),
            "a_wins": a_wins, "b_wins": b_wins, "draws": draws,
        })
    };
    experiment.pairs.iter().map(duel).collect()
}

fn gunners_json(experiment: &Experiment, field: &Field, measured: &Measured) -> Value {
    let gunner = |gunner: &GunnerMetrics| {
        let [wins, hits, damage] = [gunner.wins, gunner.hits, gunner.damage].map(|metric| measured.estimate(metric));
        json!({"kind": experiment.name(gunner.kind), "wins": wins, "hits": hits, "damage": damage})
    };
    field.gunners.iter().map(gunner).collect()
}

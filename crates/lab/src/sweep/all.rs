//! Which numbers matter most? Every one is nudged both ways.

use sandtable_core::document::{FieldType, Parameter};
use sandtable_core::experiment::{Estimate, ExperimentOptions, MetricKind, Ranking, Study};
use sandtable_core::report::{
    Body, Cell, LeftOut, Report, Section, Shade, Table, counted, format_value, listed, some_of,
};
use sandtable_core::{Diagnostic, Document, Sort};
use serde_json::{Value, json};

use super::WAVE;
use crate::answer::{Answer, figure, figures};
use crate::axis::{Point, takes_decimals};
use crate::change::Change;
use crate::job::RuleSet;
use crate::measure::{Focus, Plan, Sampling, pilot_size};
use crate::request::as_typed;
use crate::results::{Metrics, SweepPoint, SweepResult};
use crate::runner::Lab;
use crate::statistics::{ALPHA, takes_the_lead};

/// The fields that a terminal shows.
const SHOWN: usize = 20;

/// One field's new value, and what that does.
struct Nudge<'a> {
    parameter: &'a Parameter,
    value: Value,
    /// The largest real change among the metrics that the ranking goes by.
    largest: Option<Change>,
    /// The contests whose winner changes.
    flips: Vec<String>,
    metrics: Metrics,
}

impl Nudge<'_> {
    fn effect(&self) -> f64 {
        self.largest.as_ref().map_or(0.0, |change| change.size)
    }
}

pub fn sweep_all(
    lab: &Lab,
    document: &Document,
    metrics: &[String],
    options: &ExperimentOptions,
    sampling: Sampling,
) -> Result<Answer<SweepResult>, Diagnostic> {
    let base = RuleSet::new(document.clone(), options)?;
    let focus = Focus::new(metrics, &[&base])?;
    let (scenario, mut parameters) = (document.load()?, document.parameters()?);
    parameters.retain(|parameter| scenario.ignores(&parameter.path).is_none());
    let rules_with = |parameter, value: &Value| Point(vec![(parameter, value.clone())]).rules(document, options);
    let mut wanted: Vec<(&Parameter, Value)> = parameters
        .iter()
        .flat_map(|parameter| nudged(parameter).into_iter().map(move |value| (parameter, value)))
        .collect();
    wanted.retain(|(parameter, value)| rules_with(parameter, value).is_ok());

    // Paired differences need few battles, and there are many to play.
    let size = |study: &Study| if options.battles.is_some() { study.battles } else { pilot_size(study) };
    let mut nudges = Vec::new();
    for (done, wave) in wanted.chunks(WAVE).enumerate().take_while(|_| !lab.progress().is_stopped()) {
        lab.progress().forecast(done * WAVE + wave.len(), wanted.len());
        let alpha = ALPHA * wave.len() as f64 / wanted.len() as f64;
        let patches =
            wave.iter().map(|(parameter, value)| rules_with(parameter, value)).collect::<Result<Vec<_>, _>>()?;
        let changes =
            lab.changes(&base, &patches, &Plan { size: Some(&size), alpha, ..Plan::new(&focus, sampling) })?;
        base.accepted()?;
        let played = wave.iter().zip(changes).zip(&patches).filter(|(_, patch)| patch.accepted().is_ok());
        nudges.extend(played.map(|(((parameter, value), changes), _)| nudge(parameter, value, &changes)));
    }

    let mut fields: Vec<&[Nudge]> = nudges.chunk_by(|a, b| a.parameter.path == b.parameter.path).collect();
    fields.order_by(|a, b| strongest(b).effect().total_cmp(&strongest(a).effect()));
    let point = |nudge: &Nudge| SweepPoint {
        set: Point(vec![(nudge.parameter, nudge.value.clone())]).values(),
        metrics: nudge.metrics.clone(),
    };
    let result = SweepResult {
        points: fields.iter().copied().flatten().map(point).collect(),
        breakpoints: Vec::new(),
        effects: fields.iter().map(|field| (field[0].parameter.name.clone(), strongest(field).effect())).collect(),
    };
    let report = report(&fields, &result);
    Ok(Answer::new(lab, result, report, document, sampling))
}

/// A number's value a tenth lower and a tenth higher. A whole number moves by at least 1.
///
/// A flag or a choice is left alone: any change of one is large, and would outrank all the numbers.
fn nudged(parameter: &Parameter) -> Vec<Value> {
    match (parameter.field_type.present(), &parameter.value) {
        (FieldType::Whole { .. }, value) => value.as_i64().map_or_else(Vec::new, |value| {
            let step = (value.saturating_abs().saturating_add(5) / 10).max(1);
            vec![value.saturating_sub(step).into(), value.saturating_add(step).into()]
        }),
        // A stat or a formula may be text, and one that is 0 is usually a trait that the kind does not have.
        (FieldType::Either(_), value) if value.as_f64() == Some(0.0) => Vec::new(),
        (field_type, value) if takes_decimals(field_type) => value.as_f64().map_or_else(Vec::new, |value| {
            let step = if value == 0.0 { 0.1 } else { value.abs() / 10.0 };
            let rounded = |value: f64| format!("{value:.9e}").parse().unwrap_or(value);
            vec![rounded(value - step).into(), rounded(value + step).into()]
        }),
        _ => Vec::new(),
    }
}

fn nudge<'a>(parameter: &'a Parameter, value: &Value, changes: &[Change]) -> Nudge<'a> {
    let real = || changes.iter().filter(|change| change.is_real());
    let wins_now = |change: &&Change| {
        let shares = change.old.estimate().zip(change.new.estimate());
        change.new.metric.steer_by.is_some() && shares.is_some_and(|(old, new)| takes_the_lead(old, new))
    };
    // A duel's result and margin leap if the nudge happens to cross a breakpoint. That would distort the ranking, so
    // such duels are listed as flips and not ranked.
    let leaps = |change: &&Change| {
        change.new.metric.steer_by.is_some() && (change.new.exact || matches!(change.old.mean(), Some(0.0 | 1.0)))
    };
    let steering: Vec<&String> =
        changes.iter().filter(leaps).filter_map(|change| change.new.metric.steer_by.as_ref()).collect();
    let is_contest = |change: &&Change| leaps(change) || steering.contains(&&change.new.metric.name);
    // Balance is about kinds, so the length of a battle counts only where nothing is measured of a kind.
    let remoteness = |change: &Change| (is_contest(&change), change.new.metric.subject.is_none());
    let nearest = changes.iter().map(remoteness).min();
    Nudge {
        parameter,
        value: value.clone(),
        largest: real()
            .find(|change| Some(remoteness(change)) == nearest)
            .map(|change| Change { job: None, ..change.clone() }),
        flips: real().filter(wins_now).map(|change| change.new.metric.name.clone()).collect(),
        metrics: Metrics::of(changes.iter().map(|change| &change.new)),
    }
}

fn strongest<'a>(field: &'a [Nudge<'a>]) -> &'a Nudge<'a> {
    field.iter().fold(&field[0], |strongest, nudge| if nudge.effect() > strongest.effect() { nudge } else { strongest })
}

/// Names the field with the largest effect, and those whose effect may be as large.
fn leaders(fields: &[&[Nudge]]) -> Option<String> {
    let effect = |field: &&[Nudge]| {
        let change = strongest(field).largest.as_ref()?;
        let Estimate { mean, low, high } = change.difference?;
        let [low, high] = if mean > 0.0 { [low, high] } else { [high, low] }.map(|end| end / mean * change.size);
        Some((field[0].parameter.name.clone(), Estimate { mean: change.size, low, high }))
    };
    let ranking = Ranking::from_iter(fields.iter().filter_map(effect));
    match &Vec::from_iter(ranking.best().into_iter().map(|(name, _)| name))[..] {
        [] => None,
        [only] => Some(format!("{only} matters most.")),
        tied => Some(format!("{} matter most, and none clearly more than the others.", some_of(tied))),
    }
}

fn report(fields: &[&[Nudge]], result: &SweepResult) -> Report {
    let matters = |field: &&[Nudge]| field.iter().any(|nudge| nudge.largest.is_some() || !nudge.flips.is_empty());
    let (live, idle): (Vec<&[Nudge]>, Vec<&[Nudge]>) = fields.iter().copied().partition(matters);
    let describe = |field: &&[Nudge]| {
        let Nudge { parameter, value, largest, .. } = strongest(field);
        Some(format!(
            "With {} at {} and not {}, {}.",
            parameter.name,
            as_typed(value),
            as_typed(&parameter.value),
            largest.as_ref()?.describe()
        ))
    };
    let mut findings: Vec<String> = live.iter().filter_map(describe).take(3).collect();
    findings.splice(0..0, leaders(&live));
    findings.push(format!(
        "Of {}, {} changed nothing beyond noise.",
        counted(fields.len() as u64, "field"),
        idle.len()
    ));

    let (shown, rest) = live.split_at(live.len().min(SHOWN));
    let note = "Each number was lowered and raised by a tenth, and a whole number by at least 1. The effect is the \
                    largest change of a metric, as a share of its full scale. Flips are contests that get a new winner.";
    let unshown = LeftOut::of(shown.len(), live.len(), "fields", "The JSON, the CSV and the page have them all.");
    let bar = |field: &&[Nudge]| {
        let effect = strongest(field).effect();
        (field[0].parameter.name.clone(), Some(Estimate { mean: effect, low: effect, high: effect }))
    };
    let bars = Body::Intervals { kind: MetricKind::Share, rows: shown.iter().map(bar).collect() };
    let idle_names: Vec<&str> = idle.iter().map(|field| field[0].parameter.name.as_str()).collect();
    let parts = [
        (shown.len(), Section::new("Effects", "", bars).page_only()),
        (shown.len(), Section::new("The fields that matter most", note, table(shown)).leaving_out(unshown)),
        (rest.len(), Section::new("The other fields that matter", "", table(rest)).page_only()),
        (idle.len(), Section::new("No effect beyond noise", "", Body::Lines(vec![listed(&idle_names)])).page_only()),
    ];

    let nudge_json = |nudge: &Nudge| json!({"value": nudge.value, "effect": nudge.effect(), "largest": nudge.largest.as_ref().map(Change::json), "flips": nudge.flips});
    let field_json = |field: &&[Nudge]| {
        let (parameter, nudges) = (field[0].parameter, field.iter().map(nudge_json).collect::<Value>());
        json!({"field": parameter.name, "value": parameter.value, "effect": strongest(field).effect(), "nudges": nudges})
    };
    Report {
        title: "Which numbers matter".into(),
        findings,
        sections: parts.into_iter().filter(|(rows, _)| *rows > 0).map(|(_, section)| section).collect(),
        json: json!({
            "fields": fields.iter().map(field_json).collect::<Value>(),
            "points": result.points,
        }),
        sheet: sheet(fields),
    }
}

fn table(fields: &[&[Nudge]]) -> Body {
    let row = |field: &&[Nudge]| {
        let nudge = strongest(field);
        let flips: Vec<&String> = field.iter().flat_map(|nudge| &nudge.flips).collect();
        let mut row = vec![
            Cell { detail: nudge.parameter.about.clone(), ..Cell::text(&nudge.parameter.name) },
            Cell::text(format!("{} -> {}", as_typed(&nudge.parameter.value), as_typed(&nudge.value))),
            Cell {
                shade: Some(Shade::Amount(nudge.effect())),
                ..Cell::number(nudge.effect(), format_value(MetricKind::Share, nudge.effect()))
            },
        ];
        row.extend(nudge.largest.as_ref().map_or_else(Default::default, |Change { old, new, .. }| {
            [
                Cell::text(&new.metric.name),
                Cell::mean(old.metric.kind, old.estimate()),
                Cell::mean(new.metric.kind, new.estimate()),
            ]
        }));
        row.push(Cell { detail: listed(&flips), ..Cell::number(flips.len() as f64, flips.len().to_string()) });
        row
    };
    Body::Table(Table::new(["field", "nudge", "effect", "on", "old", "new", "flips"], fields.iter().map(row)))
}

fn sheet(fields: &[&[Nudge]]) -> Table {
    let row = |Nudge { parameter, value, largest, flips, .. }: &Nudge| {
        let [from, to] =
            [&parameter.value, value].map(|value| Cell { number: value.as_f64(), ..Cell::text(as_typed(value)) });
        let largest = largest.as_ref();
        let metric = Cell::text(largest.map_or("", |change| &change.new.metric.name));
        let mut row = vec![
            Cell::text(&parameter.name),
            from,
            to,
            figure(Some(largest.map_or(0.0, |change| change.size))),
            metric,
        ];
        row.extend(figures(largest.and_then(|change| change.difference)));
        row.push(Cell::text(flips.join(" ")));
        row
    };
    let columns = ["field", "from", "to", "effect", "metric", "difference", "low", "high", "flips"];
    Table::new(columns, fields.iter().copied().flatten().map(row))
}

//! What a search found, and why it failed if it did.

use sandtable_core::Sort;
use sandtable_core::experiment::MetricKind;
use sandtable_core::report::{Body, Cell, LeftOut, Report, Section, Table, counted, format_value, listed, thousands};
use serde_json::{Value, json};

use super::aim::MetricAim;
use super::objectives::Objectives;
use super::search::{Search, Trial};
use super::space::Space;
use super::{CONFIRMATION_ALPHA, Confirmation};
use crate::answer::figures;
use crate::change::{self, Change};
use crate::expect::{self, Check};
use crate::goal::MetricGoal;
use crate::measure::named;
use crate::request::as_typed;
use crate::results::{BandVerdict, Metrics, TuneResult};
use crate::statistics::{ALPHA, Reading};

const TITLE: &str = "Tuning";
/// The side effects that are shown.
const SHOWN: usize = 8;

pub(super) fn nothing() -> Report {
    let json = json!({"met": false, "set": {}, "metrics": {}});
    Report { title: TITLE.into(), findings: vec!["No setting was tried.".into()], json, ..Report::default() }
}

pub(super) fn conclude(
    space: &Space,
    objectives: &Objectives,
    search: &Search,
    confirmation: &Confirmation,
) -> (TuneResult, Report) {
    let Confirmation { trial, sampling, readings, met, changes } = confirmation;
    let point = space.point(&trial.indices);
    let checks = objectives.checks(readings, CONFIRMATION_ALPHA);
    let edits: Vec<_> =
        point.0.iter().filter(|(parameter, value)| as_typed(&parameter.value) != as_typed(value)).collect();
    let described: Vec<String> = edits
        .iter()
        .map(|(parameter, value)| {
            format!("{} from {} to {}", parameter.name, as_typed(&parameter.value), as_typed(value))
        })
        .collect();

    let is_exhausted = Some(search.tried()) == search.size();
    let is_ruled_out = search.trials.values().all(|trial| trial.score.passive || trial.violation >= 2.0);
    let is_aim = |change: &&Change| objectives.aim.iter().any(|aim| aim.metric.name == change.new.metric.name);
    let optimized = changes.iter().find(is_aim);
    let mut findings = vec![match (met, is_exhausted && is_ruled_out, &objectives.aim) {
        (true, _, Some(aim)) => best_found(aim, optimized, &described, !checks.is_empty()),
        (true, ..) if edits.is_empty() => "The goals are met already: nothing needs to change.".into(),
        (true, ..) => format!("To meet the goals, change {}.", listed(&described)),
        (false, _, Some(aim)) if checks.is_empty() => {
            let moves = if aim.is_highest { "raises" } else { "lowers" };
            format!("No setting was found that clearly {moves} {}.", aim.metric.name)
        }
        (false, true, _) => format!(
            "No setting meets the goals: the ranges hold {}, and none was left out. The nearest is {}.",
            counted(search.tried() as u64, "setting"),
            point.describe()
        ),
        (false, false, _) => format!(
            "No setting was found that meets the goals, in {} tried. The nearest is {}.",
            search.tried(),
            point.describe()
        ),
    }];
    let is_undecided = |check: &Check| check.verdict() == BandVerdict::Undecided && check.estimate.is_some();
    if checks.iter().any(is_undecided) && checks.iter().all(|check| check.verdict() != BandVerdict::Outside) {
        findings.push(
            "That setting is too near the end of a band to confirm. More battles or a wider band may settle it.".into(),
        );
    }
    if let Some(smaller) = unsettled(search, trial).filter(|_| *met && objectives.aim.is_none()) {
        let smaller = space.point(&smaller.indices).describe();
        findings
            .push(format!("A smaller change, to {smaller}, may do too, but is too near the end of a band to confirm."));
    }
    findings.extend(checks.iter().filter_map(Check::overhang));
    let rejected = rejected(search, confirmation)
        .and_then(|(trial, readings)| Some((space.point(&trial.indices), objectives.halved(readings)?)));
    if let Some((point, (metric, old, new))) = &rejected {
        let [old, new] = [old, new].map(|&mean| format_value(MetricKind::Amount, mean));
        let fault = if objectives.aim.is_some() { "fights less" } else { "reaches the goals by fighting less" };
        findings.push(format!("{} {fault}, and was rejected: {metric} falls from {old} to {new}.", point.describe()));
    }
    findings
        .extend((0..objectives.goals.len()).filter(|_| !met).filter_map(|goal| jump(space, objectives, search, goal)));

    let battles = readings.iter().filter(|reading| !reading.exact).map(|reading| reading.battles).max();
    let tried = format!("The search tried {}.", counted(search.tried() as u64, "setting"));
    let mut note = tried.clone();
    if let Some(battles) = battles.filter(|_| *readings != trial.readings) {
        note += &format!(
            " These figures are from {} fresh battles, which the search did not use (seed {}).",
            thousands(battles),
            sampling.seed
        );
    }
    let mut goals = expect::table(&checks);
    goals.columns.insert(1, "before".into());
    for (row, check) in goals.rows.iter_mut().zip(&checks) {
        let before = changes.iter().find(|change| change.old.metric.name == check.goal.metric.name);
        row.insert(1, Cell::mean(check.goal.metric.kind, before.and_then(|change| change.old.estimate())));
    }
    let mut sections = Vec::new();
    if let Some((aim, change)) = objectives.aim.as_ref().zip(optimized).filter(|_| *met) {
        let title = if aim.is_highest { "Maximized" } else { "Minimized" };
        let battles = counted(change.new.battles, "battle");
        let notes = [
            checks.is_empty().then_some(tried),
            (!change.new.exact).then(|| {
                format!("These figures are from {battles} that the search never saw (seed {}).", sampling.seed)
            }),
        ];
        let note = Vec::from_iter(notes.into_iter().flatten()).join(" ");
        sections.push(Section::new(title, note, change::table([change])));
    }
    if !checks.is_empty() {
        sections.push(Section::new("Goals", note, Body::Table(goals)));
    }
    let is_side_effect = |change: &&Change| {
        change.is_real()
            && !is_aim(change)
            && checks.iter().all(|check| check.goal.metric.name != change.new.metric.name)
    };
    let side_effects: Vec<&Change> = changes.iter().filter(is_side_effect).collect();
    if *met && !side_effects.is_empty() {
        let (shown, _) = change::headline(&side_effects, SHOWN);
        let rest = "Compare the old rules with the new to see them all.";
        let unshown = LeftOut::of(shown.len(), side_effects.len(), "changes", rest);
        sections.push(Section::new("What else changes", "", change::table(shown)).leaving_out(unshown));
    }
    let field = |(parameter, value): &(&sandtable_core::document::Parameter, Value)| {
        [parameter.name.clone(), as_typed(&parameter.value), as_typed(value)].map(Cell::text)
    };
    let fields = Table::new(["field", "old", "new"], point.0.iter().map(field));
    sections.push(Section::new("Fields", "", Body::Table(fields)).page_only());
    sections.extend(expect::plots(&checks));

    let others =
        changes.iter().map(|change| &change.new).filter(|reading| named(readings, &reading.metric.name).is_none());
    let mut all: Vec<Reading> = readings.iter().chain(others).cloned().collect();
    all.order_by(|a, b| a.metric.name.cmp(&b.metric.name));
    let result = TuneResult {
        met: *met,
        set: point.values(),
        goals: checks.iter().map(Check::summary).collect(),
        metrics: Metrics::of(&all),
        tried: search.tried(),
        rejected: rejected.as_ref().map(|(point, _)| point.values()),
        optimized: optimized.map(Change::summary),
    };
    let json = json!({
        "met": result.met,
        "set": result.set,
        "metrics": result.metrics,
        "goals": checks.iter().map(Check::json).collect::<Value>(),
        "tried": result.tried,
        "confirmation_seed": sampling.seed,
        "rejected": rejected.map(|(point, (metric, old, new))| json!({"set": point.values(), "metric": metric, "old": old, "new": new})),
        "optimized": optimized.map(Change::json),
        "findings": findings,
    });
    let mut sheet = expect::sheet(&checks);
    if let Some(Change { new, .. }) = optimized {
        let mut row = Vec::from_iter([Cell::text(&new.metric.name)].into_iter().chain(figures(new.estimate())));
        row.resize(sheet.columns.len(), Cell::default());
        sheet.rows.push(row);
    }
    sheet.columns.extend(point.0.iter().map(|(parameter, _)| parameter.name.clone()));
    for row in &mut sheet.rows {
        row.extend(point.0.iter().map(|(_, value)| Cell { number: value.as_f64(), ..Cell::text(as_typed(value)) }));
    }
    (result, Report { title: TITLE.into(), findings, sections, json, sheet })
}

/// The first finding of a search with an aim. `edits` are the changes of fields, in words.
fn best_found(aim: &MetricAim, change: Option<&Change>, edits: &[String], has_goals: bool) -> String {
    let within = if has_goals { " within the goals" } else { "" };
    let best = format!("{} {} that was found{within}", aim.superlative(), aim.metric.name);
    if edits.is_empty() {
        return format!("The present values give the {best}: nothing needs to change.");
    }
    let effect = match change {
        Some(change) if aim.is_gain(change) => format!(" {}.", change.describe()),
        Some(change) if change.is_real() => format!(" That is worse than now: {}.", change.describe()),
        Some(change) if change.difference.is_some() => {
            " Fresh battles show no clear gain over the present values.".into()
        }
        _ => String::new(),
    };
    format!("For the {best}, change {}.{effect}", listed(edits))
}

/// The smallest change, below that of the answer, whose means were all inside their bands.
fn unsettled<'a>(search: &'a Search, answer: &Trial) -> Option<&'a Trial> {
    let is_smaller = |trial: &&Trial| trial.score.cost < answer.score.cost;
    let likely = search.trials.values().filter(|trial| trial.violation < 1.0 && !trial.score.passive);
    // A setting that has had only the first look is the weaker evidence.
    let order =
        |a: &&Trial, b: &&Trial| (a.level == 0).cmp(&(b.level == 0)).then(a.score.cost.total_cmp(&b.score.cost));
    likely.filter(is_smaller).min_by(order)
}

/// The setting that would have been the answer but for the guards, with its readings.
fn rejected<'a>(search: &'a Search, confirmation: &'a Confirmation) -> Option<(&'a Trial, &'a [Reading])> {
    let limit = if confirmation.met { confirmation.trial.score.cost } else { f64::INFINITY };
    let passive = search
        .trials
        .values()
        .filter(|trial| trial.score.passive && trial.score.miss == 0.0 && trial.score.cost < limit);
    let smallest =
        passive.min_by(|a, b| a.score.cost.total_cmp(&b.score.cost)).map(|trial| (trial, &trial.readings[..]));
    smallest.or((confirmation.trial.score.miss == 0.0).then_some((&confirmation.trial, &confirmation.readings)))
}

/// The finding for a metric that jumps over its whole band between two neighbouring settings.
fn jump(space: &Space, objectives: &Objectives, search: &Search, goal: usize) -> Option<String> {
    let MetricGoal { metric, band, .. } = &objectives.goals[goal];
    let side = |trial: &Trial| trial.means[goal].map(|mean| band.overshoot(mean));
    if search.trials.values().any(|trial| side(trial) == Some(0.0)) {
        return None;
    }
    let is_outside =
        |trial: &&Trial| Check::new(&objectives.goals[goal], &trial.readings, ALPHA).verdict() == BandVerdict::Outside;
    let leap = |(from, axis): (&Trial, usize)| {
        let mut next = from.indices.clone();
        next[axis] += 1;
        let to =
            search.trials.get(&next).filter(|to| side(from).zip(side(to)).is_some_and(|(from, to)| from * to < 0.0))?;
        if ![from, to].iter().all(is_outside) {
            return None;
        }
        let at = |trial: &Trial| {
            format!(
                "{} at {}",
                format_value(metric.kind, trial.means[goal].unwrap_or(0.0)),
                space.point(&trial.indices).describe()
            )
        };
        Some(format!(
            "{} jumps from {} to {}, so no value between gives {}.",
            metric.name,
            at(from),
            at(to),
            band.describe(metric.kind)
        ))
    };
    let steps = search.finalists().into_iter().flat_map(|trial| (0..space.axes.len()).map(move |axis| (trial, axis)));
    let leap = steps.into_iter().find_map(leap)?;
    Some(
        metric.steer_by.iter().fold(leap, |leap, smooth| {
            format!("{leap} Set the goal on {smooth} instead, which moves in smaller steps.")
        }),
    )
}

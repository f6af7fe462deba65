//! What each kind should do differently, what that gains, and whom it hurts.

use sandtable_core::experiment::{Estimate, Metric, MetricKind, Verdict};
use sandtable_core::report::{Cell, Report, Section, Table, at_most, counted, counted_each, listed, some_of};
use serde_json::{Value, json};

use super::{Outcome, point};
use crate::answer::{figures, format_mean};
use crate::change::{self, Change, format_difference};
use crate::request::as_typed;
use crate::results::{Lesson, Programme, TrainResult};
use crate::statistics::Reading;

/// How many of the kinds that a programme hurts, or helps, its sentence names.
const NAMED: usize = 3;

/// `worth` is the metric of any one kind, and `left_out` are the kinds that have none.
pub(super) fn report(
    result: &TrainResult,
    outcomes: &[Outcome],
    untrained: &[Reading],
    worth: &Metric,
    left_out: &[&str],
) -> Report {
    let mut sections = Vec::new();
    if result.programmes.iter().any(|programme| !programme.lessons.is_empty()) {
        sections.push(lessons(result, worth.kind));
    }
    if !outcomes.is_empty() {
        sections.push(worths(result, outcomes, untrained, worth));
    }
    for outcome in outcomes.iter().filter(|outcome| !outcome.effects.is_empty()) {
        let title = format!("What training {} does to the others", outcome.trainee.kind);
        sections.push(Section::new(title, "", change::table(&outcome.effects)).page_only());
    }
    let mut findings = findings(outcomes, left_out);
    findings.extend(undone(&result.programmes));
    let json = json!({
        "confirmation_seed": result.confirmation_seed,
        "programmes": result.programmes.iter().zip(outcomes).map(json).collect::<Value>(),
        "findings": findings,
    });
    Report { title: "Training".into(), findings, sections, json, sheet: sheet(result) }
}

fn findings(outcomes: &[Outcome], left_out: &[&str]) -> Vec<String> {
    let mut findings = Vec::from_iter(outcomes.iter().filter_map(advice));
    let untaught = |has_habits: bool| {
        let untaught = outcomes.iter().filter(|it| it.edits.is_empty() && it.trainee.habits.is_empty() != has_habits);
        Vec::from_iter(untaught.map(|outcome| outcome.trainee.kind.as_str()))
    };
    let groups = [
        (untaught(true), "No change of tactics was found that clearly raises the worth of"),
        (untaught(false), "With no target to choose and no way to move, there is nothing to teach"),
        (left_out.to_vec(), "The battles that measure worth leave out"),
    ];
    let groups = groups.iter().filter(|(kinds, _)| !kinds.is_empty());
    findings.extend(groups.map(|(kinds, words)| format!("{words} {}.", some_of(kinds))));
    findings
}

/// Warns of the kinds that are worse off than now once every kind has changed, which is what a written file holds.
fn undone(programmes: &[Programme]) -> Option<String> {
    let is_undone = |it: &&Programme| {
        it.together.zip(it.before).is_some_and(|(all, now)| Verdict::between(all, now) == Verdict::Below)
    };
    let kinds = Vec::from_iter(programmes.iter().filter(is_undone).map(|programme| &programme.kind));
    (!kinds.is_empty())
        .then(|| format!("With every kind trained at once, the worth of {} is lower than now.", some_of(&kinds)))
}

fn advice(outcome: &Outcome) -> Option<String> {
    let (kind, own) = (&outcome.trainee.kind, outcome.own.as_ref()?);
    if !outcome.is_confirmed() {
        let tried = point(&outcome.edits).describe();
        return Some(format!("For {kind}, {tried} led the search, but fresh battles did not confirm a gain."));
    }
    let advice = listed(&Vec::from_iter(outcome.edits.iter().map(|edit| &edit.advice)));
    let [before, after] = [&own.old, &own.new].map(format_mean);
    let with_amount = |change: &Change| {
        let Metric { subject, kind, .. } = &change.new.metric;
        format!("{} ({})", subject.as_deref().unwrap_or_default(), format_difference(*kind, change.amount()))
    };
    let [hurt, helped] = [true, false].map(|is_loss| {
        Vec::from_iter(outcome.effects.iter().filter(|change| (change.amount() < 0.0) == is_loss).map(with_amount))
    });
    let mut others = match &hurt[..] {
        [] => "No other kind's worth clearly falls".to_owned(),
        hurt => format!("That hurts {}", at_most(NAMED, hurt)),
    };
    if !helped.is_empty() {
        others += &format!(", and it helps {}", at_most(NAMED, &helped));
    }
    Some(format!("{kind} should {advice}. Its worth rises from {before} to {after}. {others}."))
}

fn assignment(lesson: &Lesson) -> String {
    format!("{}={}", lesson.field, as_typed(&lesson.value))
}

/// `+0.59 (+0.55 to +0.63)`
fn gain_cell(kind: MetricKind, gain: Option<Estimate>) -> Cell {
    let Some(gain) = gain else { return Cell::text("-") };
    let [mean, low, high] = [gain.mean, gain.low, gain.high].map(|value| format_difference(kind, value));
    Cell::number(gain.mean, format!("{mean} ({low} to {high})"))
}

fn lessons(result: &TrainResult, kind: MetricKind) -> Section {
    let row = |lesson: &Lesson| {
        [Cell { detail: lesson.advice.clone(), ..Cell::text(assignment(lesson)) }, gain_cell(kind, lesson.gain)]
    };
    let rows = result.programmes.iter().flat_map(|programme| &programme.lessons).map(row);
    let note = "Each figure is the worth that one change adds to the kind's other changes, so they need not add up.";
    Section::new("What to change", note, Table::new(["set", "adds"], rows))
}

fn worths(result: &TrainResult, outcomes: &[Outcome], untrained: &[Reading], worth: &Metric) -> Section {
    let has_together = result.programmes.iter().any(|programme| programme.together.is_some());
    let row = |programme: &Programme| {
        let mean = |estimate| Cell::mean(worth.kind, estimate);
        let name = Cell { detail: worth.about.into(), ..Cell::text(&programme.kind) };
        let cells = [name, mean(programme.before), mean(programme.after), gain_cell(worth.kind, programme.gain)];
        cells.into_iter().chain(has_together.then(|| mean(programme.together)))
    };
    let columns = ["kind", "before", "after", "gain"].into_iter().chain(has_together.then_some("all trained"));
    let tried = counted(outcomes.iter().map(|outcome| outcome.tried as u64).sum(), "candidate");
    let mut note = format!("The search tried {tried}.");
    let played = Vec::from_iter(outcomes.iter().map(|it| it.played(untrained)).filter(|&battles| battles > 0));
    if !played.is_empty() {
        let (battles, seed) = (counted_each(played, "battle"), result.confirmation_seed);
        note += &format!(" These figures are from {battles} that it never saw (seed {seed}).");
    }
    if has_together {
        note +=
            " Each kind was trained against the others as they are now. The last column has all the changes at once.";
    }
    Section::new("Worth", note, Table::new(columns, result.programmes.iter().map(row)))
}

fn json((programme, outcome): (&Programme, &Outcome)) -> Value {
    json!({
        "kind": programme.kind,
        "set": programme.set,
        "before": programme.before,
        "after": programme.after,
        "gain": programme.gain,
        "together": programme.together,
        "lessons": programme.lessons,
        "effects": outcome.effects.iter().map(Change::json).collect::<Value>(),
        "tried": programme.tried,
    })
}

fn sheet(result: &TrainResult) -> Table {
    let row = |programme: &Programme| {
        let set = Vec::from_iter(programme.lessons.iter().map(assignment)).join(" ");
        let estimates = [programme.before, programme.after, programme.gain].into_iter().flat_map(figures);
        [Cell::text(&programme.kind), Cell::text(set)].into_iter().chain(estimates)
    };
    let estimates = ["before", "after", "gain"].map(|name| ["", "_low", "_high"].map(|end| format!("{name}{end}")));
    let columns = ["kind", "set"].map(String::from).into_iter().chain(estimates.into_iter().flatten());
    Table::new(columns, result.programmes.iter().map(row))
}

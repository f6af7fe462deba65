//! What did my patch change?

use std::sync::Arc;

use sandtable_core::experiment::{Estimate, ExperimentOptions, MetricKind};
use sandtable_core::report::{Body, Cell, Report, Section, Table, counted, listed, thousands};
use sandtable_core::{Diagnostic, Document, Sort};
use serde_json::{Value, json};

use crate::answer::{Answer, Compared, Highlight, figure};
use crate::change::{self, Change};
use crate::job::{Job, RuleSet, StudyRef};
use crate::measure::{Focus, Plan, Sampling};
use crate::request::as_typed;
use crate::results::{ChangeVerdict, CompareResult, FieldEdit, FlippedBattle};
use crate::runner::Lab;

/// The rows of changes that a terminal shows.
const SHOWN: usize = 16;

/// `metrics` are names, or starts of names; none stands for all but the slow ones.
pub fn compare(
    lab: &Lab,
    [old, new]: [&Document; 2],
    metrics: &[String],
    options: &ExperimentOptions,
    sampling: Sampling,
) -> Result<Answer<CompareResult>, Diagnostic> {
    let games = [old, new].map(|document| document.game().name());
    if games[0] != games[1] {
        return Err(Diagnostic::new(format!("the old rules are for {} and the new for {}", games[0], games[1]))
            .advise("compare rules of one game"));
    }
    let (old_rules, new_rules) = (RuleSet::new(old.clone(), options)?, RuleSet::new(new.clone(), options)?);
    let focus = Focus::new(metrics, &[&old_rules, &new_rules])?;
    let changes = lab.changes(&old_rules, &[new_rules], &Plan::new(&focus, sampling))?.concat();
    let flip = Flip::find(lab, &changes)?;
    let edits = edits(old, new)?;

    let (mut measured, one_sided): (Vec<&Change>, Vec<&Change>) =
        changes.iter().partition(|change| change.difference.is_some());
    measured.order_by(|a, b| b.amount().abs().total_cmp(&a.amount().abs()));
    let json = json!({
        "changes": measured.iter().map(|change| change.json()).collect::<Value>(),
        "one_sided": one_sided.iter().map(|change| change.json()).collect::<Value>(),
        "edits": edits,
        "flipped": flip.as_ref().map(Flip::json),
    });
    let mut report = Report {
        title: "What the patch changes".into(),
        findings: findings(&changes),
        sections: sections(&changes, &edits),
        json,
        sheet: sheet(measured.iter().chain(&one_sided).copied()),
    };
    report.findings.extend(flip.as_ref().map(Flip::describe));
    let result = CompareResult {
        changes: measured.iter().chain(&one_sided).map(|change| change.summary()).collect(),
        edits,
        flipped: flip.as_ref().map(|flip| flip.place.clone()),
    };
    let highlights = flip.map_or_else(Vec::new, Flip::highlights);
    Ok(Answer { highlights: Box::new(move |_| highlights.clone()), ..Answer::new(lab, result, report, new, sampling) })
}

fn edits(old: &Document, new: &Document) -> Result<Vec<FieldEdit>, Diagnostic> {
    let old = old.parameters()?;
    let edit = |new: sandtable_core::document::Parameter| {
        let old = old.iter().find(|old| old.path == new.path).filter(|old| old.value != new.value)?;
        Some(FieldEdit { field: new.name, old: old.value.clone(), new: new.value })
    };
    Ok(new.parameters()?.into_iter().filter_map(edit).collect())
}

fn findings(changes: &[Change]) -> Vec<String> {
    let count = |verdict: ChangeVerdict| changes.iter().filter(|change| change.verdict() == verdict).count();
    let real = || changes.iter().filter(|change| change.is_real());
    let mut subjects: Vec<(Option<&String>, f64)> = Vec::new();
    for change in real() {
        let subject = change.new.metric.subject.as_ref();
        match subjects.iter_mut().find(|(known, _)| *known == subject) {
            Some((_, total)) => *total += change.size,
            None => subjects.push((subject, change.size)),
        }
    }
    subjects.order_by(|a, b| b.1.total_cmp(&a.1));
    let describe = |(rank, (subject, _)): (usize, &(Option<&String>, f64))| {
        let mut own: Vec<&Change> = real().filter(|change| change.new.metric.subject.as_ref() == *subject).collect();
        // The second change named is from another family than the first if possible, since a second duel adds little.
        let first = own[0].new.metric.family;
        own[1..]
            .order_by_key(|change| change.new.metric.kind == MetricKind::Margin || change.new.metric.family == first);
        let described = listed(&own.iter().take(2).map(|change| change.describe()).collect::<Vec<_>>());
        match subject {
            Some(subject) if rank == 0 => format!("{subject} changes most: {described}."),
            Some(subject) => format!("Then {subject}: {described}."),
            None => format!("{described}."),
        }
    };
    let mut findings: Vec<String> = subjects.iter().enumerate().take(3).map(describe).collect();
    let parts = [
        (ChangeVerdict::Changed, "changed"),
        (ChangeVerdict::Noise, "moved by no more than noise"),
        (ChangeVerdict::Same, "stayed exactly the same"),
        (ChangeVerdict::Appeared, "had no value before"),
        (ChangeVerdict::Vanished, "no longer had a value"),
    ];
    let parts: Vec<String> = parts
        .iter()
        .filter(|(verdict, _)| count(*verdict) > 0)
        .map(|(verdict, words)| format!("{} {words}", count(*verdict)))
        .collect();
    findings.push(match count(ChangeVerdict::Same) {
        _ if changes.is_empty() => "Nothing was measured.".into(),
        same if same == changes.len() => {
            format!("Nothing changes: {} came out exactly the same.", counted(same as u64, "metric"))
        }
        _ => format!("Of {}, {}.", counted(changes.len() as u64, "metric"), listed(&parts)),
    });
    findings
}

fn sections(changes: &[Change], edits: &[FieldEdit]) -> Vec<Section> {
    let with = |verdicts: &[ChangeVerdict]| -> Vec<&Change> {
        changes.iter().filter(|change| verdicts.contains(&change.verdict())).collect()
    };
    let (real, noise) = (with(&[ChangeVerdict::Changed]), with(&[ChangeVerdict::Noise]));
    let one_sided = with(&[ChangeVerdict::Appeared, ChangeVerdict::Vanished]);
    let table = |changes: &[&Change]| Body::Table(change::table(changes.iter().copied()));
    let battles = changes.iter().filter(|change| !change.new.exact).map(|change| change.new.battles).max();
    let mut note = battles.map_or_else(String::new, |battles| {
        format!(
            "Both rule sets played the same battles, up to {} for each metric. In 95% of runs, every true figure lies in its interval. ",
            thousands(battles)
        )
    });
    note += "A change of a share is in percentage points.";

    let mut sections = Vec::new();
    if !edits.is_empty() {
        let line = |FieldEdit { field, old, new }: &FieldEdit| match (as_typed(old), as_typed(new)) {
            (old, new) if old.contains('\n') || new.contains('\n') => format!("{field}: redrawn"),
            (old, new) => format!("{field}: {old} -> {new}"),
        };
        sections.push(Section::new("The patch", "", Body::Lines(edits.iter().map(line).collect())));
    }
    let (shown, rest) = change::headline(&real, SHOWN);
    if !rest.is_empty() {
        note += &format!(" The JSON, the CSV and the HTML page have {} more rows.", rest.len());
    }
    let bars = |change: &&Change| (change.new.metric.name.clone(), change.difference);
    let shares: Vec<(String, Option<Estimate>)> = real
        .iter()
        .chain(&noise)
        .filter(|change| !change.new.exact && change.new.metric.kind == MetricKind::Share)
        .take(40)
        .map(bars)
        .collect();
    let parts = [
        (shown.len(), Section::new("Changes", note, table(&shown))),
        (
            shares.len(),
            Section::new(
                "Sampled shares",
                "The new share minus the old, in percentage points.",
                Body::Intervals { kind: MetricKind::Margin, rows: shares },
            )
            .page_only(),
        ),
        (rest.len(), Section::new("More changes", "", table(&rest)).page_only()),
        (
            one_sided.len(),
            Section { page_only: one_sided.len() > SHOWN, ..Section::new("On one side only", "", table(&one_sided)) },
        ),
        (
            noise.len(),
            Section {
                page_only: !real.is_empty() || noise.len() > SHOWN,
                ..Section::new("Noise", "Each interval includes 0.", table(&noise))
            },
        ),
    ];
    sections.extend(parts.into_iter().filter(|(rows, _)| *rows > 0).map(|(_, section)| section));
    sections
}

fn sheet<'a>(changes: impl Iterator<Item = &'a Change>) -> Table {
    let row = |change: &Change| {
        let mut row = vec![Cell::text(&change.new.metric.name), figure(change.old.mean()), figure(change.new.mean())];
        row.extend(crate::answer::figures(change.difference));
        row.push(Cell::text(change.verdict().to_string()));
        row
    };
    Table::new(["metric", "old", "new", "difference", "low", "high", "verdict"], changes.map(row))
}

/// The battle that shows a change best.
struct Flip {
    place: FlippedBattle,
    /// How many battles went differently for that metric, and of how many.
    differing: (u64, u64),
    /// The scenario under the old rules, and under the new.
    files: [Value; 2],
    subject: Option<String>,
}

impl Flip {
    /// It prefers a change of a share, such as wins, since that shows in how the battle ends.
    fn find(lab: &Lab, changes: &[Change]) -> Result<Option<Self>, Diagnostic> {
        let real =
            changes.iter().filter(|change| change.is_real()).filter_map(|change| Some((change, change.job.as_ref()?)));
        let Some((change, job)) = real.min_by_key(|(change, _)| change.new.metric.kind != MetricKind::Share) else {
            return Ok(None);
        };
        let paired = match change.paired {
            Some(paired) => Some(paired),
            None => {
                let place = job.side.study().metrics.iter().position(|metric| *metric == change.new.metric);
                let played = lab.play(std::slice::from_ref(job))?.pop().filter(|played| played.is_all_of(job));
                played.and_then(|played| Some(played.baseline?.1[place?]))
            }
        };
        let flip = paired.and_then(|paired| {
            let (battle, _) =
                if change.amount() > 0.0 { paired.rise.or(paired.fall) } else { paired.fall.or(paired.rise) }?;
            let Job { side, baseline, seed, .. } = job;
            let file = |side: &StudyRef| side.rules.experiment().battle(side.study, *seed, battle);
            Some(Self {
                place: FlippedBattle {
                    metric: change.new.metric.name.clone(),
                    study: side.study().name.clone(),
                    battle,
                },
                differing: (paired.differing, change.new.battles),
                files: [file(baseline.as_ref()?), file(side)],
                subject: change.new.metric.subject.clone(),
            })
        });
        Ok(flip)
    }

    fn json(&self) -> Value {
        let [old, new] = &self.files;
        let FlippedBattle { metric, study, battle } = &self.place;
        json!({"metric": metric, "study": study, "battle": battle, "old": old, "new": new})
    }

    fn describe(&self) -> String {
        let FlippedBattle { metric, study, battle } = &self.place;
        let [differing, all] = <[u64; 2]>::from(self.differing).map(thousands);
        format!(
            "{differing} of {all} battles went differently for {metric}. Battle {battle} of the study `{study}` is one."
        )
    }

    fn highlights(self) -> Vec<Highlight> {
        let highlight = |(when, file): (&str, Value)| Highlight {
            label: format!("{when} the patch"),
            study: None,
            place: None,
            file: Arc::new(move || file.clone()),
            compared: Some(Compared { kind: self.subject.clone() }),
        };
        ["Before", "After"].into_iter().zip(self.files).map(highlight).collect()
    }
}

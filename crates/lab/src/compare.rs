//! What did my patch change?

use sandtable_core::experiment::{Estimate, ExperimentOptions, MetricKind};
use sandtable_core::report::{Body, Cell, Report, Section, Table, counted, listed, thousands};
use sandtable_core::{Diagnostic, Document};
use serde_json::{Value, json};

use crate::answer::{Answer, Highlight, figure, headings};
use crate::axis::typed;
use crate::change::{self, Change};
use crate::job::{Job, RuleSet, StudyRef};
use crate::measure::{Focus, Plan, Sampling};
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
) -> Result<Answer, Diagnostic> {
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
    measured.sort_by(|a, b| b.amount().abs().total_cmp(&a.amount().abs()));
    let json = json!({
        "changes": measured.iter().map(|change| change.json()).collect::<Value>(),
        "one_sided": one_sided.iter().map(|change| change.json()).collect::<Value>(),
        "edits": edits.iter().map(|(field, old, new)| json!({"field": field, "old": old, "new": new})).collect::<Value>(),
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
    let highlights = flip.map_or_else(Vec::new, Flip::highlights);
    Ok(Answer { highlights: Box::new(move |_| highlights.clone()), ..Answer::new(lab, report, new, sampling) })
}

/// The fields whose values differ, with the old value and the new.
fn edits(old: &Document, new: &Document) -> Result<Vec<(String, Value, Value)>, Diagnostic> {
    let old = old.parameters()?;
    let edit = |new: sandtable_core::document::Parameter| {
        let old = old.iter().find(|old| old.path == new.path).filter(|old| old.value != new.value)?;
        Some((new.name, old.value.clone(), new.value))
    };
    Ok(new.parameters()?.into_iter().filter_map(edit).collect())
}

fn findings(changes: &[Change]) -> Vec<String> {
    let count = |verdict: &str| changes.iter().filter(|change| change.verdict() == verdict).count();
    let real = || changes.iter().filter(|change| change.is_real());
    let mut subjects: Vec<(Option<&String>, f64)> = Vec::new();
    for change in real() {
        let subject = change.new.metric.subject.as_ref();
        match subjects.iter_mut().find(|(known, _)| *known == subject) {
            Some((_, total)) => *total += change.size,
            None => subjects.push((subject, change.size)),
        }
    }
    subjects.sort_by(|a, b| b.1.total_cmp(&a.1));
    let describe = |(rank, (subject, _)): (usize, &(Option<&String>, f64))| {
        let mut own: Vec<&Change> = real().filter(|change| change.new.metric.subject.as_ref() == *subject).collect();
        // Two families say more than two duels.
        let first = own[0].new.metric.family;
        own[1..]
            .sort_by_key(|change| change.new.metric.kind == MetricKind::Margin || change.new.metric.family == first);
        let format_mean = listed(&own.iter().take(2).map(|change| change.describe()).collect::<Vec<_>>());
        match subject {
            Some(subject) if rank == 0 => format!("{subject} changes most: {format_mean}."),
            Some(subject) => format!("Then {subject}: {format_mean}."),
            None => format!("{format_mean}."),
        }
    };
    let mut findings: Vec<String> = subjects.iter().enumerate().take(3).map(describe).collect();
    let parts = [
        ("changed", "changed"),
        ("noise", "moved by no more than noise"),
        ("same", "stayed exactly the same"),
        ("appeared", "had no value before"),
        ("vanished", "no longer had a value"),
    ];
    let parts: Vec<String> = parts
        .iter()
        .filter(|(verdict, _)| count(verdict) > 0)
        .map(|(verdict, words)| format!("{} {words}", count(verdict)))
        .collect();
    findings.push(match count("same") {
        _ if changes.is_empty() => "Nothing was measured.".into(),
        same if same == changes.len() => {
            format!("Nothing changes: {} came out exactly the same.", counted(same as u64, "metric"))
        }
        _ => format!("Of {}, {}.", counted(changes.len() as u64, "metric"), listed(&parts)),
    });
    findings
}

fn sections(changes: &[Change], edits: &[(String, Value, Value)]) -> Vec<Section> {
    let with = |verdicts: &[&str]| -> Vec<&Change> {
        changes.iter().filter(|change| verdicts.contains(&change.verdict())).collect()
    };
    let (real, noise, one_sided) = (with(&["changed"]), with(&["noise"]), with(&["appeared", "vanished"]));
    let table = |changes: &[&Change]| Body::Table(change::table(changes.iter().copied()));
    let battles = changes.iter().filter(|change| !change.new.exact).map(|change| change.new.battles).max();
    let mut note = battles.map_or_else(String::new, |battles| {
        format!(
            "Both rule sets played the same {} sampled battles. The intervals all hold at once 95% of the time. ",
            thousands(battles)
        )
    });
    note += "A change of a share is in points.";

    let mut sections = Vec::new();
    if !edits.is_empty() {
        let line = |(field, old, new): &(String, Value, Value)| match (typed(old), typed(new)) {
            (old, new) if old.contains('\n') || new.contains('\n') => format!("{field}: redrawn"),
            (old, new) => format!("{field}: {old} -> {new}"),
        };
        sections.push(Section::new("The patch", "", Body::Lines(edits.iter().map(line).collect())));
    }
    let (shown, rest) = change::headline(&real, SHOWN);
    if !rest.is_empty() {
        note += &format!(" --json, --csv and --html have {} more.", rest.len());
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
                "New less old, in points.",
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
        row.push(Cell::text(change.verdict()));
        row
    };
    Table {
        columns: headings(["metric", "old", "new", "difference", "low", "high", "verdict"]),
        rows: changes.map(row).collect(),
    }
}

/// The battle that shows a change best.
struct Flip {
    metric: String,
    study: String,
    seed: u64,
    battle: u64,
    /// How many battles went differently for that metric, and of how many.
    differing: (u64, u64),
    /// The scenario under the old rules, and under the new.
    files: [Value; 2],
}

impl Flip {
    /// Shares come first, since they are outcomes.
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
                metric: change.new.metric.name.clone(),
                study: side.study().name.clone(),
                seed: *seed,
                battle,
                differing: (paired.differing, change.new.battles),
                files: [file(baseline.as_ref()?), file(side)],
            })
        });
        Ok(flip)
    }

    fn json(&self) -> Value {
        let [old, new] = &self.files;
        json!({"metric": self.metric, "study": self.study, "battle": self.battle, "old": old, "new": new})
    }

    fn describe(&self) -> String {
        let Self { metric, study, battle, differing: (differing, all), .. } = self;
        let seed = if self.seed == 0 { String::new() } else { format!(" --seed {}", self.seed) };
        let study = if study.contains(' ') { format!("\"{study}\"") } else { study.clone() };
        format!(
            "{} of {} battles went differently for {metric}. To watch one that flipped, `replay` \
             either rule set with --study {study} --battle {battle}{seed}.",
            thousands(*differing),
            thousands(*all),
        )
    }

    fn highlights(self) -> Vec<Highlight> {
        let showing = |(when, file)| Highlight {
            label: format!("A battle that flipped, {when} the patch"),
            study: None,
            place: None,
            file,
        };
        ["before", "after"].into_iter().zip(self.files).map(showing).collect()
    }
}

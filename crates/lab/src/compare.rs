//! What did my patch change?

use std::sync::Arc;

use sandtable_core::experiment::{Estimate, ExperimentOptions, MetricKind};
use sandtable_core::report::{
    Body, Cell, Keep, LeftOut, Report, Section, Table, counted, counted_each, listed, thousands,
};
use sandtable_core::{Diagnostic, Document, Sort};
use serde_json::{Value, json};

use crate::answer::{Answer, Compared, Highlight, figure};
use crate::change::{self, Change};
use crate::job::{Job, RuleSet, StudyRef};
use crate::measure::{Focus, Plan, Sampling};
use crate::patch;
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
    let changes = lab.changes(&old_rules, std::slice::from_ref(&new_rules), &Plan::new(&focus, sampling))?.concat();
    old_rules.accepted().and(new_rules.accepted())?;
    let edits = patch::edits(old, new)?;
    let recast = patch::recast_study([&old_rules, &new_rules], &focus, sampling.seed);
    let flip = Flip::find(lab, &changes)?;

    let (mut measured, one_sided): (Vec<&Change>, Vec<&Change>) =
        changes.iter().partition(|change| change.difference.is_some());
    measured.order_by(|a, b| b.amount().abs().total_cmp(&a.amount().abs()));
    let json = json!({
        "changes": measured.iter().map(|change| change.json()).collect::<Value>(),
        "one_sided": one_sided.iter().map(|change| change.json()).collect::<Value>(),
        "edits": edits,
        "same_battles": recast.is_none(),
        "flipped": flip.as_ref().map(Flip::json),
    });
    let mut report = Report {
        title: "What the patch changes".into(),
        findings: findings(&changes),
        sections: sections(&changes, &edits, recast.is_none()),
        json,
        sheet: sheet(measured.iter().chain(&one_sided).copied()),
    };
    report.findings.extend(recast.as_ref().map(|study| {
        format!("The battles differ: in the study `{study}`, the patch changes who fights or where they start.")
    }));
    report.findings.extend(flip.as_ref().map(|flip| flip.describe(recast.is_none())));
    let result = CompareResult {
        changes: measured.iter().chain(&one_sided).map(|change| change.summary()).collect(),
        edits,
        flipped: flip.as_ref().map(|flip| flip.place.clone()),
    };
    let highlights = flip.filter(|flip| flip.outside_seed.is_none()).map_or_else(Vec::new, Flip::highlights);
    Ok(Answer { highlights: Box::new(move |_| highlights.clone()), ..Answer::new(lab, result, report, new, sampling) })
}

fn findings(changes: &[Change]) -> Vec<String> {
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
    let describe = |(subject, _): &(Option<&String>, f64)| {
        let mut own: Vec<&Change> = real().filter(|change| change.new.metric.subject.as_ref() == *subject).collect();
        // The second change named is from another family than the first if possible, since a second duel adds little.
        let first = &own[0].new.metric.family;
        own[1..]
            .order_by_key(|change| change.new.metric.kind == MetricKind::Margin || change.new.metric.family == *first);
        let described = listed(&own.iter().take(2).map(|change| change.describe()).collect::<Vec<_>>());
        match subject {
            Some(subject) => format!("For {subject}, {described}."),
            None => format!("{described}."),
        }
    };
    let mut findings: Vec<String> = subjects.iter().take(3).map(describe).collect();
    findings.push(count_by_verdict(changes));
    findings
}

fn count_by_verdict(changes: &[Change]) -> String {
    let count = |verdict: ChangeVerdict| changes.iter().filter(|change| change.verdict() == verdict).count();
    let unseen = Vec::from_iter(changes.iter().filter(|change| change.is_unseen()).map(|change| change.new.battles));
    let no_difference = format!("no difference in {}", counted_each(unseen.iter().copied(), "battle"));
    let parts = [
        (count(ChangeVerdict::Changed), "changed"),
        (count(ChangeVerdict::Noise) - unseen.len(), "moved by no more than noise"),
        (unseen.len(), &format!("showed {no_difference}")),
        (count(ChangeVerdict::Same), "stayed exactly the same"),
        (count(ChangeVerdict::Appeared), "had no value before"),
        (count(ChangeVerdict::Vanished), "no longer had a value"),
    ];
    let parts = parts.iter().filter(|(count, _)| *count > 0).map(|(count, words)| format!("{count} {words}"));
    let metrics = counted(changes.len() as u64, "metric");
    match count(ChangeVerdict::Same) {
        _ if changes.is_empty() => "Nothing was measured.".into(),
        same if same == changes.len() => format!("Nothing changes: {metrics} came out exactly the same."),
        _ if unseen.len() == changes.len() => {
            format!("There was {no_difference}, for {metrics}. More battles may show one that is rarer.")
        }
        _ => format!("Of {metrics}, {}.", listed(&Vec::from_iter(parts))),
    }
}

fn sections(changes: &[Change], edits: &[FieldEdit], same_battles: bool) -> Vec<Section> {
    let with = |verdicts: &[ChangeVerdict]| -> Vec<&Change> {
        changes.iter().filter(|change| verdicts.contains(&change.verdict())).collect()
    };
    let (real, noise) = (with(&[ChangeVerdict::Changed]), with(&[ChangeVerdict::Noise]));
    let one_sided = with(&[ChangeVerdict::Appeared, ChangeVerdict::Vanished]);
    let table = |changes: &[&Change]| Body::Table(change::table(changes.iter().copied()));
    let battles = changes.iter().filter(|change| !change.new.exact).map(|change| change.new.battles).max();
    let mut note = battles.map_or_else(String::new, |battles| {
        let played = if same_battles {
            "Both rule sets played the same battles"
        } else {
            "Each rule set played its own battles"
        };
        format!(
            "{played}, up to {} for each metric. In 95% of runs, every true figure lies in its interval. ",
            thousands(battles)
        )
    });
    note += "A change of a share is in percentage points.";

    let mut sections = Vec::new();
    if !edits.is_empty() {
        sections.push(Section::new("The patch", "", Body::Lines(edits.iter().map(patch::describe).collect())));
    }
    let (shown, rest) = change::headline(&real, SHOWN);
    let unshown = LeftOut::of(shown.len(), real.len(), "changes", "The JSON, the CSV and the page have them all.");
    let bars = |change: &&Change| (change.new.metric.name.clone(), change.difference);
    let shares: Vec<(String, Option<Estimate>)> = real
        .iter()
        .chain(&noise)
        .filter(|change| !change.new.exact && change.new.metric.kind == MetricKind::Share)
        .map(bars)
        .collect();
    let mut left_out = LeftOut::default();
    let shares = left_out.cut(shares, Keep::First(40), "bars", "The tables have them all.");
    let parts = [
        (shown.len(), Section::new("Changes", note, table(&shown)).leaving_out(unshown)),
        (
            shares.len(),
            Section::new(
                "Sampled shares",
                "The new share minus the old, in percentage points.",
                Body::Intervals { kind: MetricKind::Margin, rows: shares },
            )
            .leaving_out(left_out)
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
    /// The seed that opens it in the user's own simulator.
    outside_seed: Option<u32>,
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
                outside_seed: side.rules.experiment().outside_seed(*seed, battle),
            })
        });
        Ok(flip)
    }

    fn json(&self) -> Value {
        let [old, new] = &self.files;
        let FlippedBattle { metric, study, battle } = &self.place;
        json!({"metric": metric, "study": study, "battle": battle, "old": old, "new": new})
    }

    fn describe(&self, same_battles: bool) -> String {
        let FlippedBattle { metric, study, battle } = &self.place;
        if !same_battles {
            return format!("For {metric}, each rule set's battle {battle} of the study `{study}` is an example.");
        }
        let [differing, all] = <[u64; 2]>::from(self.differing).map(thousands);
        let example = match self.outside_seed {
            Some(seed) => format!("The battle with the seed {seed}"),
            None => format!("Battle {battle} of the study `{study}`"),
        };
        format!("{differing} of {all} battles went differently for {metric}. {example} is one.")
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

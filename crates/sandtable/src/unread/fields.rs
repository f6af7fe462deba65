//! Fields without effect: those that are set, patched or varied, and those that a file gives.

use sandtable_core::diagnostic::{Key, dotted};
use sandtable_core::document::Parameter;
use sandtable_core::reads::{Reads, Unread};
use sandtable_core::report::at_most;
use sandtable_core::{Diagnostic, Document};
use sandtable_lab::{Values, Vary};
use serde_json::Value;

use super::work::Declared;
use super::{Given, SWEPT, Work, argument, by_none, no_effect};
use crate::lab::patch::{at, is_same};
use crate::{Message, Severity};

/// How many changes without effect are named.
const MOST_UNREAD: usize = 20;

pub(super) fn warnings(given: &Given, work: &Work, declared: &Declared) -> Vec<Message> {
    let check = Check { given, work, declared };
    let changes = check.changes();
    let mut diagnostics = check.of_changes(&changes);
    diagnostics.extend(check.of_file(&changes));
    let mut warnings = given.rules.source.messages(Severity::Warning, &diagnostics);
    warnings.extend(given.vary.iter().filter_map(|vary| check.of_varied(vary)));
    warnings
}

/// The rules with each value of a list, or with both ends of a range.
pub(super) fn variants(document: &Document, vary: &Vary) -> Vec<Document> {
    let Ok(parameter) = document.parameter(&vary.field) else { return Vec::new() };
    let values = match vary.values {
        Values::Range { first, last, .. } => vec![first.into(), last.into()],
        Values::List(ref values) => values.clone(),
    };
    values.into_iter().filter_map(|value| with_value(document, &parameter, value)).collect()
}

fn with_value(document: &Document, parameter: &Parameter, value: Value) -> Option<Document> {
    let mut changed = document.clone();
    changed.set(parameter, value).ok().filter(|()| changed.load().is_ok()).map(|()| changed)
}

/// A field that an assignment or a patch gives.
struct Change {
    path: Vec<Key>,
    /// The field with the value that it had before, if it had one.
    before: Option<Parameter>,
}

/// How a user gave a field.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    /// A file has it.
    Written,
    Assigned,
    /// The question is what it does to the figures.
    Measured,
}

struct Check<'a> {
    given: &'a Given<'a>,
    work: &'a Work<'a>,
    declared: &'a Declared,
}

impl Check<'_> {
    fn changes(&self) -> Vec<Change> {
        let (source, baseline) = (&self.given.rules.source, self.given.baseline);
        let mut paths = Vec::from_iter(source.assigned_paths().cloned());
        if paths.is_empty() && baseline.is_none() {
            return Vec::new();
        }
        let old = baseline.map_or(source.as_read(), |baseline| baseline.document());
        if baseline.is_some() {
            let is_written = |path: &Vec<Key>| [old, &source.document].iter().any(|it| !at(it.body(), path).is_null());
            let patched = differences(old, &source.document).unwrap_or_default().into_iter().filter(is_written);
            paths.extend(Vec::from_iter(patched.filter(|path| !paths.contains(path))));
        }
        let parameters = old.parameters().unwrap_or_default();
        let before = |path: &[Key]| parameters.iter().find(|parameter| parameter.path == path).cloned();
        paths.into_iter().map(|path| Change { before: before(&path), path }).collect()
    }

    fn of_changes(&self, changes: &[Change]) -> Vec<Diagnostic> {
        let rules = self.given.rules;
        let role = if self.given.baseline.is_some() { Role::Measured } else { Role::Assigned };
        // Loading has warned of an assignment that nothing at all reads.
        let is_assigned = |path: &[Key]| rules.source.assigned_paths().any(|assigned| assigned == path);
        let unread = |Change { path, before }: &Change| {
            if let Some(cause) = rules.scenario.ignores(path) {
                return (!is_assigned(path)).then(|| Diagnostic::new(cause).at(path.clone()));
            }
            let undone =
                || Vec::from_iter(before.iter().filter_map(|it| with_value(rules.document(), it, it.value.clone())));
            let reason = self.overruled(path).or_else(|| self.reason(path, role, undone))?;
            Some(no_effect(&reason).at(path.clone()))
        };
        // The check of a kind's field loads the rules again, so a patch of thousands is not followed to its end.
        let mut found = Vec::from_iter(changes.iter().filter_map(unread).take(MOST_UNREAD + 1));
        if let Some(last) = found.get_mut(MOST_UNREAD) {
            *last = Diagnostic::new(format!("more than these {MOST_UNREAD} changes have no effect here"));
        }
        found
    }

    /// Why an assignment does not stand, or gives a seed that nothing reads.
    fn overruled(&self, path: &[Key]) -> Option<String> {
        let Given { rules, vary, battles, .. } = self.given;
        if path == ["seed".into()] {
            let given_twice = battles.seed.map(|seed| format!("the seed {seed} is given as well, and comes first"));
            return given_twice
                .or(by_none(&self.declared.asked, |reads| reads.unread_argument("seed")).map(Into::into));
        }
        let is_swept = matches!(self.work, Work::Metrics(_))
            && vary.iter().any(|vary| rules.document().parameter(&vary.field).is_ok_and(|it| it.path == path));
        // A sweep holds the budget of the rules that it starts from, which an assignment may have moved.
        let keeps_budget = || rules.source.as_read().load().is_ok_and(|old| old.budget() == rules.scenario.budget());
        (is_swept && keeps_budget()).then(|| SWEPT.into())
    }

    fn of_varied(&self, vary: &Vary) -> Option<Message> {
        let rules = self.given.rules;
        // A field that does not exist is left to the lab, which says what is wrong with it.
        let Parameter { name, path, .. } = rules.document().parameter(&vary.field).ok()?;
        if let Some(cause) = rules.scenario.ignores(&path) {
            return Some(Message::new(Severity::Warning, Diagnostic::new(cause).in_argument("vary", &name)));
        }
        Some(argument("vary", &name, &self.reason(&path, Role::Measured, || variants(rules.document(), vary))?))
    }

    /// Why no study reads a field. `variants` are the rules with other values in it.
    fn reason(&self, path: &[Key], role: Role, variants: impl Fn() -> Vec<Document>) -> Option<String> {
        let asked = &self.declared.asked;
        if let Some(why) = by_none(asked, |reads| self.unread(reads, path, role)) {
            return Some(why.into());
        }
        let is_unread = |studies: &[Reads], path: &[Key]| {
            let is_unread = |reads: &Reads| reads.absent_kind(path).or(self.unread(reads, path, role)).is_some();
            studies.iter().all(is_unread)
        };
        let kind = asked.iter().find_map(|reads| reads.absent_kind(path)).filter(|_| is_unread(asked, path))?;
        // Another value may bring the kind into the battles, or pass on to a kind that is `like` it.
        let (document, variants) = (self.given.rules.document(), variants());
        let wider = self.work.declared(&Vec::from_iter(variants.iter().chain([document])), self.given.battles)?.asked;
        let changed =
            variants.iter().map(|variant| differences(document, variant)).collect::<Option<Vec<_>>>()?.concat();
        let is_idle = !changed.is_empty() && changed.iter().all(|path| is_unread(&wider, path));
        is_idle.then(|| format!("no {kind} takes part in these battles"))
    }

    fn unread(&self, reads: &Reads, path: &[Key], role: Role) -> Option<&'static str> {
        match reads.unread_field(path)? {
            Unread::Because(reason) => Some(reason),
            Unread::OfOtherBattles(reason) => (role != Role::Written).then_some(reason),
            Unread::Price if matches!(self.work, Work::Counter { .. }) => None,
            Unread::Price => Some("no army is bought in these battles"),
            Unread::Look => (role == Role::Measured).then_some("it only changes how a battle is drawn"),
        }
    }

    /// One warning for each reason. A field that only repeats the default misleads nobody, and neither does a kind that
    /// stays out of the battles, since a file is written for more than one question.
    fn of_file(&self, changes: &[Change]) -> Vec<Diagnostic> {
        let source = &self.given.rules.source;
        if !source.is_users_own() {
            return Vec::new();
        }
        let mut written = Vec::new();
        leaves(source.as_read().body(), &mut Vec::new(), &mut written);
        let unread =
            |path: Vec<Key>| Some((by_none(&self.declared.offered, |it| self.unread(it, &path, Role::Written))?, path));
        let unread = Vec::from_iter(written.into_iter().filter_map(unread));
        let defaults = unread.first().and_then(|_| Document::builtin(source.document.game()).resolved().ok());

        let mut groups: Vec<(&str, Vec<Vec<Key>>)> = Vec::new();
        for (reason, path) in unread {
            let value = at(source.as_read().body(), &path);
            let is_default = defaults.as_ref().is_some_and(|defaults| is_same(at(defaults, &path), value));
            if is_default || changes.iter().any(|change| change.path == path) {
                continue;
            }
            match groups.iter_mut().find(|(other, _)| *other == reason) {
                Some((_, paths)) => paths.push(path),
                None => groups.push((reason, vec![path])),
            }
        }
        groups.into_iter().map(|(reason, paths)| of_group(reason, &paths)).collect()
    }
}

fn of_group(reason: &str, paths: &[Vec<Key>]) -> Diagnostic {
    let mut diagnostic = no_effect(reason).at(paths[0].clone());
    if paths.len() > 1 {
        let others = Vec::from_iter(paths[1..].iter().map(|path| dotted(path)));
        diagnostic.cause += &format!(". The same goes for {}", at_most(2, &others));
    }
    diagnostic
}

/// The path of each value that says something. A list counts as one value.
fn leaves(value: &Value, path: &mut Vec<Key>, found: &mut Vec<Vec<Key>>) {
    match value {
        Value::Object(fields) => {
            for (name, value) in fields {
                path.push(name.into());
                leaves(value, path, found);
                path.pop();
            }
        }
        Value::Null => {}
        Value::Array(items) if items.is_empty() => {}
        _ => found.push(path.clone()),
    }
}

/// The paths at which two rule sets differ once every default is written out.
fn differences(a: &Document, b: &Document) -> Option<Vec<Vec<Key>>> {
    let [a, b] = [a.load().ok()?.document(), b.load().ok()?.document()];
    let (mut in_a, mut in_b) = (Vec::new(), Vec::new());
    leaves(&a, &mut Vec::new(), &mut in_a);
    leaves(&b, &mut Vec::new(), &mut in_b);
    let mut paths = Vec::new();
    for path in in_b.into_iter().chain(in_a).filter(|path| !is_same(at(&a, path), at(&b, path))) {
        paths.extend((!paths.contains(&path)).then_some(path));
    }
    Some(paths)
}

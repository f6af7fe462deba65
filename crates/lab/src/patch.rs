//! How two rule sets differ, before any battle is played.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use sandtable_core::diagnostic::{Key, dotted};
use sandtable_core::document::{Parameter, field_name, is_group};
use sandtable_core::{Diagnostic, Document};
use serde_json::Value;

use crate::job::{RuleSet, StudyRef};
use crate::measure::Focus;
use crate::request::as_typed;
use crate::results::FieldEdit;

/// The studies and the battles of each that [`recast_study`] looks at. Each look writes out two whole scenarios.
const STUDIES_CHECKED: usize = 32;
const BATTLES_CHECKED: u64 = 2;

/// The fields that differ, then the kinds and fields that only one side has, then the lists of tables that differ.
pub(crate) fn edits(old: &Document, new: &Document) -> Result<Vec<FieldEdit>, Diagnostic> {
    let [old_fields, new_fields] = [old.parameters()?, new.parameters()?];
    let [old, new] = [old.load()?.document(), new.load()?.document()];
    let by_path = |fields: &[Parameter]| -> HashMap<String, Value> {
        fields.iter().map(|field| (dotted(&field.path), field.value.clone())).collect()
    };
    let (old_values, new_values) = (by_path(&old_fields), by_path(&new_fields));

    let mut paths: Vec<&[Key]> = Vec::new();
    for field in &new_fields {
        if old_values.get(&dotted(&field.path)).is_some_and(|value| *value != field.value) {
            paths.push(&field.path);
        }
    }
    for (fields, other_values, other) in [(&new_fields, &old_values, &old), (&old_fields, &new_values, &new)] {
        let own = fields.iter().filter(|field| !other_values.contains_key(&dotted(&field.path)));
        paths.extend(own.map(|field| first_missing(other, &field.path)));
    }
    let lists = Vec::from_iter(lists_of_tables(&new).chain(lists_of_tables(&old)).map(|key| [Key::from(key)]));
    paths.extend(lists.iter().map(|path| &path[..]));

    let mut seen = HashSet::new();
    let edit =
        |path: &[Key]| FieldEdit { field: field_name(path), old: at(&old, path).clone(), new: at(&new, path).clone() };
    let edits = paths.into_iter().filter(|path| seen.insert(dotted(path))).map(edit);
    Ok(edits.filter(|edit| edit.old != edit.new).collect())
}

fn at<'a>(document: &'a Value, path: &[Key]) -> &'a Value {
    path.iter().fold(document, |value, key| match key {
        Key::Name(name) => &value[name],
        Key::Index(index) => &value[index],
    })
}

/// The shortest start of `path` that `document` lacks, such as the whole kind that a field belongs to.
fn first_missing<'a>(document: &Value, path: &'a [Key]) -> &'a [Key] {
    let mut starts = (1 + usize::from(is_group(&path[0]))..path.len()).map(|length| &path[..length]);
    starts.find(|start| at(document, start).is_null()).unwrap_or(path)
}

fn is_list_of_tables(value: &Value) -> bool {
    value.as_array().is_some_and(|items| items.iter().any(Value::is_object))
}

/// The keys of a document's positions, such as `units`. They are no fields, since they cannot be set by name.
fn lists_of_tables(document: &Value) -> impl Iterator<Item = &String> {
    document.as_object().into_iter().flatten().filter(|(_, value)| is_list_of_tables(value)).map(|(key, _)| key)
}

/// `marine.hp: 35 -> 40`, or `sniper: added`.
pub(crate) fn describe(FieldEdit { field, old, new }: &FieldEdit) -> String {
    let change = match (as_typed(old), as_typed(new)) {
        _ if old.is_null() && new.is_object() => "added".into(),
        _ if old.is_object() && new.is_null() => "removed".into(),
        _ if is_list_of_tables(old) || is_list_of_tables(new) => "changed".into(),
        (old, new) if old.contains('\n') || new.contains('\n') => "redrawn".into(),
        (old, new) => format!("{old} -> {new}"),
    };
    format!("{field}: {change}")
}

/// The name of a sampled study whose battles have other units, or units in other places, under the new rules. A new
/// kind does that to random armies, and a new price to armies of equal cost.
pub(crate) fn recast_study([old, new]: [&Arc<RuleSet>; 2], focus: &Focus, seed: u64) -> Option<String> {
    let old_sides: HashMap<String, StudyRef> = focus.sides(old).map(|side| (side.study().name.clone(), side)).collect();
    let with_partner = |side: StudyRef| Some((old_sides.get(&side.study().name)?, side));
    let pairs = focus.sides(new).filter(|side| !side.study().exact).filter_map(with_partner);
    let touched = Vec::from_iter(pairs.filter(|(old, new)| !new.plays_as(old)));
    let is_recast = |(old, new): &&(&StudyRef, StudyRef)| {
        old.study().metrics.len() != new.study().metrics.len()
            || (0..BATTLES_CHECKED).any(|battle| lineup(old, seed, battle) != lineup(new, seed, battle))
    };
    let mut checked = touched.iter().step_by(touched.len().div_ceil(STUDIES_CHECKED).max(1));
    checked.find(is_recast).map(|(_, side)| side.study().name.clone())
}

/// Who fights in a battle, and from where: the armies and the positions of its scenario.
fn lineup(side: &StudyRef, seed: u64, battle: u64) -> Vec<Value> {
    let file = side.rules.experiment().battle(side.study, seed, battle);
    lists_of_tables(&file).map(|key| &file[key]).chain([&file["armies"]]).cloned().collect()
}

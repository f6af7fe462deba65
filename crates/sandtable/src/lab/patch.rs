//! A roster's changes, written into its own sheet or file, with nothing that the sheet or the game added.

use std::sync::Arc;

use sandtable_core::diagnostic::{Key, dotted};
use sandtable_core::sheet::{is_bonus, stat_name};
use sandtable_core::{Diagnostic, Document, names};
use sandtable_formats::roster::{self, Change, Sheet};
use serde_json::{Map, Value, json};

use crate::rules::sheet::{Roster, SheetFile};

/// What the game works out for itself on reading a file.
const DERIVED: [&str; 2] = ["labels", "guessed"];

/// A new value at a path of names.
pub(crate) type Edit = (Vec<Key>, Value);

/// What differs between two documents of one roster.
pub(crate) fn edits(old: &Document, new: &Document) -> Vec<Edit> {
    let mut edits = Vec::new();
    differences(&old.file(), &new.file(), &mut Vec::new(), &mut edits);
    // A search sets each field that it may vary, even to the default or the bonus that it had.
    let Ok(resolved) = old.resolved() else { return edits };
    let is_real = |(path, value): &Edit| !is_same(at(&resolved, path), value);
    let changed: Vec<Key> =
        edits.iter().filter(|edit| is_real(edit)).flat_map(|(path, _)| path.last().cloned()).collect();
    // A kind that is `like` a changed one needs its old value written down, or it would follow.
    let would_follow = |path: &[Key]| {
        let is_like = path.len() == 3 && !at(old.body(), &path[..2])["like"].is_null();
        is_like && changed.contains(&path[2])
    };
    edits.retain(|edit| is_real(edit) || would_follow(&edit.0));
    edits
}

pub(crate) fn at<'a>(document: &'a Value, path: &[Key]) -> &'a Value {
    path.iter().fold(document, |value, key| match key {
        Key::Name(name) => &value[name],
        Key::Index(index) => &value[index],
    })
}

pub(crate) fn is_same(a: &Value, b: &Value) -> bool {
    a == b || (a.is_number() && a.as_f64() == b.as_f64())
}

fn differences(old: &Value, new: &Value, path: &mut Vec<Key>, edits: &mut Vec<Edit>) {
    let Value::Object(fields) = new else {
        return edits.extend((!is_same(old, new)).then(|| (path.clone(), new.clone())));
    };
    let dropped = old.as_object().into_iter().flat_map(Map::keys).filter(|key| !fields.contains_key(*key));
    for key in fields.keys().chain(dropped) {
        if !(path.is_empty() && DERIVED.contains(&key.as_str())) {
            path.push(key.into());
            differences(&old[key], &new[key], path, edits);
            path.pop();
        }
    }
}

/// The rules that a document plays by. A bonus cell counts by the `vs_` stats that it gives, not by its text.
fn meaning(document: &Document) -> Option<Value> {
    let mut rules = document.resolved().ok()?;
    for kind in rules["kinds"].as_object_mut()?.values_mut().filter_map(Value::as_object_mut) {
        kind.retain(|stat, value| value.is_number() || !is_bonus(stat));
    }
    Some(rules)
}

/// Where a roster, once it is read, differs from the one that is `meant`. `None` if it does not even load.
pub(crate) fn departures(roster: &Roster, meant: &Document) -> Option<Vec<Edit>> {
    let mut edits = Vec::new();
    differences(&meaning(meant)?, &meaning(&roster.document().ok()?.0)?, &mut Vec::new(), &mut edits);
    Some(edits)
}

/// The sheet with these edits in its cells. It is read again, so that the caller can check it.
pub(crate) fn in_sheet(roster: &Roster, file: &SheetFile, edits: &[Edit]) -> Result<Roster, Diagnostic> {
    let change = |(path, value): &Edit| match roster::kind_and_stat(path) {
        _ if roster.own_kinds().is_some_and(|own| roster::gives(own, path)) => {
            Err(Diagnostic::new(format!("{} is given by the file, which overrules the sheet", dotted(&path[1..]))))
        }
        Some((kind, Some(stat))) => Ok(Change { kind: kind.into(), stat: stat.into(), value: value.clone() }),
        _ => Err(Diagnostic::new(format!("{} is no cell of the sheet", dotted(path)))),
    };
    let changes = edits.iter().map(change).collect::<Result<Vec<_>, _>>()?;
    let bytes = file.sheet.edited(&file.bytes, file.encoding, &changes)?;
    let sheet = Sheet::read(&bytes, None, file.encoding).map_err(|refusal| {
        let causes = refusal.syntax_errors.iter().take(1).map(|syntax_error| syntax_error.diagnostic.cause.as_str());
        Diagnostic::new(format!("the changed sheet could not be read again: {}", causes.collect::<String>()))
    })?;
    let file = SheetFile { name: file.name.clone(), address: None, bytes, encoding: file.encoding, sheet };
    Ok(Roster { sheet: Some(Arc::new(file)), ..roster.clone() })
}

/// Sets a value in a parsed file, under the keys that its author typed.
pub(super) fn set(file: &mut Value, path: &[Key], value: &Value) {
    let is_stat = roster::kind_and_stat(path).is_some_and(|(_, stat)| stat.is_some());
    let mut place = file;
    for (depth, key) in path.iter().enumerate() {
        let Key::Name(name) = key else { return };
        let is_meant =
            |typed: &&String| names::same(typed, name) || (is_stat && depth == 2 && stat_name(typed) == *name);
        let typed = place.as_object().and_then(|fields| fields.keys().find(is_meant)).unwrap_or(name).clone();
        if !place.is_object() {
            *place = json!({});
        }
        place = &mut place[typed];
    }
    // TOML has no null, and to leave a stat out would bring the sheet's cell back.
    *place = if is_stat && value.is_null() { "".into() } else { value.clone() };
}

/// The guessed model of a document, as edits that write it down.
pub(super) fn guessed_model(document: &Document) -> Vec<Edit> {
    let mut model = document.body().clone();
    if let Value::Object(fields) = &mut model {
        fields.retain(|key, _| key != "kinds");
    }
    let mut edits = Vec::new();
    differences(&json!({}), &model, &mut Vec::new(), &mut edits);
    edits
}

//! A file's `kinds`: changes to the built-in ones, and new ones that are `like` another.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{Diagnostic, limits, names, path};

/// Every kind with its name: the built-in ones in their order, then the file's own. Both arguments are `kinds`
/// tables, and `own` may be `null`.
///
/// A kind starts as the kind that it is `like`, as this file has it, else as the built-in kind of its name, else
/// empty. `apply` then lays its own fields over that; [`merge`] does it plainly.
pub fn resolve<Kind: DeserializeOwned>(
    builtin: &Value,
    own: &Value,
    apply: fn(&mut Value, &Value),
) -> Result<Vec<(String, Kind)>, Diagnostic> {
    let added = keys(own).filter(|name| builtin.get(name).is_none());
    let all: Vec<&str> = keys(builtin).chain(added).collect();
    if all.len() > limits::KINDS {
        let cause =
            format!("{} kinds, with the built-in ones, are over the limit of {} kinds", all.len(), limits::KINDS);
        return Err(Diagnostic::new(cause).at(path!["kinds"]));
    }
    let resolve_one = |name: &&str| {
        let line = ancestry(name, &all, builtin, own)?;
        let mut kind = Value::Object(Map::new());
        for &ancestor in line.iter().rev() {
            let inherited = builtin.get(ancestor).filter(|_| own[ancestor].get("like").is_none());
            inherited.into_iter().chain(own.get(ancestor)).for_each(|fields| apply(&mut kind, fields));
        }
        if let Value::Object(fields) = &mut kind {
            fields.shift_remove("like");
        }
        Ok(((*name).to_owned(), super::typed(&kind).map_err(|diagnostic| diagnostic.at(path!["kinds", *name]))?))
    };
    // Each kind that is like a faulty one meets the same fault, which is told once.
    let mut told = Vec::new();
    let is_new = |result: &Result<_, Diagnostic>| {
        let Err(diagnostic) = result else { return true };
        let is_new = !told.contains(&diagnostic.path);
        told.push(diagnostic.path.clone());
        is_new
    };
    Diagnostic::collect(all.iter().map(resolve_one).filter(is_new))
}

/// The file's own kinds that start from nothing: they are not built in, and are not `like` another.
pub fn from_scratch(own: &Value, is_builtin: impl Fn(&str) -> bool) -> impl Iterator<Item = (&String, &Value)> {
    let kinds = own.as_object().into_iter().flatten().take(limits::KINDS);
    kinds.filter(move |(name, fields)| fields.get("like").is_none() && !is_builtin(name))
}

/// The new kinds whose names look like typos. `[kinds.marnie]` would add a kind and leave the marine alone. A kind
/// that is meant to be new says what it is `like`, or has a symbol.
pub fn misspelt(own: &Value, builtin: &[String]) -> Vec<Diagnostic> {
    let new = from_scratch(own, |name| builtin.iter().any(|known| known == name));
    let typo = |(name, _): (&String, &Value)| {
        let shown = names::clipped(name);
        let near = builtin.iter().find(|known| strsim::osa_distance(&shown, known) <= 1 + known.len() / 8)?;
        let advice = format!("did you mean `{near}`? To add a kind, give it a `like` or a `symbol`");
        Some(Diagnostic::new(format!("unknown kind `{shown}`")).advise(advice).at(path!["kinds", name]))
    };
    new.filter(|(_, fields)| fields.get("symbol").is_none()).filter_map(typo).collect()
}

/// Lays `changes` over `base`, table by table.
pub fn merge(base: &mut Value, changes: &Value) {
    match (base, changes) {
        (Value::Object(base), Value::Object(changes)) => {
            for (key, change) in changes {
                merge(base.entry(key).or_insert(Value::Null), change);
            }
        }
        (base, _) => *base = changes.clone(),
    }
}

fn keys(table: &Value) -> impl Iterator<Item = &str> {
    table.as_object().into_iter().flat_map(Map::keys).map(String::as_str)
}

/// The kind, the one that it is like, and so on.
fn ancestry<'a>(name: &'a str, all: &[&'a str], builtin: &Value, own: &Value) -> Result<Vec<&'a str>, Diagnostic> {
    let mut line = vec![name];
    let mut child = name;
    while let Some(like) = own[child]["like"].as_str().or_else(|| builtin[child]["like"].as_str()) {
        let here = |diagnostic: Diagnostic| diagnostic.at(path!["kinds", child, "like"]);
        let parent = all[names::find("kind", like, all.iter().copied()).map_err(here)?];
        if line.contains(&parent) {
            let cause = format!("`like` goes round in a cycle: {} -> {parent}", line.join(" -> "));
            return Err(here(Diagnostic::new(cause).advise("remove one `like`, or name a kind outside the cycle")));
        }
        line.push(parent);
        child = parent;
    }
    Ok(line)
}

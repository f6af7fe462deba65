//! A file's own `[kinds.NAME]` tables, laid over the rows of the sheet that it names.

use std::collections::{HashMap, HashSet};

use sandtable_core::diagnostic::Key;
use sandtable_core::sheet::{is_bonus, is_versus, stat_name};
use sandtable_core::{Diagnostic, names, path};
use serde_json::{Map, Value};

use super::{Sheet, kind_and_stat};

/// All the kinds, in the sheet's spelling, with a warning for each of `own` that looks like a misspelt row.
pub fn lay_over(sheet: &Sheet, own: &Map<String, Value>) -> Result<(Map<String, Value>, Vec<Diagnostic>), Diagnostic> {
    let mut kinds = sheet.kinds.clone();
    let rows: HashMap<String, &String> = sheet.kinds.keys().map(|name| (names::fold(name), name)).collect();
    let (mut seen, mut diagnostics, mut warnings) = (HashSet::new(), Vec::new(), Vec::new());
    for (name, stats) in own {
        let folded = names::fold(name);
        let row = rows.get(&folded).and_then(|row| kinds.get_mut(*row)?.as_object_mut());
        match (row, stats) {
            _ if !seen.insert(folded.clone()) => diagnostics.push(given_twice(&folded).at(path!["kinds", name])),
            (Some(row), Value::Object(stats)) => {
                diagnostics.extend(set(row, stats).map(|it| it.at(path!["kinds", name])))
            }
            (Some(_), _) => {
                let diagnostic = Diagnostic::new("a kind is a table of stats").advise("write one such as { hp = 120 }");
                diagnostics.push(diagnostic.at(path!["kinds", name]));
            }
            (None, _) => {
                // The game refuses a roster of more kinds than this, and comparing them all would take long.
                if seen.len() <= sandtable_core::limits::ROSTER_KINDS {
                    warnings.extend(misspelt(sheet, &folded, stats).map(|it| it.at(path!["kinds", name])));
                }
                kinds.insert(name.clone(), stats.clone());
            }
        }
    }
    Diagnostic::gather(diagnostics).map(|()| (kinds, warnings))
}

fn set(row: &mut Map<String, Value>, stats: &Map<String, Value>) -> Option<Diagnostic> {
    let headings: HashMap<String, String> = row.keys().map(|heading| (stat_name(heading), heading.clone())).collect();
    let mut seen = HashSet::new();
    for (typed, value) in stats {
        let stat = stat_name(typed);
        row.insert(headings.get(&stat).unwrap_or(typed).clone(), value.clone());
        if !seen.insert(stat.clone()) {
            return Some(given_twice(&stat).at(path![typed]));
        }
    }
    None
}

fn given_twice(name: &str) -> Diagnostic {
    Diagnostic::new(format!("`{}` is given twice", names::clipped(name)))
        .advise("keep one: letter case, and space or - for _, do not tell names apart")
}

/// A warning for a name that is one letter off a row's. `[kinds.knigth]` adds a kind and leaves the knight unchanged.
fn misspelt(sheet: &Sheet, name: &str, stats: &Value) -> Option<Diagnostic> {
    if stats.as_object()?.keys().any(|stat| names::same(stat, "like")) {
        return None;
    }
    let name = names::clipped(name);
    let mut rows = sheet.places.iter().map(|kind| names::clipped(&kind.folded_name));
    let near = rows.find(|row| row.len().abs_diff(name.len()) <= 4 && strsim::osa_distance(&name, row) <= 1)?;
    let cause = format!("the sheet has no `{name}`, so this adds a kind");
    Some(Diagnostic::new(cause).advise(format!("did you mean `{near}`? A kind with a `like` is not asked about")))
}

/// Whether the file's `own` kinds, and not the sheet, give the stat at this path.
pub fn gives(own: &Map<String, Value>, path: &[Key]) -> bool {
    let Some((kind, Some(stat))) = kind_and_stat(path) else { return false };
    let stat = stat_name(stat);
    let stats = own.iter().find(|(name, _)| names::same(name, kind)).and_then(|(_, stats)| stats.as_object());
    let mut given = stats.into_iter().flat_map(Map::keys);
    given.any(|typed| stat_name(typed) == stat || (is_versus(&stat) && is_bonus(typed)))
}

//! Writes an edited scenario into the TOML that it came from, leaving comments and all that is unchanged as typed.

use sandtable_core::{Draft, names};
use serde_json::Value;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike};

/// One part of a scenario as the file gives it, and with every default written out.
#[derive(Clone, Copy)]
struct Part<'a> {
    given: &'a Value,
    resolved: &'a Value,
}

impl Part<'_> {
    fn child(self, key: &str) -> Self {
        Self { given: &self.given[key], resolved: &self.resolved[key] }
    }
}

/// `None` if the result would not be exactly the edited scenario.
pub(super) fn with_changes(toml: &str, edited: &Draft) -> Option<String> {
    let read = |text: &str| Draft::new(edited.game(), toml::from_str(text).ok()?).ok();
    let original = read(toml)?;
    let (old, new) = ([original.file(), original.resolved().ok()?], [edited.file(), edited.resolved().ok()?]);
    let mut document: DocumentMut = toml.parse().ok()?;
    let mut loose = String::new();
    let [old_part, new_part] = [&old, &new].map(|[given, resolved]| Part { given, resolved });
    patch(document.as_table_mut(), old_part, new_part, &mut loose);
    document.set_trailing(loose + document.trailing().as_str().unwrap_or_default());
    let text = document.to_string();
    let text = if toml.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text };
    (read(&text)?.resolved().ok()? == new[1]).then_some(text)
}

/// `loose` collects the comments that have nothing left to stand above.
fn patch(table: &mut dyn TableLike, old: Part, new: Part, loose: &mut String) {
    for name in new.given.as_object().into_iter().flat_map(serde_json::Map::keys) {
        let (old, new) = (old.child(name), new.child(name));
        if old.given == new.given || (old.resolved == new.resolved && !new.resolved.is_null()) {
            continue;
        }
        let typed = table.iter().map(|(key, _)| key).find(|key| names::same(key, name)).unwrap_or(name).to_owned();
        match (table.get_mut(&typed), new.given) {
            (_, Value::Null) => _ = table.remove(&typed),
            (Some(Item::ArrayOfTables(tables)), Value::Array(given)) => {
                *tables = patched_tables(tables, &matches(old, new), given, loose);
            }
            (Some(Item::Value(toml_edit::Value::Array(items))), Value::Array(given)) => {
                patch_array(items, &matches(old, new), given);
            }
            (Some(item), Value::Object(_)) if item.is_table_like() => {
                item.as_table_like_mut().into_iter().for_each(|inner| patch(inner, old, new, loose));
            }
            (Some(Item::Value(value)), given) => {
                let decor = value.decor().clone();
                *value = inline(given);
                *value.decor_mut() = decor;
            }
            (_, given) => _ = table.insert(&typed, item(given)),
        }
    }
}

/// For each entry of the new list, the place of the same entry in the old one.
fn matches(old: Part, new: Part) -> Vec<Option<usize>> {
    let entries = |list: &'_ Value| list.as_array().map_or(0, Vec::len);
    let mut next = 0;
    let find = |index: usize| {
        let found = (next..entries(old.given)).find(|&place| old.resolved[place] == new.resolved[index])?;
        next = found + 1;
        Some(found)
    };
    (0..entries(new.given)).map(find).collect()
}

/// The comments above a table that is gone move down to the next, since they may be about the whole list.
fn patched_tables(
    old: &ArrayOfTables,
    matches: &[Option<usize>],
    given: &[Value],
    loose: &mut String,
) -> ArrayOfTables {
    let above = |table: &Table| table.decor().prefix().and_then(|text| text.as_str()).unwrap_or("\n").to_owned();
    let comments = |places: std::ops::Range<usize>| -> String {
        places.filter_map(|place| old.get(place)).map(above).filter(|text| text.contains('#')).collect()
    };
    let mut tables = ArrayOfTables::new();
    let mut passed = 0;
    for (index, (found, value)) in matches.iter().zip(given).enumerate() {
        let next_kept = matches[index..].iter().flatten().next().copied().unwrap_or(old.len());
        let mut table = found.and_then(|place| old.get(place).cloned()).unwrap_or_else(|| table(value));
        let prefix = match comments(passed..next_kept) {
            moved if found.is_none() && !moved.is_empty() => moved,
            moved => moved + &above(&table),
        };
        table.decor_mut().set_prefix(prefix);
        if found.is_none() && index == 0 {
            table.set_position(old.get(0).and_then(Table::position));
        }
        passed = next_kept + usize::from(found.is_some());
        tables.push(table);
    }
    loose.push_str(&comments(passed..old.len()));
    tables
}

/// A comment after an entry belongs, in TOML's syntax, to whatever comes next.
fn patch_array(items: &mut Array, matches: &[Option<usize>], given: &[Value]) {
    let before =
        |value: &toml_edit::Value| value.decor().prefix().and_then(|text| text.as_str()).unwrap_or("").to_owned();
    let old: Vec<toml_edit::Value> = items.iter().cloned().collect();
    let mut gaps: Vec<String> = old.iter().map(before).collect();
    gaps.push(items.trailing().as_str().unwrap_or_default().to_owned());
    let indent = gaps[0].rfind('\n').map_or(" ".to_owned(), |end| gaps[0][end..].to_owned());
    let mut passed = 0;
    let mut comments = |end: usize| -> String {
        let start = passed;
        passed = end.max(start);
        gaps[start..passed].iter().filter(|gap| gap.contains('#')).map(|gap| gap.trim_end().to_owned() + "\n").collect()
    };
    items.clear();
    for (index, (found, value)) in matches.iter().zip(given).enumerate() {
        let next_kept = matches[index..].iter().flatten().next().copied().unwrap_or(old.len());
        let comments = comments(next_kept + 1);
        let gap = if comments.is_empty() { indent.clone() } else { comments + indent.trim_start_matches('\n') };
        let value = found.and_then(|place| old.get(place).cloned()).unwrap_or_else(|| inline(value));
        items.push_formatted(value.decorated(if index == 0 && gap == " " { String::new() } else { gap }, ""));
    }
    let rest = comments(old.len() + 1);
    items.set_trailing(if rest.is_empty() && indent.contains('\n') { "\n".to_owned() } else { rest });
}

fn item(value: &Value) -> Item {
    match value {
        Value::Object(_) => Item::Table(table(value)),
        Value::Array(items) if items.first().is_some_and(Value::is_object) => {
            Item::ArrayOfTables(items.iter().map(table).collect())
        }
        _ => Item::Value(inline(value)),
    }
}

fn table(value: &Value) -> Table {
    let mut table: Table = entries(value).map(|(key, value)| (key, item(value))).collect();
    table.set_implicit(true);
    table
}

fn inline(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(flag) => (*flag).into(),
        Value::Number(number) => match (number.as_i64(), number.as_f64()) {
            (Some(whole), _) => whole.into(),
            (_, Some(float)) if number.is_f64() => float.into(),
            // Too large for TOML. A scenario reads text as the number that it spells.
            _ => number.to_string().into(),
        },
        Value::String(text) => text.into(),
        Value::Array(items) => items.iter().map(inline).collect::<Array>().into(),
        Value::Object(_) | Value::Null => {
            entries(value).map(|(key, value)| (key, inline(value))).collect::<InlineTable>().into()
        }
    }
}

fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null())
}

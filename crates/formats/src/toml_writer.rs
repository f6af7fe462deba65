//! Writes a document as TOML: anew, or into the text that it came from, with comments and unchanged values as typed.

use std::ops::Range;

use sandtable_core::{Document, names};
use serde_json::Value;
use serde_json::value::Index;
use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, RawString, Table, TableLike};

/// One part of a scenario as the file gives it, and with every default written out.
#[derive(Clone, Copy)]
struct Part<'a> {
    given: &'a Value,
    resolved: &'a Value,
}

impl Part<'_> {
    fn child(self, key: impl Index + Copy) -> Self {
        Self { given: &self.given[key], resolved: &self.resolved[key] }
    }

    fn len(self) -> usize {
        self.given.as_array().map_or(0, Vec::len)
    }
}

/// A document as TOML, without what is unset. If TOML cannot hold it, it is JSON.
pub fn file_text(document: &Value) -> String {
    toml::to_string(&without_nulls(document)).unwrap_or_else(|_| format!("{document:#}\n"))
}

fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Object(table) => {
            table.iter().filter(|(_, value)| !value.is_null()).map(|(key, value)| (key, without_nulls(value))).collect()
        }
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        value => value.clone(),
    }
}

/// `None` if the result would not be exactly the edited scenario.
pub fn with_changes(toml: &str, edited: &Document) -> Option<String> {
    let read = |text: &str| Document::new(edited.game(), toml::from_str(text).ok()?).ok();
    let original = read(toml)?;
    let (old, new) = ([original.file(), original.resolved().ok()?], [edited.file(), edited.resolved().ok()?]);
    let [old_part, new_part] = [&old, &new].map(|[given, resolved]| Part { given, resolved });
    let text = patched(toml, old_part, new_part)?;
    (read(&text)?.resolved().ok()? == new[1]).then_some(text)
}

/// The text of a file that was parsed as `old`, so changed that it is parsed as `new`.
pub fn with_values(toml: &str, old: &Value, new: &Value) -> Option<String> {
    patched(toml, Part { given: old, resolved: old }, Part { given: new, resolved: new })
}

fn patched(toml: &str, old: Part, new: Part) -> Option<String> {
    let mut document: DocumentMut = toml.parse().ok()?;
    let mut loose = String::new();
    patch(document.as_table_mut(), old, new, &mut loose);
    document.set_trailing(loose + document.trailing().as_str().unwrap_or_default());
    let text = document.to_string();
    Some(if toml.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text })
}

/// `loose` collects the comments that have nothing left to stand above.
fn patch(table: &mut dyn TableLike, old: Part, new: Part, loose: &mut String) {
    let dropped = entries(old.given).filter(|(name, _)| new.given[name].is_null());
    for (name, _) in entries(new.given).chain(dropped) {
        let (old, new) = (old.child(name), new.child(name));
        if old.given == new.given || (old.resolved == new.resolved && !new.resolved.is_null()) {
            continue;
        }
        let typed = table.iter().map(|(key, _)| key).find(|key| names::same(key, name)).unwrap_or(name).to_owned();
        match (table.get_mut(&typed), new.given) {
            (_, Value::Null) => _ = table.remove(&typed),
            (Some(Item::ArrayOfTables(tables)), Value::Array(_)) => *tables = patched_tables(tables, old, new, loose),
            (Some(Item::Value(toml_edit::Value::Array(items))), Value::Array(given))
                if old.given[0].is_object() || given.first().is_some_and(Value::is_object) =>
            {
                patch_array(items, old, new, loose);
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

/// For each entry of the new list, the place of the old one that it stems from: an equal one, or else one between its
/// neighbours that starts alike, as a unit that was moved does.
fn origins(old: Part, new: Part) -> Vec<Option<usize>> {
    let mut origins = vec![None; new.len()];
    fn first_field(entry: &Value) -> Option<Value> {
        entries(entry).next().map(|(_, value)| value.clone())
    }
    let tests: [fn(&Value, &Value) -> bool; 2] = [|a, b| a == b, |a, b| first_field(a) == first_field(b)];
    for is_alike in tests {
        let mut next = 0;
        for index in 0..origins.len() {
            if origins[index].is_none() {
                let end = next_origin(&origins[index..], old);
                origins[index] = (next..end).find(|&place| is_alike(&old.resolved[place], &new.resolved[index]));
            }
            next = origins[index].map_or(next, |place| place + 1);
        }
    }
    origins
}

fn next_origin(origins: &[Option<usize>], old: Part) -> usize {
    origins.iter().flatten().next().copied().unwrap_or(old.len())
}

/// The comments above a table that is gone move down to the next, since they may be about the whole list.
fn patched_tables(typed: &ArrayOfTables, old: Part, new: Part, loose: &mut String) -> ArrayOfTables {
    let above = |table: &Table| table.decor().prefix().and_then(RawString::as_str).unwrap_or("\n").to_owned();
    let comments = |places: Range<usize>| -> String {
        places.filter_map(|place| typed.get(place)).map(above).filter(|text| text.contains('#')).collect()
    };
    let origins = origins(old, new);
    let mut tables = ArrayOfTables::new();
    let mut passed = 0;
    for (index, origin) in origins.iter().enumerate() {
        let next = next_origin(&origins[index..], old);
        let moved = comments(passed..next);
        let mut table = origin.and_then(|place| typed.get(place).cloned()).unwrap_or_else(|| table(&new.given[index]));
        match *origin {
            Some(place) => patch(&mut table, old.child(place), new.child(index), loose),
            None if index == 0 => table.set_position(typed.get(0).and_then(Table::position)),
            None => {}
        }
        let prefix = if origin.is_none() && !moved.is_empty() { moved } else { moved + &above(&table) };
        table.decor_mut().set_prefix(prefix);
        tables.push(table);
        passed = next + usize::from(origin.is_some());
    }
    loose.push_str(&comments(passed..typed.len()));
    tables
}

/// The same for a list of inline tables. A comment after an entry is part of the gap before the next.
fn patch_array(items: &mut Array, old: Part, new: Part, loose: &mut String) {
    let typed: Vec<toml_edit::Value> = items.iter().cloned().collect();
    let text = |raw: Option<&RawString>| raw.and_then(RawString::as_str).unwrap_or_default().to_owned();
    let mut gaps: Vec<String> = typed.iter().map(|value| text(value.decor().prefix())).collect();
    gaps.push(text(typed.last().and_then(|last| last.decor().suffix())) + &text(Some(items.trailing())));
    let indent = gaps[0].rfind('\n').map_or(" ", |end| &gaps[0][end..]);
    let mut passed = 0;
    let mut comments = |end: usize| -> String {
        let start = passed;
        passed = end.max(start);
        gaps[start..passed].iter().filter(|gap| gap.contains('#')).map(|gap| gap.trim_end().to_owned() + "\n").collect()
    };
    let origins = origins(old, new);
    items.clear();
    for (index, origin) in origins.iter().enumerate() {
        let mut value = origin.and_then(|place| typed.get(place).cloned()).unwrap_or_else(|| inline(&new.given[index]));
        if let (Some(place), Some(table)) = (*origin, value.as_inline_table_mut()) {
            patch(table, old.child(place), new.child(index), loose);
        }
        let gap = match comments(next_origin(&origins[index..], old) + 1) {
            comments if !comments.is_empty() => comments + indent.trim_start_matches('\n'),
            _ if index == 0 && indent == " " => String::new(),
            _ => indent.to_owned(),
        };
        items.push_formatted(value.decorated(gap, ""));
    }
    let rest = comments(gaps.len());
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

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn edited(toml: &str, changes: Value) -> String {
        let mut file: Value = toml::from_str(toml).unwrap();
        sandtable_core::document::kinds::merge(&mut file, &changes);
        with_changes(toml, &Document::new(sandtable_arena::GAME, file).unwrap()).unwrap()
    }

    const TABLES: &str = r#"# My duel
game = "arena"

# The attackers
[[units]]
kind = "Tank"   # slow
at = [1, 1]

[[units]]
kind = "marine"
at = [ 2, 2 ]   # the flank
team = 1

[kinds.marine]
hp = 40   # was 35
"#;

    #[test]
    fn what_is_unchanged_stays_as_typed() {
        assert_eq!(edited(TABLES, json!({"seed": 0})), TABLES);
        let windows = TABLES.replace('\n', "\r\n");
        assert_eq!(edited(&windows, json!({"kinds": {"marine": {"hp": 45}}})), windows.replace("40", "45"));
    }

    #[test]
    fn comments_outlive_removing_moving_and_adding_units() {
        let units = json!([{"kind": "marine", "at": [3, 2]}, {"kind": "wraith", "at": [5, 5]}]);
        let expected = r#"# My duel
game = "arena"

# The attackers

[[units]]
kind = "marine"
at = [3, 2]   # the flank

[[units]]
kind = "wraith"
at = [5, 5]

[kinds.marine]
hp = 40   # was 35
"#;
        assert_eq!(edited(TABLES, json!({"units": units})), expected);
        assert!(edited(TABLES, json!({"units": []})).contains("# The attackers"));
    }

    #[test]
    fn an_inline_list_stays_one() {
        let toml =
            "units = [\n  { kind = 'tank', at = [1, 1] },  # left\n  { kind = 'mine', at = [2, 2] },  # right\n]\n";
        let units =
            json!([{"kind": "tank", "at": [1, 2]}, {"kind": "mine", "at": [2, 2]}, {"kind": "turret", "at": [0, 0]}]);
        let expected = toml.replace("[1, 1]", "[1, 2]").replace("\n]", "\n  { kind = \"turret\", at = [0, 0] },\n]");
        assert_eq!(edited(toml, json!({"units": units})), expected);
    }
}

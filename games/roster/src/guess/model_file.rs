//! A model as the text of a file, for a designer to read and to edit.

use std::fmt::Write;

use sandtable_core::names::printable;
use serde_json::{Value, json};

use crate::Scenario;
use crate::file::{Field, File, Unit, Weapon};

/// The tables of a model, each with the keys that differ from their defaults.
fn tables(file: &File) -> Vec<(String, Vec<(String, Value)>)> {
    let differences = |table: Value, defaults: Value| {
        let keys = table.as_object().into_iter().flatten().filter(|(key, value)| defaults[key] != **value);
        keys.map(|(key, value)| (key.clone(), value.clone())).collect()
    };
    let unit = ("unit".to_owned(), differences(json!(file.unit), json!(Unit::default())));
    let weapons = file
        .weapons
        .iter()
        .map(|(name, weapon)| (format!("weapons.{name}"), differences(json!(weapon), json!(Weapon::default()))));
    [unit].into_iter().chain(weapons).collect()
}

/// `damage = max(1, attack - target.armor)`, for each formula. Those of `[unit]` and of the main weapon need no table.
pub(crate) fn formula_lines(file: &File) -> Vec<String> {
    let mut lines = Vec::new();
    for (table, keys) in tables(file) {
        let table = if matches!(table.as_str(), "unit" | "weapons.main") { String::new() } else { table + "." };
        for (key, value) in keys {
            lines.push(format!("{table}{key} = {}", value.as_str().map_or_else(|| value.to_string(), String::from)));
        }
    }
    lines
}

/// A model file with the roster's formulas. `sheet` is the path of the sheet that it is to name.
pub fn model_file(scenario: &Scenario, sheet: &str) -> String {
    let file = &scenario.file;
    // A JSON string is a TOML string too.
    let mut text = format!("game = \"roster\"\nsheet = {}\n", json!(sheet));
    let doubts = file.guessed.as_deref().unwrap_or_default();
    if !doubts.is_empty() {
        text += "\n# These formulas were guessed from the sheet's headings. Check them against your game:\n";
        doubts.iter().for_each(|doubt| _ = writeln!(text, "# - {}", printable(doubt)));
    }
    if !scenario.rules.unused.is_empty() {
        _ = writeln!(text, "# No formula reads: {}", printable(&scenario.rules.unused.join(", ")));
    }
    if file.rules.field == Field::None {
        text += "\n[rules]\nfield = \"none\"\n";
    }
    for (table, keys) in tables(file) {
        _ = writeln!(text, "\n[{table}]");
        keys.iter().for_each(|(key, value)| _ = writeln!(text, "{key} = {value}"));
    }
    text
}

//! Text that is not what it would be read as, and is known well enough to say what it is.

use crate::{SyntaxError, cell, json, toml};

/// The error for text in a format that is not read.
pub(super) fn refusal(text: &str, extension: &str) -> Option<SyntaxError> {
    let (what, advice) = if matches!(extension, "csv" | "tsv" | "tab") {
        return None;
    } else if is_yaml(text, matches!(extension, "yaml" | "yml")) {
        ("YAML", "write it as TOML, with `key = value` under a [heading] for each table, or convert it to JSON")
    } else if text.trim_start().starts_with('<') && text.trim_end().ends_with('>') {
        ("XML or HTML", "save it as CSV, TOML or JSON")
    } else {
        return None;
    };
    let cause = format!("the file is {what}, which sandtable does not read");
    (toml::parse(text).is_err() && json::parse(text).is_err()).then(|| SyntaxError::new(1, cause, advice))
}

fn is_yaml(text: &str, is_named_so: bool) -> bool {
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let lines = Vec::from_iter(lines.filter(|line| !matches!(*line, "---" | "...")).take(100));
    let is_entry = |line: &&&str| {
        let entry = line.strip_prefix("- ").unwrap_or(line);
        let key = entry.split_once(": ").map(|(key, _)| key).or_else(|| entry.strip_suffix(':'));
        let is_word = |key: &str| key.chars().all(|c| c.is_alphanumeric() || "_- \"'{".contains(c));
        // `grid: list[int] = [...]` is a map that was pasted from Python.
        key.is_some_and(is_word) && !line.contains(" = ")
    };
    let entries = lines.iter().filter(is_entry).count();
    let starts_so = lines.first().is_some_and(|first| is_entry(&first) && !first.starts_with(['{', '"']));
    let has_drawing = lines.iter().any(|line| line.ends_with(": |") || line.starts_with("- "));
    (is_named_so && entries > 0) || (starts_so && (has_drawing || 2 * entries > lines.len()))
}

/// Whether most rows have a word and a number, as those of a table of units do and those of a map do not.
pub(super) fn is_table(text: &str) -> bool {
    let rows = Vec::from_iter(text.lines().filter(|row| !row.trim().is_empty()).skip(1).take(100));
    let is_unit = |row: &&&str| {
        let cells = || row.split([',', ';', '\t', '|']).map(cell::clean);
        let is_name =
            |cell: &str| cell.chars().filter(|c| c.is_alphabetic()).count() >= 3 && !cell.contains(['#', '.']);
        cells().any(is_name) && cells().any(|cell| cell.parse::<f64>().is_ok())
    };
    2 * rows.iter().filter(is_unit).count() > rows.len()
}

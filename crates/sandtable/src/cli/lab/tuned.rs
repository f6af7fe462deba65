//! `tune --out`: the user's own file with the new values, and all else as they wrote it.

use std::path::{Path, PathBuf};

use clap::builder::TypedValueParser;
use sandtable_core::{Draft, names};
use serde_json::Value;
use toml_edit::{DocumentMut, Item, Table, TableLike};

use crate::cli::footer::file_text;
use crate::cli::{Context, Result, Source, write};

/// Parses `--out`.
pub(super) fn destination() -> impl TypedValueParser<Value = PathBuf> {
    write::destination().try_map(|path| {
        let is_other =
            path == Path::new("-") || ["csv", "tsv", "txt", "py"].iter().any(|other| has_extension(&path, other));
        if is_other { Err("tuned rules are TOML or JSON; name a .toml or .json file") } else { Ok(path) }
    })
}

fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

/// `written` is `file` as it was read, before any `--set`. It may be replaced only if nothing of it is lost.
pub(super) fn save(
    path: &Path,
    file: Option<&Path>,
    written: &Source,
    tuned: &Draft,
    context: &mut Context,
) -> Result<()> {
    if has_extension(path, "json") {
        return write::result(path, format!("{:#}\n", tuned.file()).as_bytes(), context);
    }
    match written.toml().map(|text| edited(text, &written.draft, tuned)) {
        Some(Some(text)) => return write::replace(path, text.replace('\n', line_end(file)).as_bytes()),
        Some(None) => context.note(format_args!("warning: the comments of {} could not be kept", written.name())),
        None => {}
    }
    write::result(path, file_text(&tuned.file()).as_bytes(), context)
}

/// Reading turns every line end into LF, and a diff of the user's file should show only what was tuned.
fn line_end(file: Option<&Path>) -> &'static str {
    let bytes = file.filter(|file| file.is_file()).and_then(|file| std::fs::read(file).ok()).unwrap_or_default();
    if bytes.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" }
}

/// The text with the changes made, if it then reads as the tuned rules.
fn edited(text: &str, written: &Draft, tuned: &Draft) -> Option<String> {
    let mut document: DocumentMut = text.parse().ok()?;
    // New tables go before the comments at the end, so in a file of nothing else those would sink.
    let lead = if document.is_empty() {
        std::mem::replace(&mut document, DocumentMut::new()).to_string()
    } else {
        String::new()
    };
    let gap = if lead.is_empty() || lead.ends_with('\n') { "" } else { "\n" };
    edit(document.as_table_mut(), written.body(), tuned.body())?;
    let edited = format!("{lead}{gap}{document}");
    let read_back = Draft::new(tuned.game(), toml::from_str(&edited).ok()?).ok()?;
    (read_back.resolved().ok()? == tuned.resolved().ok()?).then_some(edited)
}

fn edit(table: &mut dyn TableLike, old: &Value, new: &Value) -> Option<()> {
    for (name, value) in new.as_object()?.iter().filter(|(name, value)| old.get(name) != Some(value)) {
        let key = table.iter().map(|(key, _)| key).find(|key| names::same(key, name)).unwrap_or(name).to_owned();
        match (value, table.get_mut(&key)) {
            (Value::Null, _) => drop(table.remove(&key)),
            (Value::Object(_), Some(item)) => edit(item.as_table_like_mut()?, &old[name], value)?,
            (Value::Object(_), None) => {
                let mut inner = Table::new();
                inner.set_implicit(true);
                edit(&mut inner, &Value::Null, value)?;
                table.insert(&key, Item::Table(inner));
            }
            (_, Some(Item::Value(place))) => {
                let comments = place.decor().clone();
                *place = toml_value(value)?;
                *place.decor_mut() = comments;
            }
            _ => drop(table.insert(&key, toml_value(value)?.into())),
        }
    }
    Some(())
}

fn toml_value(value: &Value) -> Option<toml_edit::Value> {
    toml::Value::try_from(value).ok()?.to_string().parse().ok()
}

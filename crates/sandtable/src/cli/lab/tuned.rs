//! `tune --out`: the user's own file with the new values, and all else as they wrote it.

use std::path::{Path, PathBuf};

use clap::builder::TypedValueParser;
use sandtable_core::Draft;

use crate::cli::footer::file_text;
use crate::cli::{Context, Result, Source, rewrite, write};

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
    match written.toml().map(|text| rewrite::with_changes(text, tuned)) {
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

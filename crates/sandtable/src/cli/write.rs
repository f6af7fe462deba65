//! Writing a file so that a full disk or a kill leaves the old one whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::{PathBufValueParser, TypedValueParser};
use sandtable_core::names::printable;

use super::{Context, Error, Result};

/// Parses a flag that names a file to write, so that a wrong folder is refused before the work and not after it.
pub(crate) fn destination() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().try_map(|path| match folder(&path) {
        _ if path.is_dir() => Err("it is a folder; name a file".to_owned()),
        folder if !folder.is_dir() => Err(format!("there is no folder {}", shown(folder))),
        _ => Ok(path),
    })
}

/// Writes a result: to stdout for `-`, and never over a file that the command has read.
pub(crate) fn result(path: &Path, bytes: &[u8], context: &mut Context) -> Result<()> {
    if path == Path::new("-") {
        context.stdout.write_all(bytes)?;
        return Ok(context.stdout.flush()?);
    }
    refuse_input(path, context)?;
    replace(path, bytes)
}

pub(crate) fn refuse_input(path: &Path, context: &Context) -> Result<()> {
    if fs::canonicalize(path).is_ok_and(|path| context.inputs.contains(&path)) {
        return Err(Error::new(format!("{} is this command's input; write to another file", shown(path))));
    }
    Ok(())
}

/// Replaces a file in one step.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    try_replace(path, bytes).map_err(|error| Error::new(format!("cannot write {}: {error}", shown(path))))
}

fn try_replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        // A pipe or a device has no contents to keep, and must stay what it is.
        return fs::write(path, bytes);
    }
    if old.as_ref().is_some_and(|old| old.permissions().readonly()) {
        return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
    }
    // A link keeps pointing at the file.
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let create = |path: &Path| fs::File::create_new(path);
    let mut temporary = tempfile::Builder::new().prefix(".sandtable-").suffix(".tmp").make_in(folder(&path), create)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    Ok(())
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A path that is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

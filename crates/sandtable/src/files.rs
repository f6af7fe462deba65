//! Reading a file up to a limit, and writing one so that a full disk or a kill leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sandtable_core::Diagnostic;
use sandtable_core::names::printable;

use crate::{Error, ErrorKind, Result};

/// The files that a result was made from, which it must not replace.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inputs(Vec<PathBuf>);

impl Inputs {
    pub(crate) fn add(&mut self, path: &Path) {
        self.0.extend(path.canonicalize());
    }

    pub(crate) fn add_all(&mut self, others: &Self) {
        self.0.extend_from_slice(&others.0);
    }

    pub(crate) fn refuse(&self, path: &Path) -> Result<()> {
        if path.canonicalize().is_ok_and(|path| self.0.contains(&path)) {
            let diagnostic = Diagnostic::new(format!("{} is the input", shown(path)));
            return Err(Error::request(diagnostic.advise("write to another file")));
        }
        Ok(())
    }

    /// Writes a result, but never over one of the inputs.
    pub(crate) fn save(&self, path: &Path, bytes: &[u8]) -> Result<()> {
        self.refuse(path)?;
        replace(path, bytes)
    }
}

/// Reads at most one byte more than `limit`, so that the caller can refuse a longer stream without holding it all.
pub(crate) fn read_up_to(stream: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    stream.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    File::open(path).and_then(|file| read_up_to(file, limit)).map_err(|error| unreadable(&shown(path), &error))
}

pub(crate) fn refuse_too_long(name: &str, bytes: &[u8], limit: usize) -> Result<()> {
    if bytes.len() > limit {
        return Err(Error::in_file(ErrorKind::Syntax, name, sandtable_formats::size::too_long("file", limit)));
    }
    Ok(())
}

pub(crate) fn unreadable(name: &str, error: &io::Error) -> Error {
    Error::new(ErrorKind::Io, Diagnostic::new(format!("cannot read {name}: {error}")))
}

/// Refuses a file that is sure to be unwritable, so that this is known before the work and not after it.
pub(crate) fn check_destination(path: &Path) -> Result<()> {
    let why = match folder(path) {
        _ if path.is_dir() => "it is a folder; name a file".to_owned(),
        folder if !folder.is_dir() => format!("there is no folder {}", shown(folder)),
        _ => return Ok(()),
    };
    Err(unwritable(path, &why))
}

/// Replaces a file in one step.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    try_replace(path, bytes).map_err(|error| unwritable(path, &error.to_string()))
}

fn unwritable(path: &Path, why: &str) -> Error {
    Error::new(ErrorKind::Io, Diagnostic::new(format!("cannot write {}: {why}", shown(path))))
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

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// A path that is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

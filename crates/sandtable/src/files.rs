//! Reading a file up to a limit, and writing one so that a full disk or a kill leaves the old one whole.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use sandtable_core::Diagnostic;
use sandtable_core::names::printable;
use tempfile::NamedTempFile;

use crate::destinations::location;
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
        if path.is_file() && path.canonicalize().is_ok_and(|path| self.0.contains(&path)) {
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

/// Replaces a file in one step.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> Result<()> {
    try_replace(path, bytes).map_err(|error| unwritable(path, &error.to_string()))
}

pub(crate) fn unwritable(path: &Path, why: &str) -> Error {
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
    let path = location(path);
    let mut temporary = temporary_beside(&path)?;
    if let Some(old) = old {
        temporary.as_file().set_permissions(old.permissions())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.as_file().sync_all()?;
    temporary.persist(&path)?;
    Ok(())
}

/// A new file in the folder of `path`, which is removed unless it is given that name.
pub(crate) fn temporary_beside(path: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().prefix(".sandtable-").suffix(".tmp").make_in(folder(path), |path| File::create_new(path))
}

pub(crate) fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|extension| own.eq_ignore_ascii_case(extension)))
}

/// A path that is safe to print.
pub(crate) fn shown(path: &Path) -> String {
    printable(&path.to_string_lossy()).into_owned()
}

//! The checks that every file to be written passes before the work starts, so that a mistake costs no result.

use std::io;
use std::path::{Path, PathBuf, is_separator};

use sandtable_core::Diagnostic;

use crate::Result;
use crate::files::{folder, shown, temporary_beside, unwritable};

/// A chain of links that is longer than this goes round in a circle.
const MOST_LINKS: usize = 40;

/// Refuses a file that [`replace`](crate::files::replace) could not write.
pub(crate) fn check_writable(path: &Path) -> Result<()> {
    check_name(path)?;
    let tried = match path.metadata() {
        // To open a pipe would wait for its reader, and then tell it that there is nothing to read.
        Ok(old) if !old.is_file() => return Ok(()),
        Ok(old) if old.permissions().readonly() => return Err(unwritable(path, "the file is read-only")),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        // Only a trial shows whether a folder takes a new file, since permissions are not all that decides it.
        _ => temporary_beside(&location(path)).map(drop),
    };
    tried.map_err(|error| unwritable(path, &format!("no file can be made there ({})", error.kind())))
}

/// Refuses a path that names a folder, or that lies in none.
pub(crate) fn check_name(path: &Path) -> Result<()> {
    let text = path.to_string_lossy();
    let last = text.rsplit(is_separator).next().unwrap_or_default();
    let why = match folder(path) {
        _ if text.is_empty() => "the name is empty".to_owned(),
        _ if path.is_dir() || matches!(last, "" | ".") => "it is a folder; name a file".to_owned(),
        folder if !folder.is_dir() => format!("there is no folder {}", shown(folder)),
        _ => return Ok(()),
    };
    Err(unwritable(path, &why))
}

/// Where a path leads, with every link and `..` followed. The file itself need not exist yet.
pub(crate) fn location(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if let Ok(existing) = path.canonicalize() {
            return existing;
        }
        let (Ok(folder), Some(name)) = (folder(&path).canonicalize(), path.file_name()) else { break };
        match folder.join(name).read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) => return folder.join(name),
        }
    }
    path
}

/// Whether what is written to one path would be lost by writing to the other.
pub(crate) fn is_same_place(a: &Path, b: &Path) -> bool {
    let [a, b] = [a, b].map(location);
    // The usual file systems of these two take `A.csv` and `a.csv` for one file.
    let is_same = match cfg!(any(windows, target_os = "macos")) {
        true => a.to_string_lossy().to_lowercase() == b.to_string_lossy().to_lowercase(),
        false => a == b,
    };
    is_same && a != Path::new("/dev/null")
}

/// The error for two results in one place. `arguments` are their names, as the caller writes them.
pub(crate) fn shared_place([first, second]: [String; 2], place: &str) -> Diagnostic {
    Diagnostic::new(format!("{first} and {second} both write to {place}")).advise("give each its own file")
}

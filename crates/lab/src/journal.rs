//! A state file: what has been played, in a file that outlives a kill.
//!
//! Every question is deterministic, so a run resumes by starting again and finding its battles already played. The
//! file is only ever added to, and each line has a checksum, so a line that a kill cut short costs only its battles.

use std::collections::{BTreeSet, HashMap};
use std::fs::{File, OpenOptions};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sandtable_core::Diagnostic;
use sandtable_core::hash::StateHasher;

use crate::job::JobResult;
use crate::runner::Cache;

const NAME: &str = "sandtable state, format ";
const HEADING: &str = "sandtable state, format 1\n";

/// It is raised whenever a study comes to play or record its battles in another way, so that older entries are not
/// taken for its results. The first entries had no revision.
const REVISION: u32 = 3;

/// Saving starts at this pace and slows as the run goes on, so a kill loses little and the file stays small.
const FIRST_PAUSE: Duration = Duration::from_millis(200);
const LONGEST_PAUSE: Duration = Duration::from_secs(60);

pub struct Journal {
    path: PathBuf,
    file: File,
    /// By the key of the job: its result so far.
    entries: HashMap<u64, JobResult>,
    unsaved: BTreeSet<u64>,
    opened: Instant,
    saved: Instant,
    has_failed: bool,
    is_outdated: bool,
}

impl Journal {
    /// Reads a state file, or starts one. Any other file is refused and left as it is.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let trouble = |error| trouble(path, &error);
        let mut file = OpenOptions::new().read(true).append(true).create(true).open(path).map_err(trouble)?;
        let mut heading = Vec::new();
        (&file).take(HEADING.len() as u64).read_to_end(&mut heading).map_err(trouble)?;
        if !HEADING.as_bytes().starts_with(&heading) {
            let what = if heading.starts_with(NAME.as_bytes()) { "from a newer sandtable" } else { "not a state file" };
            return Err(Diagnostic::new(format!("{} is {what}", path.display()))
                .advise("name a new file")
                .see("state"));
        }
        let (mut entries, mut has_others) = (HashMap::new(), false);
        for line in BufReader::new(&file).split(b'\n') {
            let line = line.map_err(trouble)?;
            match intact_entry(&line).map(serde_json::from_str) {
                Some(Ok((key, result, REVISION))) => drop(entries.insert(key, result)),
                Some(_) => has_others = true,
                None => {}
            }
        }
        file.write_all(&HEADING.as_bytes()[heading.len()..]).map_err(trouble)?;
        let now = Instant::now();
        Ok(Self {
            path: path.to_owned(),
            file,
            is_outdated: has_others && entries.is_empty(),
            entries,
            unsaved: BTreeSet::new(),
            opened: now,
            saved: now,
            has_failed: false,
        })
    }

    /// A note, if all that the file holds was saved by a version that plays or records its battles in another way.
    pub fn note(&self) -> Option<Diagnostic> {
        let cause =
            || format!("{} is from another version of sandtable, so its battles are played again", self.path.display());
        self.is_outdated.then(|| Diagnostic::new(cause()))
    }

    /// Whether the file could not be written, which ends a run.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }
}

impl Cache for Journal {
    fn get(&self, key: u64) -> Option<&JobResult> {
        self.entries.get(&key)
    }

    fn insert(&mut self, key: u64, played: &JobResult) -> Result<(), Diagnostic> {
        self.entries.insert(key, played.clone());
        self.unsaved.insert(key);
        let pause = (self.opened.elapsed() / 20).clamp(FIRST_PAUSE, LONGEST_PAUSE);
        if self.saved.elapsed() < pause { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        let mut lines = String::new();
        for key in std::mem::take(&mut self.unsaved) {
            let entry = serde_json::to_string(&(key, &self.entries[&key], REVISION));
            let entry = entry.map_err(|error| trouble(&self.path, &error.into()))?;
            // The line end comes first, to close a line that was cut short.
            lines += &format!("\n{} {entry}", checksum(&entry));
        }
        self.saved = Instant::now();
        self.file
            .write_all(lines.as_bytes())
            .inspect_err(|_| self.has_failed = true)
            .map_err(|error| trouble(&self.path, &error))
    }
}

fn intact_entry(line: &[u8]) -> Option<&str> {
    let (sum, entry) = str::from_utf8(line).ok()?.split_once(' ')?;
    (sum == checksum(entry)).then_some(entry)
}

fn checksum(entry: &str) -> String {
    format!("{:016x}", StateHasher::default().text(entry).finish())
}

fn trouble(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot keep the state in {}: {error}", path.display()))
}

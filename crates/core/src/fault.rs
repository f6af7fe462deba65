//! What is wrong with some input. A fault knows its key; whoever read the file turns the key into a line.

use std::fmt;

use crate::names::{clipped, printable};

/// One step on the way from the top of a document to a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Key {
    Name(String),
    Index(usize),
}

impl From<&str> for Key {
    fn from(name: &str) -> Self {
        Self::Name(name.to_owned())
    }
}

impl From<&String> for Key {
    fn from(name: &String) -> Self {
        Self::Name(name.clone())
    }
}

impl From<usize> for Key {
    fn from(index: usize) -> Self {
        Self::Index(index)
    }
}

/// A list of [`Key`]s: `path!["units", 3, "at"]`.
#[macro_export]
macro_rules! path {
    ($($key:expr),* $(,)?) => { vec![$($crate::fault::Key::from($key)),*] };
}

/// A path as people write it: `units[3].at`.
pub fn dotted(path: &[Key]) -> String {
    let mut text = String::new();
    for key in path {
        match key {
            Key::Name(name) if text.is_empty() => text.push_str(name),
            Key::Name(name) => text.extend([".", name]),
            Key::Index(index) => text.push_str(&format!("[{index}]")),
        }
    }
    text
}

/// An error or a warning about a user's input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// The value at fault; empty if it is the whole input, or a flag.
    pub path: Vec<Key>,
    /// For a drawing or a map, the row of its text, from 0.
    pub row: Option<usize>,
    /// What is wrong, with the offending value.
    pub cause: String,
    /// What to write instead.
    pub advice: Option<String>,
    /// More faults of the same input, so that one run shows them all.
    pub others: Vec<Fault>,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { path: Vec::new(), row: None, cause: cause.into(), advice: None, others: Vec::new() }
    }

    /// All of these as one error, if there are any.
    pub fn gather(faults: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        let mut faults = faults.into_iter().flat_map(Self::into_list);
        faults.next().map_or(Ok(()), |first| Err(Self { others: faults.collect(), ..first }))
    }

    /// This fault and its others, each on its own.
    pub fn into_list(mut self) -> Vec<Self> {
        let mut faults = std::mem::take(&mut self.others);
        faults.insert(0, self);
        faults
    }

    #[must_use]
    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    /// Puts `parents` in front of the path so far.
    #[must_use]
    pub fn at(mut self, parents: Vec<Key>) -> Self {
        for other in &mut self.others {
            other.path.splice(..0, parents.clone());
        }
        self.path.splice(..0, parents);
        self
    }

    #[must_use]
    pub fn in_row(self, row: usize) -> Self {
        Self { row: Some(row), ..self }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_empty() {
            let clip = |key: &Key| if let Key::Name(name) = key { Key::from(&*clipped(name)) } else { key.clone() };
            write!(f, "{}: ", printable(&dotted(&self.path.iter().map(clip).collect::<Vec<_>>())))?;
        }
        write!(f, "{}", printable(&self.cause))?;
        self.advice.iter().try_for_each(|advice| write!(f, "; {}", printable(advice)))?;
        self.others.iter().try_for_each(|other| write!(f, "\n{other}"))
    }
}

impl std::error::Error for Fault {}

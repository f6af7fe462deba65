//! What is wrong with some input. A diagnostic knows its key, and whoever read the file turns the key into a line.

use std::fmt;

use crate::limits;
use crate::names::{clipped, printable};

/// One step on the way from the top of a document to a value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
    ($($key:expr),* $(,)?) => { vec![$($crate::diagnostic::Key::from($key)),*] };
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
pub struct Diagnostic {
    /// The value that is wrong; empty if it is the whole input, or an argument.
    pub path: Vec<Key>,
    /// For a drawing or a map, the row of its text, from 0.
    pub row: Option<usize>,
    /// What is wrong, with the offending value.
    pub cause: String,
    /// What to write instead.
    pub advice: Option<String>,
    /// More diagnostics of the same input, so that one run shows them all.
    pub others: Vec<Diagnostic>,
    pub argument: Option<Box<Argument>>,
}

/// The argument of a request that a diagnostic is about, such as `kinds`.
///
/// No message names an argument in its text, since each caller has its own way to write one: the command has
/// `--kinds`, and Python has `kinds=`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Argument {
    /// This value of the argument is what is wrong.
    Wrong { name: &'static str, value: String },
    /// The advice is followed by giving, changing or leaving out this argument.
    Remedy(&'static str),
}

/// How a caller writes the name of an argument.
pub type ArgumentStyle = fn(&str) -> String;

/// The style of the library and of Python.
pub fn in_backticks(name: &str) -> String {
    format!("`{name}`")
}

impl Diagnostic {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { path: Vec::new(), row: None, cause: cause.into(), advice: None, others: Vec::new(), argument: None }
    }

    /// All of these as one error, if there are any.
    pub fn gather(diagnostics: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        let mut diagnostics = diagnostics.into_iter().flat_map(Self::into_list);
        diagnostics.next().map_or(Ok(()), |first| Err(Self { others: diagnostics.collect(), ..first }))
    }

    /// Every value, or else all the errors as one.
    pub fn collect<T>(results: impl IntoIterator<Item = Result<T, Self>>) -> Result<Vec<T>, Self> {
        let results = results.into_iter();
        let (mut values, mut faults) = (Vec::with_capacity(results.size_hint().0), Vec::new());
        for result in results {
            match result {
                Ok(value) => values.push(value),
                Err(diagnostic) => faults.extend(diagnostic.into_list()),
            }
            if faults.len() >= limits::FAULTS {
                break;
            }
        }
        Self::gather(faults).map(|()| values)
    }

    /// Both values, or else the errors of both as one.
    pub fn both<A, B>(first: Result<A, Self>, second: Result<B, Self>) -> Result<(A, B), Self> {
        match (first, second) {
            (Ok(first), Ok(second)) => Ok((first, second)),
            (Err(mut first), Err(second)) => {
                first.others.extend(second.into_list());
                Err(first)
            }
            (Err(diagnostic), _) | (_, Err(diagnostic)) => Err(diagnostic),
        }
    }

    /// This diagnostic and its others, each on its own.
    pub fn into_list(mut self) -> Vec<Self> {
        let mut diagnostics = std::mem::take(&mut self.others);
        diagnostics.insert(0, self);
        diagnostics
    }

    #[must_use]
    pub fn advise(self, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..self }
    }

    /// Names the argument with which to follow the advice.
    #[must_use]
    pub fn see(self, argument: &'static str) -> Self {
        Self { argument: Some(Box::new(Argument::Remedy(argument))), ..self }
    }

    /// Says which value of which argument is wrong.
    #[must_use]
    pub fn in_argument(self, name: &'static str, value: &str) -> Self {
        Self { argument: Some(Box::new(Argument::Wrong { name, value: clipped(value).into_owned() })), ..self }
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

    /// One line that is safe to print, without the others.
    pub fn message(&self, style: ArgumentStyle) -> String {
        let mut parts = Vec::new();
        if let Some(Argument::Wrong { name, value }) = self.argument.as_deref() {
            parts.push(format!("{} {value}", style(name)).trim_end().to_owned());
        }
        if !self.path.is_empty() {
            let clip = |key: &Key| if let Key::Name(name) = key { Key::from(&*clipped(name)) } else { key.clone() };
            parts.push(dotted(&Vec::from_iter(self.path.iter().map(clip))));
        }
        parts.push(self.cause.clone());
        let mut message = parts.join(": ");
        if let Some(advice) = &self.advice {
            message += &format!("; {advice}");
        }
        if let Some(Argument::Remedy(name)) = self.argument.as_deref() {
            message += &format!(" (see {})", style(name));
        }
        printable(&message).into_owned()
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message(in_backticks))?;
        self.others.iter().try_for_each(|other| write!(f, "\n{other}"))
    }
}

impl std::error::Error for Diagnostic {}

//! What a text holds, as far as it could be read.

use sandtable_core::Diagnostic;
use sandtable_core::diagnostic::Key;
use serde_json::Value;

use crate::cell::{self, Locale};
use crate::{Format, SyntaxError};

/// The text that stands in for a value of a TOML file that could not be read.
pub const UNREAD: &str = "\u{fffd}unread";

#[derive(Clone, Debug)]
pub struct Reading {
    pub value: Value,
    pub format: Format,
    /// If there are any, `value` is only good for finding the file's other faults.
    pub errors: Vec<SyntaxError>,
    /// What was read in one way, and may have been meant in another.
    pub warnings: Vec<SyntaxError>,
    /// The path of each value that the text gives, and that could not be read.
    pub gaps: Vec<Vec<Key>>,
    /// The text in which to locate values, if the original does not parse. Only its faulty lines differ.
    pub mended: Option<String>,
}

impl Reading {
    pub(super) fn new(value: Value, format: Format) -> Self {
        Self { value, format, errors: Vec::new(), warnings: Vec::new(), gaps: Vec::new(), mended: None }
    }

    /// Warns of each `1.000` in TOML or JSON, unless some other number shows that the author writes decimal points.
    pub(super) fn with_doubtful_points(mut self, text: &str) -> Self {
        /// Finding a value takes a pass over the text.
        const MOST_SEARCHED_BYTES: usize = 64 << 20;
        let has_fraction = |value: &Value| value.as_f64().is_some_and(|number| number.fract() != 0.0);
        if !text.contains(".000") || paths(&self.value, has_fraction).iter().any(|path| path[0] != Key::from("expect"))
        {
            return self;
        }
        let suspects =
            paths(&self.value, |value| value.is_f64() || value.as_str().is_some_and(|it| it.ends_with(".000")));
        let suspects = suspects.into_iter().filter(|path| path[0] != Key::from("expect"));
        let suspects =
            Vec::from_iter(suspects.take(MOST_SEARCHED_BYTES / text.len()).map(|path| Diagnostic::new("").at(path)));
        let lines = Vec::from_iter(text.lines());
        let warnings =
            self.format.locate(text, &suspects).into_iter().zip(suspects).filter_map(|(location, suspect)| {
                let location = location?;
                let written = lines.get(location.line - 1)?.get(location.span.clone()?)?.trim_matches(['"', '\'']);
                // No field of any game takes thousands below zero.
                let written = Some(written).filter(|written| !written.starts_with('-'))?;
                let diagnostic = cell::point_warning(written, Locale::Commas)?.at(suspect.path);
                Some(SyntaxError { location, diagnostic })
            });
        self.warnings = warnings.collect();
        self
    }
}

/// The path of each value within a table that passes a test.
pub(super) fn paths(table: &Value, is_wanted: fn(&Value) -> bool) -> Vec<Vec<Key>> {
    fn visit(value: &Value, is_wanted: fn(&Value) -> bool, path: &mut Vec<Key>, found: &mut Vec<Vec<Key>>) {
        let entries = value.as_object().into_iter().flatten().map(|(name, inner)| (Key::from(name), inner));
        let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (Key::from(index), item));
        for (key, inner) in entries.chain(items) {
            path.push(key);
            found.extend(is_wanted(inner).then(|| path.clone()));
            visit(inner, is_wanted, path, found);
            path.pop();
        }
    }
    let mut found = Vec::new();
    visit(table, is_wanted, &mut Vec::new(), &mut found);
    found
}

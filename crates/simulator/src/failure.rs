//! How a simulator has gone wrong, with the evidence.

use sandtable_core::Diagnostic;
use sandtable_core::report::thousands;

use crate::Request;

/// How much of what a simulator printed a message shows.
const BYTES_SHOWN: usize = 400;

#[derive(Clone, Debug)]
pub struct Failure {
    pub diagnostic: Box<Diagnostic>,
    simulator: Option<String>,
    request: Option<String>,
    printed: Option<String>,
}

impl Failure {
    /// Adds what the simulator printed. Of a long text, it keeps the part around the byte at `focus`.
    #[must_use]
    pub(crate) fn after_printing(self, text: &str, focus: usize) -> Self {
        let start = text.floor_char_boundary(focus.min(text.len()).saturating_sub(BYTES_SHOWN * 3 / 4));
        let end = text.floor_char_boundary(start + BYTES_SHOWN);
        let printed = match (start, text[end..].trim()) {
            _ if text.trim().is_empty() => "nothing".to_owned(),
            (0, "") => text.trim_end().to_owned(),
            _ => {
                let [first, last, all] = [start + 1, end, text.len()].map(|count| thousands(count as u64));
                format!("{} (bytes {first} to {last} of {all})", &text[start..end])
            }
        };
        Self { printed: Some(printed), ..self }
    }

    /// Names the request, unless the failure came of another one on the way to it.
    #[must_use]
    pub(crate) fn of_request(mut self, request: Request) -> Self {
        self.request.get_or_insert_with(|| request.summary());
        self
    }

    #[must_use]
    pub(crate) fn of_simulator(self, name: &str) -> Self {
        Self { simulator: Some(name.to_owned()), ..self }
    }

    /// The lines to show under the cause. They hold the simulator's text unescaped.
    pub fn evidence(&self) -> Vec<String> {
        let parts = [("simulator", &self.simulator), ("request", &self.request), ("it printed", &self.printed)];
        parts.into_iter().filter_map(|(label, text)| Some(format!("{label}: {}", text.as_ref()?))).collect()
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self { diagnostic: Box::new(diagnostic), simulator: None, request: None, printed: None }
    }
}

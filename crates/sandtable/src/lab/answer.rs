//! What a question ends in.

use std::fmt;
use std::ops::Deref;

use crate::{Message, Report};

/// The answer to a question. It dereferences to `T`, which is one of the [`results`](crate::results), and prints as the
/// text of its [`Report`].
#[derive(Debug)]
pub struct Answer<T> {
    pub(crate) result: T,
    pub(crate) report: Report,
    pub(crate) partial: bool,
    pub(crate) warnings: Vec<Message>,
    /// What the report says of the model, for an output that has the figures alone.
    pub(crate) model_note: Option<Message>,
    /// Whether the rules by themselves give the battles that were played. A comparison may hold the old rules' model
    /// or budget.
    pub(crate) is_of_own_rules: bool,
}

impl<T> Answer<T> {
    /// The same result as sentences and tables, which can be had as text, JSON, CSV or an HTML page.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// Whether the run was cancelled. The result may then rest on fewer battles than were asked for.
    pub fn is_partial(&self) -> bool {
        self.partial
    }

    /// The warnings about the rules and about the request. A guessed model is stated in the report itself.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    /// The result alone.
    pub fn into_result(self) -> T {
        self.result
    }
}

impl<T> Deref for Answer<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.result
    }
}

impl<T> fmt::Display for Answer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.report.fmt(f)
    }
}

//! Warnings of what was accepted, and cannot affect the result.
//!
//! Each study, and each scenario for its own battle, declares what it [`Reads`]. [`work`] gathers the declarations of
//! whatever a request plays, and an argument or a field that none of them reads is warned of.

mod fields;
mod work;

use sandtable_core::Diagnostic;
use sandtable_core::reads::Reads;
use sandtable_lab::Vary;

pub(crate) use self::work::Work;
use crate::{Battles, Engine, Message, Rules, Severity};

/// All that a user gave for some work.
pub(crate) struct Given<'a> {
    pub rules: &'a Rules,
    /// The rules before a patch.
    pub baseline: Option<&'a Rules>,
    pub vary: &'a [Vary],
    pub battles: &'a Battles,
    pub engine: Engine,
}

impl<'a> Given<'a> {
    pub(crate) fn new(rules: &'a Rules, battles: &'a Battles) -> Self {
        Self { rules, baseline: None, vary: &[], battles, engine: Engine::Auto }
    }

    /// There are none if the work cannot be done at all, which its own error will say.
    pub(crate) fn warnings(&self, work: &Work) -> Vec<Message> {
        let Some(declared) = self.declared(work) else { return Vec::new() };
        let unread = |(name, value): (&'static str, String)| {
            by_none(&declared.asked, |reads| reads.unread_argument(name)).map(|reason| argument(name, &value, reason))
        };
        let mut warnings = Vec::from_iter(self.arguments().into_iter().filter_map(unread));
        warnings.extend(fields::warnings(self, work, &declared));
        warnings
    }

    fn arguments(&self) -> Vec<(&'static str, String)> {
        let mut given = self.battles.given();
        match self.engine {
            Engine::Auto => {}
            Engine::Fast => given.push(("engine", "fast".into())),
            Engine::Reference => given.push(("engine", "reference".into())),
        }
        given
    }

    /// What the work reads under any of the rule sets that it plays.
    fn declared(&self, work: &Work) -> Option<work::Declared> {
        let varied = self.vary.iter().flat_map(|vary| fields::variants(self.rules.document(), vary));
        let varied = Vec::from_iter(varied);
        let documents = [Some(self.rules), self.baseline].into_iter().flatten().map(Rules::document).chain(&varied);
        work.declared(&Vec::from_iter(documents), self.battles)
    }
}

/// The warning that an argument has no effect. `reason` is a clause, and `value` is empty for a plain flag.
pub(crate) fn argument(name: &'static str, value: &str, reason: &str) -> Message {
    Message::new(Severity::Warning, no_effect(reason).in_argument(name, value))
}

/// Why a value that was set has no effect on a sweep of its field.
pub(crate) const SWEPT: &str = "the sweep gives this field its own values";

pub(crate) fn no_effect(reason: &str) -> Diagnostic {
    Diagnostic::new(format!("it has no effect here, since {reason}"))
}

/// The first reason, if every one of the studies has one for not reading something.
fn by_none<'a, T>(studies: &'a [Reads], reason: impl Fn(&'a Reads) -> Option<T>) -> Option<T> {
    studies.iter().map(reason).collect::<Option<Vec<T>>>()?.into_iter().next()
}

//! The numbers that a study measures, and how they are named.

use std::borrow::Cow;
use std::fmt::{Display, Write};

use serde::Serialize;

/// A ratio of two sums over battles: the samples' values, divided by their weights and by `scale`.
#[derive(Clone, Debug, PartialEq)]
pub struct Metric {
    /// The family and then its parts, joined by dots: `survival.marine`. A part may itself hold a dot.
    pub name: String,
    /// What the metrics that measure the same thing have in common: `survival`.
    pub family: Cow<'static, str>,
    /// What it measures, for a user.
    pub about: &'static str,
    pub kind: MetricKind,
    /// The whole number that a value of 1.0 is recorded as.
    pub scale: u64,
    /// The kind or bot that it is about.
    pub subject: Option<String>,
    /// The name of the same metric as the opponent sees it: `duel.b.a` for `duel.a.b`.
    pub mirror: Option<String>,
    /// It shows that units still fight, as damage dealt does. Tuning may not halve it unless a goal asks for that.
    pub guarded: bool,
    /// A share of wins can jump from 0 to 1 as a stat changes. A search then follows this smoother metric.
    pub steer_by: Option<String>,
    /// It is an amount that can be below zero. The interval of any other amount stops at zero.
    pub signed: bool,
    /// What one event, such as a hit, adds to a sample's value. The interval of an amount allows for a few such events
    /// that the battles did not show.
    pub event: u64,
    /// Nobody has said what an event adds, so `event` is only the most that it is taken to. If the values that the
    /// battles show are smaller, their size stands for it.
    pub is_event_unknown: bool,
}

/// The range of a metric's values, which decides its interval and how it is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum MetricKind {
    /// A part of a whole, from 0 to 1, such as the share of battles won.
    Share,
    /// The difference between two shares, from -1 to 1, such as one side's lead in health left.
    Margin,
    /// Any other number, such as the damage dealt or the length of a battle.
    Amount,
}

impl Metric {
    /// A metric that is named after its family alone. [`Self::of`], [`Self::part`] and [`Self::between`] extend the
    /// name.
    pub fn new(family: impl Into<Cow<'static, str>>, kind: MetricKind, about: &'static str) -> Self {
        let family = family.into();
        Self {
            name: family.to_string(),
            family,
            about,
            kind,
            scale: 1,
            subject: None,
            mirror: None,
            guarded: false,
            steer_by: None,
            signed: false,
            event: 1,
            is_event_unknown: false,
        }
    }

    /// Adds a part to the name, such as the number of a stage.
    #[must_use]
    pub fn part(mut self, part: impl Display) -> Self {
        write!(self.name, ".{part}").expect("writing to a string cannot fail");
        self
    }

    /// Adds the kind or bot that it is about to the name.
    #[must_use]
    pub fn of(self, subject: &str) -> Self {
        Self { subject: Some(subject.to_owned()), ..self.part(subject) }
    }

    /// Adds the two sides of a contest to the name. The metric is about the first.
    #[must_use]
    pub fn between(self, subject: &str, opponent: &str) -> Self {
        let mirror = (subject != opponent).then(|| format!("{}.{opponent}.{subject}", self.name));
        Self { mirror, ..self.of(subject).part(opponent) }
    }

    #[must_use]
    pub fn scaled(self, scale: u64) -> Self {
        Self { scale, ..self }
    }

    #[must_use]
    pub fn guarded(self) -> Self {
        Self { guarded: true, ..self }
    }

    #[must_use]
    pub fn signed(self) -> Self {
        Self { signed: true, ..self }
    }

    #[must_use]
    pub fn in_events_of(self, value: impl Into<u64>) -> Self {
        Self { event: value.into().max(1), ..self }
    }

    #[must_use]
    pub fn steered_by(self, smooth: &Self) -> Self {
        Self { steer_by: Some(smooth.name.clone()), ..self }
    }

    /// Whether the two are one contest seen from its two sides, as `duel.a.b` and `duel.b.a` are.
    pub fn mirrors(&self, other: &Self) -> bool {
        self.mirror.as_ref() == Some(&other.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_with_a_dot_keeps_its_family_and_mirror() {
        let duel = |a, b| Metric::new("duel", MetricKind::Share, "").between(a, b);
        let metric = duel("mk.2", "marine");
        assert_eq!(
            (&*metric.name, &*metric.family, metric.subject.as_deref()),
            ("duel.mk.2.marine", "duel", Some("mk.2"))
        );
        assert!(metric.mirrors(&duel("marine", "mk.2")));
        assert!(!metric.mirrors(&metric) && !duel("tank", "tank").mirrors(&duel("tank", "tank")));
    }
}

//! The questions that the lab answers.

use std::ops::{Bound, RangeBounds, RangeInclusive};
use std::path::{Path, PathBuf};
use std::str::FromStr;

use sandtable_lab::{Aim, Band, Goal, Vary};

use crate::{Battles, Error, Result, Train};

/// Adds the method that every request has.
macro_rules! on_battles {
    ($($request:ident),*) => {$(
        impl $request {
            /// Measures on these battles, and not on the game's usual ones.
            #[must_use]
            pub fn on(mut self, battles: Battles) -> Self {
                self.battles = battles;
                self
            }
        }
    )*};
}

on_battles!(Matchups, Sweep, Compare, Tune, Train, Test, Counter);

/// Who beats whom? The request for [`Lab::matchups`](crate::Lab::matchups).
#[derive(Clone, Debug, Default)]
pub struct Matchups {
    pub(crate) battles: Battles,
}

impl Matchups {
    /// Every match-up of the game.
    pub fn new() -> Self {
        Self::default()
    }
}

/// What does a number do? The request for [`Lab::sweep`](crate::Lab::sweep).
///
/// ```
/// use sandtable::{Battles, Lab, Rules, Sweep, Values};
///
/// let sweep = Sweep::new().vary("marine.hp", Values::stepped(20..=60, 20)).metric("survival.marine");
/// let result = Lab::new().sweep(&Rules::builtin("arena")?, &sweep.on(Battles::new().count(1000)))?;
/// let survival = |point: usize| result.points[point].metrics.get("survival.marine").unwrap().mean;
/// assert_eq!(result.points[2].set["marine.hp"], 60);
/// assert!(survival(2) > survival(0));
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Sweep {
    pub(crate) battles: Battles,
    pub(crate) vary: Vec<Vary>,
    pub(crate) all: bool,
    pub(crate) metrics: Vec<String>,
}

impl Sweep {
    /// A sweep of the fields that [`Self::vary`] adds.
    pub fn new() -> Self {
        Self::default()
    }

    /// A sweep that lowers and raises every number by a tenth, and ranks the numbers by their effect.
    pub fn all() -> Self {
        Self { all: true, ..Self::default() }
    }

    /// Adds a field and its values. With several fields, every combination is played.
    #[must_use]
    pub fn vary(mut self, field: &str, values: impl Into<Values>) -> Self {
        self.vary.push(Vary { field: field.to_owned(), values: values.into().0 });
        self
    }

    /// Measures this metric, or all whose names start so, such as `survival`. With none, all but the slow ones are.
    #[must_use]
    pub fn metric(mut self, name: &str) -> Self {
        self.metrics.push(name.to_owned());
        self
    }
}

/// What does a patch change? The request for [`Lab::compare`](crate::Lab::compare).
///
/// ```
/// use sandtable::results::ChangeVerdict;
/// use sandtable::{Battles, Compare, Lab, Rules};
///
/// let old = Rules::builtin("arena")?;
/// let request = Compare::new().metric("survival").on(Battles::new().count(2000));
/// let result = Lab::new().compare(&old, &old.set("marine.hp", 80)?, &request)?;
/// assert_eq!(result.change("survival.marine").unwrap().verdict, ChangeVerdict::Changed);
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Compare {
    pub(crate) battles: Battles,
    pub(crate) metrics: Vec<String>,
}

impl Compare {
    /// A comparison of all but the slow metrics.
    pub fn new() -> Self {
        Self::default()
    }

    /// Compares only this metric, or all whose names start so. Call it again to add more.
    #[must_use]
    pub fn metric(mut self, name: &str) -> Self {
        self.metrics.push(name.to_owned());
        self
    }
}

/// What is the smallest change that meets my goals? The request for [`Lab::tune`](crate::Lab::tune).
///
/// ```
/// use sandtable::{Battles, Lab, Rules, Tune};
///
/// let rules = Rules::builtin("arena")?;
/// let tune = Tune::new().vary("marine.hp", 35..=100).goal("survival.marine", 0.6..);
/// let result = Lab::new().tune(&rules, &tune.on(Battles::new().count(2000)))?;
/// assert!(result.met);
/// let tuned = rules.set_all(&result.set)?;
/// assert_eq!(tuned.get("marine.hp")?, result.set["marine.hp"]);
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Tune {
    pub(crate) battles: Battles,
    pub(crate) vary: Vec<Vary>,
    pub(crate) goals: Vec<Goal>,
    pub(crate) aim: Option<Aim>,
    pub(crate) allow_passive: bool,
    pub(crate) trials: usize,
    pub(crate) out: Option<PathBuf>,
}

impl Tune {
    pub(crate) const DEFAULT_TRIALS: usize = 400;
    pub(crate) const MOST_TRIALS: usize = 100_000;

    /// A search over the fields that [`Self::vary`] adds. With no [`Self::goal`], the rules' expectations are the goals.
    pub fn new() -> Self {
        Self {
            battles: Battles::new(),
            vary: Vec::new(),
            goals: Vec::new(),
            aim: None,
            allow_passive: false,
            trials: Self::DEFAULT_TRIALS,
            out: None,
        }
    }

    /// Adds a field that may change, and the values that it may take.
    #[must_use]
    pub fn vary(mut self, field: &str, values: impl Into<Values>) -> Self {
        self.vary.push(Vary { field: field.to_owned(), values: values.into().0 });
        self
    }

    /// Adds a band that a metric must be in, such as `0.45..=0.55` or `0.3..`. Its ends count as inside.
    #[must_use]
    pub fn goal(mut self, metric: &str, band: impl RangeBounds<f64>) -> Self {
        self.goals.push(Goal { metric: metric.to_owned(), band: band_of(&band), in_percent: false });
        self
    }

    /// Seeks the highest value of this metric that the goals allow, in place of the smallest change. There need be no
    /// goal. It replaces an earlier call of this or of [`Self::minimize`].
    #[must_use]
    pub fn maximize(self, metric: &str) -> Self {
        Self { aim: Some(Aim::Maximize(metric.to_owned())), ..self }
    }

    /// As [`Self::maximize`], for the lowest value.
    #[must_use]
    pub fn minimize(self, metric: &str) -> Self {
        Self { aim: Some(Aim::Minimize(metric.to_owned())), ..self }
    }

    /// Whether to accept an answer that halves a kind's damage dealt. By default it is rejected, since a kind can
    /// often meet a goal by no longer fighting.
    #[must_use]
    pub fn allow_passive(self, allow: bool) -> Self {
        Self { allow_passive: allow, ..self }
    }

    /// How many combinations of values the search may try. The default is 400.
    #[must_use]
    pub fn trials(self, trials: usize) -> Self {
        Self { trials, ..self }
    }

    /// If the goals are met, writes the tuned rules to this file: TOML with the comments that it had, JSON, or a
    /// roster's CSV sheet with only the tuned cells changed. It may be the file that the rules were read from.
    #[must_use]
    pub fn out(self, path: impl AsRef<Path>) -> Self {
        Self { out: Some(path.as_ref().into()), ..self }
    }
}

impl Default for Tune {
    fn default() -> Self {
        Self::new()
    }
}

/// Is the game still balanced? The request for [`Lab::test`](crate::Lab::test).
///
/// ```
/// use sandtable::results::BandVerdict;
/// use sandtable::{Battles, Lab, Rules, Test};
///
/// let test = Test::new().expect("survival.marine", 0.99..=1.0).on(Battles::new().count(500));
/// let result = Lab::new().test(&Rules::builtin("arena")?, &test)?;
/// assert!(!result.passed);
/// assert_eq!(result.checks[0].verdict, BandVerdict::Outside);
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Test {
    pub(crate) battles: Battles,
    pub(crate) expectations: Vec<Goal>,
}

impl Test {
    /// A test of the `[[expect]]` tables of the rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Also expects this metric to be in this band, such as `0.45..=0.55` or `0.3..`. Its ends count as inside.
    #[must_use]
    pub fn expect(mut self, metric: &str, band: impl RangeBounds<f64>) -> Self {
        self.expectations.push(Goal { metric: metric.to_owned(), band: band_of(&band), in_percent: false });
        self
    }
}

/// What beats this army? The request for [`Lab::counter`](crate::Lab::counter).
///
/// ```
/// use sandtable::{Battles, Counter, Lab, Rules};
///
/// let request = Counter::new("2 tank", 2).on(Battles::new().kinds(["marine", "wraith"]).count(200));
/// let result = Lab::new().counter(&Rules::builtin("arena")?, &request)?;
/// assert!(result.exhaustive && result.armies[0].cost <= 2.0);
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Counter {
    pub(crate) battles: Battles,
    pub(crate) against: String,
    pub(crate) budget: u32,
}

impl Counter {
    /// A search for the army that does best `against` one such as `2 tank, 1 turret`, and costs at most `budget`.
    pub fn new(against: &str, budget: u32) -> Self {
        Self { battles: Battles::new(), against: against.to_owned(), budget }
    }
}

/// The values that a [`Sweep`] or a [`Tune`] gives a field.
///
/// A range of whole numbers such as `20..=60` converts into steps of 1. A range of decimals such as `0.5..=2.0` is cut
/// into 10 steps for a sweep, and 100 for a search. Text parses as the command reads it: `"20..60:5"` or `"20,35,60"`.
#[derive(Clone, Debug, PartialEq)]
pub struct Values(sandtable_lab::Values);

impl Values {
    /// A range with a step of your own.
    pub fn stepped<N: Into<f64>>(range: RangeInclusive<N>, step: N) -> Self {
        let (first, last) = range.into_inner();
        Self::range(first.into(), last.into(), Some(step.into()), false)
    }

    /// Exactly these values, each read as a file would have it.
    pub fn list(values: impl IntoIterator<Item = impl ToString>) -> Self {
        Self(sandtable_lab::Values::List(values.into_iter().map(|value| value.to_string().into()).collect()))
    }

    fn range(first: f64, last: f64, step: Option<f64>, has_whole_ends: bool) -> Self {
        Self(sandtable_lab::Values::Range { first, last, step, has_whole_ends })
    }
}

impl From<RangeInclusive<i32>> for Values {
    fn from(range: RangeInclusive<i32>) -> Self {
        Self::stepped(range, 1)
    }
}

impl From<RangeInclusive<f64>> for Values {
    fn from(range: RangeInclusive<f64>) -> Self {
        Self::range(*range.start(), *range.end(), None, false)
    }
}

impl FromStr for Values {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        text.parse().map(Self).map_err(Error::request)
    }
}

fn band_of(range: &impl RangeBounds<f64>) -> Band {
    let end = |bound: Bound<&f64>, open: f64| match bound {
        Bound::Included(end) | Bound::Excluded(end) => end.clamp(f64::MIN, f64::MAX),
        Bound::Unbounded => open,
    };
    Band { low: end(range.start_bound(), f64::MIN), high: end(range.end_bound(), f64::MAX) }
}

//! The balance lab: typed requests in, typed answers out.

mod answer;
pub(crate) mod battles;
mod conditions;
mod inquiry;
pub(crate) mod patch;
mod requests;
pub(crate) mod simulated;
mod train;
pub(crate) mod tuned;

use std::fmt;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use sandtable_core::experiment;
use sandtable_lab::{Executor, MemoryCache};

pub use self::answer::Answer;
pub use self::battles::Battles;
pub(crate) use self::inquiry::Inquiry;
pub use self::requests::{Compare, Counter, Matchups, Sweep, Test, Tune, Values};
pub use self::train::Train;
use crate::results::{CompareResult, CounterResult, MatchupsResult, SweepResult, TestResult, TrainResult, TuneResult};
use crate::{Result, Rules};

type OnProgress<'a> = Box<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync + 'a>;

/// Plays many battles to answer a question. Its settings decide how fast an answer comes, and never what it is.
///
/// Every method fails if the request does not fit the rules, as when it names an unknown metric or field, or if a file
/// cannot be written.
///
/// ```
/// use std::ops::ControlFlow;
/// use sandtable::{Battles, Lab, Matchups, Rules};
///
/// let lab = Lab::new().on_progress(|progress| match progress.done {
///     0..3 => ControlFlow::Continue(()),
///     _ => ControlFlow::Break(()),
/// });
/// let endless = Matchups::new().on(Battles::new().count(1_000_000_000));
/// assert!(lab.matchups(&Rules::builtin("arena")?, &endless)?.is_partial());
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Default)]
pub struct Lab<'a> {
    pub(crate) threads: Option<usize>,
    pub(crate) engine: Engine,
    pub(crate) state: Option<PathBuf>,
    /// Keeps the battles played for later questions, in place of a state file.
    pub(crate) cache: Option<&'a Mutex<MemoryCache>>,
    on_progress: Option<OnProgress<'a>>,
    /// Plays the battles in place of this machine's threads.
    pub(crate) executor: Option<&'a dyn Executor>,
}

/// Which of a game's engines plays. They all give the same results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// The fast engine wherever the rules allow it, and the reference engine elsewhere.
    #[default]
    Auto,
    /// The fast engine. Rules that it cannot take are an error.
    Fast,
    /// The plain engine that the fast one is tested against.
    Reference,
}

/// How far a run is, in pieces of work that take some hundredths of a second each, or are one battle of a
/// [simulator](crate::simulator).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// The pieces that are done.
    pub done: u64,
    /// A forecast of all the pieces. It changes as a search goes on, and is 0 until the first work is planned.
    pub total: u64,
}

impl<'a> Lab<'a> {
    /// A lab that uses every core.
    pub fn new() -> Self {
        Self::default()
    }

    /// How many threads play. It is kept between 1 and 1,024, and with 1 no thread is started unless there
    /// is a [progress callback](Self::on_progress).
    #[must_use]
    pub fn threads(self, count: usize) -> Self {
        Self { threads: Some(count), ..self }
    }

    /// Which engine plays.
    #[must_use]
    pub fn engine(self, engine: Engine) -> Self {
        Self { engine, ..self }
    }

    /// Saves the battles played in this file, and does not play again those that it already has. So a long run that was
    /// cancelled or killed resumes where it stopped.
    #[must_use]
    pub fn state(self, path: impl AsRef<Path>) -> Self {
        Self { state: Some(path.as_ref().into()), ..self }
    }

    /// Reports progress, many times a second and from any thread.
    ///
    /// If the callback breaks, the run is cancelled. It ends at once, even in the middle of a long battle, and its
    /// answer has what was played so far and [is partial](Answer::is_partial).
    #[must_use]
    pub fn on_progress(self, callback: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'a) -> Self {
        Self { on_progress: Some(Box::new(callback)), ..self }
    }

    /// Who beats whom.
    pub fn matchups(&self, rules: &Rules, request: &Matchups) -> Result<Answer<MatchupsResult>> {
        self.inquire(rules, |inquiry| inquiry.matchups(rules, request))
    }

    /// What a number does, or which numbers matter most.
    pub fn sweep(&self, rules: &Rules, request: &Sweep) -> Result<Answer<SweepResult>> {
        self.inquire(rules, |inquiry| inquiry.sweep(rules, request))
    }

    /// What a patch changes. Both rule sets play the same battles, so that even a small change shows.
    pub fn compare(&self, old: &Rules, new: &Rules, request: &Compare) -> Result<Answer<CompareResult>> {
        self.inquire(old, |inquiry| inquiry.compare(old, new, request))
    }

    /// The smallest change that meets some goals. A goal that is not met is a result, and no error.
    pub fn tune(&self, rules: &Rules, request: &Tune) -> Result<Answer<TuneResult>> {
        self.inquire(rules, |inquiry| inquiry.tune(rules, request).and_then(|(answer, saved)| saved.map(|()| answer)))
    }

    /// What each kind should do differently: the tactics that raise its worth most. The arena and a roster have tactics.
    pub fn train(&self, rules: &Rules, request: &Train) -> Result<Answer<TrainResult>> {
        self.inquire(rules, |inquiry| inquiry.train(rules, request).and_then(|(answer, saved)| saved.map(|()| answer)))
    }

    /// Whether each expectation holds. One that fails is a result, and no error.
    pub fn test(&self, rules: &Rules, request: &Test) -> Result<Answer<TestResult>> {
        self.inquire(rules, |inquiry| inquiry.test(rules, request))
    }

    /// What beats an army, on a budget.
    pub fn counter(&self, rules: &Rules, request: &Counter) -> Result<Answer<CounterResult>> {
        self.inquire(rules, |inquiry| inquiry.counter(rules, request))
    }

    fn inquire<T>(&self, rules: &Rules, question: impl FnOnce(&mut Inquiry) -> Result<T>) -> Result<T> {
        let mut listener = |_: &_| {};
        let mut inquiry = Inquiry::new(self, rules, &mut listener);
        question(&mut inquiry).map_err(|error| error.after(inquiry.warnings()))
    }
}

impl fmt::Debug for Lab<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { threads, engine, state, .. } = self;
        f.debug_struct("Lab").field("threads", threads).field("engine", engine).field("state", state).finish()
    }
}

impl Engine {
    pub(crate) fn inner(self) -> experiment::Engine {
        match self {
            Self::Auto => experiment::Engine::Auto,
            Self::Fast => experiment::Engine::Fast,
            Self::Reference => experiment::Engine::Reference,
        }
    }
}

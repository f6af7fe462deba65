//! How far a run is, and whether it should go on.

use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// Is told the pieces of work done and in all, and may end the run. Any thread may call it, many times a second.
pub type Observer<'a> = &'a (dyn Fn(u64, u64) -> ControlFlow<()> + Sync);

#[derive(Default)]
pub struct Progress<'a> {
    done: AtomicU64,
    planned: AtomicU64,
    /// The work that is not yet planned, in thousandths of the work that is.
    thousandths_to_come: AtomicU64,
    stopped: AtomicBool,
    observer: Option<Observer<'a>>,
}

impl<'a> Progress<'a> {
    /// Once the observer breaks, the run ends at once. Its answer has what was played, marked as partial.
    pub fn new(observer: Observer<'a>) -> Self {
        Self { observer: Some(observer), ..Self::default() }
    }

    pub(crate) fn can_stop(&self) -> bool {
        self.observer.is_some()
    }

    /// Reports to the observer, unless it has ended the run already.
    pub fn is_stopped(&self) -> bool {
        if let Some(observer) = self.observer.filter(|_| !self.stopped.load(Relaxed)) {
            let planned = self.planned.load(Relaxed);
            let total = planned + planned.saturating_mul(self.thousandths_to_come.load(Relaxed)) / 1000;
            if observer(self.done.load(Relaxed).min(total), total).is_break() {
                self.stopped.store(true, Relaxed);
            }
        }
        self.stopped.load(Relaxed)
    }

    pub(crate) fn plan(&self, pieces: u64) {
        self.planned.fetch_add(pieces, Relaxed);
    }

    pub(crate) fn finish(&self, pieces: u64) {
        self.done.fetch_add(pieces, Relaxed);
        // Jobs are handed out ahead of their results, so without this the observer would miss the last of them.
        self.is_stopped();
    }

    /// Forecasts that the work so far, with that about to start, is `so_far` parts of `all`.
    pub(crate) fn forecast(&self, so_far: usize, all: usize) {
        self.thousandths_to_come.store((all.saturating_sub(so_far) * 1000 / so_far.max(1)) as u64, Relaxed);
    }
}

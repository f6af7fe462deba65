//! How a game learns that the battles in hand are no longer wanted.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// Is raised once a run has ended without waiting for a tally. That tally is then thrown away, so a game may leave it
/// in any state, and need only stop spending time on it. The default is never raised.
#[derive(Clone, Debug, Default)]
pub struct Stop(Option<Arc<AtomicBool>>);

impl Stop {
    /// One that can be raised. Its clones are raised with it.
    pub fn new() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn raise(&self) {
        self.0.iter().for_each(|flag| flag.store(true, Ordering::Relaxed));
    }

    #[inline]
    pub fn is_raised(&self) -> bool {
        self.0.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed))
    }
}

/// It is no part of a result, so it never makes two tallies differ.
impl PartialEq for Stop {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Stop {}

//! The request for training.

use std::path::{Path, PathBuf};

use crate::Battles;

/// What should each kind do differently? The request for [`Lab::train`](crate::Lab::train).
///
/// ```
/// use sandtable::{Battles, Lab, Rules, Train};
///
/// let rules = Rules::builtin("arena")?;
/// let result = Lab::new().train(&rules, &Train::new().kind("marine").on(Battles::new().count(300)))?;
/// let marine = result.programme("marine").unwrap();
/// assert!(marine.gain.unwrap().low > 0.0);
/// assert_eq!(rules.set_all(&marine.set)?.get("marine.patrols")?, true);
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Train {
    pub(crate) battles: Battles,
    pub(crate) kinds: Vec<String>,
    pub(crate) out: Option<PathBuf>,
}

impl Train {
    /// Training for every kind, each against the others as they are.
    pub fn new() -> Self {
        Self::default()
    }

    /// Trains only this kind. Call it again to add more.
    #[must_use]
    pub fn kind(mut self, name: &str) -> Self {
        self.kinds.push(name.to_owned());
        self
    }

    /// Writes the rules with every confirmed change to this file, as [`Tune::out`](crate::Tune::out) does.
    #[must_use]
    pub fn out(self, path: impl AsRef<Path>) -> Self {
        Self { out: Some(path.as_ref().into()), ..self }
    }
}

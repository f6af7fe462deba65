//! A document as it was at one time.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use super::fields::Fields;
use crate::rules::{Input, Source};
use crate::{ErrorKind, Loader, Report, Result, Rules};

pub(super) struct Version {
    pub source: Source,
    /// There are none while the rules are invalid. Edits may mend them.
    pub rules: Option<Rules>,
    pub fields: Fields,
    /// It is a sheet for which no model could be guessed, so it was given an empty one to fill in.
    pub has_blank_model: bool,
    /// Its finished match-ups, once they have been played, to compare others with.
    pub matchups: OnceLock<Arc<Report>>,
}

impl Version {
    pub(super) fn read(loader: &Loader, input: Option<&Input>) -> Result<Self> {
        let (source, has_blank_model) = match loader.read(input) {
            Err(error) if error.kind() == ErrorKind::InvalidRules => {
                let blank = Loader { guesses_model: false, ..loader.clone() }.read(input);
                (blank.map_err(|_| error)?, true)
            }
            source => (source?, false),
        };
        let (fields, rules) = match (Fields::of(&source), Rules::validate(source.clone())) {
            (Ok(fields), rules) => (fields, rules.ok()),
            (Err(_), Err(error)) => return Err(error),
            (Err(diagnostic), Ok(_)) => return Err(source.explain(diagnostic)),
        };
        Ok(Self { source, rules, fields, has_blank_model, matchups: OnceLock::new() })
    }

    /// The files that it was read from: its own, and the sheet that this names.
    pub(super) fn paths(&self) -> Vec<PathBuf> {
        let sheet = self.source.roster().and_then(|roster| roster.sheet.as_ref()?.address.clone());
        self.source.path.iter().cloned().chain(sheet.map(|address| address.path)).collect()
    }

    /// Whether the two have the same values, and also the same text around them, which Save keeps.
    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        let sheets = [self, other].map(|it| it.source.roster().and_then(|roster| Some(&roster.sheet.as_ref()?.bytes)));
        self.has_rules_of(other) && self.source.toml() == other.source.toml() && sheets[0] == sheets[1]
    }

    pub(super) fn has_rules_of(&self, other: &Self) -> bool {
        self.source.document.file() == other.source.document.file()
    }
}

//! Loading and validation. Every caller gets its [`Rules`] from here.
//!
//! A [`Loader`] reads an [`Input`] into a [`Source`], which remembers where each value was written, and a source that
//! passes validation becomes [`Rules`].

mod builtin_kinds;
pub(crate) mod expectations;
mod faults;
mod game_choice;
mod input;
mod loader;
pub(crate) mod model;
pub(crate) mod sheet;
mod source;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use sandtable_core::experiment::{Engine, Purpose};
use sandtable_core::report::thousands;
use sandtable_core::{Diagnostic, Document, Scenario, army, names};
use sandtable_formats::assignment::Assignment;
use sandtable_simulator::Connection;
use serde_json::Value;

pub(crate) use self::builtin_kinds::BuiltinKinds;
pub(crate) use self::game_choice::GameChoice;
pub(crate) use self::input::Contents;
pub use self::input::Input;
pub use self::loader::Loader;
pub(crate) use self::loader::add_expectations;
pub use self::source::ModelHint;
pub(crate) use self::source::Source;
use crate::message::folded;
use crate::simulator::{InProcess, Simulator};
use crate::unread::{Given, Work};
use crate::{Battles, Error, Message, Result, Severity};

/// A game's rules, and maybe the position that a battle starts from, which have passed validation.
///
/// ```
/// use sandtable::Rules;
///
/// let rules = Rules::builtin("arena")?.set("marine.hp", 40)?;
/// assert_eq!(rules.get("marine.hp")?, 40);
/// assert!(rules.set("marine.hp", -1).is_err());
/// # Ok::<(), sandtable::Error>(())
/// ```
#[derive(Clone)]
pub struct Rules {
    pub(crate) source: Arc<Source>,
    pub(crate) scenario: Arc<dyn Scenario>,
    /// All the warnings, which end with the note on the model if there is one.
    warnings: Vec<Message>,
    pub(crate) model_note: Option<Message>,
    /// What is doubtful about the rules themselves, as against their reading, their assignments and their expectations.
    pub(crate) doubts: Vec<Diagnostic>,
}

impl Rules {
    /// Reads a sheet, a workbook, or a rule file in TOML or JSON. `units.xlsx#Stats` names a tab of a workbook.
    ///
    /// # Errors
    /// If the file cannot be read or parsed, or its rules are invalid.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Loader::new().open(path)
    }

    /// Reads what a file would hold, as text or as bytes. Messages call it `name`, whose extension tells the format.
    /// If there is no extension, the contents tell it.
    ///
    /// A roster's `sheet = "..."` is still read from the disk, relative to the working folder.
    ///
    /// # Errors
    /// If the contents cannot be parsed, or their rules are invalid.
    pub fn from_bytes(name: &str, contents: impl AsRef<[u8]>) -> Result<Self> {
        Loader::new().from_bytes(name, contents)
    }

    /// The built-in rules of `arena`, `ants`, `artillery`, `rts` or `dungeon`. A `roster` has no units of its own, so
    /// it gives its starter.
    ///
    /// # Errors
    /// If there is no such game.
    pub fn builtin(game: &str) -> Result<Self> {
        Loader::new().game(game).load(None)
    }

    /// A game's example scenario, which has its units placed and is ready for a [`Battle`](crate::Battle).
    ///
    /// # Errors
    /// If there is no such game.
    pub fn starter(game: &str) -> Result<Self> {
        Self::validate(Source::starter(Loader::new().find_game(game)?)?)
    }

    /// A game of your own, with the values that it describes. Its parameters are the fields that can be set and
    /// varied. The [`simulator`](crate::simulator) module has an example.
    ///
    /// # Errors
    /// If its description has no metric, or has a name twice.
    pub fn of_simulator(simulator: impl Simulator) -> Result<Self> {
        let connection = Connection::new(Arc::new(InProcess(simulator)), &|| false).map_err(Error::of_simulator)?;
        Self::validate(Source::of_simulator(&connection.expect("nothing stops the wait")))
    }

    /// The one place where rules are validated.
    pub(crate) fn validate(source: Source) -> Result<Self> {
        let (document, mut doubts) = (&source.document, source.doubts().to_vec());
        let warnings_of = |doubts: &[Diagnostic]| {
            [source.notices.clone(), folded(&source.messages(Severity::Warning, doubts))].concat()
        };
        let scenario = document.load().map_err(|diagnostic| {
            source.refuse(document.game(), &document.file(), diagnostic).after(&warnings_of(&doubts))
        })?;
        doubts.extend(scenario.warnings());
        doubts.extend(BuiltinKinds::for_kinds_of(document).into_iter().flat_map(|kinds| kinds.warnings(document)));
        let ignored = |path: &Vec<_>| Some(Diagnostic::new(scenario.ignores(path)?).at(path.clone()));
        let of_assignments = source.assigned_paths().filter_map(ignored).collect();
        let mut warnings =
            warnings_of(&[doubts.clone(), of_assignments, expectations::warnings(document, &*scenario)].concat());
        let model_note = scenario.model().and_then(|model| model::note(&model, &source));
        warnings.extend(model_note.clone());
        Ok(Self { source: Arc::new(source), scenario: scenario.into(), warnings, model_note, doubts })
    }

    /// The same rules with one field changed, such as `knight.hp`, `gravity` or `seed`. The value is read as a file
    /// would have it, so `120`, `"120"` and `"ground, air"` all work.
    ///
    /// # Errors
    /// If there is no such field, or the value makes the rules invalid.
    pub fn set(&self, field: &str, value: impl ToString) -> Result<Self> {
        self.set_all([(field, value)])
    }

    /// The same rules with several fields changed. They need to be valid only once all the changes are made.
    ///
    /// # Errors
    /// As for [`Self::set`].
    pub fn set_all(&self, changes: impl IntoIterator<Item = (impl AsRef<str>, impl ToString)>) -> Result<Self> {
        let assignments = changes.into_iter().map(|(field, value)| assignment(field.as_ref(), &value));
        Self::validate(Source::clone(&self.source).changed(&Vec::from_iter(assignments))?)
    }

    /// The value of one field. It is `null` if the field is unset.
    ///
    /// # Errors
    /// If there is no such field.
    pub fn get(&self, field: &str) -> Result<Value> {
        Ok(self.document().parameter(field).map_err(Error::request)?.value)
    }

    /// The same rules with the `[[expect]]` tables of a second file, since a sheet cannot hold any.
    ///
    /// # Errors
    /// If the file cannot be read, or holds anything else.
    pub fn with_expectations(&self, path: impl AsRef<Path>) -> Result<Self> {
        Self::validate(add_expectations(Source::clone(&self.source), &Input::File(path.as_ref().into()))?)
    }

    /// The scenario of one of the battles that [`Lab::matchups`](crate::Lab::matchups) plays with these `battles`.
    ///
    /// A study is a numbered series of battles, such as all the duels of one pair. With no `study`, `battle` counts in
    /// the main sampled one. It counts from 0.
    ///
    /// # Errors
    /// If there is no such study or battle.
    pub fn battle_of(&self, battles: &Battles, study: Option<&str>, battle: u64) -> Result<Self> {
        let source = self.battle_source(battles, study, battle);
        let (study, source) = source.map_err(|error| error.after(self.warnings_without_model()))?;
        Ok(Self::validate(source)?.with_warnings(Given::new(self, battles).warnings(&Work::BattleOf(study))))
    }

    /// It also returns the index of the study.
    fn battle_source(&self, battles: &Battles, study: Option<&str>, number: u64) -> Result<(usize, Source)> {
        let options = battles.options(self.document(), Purpose::Matchups, Engine::Auto)?;
        let experiment = self.scenario.experiment(&options).map_err(|error| self.source.explain_request(error))?;
        let studies = experiment.studies();
        let armies = studies.iter().position(|study| study.name == army::STUDY);
        let index = match study {
            Some(name) => {
                names::find("study", name, studies.iter().map(|study| study.name.as_str())).map_err(Error::request)?
            }
            None => armies.or_else(|| studies.iter().position(|study| !study.exact)).unwrap_or(0),
        };
        let Some(study) = studies.get(index) else {
            return Err(Error::request(Diagnostic::new("these rules have no battles to open")));
        };
        if study.exact && number >= study.battles {
            let cause = format!("the study `{}` has {} battles", study.name, thousands(study.battles));
            let advice = format!("name a battle below {}", study.battles);
            return Err(Error::request(Diagnostic::new(cause).advise(advice).see("battle")));
        }
        let file = experiment.battle(index, battles.seed_for(self), number);
        let document = Document::new(self.document().game(), file).map_err(Error::request)?;
        Ok((index, self.source.derived(format!("battle {number} of {}", study.name), document)))
    }

    /// The name of the game, such as `roster` or `arena`.
    pub fn game(&self) -> &'static str {
        self.document().game().name()
    }

    /// What was guessed, skipped or found doubtful in loading. Show these to whoever wrote the rules.
    ///
    /// Many warnings about one column come as one message, whose [`Message::parts`] are the single ones.
    pub fn warnings(&self) -> &[Message] {
        &self.warnings
    }

    pub(crate) fn with_warnings(mut self, more: Vec<Message>) -> Self {
        let end = self.warnings_without_model().len();
        self.warnings.splice(end..end, more);
        self
    }

    /// The warnings for an output that has the model in its own report.
    pub(crate) fn warnings_without_model(&self) -> &[Message] {
        &self.warnings[..self.warnings.len() - self.model_note.iter().len()]
    }

    pub(crate) fn document(&self) -> &Document {
        &self.source.document
    }
}

fn assignment(field: &str, value: &impl ToString) -> Assignment {
    Assignment { field: field.to_owned(), value: value.to_string() }
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rules").field("game", &self.game()).field("from", &self.source.name()).finish_non_exhaustive()
    }
}
